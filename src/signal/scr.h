/* Skin conductance responses, measured from trough to peak on the lightly smoothed signal. */
#pragma once

#include "src/signal/trace.h"

#define SCR_THRESHOLD_US 0.05

struct scr {
	int64_t onset_ns, peak_ns;
	int64_t half_recovery_ns; /* when it had fallen halfway; NEVER_NS if that was not seen */
	double onset_us, amplitude_us;
};

struct scrs {
	struct scr *items; /* in order of time; the caller frees them */
	size_t count, capacity;
	double threshold_us; /* as asked, unless noise alone would reach that */
};

/*
 * A response counts only if both its trough and its peak lie inside one undisturbed stretch. In a
 * masked trace, a slow drift of the level does not count; in an unmasked one, any rise does.
 */
struct scrs scr_find(const struct trace *trace, double threshold_us);
