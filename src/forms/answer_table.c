#include "src/forms/answer_table.h"

#include "src/forms/columns.h"
#include "src/forms/qualtrics.h"
#include "src/table/decimal.h"

#include <ctype.h>
#include <math.h>

#define PARTING " -:=.()"
/* A spreadsheet turns "3-4" into "3-Apr", which must not pass for a labelled 3. */
#define SHORTEST_LABEL 4

struct reader {
	struct table *table;
	const struct instrument *instrument;
	int participant, columns[MAX_ITEMS];
	bool qualtrics;
	enum matching matching;
	char inference[256];
};

static bool names_an_item(const struct instrument *instrument, const struct table_row *row)
{
	for (int i = 0; i < row->count; i++)
		if (columns_named_item(instrument, row->cells[i]))
			return true;
	return false;
}

static bool is_header(const struct table_row *row, const void *instrument)
{
	int participant = columns_find_participant(row, row->below), columns[MAX_ITEMS];

	return row->count > 1 &&
	       (names_an_item(instrument, row) ||
		(participant != NO_COLUMN &&
		 columns_infer(instrument, row, row->below, participant, columns)));
}

static bool match_names(struct reader *reader, struct error *err)
{
	const struct instrument *instrument = reader->instrument;
	const struct table_row *header = table_header(reader->table);

	for (int i = 0; i < instrument->item_count; i++)
		reader->columns[i] = NO_COLUMN;
	for (int i = 0; i < header->count; i++) {
		const struct item *item = columns_named_item(instrument, header->cells[i]);

		if (!item)
			continue;
		int *column = &reader->columns[item - instrument->items];

		if (*column != NO_COLUMN)
			return reject(err, "columns %d and %d are both %s; keep one", *column + 1,
				      i + 1, item->name);
		*column = i;
	}
	for (int i = 0; i < instrument->item_count; i++)
		if (reader->columns[i] == NO_COLUMN && columns_need(&instrument->items[i]))
			return reject(
				err,
				"there is no column %s; add it, with empty cells if it was not asked",
				instrument->items[i].name);
	return true;
}

static bool infer_columns(struct reader *reader, const struct table_row *first, struct error *err)
{
	const struct table_row *header = table_header(reader->table);
	static const char *const manners[] = {
		[MATCHING_CUES] = "by their wording",
		[MATCHING_NUMBERS] = "by their numbers",
		[MATCHING_ORDER] = "in order from left to right",
		[MATCHING_ANSWERS] = "in order from the first rating to the last",
	};

	reader->matching = columns_infer(reader->instrument, header, first, reader->participant,
					 reader->columns);
	if (reader->matching == MATCHING_NONE)
		return reject(err,
			      "cannot tell the items from these headers; name them %s and so on",
			      reader->instrument->items[0].name);
	TEXT_SET(reader->inference,
		 "matched the columns to the items %s; the participant is column %d",
		 manners[reader->matching], reader->participant + 1);
	if (reader->columns[0] != NO_COLUMN)
		TEXT_APPEND(reader->inference, ", and %s column %d",
			    reader->instrument->items[0].name, reader->columns[0] + 1);
	return true;
}

/* `first` is the row under the header, or NULL. */
static bool find_columns(struct reader *reader, const struct table_row *first, struct error *err)
{
	const struct table_row *header = table_header(reader->table);

	reader->qualtrics = qualtrics_wrote(header);
	reader->participant = columns_find_participant(header, first);
	if (reader->participant == NO_COLUMN)
		return reject(
			err,
			"cannot tell which column holds the participant; name that one, and no other, \"participant\"");
	return names_an_item(reader->instrument, header) ? match_names(reader, err)
							 : infer_columns(reader, first, err);
}

static const char *item_cell(const struct reader *reader, const struct table_row *row, int item)
{
	const char *cell =
		reader->columns[item] == NO_COLUMN ? "" : row->cells[reader->columns[item]];

	return reader->qualtrics && strcmp(cell, QUALTRICS_UNANSWERED) == 0 ? "" : cell;
}

