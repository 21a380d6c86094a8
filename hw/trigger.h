/* A serial trigger box, which puts each byte on eight lines of an EEG amplifier or eye tracker. */
#pragma once

#include "src/base/clock.h"
#include "src/base/error.h"

/* A code is held this long, and so is the 0 after it. */
#define TRIGGER_PULSE_NS (10 * MILLISECOND_NS)

struct trigger_news {
	enum {
		TRIGGER_READY,	 /* at first, and after TRIGGER_LOST */
		TRIGGER_LOST,	 /* missing, unplugged or blocked, and being retried */
		TRIGGER_DROPPED, /* a working box was given more codes than it had time for */
	} kind;
	struct error error; /* the cause and the mend */
};

struct sensor;

/* Whether the sensor reads from `port`. It may be NULL. */
bool trigger_clashes(const char *port, const struct sensor *sensor);
/*
 * `port` is a path, with ",baud=N" if need be. Waits for the `first` news, which is TRIGGER_READY
 * or TRIGGER_LOST. Call it before starting any thread.
 */
struct trigger *trigger_open(const char *port, struct trigger_news *first, struct error *err);
/* First sends the codes that are waiting. */
void trigger_close(struct trigger *trigger);

/*
 * These never block. A code that `yields` lets later ones go first. One that cannot be sent soon is
 * dropped, since a late trigger marks the wrong moment.
 */
void trigger_send(struct trigger *trigger, uint8_t code, bool yields);
bool trigger_hear(struct trigger *trigger, struct trigger_news *news);

/* Opens the port, sends one code and closes it. */
bool trigger_try(const char *port, uint8_t code, struct error *err);
