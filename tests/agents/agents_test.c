/* The paper's agents and the simple ones, against cases worked from their definitions. */
#include "agents/qtable.h"
#include "src/base/memory.h"
#include "tests/support/agents.h"

START_TEST(the_reward_is_the_studys)
{
	static const double at_seven[] = { -1,	   -0.6432, -0.2597, 0.1232, 0.4726, 0.7538,
					   0.9366, 1,	    0.9366,  0.7538, 0.4726 };

	for (int level = 0; level <= MAX_LEVEL; level++) {
		ck_assert_double_eq_tol(agent_reward(level, 7), at_seven[level], 1e-4);
		ck_assert_double_eq_tol(agent_reward(MAX_LEVEL - level, 3), at_seven[level], 1e-4);
	}
}

static const char *settle(struct driver *driver, double level, int target)
{
	for (int step = 0; step < 12; step++)
		driver_step(driver, level, target);
	return driver_digits(driver);
}

START_TEST(rules_comes_to_rest_on_the_tables_spider)
{
	static const char *const wanted[] = { "222212", "222212", "222212", "222111", "121111",
					      "121111", "111111", "111111", "111111", "111010",
					      "110010", "110000", "110000", "110000", "010000",
					      "000000", "000000" };
	struct driver driver = driver_open("rules", "", 1);

	for (int d = -10; d + 10 < (int)COUNT_OF(wanted); d++)
		ck_assert_str_eq(d < 0 ? settle(&driver, 0.4, -d) : settle(&driver, d + 0.6, 1),
				 wanted[d + 10]);
	driver_close(&driver);
}

START_TEST(staircase_holds_within_half_a_level)
{
	struct driver driver = driver_open("staircase", "", 1);

	ck_assert_str_eq(settle(&driver, 2.5, 3), "000000");
	ck_assert_str_eq(settle(&driver, 2.49, 3), "222212");
	ck_assert_str_eq(settle(&driver, 3.5, 3), "222212");
	ck_assert_str_eq(settle(&driver, 3.51, 3), "000000");
	driver_close(&driver);
}

static void assert_walk(struct driver *driver, double level, int target, const char *expected)
{
	char walk[256] = "";

	while (strlen(walk) < strlen(expected)) {
		driver_step(driver, level, target);
		TEXT_APPEND(walk, "%s%s", *walk ? " " : "", driver_digits(driver));
	}
	ck_assert_str_eq(walk, expected);
}

START_TEST(manual_lowers_before_it_raises)
{
	struct driver driver = driver_open("manual", "", 1);

	driver.seen.spider = driver_spider(&driver, "000002");
	driver.seen.wish = driver_spider(&driver, "100000");
	assert_walk(&driver, NAN, 3, "000001 000000 100000 100000");
	driver_close(&driver);
}

START_TEST(fixed_walks_to_its_spider_and_stays)
{
	struct driver driver = driver_open("fixed", "fixed = [2, 0, 0, 0, 1, 0];", 1);

	assert_walk(&driver, NAN, 3, "100000 100010 200010 200010");
	driver_close(&driver);
}

START_TEST(calibration_raises_evenly_and_mildest_first)
{
	struct driver driver = driver_open("calibration", "", 1);

	assert_walk(
		&driver, 9, NO_TARGET,
		"001000 001001 001101 101101 111101 111111 112111 112112 112212 212212 222212 222212");
	driver_close(&driver);
}

/*
 * Level 0 at target 7 is a reward of -1, so each action that has been tried falls below the zeros.
 * At 200000 it tries the wall, then the way back, then from 100000 the way back to 000000, the wall
 * there, and comes to 010000. That is three changes away, and 210000 is unseen and on the way.
 */
START_TEST(rl_rehearses_and_takes_one_step_toward_its_goal)
{
	struct driver driver = driver_open("rl", "rl = { epsilon = 0; };", 1);

	assert_walk(&driver, 0, 7, "100000 200000 210000");
	driver_close(&driver);
}

/* Pushing at the wall earns the full reward for ever, so only exploring finds a new spider. */
START_TEST(rl_leaves_the_target_only_by_exploring)
{
	struct driver greedy = driver_open("rl", "rl = { epsilon = 0; };", 1);
	struct driver usual = driver_open("rl", "", 1);

	assert_walk(&greedy, 7, 7, "100000 200000 200000 200000");
	for (int step = 0; step < 13; step++) {
		struct spider before = usual.seen.spider;

		ck_assert_int_eq(spider_distance(before, driver_step(&usual, 7, 7).spider), 1);
	}
	driver_close(&greedy);
	driver_close(&usual);
}

START_TEST(plain_rl_repeats_a_rewarded_move_but_not_across_a_stop)
{
	int repeats[2] = { 0 };

	for (int run = 0; run < 40; run++) {
		struct driver driver =
			driver_open("rl", "rl = { epsilon = 0; rehearse = false; };", run);
		struct spider first = driver_step(&driver, 0, 3).spider;
		bool stopped = run % 2;

		if (!stopped)
			driver_step(&driver, 3, 3);
		driver.seen.spider = (struct spider){ 0 };
		repeats[stopped] += spider_equal(driver_step(&driver, 3, 3).spider, first);
		driver_close(&driver);
	}
	ck_assert_int_eq(repeats[false], 20);
	ck_assert_int_lt(repeats[true], 10);
}

/* Q(b, 0) = 0.8, so Q(a, 0) = 0.8 (-0.5 + 0.8 * 0.8) = 0.112; a reward of 0.14 gives the same. */
START_TEST(the_table_learns_at_its_rate_and_discount)
{
	const struct rl_settings settings = { .learning_rate = 0.8, .discount = 0.8 };
	const int a = 0, b = 1, c = 2, d = 3;
	struct rng rng = rng_new(1, 0);
	bool explored;

	for (int above = 0; above <= 1; above++) {
		struct qtable *table = qtable_new(&paper_attributes, &settings, QTABLE_ZERO, &rng);

		qtable_update(table, b, 0, 1, c);
		qtable_update(table, a, 0, -0.5, b);
		qtable_update(table, a, 2, above ? 0.141 : 0.139, d);
		ck_assert_int_eq(qtable_pick_any(table, a, &explored), above ? 2 : 0);
		qtable_free(table);
	}
}

TEST_SUITE("agents", the_reward_is_the_studys, rules_comes_to_rest_on_the_tables_spider,
	   staircase_holds_within_half_a_level, manual_lowers_before_it_raises,
	   fixed_walks_to_its_spider_and_stays, calibration_raises_evenly_and_mildest_first,
	   rl_rehearses_and_takes_one_step_toward_its_goal, rl_leaves_the_target_only_by_exploring,
	   plain_rl_repeats_a_rewarded_move_but_not_across_a_stop,
	   the_table_learns_at_its_rate_and_discount)
