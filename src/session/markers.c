#include "src/session/markers.h"

#include "src/base/memory.h"
#include "src/base/text.h"
#include "src/session/session.h"

#include <string.h>

#define ANY (-1)

/* Recordings hold these only as words. */
#define BOX_WARNING "trigger box: "
#define BOX_IS_BACK BOX_WARNING "it works again"
#define BOX_FELL_BEHIND BOX_WARNING "codes came faster"
#define WARNING_DELAY_NS SECOND_NS	    /* a fault is told after the codes that it cost */
#define WARNING_INTERVAL_NS (5 * SECOND_NS) /* falling behind is told no more often */

/* Labs keep these codes in their analysis scripts, so none may change. The first that fits wins. */
static const struct row {
	uint8_t code;
	const char *text;
	enum event_kind kind;
	int which;
	const char *word; /* the event's text, or NULL for any */
	int most;	  /* not 0: the event's number, up to this, is added to the code and text */
} rows[] = {
	{ 1, "start", EVENT_START, ANY },
	{ 2, "end", EVENT_END, ANY },
	{ 3, "pause", EVENT_PAUSE, ANY },
	{ 4, "resume", EVENT_DEVIATION, INPUT_RESUME },
	{ 5, "shown relax", EVENT_SHOW, ANY, "relax" },
	{ 6, "shown", EVENT_SHOW, ANY },
	{ 10, "stop operator", EVENT_STOP, CAUSE_OPERATOR },
	{ 11, "stop participant", EVENT_STOP, CAUSE_PARTICIPANT },
	{ 12, "stop level_limit", EVENT_STOP, CAUSE_LEVEL_LIMIT },
	{ 13, "stop suds_limit", EVENT_STOP, CAUSE_SUDS_LIMIT },
	{ 14, "stop", EVENT_STOP, ANY },
	{ 20, "note", EVENT_NOTE, ANY },
	{ 21, "mark movement", EVENT_MARKER, ANY, "movement" },
	{ 22, "mark cough", EVENT_MARKER, ANY, "cough" },
	{ 23, "mark speech", EVENT_MARKER, ANY, "speech" },
	{ 24, "mark headset", EVENT_MARKER, ANY, "headset" },
	{ 25, "mark", EVENT_MARKER, ANY },
	{ 50, "phase", EVENT_PHASE, PHASE_BEGUN, .most = MAX_PHASES },
	{ 100, "rating", EVENT_SUDS, ANY, .most = MAX_SUDS },
};

static const struct row *find_row(const struct event *event)
{
	for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
		if (row->kind == event->kind && (row->which == ANY || row->which == event->which) &&
		    (!row->word || strcmp(row->word, event->text) == 0))
			return row;
	return NULL;
}

static struct marker look_up(const struct event *event)
{
	const struct row *row = find_row(event);
	struct marker marker = { 0 };

	if (!row)
		return marker;
	marker.code = (uint8_t)(row->code + (row->most ? event->number : 0));
	TEXT_SET(marker.text, "%s", row->text);
	if (row->most)
		TEXT_APPEND(marker.text, " %d", event->number);
	/* Only these two have a text that comes from the protocol. */
	if (!row->word && (event->kind == EVENT_PHASE || event->kind == EVENT_SHOW))
		TEXT_APPEND(marker.text, " %s", event->text);
	return marker;
}

struct marker marker_read(struct marker_reader *reader, const struct event *event)
{
	__auto_type awaited = &reader->awaited[(unsigned)event->number % MARKER_RECENT_SHOWS];

	if (event->kind == EVENT_SHOW) {
		awaited->seq = event->number;
		awaited->marker = look_up(event);
		return (struct marker){ 0 };
	}
	if (event->kind == EVENT_SHOWN && awaited->seq == event->number) {
		awaited->seq = 0;
		return awaited->marker;
	}
	return look_up(event);
}

static bool says(const struct event *event, const char *words)
{
	return event->kind == EVENT_WARNING && strncmp(event->text, words, strlen(words)) == 0;
}

bool trigger_in_doubt(struct trigger_watch *watch, const struct history *history, int64_t time_ns)
{
	for (; watch->next < history->events.count; watch->next++) {
		const struct event *event = &history->events.items[watch->next];

		if (event->time_ns > time_ns + WARNING_DELAY_NS)
			break;
		if (!says(event, BOX_WARNING))
			continue;
		watch->warned = true;
		watch->until_ns = says(event, BOX_IS_BACK) ? event->time_ns
				  : says(event, BOX_FELL_BEHIND)
					  ? event->time_ns + WARNING_INTERVAL_NS
					  : NEVER_NS;
	}
	return watch->warned && time_ns <= watch->until_ns;
}

const char *marker_legend(void)
{
	static char legend[512];

	if (*legend)
		return legend;
	TEXT_SET(legend, "The byte that a trigger box gets for this event");
	for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
		TEXT_APPEND(legend, "%s %d%s %s%s", row == rows ? ":" : ",", row->code,
			    row->most ? " + N" : "", row->text,
			    row->most				    ? " N"
			    : row->kind == EVENT_SHOW && !row->word ? " stimulus"
								    : "");
	return legend;
}
