#include "src/base/statistics.h"

#include "src/base/intervals.h"
#include "src/base/memory.h"
#include "src/base/test_parts.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define EXACT_PAIRS 50
#define EXACT_TIED_PAIRS 13

static const struct estimate no_estimate = { NULL, NAN, NAN, NAN };

struct test test_new(const char *method, const char *symbol, enum tail tail, size_t n)
{
	return (struct test){ method, symbol, NULL, tail, (int)n,      NAN,	   NAN,
			      NAN,    NAN,    NAN,  NAN,  no_estimate, no_estimate };
}

static struct test test_refused(struct test test, const char *why_not)
{
	test.why_not = why_not;
	return test;
}

static void test_set_p(struct test *test, double at_most, double at_least)
{
	test->p_two_sided = fmin(1, 2 * fmin(at_most, at_least));
	test->p = test->tail == TAIL_GREATER ? at_least : test->p_two_sided;
}

static void test_set_normal_p(struct test *test)
{
	test_set_p(test, gsl_cdf_ugaussian_P(test->statistic),
		   gsl_cdf_ugaussian_Q(test->statistic));
}

/* The a - b that are not missing, or with a NULL `b` the a. The caller frees them. */
static double *differences(const double *a, const double *b, size_t count, size_t *n)
{
	double *kept = xcalloc(count, sizeof *kept);

	*n = 0;
	for (size_t i = 0; i < count; i++) {
		kept[*n] = b ? a[i] - b[i] : a[i];
		*n += !isnan(kept[*n]);
	}
	return kept;
}

static struct summary summarise_differences(const double *a, const double *b, size_t count)
{
	size_t n;
	double *kept = differences(a, b, count, &n);
	struct summary summary = { (int)n, n ? gsl_stats_mean(kept, 1, n) : NAN, NAN };

	if (n > 1)
		summary.sd = gsl_stats_sd_m(kept, 1, n, summary.mean);
	free(kept);
	return summary;
}

struct summary stats_summary(const double *values, size_t count)
{
	return summarise_differences(values, NULL, count);
}

struct estimate stats_mean(struct summary summary)
{
	double reach = summary.n < 2 ? NAN
				     : gsl_cdf_tdist_Qinv(ALPHA / 2, summary.n - 1) * summary.sd /
					       sqrt(summary.n);

	return (struct estimate){ "mean", summary.mean, summary.mean - reach,
				  summary.mean + reach };
}

double stats_quantile(const double *values, size_t count, double share)
{
	size_t n;
	double *kept = differences(values, NULL, count, &n);

	gsl_sort(kept, 1, n);
	double quantile = n ? gsl_stats_quantile_from_sorted_data(kept, 1, n, share) : NAN;
	free(kept);
	return quantile;
}

static double largest_size(const double *values, size_t count)
{
	double largest = 0;

	for (size_t i = 0; i < count; i++)
		largest = fmax(largest, fabs(values[i]));
	return largest;
}

static double rounding_error(const double *a, const double *b, size_t count)
{
	return ROUNDING * fmax(largest_size(a, count), largest_size(b, count));
}

void test_set_t(struct test *test, double error, double df)
{
	bool both = test->tail == TAIL_BOTH;
	double reach = error * gsl_cdf_tdist_Qinv(both ? ALPHA / 2 : ALPHA, df);

	test->df = df;
	test->statistic = test->estimate.value / error;
	test_set_p(test, gsl_cdf_tdist_P(test->statistic, df),
		   gsl_cdf_tdist_Q(test->statistic, df));
	test->estimate.low = test->estimate.value - reach;
	test->estimate.high = both ? test->estimate.value + reach : NAN;
}

void test_set_f(struct test *test, double eta_squared)
{
	struct limits shift = limits_noncentral_f(test->statistic, test->df, test->df_error);
	double size = test->df + test->df_error + 1;

	test->p = test->p_two_sided = gsl_cdf_fdist_Q(test->statistic, test->df, test->df_error);
	test->effect = (struct estimate){ "eta2", eta_squared, shift.low / (shift.low + size),
					  shift.high / (shift.high + size) };
}

struct estimate test_standardise(const char *name, double d, double effective_n, double df)
{
	double root_n = sqrt(effective_n);
	struct limits shift = limits_noncentral_t(d * root_n, df);

	return (struct estimate){ name, d, shift.low / root_n, shift.high / root_n };
}

struct test stats_paired_t(const double *a, const double *b, size_t count, enum tail tail)
{
	struct summary gap = summarise_differences(a, b, count);
	struct test test = test_new("paired t", "t", tail, gap.n);

	test.estimate = (struct estimate){ "mean difference", gap.mean, NAN, NAN };
	test.sd = gap.sd;
	if (gap.n < 2)
		return test_refused(test, "it needs two people with both values");
	if (gap.sd <= rounding_error(a, b, count))
		return test_refused(test, "the difference is the same for everyone");

