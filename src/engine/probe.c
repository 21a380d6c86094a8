#include "src/engine/probe.h"

#include "src/base/memory.h"
#include "src/base/rng.h"
#include "src/base/text.h"
#include "src/engine/simulation/participant.h"

#include <string.h>

/* How long an open bin waits for samples that are still on their way. */
#define LATE_NS (500 * MILLISECOND_NS)
#define GARBAGE_SHOWN_NS (3 * SECOND_NS)
/* A trace joins samples this many steps apart, as the bins of a 1 Hz sensor are. */
#define JOINED_STEPS 12
#define WAVE_STEP_NS (10 * MILLISECOND_NS)
#define INTERVAL_STEP_NS (200 * MILLISECOND_NS)

/* Skin and heart are of one person, if both are simulated. */
static bool add_participant(struct probe *probe, struct sensor *sensor, struct error *err)
{
	const char *profile = sensor_info(sensor)->profile;

	if (!profile)
		return true;
	if (!probe->participant)
		probe->participant =
			participant_new(profile, &paper_attributes, rng_fresh_seed(), err);
	sensor_set_body(sensor, participant_body(probe->participant));
	return probe->participant;
}

static bool add_heart(struct probe *probe, const char *spec, struct error *err)
{
	probe->heart.sensor = sensor_open_heart(spec, probe->eda.sensor, err);
	if (!probe->heart.sensor)
		return false;
	enum stream_kind signal = sensor_info(probe->heart.sensor)->signal;

	probe->heart.trace.step_ns = signal == STREAM_INTERVALS ? INTERVAL_STEP_NS : WAVE_STEP_NS;
	probe->heart_tracker = heart_tracker_new(signal);
	probe->heart_reading = heart_tracker_reading(probe->heart_tracker, 0);
	return add_participant(probe, probe->heart.sensor, err);
}

struct probe *probe_open(const char *spec, const char *heart, const struct signal_rules *rules,
			 struct error *err)
{
	struct probe *probe = xcalloc(1, sizeof *probe);

	probe->eda.sensor = sensor_open(spec, err);
	if (!probe->eda.sensor || !add_participant(probe, probe->eda.sensor, err) ||
	    (sensor_names_heart(heart) && !add_heart(probe, heart, err))) {
		probe_close(probe);
		return NULL;
	}
	probe->opened_ns = clock_now_ns();
	probe->eda.last = probe->heart.last = (struct sample){ .raw = NAN, .value = NAN };
	probe->eda.trace.step_ns = BIN_NS;
	probe->tracker = tracker_new(rules, sensor_info(probe->eda.sensor)->rate_hz);
	probe->reading = tracker_read(probe->tracker, 0);
	return probe;
}

void probe_close(struct probe *probe)
{
	if (!probe)
		return;
	sensor_close(probe->heart.sensor);
	sensor_close(probe->eda.sensor);
	participant_free(probe->participant);
	tracker_free(probe->tracker);
	heart_tracker_free(probe->heart_tracker);
	free(probe->beats.items);
	free(probe);
}

static void extend_trace(struct probe_trace *trace, int64_t end, double value)
{
	const int half = PROBE_TRACE_POINTS / 2;

	while (trace->end < end) {
		if (trace->end - trace->first == PROBE_TRACE_POINTS) {
			memmove(trace->values, trace->values + half, half * sizeof(double));
			trace->first += half;
		}
		trace->values[trace->end++ - trace->first] = value;
	}
}

static void add_to_trace(struct probe_trace *trace, int64_t time_ns, double value)
{
	int64_t index = time_ns / trace->step_ns;

	if (index - trace->end > JOINED_STEPS)
		extend_trace(trace, index, NAN);
	extend_trace(trace, index + 1, value);
}

static void count_sample(struct probe_stream *stream, const struct sample *sample)
{
	stream->last = *sample;
	stream->samples++;
	stream->gaps += (sample->flags & SAMPLE_AFTER_GAP) != 0;
}

static void note(struct probe_stream *stream, int64_t now_ns, enum sensor_notice notice,
		 const char *detail)
{
	if (notice == SENSOR_GARBAGE) {
		TEXT_SET(stream->garbage, "%s", detail);
		text_make_printable(stream->garbage);
		stream->garbage_ns = now_ns;
	} else if (notice != SENSOR_GAP) {
		TEXT_SET(stream->lost, "%s", notice == SENSOR_CONNECTED ? "" : detail);
		text_make_printable(stream->lost);
		stream->ended = notice == SENSOR_ENDED;
	}
}

static void pass_time(struct probe_stream *stream, int64_t now_ns, bool silent)
{
	if (silent && !stream->ended)
		extend_trace(&stream->trace, (now_ns - LATE_NS) / stream->trace.step_ns, NAN);
	if (now_ns - stream->garbage_ns > GARBAGE_SHOWN_NS)
		*stream->garbage = '\0';
}

static void take_bin(struct probe *probe, const struct bin *bin)
{
	add_to_trace(&probe->eda.trace, bin->time_ns, bin->eda_us);
	tracker_add(probe->tracker, bin);
}