/* The questions themselves: no two alike, and more of them than an item has answers. */
static bool is_captions(const struct reader *reader, const struct table_row *row)
{
	int count = 0;
	double number;

	for (int i = 0; i < reader->instrument->item_count; i++) {
		const char *cell = item_cell(reader, row, i);

		if (reader->columns[i] == NO_COLUMN)
			continue;
		if (decimal_parse(cell, 0, &number) != DECIMAL_TEXT)
			return false;
		for (int j = 0; j < i; j++)
			if (strcmp(cell, item_cell(reader, row, j)) == 0)
				return false;
		count++;
	}
	return count > question_points(reader->instrument->items[0].question);
}

/* Qualtrics' further header rows, or the header again where two exports were joined. */
static bool repeats_header(const struct reader *reader, const struct table_row *row)
{
	const struct table_row *header = table_header(reader->table);

	return qualtrics_is_import_id(row->cells[reader->participant]) ||
	       (*row->cells[0] && table_same_name(row->cells[0], header->cells[0]) &&
		!isdigit((unsigned char)*item_cell(reader, row, 0)));
}

/* Someone who gave up before the first item, and may well have begun again. */
static bool is_abandoned(const struct reader *reader, const struct table_row *row)
{
	for (int i = 0; i < reader->instrument->item_count; i++)
		if (*item_cell(reader, row, i))
			return false;
	return qualtrics_is_unfinished(table_header(reader->table), row);
}

static bool is_response(const struct reader *reader, const struct table_row *row)
{
	return !repeats_header(reader, row) &&
	       !(reader->qualtrics && (qualtrics_is_preview(table_header(reader->table), row) ||
				       is_abandoned(reader, row)));
}

static double value_of_label(const struct item *item, const char *label)
{
	const struct anchors *anchors = &item->anchors;

	for (int i = 0; anchors->count == question_points(item->question) && i < anchors->count;
	     i++)
		if (table_same_name(label, anchors->labels[i]))
			return item->question->min + i;
	return NAN;
}

/* "7 - strongly agree", "Strongly agree (7)", or the label of a point. Otherwise NaN. */
static double labelled_value(const struct item *item, const char *cell)
{
	const char *digit = strpbrk(cell, "0123456789");
	char label[128], *end;

	if (!digit)
		return value_of_label(item, cell);
	const char *number = digit - (digit > cell && strchr("+-", digit[-1]) &&
				      (digit - 1 == cell || digit[-2] == '('));
	double value = (double)strtol(number, &end, 10);
	const char *rest = end + strspn(end, PARTING);
	bool leads = number == cell && rest > end;
	bool trails = !*rest && number > cell && number[-1] == '(';

	TEXT_SET(label, "%.*s", (int)strcspn(leads ? rest : cell, "()"), leads ? rest : cell);
	if ((!leads && !trails) || strpbrk(end, "0123456789"))
		return NAN;
	if (isnan(value_of_label(item, label)))
		return strlen(label) >= SHORTEST_LABEL ? value : NAN;
	return value_of_label(item, label) == value ? value : NAN;
}

static const char *advise(const struct reader *reader, const char *cell)
{
	if (isalpha((unsigned char)*cell))
		return reader->qualtrics
			       ? "export it from Qualtrics again, with numeric values in place of labels"
			       : "replace each label with its number";
	return *reader->instrument->coding ? "mend it, or choose the coding that the form used"
					   : "mend it, or leave it empty";
}

static bool reject_cell(const struct reader *reader, const struct table_row *row, int index,
			struct error *err)
{
	const struct item *item = &reader->instrument->items[index];
	char cell[48];

	TEXT_SET(cell, "%s", item_cell(reader, row, index));
	return table_reject(
		reader->table, err,
		"row %ld (%.40s), column %d (%s): \"%s\" is not a whole number from %d to %d; %s",
		row->line, row->cells[reader->participant], reader->columns[index] + 1, item->name,
		cell, item->question->min, item->question->max, advise(reader, cell));
}

