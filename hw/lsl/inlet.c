#include "hw/lsl/inlet.h"

#include "hw/lsl/library.h"
#include "hw/sensor.h"
#include "hw/worker.h"
#include "src/base/text.h"

#include <string.h>

#define BUFFER_S 30
#define RETRY_NS (250 * MILLISECOND_NS)
/* A pulled network lead breaks no connection, so one that is silent for this long is made anew. */
#define DEAD_NS (10 * SECOND_NS)
/* Stamps outside these bounds are from some other clock than LSL's. */
#define MAX_EARLY_S 0.05
#define MAX_FIRST_AGE_S 5.0
#define MAX_STEP_BACK_S 1.0
/* Lost samples only lengthen an interval; one that is shorter than this was stamped on arrival. */
#define MIN_PERIODS 0.9
#define FLOOD_HZ (2 * MAX_RATE_HZ)

/* One connection's readings, on their way to the parent. */
struct flow {
	struct inlet_message message;
	double last_stamp_s;
	bool foreign_clock;
	int summed;
	double sum, sum_s;
	double second_began_s;
	int in_second;
};

/* The channel of one sensor. */
struct tap {
	struct spec spec;
	bool chosen, flowing;
	struct lsl_choice choice;
	struct flow flow;
};

struct inlet {
	int socket;
	bool parent_gone;
	struct tap own, partner;
	lsl_stream_array streams; /* of that name, at the last connection */
	struct lsl_inlet *handle;
	double correction_s;
};

static const struct lsl_stream *stream_of(const struct inlet *inlet)
{
	return &inlet->streams.items[inlet->own.choice.stream];
}

static void tell(struct inlet *inlet, const struct inlet_message *message)
{
	inlet->parent_gone |= !worker_send(inlet->socket, message, sizeof *message);
}

/* A recording has one formula, so a channel that has been chosen must come back as it was. */
static bool is_as_before(const struct tap *tap, const struct lsl_choice *choice)
{
	return !tap->chosen ||
	       (choice->signal == tap->choice.signal && choice->rate_hz == tap->choice.rate_hz &&
		strcmp(choice->formula, tap->choice.formula) == 0);
}

static bool fail_changed(const struct inlet *inlet, struct error *err)
{
	return fail(
		err,
		"the LSL stream %s is back with another source id, signal, unit or rate; set its "
		"app as it was, or begin again",
		inlet->own.spec.target);
}

static void begin_flow(struct inlet *inlet, struct tap *tap, const struct lsl_choice *choice)
{
	bool for_partner = tap == &inlet->partner;

	tap->choice = *choice;
	tap->chosen = tap->flowing = true;
	tap->flow = (struct flow){ { INLET_READINGS, for_partner }, .last_stamp_s = -INFINITY };
	tell(inlet, &(struct inlet_message){ INLET_FOUND, for_partner, .choice = *choice });
}

static void find_partner(struct inlet *inlet)
{
	struct inlet_message news = { INLET_TROUBLE, .for_partner = true };
	struct tap *tap = &inlet->partner;
	struct lsl_choice choice;

	tap->flowing = false;
	if (!lsl_choose(&choice, &inlet->streams, &tap->spec, &news.trouble) ||
	    !((choice.stream == inlet->own.choice.stream && is_as_before(tap, &choice)) ||
	      fail_changed(inlet, &news.trouble)))
		tell(inlet, &news);
	else
		begin_flow(inlet, tap, &choice);
}

static bool wait_for_parent(struct inlet *inlet, int64_t wait_ns)
{
	ssize_t size = worker_receive(inlet->socket, &inlet->partner.spec,
				      sizeof inlet->partner.spec, wait_ns);

	inlet->parent_gone |= size < 0;
	if (size > 0) {
		inlet->partner.chosen = false;
		find_partner(inlet);
	}
	return !inlet->parent_gone;
}

static bool fail_lost(const struct inlet *inlet, struct error *err)
{
	return fail(err, "the LSL stream %s has gone; check its app and the network",
		    inlet->own.spec.target);
}

static bool fail_unreachable(const struct inlet *inlet, struct error *err)
{
	return fail(err, "the LSL stream %s does not answer; check the firewall of its computer",
		    inlet->own.spec.target);
}

