/* What a participant sees and presses in the terminal host and in Unity, with the real engine. */
#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/vr/words.h"
#include "tests/support/lab.h"
#include "tests/vr/caller.h"
#include "tests/vr/invitation.h"

#include <stdio.h>

static struct {
	bool in_unity;
	int port;
	struct tmux terminal, console;
} seat;

static const char *screen(void)
{
	return seat.in_unity ? read_file("screen") : tmux_screen(seat.terminal);
}

static void see(const char *text)
{
	int64_t give_up_ns = clock_now_ns() + PATIENCE_NS;

	for (const char *seen; !strstr(seen = screen(), text);)
		ck_assert_msg(wait_a_moment(give_up_ns), "no \"%s\" in:\n%.3800s", text, seen);
}

static void see_rating(int suds)
{
	see(format("<question>  %d\n", suds));
}

static void see_invitation(int suds)
{
	see("<ask>");
	see(format(">  %d\n", suds));
}

static void press(const char *keys)
{
	struct error err;

	if (!seat.in_unity) {
		tmux_press(seat.terminal, keys);
		return;
	}
	assert_ok(file_write_text("press", keys, &err));
	wait_until(!file_exists("press"));
}

/* A translation in which each text is its own key, as in "<not_rated>". */
static void translate(void)
{
	struct error err;
	json_t *words, *text;
	const char *file = "version = 1;\n", *key;

	setenv("SPIDERLAB_DATA", source_path("share"), true);
	assert_ok((words = words_load(NULL, &err)));
	unsetenv("SPIDERLAB_DATA");
	json_object_foreach(words, key, text)
		file = format("%s%s = \"<%s>\";\n", file, key, key);
	write_file("study/" WORDS_FILE, file);
	json_decref(words);
}

static const char *unity_command(int port)
{
	write_file("screen", "");
	run_ok(format("mcs -warnaserror -r:System.Runtime.Serialization -r:System.Xml.Linq "
		      "-out:Editor.exe %s %s/*.cs",
		      source_path("tests/vr/Editor.cs"), source_path("share/unity")));
	return format("mono Editor.exe %d", port);
}

/* The study is there already. */
static void sit_down(bool in_unity)
{
	seat.in_unity = in_unity;
	seat.port = free_port();
	if (in_unity) {
		process_start(unity_command(seat.port));
	} else {
		translate();
		seat.terminal = tmux_open(
			80, 24,
			format("cd study; spiderlab host --listen 127.0.0.1:%d", seat.port));
	}
	see("<waiting>");
}

static void start_console(void)
{
	seat.console = tmux_open(80, 24, lab_command("sim", seat.port));
	see("<teach_rating>");
}

static void leave(void)
{
	while (run("spiderlab ctl end --study study").status == 0)
		continue;
	wait_until(run("flock -n study/engine.lock true").status == 0);
	see("<end>");
	tmux_close(seat.console);
	if (!seat.in_unity)
		tmux_close(seat.terminal);
}

static int stops_recorded(void)
{
	return (int)strtol(lab_query("SELECT count(*) FROM inputs WHERE kind = 'participant-stop'"),
			   NULL, 10);
}

static void teaches_and_tells_each_calm_apart(bool in_unity)
{
	write_file(
		"lab.cfg",
		"conditions = [\"rules\"]; questionnaires = [\"ssq\"];\n"
		"phases = ( { scene = \"relax\"; duration_s = 600; baseline = true; suds = true; },\n"
		"  { scene = \"spider\"; targets = ( { level = 7; duration_s = 600; } ); } );\n");
	run_ok("spiderlab init study --protocol lab.cfg");
	sit_down(in_unity);
	press("Space"); /* before there is a console */
	start_console();
	see("<dry_run>");
	see("<practice_rating>");
	see("(<not_rated>)");
	press("Right");
	see_rating(5);
	see("<practice_stop>");
	press("Space");
	see("<practice_done>");
	see_rating(5);

	lab_insist("start");
	see("<rest>");
	see("(<not_rated>)");
	ck_assert(lab_is("suds", "null"));
	press("Enter"); /* there is no rating to confirm */
	press("Right");
	wait_until(lab_is("suds", "5"));
	see_rating(5);

	press("Escape [O");
	see("<no_focus>");
	press("Escape [I");
	wait_until(!strstr(screen(), "<no_focus>"));
	lab_insist("pause");
	see("<pause>");
	leave();
	ck_assert_int_eq(stops_recorded(), 1);
	ck_assert_str_eq(lab_query("SELECT group_concat(number) FROM events WHERE event = 'suds'"),
			 "5,5\n");
}

