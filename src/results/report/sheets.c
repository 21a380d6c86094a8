#include "src/base/channel.h"
#include "src/base/text.h"
#include "src/results/report/layouts.h"
#include "src/study/form_rows.h"

#include <math.h>
#include <string.h>

#define CELL_SIZE 1200

static void append_number(char *text, const char *key, double number)
{
	bool is_p = strcmp(key, "p") == 0 || strncmp(key, "p_", 2) == 0;

	if (is_p && number < 0.001)
		text_append(text, CELL_SIZE, "<0.001");
	else if (is_p)
		text_append(text, CELL_SIZE, "%.3f", number);
	else
		text_append(text, CELL_SIZE, "%.2f", fabs(number) < 0.005 ? 0 : number);
}

/* False if the value is missing. */
static bool append_value(char *text, const json_t *result, const char *key)
{
	const json_t *value = json_object_get(result, key);

	if (json_is_string(value))
		text_append(text, CELL_SIZE, "%s", json_string_value(value));
	else if (json_is_integer(value))
		text_append(text, CELL_SIZE, "%lld", (long long)json_integer_value(value));
	else if (json_is_real(value))
		append_number(text, key, json_real_value(value));
	else
		return false;
	return true;
}

static bool holds(const json_t *result, const char *test)
{
	const json_t *value = json_object_get(result, test + 1);

	return (json_is_true(value) || json_is_real(value) || json_integer_value(value)) ==
	       (*test == '?');
}

static bool append_piece(char *text, const json_t *result, char *piece)
{
	while (piece) {
		text_append(text, CELL_SIZE, "%s", strsep(&piece, "{"));

		const char *key = strsep(&piece, "}");
		if (key &&
		    !(strchr("?!", *key) ? holds(result, key) : append_value(text, result, key)))
			return false;
	}
	return true;
}

static char *fill_pattern(const char *pattern, const json_t *result)
{
	char text[CELL_SIZE] = "", *copy = xstrdup(pattern);

	for (char *rest = copy, *piece; (piece = strsep(&rest, "|"));) {
		size_t length = strlen(text);

		if (!append_piece(text, result, piece))
			text[length] = '\0';
	}
	free(copy);
	return xstrdup(text_make_printable(text));
}

static bool has(const json_t *result, const char *key, const char *wanted)
{
	return !wanted || strcmp(message_text(result, key), wanted) == 0;
}

/* An empty column is overwritten by the next. */
static void add_column(struct sheet *sheet, const struct layout_column *column, bool arms)
{
	int at = sheet->headings.count;
	bool used = false;

	ARRAY_EACH(row, sheet->rows) {
		free(row->cells[at]);
		row->cells[at] = fill_pattern(column->pattern, row->result);
		used |= *row->cells[at] != '\0';
		sheet->marked |= strstr(row->cells[at], STAND_IN_MARK) != NULL;
	}
	if (!used)
		return;
	sheet->key_count += column->is_key;
	sheet->is_text[at] = column->is_text;
	sheet->headings.cells[sheet->headings.count++] = xstrdup(
		arms && column->heading_with_arms ? column->heading_with_arms : column->heading);
}

/* The primary test is in a table of its own. */
static void add_row(struct sheet *sheet, const struct layout *layout, const json_t *result)
{
	const char *remark = json_string_value(json_object_get(result, "not_computed"));

	if (has(result, "kind", layout->kind) && has(result, "signal", layout->signal) &&
	    has(result, "role", layout->kind ? "exploratory" : NULL))
		ARRAY_PUSH(sheet->rows, (struct sheet_row){ .result = result, .remark = remark });
}

static const json_t *find_list(const json_t *results, const char *path)
{
	size_t size = strcspn(path, ".");
	const json_t *found = json_object_getn(results, path, size);

	return path[size] ? json_object_get(found, path + size + 1) : found;
}

static struct sheet sheet_new(const struct layout *layout, const json_t *results)
{
	struct sheet sheet = { layout->section, layout->title, layout->note, layout->list };
	const json_t *list = find_list(results, layout->list);

	if (json_is_object(list))
		add_row(&sheet, layout, list);
	for (size_t i = 0; i < json_array_size(list); i++)
		add_row(&sheet, layout, json_array_get(list, i));
	for (const struct layout_column *column = layout->columns; column->heading; column++)
		add_column(&sheet, column, json_is_true(json_object_get(results, "arms")));
	ARRAY_EACH(row, sheet.rows) {
		row->count = sheet.headings.count;
		while (row->remark && !*row->cells[row->count - 1])
			row->count--;
		sheet.overhangs |= row->remark && row->count == sheet.headings.count;
	}
	return sheet;
}

struct sheets sheets_new(const json_t *results)
{
	struct sheets sheets = { 0 };

	for (const struct layout *layout = layouts; layout->list; layout++) {
		struct sheet sheet = sheet_new(layout, results);

		if (sheet.rows.count > 0)
			ARRAY_PUSH(sheets, sheet);
	}
	return sheets;
}

static void row_free(struct sheet_row *row)
{
	for (int i = 0; i < MAX_SHEET_COLUMNS; i++)
		free(row->cells[i]);
}

void sheets_free(struct sheets *sheets)
{
	ARRAY_EACH(sheet, *sheets) {
		ARRAY_EACH(row, sheet->rows)
			row_free(row);
		row_free(&sheet->headings);
		free(sheet->rows.items);
	}
	free(sheets->items);
}
