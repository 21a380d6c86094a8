/* A word with a hyphen at the end of a line, which is either its own or the printer's. */
#pragma once

#include "src/base/text.h"

struct broken_word {
	char hyphenated[2 * NAME_SIZE], whole[2 * NAME_SIZE]; /* "spi-der" and "spider" */
	int line;					      /* of its second half */
};

enum spelling {
	SPELLING_UNKNOWN,
	SPELLING_HYPHENATED,
	SPELLING_WHOLE,
};

/* Whether a word runs from the end of `text` into `next`. */
bool broken_word_find(struct broken_word *word, const char *text, const char *next);
/* How another text has it. */
enum spelling broken_word_look_up(const struct broken_word *word, const char *text);
