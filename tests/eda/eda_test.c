/* Made-up recordings with known answers, through the real command. */
#include "src/base/channel.h"
#include "src/base/memory.h"
#include "src/base/rng.h"
#include "tests/support/process.h"

/* exp(-t/5) - exp(-t/0.6) peaks this high, this long after its onset. */
#define SHAPE_PEAK 0.65904
#define RISE_S 1.4456

struct recipe {
	double rate_hz, seconds, level_us, slope_us_per_s, noise_us;
	struct {
		double onset_s, amplitude_us;
	} responses[4];
	/* The value is replaced for this long. */
	double fault_s, fault_length_s, fault_us;
};

static double value_at(const struct recipe *recipe, double time_s)
{
	double eda_us = recipe->level_us + recipe->slope_us_per_s * time_s;

	if (time_s >= recipe->fault_s && time_s < recipe->fault_s + recipe->fault_length_s)
		return recipe->fault_us;
	for (size_t i = 0; i < COUNT_OF(recipe->responses); i++) {
		double since_s = fmax(time_s - recipe->responses[i].onset_s, 0);

		eda_us += recipe->responses[i].amplitude_us / SHAPE_PEAK *
			  (exp(-since_s / 5) - exp(-since_s / 0.6));
	}
	return eda_us;
}

static const char *command_for(struct recipe recipe, const char *options)
{
	FILE *file = fopen("r.csv", "w");
	struct rng rng = rng_new(3, 0);

	fputs("EDA\n", file);
	for (long i = 0; i < lround(recipe.seconds * recipe.rate_hz); i++)
		fprintf(file, "%.6f\n",
			rng_normal(&rng, value_at(&recipe, (double)i / recipe.rate_hz),
				   recipe.noise_us));
	fclose(file);
	return format("spiderlab eda r.csv --rate %g %s", recipe.rate_hz, options);
}

/* From the last analysis, by a path such as "responses.0.peak_s"; null is NaN. */
static double figure(const char *path)
{
	json_t *result = json_load_file("r.json", 0, NULL), *value = result;

	for (char *rest = keep(xstrdup(path)), *key; (key = strsep(&rest, "."));)
		value = json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10))
					     : json_object_get(value, key);
	ck_assert_msg(value, "no %s", path);

	double number = json_number_or_nan(value);

	json_decref(result);
	return number;
}

/* Returns the count of responses. */
static int analyse(struct recipe recipe, const char *options)
{
	write_file("r.json", run_ok(command_for(recipe, format("--json %s", options))));
	return (int)figure("scr_count");
}

static struct recipe three_responses(double rate_hz)
{
	return (struct recipe){ .rate_hz = rate_hz,
				.seconds = 120,
				.level_us = 5,
				.noise_us = 0.002,
				.responses = { { 10, 0.2 }, { 50, 0.5 }, { 100, 0.8 } } };
}

START_TEST(a_constant_signal_has_a_level_and_no_responses)
{
	struct recipe recipe = { .rate_hz = 100, .seconds = 40, .level_us = 5 };

	ck_assert_int_eq(analyse(recipe, ""), 0);
	ck_assert_double_eq(figure("scl_mean_us"), 5);
	ck_assert_double_eq(figure("valid_percent"), 100);
	ck_assert_double_nan(figure("scr_mean_amplitude_us"));
	assert_contains(run_ok(command_for(recipe, "")), "Responses  0 of 0.05");
}

START_TEST(a_falling_signal_and_noise_have_no_responses)
{
	static const double rates_hz[] = { 1, 4, 100 }, noises_us[] = { 0.005, 0.02, 0.06 };

	for (size_t i = 0; i < COUNT_OF(rates_hz) * COUNT_OF(noises_us); i++) {
		struct recipe recipe = { .rate_hz = rates_hz[i / 3],
					 .seconds = 300,
					 .level_us = 8,
					 .noise_us = noises_us[i % 3] };

		ck_assert_int_eq(analyse(recipe, ""), 0);
		ck_assert_int_eq(analyse(recipe, "--no-mask"), 0);
		recipe.slope_us_per_s = -0.01;
		ck_assert_int_eq(analyse(recipe, ""), 0);
	}
}

START_TEST(a_drift_is_no_response_and_adds_little_to_one)
{
	struct recipe recipe = { .rate_hz = 4,
				 .seconds = 300,
				 .level_us = 5,
				 .noise_us = 0.005,
				 .slope_us_per_s = 0.003,
				 .responses = { { 200, 0.5 } } };

	ck_assert_int_eq(analyse(recipe, ""), 1);
	ck_assert_double_eq_tol(figure("scr_mean_amplitude_us"), 0.5, 0.04);
}

START_TEST(results_do_not_change_with_the_rate)
{
	static const double rates_hz[] = { 1, 2.5, 4, 15.5, 51.2, 100, 1000 };

	for (size_t i = 0; i < COUNT_OF(rates_hz); i++) {
		ck_assert_int_eq(analyse(three_responses(rates_hz[i]), ""), 3);
		ck_assert_double_eq(figure("rate_hz"), rates_hz[i]);
		ck_assert_double_eq_tol(figure("duration_s"), 120, 1e-9);
		ck_assert_double_eq_tol(figure("scl_mean_us"), 5.078, 0.005);
		/* At 1 Hz no sample lies on the peak. */
		ck_assert_double_eq_tol(figure("scr_mean_amplitude_us"), 0.5, i ? 0.01 : 0.025);
		ck_assert_double_eq_tol(figure("responses.2.peak_s"), 100 + RISE_S, i ? 0.25 : 0.6);
	}
}

