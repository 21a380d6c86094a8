/* The console's screens and keys, over a real session on a virtual clock. */
#include "src/sim/participant.h"
#include "tests/ui/screen.h"
#include "ui/live/controls.h"

struct rig {
	struct screen screen;
	struct protocol *protocol;
	struct session *session;
	struct participant *person;
	struct view view;
	struct display display;
	struct controls controls;
	struct show show;
	int acknowledged;
	bool host_silent, sensor_silent, slider_still;
	int64_t now_ns;
};

static void keep_show(void *context, const struct show *show)
{
	struct rig *rig = context;

	rig->show = *show;
	participant_see(rig->person, show->exposing ? &show->spider : NULL);
}

static void keep_second(void *context, const struct second *second)
{
	history_add_second(&((struct rig *)context)->view.history, second);
}

static void keep_step(void *context, const struct step *step)
{
	history_add_step(&((struct rig *)context)->view.history, step);
}

static void keep_event(void *context, const struct event *event)
{
	history_add_event(&((struct rig *)context)->view.history, event);
}

static bool apply(struct rig *rig, struct input input, struct error *refusal)
{
	bool granted = session_apply(rig->session, rig->now_ns, &input, refusal);

	rig->view.status = *session_status(rig->session);
	return granted;
}

static void tell(struct rig *rig, enum input_kind kind, int64_t value)
{
	struct error err;

	assert_ok(apply(rig, (struct input){ .kind = kind, .value = value }, &err));
	controls_update(&rig->controls, rig->now_ns);
}

static void pass(struct rig *rig, int seconds)
{
	for (int tick = 0; tick < seconds * 10; tick++) {
		struct input input = { .kind = INPUT_BLOCK };

		rig->now_ns += TICK_NS;
		input.block = (struct block){ rig->now_ns,
					      participant_eda_us(rig->person, rig->now_ns), 1, 0 };
		if (!rig->sensor_silent)
			apply(rig, input, NULL);
		if (rig->show.exposing && tick % 10 == 0 && !rig->slider_still)
			tell(rig, INPUT_SLIDER, MIN(participant_suds(rig->person), 80));
		if (rig->show.seq != rig->acknowledged && !rig->host_silent)
			tell(rig, INPUT_SHOWN, rig->acknowledged = rig->show.seq);
		session_advance(rig->session, rig->now_ns);
	}
	rig->view.status = *session_status(rig->session);
	controls_update(&rig->controls, rig->now_ns);
}

static void type(struct rig *rig, const char *keys)
{
	for (; *keys; keys++) {
		int key = *keys == '>' ? PRESS_RIGHT : *keys == '_' ? PRESS_DOWN : *keys;
		struct action action = controls_press(&rig->controls, key, rig->now_ns);
		struct error refusal;

		if (action.kind == ACTION_REQUEST)
			controls_answer(&rig->controls,
					apply(rig, action.input, &refusal) ? NULL : &refusal,
					rig->now_ns);
		controls_update(&rig->controls, rig->now_ns);
	}
}

static const char *look(struct rig *rig)
{
	controls_draw(&rig->controls, terminal_begin(rig->screen.terminal));
	return screen_text();
}

static struct rig *rig_open(const char *condition, bool dry_run, const char *locale)
{
	struct rig *rig = xcalloc(1, sizeof *rig);
	struct error err;
	const char *text = format(
		"name = \"trial\"; conditions = [\"%s\"]; questionnaires = [\"ssq\"]; phases = (\n"
		"{ scene = \"relax\"; duration_s = 60; baseline = true; },\n"
		"{ scene = \"spider\"; targets = ({ level = 3; duration_s = 100; },\n"
		"{ level = 7; duration_s = 100; }); });\n",
		condition);

	assert_ok((rig->protocol = protocol_parse("trial.cfg", text, &err)));
	assert_ok((rig->person = participant_new(NULL, &rig->protocol->attributes, 1, &err)));
	rig->view = (struct view){
		.protocol = rig->protocol,
		.identity = { "P01", 1, dry_run, .speed = 1,
			      .order = protocol_order(rig->protocol, 0) },
		.health = { { true }, { true }, { true }, 12 * MILLISECOND_NS },
	};
	rig->session = session_new(
		&(struct session_plan){ rig->protocol, rig->view.identity.order, 1, dry_run, 0 },
		&(struct effects){ rig, keep_show, keep_second, keep_step, keep_event, NULL });
	rig->display = (struct display){ .view = &rig->view, .cue_forms = "ssq" };
	rig->controls.display = &rig->display;
	rig->screen = screen_open(80, 24, locale);
	tell(rig, INPUT_HOST_UP, 0);
	tell(rig, INPUT_CHECKED, CHECK_DISK);
	pass(rig, 5);
	return rig;
}

