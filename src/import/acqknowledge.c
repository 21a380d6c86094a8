/*
 * The text that BIOPAC's AcqKnowledge and Student Lab save: the graph's name, "0.5 msec/sample",
 * "2 channels", a line of name and a line of unit for each, "sec CH1 CH2", and the sample counts.
 */
#include "src/import/head.h"
#include "src/import/layout.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define CHANNEL_LIMIT 256
#define TITLE_LINES 20

struct graph {
	double rate_hz;
	int channels;
};

static bool looks_like(const char *pattern, const char *line)
{
	return fnmatch(pattern, line, FNM_CASEFOLD) == 0;
}

static double rate_in(const char *line)
{
	const char *unit;
	double number = head_number(line, &unit);

	if (looks_like("*/sample*", unit) && name_seconds(unit) > 0)
		return 1 / (number * name_seconds(unit));
	if (looks_like("*hz*", unit))
		return number * (looks_like("*khz*", unit) ? 1e3 : 1);
	return NAN;
}

/* Returns where the channels are listed, or NULL. */
static const char *read_graph(const char *at, struct graph *graph)
{
	char line[HEAD_LINE_SIZE];

	graph->rate_hz = NAN;
	for (int i = 0; i < TITLE_LINES && head_filled_line(&at, line, sizeof line); i++) {
		if (graph->rate_hz > 0 &&
		    (looks_like("[0-9]* channel", line) || looks_like("[0-9]* channels", line))) {
			graph->channels = (int)fmin(head_number(line, NULL), CHANNEL_LIMIT);
			return graph->channels ? at : NULL;
		}
		graph->rate_hz = isdigit((unsigned char)*line) ? rate_in(line) : NAN;
	}
	return NULL;
}

static bool recognise(const char *head)
{
	struct graph unused;

	return read_graph(head, &unused);
}

static bool is_channel_labels(const char *line)
{
	return looks_like("CH[0-9]*", line) || looks_like("*[\t,;\"]CH[0-9]*", line);
}

static bool is_timed_labels(const char *line)
{
	return is_channel_labels(line) && !looks_like("CH[0-9]*", line);
}

/* Counts are whole and large, unlike a first row of time or of conductance. */
static bool is_sample_counts(const char *line)
{
	return strcasestr(line, "samples") ||
	       (!line[strspn(line, "0123456789\t,; ")] && strtod(line, NULL) >= 100);
}

static const char *add_channels(struct layout *layout, const char *at, int count)
{
	char name[HEAD_LINE_SIZE], unit[HEAD_LINE_SIZE];

	for (int i = 0; i < count; i++) {
		head_filled_line(&at, name, sizeof name);
		head_line(&at, unit, sizeof unit);

		/* An empty line is a channel without a unit, unless the unit does follow it. */
		const char *ahead = at;

		if (!*unit && head_filled_line(&ahead, unit, sizeof unit) && name_is_unit(unit))
			at = ahead;
		else if (ahead > at)
			*unit = '\0';
		layout_add(layout, i, name, unit);
	}
	return at;
}

static const char *skip_if(const char *at, bool (*test)(const char *line))
{
	char line[8 * HEAD_LINE_SIZE];
	const char *next = at;

	return head_filled_line(&next, line, sizeof line) && test(line) ? next : at;
}

static bool read_layout(struct layout *layout, struct error *err)
{
	struct graph graph = { 0 };
	const char *at = read_graph(table_head(layout->table), &graph);

	at = add_channels(layout, at, graph.channels);

	/* The time column is optional, and has too few digits to be of use. */
	bool timed = skip_if(at, is_timed_labels) > at;

	at = skip_if(skip_if(at, is_channel_labels), is_sample_counts);
	if (!layout_find_samples(layout, at, graph.channels + timed, err))
		return false;
	timed |= table_filled_width(table_header(layout->table)) > graph.channels;

	for (size_t i = 0; i < layout->channels.count; i++)
		layout->channels.items[i].column += timed;
	layout->rate_hz = graph.rate_hz;
	return true;
}

const struct import_format acqknowledge_format = { "BIOPAC AcqKnowledge text", recognise,
						   read_layout };
