#include "hw/sensor.h"
#include "hw/worker.h"
#include "src/base/text.h"
#include "tests/lab/network.h"

#include <string.h>

struct listener {
	struct sensor *sensor;
	int64_t zero_ns, now_ns;
	ARRAY(struct sample) samples;
	int notices[SENSOR_ENDED + 1];
	char lost[sizeof(struct error)];
};

static struct app board(void)
{
	return (struct app){ "Board",
			     "Physio",
			     "serial-1",
			     100,
			     { { "nSeq", "" }, { "ECG1", "microvolts" }, { "GSR", "kOhms" } },
			     clock_now_ns() };
}

static void on_sample(void *context, const struct sample *sample)
{
	struct listener *listener = context;

	if (sample->time_ns > listener->now_ns ||
	    (listener->samples.count &&
	     sample->time_ns <= listener->samples.items[listener->samples.count - 1].time_ns))
		ck_abort_msg("a sample's time is out of order");
	ARRAY_PUSH(listener->samples, *sample);
}

static void on_notice(void *context, enum sensor_notice notice, const char *detail)
{
	struct listener *listener = context;

	listener->notices[notice]++;
	if (notice == SENSOR_LOST)
		TEXT_SET(listener->lost, "%s", detail);
}

static struct listener *drain(struct listener *listener)
{
	listener->now_ns = clock_now_ns() - listener->zero_ns;
	sensor_drain(listener->sensor, listener->now_ns,
		     &(struct sensor_sink){ listener, on_sample, on_notice });
	return listener;
}

static bool drain_both(struct listener *skin, struct listener *heart)
{
	return drain(skin) && drain(heart);
}

static struct listener listen_to(struct sensor *sensor, const struct error *err, size_t samples)
{
	struct listener listener = { sensor, clock_now_ns() };

	ck_assert_msg(sensor, "%s", err->message);
	wait_until(drain(&listener)->samples.count >= samples);
	return listener;
}

static const struct sample *last(const struct listener *listener)
{
	return &listener->samples.items[listener->samples.count - 1];
}

/* From when the app took the latest sample to the time that it was given here. */
static double lag_s(const struct listener *listener, const struct app *app, int channel)
{
	return clock_seconds(listener->zero_ns + last(listener)->time_ns - app->zero_ns) -
	       (last(listener)->raw - 1000 * channel) / app->rate_hz;
}

static void stop_listening(struct listener *listener)
{
	sensor_close(listener->sensor);
	free(listener->samples.items);
}

START_TEST(skin_and_heart_come_from_one_stream_at_their_own_times)
{
	struct error err;
	struct app app = board();
	int sender = app_start(&app);
	struct sensor *eda = sensor_open("lsl:Board", &err);
	struct listener heart = listen_to(sensor_open_heart("same", eda, &err), &err, 0);
	struct listener skin = listen_to(eda, &err, 0);

	wait_until(drain_both(&skin, &heart) && heart.samples.count >= 50);
	ck_assert_str_eq(sensor_info(eda)->formula, "uS = 1000 / raw");
	ck_assert_double_eq(sensor_info(eda)->rate_hz, 100);
	ck_assert_double_eq_tol(last(&skin)->value, 1000 / last(&skin)->raw, 1e-12);
	ck_assert_double_eq_tol(lag_s(&skin, &app, 2), 0, 0.005);
	ck_assert_int_eq(sensor_info(heart.sensor)->signal, STREAM_ECG);
	ck_assert_str_eq(sensor_info(heart.sensor)->unit, "mV");
	ck_assert_double_eq_tol(last(&heart)->value, last(&heart)->raw / 1000, 1e-12);
	ck_assert_double_eq_tol(lag_s(&heart, &app, 1), 0, 0.005);
	ck_assert_int_eq(skin.notices[SENSOR_CONNECTED], 1);
	ck_assert_int_eq(skin.notices[SENSOR_GAP], 0);
	stop_listening(&skin);
	stop_listening(&heart);
	app_stop(sender);
}

/* On this network there is no other. Each has two ends. */
static int count_connections(void)
{
	return atoi(run_ok("awk '$4 == \"01\"' /proc/net/tcp* | wc -l")) / 2;
}