	test_set_t(&test, gap.sd / sqrt(gap.n), gap.n - 1);
	test.effect = test_standardise("dz", gap.mean / gap.sd, gap.n, test.df);
	return test;
}

struct test stats_welch_t(const double *a, const double *b, size_t count, enum tail tail)
{
	struct summary x = stats_summary(a, count), y = stats_summary(b, count);
	struct test test = test_new("Welch t", "t", tail, (size_t)x.n + y.n);

	test.estimate = (struct estimate){ "difference in means", x.mean - y.mean, NAN, NAN };
	if (x.n < 2 || y.n < 2)
		return test_refused(test, "it needs two people in each group");
	if (fmax(x.sd, y.sd) <= rounding_error(a, b, count))
		return test_refused(test, "nobody differs within either group");

	double of_x = x.sd * x.sd / x.n, of_y = y.sd * y.sd / y.n;
	test_set_t(&test, sqrt(of_x + of_y),
		   (of_x + of_y) * (of_x + of_y) /
			   (of_x * of_x / (x.n - 1) + of_y * of_y / (y.n - 1)));
	test.sd = sqrt((x.sd * x.sd * (x.n - 1) + y.sd * y.sd * (y.n - 1)) / (test.n - 2));
	test.effect = test_standardise("d", test.estimate.value / test.sd,
				       (double)x.n * y.n / test.n, test.n - 2);
	return test;
}

/* Ranks are doubled, so that the averages of ties are whole numbers. */
struct ranking {
	int count;
	int ranks[EXACT_PAIRS]; /* only the first, which is all that an exact test has */
	double positive_sum, sum, sum_of_squares;
	bool tied;
};

static void ranking_add(struct ranking *ranking, int rank, bool positive)
{
	if (ranking->count < EXACT_PAIRS)
		ranking->ranks[ranking->count] = rank;
	ranking->count++;
	ranking->positive_sum += positive ? rank : 0;
	ranking->sum += rank;
	ranking->sum_of_squares += (double)rank * rank;
}

static int compare_sizes(const void *a, const void *b)
{
	double left = fabs(*(const double *)a), right = fabs(*(const double *)b);

	return (left > right) - (left < right);
}

static struct ranking rank_by_size(double *gaps, size_t n, double tolerance)
{
	struct ranking ranking = { 0 };
	size_t zeros = 0;

	qsort(gaps, n, sizeof *gaps, compare_sizes);
	while (zeros < n && fabs(gaps[zeros]) <= tolerance)
		zeros++;
	ranking.tied = zeros > 0;
	for (size_t first = zeros, end = zeros; first < n; first = end) {
		while (end < n && fabs(gaps[end]) - fabs(gaps[first]) <= tolerance)
			end++;
		ranking.tied |= end - first > 1;
		for (size_t i = first; i < end; i++)
			ranking_add(&ranking, (int)(first + end + 1 - 2 * zeros), gaps[i] > 0);
	}
	return ranking;
}

#define MAX_RANK_SUM (EXACT_PAIRS * (EXACT_PAIRS + 1))

/* The chance of each sum of ranks, or a smaller one, when every sign is the toss of a coin. */
static void rank_sum_distribution(const struct ranking *ranking, double *at_most)
{
	for (int sum = 0; sum <= MAX_RANK_SUM; sum++)
		at_most[sum] = 1;
	for (int i = 0; i < ranking->count; i++)
		for (int sum = MAX_RANK_SUM, rank = ranking->ranks[i]; sum >= 0; sum--)
			at_most[sum] = (at_most[sum] + (sum >= rank ? at_most[sum - rank] : 0)) / 2;
}

struct test stats_signed_rank(const double *a, const double *b, size_t count, enum tail tail)
{
	size_t n;
	double *gaps = differences(a, b, count, &n);
	struct ranking ranking = rank_by_size(gaps, n, rounding_error(a, b, count));
	struct test test = test_new("Wilcoxon signed-rank", "Z", tail, n);

	free(gaps);
	if (n < 2)
		return test_refused(test, "it needs two pairs with both values");
	if (ranking.count == 0)
		return test_refused(test, "no pair differs");

	test.statistic = (2 * ranking.positive_sum - ranking.sum) / sqrt(ranking.sum_of_squares);
	test.effect = (struct estimate){ "r", test.statistic / sqrt((double)n), NAN, NAN };
	if (n > (ranking.tied ? EXACT_TIED_PAIRS : EXACT_PAIRS)) {
		test_set_normal_p(&test);
		return test;
	}

	double at_most[MAX_RANK_SUM + 1];
	rank_sum_distribution(&ranking, at_most);
	test_set_p(&test, at_most[(int)ranking.positive_sum],
		   at_most[(int)(ranking.sum - ranking.positive_sum)]);
	return test;
}

