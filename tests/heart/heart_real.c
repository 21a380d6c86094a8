/*
 * The MIT-BIH Arrhythmia Database against its cardiologists' labels, and a pulse against its ECG.
 */
#include "src/base/channel.h"
#include "src/base/numbers.h"
#include "src/signal/heart/variability.h"
#include "tests/heart/scoring.h"
#include "tests/support/process.h"

#include <sys/param.h>

#define RATE_HZ 360
#define MOST_ERRORS 0.005
#define SINC_REACH 8 /* periods of the slower rate */

static const int tuned_on[] = {
	101, 106, 109, 112, 115, 116, 119, 122, 201, 203, 208, 209, 220, 223
};
/* The detector's constants were chosen without these. Keep it so. */
static const int set_aside[] = { 108, 114, 118, 124, 205, 215, 230 };

struct form {
	int rate_hz;
	double sign, hum_hz;
};

/* The numbers that a command prints, under a row of names. */
static number_array numbers_from(const char *command)
{
	number_array numbers = { 0 };
	const char *at = strchr(run_ok(command), '\n');

	for (char *end; at[1]; at = end)
		ARRAY_PUSH(numbers, strtod(at, &end));
	return numbers;
}

static number_array labels_of(int record)
{
	return numbers_from(format("awk -F, 'NR == 1 || $1 == %d { print $2 }' '%s'", record,
				   real_data_path("heart/mitbih_beats.csv")));
}

static const char *unpack(int record)
{
	return format("gzip -dc '%s'",
		      real_data_path(format("heart/mitbih_%d_360hz.csv.gz", record)));
}

/* Through a windowed sinc. The hum is added afterwards, so that it aliases as in a cheap sensor. */
static number_array in_form(const number_array *ecg, struct form form)
{
	int slower_hz = MIN(form.rate_hz, RATE_HZ), reach = SINC_REACH * RATE_HZ / slower_hz;
	int width = 2 * reach + 1, last = (int)ecg->count - 1;
	double *weights = xcalloc((size_t)form.rate_hz * width, sizeof *weights);
	number_array values = { 0 };

	for (int i = 0; i < form.rate_hz * width; i++) {
		int phase = i / width;
		double steps = i % width - reach - (double)phase / form.rate_hz;
		double angle = M_PI * steps * slower_hz / RATE_HZ;

		weights[i] = (angle ? sin(angle) / angle : 1) *
			     square(cos(M_PI / 2 * steps / (reach + 1))) * slower_hz / RATE_HZ;
	}
	for (int64_t i = 0; i * RATE_HZ / form.rate_hz <= last; i++) {
		const double *row = weights + i * RATE_HZ % form.rate_hz * width;
		int first = (int)(i * RATE_HZ / form.rate_hz) - reach;
		double mv = 0;

		for (int j = 0; j < width; j++)
			mv += row[j] * ecg->items[MIN(MAX(first + j, 0), last)];
		ARRAY_PUSH(values, form.sign * mv + 0.3 * sin(2 * M_PI * form.hum_hz * (double)i /
							      form.rate_hz));
	}
	free(weights);
	return values;
}

static double rmssd_of(const beat_array *beats)
{
	return variability_of(beats->items, beats->count, 0, 600 * SECOND_NS).rmssd_ms;
}

static beat_array beats_of(int record, struct form form)
{
	number_array ecg = numbers_from(unpack(record)), values = in_form(&ecg, form);
	beat_array beats = beats_in(&values, form.rate_hz, STREAM_ECG);

	free(ecg.items);
	free(values.items);
	return beats;
}

static void check_errors(const char *name, const int *records, size_t count, struct form form)
{
	int missed = 0, false_beats = 0, labelled = 0;

	for (size_t i = 0; i < count; i++) {
		number_array labels = labels_of(records[i]);
		beat_array beats = beats_of(records[i], form);
		struct score score = score_beats(&beats, &labels);

		missed += score.missed;
		false_beats += score.false_beats;
		labelled += (int)labels.count;
		free(labels.items);
		free(beats.items);
	}
	printf("%s, %d Hz, sign %+g, hum %g Hz: %d missed and %d false of %d, %.2f %%\n", name,
	       form.rate_hz, form.sign, form.hum_hz, missed, false_beats, labelled,
	       100.0 * (missed + false_beats) / labelled);
	fflush(stdout);
	ck_assert_double_lt(missed + false_beats, MOST_ERRORS * labelled);
}

