#include "hw/sensor.h"

#include "hw/sources.h"
#include "src/base/memory.h"

#include <string.h>
#include <strings.h>

const char *sensor_route_label(const char *route)
{
	static const char *const labels[][2] = {
		{ "libserialport", "a serial port" },
		{ "stream", "a virtual port" },
		{ "tcp", "the network" },
		{ "liblsl", "Lab Streaming Layer" },
		{ "file", "a file" },
		{ "sim", "a simulation" },
	};

	for (size_t i = 0; i < COUNT_OF(labels); i++)
		if (strcmp(route, labels[i][0]) == 0)
			return labels[i][1];
	return route;
}

bool sensor_check(const char *spec, struct error *err)
{
	struct spec parsed;

	return spec_parse(&parsed, spec, err);
}

bool sensor_names_heart(const char *spec)
{
	return spec && *spec && strcasecmp(spec, "none") != 0;
}

static bool blame_heart(const char *spec, struct error *err)
{
	error_set(err, err->status, "heart \"%.300s\": %s", spec, err->message);
	return false;
}

bool sensor_check_heart(const char *spec, const char *eda_spec, struct error *err)
{
	struct spec parsed, eda;
	bool has_eda = eda_spec && *eda_spec;

	return (!has_eda || spec_parse(&eda, eda_spec, err)) &&
	       (spec_parse_heart(&parsed, spec, has_eda ? &eda : NULL, err) ||
		blame_heart(spec, err));
}

static struct sensor *open_source(const struct spec *spec, struct sensor *host, struct error *err)
{
	struct sensor *sensor = xcalloc(1, sizeof *sensor);

	sensor->spec = *spec;
	sensor->source = host && spec->kind->driver ? &shared_source : spec->kind->source;
	sensor->partner = host;
	sensor->speed = 1;
	sensor->info = (struct sensor_info){ .signal = spec->signal,
					     .unit = spec->value_unit,
					     .simulated = sensor->source->simulated,
					     .rate_hz = spec->rate_hz,
					     .formula = sensor->spec.formula_text,
					     .full_scale_us = spec->full_scale_us };
	sensor->state = sensor->source->open(sensor, err);
	if (sensor->state)
		return sensor;
	free(sensor);
	return NULL;
}

struct sensor *sensor_open(const char *spec, struct error *err)
{
	struct spec parsed;

	return spec_parse(&parsed, spec, err) ? open_source(&parsed, NULL, err) : NULL;
}

/* A file or a stream tells its rate only once it is open. */
static bool is_fast_enough(const struct sensor_info *info, struct error *err)
{
	double least_hz = spec_least_rate_hz(info->signal);

	return !info->rate_hz || round(info->rate_hz) >= least_hz ||
	       reject(err,
		      "%.4g samples a second are too few to time beats in the %s; record it at %g or more",
		      info->rate_hz, stream_kind_labels[info->signal], least_hz);
}

static struct sensor *open_heart(const char *spec, struct sensor *eda, struct error *err)
{
	struct spec parsed;

	if (!spec_parse_heart(&parsed, spec, eda ? &eda->spec : NULL, err))
		return NULL;
	struct sensor *host = parsed.same && !parsed.kind->source->simulated ? eda : NULL;
	struct sensor *heart = open_source(&parsed, host, err);

	if (heart && heart->partner)
		heart->partner->partner = heart;
	if (!heart || is_fast_enough(&heart->info, err))
		return heart;
	sensor_close(heart);
	return NULL;
}

struct sensor *sensor_open_heart(const char *spec, struct sensor *eda, struct error *err)
{
	struct sensor *heart = open_heart(spec, eda, err);

	if (!heart)
		blame_heart(spec, err);
	return heart;
}

void sensor_close(struct sensor *sensor)
{
	if (!sensor)
		return;
	if (sensor->partner)
		sensor->partner->partner = NULL;
	sensor->source->close(sensor->state);
	free(sensor);
}

const struct sensor_info *sensor_info(const struct sensor *sensor)
{
	return &sensor->info;
}

void sensor_set_body(struct sensor *sensor, struct body body)
{
	sensor->body = body;
}

void sensor_set_speed(struct sensor *sensor, double speed)
{
	if (sensor->info.simulated)
		return;
	sensor->speed = speed;
	sensor->info.rate_hz = sensor->spec.rate_hz / speed;
}

void sensor_drain(struct sensor *sensor, int64_t now_ns, const struct sensor_sink *sink)
{
	sensor->source->drain(sensor, now_ns, sink);
}
