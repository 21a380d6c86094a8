/* What the console shows in each state, at each size and in each locale. */
#include "tests/ui/desk.h"

START_TEST(preflight_says_how_to_pass_each_check)
{
	struct desk *desk = desk_open("rl", false, "C.UTF-8");

	assert_shows(desk, "5 checks to do", "○ Consent        Press c", "✓ VR app",
		     "No published wording for ssq", "x Scale", "o Override",
		     "SUDs: subjective units of distress", "EDA: electrodermal");
	ck_assert(!strstr(desk_look(desk), "DRY RUN"));
	desk_type(desk, "o");
	assert_shows(desk, "no override can replace it");
	desk_type(desk, "cb\r");
	assert_shows(desk, "✓ Consent", "Ask for a deep breath now",
		     "These checks have not passed: eligibility");
	desk_type(desk, "o" YES "opilot\r");
	assert_shows(desk, "without these checks: Eligibility, Deep breath, SUDs slider, Stop.",
		     "Reason: pilot", "Press Ctrl-Y");
	ck_assert_int_eq(desk->view.status.state, STATE_PREFLIGHT);
	desk_type(desk, YES);
	assert_shows(desk, "RUNNING", "1/2 baseline", "1:00 left · 4:20 in all");
	desk_close(desk);
}

START_TEST(a_block_is_readable_at_a_glance)
{
	struct desk *desk = desk_exposing("rules", "C.UTF-8");
	const struct status *status = &desk->view.status;

	assert_shows(desk, "DRY RUN", "2/2 spider · rules · target 3", "2:35 left", "rules 3→7",
		     format("%.2f µS  level %.1f", status->signal.scl_us, status->level),
		     format("target 3 = %.2f µS", status_level_us(status, 3)), "target 30", "─▲─",
		     "next in 15 s", "locomotion",
		     format("match %.2f", desk->view.history.steps.items[1].reward), "✓ Sensor",
		     "✓ VR app 12 ms", "✓ Recording saved", "Ctrl-C Stop", "? Help");
	screen_resize(desk->screen, 160, 45);
	assert_shows(desk, "┌ Decisions", "┌ Events", "┌ SUDs");
	screen_resize(desk->screen, 20, 5);
	assert_shows(desk, "RUNNING", "DRY RUN", "level", "Ctrl-C Stop");
	desk_close(desk);
}

START_TEST(the_c_locale_loses_nothing)
{
	struct desk *desk = desk_exposing("rules", "C");

	assert_shows(desk, "SCL: skin conductance level, uS", "rules 3>7", "target 3 = ", "-^-",
		     "+ Sensor");
	ck_assert_str_eq(strchr(desk_look(desk), '?'), "? Help\n");
	desk_close(desk);
}

START_TEST(the_state_and_the_stop_key_show_at_every_size)
{
	static const char *const keys[] = { "", "?", "l", "\033n", "\033p", "r", YES };
	struct desk *desk = desk_exposing("bayes", "C.UTF-8");

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		desk_type(desk, keys[i]);
		for (int rows = 1; rows < 50; rows += 1 + rows / 8) {
			for (int columns = 1; columns < 150; columns += 9) {
				screen_resize(desk->screen, columns, rows);
				const char *text = desk_look(desk);

				if (columns < 19 || rows < 3)
					continue;
				assert_contains(text,
						view_is_halted(&desk->view) ? "PAUSED" : "RUNNING");
				assert_contains(text, "Ctrl-C Stop");
			}
		}
	}
	desk_close(desk);
}

START_TEST(faults_are_loud_on_every_page)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");

	desk->rig->level_us = NAN;
	desk_wait(desk, 6);
	assert_shows(desk, "Bad signal: no data from the sensor", "Check the amplifier", " s old",
		     "✗ Sensor silent");
	desk_type(desk, "?");
	desk_tell(desk, INPUT_SLIDER, 95);
	assert_shows(desk, "SUDs ARE AT 95", "┌ Help");
	desk->rig->host_acknowledges = false;
	desk_tell(desk, INPUT_STOP, 0);
	assert_shows(desk, "Stopped by the operator", "Waiting for the VR app");
	desk_tell(desk, INPUT_OVERDUE, 0);
	assert_shows(desk, "TAKE THE HEADSET OFF");
	screen_resize(desk->screen, 20, 5);
	controls_note_stop(&desk->controls, desk->rig->now_ns);
	controls_update(&desk->controls, desk->rig->now_ns);
	assert_shows(desk, "STOPPED", "TAKE THE HEADSET OFF");
	screen_resize(desk->screen, 80, 24);
	desk->rig->host_acknowledges = true;
	desk_wait(desk, 1);
	assert_shows(desk, "confirmed the relax scene");
	desk_close(desk);
}

START_TEST(what_a_stop_rules_out_is_logged_in_words)
{
	struct desk *desk = desk_exposing("manual", "C.UTF-8");

	desk_press(desk, PRESS_RIGHT);
	desk_wait(desk, 20);
	desk_tell(desk, INPUT_PARTICIPANT_STOP, 0);
	desk_type(desk, "l");
	assert_shows(desk, " ruled out ", "every spider with at least locomotion walking");
	desk_close(desk);
}

START_TEST(the_pause_box_follows_what_has_been_fixed)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");

	desk->rig->level_us = NAN;
	desk_wait(desk, 12);
	assert_shows(desk, "│ The signal is bad");
	desk->rig->level_us = 5;
	desk_wait(desk, 10);
	assert_shows(desk, "│ The signal is good");
	desk_type(desk, "r" YES);
	desk->view.health.disk.good = false;
	desk_tell(desk, INPUT_DISK, false);
	assert_shows(desk, "│ The recording is not being saved");
	desk->view.health.disk.good = true;
	desk_tell(desk, INPUT_DISK, true);
	assert_shows(desk, "│ The recording is being saved again");
	desk_close(desk);
}

START_TEST(the_end_leads_to_the_hand_over)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");

	desk_type(desk, "e" YES);
	desk_wait(desk, 1);
	assert_shows(desk, "The session ended early.", "Take the headset off",
		     "No published wording for ssq");
	ck_assert(!strstr(desk_look(desk), "3→7"));
	ck_assert_int_eq(desk_press(desk, PRESS_ENTER).kind, ACTION_GIVE_FORMS);
	desk_type(desk, "s" YES);
	ck_assert_int_eq(desk->view.status.state, STATE_DONE);
	desk_close(desk);
}

TEST_SUITE("layout", preflight_says_how_to_pass_each_check, a_block_is_readable_at_a_glance,
	   the_c_locale_loses_nothing, the_state_and_the_stop_key_show_at_every_size,
	   faults_are_loud_on_every_page, what_a_stop_rules_out_is_logged_in_words,
	   the_pause_box_follows_what_has_been_fixed, the_end_leads_to_the_hand_over)
