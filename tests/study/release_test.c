/* A study made by an earlier release must go on working. make-release.sh makes one. */
#include "src/base/database.h"
#include "src/base/memory.h"
#include "tests/support/process.h"

#include <signal.h>
#include <unistd.h>

#define RECORDING "dry-runs/P01/attempt-1.sqlite"

static void restore_database(const char *stem)
{
	struct error err;
	sqlite3 *db;

	ck_assert_int_eq(sqlite3_open(format("%s.sqlite", stem), &db), SQLITE_OK);
	assert_ok(database_execute(db, read_file(format("%s.sql", stem)), &err));
	sqlite3_close(db);
}

static void restore_study(const char *release)
{
	run_ok(format("cp -R --no-preserve=mode %s/%s/. .", source_path("tests/study/releases"),
		      release));
	char *dumps = keep(strdup(run_ok("find . -name '*.sql' -printf '%P\\n'")));

	for (char *dump; (dump = strsep(&dumps, "\n")) && *dump;)
		restore_database(format("%.*s", (int)(strlen(dump) - strlen(".sql")), dump));
}

START_TEST(format_1_opens_replays_and_exports)
{
	restore_study("1");
	const char *status = run_ok("spiderlab status");

	assert_contains(status, "P01  eligible   dry run: complete  rules then rl");
	assert_contains(status, "P02  excluded");
	run_ok("spiderlab replay P01 --verify");
	run_ok("spiderlab export --format csv --dry-runs --out csv");
	run_ok("spiderlab export --format bids --dry-runs --out bids");
	ck_assert_str_eq(run_ok("grep -c ^P01,1, csv/steps.csv"), "16\n");
	assert_contains(read_file("csv/scores.csv"), "P01,1,ssq,after,");
}

/* `exported` holds what the release itself wrote. Columns may have been added after those. */
static void expect_the_releases_export(const char *prefix, const char *out)
{
	char *tables = keep(strdup(run_ok("ls exported")));

	assert_contains(tables, "samples.csv");
	run_ok(format("%s spiderlab export --format csv --dry-runs --out %s", prefix, out));
	for (const char *table; (table = strsep(&tables, "\n")) && *table;) {
		char *was = keep(strdup(read_file(format("exported/%s", table))));
		char *is = keep(strdup(read_file(format("%s/%s", out, table))));

		while (was && *was) {
			const char *old = strsep(&was, "\n"), *new = strsep(&is, "\n");

			ck_assert_msg(new &&strncmp(old, new, strlen(old)) == 0 &&
					      strchr(",", new[strlen(old)]),
				      "%s was\n%s\nand is\n%s", table, old, new);
		}
		ck_assert_str_eq(is, "");
	}
}

static const char *version_of(const char *path)
{
	return run_ok(format("sqlite3 -readonly %s 'PRAGMA user_version'", path));
}

START_TEST(format_1_is_migrated_and_exports_the_same_values)
{
	restore_study("1");
	expect_the_releases_export("", "out");
	ck_assert_str_eq(version_of(RECORDING), "3\n");
	expect_the_releases_export("", "again");
}

START_TEST(format_2_opens_and_exports_the_same_values)
{
	restore_study("2");
	assert_contains(run_ok("spiderlab status"), "P02  excluded");
	expect_the_releases_export("", "out");
}

START_TEST(format_3_keeps_its_heart)
{
	restore_study("3");
	expect_the_releases_export("", "out");
	assert_contains(read_file("out/beats.csv"), "\nP01,1,");
}

START_TEST(format_3_keeps_its_visits)
{
	restore_study("3-trial");
	expect_the_releases_export("", "out");
	assert_contains(read_file("out/visits.csv"), ",missed,");
	assert_contains(read_file("out/participants.csv"), ",moved,");
}

