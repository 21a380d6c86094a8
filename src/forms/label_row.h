/* The answer labels that a printed form has in a row under an item. */
#pragma once

#include "src/forms/instrument.h"

struct label_row {
	int count;
	char labels[MAX_ANCHORS][128];
};

/*
 * Parts the line into `count` labels, at LABEL_PARTING or at wide gaps. A PDF file may give single
 * spaces only, so `by_words` lets it go by those too. False if that gives another number.
 */
bool label_row_read(struct label_row *row, const char *line, int count, bool by_words);
/* Adds the second line of each label. False if it is unclear which words belong to which. */
bool label_row_stack(struct label_row *row, const char *line);
/* As they would follow an item: "| lowest | highest". The caller frees it. */
char *label_row_text(const struct label_row *row);
