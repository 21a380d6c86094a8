/* Finds a form's items among the lines of a text, which may have a title, and may be wrapped. */
#pragma once

#include "src/forms/instrument.h"
#include "src/forms/text_lines.h"

struct item_lines {
	struct text_line items[MAX_ITEMS]; /* by the instrument's index; NULL text if it has none */
	bool only_part;			   /* they are just those of the form within this form */
	int left_off;			   /* optional items at the end that it does not have */
	char preamble[1024];		   /* what stood above them, but for a title */
	char remarks[2048]; /* a line for each that was joined, left out or doubted */
};

/* An item takes a line, unless its question says everything about it. */
int item_lines_count(const struct instrument *instrument, bool only_part);
/* How many of those, at the end, a text may go without. */
int item_lines_count_optional(const struct instrument *instrument);
/* It may cut the lines' texts short. Clear the result either way. */
bool item_lines_find(struct item_lines *found, const text_line_array *lines,
		     const struct instrument *instrument, struct text_fault *fault);
void item_lines_clear(struct item_lines *found);
