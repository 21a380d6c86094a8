/* The events that other equipment is told of: as text over LSL, and as a byte to a trigger box. */
#pragma once

#include "src/session/view.h"

#define MARKER_TEXT_SIZE 64
#define MARKER_RECENT_SHOWS 16

/* Its text holds nobody's own words, and nothing that a blinded study hides. */
struct marker {
	uint8_t code; /* 0 for an event that has no marker */
	char text[MARKER_TEXT_SIZE];
};

/* A picture is marked when the host confirms it, and only an earlier event says what it is. */
struct marker_reader {
	struct {
		int seq;
		struct marker marker;
	} awaited[MARKER_RECENT_SHOWS];
};

/* Give it every event of a session, in order. The reader is all zeros at first. */
struct marker marker_read(struct marker_reader *reader, const struct event *event);

/*
 * Follows the warnings about the trigger box through a recorded session. It is all zeros at first.
 */
struct trigger_watch {
	size_t next;
	bool warned;
	int64_t until_ns;
};

/* Whether a code given then may not have been sent. Ask in order of time. */
bool trigger_in_doubt(struct trigger_watch *watch, const struct history *history, int64_t time_ns);

/* What each code means, for a data dictionary. */
const char *marker_legend(void);