static bool read_value(const struct item *item, const char *cell, double *value)
{
	if (item->question->type == QUESTION_TEXT || (cell[0] == '-' && !cell[1]))
		cell = "";
	if (isdigit((unsigned char)cell[0]) && !cell[1])
		*value = cell[0] - '0';
	else if (decimal_parse(cell, 0, value) == DECIMAL_MISSING)
		return true;
	else if (isnan(*value))
		*value = labelled_value(item, cell);
	return *value >= item->question->min && *value <= item->question->max &&
	       *value == (int)*value;
}

static bool check_rivals(const struct reader *reader, const struct table_row *row,
			 struct error *err)
{
	if (reader->matching != MATCHING_ANSWERS)
		return true;
	int rival = columns_find_rival(reader->instrument, table_header(reader->table), row,
				       reader->participant, reader->columns);

	return rival == NO_COLUMN ||
	       table_reject(
		       reader->table, err,
		       "cannot tell whether column %d is one of the items; delete the columns of other questions, or name the items %s and so on",
		       rival + 1, reader->instrument->items[0].name);
}

static bool read_row(const struct reader *reader, const struct table_row *row, double *values,
		     struct error *err)
{
	const char *id = row->cells[reader->participant];

	for (int i = 0; i < reader->instrument->item_count; i++) {
		if (!read_value(&reader->instrument->items[i], item_cell(reader, row, i),
				&values[i]))
			return reject_cell(reader, row, i, err);
		if (!*id && !isnan(values[i]))
			return table_reject(
				reader->table, err,
				"row %ld has answers but no participant in column %d; add the id, or delete the row",
				row->line, reader->participant + 1);
	}
	return text_is_utf8(id) ||
	       table_reject(reader->table, err,
			    "this participant is not UTF-8; save the file as CSV UTF-8");
}

static bool check_flat(const struct instrument *instrument, struct error *err)
{
	for (int i = 0; i < instrument->question_count; i++)
		if (instrument->questions[i].each_block ||
		    instrument->questions[i].type == QUESTION_BLOCK)
			return reject(
				err,
				"%s asks about the blocks of a session, so it cannot come from a table; key it in with \"spiderlab ask ID --paper\"",
				instrument->name);
	return true;
}

/* Sets *first to the first row of answers, or NULL. */
static bool read_header(struct reader *reader, const char *path, const struct table_row **first,
			struct error *err)
{
	const struct instrument *instrument = reader->instrument;
	char wanted[256];

	TEXT_SET(
		wanted,
		"a participant column and one column for each item, beyond doubt; name them participant, %s ... %s",
		instrument->items[0].name, instrument->items[instrument->item_count - 1].name);
	if (!table_find_header(reader->table, is_header, instrument, wanted, err))
		return false;
	*first = table_next(reader->table);
	if (!table_ok(reader->table, err))
		return false;
	if (!find_columns(reader, *first, err))
		return reject(err, "%s:%ld: %s", path, table_header(reader->table)->line,
			      err->message);
	if (*first && is_captions(reader, *first))
		*first = table_next(reader->table);
	return true;
}

bool answer_table_read(const char *path, const struct instrument *instrument,
		       bool (*visit)(void *context, const struct respondent *respondent,
				     struct error *err),
		       void *context, struct error *err)
{
	struct reader reader = { .instrument = instrument };
	const struct table_row *row = NULL;
	double values[MAX_ITEMS];
	bool ok = check_flat(instrument, err) && (reader.table = table_open(path, err)) &&
		  read_header(&reader, path, &row, err);

	for (; ok && row; row = table_next(reader.table)) {
		const struct respondent respondent = { row->cells[reader.participant], row->line,
						       reader.inference, values };

		if (is_response(&reader, row))
			ok = check_rivals(&reader, row, err) &&
			     read_row(&reader, row, values, err) &&
			     (!*respondent.participant || visit(context, &respondent, err));
	}
	ok = ok && table_ok(reader.table, err);
	table_close(reader.table);
	return ok;
}
