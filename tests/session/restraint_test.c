/*
 * The rules that hold a spider back, under the paper's protocol, for someone who rises by a few µS.
 */
#include "tests/support/rig.h"

#define PHASES(block)                                                 \
	"phases = ( { scene = \"relax\"; duration_s = 120; }, " block \
	", { scene = \"relax\"; duration_s = 120; }, " block " );"
#define BLOCK(settings)                   \
	"{ scene = \"spider\"; " settings \
	" targets = ( { level = 3; duration_s = 140; }, { level = 7; duration_s = 140; } ); }"

/* At the first instant of the first block. */
static struct rig *exposed(const char *agent, const char *phases, bool dry_run)
{
	struct rig *rig = rig_new(format("conditions = [\"%s\"]; %s", agent, phases), dry_run, 1);

	rig_do(rig, INPUT_CONSENT, NULL);
	rig_do(rig, INPUT_START, "a test");
	rig_wait(rig, 120);
	rig->level_us = 7.5;
	return rig;
}

static struct rig *after_steps(const char *agent, int steps)
{
	struct rig *rig = exposed(agent, PHASES(BLOCK("")), true);

	rig_wait(rig, 20 * steps);
	return rig;
}

static int intensity(const struct rig *rig)
{
	ck_assert(rig->show.exposing);
	return spider_distance((struct spider){ 0 }, rig->show.spider);
}

static void rate(struct rig *rig, int suds)
{
	rig_try(rig, INPUT_SLIDER, suds, NULL);
}

START_TEST(the_alarm_takes_back_one_rise_a_step_until_the_rating_is_lower)
{
	struct rig *rig = after_steps("staircase", 3);

	rate(rig, 90);
	for (int back = 1; back <= 3; back++) {
		rig_wait(rig, 20);
		ck_assert(spider_equal(rig->show.spider, rig_step(rig, 2 * back)->spider));
		ck_assert_str_eq(rig_step(rig, 1)->reason, "lowered: SUDs are at the alarm");
	}
	rig_wait(rig, 40);
	ck_assert_int_eq(intensity(rig), 0);
	ck_assert(rig_logged(rig, EVENT_RULE, "held: SUDs are at the alarm"));
	rate(rig, 89);
	rig_wait(rig, 20);
	ck_assert_int_eq(intensity(rig), 1);
	rig_free(rig);
}

START_TEST(a_rating_lasts_through_a_pause_and_an_alarm_through_a_rest)
{
	struct rig *rig = after_steps("staircase", 3);

	rate(rig, 95);
	rig_do(rig, INPUT_PAUSE, NULL);
	ck_assert_int_eq(rig->status->suds, NO_SUDS);
	rig_wait(rig, 13);
	rig_do(rig, INPUT_RESUME, NULL);
	ck_assert_int_eq(rig->status->suds, 95);
	ck_assert_int_eq(rig->status->time_ns - rig->status->rated_ns, 13 * SECOND_NS);
	rig_wait(rig, 220 + 120 + 60);
	ck_assert(rig->status->phase == 3 && rig->status->suds == NO_SUDS);
	ck_assert(rig->status->rating_awaited && rig->invitations > 0);
	ck_assert_int_eq(intensity(rig), 0);
	rig_do(rig, INPUT_SUDS, "20");
	rig_wait(rig, 20);
	ck_assert_int_eq(intensity(rig), 1);
	rig_free(rig);
}

START_TEST(an_alarm_lasts_through_a_new_baseline)
{
	struct rig *rig = after_steps("staircase", 3);

	rate(rig, 95);
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_do(rig, INPUT_BASELINE, NULL);
	rig_wait(rig, 121);
	ck_assert(rig->status->suds == NO_SUDS && rig->status->last_suds == 95);
	rig_do(rig, INPUT_RESUME, NULL);
	rig_wait(rig, 20);
	ck_assert_int_eq(intensity(rig), 1);
	rig_free(rig);
}

