/* How bayes weighs a move: by the squared error that it expects over the next few steps. */
#pragma once

#include "agents/model.h"
#include "agents/moves.h"

struct aim {
	double level;
	double climb;  /* how far above that the protocol may later ask for */
	double danger; /* a drive from which the automatic stop is near */
	double step_s;
};

struct plan {
	double costs[MAX_ACTIONS]; /* of each move, less that of holding */
	double level_if_held;	   /* expected at the end of the next step */
};

struct plan plan_moves(const struct model *model, const struct aim *aim, struct spider shown,
		       const struct moves *moves);
