#include "src/base/memory.h"
#include "src/session/markers.h"
#include "tests/lab/box.h"
#include "tests/support/lab.h"

#include <string.h>

static struct fake_box box;

static void make_study(void)
{
	lab_make_study();
	run_ok("sed -i \"s|^trigger.*|trigger = \\\"$PWD/box\\\";|\" study/study.cfg");
}

static struct lab open_lab(void)
{
	struct lab lab = { .host = fake_host_open(free_port(), HOST_SOUND) };

	lab.console = tmux_open(80, 24,
				format("env LD_PRELOAD=%s %s", build_path("tests/ptyshim.so"),
				       lab_command("sim", fake_host_port(lab.host))));
	wait_until(lab_is("consoles", "1"));
	return lab;
}

/* Those with this `trigger_in_doubt`, which is the last column and two after them. */
static const char *exported_codes(const char *separator, const char *path, int in_doubt)
{
	return run_ok(format("awk -F '%s' '$NF == \"%d\" { print $(NF - 2) }' %s | sort", separator,
			     in_doubt, path));
}

START_TEST(the_box_gets_each_event_and_the_export_has_the_same_codes)
{
	box_plug_in(&box);
	make_study();
	struct lab lab = open_lab();

	tmux_wait_for(lab.console, "✓ Trigger box");
	lab_expose(&lab);
	tmux_wait_for(lab.console, "✓ Triggers");
	wait_until(strstr(box_codes(&box), "1 51 5 52 6 "));
	fake_host_rate(lab.host, 35);
	wait_until(strstr(box_codes(&box), " 135 "));
	lab_insist("mark cough");
	wait_until(strstr(box_codes(&box), " 22 "));
	lab_insist("stop");
	wait_until(strstr(box_codes(&box), " 10 5 "));
	lab_close(&lab);
	assert_contains(box_codes(&box), " 2 ");

	const char *sent = run_ok(format("printf '%%s\\n' %s | sort", box_codes(&box)));

	run_ok("spiderlab export --dry-runs --study study --out csv");
	run_ok("spiderlab export --dry-runs --study study --out bids --format bids");
	ck_assert_str_eq(exported_codes(",", "csv/events.csv", 0), sent);
	ck_assert_str_eq(exported_codes("\t", "bids/sub-*/beh/*_events.tsv", 0), sent);
}

START_TEST(a_lost_box_is_shown_and_logged_and_holds_nothing_up)
{
	make_study();
	struct lab lab = open_lab();

	tmux_wait_for(lab.console, "✗ Trigger box");
	box_plug_in(&box);
	lab_wait_for_event("warning", "trigger box: it works again");
	lab_expose(&lab);
	box_unplug(&box);
	lab_wait_for_words(lab.console, "was unplugged");
	tmux_wait_for(lab.console, "✗ Triggers");
	lab_wait_for_event("warning", "was unplugged");
	box_plug_in(&box);
	tmux_wait_for(lab.console, "✓ Triggers");

	box_block(&box, true);
	lab_wait_for_event("warning", "takes no more bytes");
	int shows = fake_host_show_count(lab.host);

	wait_until(fake_host_show_count(lab.host) >= shows + 2);
	ck_assert(lab_is("state", "running"));
	lab_insist("stop");
	wait_until(!fake_host_exposing(lab.host));
	lab_close(&lab);
	run_ok("spiderlab export --dry-runs --study study --out csv");
	run_ok("spiderlab export --dry-runs --study study --out bids --format bids");
	assert_contains(format("\n%s", exported_codes(",", "csv/events.csv", 1)), "\n10\n");
	assert_contains(format("\n%s", exported_codes("\t", "bids/sub-*/beh/*_events.tsv", 1)),
			"\n10\n");
}