START_TEST(a_pause_does_not_bring_back_a_spider_that_is_rated_at_the_alarm)
{
	struct rig *rig = after_steps("staircase", 4);

	rate(rig, 100);
	rig_wait(rig, 2);
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_refuses(rig, INPUT_RESUME, NULL, "last rating, 100, is at the limit");
	rig_do(rig, INPUT_SUDS, "90");
	rig_do(rig, INPUT_RESUME, NULL);
	ck_assert_int_eq(intensity(rig), 3);
	ck_assert_str_eq(rig_step(rig, 1)->reason, "lowered: SUDs are at the alarm");
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_do(rig, INPUT_SUDS, "89");
	rig_do(rig, INPUT_RESUME, NULL);
	ck_assert_int_eq(intensity(rig), 3);
	rig_free(rig);
}

START_TEST(no_key_brings_back_a_spider_while_the_rating_is_at_its_limit)
{
	struct rig *rig = exposed("staircase",
				  "phases = ( { scene = \"relax\"; duration_s = 120; }, " BLOCK(
					  "") ", " BLOCK("") " );",
				  true);

	rate(rig, 100);
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_refuses(rig, INPUT_REPEAT, NULL, "last rating, 100, is at the limit");
	rig_do(rig, INPUT_BASELINE, NULL);
	rig_wait(rig, 121);
	rig_refuses(rig, INPUT_RESUME, NULL, "last rating, 100, is at the limit");
	rig_do(rig, INPUT_SKIP, NULL);
	ck_assert(rig->status->phase == 2 && rig->status->cause == CAUSE_SUDS_LIMIT);
	ck_assert(!rig->show.exposing);
	rig_do(rig, INPUT_SUDS, "60");
	rig_do(rig, INPUT_RESUME, NULL);
	ck_assert_int_eq(intensity(rig), 0);
	rig_free(rig);
}

START_TEST(only_a_therapist_can_overrule_the_alarm_and_only_this_one)
{
	struct rig *rig = after_steps("rules", 1);

	rate(rig, 95);
	rig_refuses(rig, INPUT_OVERRULE, "why not", "under the manual method");
	rig_free(rig);

	rig = after_steps("manual", 0);
	rig_do(rig, INPUT_RAISE, "closeness");
	rig_do(rig, INPUT_RAISE, "closeness");
	rate(rig, 95);
	rig_refuses(rig, INPUT_OVERRULE, " ", "Give a reason");
	rig_do(rig, INPUT_OVERRULE, "she asked to go on");
	rig_wait(rig, 40);
	ck_assert_int_eq(intensity(rig), 2);
	ck_assert(rig_logged(rig, EVENT_DEVIATION, "overrule: she asked to go on"));
	rate(rig, 80);
	rate(rig, 95);
	rig_wait(rig, 20);
	rate(rig, 50);
	rig_wait(rig, 40);
	ck_assert_int_eq(intensity(rig), 1);
	rig_free(rig);
}

START_TEST(without_a_rating_the_third_spider_is_no_worse_than_the_second)
{
	struct rig *rig = exposed("staircase", PHASES(BLOCK("")), false);

	ck_assert(!rig->status->rating_awaited && !rig->invitations);
	rig_wait(rig, 20);
	ck_assert(rig->status->rating_awaited && rig->invitations == 1);
	rig_wait(rig, 60);
	ck_assert_int_eq(intensity(rig), 1);
	ck_assert(rig_logged(rig, EVENT_RULE, "without a rating"));
	rate(rig, 0);
	rig_wait(rig, 40);
	ck_assert(!rig->status->rating_awaited && intensity(rig) == 3);
	rig_wait(rig, 160 + 120 + 80);
	ck_assert(rig->status->phase == 3 && intensity(rig) == 1);
	rig_free(rig);
}

START_TEST(one_early_rating_does_not_cover_a_much_worse_spider)
{
	struct rig *rig = exposed("staircase", PHASES(BLOCK("")), false);

	rate(rig, 10);
	rig_wait(rig, 200);
	ck_assert(rig->status->rating_awaited && rig->invitations > 0 && intensity(rig) == 5);
	rate(rig, 10);
	rig_wait(rig, 20);
	ck_assert_int_eq(intensity(rig), 6);
	rig_free(rig);
}

