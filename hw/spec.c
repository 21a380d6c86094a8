#include "hw/spec.h"

#include "hw/driver.h"
#include "hw/sources.h"
#include "hw/spec_settings.h"
#include "src/base/text.h"
#include "src/signal/import/import.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define SAME "same"

static bool read_kind(struct spec *spec, const char *name, bool for_heart, struct error *err)
{
	struct suggestion suggestion = { .word = name };
	enum stream_kind signal;

	if (for_heart)
		suggestion_add(&suggestion, SAME);
	for (const struct sensor_kind *kind = sensor_kinds; kind->name; kind++) {
		if (!for_heart || kind->heart.signal)
			suggestion_add(&suggestion, kind->name);
		if (strcasecmp(name, kind->name) != 0)
			continue;
		*spec = (struct spec){ .kind = kind,
				       .signal = for_heart ? kind->heart.signal : STREAM_EDA,
				       .rate_hz = kind->rate_hz,
				       .full_scale_us = INFINITY,
				       .baud = kind->baud,
				       .channel = USUAL_CHANNEL,
				       .range = RANGE_AUTO,
				       .bits = 10,
				       .formula_text = "uS = raw",
				       .value_unit = "uS" };
		return !for_heart || spec->signal ||
		       reject(err,
			      "a %s sensor measures skin conductance only; take the heart from "
			      "another, as in lines:/dev/ttyACM0,signal=ecg",
			      kind->name);
	}
	if (strcasecmp(name, SAME) == 0)
		return reject(err, "\"same\" is for --heart; name this sensor, as in "
				   "bitalino:/dev/rfcomm0");
	if (stream_kind_find(name, &signal) && signal != STREAM_EDA)
		return reject(
			err,
			"that is a signal, not a kind of sensor; write --heart same, or as in "
			"--heart lines:/dev/ttyACM0,signal=%s",
			name);
	if (strcasecmp(name, "biopac") == 0)
		return reject(err,
			      "BIOPAC units have no serial protocol; run bridges/biopac.py from "
			      "spiderlab's data folder, and use tcp:127.0.0.1:7490");
	if (strchr(name, '/'))
		return reject(err, "put its kind before the path, as in lines:%s; %s", name,
			      suggestion_text(&suggestion));
	return reject(err, "there is no such kind; %s", suggestion_text(&suggestion));
}

/* Reads the settings, and has the kind check and round them off. */
static bool complete(struct spec *spec, unsigned allowed, char *setting, struct error *err)
{
	const struct sensor_kind *kind = spec->kind;

	if (!spec_settings_read(spec, allowed, setting, err))
		return false;
	if (spec->signal && !(kind->heart.keys & SPEC_SIGNAL) && spec->signal != kind->heart.signal)
		return reject(err, "a %s gives the %s only; leave signal= out", kind->name,
			      stream_kind_labels[kind->heart.signal]);
	if (kind->check_target && !kind->check_target(spec, err))
		return false;
	if (spec->signal) {
		spec->value_unit = spec->signal == STREAM_INTERVALS ? "ms" : "mV";
		TEXT_SET(spec->formula_text, "%s = raw", spec->value_unit);
	}
	return !kind->driver || kind->driver->configure(spec, err);
}

static bool parse_eda(struct spec *spec, char *text, struct error *err)
{
	char *setting = spec_settings_cut(text), *target = text;

	if (!read_kind(spec, strsep(&target, ":"), false, err))
		return false;
	TEXT_SET(spec->target, "%s", target ? target : "");
	return complete(spec, spec->kind->keys, setting, err);
}

/* One amplifier has one rate. A file or the simulator is opened a second time. */
static bool parse_same(struct spec *spec, char *setting, const struct spec *eda, struct error *err)
{
	if (!eda)
		return reject(err, "there is no sensor of skin conductance to share; name one");
	const struct sensor_kind *kind = eda->kind;
	unsigned allowed = kind->heart.keys | SPEC_SIGNAL;

	if (!kind->heart.signal || (kind->driver && !kind->driver->carries_both))
		return reject(err,
			      "%s: carries one signal, here the skin conductance; give the heart a "
			      "port of its own, as in lines:/dev/ttyACM0,signal=ecg",
			      kind->name);
	if (!read_kind(spec, kind->name, true, err))
		return false;
	spec->same = true;
	TEXT_SET(spec->target, "%s", eda->target);
	if (kind->driver || eda->given & SPEC_FILE_RATE)
		spec->rate_hz = eda->rate_hz;
	if (kind->driver)
		allowed &= ~(unsigned)(SPEC_RATE | SPEC_BAUD);
	if (!complete(spec, allowed, setting, err))
		return false;
	return !kind->driver || spec->channel == USUAL_CHANNEL || spec->channel != eda->channel ||
	       reject(err, "A%d is the input of the skin conductance; give the heart's as channel=",
		      spec->channel + 1);
}

bool spec_shares_target(const struct spec *spec, const struct spec *other)
{
	struct stat mine, theirs;

	return strcmp(spec->target, other->target) == 0 ||
	       (stat(spec->target, &mine) == 0 && stat(other->target, &theirs) == 0 &&
		mine.st_dev == theirs.st_dev && mine.st_ino == theirs.st_ino);
}

