/* A real device: its connection, driver and clock, kept going through every fault. */
#include "hw/clock_fit.h"
#include "hw/connection.h"
#include "hw/driver.h"
#include "hw/ecg_check.h"
#include "hw/sources.h"
#include "src/base/text.h"

#include <string.h>
#include <sys/param.h>

#define RETRY_NS (250 * MILLISECOND_NS)
#define SILENCE_NS (3 * SECOND_NS)
/* How long undecodable bytes are remembered: over a handshake's wait, and under SILENCE_NS. */
#define NOISY_NS (2500 * MILLISECOND_NS)
/* Opening the port resets an Arduino, and starts a radio connection. */
#define FIRST_SILENCE_NS (5 * SECOND_NS)
/* A sender that was blocked on a full port has more old data to come after the port is emptied. */
#define BACKLOG_NS (100 * MILLISECOND_NS)
#define NOTICE_INTERVAL_NS SECOND_NS
/* Drains closer than this would leave no room between sample times. */
#define MIN_DRAIN_NS (100 * INT64_C(1000))
#define DRAIN_LIMIT_BYTES (64 * 1024)
/* More than this is a flood. The allowance builds up, so that a stalled link can catch up. */
#define FLOOD_HZ (2 * MAX_RATE_HZ)
#define FLOOD_ALLOWANCE (5.0 * FLOOD_HZ)
/* A chest strap reports its beats about once a second. Any later, and some were lost. */
#define LATE_BEAT_NS (2.5 * SECOND_NS)

/* One of the two sensors that an amplifier can serve. */
struct listener {
	const struct sensor_sink *sink; /* during a drain; NULL if there is no such sensor */
	bool streaming;			/* the last notice was SENSOR_CONNECTED */
	bool ever_streamed, broken;
	struct error trouble; /* the last SENSOR_LOST */
};

/* Its times are in real time, which is the caller's time divided by the speed. */
struct amplifier {
	const struct spec *spec;
	const struct driver *driver;
	struct connection connection;
	void *state;
	struct driver_output out;
	struct clock_fit fit;
	struct ecg_check ecg_check;
	int64_t now_ns, retry_ns, stale_until_ns, give_up_ns, next_complaint_ns, next_gap_ns;
	double allowance;
	int64_t noisy_until_ns; /* bytes have come lately, and no sample since */
	double last_beat_ns;
	struct listener own, partner;
};

static void lose(struct listener *listener, const struct error *err)
{
	if (listener->sink && strcmp(listener->trouble.message, err->message) != 0)
		listener->sink->notice(listener->sink->context, SENSOR_LOST, err->message);
	listener->trouble = *err;
	listener->streaming = false;
	listener->broken = listener->ever_streamed;
}

static void tell_lost(struct amplifier *amp, const struct error *err)
{
	lose(&amp->own, err);
	lose(&amp->partner, err);
}

static void restart_driver(struct amplifier *amp)
{
	memset(amp->state, 0, amp->driver->state_size);
	amp->out.refusal = amp->out.heart_refusal = NULL;
	amp->noisy_until_ns = 0;
	amp->give_up_ns = amp->now_ns + FIRST_SILENCE_NS;
}

/* Returns the bytes read, or -1 if the other end has gone. Those that are stale are not decoded. */
static ssize_t read_bytes(struct amplifier *amp, bool stale, struct error *err)
{
	uint8_t bytes[4096];
	ssize_t total = 0, count = 0;

	while (total < DRAIN_LIMIT_BYTES &&
	       (count = connection_read(&amp->connection, bytes, sizeof bytes, err)) > 0) {
		total += count;
		if (!stale)
			amp->driver->decode(amp->state, amp->spec, bytes, (size_t)count, &amp->out);
	}
	if (total && !stale)
		amp->noisy_until_ns = amp->now_ns + NOISY_NS;
	return count < 0 ? -1 : total;
}

/* What waited in a serial port is of unknown age, and is thrown away. */
static bool reconnect(struct amplifier *amp, struct error *err)
{
	restart_driver(amp);
	clock_fit_restart(&amp->fit);
	if (!connection_connect(&amp->connection, err))
		return false;
	ssize_t backlog =
		amp->connection.transport->keeps_old_bytes ? read_bytes(amp, true, err) : 0;

	amp->stale_until_ns = backlog ? amp->now_ns + BACKLOG_NS : 0;
	return backlog >= 0;
}

static void close_amplifier(void *state)
{
	struct amplifier *amp = state;

	if (amp->connection.fd >= 0 && amp->driver->has_handshake)
		connection_write(&amp->connection, &amp->driver->stop_command, 1);
	connection_close(&amp->connection);
	ecg_check_end(&amp->ecg_check);
	free(amp->out.frames.items);
	free(amp->state);
	free(amp);
}

