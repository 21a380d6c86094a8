/* Withdrawal, renaming, import and export: each is whole, and says what is true. */
#include "src/base/files.h"
#include "tests/study/folder.h"

static void make_study_of_two(void)
{
	folder_make_study("");
	for (int i = 1; i <= 2; i++) {
		study_ok(format("screen V%d --answers " FSQ_ONES, i));
		folder_real_session(format("V%d", i));
	}
}

static const char *withdraw(const char *id, int status)
{
	struct result result = run(in_study(format("withdraw %s --yes", id)));

	ck_assert_msg(result.status == status, "%d: %s%s", result.status, result.out, result.err);
	return result.out;
}

static void expect_no_trace(const char *id)
{
	ck_assert_str_eq(run(format("grep -rliaw %s s", id)).out, "");
	ck_assert_str_eq(run_ok(format("find s -iname '*%s*'", id)), "");
}

START_TEST(exports_are_found_under_any_name_and_others_are_spared)
{
	make_study_of_two();
	study_ok("export --out s/first");
	study_ok("screen Late --answers " FSQ_ONES);
	folder_real_session("Late");
	study_ok("export --out s/csv");
	study_ok("export --format bids --out s/bids");
	study_ok("report --out s/report.html");
	run_ok("sh -c 'mkdir s/old; mv s/csv s/old/tables; cp -R s/bids s/again; mv s/report.html s/r.htm'");
	assert_contains(withdraw("Late", 0), "/s/old/tables");
	expect_no_trace("late");
	assert_contains(read_file("s/first/steps.csv"), "\nV1,");
}

START_TEST(what_remains_is_named_and_fails_until_it_is_gone)
{
	make_study_of_two();
	study_ok("export --out stepV1-tables");
	study_ok("export --out moved");
	study_ok("export --out s/csv");
	study_ok("export --out s/edited");
	run_ok("sh -c 'mv moved elsewhere; tar czf s/all.tgz s/csv; cp s/csv/steps.csv s/mine.csv'");
	run_ok("python3 -m zipfile -c s/tables.zip s/csv");
	run_ok("sed -i 1s/time_s/seconds/ s/edited/steps.csv");
	const char *said = withdraw("V1", 1);
	const char *copies[] = { "stepV1-tables", "elsewhere",	  "s/all.tgz",
				 "s/mine.csv",	  "s/tables.zip", "s/edited" };

	assert_contains(said, "copies of their data remain");
	ck_assert_ptr_null(strstr(said, "erased"));
	for (size_t i = 0; i < sizeof copies / sizeof *copies; i++) {
		assert_contains(withdraw("V1", 1), format("/%s\n", copies[i]));
		run_ok(format("rm -r %s", copies[i]));
	}
	assert_contains(withdraw("V1", 0), "are erased");
	ck_assert_int_eq(folder_count("withdrawn"), 1);
}

START_TEST(an_export_of_the_first_release_is_erased_unless_it_was_edited)
{
	make_study_of_two();
	study_ok("export --out s/csv");
	run_ok("sed -i '1s/2/1/; 2d; s/\\t.*//' s/csv/.spiderlab-export");
	run_ok("cp -a s/csv s/edited");
	run_ok("touch -d tomorrow s/edited/steps.csv");
	assert_contains(withdraw("V1", 1), "edited by hand");
	ck_assert(!file_exists("s/csv") && file_exists("s/edited/steps.csv"));
}

START_TEST(data_behind_a_link_are_not_called_erased)
{
	make_study_of_two();
	run_ok("mv s/sessions/V1 elsewhere");
	run_ok("ln -s ../../elsewhere s/sessions/V1");
	run_fails(in_study("withdraw V1 --yes"), 1, "is a link");
	ck_assert_int_eq(folder_count("withdrawn"), 0);
}

START_TEST(an_import_passes_over_whoever_withdrew)
{
	folder_make_study("");
	folder_write_sheet(2);
	study_ok("screen --import sheet.csv");
	withdraw("v1", 0);
	folder_write_sheet(3);
	assert_contains(run(in_study("screen --import sheet.csv --replace")).err, "withdrew: V1");
	ck_assert_int_eq(folder_count("enrolled"), 3);
	expect_no_trace("V1");
	/* Whoever comes back is screened by name. */
	study_ok("screen V1 --answers " FSQ_ONES);
	assert_contains(study_ok("screen --import sheet.csv"), "V1 is eligible");
}

