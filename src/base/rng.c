#include "src/base/rng.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

struct rng rng_new(uint64_t seed, uint64_t stream)
{
	struct rng mixer = { seed };

	mixer.state = rng_next(&mixer) ^ stream;
	return (struct rng){ rng_next(&mixer) };
}

/* Marsaglia's polar method. */
double rng_normal(struct rng *rng, double mean, double sd)
{
	double x, square;

	do {
		x = 2 * rng_uniform(rng) - 1;
		double y = 2 * rng_uniform(rng) - 1;
		square = x * x + y * y;
	} while (square >= 1 || square == 0);
	return mean + sd * x * sqrt(-2 * log(square) / square);
}

void rng_shuffle(struct rng *rng, int *items, int count)
{
	for (int last = count - 1; last > 0; last--) {
		int drawn = rng_below(rng, last + 1), item = items[drawn];

		items[drawn] = items[last];
		items[last] = item;
	}
}

uint64_t rng_fresh_seed(void)
{
	uint32_t bits;

	if (getentropy(&bits, sizeof bits))
		abort();
	return bits >> 1;
}
