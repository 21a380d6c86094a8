/* A ledger or a recording that is lost, damaged or restored from a backup. */
#include "src/base/memory.h"
#include "tests/study/folder.h"

#include <unistd.h>

static void expect_every_command_to_notice(const char *fault)
{
	static const char *const commands[] = { "status",
						"home",
						"export --out out",
						"analyze",
						"report --out r.html",
						"withdraw A --yes",
						"screen N --total 20",
						"replay A --verify",
						"run N --sensor sim --headless --speed max" };

	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		struct result result = run(in_study(commands[i]));

		ck_assert_msg(result.status == 1, "%s gave %d", commands[i], result.status);
		assert_contains(result.err, fault);
		assert_contains(result.err, "`spiderlab repair`");
	}
}

static void use_strata(void)
{
	run_ok("sed -i 's/^strata = .*/strata = [\"f\", \"m\"];/' s/study.cfg");
}

static void attend(const char *id, const char *stratum)
{
	study_ok(format("screen %s --stratum %s --answers " FSQ_ONES, id, stratum));
	folder_real_session(id);
}

START_TEST(a_restored_lost_or_damaged_ledger_is_noticed_and_nothing_is_lost)
{
	static const char *const mishaps[][2] = {
		{ "cp yesterday s/ledger.sqlite", "older than the rest" },
		{ "rm s/ledger.sqlite", "is missing" },
		{ "truncate -s 0 s/ledger.sqlite", "is damaged" },
		{ "truncate -s 10000 s/ledger.sqlite", "is damaged" },
		{ "dd if=/dev/zero of=s/ledger.sqlite bs=4096 seek=4 count=1 conv=notrunc",
		  "is damaged" },
	};

	folder_make_study("");
	use_strata();
	attend("A", "f");
	attend("V1", "m");
	run_ok("cp s/ledger.sqlite yesterday");
	attend("B", "m");
	study_ok("screen C --total 90");
	study_ok("withdraw V1 --yes");
	run_ok("sed -i 's/blind = false/blind = true/' s/study.cfg");
	study_ok("export --unblind --out tables");
	run_ok("sed -i 's/blind = true/blind = false/' s/study.cfg");
	const char *before = study_ok("status --json");

	for (size_t i = 0; i < COUNT_OF(mishaps); i++) {
		run_ok(mishaps[i][0]);
		expect_every_command_to_notice(mishaps[i][1]);
		assert_contains(study_ok("repair"), "The spare copy has replaced it");
		ck_assert_str_eq(study_ok("status --json"), before);
	}
	assert_contains(study_ok("repair"), "Nothing to repair");
	folder_write_sheet(1);
	assert_contains(run(in_study("screen --import sheet.csv")).err, "since they withdrew: V1");
	assert_contains(run(in_study("withdraw B --yes")).out, "/tables");
}

START_TEST(without_a_spare_the_files_give_back_participants_strata_and_balance)
{
	folder_make_study("");
	use_strata();
	for (int i = 1; i <= 5; i++)
		attend(format("P%d", i), i < 5 ? "f" : "m");
	folder_dry_run("pilot");
	const char *rows = "sh -c 'spiderlab status --study s | sort'", *before = run_ok(rows);

	run_ok("rm s/ledger.sqlite s/.ledger-spare");
	const char *said = study_ok("repair");

	assert_contains(said, "follow a new seed");
	assert_contains(said, "Restored attempt 1 of P5: complete");
	assert_contains(said, "Restored the screening of P5");
	ck_assert_str_eq(run_ok(rows), before);
	attend("P6", "m");
	assert_contains(
		study_ok("status"),
		"f: 2 with rl then rules, 2 with rules then rl; m: 1 with rl then rules, 1 with rules then rl");
}

START_TEST(a_ledger_set_back_with_its_spare_draws_what_the_seed_promised)
{
	const char *orders = "sh -c 'spiderlab status --study s | grep ^P | sort'";

	folder_make_study("");
	folder_real_session("P1");
	run_ok("mkdir backup");
	run_ok("cp s/ledger.sqlite s/.ledger-spare backup");
	folder_real_session("P2");
	folder_real_session("P3");
	run_ok("cp -a s untouched");
	run_ok("cp -a backup/. s");
	expect_every_command_to_notice("does not know sessions/P");
	study_ok("repair");
	for (int i = 4; i <= 9; i++)
		folder_real_session(format("P%d", i));
	const char *repaired = run_ok(orders);

	run_ok("sh -c 'rm -r s; mv untouched s'");
	for (int i = 4; i <= 9; i++)
		folder_real_session(format("P%d", i));
	ck_assert_str_eq(run_ok(orders), repaired);
}

