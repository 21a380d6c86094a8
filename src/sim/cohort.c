#include "src/sim/cohort.h"

#include "src/base/memory.h"
#include "src/base/rng.h"

uint64_t cohort_person_seed(uint64_t seed, int person)
{
	return rng_new(seed, person).state >> 33;
}

static void add_to_mean(double *mean, double value, int count)
{
	*mean += (value - *mean) / count;
}

static void add_person(struct cohort_result *result, const struct trial_result *person)
{
	int count = ++result->exposed;

	add_to_mean(&result->mse_block, person->mse_block, count);
	add_to_mean(&result->mse_settled, person->mse_settled, count);
	add_to_mean(&result->changes, person->changes, count);
}

static bool meet_everyone(const struct cohort *cohort, struct trial *trial,
			  struct cohort_result *result, struct error *err)
{
	int stopped = 0;

	for (int i = 0; i < cohort->size; i++) {
		struct trial_result person;

		if (!trial_run(trial, cohort_person_seed(cohort->seed, i), &person, err))
			return false;
		result->settled[i] = person.mse_settled;
		stopped += person.stopped;
		if (person.exposed)
			add_person(result, &person);
		else
			result->why_left_out = *err;
	}
	if (!result->exposed)
		return fail(err, "no participant reached the block. The session said: %s",
			    result->why_left_out.message);
	result->stopped_percent = 100.0 * stopped / result->exposed;
	return true;
}

bool cohort_run(const struct cohort *cohort, const struct condition *condition,
		struct cohort_result *result, struct error *err)
{
	struct trial *trial = trial_open(cohort->protocol, condition, cohort->subject, err);

	*result = (struct cohort_result){ .settled = xcalloc(cohort->size, sizeof(double)) };
	if (!trial)
		return false;
	bool ok = meet_everyone(cohort, trial, result, err);

	trial_close(trial);
	return ok;
}
