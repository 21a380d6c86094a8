/*
 * At each step it plans the rest of the block by dynamic programming, one change a step, for the
 * least felt error. It knows the coming targets, but not how the participant's mood will turn.
 */
#include "src/engine/simulation/oracle.h"

#include "agents/moves.h"
#include "agents/ratings.h"
#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "src/engine/simulation/score.h"

#include <sys/param.h>

/* Seconds before a target has settled are not scored; they count only to break ties. */
#define UNSETTLED_WEIGHT 0.01F
/* Beyond this far above the target every second counts, which keeps clear of overexposure. */
#define MARGIN_POINTS 8.0F

struct neighbours {
	int count;
	int states[2 * MAX_ATTRIBUTES + 1]; /* the state itself comes first */
};

struct oracle {
	const struct protocol *protocol;
	const struct phase *block;
	int state_count;
	bool acquainted;
	/*
	 * These are by state. A cost is of showing that spider in one step, and the best after it.
	 */
	struct neighbours *neighbours;
	float *felt, *cost, *later_cost;
	int *moves;   /* from the spider on show; -1 if it is out of reach */
	int *nearest; /* the states in reach, in order of those moves */
};

struct oracle *oracle_new(const struct protocol *protocol, const struct phase *block)
{
	const struct attributes *attributes = &protocol->attributes;
	struct oracle *oracle = xcalloc(1, sizeof *oracle);
	int count = states_count(attributes);

	*oracle = (struct oracle){ protocol,
				   block,
				   count,
				   .neighbours = xcalloc(count, sizeof *oracle->neighbours),
				   .felt = xcalloc(count, sizeof(float)),
				   .cost = xcalloc(count, sizeof(float)),
				   .later_cost = xcalloc(count, sizeof(float)),
				   .moves = xcalloc(count, sizeof(int)),
				   .nearest = xcalloc(count, sizeof(int)) };
	for (int state = 0; state < count; state++) {
		struct neighbours *near = &oracle->neighbours[state];

		near->states[near->count++] = state;
		for (int action = 0; action < 2 * attributes->count; action++) {
			struct spider next = action_apply(states_spider(attributes, state), action);

			if (spider_fits(attributes, next))
				near->states[near->count++] = states_index(attributes, next);
		}
	}
	return oracle;
}

void oracle_free(struct oracle *oracle)
{
	if (!oracle)
		return;
	free(oracle->neighbours);
	free(oracle->felt);
	free(oracle->cost);
	free(oracle->later_cost);
	free(oracle->moves);
	free(oracle->nearest);
	free(oracle);
}

void oracle_forget(struct oracle *oracle)
{
	oracle->acquainted = false;
}

static bool probe(struct oracle *oracle, struct participant_model *model, int state,
		  struct error *err)
{
	double felt;

	if (!model->probe(model, states_spider(&oracle->protocol->attributes, state), &felt, err))
		return false;
	oracle->felt[state] = (float)felt;
	return true;
}

/* Every spider is probed once. Later only those in reach are, and the rest move with this one. */
static bool update_knowledge(struct oracle *oracle, struct participant_model *model, int shown,
			     struct error *err)
{
	const struct neighbours *near = &oracle->neighbours[shown];

	for (int state = 0; !oracle->acquainted && state < oracle->state_count; state++)
		if (!probe(oracle, model, state, err))
			return false;
	oracle->acquainted = true;
	float before = oracle->felt[shown];

	if (!probe(oracle, model, shown, err))
		return false;
	float change = oracle->felt[shown] - before;

	for (int state = 0; state < oracle->state_count; state++)
		oracle->felt[state] += change;
	for (int i = 0; i < near->count; i++)
		if (!probe(oracle, model, near->states[i], err))
			return false;
	return true;
}

static float settled_share(const struct oracle *oracle, int64_t start_ns)
{
	int64_t step_ns = oracle->protocol->step_ns, target_end_ns = 0;

	for (int i = 0; target_end_ns <= start_ns; i++)
		target_end_ns += oracle->block->targets[i].duration_ns;
	int64_t settled_ns = start_ns + step_ns - (target_end_ns - SETTLED_S * SECOND_NS);

	return (float)clamp((double)settled_ns / (double)step_ns, 0, 1);
}

static int cheapest(const struct neighbours *near, const float *cost)
{
	int best = near->states[0];

	for (int i = 1; i < near->count; i++)
		if (cost[near->states[i]] < cost[best])
			best = near->states[i];
	return best;
}

/* Returns how many states are within `most` moves. */
static int list_nearest(struct oracle *oracle, int shown, int most)
{
	int *moves = oracle->moves, *nearest = oracle->nearest, count = 1;

	memset(moves, -1, oracle->state_count * sizeof *moves);
	nearest[0] = shown;
	moves[shown] = 0;
	for (int i = 0; i < count && moves[nearest[i]] < most; i++) {
		const struct neighbours *near = &oracle->neighbours[nearest[i]];

		for (int j = 1; j < near->count; j++) {
			if (moves[near->states[j]] >= 0)
				continue;
			moves[near->states[j]] = moves[nearest[i]] + 1;
			nearest[count++] = near->states[j];
		}
	}
	return count;
}

/* Only the `count` nearest states can be on show by then. */
static void plan_step_before(struct oracle *oracle, int64_t start_ns, int count)
{
	float target = (float)(phase_target(oracle->block, start_ns) * SUDS_PER_LEVEL);
	float weight = MAX(settled_share(oracle, start_ns), UNSETTLED_WEIGHT);
	float *later = oracle->cost;

	oracle->cost = oracle->later_cost;
	oracle->later_cost = later;
	for (int place = 0; place < count; place++) {
		int state = oracle->nearest[place];
		const struct neighbours *near = &oracle->neighbours[state];
		float error = oracle->felt[state] - target, excess = MAX(error - MARGIN_POINTS, 0);
		float least = later[state];

		for (int i = 1; i < near->count; i++)
			least = MIN(least, later[near->states[i]]);
		oracle->cost[state] = weight * error * error + excess * excess + least;
	}
}

bool oracle_choose(struct oracle *oracle, struct participant_model *model,
		   const struct status *status, struct spider *next, struct error *err)
{
	const struct attributes *attributes = &oracle->protocol->attributes;
	int64_t step_ns = oracle->protocol->step_ns;
	int shown = states_index(attributes, status->spider);

	if (!update_knowledge(oracle, model, shown, err))
		return false;
	memset(oracle->cost, 0, oracle->state_count * sizeof *oracle->cost);
	int steps = (int)((oracle->block->duration_ns - status->phase_elapsed_ns - 1) / step_ns);
	int count = list_nearest(oracle, shown, steps);

	for (int step = steps; step > 0; step--) {
		while (oracle->moves[oracle->nearest[count - 1]] > step)
			count--;
		plan_step_before(oracle, oracle->block->duration_ns - (steps - step + 1) * step_ns,
				 count);
	}
	*next = states_spider(attributes, cheapest(&oracle->neighbours[shown], oracle->cost));
	return true;
}