START_TEST(a_target_out_of_reach_is_said_under_the_papers_agents_too)
{
	const char *agents[] = { "rl", "rules" };

	for (size_t i = 0; i < COUNT_OF(agents); i++) {
		struct rig *rig = after_steps(agents[i], 10);

		ck_assert_msg(rig->status->out_of_reach, "%s", agents[i]);
		rig_free(rig);
	}
}

START_TEST(a_block_that_collects_no_suds_asks_for_none_but_heeds_spoken_ones)
{
	struct rig *rig = exposed("staircase", PHASES(BLOCK("suds = false;")), false);

	rig_wait(rig, 80);
	ck_assert(!rig->show.suds && !rig->invitations && intensity(rig) == 4);
	rig_do(rig, INPUT_SUDS, "95");
	rig_wait(rig, 40);
	ck_assert_int_eq(intensity(rig), 2);
	rig_free(rig);
}

START_TEST(a_protocol_can_invite_a_rating_once_a_step)
{
	struct rig *rig = exposed("staircase", "invite_s = 6;" PHASES(BLOCK("")), true);

	rig_wait(rig, 13.9);
	ck_assert(!rig->status->invited && !rig->invitations);
	rig_wait(rig, 1);
	ck_assert(rig->status->invited && rig->invitations == 1);
	rate(rig, 30);
	ck_assert(!rig->status->invited);
	rig_wait(rig, 25.1);
	ck_assert_int_eq(rig->invitations, 2);
	ck_assert(rig->history.seconds.items[134].suds_fresh &&
		  !rig->history.seconds.items[135].suds_fresh);
	rig_free(rig);
}

START_TEST(a_lift_undoes_only_the_last_stop)
{
	struct rig *rig = after_steps("manual", 0);

	rig_refuses(rig, INPUT_LIFT, "why not", "nothing to allow again");
	rig_do(rig, INPUT_RAISE, "closeness");
	rig_wait(rig, 25);
	rig_do(rig, INPUT_PARTICIPANT_STOP, NULL);
	rig_do(rig, INPUT_RESUME, NULL);
	rig_wait(rig, 1);
	rig_do(rig, INPUT_STOP, NULL);
	rig_refuses(rig, INPUT_RESUME, NULL, "every spider is ruled out");
	rig_refuses(rig, INPUT_REPEAT, NULL, "every spider is ruled out");
	rig_do(rig, INPUT_LIFT, "the door opened");
	ck_assert(rig_logged(rig, EVENT_DEVIATION, "lift: the door opened"));
	rig_do(rig, INPUT_RESUME, NULL);
	rig_do(rig, INPUT_RAISE, "color");
	rig_refuses(rig, INPUT_RAISE, "closeness", "caused a stop");
	rig_free(rig);
}

START_TEST(a_stop_in_a_rest_bars_nothing_and_one_in_a_pause_bars_what_was_seen)
{
	struct rig *rig = after_steps("staircase", 15);

	rig_do(rig, INPUT_STOP, NULL);
	ck_assert(!rig->status->barring);
	rig_do(rig, INPUT_RESUME, NULL);
	rig_wait(rig, 130);
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_wait(rig, 1);
	rig_do(rig, INPUT_PARTICIPANT_STOP, NULL);
	ck_assert(rig->status->barring && !rig->status->all_barred);
	rig_free(rig);
}

START_TEST(a_block_does_not_start_at_an_alarm_from_the_rest_before_it)
{
	struct rig *rig = rig_new(read_file(source_path("protocols/verification.cfg")), true, 1);

	rig_do(rig, INPUT_START, NULL);
	rate(rig, 95);
	rig_wait(rig, 430);
	ck_assert(rig->status->state == STATE_PAUSED && !rig->history.steps.count);
	rig_free(rig);
}

START_TEST(lost_contact_is_mended_by_a_new_baseline_and_not_by_a_resume)
{
	struct rig *rig = after_steps("staircase", 3);

	rig->eda_us = rig->level_us = 2;
	rig_wait(rig, 60);
	ck_assert_int_eq(rig->status->cause, CAUSE_SIGNAL);
	rig_refuses(rig, INPUT_RESUME, NULL, "The signal is bad");
	rig_do(rig, INPUT_BASELINE, NULL);
	rig_wait(rig, 121);
	ck_assert_double_eq_tol(rig->status->floor_us, 2, 0.01);
	rig_do(rig, INPUT_RESUME, NULL);
	rig_free(rig);
}