/* 45 s into the block. */
static struct rig *rig_exposing(const char *condition, const char *locale)
{
	struct rig *rig = rig_open(condition, true, locale);

	type(rig, "\r");
	pass(rig, 105);
	ck_assert(rig->view.status.exposing);
	return rig;
}

static void rig_close(struct rig *rig)
{
	terminal_close(rig->screen.terminal);
	session_free(rig->session);
	participant_free(rig->person);
	protocol_free(rig->protocol);
	history_clear(&rig->view.history);
	free(rig);
}

static const struct event *last_event(const struct rig *rig)
{
	return &rig->view.history.events.items[rig->view.history.events.count - 1];
}

#define assert_shows(rig, ...)                                \
	do {                                                  \
		const char *const parts[] = { __VA_ARGS__ };  \
		for (size_t i = 0; i < COUNT_OF(parts); i++)  \
			assert_contains(look(rig), parts[i]); \
	} while (0)

START_TEST(preflight_says_how_to_pass_each_check)
{
	struct rig *rig = rig_open("rl", false, "C.UTF-8");

	assert_shows(rig, "5 checks open", "○ Consent        Press c", "✓ VR host",
		     "Cues only for ssq");
	ck_assert(!strstr(look(rig), "DRY RUN"));
	type(rig, "cb\r");
	assert_shows(rig, "✓ Consent", "Ask for a deep breath now",
		     "These checks are open: eligible");
	type(rig, "o\r");
	ck_assert_int_eq(rig->view.status.state, STATE_PREFLIGHT);
	type(rig, "opilot\r");
	assert_shows(rig, "RUNNING", "1/2 baseline", "1:00 left · 4:20 in all");
	rig_close(rig);
}
END_TEST

START_TEST(a_block_is_readable_at_a_glance)
{
	struct rig *rig = rig_exposing("rules", "C.UTF-8");
	const struct status *status = &rig->view.status;

	assert_shows(rig, "DRY RUN", "2/2 spider · rules · target 3", "2:35 left", "rules 3→7",
		     format("%.2f µS  level %.1f", status->signal.scl_us, status->level),
		     format("target 3 = %.2f µS", status_level_us(status, 3)), "target 30", "─▲─",
		     "next in 15 s", "locomotion",
		     format("reward %+.2f", rig->view.history.steps.items[1].reward), "✓ Sensor",
		     "✓ VR host 12 ms", "✓ Recording saved", "Ctrl-C Stop", "? Help");
	screen_resize(rig->screen, 140, 45);
	assert_shows(rig, "┌ Decisions", "┌ Events", "┌ SUDs");
	screen_resize(rig->screen, 20, 5);
	assert_shows(rig, "RUNNING", "DRY RUN", "level", "Ctrl-C Stop");
	rig_close(rig);
}
END_TEST

START_TEST(the_c_locale_loses_nothing)
{
	struct rig *rig = rig_exposing("rules", "C");

	assert_shows(rig, "SCL, uS", "rules 3>7", "target 3 = ", "-^-", "+ Sensor");
	ck_assert_str_eq(strchr(look(rig), '?'), "? Help\n");
	rig_close(rig);
}
END_TEST

START_TEST(the_state_and_the_stop_key_show_at_every_size)
{
	static const char *const keys[] = { "", "?", "l", "\033n", "\033p", "r", "y" };
	struct rig *rig = rig_exposing("bayes", "C.UTF-8");

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		type(rig, keys[i]);
		for (int rows = 1; rows < 50; rows += 1 + rows / 8) {
			for (int columns = 1; columns < 150; columns += 9) {
				screen_resize(rig->screen, columns, rows);
				const char *text = look(rig);

				if (columns < 19 || rows < 3)
					continue;
				assert_contains(text,
						view_is_halted(&rig->view) ? "PAUSED" : "RUNNING");
				assert_contains(text, "Ctrl-C Stop");
			}
		}
	}
	rig_close(rig);
}
END_TEST

START_TEST(a_blinded_operator_sees_no_method_target_or_decision)
{
	static const char *const secrets[] = { "bayes", "target 3", "target 5", "3→7",
					       "┃",	"reward",   "learned" };
	struct rig *rig = rig_exposing("bayes", "C.UTF-8");

	screen_resize(rig->screen, 140, 45);
	assert_shows(rig, "bayes", "target 3", "3→7", "┃", "reward", "learned fear", "±");
	type(rig, "t5\r");
	rig->view.identity.blind = true;
	for (const char *key = "l\t"; key; key = *key ? key + 1 : NULL) {
		for (size_t i = 0; i < COUNT_OF(secrets); i++)
			ck_assert_msg(!strstr(look(rig), secrets[i]), "%s shows", secrets[i]);
		type(rig, format("%.1s", key));
	}
	rig_close(rig);
}
END_TEST

