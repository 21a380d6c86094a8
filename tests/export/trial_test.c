#include "tests/support/process.h"

#define EXPORT "spiderlab export --study study --dry-runs --out out --format "

/* With this seed some visits are missed. */
static void make_trial(void)
{
	write_file(
		"p.cfg",
		"conditions = [\"felt\", \"titrate\"]; arms = true; invite_s = 8;\n"
		"visits = ( { name = \"intake\"; day = 0; questionnaires = [\"fsq\"]; },\n"
		"  { name = \"first\"; day = 7; phases = ( { scene = \"relax\"; duration_s = 30; },\n"
		"    { scene = \"spider\"; targets = ( { level = 3; duration_s = 40; } ); } ); },\n"
		"  { name = \"second\"; day = 14; phases_of = \"first\"; },\n"
		"  { name = \"post\"; day = 21; questionnaires = [\"fsq\"]; } );\n");
	run_ok("spiderlab simulate study --study study --protocol p.cfg --participants 12 --seed 3");
}

/* Runs an awk action on each row, in which $c["name"] is that column. */
static const char *each_row(const char *path, const char *action)
{
	return run_ok(format(
		"awk -F'[,\\t]' 'NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; next } %s' out/%s",
		action, path));
}

START_TEST(csv_has_a_row_for_each_person_and_visit_and_imputes_nothing)
{
	make_trial();
	run_ok(EXPORT "csv");
	const char *randomised =
		each_row("participants.csv", "$c[\"arm\"] { print $1, $c[\"arm\"] }");

	assert_contains(randomised, " felt\n");
	assert_contains(randomised, " titrate\n");
	for (int visit = 1; visit <= 4; visit++)
		ck_assert_str_eq(
			each_row("visits.csv",
				 format("$c[\"visit\"] == %d { print $1, $c[\"arm\"] }", visit)),
			randomised);
	ck_assert_str_eq(
		each_row(
			"visits.csv",
			"$c[\"state\"] != \"done\" { n++; given += $c[\"fsq_total_1_7_after\"] != \"\" } END { print (n > 0), given }"),
		"1 0\n");
	ck_assert_str_eq(
		each_row(
			"visits.csv",
			"$c[\"fsq_total_1_7_after\"] { print $1, $c[\"visit_name\"], $c[\"fsq_total_1_7_after\"] }"),
		each_row(
			"scores.csv",
			"$c[\"scale\"] == \"total\" && $2 { print $1, $c[\"visit_name\"], $c[\"value\"] }"));
	ck_assert_str_eq(
		each_row(
			"steps.csv",
			"{ n++; same += $c[\"condition\"] == $NF } END { print (n > 0 && same == n) }"),
		"1\n");
}

START_TEST(bids_has_a_session_for_each_visit_that_was_made)
{
	make_trial();
	run_ok(EXPORT "bids");
	ck_assert_str_eq(run_ok("cd out && ls -d sub-*"),
			 each_row("participants.tsv", "{ print $1 }"));
	ck_assert_str_eq(run_ok("cd out && ls -d sub-*"),
			 each_row("phenotype/fsq.tsv", "{ print $1 }"));
	ck_assert_str_eq(run_ok("cd out && ls -d sub-*/ses-* | cut -d/ -f2"),
			 run_ok("cut -f1 out/*/*_sessions.tsv | grep ^ses-"));
	assert_contains(read_file("out/phenotype/fsq.tsv"), "total_after_1_7_intake");
	assert_contains(read_file("out/phenotype/fsq.tsv"), "total_after_1_7_post");
	ck_assert_str_eq(run_ok("ls out/sub-sim01/ses-01/beh"),
			 "sub-sim01_ses-01_task-spider_acq-scores_beh.tsv\n");
	run_ok("sh -ec 'for scans in out/*/*/*_scans.tsv; do for name in $(sed 1d $scans | cut -f1); do test -s ${scans%/*}/$name; done; done'");
}

START_TEST(bids_tells_the_scores_of_two_blocks_apart)
{
	write_file(
		"p.cfg",
		"visits = ( { name = \"intake\"; day = 0; questionnaires = [\"fsq\"]; },\n"
		"  { name = \"first\"; day = 7; questionnaires = [\"experience\"];\n"
		"    phases = ( { scene = \"relax\"; duration_s = 30; },\n"
		"    { scene = \"spider\"; targets = ( { level = 3; duration_s = 20; } ); },\n"
		"    { scene = \"spider\"; targets = ( { level = 3; duration_s = 20; } ); } ); } );\n");
	run_ok("spiderlab simulate study --study study --protocol p.cfg --participants 1 --seed 1");
	run_ok(EXPORT "bids");
	ck_assert_str_eq(each_row("sub-sim01/ses-02/beh/*_acq-scores_beh.tsv",
				  "$1 == \"stai6\" && $3 == \"total\" { print $c[\"block\"] }"),
			 "1\n2\n");
}

/* The first item is in the total, but not in the last scale. */
START_TEST(bids_marks_a_form_if_any_score_is_from_our_own_questions)
{
	run_ok("spiderlab simulate study --study study --participants 1 --seed 1");
	run_ok("sqlite3 study/dry-runs/sim01/attempt-1.sqlite \"UPDATE answers SET mode = iif(item = '1', 'cues', 'paper')\"");
	run_ok(EXPORT "bids");
	ck_assert_str_eq(each_row("phenotype/ssq.tsv",
				  "{ print $c[\"own_questions_after\"], $c[\"mode_after\"] }"),
			 "1 mixed\n");
}

START_TEST(a_form_without_scales_is_marked_too)
{
	run_ok("spiderlab simulate study --study study --participants 1 --seed 1");
	run_ok("sqlite3 study/dry-runs/sim01/attempt-1.sqlite \"UPDATE answers SET mode = iif(instrument = 'experience', 'cues', 'paper')\"");
	run_ok(EXPORT "bids");
	ck_assert_str_eq(
		each_row(
			"phenotype/experience.tsv",
			"{ print $c[\"own_questions_after\"], $c[\"mode_after\"], $c[\"own_questions_after_rl\"] }"),
		"1 cues 1\n");
	assert_contains(read_file("out/phenotype/experience.json"), "own_questions_after");
	run_ok(EXPORT "csv --force");
	const char *marked =
		run_ok("awk -F, 'NR == 2 { print \"\", $NF, \"\" }' out/participants.csv");

	assert_contains(marked, " experience_involvement ");
	assert_contains(marked, " experience_spider_fear ");
	ck_assert(!strstr(marked, "ssq") && !strstr(marked, "pq_"));
}

START_TEST(a_study_of_one_visit_has_no_word_of_visits_or_arms)
{
	run_ok("spiderlab simulate study --study study --participants 2 --seed 1");
	run_ok(EXPORT "csv");
	ck_assert_str_eq(run("grep -iwE 'visits?|arms?' out/dictionary.csv").out, "");
}

TEST_SUITE("trial export", csv_has_a_row_for_each_person_and_visit_and_imputes_nothing,
	   bids_has_a_session_for_each_visit_that_was_made,
	   bids_tells_the_scores_of_two_blocks_apart,
	   bids_marks_a_form_if_any_score_is_from_our_own_questions,
	   a_form_without_scales_is_marked_too, a_study_of_one_visit_has_no_word_of_visits_or_arms)
