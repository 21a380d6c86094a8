/* The heart as a second sensor, on real ptys and sockets and the test's own clock. */
#include "hw/emulator/emulator.h"
#include "hw/sensor.h"
#include "src/base/text.h"
#include "src/signal/heart/tracker.h"
#include "src/signal/heart/variability.h"
#include "tests/support/process.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct stream {
	struct sensor *sensor;
	struct heart_tracker *tracker; /* of the heart */
	beat_array beats;
	struct sample last;
	int64_t now_ns;
	double checksum;
	int samples, gaps, notices[SENSOR_ENDED + 1];
	char details[SENSOR_ENDED + 1][768];
};

struct bench {
	struct faults faults;
	struct emulator *emulator;
	struct stream skin, heart;
	double bpm;
	int64_t now_ns;
};

static const struct route {
	const char *format, *firmware, *signal, *sensor, *heart;
	enum stream_kind kind;
	const char *unit;
} routes[] = {
	{ "bitalino", NULL, NULL, "bitalino:amp", "same", STREAM_ECG, "mV" },
	{ "bitalino", NULL, NULL, "bitalino:amp,rate=1000", "SAME,channel=A2", STREAM_ECG, "mV" },
	{ "bitalino", "4.0", NULL, "bitalino:amp,formula=B", "same", STREAM_ECG, "mV" },
	{ "shimmer", NULL, NULL, "shimmer:amp", "same", STREAM_PULSE, "mV" },
	{ "shimmer", "0.5.0", NULL, "shimmer:amp,rate=51.2", "same", STREAM_PULSE, "mV" },
	{ "shimmer3r", NULL, NULL, "shimmer:amp", "same,signal=pulse", STREAM_PULSE, "mV" },
	{ "bitalino", NULL, NULL, "sim", "bitalino:amp", STREAM_ECG, "mV" },
	{ "bitalino", "4.0", NULL, "sim", "bitalino:amp", STREAM_ECG, "mV" },
	{ "shimmer", NULL, NULL, "sim", "shimmer:amp", STREAM_PULSE, "mV" },
	{ "lines", NULL, "ecg", "sim", "lines:amp", STREAM_ECG, "a.u." },
	{ "lines", NULL, "pulse", "sim", "lines:amp,signal=pulse,unit=mV", STREAM_PULSE, "mV" },
	{ "lines", NULL, "intervals", "sim", "lines:amp,signal=intervals", STREAM_INTERVALS, "ms" },
	{ "tcp", NULL, "ecg", "sim", ",rate=250,unit=mV", STREAM_ECG, "mV" },
	{ "tcp", NULL, "intervals", "sim", ",signal=intervals", STREAM_INTERVALS, "ms" },
};

static void take_sample(void *context, const struct sample *sample)
{
	struct stream *stream = context;

	if (sample->time_ns > stream->now_ns ||
	    (stream->samples && sample->time_ns <= stream->last.time_ns) ||
	    !stream->notices[SENSOR_CONNECTED])
		ck_abort_msg("a sample is out of order at %g s", clock_seconds(sample->time_ns));
	stream->samples++;
	stream->gaps += (sample->flags & SAMPLE_AFTER_GAP) != 0;
	stream->checksum += sample->raw * clock_seconds(sample->time_ns) + sample->flags;
	stream->last = *sample;
	if (stream->tracker)
		heart_tracker_add(stream->tracker, sample, &stream->beats);
}

static void take_notice(void *context, enum sensor_notice notice, const char *detail)
{
	struct stream *stream = context;

	stream->notices[notice]++;
	TEXT_SET(stream->details[notice], "%s", detail);
}

static double steady_skin_us(void *bench, int64_t now_ns)
{
	(void)bench;
	(void)now_ns;
	return 4;
}

static double chosen_bpm(void *context, int64_t now_ns)
{
	const struct bench *bench = context;

	ck_assert_int_le(now_ns, bench->now_ns);
	return bench->bpm;
}

