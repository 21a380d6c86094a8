#include "src/study/record/recording.h"
#include "src/study/study.h"
#include "tests/support/process.h"

#include <signal.h>
#include <sys/stat.h>

#define ALL_ONES "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1"
#define FSQ_COLUMNS                                                                          \
	"fsq_1,fsq_2,fsq_3,fsq_4,fsq_5,fsq_6,fsq_7,fsq_8,fsq_9,fsq_10,fsq_11,fsq_12,fsq_13," \
	"fsq_14,fsq_15,fsq_16,fsq_17,fsq_18"
#define SEVENTEEN_THREES "3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3,3"

static struct error err;

static void make_study(void)
{
	run_ok(format("spiderlab init . --seed 1 --protocol %s",
		      source_path("tests/fixtures/short.cfg")));
}

static void dry_run(const char *id)
{
	run_ok(format("spiderlab run %s --sensor sim --dry-run --headless --speed max", id));
}

static int count_of(const char *group, const char *name)
{
	json_t *status = run_json("spiderlab status --json");
	json_t *count = json_object_get(json_object_get(status, group), name);
	int value = count ? (int)json_integer_value(count) : -1;

	json_decref(status);
	return value;
}

START_TEST(the_comment_on_blocks_fits_the_protocol)
{
	run_ok("spiderlab init one --protocol felt && spiderlab init two");
	assert_contains(read_file("one/study.cfg"), "only one order.\nblock_size = 1;");
	assert_contains(read_file("two/study.cfg"), "divides the sample.\nblock_size = 2;");
}

START_TEST(init_makes_a_private_study_and_overwrites_nothing)
{
	struct stat status;

	run_ok("mkdir -m 755 a");
	run_ok("spiderlab init a --seed 5");
	ck_assert_int_eq(stat("a", &status), 0);
	ck_assert_int_eq(status.st_mode & 0777, 0700);
	ck_assert_str_eq(run_ok("find a -perm /077"), "");
	ck_assert_str_eq(read_file("a/protocol.cfg"),
			 read_file(source_path("protocols/paper.cfg")));
	run_fails("spiderlab init a", 2, "is a study already");
	write_file("notes.txt", "mine");
	run_fails("spiderlab init .", 2, "is not empty");
	run_fails("spiderlab init notes.txt", 2, "Not a directory");
	run_fails("spiderlab init b --protocol notes.txt", 2, "syntax error");
	ck_assert_str_eq(run_ok("ls"), "a\nnotes.txt\n");
	run_fails("spiderlab status", 2, "there is no study");
}

START_TEST(the_token_does_not_follow_the_seed)
{
	assert_ok(study_create("a", NULL, 5, &err) && study_create("b", NULL, 5, &err));
	struct study *a = study_open("a", &err), *b = study_open("b", &err);

	ck_assert_uint_eq(strlen(a->token), 32);
	ck_assert_str_ne(a->token, b->token);
	study_close(a);
	study_close(b);
}

START_TEST(a_setting_is_saved_among_the_comments)
{
	make_study();
	struct study *study = study_open(".", &err);

	write_file(STUDY_SETTINGS, "version = 1; # ours\nsensor =\n \"a\\\"b\"; /* why */\n"
				   "screening = { fsq_coding = \"0-6\"; exclude_from = 24; };");
	assert_ok(study_remember(study, "sensor", "lines:/dev/\"x\\", &err));
	assert_ok(study_remember(study, "host", "h:1", &err));
	ck_assert_str_eq(study->sensor, "lines:/dev/\"x\\");
	ck_assert_str_eq(
		read_file(STUDY_SETTINGS),
		"version = 1; # ours\nsensor =\n \"lines:/dev/\\\"x\\\\\"; /* why */\n"
		"screening = { fsq_coding = \"0-6\"; exclude_from = 24; };\nhost = \"h:1\";\n");
	study_close(study);
}

START_TEST(the_coding_and_the_cut_off_come_together)
{
	make_study();
	write_file(STUDY_SETTINGS, "version = 1;\nscreening = { exclude_from = 24; };");
	run_fails("spiderlab status", 2, "study.cfg:2: fsq_coding is missing");
	write_file(STUDY_SETTINGS,
		   "version = 1;\nscreening = { fsq_coding = \"1-5\"; exclude_from = 24; };");
	run_fails("spiderlab status", 2, "study.cfg:2: fsq_coding is \"1-5\"");
}

