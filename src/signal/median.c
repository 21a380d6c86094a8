#include "src/signal/median.h"

#include "src/base/memory.h"

#include <string.h>

struct entry {
	int64_t time_ns;
	double value;
};

/* The same values twice: in a ring by age, and sorted. For some dozens, heaps are slower. */
struct median {
	int64_t reach_ns;
	size_t capacity, oldest, count;
	struct entry *ring;
	double *sorted;
};

struct median *median_new(int64_t window_ns)
{
	struct median *median = xcalloc(1, sizeof *median);

	/* The times of blocks wobble, so the far end is set between two of them. */
	median->reach_ns = window_ns + BLOCK_NS / 2;
	for (median->capacity = 4; (int64_t)median->capacity < window_ns / BLOCK_NS + 3;)
		median->capacity *= 2;
	median->ring = xcalloc(median->capacity, sizeof *median->ring);
	median->sorted = xcalloc(median->capacity, sizeof *median->sorted);
	return median;
}

void median_free(struct median *median)
{
	free(median->ring);
	free(median->sorted);
	free(median);
}

void median_clear(struct median *median)
{
	median->count = 0;
}

/* How many values are smaller. It does not branch on them, since noise cannot be predicted. */
static size_t rank_of(const struct median *median, double value)
{
	size_t low = 0, count = median->count;

	for (size_t half; (half = count / 2); count -= half)
		low += median->sorted[low + half - 1] < value ? half : 0;
	return low + (count && median->sorted[low] < value);
}

static void forget_oldest(struct median *median)
{
	size_t rank = rank_of(median, median->ring[median->oldest].value);

	median->count--;
	memmove(median->sorted + rank, median->sorted + rank + 1,
		(median->count - rank) * sizeof(double));
	median->oldest = (median->oldest + 1) & (median->capacity - 1);
}

void median_advance(struct median *median, int64_t end_ns)
{
	while (median->count && end_ns - median->ring[median->oldest].time_ns > median->reach_ns)
		forget_oldest(median);
}

void median_add(struct median *median, const struct block *block)
{
	median_advance(median, block->time_ns);
	if (median->count == median->capacity)
		forget_oldest(median);

	size_t rank = rank_of(median, block->eda_us);

	memmove(median->sorted + rank + 1, median->sorted + rank,
		(median->count - rank) * sizeof(double));
	median->sorted[rank] = block->eda_us;
	median->ring[(median->oldest + median->count++) & (median->capacity - 1)] =
		(struct entry){ block->time_ns, block->eda_us };
}

double median_value(const struct median *median)
{
	size_t count = median->count;

	return count ? (median->sorted[(count - 1) / 2] + median->sorted[count / 2]) / 2 : NAN;
}
