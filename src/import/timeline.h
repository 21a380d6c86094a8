/* The times of samples, and their rate, from a column of numbers or of clock times. */
#pragma once

#include "src/import/layout.h"

/* Rows that are read ahead to find the unit and the rate. */
#define TIMELINE_LOOKAHEAD 20000

struct timeline {
	const struct layout *layout;
	double unit_s;			/* 0 until known */
	double origin, previous, wraps; /* in the column's own unit */
	bool begun;
	int64_t last_ns, gap_ns;
	int64_t steps, stepped_ns; /* between samples, gaps left out */
};

struct timeline timeline_new(const struct layout *layout);
/* From the row last read: the time since the first, in the column's own unit. */
bool timeline_read(struct timeline *timeline, const struct table_row *row, double *stamp,
		   struct error *err);
/* Settles the unit from the first stamps, and returns the rate that they show, or NaN. */
double timeline_calibrate(struct timeline *timeline, const double *stamps, size_t count,
			  struct error *err);
/* Gives the next sample its time, and flags a gap. A message has no path or line. */
bool timeline_place(struct timeline *timeline, double stamp, struct sample *sample,
		    struct error *err);
double timeline_rate_hz(const struct timeline *timeline);
