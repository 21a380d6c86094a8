/*
 * Steers what the person feels, which it estimates from their ratings, skin and heart. model.h has
 * the model and plan.h the choice. A level here is ten SUDs.
 */
#include "agents/impression.h"
#include "agents/kinds.h"
#include "agents/plan.h"
#include "agents/ratings.h"
#include "src/base/memory.h"
#include "src/base/numbers.h"

/* The skin and the heart are read as their means over this long. */
#define READING_S 5
/* A slider that is left alone says that little has changed: in this long, as much as one rating. */
#define HELD_AS_RATING_S 270.0
/* Ratings closer together than this repeat one judgement, and count for less. */
#define RATINGS_APART_S 3.9
#define DANGER_ABOVE_AIM 0.69
#define ON_TARGET 0.5
/*
 * The climb ends once this share of the worst spider is on show, if the whole of it would add less
 * than FLAT_LEVELS at the rate seen so far.
 */
#define FLAT_SHARE 0.7
#define FLAT_LEVELS 1.6

/* The figures in these four tables were tuned on simulated people, of two forms. */
static const struct population population = {
	.types = {
		{ 1.00, 12, 0.34, 1.1, 0.35, 0.0053, -0.28 }, /* like most */
		{ 0.5, 26, 0.46, 0.62, 0.11, 0.0093, 0.7 },    /* calm at first, then steeply afraid */
		{ 0.16, 2.8, 0.92, 0.51, 0.30, 0.03 },         /* hard to move */
		{ 0.041, 0.3, 0.5, 0.5, 0.30, 0.03 },         /* minds no spider more than another */
	},
	.focused = { 0.14, 10, 0.18, 0.61, 0.38, 0.01, 0.32 },
	.priors = {
		[TERM_PRESENCE] = { 1.4, 1.8 },
		[TERM_HABITUATION] = { 0.06, 0.06 },
		[TERM_RESPONSE] = { 1.3, 1 },
		[TERM_DRIFT] = { 0, 0.37 },
		[TERM_LOG_RISE] = { -0.86, 0.4 },     /* a time constant of 2.4 s */
		[TERM_LOG_RECOVERY] = { -2, 0.5 }, /* 7.4 s */
		[TERM_SKIN_GAIN] = { 0.1, 0.11 },
		[TERM_SKIN_OFFSET] = { 0, 20 },
		[TERM_HEART_GAIN] = { 0.7, 0.45 },
		[TERM_HEART_OFFSET] = { 75, 40 },
	},
	.drift_sd = 0.16,
	.residual_drift_sd = 0.0043,
	.drift_fading = 0.019,
	.least_step = 0.86,
};

static const struct signal_model signals[SIGNAL_KIND_COUNT] = {
	{
		.kind = FROM_RATINGS,
		.noise_sd = 0.63,
		.least_noise_sd = 0.3,
		.outlier_above = 3.9,
		.outlier_below = 3.2,
		.evidence = 1,
		.trusted = true,
	},
	{
		.kind = FROM_SKIN,
		.gain = TERM_SKIN_GAIN,
		.offset = TERM_SKIN_OFFSET,
		.offset_drift = 3,
		.noise_sd = 0.25,
		.least_noise_sd = 0.02,
		.outlier_above = 4,
		.outlier_below = 4,
	},
	{
		.kind = FROM_HEART,
		.gain = TERM_HEART_GAIN,
		.offset = TERM_HEART_OFFSET,
		.offset_drift = 0.4,
		.noise_sd = 3,
		.least_noise_sd = 0.3,
		.outlier_above = 4,
		.outlier_below = 4,
	},
};

static const struct plan_costs costs = {
	.discount = 0.57,
	.change = 0.2,
	.danger = 2.7,
	.danger_sds = 0.084,
	.uncertainty = 0.1,
	.curiosity = 0.12,
	.head_start = 0.25,
	.thrift = 0.11,
};

/* These lean toward more fear than before, since that is the error that overexposes. */
static const struct fear_changes between_visits = {
	.courses = {
		{ 1.0, 1.15, 0.18 }, /* much the same */
		{ 0.5, 0.55, 0.2 }, /* fallen a lot */
		{ 1.5, 2.1, 0.35 },  /* risen */
	},
	.stranger = 0.4,
	.shift_share = 0.22,
	.shift_sd = 0.1,
	.presence_sd = 0.3,
};

struct average {
	double sum;
	int count;
};

