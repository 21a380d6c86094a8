#include "src/sim/search.h"

#include "src/base/memory.h"
#include "src/sim/hunt.h"
#include "src/sim/traits.h"

#include <limits.h>
#include <sys/param.h>

#define REPEATS 10
#define TARGETS_PER_BAND 3
#define RUNS_PER_ROW (SEARCH_SUBJECTS * TARGETS_PER_BAND * REPEATS)
#define PAPER_STATES 486

static void search_knowingly(struct hunt *hunt)
{
	int least = INT_MAX;

	for (int state = 0; state < hunt->state_count; state++)
		if (hunt->levels[state] == hunt->target)
			least = MIN(least, spider_distance(hunt->start, hunt->spiders[state]));
	hunt->found = least != INT_MAX;
	hunt->presented_count += hunt->found ? least : 0;
}

const char *const searcher_names[] = { "random",    "greedy",  "genetic",
				       "rl-random", "rl-zero", "bayes" };

static const struct searcher {
	void (*search)(struct hunt *hunt);
	bool repeatable; /* it draws nothing, so one run stands for all its repeats */
} searchers[SEARCHER_COUNT + 1] = {
	{ search_at_random, false },	 { search_greedily, true },
	{ search_genetically, false },	 { search_by_random_table, false },
	{ search_by_zero_table, false }, { search_by_belief, true },
	{ search_knowingly, true },
};

static const struct {
	const char *name;
	struct spider spider;
} starts[SEARCH_STARTS] = {
	{ "min", { { 0 } } },
	{ "avg", { { 1, 1, 1, 1, 1, 1 } } },
	{ "max", { { 2, 2, 2, 2, 1, 2 } } },
};

static const char *const band_names[SEARCH_BANDS] = { "low", "moderate", "high" };

struct bench {
	const struct searcher *searcher;
	struct hunt hunt;
	struct spider spiders[PAPER_STATES];
	uint8_t levels[SEARCH_SUBJECTS][PAPER_STATES];
	bool presented[PAPER_STATES];
	double counts[RUNS_PER_ROW]; /* NaN for a run that failed */
};

static void draw_subjects(struct bench *bench, struct rng *rng)
{
	for (int state = 0; state < PAPER_STATES; state++)
		bench->spiders[state] = states_spider(&paper_attributes, state);
	for (int subject = 0; subject < SEARCH_SUBJECTS; subject++) {
		struct traits traits = { .bend = 1 };

		traits_draw_weights(traits.weights, &paper_attributes, rng);
		for (int state = 0; state < PAPER_STATES; state++)
			bench->levels[subject][state] =
				lround(MAX_LEVEL * traits_fear(&traits, &paper_attributes,
							       bench->spiders[state]));
	}
}

static double run_once(const struct searcher *searcher, struct hunt *hunt)
{
	memset(hunt->presented, 0, hunt->state_count * sizeof *hunt->presented);
	hunt->presented_count = 0;
	hunt->found = false;
	hunt_present(hunt, hunt->start);
	if (!hunt->found)
		searcher->search(hunt);
	return hunt->found ? (double)hunt->presented_count : NAN;
}

static void run_target(struct bench *bench, int target, double *counts)
{
	bench->hunt.target = target;
	for (int level = 0; level <= MAX_LEVEL; level++)
		bench->hunt.rewards[level] = agent_reward(level, target);
	for (int i = 0; i < REPEATS; i++)
		counts[i] = i && bench->searcher->repeatable
				    ? counts[0]
				    : run_once(bench->searcher, &bench->hunt);
}

static void run_row(struct bench *bench, int start, int band, struct search_row *row)
{
	*row = (struct search_row){ .start = starts[start].name, .band = band_names[band] };
	bench->hunt.start = starts[start].spider;
	for (int subject = 0; subject < SEARCH_SUBJECTS; subject++) {
		double *counts = bench->counts + subject * TARGETS_PER_BAND * REPEATS;

		bench->hunt.levels = bench->levels[subject];
		for (int i = 0; i < TARGETS_PER_BAND; i++)
			run_target(bench, 1 + band * TARGETS_PER_BAND + i, counts + i * REPEATS);
		row->by_subject[subject] = stats_summary(counts, TARGETS_PER_BAND * REPEATS).mean;
	}
	row->spiders = stats_summary(bench->counts, RUNS_PER_ROW);
	row->accuracy_percent = 100.0 * row->spiders.n / RUNS_PER_ROW;
}

void search_run(int searcher, uint64_t seed, struct search_row rows[SEARCH_ROWS])
{
	struct bench *bench = xcalloc(1, sizeof *bench);
	struct rng subjects = rng_new(seed, 0);

	bench->searcher = &searchers[searcher];
	bench->hunt = (struct hunt){ .attributes = &paper_attributes,
				     .state_count = PAPER_STATES,
				     .spiders = bench->spiders,
				     .presented = bench->presented,
				     .rng = rng_new(seed, 1 + searcher) };
	draw_subjects(bench, &subjects);
	for (int row = 0; row < SEARCH_ROWS; row++)
		run_row(bench, row / SEARCH_BANDS, row % SEARCH_BANDS, &rows[row]);
	free(bench);
}