static void take_sample(void *context, const struct sample *sample)
{
	struct probe *probe = context;
	struct bin bin;

	count_sample(&probe->eda, sample);
	if (binner_add(&probe->binner, sample, &bin))
		take_bin(probe, &bin);
}

static void take_notice(void *context, enum sensor_notice notice, const char *detail)
{
	struct probe *probe = context;

	note(&probe->eda, probe->now_ns, notice, detail);
}

static void take_heart_sample(void *context, const struct sample *sample)
{
	struct probe *probe = context;

	count_sample(&probe->heart, sample);
	add_to_trace(&probe->heart.trace, sample->time_ns, sample->value);
	heart_tracker_add(probe->heart_tracker, sample, &probe->beats);
}

static void take_heart_notice(void *context, enum sensor_notice notice, const char *detail)
{
	struct probe *probe = context;

	note(&probe->heart, probe->now_ns, notice, detail);
}

void probe_update(struct probe *probe)
{
	struct bin bin;

	probe->now_ns = clock_now_ns() - probe->opened_ns;
	sensor_drain(probe->eda.sensor, probe->now_ns,
		     &(struct sensor_sink){ probe, take_sample, take_notice });
	if (binner_flush(&probe->binner, probe->now_ns - LATE_NS, &bin))
		take_bin(probe, &bin);
	probe->reading = tracker_read(probe->tracker, probe->now_ns);
	pass_time(&probe->eda, probe->now_ns, probe->reading.fault == SIGNAL_SILENT);
	if (!probe->heart.sensor)
		return;
	sensor_drain(probe->heart.sensor, probe->now_ns,
		     &(struct sensor_sink){ probe, take_heart_sample, take_heart_notice });
	probe->heart_reading = heart_tracker_reading(probe->heart_tracker, probe->now_ns);
	if (*probe->heart.lost && !probe->heart.ended)
		probe->heart_reading = (struct heart_reading){ HEART_SILENT, NAN };
	pass_time(&probe->heart, probe->now_ns, probe->heart_reading.quality == HEART_SILENT);
}

/* What the sensor itself has told comes first. It has no name if that is nothing. */
static struct probe_verdict told_verdict(const struct probe_stream *stream, bool good, bool silent)
{
	if (stream->ended)
		return (struct probe_verdict){ PROBE_DOUBTFUL, "ended", "no more samples",
					       stream->lost };
	if (*stream->lost)
		return (struct probe_verdict){ PROBE_BAD, "lost", "the sensor is lost",
					       stream->lost };
	if (*stream->garbage && (good || silent))
		return (struct probe_verdict){ good ? PROBE_DOUBTFUL : PROBE_BAD, "garbage",
					       "unreadable data", stream->garbage };
	return (struct probe_verdict){ 0 };
}

static const struct probe_verdict waiting = { PROBE_DOUBTFUL, "waiting", "waiting for the signal",
					      "" };

struct probe_verdict probe_heart_verdict(const struct probe *probe)
{
	static const char *const mends[STREAM_KIND_COUNT] = {
		[STREAM_ECG] = "press each ECG electrode on, check its lead, and ask the person to "
			       "keep still; if it is a pulse sensor, add signal=pulse",
		[STREAM_PULSE] =
			"fit the pulse sensor snugly to a warm finger or earlobe, check its "
			"plug, and ask the person to keep still",
		[STREAM_INTERVALS] = "moisten and tighten the chest strap, and check its link",
	};
	enum heart_quality quality = probe->heart_reading.quality;
	const struct heart_quality_text *text = &heart_qualities[quality];
	struct probe_verdict told =
		told_verdict(&probe->heart, quality == HEART_GOOD, quality == HEART_SILENT);

	if (told.name)
		return told;
	if (!probe->heart.samples)
		return waiting;
	if (quality == HEART_GOOD || quality == HEART_SEARCHING)
		return (struct probe_verdict){ quality == HEART_GOOD ? PROBE_GOOD : PROBE_DOUBTFUL,
					       text->name, text->description, "" };
	return (struct probe_verdict){ PROBE_BAD, text->name, text->description,
				       mends[sensor_info(probe->heart.sensor)->signal] };
}

/* Samples come again, and their first bin is still open. */
static bool is_back(const struct probe *probe)
{
	const struct sample *last = &probe->eda.last;

	return !isnan(last->value) && probe->now_ns - last->time_ns < 2 * LATE_NS;
}

struct probe_verdict probe_verdict(const struct probe *probe)
{
	enum signal_fault fault = probe->reading.fault;
	const struct signal_fault_text *text = &signal_faults[fault];
	struct probe_verdict told =
		told_verdict(&probe->eda, fault == SIGNAL_GOOD, fault == SIGNAL_SILENT);

	if (told.name)
		return told;
	if (fault == SIGNAL_SILENT && (isnan(probe->reading.scl_us) || is_back(probe)))
		return waiting;
	if (fault == SIGNAL_GOOD && probe->reading.stuck_warning)
		return (struct probe_verdict){ PROBE_DOUBTFUL, "unchanging",
					       "the signal has not changed",
					       signal_faults[SIGNAL_STUCK].mend };
	return (struct probe_verdict){ fault == SIGNAL_GOOD ? PROBE_GOOD : PROBE_BAD, text->name,
				       text->description, text->mend };
}
