/* The optional second stream. Nothing that goes wrong with it holds up the session. */
#include "src/engine/state.h"

#include "src/engine/simulation/participant.h"

/* A rehearsal without the study's amplifier goes without its heart sensor too. */
static const char *choose_source(const struct engine *engine)
{
	if (engine->options.heart)
		return engine->options.heart;
	if (!sensor_names_heart(engine->study->heart) || !engine->sensor_simulated)
		return engine->study->heart;
	return engine->participant ? "same" : "none";
}

bool heart_open(struct engine *engine, struct error *err)
{
	struct engine_options *options = &engine->options;
	struct heart *heart = &engine->heart;

	options->heart = choose_source(engine);
	if (!sensor_names_heart(options->heart))
		return true;
	if (!(heart->sensor = sensor_open_heart(options->heart, engine->sensor, err))) {
		TEXT_APPEND(err->message, "; --heart none runs without it");
		return false;
	}
	const struct sensor_info *info = sensor_info(heart->sensor);

	if (info->profile && !engine->participant)
		return reject(
			err,
			"a simulated heart needs a simulated participant; give --sensor sim too");
	if (!info->simulated && options->speed != 1)
		return reject(
			err,
			"a real heart keeps real time; leave out --speed, or give --heart none");
	/* A real visit has been planned by now, and must not turn into a dry run. */
	if (info->simulated && !options->dry_run)
		return reject(
			err,
			"a heart from a file is for dry runs; add --dry-run, or give --heart none");
	if (info->profile)
		sensor_set_body(heart->sensor, participant_body(engine->participant));
	heart->tracker = heart_tracker_new(info->signal);
	device_health_set(&engine->view.health.heart, false, "waiting for the first samples");
	return true;
}

void heart_close(struct engine *engine)
{
	struct heart *heart = &engine->heart;

	sensor_close(heart->sensor);
	heart_tracker_free(heart->tracker);
	free(heart->beats.items);
	*heart = (struct heart){ 0 };
}

static void on_sample(void *context, const struct sample *sample)
{
	struct engine *engine = context;

	recorder_add_heart_sample(engine->recorder, sample);
	broadcast_heart(engine->broadcast, sample);
	heart_tracker_add(engine->heart.tracker, sample, &engine->heart.beats);
}

static void on_notice(void *context, enum sensor_notice notice, const char *detail)
{
	struct engine *engine = context;

	engine_log(engine, EVENT_HEART_SENSOR, 0, detail);
	if (notice != SENSOR_GAP && notice != SENSOR_GARBAGE)
		device_health_set(&engine->view.health.heart, notice == SENSOR_CONNECTED, detail);
}

/* The tracker would wait for late samples, but a sensor that is known to be lost has none. */
static void tell_session(struct engine *engine)
{
	struct heart_reading reading = heart_tracker_reading(engine->heart.tracker, engine->now_ns);

	if (!engine->view.health.heart.good)
		reading = (struct heart_reading){ HEART_SILENT, NAN };
	if (reading.quality != engine->status->heart.quality)
		engine_tell(engine, INPUT_HEART_QUALITY, reading.quality, NULL);
	if (!isnan(reading.rate_bpm))
		engine_tell(engine, INPUT_HEART_RATE, llround(100 * reading.rate_bpm), NULL);
	engine->heart.told_ns = engine->now_ns;
}

void heart_drain(struct engine *engine, bool last)
{
	struct heart *heart = &engine->heart;

	if (!heart->sensor)
		return;
	sensor_drain(heart->sensor, engine->now_ns,
		     &(struct sensor_sink){ engine, on_sample, on_notice });
	if (last)
		heart_tracker_flush(heart->tracker, &heart->beats);
	ARRAY_EACH(beat, heart->beats)
		recorder_add_beat(engine->recorder, beat);
	heart->beats.count = 0;
	if (!last && engine->now_ns - heart->told_ns >= SECOND_NS)
		tell_session(engine);
}
