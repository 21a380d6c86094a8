#include "agents/qtable.h"

#include "src/base/memory.h"

struct qtable {
	const struct attributes *attributes;
	const struct rl_settings *settings;
	enum qtable_start start;
	struct rng *rng;
	int action_count;
	/* A run visits a few dozen states of thousands, so each row is filled at its first use. */
	bool *filled;
	double *values;
};

struct qtable *qtable_new(const struct attributes *attributes, const struct rl_settings *settings,
			  enum qtable_start start, struct rng *rng)
{
	struct qtable *table = xcalloc(1, sizeof *table);
	int states = states_count(attributes), actions = 2 * attributes->count;

	*table = (struct qtable){ attributes, settings, start, rng, actions, NULL, NULL };
	table->filled = xcalloc(states, sizeof *table->filled);
	table->values = xreallocarray(NULL, states, actions * sizeof *table->values);
	return table;
}

void qtable_free(struct qtable *table)
{
	free(table->filled);
	free(table->values);
	free(table);
}

static double *row_of(struct qtable *table, struct spider spider)
{
	int state = states_index(table->attributes, spider);
	double *row = table->values + state * table->action_count;

	if (!table->filled[state])
		for (int action = 0; action < table->action_count; action++)
			row[action] = table->start == QTABLE_RANDOM ? rng_uniform(table->rng) : 0;
	table->filled[state] = true;
	return row;
}

static int first_best(const struct qtable *table, const double *row)
{
	int best = 0;

	for (int action = 1; action < table->action_count; action++)
		if (row[action] > row[best])
			best = action;
	return best;
}

void qtable_update(struct qtable *table, struct spider from, int action, double reward,
		   struct spider to)
{
	double *value = row_of(table, from) + action;
	const double *next = row_of(table, to);
	double estimate = reward + table->settings->discount * next[first_best(table, next)];

	*value += table->settings->learning_rate * (estimate - *value);
}

int qtable_pick_any(struct qtable *table, struct spider from, bool *explored)
{
	*explored = rng_uniform(table->rng) < table->settings->epsilon;
	return *explored ? rng_below(table->rng, table->action_count)
			 : first_best(table, row_of(table, from));
}

int qtable_pick_among(struct qtable *table, struct spider from, const struct moves *moves,
		      bool *explored)
{
	const double *row = row_of(table, from);
	struct moves best = { 0 };
	double most = -INFINITY;

	for (int i = 0; i < moves->count; i++) {
		int action = moves->actions[i];

		if (row[action] > most) {
			most = row[action];
			best.count = 0;
		}
		if (row[action] == most)
			best.actions[best.count++] = action;
	}
	*explored = rng_uniform(table->rng) < table->settings->epsilon;
	return moves_draw(*explored ? moves : &best, table->rng);
}
