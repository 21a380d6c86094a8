/* One run of the 2021 benchmark: a searcher looks for a spider that puts a subject on target. */
#pragma once

#include "agents/qtable.h"

#define HUNT_ITERATIONS 100

/* A virtual subject has no lag and no noise: each spider always gives the same level. */
struct hunt {
	const struct attributes *attributes;
	int state_count;
	const struct spider *spiders; /* these three by state */
	const uint8_t *levels;
	bool *presented;
	int presented_count;
	struct spider start;
	int target;
	double rewards[MAX_LEVEL + 1];
	bool found;
	struct rng rng;
};

/* Returns the subject's level. */
static inline int hunt_present(struct hunt *hunt, struct spider spider)
{
	int state = states_index(hunt->attributes, spider);

	hunt->presented_count += !hunt->presented[state];
	hunt->presented[state] = true;
	hunt->found |= hunt->levels[state] == hunt->target;
	return hunt->levels[state];
}

static inline struct moves hunt_moves(const struct hunt *hunt, struct spider from)
{
	return moves_legal(hunt->attributes, &(struct observation){ .spider = from });
}

/* Each begins after the start has been presented, and missed. */
void search_at_random(struct hunt *hunt);
void search_greedily(struct hunt *hunt);
void search_genetically(struct hunt *hunt);
void search_by_zero_table(struct hunt *hunt);
void search_by_random_table(struct hunt *hunt);
void search_by_belief(struct hunt *hunt);
