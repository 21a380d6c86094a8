#include "src/signal/median.h"

#include "src/base/memory.h"

#include <string.h>
#include <sys/param.h>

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

	/* The times of bins wobble, so the far end is set between two of them. */
	median->reach_ns = window_ns + BIN_NS / 2;
	for (median->capacity = 4; (int64_t)median->capacity < window_ns / BIN_NS + 3;)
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
	const double *low = median->sorted;
	size_t count = median->count;

	for (size_t half; (half = count / 2); count -= half)
		low = low[half] < value ? low + half : low;
	return (size_t)(low - median->sorted) + (count && *low < value);
}

static bool oldest_expired(const struct median *median, int64_t end_ns)
{
	return median->count && end_ns - median->ring[median->oldest].time_ns > median->reach_ns;
}

/* Takes the oldest value off the ring, and returns its place among the sorted. */
static size_t pop_oldest(struct median *median)
{
	size_t rank = rank_of(median, median->ring[median->oldest].value);

	median->oldest = (median->oldest + 1) & (median->capacity - 1);
	median->count--;
	return rank;
}

/* Shifts the values between, so that the unused place is `to`. */
static void move_vacancy(struct median *median, size_t from, size_t to)
{
	size_t low = MIN(from, to);

	memmove(median->sorted + low + (to < from), median->sorted + low + (from < to),
		(MAX(from, to) - low) * sizeof(double));
}

void median_advance(struct median *median, int64_t end_ns)
{
	while (oldest_expired(median, end_ns)) {
		size_t vacancy = pop_oldest(median);

		move_vacancy(median, vacancy, median->count);
	}
}

/* Usually one value leaves as one comes, which takes a single shift. */
void median_add(struct median *median, const struct bin *bin)
{
	size_t rank = rank_of(median, bin->eda_us), vacancy = median->count;

	if (median->count == median->capacity || oldest_expired(median, bin->time_ns))
		vacancy = pop_oldest(median);
	rank -= vacancy < rank;
	move_vacancy(median, vacancy, rank);
	median->sorted[rank] = bin->eda_us;
	median->ring[(median->oldest + median->count++) & (median->capacity - 1)] =
		(struct entry){ bin->time_ns, bin->eda_us };
	median_advance(median, bin->time_ns);
}

double median_value(const struct median *median)
{
	size_t count = median->count;

	return count ? (median->sorted[(count - 1) / 2] + median->sorted[count / 2]) / 2 : NAN;
}