static struct body body_of(struct bench *bench)
{
	return (struct body){ bench, steady_skin_us, chosen_bpm };
}

static void open_sensors(struct bench *bench, const char *sensor, const char *heart)
{
	struct error err;

	bench->bpm = 60;
	assert_ok((bench->skin.sensor = sensor_open(sensor, &err)));
	assert_ok((bench->heart.sensor = sensor_open_heart(heart, bench->skin.sensor, &err)));
	sensor_set_body(bench->skin.sensor, body_of(bench));
	sensor_set_body(bench->heart.sensor, body_of(bench));
	bench->heart.tracker = heart_tracker_new(sensor_info(bench->heart.sensor)->signal);
}

static void open_route(struct bench *bench, const struct route *route)
{
	bool tcp = strcmp(route->format, "tcp") == 0;
	struct emulator_options options = { .format = route->format,
					    .firmware = route->firmware,
					    .signal = route->signal,
					    .link = tcp ? NULL : "amp",
					    .listen = tcp ? "127.0.0.1:0" : NULL,
					    .body = body_of(bench) };
	struct error err;

	*bench = (struct bench){ 0 };
	assert_ok((bench->emulator = emulator_open(&options, &bench->faults, &err)));
	open_sensors(bench, route->sensor,
		     tcp ? format("tcp:%s%s", emulator_port(bench->emulator), route->heart)
			 : route->heart);
}

static void close_bench(struct bench *bench)
{
	sensor_close(bench->skin.sensor);
	sensor_close(bench->heart.sensor);
	emulator_close(bench->emulator);
	heart_tracker_free(bench->heart.tracker);
	free(bench->heart.beats.items);
	free(bench->faults.spans.items);
}

static void drain(struct stream *stream, int64_t now_ns)
{
	stream->now_ns = now_ns;
	if (stream->sensor)
		sensor_drain(stream->sensor, now_ns,
			     &(struct sensor_sink){ stream, take_sample, take_notice });
}

static void live(struct bench *bench, const char *faults, double seconds)
{
	int64_t end_ns = bench->now_ns + clock_ns(seconds);
	struct error err;

	assert_ok(faults_add(&bench->faults, faults, bench->now_ns, &err));
	while (bench->now_ns < end_ns) {
		bench->now_ns += SENSOR_DRAIN_NS;
		if (bench->emulator && !emulator_advance(bench->emulator, bench->now_ns, &err))
			ck_abort_msg("%s", err.message);
		drain(&bench->skin, bench->now_ns);
		drain(&bench->heart, bench->now_ns);
	}
}

static enum heart_quality quality_of(const struct bench *bench)
{
	return heart_tracker_reading(bench->heart.tracker, bench->now_ns).quality;
}

static struct variability last_seconds(const struct bench *bench, int seconds)
{
	return variability_of(bench->heart.beats.items, bench->heart.beats.count,
			      bench->now_ns - seconds * SECOND_NS, bench->now_ns);
}

static void assert_follows(struct bench *bench, double bpm)
{
	bench->bpm = bpm;
	live(bench, "ok", 35);
	ck_assert_msg(
		quality_of(bench) == HEART_GOOD && fabs(last_seconds(bench, 20).rate_bpm - bpm) < 2,
		"%s is %s at %g beats a minute; last lost: %s",
		bench->heart.details[SENSOR_CONNECTED], heart_qualities[quality_of(bench)].name,
		last_seconds(bench, 20).rate_bpm, bench->heart.details[SENSOR_LOST]);
}

START_TEST(every_route_follows_the_body_and_survives_an_unplug)
{
	for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
		struct bench bench;

		open_route(&bench, route);
		ck_assert_int_eq(sensor_info(bench.heart.sensor)->signal, route->kind);
		ck_assert_str_eq(sensor_info(bench.heart.sensor)->unit, route->unit);
		assert_follows(&bench, 60);
		ck_assert(!bench.heart.gaps && !bench.heart.notices[SENSOR_LOST]);
		ck_assert_double_eq_tol(bench.skin.last.value, 4, 0.1);
		live(&bench, "unplug", 2);
		ck_assert_int_ge(bench.heart.notices[SENSOR_LOST], 1);
		assert_follows(&bench, 110);
		ck_assert(bench.heart.gaps == 1 && bench.heart.notices[SENSOR_CONNECTED] == 2);
		close_bench(&bench);
	}
}

