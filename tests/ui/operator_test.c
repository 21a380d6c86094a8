/* What can go wrong at the operator's end, against the real program on real ptys. */
#include "tests/support/lab.h"
#include "ui/live/audience.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static pid_t console_pid(struct tmux console)
{
	const char *shell = run_ok(format("%s display-message -p '#{pane_pid}'", console.client));

	return (pid_t)strtol(run_ok(format("pgrep -P %s", shell)), NULL, 10);
}

static void stop_by_key(struct lab *lab, struct tmux console)
{
	tmux_press(console, "C-c");
	wait_until(!fake_host_exposing(lab->host));
	tmux_wait_for(console, "STOPPED");
	lab_wait_for_event("stop", "operator");
}

static void resume(struct lab *lab)
{
	lab_insist("resume");
	wait_until(fake_host_exposing(lab->host));
	tmux_wait_for(lab->console, "RUNNING");
}

START_TEST(a_frozen_terminal_pauses_the_exposure)
{
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	kill(lab.console.server.pid, SIGSTOP);
	wait_until(!fake_host_exposing(lab.host));
	lab_wait_for_event("pause", "unwatched");
	kill(lab.console.server.pid, SIGCONT);
	tmux_wait_for(lab.console, "Paused because nobody was watching");
	resume(&lab);
	lab_close(&lab);
}
END_TEST

START_TEST(flow_control_suspension_and_a_tiny_window_do_no_harm)
{
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	tmux_press(lab.console, "C-s C-z c");
	kill(console_pid(lab.console), SIGTSTP);
	tmux_wait_for(lab.console, "marker cough");
	tmux_resize(lab.console, 20, 5);
	tmux_wait_for(lab.console, " DRY RUN\nlevel");
	ck_assert(fake_host_exposing(lab.host));
	stop_by_key(&lab, lab.console);
	tmux_wait_for(lab.console, "relax confirmed");
	lab_close(&lab);
}
END_TEST

START_TEST(the_stop_key_works_on_every_screen)
{
	static const char *const screens[][2] = {
		{ "?", "Mark a cough" },
		{ "l", "Events" },
		{ "e", "(y/n)" },
		{ "n a b", "Note: ab" },
	};
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	for (size_t i = 0; i < sizeof screens / sizeof *screens; i++) {
		tmux_press(lab.console, screens[i][0]);
		tmux_wait_for(lab.console, screens[i][1]);
		stop_by_key(&lab, lab.console);
		resume(&lab);
	}
	tmux_press(lab.console, "Enter");
	lab_wait_for_event("note", "ab");
	tmux_press(lab.console, "e y");
	tmux_wait_for(lab.console, "hand over the keyboard");
	tmux_press(lab.console, "Enter");
	tmux_wait_until_gone(lab.console, "Ctrl-C Stop  Enter Begin  s Skip");
	wait_until(!fake_host_exposing(lab.host));
	int shows = fake_host_show_count(lab.host);

	tmux_press(lab.console, "C-c");
	wait_until(fake_host_show_count(lab.host) > shows);
	lab_close(&lab);
}
END_TEST

START_TEST(a_second_console_sees_the_history_and_can_stop)
{
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	run_ok("spiderlab ctl note --study study \"$(printf 'a\\033]2;title\\007\\033[2Jb')\"");
	struct tmux second = tmux_open(80, 24, "spiderlab attach --study study");

	tmux_wait_for(lab.console, "2 consoles");
	tmux_press(second, "l");
	assert_contains(tmux_wait_for(second, "a?]2;title??[2Jb"), "0:00 phase       1 relax");
	kill(console_pid(lab.console), SIGTERM);
	tmux_wait_for(lab.console, "[exit 0]");
	ck_assert(fake_host_exposing(lab.host));
	stop_by_key(&lab, second);
	tmux_close(lab.console);
	lab.console = second;
	lab_close(&lab);
}
END_TEST

START_TEST(a_frozen_engine_is_told)
{
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	pid_t engine = (pid_t)strtol(lab_status("pid"), NULL, 10);

	kill(engine, SIGSTOP);
	tmux_wait_for(lab.console, "The engine has said nothing");
	tmux_press(lab.console, "p");
	tmux_wait_for(lab.console, "The engine does not answer");
	kill(engine, SIGCONT);
	tmux_wait_until_gone(lab.console, "The engine has said nothing");
	lab_close(&lab);
}
END_TEST

START_TEST(tmux_without_a_client_is_no_audience)
{
	struct tmux inner = tmux_open(80, 24, "printenv TMUX");
	struct audience audience;

	tmux_wait_for(inner, "[exit 0]");
	setenv("TMUX", strtok(keep(strdup(tmux_screen(inner))), "\n"), true);
	setenv("TMUX_PANE", "%0", true);
	audience_open(&audience, true);
	wait_until(!audience_is_present(&audience, clock_now_ns()));
	struct tmux outer = tmux_open(80, 24, format("TMUX= %s attach", inner.client));

	wait_until(audience_is_present(&audience, clock_now_ns()));
	tmux_close(outer);
	wait_until(!audience_is_present(&audience, clock_now_ns()));
	audience_close(&audience);
	tmux_close(inner);
}
END_TEST

START_TEST(a_replay_seeks_both_ways)
{
	run_ok("spiderlab init study && spiderlab run P1 --study study --sensor sim --headless "
	       "--speed max --seed 1");
	struct tmux replay = tmux_open(80, 24, "spiderlab replay P1 --study study");

	tmux_wait_for(replay, "REPLAY");
	tmux_press(replay, "Space Home NPage NPage NPage");
	assert_contains(tmux_wait_for(replay, "3:00 of 15:20"), "2/5 spider");
	tmux_press(replay, "PPage PPage Left");
	assert_contains(tmux_wait_for(replay, "0:50 of 15:20"), "1/5 baseline");
	tmux_press(replay, "End Left + + + + Space");
	tmux_wait_for(replay, "15:20 of 15:20");
	tmux_press(replay, "q");
	tmux_wait_for(replay, "[exit 0]");
	tmux_close(replay);
}
END_TEST

TEST_SUITE("operator", a_frozen_terminal_pauses_the_exposure,
	   flow_control_suspension_and_a_tiny_window_do_no_harm, the_stop_key_works_on_every_screen,
	   a_second_console_sees_the_history_and_can_stop, a_frozen_engine_is_told,
	   tmux_without_a_client_is_no_audience, a_replay_seeks_both_ways)
