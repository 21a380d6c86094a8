/* Scores from answers. */
#pragma once

#include "src/forms/instrument.h"

struct score {
	double value;		/* NaN with too many answers missing */
	bool flagged;		/* prorated over missing answers */
	double lowest, highest; /* that any answers in place of the missing ones could give */
};

/* `values` has one answer for each item of the instrument, NaN where there is none. */
struct score score_scale(const struct instrument *instrument, const struct scale *scale,
			 const double *values);
