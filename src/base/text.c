#include "src/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define SPACES " \t\r\n"

__attribute__((format(printf, 3, 0))) static void
format_whole_characters(char *into, size_t size, const char *format, va_list arguments)
{
	uint32_t code;

	if (vsnprintf(into, size, format, arguments) < (int)size || size < 2)
		return;
	char *last = into + size - 2;
	while (last > into && (*last & 0xc0) == 0x80)
		last--;
	if (!text_decode(last, &code))
		*last = '\0';
}

void text_format(char *into, size_t size, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	format_whole_characters(into, size, format, arguments);
	va_end(arguments);
}

void text_append(char *into, size_t size, const char *format, ...)
{
	size_t length = strlen(into);
	va_list arguments;

	va_start(arguments, format);
	format_whole_characters(into + length, size - length, format, arguments);
	va_end(arguments);
}

/* mbrtowc would follow the locale, which over SSH is often plain C. */
size_t text_decode(const char *text, uint32_t *code)
{
	static const uint32_t smallest[] = { 0, 1, 0x80, 0x800, 0x10000 };
	unsigned char lead = (unsigned char)*text;
	size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;

	*code = length == 1 ? lead : lead & (0xffu >> length);
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (text[i] & 0x3f);
	}
	bool surrogate = *code >= 0xd800 && *code < 0xe000;
	return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

const char *text_skip_byte_order_mark(const char *text)
{
	return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

int text_length(const char *text, size_t size)
{
	int length = 0;

	for (size_t i = 0; i < size; i++)
		length += (text[i] & 0xc0) != 0x80;
	return length;
}

size_t text_line_size(const char *text, size_t limit)
{
	size_t size = strcspn(text, "\n");
	const char *space = size > limit ? memrchr(text, ' ', limit + 1) : NULL;

	return space ? (size_t)(space - text) : size;
}

const char *text_skip_utf8(const char *text)
{
	uint32_t code;

	for (size_t length = 1; *text && length; text += length)
		length = *text & 0x80 ? text_decode(text, &code) : 1;
	return text;
}

bool text_is_utf8(const char *text)
{
	return !*text_skip_utf8(text);
}

char *text_make_printable(char *text)
{
	char *out = text;

	while (*out >= ' ' && *out <= '~')
		out++;
	for (const char *in = out; *in;) {
		uint32_t code;
		size_t length = text_decode(in, &code);

		if (length && code >= 0x20 && (code < 0x7f || code > 0x9f)) {
			memmove(out, in, length);
			out += length;
		} else {
			*out++ = strchr(SPACES, *in) ? ' ' : '?';
		}
		in += MAX(length, 1);
	}
	*out = '\0';
	return text;
}

char *text_replace(char *text, char from, char to)
{
	for (char *at = text; (at = strchr(at, from)); at++)
		*at = to;
	return text;
}

bool text_is_name(const char *text)
{
	size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");

	return *text >= 'a' && !text[length] && length < NAME_SIZE;
}

static bool parsed_whole(const char *text, const char *end)
{
	return end != text && !end[strspn(end, SPACES)];
}

bool text_to_number(const char *text, double *number)
{
	char *end;

	*number = strtod(text, &end);
	return parsed_whole(text, end) && isfinite(*number) && !strpbrk(text, "xX");
}

bool text_to_integer(const char *text, int64_t *integer)
{
	char *end;

	errno = 0;
	*integer = strtoll(text, &end, 10);
	return parsed_whole(text, end) && !errno;
}

int text_find(const char *word, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (names[i] && strcmp(word, names[i]) == 0)
			return (int)i;
	return -1;
}

/* The Levenshtein distance, ignoring letter case, of the first NAME_SIZE bytes. */
static size_t edit_distance(const char *from, const char *to)
{
	size_t row[NAME_SIZE + 1], length = strnlen(to, NAME_SIZE);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (size_t i = 0; i < NAME_SIZE && from[i]; i++) {
		size_t diagonal = row[0]++;

		for (size_t j = 0; j < length; j++) {
			size_t replaced = diagonal + (tolower((unsigned char)from[i]) !=
						      tolower((unsigned char)to[j]));

			diagonal = row[j + 1];
			row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
		}
	}
	return row[length];
}

void suggestion_add(struct suggestion *suggestion, const char *candidate)
{
	size_t distance = edit_distance(suggestion->word, candidate);

	if (distance <= MAX(2, strlen(candidate) / 3) &&
	    (!suggestion->nearest || distance < suggestion->distance)) {
		suggestion->nearest = candidate;
		suggestion->distance = distance;
	}
	TEXT_APPEND(suggestion->choices, "%s%s", *suggestion->choices ? ", " : "", candidate);
}

const char *suggestion_text(struct suggestion *suggestion)
{
	if (suggestion->nearest)
		TEXT_SET(suggestion->text, "did you mean \"%s\"?", suggestion->nearest);
	else
		TEXT_SET(suggestion->text, "choose from %s", suggestion->choices);
	return suggestion->text;
}
