/* What is peculiar to a table of answers that Qualtrics exported. */
#pragma once

#include "src/table/reader.h"

/* What it writes, if asked to, for a question that was seen and not answered. */
#define QUALTRICS_UNANSWERED "-99"

bool qualtrics_wrote(const struct table_row *header);
/* Whether this cell is of its third header row. */
bool qualtrics_is_import_id(const char *cell);
/* The author's own trial of the survey. */
bool qualtrics_is_preview(const struct table_row *header, const struct table_row *row);
bool qualtrics_is_unfinished(const struct table_row *header, const struct table_row *row);
