/* The words and abbreviations that a reader of the results may not know. */
#pragma once

#include "src/results/analysis/dataset.h"
#include "src/results/report/sheets.h"

#define TERMS_TITLE "Words and abbreviations"

/*
 * An object with the meaning of each that the results' sentences, the sheets or `more` use, in the
 * order to show them. The caller releases it.
 */
json_t *terms_used(const struct dataset *dataset, const json_t *results,
		   const struct sheets *sheets, const char *more);