START_TEST(the_cut_off_itself_is_excluded_and_blanks_decide_only_when_they_cannot_matter)
{
	make_study();
	assert_contains(run_ok("spiderlab screen A --answers " SEVENTEEN_THREES ",7"),
			"A is eligible: FSQ total 58");
	assert_contains(run_ok("spiderlab screen B --total 59"), "B is excluded");
	assert_contains(run_ok("spiderlab screen C --answers " SEVENTEEN_THREES ",-"),
			"C is eligible: FSQ total 52 to 58");
	assert_contains(
		run_ok("spiderlab screen D --answers '4 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 -'"),
		"D is undecided: FSQ total 53 to 59");
	ck_assert_int_eq(count_of("counts", "screened"), 4);
	ck_assert_int_eq(count_of("counts", "excluded"), 1);

	run_ok("sed -i 's/exclude_from = 59/exclude_from = 53/' " STUDY_SETTINGS);
	ck_assert_int_eq(count_of("counts", "excluded"), 3);
	run_ok("sed -i 's/fsq_coding = \"1-7\"/fsq_coding = \"0-6\"/' " STUDY_SETTINGS);
	assert_contains(run_ok("spiderlab screen A"),
			"A is undecided: screened under another FSQ coding");
}

START_TEST(a_bad_or_second_screening_changes_nothing)
{
	make_study();
	run_fails("spiderlab screen A --answers " SEVENTEEN_THREES ",0", 2, "item 18 is \"0\"");
	run_fails("spiderlab screen A --answers " SEVENTEEN_THREES, 2, "these answers are 17");
	run_fails("spiderlab screen A --total 3", 2, "runs from 18 to 126");
	run_fails("spiderlab screen A", 2, "needs a terminal");
	ck_assert_int_eq(count_of("counts", "enrolled"), 0);
	run_ok("spiderlab screen A --total 90");
	run_fails("spiderlab screen a --answers " ALL_ONES, 2, "A is screened already");
	ck_assert_int_eq(count_of("counts", "excluded"), 1);
	assert_contains(run_ok("spiderlab screen a --replace --answers " ALL_ONES),
			"A is eligible");
}

static void write_sheet(const char *more_rows)
{
	write_file("sheet.csv",
		   format("participant," FSQ_COLUMNS "\nA," ALL_ONES "\n%s", more_rows));
}

START_TEST(an_import_is_all_or_nothing_and_a_sheet_can_grow)
{
	make_study();
	write_sheet("B," SEVENTEEN_THREES ",8\n");
	run_fails("spiderlab screen --import sheet.csv", 2, "sheet.csv:3");
	write_file("sheet.csv", "participant," FSQ_COLUMNS "\n");
	run_fails("spiderlab screen --import sheet.csv", 2, "a header and no answers");
	write_sheet("Jo Smith," ALL_ONES "\n");
	run_fails("spiderlab screen --import sheet.csv", 2,
		  "sheet.csv:3: \"Jo Smith\" cannot be an id");
	write_sheet("a," SEVENTEEN_THREES ",1\n");
	run_fails("spiderlab screen --import sheet.csv", 2, "a is on line 2 too");
	ck_assert_int_eq(count_of("counts", "enrolled"), 0);

	write_sheet("B,7," SEVENTEEN_THREES "\n");
	assert_contains(run_ok("spiderlab screen --import sheet.csv --json"), "\"fsq_total\": 58");
	write_sheet("B,7," SEVENTEEN_THREES "\nC," ALL_ONES "\n");
	run_ok("spiderlab screen --import sheet.csv");
	ck_assert_int_eq(count_of("administrations", "fsq"), 3);
	/* The same total, from other answers. */
	write_sheet("D," ALL_ONES "\nB," SEVENTEEN_THREES ",7\n");
	run_fails("spiderlab screen --import sheet.csv", 2, "B is screened already");
	ck_assert_int_eq(count_of("counts", "enrolled"), 3);
}