static bool subscribe(struct inlet *inlet, struct lsl_info *info, struct error *err)
{
	int32_t error = 0;

	if (!(inlet->handle = lsl.create_inlet(info, BUFFER_S, 0, false)))
		return fail_lost(inlet, err);
	inlet->correction_s = lsl.time_correction(inlet->handle, LSL_ANSWER_S, &error);
	if (!error)
		lsl.open_stream(inlet->handle, LSL_ANSWER_S, &error);
	if (!error)
		return true;
	lsl.destroy_inlet(inlet->handle);
	return fail_unreachable(inlet, err);
}

/* On success it keeps the streams, and leaves the earlier ones in their place. */
static bool connect_to_one(struct inlet *inlet, lsl_stream_array *streams, struct lsl_info **infos,
			   struct error *err)
{
	lsl_stream_array earlier = inlet->streams;
	struct lsl_choice choice;

	if (!lsl_choose(&choice, streams, &inlet->own.spec, err))
		return false;
	/* Another stream of that name may be another person's. */
	if (inlet->own.chosen &&
	    (strcmp(streams->items[choice.stream].source_id, stream_of(inlet)->source_id) != 0 ||
	     !is_as_before(&inlet->own, &choice)))
		return fail_changed(inlet, err);
	if (!subscribe(inlet, infos[choice.stream], err))
		return false;
	inlet->streams = *streams;
	*streams = earlier;
	begin_flow(inlet, &inlet->own, &choice);
	if (inlet->partner.chosen)
		find_partner(inlet);
	return true;
}

static bool is_candidate(const struct inlet *inlet, const struct lsl_stream *stream)
{
	return lsl_is_named(stream, inlet->own.spec.target) &&
	       (!inlet->own.chosen || strcmp(stream->computer, stream_of(inlet)->computer) == 0);
}

static bool find(struct inlet *inlet, struct error *err)
{
	struct lsl_info *found[LSL_MAX_FOUND], *named[LSL_MAX_FOUND];
	int count = lsl.resolve_all(found, LSL_MAX_FOUND, LSL_SEARCH_S);
	lsl_stream_array streams = { 0 };
	struct lsl_stream stream;
	char others[300] = "";
	bool answers = true, ok;

	for (int i = 0; i < count; i++) {
		lsl_stream_outline(&stream, found[i]);
		TEXT_APPEND(others, "%s%s", i ? ", " : "; these were found: ", stream.name);
		if (!is_candidate(inlet, &stream))
			continue;
		answers &= lsl_stream_read_channels(&stream, found[i]);
		named[streams.count] = found[i];
		ARRAY_PUSH(streams, stream);
	}
	if (streams.count && answers)
		ok = connect_to_one(inlet, &streams, named, err);
	else if (inlet->own.chosen)
		ok = fail_lost(inlet, err);
	else if (streams.count)
		ok = fail_unreachable(inlet, err);
	else
		ok = fail(err,
			  "there is no LSL stream %s; start it in the amplifier's app, and see "
			  "\"spiderlab ports --lsl\"%s",
			  inlet->own.spec.target, others);
	for (int i = 0; i < count; i++)
		lsl.destroy_streaminfo(found[i]);
	free(streams.items);
	return ok;
}

static double local_time_s(const struct inlet *inlet, struct tap *tap, double stamp_s)
{
	struct flow *flow = &tap->flow;
	double now_s = clock_seconds(clock_now_ns()), time_s = stamp_s + inlet->correction_s;
	double rate_hz = tap->choice.rate_hz * tap->choice.averaged;
	bool first = isinf(flow->last_stamp_s);

	flow->foreign_clock |= !(time_s <= now_s + MAX_EARLY_S && time_s > 0) ||
			       (first && time_s < now_s - MAX_FIRST_AGE_S) ||
			       stamp_s < flow->last_stamp_s - MAX_STEP_BACK_S;
	/* Without a rate to check them by, no stamps are trusted. Intervals are their own clock. */
	flow->message.rough |= tap->choice.signal != STREAM_INTERVALS &&
			       (flow->foreign_clock || !rate_hz ||
				(stamp_s - flow->last_stamp_s) * rate_hz < MIN_PERIODS);
	flow->last_stamp_s = stamp_s;
	return flow->foreign_clock ? now_s : time_s;
}