START_TEST(a_heart_in_trouble_shows_and_leaves_the_skin_as_it_was)
{
	static const char *const troubles[] = { "ok", "heart-lead-off", "heart-silence",
						"heart-noise", "garbage" };

	for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
		bool own_port = strcmp(route->sensor, "sim") == 0;
		double untroubled = 0;

		for (size_t i = 0; i < COUNT_OF(troubles) - !own_port; i++) {
			struct bench bench;

			open_route(&bench, route);
			live(&bench, "", 10);
			live(&bench, troubles[i], 12);
			ck_assert_msg((quality_of(&bench) == HEART_GOOD) == (i == 0),
				      "%s %s is %s under %s", route->format, route->heart,
				      heart_qualities[quality_of(&bench)].name, troubles[i]);
			assert_follows(&bench, 75);
			untroubled = i ? untroubled : bench.skin.checksum;
			ck_assert(bench.skin.checksum == untroubled &&
				  !bench.skin.notices[SENSOR_LOST]);
			close_bench(&bench);
		}
	}
}

START_TEST(the_simulator_gives_the_same_lifelike_beats_in_every_signal)
{
	static const char *const specs[] = { "sim,signal=intervals", "same",
					     "sim:panic,signal=pulse,rate=64", "sim,rate=1000" };
	struct variability truth = { 0 };

	for (size_t i = 0; i < COUNT_OF(specs); i++) {
		struct bench bench = { 0 };

		open_sensors(&bench, "sim:panic", specs[i]);
		ck_assert_str_eq(sensor_info(bench.heart.sensor)->profile, "panic");
		bench.bpm = 70;
		live(&bench, "", 200);
		struct variability calm = last_seconds(&bench, 180);

		truth = i ? truth : calm;
		ck_assert_double_eq_tol(calm.rate_bpm, 70, 0.5);
		ck_assert_double_eq_tol(calm.rmssd_ms, truth.rmssd_ms, 4);
		ck_assert(calm.rmssd_ms > 20 && calm.rmssd_ms < 70 && calm.lf_ms2 > 100 &&
			  calm.hf_ms2 > 100);
		bench.bpm = 100;
		live(&bench, "", 100);
		ck_assert_double_lt(last_seconds(&bench, 80).rmssd_ms, 0.7 * calm.rmssd_ms);
		close_bench(&bench);
	}
}

START_TEST(the_skin_keeps_an_input_that_both_claim)
{
	struct bench bench;

	open_route(&bench, &(struct route){ "bitalino", .sensor = "bitalino:amp",
					    .heart = "same,channel=A3" });
	live(&bench, "", 10);
	ck_assert(bench.skin.samples > 900 && !bench.skin.notices[SENSOR_LOST]);
	ck_assert_double_eq_tol(bench.skin.last.value, 4, 0.1);
	ck_assert(!bench.heart.samples && bench.heart.notices[SENSOR_LOST] == 1);
	assert_contains(bench.heart.details[SENSOR_LOST], "--heart same,channel=");
	close_bench(&bench);
}

START_TEST(the_skin_outlives_its_heart)
{
	struct bench bench;

	open_route(&bench, routes);
	live(&bench, "loss=5", 5);
	ck_assert(bench.heart.gaps > 5 && bench.heart.gaps == bench.skin.gaps);
	ck_assert_int_eq(bench.heart.last.time_ns, bench.skin.last.time_ns);
	sensor_close(bench.heart.sensor);
	bench.heart.sensor = NULL;
	live(&bench, "ok", 5);
	ck_assert_int_ge(bench.skin.samples, bench.heart.samples + 495);
	close_bench(&bench);
}

