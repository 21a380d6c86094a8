/*
 * Which visit a run opens, and whether it may. The home screen, `run` and the engine all ask here.
 */
#pragma once

#include "src/study/study.h"

#define NEXT_VISIT 0

struct visit_plan {
	int visit; /* from 1 */
	/* Nothing may be recorded or drawn until the operator has said that they consented. */
	bool needs_consent;
	bool draws;	   /* opening it gives them their arm or their order, for good */
	char caution[800]; /* sentences for the operator to confirm first, or "" */
};

/* `visit` may be NEXT_VISIT. It changes nothing, and the id need not be enrolled. */
bool study_plan_visit(struct study *study, const char *id, int visit, bool dry_run,
		      struct visit_plan *plan, struct error *err);

/* Whether the operator has to agree to it before the visit opens. */
static inline bool visit_plan_asks(const struct visit_plan *plan)
{
	return *plan->caution || plan->needs_consent || plan->draws;
}
