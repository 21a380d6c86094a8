#include "src/forms/text_lines.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

#define LONG_LINE 40 /* characters */

bool text_fault_set(struct text_fault *fault, int line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(fault->why, sizeof fault->why, format, arguments);
	va_end(arguments);
	fault->line = line;
	return false;
}

/* The size of the mark that the text begins with, or 0. The list ends with NULL. */
static size_t leading(const char *text, const char *const *marks)
{
	for (; *marks; marks++)
		if (strncmp(text, *marks, strlen(*marks)) == 0)
			return strlen(*marks);
	return 0;
}

/* The same for the end of the first `size` bytes. */
static size_t trailing(const char *text, size_t size, const char *const *marks)
{
	for (; *marks; marks++)
		if (strlen(*marks) <= size &&
		    strncmp(text + size - strlen(*marks), *marks, strlen(*marks)) == 0)
			return strlen(*marks);
	return 0;
}

static char *trim_marks(char *text, const char *const *marks)
{
	for (size_t size; (size = leading(text, marks));)
		text += size;
	for (size_t size, end = strlen(text); (size = trailing(text, end, marks));)
		text[end -= size] = '\0';
	return text;
}

/* Word processors and PDF files leave tabs, page breaks and no-break spaces behind. */
char *line_trim(char *text)
{
	char *out = text;

	for (const char *at = text; *at;) {
		size_t space = leading(at, (const char *const[]){ " ", "\t", "\f", "\v", "\u00a0",
								  "\u202f", NULL });

		if (!space)
			*out++ = *at++;
		else if (at += space, out > text && out[-1] != ' ')
			*out++ = ' ';
	}
	*out = '\0';
	return trim_marks(text, (const char *const[]){ " ", NULL });
}

char *line_cut(char **text)
{
	char *line = *text, *end = line + strcspn(line, "\r\n");

	if (!*line)
		return NULL;
	*text = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
	*end = '\0';
	return line;
}

char *line_take(char **text)
{
	char *line = line_cut(text);

	return line ? line_trim(line) : NULL;
}

char *line_trim_answer_space(char *text, int lowest, int highest)
{
	static const char *const blanks[] = { " ", "_", "☐", "□", "○", NULL };
	char numbers[NAME_SIZE * 2] = "";

	for (int value = lowest; value <= highest && strlen(numbers) + 1 < sizeof numbers; value++)
		TEXT_APPEND(numbers, " %d", value);
	size_t end = strlen(text = trim_marks(text, blanks));

	if (strcmp(text, numbers + 1) == 0)
		return text + end;
	text[end - trailing(text, end, (const char *const[]){ numbers, NULL })] = '\0';
	return trim_marks(text, blanks);
}

struct line_start line_read_start(char *text)
{
	/* The last is the bullet of the Symbol font, which Word's lists use. */
	size_t bullet =
		leading(text, (const char *const[]){ "- ", "* ", "•", "– ", "\uf0b7", NULL });
	char *whole = text + bullet + strspn(text + bullet, " ");
	struct line_start start = { bullet, .whole = whole, .rest = whole };
	char *label = whole + (*whole == '(' || *whole == '['), *end = label;

	while (isalnum((unsigned char)*end))
		end++;
	size_t marks = strspn(end, ".):]"), gap = marks + strspn(end + marks, " ");
	char *rest = end + gap;

	if (end == label || !isdigit((unsigned char)end[-1]) || (!gap && *rest) || *rest == '=' ||
	    (gap == marks && isdigit((unsigned char)*rest)))
		return start;
	size_t dash = leading(rest, (const char *const[]){ "- ", "– ", NULL });

	while (*label == '0' && label + 1 < end)
		label++;
	TEXT_SET(start.label, "%.*s", (int)(end - label), label);
	for (char *at = start.label; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	start.numbering = marks ? NUMBERING_MARKED : *rest ? NUMBERING_BARE : NUMBERING_ALONE;
	start.rest = rest + dash;
	return start;
}

bool line_has_letters(const char *text)
{
	for (; *text; text++)
		if (isalpha((unsigned char)*text) || *text & 0x80)
			return true;
	return false;
}

bool line_is_finished(const char *text)
{
	static const char *const closers[] = { "\"", "'", ")", "”", "“", "’", "»", " ", NULL };
	static const char *const stops[] = { ".", "?", "!", "…", "。", "？", "！", "؟", "।", NULL };
	size_t end = strlen(text);

	if (strstr(text, LABEL_PARTING))
		return text[end - 1] != *LABEL_PARTING;
	for (size_t size; (size = trailing(text, end, closers));)
		end -= size;
	return trailing(text, end, stops);
}

bool line_is_long(const char *text)
{
	return text_length(text, strlen(text)) >= LONG_LINE;
}

bool line_runs_on(const char *text, const char *next)
{
	return !*text || *next == *LABEL_PARTING ||
	       trailing(text, strlen(text), (const char *const[]){ ",", LABEL_PARTING, NULL }) ||
	       (islower((unsigned char)*next) &&
		(!line_is_finished(text) || strstr(text, LABEL_PARTING)));
}

/* A hyphen stays, since it may belong to the word. */
char *line_join(char *text, const char *next)
{
	size_t end = strlen(text);
	bool hyphen = end > 1 && text[end - 1] == '-' && text[end - 2] != ' ';
	char *joined = xasprintf("%s%s%s", text, end && !hyphen ? " " : "", next);

	free(text);
	return joined;
}
