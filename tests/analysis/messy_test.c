/* A study as a real lab leaves it: damaged files, edited forms, repeats and a session under way. */
#include "src/base/channel.h"
#include "src/base/files.h"
#include "tests/analysis/made.h"
#include "tests/support/lab.h"

#define OF_DRY_RUNS " --study study --dry-runs"
#define HARMED "study/sessions/P2/attempt-1.sqlite"
#define RELAX "{ scene = \"relax\"; duration_s = 20; baseline = true; }"
#define BLOCK "{ scene = \"spider\"; targets = ({ level = 7; duration_s = 80; }); }"

static void make_study(const char *conditions, const char *blocks, const char *forms)
{
	write_file("p.cfg", format("name = \"t\"; conditions = [%s]; phases = (" RELAX ", %s);"
				   "questionnaires = [%s];",
				   conditions, blocks, forms));
	run("spiderlab init study --protocol p.cfg");
	run_ok("mkdir -p study/instruments");
}

static void rehearse(const char *id, const char *sensor)
{
	run_ok(format(
		"spiderlab run %s --study study --dry-run --headless --speed max --seed 1 --sensor %s",
		id, sensor));
}

/* Over a CSV or TSV file as the table t. */
static const char *query(const char *path, const char *sql)
{
	return run_ok(format("sqlite3 :memory: '.mode %s' '.import %s t' '.mode list' \"%s\"",
			     strstr(path, ".tsv") ? "tabs" : "csv", path, sql));
}

static double query_number(const char *path, const char *sql)
{
	return strtod(query(path, sql), NULL);
}

/* Each command must succeed, and say this on standard error. */
static void run_all(const char *options, const char *warning)
{
	static const char *const commands[] = { "export --force --out csv",
						"export --force --format bids --out bids",
						"analyze", "report --force --out report.html" };

	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		struct result result = run(format("spiderlab %s %s", commands[i], options));

		ck_assert_msg(result.status == 0, "%s: %s", commands[i], result.err);
		assert_contains(result.err, warning);
	}
}

START_TEST(a_damaged_recording_is_named_and_blocks_nobody_else)
{
	static const char *const harms[] = { "sqlite3 " HARMED
					     " 'UPDATE protocol SET text = text || char(10)'",
					     "sqlite3 " HARMED " 'DROP TABLE steps'",
					     "sqlite3 " HARMED " 'DROP TABLE bins'",
					     "truncate -s 9000 " HARMED, "rm " HARMED };

	made_study();
	made_complete("P1", 20, 60);
	made_complete("P2", 30, 80);
	run_ok("sh -c 'spiderlab status --study study && cp " HARMED " whole'");
	for (size_t i = 0; i < COUNT_OF(harms); i++) {
		run_ok("cp whole " HARMED);
		run_ok(harms[i]);
		run_all("--study study", "Attempt 1 of P2 is left out");
		ck_assert_str_eq(query("csv/seconds.csv", "SELECT DISTINCT participant FROM t"),
				 "P1\n");
		assert_contains(read_file("csv/left_out.csv"),
				"\nP2,1,its recording cannot be read");
		ck_assert(file_exists("bids/sub-p1") && !file_exists("bids/sub-p2"));
		assert_contains(read_file("report.html"), "<h3>P2 · not analysed");
	}
	const json_t *results = results_of("spiderlab analyze --study study --json");

	find_row(results, "flow", "stage=unreadable n=1");
	find_row(results, "flow", "stage=analysed n=1");
	find_row(results, "left_out", "participant=P2");
	run_ok("rm study/sessions/P1/attempt-1.sqlite");
	run_fails("spiderlab analyze --study study", 2, "no finished session that can be read");
}

START_TEST(an_attempt_that_left_no_file_hides_no_earlier_one)
{
	made_study();
	struct made *made = made_begin("P1");

	made_first_half(made, 20, 60);
	made_save(made);
	made_save(made_begin("P1"));
	run_ok("rm study/sessions/P1/attempt-2.sqlite");
	run_all("--study study", "Attempt 2 of P1 has no recording");
	ck_assert_str_eq(query("csv/sessions.csv", "SELECT attempt, analysed FROM t"), "1|1\n");
}

START_TEST(damaged_samples_leave_no_half_of_a_session_in_an_export)
{
	made_study();
	made_complete("P1", 20, 60);
	made_complete("P2", 30, 80);
	run_ok("sqlite3 study/sessions/P1/attempt-1.sqlite \"UPDATE samples SET packed = x'00' "
	       "WHERE rowid = (SELECT max(rowid) FROM samples)\"");
	assert_contains(run("spiderlab export --study study --out csv").err,
			"a sample is cut short");
	ck_assert_str_eq(run_ok("grep -l ^P1, -r csv"), "csv/left_out.csv\n");
	assert_contains(read_file("csv/samples.csv"), "\nP2,");
}

