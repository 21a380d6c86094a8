/* The worker that finds a stream, reads a channel or two, and finds it again when it is lost. */
#pragma once

#include "hw/lsl/choice.h"

#define INLET_BATCH 128
/* A serial amplifier gets as long, at first. */
#define INLET_SEARCH_NS (5 * SECOND_NS)
#define INLET_SILENCE_WORDS "no data from the LSL stream %s; check that its app is acquiring"

struct inlet_reading {
	int64_t time_ns; /* as clock_now_ns gives it */
	double raw;
};

/*
 * The first is INLET_FOUND, or INLET_TROUBLE and then the worker ends. Send the worker a heart's
 * `struct spec`, and it reads that channel too. The first message for the partner is then
 * INLET_FOUND, or INLET_TROUBLE if this stream does not carry it.
 */
struct inlet_message {
	enum {
		INLET_FOUND,
		INLET_TROUBLE,
		INLET_READINGS
	} kind;
	bool for_partner; /* it is about that second channel */
	union {
		struct lsl_choice choice;
		struct error trouble;
		struct {
			int count;
			/* The sender's times are not its converter's, and only bound them. */
			bool rough;
			struct inlet_reading readings[INLET_BATCH];
		};
	};
};

/* For worker_start; the context is the sensor's `struct spec`. */
void inlet_work(int socket, const void *spec);
