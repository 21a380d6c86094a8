/* lsl:NAME as a sensor: an inlet's readings, put on the caller's clock. */
#include "hw/clock_fit.h"
#include "hw/lsl/inlet.h"
#include "hw/lsl/library.h"
#include "hw/sources.h"
#include "hw/worker.h"
#include "src/base/text.h"

#include <string.h>
#include <sys/param.h>

#define OPENING_NS (INLET_SEARCH_NS + 10 * SECOND_NS)
#define SILENCE_NS (3 * SECOND_NS)
#define GAP_PERIODS 1.9
/* An app that stamps each sample in a loop is often this late without losing one. */
#define MIN_GAP_NS (50 * MILLISECOND_NS)
#define MESSAGES_PER_DRAIN 64

/* Its times are in real time, which is the caller's time divided by the speed. */
struct source {
	int worker; /* -1 once it has ended, and for a heart that shares the skin's */
	ARRAY(struct inlet_message) inbox; /* of that heart, filled by the skin's drain */
	struct lsl_choice choice;
	/* What clock_now_ns read at the caller's 0. Each drain gives a bound, and the least is
	 * best. */
	int64_t zero_ns;
	int64_t now_ns, heard_ns, last_ns, next_gap_ns;
	ARRAY(struct inlet_reading) pending;
	struct clock_fit fit; /* for rough times */
	bool rough, streaming, broken;
	struct error trouble; /* the last SENSOR_LOST */
};

static void close_source(void *state)
{
	struct source *source = state;

	worker_stop(source->worker, 0);
	free(source->inbox.items);
	free(source->pending.items);
	free(source);
}

/* False if the heart is not in the skin's very stream. What comes before the answer has no time. */
static bool join_partner(const struct sensor *sensor, struct inlet_message *answer)
{
	const struct source *skin = sensor->partner->state;
	int64_t give_up_ns = clock_now_ns() + OPENING_NS;

	if (!worker_offer(skin->worker, &sensor->spec, sizeof sensor->spec))
		return false;
	while (worker_receive(skin->worker, answer, sizeof *answer, give_up_ns - clock_now_ns()) >
	       0)
		if (answer->for_partner && answer->kind != INLET_READINGS)
			return answer->kind == INLET_FOUND;
	return false;
}

static int start_worker(const struct spec *spec, struct inlet_message *first, struct error *err)
{
	int worker = worker_start(inlet_work, spec, err);

	if (worker < 0)
		return -1;
	if (worker_receive(worker, first, sizeof *first, OPENING_NS) <= 0)
		*first = (struct inlet_message){ INLET_TROUBLE,
						 .trouble = { EXIT_FAILED, LSL_SILENT_WORDS } };
	if (first->kind == INLET_FOUND)
		return worker;
	*err = first->trouble;
	worker_stop(worker, 0);
	return -1;
}

static void *open_source(struct sensor *sensor, struct error *err)
{
	struct inlet_message first;
	int worker = -1;

	if (!sensor->partner || !join_partner(sensor, &first)) {
		sensor->partner = NULL;
		if ((worker = start_worker(&sensor->spec, &first, err)) < 0)
			return NULL;
	}
	struct source *source = xcalloc(1, sizeof *source);

	source->worker = worker;
	source->choice = first.choice;
	source->zero_ns = NEVER_NS;
	clock_fit_init(&source->fit, first.choice.rate_hz);
	sensor->info.signal = sensor->spec.signal = first.choice.signal;
	sensor->info.unit = source->choice.unit;
	sensor->info.formula = source->choice.formula;
	sensor->info.rate_hz = sensor->spec.rate_hz = first.choice.rate_hz;
	sensor->info.route = "liblsl";
	return source;
}

static void tell_lost(struct source *source, const struct error *err,
		      const struct sensor_sink *sink)
{
	if (strcmp(source->trouble.message, err->message) != 0)
		sink->notice(sink->context, SENSOR_LOST, err->message);
	source->trouble = *err;
	source->streaming = false;
	source->broken = source->last_ns > 0;
	source->pending.count = 0;
}

static void break_off(struct source *source, const struct error *err,
		      const struct sensor_sink *sink)
{
	tell_lost(source, err, sink);
	clock_fit_restart(&source->fit);
}

static void tell_connected(struct sensor *sensor, const struct sensor_sink *sink)
{
	struct source *source = sensor->state;
	char detail[sizeof source->trouble.message];

	TEXT_SET(detail, "lsl:%s, channel %d, from %s", sensor->spec.target,
		 source->choice.channel + 1, sensor_route_label(sensor->info.route));
	sink->notice(sink->context, SENSOR_CONNECTED, detail);
	source->streaming = true;
	*source->trouble.message = '\0';
}

static void hand_over(struct sensor *sensor, struct inlet_reading reading,
		      const struct sensor_sink *sink)
{
	struct source *source = sensor->state;
	double value = conversion_us(source->choice.conversion, reading.raw);
	struct sample sample = { .raw = reading.raw, .value = isfinite(value) ? value : NAN };

	if (!source->streaming)
		tell_connected(sensor, sink);
	if (source->broken && source->now_ns >= source->next_gap_ns) {
		source->next_gap_ns = source->now_ns + SECOND_NS;
		sink->notice(sink->context, SENSOR_GAP,
			     "samples were lost; check the amplifier's app and the network");
	}
	if (source->choice.signal == STREAM_EDA && value >= sensor->spec.full_scale_us)
		sample.flags |= SAMPLE_SATURATED;
	sample.flags |= source->broken ? SAMPLE_AFTER_GAP : 0;
	source->broken = false;
	source->last_ns = MAX(reading.time_ns, source->last_ns + 1);
	sample.time_ns = (int64_t)((double)source->last_ns * sensor->speed);
	sink->sample(sink->context, &sample);
}