START_TEST(faults_are_loud_on_every_page)
{
	struct rig *rig = rig_exposing("rl", "C.UTF-8");

	rig->sensor_silent = true;
	pass(rig, 6);
	assert_shows(rig, "Bad signal: no data from the sensor", "Check the amplifier", " s old",
		     "✗ Sensor silent");
	type(rig, "?");
	tell(rig, INPUT_SLIDER, 95);
	assert_shows(rig, "SUDs ARE AT 95", "┌ Help");
	tell(rig, INPUT_STOP, 0);
	assert_shows(rig, "Stopped by the operator", "Waiting for the VR host");
	tell(rig, INPUT_OVERDUE, 0);
	assert_shows(rig, "TAKE THE HEADSET OFF");
	screen_resize(rig->screen, 20, 5);
	controls_note_stop(&rig->controls, rig->now_ns);
	controls_update(&rig->controls, rig->now_ns);
	assert_shows(rig, "STOPPED", "TAKE THE HEADSET OFF");
	screen_resize(rig->screen, 80, 24);
	pass(rig, 1);
	assert_shows(rig, "confirmed the relax scene");
	rig_close(rig);
}
END_TEST

START_TEST(only_a_deliberate_answer_resumes)
{
	static const char *const slips[] = { "\r\r\r", "rrrrrr\r", "yyyy", "    ", "r\r",
					     "sorry",  "very",	   "try",  "ray",  "easy" };
	struct rig *rig = rig_exposing("rl", "C.UTF-8");

	type(rig, "P");
	for (size_t i = 0; i < COUNT_OF(slips); i++) {
		type(rig, slips[i]);
		ck_assert_msg(rig->view.status.state == STATE_PAUSED, "after \"%s\"", slips[i]);
		type(rig, "\033");
		pass(rig, 1);
	}
	type(rig, "r");
	tell(rig, INPUT_PARTICIPANT_STOP, 0);
	type(rig, "y");
	assert_shows(rig, "Stopped by the participant");
	pass(rig, 1);
	type(rig, "ry");
	ck_assert(rig->view.status.exposing);
	rig_close(rig);
}
END_TEST

START_TEST(markers_notes_and_ratings_are_logged)
{
	struct rig *rig = rig_exposing("rl", "C.UTF-8");
	int64_t first_key_ns = rig->now_ns;

	rig->slider_still = true;
	type(rig, "c");
	assert_shows(rig, "marker cough");
	type(rig, "nshe ");
	pass(rig, 3);
	type(rig, "sneezed\r");
	ck_assert_str_eq(last_event(rig)->detail, "she sneezed");
	ck_assert_int_eq(last_event(rig)->time_ns, first_key_ns);
	type(rig, "450\r");
	assert_shows(rig, "whole number from 0 to 100", "Spoken SUDs, 0 to 100: 450");
	type(rig, "\177\rl");
	assert_shows(rig, "marker      cough", "note        she sneezed", "suds        45 spoken");
	rig_close(rig);
}
END_TEST

START_TEST(a_therapist_changes_the_spider_and_the_target)
{
	struct rig *rig = rig_exposing("manual", "C.UTF-8");

	type(rig, "_>t5\r");
	assert_shows(rig, "▶ movement   □□ slight     +1", "target 5", "←→ Change");
	pass(rig, 20);
	assert_shows(rig, "▶ movement   ■□ moderate      │");
	rig_close(rig);
}
END_TEST

START_TEST(the_end_leads_to_the_hand_over)
{
	struct rig *rig = rig_exposing("rl", "C.UTF-8");

	type(rig, "ey");
	pass(rig, 1);
	assert_shows(rig, "The session ended early.", "Take the headset off", "Forms: ssq");
	ck_assert_int_eq(controls_press(&rig->controls, PRESS_ENTER, rig->now_ns).kind,
			 ACTION_GIVE_FORMS);
	type(rig, "sy");
	ck_assert_int_eq(rig->view.status.state, STATE_DONE);
	rig_close(rig);
}
END_TEST

TEST_SUITE("live", preflight_says_how_to_pass_each_check, a_block_is_readable_at_a_glance,
	   the_c_locale_loses_nothing, the_state_and_the_stop_key_show_at_every_size,
	   a_blinded_operator_sees_no_method_target_or_decision, faults_are_loud_on_every_page,
	   only_a_deliberate_answer_resumes, markers_notes_and_ratings_are_logged,
	   a_therapist_changes_the_spider_and_the_target, the_end_leads_to_the_hand_over)
