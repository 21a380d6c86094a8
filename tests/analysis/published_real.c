/* The study's own data must give the figures that it published. */
#include "tests/analysis/made.h"

#define TABLES "--scl %s --suds %s"
#define TABLE_PATHS real_data_path("study/Tonic_Anxious.csv"), real_data_path("study/SUDs.csv")

static const struct {
	const char *list, *row, *key, *printed;
} figures[] = {
	{ "tests", "signal=suds kind=high_minus_low condition=rl df=21", "estimate", "21.77" },
	{ "tests", "signal=suds kind=high_minus_low condition=rl", "sd", "19.51" },
	{ "tests", "signal=suds kind=high_minus_low condition=rl", "statistic", "5.23" },
	{ "tests", "signal=suds kind=high_minus_low condition=rl", "estimate_low", "14.61" },
	{ "tests", "signal=suds kind=high_minus_low condition=rules df=21", "estimate", "15.02" },
	{ "tests", "signal=suds kind=high_minus_low condition=rules", "sd", "16.55" },
	{ "tests", "signal=suds kind=high_minus_low condition=rules", "statistic", "4.26" },
	{ "tests", "signal=suds kind=high_minus_low condition=rules", "estimate_low", "8.95" },
	{ "people_higher", "signal=suds condition=rl n=22", "higher", "19.00" },
	{ "people_higher", "signal=suds condition=rules n=22", "higher", "16.00" },
	{ "measures", "signal=suds condition=rl target=3", "mse_of_mean", "367.08" },
	{ "measures", "signal=suds condition=rl target=7", "mse_of_mean", "891.49" },
	{ "measures", "signal=suds condition=rules target=3", "mse_of_mean", "273.31" },
	{ "measures", "signal=suds condition=rules target=7", "mse_of_mean", "1538.12" },
	{ "tests", "signal=suds kind=mse_of_mean target=7", "statistic", "2.80" },
	{ "tests", "signal=suds kind=mse_of_mean target=7", "estimate_low", "249.89" },
	{ "people_higher", "signal=scl condition=rl n=22", "higher", "22.00" },
	{ "people_higher", "signal=scl condition=rules n=22", "higher", "16.00" },
	{ "measures", "signal=scl condition=rl target=3", "mse_per_second", "3.31" },
	{ "measures", "signal=scl condition=rl target=7", "mse_per_second", "6.82" },
	{ "measures", "signal=scl condition=rules target=3", "mse_per_second", "2.63" },
	{ "measures", "signal=scl condition=rules target=7", "mse_per_second", "22.34" },
	{ "tests", "signal=scl kind=mse_per_second target=7", "statistic", "7.51" },
	{ "tests", "signal=scl kind=mse_per_second target=7", "estimate_low", "11.96" },
	/* These six follow from the data; the paper prints others, which do not. */
	{ "tests", "signal=scl kind=high_minus_low condition=rl df=21", "estimate", "1.88" },
	{ "tests", "signal=scl kind=high_minus_low condition=rl", "sd", "1.17" },
	{ "tests", "signal=scl kind=high_minus_low condition=rl", "statistic", "7.54" },
	{ "tests", "signal=scl kind=high_minus_low condition=rules df=21", "estimate", "0.70" },
	{ "tests", "signal=scl kind=high_minus_low condition=rules", "sd", "0.71" },
	{ "tests", "signal=scl kind=high_minus_low condition=rules", "statistic", "4.63" },
};

START_TEST(the_published_figures_come_out)
{
	const json_t *results = results_of(format("spiderlab analyze --json " TABLES, TABLE_PATHS));
	const char *tables = run_ok(format("spiderlab analyze " TABLES, TABLE_PATHS));

	for (size_t i = 0; i < COUNT_OF(figures); i++) {
		const json_t *row = find_row(results, figures[i].list, figures[i].row);

		ck_assert_str_eq(format("%.2f", number_in(row, figures[i].key)),
				 figures[i].printed);
		if (strcmp(figures[i].key, "higher") != 0)
			assert_contains(tables, figures[i].printed);
	}
	find_row(results, "tests",
		 "role=primary signal=scl kind=mse_per_second target=7 tail=greater");
	assert_contains(
		tables,
		"Q-learning (rl) held the high target (7) better than Rules, as\npredicted.");
}

START_TEST(the_report_has_eleven_people_in_each_order)
{
	run_ok(format("spiderlab report --out report.html " TABLES, TABLE_PATHS));

	const char *html = read_file("report.html");
	assert_contains(html, "Distress over the session: Q-learning (rl), then Rules (n = 11)");
	assert_contains(html, "Distress over the session: Rules, then Q-learning (rl) (n = 11)");
	assert_contains(html, "Distress of user33<");
	ck_assert_ptr_null(strstr(html, "DRY RUN"));
}

TEST_SUITE("published", the_published_figures_come_out, the_report_has_eleven_people_in_each_order)
