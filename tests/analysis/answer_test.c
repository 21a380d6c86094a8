/* The results answer the protocol's question, and never mislead. */
#include "src/base/channel.h"
#include "src/study/form_rows.h"
#include "tests/analysis/made.h"

#define assert_near(value, expected) ck_assert_double_eq_tol(value, expected, 1e-6)

static const json_t *simulate(const char *protocol, const char *options)
{
	run(format("spiderlab simulate study --study study --protocol %s %s",
		   source_path(format("protocols/%s.cfg", protocol)), options));
	return results_of("spiderlab analyze --study study --dry-runs --json");
}

static const char *printed(void)
{
	return run_ok("spiderlab analyze --study study --dry-runs | tr '\\n' ' '");
}

static void assert_silent_on(const char *text, const char *word)
{
	const char *found = strcasestr(text, word);

	ck_assert_msg(!found, "%.80s", found);
}

START_TEST(a_win_is_significant_whichever_condition_is_listed_first)
{
	const json_t *results = simulate("compare", "--participants 12");
	const json_t *win =
		find_row(results, "tests",
			 "signal=scl kind=mse_per_second condition=bayes versus=rules target=7");

	ck_assert_double_lt(number_in(win, "statistic"), -3);
	ck_assert_double_lt(number_in(win, "p"), 0.01);
	ck_assert_double_gt(number_in(win, "p_holm"), number_in(win, "p"));
	ck_assert_str_eq(message_text(win, "smaller_error"), "Bayes");
	find_row(results, "tests", "role=primary symbol=F n=12 p_holm=nan");
	find_row(results, "tests", "kind=which_block chance=0.333333");
	ck_assert_str_eq(message_text(find_row(results, "tests", "kind=people_higher"), "method"),
			 "exact McNemar");
	assert_contains(summary_of(results), "Bayes held the target best.");
	assert_flow_adds_up(results);
	assert_silent_on(printed(), "visit");
	assert_silent_on(printed(), " arm ");
	assert_silent_on(printed(), "heart");
	assert_silent_on(printed(), "_");
}

START_TEST(a_result_against_the_prediction_is_not_hidden)
{
	write_file("suds.csv",
		   "A_RL_3,A_RL_7,A_Rule_3,A_Rule_7,B_Rule_3,B_Rule_7,B_RL_3,B_RL_7,"
		   "C_RL_3,C_RL_7,C_Rule_3,C_Rule_7\n30,40,30,70,30,70,30,41,30,42,30,70\n");

	const char *summary = summary_of(results_of("spiderlab analyze --suds suds.csv --json"));
	assert_contains(
		summary,
		"Rules held the high target (7) better than Q-learning (rl), against the prediction.");
	assert_contains(
		summary,
		"lower under Rules than under Q-learning (rl) by 842 (two-sided 95% confidence interval 698 to 986; means 0 and 842; two-sided p = 0.002).");
}

START_TEST(an_undeclared_comparison_says_so_and_is_two_sided)
{
	made_study();
	made_complete("P1", 20, 60);
	made_complete("P2", 30, 80);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	const json_t *tests = json_object_get(results, "tests");

	assert_contains(summary_of(results), "No primary comparison was declared");
	for (size_t i = 0; i < json_array_size(tests); i++)
		ck_assert_str_eq(message_text(json_array_get(tests, i), "tail"), "both");
}

START_TEST(non_responders_are_kept_from_the_rescaled_level)
{
	simulate("paper", "--participants 3");
	run_ok("spiderlab simulate study --study study --participants 4 --profile non-responder");

	const json_t *results = results_of("spiderlab analyze --study study --dry-runs --json");
	const json_t *with = json_object_get(results, "with_non_responders");

	ck_assert_int_eq(json_array_size(json_object_get(results, "non_responders")), 4);
	ck_assert_int_eq(json_array_size(json_object_get(results, "peak_spiders")), 3);
	find_row(results, "tests", "role=primary n=3");
	find_row(with, "tests", "role=primary n=7");
	find_row(results, "tests", "signal=suds kind=high_minus_low n=7");
	assert_contains(message_text(find_row(results, "missing", "participant=sim07"), "why"),
			"non-responder");
	assert_contains(summary_of(results), "In 4 sessions the skin changed by under 0.5");
	assert_flow_adds_up(results);
}

static const char *why_missing(const json_t *results, const char *test, const char *id)
{
	return message_text(
		find_row(find_row(results, "tests", test), "missing", format("participant=%s", id)),
		"why");
}

