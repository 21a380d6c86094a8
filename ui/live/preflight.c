/* The screen before the start: the checks, any warnings and the live signal. */
#include "ui/live/panels.h"

#define CHECK_COLUMNS 17
#define MAX_WARNINGS 6
#define MIN_CHART_ROWS 5

static const struct {
	const char *open, *under_way, *passed;
} checks[CHECK_COUNT] = {
	[CHECK_ELIGIBLE] = { "Not screened as eligible. Screen first, or override.", "",
			     "screened and eligible" },
	[CHECK_CONSENT] = { "", "", "given" },
	[CHECK_FORMS] = { "Press f to give them.", "", "none due" },
	[CHECK_SIGNAL] = { "Waiting for the sensor.", "", "live" },
	[CHECK_BREATH] = { "Press b, then ask for one deep breath.",
			   "Ask for a deep breath now; watching for a rise.",
			   "a response was seen" },
	[CHECK_HOST] = { "Waiting for it to confirm the relax scene.", "", "connected" },
	[CHECK_SLIDER] = { "Ask the participant to move the slider that rates distress.", "",
			   "moved" },
	[CHECK_STOP] = { "Press Ctrl-C, or let the participant try their stop.",
			 "Waiting for the VR app to confirm.", "confirmed by the VR app" },
	[CHECK_DISK] = { "Too little room. Free some space.", "", "room to record" },
};

static const struct {
	const char *symbol;
	enum style style, text_style;
} check_looks[] = {
	[CHECK_OPEN] = { "○", STYLE_WARNING, STYLE_PLAIN },
	[CHECK_UNDER_WAY] = { "…", STYLE_WARNING, STYLE_WARNING },
	[CHECK_PASSED] = { "✓", STYLE_GOOD, STYLE_DIM },
	[CHECK_WAIVED] = { "–", STYLE_DIM, STYLE_DIM },
};

static const char abbreviations[] =
	"SUDs: subjective units of distress, the participant's rating from 0 to 100.\nEDA: electrodermal activity. SCL: skin conductance level. ? explains more.";

static void describe_open(const struct view *view, enum check check, char *text, size_t size)
{
	const struct health *health = &view->health;
	const struct device_health *device = check == CHECK_SIGNAL ? &health->sensor
					     : check == CHECK_HOST ? &health->host
					     : check == CHECK_DISK ? &health->disk
								   : NULL;
	const struct signal_fault_text *fault = &signal_faults[view->status.signal.fault];

	if (device && !device->good && *device->detail)
		text_format(text, size, "%s", device->detail);
	else if (check == CHECK_CONSENT)
		text_format(text, size, "Press c once %s has given consent.",
			    view->identity.participant);
	else if (check == CHECK_SIGNAL && view->status.signal.fault != SIGNAL_GOOD)
		text_format(text, size, "%s; %s", fault->description, fault->mend);
	else
		text_format(text, size, "%s", checks[check].open);
}

static void describe_passed(const struct view *view, enum check check, char *text, size_t size)
{
	if (check == CHECK_SIGNAL)
		text_format(text, size, "%.2f µS from %s", view->status.signal.scl_us,
			    view->identity.eda.source);
	else if (check == CHECK_HOST)
		text_format(text, size, "connected to %s", view->identity.host);
	else if (check == CHECK_SLIDER && view->status.suds != NO_SUDS)
		text_format(text, size, "moved to %d", view->status.suds);
	else if (check == CHECK_FORMS && view->protocol->forms_before.count)
		text_format(text, size, "answered");
	else
		text_format(text, size, "%s", checks[check].passed);
}

/* Returns the rows that it needs. */
static int draw_check(struct rect area, const struct view *view, enum check check)
{
	enum check_state state = view->status.checks[check];
	char text[2 * DETAIL_SIZE] = "not needed";

	if (check == CHECK_FORMS && !view->protocol->forms_before.count)
		return 0;
	if (state == CHECK_WAIVED && view->identity.dry_run)
		TEXT_APPEND(text, " in a dry run");
	else if (state == CHECK_OPEN)
		describe_open(view, check, text, sizeof text);
	else if (state == CHECK_UNDER_WAY)
		TEXT_SET(text, "%s", checks[check].under_way);
	else if (state == CHECK_PASSED)
		describe_passed(view, check, text, sizeof text);
	draw_text(rect_take_left(&area, CHECK_COLUMNS), check_looks[state].style, "%s %s",
		  check_looks[state].symbol, check_titles[check]);
	if (state == CHECK_OPEN)
		return draw_wrapped(area, check_looks[state].text_style, text);
	draw_text(area, check_looks[state].text_style, "%s", text);
	return 1;
}