START_TEST(restored_files_bring_nobody_back_and_a_copy_is_nobody_new)
{
	folder_make_study("");
	study_ok("screen Gone --answers " FSQ_ONES);
	folder_real_session("Gone");
	folder_real_session("A");
	run_ok("cp -a s backup");
	study_ok("withdraw Gone --yes");
	run_ok("cp -a backup/sessions backup/screening backup/ledger.sqlite s");
	run_ok("cp -a s/sessions/A s/sessions/A-copy");
	const char *said = study_ok("repair");

	assert_contains(said, "sessions/Gone/attempt-1.sqlite is of someone who withdrew");
	assert_contains(said, "sessions/A-copy/attempt-1.sqlite is really attempt 1 of A");
	ck_assert_int_eq(folder_count("enrolled"), 2);
	study_ok("withdraw Gone --yes");
	ck_assert_str_eq(run_ok("find s -name 'Gone*'"), "");
	ck_assert_int_eq(folder_count("withdrawn"), 1);
	assert_contains(run(in_study("withdraw A --yes")).out, "A-copy/attempt-1.sqlite.stray");
}

START_TEST(a_damaged_recording_is_named_and_blocks_nobody)
{
	folder_make_study("");
	folder_real_session("A");
	folder_real_session("B");
	run_ok("cp s/sessions/A/attempt-1.sqlite whole");
	run_ok("truncate -s 20000 s/sessions/A/attempt-1.sqlite");
	for (int rebuilt = 0; rebuilt < 2; rebuilt++) {
		assert_contains(study_ok("repair"), "sessions/A/attempt-1.sqlite is passed over");
		assert_contains(study_ok("status"), "cannot be read (sessions/A/attempt-1.sqlite)");
		assert_contains(run(in_study("export --force --out out")).err,
				"sessions/A/attempt-1.sqlite");
		assert_contains(read_file("out/steps.csv"), "\nB,1,");
		folder_dry_run("pilot");
		if (!rebuilt)
			run_ok("rm s/ledger.sqlite s/.ledger-spare");
	}
	run_ok("cp whole s/sessions/A/attempt-1.sqlite");
	run_fails(in_study("status"), 1, "does not know sessions/A/attempt-1.sqlite");
	assert_contains(study_ok("repair"), "Restored attempt 1 of A");
	assert_contains(study_ok("status"), "1 with rl then rules, 1 with rules then rl");
}

START_TEST(the_ledger_of_a_later_release_is_left_alone)
{
	folder_make_study("");
	run_ok("sqlite3 s/ledger.sqlite 'PRAGMA user_version = 99'");
	run_fails(in_study("repair"), 2, "upgrade spiderlab");
	ck_assert_str_eq(run_ok("sqlite3 s/ledger.sqlite 'PRAGMA user_version'"), "99\n");
}

static void expect_two_sessions_after_repair(void)
{
	study_ok("repair");
	ck_assert_int_eq(folder_count("usable"), 2);
}

START_TEST(a_repair_that_is_killed_can_be_run_again)
{
	folder_make_study("");
	folder_real_session("A");
	folder_real_session("B");
	run_ok("sh -c 'rm s/ledger.sqlite s/.ledger-spare; mv s lost'");
	kill_at_each_step("rm -rf s; cp -a lost s", "repair", expect_two_sessions_after_repair);
}

static void expect_the_first_format_whole(void)
{
	assert_contains(study_ok("status"), "P02  excluded");
	ck_assert_str_eq(run_ok("sqlite3 s/ledger.sqlite 'SELECT path FROM exports ORDER BY path'"),
			 "/o\ne/b\n");
	ck_assert_str_eq(
		run_ok("sqlite3 s/ledger.sqlite 'SELECT participant, visit, number, place FROM attempts'"),
		"P01|1|1|1\n");
}