START_TEST(an_earlier_verdict_from_our_own_questions_is_void)
{
	const char *heeding_modes = geteuid() ? "" : "setpriv --bounding-set -dac_override";

	for (int release = 1; release <= 2; release++) {
		run_ok("rm -f ledger.sqlite .ledger-spare screening/*.sqlite " RECORDING);
		restore_study(format("%d", release));
		run_ok("sqlite3 screening/P01.sqlite \"UPDATE answers SET mode = 'cues'\"");
		run_ok("chmod a-w ledger.sqlite");
		assert_contains(run_ok(format("%s spiderlab status", heeding_modes)),
				"P01  undecided");
		run_ok("chmod u+w ledger.sqlite");
		assert_contains(run_ok("spiderlab status"), "P01  undecided");
		assert_contains(run_ok("spiderlab status"), "P02  excluded");
	}
}

START_TEST(a_protocol_with_joined_texts_goes_on_only_if_it_was_run)
{
	const char *rehearse = "spiderlab run P09 --sensor sim --dry-run --headless --speed max";

	restore_study("2");
	run_ok("sed -i 's/\"rules\"/\"ru\" \"les\"/' protocol.cfg");
	assert_contains(run_ok("spiderlab status"), "P02  excluded");
	run_fails(rehearse, 2, "a comma is missing");
	run_ok(format("sqlite3 ledger.sqlite \"UPDATE attempts SET protocol_sha256 = '%.64s'\"",
		      run_ok("sha256sum protocol.cfg")));
	run_ok(rehearse);
}

START_TEST(format_1_opens_read_only_and_stays_as_it_is)
{
	const char *heeding_modes = geteuid() ? "" : "setpriv --bounding-set -dac_override";
	const char *sums = "find . -type f | sort | xargs sha256sum";

	run_ok("mkdir study");
	ck_assert_int_eq(chdir("study"), 0);
	restore_study("1");
	const char *before = run_ok(sums);

	run_ok("chmod -R a-w .");
	expect_the_releases_export(heeding_modes, "../out");
	run_ok(format("%s spiderlab replay P01 --verify", heeding_modes));
	ck_assert_str_eq(run_ok(sums), before);
	run_ok("chmod -R u+w .");
}

/*
 * A crash leaves WAL mode on. The log may since have been folded in, or copied without its index.
 */
START_TEST(a_crashed_recording_of_either_format_opens_read_only)
{
	const char *heeding_modes = geteuid() ? "" : "setpriv --bounding-set -dac_override";

	for (int i = 0; i < 4; i++) {
		run_ok(format("mkdir 'a?b#%%41 %d'", i));
		ck_assert_int_eq(chdir(format("a?b#%%41 %d", i)), 0);
		restore_study("1");
		if (i / 2)
			run_ok("spiderlab replay P01 --verify");
		run_ok("sqlite3 " RECORDING
		       " 'PRAGMA journal_mode = WAL' 'ALTER TABLE progress RENAME TO hidden'");
		run_ok(format(
			"sqlite3 " RECORDING
			" '.dbconfig no_ckpt_on_close %s' 'ALTER TABLE hidden RENAME TO progress'",
			i % 2 ? "on" : "off"));
		run_ok("rm -f " RECORDING "-shm && chmod -R a-w .");
		ck_assert_int_eq(access(RECORDING "-wal", F_OK) == 0, i % 2);
		expect_the_releases_export(heeding_modes, format("../out%d", i));
		run_ok("chmod -R u+w .");
		ck_assert_int_eq(chdir(".."), 0);
	}
}

START_TEST(a_migration_that_is_killed_at_any_write_loses_nothing)
{
	const char *calls[] = { "pwrite64", "fdatasync", "unlink" };
	int kills = 0;

	restore_study("1");
	run_ok("spiderlab status && rm " RECORDING);
	restore_database("dry-runs/P01/attempt-1");
	run_ok("mv " RECORDING " whole.sqlite");
	for (size_t i = 0; i < COUNT_OF(calls); i++) {
		for (int nth = 1;; nth += 1 + nth / 8, kills++) {
			run_ok("rm -rf out && cp whole.sqlite " RECORDING);
			if (run(format("strace -o /dev/null -e trace=%s -e inject=%s:signal=KILL:when=%d spiderlab replay P01 --verify",
				       calls[i], calls[i], nth))
				    .status != 128 + SIGKILL)
				break;
			expect_the_releases_export("", "out");
		}
	}
	ck_assert_int_gt(kills, 10);
}

