/* One person and one agent in closed loop, through the session's own state machine. */
#pragma once

#include "src/protocol/protocol.h"
#include "src/sim/subject.h"

#define SETTLED_S 60

/* Of the live level, second by second. A person who is stopped stays at the stop level. */
struct trial_result {
	bool exposed; /* false, with NaN below, if the baseline or calibration gave no usable scale
		       */
	bool stopped;
	double mse_block, mse_settled; /* "settled" is the last SETTLED_S of each target */
	int changes;		       /* of spider */
};

/*
 * The protocol up to the end of its first block, under one agent and without questionnaires. It
 * borrows its strings from `whole`, and is not to be given to protocol_free.
 */
bool trial_shorten(struct protocol *part, const struct protocol *whole, const char *agent,
		   struct error *err);
/* `why` says why, if the person was not exposed or the subject failed. */
bool trial_run(const struct protocol *part, struct subject *subject, uint64_t seed,
	       struct trial_result *result, struct error *why);
