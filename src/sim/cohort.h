/* The same simulated people, met by one agent after another. */
#pragma once

#include "src/sim/trial.h"

struct cohort {
	const struct protocol *protocol;
	struct subject *subject;
	uint64_t seed;
	int size;
};

/* Means over the people who were exposed. */
struct cohort_result {
	int exposed;
	struct error why_left_out; /* for the last one who was not */
	double mse_block, mse_settled, stopped_percent, changes;
	double *settled; /* for each person, or NaN; the caller frees it, also after a failure */
};

/* Fails if nobody could be exposed. */
bool cohort_run(const struct cohort *cohort, const struct condition *condition,
		struct cohort_result *result, struct error *err);
/* It fits 31 bits, as every seed that a user sees does. */
uint64_t cohort_person_seed(uint64_t seed, int person);