/* A real attempt, with the recording of a dry run of that id. */
static void pretend_session(const char *id, enum outcome outcome)
{
	struct attempt attempt;

	dry_run(id);
	struct study *study = study_open(".", &err);

	assert_ok(study_begin_attempt(study, id, false, &attempt, &err));
	run_ok(format("cp dry-runs/%s/attempt-1.sqlite %s", id, attempt.recording_path));
	if (outcome != OUTCOME_INTERRUPTED)
		assert_ok(study_finish_attempt(study, &attempt, outcome, &err));
	study_close(study);
}

static void alter_recording(const char *id, const char *statements)
{
	sqlite3 *db;

	ck_assert_int_eq(sqlite3_open(format("sessions/%s/attempt-1.sqlite", id), &db), SQLITE_OK);
	assert_ok(database_execute(db, statements, &err));
	sqlite3_close(db);
}

START_TEST(status_counts_people_and_points_out_what_needs_mending)
{
	make_study();
	pretend_session("A", OUTCOME_ENDED_EARLY);
	pretend_session("B", OUTCOME_AT_LIMIT);
	/* The ledger was never told, but the recording is complete. */
	pretend_session("C", OUTCOME_INTERRUPTED);
	const char *status = run_ok("spiderlab");

	assert_contains(status, "ended early, replaced");
	assert_contains(status, "3 run, 1 unfinished, 2 done");
	assert_contains(status, "1 with rl then rules, 1 with rules then rl");
	ck_assert_ptr_null(strstr(status, "spiderlab ask"));

	alter_recording("B", "DELETE FROM answers WHERE instrument = 'ssq'");
	alter_recording("C", "UPDATE answers SET mode = 'paper'");
	run_ok("sed -i 's/ceiling_us = 20/ceiling_us = 19/' " STUDY_PROTOCOL);
	status = run_ok("spiderlab status");
	assert_contains(status,
			"B has unanswered forms:\n  finish the forms with `spiderlab ask B`");
	assert_contains(status, "The protocol was edited");
	ck_assert_int_eq(count_of("administrations", "stai6"), 2);

	write_file("sessions/C/attempt-1.sqlite", "overwritten");
	assert_contains(run_ok("spiderlab status"), "C's recording is missing or cannot be read");
}

START_TEST(a_blind_study_names_no_order)
{
	make_study();
	pretend_session("A", OUTCOME_COMPLETE);
	run_ok("sed -i 's/blind = false/blind = true/' " STUDY_SETTINGS);
	assert_contains(run_ok("spiderlab status"), "1, 0 (which is which is hidden)");
	ck_assert_ptr_null(strstr(run_ok("spiderlab status"), "rules"));
	ck_assert_ptr_null(strstr(run_ok("spiderlab status --json"), "rules"));
}

static bool has_started(const char *path)
{
	struct recording *recording = recording_open(path, &err);
	bool started = recording && recording->started;

	recording_close(recording);
	return started;
}

START_TEST(a_killed_run_is_found_by_the_next_command)
{
	make_study();
	dry_run("A");
	struct process engine = process_start("spiderlab run A --sensor sim --dry-run --headless");

	wait_until(has_started("dry-runs/A/attempt-2.sqlite"));
	assert_contains(run_ok("spiderlab status"), "A is in a dry run now");
	run_fails("spiderlab withdraw A --yes", 1, "A is in a session now");
	process_kill(engine, SIGKILL);
	assert_contains(run_ok("spiderlab status"),
			"A's dry run was interrupted, and its data are kept");
	assert_contains(run_ok("spiderlab status"),
			"`spiderlab run A --dry-run`, or finish the forms with `spiderlab ask A`");
}

START_TEST(a_run_killed_in_preflight_was_cancelled)
{
	make_study();
	struct process engine =
		process_start("spiderlab run A --sensor sim --vr 127.0.0.1:1 --dry-run --headless");

	wait_until(run("spiderlab ctl status").status == 0);
	assert_contains(run_ok("spiderlab status"), "A is in a dry run now");
	process_kill(engine, SIGKILL);
	assert_contains(run_ok("spiderlab status --json"), "\"cancelled\"");
	ck_assert_ptr_null(strstr(run_ok("spiderlab status"), "interrupted"));
}

