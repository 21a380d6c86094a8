/* Every kind of sensor, and the source that gives its timed samples. */
#pragma once

#include "hw/sensor.h"
#include "hw/spec.h"

struct sensor {
	struct spec spec;
	const struct sensor_source *source;
	struct sensor_info info;
	struct body body;
	double speed;
	void *state;		       /* the source's own; NULL until it is open */
	struct sensor *partner;	       /* the other sensor on its amplifier or inlet, or NULL */
	struct sensor_sink heart_sink; /* where the skin's sensor puts its partner's samples */
};

struct sensor_source {
	bool simulated; /* as in sensor_info */
	/*
	 * Completes sensor->info, and may drop its partner. Returns the state, or NULL on failure.
	 */
	void *(*open)(struct sensor *sensor, struct error *err);
	/* As sensor_drain. It gives SENSOR_CONNECTED before its first sample. */
	void (*drain)(struct sensor *sensor, int64_t now_ns, const struct sensor_sink *sink);
	void (*close)(void *state);
};

extern const struct sensor_source sim_source, file_source, amplifier_source, shared_source,
	lsl_source;

struct sensor_kind {
	const char *name;
	const struct sensor_source *source;
	const struct transport *transport; /* of an amplifier */
	const struct driver *driver;	   /* of an amplifier */
	unsigned keys;			   /* the settings that it takes */
	double rate_hz;			   /* the default; 0 if not known */
	int baud;			   /* the default; 0 without a serial port */
	/* What it gives as the heart's sensor. Without SPEC_SIGNAL it gives `signal` only. */
	struct {
		enum stream_kind signal; /* the default; STREAM_EDA if it has no heart */
		unsigned keys;
	} heart;
	/* NULL if any target will do, or none. */
	bool (*check_target)(const struct spec *spec, struct error *err);
	const char *silence_mend; /* what to check when an amplifier sends nothing */
};

/* Ends with one that has no name. */
extern const struct sensor_kind sensor_kinds[];
