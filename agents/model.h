/*
 * The model of a person that bayes and felt share, and the filter that fits it. Anxiety is in
 * levels. For a spider x, with a value for each attribute, after t minutes of exposure:
 *
 *     drive     d = (presence + weights . x + curvature s (s - 1) + residual) / (1 + habituation t)
 *     response  dr/dt = (d - r) * (d > r ? rise rate : recovery rate)
 *     anxiety   a = r + drift
 *     reading   y = gain a + offset + noise
 *
 * Here s is the share of the worst spider's drive that x was expected to have, and d is 0 with no
 * spider on show. The residual and the offsets are random walks, and so is the drift, which may
 * also fade, as a mood does.
 *
 * An extended Kalman filter (belief.h) estimates all of these terms. One filter runs for each type
 * of person, and each reading multiplies the probability of that hypothesis by its likelihood:
 *
 *     p <- p * Normal(y; predicted y, its variance + the noise's) ^ evidence
 */
#pragma once

#include "agents/agent.h"
#include "agents/belief.h"

#define MAX_TYPES 5
#define COURSE_COUNT 3 /* see impression.h */
#define MAX_HYPOTHESES (MAX_TYPES + MAX_ATTRIBUTES + COURSE_COUNT)

struct person_type {
	double probability;
	double top;			  /* the worst spider's drive; the SDs are shares of it */
	double top_sd, spread;		  /* see belief_of_population */
	double curvature_sd, residual_sd; /* the residual's is for each change of spider */
	double curvature; /* positive if fear comes late and steeply, negative if it levels off */
};

/* What an agent expects of people before it meets one. */
struct population {
	struct person_type types[MAX_TYPES]; /* those without a probability are left out */
	struct person_type focused;	     /* fears one attribute above all; one for each */
	struct {
		double mean, sd;
	} priors[TERM_COUNT];
	double drift_sd, residual_drift_sd; /* in a second */
	double drift_fading; /* the rate at which the drift returns to 0, per second */
	double least_step;   /* no step up is expected to add less */
};

struct hypothesis {
	double probability;
	struct belief belief;
	struct terms shares; /* of the worst spider's drive, that each step was expected to bring */
	double residual_variance;
};

enum signal_kind {
	FROM_RATINGS,
	FROM_SKIN,
	FROM_HEART,
	SIGNAL_KIND_COUNT
};

/* All that has been learned of one person. It holds no pointers, so it can be copied or stored. */
struct person_estimate {
	int hypothesis_count;
	struct hypothesis hypotheses[MAX_HYPOTHESES];
	double exposure_s;
	struct noise {
		double variance;
		int readings;
	} noises[SIGNAL_KIND_COUNT];
};

struct model {
	const struct attributes *attributes;
	const struct population *population;
	struct person_estimate person;
	bool exposed;
	struct spider spider; /* the last one seen */
};

/* How a signal reads anxiety. */
struct signal_model {
	enum signal_kind kind;
	/* Without a gain term it reads levels directly, and is cut off at the ends of the scale. */
	enum term gain, offset;
	double offset_drift; /* the offset's variance for each reading, as a share of the noise's */
	double noise_sd, least_noise_sd; /* the noise is learned, starting from the first */
	/* A squared error, in SDs, counts as no more than this; a larger one is an outlier. */
	double outlier_above, outlier_below;
	/*
	 * An outlier then shows that the belief was too narrow, and not that the reading is noise.
	 */
	bool trusted;
	/* From 0, where readings favour no hypothesis, to 1, where they count in full. */
	double evidence;
};

struct estimate {
	double mean, sd;
};

void model_init(struct model *model, const struct attributes *attributes,
		const struct population *population);
/* Makes the probabilities add up to 1, and drops the hypotheses that are ruled out. */
void model_normalise(struct model *model);
/* Whether `spider`, or the relax scene for NULL, is what they are seeing. */
bool model_shows(const struct model *model, const struct spider *spider);
/* From now on they see that. */
void model_show(struct model *model, const struct spider *spider);
/* The filter's prediction step. */
void model_predict(struct model *model, double seconds);
/*
 * Its update step, for a reading that counts as `weight` of an ordinary one. Returns the share of
 * the variance of anxiety that the reading removed.
 */
double model_update(struct model *model, const struct signal_model *signal, double reading,
		    double weight);

/* The weighted sum of the terms that is this spider's drive, before habituation. */
struct terms hypothesis_factors(const struct hypothesis *hypothesis, struct spider spider);
/* The drive that `spider` would have if it were shown now. */
struct projection model_drive(const struct model *model, const struct hypothesis *hypothesis,
			      struct spider spider);
/* By how much one step of each attribute would change that. Always positive. */
struct terms model_steps(const struct model *model, const struct hypothesis *hypothesis,
			 struct spider spider);

/* A weighted sum of the terms, over all hypotheses. */
struct estimate model_estimate(const struct model *model, const struct terms *factors);
/* Their anxiety now, likewise. */
struct estimate model_anxiety(const struct model *model);
/* The levels that each attribute adds over its range, likewise. */
void model_report_fears(const struct model *model, struct decision *decision);
