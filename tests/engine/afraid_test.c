/* The real program with an ordinary person, whose skin rises by a few µS and who may be afraid. */
#include "src/base/memory.h"
#include "tests/support/lab.h"

#include <signal.h>

#define FAST "--seed 1 --headless --speed max --study study"
#define INTENSITY "(SELECT sum(substr(spider, value, 1)) FROM generate_series(1, 6))"

/*
 * `microsiemens` is an awk expression of the time t. The paper's first block is from 120 to 400 s.
 */
static void write_skin(const char *microsiemens)
{
	run_ok(format("awk 'BEGIN { print \"time_s,eda_uS\"; for (i = 0; i < 10000; i++) "
		      "{ t = i / 10; print t \",\" (%s) + 0.02 * sin(t) } }' > skin.csv",
		      microsiemens));
}

static struct result run_skin(const char *microsiemens)
{
	write_skin(microsiemens);
	run_ok("rm -rf study && spiderlab init study --seed 1");
	return run("spiderlab run P1 --sensor file:skin.csv " FAST);
}

static int number(const char *sql)
{
	return (int)strtol(lab_query(sql), NULL, 10);
}

START_TEST(lost_contact_pauses_and_is_not_answered_with_a_worse_spider)
{
	const char *falls[] = { "t < 150 ? 12 : 4",
				"t < 150 ? 12 : t < 300 ? 12 - 0.07 * (t - 150) : 1.5" };

	for (size_t i = 0; i < COUNT_OF(falls); i++) {
		ck_assert_int_eq(run_skin(falls[i]).status, 3);
		lab_wait_for_event("signal", "contact_lost");
		lab_wait_for_event("pause", "signal: ");
		ck_assert_int_le(number("SELECT max(" INTENSITY ") FROM steps"), 2);
	}
}

START_TEST(a_signal_that_is_mostly_invalid_pauses_however_it_is_spread)
{
	ck_assert_int_eq(run_skin("t > 130 && t % 6.5 < 0.3 ? 0 : 5").status, 3);
	lab_wait_for_event("pause", "bad most of the time");
	ck_assert_int_le(number("SELECT sum(exposing) FROM seconds"), 35);
}

START_TEST(no_block_starts_at_the_stop_level)
{
	ck_assert_int_eq(run_skin("t < 60 ? 5 : t < 100 ? 5 + 0.4 * (t - 60) : 21").status, 3);
	lab_wait_for_event("pause", "level_limit");
	ck_assert_int_eq(number("SELECT count(*) FROM steps"), 0);
}

START_TEST(bayes_does_not_climb_to_the_worst_spider_for_a_target_out_of_reach)
{
	int worst = 0;

	run_ok(format("sed 's/\"rl\", \"rules\"/\"bayes\"/; /^analysis/,/^};/d' %s > bayes.cfg",
		      source_path("protocols/paper.cfg")));
	for (int seed = 1; seed <= 20; seed++) {
		run_ok("rm -rf study && spiderlab init study --protocol bayes.cfg");
		run_ok(format(
			"spiderlab run P1 --sensor sim:%s,rate=10 --seed %d --headless --speed max --study study",
			seed % 2 ? "typical" : "non-responder", seed));
		worst += number("SELECT max(spider = '222212') FROM steps");
		if (seed % 2 == 0)
			lab_wait_for_event("reach", "target 3 is out of reach");
	}
	ck_assert_int_le(worst, 2);
}

START_TEST(a_ceiling_that_the_sensor_cannot_measure_is_refused)
{
	write_skin("21");
	struct process amplifier =
		process_start("spiderlab emulate bitalino --play skin.csv --link amp");

	process_first_line(amplifier);
	struct lab lab = lab_open("", "bitalino:amp");

	wait_until(lab_is("check_signal", "passed") && lab_is("check_host", "passed"));
	lab_wait_for_words(lab.console, "measures only up to 24.95");
	run_fails("spiderlab ctl start --study study", 1,
		  "The top of the scale is 50 µS, but this sensor");
	run_fails("spiderlab ctl ceiling 30 --study study", 2, "to 24.95 µS");
	run_ok("spiderlab ctl ceiling 24 --study study");
	lab_expose(&lab);
	lab_close(&lab);
	run_fails(format("%s --headless --ceiling 30", lab_command("bitalino:amp", 1)), 2,
		  "to 24.95 micro");
	process_kill(amplifier, SIGTERM);
}

