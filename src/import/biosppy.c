/* BioSPPy's simple text: comments of the form "Key:= value", then columns parted by tabs. */
#include "src/import/head.h"
#include "src/import/layout.h"

#include <string.h>

static const char *find_start(const char *head)
{
	const char *start = head_find(head, "Simple Text Format");

	return start ? start : head_find(head, "(Hz):=");
}

static bool recognise(const char *head)
{
	return find_start(head);
}

static double number_under(const char *head, const char *key)
{
	const char *line = head_find(head, key);

	return line ? fmax(head_number(line, NULL), 0) : 0;
}

/* What follows the "=" of that key's line, or nothing. */
static char *value_under(const char *head, const char *key, char *line, size_t size)
{
	const char *at = head_find(head, key);

	*line = '\0';
	if (at)
		head_line(&at, line, size);
	return strchr(line, '=') ? strchr(line, '=') + 1 : line;
}

static void add_channels(struct layout *layout, const char *head)
{
	char labels[8 * HEAD_LINE_SIZE], units[HEAD_LINE_SIZE];
	char *rest = value_under(head, "Labels:=", labels, sizeof labels);
	const char *unit = value_under(head, "Units:=", units, sizeof units);

	for (char *label; (label = strsep(&rest, "\t;,"));)
		layout_add(layout, (int)layout->channels.count, label + strspn(label, " "),
			   unit + strspn(unit, " "));
}

/* store_txt writes a resolution beside converted values too, but those are not whole. */
static bool holds_codes(const struct layout *layout, const struct layout_channel *channel)
{
	struct conversion unused;

	return name_conversion(channel->detail, &unused) != UNIT_KNOWN &&
	       !table_has_fractions(layout->table, channel->column);
}

static bool read_layout(struct layout *layout, struct error *err)
{
	const char *head = find_start(table_head(layout->table));
	double bits = number_under(head, "Resolution:=");

	layout->rate_hz = number_under(head, "Sampling Rate");
	add_channels(layout, head);
	if (!layout_find_samples(layout, head, (int)layout->channels.count, err))
		return false;
	/* The format names no device. BioSPPy grew up beside PLUX's, so their scale is assumed. */
	for (size_t i = 0; i < layout->channels.count; i++)
		if (bits >= 1 && bits <= 32 && holds_codes(layout, &layout->channels.items[i]))
			layout->channels.items[i].conversion = plux_conversion((int)bits);
	return true;
}

const struct import_format biosppy_format = { "BioSPPy text", recognise, read_layout };