static void *open_amplifier(struct sensor *sensor, struct error *err)
{
	const struct spec *spec = &sensor->spec;
	struct amplifier *amp = xcalloc(1, sizeof *amp);

	amp->spec = spec;
	amp->driver = spec->kind->driver;
	amp->state = xcalloc(1, amp->driver->state_size);
	amp->allowance = FLOOD_ALLOWANCE;
	clock_fit_init(&amp->fit, spec->rate_hz);
	ecg_check_begin(&amp->ecg_check, spec);
	if (!connection_init(&amp->connection, spec, err) ||
	    (!reconnect(amp, err) && !spec->kind->transport->may_start_later)) {
		close_amplifier(amp);
		return NULL;
	}
	sensor->info.route = amp->connection.route;
	return amp;
}

static void describe_garbage(const struct amplifier *amp, struct error *err)
{
	fail(err, "%s sends garbage", amp->spec->target);
	if (*amp->out.excerpt)
		TEXT_APPEND(err->message, " (\"%s\")", amp->out.excerpt);
	if (amp->spec->signal == STREAM_INTERVALS)
		TEXT_APPEND(err->message, ", not one beat interval a line, in %s; ",
			    amp->spec->scale == 1 ? "ms (for seconds add unit=s)" : "seconds");
	else
		TEXT_APPEND(err->message, ", not %s; ", amp->driver->expects);
	if (amp->spec->baud)
		TEXT_APPEND(err->message,
			    "check the lead, the kind of sensor and the baud rate (now baud=%d)",
			    amp->spec->baud);
	else
		TEXT_APPEND(err->message, "check what the bridge prints");
}

/* True at most once a second for each `next_ns`. */
static bool is_due(const struct amplifier *amp, int64_t *next_ns)
{
	if (amp->now_ns < *next_ns)
		return false;
	*next_ns = amp->now_ns + NOTICE_INTERVAL_NS;
	return true;
}

static void tell_garbage(struct amplifier *amp)
{
	struct error err;

	if (amp->out.garbage && is_due(amp, &amp->next_complaint_ns)) {
		describe_garbage(amp, &err);
		amp->own.sink->notice(amp->own.sink->context, SENSOR_GARBAGE, err.message);
	}
	amp->out.garbage = 0;
}

/* The port stays open, which keeps the lock and spares an Arduino another reset. */
static void give_up(struct amplifier *amp)
{
	struct error err;

	*amp->out.excerpt = '\0';
	if (amp->now_ns < amp->noisy_until_ns)
		describe_garbage(amp, &err);
	else
		fail(&err, "no data from %s; %s", amp->spec->target, amp->spec->kind->silence_mend);
	if (!amp->out.refusal)
		tell_lost(amp, &err);

	restart_driver(amp);
	if (amp->driver->has_handshake)
		clock_fit_restart(&amp->fit);
}

/* A flood is not a live signal, so none of it passes while it lasts. */
static bool is_flooded(struct amplifier *amp)
{
	struct error err;

	amp->allowance -= (double)amp->out.frames.count;
	if (amp->allowance >= 0)
		return false;
	amp->allowance = 0;
	fail(&err, "%s sends over %d samples a second; pace it, or play a recording with file:",
	     amp->spec->target, FLOOD_HZ);
	tell_lost(amp, &err);
	clock_fit_restart(&amp->fit);
	return true;
}

static bool is_another_signal(struct amplifier *amp, struct placement place)
{
	struct error err;

	ARRAY_EACH(frame, amp->out.frames) {
		place.start_ns += place.step_ns;
		ecg_check_add(&amp->ecg_check, &(struct sample){ (int64_t)place.start_ns,
								 .value = frame->heart.value });
	}
	if (spec_check_measured_rate(amp->spec, amp->fit.measured_hz, &err) &&
	    ecg_check_passes(&amp->ecg_check, amp->spec, &err))
		return false;
	tell_lost(amp, &err);
	return true;
}

/* Beat intervals are their own clock, which ticks in milliseconds. */
static double ticks_of(const struct amplifier *amp, const struct frame *frame)
{
	return amp->spec->signal == STREAM_INTERVALS ? frame->heart.value : 1 + frame->lost;
}

/* Each beat follows the last by its interval, unless that puts it in the future or long ago. */
static struct placement place_beats(struct amplifier *amp, double total_ms)
{
	double now_ns = (double)amp->now_ns, length_ns = total_ms * MILLISECOND_NS;
	double start_ns = amp->last_beat_ns;
	bool behind = now_ns - (start_ns + length_ns) > LATE_BEAT_NS;

	if (behind || !amp->own.streaming)
		start_ns = fmax(start_ns, now_ns - length_ns);
	amp->last_beat_ns = fmin(start_ns + length_ns, now_ns);
	return (struct placement){ start_ns, (amp->last_beat_ns - start_ns) / total_ms,
				   behind && amp->own.streaming };
}

static void tell_connected(const struct amplifier *amp, struct listener *listener)
{
	char detail[sizeof listener->trouble.message];

	if (listener->streaming)
		return;
	TEXT_SET(detail, "%s:%s, from %s", amp->spec->kind->name, amp->spec->target,
		 sensor_route_label(amp->connection.route));
	listener->sink->notice(listener->sink->context, SENSOR_CONNECTED, detail);
	listener->streaming = listener->ever_streamed = true;
	*listener->trouble.message = '\0';
}

