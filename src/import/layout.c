#include "src/import/layout.h"

#include "src/base/text.h"

#include <string.h>

struct layout_channel *layout_add(struct layout *layout, int column, const char *name,
				  const char *detail)
{
	ARRAY_PUSH(layout->channels, (struct layout_channel){ .column = column });

	struct layout_channel *channel = &layout->channels.items[layout->channels.count - 1];

	TEXT_SET(channel->name, "%s", name);
	TEXT_SET(channel->detail, "%s", detail);
	return channel;
}

struct conversion plux_conversion(int bits)
{
	return (struct conversion){ .scale = ldexp(25, -bits), .top_code = ldexp(1, bits) - 1 };
}

/* Unlike a spreadsheet's "#DIV/0!". */
static bool is_comment(const char *cell)
{
	return *cell == '#' && cell[strlen(cell) - 1] != '!';
}

static bool is_samples(const struct table_row *row, const void *context)
{
	int width = *(const int *)context, filled = table_filled_width(row);

	/* A second cell in a table of one column is the rest of a number with a decimal comma. */
	return row->count >= width && (width > 1 ? filled > 1 : filled <= 1) &&
	       !is_comment(row->cells[0]);
}

bool layout_find_samples(struct layout *layout, const char *start, int width, struct error *err)
{
	table_skip(layout->table, start);
	if (!table_find_header(layout->table, is_samples, &width, "samples", err))
		return reject(
			err,
			"%s: found no rows of %d number%s under the %s header; export it again",
			layout->path, width, width == 1 ? "" : "s", layout->format);
	table_unread(layout->table);
	return true;
}

static int rank_of(const struct layout_channel *channel, const char *wanted)
{
	char whole[sizeof channel->name + sizeof channel->detail];
	int64_t number;

	TEXT_SET(whole, "%s %s", channel->name, channel->detail);
	if (!wanted)
		return name_eda_rank(whole);
	if (text_to_integer(wanted, &number))
		return number == channel->column + 1;
	if (table_same_name(channel->name, wanted))
		return 2;
	return strcasestr(whole, wanted) != NULL;
}

static void list_channels(const struct layout *layout, int least_rank, struct error *err)
{
	const char *parting = " ";

	for (size_t i = 0; i < layout->channels.count; i++) {
		const struct layout_channel *channel = &layout->channels.items[i];

		if (rank_of(channel, layout->options->column) < least_rank)
			continue;
		TEXT_APPEND(err->message, "%s%d%s%s", parting, channel->column + 1,
			    *channel->name ? " " : "", channel->name);
		parting = ", ";
	}
}

static void reject_choice(const struct layout *layout, int best_rank, struct error *err)
{
	const struct import_options *options = layout->options;
	const char *cause = "no column is named as EDA, GSR or skin conductance";

	if (best_rank)
		cause = "several columns could be the EDA";
	else if (options->column)
		cause = "there is no such column";
	else if (layout->channels.count == 2 && !*layout->channels.items[1].name)
		cause = "the columns have no names (if its commas are decimal marks, add a first line "
			"\"EDA\")";
	reject(err, "%s: %s; choose one with %scolumn=NAME or NUMBER from", layout->path, cause,
	       options->prefix);
	list_channels(layout, best_rank, err);
}

static struct layout_channel *find_channel(struct layout *layout, struct error *err)
{
	struct layout_channel *best = layout->channels.items;
	int best_rank = 0, ties = 0;

	for (size_t i = 0; i < layout->channels.count; i++) {
		int rank = rank_of(&layout->channels.items[i], layout->options->column);

		ties += rank == best_rank;
		if (rank > best_rank) {
			best = &layout->channels.items[i];
			best_rank = rank;
			ties = 0;
		}
	}
	if (best_rank && !ties)
		return best;
	if (layout->channels.count == 1 && !layout->options->column &&
	    !name_is_other_signal(best->name) && !name_is_other_signal(best->detail))
		return best;
	reject_choice(layout, best_rank, err);
	return NULL;
}

static bool settle_conversion(const struct layout *layout, struct layout_channel *channel,
			      struct error *err)
{
	const struct import_options *options = layout->options;

	if (options->unit)
		return name_conversion(options->unit, &channel->conversion) == UNIT_KNOWN ||
		       reject(err, "%sunit=%s is not known; give uS, nS, mS, S, Ohm, kOhm or MOhm",
			      options->prefix, options->unit);
	if (channel->conversion.scale > 0)
		return true;

	enum unit_result unit = name_conversion(channel->detail, &channel->conversion);

	if (unit == UNIT_UNSTATED)
		unit = name_conversion(channel->name, &channel->conversion);
	if (unit == UNIT_UNSTATED && !name_is_resistance(channel->name))
		channel->conversion.scale = 1;
	return channel->conversion.scale > 0 ||
	       reject(err,
		      "%s: the column \"%s%s%s\" is not in a known unit of conductance or resistance; "
		      "export it in microsiemens, or state its unit, such as %sunit=kOhm",
		      layout->path, channel->name, *channel->detail ? " " : "", channel->detail,
		      options->prefix);
}

const struct layout_channel *layout_choose(struct layout *layout, struct error *err)
{
	struct layout_channel *channel = find_channel(layout, err);

	return channel && settle_conversion(layout, channel, err) ? channel : NULL;
}
