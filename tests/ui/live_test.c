/* The console's screens and keys, over a real session on a virtual clock. */
#include "tests/support/rig.h"
#include "tests/ui/screen.h"
#include "ui/live/controls.h"

struct desk {
	struct rig *rig;
	struct screen screen;
	struct view view;
	struct display display;
	struct controls controls;
};

static void follow(struct desk *desk)
{
	desk->view.status = *desk->rig->status;
	desk->view.history = desk->rig->history;
	controls_update(&desk->controls, desk->rig->now_ns);
}

static void tell(struct desk *desk, enum input_kind kind, int64_t value)
{
	ck_assert(rig_try(desk->rig, kind, value, ""));
	follow(desk);
}

static void pass(struct desk *desk, int seconds)
{
	rig_wait(desk->rig, seconds);
	follow(desk);
}

static void press(struct desk *desk, int key)
{
	struct rig *rig = desk->rig;
	struct action action = controls_press(&desk->controls, key, rig->now_ns);

	if (action.kind == ACTION_REQUEST) {
		bool granted =
			rig_try(rig, action.input.kind, action.input.value, action.input.text);

		controls_answer(&desk->controls, granted ? NULL : &rig->refusal, rig->now_ns);
	}
	follow(desk);
}

static void type(struct desk *desk, const char *keys)
{
	while (*keys)
		press(desk, *keys++);
}

static const char *look(struct desk *desk)
{
	controls_draw(&desk->controls, terminal_begin(desk->screen.terminal));
	return screen_text();
}

static struct desk *desk_open(const char *condition, bool dry_run, const char *locale)
{
	struct desk *desk = xcalloc(1, sizeof *desk);
	const char *text = format(
		"name = \"trial\"; conditions = [\"%s\"]; questionnaires = [\"ssq\"]; phases = (\n"
		"{ scene = \"relax\"; duration_s = 60; baseline = true; },\n"
		"{ scene = \"spider\"; targets = ({ level = 3; duration_s = 100; },\n"
		"{ level = 7; duration_s = 100; }); });\n",
		condition);

	desk->rig = rig_new(text, dry_run, 1);
	desk->view = (struct view){
		.protocol = desk->rig->protocol,
		.identity = { "P01", 1, dry_run, .speed = 1,
			      .order = protocol_order(desk->rig->protocol, 0) },
		.health = { { true }, { true }, { true }, 12 * MILLISECOND_NS },
	};
	desk->display = (struct display){ .view = &desk->view, .cue_forms = "ssq" };
	desk->controls.display = &desk->display;
	desk->screen = screen_open(80, 24, locale);
	follow(desk);
	return desk;
}

/* 45 s into the block. */
static struct desk *desk_exposing(const char *condition, const char *locale)
{
	struct desk *desk = desk_open(condition, true, locale);

	type(desk, "\r");
	pass(desk, 105);
	ck_assert(desk->view.status.exposing);
	return desk;
}

static void desk_close(struct desk *desk)
{
	terminal_close(desk->screen.terminal);
	rig_free(desk->rig);
	free(desk);
}

static const struct event *last_event(const struct desk *desk)
{
	return &desk->view.history.events.items[desk->view.history.events.count - 1];
}

#define assert_shows(desk, ...)                                \
	do {                                                   \
		const char *const parts[] = { __VA_ARGS__ };   \
		for (size_t i = 0; i < COUNT_OF(parts); i++)   \
			assert_contains(look(desk), parts[i]); \
	} while (0)

START_TEST(preflight_says_how_to_pass_each_check)
{
	struct desk *desk = desk_open("rl", false, "C.UTF-8");

	assert_shows(desk, "5 checks open", "○ Consent        Press c", "✓ VR host",
		     "Cues only for ssq");
	ck_assert(!strstr(look(desk), "DRY RUN"));
	type(desk, "cb\r");
	assert_shows(desk, "✓ Consent", "Ask for a deep breath now",
		     "These checks are open: eligibility");
	type(desk, "o\r");
	ck_assert_int_eq(desk->view.status.state, STATE_PREFLIGHT);
	type(desk, "opilot\r");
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
		     format("reward %+.2f", desk->view.history.steps.items[1].reward), "✓ Sensor",
		     "✓ VR host 12 ms", "✓ Recording saved", "Ctrl-C Stop", "? Help");
	screen_resize(desk->screen, 160, 45);
	assert_shows(desk, "┌ Decisions", "┌ Events", "┌ SUDs");
	screen_resize(desk->screen, 20, 5);
	assert_shows(desk, "RUNNING", "DRY RUN", "level", "Ctrl-C Stop");
	desk_close(desk);
}

START_TEST(the_c_locale_loses_nothing)
{
	struct desk *desk = desk_exposing("rules", "C");

	assert_shows(desk, "SCL, uS", "rules 3>7", "target 3 = ", "-^-", "+ Sensor");
	ck_assert_str_eq(strchr(look(desk), '?'), "? Help\n");
	desk_close(desk);
}