static void tell_gap(struct amplifier *amp, int64_t lost)
{
	char detail[96] = "samples were lost; check the lead or the radio link";

	if (lost)
		TEXT_SET(detail, "samples were lost (%jd); check the lead or the radio link",
			 (intmax_t)lost);
	if (is_due(amp, &amp->next_gap_ns))
		amp->own.sink->notice(amp->own.sink->context, SENSOR_GAP, detail);
}

static void hand_over(const struct amplifier *amp, struct listener *listener, bool heart,
		      struct placement place, double speed)
{
	const struct sensor_sink *sink = listener->sink;
	unsigned first_flags = place.after_gap || listener->broken ? SAMPLE_AFTER_GAP : 0;
	double ticks = 0;

	listener->broken = false;
	ARRAY_EACH(frame, amp->out.frames) {
		const struct measurement *measured = heart ? &frame->heart : &frame->eda;

		ticks += ticks_of(amp, frame);
		sink->sample(sink->context,
			     &(struct sample){
				     .time_ns = (int64_t)((place.start_ns + ticks * place.step_ns) *
							  speed),
				     .raw = measured->raw,
				     .value = measured->value,
				     .flags = measured->flags | first_flags |
					      (frame->lost ? SAMPLE_AFTER_GAP : 0) });
		first_flags = 0;
	}
}

static void deliver_to_partner(struct amplifier *amp, struct placement place, double speed)
{
	struct error err;

	if (amp->out.heart_refusal) {
		fail(&err, "%s: %s", amp->spec->target, amp->out.heart_refusal);
		lose(&amp->partner, &err);
		return;
	}
	tell_connected(amp, &amp->partner);
	hand_over(amp, &amp->partner, true, place, speed);
}

static void deliver(struct amplifier *amp, double speed)
{
	int64_t lost = 0;
	double ticks = 0;

	ARRAY_EACH(frame, amp->out.frames) {
		lost += frame->lost;
		ticks += ticks_of(amp, frame);
	}
	struct placement place = amp->spec->signal == STREAM_INTERVALS
					 ? place_beats(amp, ticks)
					 : clock_fit_place(&amp->fit, (int64_t)ticks, amp->now_ns);
	bool uncounted = place.after_gap || amp->own.broken;

	if (is_another_signal(amp, place))
		return;
	tell_connected(amp, &amp->own);
	if (lost || uncounted)
		tell_gap(amp, uncounted ? 0 : lost);
	hand_over(amp, &amp->own, amp->spec->signal != STREAM_EDA, place, speed);
	if (amp->partner.sink)
		deliver_to_partner(amp, place, speed);
}

static void advance_driver(struct amplifier *amp)
{
	struct error err;

	amp->out.command_size = 0;
	amp->driver->advance(amp->state, amp->spec, amp->now_ns, &amp->out);
	if (amp->out.command_size)
		connection_write(&amp->connection, amp->out.command, amp->out.command_size);
	if (amp->out.refusal) {
		fail(&err, "%s: %s", amp->spec->target, amp->out.refusal);
		tell_lost(amp, &err);
	}
}

static void drain_connection(struct amplifier *amp, double speed)
{
	struct error err;
	bool gone = read_bytes(amp, amp->now_ns < amp->stale_until_ns, &err) < 0;

	tell_garbage(amp);
	if (amp->out.frames.count) {
		amp->noisy_until_ns = 0;
		amp->out.refusal = NULL;
		amp->give_up_ns = amp->now_ns + SILENCE_NS;
		if (!is_flooded(amp))
			deliver(amp, speed);
		amp->out.frames.count = 0;
	}
	if (gone)
		tell_lost(amp, &err);
	else if (amp->now_ns >= amp->give_up_ns)
		give_up(amp);
	else
		advance_driver(amp);
}

static void drain_amplifier(struct sensor *sensor, int64_t now_ns, const struct sensor_sink *sink)
{
	struct amplifier *amp = sensor->state;
	int64_t elapsed_ns = (int64_t)((double)now_ns / sensor->speed) - amp->now_ns;
	struct error err;

	if (elapsed_ns < MIN_DRAIN_NS)
		return;
	amp->own.sink = sink;
	amp->partner.sink = sensor->partner ? &sensor->heart_sink : NULL;
	amp->now_ns += elapsed_ns;
	amp->allowance =
		MIN(amp->allowance + clock_seconds(elapsed_ns) * FLOOD_HZ, FLOOD_ALLOWANCE);
	if (amp->connection.fd >= 0) {
		drain_connection(amp, sensor->speed);
	} else if (amp->now_ns >= amp->retry_ns) {
		amp->retry_ns = amp->now_ns + RETRY_NS;
		if (!reconnect(amp, &err))
			tell_lost(amp, &err);
	}
}

const struct sensor_source amplifier_source = { .open = open_amplifier,
						drain_amplifier,
						close_amplifier };
