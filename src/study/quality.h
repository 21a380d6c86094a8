/* How good one session's data are, in figures and in plain words. It says nothing of methods. */
#pragma once

#include "src/record/recording.h"

enum quality_topic {
	QUALITY_SIGNAL,
	QUALITY_RESPONSE,
	QUALITY_SUDS,
	QUALITY_ANSWERS,
	QUALITY_LINK,
	QUALITY_CONDUCT,
	QUALITY_TOPIC_COUNT,
};

/* "Signal", "Response" ... */
extern const char *const quality_topic_labels[QUALITY_TOPIC_COUNT];

struct quality_finding {
	bool concern;
	char text[200];
};

/* A figure with nothing to go on is NaN. */
struct quality {
	double valid_percent; /* of the seconds that the protocol ran */
	int gaps;	      /* times that samples were lost */
	int longest_invalid_s;
	int unmeasured_steps; /* spiders held for a bad signal */
	double rise_us; /* the most that SCL rose from an earlier low, with a spider on show */
	int exposed_s;
	double suds_percent; /* of the exposed seconds, those with a rating */
	bool suds_moved;
	double delay_median_ms, delay_max_ms; /* from sending a spider to its being shown */
	int unconfirmed;		      /* changes that the host did not confirm in time */
	int stops, pauses, deviations, overrides;
	int open_forms, blank_answers;

	struct quality_finding findings[QUALITY_TOPIC_COUNT];
	int concerns;
};

/* `history` is the recording's own. */
bool quality_assess(struct recording *recording, const struct history *history,
		    struct quality *quality, struct error *err);
