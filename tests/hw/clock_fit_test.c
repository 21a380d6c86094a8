#include "hw/clock_fit.h"

#include "hw/sensor.h"
#include "src/base/rng.h"
#include "tests/support/suite.h"

#define SETTLED_S 10

struct link {
	double promised_hz, true_hz;
	double burst_s;	 /* it delivers this often */
	double jitter_s; /* and up to this much later */
	double seconds;
	double mute_at_s, mute_s;   /* the device takes no samples then */
	double stall_at_s, stall_s; /* it does, and they are held up */
};

/* Of the samples after the first SETTLED_S. */
struct outcome {
	double worst_error_ms, worst_bend, last_error_ms;
	int gaps;
};

static double taken_s(const struct link *link, int64_t index)
{
	double time_s = 0.1 + (double)index / link->true_hz;

	return time_s + (time_s >= link->mute_at_s ? link->mute_s : 0);
}

static void judge(struct outcome *outcome, const struct link *link, int64_t index, double time_ns,
		  double step_ns)
{
	if (taken_s(link, index) < SETTLED_S)
		return;
	outcome->last_error_ms = fabs(time_ns / 1e6 - taken_s(link, index) * 1e3);
	outcome->worst_error_ms = fmax(outcome->worst_error_ms, outcome->last_error_ms);
	outcome->worst_bend = fmax(outcome->worst_bend, fabs(step_ns * link->true_hz / 1e9 - 1));
}

static double delivered_until_s(const struct link *link, double now_s, struct rng *rng)
{
	double until_s = now_s - link->jitter_s * rng_uniform(rng);

	if (until_s > link->stall_at_s && until_s < link->stall_at_s + link->stall_s)
		until_s = link->stall_at_s;
	return link->burst_s ? floor(until_s / link->burst_s) * link->burst_s : until_s;
}

static struct outcome run_link(struct link link)
{
	struct rng rng = rng_new(7, 0);
	struct outcome outcome = { 0 };
	struct clock_fit fit;
	int64_t sent = 0;
	double last_ns = -1;
	bool in_order = true;

	clock_fit_init(&fit, link.promised_hz);
	for (int64_t now_ns = SENSOR_DRAIN_NS; now_ns < clock_ns(link.seconds);
	     now_ns += SENSOR_DRAIN_NS) {
		double until_s = delivered_until_s(&link, clock_seconds(now_ns), &rng);
		int64_t count = 0;

		while (taken_s(&link, sent + count) <= until_s)
			count++;
		if (!count)
			continue;
		struct placement place = clock_fit_place(&fit, count, now_ns);

		outcome.gaps += place.after_gap;
		for (int64_t i = 1; i <= count; i++) {
			double time_ns = floor(place.start_ns + (double)i * place.step_ns);

			in_order &= time_ns > last_ns && time_ns <= (double)now_ns;
			judge(&outcome, &link, sent++, last_ns = time_ns, place.step_ns);
		}
	}
	ck_assert_msg(in_order, "a time fell, or ran ahead of now");
	return outcome;
}

START_TEST(a_clock_half_a_percent_off_does_not_drift_in_800_s)
{
	for (int sign = -1; sign <= 1; sign += 2) {
		struct outcome outcome = run_link(
			(struct link){ 1000, 1000 + sign * 5, .jitter_s = 0.01, .seconds = 800 });

		ck_assert_double_lt(outcome.worst_error_ms, 6);
		ck_assert_double_lt(outcome.worst_bend, 0.002);
		ck_assert_int_eq(outcome.gaps, 0);
	}
}