/* How many Walsh averages lie at or below the lower limit: 0 if no 95 % interval exists. */
static size_t averages_outside(size_t n)
{
	if (n > EXACT_PAIRS) {
		double pairs = (double)n * ((double)n + 1);
		double sd = sqrt(pairs * (2 * (double)n + 1) / 24);

		return (size_t)(pairs / 4 - gsl_cdf_ugaussian_Qinv(ALPHA / 2) * sd + 0.5);
	}

	struct ranking ranking = { 0 };
	double at_most[MAX_RANK_SUM + 1];
	size_t outside = 0;

	for (size_t rank = 1; rank <= n; rank++)
		ranking_add(&ranking, (int)rank, true);
	rank_sum_distribution(&ranking, at_most);
	while (at_most[outside] <= ALPHA / 2)
		outside++;
	return outside;
}

struct estimate stats_median_shift(const double *a, const double *b, size_t count)
{
	size_t n, total = 0;
	double *gaps = differences(a, b, count, &n);
	double *averages = xcalloc(n * (n + 1) / 2, sizeof *averages);
	struct estimate shift = { "median shift", NAN, NAN, NAN };
	size_t outside = averages_outside(n);

	for (size_t i = 0; i < n; i++)
		for (size_t j = i; j < n; j++)
			averages[total++] = (gaps[i] + gaps[j]) / 2;
	if (total > 0)
		shift.value = gsl_stats_median(averages, 1, total);
	if (outside > 0) {
		shift.low = gsl_stats_select(averages, 1, total, outside - 1);
		shift.high = gsl_stats_select(averages, 1, total, total - outside);
	}
	free(averages);
	free(gaps);
	return shift;
}

struct test stats_two_proportions(int hits_a, int n_a, int hits_b, int n_b)
{
	struct test test = test_new("two-proportion z", "z", TAIL_BOTH, n_a < n_b ? n_a : n_b);

	if (test.n < 2)
		return test_refused(test, "it needs two people in each group");

	double a = (double)hits_a / n_a, b = (double)hits_b / n_b;
	struct limits of_a = limits_wilson(hits_a, n_a), of_b = limits_wilson(hits_b, n_b);
	test.estimate = (struct estimate){ "difference in share", a - b,
					   a - b - hypot(a - of_a.low, of_b.high - b),
					   a - b + hypot(of_a.high - a, b - of_b.low) };
	if (hits_a + hits_b == 0 || hits_a + hits_b == n_a + n_b)
		return test_refused(test, "the outcome is the same for everyone");

	double pooled = (double)(hits_a + hits_b) / (n_a + n_b);
	double error = sqrt(1.0 / n_a + 1.0 / n_b);
	test.statistic = (a - b) / (error * sqrt(pooled * (1 - pooled)));
	test_set_normal_p(&test);

	double h = 2 * (asin(sqrt(a)) - asin(sqrt(b)));
	double reach = error * gsl_cdf_ugaussian_Qinv(ALPHA / 2);
	test.effect = (struct estimate){ "h", h, h - reach, h + reach };
	return test;
}

/* The chance of every count that is no likelier than the one seen. */
static double binomial_p(int hits, int n, double chance)
{
	double seen = gsl_ran_binomial_pdf(hits, chance, n) * (1 + 1e-7), p = 0;

	for (int k = 0; k <= n; k++) {
		double likelihood = gsl_ran_binomial_pdf(k, chance, n);

		p += likelihood <= seen ? likelihood : 0;
	}
	return fmin(1, p);
}

struct test stats_binomial(int hits, int n, double chance)
{
	struct test test = test_new("binomial", "k", TAIL_BOTH, n);

	if (n == 0)
		return test_refused(test, "nobody chose");

	double share = (double)hits / n;
	struct limits limits = limits_clopper_pearson(hits, n);
	test.statistic = hits;
	test.p = test.p_two_sided = binomial_p(hits, n, chance);
	test.estimate = (struct estimate){ "share", share, limits.low, limits.high };
	test.effect =
		(struct estimate){ "g", share - chance, limits.low - chance, limits.high - chance };
	return test;
}

struct test stats_mcnemar(int only_a, int only_b, int n)
{
	struct test test = test_new("exact McNemar", "k", TAIL_BOTH, n);

	if (n < 2)
		return test_refused(test, "it needs two people with both values");

	double a = (only_a + 1.0) / (n + 2), b = (only_b + 1.0) / (n + 2);
	double reach =
		gsl_cdf_ugaussian_Qinv(ALPHA / 2) * sqrt((a + b - (a - b) * (a - b)) / (n + 2));
	test.estimate = (struct estimate){ "difference in share", (double)(only_a - only_b) / n,
					   fmax(-1, a - b - reach), fmin(1, a - b + reach) };
	test.statistic = only_a;
	test.p = test.p_two_sided = binomial_p(only_a, only_a + only_b, 0.5);
	test.effect = stats_binomial(only_a, only_a + only_b, 0.5).effect;
	return test;
}

