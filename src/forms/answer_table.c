#include "src/forms/answer_table.h"

#include "src/base/decimal.h"
#include "src/forms/answer_cell.h"
#include "src/forms/columns.h"
#include "src/forms/words.h"

#include <ctype.h>
#include <math.h>
#include <sys/param.h>

#define SUMMARIES                                                                             \
	"total|totals|grand total|sum|mean|means|average|avg|median|count|std|stdev|std dev|" \
	"standard deviation|variance|minimum|maximum|summe|gesamt|mittelwert|moyenne"
/* These could be someone's name or initials. */
#define SHORT_SUMMARIES "m|n|sd|se|sem|min|max|mode|range|all"

struct reader {
	struct answer_table *table;
	const struct instrument *instrument;
	struct sheet sheet;
	struct item_columns items;
	int id, summaries, blanks;
	const struct question *scale; /* the range of every rating, or NULL if they differ */
	int start;		      /* of the file's coding */
	bool told;		      /* by the user */
	bool anchored;		      /* some answers were labels alone */
};

static const struct question *find_scale(const struct instrument *instrument)
{
	const struct question *scale = NULL;

	for (int i = 0; i < instrument->question_count; i++) {
		const struct question *question = &instrument->questions[i];

		if (question->type != QUESTION_RATING)
			continue;
		if (scale && (scale->min != question->min || scale->max != question->max))
			return NULL;
		scale = question;
	}
	return scale;
}

static bool take_coding(struct reader *reader, const char *coding, struct error *err)
{
	const struct question *scale = reader->scale = find_scale(reader->instrument);
	int highest;

	reader->start = scale ? scale->min : 0;
	reader->told = coding;
	if (!coding)
		return true;
	if (!scale)
		return reject(err, "the ratings of %s have no one range, so --coding cannot apply",
			      reader->instrument->name);
	return coding_parse(coding, &reader->start, &highest, err) &&
	       (highest - reader->start == scale->max - scale->min ||
		reject(err, "the coding %s has %d points, and does not convert to the %d-%d of %s",
		       coding, highest - reader->start + 1, scale->min, scale->max,
		       reader->instrument->name));
}

/* The id is asked about first, since until it is known it can pass for an item. */
static bool find_columns(struct reader *reader, const char *const *chosen, struct error *err)
{
	const struct sheet *sheet = &reader->sheet;
	struct doubt *doubt = &reader->table->doubt, id_doubt;

	if (!id_column_find(sheet, chosen[DOUBT_ID], &reader->id, err))
		return false;
	bool found = item_columns_find(sheet, chosen[DOUBT_ITEMS], reader->id, &reader->items,
				       doubt, err);

	if ((!found && !doubt->count) || chosen[DOUBT_ID] ||
	    id_column_confirm(sheet, reader->id, found ? &reader->items : NULL, &id_doubt, err))
		return found;
	*doubt = id_doubt;
	return false;
}

/* However the columns were found, a heading shows what was asked. */
static void find_ours(const struct reader *reader)
{
	const struct instrument *instrument = reader->instrument;
	struct answer_table *table = reader->table;

	for (int i = 0; i < instrument->item_count; i++) {
		if (reader->items.of[i] == NO_COLUMN)
			continue;
		const struct column *column = &reader->sheet.columns[reader->items.of[i]];

		for (int any = 0; any < instrument->item_count; any++)
			table->ours[i] |=
				wording_text_is_ours(column->name, &instrument->items[any],
						     instrument) ||
				wording_text_is_ours(column->caption, &instrument->items[any],
						     instrument);
		table->has_ours |= table->ours[i];
	}
}

static const char *item_text(const struct reader *reader, const struct table_row *row, int item)
{
	return sheet_answer(&reader->sheet, row, reader->items.of[item]);
}

static bool read_cell(const struct reader *reader, const struct table_row *row, int item,
		      struct answer_cell *cell)
{
	return answer_cell_read(item_text(reader, row, item), &reader->instrument->items[item],
				&reader->sheet.wording->items[item], cell);
}

static const char *id_text(const struct reader *reader, const struct table_row *row)
{
	const char *id = sheet_cell(row, reader->id);
	double number;

	return !strpbrk(id, DIGITS) && decimal_parse(id, 0, &number) == DECIMAL_MISSING ? "" : id;
}