static void pass_on(struct inlet *inlet, struct flow *flow)
{
	if (flow->message.count)
		tell(inlet, &flow->message);
	flow->message.count = 0;
}

static void add(struct inlet *inlet, struct tap *tap, const double *values, double stamp_s)
{
	struct flow *flow = &tap->flow;
	struct inlet_message *message = &flow->message;
	double time_s = local_time_s(inlet, tap, stamp_s);

	flow->sum += values[tap->choice.channel];
	flow->sum_s += time_s;
	if (++flow->summed < tap->choice.averaged)
		return;
	message->readings[message->count++] =
		(struct inlet_reading){ clock_ns(flow->sum_s / flow->summed),
					flow->sum / flow->summed };
	flow->sum = flow->sum_s = flow->summed = 0;
	if (time_s - flow->second_began_s >= 1) {
		flow->second_began_s = time_s;
		flow->in_second = 0;
	}
	flow->in_second++;
	if (message->count == INLET_BATCH)
		pass_on(inlet, flow);
}

static bool is_flooded(const struct inlet *inlet)
{
	return inlet->own.flow.in_second > FLOOD_HZ;
}

/* Takes all that has come. Returns liblsl's error. */
static int32_t pull(struct inlet *inlet, double *values, int64_t *heard_ns)
{
	int32_t error = 0;
	double correction_s = lsl.time_correction(inlet->handle, 0, &error), stamp_s;
	bool heard = false;

	if (!error)
		inlet->correction_s = correction_s;
	while (!is_flooded(inlet) && !inlet->parent_gone &&
	       (stamp_s = lsl.pull_sample_d(inlet->handle, values, stream_of(inlet)->channel_count,
					    0, &error)) != 0) {
		add(inlet, &inlet->own, values, stamp_s);
		if (inlet->partner.flowing)
			add(inlet, &inlet->partner, values, stamp_s);
		heard = true;
	}
	pass_on(inlet, &inlet->own.flow);
	pass_on(inlet, &inlet->partner.flow);
	if (heard)
		*heard_ns = clock_now_ns();
	return error;
}

/* Until it fails, or the parent has gone. */
static void relay(struct inlet *inlet, struct error *err)
{
	double *values = xcalloc((size_t)stream_of(inlet)->channel_count, sizeof *values);
	int64_t heard_ns = clock_now_ns();
	int32_t error = 0;

	while ((!error || error == LSL_TIMEOUT_ERROR) && !is_flooded(inlet) &&
	       clock_now_ns() - heard_ns < DEAD_NS && wait_for_parent(inlet, SENSOR_DRAIN_NS))
		error = pull(inlet, values, &heard_ns);
	if (is_flooded(inlet))
		fail(err, "the LSL stream %s sends far more samples than it says; check its app",
		     inlet->own.spec.target);
	else if (error && error != LSL_TIMEOUT_ERROR)
		fail_lost(inlet, err);
	else
		fail(err, INLET_SILENCE_WORDS, inlet->own.spec.target);
	free(values);
}

/* An app that was started at the same moment is waited for; a question for the user is not. */
static bool find_first(struct inlet *inlet, struct error *err)
{
	int64_t give_up_ns = clock_now_ns() + INLET_SEARCH_NS;

	while (!find(inlet, err))
		if (err->status == EXIT_BAD_INPUT || clock_now_ns() >= give_up_ns ||
		    !wait_for_parent(inlet, 0))
			return false;
	return true;
}

void inlet_work(int socket, const void *spec)
{
	struct inlet inlet = { socket, .own.spec = *(const struct spec *)spec };
	struct inlet_message news = { INLET_TROUBLE };
	bool found = lsl_load(&news.trouble) && find_first(&inlet, &news.trouble);

	do {
		if (found)
			relay(&inlet, &news.trouble);
		tell(&inlet, &news);
		if (found)
			lsl.destroy_inlet(inlet.handle);
		found = inlet.own.chosen && wait_for_parent(&inlet, RETRY_NS) &&
			find(&inlet, &news.trouble);
	} while (inlet.own.chosen && !inlet.parent_gone);
	free(inlet.streams.items);
}