START_TEST(codes_are_in_doubt_from_just_before_a_fault_until_it_is_over)
{
	struct event events[] = {
		{ 3 * SECOND_NS, EVENT_WARNING, .text = "trigger box: box was unplugged" },
		{ 6 * SECOND_NS, EVENT_WARNING, .text = "trigger box: it works again" },
		{ 8 * SECOND_NS, EVENT_NOTE, .text = "trigger box: a note is no warning" },
		{ 9 * SECOND_NS, EVENT_WARNING, .text = "Lab Streaming Layer: lost" },
		{ 12 * SECOND_NS, EVENT_WARNING, .text = "trigger box: codes came faster than" },
	};
	struct history history = { .events = { events, COUNT_OF(events) } };
	struct trigger_watch watch = { 0 };
	char doubts[21] = "";

	for (int second = 0; second < 20; second++)
		doubts[second] = trigger_in_doubt(&watch, &history, second * SECOND_NS) ? '?' : '.';
	ck_assert_str_eq(doubts, "..?????....???????..");
}

START_TEST(a_real_session_is_refused_without_its_box)
{
	make_study();
	struct tmux console = tmux_open(
		80, 24,
		format("%s run P1 --study %s/study --sensor tcp:127.0.0.1:%d --vr 127.0.0.1:%d",
		       build_path("spiderlab"), keep(realpath(".", NULL)), free_port(),
		       free_port()));

	lab_wait_for_words(console, "take trigger out of study.cfg [exit 1]");
	tmux_close(console);
}

START_TEST(a_box_on_a_sensors_port_is_refused_as_that)
{
	static const char *const cases[][2] = {
		{ "--sensor lines:amp", "the port of the skin conductance sensor" },
		{ "--sensor sim --heart lines:amp", "the port of the heart sensor" },
	};

	box_plug_in(&box);
	make_study();
	run_ok("ln -s box amp");
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct result result = run(format(
			"spiderlab run T --study study --vr sim --headless %s", cases[i][0]));

		ck_assert_int_eq(result.status, EXIT_BAD_INPUT);
		assert_contains(result.err, cases[i][1]);
	}
}

START_TEST(a_virtual_clock_sends_nothing)
{
	box_plug_in(&box);
	make_study();
	run_ok("spiderlab run T --study study --sensor sim --headless --speed max || true");
	run_ok("test -f study/dry-runs/T/attempt-1.sqlite");
	box_codes(&box);
	ck_assert_int_eq(box.count, 0);
}

static const char *mark(struct marker_reader *reader, struct event event)
{
	struct marker marker = marker_read(reader, &event);

	return format("%d %s", marker.code, marker.text);
}

START_TEST(a_picture_is_marked_once_when_the_host_confirms_it)
{
	struct marker_reader reader = { 0 };

	ck_assert_str_eq(mark(&reader, (struct event){ 0, EVENT_SHOW, 0, 7, .text = "spider 120" }),
			 "0 ");
	mark(&reader, (struct event){ 0, EVENT_SHOW, 0, 8, .text = "relax" });
	ck_assert_str_eq(mark(&reader, (struct event){ 0, EVENT_SHOWN, 0, 7 }),
			 "6 shown spider 120");
	ck_assert_str_eq(mark(&reader, (struct event){ 0, EVENT_SHOWN, 0, 7 }), "0 ");
	ck_assert_str_eq(mark(&reader, (struct event){ 0, EVENT_SHOWN, 0, 8 }), "5 shown relax");
}

START_TEST(no_marker_holds_typed_words_or_a_condition)
{
	for (enum event_kind kind = 0; kind < EVENT_COUNT; kind++)
		for (int which = 0;
		     kind != EVENT_PHASE && (!which || event_which_name(kind, which)); which++)
			ck_assert(
				!strstr(mark(&(struct marker_reader){ 0 },
					     (struct event){ 0, kind, which, 1, .text = "secret" }),
					"secret"));
	assert_contains(marker_legend(), "6 shown stimulus, 10 stop operator");
	assert_contains(marker_legend(), "100 + N rating N");
}

TEST_SUITE("a session with a trigger box",
	   the_box_gets_each_event_and_the_export_has_the_same_codes,
	   a_lost_box_is_shown_and_logged_and_holds_nothing_up,
	   a_real_session_is_refused_without_its_box, a_box_on_a_sensors_port_is_refused_as_that,
	   codes_are_in_doubt_from_just_before_a_fault_until_it_is_over,
	   a_virtual_clock_sends_nothing, a_picture_is_marked_once_when_the_host_confirms_it,
	   no_marker_holds_typed_words_or_a_condition)