/* Whether this cell has no digit where the first row's has one. */
static bool breaks_pattern(const struct reader *reader, const struct table_row *row, int column)
{
	return !strpbrk(sheet_cell(row, column), DIGITS) &&
	       strpbrk(sheet_cell(reader->sheet.rows.items, column), DIGITS);
}

static bool says_summary(const char *label, bool short_too)
{
	size_t length = strcspn(label, "(=");

	if (strcspn(label, DIGITS) < length)
		return false;
	char *words = words_of(label, length);
	bool summary = words_among(words, SUMMARIES) ||
		       (strchr(label, ' ') && words_mention(words, SUMMARIES)) ||
		       (short_too && words_among(words, SHORT_SUMMARIES));

	free(words);
	return summary;
}

/* Whatever its label says, and in whatever language. */
static bool holds_sums(const struct reader *reader, const struct table_row *row, size_t people)
{
	struct answer_cell cell;
	double all = 0;

	for (int item = 0; item < reader->instrument->item_count; item++) {
		double sum = 0;

		for (size_t i = 0; i < people; i++)
			if (read_cell(reader, &reader->sheet.rows.items[i], item, &cell) &&
			    !isnan(cell.number))
				sum += cell.number;
		if (!read_cell(reader, row, item, &cell) || fabs(cell.number - sum) > 0)
			return false;
		all += isnan(cell.number) ? 0 : sum;
	}
	return people > 1 && all > 0;
}

/* Its label stands in place of the id, or first in the row. `people` are the rows kept so far. */
static bool is_summary(const struct reader *reader, const struct table_row *row, size_t people,
		       bool last)
{
	const char *id = id_text(reader, row);
	bool odd = !*id || breaks_pattern(reader, row, reader->id);
	int first = 0;

	while (first < reader->id && !*sheet_cell(row, first))
		first++;
	return says_summary(id, odd || reader->summaries) ||
	       ((!*id || breaks_pattern(reader, row, first)) &&
		says_summary(sheet_cell(row, first), !*id)) ||
	       (odd && last && holds_sums(reader, row, people));
}

/* A survey tool writes one for another event, or for someone who left; a person, for a note. */
static bool is_filler(const struct reader *reader, const struct table_row *row)
{
	const char *id = id_text(reader, row);
	struct answer_cell cell;

	for (int i = 0; i < reader->instrument->item_count; i++)
		if (!read_cell(reader, row, i, &cell) || !isnan(cell.number) || !isnan(cell.anchor))
			return false;
	return !*id || reader->sheet.tool->name ||
	       (row->count == 1 && (strchr(id, ' ') || ispunct((unsigned char)*id)));
}

static void drop_other_rows(struct reader *reader)
{
	struct table_row *rows = reader->sheet.rows.items;
	size_t kept = 0;

	for (size_t i = 0; i < reader->sheet.rows.count; i++) {
		struct table_row row = rows[i];

		if (is_summary(reader, &row, kept, i + 1 == reader->sheet.rows.count)) {
			reader->summaries++;
		} else if (is_filler(reader, &row)) {
			reader->blanks++;
		} else {
			rows[i] = rows[kept];
			rows[kept++] = row;
		}
	}
	for (size_t i = kept; i < reader->sheet.rows.count; i++)
		free(rows[i].cells);
	reader->sheet.rows.count = kept;
}

/* False if the cell is no answer under a coding that starts there. */
static bool decode(const struct reader *reader, const struct answer_cell *cell, int item, int start,
		   double *value)
{
	const struct question *question = reader->instrument->items[item].question;
	int shift = reader->scale && question->type == QUESTION_RATING ? question->min - start : 0;

	*value = isnan(cell->number) ? cell->anchor : cell->number + shift;
	return isnan(*value) || (question_takes(question, *value) &&
				 (isnan(cell->anchor) || cell->anchor == *value));
}

static bool allows_start(const struct reader *reader, int start)
{
	struct answer_cell cell;
	double value;

	for (size_t i = 0; i < reader->sheet.rows.count; i++)
		for (int item = 0; item < reader->instrument->item_count; item++)
			if (!read_cell(reader, &reader->sheet.rows.items[i], item, &cell) ||
			    !decode(reader, &cell, item, start, &value))
				return false;
	return true;
}