/* It is no check, since a session may start without it. Returns the rows that it needs. */
static int draw_heart(struct rect area, const struct view *view)
{
	const char *trouble = view_heart_trouble(view);
	char text[2 * DETAIL_SIZE];

	if (!identity_has_heart(&view->identity))
		return 0;
	if (trouble)
		TEXT_SET(text, "No rate: %s. The session can start without one.", trouble);
	else
		TEXT_SET(text, "%.0f beats a minute, from the %s", view->status.heart.rate_bpm,
			 stream_kind_labels[view->identity.heart.kind]);
	draw_text(rect_take_left(&area, CHECK_COLUMNS), trouble ? STYLE_WARNING : STYLE_GOOD,
		  "%s Heart", trouble ? "✗" : "✓");
	return draw_wrapped(area, trouble ? STYLE_WARNING : STYLE_DIM, text);
}

static bool is_open(const struct view *view, enum check check)
{
	enum check_state state = view->status.checks[check];

	return state == CHECK_OPEN || (state == CHECK_UNDER_WAY && !view->identity.dry_run);
}

struct event_words preflight_waivable_checks(const struct view *view)
{
	unsigned waivable = 0;

	for (int check = 0; check < CHECK_COUNT; check++)
		if (is_open(view, check) && check_is_waivable(check))
			waivable |= 1u << check;
	return check_words(waivable);
}

static void draw_checks(struct rect *area, const struct view *view)
{
	struct rect ruler = { .width = area->width - 4 };
	int rows = draw_heart(ruler, view), open = 0;
	char title[64] = "Ready: Enter starts";

	for (int check = 0; check < CHECK_COUNT; check++) {
		rows += draw_check(ruler, view, check);
		open += is_open(view, check);
	}
	if (open)
		TEXT_SET(title, "%d check%s to do", open, open > 1 ? "s" : "");
	struct rect inside =
		widget_panel(rect_take_top(area, rows + 2), open ? STYLE_FRAME : STYLE_GOOD, title);

	for (int check = 0; check < CHECK_COUNT; check++)
		rect_take_top(&inside, draw_check(inside, view, check));
	draw_heart(inside, view);
}

void preflight_draw_cue_forms(struct rect *area, const struct dashboard *dashboard)
{
	if (*dashboard->cue_forms)
		draw_paragraph(
			area, STYLE_TARGET,
			"No published wording for %s. Use paper, or install it (home screen, or with the forms).",
			dashboard->cue_forms);
}

static void draw_unrated_phases(struct rect *area, const struct protocol *protocol)
{
	char numbers[4 * MAX_PHASES] = "";

	for (int i = 0; i < protocol->phase_count; i++)
		if (protocol->phases[i].kind != PHASE_RELAX && !protocol->phases[i].suds)
			TEXT_APPEND(numbers, "%s%d", *numbers ? ", " : "", i + 1);
	if (*numbers)
		draw_paragraph(area, STYLE_WARNING,
			       "No SUDs are collected in phase %s, so no rating can stop it.",
			       numbers);
}

/* What is wrong with it is among the warnings. */
static void draw_equipment(struct rect *area, const char *name, const struct device_health *health)
{
	if (*health->detail)
		draw_paragraph(area, health->good ? STYLE_GOOD : STYLE_BAD, "%s %s",
			       health->good ? "✓" : "✗", name);
}

/* The latest few, each once. */
static void draw_warnings(struct rect *area, const struct history *history)
{
	const char *shown[MAX_WARNINGS];
	size_t count = 0;

	for (size_t i = history->events.count; i-- > 0 && count < MAX_WARNINGS;) {
		const struct event *event = &history->events.items[i];

		if (event->kind != EVENT_WARNING || text_find(event->text, shown, count) >= 0)
			continue;
		shown[count++] = event->text;
		draw_paragraph(area, STYLE_WARNING, "Warning: %s", event->text);
	}
}

void preflight_draw(struct rect area, const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;

	draw_checks(&area, view);
	struct rect notes = rect_inset(area, 1, 0);

	draw_equipment(&notes, "Lab Streaming Layer", &view->health.lsl);
	draw_equipment(&notes, "Trigger box", &view->health.trigger);
	draw_unrated_phases(&notes, view->protocol);
	draw_warnings(&notes, &view->history);
	if (dashboard->keys_prove_watching)
		draw_paragraph(
			&notes, STYLE_PLAIN,
			"This terminal cannot prove that you see it, so it will ask for a key often.");
	preflight_draw_cue_forms(&notes, dashboard);
	if (notes.height >= MIN_CHART_ROWS + draw_height(abbreviations, notes.width))
		draw_paragraph(&notes, STYLE_DIM, "%s", abbreviations);
	rect_take_top(&area, area.height - notes.height);
	if (area.height < MIN_CHART_ROWS)
		return;
	chart_draw(widget_panel(area, STYLE_FRAME, "Skin conductance (EDA), µS"),
		   &dashboard->preview);
	draw_right(rect_inset(area, 1, 0), STYLE_DIM, " top of the scale: %g µS ",
		   view->status.ceiling_us);
}
