/* Live SCL: the artefact rules, then a trailing median of the blocks that pass. It does no I/O. */
#pragma once

#include "src/signal/rules.h"
#include "src/signal/sample.h"

struct reading {
	enum signal_fault fault; /* during the hold, the artefact that began it */
	bool stuck_warning;
	double eda_us;	/* the last block, valid or not; NaN before the first */
	double scl_us;	/* the last valid SCL; NaN before the first */
	int64_t age_ns; /* of scl_us; NEVER_NS before the first */
	double rate_hz; /* as measured; NaN until known */
};

/* A `rate_hz` of 0 means that no rate was promised, so none is wrong. */
struct tracker *tracker_new(const struct signal_rules *rules, double rate_hz);
void tracker_free(struct tracker *tracker);
void tracker_add(struct tracker *tracker, const struct block *block);
struct reading tracker_read(const struct tracker *tracker, int64_t now_ns);
