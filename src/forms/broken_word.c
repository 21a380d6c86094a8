#include "src/forms/broken_word.h"

#include "src/forms/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_letter(char byte)
{
	return isalpha((unsigned char)byte) || byte & 0x80;
}

bool broken_word_find(struct broken_word *word, const char *text, const char *next)
{
	size_t end = strlen(text);
	int before = 0, after = 0;

	if (!end || text[--end] != '-')
		return false;
	while ((size_t)before < end && is_letter(text[end - before - 1]))
		before++;
	while (is_letter(next[after]))
		after++;
	TEXT_SET(word->hyphenated, "%s%.*s", text + end - before, after, next);
	TEXT_SET(word->whole, "%.*s%.*s", before, text + end - before, after, next);
	return before && after;
}

enum spelling broken_word_look_up(const struct broken_word *word, const char *text)
{
	const char *hyphen = strchr(word->hyphenated, '-');

	/* A printer's break is not followed by a capital, as in "Spinnen-Netz". */
	if (hyphen && islower((unsigned char)hyphen[-1]) && isupper((unsigned char)hyphen[1]))
		return SPELLING_HYPHENATED;
	char *words = words_of(text, SIZE_MAX), *whole = words_of(word->whole, SIZE_MAX);
	bool has_whole = strstr(words, whole), has_hyphenated = strcasestr(text, word->hyphenated);

	free(words);
	free(whole);
	if (has_whole == has_hyphenated)
		return SPELLING_UNKNOWN;
	return has_whole ? SPELLING_WHOLE : SPELLING_HYPHENATED;
}
