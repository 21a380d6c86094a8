/*
 * What bayes has learned of someone. A spider sets a drive; a tonic level rises to the drive fast
 * and recovers to it slowly; the level that is measured is the tonic level, drift and noise. Rival
 * Kalman filters, one for each kind of person, are weighed by how well they foretell it.
 */
#pragma once

#include "agents/belief.h"

#define GENERAL_RIVALS 5
/* Each attribute has one more, for someone who fears it above all. */
#define MAX_RIVALS (GENERAL_RIVALS + MAX_ATTRIBUTES)

struct rival {
	double chance;
	struct belief belief;
	struct terms shares; /* of the worst spider's drive, that each step was expected to bring */
	double quirk_variance;
};

struct model {
	const struct attributes *attributes;
	int rival_count;
	struct rival rivals[MAX_RIVALS];
	bool exposed;
	struct spider spider; /* the last one seen */
	double exposure_s;
	double noise_variance;
	int readings;
};

/* A reading stands for this long. Closer ones share their SCRs, and count for less. */
#define READING_S 4

void model_init(struct model *model, const struct attributes *attributes);
/* From now on they see this spider, or the relax scene for NULL. */
void model_see(struct model *model, const struct spider *spider);
/* This much time passed, at whose end the level was `level`, or NaN if that is not known. */
void model_live(struct model *model, double seconds, double level);

/* The drive that `spider` would have if it were shown now. */
struct projection model_drive(const struct model *model, const struct rival *rival,
			      struct spider spider);
/* By how much one step of each attribute would change that. Always positive. */
struct terms model_steps(const struct model *model, const struct rival *rival,
			 struct spider spider);
/* The levels that the attribute adds over its range. */
void model_fear(const struct model *model, int attribute, double *mean, double *sd);
