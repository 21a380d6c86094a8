/* Finds the participant and each item among the headers of a table of answers. */
#pragma once

#include "src/forms/instrument.h"
#include "src/table/reader.h"

#define NO_COLUMN (-1)

/* Whether a table of answers cannot do without this item. */
bool columns_need(const struct item *item);
/* `captions` is a second header row, as Qualtrics writes, or NULL. Two candidates are none. */
int columns_find_participant(const struct table_row *header, const struct table_row *captions);

/* The item that a header names, as "ssq_3", "SSQ 03: ..." and "... [ssq_3]" do, or NULL. */
const struct item *columns_named_item(const struct instrument *instrument, const char *header);

enum matching {
	MATCHING_NONE,
	MATCHING_CUES,
	MATCHING_NUMBERS,
	MATCHING_ORDER,
	MATCHING_ANSWERS, /* by order, once the other questions are known by their answers */
};

/*
 * For headers that name no item, and only where just one reading fits. Fills in a column for each
 * item. `first` is the row under the header, or NULL.
 */
enum matching columns_infer(const struct instrument *instrument, const struct table_row *header,
			    const struct table_row *first, int participant, int *columns);
/* After MATCHING_ANSWERS: a column next to the items that this row shows might be one, or none. */
int columns_find_rival(const struct instrument *instrument, const struct table_row *header,
		       const struct table_row *row, int participant, const int *columns);