/* A second reader of the skin's port would take its bytes, or read them as a heart. */
static bool is_apart(struct spec *spec, const struct spec *eda, struct error *err)
{
	if (spec->kind->source == &sim_source && eda->kind == spec->kind) {
		if (*spec->target && strcmp(spec->target, eda->target) != 0)
			return reject(err, "skin and heart are of one simulated person; name the "
					   "profile in the sensor, and write the heart as sim");
		TEXT_SET(spec->target, "%s", eda->target);
	}
	if (!spec->kind->driver || !eda->kind->driver || !spec_shares_target(spec, eda))
		return true;
	return reject(err, "the skin conductance comes from there; %s",
		      eda->kind->driver->carries_both ? "write \"same\" to take both from it"
						      : "give the heart a port of its own");
}

double spec_least_rate_hz(enum stream_kind signal)
{
	return signal == STREAM_ECG ? 100 : signal == STREAM_PULSE ? 25 : 0;
}

bool spec_check_measured_rate(const struct spec *spec, double measured_hz, struct error *err)
{
	const double margin = 0.8; /* a rate is measured only roughly at first */
	double least_hz = spec_least_rate_hz(spec->signal);

	return !measured_hz || measured_hz >= margin * least_hz ||
	       fail(err,
		    "%s sends under %g samples a second, too few to time beats in the %s; raise its "
		    "rate, or %sfor beat intervals add signal=intervals",
		    spec->target, least_hz, stream_kind_labels[spec->signal],
		    spec->signal == STREAM_ECG ? "for a pulse add signal=pulse, and " : "");
}

static bool settle_heart_rate(struct spec *spec, struct error *err)
{
	double least_hz = spec_least_rate_hz(spec->signal);

	if (spec->signal == STREAM_INTERVALS) {
		spec->rate_hz = 0;
		return !(spec->given & (SPEC_RATE | SPEC_FILE_RATE)) ||
		       reject(err, "beat intervals come one a beat; leave rate= out");
	}
	/* A file's signal is known only once it is open. */
	return !spec->rate_hz || round(spec->rate_hz) >= least_hz ||
	       spec->kind->source == &file_source ||
	       reject(err,
		      "%g samples a second are too few to time beats in the %s; set rate=%g or "
		      "more%s",
		      spec->rate_hz, stream_kind_labels[spec->signal], least_hz,
		      spec->same && spec->kind->driver ? " on the sensor of skin conductance" : "");
}

static bool parse_heart(struct spec *spec, char *text, const struct spec *eda, struct error *err)
{
	char *setting = spec_settings_cut(text), *target = text, *name = strsep(&target, ":");

	if (strcasecmp(name, SAME) == 0) {
		if (target)
			return reject(err,
				      "\"same\" takes no path, and its settings follow a comma");
		return parse_same(spec, setting, eda, err) && settle_heart_rate(spec, err);
	}
	if (!read_kind(spec, name, true, err))
		return false;
	TEXT_SET(spec->target, "%s", target ? target : "");
	return complete(spec, spec->kind->heart.keys | SPEC_SIGNAL, setting, err) &&
	       (!eda || is_apart(spec, eda, err)) && settle_heart_rate(spec, err);
}

static bool copy_name(char copy[PATH_MAX], const char *text, struct error *err)
{
	if (!*text)
		return reject(err,
			      "no sensor is named; give one such as sim or lines:/dev/ttyUSB0");
	if (strlen(text) >= PATH_MAX)
		return reject(err, "the sensor's name is over %d bytes long", PATH_MAX - 1);
	text_format(copy, PATH_MAX, "%s", text);
	return true;
}

bool spec_parse(struct spec *spec, const char *text, struct error *err)
{
	char copy[PATH_MAX];

	return copy_name(copy, text, err) &&
	       (parse_eda(spec, copy, err) ||
		reject(err, "sensor \"%.300s\": %s", text, err->message));
}

bool spec_parse_heart(struct spec *spec, const char *text, const struct spec *eda,
		      struct error *err)
{
	char copy[PATH_MAX];

	return copy_name(copy, text, err) && parse_heart(spec, copy, eda, err);
}

struct import *spec_open_file(const struct spec *spec, struct sample *first, struct error *err)
{
	const char formula[] = { (char)('A' + spec->formula), '\0' };
	struct import_options options = { .heart = spec->signal != STREAM_EDA,
					  .kind = spec->given & SPEC_SIGNAL ? spec->signal
									    : STREAM_EDA,
					  .rate_hz = spec->rate_hz,
					  .column = *spec->column ? spec->column : NULL,
					  .unit = *spec->unit ? spec->unit : NULL,
					  .formula = spec->given & SPEC_FORMULA ? formula : NULL,
					  .prefix = "," };
	struct import *import = import_open(spec->target, &options, err);

	if (!import || import_next(import, first))
		return import;
	if (import_ok(import, err))
		reject(err, "%s holds no samples", spec->target);
	import_close(import);
	return NULL;
}
