/* Text is UTF-8 whatever the locale, and numbers always have a decimal point. */
#pragma once

#include "src/base/error.h"

#include <stddef.h>
#include <stdint.h>

#define NAME_SIZE 32

/* Like snprintf, but never cuts a character in half. */
void text_format(char *into, size_t size, const char *format, ...) PRINTF_LIKE(3);
void text_append(char *into, size_t size, const char *format, ...) PRINTF_LIKE(3);
#define TEXT_SET(array, ...) text_format(array, sizeof(array), __VA_ARGS__)
#define TEXT_APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

/* Returns the bytes of the character at `text`, or 0 at the end or where it is not UTF-8. */
size_t text_decode(const char *text, uint32_t *code);
/* The characters in the first `size` bytes. */
int text_length(const char *text, size_t size);
/* The bytes up to a line end, or up to the last space that fits in `limit` bytes. */
size_t text_line_size(const char *text, size_t limit);
bool text_is_utf8(const char *text);
/* Returns the first byte that is not UTF-8, or the end. */
const char *text_skip_utf8(const char *text);
/* Windows programs, and .NET's UTF-8 writer, begin a text with one. */
const char *text_skip_byte_order_mark(const char *text);
/* In place: line ends and tabs become spaces; other controls and bad UTF-8 become '?'. */
char *text_make_printable(char *text);
/* In place. */
char *text_replace(char *text, char from, char to);
/* A lower-case letter, then those, digits and underscores, within NAME_SIZE. */
bool text_is_name(const char *text);

/* The whole text must be one finite decimal number; spaces around it are allowed. */
bool text_to_number(const char *text, double *number);
bool text_to_integer(const char *text, int64_t *integer);

/* The index of `word` among `count` names, or -1. */
int text_find(const char *word, const char *const *names, size_t count);

/* Collects what a word could have been, then offers the nearest or, with none near, them all. */
struct suggestion {
	const char *word, *nearest;
	size_t distance;
	char choices[400], text[432];
};
void suggestion_add(struct suggestion *suggestion, const char *candidate);
/* `did you mean "x"?` or `choose from a, b, c`. */
const char *suggestion_text(struct suggestion *suggestion);