START_TEST(a_mistyped_id_is_removed_without_a_count_or_an_export)
{
	make_study_of_two();
	study_ok("screen V33 --answers " FSQ_ONES);
	study_ok("export --out s/csv");
	run_fails(in_study("remove V1 --yes"), 2, "has had a real session");
	run_fails(in_study("remove V33 < /dev/null"), 2, "nothing was erased");
	assert_contains(study_ok("remove V33 --yes"), "V33 is removed");
	ck_assert_int_eq(folder_count("enrolled"), 2);
	ck_assert_int_eq(folder_count("withdrawn"), 0);
	ck_assert(file_exists("s/csv/steps.csv") && !file_exists("s/screening/V33.sqlite"));
}

START_TEST(a_renamed_participant_keeps_everything_and_is_found_in_earlier_exports)
{
	make_study_of_two();
	study_ok("export --out s/csv");
	run_fails(in_study("rename V1 V2"), 2, "V2 is enrolled already");
	run_fails(in_study("rename V1 v-2"), 2, "too like V2");
	run_fails(in_study("rename V1 ../x"), 2, "cannot be an id");
	study_ok("rename v1 Right");
	assert_contains(study_ok("status"), "Right  eligible   complete");
	run_ok("cp -a s copy");
	run_ok("rm copy/ledger.sqlite copy/.ledger-spare");
	assert_contains(run_ok("spiderlab repair --study copy"), "Restored attempt 1 of Right");
	withdraw("Right", 0);
	expect_no_trace("V1");
	folder_write_sheet(1);
	assert_contains(run(in_study("screen --import sheet.csv")).err, "withdrew: V1");
}

START_TEST(an_import_passes_over_a_former_id_until_it_is_enrolled_by_name)
{
	folder_make_study("");
	folder_write_sheet(2);
	study_ok("screen --import sheet.csv");
	study_ok("rename V1 Right");
	assert_contains(run(in_study("screen --import sheet.csv")).err, "was renamed: V1.");
	ck_assert_int_eq(folder_count("enrolled"), 2);
	study_ok("screen V1 --answers " FSQ_ONES);
	assert_contains(study_ok("screen --import sheet.csv"), "V1 is eligible");
	assert_contains(withdraw("Right", 0), "withdraw it too: V1");
}

START_TEST(files_restored_under_a_former_id_are_set_aside_and_named_at_a_withdrawal)
{
	make_study_of_two();
	run_ok("cp -a s backup");
	study_ok("rename V1 Right");
	run_ok("sh -c 'cp -a backup/* s'");
	assert_contains(study_ok("repair"), "V1/attempt-1.sqlite has an id that was renamed");
	ck_assert_int_eq(folder_count("enrolled"), 2);
	const char *outcome = withdraw("Right", 1);

	assert_contains(outcome, "screening/V1.sqlite.stray");
	assert_contains(outcome, "V1/attempt-1.sqlite.stray");
}

START_TEST(a_session_under_a_mistyped_id_joins_its_screening)
{
	folder_make_study("");
	study_ok("screen P07 --total 20");
	folder_real_session("P7");
	study_ok("rename P7 P07");
	assert_contains(study_ok("status"), "P07  eligible   complete");
	ck_assert_int_eq(folder_count("enrolled"), 1);
}

static void expect_all_rows_or_none(void)
{
	int enrolled = folder_count("enrolled");

	ck_assert(enrolled == 0 || enrolled == 60);
	ck_assert_int_eq(folder_count("screened"), enrolled);
	ck_assert_str_eq(run_ok("sh -c \"find s -name 'V*' | wc -l\""), format("%d\n", enrolled));
	study_ok("export --force --out out");
	ck_assert_str_eq(run("grep -c ^V out/answers.csv").out, format("%d\n", 18 * enrolled));
}

START_TEST(a_killed_import_stores_all_or_nothing)
{
	folder_make_study("");
	folder_write_sheet(60);
	run_ok("mv s before");
	kill_at_each_step("rm -rf s; cp -a before s", "screen --import sheet.csv",
			  expect_all_rows_or_none);
}

static void expect_withdrawn_or_untouched(void)
{
	if (folder_count("withdrawn")) {
		expect_no_trace("V1");
	} else {
		run_ok("diff -r before/sessions s/sessions");
		run_ok("diff -r before/csv s/csv");
	}
}

START_TEST(a_killed_withdrawal_is_whole_or_did_not_happen)
{
	make_study_of_two();
	study_ok("export --out s/csv");
	run_ok("mv s before");
	kill_at_each_step("rm -rf s; cp -a before s", "withdraw V1 --yes",
			  expect_withdrawn_or_untouched);
}

static void expect_one_id_throughout(void)
{
	const char *id = strstr(study_ok("status"), "W1 ") ? "W1" : "V1";

	ck_assert(file_exists(format("s/screening/%s.sqlite", id)));
	ck_assert_str_eq(
		run_ok(format(
			"sqlite3 s/sessions/%s/attempt-1.sqlite 'SELECT participant FROM identity'",
			id)),
		format("%s\n", id));
}