static void expose(const char *request)
{
	lab_insist(request);
	see(" spider ");
}

static void shows_what_is_recorded_and_stops_once(bool in_unity)
{
	const int presses = 10;

	lab_make_study();
	sit_down(in_unity);
	start_console();
	expose("start");
	lab_insist("suds 60");
	see_rating(60);
	lab_insist("pause");
	see("<pause>");
	expose("resume");
	see_rating(60);
	press("Right");
	wait_until(lab_is("suds", "65"));
	see_rating(65);

	for (int i = 0; i < presses; i++) {
		press("Space");
		see("<stop>");
		wait_until(lab_is("state", "stopped"));
		run("spiderlab ctl lift rehearsal --study study");
		expose("resume");
		see("(<not_rated>)");
		if (!in_unity)
			see("the session goes on");
	}
	leave();
	ck_assert_int_eq(stops_recorded(), presses);
}

static void shows_an_invitation_until_it_is_answered(bool in_unity)
{
	run_ok("spiderlab init study");
	run_ok("sed -i /^token/d study/study.cfg");
	sit_down(in_unity);
	struct caller console = caller_link(format("127.0.0.1:%d", seat.port));

	caller_say(console, SPIDER(2) "\n{'type':'ask'}");
	assert_hears(console, "'seq':2");
	see("<question>");
	ck_assert(!strstr(screen(), "<ask>"));
	caller_say(console, "{'type':'rating','value':85,'after':0}\n{'type':'ask'}");
	see_invitation(85);
	press("Enter");
	assert_hears(console, "{'type':'suds','value':85}");
	wait_until(!strstr(screen(), "<ask>"));

	/* This rating crossed the participant's on the wire. */
	caller_say(console, "{'type':'rating','value':20,'after':0}\n{'type':'ask'}");
	see_invitation(85);
	if (in_unity)
		see("\n3 pulses");
	caller_say(console, "{'type':'show','seq':3,'scene':'relax','reason':'forms'}");
	see("<forms>");
	caller_close(console);
	see("<waiting>");
	if (!in_unity)
		tmux_close(seat.terminal);
}

static void one_press_answers_the_engines_invitation(bool in_unity)
{
	invitation_make_study();
	sit_down(in_unity);
	start_console();
	expose("start");
	lab_insist("suds 40");
	see_invitation(40);
	/* The same rating, spoken, answers it. The next may come before we have looked. */
	wait_until((lab_insist("suds 40"),
		    strstr(screen(), "<question>  40") && !strstr(screen(), "<ask>")));
	see_invitation(40);
	ck_assert(strstr(screen(), " spider ") && (in_unity || strstr(screen(), "<monitor_stop>")));
	tmux_wait_for(seat.console, "Ask aloud");
	press("Enter");
	invitation_wait_for_confirmation(40);
	leave();
}

START_TEST(terminal_answers_the_engines_invitation)
{
	one_press_answers_the_engines_invitation(false);
}

START_TEST(unity_answers_the_engines_invitation)
{
	one_press_answers_the_engines_invitation(true);
}

START_TEST(terminal_teaches_and_tells_each_calm_apart)
{
	teaches_and_tells_each_calm_apart(false);
}

START_TEST(unity_teaches_and_tells_each_calm_apart)
{
	teaches_and_tells_each_calm_apart(true);
}

START_TEST(terminal_shows_what_is_recorded_and_stops_once)
{
	shows_what_is_recorded_and_stops_once(false);
}

START_TEST(unity_shows_what_is_recorded_and_stops_once)
{
	shows_what_is_recorded_and_stops_once(true);
}

START_TEST(terminal_shows_an_invitation_until_it_is_answered)
{
	shows_an_invitation_until_it_is_answered(false);
}

START_TEST(unity_shows_an_invitation_until_it_is_answered)
{
	shows_an_invitation_until_it_is_answered(true);
}

/* Each invitation starts the pulse again from nothing, so it is given time to spread. */
static bool pulse_is_seen(struct caller console)
{
	int64_t give_up_ns = clock_now_ns() + SECOND_NS;

	caller_say(console, "{'type':'ask'}");
	while (!strstr(screen(), "░"))
		if (!wait_a_moment(give_up_ns))
			return false;
	return true;
}

