#include "agents/plan.h"

#include "src/base/numbers.h"

#define HORIZON_STEPS 3
/* A plan of a few shorter steps would end before the person had responded. */
#define SHORTEST_PLANNED_STEP_S 10.0
/* Later moves aim past the target by this share of what would close the gap in one step. */
#define LEAD 0.4
#define MAX_LEAD 2.0

/*
 * The share of a gap that a lag leaves: at the end of a step, and its mean and mean square in it.
 */
struct lag {
	double left, mean, mean_square, lead;
};

/* What one hypothesis predicts. Levels are relative to the aim. */
struct outlook {
	const struct attributes *attributes;
	const struct plan_costs *costs;
	double climb; /* how far above the aim the protocol may later ask for */
	struct lag rise, recovery;
	double fading; /* the share of the drift that goes in a step */
	struct terms steps;
	struct terms raising_costs; /* lowering earns them back */
};

struct future {
	struct spider spider;
	double level, drive;
	double drift; /* the part of the drive that fades by itself */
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
static struct terms raising_costs(const struct outlook *outlook)
{
	const struct attributes *attributes = outlook->attributes;
	const struct terms *steps = &outlook->steps;
	struct terms costs = { 0 }, counts = terms_of_spider(states_worst(attributes));
	double usual = terms_dot(&counts, steps) / spider_intensity(states_worst(attributes));

	for (int i = 0; i < attributes->count; i++)
		costs.of[i] = outlook->climb * steps->of[i] *
			      (outlook->costs->thrift * steps->of[i] -
			       outlook->costs->head_start * usual) /
			      (1 + square(usual));
	return costs;
}

static double take(const struct outlook *outlook, struct future *future, int action)
{
	int attribute = action_attribute(action), direction = action_direction(action);

	future->spider = action_apply(future->spider, action);
	future->drive += direction * outlook->steps.of[attribute];
	return outlook->costs->change + direction * outlook->raising_costs.of[attribute];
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

	double error = future->drive * (future->drive + 2 * gap * lag->mean) +
		       square(gap) * lag->mean_square;
	double faded = outlook->fading * future->drift;

	future->level = future->drive + gap * lag->left;
	future->drive -= faded;
	future->drift -= faded;
	return error;
}

static double roll_out(const struct outlook *outlook, struct future future)
{
	double cost = pass_step(outlook, &future), weight = 1;

	for (int step = 1; step < HORIZON_STEPS; step++) {
		weight *= outlook->costs->discount;
		cost += weight * steer(outlook, &future);
		cost += weight * pass_step(outlook, &future);
	}
	return cost;
}

static double risk_cost(const struct model *model, const struct hypothesis *hypothesis,
			const struct plan_costs *costs, const struct aim *aim,
			const struct future *future)
{
	double sd = sqrt(model_drive(model, hypothesis, future->spider).variance);
	double excess = aim->level + future->drive + costs->danger_sds * sd - aim->danger;

	return costs->uncertainty * square(sd) + (excess > 0 ? costs->danger * square(excess) : 0);
}

/* With far to climb, it pays to try an attribute whose weight is little known. */
static double exploration_bonus(const struct hypothesis *hypothesis, const struct outlook *outlook,
				const struct future *future, int action)
{
	int attribute = action_attribute(action);

	if (action_direction(action) < 0)
		return 0;
	return outlook->costs->curiosity *
	       sqrt(hypothesis->belief.covariance[attribute].of[attribute]) *
	       fmax(outlook->climb - future->drive, 0);
}

static struct outlook outlook_of(const struct planner *planner, const struct model *model,
				 const struct hypothesis *hypothesis, const struct aim *aim,
				 struct spider shown)
{
	const struct terms *mean = &hypothesis->belief.mean;
	double step_s = fmax(clock_seconds(planner->protocol->step_ns), SHORTEST_PLANNED_STEP_S);
	struct outlook outlook = {
		.attributes = model->attributes,
		.costs = planner->costs,
		.climb = fmax(fmin(planner->highest_target, aim->limit) - aim->level, 0),
		.rise = lag_over(step_s, mean->of[TERM_LOG_RISE]),
		.recovery = lag_over(step_s, mean->of[TERM_LOG_RECOVERY]),
		.fading = 1 - exp(-step_s * model->population->drift_fading),
		.steps = model_steps(model, hypothesis, shown),
	};

	outlook.raising_costs = raising_costs(&outlook);
	return outlook;
}

struct plan planner_choose(const struct planner *planner, const struct model *model,
			   const struct aim *aim, struct spider shown, const struct moves *moves)
{
	struct plan plan = { .spider = shown, .level_if_held = aim->level };
	double costs[MAX_ACTIONS] = { 0 }, least = 0; /* relative to holding */

	for (int h = 0; h < model->person.hypothesis_count; h++) {
		const struct hypothesis *hypothesis = &model->person.hypotheses[h];
		struct outlook outlook = outlook_of(planner, model, hypothesis, aim, shown);
		double zero = hypothesis->belief.mean.of[TERM_DRIFT] - aim->level;
		struct future now = { shown, zero + hypothesis->belief.mean.of[TERM_RESPONSE],
				      zero + model_drive(model, hypothesis, shown).mean };
		double drift = hypothesis->belief.mean.of[TERM_DRIFT];

		/* Half of a step's fading, on average, comes in time for that step. */
		now.drift = drift * sqrt(1 - outlook.fading);
		now.drive += now.drift - drift;
		double holding = roll_out(&outlook, now) +
				 risk_cost(model, hypothesis, planner->costs, aim, &now);

		for (int i = 0; i < moves->count; i++) {
			struct future next = now;
			double cost = take(&outlook, &next, moves->actions[i]);

			cost += roll_out(&outlook, next) +
				risk_cost(model, hypothesis, planner->costs, aim, &next) -
				exploration_bonus(hypothesis, &outlook, &next, moves->actions[i]);
			costs[i] += hypothesis->probability * (cost - holding);
		}
		pass_step(&outlook, &now);
		plan.level_if_held += hypothesis->probability * now.level;
	}
	for (int i = 0; i < moves->count; i++)
		if (costs[i] < least) {
			least = costs[i];
			plan.spider = action_apply(shown, moves->actions[i]);
			plan.direction = action_direction(moves->actions[i]);
		}
	return plan;
}

struct planner planner_new(const struct protocol *protocol, const struct plan_costs *costs)
{
	struct planner planner = { protocol, costs };

	for (const struct phase *phase = protocol->phases;
	     phase < protocol->phases + protocol->phase_count; phase++)
		for (int i = 0; i < phase->target_count; i++)
			if (phase->targets[i].level > planner.highest_target)
				planner.highest_target = phase->targets[i].level;
	return planner;
}

void planner_follow_targets(struct planner *planner, const struct observation *seen)
{
	if (seen->next_target >= planner->highest_target || seen->next_target < seen->target)
		planner->highest_target = 0;
}