START_TEST(a_signal_too_slow_for_beats_is_named_once)
{
	struct bench bench;

	open_route(&bench,
		   &(struct route){ "lines", NULL, "intervals", "sim", .heart = "lines:amp" });
	live(&bench, "", 30);
	ck_assert(bench.heart.samples < 4 && bench.heart.notices[SENSOR_LOST] == 1);
	assert_contains(bench.heart.details[SENSOR_LOST], "add signal=intervals");
	close_bench(&bench);
}

START_TEST(a_pulse_does_not_pass_for_an_ecg_unless_the_user_says_so)
{
	static const struct route pulses[] = {
		{ "lines", NULL, "pulse", "sim", .heart = "lines:amp" },
		{ "tcp", NULL, "pulse", "sim", .heart = "" },
		{ "lines", NULL, "pulse", "sim", .heart = "lines:amp,signal=ecg" },
	};

	for (const struct route *route = pulses; route < pulses + COUNT_OF(pulses); route++) {
		struct bench bench;
		bool assumed = !strstr(route->heart, "signal=");

		open_route(&bench, route);
		live(&bench, "", 10);
		ck_assert_int_eq(bench.heart.notices[SENSOR_LOST], assumed);
		live(&bench, "", 60);
		ck_assert_int_eq(bench.heart.notices[SENSOR_CONNECTED], 1);
		if (assumed)
			assert_contains(bench.heart.details[SENSOR_LOST],
					"looks like a pulse, not an ECG; add signal=pulse");
		close_bench(&bench);
	}
}

static void send_then_wait(struct bench *bench, int fifo, const char *text, double seconds)
{
	ck_assert_int_eq(write(fifo, text, strlen(text)), strlen(text));
	live(bench, "", seconds);
}

START_TEST(intervals_keep_their_spacing_however_they_arrive)
{
	struct bench bench = { 0 };
	int fifo = mkfifo("strap", 0600) ? -1 : open("strap", O_RDWR | O_NONBLOCK);

	open_sensors(&bench, "sim", "lines:strap,signal=intervals,unit=s");
	send_then_wait(&bench, fifo, "\n", 2);
	send_then_wait(&bench, fifo, "0.8\n", 2);
	int64_t first_ns = bench.heart.last.time_ns;

	send_then_wait(&bench, fifo, "0.75\n0.875\n", 1);
	ck_assert_double_eq(bench.heart.last.value, 875);
	ck_assert_int_eq(bench.heart.last.time_ns - first_ns, 1625 * MILLISECOND_NS);
	send_then_wait(&bench, fifo, "0\n800\n-1\n", 1.5);
	ck_assert(bench.heart.samples == 3 && !bench.heart.gaps);
	assert_contains(bench.heart.details[SENSOR_GARBAGE], "not one beat interval a line");
	send_then_wait(&bench, fifo, "0.25\n", 0.1);
	ck_assert(bench.heart.samples == 4 && bench.heart.gaps == 1);
	send_then_wait(&bench, fifo, "3\n3\n3\n", 0.1);
	ck_assert_int_eq(bench.heart.samples, 7);
	close_bench(&bench);
}

START_TEST(a_file_gives_its_heart_column)
{
	static const struct {
		const char *sensor, *heart;
		enum stream_kind kind;
		double last;
	} cases[] = {
		{ "file:both.csv,rate=100", "same", STREAM_ECG, 0.3 },
		{ "file:both.csv,rate=100,column=eda", "same,column=other,signal=pulse",
		  STREAM_PULSE, 9 },
		{ "sim", "file:beats.csv", STREAM_INTERVALS, 900 },
	};
	struct error err;

	write_file("both.csv", "eda,ecg,other\n4,0.1,7\n4,0.2,8\n4,0.3,9\n");
	write_file("beats.csv", "rr_ms\n800\n850\n900\n");
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct bench bench = { 0 };

		open_sensors(&bench, cases[i].sensor, cases[i].heart);
		live(&bench, "", 3);
		ck_assert_int_eq(sensor_info(bench.heart.sensor)->signal, cases[i].kind);
		ck_assert_double_eq(bench.heart.last.value, cases[i].last);
		ck_assert(bench.heart.notices[SENSOR_ENDED] == 1 && bench.skin.last.value == 4);
		close_bench(&bench);
	}
	ck_assert(!sensor_open_heart("file:both.csv,rate=64", NULL, &err));
	assert_contains(err.message, "too few to time beats in the ECG");
}