START_TEST(a_damaged_screening_is_named_and_costs_only_its_answers)
{
	made_study();
	for (int i = 1; i <= 2; i++) {
		run_ok(format(
			"spiderlab screen P%d --study study --answers 1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2",
			i));
		made_complete(format("P%d", i), 20, 60);
	}
	write_file("study/screening/P1.sqlite", "no database");
	run_all("--study study", "screening answers of P1 are left out");
	ck_assert_str_eq(query("csv/answers.csv",
			       "SELECT DISTINCT participant FROM t WHERE instrument = 'fsq'"),
			 "P2\n");
	ck_assert_int_eq(query_number("csv/participants.csv", "SELECT count(*) FROM t"), 2);
}

START_TEST(a_session_under_way_is_neither_interrupted_nor_analysed)
{
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	lab_wait_for_event("show", "spider");
	run_fails("spiderlab report --out report.html" OF_DRY_RUNS, 2, "P1 is still running");
	assert_contains(run("spiderlab export --out csv" OF_DRY_RUNS).err, "P1 is still running");
	ck_assert_str_eq(run_ok("grep -l ^P1, -r csv"), "csv/left_out.csv\n");
	lab_close(&lab);
	find_row(results_of("spiderlab analyze --json" OF_DRY_RUNS), "participants",
		 "participant=P1");
}

START_TEST(blocks_under_one_condition_all_count)
{
	make_study("\"rl\", \"rules\"", BLOCK "," BLOCK "," BLOCK "," BLOCK, "\"experience\"");
	rehearse("P1", "sim");
	run_ok("sqlite3 study/dry-runs/P1/attempt-1.sqlite \"UPDATE answers SET value = "
	       "iif(item = '2', block, 1) WHERE item GLOB '[1-6]'\"");
	run_all(OF_DRY_RUNS, "");

	const char *of_rl =
		"FROM t WHERE instrument = 'stai6' AND scale = 'total' AND condition = 'rl'";
	double mean = query_number("csv/scores.csv", format("SELECT avg(value) %s", of_rl));
	const json_t *results = results_of("spiderlab analyze --json" OF_DRY_RUNS);

	ck_assert_int_eq(
		query_number("csv/scores.csv", format("SELECT count(DISTINCT value) %s", of_rl)),
		2);
	ck_assert_double_eq_tol(
		number_in(find_row(results, "scores", "name=stai6_total condition=rl"), "mean"),
		mean, 1e-5);
	ck_assert_double_eq_tol(
		query_number("csv/participants.csv", "SELECT stai6_total_after_rl FROM t"), mean,
		1e-5);
	for (int block = 1; block <= 4; block++) {
		const char *row = format(
			"FROM t WHERE instrument = 'stai6' AND scale = 'total' AND block = '%d'",
			block);
		const char *column = query(
			"csv/scores.csv",
			format("SELECT 'total_after_' || condition || '_block' || block %s", row));

		ck_assert_str_eq(
			query("bids/phenotype/stai6.tsv", format("SELECT %s FROM t", column)),
			query("csv/scores.csv", format("SELECT value %s", row)));
	}
	ck_assert_str_eq(query("csv/steps.csv", "SELECT group_concat(DISTINCT block) FROM t"),
			 "1,2,3,4\n");
}

static void write_form(int max)
{
	write_file(
		"study/instruments/mood.cfg",
		format("version = 1; name = \"mood\"; title = \"Mood\"; citation = \"Ours\"; source = \"Ours\";"
		       "questions = ({ prompt = \"How much?\"; min = 0; max = %d;"
		       "  items = ({ id = \"1\"; cue = \"Tense\"; }, { id = \"tired\"; cue = \"Tired\"; }); },"
		       " { prompt = \"And this?\"; min = 0; max = 4; items = ({ id = \"cold\"; cue = \"Cold\"; }); });"
		       "scales = ({ name = \"total\"; description = \"Tension\"; items = [\"1\"]; });",
		       max));
}

START_TEST(values_of_an_edited_instrument_are_kept_apart)
{
	make_study("\"rl\"", BLOCK, "\"mood\"");
	write_form(4);
	rehearse("P1", "sim");
	write_form(100);
	rehearse("P2", "sim");
	run_all(OF_DRY_RUNS, "mood was changed during the study");

	const json_t *results = results_of("spiderlab analyze --json" OF_DRY_RUNS);

	ck_assert_double_le(number_in(find_row(results, "scores", "name=mood_total n=1"), "mean"),
			    4);
	ck_assert_double_gt(
		number_in(find_row(results, "scores", "name=mood_total_v2 n=1"), "mean"), 4);
	find_row(results, "ratings", "name=mood_tired_v2 n=1");
	find_row(results, "ratings", "name=mood_cold n=2");
	assert_contains(read_file("report.html"), "mood was changed during the study");
	ck_assert_str_eq(query("csv/scores.csv", "SELECT participant, definition FROM t"),
			 "P1|1\nP2|2\n");
	assert_contains(read_file("csv/dictionary.csv"),
			"mood_tired, definition 2)\",,\"Item tired of mood: from 0 to 100");
	ck_assert_str_eq(query("bids/phenotype/mood.tsv",
			       "SELECT total_after = 'n/a', total_after_v2 = 'n/a' FROM t"),
			 "0|1\n1|0\n");
}

