/* The operator's keys: what each does, and what stray text cannot do. */
#include "tests/ui/desk.h"
#include "tests/ui/prose.h"

static bool is_harmless(struct action action, bool pasted)
{
	static const enum input_kind harmless[] = { INPUT_PAUSE,  INPUT_MARK,	INPUT_NOTE,
						    INPUT_SUDS,	  INPUT_BREATH, INPUT_CONSENT,
						    INPUT_TARGET, INPUT_CEILING };

	if (pasted || action.kind != ACTION_REQUEST)
		return action.kind == ACTION_NONE || (!pasted && action.kind == ACTION_GIVE_FORMS);
	for (size_t i = 0; i < COUNT_OF(harmless); i++)
		if (action.input.kind == harmless[i])
			return true;
	/* With no reason, a start waives nothing. */
	return action.input.kind == INPUT_START && !*action.input.text;
}

/* Each request is judged and then dropped, so that the state stays the one on trial. */
static void try_prose(struct desk *desk, struct rng *rng)
{
	int64_t now_ns = desk->rig->now_ns;

	for (int round = 0; round < 300; round++) {
		const char *text = prose_make(rng, 1 + rng_below(rng, 200));
		bool at_once = round % 3 == 0, pasted = round % 6 == 0;

		for (const char *at = text; *at; at++) {
			struct typing typing = { *at, pasted, at_once ? (int)strlen(at + 1) : 0 };

			now_ns += at_once ? 0 : rng_below(rng, 3000) * MILLISECOND_NS;
			struct action action = controls_press(&desk->controls, typing, now_ns);

			ck_assert_msg(is_harmless(action, pasted), "%s after: %.*s",
				      input_names[action.input.kind], (int)(at - text) + 1, text);
			if (action.kind == ACTION_REQUEST)
				controls_answer(&desk->controls, NULL, now_ns);
			controls_update(&desk->controls, now_ns);
		}
		desk_type(desk, "\033\033");
	}
}

START_TEST(no_text_does_anything_grave)
{
	struct desk *desk = desk_open("manual", false, "C.UTF-8");
	const struct status *status = &desk->view.status;
	struct rng rng = rng_new(1, 0);

	try_prose(desk, &rng);
	desk_type(desk, "c");
	try_prose(desk, &rng);
	for (int check = 0; check < CHECK_COUNT; check++)
		desk_tell(desk, INPUT_CHECKED, check);
	assert_shows(desk, "Ready");
	try_prose(desk, &rng);
	desk_type(desk, "\r");
	try_prose(desk, &rng);
	desk_wait(desk, 65);
	desk_tell(desk, INPUT_SLIDER, 95);
	ck_assert(status->exposing && status->suds_alarm);
	try_prose(desk, &rng);
	desk_type(desk, "p");
	ck_assert_int_eq(status->state, STATE_PAUSED);
	try_prose(desk, &rng);
	desk_tell(desk, INPUT_STOP, 0);
	ck_assert(status->barring);
	try_prose(desk, &rng);
	desk_type(desk, "e" YES);
	ck_assert_int_eq(status->state, STATE_QUESTIONNAIRES);
	try_prose(desk, &rng);
	desk_close(desk);
}

START_TEST(any_new_stop_withdraws_a_question)
{
	struct desk *desk = desk_open("rl", true, "C.UTF-8");

	desk_type(desk, "\rP");
	for (const char *key = "rasbe"; *key; key++) {
		desk_press(desk, *key);
		assert_shows(desk, "Ctrl-Y Confirm");
		desk_tell(desk, INPUT_PARTICIPANT_STOP, 0);
		ck_assert(!strstr(desk_look(desk), "Ctrl-Y"));
		ck_assert_int_eq(desk_press(desk, PRESS_CONFIRM).kind, ACTION_NONE);
	}
	/* This stop has not reached the console yet. */
	desk_type(desk, "r");
	rig_do(desk->rig, INPUT_PARTICIPANT_STOP, NULL);
	desk_type(desk, YES);
	ck_assert_int_eq(desk->view.status.state, STATE_STOPPED);
	desk_type(desk, "ry" YES);
	ck_assert_int_eq(desk->view.status.state, STATE_RUNNING);
	desk_close(desk);
}

