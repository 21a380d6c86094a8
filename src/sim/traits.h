/* Who a simulated person is. A profile is a population, from which a seed draws one. */
#pragma once

#include "src/base/error.h"
#include "src/base/rng.h"
#include "src/protocol/spider.h"

struct traits {
	/* Fear runs from 0, in the relax scene, to 1 for the worst spider at first sight. */
	double weights[MAX_ATTRIBUTES]; /* of one step; the worst spider's add up to 1 */
	double presence;		/* the share of fear that any spider brings */
	double interaction;		/* the share that needs two attributes together */
	int pair[2];
	double bend; /* the power to which fear is raised */
	double habituation_s;
	double panic_s; /* of exposure, which adds 1 to fear whatever is shown */

	double baseline_us, span_us; /* the span is what a fear of 1 adds */
	double rise_s, recovery_s;
	double settling_us; /* left over from the arrival, and fading */
	double drift_us;    /* the SD of a minute's wandering */
	double scr_us;	    /* the median amplitude */
	double top_suds;    /* at a fear of 1 */
};

/* A NULL or empty `profile` is the default. */
bool traits_draw(struct traits *traits, const char *profile, const struct attributes *attributes,
		 struct rng *rng, struct error *err);
double traits_fear(const struct traits *traits, const struct attributes *attributes,
		   struct spider spider);

/* Of the 2021 benchmark's subjects too: the population's normals, held at 0, then scaled. */
void traits_draw_weights(double *weights, const struct attributes *attributes, struct rng *rng);

bool traits_check_profile(const char *profile, struct error *err);
/* NULL past the last. */
const char *traits_profile_name(int index);
