#include "src/power/simulated_study.h"

#include "src/base/numbers.h"
#include "src/engine/simulation/traits.h"
#include "src/engine/simulation/trial.h"
#include "src/power/plan.h"
#include "src/results/analysis/primary.h"

/* A made-up score runs to 100 in whole points. It is high, as in people who seek treatment. */
#define SCORE_TOP 100
#define SCORE_MEAN 75
#define SCORE_SD_BETWEEN_PEOPLE 15
#define SCORE_SD_BETWEEN_VISITS 10

struct simulated_study {
	const struct study_recipe *recipe;
	const struct design *design;
	struct participant_model *model;
	struct trial *trials[MAX_VISITS]; /* of the sessions that lead up to the measure */
	struct dataset whole, visits[MAX_VISITS];
	struct dataset *outcome,
		*baseline; /* only these visits have people; the second is optional */
	char score[SCORE_NAME_SIZE + NAME_SIZE];
	bool *swapped; /* by person */
};

bool study_recipe_check(const struct study_recipe *recipe, struct error *err)
{
	const struct design *design = &recipe->visits[0]->design;

	if (*design->score && (!recipe->no_effect || design_is_paired(design)))
		return reject(
			err,
			"the primary measure is the score %s, and simulated people say nothing of how a treatment changes a score; give --effect D in place of --simulate, with the smallest effect that would matter",
			design->score);
	if (!*design->score && design->figure > FIGURE_LIVE_LEVEL)
		return reject(
			err,
			"simulated studies measure the skin's level and the ratings, but not %s; give --effect D in place of --simulate",
			figure_kinds[design->figure].name);
	if (design->contrast != CONTRAST_CONDITIONS && !recipe->no_effect)
		return reject(
			err,
			"the primary comparison is not between methods, so a simulation would only give back what it assumes of people; give --effect D in place of --simulate");
	return traits_check_profile(recipe->profile, err);
}

static bool open_trial(struct simulated_study *study, int visit, struct error *err)
{
	struct protocol as_run = *study->recipe->visits[visit];

	if (study->recipe->no_effect && study->design->contrast == CONTRAST_CONDITIONS)
		for (int i = 1; i < as_run.condition_count; i++)
			as_run.conditions[i] = as_run.conditions[0];
	study->trials[visit] = trial_open_whole(&as_run, study->model, err);
	return study->trials[visit];
}

static struct reply score_reply(const struct simulated_study *study, const char *occasion)
{
	return (struct reply){ REPLY_SCORE, .name = study->score, .occasion = occasion,
			       .condition = "", .score = study->score };
}

/* Returns its visit. */
static struct dataset *expect_people(struct simulated_study *study, int number,
				     const char *occasion)
{
	struct dataset *visit = &study->visits[number - 1];

	if (!visit->participants.items)
		visit->participants.items =
			xcalloc(study->recipe->people, sizeof(struct participant_data));
	if (*study->design->score)
		ARRAY_PUSH(visit->questions, score_reply(study, occasion));
	return visit;
}

static void lay_out_visits(struct simulated_study *study)
{
	const struct protocol *first = study->recipe->visits[0];
	int baseline = planned_baseline_visit(first);

	study->whole = (struct dataset){ .design = first->design,
					 .visits = { study->visits, first->visit_count } };
	for (int i = 0; i < first->visit_count; i++) {
		study->visits[i] = (struct dataset){ .protocol = study->recipe->visits[i],
						     .design = first->design };
		dataset_set_targets(&study->visits[i], protocol_targets(study->recipe->visits[i]));
	}
	TEXT_SET(study->score, "%s%s", first->design.score, first->design.declared ? "" : "_total");
	study->outcome = expect_people(study, first->design.visit, "after");
	study->baseline = baseline ? expect_people(study, baseline, "before") : NULL;
}

struct simulated_study *simulated_study_open(const struct study_recipe *recipe, struct error *err)
{
	struct simulated_study *study = xcalloc(1, sizeof *study);

	study->recipe = recipe;
	study->design = &recipe->visits[0]->design;
	study->model = profile_model_open(recipe->profile, &recipe->visits[0]->attributes);
	study->swapped = xcalloc(recipe->people, sizeof *study->swapped);
	lay_out_visits(study);
	for (int i = 0; !*study->design->score && i < study->design->visit; i++)
		if (recipe->visits[i]->phase_count && !open_trial(study, i, err)) {
			simulated_study_close(study);
			return NULL;
		}
	return study;
}

static void forget_people(struct simulated_study *study)
{
	ARRAY_EACH(visit, study->whole.visits)
		for (int i = 0; visit->participants.items && i < study->recipe->people; i++) {
			participant_clear(&visit->participants.items[i]);
			visit->participants.items[i] =
				(struct participant_data){ .protocol = visit->protocol };
		}
}

void simulated_study_close(struct simulated_study *study)
{
	forget_people(study);
	for (int i = 0; i < MAX_VISITS; i++) {
		if (study->trials[i])
			trial_close(study->trials[i]);
		free(study->visits[i].participants.items);
		free(study->visits[i].questions.items);
	}
	study->model->close(study->model);
	free(study->swapped);
	free(study);
}

static void rename_condition(char *name, const struct recording *recording, int phase)
{
	int block = recording->protocol->phases[phase].block;

	if (*name && block != NO_BLOCK)
		text_format(
			name, NAME_SIZE, "%s",
			order_condition(recording->protocol, &recording->identity.order, block));
}

