/* A whole recording as bins, masked and smoothed with hindsight by the rules that run live. */
#pragma once

#include "src/signal/rules.h"
#include "src/signal/sample.h"

struct trace_point {
	int64_t time_ns;
	double eda_us;
	double scl_us;		 /* the centred median of the valid bins; NaN if not valid */
	enum signal_fault fault; /* the artefact that masks it, or SIGNAL_GOOD if it is valid */
	bool after_gap;		 /* there was a silence before it */
};

enum trace_masking {
	TRACE_MASKED,	/* artefacts are invalid, and so is the hold on both sides of them */
	TRACE_UNMASKED, /* only a bin without a value is invalid */
};

struct trace {
	struct trace_point *points; /* one for each bin */
	size_t count;
	enum trace_masking masking;
};

struct trace trace_new(const struct bin *bins, size_t count, const struct signal_rules *rules,
		       enum trace_masking masking);
/* The same without any SCL, which is half of the work. */
struct trace trace_judge(const struct bin *bins, size_t count, const struct signal_rules *rules,
			 enum trace_masking masking);
void trace_free(struct trace *trace);
/* In or near an artefact. A hole or a stuck value is invalid too, but disturbs nothing nearby. */
bool trace_is_disturbed(const struct trace_point *point);