START_TEST(a_spider_that_saturated_the_sensor_does_not_return)
{
	struct rig *rig = after_steps("staircase", 3);

	rig->eda_us = rig->level_us = 25;
	rig->flags = SAMPLE_SATURATED;
	rig_wait(rig, 11);
	assert_contains(rig->status->message, "talk to the participant");
	rig->eda_us = rig->level_us = 7.5;
	rig->flags = 0;
	rig_wait(rig, 20);
	rig_do(rig, INPUT_RESUME, NULL);
	ck_assert(rig->status->barring && intensity(rig) == 0);
	rig_free(rig);
}

START_TEST(a_lower_ceiling_brings_the_target_back_within_reach)
{
	struct rig *rig = after_steps("bayes", 12);
	int held = intensity(rig);

	ck_assert(rig->status->out_of_reach && held < 9);
	ck_assert(rig_logged(rig, EVENT_REACH, "target 7 is out of reach: it needs 15.5 uS"));
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_do(rig, INPUT_CEILING, "9");
	rig_do(rig, INPUT_RESUME, NULL);
	rig_wait(rig, 20);
	ck_assert(!rig->status->out_of_reach);
	rig_free(rig);
}

/* A second into the step after the agent's first rise, at a target of 3. */
static struct rig *just_raised(const char *agent)
{
	struct rig *rig = exposed(agent, "invite_s = 8;" PHASES(BLOCK("")), false);

	rig_wait(rig, 15);
	rate(rig, 0);
	rig_wait(rig, 6);
	ck_assert_int_eq(intensity(rig), 1);
	return rig;
}

START_TEST(a_rise_is_taken_back_at_once_for_a_rating_far_above_the_target)
{
	static const char *const agents[] = { "felt", "titrate" };

	for (size_t i = 0; i < COUNT_OF(agents); i++) {
		struct rig *rig = just_raised(agents[i]);

		rate(rig, 44);
		rig_wait(rig, 4);
		ck_assert_int_eq(intensity(rig), 1);
		rate(rig, 45);
		rig_wait(rig, 0.1);
		ck_assert_int_eq(intensity(rig), 0);
		ck_assert(rig_logged(rig, EVENT_RULE, "taken back"));
		ck_assert_int_eq(rig_step(rig, 1)->result, STEP_TAKEN_BACK);
		ck_assert_int_eq(rig_step(rig, 1)->end_ns, rig_step(rig, 0)->time_ns);
		rig_wait(rig, 14.9);
		ck_assert_int_eq(rig->status->phase_elapsed_ns, 40 * SECOND_NS);
		ck_assert_int_eq(rig_step(rig, 1)->result, STEP_MEASURED);
		ck_assert_int_eq(rig->invitations, 2);
		ck_assert_int_eq(intensity(rig), 0);
		rig_free(rig);
	}
}

START_TEST(only_a_rise_is_taken_back_and_titrate_then_waits)
{
	struct rig *rig = just_raised("titrate"), *ladder = just_raised("ladder");

	for (int step = 0; step < 2; step++) {
		rate(rig, 0);
		rig_wait(rig, 20);
	}
	rate(rig, 60);
	rig_wait(rig, 20);
	ck_assert_int_eq(intensity(rig), 2);
	rate(rig, 60);
	rig_wait(rig, 18);
	ck_assert_int_eq(intensity(rig), 2);
	rig_wait(rig, 2);
	ck_assert_int_eq(intensity(rig), 1);
	rate(ladder, 60);
	rig_wait(ladder, 5);
	ck_assert_int_eq(intensity(ladder), 1);
	rig_free(rig);
	rig_free(ladder);
}

