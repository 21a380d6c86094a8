/* A table with its names in a row, and perhaps its units in the next: plain CSV and Consensys. */
#include "src/base/text.h"
#include "src/import/head.h"
#include "src/import/layout.h"
#include "src/table/decimal.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

#define UNIT_ROW_LIMIT 2 /* older Shimmer programs write CAL or RAW in one, then the units */
#define METADATA_ROWS 40

struct census {
	int numbers, texts;
};

static struct census count_cells(const struct table_row *row)
{
	struct census census = { 0 };
	double unused;

	for (int i = 0; i < row->count; i++) {
		enum decimal_result result = decimal_parse(row->cells[i], 0, &unused);

		census.texts += result == DECIMAL_TEXT;
		census.numbers += result == DECIMAL_NUMBER || result == DECIMAL_AMBIGUOUS;
	}
	return census;
}

static bool is_samples(const struct table_row *row)
{
	struct census census = count_cells(row);

	/* Its one number may be missing, beside a time of day. */
	return census.numbers || !census.texts ||
	       (row->count > 1 && fnmatch("*[0-9]:[0-9][0-9]:*", row->cells[0], 0) == 0);
}

static bool any_cell(const struct table_row *row, bool (*test)(const char *cell))
{
	for (int i = 0; i < row->count; i++)
		if (test(row->cells[i]))
			return true;
	return false;
}

static bool names_a_quantity(const char *cell)
{
	return !name_is_unit(cell) && (name_eda_rank(cell) || table_same_name(cell, "time"));
}

static bool is_dash(const char *cell)
{
	return strcmp(cell, "-") == 0;
}

static bool is_units(const struct table_row *row)
{
	return !count_cells(row).numbers && !any_cell(row, names_a_quantity) &&
	       (any_cell(row, name_is_unit) || any_cell(row, is_dash));
}

/* Some channels may have numbers for names, as in "time,1,2,EDA". */
static bool is_names(const struct table_row *row)
{
	return !is_samples(row) || (count_cells(row).texts > 1 && name_is_time(row->cells[0]));
}

static const struct table_row *first_samples(const struct table_row *names)
{
	const struct table_row *samples = names->below;

	for (int i = 0; samples && !is_samples(samples); i++)
		samples = i < UNIT_ROW_LIMIT ? samples->below : NULL;
	for (const struct table_row *row = names->below; samples && row != samples;
	     row = row->below)
		if (!is_units(row))
			return NULL;
	return samples;
}

/* Rows such as "Rate,100" can pass for samples, so the real header may be further down. */
static bool header_follows(const struct table_row *row)
{
	int least_width = 1;

	for (int i = 0; row && i < METADATA_ROWS; i++, row = row->below) {
		struct census census = count_cells(row);

		if (census.numbers > 1 && !census.texts)
			break;
		/* A lone number may be a title, but only above a table that is wider. */
		if (census.numbers && !census.texts)
			least_width = 2;
		if (is_names(row) && table_filled_width(row) >= least_width && first_samples(row) &&
		    table_filled_width(first_samples(row)) <= row->count)
			return true;
	}
	return false;
}

/* Under a lone "EDA", a cell such as "#DIV/0!" is a spoilt sample and not a second name. */
static bool is_lone_name(const struct table_row *row)
{
	return row->count == 1 && table_same_name(row->cells[0], "EDA") && row->below &&
	       row->below->count == 1 && !names_a_quantity(row->below->cells[0]) &&
	       row->below->below && count_cells(row->below->below).numbers;
}

/* A title can be a number too. Split at the wrong separator, all that follows it is text. */
static bool only_text_follows(const struct table_row *samples)
{
	const struct table_row *row = samples->below;

	for (int i = 0; row && i < METADATA_ROWS; i++, row = row->below)
		if (is_samples(row))
			return false;
	return samples->below && samples->below->below;
}

