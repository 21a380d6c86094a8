#include "src/signal/import/rows.h"

#include "src/base/decimal.h"
#include "src/base/text.h"
#include "src/signal/import/head.h"
#include "src/signal/import/names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

#define FOOTER_LIMIT 200
#define LABEL_WORDS \
	"trial* cond condition phase block id participant subject task label stim* event* marker*"

static bool starts_number(const char *cell)
{
	return (unsigned)cell[*cell == '-'] - '0' < 10;
}

static bool is_numbered(const struct layout *layout)
{
	char start[4];
	int balance = 0;

	/* A row of text may stand before the first sample. */
	for (const char *at = layout->first_rows;
	     balance < 1 && head_filled_line(&at, start, sizeof start);)
		balance += starts_number(start + (*start == '"')) ? 1 : -1;
	return balance >= 1 && !name_has(layout->channels.items[0].name, LABEL_WORDS);
}

struct rows rows_new(struct layout *layout)
{
	const char *key = layout->vendor->block_key;
	struct head_list start;

	return (struct rows){
		.layout = layout,
		.width = table_header(layout->table)->count,
		.tag_column = -1,
		.numbered = is_numbered(layout),
		.decimal_commas = layout->vendor->traits & UNGROUPED &&
				  fnmatch("*[0-9].[0-9]*", layout->first_rows, 0) != 0,
		.index = -1,
		.counter = NAN,
		.in_new_block = key,
		.block_start_s = key && head_keyed_list(layout->head, key, &start)
					 ? DAY_S * head_number(start.items[0], NULL)
					 : NAN,
	};
}

static bool is_text(const char *cell)
{
	double unused;

	return *cell && decimal_parse(cell, 0, &unused) == DECIMAL_TEXT;
}

/*
 * Whether the row is a remark, a marker, a header or a footer. `spoilt` is for text as its value.
 */
static bool is_text_row(const struct rows *rows, const struct table_row *row, bool spoilt)
{
	const char *first = row->cells[0];
	int width = table_filled_width(row);

	if (starts_number(first))
		return width == 1 && is_text(first) && !strchr(first, ':');
	if (name_is_remark(first) || (spoilt && rows->channel->column == 0))
		return true;
	/* Words among whole numbers may be labels, and "#DIV/0!" is an error in another channel. */
	if (rows->numbered && *first != '#' && is_text(first) &&
	    (width < MAX(rows->width, 3) || table_has_fractions(rows->layout->table, 0) ||
	     name_is_time(rows->layout->channels.items[0].name) ||
	     name_has(first, "min max sd std* count n")))
		return true;
	for (int i = 0; i < width; i++)
		if (*row->cells[i])
			return name_is_summary(row->cells[i]) || (spoilt && is_text(row->cells[i]));
	return false;
}

/* Whether a block's line with that key, if this is one, says the same as the first block's. */
static bool agrees(const struct rows *rows, const struct table_row *row, const char *key, bool unit)
{
	int index = (int)(rows->channel - rows->layout->channels.items);
	struct head_list first;

	if (!key || !table_same_name(row->cells[0], key))
		return true;
	if (!head_keyed_list(rows->layout->head, key, &first) || index >= first.count)
		return index + 1 >= table_filled_width(row);

	const char *was = first.items[index],
		   *is = index + 1 < row->count ? row->cells[index + 1] : "";

	return unit ? strcmp(name_unit_part(was), name_unit_part(is)) == 0 : strcmp(was, is) == 0;
}

static bool read_block_header(struct rows *rows, const struct table_row *row)
{
	const struct layout *layout = rows->layout;
	const struct vendor *vendor = layout->vendor;
	const char *value = row->count > 1 ? row->cells[1] : "";
	char line[HEAD_LINE_SIZE];

	TEXT_SET(line, "%s\t%s", row->cells[0], value);

	double rate_hz = head_line_rate_hz(line);

	if (!rows->in_new_block)
		rows->block_start_s = NAN;
	rows->in_new_block = true;
	if (table_same_name(row->cells[0], vendor->block_key))
		rows->block_start_s = DAY_S * head_number(value, NULL);
	return ((rate_hz == 0 || rate_hz == layout->rate_hz) &&
		agrees(rows, row, vendor->names_key, false) &&
		agrees(rows, row, vendor->unit_keys[0], true) &&
		agrees(rows, row, vendor->unit_keys[1], true)) ||
	       table_reject(layout->table, &rows->failure,
			    "this block's rate, channels or units differ from the first's; export "
			    "each block to a file of its own");
}

/* Text where a value belongs may be a spoilt sample, so only a footer can have it. */
static bool pass_over(struct rows *rows, const struct table_row *row, bool spoilt)
{
	const struct layout *layout = rows->layout;
	const struct layout_channel *channel = rows->channel;
	const char *first = row->cells[0], *cell = row->cells[channel->column];
	double unused;

	if (layout->vendor->block_key && strchr(first, '='))
		return read_block_header(rows, row);
	if (layout->vendor->listing && layout->vendor->signs[0] && rows->count &&
	    name_is_remark(first) && vendor_signed(layout->vendor, first))
		return table_reject(layout->table, &rows->failure,
				    "another recording begins here; keep one recording a file");
	if (!rows->text_rows++)
		rows->first_text_line = row->line;

	bool repeated = strcmp(cell, channel->name) == 0 || strcmp(cell, channel->unit) == 0;

	if (rows->unless_footer.status || !*cell || name_is_remark(first) ||
	    (rows->timed && repeated))
		return true;
	if (spoilt)
		table_number(layout->table, channel->column, &unused, &rows->unless_footer);
	else
		table_reject(layout->table, &rows->unless_footer,
			     "the row \"%.40s\" is not a sample; correct it or delete it", first);
	return true;
}

