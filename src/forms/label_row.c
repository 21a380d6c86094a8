#include "src/forms/label_row.h"

#include "src/forms/text_lines.h"

#include <strings.h>

static void add_label(struct label_row *row, const char *text, size_t length)
{
	char label[sizeof *row->labels];

	TEXT_SET(label, "%.*s", (int)length, text);
	if (line_has_letters(line_trim(label)) && row->count < MAX_ANCHORS) {
		TEXT_SET(row->labels[row->count], "%s", label);
		row->count++;
	}
}

static size_t until_parting(const char *text)
{
	return strcspn(text, LABEL_PARTING);
}

static size_t until_gap(const char *text)
{
	size_t length = 0;

	while (text[length] && text[length] != '\t' && strncmp(text + length, "  ", 2) != 0)
		length++;
	return length;
}

static size_t until_space(const char *text)
{
	static const char phrase[] = "not at all";

	return strncasecmp(text, phrase, strlen(phrase)) == 0 ? strlen(phrase) : strcspn(text, " ");
}

/* Some words are seldom a label alone, as in "very much". */
static size_t until_qualified(const char *text)
{
	static const char *const qualifiers[] = { "not ", "no ", "very ", "a " };
	size_t length = until_space(text);

	for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
		if (length + 1 == strlen(qualifiers[i]) &&
		    strncasecmp(text, qualifiers[i], length + 1) == 0)
			return length + 1 + until_qualified(text + length + 1);
	return length;
}

static int split(struct label_row *row, const char *line, size_t (*measure)(const char *))
{
	row->count = 0;
	for (size_t length; *line; line += length + (line[length] != '\0'))
		add_label(row, line, length = measure(line));
	return row->count;
}

bool label_row_read(struct label_row *row, const char *line, int count, bool by_words)
{
	if (split(row, line, until_parting) > 1 || split(row, line, until_gap) > 1)
		return row->count == count;
	return by_words && (split(row, line, until_space) == count ||
			    split(row, line, until_qualified) == count);
}

void label_row_stack(struct label_row *row, const struct label_row *below)
{
	for (int i = 0; i < row->count; i++)
		TEXT_APPEND(row->labels[i], " %s", below->labels[i]);
}

char *label_row_text(const struct label_row *row)
{
	char text[sizeof row->labels] = "";

	for (int i = 0; i < row->count; i++)
		TEXT_APPEND(text, "%s" LABEL_PARTING " %s", i ? " " : "", row->labels[i]);
	return xstrdup(text);
}
