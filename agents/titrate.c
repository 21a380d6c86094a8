/* A therapist's rule: step up when the rating is below the target, and down when it is above. */
#include "agents/kinds.h"
#include "agents/moves.h"
#include "agents/ratings.h"
#include "src/base/memory.h"

/*
 * The SUDs that the worst spider is taken to add, to size a step to the gap. It is set high, so
 * that small gaps take small steps and the large steps are left for large gaps.
 */
#define USUAL_RANGE_SUDS 140

struct titrate {
	const struct protocol *protocol;
	struct unrated_rises rises;
	struct alarming_rises alarming;
};

static void *titrate_create(const struct protocol *protocol, struct rng rng)
{
	struct titrate *agent = xcalloc(1, sizeof *agent);

	(void)rng;
	agent->protocol = protocol;
	return agent;
}

static void titrate_destroy(void *state)
{
	struct titrate *agent = state;

	free(agent->alarming.spiders.items);
	free(agent);
}

/* Takes the step toward `end` whose usual effect is nearest to the gap. */
static void step_by(const struct titrate *agent, const struct observation *seen, struct spider end,
		    double gap_suds, struct decision *decision)
{
	const struct attributes *attributes = &agent->protocol->attributes;
	struct moves legal = moves_toward(attributes, seen, end);
	struct moves moves = ratings_avoid_alarm(&agent->alarming, seen->spider, legal);
	double wanted = gap_suds / USUAL_RANGE_SUDS * attributes_total_weight(attributes);
	double least = INFINITY;

	for (int i = 0; i < moves.count; i++) {
		double weight = attributes->items[action_attribute(moves.actions[i])].weight_mean;

		if (fabs(weight - wanted) < least) {
			least = fabs(weight - wanted);
			decision->spider = action_apply(seen->spider, moves.actions[i]);
		}
	}
	if (legal.count && !moves.count)
		decision->reason = "a step up might be too much for them";
	decision->barred = !legal.count && !spider_equal(seen->spider, end);
}

static void titrate_decide(void *state, const struct observation *seen, struct decision *decision)
{
	struct titrate *agent = state;
	const struct protocol *protocol = agent->protocol;
	const struct attributes *attributes = &protocol->attributes;
	const char *wait = ratings_forbid_rise(&agent->rises, protocol, seen);
	double gap = ratings_goal(protocol, seen->next_target) - seen->suds;

	ratings_note_alarm(&agent->alarming, protocol, seen);
	if (wait && (gap > 0 || seen->suds == NO_SUDS)) {
		decision->reason = wait;
	} else if (fabs(gap) <= protocol->titrate.tolerance_suds) {
		decision->reason = "their rating is near the target";
	} else if (gap > 0) {
		decision->reason = "their rating is below the target";
		step_by(agent, seen, states_worst(attributes), gap, decision);
	} else if (seen->taken_back && seen->next_target >= seen->target) {
		decision->reason = "waiting for them to settle";
	} else {
		decision->reason = "their rating is above the target";
		step_by(agent, seen, (struct spider){ 0 }, -gap, decision);
	}
}

const struct agent_kind titrate_agent = {
	.create = titrate_create,
	.destroy = titrate_destroy,
	.decide = titrate_decide,
	.steering = STEERS_BY_RATINGS,
	.takes_back = true,
};
