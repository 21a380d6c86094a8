/*
 * bayes in the 2021 benchmark. The prior and the update are the live agent's. The subjects have no
 * lag, so only the weights are learned, and the cost of a plan is its length rather than its error.
 */
#include "agents/belief.h"
#include "src/sim/hunt.h"

#define ROUNDING_VARIANCE (1.0 / 12)
/* In spiders, for each factor of e by which a goal is less likely to be on target. */
#define MISS_COST 1.0

static struct projection expect_level(const struct belief *belief, struct spider spider)
{
	struct terms values = terms_of_spider(spider);

	return belief_project(belief, &values);
}

static void learn(struct belief *belief, struct spider spider, double level, double noise_variance)
{
	struct projection expected = expect_level(belief, spider);

	belief_correct(belief, &expected, level - expected.mean, noise_variance);
}

static double hit_chance(const struct belief *belief, struct spider spider, int target)
{
	struct projection level = expect_level(belief, spider);

	return normal_positive_part(level.mean - (target - 0.5), level.variance).chance -
	       normal_positive_part(level.mean - (target + 0.5), level.variance).chance;
}

/* The spider that is best for both its distance and its chance. */
static struct spider choose_goal(const struct hunt *hunt, const struct belief *belief,
				 struct spider here)
{
	struct spider goal = here;
	double least = INFINITY;

	for (int state = 0; state < hunt->state_count; state++) {
		struct spider spider = hunt->spiders[state];
		int distance = spider_distance(here, spider);

		if (hunt->presented[state] || distance >= least)
			continue;
		double cost = distance - MISS_COST * log(hit_chance(belief, spider, hunt->target));

		if (cost < least) {
			least = cost;
			goal = spider;
		}
	}
	return goal;
}

/* The largest change first, since a spider on the way may be on target already. */
static struct spider step_toward(const struct hunt *hunt, const struct belief *belief,
				 struct spider here, struct spider goal)
{
	struct moves moves =
		moves_toward(hunt->attributes, &(struct observation){ .spider = here }, goal);
	struct spider best = here;
	double least = INFINITY;

	for (int i = 0; i < moves.count; i++) {
		struct spider next = action_apply(here, moves.actions[i]);
		double miss = fabs(expect_level(belief, next).mean - hunt->target);

		if (miss < least) {
			least = miss;
			best = next;
		}
	}
	return best;
}

void search_by_belief(struct hunt *hunt)
{
	/* The benchmark scales each subject so that the worst spider gives the top level. */
	struct belief belief = belief_of_population(hunt->attributes, MAX_LEVEL, 10 * MAX_LEVEL, 0);
	struct spider here = hunt->start;

	learn(&belief, states_worst(hunt->attributes), MAX_LEVEL, 1e-6);
	learn(&belief, here, hunt_present(hunt, here), ROUNDING_VARIANCE);
	for (int i = 0; i < HUNT_ITERATIONS && !hunt->found; i++) {
		here = step_toward(hunt, &belief, here, choose_goal(hunt, &belief, here));
		learn(&belief, here, hunt_present(hunt, here), ROUNDING_VARIANCE);
	}
}
