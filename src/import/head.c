#include "src/import/head.h"

#include "src/base/text.h"
#include "src/table/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PADDING " \t,;|"

bool head_line(const char **at, char *line, size_t size)
{
	const char *start = *at, *end = start + strcspn(start, "\r\n");
	bool any = *start;
	size_t length = 0;

	*at = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
	start += strspn(start, PADDING);
	while (end > start && strchr(PADDING, end[-1]))
		end--;

	bool quoted = end - start >= 2 && *start == '"' && end[-1] == '"';

	for (start += quoted; start < end - quoted && length + 1 < size; start++) {
		start += quoted && start[0] == '"' && start[1] == '"';
		line[length++] = *start;
	}
	line[length] = '\0';
	return any;
}

bool head_filled_line(const char **at, char *line, size_t size)
{
	while (head_line(at, line, size))
		if (*line)
			return true;
	return false;
}

const char *head_find(const char *head, const char *text)
{
	char line[HEAD_LINE_SIZE];
	const char *start = head;

	for (int i = 0; i < TABLE_TITLE_LIMIT && head_line(&head, line, sizeof line); i++) {
		if (strcasestr(line, text))
			return start;
		start = head;
	}
	return NULL;
}

double head_number(const char *text, const char **rest)
{
	const char *start = text + strcspn(text, "0123456789\r\n");
	char digits[32], *end;

	if (start > text && start[-1] == '.')
		start--;
	TEXT_SET(digits, "%.*s", (int)strspn(start, "0123456789.,eE+-"), start);
	if (!strchr(digits, '.') && strchr(digits, ','))
		*strchr(digits, ',') = '.';

	double number = strtod(digits, &end);

	if (rest)
		*rest = start + (end - digits);
	return end > digits ? number : NAN;
}