/* The ratings that are numbers, from `least` up; with `labelled`, those with an anchor too. */
static int count_numbers(const struct reader *reader, double least, bool labelled)
{
	struct answer_cell cell;
	int count = 0;

	for (size_t i = 0; i < reader->sheet.rows.count; i++)
		for (int item = 0; item < reader->instrument->item_count; item++)
			count +=
				reader->instrument->items[item].question->type == QUESTION_RATING &&
				read_cell(reader, &reader->sheet.rows.items[i], item, &cell) &&
				cell.number >= least && (!labelled || !isnan(cell.anchor));
	return count;
}

static void offer_coding(const struct reader *reader, int start)
{
	char value[NAME_SIZE];

	TEXT_SET(value, "%d-%d", start, start + question_points(reader->scale) - 1);
	doubt_offer(&reader->table->doubt, value, "a form whose lowest answer is %d", start);
}

/*
 * Survey tools number options from 1, so a scale that starts elsewhere is in doubt until an answer
 * rules that out. Counting from 1 is shown by "1 - none" and its like, or by answers above the top
 * of the scale. One of those may be a slip, and the FSQ has a longer coding that would allow them.
 */
static bool settle_coding(struct reader *reader, struct error *err)
{
	const struct question *scale = reader->scale;

	if (reader->told || !scale || scale->min == 1 || question_is_typed(scale) ||
	    !allows_start(reader, 1) || !count_numbers(reader, 1, false))
		return true;
	if (count_numbers(reader, 1, true) ||
	    (!*reader->instrument->coding && count_numbers(reader, scale->max + 1, false) > 1))
		reader->start = 1;
	if (reader->start == 1 || !allows_start(reader, scale->min))
		return true;
	offer_coding(reader, scale->min);
	offer_coding(reader, 1);
	return doubt_raise(&reader->table->doubt, DOUBT_CODING, err,
			   "no answer is below 1, so the coding could start at %d or at 1",
			   scale->min);
}

static const char *advise(const struct reader *reader, const char *text)
{
	if (!isalpha((unsigned char)*text))
		return reader->table->doubt.count || *reader->instrument->coding
			       ? "fix it, or name the form's coding"
			       : "fix it, or leave it empty";
	return reader->sheet.tool->name
		       ? "export it again with numeric values in place of labels, or install wording that has these answer labels"
		       : "replace each label with its number, or install wording that has these answer labels";
}

static bool reject_cell(const struct reader *reader, const struct table_row *row, int index,
			struct error *err)
{
	const struct item *item = &reader->instrument->items[index];
	const struct question *question = item->question;
	bool scaled = reader->scale && question->type == QUESTION_RATING;
	int min = scaled ? reader->start : question->min, span = question->max - question->min;
	static const char *const places[] = { "", " with at most one decimal",
					      " with at most two decimals" };
	const int starts[] = { 1, 0, -span / 2 }; /* the last only with a middle point */
	const char *text = item_text(reader, row, index);

	for (size_t i = 0; scaled && i < COUNT_OF(starts); i++)
		if ((i < 2 || span % 2 == 0) && allows_start(reader, starts[i]))
			offer_coding(reader, starts[i]);
	return doubt_raise(
		&reader->table->doubt, DOUBT_CODING, err,
		"row %ld (%.40s), column %d (%s): \"%.40s\" is not a %s from %d to %d%s; %s",
		row->line, sheet_cell(row, reader->id), reader->items.of[index] + 1, item->name,
		text, question->decimals ? "number" : "whole number", min, min + span,
		places[question->decimals], advise(reader, text));
}

/* LimeSurvey and pandas write the id 7 as 7.0. */
static char *copy_id(const char *text)
{
	char *id = xstrdup(text), *point = id + strspn(id, DIGITS);

	if (point > id && *point == '.' && !point[1 + strspn(point + 1, "0")])
		*point = '\0';
	return id;
}

static bool read_row(struct reader *reader, const struct table_row *row, double *values,
		     struct error *err)
{
	const char *id = id_text(reader, row);
	struct answer_cell cell;

	if (!*id)
		return reject(
			err,
			"row %ld has answers but no participant in column %d; add the id, delete the row, or choose another column with --id",
			row->line, reader->id + 1);
	if (!text_is_utf8(id))
		return reject(err, "this participant is not UTF-8; save the file as CSV UTF-8");
	for (int i = 0; i < reader->instrument->item_count; i++) {
		if (!read_cell(reader, row, i, &cell) ||
		    !decode(reader, &cell, i, reader->start, &values[i]))
			return reject_cell(reader, row, i, err);
		reader->anchored |= isnan(cell.number) && !isnan(cell.anchor);
	}
	ARRAY_PUSH(reader->table->respondents,
		   (struct respondent){ copy_id(id), row->line, values });
	return true;
}