/* Spaces them evenly, as those of a serial amplifier are. */
static void smooth(struct source *source, size_t count)
{
	struct inlet_reading *readings = source->pending.items;

	source->fit.placed_ns = fmax(source->fit.placed_ns, (double)source->last_ns);
	int64_t arrival_ns = MAX(readings[count - 1].time_ns, (int64_t)source->fit.placed_ns + 1);
	struct placement place = clock_fit_place(&source->fit, (int64_t)count, arrival_ns);

	source->broken |= place.after_gap;
	for (size_t i = 0; i < count; i++)
		readings[i].time_ns = (int64_t)(place.start_ns + (double)(i + 1) * place.step_ns);
}

static bool follows_gap(const struct source *source, int64_t time_ns)
{
	int64_t interval_ns = time_ns - source->last_ns;

	return source->last_ns && interval_ns > MIN_GAP_NS &&
	       clock_seconds(interval_ns) * source->choice.rate_hz > GAP_PERIODS;
}

/* A reading that is newer than the caller's time waits for the next drain. */
static void deliver(struct sensor *sensor, const struct sensor_sink *sink)
{
	struct source *source = sensor->state;
	struct inlet_reading *readings = source->pending.items;
	size_t count = 0;
	struct error err;

	while (count < source->pending.count &&
	       MAX(readings[count].time_ns, source->last_ns) + (int64_t)source->pending.count <
		       source->now_ns)
		count++;
	if (!count)
		return;
	if (source->rough)
		smooth(source, count);
	/* The fit goes on, to show when it is faster. */
	if (!spec_check_measured_rate(&sensor->spec, source->fit.measured_hz, &err)) {
		tell_lost(source, &err, sink);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		source->broken |= !source->rough && follows_gap(source, readings[i].time_ns);
		hand_over(sensor, readings[i], sink);
	}
	source->pending.count -= count;
	memmove(readings, readings + count, source->pending.count * sizeof *readings);
}

/* What came before the caller's clock began has no time on it. */
static void keep_readings(struct source *source, const struct inlet_message *message)
{
	source->heard_ns = source->now_ns;
	source->rough = message->rough;
	for (int i = 0; i < message->count; i++) {
		struct inlet_reading reading = message->readings[i];

		reading.time_ns -= source->zero_ns;
		if (reading.time_ns > 0)
			ARRAY_PUSH(source->pending, reading);
	}
}

static void take_message(struct sensor *sensor, const struct inlet_message *message,
			 const struct sensor_sink *sink)
{
	if (message->kind == INLET_READINGS)
		keep_readings(sensor->state, message);
	if (message->kind != INLET_TROUBLE)
		return;
	deliver(sensor, sink);
	break_off(sensor->state, &message->trouble, sink);
}

/* Trouble with the stream is trouble for both. */
static void sort_message(struct sensor *sensor, const struct inlet_message *message,
			 const struct sensor_sink *sink)
{
	struct source *partner = sensor->partner ? sensor->partner->state : NULL;

	if (partner && (message->for_partner || message->kind == INLET_TROUBLE))
		ARRAY_PUSH(partner->inbox, *message);
	if (!message->for_partner)
		take_message(sensor, message, sink);
}

static void hear_worker(struct sensor *sensor, const struct sensor_sink *sink)
{
	struct source *source = sensor->state;
	struct inlet_message message;
	ssize_t size = 0;

	for (int i = 0; i < MESSAGES_PER_DRAIN &&
			(size = worker_receive(source->worker, &message, sizeof message, 0)) > 0;
	     i++)
		sort_message(sensor, &message, sink);
	if (size >= 0)
		return;
	worker_stop(source->worker, 0);
	source->worker = -1;
	message = (struct inlet_message){ INLET_TROUBLE };
	fail(&message.trouble, "liblsl has quit; end this session, and begin another");
	sort_message(sensor, &message, sink);
}

static void drain_source(struct sensor *sensor, int64_t now_ns, const struct sensor_sink *sink)
{
	struct source *source = sensor->state;
	struct error err;

	source->now_ns = (int64_t)((double)now_ns / sensor->speed);
	source->zero_ns = MIN(source->zero_ns, clock_now_ns() - source->now_ns);
	if (source->worker >= 0)
		hear_worker(sensor, sink);
	ARRAY_EACH(message, source->inbox)
		take_message(sensor, message, sink);
	source->inbox.count = 0;
	deliver(sensor, sink);
	if (!*source->trouble.message && source->now_ns - source->heard_ns > SILENCE_NS) {
		fail(&err, INLET_SILENCE_WORDS, sensor->spec.target);
		break_off(source, &err, sink);
	}
}

const struct sensor_source lsl_source = { .open = open_source, drain_source, close_source };
