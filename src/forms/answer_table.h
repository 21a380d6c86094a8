/* A CSV of answers to one instrument, from a spreadsheet or a survey tool. */
#pragma once

#include "src/forms/doubt.h"
#include "src/forms/instrument.h"

struct respondent {
	char *participant;
	long line;
	const double *values; /* one for each item, in the instrument's coding; NaN where blank */
};

struct answer_table {
	const char *path;
	ARRAY(struct respondent) respondents;
	double *values;
	int item_count;
	bool ours[MAX_ITEMS]; /* the item's heading is our own question, not the published one */
	bool has_ours;
	char understood[600]; /* the id, the items, the coding and the rows passed over */
	struct doubt doubt;   /* after a refusal that a choice would settle */
};

/*
 * `chosen` has the user's answer to each kind of doubt, or NULL. Nothing is guessed, and a table
 * without answers is refused. Free it after a failure too.
 */
bool answer_table_read(struct answer_table *table, const char *path,
		       const struct instrument *instrument,
		       const char *const chosen[DOUBT_KIND_COUNT], struct error *err);
void answer_table_free(struct answer_table *table);