/* Every form of sentence that format 1 could hold. */
static const char *const sentences[][2] = {
	{ "phase", "3 skipped" },
	{ "unconfirmed", "seq 12: the host has not confirmed what it shows" },
	{ "unconfirmed", "seq 13: the host has not confirmed what it shows; take the headset off" },
	{ "baseline", "floor 4.125 uS, 97 % valid" },
	{ "ceiling", "12.500 uS, typed in" },
	{ "ceiling", "8.250 uS, from a peak of 6.875 uS at SUDs 70" },
	{ "stop", "level_limit: The level stayed at 10 for 5 s. Talk to the participant." },
	{ "pause", "host: The VR host was lost: 127.0.0.1:7486 closed the connection." },
	{ "deviation", "resume" },
	{ "deviation", "skip phase 2" },
	{ "deviation", "repeat phase 14" },
	{ "deviation", "baseline" },
	{ "deviation", "end" },
	{ "deviation", "ceiling 12.75 uS" },
	{ "deviation", "target 5" },
	{ "override", "eligibility, consent, slider, stop, disk: the host: no breath" },
	{ "alarm", "SUDs reached 95" },
	{ "suds", "40 spoken" },
	{ "marker", "cough" },
	{ "note", "12: she said 5" },
	{ "agent", "the operator asks for closeness 2" },
	{ "agent", "held: that spider caused a stop" },
	{ "agent", "held: the program gave no answer in time" },
	{ "signal", "lead_off" },
	{ "sensor", "amp was unplugged" },
	{ "gap", "12 samples were lost" },
	{ "host", "no host at 127.0.0.1:1" },
	{ "console", "attached" },
	{ "console", "detached" },
	{ "console", "watched again" },
	{ "console", "nobody is watching" },
	{ "console", "closing after 60 s without a console" },
	{ "disk", "database or disk is full" },
	{ "disk", "the recording is being saved again" },
	{ "warning", "the sensor has repeated one value for 10 s" },
};

START_TEST(each_sentence_of_format_1_becomes_fields_that_say_the_same)
{
	const char *expected = "";

	restore_study("1");
	for (size_t i = 0; i < COUNT_OF(sentences); i++) {
		run_ok(format("sqlite3 " RECORDING
			      " \"INSERT INTO events VALUES (1000e9, '%s', '%s')\"",
			      sentences[i][0], sentences[i][1]));
		expected = format("%s%s|%s\n", expected, sentences[i][0], sentences[i][1]);
	}
	run_ok("spiderlab export --format csv --dry-runs --out out");
	ck_assert_str_eq(
		run_ok("sqlite3 :memory: '.import --csv out/events.csv t' 'SELECT event, detail FROM t WHERE time_s + 0 > 900'"),
		expected);
	ck_assert_str_eq(
		run_ok("sqlite3 " RECORDING
		       " \"SELECT which, number, value, peak FROM events WHERE event = 'ceiling'\""),
		"typed|0|12.5|0.0\ncalibrated|70|8.25|6.875\n");
}

START_TEST(format_1_draws_the_orders_that_its_seed_promised)
{
	restore_study("1");
	for (int i = 3; i <= 9; i++)
		run_ok(format(
			"spiderlab run P0%d --sensor sim --dry-run --headless --speed max --seed 1",
			i));
	/* The second letter of each first condition. */
	ck_assert_str_eq(
		run_ok("sh -c \"spiderlab status | grep -o 'complete  [a-z]*' | cut -c 12 | tr -d '\\n'\""),
		"ululullu");
}

TEST_SUITE("release", format_1_opens_replays_and_exports,
	   format_1_is_migrated_and_exports_the_same_values, format_3_keeps_its_heart,
	   format_3_keeps_its_visits, an_earlier_verdict_from_our_own_questions_is_void,
	   a_protocol_with_joined_texts_goes_on_only_if_it_was_run,
	   format_2_opens_and_exports_the_same_values, format_1_opens_read_only_and_stays_as_it_is,
	   a_crashed_recording_of_either_format_opens_read_only,
	   a_migration_that_is_killed_at_any_write_loses_nothing,
	   each_sentence_of_format_1_becomes_fields_that_say_the_same,
	   format_1_draws_the_orders_that_its_seed_promised)