START_TEST(a_large_import_keeps_every_answer)
{
	run_ok("spiderlab init s && spiderlab screen V7 --study s --total 20");
	run_ok("(echo id,$(seq -s, -f fsq_%g 18); seq -f V%g," ALL_ONES " 60) > a.csv");
	run_ok("spiderlab screen --import a.csv --study s --replace");
	/* Without --replace, this passes only if each file holds these very answers. */
	assert_contains(run_ok("spiderlab screen --import a.csv --study s"),
			"V60 is eligible: FSQ total 18");
	ck_assert_str_eq(run_ok("find s/screening -perm /077"), "");
}

START_TEST(withdrawal_asks_first_and_leaves_no_trace)
{
	make_study();
	for (int i = 0; i < 2; i++) {
		pretend_session(i ? "Stays1" : "Leaves7", OUTCOME_COMPLETE);
		run_ok(format("spiderlab screen %s --answers " ALL_ONES, i ? "Stays1" : "Leaves7"));
	}
	run_ok("spiderlab export --format csv --dry-runs --out tables");
	run_ok("spiderlab export --format bids --dry-runs --out bids");
	run_ok("spiderlab report --dry-runs --out report.html");
	run_ok("cp -R tables .killed.spiderlab-draft");
	write_file("tables/script.R", "mine");
	write_file("bookings.txt", "Monday: leaves7");
	write_file("others.txt", "Monday: Leaves77");

	run_fails("spiderlab withdraw Leaves7 < /dev/null", 2, "nothing was erased");
	run_fails("sh -c 'echo no | spiderlab withdraw Leaves7'", 1, "nothing was erased");
	ck_assert_int_eq(count_of("counts", "usable"), 2);

	const char *said = run_ok("sh -c 'echo yes | spiderlab withdraw leaves7'");

	assert_contains(said, "bookings.txt");
	ck_assert_ptr_null(strstr(said, "others.txt"));
	run_ok("rm bookings.txt others.txt");
	ck_assert_str_eq(run("grep -rlia leaves7 .").out, "");
	ck_assert_str_eq(run_ok("find . -iname '*leaves7*' -o -name bids -o -name report.html"),
			 "");
	ck_assert_str_eq(read_file("tables/script.R"), "mine");
	ck_assert_int_eq(count_of("counts", "withdrawn"), 1);
	ck_assert_int_eq(count_of("counts", "usable"), 1);
	run_ok("spiderlab replay Stays1 --verify");
}

START_TEST(withdrawal_names_an_export_outside_the_study)
{
	run_ok("spiderlab init s");
	run_ok("spiderlab run A --study s --sensor sim --dry-run --headless --speed max");
	run_ok("spiderlab export --study s --format csv --dry-runs --out s-tables");
	struct result said = run("spiderlab withdraw A --study s --yes");

	ck_assert_int_eq(said.status, 1);
	assert_contains(said.out, "/s-tables");
	assert_contains(read_file("s-tables/steps.csv"), "\nA,");
}

START_TEST(a_mistyped_stratum_enrols_nobody)
{
	run_ok("spiderlab init s");
	run_fails("spiderlab screen P01 --stratum older --study s", 2, "unknown stratum");
	assert_contains(run_ok("spiderlab status --study s"), "Nobody is enrolled");
}

TEST_SUITE("study commands", a_mistyped_stratum_enrols_nobody,
	   the_comment_on_blocks_fits_the_protocol,
	   init_makes_a_private_study_and_overwrites_nothing, the_token_does_not_follow_the_seed,
	   a_setting_is_saved_among_the_comments, the_coding_and_the_cut_off_come_together,
	   the_cut_off_itself_is_excluded_and_blanks_decide_only_when_they_cannot_matter,
	   a_bad_or_second_screening_changes_nothing,
	   an_import_is_all_or_nothing_and_a_sheet_can_grow,
	   status_counts_people_and_points_out_what_needs_mending, a_blind_study_names_no_order,
	   a_killed_run_is_found_by_the_next_command, a_run_killed_in_preflight_was_cancelled,
	   a_large_import_keeps_every_answer, withdrawal_asks_first_and_leaves_no_trace,
	   withdrawal_names_an_export_outside_the_study)