#define EVERY_GROUP (-1)

struct cases {
	const double *values;
	const int *groups;
	size_t rows, columns;
};

/* The case's values if it is whole and in the group; otherwise NULL. */
static const double *case_in(const struct cases *cases, size_t row, int group)
{
	const double *values = cases->values + row * cases->columns;

	if (group != EVERY_GROUP && cases->groups[row] != group)
		return NULL;
	return isnan(gsl_stats_mean(values, 1, cases->columns)) ? NULL : values;
}

/* Adds the group's cross products about its own mean (Welford's update), and returns its size. */
static int add_scatter(const struct cases *cases, int group, gsl_matrix *scatter)
{
	double *mean = xcalloc(cases->columns, sizeof *mean);
	int n = 0;

	for (size_t row = 0; row < cases->rows; row++) {
		const double *x = case_in(cases, row, group);

		if (!x)
			continue;
		n++;
		for (size_t i = 0; i < cases->columns; i++)
			for (size_t j = 0; j < cases->columns; j++)
				*gsl_matrix_ptr(scatter, i, j) +=
					(x[i] - mean[i]) * (x[j] - mean[j]) * (n - 1) / n;
		for (size_t i = 0; i < cases->columns; i++)
			mean[i] += (x[i] - mean[i]) / n;
	}
	free(mean);
	return n;
}

/* Destroys the matrix. NaN if it is singular to within rounding. */
static double log_determinant(gsl_matrix *matrix)
{
	gsl_permutation *permutation = gsl_permutation_alloc(matrix->size1);
	double smallest_pivot = ROUNDING * gsl_matrix_max(matrix), sum = 0;
	int sign;

	gsl_linalg_LU_decomp(matrix, permutation, &sign);
	gsl_permutation_free(permutation);
	for (size_t i = 0; i < matrix->size1; i++) {
		double pivot = fabs(gsl_matrix_get(matrix, i, i));

		sum += pivot > smallest_pivot ? log(pivot) : NAN;
	}
	return sum;
}

static double wilks_lambda(const struct cases *cases, int *n, int *group_count)
{
	gsl_matrix *within = gsl_matrix_calloc(cases->columns, cases->columns);
	gsl_matrix *total = gsl_matrix_calloc(cases->columns, cases->columns);

	*n = add_scatter(cases, EVERY_GROUP, total);
	*group_count = 0;
	for (int group = 0, placed = 0; placed < *n; group++) {
		int size = add_scatter(cases, group, within);

		placed += size;
		*group_count += size > 0;
	}
	double lambda = exp(log_determinant(within) - log_determinant(total));
	gsl_matrix_free(within);
	gsl_matrix_free(total);
	return lambda > 1 ? 1 : lambda;
}

struct test stats_manova(const double *values, const int *groups, size_t rows, size_t columns)
{
	struct test test = test_new("MANOVA", "F", TAIL_BOTH, 0);
	int group_count;
	double lambda = wilks_lambda(&(struct cases){ values, groups, rows, columns }, &test.n,
				     &group_count);

	if (group_count < 2)
		return test_refused(test, "it needs people with every value in two groups");
	if (test.n < group_count + (int)columns)
		return test_refused(test, "there are too few people for this many measures");
	if (isnan(lambda))
		return test_refused(test, "a measure does not vary, or follows from the others");

	/* Rao 1951; exact with up to three groups or two measures. */
	double p = (double)columns, q = group_count - 1;
	double s = p * p + q * q > 5 ? sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) : 1;
	double unexplained = pow(lambda, 1 / s);
	test.df = p * q;
	test.df_error = (test.n - 1 - (p + q + 1) / 2) * s - (p * q - 2) / 2;
	test.statistic = (1 - unexplained) / unexplained * test.df_error / test.df;
	test.estimate = (struct estimate){ "Wilks' lambda", lambda, NAN, NAN };
	test_set_f(&test, 1 - unexplained);
	return test;
}

void stats_holm(double *p, size_t count)
{
	size_t n, *places = xcalloc(count, sizeof *places);
	double *keys = differences(p, NULL, count, &n), highest = 0;

	for (size_t i = 0; i < count; i++)
		keys[i] = isnan(p[i]) ? INFINITY : p[i];
	gsl_sort_index(places, keys, 1, count);
	for (size_t i = 0; i < n; i++)
		p[places[i]] = highest = fmax(highest, fmin(1, (double)(n - i) * p[places[i]]));
	free(keys);
	free(places);
}
