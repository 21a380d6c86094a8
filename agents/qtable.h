/* Tabular Q-learning (Watkins 1989) whose states are spiders, by states_index. */
#pragma once

#include "agents/moves.h"

enum qtable_start {
	QTABLE_ZERO,
	QTABLE_RANDOM /* uniform in [0, 1) */
};

/* The settings and the generator outlive the table. */
struct qtable *qtable_new(const struct attributes *attributes, const struct rl_settings *settings,
			  enum qtable_start start, struct rng *rng);
void qtable_free(struct qtable *table);

void qtable_update(struct qtable *table, int from, int action, double reward, int to);

/* Both are epsilon-greedy. This one is over every action, and takes the first best. */
int qtable_pick_any(struct qtable *table, int from, bool *explored);
/* This one is over `moves`, which is not empty, and draws among the best. */
int qtable_pick_among(struct qtable *table, int from, const struct moves *moves, bool *explored);