START_TEST(a_ledger_of_format_1_survives_a_killed_migration_and_is_known_when_restored)
{
	run_ok(format("cp -R --no-preserve=mode %s old", source_path("tests/study/releases/1")));
	run_ok("sqlite3 old/ledger.sqlite < old/ledger.sql");
	run_ok("sqlite3 old/ledger.sqlite \"INSERT INTO exports VALUES ('e/b'), ('e/b/sub'), ('e/b/sub/x'), ('/o')\"");
	kill_at_each_step("rm -rf s; cp -a old s", "status", expect_the_first_format_whole);
	run(in_study("withdraw P02 --yes"));
	run_ok("cp old/ledger.sqlite s");
	run_fails(in_study("status"), 1, "older than the rest");
	study_ok("repair");
	ck_assert_int_eq(folder_count("enrolled"), 2);
}

START_TEST(a_commit_syncs_the_folder_after_the_journal_is_unlinked)
{
	folder_make_study("");
	run(format("strace -y -o trace -e trace=/^unlink,/sync$ %s",
		   in_study("screen A --total 20")));
	const char *next_calls = run_ok("grep -A1 'unlink.*ledger.sqlite-journal' trace");

	assert_contains(next_calls, format("<%s/s>)", keep(getcwd(NULL, 0))));
}

START_TEST(a_network_folder_is_noticed_and_takes_no_real_session)
{
	const char *shimmed =
		format("env LD_PRELOAD=%s spiderlab", build_path("tests/faultshim.so"));

	write_file("mounts", format("/dev/sda / ext4 rw 0 0\nserver:/ %s/s nfs4 rw 0 0\n",
				    keep(getcwd(NULL, 0))));
	assert_contains(run(format("%s init s", shimmed)).err, "s is on a network disk");
	ck_assert_ptr_null(strstr(run(format("%s init s2", shimmed)).err, "network"));
	run_fails(
		format("script -qec '%s run A --study s --sensor tcp:127.0.0.1:1 --vr 127.0.0.1:1' /dev/null >&2",
		       shimmed),
		1, "is on a network disk");
	ck_assert_int_eq(folder_count("enrolled"), 0);
}

START_TEST(a_spare_with_another_history_never_replaces_the_ledger)
{
	folder_make_study("");
	study_ok("screen V1 --total 20");
	run_ok("cp -a s other");
	study_ok("screen V2 --total 20");
	study_ok("screen V3 --total 20");
	run_ok("spiderlab screen V1 --total 90 --replace --study other");
	run_ok("sh -c 'rm -r s/*; cp -a other/* s'");
	run_fails(in_study("status"), 1, "different histories");
	run_fails(in_study("repair"), 1, "delete .ledger-spare");
	run_ok("cmp other/ledger.sqlite s/ledger.sqlite");
	run_ok("rm s/.ledger-spare");
	assert_contains(study_ok("status"), "V1  excluded");

	run_ok("spiderlab init pilot");
	run_ok("cp pilot/.ledger-spare s");
	run_fails(in_study("repair"), 1, "different histories");
	run_ok("sh -c 'rm -r s/*; spiderlab init s'");
	ck_assert_int_eq(folder_count("enrolled"), 0);
}

START_TEST(a_missing_screening_file_is_named)
{
	folder_make_study("");
	study_ok("screen V1 --total 20");
	run_ok("rm s/screening/V1.sqlite");
	assert_contains(study_ok("repair"), "The screening file of V1 is missing");
}

TEST_SUITE("repair", a_spare_with_another_history_never_replaces_the_ledger,
	   a_missing_screening_file_is_named,
	   a_restored_lost_or_damaged_ledger_is_noticed_and_nothing_is_lost,
	   without_a_spare_the_files_give_back_participants_strata_and_balance,
	   a_ledger_set_back_with_its_spare_draws_what_the_seed_promised,
	   restored_files_bring_nobody_back_and_a_copy_is_nobody_new,
	   a_damaged_recording_is_named_and_blocks_nobody,
	   the_ledger_of_a_later_release_is_left_alone, a_repair_that_is_killed_can_be_run_again,
	   a_ledger_of_format_1_survives_a_killed_migration_and_is_known_when_restored,
	   a_commit_syncs_the_folder_after_the_journal_is_unlinked,
	   a_network_folder_is_noticed_and_takes_no_real_session)
