/* A study made by an earlier release must go on working. make-release.sh makes one. */
#include "src/base/database.h"
#include "tests/support/process.h"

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
	restore_database("ledger");
	restore_database("screening/P01");
	restore_database("screening/P02");
	restore_database("dry-runs/P01/attempt-1");
}

START_TEST(format_1_opens_replays_and_exports)
{
	restore_study("1");
	const char *status = run_ok("spiderlab status");

	assert_contains(status, "P01  eligible   dry run: complete  rules,rl");
	assert_contains(status, "P02  excluded");
	run_ok("spiderlab replay P01 --verify");
	run_ok("spiderlab export --format csv --dry-runs --out csv");
	run_ok("spiderlab export --format bids --dry-runs --out bids");
	ck_assert_str_eq(run_ok("grep -c ^P01,1, csv/steps.csv"), "16\n");
	assert_contains(read_file("csv/scores.csv"), "P01,1,ssq,after,");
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
	   format_1_draws_the_orders_that_its_seed_promised)
