#include "src/session/event_words.h"
#include "src/session/session.h"
#include "ui/live/panels.h"

#define TIME_COLUMNS 7
#define KIND_COLUMNS 12

static const enum style styles[EVENT_COUNT] = {
	[EVENT_RULE] = STYLE_WARNING,	  [EVENT_REACH] = STYLE_WARNING,
	[EVENT_ASK] = STYLE_RATING,	  [EVENT_SUDS] = STYLE_RATING,
	[EVENT_PHASE] = STYLE_GOOD,	  [EVENT_CHECK] = STYLE_GOOD,
	[EVENT_MARKER] = STYLE_SIGNAL,	  [EVENT_NOTE] = STYLE_SIGNAL,
	[EVENT_PAUSE] = STYLE_WARNING,	  [EVENT_DEVIATION] = STYLE_WARNING,
	[EVENT_OVERRIDE] = STYLE_WARNING, [EVENT_WARNING] = STYLE_WARNING,
	[EVENT_GAP] = STYLE_WARNING,	  [EVENT_STOP] = STYLE_BAD,
	[EVENT_ALARM] = STYLE_BAD,	  [EVENT_UNCONFIRMED] = STYLE_BAD,
	[EVENT_BAR] = STYLE_WARNING,
};

/* Returns the rows that it needs. `row` may lie outside the area. */
static int draw_event(struct rect area, int row, const struct view *view, const struct event *event)
{
	if (event_is_routine(event))
		return 0;
	struct rect time = rect_row(rect_take_left(&area, TIME_COLUMNS), row);
	struct rect kind = rect_row(rect_take_left(&area, KIND_COLUMNS), row);

	rect_take_right(&time, 1);
	draw_right(time, STYLE_DIM, "%s", widget_clock(clock_seconds(event->time_ns)).text);
	draw_text(kind, styles[event->kind], "%s", event_label(event));
	int rows =
		draw_scrolled(area, STYLE_PLAIN, event_explain(view->protocol, event).text, -row);

	return MAX(rows, 1);
}

int log_rows(struct rect area, const struct view *view)
{
	int rows = 0;

	area.height = 0;
	ARRAY_EACH(event, view->history.events)
		rows += draw_event(area, 0, view, event);
	return rows;
}

void log_draw(struct rect area, const struct view *view, int scrolled)
{
	const struct event *events = view->history.events.items;
	struct rect ruler = { .width = area.width };
	size_t first = view->history.events.count;
	int rows = 0;

	while (first > 0 && rows < scrolled + area.height)
		rows += draw_event(ruler, 0, view, &events[--first]);
	int row = MIN(area.height + scrolled - rows, 0);

	for (size_t i = first; i < view->history.events.count && row < area.height; i++)
		row += draw_event(area, row, view, &events[i]);
}

void log_draw_latest(struct rect line, const struct view *view)
{
	for (size_t i = view->history.events.count; i-- > 0;) {
		const struct event *event = &view->history.events.items[i];

		if (event_is_routine(event))
			continue;
		draw_next(&line, STYLE_HEADING, "Latest   ");
		draw_next(&line, STYLE_DIM, "%s ",
			  widget_clock(clock_seconds(event->time_ns)).text);
		draw_next(&line, styles[event->kind], "%s ", event_label(event));
		draw_text(line, STYLE_PLAIN, "%s", event_explain(view->protocol, event).text);
		return;
	}
}