START_TEST(one_connection_serves_both_and_a_changed_heart_leaves_the_skin)
{
	struct error err;
	struct app app = board();
	int sender = app_start(&app);
	struct listener skin = listen_to(sensor_open("lsl:Board", &err), &err, 0);
	struct listener heart = listen_to(sensor_open_heart("same", skin.sensor, &err), &err, 0);

	wait_until(drain_both(&skin, &heart) && heart.samples.count);
	ck_assert_int_eq(count_connections(), 1);
	app_stop(sender);
	wait_until(drain_both(&skin, &heart) && strstr(heart.lost, "has gone"));

	app.channels[1].unit = "volts";
	sender = app_start(&app);
	wait_until(drain_both(&skin, &heart) && strstr(heart.lost, "is back with another") &&
		   skin.notices[SENSOR_CONNECTED] == 2);
	ck_assert_int_eq(heart.notices[SENSOR_CONNECTED], 1);
	app_stop(sender);

	app.channels[1] = board().channels[0];
	app.channels[0] = board().channels[1];
	sender = app_start(&app);
	wait_until(drain_both(&skin, &heart) && heart.notices[SENSOR_CONNECTED] == 2);
	ck_assert_double_eq_tol(lag_s(&heart, &app, 0), 0, 0.005);
	stop_listening(&heart);
	stop_listening(&skin);
	app_stop(sender);
}

START_TEST(the_same_name_may_be_another_stream_for_the_heart)
{
	struct error err;
	struct app hand = { "Kit", "EDA", "a", 50, { { "EDA", "uS" } }, clock_now_ns() };
	struct app chest = { "Kit", "ECG", "b", 200, { { "ECG", "mV" } }, clock_now_ns() };
	int senders[] = { app_start(&hand), app_start(&chest) };
	struct listener skin = listen_to(sensor_open("lsl:Kit", &err), &err, 0);

	ck_assert(!sensor_open_heart("same,column=pulse", skin.sensor, &err));
	assert_contains(err.message, "has no channel \"pulse\"");
	struct listener heart = listen_to(sensor_open_heart("same", skin.sensor, &err), &err, 10);

	ck_assert_double_eq(sensor_info(heart.sensor)->rate_hz, 200);
	wait_until(drain(&skin)->samples.count);
	ck_assert_int_eq(skin.notices[SENSOR_LOST], 0);
	stop_listening(&skin);
	stop_listening(&heart);
	app_stop(senders[0]);
	app_stop(senders[1]);
}

START_TEST(a_silent_or_lost_stream_is_told_and_taken_up_again)
{
	struct error err;
	struct app app = board();
	int sender = app_start(&app), flagged = 0;
	struct listener skin = listen_to(sensor_open("lsl:Board", &err), &err, 1);

	app_mute(sender, true);
	wait_until(strstr(drain(&skin)->lost, "no data from the LSL stream Board"));
	app_mute(sender, false);
	wait_until(drain(&skin)->notices[SENSOR_CONNECTED] == 2);
	app_stop(sender);
	wait_until(strstr(drain(&skin)->lost, "has gone"));

	app.source_id = "serial-2";
	sender = app_start(&app);
	wait_until(strstr(drain(&skin)->lost, "is back with another source id"));
	app_stop(sender);

	app.source_id = "serial-1";
	sender = app_start(&app);
	wait_until(drain(&skin)->notices[SENSOR_CONNECTED] == 3);
	ARRAY_EACH(sample, skin.samples)
		flagged += !!(sample->flags & SAMPLE_AFTER_GAP);
	ck_assert_int_eq(flagged, 2);
	ck_assert_int_eq(skin.notices[SENSOR_GAP], 2);
	stop_listening(&skin);
	app_stop(sender);
}

static void assert_bursts_are_spread_out(bool irregular)
{
	struct error err;
	struct app app = board();
	int bunched = 0;

	app.burst = 20;
	app.irregular = irregular;
	int sender = app_start(&app);
	struct listener heart = listen_to(sensor_open_heart("lsl:Board", NULL, &err), &err, 200);

	for (size_t i = 100; i < 200; i++)
		bunched += heart.samples.items[i].time_ns - heart.samples.items[i - 1].time_ns <
			   5 * MILLISECOND_NS;
	ck_assert_int_lt(bunched, 20);
	stop_listening(&heart);
	app_stop(sender);
}

START_TEST(samples_that_were_stamped_in_bursts_are_spread_out)
{
	assert_bursts_are_spread_out(false);
}

START_TEST(so_are_those_of_a_stream_that_declares_no_rate)
{
	assert_bursts_are_spread_out(true);
}

START_TEST(an_ecg_that_turns_out_too_slow_is_lost_until_it_is_faster)
{
	struct error err;
	struct app app = board();

	app.irregular = true;
	app.rate_hz = 20;
	int sender = app_start(&app);
	struct listener heart = listen_to(sensor_open_heart("lsl:Board", NULL, &err), &err, 0);

	wait_until(strstr(drain(&heart)->lost, "too few to time beats in the ECG"));
	size_t taken = heart.samples.count;

	app_stop(sender);
	app.rate_hz = 250;
	sender = app_start(&app);
	wait_until(drain(&heart)->samples.count > taken + 50);
	stop_listening(&heart);
	app_stop(sender);
}