START_TEST(a_removed_instrument_blocks_nobody)
{
	make_study("\"rl\"", BLOCK, "\"mood\", \"ssq\"");
	write_form(4);
	rehearse("P1", "sim");
	rehearse("P2", "sim");
	run_ok("sqlite3 study/dry-runs/P2/attempt-1.sqlite \"DELETE FROM sittings WHERE instrument = 'mood'\"");
	run_ok("rm study/instruments/mood.cfg");
	run_all(OF_DRY_RUNS, "");
	assert_contains(read_file("report.html"), "1 form whose file cannot be read");

	const json_t *results = results_of("spiderlab analyze --json" OF_DRY_RUNS);

	find_row(results, "scores", "name=mood_total n=1");
	find_row(results, "scores", "name=ssq_total n=2");
}

START_TEST(a_blinded_study_shows_results_only_when_asked_and_logs_it)
{
	make_study("\"rl\"", BLOCK, "");
	rehearse("P1", "sim");
	run_ok("sed -i 's/blind = false/blind = true/' study/study.cfg");
	run_fails("spiderlab analyze" OF_DRY_RUNS, 2, "--unblind");
	run_fails("spiderlab report --out report.html" OF_DRY_RUNS, 2, "--unblind");
	ck_assert(!file_exists("report.html"));
	run_all("--unblind" OF_DRY_RUNS, "");
	ck_assert_str_eq(
		run_ok("sqlite3 study/ledger.sqlite 'SELECT group_concat(command) FROM unblindings'"),
		"export,export,analyze,report\n");
}

START_TEST(an_agent_that_steers_by_ratings_is_not_judged_by_the_skin)
{
	make_study("\"felt\", \"titrate\", \"ladder\"", BLOCK "," BLOCK "," BLOCK, "");
	rehearse("P1", "sim:non-responder");
	run_all(OF_DRY_RUNS, "");

	const char *page = read_file("report.html");

	assert_contains(page, "judged by the ratings: SUDs");
	assert_contains(page, "Ladder, a target stood for ten times its value in SUDs");
	assert_contains(page, "<i>Felt.</i> The stimulus was chosen by a Kalman filter");
	assert_contains(page, "Under Felt, Titrate and Ladder a target is a rating");
	ck_assert(!strstr(page, "their reach") && !strstr(page, "cold hands") &&
		  !strstr(page, "a target was a level"));
	ck_assert_str_eq(
		query("csv/steps.csv",
		      "SELECT DISTINCT condition FROM t WHERE felt <> '' AND "
		      "felt_sd + 0 > 0 AND abs(trust_ratings + trust_skin + trust_heart - 1) < 0.01"),
		"felt\n");
	ck_assert_str_eq(query("csv/seconds.csv",
			       "SELECT DISTINCT suds_fresh FROM t WHERE suds <> '' ORDER BY 1"),
			 "0\n1\n");
}

START_TEST(the_methods_name_the_safety_rules_only_where_there_were_any)
{
	make_study("\"rl\"", BLOCK, "");
	rehearse("P1", "sim");
	rehearse("P2", "sim");

	const char *expected[] = { ". Safety rules could overrule",
				   "In 1 of the 2 sessions, safety rules" };

	for (int i = 0; i < 2; i++) {
		assert_contains(run_ok("sh -c 'spiderlab report --force --out r.html" OF_DRY_RUNS
				       " && cat r.html'"),
				expected[i]);
		run_ok(format(
			"sqlite3 study/dry-runs/P%d/attempt-1.sqlite \"UPDATE identity SET program = '0.1.0'\"",
			i + 1));
	}
	run_ok("spiderlab report --force --out r.html" OF_DRY_RUNS);
	ck_assert(!strstr(read_file("r.html"), "could overrule"));
}