START_TEST(bursts_give_even_times_whether_or_not_the_rate_is_known)
{
	static const double rates_hz[] = { 4, 19.5, 100.5, 1990 }, bursts_s[] = { 0, 0.11, 0.5, 1 };

	for (int i = 0; i < 32; i++) {
		double rate_hz = rates_hz[i % 4];
		struct outcome outcome =
			run_link((struct link){ i < 16 ? rate_hz * 1.005 : 0, rate_hz,
						bursts_s[i / 4 % 4], 0.02, .seconds = 60 });

		/* A burst's last sample can be a whole period old, and no fit could tell. */
		ck_assert_msg(outcome.worst_error_ms < 40 + 1000 / rate_hz &&
				      outcome.worst_bend < 0.02 && !outcome.gaps,
			      "case %d: %g ms, bend %g, %d gaps", i, outcome.worst_error_ms,
			      outcome.worst_bend, outcome.gaps);
	}
}

START_TEST(one_sample_a_second_is_fitted_too)
{
	struct outcome outcome =
		run_link((struct link){ 0, 1.003, .jitter_s = 0.02, .seconds = 200 });

	ck_assert(outcome.worst_error_ms < 40 && outcome.worst_bend < 0.02 && !outcome.gaps);
}

START_TEST(a_wrong_rate_shows_in_the_times)
{
	static const double true_hz[] = { 1, 10, 50, 75, 128, 1000 };

	for (int i = 0; i < 6; i++) {
		struct outcome outcome = run_link((struct link){ 100, true_hz[i], .seconds = 40 });

		ck_assert_msg(outcome.worst_bend < 0.02 && outcome.last_error_ms < 30 &&
				      outcome.gaps <= 1,
			      "%g Hz: %g ms, bend %g, %d gaps", true_hz[i], outcome.last_error_ms,
			      outcome.worst_bend, outcome.gaps);
	}
}

START_TEST(a_stall_is_no_gap_and_its_backlog_keeps_its_times)
{
	struct outcome outcome = run_link(
		(struct link){ 100, 100.5, .seconds = 40, .stall_at_s = 20, .stall_s = 2.5 });

	ck_assert(outcome.worst_error_ms < 10 && outcome.worst_bend < 0.002 && !outcome.gaps);
}

START_TEST(a_silence_is_a_gap_and_the_fit_begins_again)
{
	struct outcome lengthy =
		run_link((struct link){ 100, 100.5, .seconds = 40, .mute_at_s = 20, .mute_s = 2 });
	/* As when a BITalino loses exactly 16 frames, which its counter cannot show. */
	struct outcome brief = run_link(
		(struct link){ 100, 100.5, .seconds = 40, .mute_at_s = 20, .mute_s = 0.16 });

	ck_assert(lengthy.gaps == 1 && lengthy.worst_error_ms < 15);
	ck_assert(brief.gaps == 1 && brief.last_error_ms < 10);
}

START_TEST(times_rise_and_never_lead_whatever_arrives)
{
	for (int seed = 0; seed < 50; seed++) {
		struct rng rng = rng_new(seed, 0);
		struct clock_fit fit;
		double last_ns = 0;
		int64_t now_ns = 0;
		bool in_order = true;

		clock_fit_init(&fit, seed % 2 * 100);
		for (int i = 0; i < 2000; i++) {
			int64_t ticks = 1 + rng_below(&rng, 1 << rng_below(&rng, 12));

			now_ns += MILLISECOND_NS << rng_below(&rng, 2 + seed % 12);
			if (rng_below(&rng, 200) == 0)
				clock_fit_restart(&fit);
			struct placement place = clock_fit_place(&fit, ticks, now_ns);

			in_order &= place.start_ns >= last_ns - 0.01 && place.step_ns >= 1;
			last_ns = place.start_ns + (double)ticks * place.step_ns;
			in_order &= floor(last_ns) <= (double)now_ns;
		}
		ck_assert_msg(in_order, "seed %d", seed);
	}
}

TEST_SUITE("clock fit", a_clock_half_a_percent_off_does_not_drift_in_800_s,
	   bursts_give_even_times_whether_or_not_the_rate_is_known,
	   one_sample_a_second_is_fitted_too, a_wrong_rate_shows_in_the_times,
	   a_stall_is_no_gap_and_its_backlog_keeps_its_times,
	   a_silence_is_a_gap_and_the_fit_begins_again, times_rise_and_never_lead_whatever_arrives)
