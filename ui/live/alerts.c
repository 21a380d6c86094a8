#include "ui/live/panels.h"

#include <ctype.h>

static const char *const cause_titles[CAUSE_COUNT] = {
	[CAUSE_NONE] = "",
	[CAUSE_OPERATOR] = " by the operator",
	[CAUSE_PARTICIPANT] = " by the participant",
	[CAUSE_LEVEL_LIMIT] = " at the level limit",
	[CAUSE_SUDS_LIMIT] = " at the SUDs limit",
	[CAUSE_SIGNAL] = " for a bad signal",
	[CAUSE_HOST] = " for the VR host",
	[CAUSE_UNWATCHED] = " because nobody was watching",
	[CAUSE_DISK] = " for the recording",
	[CAUSE_BASELINE] = " for the scale",
	[CAUSE_SHUTDOWN] = " because the engine is closing",
	[CAUSE_INTERLUDE] = " until you are ready",
};

static bool is_under_way(const struct view *view)
{
	return view->status.state == STATE_RUNNING || view_is_halted(view);
}

static void find_danger(const struct view *view, struct alert *alert)
{
	const struct status *status = &view->status;

	if (status->confirmation == CONFIRMATION_OVERDUE && !status->exposing)
		TEXT_SET(alert->text, "TAKE THE HEADSET OFF\n"
				      "The VR host has not confirmed the relax scene.");
	else if (status->suds_alarm)
		TEXT_SET(alert->text, "SUDs ARE AT %d\nCheck on the participant. Ctrl-C stops.",
			 status->suds);
	else if (status->exposing && status->level >= view->protocol->stop.level)
		TEXT_SET(alert->text,
			 "THE LEVEL IS AT ITS LIMIT\nExposure stops if it stays for %g s.",
			 clock_seconds(view->protocol->stop.hold_ns));
	else if (!view->health.disk.good)
		TEXT_SET(alert->text, "THE RECORDING IS NOT BEING SAVED\n%s",
			 view->health.disk.detail);
}

static void find_fault(const struct view *view, struct alert *alert)
{
	const struct reading *signal = &view->status.signal;
	const struct signal_fault_text *fault = &signal_faults[signal->fault];

	if (view->status.confirmation == CONFIRMATION_OVERDUE)
		TEXT_SET(alert->text, "The VR host has not confirmed what it shows\n"
				      "Ask what the participant sees. Ctrl-C stops.");
	else if (!view->health.sensor.good && *view->health.sensor.detail)
		TEXT_SET(alert->text, "Sensor: %s", view->health.sensor.detail);
	else if (signal->fault != SIGNAL_GOOD)
		TEXT_SET(alert->text, "Bad signal: %s\n%c%s.", fault->description,
			 toupper(*fault->mend), fault->mend + 1);
	else if (!view->health.host.good)
		TEXT_SET(alert->text, "VR host: %s", view->health.host.detail);
	else if (signal->stuck_warning)
		TEXT_SET(alert->text,
			 "The sensor keeps repeating one value\nCheck the electrodes.");
}

/* Preflight lists its own faults, and once the phases are over the devices may be put away. */
struct alert alert_find(const struct display *display)
{
	const struct view *view = display->view;
	struct alert alert = { .style = STYLE_ALARM };

	if (display->silent_ns)
		TEXT_SET(
			alert.text,
			"%sThe engine has said nothing for %.0f s, so all that is shown here is old.",
			is_under_way(view) ? "TAKE THE HEADSET OFF\n" : "",
			clock_seconds(display->silent_ns));
	else
		find_danger(view, &alert);
	if (*alert.text || !is_under_way(view))
		return alert;
	alert.style = STYLE_WARNING_BANNER;
	find_fault(view, &alert);
	return alert;
}

void alert_draw(struct rect *area, const struct alert *alert, int min_rows)
{
	int margin = area->width > 40;
	struct rect ruler = { .width = area->width - 2 * margin };
	struct rect rows =
		rect_take_top(area, MAX(min_rows, draw_wrapped(ruler, alert->style, alert->text)));

	draw_fill(rows, alert->style, " ");
	draw_wrapped(rect_inset(rows, margin, 0), alert->style, alert->text);
}

void halt_draw_confirmation(struct rect line, enum confirmation confirmation)
{
	static const struct {
		enum style style;
		const char *brief, *full;
	} words[] = {
		[CONFIRMED] = { STYLE_GOOD, "✓ relax confirmed",
				"✓ The VR host confirmed the relax scene." },
		[CONFIRMATION_AWAITED] = { STYLE_WARNING, "… relax awaited",
					   "… Waiting for the VR host to confirm the relax scene." },
		[CONFIRMATION_OVERDUE] = { STYLE_BAD, "✗ relax unconfirmed",
					   "✗ The relax scene is not confirmed: take the headset off." },
	};
	bool fits = draw_width(words[confirmation].full) <= line.width;

	draw_text(line, words[confirmation].style, "%s",
		  fits ? words[confirmation].full : words[confirmation].brief);
}

void halt_draw(struct rect *area, const struct display *display)
{
	const struct status *status = &display->view->status;
	bool stopped = status->state == STATE_STOPPED;
	int rows = draw_wrapped((struct rect){ .width = area->width - 4 }, STYLE_PLAIN,
				status->message);
	char title[64];

	TEXT_SET(title, "%s%s", stopped ? "Stopped" : "Paused", cause_titles[status->cause]);
	struct rect inside = widget_panel(rect_take_top(area, rows + 3),
					  stopped ? STYLE_BAD : STYLE_WARNING, title);

	halt_draw_confirmation(rect_take_top(&inside, 1), status->confirmation);
	draw_wrapped(inside, STYLE_STRONG, status->message);
}
