/* The words that a newcomer may not know, for `?` and --help. docs/glossary.md says the same. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What a screen is about. A step on a questionnaire is not the step of a session. */
enum topic {
	TOPIC_OTHER = 0,
	TOPIC_SESSION = 1 << 0,
	TOPIC_STUDY = 1 << 1,
};

struct term {
	const char *word, *meaning;
	const char *jargon; /* its abbreviation or its name in commands, which --help explains */
	const char *variants[3];
	unsigned only_in; /* the topics in which an everyday word has this meaning; 0 for any */
};

/* It ends with an empty row. */
extern const struct term glossary[];

/* False for a NULL word. */
bool glossary_text_has(const char *text, const char *word);
/* A bit for each row of the glossary that the text uses. */
uint64_t glossary_find(const char *text, enum topic topic);