START_TEST(a_rise_that_is_rated_far_too_high_in_a_pause_does_not_return)
{
	static const char *const agents[] = { "felt", "titrate" };

	for (size_t i = 0; i < COUNT_OF(agents); i++) {
		struct rig *rig = just_raised(agents[i]);

		rig_do(rig, INPUT_PAUSE, NULL);
		rig_do(rig, INPUT_SUDS, "44");
		rig_do(rig, INPUT_RESUME, NULL);
		ck_assert_int_eq(intensity(rig), 1);
		rig_do(rig, INPUT_PAUSE, NULL);
		rig_do(rig, INPUT_SUDS, "80");
		rig_wait(rig, 5);
		rig_do(rig, INPUT_RESUME, NULL);
		ck_assert_int_eq(intensity(rig), 0);
		ck_assert_int_eq(rig_step(rig, 1)->result, STEP_BROKEN);
		assert_contains(rig_step(rig, 1)->reason, "taken back");
		rig_wait(rig, 20);
		ck_assert_int_eq(rig->status->phase_elapsed_ns, 40 * SECOND_NS);
		rig_free(rig);
	}
}

START_TEST(a_pause_does_not_end_the_wait_after_a_rise_was_taken_back)
{
	struct rig *rig = just_raised("felt");

	rate(rig, 45);
	rig_wait(rig, 1);
	rig_do(rig, INPUT_PAUSE, NULL);
	rig_do(rig, INPUT_RESUME, NULL);
	rate(rig, 0);
	rig_wait(rig, 20);
	ck_assert_int_eq(intensity(rig), 0);
	ck_assert_str_eq(rig_step(rig, 1)->reason, "waiting for them to settle");
	rig_free(rig);
}

/* Holding stays far below the target, so by that alone another try would be worth it. */
START_TEST(a_spider_that_brought_the_alarm_is_not_tried_again_in_the_block)
{
	const char *const agents[] = { "felt", "titrate" };

	for (size_t i = 0; i < COUNT_OF(agents); i++) {
		struct rig *rig = exposed(
			agents[i],
			"invite_s = 8; phases = ( { scene = \"relax\"; duration_s = 120; }, { scene = \"spider\"; targets = ( { level = 8; duration_s = 280; } ); } );",
			false);
		int feared = attributes_find(&rig->protocol->attributes, "hairiness"), met = 0;
		struct spider alarming[16];

		for (; rig->show.exposing; rig_wait(rig, 4)) {
			ck_assert(!spider_is_barred(rig->show.spider, alarming, met));
			if (rig->show.spider.values[feared]) {
				alarming[met++] = rig->show.spider;
				rate(rig, 99);
			} else if (rig->status->invited) {
				rate(rig, 10 + 2 * intensity(rig));
			}
		}
		ck_assert_int_eq(met, 1);
		ck_assert_int_eq(rig->status->cause, CAUSE_NONE);
		rig_free(rig);
	}
}

TEST_SUITE("restraint", no_key_brings_back_a_spider_while_the_rating_is_at_its_limit,
	   a_pause_does_not_end_the_wait_after_a_rise_was_taken_back,
	   a_spider_that_brought_the_alarm_is_not_tried_again_in_the_block,
	   a_pause_does_not_bring_back_a_spider_that_is_rated_at_the_alarm,
	   a_rise_that_is_rated_far_too_high_in_a_pause_does_not_return,
	   a_rise_is_taken_back_at_once_for_a_rating_far_above_the_target,
	   only_a_rise_is_taken_back_and_titrate_then_waits,
	   the_alarm_takes_back_one_rise_a_step_until_the_rating_is_lower,
	   a_rating_lasts_through_a_pause_and_an_alarm_through_a_rest,
	   an_alarm_lasts_through_a_new_baseline,
	   only_a_therapist_can_overrule_the_alarm_and_only_this_one,
	   without_a_rating_the_third_spider_is_no_worse_than_the_second,
	   one_early_rating_does_not_cover_a_much_worse_spider,
	   a_target_out_of_reach_is_said_under_the_papers_agents_too,
	   a_block_that_collects_no_suds_asks_for_none_but_heeds_spoken_ones,
	   a_protocol_can_invite_a_rating_once_a_step, a_lift_undoes_only_the_last_stop,
	   a_stop_in_a_rest_bars_nothing_and_one_in_a_pause_bars_what_was_seen,
	   a_block_does_not_start_at_an_alarm_from_the_rest_before_it,
	   lost_contact_is_mended_by_a_new_baseline_and_not_by_a_resume,
	   a_spider_that_saturated_the_sensor_does_not_return,
	   a_lower_ceiling_brings_the_target_back_within_reach)
