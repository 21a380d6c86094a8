/*
 * Follows one heart signal a sample at a time, and gives its beats, rate and quality. It reads no
 * clock, so the same samples always give the same beats.
 */
#pragma once

#include "src/signal/heart/beat.h"
#include "src/signal/sample.h"

/* A beat is given before any sample is this much later than it. */
#define HEART_LOOK_AHEAD_NS SECOND_NS

/* Recordings store these values. */
enum heart_quality {
	HEART_GOOD,
	HEART_SEARCHING, /* too few beats so far, or of late, for a rate */
	HEART_NOISY,
	HEART_FLAT,
	HEART_OFF,    /* the sensor says that it is off, or is at its limit */
	HEART_SILENT, /* no samples, or none with a value */
	HEART_QUALITY_COUNT,
};

struct heart_quality_text {
	const char *name;	 /* for files, such as "noisy" */
	const char *label;	 /* for a screen, in at most 12 characters */
	const char *description; /* such as "noise hides the beats" */
};
extern const struct heart_quality_text heart_qualities[HEART_QUALITY_COUNT];

struct heart_reading {
	enum heart_quality quality;
	double rate_bpm; /* over the last 5 s; NaN unless the quality is good */
};

/* An ECG or a pulse may be in any unit and at any rate. Beat intervals are in milliseconds. */
struct heart_tracker *heart_tracker_new(enum stream_kind kind);
void heart_tracker_free(struct heart_tracker *tracker);

/* Appends the beats that this sample settles, in order. The caller may empty `beats` at will. */
void heart_tracker_add(struct heart_tracker *tracker, const struct sample *sample,
		       beat_array *beats);
/* Appends those still held back, when the samples end. More may follow, as after a gap. */
void heart_tracker_flush(struct heart_tracker *tracker, beat_array *beats);
/* At a moment that is no earlier than the last sample. */
struct heart_reading heart_tracker_reading(const struct heart_tracker *tracker, int64_t now_ns);
/*
 * Of an ECG: how many more of its beats were sharp, as an ECG's are, than blunt, as a pulse's are.
 */
int heart_tracker_sharp_lead(const struct heart_tracker *tracker);
