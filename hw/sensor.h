/* Any source of skin conductance, or of the heart's signal. Once it is open nothing here blocks. */
#pragma once

#include "src/base/error.h"
#include "src/signal/body.h"
#include "src/signal/sample.h"

/* How often to call sensor_drain. Reading in batches keeps a fast amplifier cheap. */
#define SENSOR_DRAIN_NS (25 * MILLISECOND_NS)

enum sensor_notice {
	SENSOR_CONNECTED, /* samples have begun to come; the detail says by which route */
	SENSOR_LOST,	  /* gone or silent, and being retried; the detail has the mend */
	SENSOR_GAP,	  /* samples were lost */
	SENSOR_GARBAGE,	  /* bytes that are not the format; told at most once a second */
	SENSOR_ENDED,	  /* the end of a file, or why no more of it can be read */
};

struct sensor_sink {
	void *context;
	/* Times are on the clock of `now_ns`, fitted to the device's, rising and not after it. */
	void (*sample)(void *context, const struct sample *sample);
	void (*notice)(void *context, enum sensor_notice notice, const char *detail);
};

struct sensor_info {
	enum stream_kind signal;
	const char *unit; /* of its values: "uS", "mV", "ms", "a.u." (arbitrary) or a file's own */
	bool simulated;	  /* sim or file:, so it follows any clock */
	const char *profile; /* for sim, "" by default; otherwise NULL */
	double rate_hz;	     /* promised; 0 if not known, and for beat intervals */
	const char *route;   /* "libserialport", "stream", "tcp", "liblsl", "file" or "sim" */
	const char *formula; /* from raw to the value */
	/* The highest conductance that is not flagged saturated; INFINITY if none is known. */
	double full_scale_us;
	const struct import_info *file; /* how a file: was read; otherwise NULL */
};

/* For people, such as "a serial port". An unknown route stays as it is. */
const char *sensor_route_label(const char *route);

/* Checks the syntax and the settings only; it touches no device, file or network. */
bool sensor_check(const char *spec, struct error *err);
/*
 * `spec` is as the user typed it, such as "bitalino:/dev/rfcomm0,rate=1000". A port that is
 * missing, busy or forbidden is an error here; one that goes later is reopened.
 */
struct sensor *sensor_open(const char *spec, struct error *err);
/* False for NULL, "" and "none", which all mean a session without the heart. */
bool sensor_names_heart(const char *spec);
/* As sensor_check, for the heart. `eda_spec` may be NULL, unless the heart's is "same". */
bool sensor_check_heart(const char *spec, const char *eda_spec, struct error *err);
/*
 * A second sensor, for the heart. "same" takes it from where `eda` reads, which must not have been
 * drained yet; otherwise `eda` may be NULL. Drain it after `eda`, with the same `now_ns`. The two
 * can be closed in either order. Every error begins by naming the heart.
 */
struct sensor *sensor_open_heart(const char *spec, struct sensor *eda, struct error *err);
void sensor_close(struct sensor *sensor);
const struct sensor_info *sensor_info(const struct sensor *sensor);
/* A sim sensor measures this body. Call it before the first drain. */
void sensor_set_body(struct sensor *sensor, struct body body);
/*
 * Says that `now_ns` runs `speed` times as fast as real time. A real device keeps its own pace, so
 * its promised rate falls by as much. Call it before the first drain.
 */
void sensor_set_speed(struct sensor *sensor, double speed);
/* Hands over all that has arrived. `now_ns` counts from about 0 at sensor_open. */
void sensor_drain(struct sensor *sensor, int64_t now_ns, const struct sensor_sink *sink);
