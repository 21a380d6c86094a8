/* A protocol can name a score as its primary measure, which only the instruments can confirm. */
#pragma once

#include "src/protocol/protocol.h"

/*
 * Whether the score is given when and as often as its comparison needs. `study_folder` may be NULL.
 */
bool primary_score_check(const char *study_folder, const struct protocol *protocol,
			 struct error *err);