static const struct form forms[] = {
	{ RATE_HZ, 1 }, { RATE_HZ, -1 },   { RATE_HZ, 1, 50.1 }, { RATE_HZ, 1, 59.9 },
	{ 100, 1 },	{ 100, -1, 50.1 }, { 100, 1, 59.9 },	 { 128, 1, 50.1 },
	{ 250, 1 },	{ 1000, 1 },	   { 2000, -1, 59.9 },
};

START_TEST(errors_stay_under_half_a_percent_in_every_form)
{
	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		check_errors("tuned on", tuned_on, COUNT_OF(tuned_on), forms[i]);
		check_errors("set aside", set_aside, COUNT_OF(set_aside), forms[i]);
	}
}

START_TEST(rmssd_is_within_3_ms_of_the_labels_in_every_form)
{
	const int normal_rhythm[] = { 112, 115, 122, 230 };

	for (size_t i = 0; i < COUNT_OF(normal_rhythm); i++) {
		number_array labels = labels_of(normal_rhythm[i]);
		const double *at = labels.items;
		double squares = 0, worst_ms = 0;

		for (size_t j = 2; j < labels.count; j++)
			squares += square(at[j] - 2 * at[j - 1] + at[j - 2]);

		double labelled_ms = 1000 * sqrt(squares / (double)(labels.count - 2));

		for (size_t j = 0; j < COUNT_OF(forms); j++) {
			beat_array beats = beats_of(normal_rhythm[i], forms[j]);
			double off_ms = fabs(rmssd_of(&beats) - labelled_ms);

			worst_ms = off_ms <= worst_ms ? worst_ms : off_ms;
			free(beats.items);
		}
		printf("record %d: RMSSD %.1f ms by the labels, and at most %.1f off\n",
		       normal_rhythm[i], labelled_ms, worst_ms);
		fflush(stdout);
		ck_assert_double_lt(worst_ms, 3);
		free(labels.items);
	}
}

/* Its few premature beats double the RMSSD of all intervals, so both sides leave them out. */
START_TEST(rmssd_is_within_3_ms_despite_premature_beats_and_artefacts)
{
	number_array labels = labels_of(101);
	beat_array labelled = { 0 }, found = beats_of(101, forms[0]);

	ARRAY_EACH(label, labels)
		ARRAY_PUSH(labelled, (struct beat){ clock_ns(*label) });
	printf("record 101: RMSSD %.1f ms by the normal labels, and %.1f found\n",
	       rmssd_of(&labelled), rmssd_of(&found));
	fflush(stdout);
	ck_assert_double_eq_tol(rmssd_of(&found), rmssd_of(&labelled), 3);
	free(labels.items);
	free(labelled.items);
	free(found.items);
}

static double resting(const char *signal, const char *key)
{
	json_t *result =
		run_json(format("spiderlab heart '%s' --rate 100 --signal %s --json",
				real_data_path("heart/resting_ecg_ppg_100hz.csv"), signal));
	double figure = json_number_or_nan(json_object_get(result, key));

	json_decref(result);
	return figure;
}

START_TEST(the_pulse_agrees_with_the_ecg)
{
	ck_assert_double_eq_tol(resting("pulse", "rate_bpm"), resting("ecg", "rate_bpm"), 0.5);
	ck_assert_double_eq_tol(resting("pulse", "rmssd_ms"), resting("ecg", "rmssd_ms"), 3);
	ck_assert_double_gt(resting("pulse", "good_percent"), 97);
}

TEST_SUITE("heart real", errors_stay_under_half_a_percent_in_every_form,
	   rmssd_is_within_3_ms_of_the_labels_in_every_form,
	   rmssd_is_within_3_ms_despite_premature_beats_and_artefacts,
	   the_pulse_agrees_with_the_ecg)
