/*
 * SplitMix64 (Steele, Lea and Flood 2014). Ledgers and recordings store only their seeds, so the
 * sequences of rng_new, rng_next, rng_uniform and rng_below are part of those formats.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct rng {
	uint64_t state;
};

static inline uint64_t rng_next(struct rng *rng)
{
	uint64_t bits = rng->state += UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return bits ^ bits >> 31;
}

/* In [0, 1). */
static inline double rng_uniform(struct rng *rng)
{
	return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

/* In [0, limit). */
static inline int rng_below(struct rng *rng, int limit)
{
	return (int)((rng_next(rng) >> 32) * (uint64_t)limit >> 32);
}

/* One seed gives an unrelated sequence for each stream. */
struct rng rng_new(uint64_t seed, uint64_t stream);
double rng_normal(struct rng *rng, double mean, double sd);
void rng_shuffle(struct rng *rng, int *items, int count);
/* From the kernel, and small enough to type back in. */
uint64_t rng_fresh_seed(void);
