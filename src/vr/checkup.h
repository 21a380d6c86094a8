/* Plays the console against anyone's VR app, and says what to mend. */
#pragma once

#include "src/base/progress.h"
#include "src/session/status.h"

#define CHECKUP_WARNING "the VR app will show the mildest spider for a few seconds"
#define MAX_FINDINGS 13

struct finding {
	const char *key, *name; /* for scripts, and for people */
	bool passed;
	char detail[DETAIL_SIZE]; /* printable: what was measured, or the fault and its mend */
};

struct checkup {
	int count; /* it ends at a fault that leaves nothing more to try */
	struct finding findings[MAX_FINDINGS];
	double delay_median_ms, delay_worst_ms; /* NaN if not measured */
};

/*
 * Takes about five seconds, and the host must have no console. `token` may be "". It fails with
 * EXIT_FAILED if any finding did, and with no findings if the address is bad.
 */
bool checkup_run(const char *address, const char *token, const struct protocol *protocol,
		 struct progress progress, struct checkup *checkup, struct error *err);
