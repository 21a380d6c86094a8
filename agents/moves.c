#include "agents/moves.h"

bool action_is_legal(const struct attributes *attributes, const struct observation *seen,
		     struct spider from, int action)
{
	int attribute = action_attribute(action);
	int value = from.values[attribute] + action_direction(action);

	if (value < 0 || value >= attributes->items[attribute].value_count)
		return false;
	/* Usually nothing is barred, and making the next spider is most of the work. */
	return !seen->barred_count ||
	       !spider_is_barred(action_apply(from, action), seen->barred, seen->barred_count);
}

struct moves moves_legal(const struct attributes *attributes, const struct observation *seen)
{
	struct moves moves = { 0 };

	for (int action = 0; action < 2 * attributes->count; action++)
		if (action_is_legal(attributes, seen, seen->spider, action))
			moves.actions[moves.count++] = action;
	return moves;
}

struct moves moves_toward(const struct attributes *attributes, const struct observation *seen,
			  struct spider goal)
{
	struct moves moves = { 0 };

	for (int i = 0; i < attributes->count; i++) {
		int gap = goal.values[i] - seen->spider.values[i], action = 2 * i + (gap < 0);

		if (gap != 0 && action_is_legal(attributes, seen, seen->spider, action))
			moves.actions[moves.count++] = action;
	}
	return moves;
}

int moves_draw(const struct moves *moves, struct rng *rng)
{
	return moves->actions[rng_below(rng, moves->count)];
}

/* Lowering ranks above raising. Then comes the attribute with most to go, and then the mildest. */
static double priority(const struct attributes *attributes, struct spider from, int action)
{
	const struct attribute *attribute = &attributes->items[action_attribute(action)];
	double reached =
		(from.values[action_attribute(action)] + 0.5) / (attribute->value_count - 1);

	return (action_direction(action) < 0 ? reached : -reached) - 1e-6 * attribute->weight_mean;
}

struct spider moves_step_evenly(const struct attributes *attributes, const struct observation *seen,
				struct spider goal)
{
	struct moves moves = moves_toward(attributes, seen, goal);
	struct spider next = seen->spider;
	double most = -INFINITY;

	for (int i = 0; i < moves.count; i++) {
		double rank = priority(attributes, seen->spider, moves.actions[i]);

		if (rank > most) {
			most = rank;
			next = action_apply(seen->spider, moves.actions[i]);
		}
	}
	return next;
}

void decide_evenly(const struct attributes *attributes, const struct observation *seen,
		   struct spider goal, struct decision *decision)
{
	decision->spider = moves_step_evenly(attributes, seen, goal);
	decision->barred =
		spider_equal(decision->spider, seen->spider) && !spider_equal(seen->spider, goal);
}

struct spider states_worst(const struct attributes *attributes)
{
	struct spider worst = { 0 };

	for (int i = 0; i < attributes->count; i++)
		worst.values[i] = attributes->items[i].value_count - 1;
	return worst;
}

int states_count(const struct attributes *attributes)
{
	return states_index(attributes, states_worst(attributes)) + 1;
}

int states_index(const struct attributes *attributes, struct spider spider)
{
	int index = 0;

	for (int i = 0; i < attributes->count; i++)
		index = index * attributes->items[i].value_count + spider.values[i];
	return index;
}

struct spider states_spider(const struct attributes *attributes, int index)
{
	struct spider spider = { 0 };

	for (int i = attributes->count - 1; i >= 0; i--) {
		spider.values[i] = index % attributes->items[i].value_count;
		index /= attributes->items[i].value_count;
	}
	return spider;
}
