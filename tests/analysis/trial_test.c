/* A course of visits is analysed by arm, with everyone as randomised. */
#include "src/base/channel.h"
#include "src/base/linear_models.h"
#include "src/base/memory.h"
#include "src/study/study.h"
#include "tests/analysis/made.h"

#define PEOPLE 36
#define VISITS                                                                                                             \
	"name = \"t\"; visits = ({ name = \"intake\"; day = 0; questionnaires = [\"fsq\"]; staff_forms = [\"bat\"]; },"    \
	"{ name = \"exposure1\"; day = 7; staff_forms = [\"adverse\"]; phases = ({ scene = \"relax\"; duration_s = 20; }," \
	"  { scene = \"spider\"; targets = ({ level = 3; duration_s = 60; }); }); },"                                      \
	"{ name = \"exposure2\"; day = 14; phases_of = \"exposure1\"; staff_forms = [\"adverse\"]; },"                     \
	"{ name = \"post\"; day = 21; questionnaires = [\"fsq\"]; staff_forms = [\"bat\", \"adverse\"]; },"                \
	"{ name = \"follow_up\"; day = 90; questionnaires = [\"fsq\"]; staff_forms = [\"adverse\"]; });"
#define ARMS "conditions = [\"felt\", \"titrate\", \"ladder\"]; arms = true;"

static const char *const arms[] = { "felt", "titrate", "ladder" };

static const json_t *simulate(const char *conditions)
{
	write_file("t.cfg", format("%s" VISITS, conditions));
	run(format("spiderlab simulate study --study study --protocol t.cfg --participants %d",
		   PEOPLE));
	return results_of("spiderlab analyze --study study --dry-runs --json");
}

static size_t length_of(const json_t *results, const char *list)
{
	return json_array_size(json_object_get(results, list));
}

/* Straight from the recordings. */
static double recorded_fsq(const char *id, int visit)
{
	const char *total = run_ok(format(
		"find study/dry-runs/%s -name '*.sqlite' -exec sqlite3 {} \"SELECT sum(value) FROM answers, identity "
		"WHERE visit = %d AND instrument = 'fsq' HAVING count(*) = 18\" ';'",
		id, visit));

	return *total ? strtod(total, NULL) : NAN;
}

START_TEST(the_outcome_is_compared_by_arm_after_its_baseline)
{
	const json_t *results = simulate(ARMS), *primary = json_object_get(results, "primary");
	double columns[3][PEOPLE], baselines[PEOPLE];
	struct groups groups = { 3,
				 length_of(primary, "participants"),
				 { columns[0], columns[1], columns[2] } };
	json_t *id;
	size_t i;

	json_array_foreach(json_object_get(primary, "participants"), i, id) {
		const char *name = json_string_value(id);
		const json_t *intake =
			find_row(results, "participants", format("participant=%s visit=1", name));
		double outcome = recorded_fsq(name, 4);

		baselines[i] = recorded_fsq(name, 1);
		for (size_t arm = 0; arm < COUNT_OF(arms); arm++)
			columns[arm][i] =
				strcmp(message_text(intake, "arm"), arms[arm]) ? NAN : outcome;
	}
	ck_assert_str_eq(message_text(primary, "method"), "ANCOVA");
	ck_assert_double_eq_tol(number_in(primary, "statistic"),
				stats_between(&groups, baselines).statistic, 1e-9);
	ck_assert_double_eq_tol(
		number_in(find_row(results, "primary_pairs", "condition=felt versus=ladder"),
			  "estimate"),
		stats_between_pair(&groups, baselines, 0, 2, TAIL_BOTH).estimate.value, 1e-9);
	find_row(results, "tests",
		 "kind=ancova role=exploratory signal=fsq_total_1_7 visit=5 versus=ladder");
	find_row(results, "tests", "kind=ancova signal=bat_steps visit=4 symbol=F");
	find_row(results, "measures", "signal=suds visit=3 condition=ladder");
	ck_assert_int_eq(length_of(results, "left_out"), 0);
}