START_TEST(a_spec_that_mixes_the_signals_up_gets_its_mend)
{
	static const char *const cases[][3] = {
		{ "same", "same", "is for --heart" },
		{ "lines:x,signal=ecg", "sim", "name the heart's with --heart" },
		{ "", "same", "no sensor of skin conductance" },
		{ "sim", "ecg", "signal=ecg" },
		{ "sim", "sme", "did you mean \"same\"?" },
		{ "sim", "same:ecg", "follow a comma" },
		{ "sim", "grove:x", "skin conductance only" },
		{ "sim", "lines:x,signal=eda", "ecg, pulse or intervals" },
		{ "sim", "lines:x,full_scale=20", "set with the skin conductance" },
		{ "sim", "lines:x,unit=uS", "V, mV or uV" },
		{ "sim", "lines:x,signal=intervals,unit=mV", "ms or s" },
		{ "sim", "lines:x,signal=intervals,rate=4", "leave rate= out" },
		{ "sim", "lines:x,rate=50", "set rate=100 or more" },
		{ "sim", "sim,signal=pulse,rate=10", "set rate=25 or more" },
		{ "sim", "bitalino:x,formula=A", "set with the skin conductance" },
		{ "sim", "shimmer:x,signal=ecg", "the optical pulse only" },
		{ "sim", "sim:panic", "one simulated person" },
		{ "lines:x", "same", "a port of its own" },
		{ "tcp:host:1", "tcp:host:1", "a port of its own" },
		{ "bitalino:port", "bitalino:link", "write \"same\"" },
		{ "bitalino:x,rate=10", "same", "rate=100 or more on the sensor of skin" },
		{ "bitalino:x", "same,rate=1000", "give it to that sensor" },
		{ "bitalino:x,channel=A1", "same,channel=1", "A1 is the input of the skin" },
	};
	struct error err;

	run_ok("touch port; ln -s port link");
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		ck_assert_msg(!sensor_check_heart(cases[i][1], cases[i][0], &err), "%s passed",
			      cases[i][1]);
		assert_contains(err.message, cases[i][2]);
		ck_assert_int_eq(err.status, EXIT_BAD_INPUT);
	}
}

START_TEST(every_failure_to_open_names_the_heart_once)
{
	static const char *const specs[] = { "lines:nowhere", "file:nowhere", "lines:x,rate=50",
					     "file:slow.csv,rate=64", "same" };
	struct error err;

	write_file("slow.csv", "ecg\n0.1\n0.2\n0.3\n");
	for (size_t i = 0; i < COUNT_OF(specs); i++) {
		ck_assert(!sensor_open_heart(specs[i], NULL, &err));
		ck_assert_ptr_eq(strstr(err.message, format("heart \"%s\": ", specs[i])),
				 err.message);
		ck_assert(!strstr(err.message + 1, "heart \""));
	}
}

TEST_SUITE("heart sensor", every_failure_to_open_names_the_heart_once,
	   every_route_follows_the_body_and_survives_an_unplug,
	   a_heart_in_trouble_shows_and_leaves_the_skin_as_it_was,
	   the_simulator_gives_the_same_lifelike_beats_in_every_signal,
	   the_skin_keeps_an_input_that_both_claim, the_skin_outlives_its_heart,
	   a_signal_too_slow_for_beats_is_named_once,
	   a_pulse_does_not_pass_for_an_ecg_unless_the_user_says_so,
	   intervals_keep_their_spacing_however_they_arrive, a_file_gives_its_heart_column,
	   a_spec_that_mixes_the_signals_up_gets_its_mend)