static bool read_rows(struct reader *reader, struct error *err)
{
	struct answer_table *table = reader->table;
	size_t count = reader->sheet.rows.count, items = reader->instrument->item_count;

	table->values = xcalloc(count, items * sizeof *table->values);
	for (size_t i = 0; i < count; i++) {
		const struct table_row *row = &reader->sheet.rows.items[i];

		if (!read_row(reader, row, table->values + i * items, err))
			return reject(err, "%s:%ld: %s", table->path, row->line, err->message);
	}
	return true;
}

/* In the order of the items, as "3-5, 9, 6". */
static void describe_items(const struct reader *reader)
{
	const int *columns = reader->items.of;
	int count = reader->instrument->item_count;
	char list[200] = "";

	for (int first = 0, last; first < count; first = last + 1) {
		for (last = first; last + 1 < count && columns[first] != NO_COLUMN &&
				   columns[last + 1] == columns[last] + 1;)
			last++;
		if (columns[first] != NO_COLUMN)
			TEXT_APPEND(list, "%s%d", *list ? ", " : "", columns[first] + 1);
		if (last > first)
			TEXT_APPEND(list, "-%d", columns[last] + 1);
	}
	TEXT_APPEND(reader->table->understood, "; the items are columns %s, %s", list,
		    reader->items.manner);
}

static void describe_rows(struct answer_table *table, int count, const char *kind)
{
	if (count)
		TEXT_APPEND(table->understood, "; passed over %d %s row%s", count, kind,
			    count > 1 ? "s" : "");
}

static void describe(const struct reader *reader)
{
	struct answer_table *table = reader->table;
	const struct question *scale = reader->scale;

	TEXT_SET(table->understood, "the participant is column %d (%.40s)", reader->id + 1,
		 reader->sheet.columns[reader->id].name);
	describe_items(reader);
	if (table->has_ours)
		TEXT_APPEND(
			table->understood,
			"; they are headed by spiderlab's own questions, not the published ones");
	if (scale && (!reader->anchored || count_numbers(reader, -INFINITY, false)))
		TEXT_APPEND(table->understood, "; the answers are coded %d-%d", reader->start,
			    reader->start + scale->max - scale->min);
	else if (reader->anchored)
		TEXT_APPEND(table->understood, "; the answers are anchors");
	if (scale && reader->start != scale->min)
		TEXT_APPEND(table->understood, ", and scored as %d-%d", scale->min, scale->max);
	describe_rows(table, reader->summaries, "summary");
	describe_rows(table, reader->blanks, "unanswered");
	describe_rows(table, reader->sheet.previews, "preview");
	text_make_printable(table->understood);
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

static bool check_filled(const struct reader *reader, struct error *err)
{
	return reader->sheet.rows.count ||
	       reject(err, "%s has a header and no answers; is it the right file?",
		      reader->table->path);
}

static bool read_sheet(struct reader *reader, const char *const *chosen, struct error *err)
{
	if (!check_filled(reader, err))
		return false;
	if (!find_columns(reader, chosen, err))
		return reject(err, "%s:%ld: %s", reader->table->path, reader->sheet.header.line,
			      err->message);
	find_ours(reader);
	drop_other_rows(reader);
	if (!settle_coding(reader, err))
		return reject(err, "%s: %s", reader->table->path, err->message);
	if (!check_filled(reader, err) || !read_rows(reader, err))
		return false;
	describe(reader);
	return true;
}

bool answer_table_read(struct answer_table *table, const char *path,
		       const struct instrument *instrument,
		       const char *const chosen[DOUBT_KIND_COUNT], struct error *err)
{
	struct reader reader = { .table = table, .instrument = instrument };

	*table = (struct answer_table){ .path = path, .item_count = instrument->item_count };
	bool ok = check_flat(instrument, err) && take_coding(&reader, chosen[DOUBT_CODING], err) &&
		  sheet_load(&reader.sheet, path, instrument, err) &&
		  read_sheet(&reader, chosen, err);

	sheet_free(&reader.sheet);
	return ok;
}

void answer_table_free(struct answer_table *table)
{
	for (size_t i = 0; i < table->respondents.count; i++)
		free(table->respondents.items[i].participant);
	free(table->respondents.items);
	free(table->values);
}