/* Each block gets the name that the order gives it, whichever agent ran it. */
static void rename_conditions(struct recorded_session *session)
{
	ARRAY_EACH(second, session->history.seconds)
		rename_condition(second->condition, session->recording, second->phase);
	ARRAY_EACH(step, session->history.steps)
		rename_condition(step->condition, session->recording, step->phase);
}

static void reduce_record(const struct simulated_study *study, const struct trial_record *record,
			  struct participant_data *person)
{
	struct recording recording = { .protocol = study->recipe->visits[study->design->visit - 1],
				       .identity.order = record->order,
				       .started = true };
	struct recorded_session session = { &recording, .history = record->history };

	if (study->recipe->no_effect)
		rename_conditions(&session);
	recorded_session_settle(&session);
	person->outcome = record->outcome;
	if (session.reached.blocks_seen)
		reduce_history(person, &session);
	else
		person->absence = "it ended before the first block";
	free(session.halts.items);
}

static bool attend(struct simulated_study *study, struct participant_data *person, int row,
		   uint64_t seed, struct error *err)
{
	struct trial_record record = { 0 };
	bool ok = true;

	for (int i = 0; ok && i < study->design->visit; i++) {
		if (!study->trials[i])
			continue;
		record.order = protocol_order(study->recipe->visits[i], row);
		ok = trial_record(study->trials[i], seed, &record, err);
		record.course.earlier_visits++;
	}
	if (ok)
		reduce_record(study, &record, person);
	history_clear(&record.history);
	return ok;
}

static void give_score(const struct simulated_study *study, struct participant_data *person,
		       const char *occasion, double value)
{
	struct reply reply = score_reply(study, occasion);

	reply.value = round(clamp(value, 0, SCORE_TOP));
	ARRAY_PUSH(person->replies, reply);
}

/* A score follows the person alone, so their sessions need not be run. */
static void answer(struct simulated_study *study, int index, int row, struct rng *rng)
{
	const struct protocol *protocol = study->outcome->protocol;
	struct participant_data *person = &study->outcome->participants.items[index];
	double usual = rng_normal(rng, SCORE_MEAN, SCORE_SD_BETWEEN_PEOPLE);

	TEXT_SET(person->order, "%s", protocol->conditions[row % protocol->condition_count].name);
	give_score(study, person, "after", rng_normal(rng, usual, SCORE_SD_BETWEEN_VISITS));
	if (study->baseline)
		give_score(study, &study->baseline->participants.items[index], "before",
			   rng_normal(rng, usual, SCORE_SD_BETWEEN_VISITS));
}

static bool add_person(struct simulated_study *study, int index, int row, struct rng rng,
		       struct error *err)
{
	struct participant_data *person = &study->outcome->participants.items[index];

	study->swapped[index] = rng_below(&rng, 2);
	if (rng_uniform(&rng) < study->recipe->dropout)
		person->absence = "dropped out";
	else if (*study->design->score)
		answer(study, index, row, &rng);
	else
		return attend(study, person, row, rng_next(&rng), err);
	return true;
}

/* Orders are drawn in shuffled blocks, so that the first people of a study are a smaller study. */
bool simulated_study_run(struct simulated_study *study, struct rng rng, struct error *err)
{
	int orders = protocol_order_count(study->outcome->protocol),
	    rows[2 * MAX_CONDITIONS] = { 0 };

	forget_people(study);
	for (int row = 0; row < orders; row++)
		rows[row] = row;
	for (int i = 0; i < study->recipe->people; i++) {
		if (i % orders == 0)
			rng_shuffle(&rng, rows, orders);
		if (!add_person(study, i, rows[i % orders], rng_new(rng_next(&rng), 0), err))
			return false;
	}
	return true;
}

static void swap_by_coin(const struct simulated_study *study, struct groups *pair)
{
	for (size_t i = 0; i < pair->people; i++) {
		double first = pair->values[0][i];

		if (study->swapped[i]) {
			pair->values[0][i] = pair->values[1][i];
			pair->values[1][i] = first;
		}
	}
}

static int lowest_condition(const struct design *design, const struct comparison *comparison,
			    const struct groups *groups)
{
	double least = INFINITY;
	const char *name = "";

	for (int group = 0; group < groups->count; group++) {
		double mean = stats_summary(groups->values[group], groups->people).mean;

		if (mean < least) {
			least = mean;
			name = comparison->groups[group].condition;
		}
	}
	for (int i = 0; design->contrast == CONTRAST_CONDITIONS && i < design->condition_count; i++)
		if (strcmp(design->conditions[i], name) == 0)
			return i;
	return -1;
}

struct study_verdict simulated_study_judge(struct simulated_study *study, int people)
{
	study->outcome->participants.count = people;
	if (study->baseline)
		study->baseline->participants.count = people;

	struct comparison comparison = primary_comparison(&study->whole);
	struct observations seen = comparison_observe(&comparison);

	if (study->design->contrast != CONTRAST_CONDITIONS)
		swap_by_coin(study, &seen.values);

	struct test test = comparison_test(&comparison, &seen);
	struct study_verdict verdict = { test.why_not ? NAN : test.p,
					 .lowest = lowest_condition(study->design, &comparison,
								    &seen.values) };

	for (int i = 0; i < people; i++) {
		bool tested = false;

		for (int group = 0; group < comparison.count; group++)
			tested |= !isnan(seen.values.values[group][i]);
		verdict.tested += tested;
		verdict.stopped += study->outcome->participants.items[i].stops.count > 0;
	}
	observations_free(&seen);
	return verdict;
}