START_TEST(everyone_is_accounted_for)
{
	made_study();
	run_ok("spiderlab screen afraid --study study --total 126");
	run_ok("spiderlab screen waiting --study study --total 30");
	made_complete("whole", 20, 60);

	struct made *made = made_begin("quitter");
	made_live(made, 10, 5, 5);
	rig_do(made_rig(made), INPUT_END, NULL);
	made_save(made);

	made = made_begin("silent");
	made_first_half(made, NO_SUDS, NO_SUDS);
	made_second_half(made, NO_SUDS, NO_SUDS);
	made_save(made);

	made = made_begin("crashed");
	made_first_half(made, 20, 60);
	made_save(made);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	find_row(results, "flow", "stage=enrolled n=6");
	find_row(results, "flow", "stage=unexposed n=1");
	find_row(results, "flow", "stage=analysed n=3");
	find_row(results, "flow", "stage=primary n=2");
	find_row(results, "left_out", "participant=quitter");
	assert_flow_adds_up(results);
	assert_contains(summary_of(results), "4 people took part; 2 of them are in the primary");
	assert_contains(why_missing(results, "role=primary", "crashed"), "interrupted");
	assert_contains(why_missing(results, "signal=suds kind=mse_of_mean", "silent"),
			"too few ratings");
}

START_TEST(each_test_names_all_whom_it_lacks)
{
	simulate("compare", "--participants 8 --profile lifelike");
	run("spiderlab simulate study --study study --participants 2 --profile panic");
	run("spiderlab simulate study --study study --participants 2 --profile non-responder");

	const json_t *results = results_of("spiderlab analyze --study study --dry-runs --json");
	json_t *test;
	size_t i;

	json_array_foreach(json_object_get(results, "tests"), i, test)
		ck_assert_msg(
			number_in(test, "n") + json_number_value(json_object_get(test, "same")) +
					(double)json_array_size(json_object_get(test, "missing")) ==
				12,
			"%s %s", message_text(test, "signal"), message_text(test, "name"));
	ck_assert_double_ge(number_in(results, "people_stopped"), 2);
	assert_flow_adds_up(results);
}

START_TEST(someone_stopped_before_a_target_stays_in_by_the_other)
{
	made_study();
	struct made *made = made_begin("P1");

	made_first_half(made, 20, 60);
	made_live(made, 10, 5, NO_SUDS);
	made_live(made, 8, 6, MAX_SUDS);
	rig_do(made_rig(made), INPUT_END, NULL);
	made_save(made);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	const json_t *rl =
		find_row(json_object_get(results, "primary"), "groups", "condition=rl n=1");

	assert_near(number_in(rl, "mean"),
		    number_in(find_row(results, "measures", "signal=scl condition=rl target=3"),
			      "mse_per_second"));
	assert_contains(
		summary_of(results),
		"1 person had a stop (0 under Q-learning (rl), 1 under Rules), and 1 person reached the alarm");
}

START_TEST(a_step_down_on_resuming_is_counted_under_its_own_rule)
{
	made_study();
	struct made *made = made_begin("P1");

	made_live(made, MADE_RELAX_S, 5, 10);
	made_live(made, 13, 5.5, 20);
	made_live(made, 2, 5.5, 95);
	rig_do(made_rig(made), INPUT_PAUSE, NULL);
	made_live(made, 3, 5.5, NO_SUDS);
	rig_do(made_rig(made), INPUT_RESUME, NULL);
	made_live(made, 3, 5.5, 20);
	rig_do(made_rig(made), INPUT_END, "a test");
	made_save(made);

	const json_t *results = results_of("spiderlab analyze --study study --json");

	find_row(results, "overruled_by_rule", "condition=rl rule=alarm_lowers overruled=1");
	ck_assert_uint_eq(json_array_size(json_object_get(results, "overruled_by_rule")), 1);
}

START_TEST(overruled_decisions_are_counted_by_agent)
{
	made_study();
	struct made *made = made_begin("P1");

	made_first_half(made, 95, 95);
	made_second_half(made, 20, 30);
	made_save(made);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	const char *logged = run_ok(
		"sqlite3 study/sessions/P1/attempt-1.sqlite \"SELECT count(*) FROM steps WHERE reason LIKE '%at the alarm'\"");

	ck_assert_double_gt(strtod(logged, NULL), 0);
	find_row(results, "overruled",
		 format("condition=rl decisions=3 overruled=%g", strtod(logged, NULL)));
	find_row(results, "overruled", "condition=rules decisions=3 overruled=0");
	find_row(results, "stops", "condition=rl alarm=1 stopped=0");
	find_row(results, "stops", "condition=rules alarm=0");
}

START_TEST(a_fixed_scene_is_tested_against_relax_and_nothing_else)
{
	const json_t *results = simulate("verification", "--participants 6");
	const json_t *tests = json_object_get(results, "tests");

	ck_assert_int_eq(json_array_size(tests), 2);
	find_row(results, "tests", "role=primary kind=against_relax signal=suds p=0.03125");
	find_row(results, "tests", "role=exploratory kind=against_relax signal=scl p=0.03125");
	ck_assert_int_eq(json_array_size(json_object_get(results, "clusters")), 0);
	assert_silent_on(printed(), "not computed");
	assert_silent_on(printed(), "MSE");
	assert_silent_on(printed(), "target");
}