START_TEST(terminal_pulses_at_an_invitation_and_stops_from_its_help)
{
	run_ok("spiderlab init study");
	run_ok("sed -i /^token/d study/study.cfg");
	sit_down(false);
	struct caller console = caller_link(format("127.0.0.1:%d", seat.port));

	caller_say(console, SPIDER(2));
	assert_hears(console, "'seq':2");
	see("<question>");
	ck_assert(!strstr(screen(), "░"));
	/* A pulse may be over before we have looked. */
	wait_until(pulse_is_seen(console));
	wait_until(!strstr(screen(), "░"));
	press("'?'");
	see("<host_about>");
	press("Space");
	assert_hears(console, "{'type':'stop'}");
	tmux_wait_until_gone(seat.terminal, "<host_about>");
	caller_close(console);
	tmux_close(seat.terminal);
}

START_TEST(too_many_values_fail_the_checkup_and_preflight)
{
	const char *lacking = "4 values of \"largeness\" (it has 3)";

	write_file(
		"lab.cfg",
		"conditions = [\"rl\"];\n"
		"phases = ( { scene = \"relax\"; duration_s = 60; },\n"
		"  { scene = \"spider\"; targets = ( { level = 7; duration_s = 60; } ); } );\n"
		"attributes = ( { name = \"largeness\"; values = [\"s\", \"m\", \"l\", \"xl\"]; } );\n");
	run_ok("spiderlab init study --protocol lab.cfg");
	run_fails("env -C study spiderlab scene", 2, lacking);
	sit_down(true);
	struct result checkup =
		run(format("env -C study spiderlab host --check 127.0.0.1:%d", seat.port));

	ck_assert_int_eq(checkup.status, 1);
	assert_contains(checkup.out, lacking);
	seat.console = tmux_open(80, 24, lab_command("sim", seat.port));
	lab_wait_for_words(seat.console, "cannot show 4 values");
	run_fails("spiderlab ctl start --study study", 1, "VR app");
	run_ok("spiderlab ctl end --study study");
	tmux_close(seat.console);
}

START_TEST(unity_says_why_it_cannot_listen)
{
	struct process other = process_start("spiderlab host --listen 127.0.0.1:0");
	int port = (int)strtol(strchr(host_address(other), ':') + 1, NULL, 10);
	struct process unity = process_start(unity_command(port));

	wait_until(strstr(read_file(unity.err_path), "Close the other VR app"));
}

START_TEST(a_translation_may_leave_keys_out_but_not_be_wrong)
{
	const struct {
		const char *file, *error;
	} bad[] = {
		{ "version = 1;\nwaitng = \"x\";",
		  ":2: unknown key \"waitng\"; did you mean \"waiting\"" },
		{ "version = 1; names = ( [\"black\"] );", "names is a list of pairs" },
		{ "waiting = \"x\";", "version is missing" },
		{ "version = 2;", "version is 2" },
		{ "version = 1; stop = 3;", "stop must be text" },
		{ "version = 1; stop = \" \";", "stop is empty" },
		{ "version = 1; stop = \"gest\xf6ppt\";", "save the file as UTF-8" },
		{ format("version = 1; stop = \"x%*s\";", WORDS_TEXT_LIMIT, ""), "would not fit" },
	};

	run_ok("spiderlab init study");
	for (size_t i = 0; i < COUNT_OF(bad); i++) {
		write_file("study/" WORDS_FILE, bad[i].file);
		struct tmux terminal = tmux_open(200, 24, "spiderlab host --study study");

		assert_contains(tmux_wait_for(terminal, "[exit 2]"), bad[i].error);
		tmux_close(terminal);
	}
	write_file(
		"study/" WORDS_FILE,
		"version = 1; waiting = \"Gleich geht’s los\\x1b[2J\";"
		"host_quit = \"Ende\"; names = ( [\"relax\", \"Ruhe\"] ); form = { next = \"Weiter\"; };");
	struct tmux terminal =
		tmux_open(80, 24, "spiderlab host --study study --listen 127.0.0.1:0");

	assert_contains(tmux_wait_for(terminal, "Gleich geht’s los?[2J"), "Space");
	assert_contains(tmux_screen(terminal), "q Ende");
	assert_contains(tmux_screen(terminal), "Ruhe");
	tmux_close(terminal);
}

TEST_SUITE("vr participant", terminal_teaches_and_tells_each_calm_apart,
	   terminal_pulses_at_an_invitation_and_stops_from_its_help,
	   unity_teaches_and_tells_each_calm_apart, terminal_shows_what_is_recorded_and_stops_once,
	   unity_shows_what_is_recorded_and_stops_once,
	   terminal_shows_an_invitation_until_it_is_answered,
	   unity_shows_an_invitation_until_it_is_answered, terminal_answers_the_engines_invitation,
	   unity_answers_the_engines_invitation, too_many_values_fail_the_checkup_and_preflight,
	   unity_says_why_it_cannot_listen, a_translation_may_leave_keys_out_but_not_be_wrong)