struct felt {
	struct planner planner;
	struct model model;
	struct unrated_rises rises;
	struct alarming_rises alarming;
	double trust[SIGNAL_KIND_COUNT]; /* each signal's part in the estimate */
	int unpredicted_s, unread_s, unrated_s;
	struct average skin, heart;
	int new_suds;	/* a rating that the model has yet to take, or NO_SUDS */
	int taken_suds; /* the last that it took, or MAX_SUDS */
	bool rated;	/* it has taken one since the last decision */
};

static void *felt_create(const struct protocol *protocol, struct rng rng)
{
	struct felt *agent = xcalloc(1, sizeof *agent);

	(void)rng;
	agent->planner = planner_new(protocol, &costs);
	agent->new_suds = NO_SUDS;
	agent->taken_suds = MAX_SUDS;
	agent->unrated_s = (int)RATINGS_APART_S;
	model_init(&agent->model, &protocol->attributes, &population);
	return agent;
}

static void felt_destroy(void *state)
{
	struct felt *agent = state;

	free(agent->alarming.spiders.items);
	free(agent);
}

static void catch_up(struct felt *agent)
{
	if (agent->unpredicted_s)
		model_predict(&agent->model, agent->unpredicted_s);
	agent->unpredicted_s = 0;
}

/* A reading replaces the same share of the estimate as it removes of the estimate's variance. */
static void take_reading(struct felt *agent, enum signal_kind kind, double reading, double weight)
{
	catch_up(agent);
	double share = clamp(model_update(&agent->model, &signals[kind], reading, weight), 0, 1);

	for (int i = 0; i < SIGNAL_KIND_COUNT; i++)
		agent->trust[i] *= 1 - share;
	agent->trust[kind] += share;
}

static void take_rating(struct felt *agent)
{
	if (agent->new_suds == NO_SUDS)
		return;
	take_reading(agent, FROM_RATINGS, agent->new_suds / SUDS_PER_LEVEL,
		     clamp(agent->unrated_s, 1, RATINGS_APART_S) / RATINGS_APART_S);
	agent->taken_suds = agent->new_suds;
	agent->new_suds = NO_SUDS;
	agent->unrated_s = 0;
	agent->rated = true;
}

static void average_add(struct average *average, double value)
{
	if (!isnan(value))
		*average = (struct average){ average->sum + value, average->count + 1 };
}

static void take_average(struct felt *agent, enum signal_kind kind, struct average *average)
{
	if (average->count)
		take_reading(agent, kind, average->sum / average->count,
			     (double)average->count / READING_S);
	*average = (struct average){ 0 };
}

static void felt_watch(void *state, const struct moment *moment)
{
	struct felt *agent = state;

	if (!model_shows(&agent->model, moment->shown)) {
		catch_up(agent);
		model_show(&agent->model, moment->shown);
	}
	/* A slider passes through other values on its way, so a rating counts once it is still. */
	if (moment->rated)
		agent->new_suds = moment->suds;
	else
		take_rating(agent);
	agent->unpredicted_s++;
	agent->unrated_s++;
	average_add(&agent->skin, moment->rise_us);
	average_add(&agent->heart, moment->heart_bpm);
	if (++agent->unread_s < READING_S)
		return;
	agent->unread_s = 0;
	take_average(agent, FROM_SKIN, &agent->skin);
	take_average(agent, FROM_HEART, &agent->heart);
}

static void read_slider(struct felt *agent, const struct observation *seen)
{
	const struct protocol *protocol = agent->planner.protocol;
	double step_s = clock_seconds(protocol->step_ns);

	/* The last moves of a step can come after its last whole second. */
	if (seen->rated &&
	    (agent->new_suds != NO_SUDS || !agent->rated || seen->suds != agent->taken_suds))
		agent->new_suds = seen->suds;
	/* One from a pause was given without the spider, so it counts only if it is higher. */
	if (seen->suds > agent->taken_suds)
		agent->new_suds = seen->suds;
	take_rating(agent);
	/* Someone who ignores an invitation is not minding the slider, so it says nothing new. */
	if (!agent->rated && seen->suds != NO_SUDS && !protocol->invite_ns && !seen->taken_back)
		take_reading(agent, FROM_RATINGS, seen->suds / SUDS_PER_LEVEL,
			     fmin(step_s / HELD_AS_RATING_S, 1));
	agent->rated = false;
	catch_up(agent);
}

static struct aim aim_at(const struct protocol *protocol, int target)
{
	double level = ratings_goal(protocol, target) / SUDS_PER_LEVEL;

	return (struct aim){ level, ratings_goal(protocol, MAX_LEVEL) / SUDS_PER_LEVEL,
			     level + DANGER_ABOVE_AIM };
}