static struct process amplifier;

static struct tmux open_console(struct fake_host *host)
{
	const char *here = keep(realpath(".", NULL));

	return tmux_open(
		80, 24,
		format("%s run P1 --study %s/study --sensor lines:%s/amp --vr 127.0.0.1:%d",
		       build_path("spiderlab"), here, here, fake_host_port(host)));
}

/* A real session, at the first of its steps of half a second. */
static struct lab real_session(void)
{
	struct lab lab = { .host = fake_host_open(0, HOST_SOUND) };

	lab_recording = "study/sessions/P1/attempt-1.sqlite";
	write_skin("4");
	amplifier = process_start("spiderlab emulate --play skin.csv --link amp");
	process_first_line(amplifier);
	write_file(
		"real.cfg",
		"step_s = 0.5; conditions = [\"staircase\"]; questionnaires = [];\n"
		"stop = { hold_s = 2; unwatched_s = 60; };\n"
		"phases = ( { scene = \"relax\"; duration_s = 1; },\n"
		"  { scene = \"spider\"; targets = ( { level = 7; duration_s = 600; } ); } );\n");
	run_ok("spiderlab init study --protocol real.cfg");
	lab.console = open_console(lab.host);
	wait_until(lab_is("check_signal", "passed") && lab_is("check_host", "passed"));
	run_fails("spiderlab ctl start in a hurry --study study", 1, "No reason overrides consent");
	run_ok("spiderlab ctl consent --study study && spiderlab ctl start a test --study study");
	wait_until(fake_host_exposing(lab.host));
	ck_assert(!fake_host_show(lab.host, -1).dry_run);
	return lab;
}

static void finish(struct lab *lab)
{
	lab_close(lab);
	process_kill(amplifier, SIGTERM);
}

static int intensity(const struct lab *lab)
{
	return fake_host_show(lab->host, -1).attribute_sum;
}

START_TEST(the_spider_waits_for_a_rating_and_retreats_from_a_high_one)
{
	struct lab lab = real_session();

	wait_until(fake_host_ask_count(lab.host) >= 4);
	ck_assert(lab_is("rating_awaited", "true"));
	ck_assert_int_eq(intensity(&lab), 1);
	fake_host_rate(lab.host, 30);
	wait_until(intensity(&lab) >= 4);
	fake_host_rate(lab.host, 95);
	wait_until(intensity(&lab) == 0);
	int shows = fake_host_show_count(lab.host);

	wait_until(fake_host_show_count(lab.host) >= shows + 3);
	ck_assert(fake_host_exposing(lab.host) && intensity(&lab) == 0);

	/* A dip at every fourth step, which is before the hold is over. */
	wait_until((fake_host_rate(lab.host, fake_host_show_count(lab.host) % 4 ? 100 : 99),
		    !fake_host_exposing(lab.host)));
	lab_wait_for_event("stop", "suds_limit");
	run_fails("spiderlab ctl resume --study study", 1, "every spider is ruled out");
	run_ok("spiderlab ctl lift the slider had stuck --study study && spiderlab ctl resume --study study");
	lab_wait_for_event("deviation", "lift: the slider had stuck");
	finish(&lab);
}

START_TEST(nothing_as_bad_as_the_spider_of_a_stop_is_shown_again)
{
	struct lab lab = real_session();

	fake_host_rate(lab.host, 30);
	wait_until(intensity(&lab) >= 3);
	fake_host_send(lab.host, "{\"type\":\"stop\"}\n");
	wait_until(lab_is("state", "stopped"));
	lab_insist("resume");
	wait_until(fake_host_exposing(lab.host));
	fake_host_rate(lab.host, 30);
	wait_until((fake_host_rate(lab.host, 30),
		    number("SELECT count(*) FROM events WHERE which = 'barred'")));
	finish(&lab);
	ck_assert_int_eq(
		number("SELECT count(*) FROM steps, (SELECT step last, spider bar FROM steps WHERE result = 'broken' LIMIT 1)"
		       " WHERE step > last AND (SELECT min(substr(spider, value, 1) >= substr(bar, value, 1)) FROM generate_series(1, 6))"),
		0);
}