START_TEST(a_stop_on_the_mildest_spider_shows_the_way_on)
{
	struct desk *desk = desk_exposing("manual", "C.UTF-8");

	desk_tell(desk, INPUT_PARTICIPANT_STOP, 0);
	desk_type(desk, "r" YES);
	assert_shows(desk, "STOPPED", "press i, give a reason", "i Allow", "e End");
	desk_type(desk, "ia sneeze\r");
	assert_shows(desk, "may be shown again", "Reason: a sneeze");
	ck_assert(desk->view.status.barring);
	desk_type(desk, YES);
	ck_assert(rig_logged(desk->rig, EVENT_DEVIATION, "a sneeze"));
	ck_assert_msg(!strstr(desk_look(desk), "Ruled out: any") &&
			      !strstr(desk_look(desk), "is ruled out"),
		      "%s", desk_look(desk));
	desk_type(desk, "r" YES);
	ck_assert(desk->view.status.exposing);
	desk_close(desk);
}

START_TEST(a_therapist_overrules_the_alarm)
{
	struct desk *desk = desk_exposing("manual", "C.UTF-8");

	desk_press(desk, PRESS_RIGHT);
	desk_wait(desk, 20);
	desk_type(desk, "95\r");
	assert_shows(desk, "SUDs ARE AT 95: the spider is stepping down", "o Overrule");
	desk_type(desk, "oagreed" YES);
	assert_shows(desk, "the alarm is overruled");
	desk_type(desk, "5\r");
	ck_assert_int_eq(desk->view.status.suds, 95);
	desk_type(desk, YES);
	ck_assert_int_eq(desk->view.status.suds, 5);
	desk_close(desk);
}

START_TEST(a_target_or_ceiling_is_never_taken_for_a_rating)
{
	struct desk *desk = desk_exposing("titrate", "C.UTF-8");

	desk_type(desk, "60\rx12\r");
	ck_assert_int_eq(desk->view.status.suds, 60);
	assert_shows(desk, "Pause first");
	desk_press(desk, PRESS_ESCAPE);
	desk_blind(desk);
	desk_type(desk, "t1\r" YES);
	ck_assert_int_eq(desk->view.status.suds, 60);
	ck_assert_int_eq(desk->rig->status->target, 1);
	desk_close(desk);
}

START_TEST(only_a_higher_target_needs_confirming)
{
	struct desk *desk = desk_exposing("rules", "C.UTF-8");

	desk_type(desk, "at 10\r");
	ck_assert_int_eq(desk->view.status.target, 3);
	desk_type(desk, YES);
	ck_assert_int_eq(desk->view.status.target, 10);
	desk_type(desk, "t2\r");
	ck_assert_int_eq(desk->view.status.target, 2);
	desk_close(desk);
}

START_TEST(markers_notes_and_ratings_are_logged)
{
	struct desk *desk = desk_exposing("rl", "C.UTF-8");
	int64_t first_key_ns = desk->rig->now_ns;

	desk_type(desk, "c");
	assert_shows(desk, "marker cough");
	desk_type(desk, "nshe ");
	desk_wait(desk, 3);
	desk_type(desk, "sneezed\r");
	ck_assert_str_eq(desk_last_event(desk)->text, "she sneezed");
	ck_assert_int_eq(desk_last_event(desk)->time_ns, first_key_ns);
	desk_type(desk, "450\r");
	assert_shows(desk, "whole number from 0 to 100", "Spoken SUDs, 0 to 100: 450");
	desk_type(desk, "\177\rl");
	assert_shows(desk, "marker      cough", "note        she sneezed", "SUDs        45 spoken");
	desk_close(desk);
}

START_TEST(a_therapist_changes_the_spider_and_the_target)
{
	struct desk *desk = desk_exposing("manual", "C.UTF-8");

	desk_press(desk, PRESS_DOWN);
	desk_press(desk, PRESS_RIGHT);
	desk_type(desk, "t5" YES);
	assert_shows(desk, "▶ movement   □□ slight    +1", "target 5", "←→ Change");
	desk_wait(desk, 20);
	assert_shows(desk, "▶ movement   ■□ moderate     │");
	desk_close(desk);
}

TEST_SUITE("keys", no_text_does_anything_grave, any_new_stop_withdraws_a_question,
	   a_stop_on_the_mildest_spider_shows_the_way_on, a_therapist_overrules_the_alarm,
	   a_target_or_ceiling_is_never_taken_for_a_rating, only_a_higher_target_needs_confirming,
	   markers_notes_and_ratings_are_logged, a_therapist_changes_the_spider_and_the_target)