/* Whether much of the worst spider is on show, and has added next to nothing to what they feel. */
static bool is_unmoved(const struct model *model, struct spider shown)
{
	const struct person_estimate *person = &model->person;
	double total = attributes_total_weight(model->attributes), weight = 0, added = 0;

	for (int i = 0; i < model->attributes->count; i++)
		weight += shown.values[i] * model->attributes->items[i].weight_mean;
	if (weight < FLAT_SHARE * total)
		return false;
	for (const struct hypothesis *one = person->hypotheses;
	     one < person->hypotheses + person->hypothesis_count; one++)
		added += one->probability * (model_drive(model, one, shown).mean -
					     model_drive(model, one, (struct spider){ 0 }).mean);
	return added < FLAT_LEVELS * weight / total;
}

static const char *explain(const struct plan *plan, const struct aim *aim)
{
	double error = plan->level_if_held - aim->level;

	if (plan->direction > 0)
		return error < 0 ? "to bring what they feel up to the target"
				 : "getting ready for a higher target";
	if (plan->direction < 0)
		return error > 0 ? "to bring what they feel down to the target"
				 : "easing off, to be safe";
	if (fabs(error) < ON_TARGET)
		return "they feel about what the target asks";
	return error < 0 ? "a step up might be too much for them" : "waiting for them to settle";
}

static void choose(struct felt *agent, const struct observation *seen, struct decision *decision)
{
	const struct attributes *attributes = agent->model.attributes;
	const char *no_rise = ratings_forbid_rise(&agent->rises, agent->planner.protocol, seen);
	struct aim aim = aim_at(agent->planner.protocol, seen->next_target);

	if (!no_rise && seen->suds / SUDS_PER_LEVEL > aim.level)
		no_rise = "their rating is above the target";
	if (!no_rise && seen->taken_back && seen->next_target <= seen->target)
		no_rise = "waiting for them to settle";
	if (!no_rise && is_unmoved(&agent->model, seen->spider))
		no_rise = "going up has not made them feel any more";
	struct moves moves = no_rise ? moves_toward(attributes, seen, (struct spider){ 0 })
				     : moves_legal(attributes, seen);

	ratings_note_alarm(&agent->alarming, agent->planner.protocol, seen);
	moves = ratings_avoid_alarm(&agent->alarming, seen->spider, moves);
	struct plan plan =
		planner_choose(&agent->planner, &agent->model, &aim, seen->spider, &moves);

	decision->spider = plan.spider;
	decision->reason = no_rise && !plan.direction ? no_rise : explain(&plan, &aim);
	if (plan.direction || no_rise || plan.level_if_held > aim.level - ON_TARGET)
		return;
	if (spider_equal(seen->spider, states_worst(attributes)))
		decision->reason = "nothing is left to raise";
	else
		decision->barred = !moves_toward(attributes, seen, states_worst(attributes)).count;
}

static void report(const struct felt *agent, struct decision *decision)
{
	struct estimate anxiety = model_anxiety(&agent->model);
	double total =
		agent->trust[FROM_RATINGS] + agent->trust[FROM_SKIN] + agent->trust[FROM_HEART];

	model_report_fears(&agent->model, decision);
	decision->felt = fmin(anxiety.mean * SUDS_PER_LEVEL, MAX_SUDS);
	decision->felt_sd = anxiety.sd * SUDS_PER_LEVEL;
	if (total == 0)
		return;
	decision->trust_ratings = agent->trust[FROM_RATINGS] / total;
	decision->trust_skin = agent->trust[FROM_SKIN] / total;
	decision->trust_heart = agent->trust[FROM_HEART] / total;
}

static void felt_decide(void *state, const struct observation *seen, struct decision *decision)
{
	struct felt *agent = state;

	planner_follow_targets(&agent->planner, seen);
	read_slider(agent, seen);
	report(agent, decision);
	choose(agent, seen, decision);
}

static bool felt_remember(void *state, char *text, size_t size)
{
	struct felt *agent = state;

	take_rating(agent);
	if (!agent->model.person.noises[FROM_RATINGS].readings)
		return false;
	impression_write(&agent->model, text, size);
	return true;
}

static bool felt_recall(void *state, const char *text)
{
	return impression_recall(&((struct felt *)state)->model, text, &between_visits);
}

const struct agent_kind felt_agent = {
	.create = felt_create,
	.destroy = felt_destroy,
	.watch = felt_watch,
	.decide = felt_decide,
	.steering = STEERS_BY_RATINGS,
	.takes_back = true,
	.remember = felt_remember,
	.recall = felt_recall,
};