START_TEST(a_second_attempt_keeps_the_bar_of_a_stop)
{
	struct lab lab = real_session();

	run_ok("spiderlab ctl stop --study study && spiderlab ctl end --study study");
	wait_until(run("flock -n study/engine.lock true").status == 0);
	tmux_close(lab.console);
	fake_host_close(lab.host);
	lab.host = fake_host_open(0, HOST_SOUND);
	lab.console = open_console(lab.host);
	lab_wait_for_words(lab.console, "an earlier session of theirs had a stop");
	ck_assert(lab_is("attempt", "2") && lab_is("barring", "true"));
	finish(&lab);
}

START_TEST(a_dry_run_is_marked_for_the_host_and_is_not_for_participants)
{
	struct fake_host *host = fake_host_open(0, HOST_SOUND);
	const char *devices =
		format("--study study --sensor sim --vr 127.0.0.1:%d", fake_host_port(host));

	lab_make_study();
	run_ok("spiderlab screen P1 --total 120 --study study");
	run_fails(format("spiderlab run p1 %s --headless --dry-run", devices), 2,
		  "P1 is an enrolled participant");
	struct tmux console =
		tmux_open(120, 24, format("%s", lab_command("sim", fake_host_port(host))));

	tmux_wait_for(console, "P1 was excluded at screening");
	tmux_close(console);
	ck_assert_int_eq(fake_host_show_count(host), 0);
	struct process rehearsal =
		process_start(format("spiderlab run test %s --headless", devices));

	wait_until(fake_host_exposing(host));
	ck_assert(fake_host_show(host, 0).dry_run && fake_host_show(host, -1).dry_run);
	process_kill(rehearsal, SIGINT);
	fake_host_close(host);
}

START_TEST(a_simulated_sensor_in_capitals_does_not_take_the_studys_host)
{
	struct fake_host *host = fake_host_open(0, HOST_SOUND);

	run_ok(format(
		"spiderlab init study && sed -i 's/^host = .*/host = \"127.0.0.1:%d\";/' study/study.cfg && grep -q '^host = .127' study/study.cfg",
		fake_host_port(host)));
	run_ok("spiderlab run P1 --sensor SIM " FAST);
	ck_assert_int_eq(fake_host_show_count(host), 0);
	fake_host_close(host);
}

START_TEST(check_warns_of_a_protocol_that_cannot_work)
{
	write_file(
		"odd.cfg",
		"stop = { level = 6; }; phases = ( { scene = \"relax\"; duration_s = 2; },"
		"{ scene = \"spider\"; suds = false; targets = ( { level = 8; duration_s = 20; } ); } );");
	const char *warnings = run("spiderlab check odd.cfg").err;

	assert_contains(warnings, "the baseline lasts 2 s");
	assert_contains(warnings, "aims at level 8, but level 6 stops the exposure");
	assert_contains(warnings, "phase 2 collects no SUDs");
	ck_assert_str_eq(run(format("spiderlab check %s", source_path("protocols/paper.cfg"))).err,
			 "");
}

TEST_SUITE("afraid", lost_contact_pauses_and_is_not_answered_with_a_worse_spider,
	   a_signal_that_is_mostly_invalid_pauses_however_it_is_spread,
	   no_block_starts_at_the_stop_level,
	   bayes_does_not_climb_to_the_worst_spider_for_a_target_out_of_reach,
	   a_ceiling_that_the_sensor_cannot_measure_is_refused,
	   the_spider_waits_for_a_rating_and_retreats_from_a_high_one,
	   nothing_as_bad_as_the_spider_of_a_stop_is_shown_again,
	   a_second_attempt_keeps_the_bar_of_a_stop,
	   a_dry_run_is_marked_for_the_host_and_is_not_for_participants,
	   a_simulated_sensor_in_capitals_does_not_take_the_studys_host,
	   check_warns_of_a_protocol_that_cannot_work)