START_TEST(everyone_who_was_randomised_is_counted_in_their_arm)
{
	const json_t *results = simulate(ARMS), *primary = json_object_get(results, "primary");
	json_t *row;
	size_t i;

	assert_flow_adds_up(results);
	ck_assert_int_gt(length_of(primary, "missing"), 0);
	ck_assert_double_eq(number_in(primary, "n") + (double)length_of(primary, "missing"),
			    number_in(find_row(results, "flow", "stage=randomised"), "n"));
	json_array_foreach(json_object_get(primary, "missing"), i, row)
		ck_assert(strstr(message_text(row, "why"), "dropped out (") ||
			  strstr(message_text(row, "why"), "missed the visit ("));
	json_array_foreach(json_object_get(results, "outcomes"), i, row)
		find_row(results, "flow",
			 format("stage=allocated arm=%s n=%g", message_text(row, "arm"),
				number_in(row, "n") + number_in(row, "missing")));
	ck_assert_int_eq(i, (3 + 2) * 3 + 2 * 2 * 3);
}

START_TEST(every_adverse_event_is_listed)
{
	const json_t *results = simulate(ARMS);
	const char *count = run_ok(
		"find study/dry-runs -name '*.sqlite' -exec sqlite3 {} \"SELECT 1 FROM answers WHERE "
		"instrument = 'adverse' AND item = 'occurred' AND value = 1\" ';' | wc -l");

	ck_assert_int_gt(length_of(results, "adverse_events"), 0);
	ck_assert_double_eq((double)length_of(results, "adverse_events"), strtod(count, NULL));
	assert_contains(summary_of(results),
			format("Staff recorded %g adverse event", strtod(count, NULL)));
}

START_TEST(without_arms_a_score_is_compared_with_its_baseline)
{
	const json_t *results = simulate("conditions = [\"ladder\"];");

	find_row(results, "tests", "role=primary kind=change visit=4");
	assert_flow_adds_up(results);
	ck_assert_ptr_null(strstr(run_ok("spiderlab analyze --study study --dry-runs"), "Arm"));
}

START_TEST(a_trial_that_has_randomised_nobody_says_so)
{
	write_file("t.cfg", ARMS VISITS);
	run("spiderlab init study --protocol t.cfg");
	run_ok("spiderlab run P1 --study study --dry-run --headless --speed max --sensor sim");

	const json_t *results = results_of("spiderlab analyze --study study --dry-runs --json");
	find_row(results, "flow", "stage=not_randomised n=1");
	assert_flow_adds_up(results);
	assert_contains(summary_of(results), "cannot be made");
	run_ok("spiderlab report --study study --dry-runs --out report.html");
}

START_TEST(an_interim_report_names_the_planned_score_and_test)
{
	write_file("t.cfg", ARMS VISITS);
	run("spiderlab init study --protocol t.cfg");
	for (int visit = 1; visit <= 2; visit++)
		run_ok("spiderlab run P1 --study study --dry-run --headless --speed max --sensor sim");
	run_ok("spiderlab report --study study --dry-runs --out report.html");

	const char *html = read_file("report.html");

	assert_contains(html, "ANCOVA");
	ck_assert(!strstr(html, "the primary score") && !strstr(html, "(ANOVA"));
}

START_TEST(the_text_keeps_to_the_outcomes_and_speaks_of_arms)
{
	const json_t *test = find_row(simulate(ARMS), "tests",
				      "kind=ancova signal=bat_steps visit=4 versus=titrate");
	const char *text = run_ok("spiderlab analyze --study study --dry-runs | tee tables");

	ck_assert_int_lt(strtol(run_ok("wc -l <tables"), NULL, 10), 400);
	ck_assert_str_eq(run_ok("awk 'length > 80 || /Method|in the blocks/' tables"), "");
	assert_contains(text, "== How each form was given");
	assert_contains(text, "  Test: ANCOVA\n");
	assert_contains(run_ok("grep -A2 '^ Post, BAT: Steps completed$' tables | tr -s ' '"),
			format("Felt minus Titrate %g %.2f (", number_in(test, "n"),
			       number_in(test, "estimate")));
}