START_TEST(one_artefact_hides_no_response_and_makes_none)
{
	static const double faults[][2] = {
		{ 0.01, 50 }, { 0.01, 8 }, { 0.5, 40 }, { 3, 0 }, { 2, 3 }
	};

	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		struct recipe recipe = three_responses(100);

		recipe.fault_s = 80;
		recipe.fault_length_s = faults[i][0];
		recipe.fault_us = faults[i][1];
		ck_assert_int_eq(analyse(recipe, ""), 3);
		ck_assert_double_eq_tol(figure("scr_mean_amplitude_us"), 0.5, 0.01);
		if (faults[i][1] == 0)
			ck_assert_double_eq_tol(figure("valid_percent"), 100 - 13 / 1.2, 0.2);
	}
}

START_TEST(a_response_cut_off_at_either_end_is_left_out)
{
	struct recipe recipe = { .rate_hz = 100,
				 .seconds = 90,
				 .level_us = 5,
				 .noise_us = 0.002,
				 .responses = { { -0.3, 1 }, { 45, 0.5 }, { 89, 1 } } };

	ck_assert_int_eq(analyse(recipe, ""), 1);
	ck_assert_double_eq_tol(figure("responses.0.onset_s"), 45, 0.25);
	ck_assert_double_eq_tol(figure("responses.0.half_recovery_s"), 4.1, 0.25);
	ck_assert_int_eq(analyse(recipe, "--no-mask"), 1);
}

START_TEST(a_response_after_a_long_flat_stretch_is_found)
{
	struct recipe recipe = {
		.rate_hz = 100, .seconds = 90, .level_us = 5, .responses = { { 60, 0.5 } }
	};

	ck_assert_int_eq(analyse(recipe, ""), 1);
	ck_assert_double_eq_tol(figure("invalid_s.stuck"), 15, 0.2);
}

START_TEST(one_missing_sample_changes_nothing)
{
	for (int rate_hz = 4; rate_hz <= 100; rate_hz *= 25) {
		struct recipe recipe = three_responses(rate_hz);

		recipe.fault_s = 50.5;
		recipe.fault_length_s = 0.001;
		recipe.fault_us = NAN;
		ck_assert_int_eq(analyse(recipe, ""), 3);
		ck_assert_double_eq(figure("missing_samples"), 1);
		ck_assert_double_gt(figure("valid_percent"), 99.7);
		ck_assert_double_eq_tol(figure("scr_mean_amplitude_us"), 0.5, 0.01);
		assert_contains(run(command_for(recipe, "")).err, "without a value (1)");
	}
}

START_TEST(a_very_short_file_still_has_samples_rate_and_mean)
{
	struct recipe recipe = { .rate_hz = 4, .seconds = 0.25, .level_us = 5 };

	ck_assert_int_eq(analyse(recipe, ""), 0);
	ck_assert_double_eq(figure("samples"), 1);
	ck_assert_double_eq(figure("rate_hz"), 4);
	ck_assert_double_eq(figure("mean_us"), 5);
	ck_assert_double_nan(figure("scl_mean_us"));
	assert_contains(run(command_for(recipe, "")).err, "too short");
}

START_TEST(the_first_sample_is_at_time_zero)
{
	write_file("r.csv", "EDA\n5\n5\n5\n5.5\n6\n5.75\n5.5\n5.25\n");
	ck_assert_str_eq(
		run_ok("spiderlab eda r.csv --rate 1 --csv"),
		"onset_s,peak_s,rise_s,half_recovery_s,onset_us,amplitude_us\n2,4,2,2,5,1\n");
}

START_TEST(the_threshold_is_in_microsiemens)
{
	ck_assert_int_eq(analyse(three_responses(100), "--threshold 0.3"), 2);
	ck_assert_int_eq(analyse(three_responses(100), "--threshold 0.9"), 0);
}

START_TEST(the_plot_marks_responses_and_fits_either_locale)
{
	const char *command = command_for(three_responses(10), "");
	const char *ascii = run_ok(format("env LC_ALL=C %s", command));

	assert_contains(ascii,
			"+------^----------------------^----------------------------^----------\n");
	for (const char *at = ascii; *at; at++)
		ck_assert_int_lt((unsigned char)*at, 0x80);
	assert_contains(run_ok(format("env LC_ALL=C.UTF-8 %s", command)), "⣀");
}

START_TEST(bad_input_exits_2_and_wrong_units_are_pointed_out)
{
	run_fails("spiderlab eda absent.csv", 2, "cannot open absent.csv");
	write_file("r.csv", "ECG,EDA\n1,\n1,\n");
	run_fails("spiderlab eda r.csv --rate 1", 2, "holds no values");
	write_file("r.csv", "GSR\n512\n513\n514\n513\n512\n");
	assert_contains(run("spiderlab eda r.csv --rate 1").err, "check --column and --unit");
}

TEST_SUITE("eda", a_constant_signal_has_a_level_and_no_responses,
	   a_falling_signal_and_noise_have_no_responses,
	   a_drift_is_no_response_and_adds_little_to_one, results_do_not_change_with_the_rate,
	   one_artefact_hides_no_response_and_makes_none,
	   a_response_cut_off_at_either_end_is_left_out,
	   a_response_after_a_long_flat_stretch_is_found, one_missing_sample_changes_nothing,
	   a_very_short_file_still_has_samples_rate_and_mean, the_first_sample_is_at_time_zero,
	   the_threshold_is_in_microsiemens, the_plot_marks_responses_and_fits_either_locale,
	   bad_input_exits_2_and_wrong_units_are_pointed_out)