START_TEST(stamps_from_another_clock_give_way_to_arrival)
{
	for (int sign = -1; sign <= 1; sign += 2) {
		struct error err;
		struct app app = board();

		app.clock_offset_s = sign * 60;
		int sender = app_start(&app);
		struct listener skin = listen_to(sensor_open("lsl:Board", &err), &err, 50);

		ck_assert_double_eq_tol(lag_s(&skin, &app, 2), 0, 2);
		stop_listening(&skin);
		app_stop(sender);
	}
}

START_TEST(a_fast_stream_is_averaged)
{
	struct error err;
	struct app app = board();

	app.rate_hz = 2048;
	int sender = app_start(&app);
	struct listener heart = listen_to(sensor_open_heart("lsl:Board", NULL, &err), &err, 500);

	ck_assert_double_eq(sensor_info(heart.sensor)->rate_hz, 1024);
	ck_assert_double_eq(last(&heart)->raw - last(&heart)[-1].raw, 2);
	ck_assert_double_eq_tol(lag_s(&heart, &app, 1), 0, 0.005);
	stop_listening(&heart);
	app_stop(sender);
}

START_TEST(a_strap_gives_beat_intervals)
{
	struct error err;
	int sender = app_start(&(struct app){ "Strap",
					      "RR",
					      .rate_hz = 5,
					      { { "RR", "s" } },
					      clock_now_ns(),
					      .irregular = true });
	struct listener heart = listen_to(sensor_open_heart("lsl:Strap", NULL, &err), &err, 3);

	ck_assert_int_eq(sensor_info(heart.sensor)->signal, STREAM_INTERVALS);
	ck_assert_double_eq(sensor_info(heart.sensor)->rate_hz, 0);
	ck_assert_double_eq(last(&heart)->value, 1000 * last(&heart)->raw);
	stop_listening(&heart);
	app_stop(sender);
}

START_TEST(a_flood_is_no_signal)
{
	struct error err;
	struct app app = board();

	app.rate_hz = 10000;
	app.irregular = true;
	int sender = app_start(&app);
	struct listener skin = listen_to(sensor_open("lsl:Board", &err), &err, 0);

	wait_until(strstr(drain(&skin)->lost, "far more samples"));
	stop_listening(&skin);
	app_stop(sender);
}

START_TEST(an_absent_stream_is_refused)
{
	struct error err;
	struct app app = board();
	int sender = app_start(&app);

	ck_assert(!sensor_open("lsl:Bored", &err));
	assert_contains(err.message, "there is no LSL stream Bored");
	assert_contains(err.message, "these were found: Board");
	app_stop(sender);
}

static void start_late(int socket, const void *app)
{
	char nothing;

	worker_receive(socket, &nothing, 1, 2 * SECOND_NS);
	app_run(socket, app);
}

START_TEST(a_stream_that_misses_the_first_search_is_waited_for)
{
	struct error err;
	struct app app = board();
	int sender = worker_start(start_late, &app, &err);
	struct listener skin = listen_to(sensor_open("lsl:Board", &err), &err, 1);

	ck_assert_int_eq(skin.notices[SENSOR_CONNECTED], 1);
	stop_listening(&skin);
	app_stop(sender);
}

START_TEST(ports_lists_streams_and_liblsl_prints_nothing)
{
	struct app app = board();

	app.type = "Physio\033[2J";
	int sender = app_start(&app);
	struct result result = run("spiderlab ports --lsl");

	assert_contains(result.out, "lsl:Board  Physio?[2J  100 Hz");
	assert_contains(result.out, "nSeq, ECG1 (microvolts), GSR (kOhms)");
	ck_assert_str_eq(result.err, "");
	assert_contains(run_ok("spiderlab ports --lsl --json"), "\"serial-1\"");
	ck_assert(!strstr(run_ok("spiderlab ports"), "Board"));
	app_stop(sender);
}

LSL_TEST_SUITE("LSL sources", skin_and_heart_come_from_one_stream_at_their_own_times,
	       one_connection_serves_both_and_a_changed_heart_leaves_the_skin,
	       the_same_name_may_be_another_stream_for_the_heart,
	       a_silent_or_lost_stream_is_told_and_taken_up_again,
	       samples_that_were_stamped_in_bursts_are_spread_out,
	       so_are_those_of_a_stream_that_declares_no_rate,
	       an_ecg_that_turns_out_too_slow_is_lost_until_it_is_faster,
	       stamps_from_another_clock_give_way_to_arrival, a_fast_stream_is_averaged,
	       a_strap_gives_beat_intervals, a_flood_is_no_signal, an_absent_stream_is_refused,
	       a_stream_that_misses_the_first_search_is_waited_for,
	       ports_lists_streams_and_liblsl_prints_nothing)
