/* The participants of a closed-loop simulation, one after another: built in, or a lab's own. */
#pragma once

#include "src/base/error.h"
#include "src/engine/simulation/course.h"
#include "src/protocol/protocol.h"

/* The heart and what is felt are NaN if the model does not tell them. */
struct response {
	double eda_us, heart_bpm;
	double felt;	   /* from 0 to 100; it is for scoring, and no agent sees it */
	bool only_changes; /* the model cannot confirm a rating, so none is waited for */
};

struct participant_model {
	/* The same seed gives the same participant. Time starts from 0, in the relax scene. */
	bool (*begin)(struct participant_model *model, uint64_t seed, struct course course,
		      struct error *err);
	/* From now on they see this spider, or the relax scene for NULL. */
	void (*see)(struct participant_model *model, const struct spider *spider);
	void (*invite)(struct participant_model *model);
	bool (*live)(struct participant_model *model, int64_t until_ns, struct response *response,
		     struct error *err);
	/* In place of `live`, throughout a life of which only what is felt is wanted. */
	bool (*feel)(struct participant_model *model, int64_t until_ns, struct response *response,
		     struct error *err);
	/* The rating that they give now, on a slider that shows `shown`. Either can be NO_SUDS. */
	int (*rate)(struct participant_model *model, int shown);
	/* What they would come to feel if they were shown this spider now. No time passes. */
	bool (*probe)(struct participant_model *model, struct spider spider, double *felt,
		      struct error *err);
	void (*close)(struct participant_model *model);
};

/* The arguments outlive the model. */
struct participant_model *profile_model_open(const char *profile,
					     const struct attributes *attributes);
struct participant_model *command_model_open(const char *command, const char *stimulus,
					     const struct attributes *attributes,
					     struct error *err);
