/* The analysis's results as tables of text, for a terminal or a page. */
#pragma once

#include "src/base/memory.h"

#include <jansson.h>

#define MAX_SHEET_COLUMNS 14

enum section {
	SECTION_PRIMARY,
	SECTION_FLOW,
	SECTION_SAFETY,
	SECTION_OUTCOMES,
	SECTION_RELAX,
	SECTION_SCL,
	SECTION_SUDS,
	SECTION_SCR,
	SECTION_HEART,
	SECTION_FORMS,
	SECTION_CLUSTERS,
	SECTION_COUNT
};
extern const char *const section_titles[SECTION_COUNT];

/* A row with a remark ends early, and the remark takes the rest of its width. */
struct sheet_row {
	char *cells[MAX_SHEET_COLUMNS];
	int count;
	const char *remark;
	const json_t *result; /* that it shows */
};

struct sheet {
	enum section section;
	const char *title, *note;
	const char *list; /* of the results, which its rows come from */
	struct sheet_row headings;
	int key_count;			 /* the first columns, which say what a row is about */
	bool is_text[MAX_SHEET_COLUMNS]; /* and so set to the left */
	bool marked;			 /* it has answers to our own questions */
	bool overhangs;			 /* a remark needs a column of its own */
	ARRAY(struct sheet_row) rows;
};

struct sheets {
	struct sheet *items;
	size_t count, capacity;
};

/* Leaves out empty tables and columns. The results outlive the sheets. */
struct sheets sheets_new(const json_t *results);
void sheets_free(struct sheets *sheets);
