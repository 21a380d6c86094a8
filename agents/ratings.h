/* What the agents that steer by ratings have in common. */
#pragma once

#include "agents/moves.h"
#include "src/base/memory.h"

#define SUDS_PER_LEVEL ((double)MAX_SUDS / MAX_LEVEL)
/* A rating says little of a spider that is this many steps worse than the one that was rated. */
#define OUTDATING_RISES 5
/* A rating this far above the goal takes the last step up back; see struct agent_kind. */
#define TAKE_BACK_SUDS 15

/* The SUDs to aim at: the target's, but well short of the alarm and the stop. */
double ratings_goal(const struct protocol *protocol, int target);

/* Counts the steps up since the last rating. Starts as zeros. */
struct unrated_rises {
	struct spider last;
	int count;
};

/*
 * Call it at every decision. Returns why the spider must not go up, or NULL if it may. Someone who
 * has stopped rating may be too frightened to, so an old rating allows only a few steps up,
 * and no more once those may have brought them to the target.
 */
const char *ratings_forbid_rise(struct unrated_rises *rises, const struct protocol *protocol,
				const struct observation *seen);

/*
 * The spiders whose coming brought the rating to the alarm. Taking one back forestalls the stop
 * that would have ruled it out. Starts as zeros, and its owner frees `spiders.items`.
 */
struct alarming_rises {
	ARRAY(struct spider) spiders;
	struct spider last;
	bool rose; /* the latest change was a step up, and has brought no alarm so far */
};

/* Call it at every decision. */
void ratings_note_alarm(struct alarming_rises *alarming, const struct protocol *protocol,
			const struct observation *seen);
/* The moves, but for steps up to a spider that matches or exceeds an alarming one. */
struct moves ratings_avoid_alarm(const struct alarming_rises *alarming, struct spider shown,
				 struct moves moves);