START_TEST(the_state_and_the_stop_key_show_at_every_size)
{
	static const char *const keys[] = { "", "?", "l", "\033n", "\033p", "r", "y" };
	struct desk *desk = desk_exposing("bayes", "C.UTF-8");

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		type(desk, keys[i]);
		for (int rows = 1; rows < 50; rows += 1 + rows / 8) {
			for (int columns = 1; columns < 150; columns += 9) {
				screen_resize(desk->screen, columns, rows);
				const char *text = look(desk);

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

START_TEST(a_blinded_operator_sees_no_method_target_or_decision)
{
	static const char *const secrets[] = { "bayes", "target 3", "target 5", "3→7",
					       "┃",	"reward",   "learned" };
	struct desk *desk = desk_exposing("bayes", "C.UTF-8");

	screen_resize(desk->screen, 160, 45);
	assert_shows(desk, "bayes", "target 3", "3→7", "┃", "reward", "learned fear", "±");
	type(desk, "t5\r");
	desk->view.identity.blind = true;
	for (const char *key = "l"; key; key = *key ? key + 1 : NULL) {
		for (size_t i = 0; i < COUNT_OF(secrets); i++)
			ck_assert_msg(!strstr(look(desk), secrets[i]), "%s shows", secrets[i]);
		type(desk, format("%.1s", key));
	}
	desk_close(desk);
}

START_TEST(faults_are_loud_on_every_page)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");

	desk->rig->level_us = NAN;
	pass(desk, 6);
	assert_shows(desk, "Bad signal: no data from the sensor", "Check the amplifier", " s old",
		     "✗ Sensor silent");
	type(desk, "?");
	tell(desk, INPUT_SLIDER, 95);
	assert_shows(desk, "SUDs ARE AT 95", "┌ Help");
	desk->rig->host_acknowledges = false;
	tell(desk, INPUT_STOP, 0);
	assert_shows(desk, "Stopped by the operator", "Waiting for the VR host");
	tell(desk, INPUT_OVERDUE, 0);
	assert_shows(desk, "TAKE THE HEADSET OFF");
	screen_resize(desk->screen, 20, 5);
	controls_note_stop(&desk->controls, desk->rig->now_ns);
	controls_update(&desk->controls, desk->rig->now_ns);
	assert_shows(desk, "STOPPED", "TAKE THE HEADSET OFF");
	screen_resize(desk->screen, 80, 24);
	desk->rig->host_acknowledges = true;
	pass(desk, 1);
	assert_shows(desk, "confirmed the relax scene");
	desk_close(desk);
}

START_TEST(only_a_deliberate_answer_resumes)
{
	static const char *const slips[] = { "\r\r\r", "rrrrrr\r", "yyyy", "    ", "r\r",
					     "sorry",  "very",	   "try",  "ray",  "easy" };
	struct desk *desk = desk_exposing("rl", "C.UTF-8");

	type(desk, "P");
	for (size_t i = 0; i < COUNT_OF(slips); i++) {
		type(desk, slips[i]);
		ck_assert_msg(desk->view.status.state == STATE_PAUSED, "after \"%s\"", slips[i]);
		type(desk, "\033");
		pass(desk, 1);
	}
	type(desk, "r");
	tell(desk, INPUT_PARTICIPANT_STOP, 0);
	type(desk, "y");
	assert_shows(desk, "Stopped by the participant");
	pass(desk, 1);
	type(desk, "ry");
	ck_assert(desk->view.status.exposing);
	desk_close(desk);
}

START_TEST(markers_notes_and_ratings_are_logged)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");
	int64_t first_key_ns = desk->rig->now_ns;

	type(desk, "c");
	assert_shows(desk, "marker cough");
	type(desk, "nshe ");
	pass(desk, 3);
	type(desk, "sneezed\r");
	ck_assert_str_eq(last_event(desk)->detail, "she sneezed");
	ck_assert_int_eq(last_event(desk)->time_ns, first_key_ns);
	type(desk, "450\r");
	assert_shows(desk, "whole number from 0 to 100", "Spoken SUDs, 0 to 100: 450");
	type(desk, "\177\rl");
	assert_shows(desk, "marker      cough", "note        she sneezed", "suds        45 spoken");
	desk_close(desk);
}

START_TEST(a_therapist_changes_the_spider_and_the_target)
{
	struct desk *desk = desk_exposing("manual", "C.UTF-8");

	press(desk, PRESS_DOWN);
	press(desk, PRESS_RIGHT);
	type(desk, "t5\r");
	assert_shows(desk, "▶ movement   □□ slight    +1", "target 5", "←→ Change");
	pass(desk, 20);
	assert_shows(desk, "▶ movement   ■□ moderate     │");
	desk_close(desk);
}

START_TEST(the_end_leads_to_the_hand_over)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");

	type(desk, "ey");
	pass(desk, 1);
	assert_shows(desk, "The session ended early.", "Take the headset off", "Forms: ssq");
	ck_assert(!strstr(look(desk), "3→7"));
	ck_assert_int_eq(controls_press(&desk->controls, PRESS_ENTER, desk->rig->now_ns).kind,
			 ACTION_GIVE_FORMS);
	type(desk, "sy");
	ck_assert_int_eq(desk->view.status.state, STATE_DONE);
	desk_close(desk);
}

TEST_SUITE("live", preflight_says_how_to_pass_each_check, a_block_is_readable_at_a_glance,
	   the_c_locale_loses_nothing, the_state_and_the_stop_key_show_at_every_size,
	   a_blinded_operator_sees_no_method_target_or_decision, faults_are_loud_on_every_page,
	   only_a_deliberate_answer_resumes, markers_notes_and_ratings_are_logged,
	   a_therapist_changes_the_spider_and_the_target, the_end_leads_to_the_hand_over)
