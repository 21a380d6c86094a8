/* A sensor as the user names it: KIND:TARGET,key=value,... */
#pragma once

#include "src/base/error.h"
#include "src/signal/sample.h"

#include <limits.h>

#define MAX_RATE_HZ 2000
#define SPEC_TEXT_SIZE 128

enum spec_key {
	SPEC_RATE = 1 << 0,
	SPEC_BAUD = 1 << 1,
	SPEC_CHANNEL = 1 << 2,
	SPEC_FORMULA = 1 << 3,
	SPEC_RANGE = 1 << 4,
	SPEC_CAL = 1 << 5,
	SPEC_BITS = 1 << 6,
	SPEC_FILE_RATE = 1 << 7,
	SPEC_COLUMN = 1 << 8,
	SPEC_UNIT = 1 << 9,
	SPEC_FULL_SCALE = 1 << 10,
	SPEC_SIGNAL = 1 << 11,
};

#define RANGE_AUTO 4
#define USUAL_CHANNEL (-1)

struct spec {
	const struct sensor_kind *kind;
	char target[PATH_MAX]; /* a profile, a path or an address */
	enum stream_kind signal;
	bool with_heart;      /* the skin's amplifier is to send the heart too */
	bool same;	      /* the heart's, from where the skin conductance comes */
	unsigned given;	      /* the keys that the user wrote */
	double rate_hz;	      /* 0 if not known */
	double full_scale_us; /* as in sensor_info */
	int baud;
	int channel, heart_channel;			   /* BITalino: 0 is A1; or USUAL_CHANNEL */
	int formula;					   /* BITalino: 0 is A */
	int range;					   /* Shimmer */
	int cal, bits;					   /* Grove */
	char column[SPEC_TEXT_SIZE], unit[SPEC_TEXT_SIZE]; /* of a file */
	char formula_text[SPEC_TEXT_SIZE];
	double scale;		/* of a heart's line of text, from its unit to that of the value */
	const char *value_unit; /* as in sensor_info */
};

/* Settings that were left out take their defaults. */
bool spec_parse(struct spec *spec, const char *text, struct error *err);
/* `eda` is the sensor of the skin conductance, or NULL. An error does not repeat `text`. */
bool spec_parse_heart(struct spec *spec, const char *text, const struct spec *eda,
		      struct error *err);
/* Also under two names, such as a port and a link to it. */
bool spec_shares_target(const struct spec *spec, const struct spec *other);
/* Below this rate beats cannot be timed; 0 for a signal that is no wave of the heart. */
double spec_least_rate_hz(enum stream_kind signal);
/* Without this, a strap's beat intervals or a skin's slow signal would pass for an ECG. A rate of 0
 * is one that is not known yet. */
bool spec_check_measured_rate(const struct spec *spec, double measured_hz, struct error *err);
/* Opens the recording that a file: names, and reads its first sample. */
struct import *spec_open_file(const struct spec *spec, struct sample *first, struct error *err);