static bool has_own_tag(struct rows *rows, const char *tag)
{
	if (strcmp(tag, rows->channel->name) == 0)
		return true;
	for (int i = 0; i < rows->other_tag_count; i++)
		if (strcmp(tag, rows->other_tags[i]) == 0)
			return false;
	if (table_same_name(tag, rows->channel->name))
		return true;
	if (rows->other_tag_count < (int)COUNT_OF(rows->other_tags))
		text_format(rows->other_tags[rows->other_tag_count++], sizeof *rows->other_tags,
			    "%s", tag);
	return rows->is_rival_tag && rows->is_rival_tag(rows->layout, tag) &&
	       table_reject(rows->layout->table, &rows->failure,
			    "both %s and %.40s could be the signal; choose one with %scolumn=NAME",
			    rows->channel->name, tag, rows->layout->options->prefix);
}

static bool check_width(struct rows *rows, const struct table_row *row)
{
	const struct layout *layout = rows->layout;
	int width = rows->width;

	return row->count == width || name_is_remark(row->cells[width]) ||
	       (layout->vendor->traits & REMARKS &&
		is_text(row->cells[table_filled_width(row) - 1])) ||
	       table_check_width(layout->table, &rows->failure);
}

/* A counter that stands still, restarts or leaps by hours tells nothing. */
static int64_t lost_by_counter(struct rows *rows)
{
	double before = rows->counter;
	struct error unused;

	table_number(rows->layout->table, rows->channel->counter_column, &rows->counter, &unused);

	double step = rows->counter - before;

	if (step < 0)
		step += rows->channel->counter_period;
	return step > 1 && step < 3600 * rows->layout->rate_hz ? (int64_t)step - 1 : 0;
}

/* The samples that would fill the pause before a block. An export may begin within its block. */
static int64_t lost_between_blocks(struct rows *rows, const struct table_row *row)
{
	const struct layout *layout = rows->layout;
	bool within =
		layout->channels.items[0].column == 1 && strcasestr(layout->head, "StartOfBlock");
	double start_s = rows->block_start_s + (within ? head_number(row->cells[0], NULL) : 0);

	rows->in_new_block = false;
	if (!rows->count)
		rows->first_start_s = start_s;
	if (!rows->count || layout->options->rate_hz > 0)
		return 0;

	double lost =
		round((start_s - rows->first_start_s) * layout->rate_hz) - (double)rows->index - 1;

	if (lost >= -1)
		return (int64_t)fmax(fmin(lost, 1e15), 0);
	table_reject(layout->table, &rows->failure,
		     "this block does not say that it begins after the last; export each to a file "
		     "of its own, or join them with %srate=%g",
		     layout->options->prefix, layout->rate_hz);
	return 0;
}

static bool count_sample(struct rows *rows, const struct table_row *row)
{
	int64_t lost = 0;

	if (rows->in_new_block)
		lost = lost_between_blocks(rows, row);
	else if (rows->channel->counter_period > 0)
		lost = lost_by_counter(rows);
	if (rows->unless_footer.status)
		rows->failure = rows->unless_footer;
	rows->index += 1 + lost;
	rows->after_gap = lost;
	rows->last_sample_line = row->line;
	rows->count++;
	return !rows->failure.status;
}

/* For a row that is not simply numbers. `spoilt` says why its value could not be read. */
__attribute__((noinline)) static bool is_sample(struct rows *rows, const struct table_row *row,
						const struct error *spoilt)
{
	if (is_text_row(rows, row, spoilt && is_text(row->cells[rows->channel->column]))) {
		if (pass_over(rows, row, spoilt) &&
		    row->line > rows->last_sample_line + FOOTER_LIMIT)
			rows->failure = rows->unless_footer;
		return false;
	}
	if (check_width(rows, row) && spoilt)
		rows->failure = *spoilt;
	return !rows->failure.status;
}

const struct table_row *rows_next(struct rows *rows, double *value)
{
	struct table *table = rows->layout->table;
	unsigned traits = rows->layout->vendor->traits;
	int column = rows->channel->column;
	const struct table_row *row;
	struct error spoilt;

	while (!rows->failure.status && (row = table_next_ragged(table))) {
		bool numbered = starts_number(row->cells[0]), empty = !*row->cells[column];

		if ((empty && traits & SHARED_ROWS) ||
		    (rows->tag_column >= 0 && !has_own_tag(rows, row->cells[rows->tag_column])))
			continue;
		*value = NAN;

		bool read =
			empty ||
			(rows->decimal_commas && decimal_parse(row->cells[column], DECIMAL_COMMA,
							       value) == DECIMAL_NUMBER) ||
			table_number(table, column, value, &spoilt);

		if ((!numbered || isnan(*value) || row->count != rows->width) &&
		    !is_sample(rows, row, read ? NULL : &spoilt))
			continue;
		if (traits & PAUSES && row->count > 2 && isalpha((unsigned char)*row->cells[2]))
			*value = NAN;
		if (count_sample(rows, row))
			return row;
	}
	if (!rows->failure.status && !rows->count)
		rows->failure = rows->unless_footer;
	return NULL;
}