START_TEST(the_summary_and_the_analysis_use_the_same_take)
{
	made_study();
	struct made *made = made_begin("P1");

	made_live(made, MADE_RELAX_S, 5, 5);
	made_live(made, 19, 6, 40);
	rig_do(made_rig(made), INPUT_PAUSE, NULL);
	rig_do(made_rig(made), INPUT_REPEAT, NULL);
	made_live(made, 5, 6, 10);
	made_save(made);
	find_row(results_of("spiderlab analyze --study study --json"), "measures",
		 "signal=suds condition=rl target=3 mean=40");

	struct tmux tmux = tmux_open(80, 60, "sh -c 'cd study && exec spiderlab'");

	tmux_wait_for(tmux, "Participants");
	tmux_press(tmux, "p");
	tmux_wait_for(tmux, ": replay");
	tmux_press(tmux, "Enter");
	const char *summary = tmux_wait_for(tmux, "Block 2");

	assert_contains(summary, "0:19 of 0:40 under Q-learning");
	assert_contains(summary, ", SUDs 40");
	tmux_close(tmux);
}

START_TEST(an_empty_repeat_displaces_no_data)
{
	made_study();
	struct made *made = made_begin("P1");

	made_first_half(made, 20, 60);
	rig_do(made_rig(made), INPUT_END, NULL);
	made_save(made);
	made = made_begin("P1");
	made_live(made, 5, 5, NO_SUDS);
	made_save(made);

	const json_t *results = results_of("spiderlab analyze --study study --json");
	find_row(results, "participants", "participant=P1 attempt=1");
	assert_contains(message_text(find_row(results, "left_out", "attempt=2"), "why"),
			"an earlier attempt got further");
	assert_contains(run_ok("spiderlab status --study study"), "ended early");
	run_ok("spiderlab export --study study --out csv");
	ck_assert_str_eq(query("csv/sessions.csv", "SELECT attempt FROM t WHERE analysed = 1"),
			 "1\n");
	made_complete("P1", 20, 60);
	find_row(results_of("spiderlab analyze --study study --json"), "participants", "attempt=3");
}

START_TEST(a_signal_that_failed_for_good_is_given_as_the_reason)
{
	made_study();
	made_complete("P1", 20, 60);
	for (int recovers = 0; recovers < 2; recovers++) {
		struct made *made = made_begin(recovers ? "back" : "lost");

		made_first_half(made, 20, 60);
		made_live(made, 20, NAN, NO_SUDS);
		if (recovers) {
			made_rig(made)->eda_us = 9;
			made_live(made, 15, 9, 20);
			rig_do(made_rig(made), INPUT_RESUME, NULL);
			made_live(made, 5, 9, 20);
		}
		rig_do(made_rig(made), INPUT_END, NULL);
		made_save(made);
	}
	const json_t *primary =
		json_object_get(results_of("spiderlab analyze --study study --json"), "primary");

	assert_contains(message_text(find_row(primary, "missing", "participant=lost"), "why"),
			"the skin signal failed");
	assert_contains(message_text(find_row(primary, "missing", "participant=back"), "why"),
			"ended early");
}

START_TEST(conditions_that_nobody_meets_all_of_have_no_primary)
{
	make_study("\"rl\", \"rules\", \"bayes\"", BLOCK "," BLOCK, "\"ssq\"");
	run_ok("spiderlab simulate study --study study --participants 12");

	const json_t *results = results_of("spiderlab analyze --json" OF_DRY_RUNS);
	const char *summary = summary_of(results);

	ck_assert(json_is_null(json_object_get(results, "primary")));
	assert_contains(summary, "There is no primary comparison");
	find_row(results, "tests",
		 "kind=mse_per_second role=exploratory condition=rules versus=rl n=4");
	find_row(results, "tests",
		 "kind=mse_per_second role=exploratory condition=bayes versus=rules n=4");
	run_all(OF_DRY_RUNS, "");
	run_fails("spiderlab power --study study --effect 0.5", 2, "in its analysis");

	const char *advice = strstr(summary, "analysis = ");
	write_file("p.cfg", format("%s%.*s", read_file("p.cfg"),
				   (int)(strstr(advice, "};") + 2 - advice), advice));
	run_ok("spiderlab check p.cfg");
}

TEST_SUITE("messy", a_damaged_recording_is_named_and_blocks_nobody_else,
	   an_attempt_that_left_no_file_hides_no_earlier_one,
	   damaged_samples_leave_no_half_of_a_session_in_an_export,
	   a_damaged_screening_is_named_and_costs_only_its_answers,
	   a_session_under_way_is_neither_interrupted_nor_analysed,
	   blocks_under_one_condition_all_count, values_of_an_edited_instrument_are_kept_apart,
	   a_removed_instrument_blocks_nobody,
	   a_blinded_study_shows_results_only_when_asked_and_logs_it,
	   an_agent_that_steers_by_ratings_is_not_judged_by_the_skin,
	   the_methods_name_the_safety_rules_only_where_there_were_any,
	   the_summary_and_the_analysis_use_the_same_take, an_empty_repeat_displaces_no_data,
	   a_signal_that_failed_for_good_is_given_as_the_reason,
	   conditions_that_nobody_meets_all_of_have_no_primary)
