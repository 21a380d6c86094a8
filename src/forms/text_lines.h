/* Lines of a text that was copied from a PDF file or a word processor, and what they look like. */
#pragma once

#include "src/base/memory.h"
#include "src/base/text.h"

/* Between an item and its own answer labels, and between labels. */
#define LABEL_PARTING "|"

struct text_line {
	char *text;
	int number; /* from 1 */
	bool before_blank;
	const char *spaced; /* as it came, with the gaps between its columns */
};

typedef ARRAY(struct text_line) text_line_array;

/* Why a text was refused. */
struct text_fault {
	int line; /* 0 if no one line is at fault */
	char why[512];
};

/* Always false. */
PRINTF_LIKE(3) bool text_fault_set(struct text_fault *fault, int line, const char *format, ...);

/* Cuts the first line off *text. NULL at the end. */
char *line_cut(char **text);
/* The same, and trims it. */
char *line_take(char **text);
/* In place. */
char *line_trim(char *text);
/* The same, and without the blanks, boxes and row of numbers that an answer is marked on. */
char *line_trim_answer_space(char *text, int lowest, int highest);

/* How sure it is that a line begins with an item's number, and not with a number of its text. */
enum numbering {
	NUMBERING_NONE,
	NUMBERING_ALONE,  /* "7", which may be a page's */
	NUMBERING_BARE,	  /* "7 Text" */
	NUMBERING_MARKED, /* "7. Text", "7) Text" or "(7) Text" */
};

struct line_start {
	bool bullet;
	enum numbering numbering;
	char label[NAME_SIZE]; /* such as "7" or "sp2" */
	char *whole, *rest;    /* after any bullet: with the label, and without */
};

struct line_start line_read_start(char *text);
bool line_has_letters(const char *text);
/* Whether it ends as a sentence does, or has answer labels after it. */
bool line_is_finished(const char *text);
/* Whether it fills enough of a page's width to have been wrapped. */
bool line_is_long(const char *text);
/* Whether `next` can only be the rest of a line that was wrapped. */
bool line_runs_on(const char *text, const char *next);
/* Frees `text`. The caller frees the result. */
char *line_join(char *text, const char *next);