START_TEST(a_killed_renaming_is_whole_or_did_not_happen)
{
	make_study_of_two();
	run_ok("mv s before");
	kill_at_each_step("rm -rf s; cp -a before s", "rename V1 W1", expect_one_id_throughout);
}

static void expect_the_export_whole(void)
{
	run_ok("diff -r before out");
}

START_TEST(a_killed_replacement_leaves_an_export_and_its_draft_is_erased)
{
	make_study_of_two();
	study_ok("export --out out");
	run_ok("cp -a out before");
	kill_at_each_step("true", "export --force --out out", expect_the_export_whole);
	run(format("strace -o /dev/null -e inject=fsync:signal=KILL:when=5 %s",
		   in_study("export --out new")));
	ck_assert(file_exists(".new.spiderlab-draft"));
	withdraw("V1", 1);
	ck_assert(!file_exists(".new.spiderlab-draft"));
}

START_TEST(a_withdrawal_waits_for_an_export_and_then_erases_it)
{
	make_study_of_two();
	/* The export's first sync is held up for as long as the file is there. */
	write_file("disk-slow", "");
	struct process export =
		process_start(format("env LD_PRELOAD=%s %s", build_path("tests/faultshim.so"),
				     in_study("export --out s/csv")));

	wait_until(file_exists("s/ledger.sqlite-journal"));
	struct process withdrawal = process_start(in_study("withdraw V1 --yes"));

	folder_write_sheet(3);
	struct process import = process_start(in_study("screen --import sheet.csv"));

	run_ok("rm disk-slow");
	ck_assert_int_eq(process_wait(export).status, 0);
	assert_contains(process_wait(withdrawal).out, "/s/csv");
	ck_assert_int_eq(process_wait(import).status, 0);
	ck_assert_int_eq(folder_count("enrolled"), 3);
	expect_no_trace("V1");
}

START_TEST(unblinding_is_asked_for_and_logged)
{
	folder_make_study("");
	folder_dry_run("pilot");
	study_ok("export --dry-runs --unblind --out open");
	ck_assert_ptr_null(strstr(study_ok("status"), "Unblinded"));
	run_ok("sed -i 's/blind = false/blind = true/' s/study.cfg");
	run_fails(in_study("export --dry-runs --out out"), 2, "add --unblind");
	run_fails(in_study("analyze --dry-runs"), 2, "add --unblind");
	run_fails(in_study("report --dry-runs --out out"), 2, "add --unblind");
	ck_assert(!file_exists("out"));
	study_ok("export --dry-runs --unblind --out out");
	assert_contains(study_ok("status"), ", with export --dry-runs\n");
}

START_TEST(each_order_is_listed_once_when_blocks_are_fewer_than_conditions)
{
	folder_make_study("");
	write_file("s/protocol.cfg",
		   "name = \"three\"; conditions = [\"rl\", \"rules\", \"bayes\"];\n"
		   "step_s = 1; window_s = 1; scale = { ceiling_us = 20; };\n"
		   "phases = ({ scene = \"relax\"; duration_s = 6; baseline = true; },\n"
		   "{ scene = \"spider\"; targets = ({ level = 3; duration_s = 4; }); });\n");
	for (int i = 0; i < 6; i++)
		folder_real_session(format("P%d", i));
	assert_contains(study_ok("status"), "Balance:     2 with rl, 2 with rules, 2 with bayes\n");
}

TEST_SUITE("withdraw", an_export_of_the_first_release_is_erased_unless_it_was_edited,
	   data_behind_a_link_are_not_called_erased,
	   an_import_passes_over_a_former_id_until_it_is_enrolled_by_name,
	   files_restored_under_a_former_id_are_set_aside_and_named_at_a_withdrawal,
	   exports_are_found_under_any_name_and_others_are_spared,
	   what_remains_is_named_and_fails_until_it_is_gone, an_import_passes_over_whoever_withdrew,
	   a_mistyped_id_is_removed_without_a_count_or_an_export,
	   a_renamed_participant_keeps_everything_and_is_found_in_earlier_exports,
	   a_session_under_a_mistyped_id_joins_its_screening, a_killed_import_stores_all_or_nothing,
	   a_killed_withdrawal_is_whole_or_did_not_happen,
	   a_killed_renaming_is_whole_or_did_not_happen,
	   a_killed_replacement_leaves_an_export_and_its_draft_is_erased,
	   a_withdrawal_waits_for_an_export_and_then_erases_it, unblinding_is_asked_for_and_logged,
	   each_order_is_listed_once_when_blocks_are_fewer_than_conditions)
