/* One person and one agent in closed loop, through the session's own state machine. */
#pragma once

#include "src/protocol/protocol.h"
#include "src/sim/subject.h"

#define SETTLED_S 60

/* Of the live level, second by second. A person who is stopped stays at the stop level. */
struct trial_result {
	bool exposed; /* false, with NaN below, if there was no usable scale */
	bool stopped;
	double mse_block, mse_settled; /* "settled" is the last SETTLED_S of each target */
	int changes;		       /* of spider */
};

/*
 * Trials of the protocol up to the end of its first block, under one condition and without
 * questionnaires. A lab's program is started once, in the protocol's folder.
 */
struct trial *trial_open(const struct protocol *protocol, const struct condition *condition,
			 struct subject *subject, struct error *err);
void trial_close(struct trial *trial);

/* `why` also says why a person was not exposed. */
bool trial_run(struct trial *trial, uint64_t seed, struct trial_result *result, struct error *why);