START_TEST(a_follow_up_that_is_added_later_makes_no_new_people)
{
	const char *phases =
		"phases = ({ scene = \"relax\"; duration_s = 20; },"
		"{ scene = \"spider\"; targets = ({ level = 3; duration_s = 60; }); });"
		"questionnaires = [\"fsq\"];";

	write_file("t.cfg", format("conditions = [\"ladder\"]; %s", phases));
	run_ok("spiderlab simulate study --study study --protocol t.cfg --participants 3");
	write_file(
		"study/protocol.cfg",
		format("conditions = [\"ladder\"]; visits = ({ name = \"session\"; day = 0; %s },"
		       "{ name = \"follow_up\"; day = 30; questionnaires = [\"fsq\"]; });",
		       phases));
	run_ok("spiderlab run sim01 --study study --dry-run --headless --speed max --sensor sim");

	const json_t *results = results_of("spiderlab analyze --study study --dry-runs --json");
	ck_assert_double_eq(number_in(results, "n"), 3);
	find_row(results, "flow", "stage=attended visit=1 n=3");
	find_row(results, "flow", "stage=attended visit=2 n=1");
	assert_flow_adds_up(results);
	run_ok("spiderlab report --study study --dry-runs --out report.html");
	run_ok("spiderlab export --study study --dry-runs --out csv");
}

START_TEST(someone_who_leaves_in_preflight_is_counted_with_their_arm)
{
	struct attempt attempt;
	struct error err;

	made_study();
	run_ok("echo 'arms = true;' | tee -a made.cfg study/protocol.cfg");
	made_complete("P1", 20, 60);

	struct study *study = study_open("study", &err);
	assert_ok(study && study_begin_attempt(study, "P2", false, &attempt, &err) &&
		  study_finish_attempt(study, &attempt, OUTCOME_CANCELLED, &err));
	study_close(study);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	assert_contains(
		message_text(find_row(results, "flow", "stage=randomised_not_begun n=1"), "label"),
		attempt.order.conditions[0] ? "Rules" : "(rl)");
	assert_flow_adds_up(results);
}

START_TEST(status_and_the_flow_count_a_withdrawal_alike)
{
	static const char *const stages[] = { "enrolled", "screened", "randomised" };

	made_study();
	run_ok("echo 'arms = true;' | tee -a made.cfg study/protocol.cfg");
	for (int i = 1; i <= 2; i++) {
		run_ok(format("spiderlab screen P%d --total 20 --study study", i));
		made_complete(format("P%d", i), 20, 60);
	}
	made_complete("unscreened", 20, 60);
	run_ok("spiderlab withdraw P2 --study study --yes");
	run_ok("spiderlab withdraw unscreened --study study --yes");

	const json_t *results = results_of("spiderlab analyze --study study --json");
	const json_t *counts =
		json_object_get(results_of("spiderlab status --study study --json"), "counts");

	for (size_t i = 0; i < COUNT_OF(stages); i++) {
		ck_assert_double_eq(number_in(counts, stages[i]), i == 1 ? 2 : 3);
		find_row(results, "flow",
			 format("stage=%s n=%g", i == 2 ? "began" : stages[i],
				number_in(counts, stages[i])));
	}
	assert_flow_adds_up(results);
}

START_TEST(a_visit_keeps_its_data_when_the_repeat_is_empty)
{
	write_file("t.cfg", ARMS VISITS);
	run("spiderlab init study --protocol t.cfg");
	for (int i = 0; i < 3; i++)
		run_ok(format(
			"spiderlab run P1 --study study --dry-run --headless --speed max --sensor sim --visit %d",
			i ? 2 : 1));
	run_ok("sqlite3 study/ledger.sqlite \"UPDATE attempts SET outcome = 'ended_early' WHERE visit = 2\"");
	run_ok("sqlite3 study/dry-runs/P1/visit-2-attempt-2.sqlite 'DELETE FROM steps; DELETE FROM answers'");
	find_row(results_of("spiderlab analyze --study study --dry-runs --json"), "participants",
		 "visit=2 attempt=1");
	find_row(find_row(results_of("spiderlab status --study study --json"), "participants",
			  "participant=P1"),
		 "visits", "visit=2 attempt=1");
}

TEST_SUITE("trial", an_interim_report_names_the_planned_score_and_test,
	   a_follow_up_that_is_added_later_makes_no_new_people,
	   someone_who_leaves_in_preflight_is_counted_with_their_arm,
	   the_text_keeps_to_the_outcomes_and_speaks_of_arms,
	   a_trial_that_has_randomised_nobody_says_so,
	   the_outcome_is_compared_by_arm_after_its_baseline,
	   everyone_who_was_randomised_is_counted_in_their_arm, every_adverse_event_is_listed,
	   without_arms_a_score_is_compared_with_its_baseline,
	   status_and_the_flow_count_a_withdrawal_alike,
	   a_visit_keeps_its_data_when_the_repeat_is_empty)
