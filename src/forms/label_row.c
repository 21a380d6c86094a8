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
	return by_words && split(row, line, until_space) == count;
}

/* A label may have no second line, or several words on it, so spaces alone say too little. */
static bool repeats_one_word(struct label_row *row, const char *line, int count)
{
	bool same = label_row_read(row, line, count, true);

	for (int i = 1; same && i < count; i++)
		same = strcmp(row->labels[i], *row->labels) == 0;
	return same;
}

bool label_row_stack(struct label_row *row, const char *line)
{
	struct label_row below;

	if (!label_row_read(&below, line, row->count, false) &&
	    !repeats_one_word(&below, line, row->count))
		return false;
	for (int i = 0; i < row->count; i++)
		TEXT_APPEND(row->labels[i], " %s", below.labels[i]);
	return true;
}

char *label_row_text(const struct label_row *row)
{
	char text[sizeof row->labels] = "";

	for (int i = 0; i < row->count; i++)
		TEXT_APPEND(text, "%s" LABEL_PARTING " %s", i ? " " : "", row->labels[i]);
	return xstrdup(text);
}