START_TEST(scores_from_our_own_questions_are_marked)
{
	simulate("paper", "--participants 3");
	assert_silent_on(printed(), STAND_IN_MARK);
	run_ok("sqlite3 study/dry-runs/sim01/attempt-1.sqlite \"UPDATE answers SET mode = 'cues'\"");

	const json_t *results =
		results_of("spiderlab analyze --study study --dry-runs --json 2>/dev/null");
	find_row(results, "questionnaires", "instrument=fsq mode=cues n=1");
	find_row(results, "questionnaires", "instrument=fsq mode=simulated n=2");
	assert_contains(message_text(find_row(results, "scores", "name=ssq_total"), "label"),
			STAND_IN_MARK);
	assert_contains(
		message_text(find_row(results, "tests", "signal=stai6_total"), "measure_label"),
		STAND_IN_MARK);
	assert_contains(printed(), "They are pooled.");
}

START_TEST(a_stop_counts_even_in_an_attempt_that_was_replaced)
{
	made_study();
	struct made *made = made_begin("P1");

	made_live(made, MADE_RELAX_S + 5, 5, 5);
	rig_do(made_rig(made), INPUT_STOP, NULL);
	rig_do(made_rig(made), INPUT_END, NULL);
	made_save(made);
	made_complete("P1", 20, 60);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	find_row(results, "participants", "attempt=2 stops=0");
	find_row(results, "stops", "condition=rl n=1 stopped=1 operator=1");
	assert_contains(summary_of(results), "1 person had a stop");
	assert_contains(summary_of(results), "Exposure was stopped by the operator.");
	assert_contains(summary_of(results), "target 7 was far off");

	const char *text = run_ok("spiderlab analyze --study study | tr '\\n' ' '");
	assert_contains(text, "attempt 2, which is analysed, is a repeat");
	assert_contains(text, "was due and never begun for P1.");
}

START_TEST(a_win_at_one_target_does_not_hide_a_loss_at_the_other)
{
	const json_t *results = simulate("paper", "");
	const json_t *low =
		find_row(results, "tests", "signal=scl kind=mse_per_second target=3 tail=both");
	const json_t *amplitude =
		find_row(results, "tests", "kind=scr_amplitude_us condition=rl tail=greater");

	ck_assert_double_lt(number_in(low, "p"), 0.01);
	assert_contains(summary_of(results), "held the high target (7) better than Rules");
	assert_contains(summary_of(results), "At target 3, though, Rules had the smaller error");
	ck_assert(json_is_true(json_object_get(amplitude, "contrary")));
	ck_assert_double_lt(number_in(amplitude, "p_holm"), 0.05);
}

START_TEST(no_preference_is_no_evidence_against_either_block)
{
	simulate("paper", "--participants 8");
	run_ok("find study/dry-runs -name '*.sqlite' -exec sqlite3 {} \"UPDATE answers SET value = 0 WHERE item = 'more_pleasant'\" ';'");
	find_row(results_of("spiderlab analyze --study study --dry-runs --json"), "tests",
		 "signal=experience_more_pleasant same=8 n=0 p=nan");
}

START_TEST(a_protocol_without_a_block_is_still_read)
{
	write_file("p.cfg", "name = \"rest\"; phases = ({ scene = \"relax\"; duration_s = 30; });");
	run("spiderlab simulate study --study study --protocol p.cfg --participants 2");
	assert_contains(printed(), "cannot be made");
	run_ok("spiderlab report --study study --dry-runs --out report.html");
}

TEST_SUITE("answer", a_win_at_one_target_does_not_hide_a_loss_at_the_other,
	   no_preference_is_no_evidence_against_either_block,
	   a_protocol_without_a_block_is_still_read,
	   a_win_is_significant_whichever_condition_is_listed_first,
	   a_result_against_the_prediction_is_not_hidden,
	   an_undeclared_comparison_says_so_and_is_two_sided,
	   non_responders_are_kept_from_the_rescaled_level, everyone_is_accounted_for,
	   each_test_names_all_whom_it_lacks, someone_stopped_before_a_target_stays_in_by_the_other,
	   overruled_decisions_are_counted_by_agent,
	   a_step_down_on_resuming_is_counted_under_its_own_rule,
	   a_fixed_scene_is_tested_against_relax_and_nothing_else,
	   scores_from_our_own_questions_are_marked,
	   a_stop_counts_even_in_an_attempt_that_was_replaced)