static bool starts_table(const struct table_row *row, const void *context)
{
	(void)context;
	if (is_lone_name(row))
		return true;

	const struct table_row *samples = is_names(row) ? first_samples(row) : row;

	return samples && !header_follows(samples) && !only_text_follows(samples);
}

/* From a title such as "Sampling rate: 100 Hz". */
static double stated_rate_hz(const char *head)
{
	static const char *const keys[] = { "sampling rate", "sample rate", "sampling_rate",
					    "sampling frequency" };

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const char *at = head_find(head, keys[i]), *unit;
		char line[HEAD_LINE_SIZE];

		if (!at || !head_line(&at, line, sizeof line))
			continue;

		const char *value = strcasestr(line, keys[i]) + strlen(keys[i]);

		value += strspn(value, " \t,;:=\"()[]_HhZz");
		if (*value >= '0' && *value <= '9') {
			double rate = head_number(value, &unit);

			return strcasestr(unit, "khz") ? 1e3 * rate : rate;
		}
	}
	return 0;
}

static void read_units(struct layout *layout)
{
	for (int i = 0; i < UNIT_ROW_LIMIT; i++) {
		const struct table_row *row = table_next(layout->table);

		if (!row)
			return;
		if (!is_units(row)) {
			table_unread(layout->table);
			return;
		}
		for (size_t j = 0; j < layout->channels.count; j++)
			TEXT_SET(layout->channels.items[j].detail, "%s", row->cells[j]);
	}
}

/* A lone cell that does not name the signal is a title, and "" under it an empty row. */
static void skip_gap_under_title(struct layout *layout)
{
	const struct table_row *row = table_header(layout->table);

	if (row->count > 1 || name_eda_rank(row->cells[0]))
		return;
	while ((row = table_next(layout->table)) && !table_filled_width(row))
		continue;
	if (row)
		table_unread(layout->table);
}

/* The first time column that states its unit, or else the first of all. */
static void find_time(struct layout *layout)
{
	for (size_t i = 0; i < layout->channels.count && layout->time_unit_s == 0; i++) {
		const struct layout_channel *channel = &layout->channels.items[i];
		double unit_s = name_seconds(*channel->detail ? channel->detail : channel->name);

		if (!name_is_time(channel->name) || strcasestr(channel->name, "uncal"))
			continue;
		if (layout->time_column < 0 || unit_s > 0)
			layout->time_column = channel->column;
		layout->time_unit_s = unit_s;
	}
}

/* Consensys's units stay the same when someone has cut its row of units off. */
static void recognise_maker(struct layout *layout)
{
	for (size_t i = 0; i < layout->channels.count; i++) {
		struct layout_channel *channel = &layout->channels.items[i];

		if (strcasestr(channel->name, "GSR_Skin_") && strcasestr(channel->name, "_CAL")) {
			layout->format = "Shimmer Consensys";
			if (!*channel->detail && name_is_resistance(channel->name))
				TEXT_SET(channel->detail, "kOhms");
		}
		if (strcasestr(channel->name, "GSR100") || strcasestr(channel->name, "EDA100"))
			layout->format = "BIOPAC text";
	}
}

static bool read_layout(struct layout *layout, struct error *err)
{
	double rate_hz = stated_rate_hz(table_head(layout->table));

	if (!table_find_header(layout->table, starts_table, NULL, "rows of numbers under it", err))
		return false;

	const struct table_row *header = table_header(layout->table);
	bool named = is_names(header);

	for (int i = 0; i < MAX(table_filled_width(header), 1); i++)
		layout_add(layout, i, named ? header->cells[i] : "", "");
	if (named) {
		read_units(layout);
		skip_gap_under_title(layout);
	} else {
		table_unread(layout->table);
	}
	find_time(layout);
	recognise_maker(layout);
	layout->rate_hz = layout->time_column < 0 ? rate_hz : 0;
	return true;
}

const struct import_format plain_format = { "plain table", NULL, read_layout };
