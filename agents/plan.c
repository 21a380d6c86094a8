#include "agents/plan.h"

#include "src/base/numbers.h"

#define HORIZON_STEPS 3
#define DISCOUNT 0.55
/* Costs are in squared levels for a step. */
#define CHANGE_COST 0.1
#define DANGER_COST 1.5
#define DANGER_SDS 1.0
#define CURIOSITY 0.03
#define HEAD_START 0.4
#define THRIFT 0.09
/* Later moves aim past the target by this share of what would close the gap in one step. */
#define LEAD 0.4
#define MAX_LEAD 2.0

/* What a lag does to a gap in one step. */
struct lag {
	double left, mean, mean_square, lead;
};

/* One rival's view of what lies ahead. Levels count from the target. */
struct outlook {
	const struct attributes *attributes;
	struct lag rise, recovery;
	struct terms steps;
	struct terms raising_costs; /* lowering earns them back */
};

struct future {
	struct spider spider;
	double level, drive;
};

static struct lag lag_over(double step_s, double log_rate)
{
	double spans = step_s * exp(log_rate), left = exp(-spans);

	return (struct lag){ left, (1 - left) / spans, (1 - square(left)) / (2 * spans),
			     fmin(LEAD * left / (1 - left), MAX_LEAD) };
}

/*
 * A block has few steps for the climb to a higher target. Until then a level gained is worth
 * something in itself, and more when small steps gain it and leave the large ones for the climb.
 */
static struct terms raising_costs(const struct attributes *attributes, const struct terms *steps,
				  double climb)
{
	struct terms costs = { 0 }, counts = terms_of_spider(states_worst(attributes));
	double usual = terms_dot(&counts, steps) /
		       spider_distance((struct spider){ 0 }, states_worst(attributes));

	for (int i = 0; i < attributes->count; i++)
		costs.of[i] = climb * steps->of[i] * (THRIFT * steps->of[i] - HEAD_START * usual) /
			      (1 + square(usual));
	return costs;
}

static double take(const struct outlook *outlook, struct future *future, int action)
{
	int attribute = action_attribute(action), direction = action_direction(action);

	future->spider = action_apply(future->spider, action);
	future->drive += direction * outlook->steps.of[attribute];
	return CHANGE_COST + direction * outlook->raising_costs.of[attribute];
}

/* Takes the move, if any, that brings the drive nearest to where it should be. */
static double steer(const struct outlook *outlook, struct future *future)
{
	double lead = future->level < 0 ? outlook->rise.lead : outlook->recovery.lead;
	double wanted = -lead * future->level - future->drive, least = fabs(wanted);
	int best = -1;

	for (int i = 0; i < outlook->attributes->count; i++) {
		double miss = fabs(fabs(wanted) - outlook->steps.of[i]);
		int end = wanted > 0 ? outlook->attributes->items[i].value_count - 1 : 0;

		if (miss < least && future->spider.values[i] != end) {
			least = miss;
			best = 2 * i + (wanted < 0);
		}
	}
	return best < 0 ? 0 : take(outlook, future, best);
}

/* Returns the mean squared error of the step. */
static double pass_step(const struct outlook *outlook, struct future *future)
{
	double gap = future->level - future->drive;
	const struct lag *lag = gap < 0 ? &outlook->rise : &outlook->recovery;

	future->level = future->drive + gap * lag->left;
	return future->drive * (future->drive + 2 * gap * lag->mean) +
	       square(gap) * lag->mean_square;
}

static double roll_out(const struct outlook *outlook, struct future future)
{
	double cost = pass_step(outlook, &future), weight = 1;

	for (int step = 1; step < HORIZON_STEPS; step++) {
		weight *= DISCOUNT;
		cost += weight * steer(outlook, &future);
		cost += weight * pass_step(outlook, &future);
	}
	return cost;
}

static double risk(const struct model *model, const struct rival *rival, const struct aim *aim,
		   const struct future *future)
{
	double sd = sqrt(model_drive(model, rival, future->spider).variance);
	double excess = aim->level + future->drive + DANGER_SDS * sd - aim->danger;

	return excess > 0 ? DANGER_COST * square(excess) : 0;
}

/* With far to go, an attribute that is little known may prove to be a short cut. */
static double promise(const struct rival *rival, const struct aim *aim, const struct future *future,
		      int action)
{
	int attribute = action_attribute(action);

	if (action_direction(action) < 0)
		return 0;
	return CURIOSITY * sqrt(rival->belief.covariance[attribute].of[attribute]) *
	       fmax(aim->climb - future->drive, 0);
}

static void add_rival(struct plan *plan, const struct model *model, const struct rival *rival,
		      const struct aim *aim, struct spider shown, const struct moves *moves)
{
	const struct terms *mean = &rival->belief.mean;
	struct outlook outlook = {
		.attributes = model->attributes,
		.rise = lag_over(aim->step_s, mean->of[TERM_LOG_RISE]),
		.recovery = lag_over(aim->step_s, mean->of[TERM_LOG_RECOVERY]),
		.steps = model_steps(model, rival, shown),
	};
	double zero = mean->of[TERM_DRIFT] - aim->level;
	struct future now = { shown, zero + mean->of[TERM_TONIC],
			      zero + model_drive(model, rival, shown).mean };

	outlook.raising_costs = raising_costs(model->attributes, &outlook.steps, aim->climb);
	double holding = roll_out(&outlook, now) + risk(model, rival, aim, &now);

	for (int i = 0; i < moves->count; i++) {
		struct future next = now;
		double cost = take(&outlook, &next, moves->actions[i]);

		cost += roll_out(&outlook, next) + risk(model, rival, aim, &next) -
			promise(rival, aim, &next, moves->actions[i]);
		plan->costs[i] += rival->chance * (cost - holding);
	}
	pass_step(&outlook, &now);
	plan->level_if_held += rival->chance * now.level;
}

struct plan plan_moves(const struct model *model, const struct aim *aim, struct spider shown,
		       const struct moves *moves)
{
	struct plan plan = { .level_if_held = aim->level };

	for (int i = 0; i < model->rival_count; i++)
		add_rival(&plan, model, &model->rivals[i], aim, shown, moves);
	return plan;
}
