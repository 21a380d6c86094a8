/* From one recording to a member of the cohort. */
#pragma once

#include "src/analysis/cohort.h"
#include "src/analysis/dossier.h"

/* The member's protocol must be set, and be the recording's or a copy of it. */
bool reduce_signals(struct member *member, const struct dossier *dossier, struct error *err);
void reduce_forms(struct cohort *cohort, struct member *member, const struct form_rows *forms);
/* Does nothing if the member's forms gave that total already. */
void reduce_screening_total(struct cohort *cohort, struct member *member, const char *coding,
			    double total);
