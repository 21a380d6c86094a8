#include "ui/live/panels.h"

#include <ctype.h>

#define GOES_ON "The session goes on without it."
#define ASK_ALOUD "Ask aloud, from 0 to 100. Type the number, then Enter."
#define HEART_ALERT_S 10

static bool is_under_way(const struct view *view)
{
	return view->status.state == STATE_RUNNING || view_is_halted(view);
}

static void describe_alarm(const struct view *view, struct alert *alert)
{
	const struct status *status = &view->status;
	const char *stimulus = view->protocol->stimulus;

	TEXT_SET(alert->text, "SUDs ARE AT %d", status->suds);
	if (status->exposing && status->alarm_overruled)
		TEXT_APPEND(alert->text, ": the alarm is overruled, so the %s does not step down",
			    stimulus);
	else if (status->exposing && spider_equal(status->spider, (struct spider){ 0 }))
		TEXT_APPEND(alert->text, ": the %s is at its mildest, and will not rise", stimulus);
	else if (status->exposing)
		TEXT_APPEND(alert->text, ": the %s is stepping down", stimulus);
	TEXT_APPEND(alert->text, "\nCheck on the participant. Ctrl-C stops.");
}

static void find_danger(const struct view *view, struct alert *alert)
{
	const struct status *status = &view->status;

	if (status->confirmation == CONFIRMATION_OVERDUE && !status->exposing)
		TEXT_SET(alert->text, "TAKE THE HEADSET OFF\n"
				      "The VR app has not confirmed the relax scene.");
	else if (status->suds_alarm)
		describe_alarm(view, alert);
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
		TEXT_SET(alert->text, "The VR app has not confirmed what it shows\n"
				      "Ask what the participant sees. Ctrl-C stops.");
	else if (!view->health.sensor.good && *view->health.sensor.detail)
		TEXT_SET(alert->text, "Sensor: %s", view->health.sensor.detail);
	else if (signal->fault != SIGNAL_GOOD)
		TEXT_SET(alert->text, "Bad signal: %s\n%c%s.", fault->description,
			 toupper(*fault->mend), fault->mend + 1);
	else if (!view->health.host.good)
		TEXT_SET(alert->text, "VR app: %s", view->health.host.detail);
	else if (signal->stuck_warning)
		TEXT_SET(alert->text,
			 "The sensor keeps repeating one value\nCheck the electrodes.");
}

/* One comes near the end of every step. */
static bool invitations_go_unanswered(const struct view *view)
{
	return view->protocol->invite_ns && view->status.exposing && view->status.suds != NO_SUDS &&
	       view_rating_age_ns(view) > 3 * view->protocol->step_ns;
}

/* The gauge shows a moment's noise. An alert for each would teach the operator to ignore alerts. */
static bool heart_is_lost(const struct view *view)
{
	size_t count = view->history.seconds.count;

	for (size_t back = 1; back <= HEART_ALERT_S; back++)
		if (back > count || !isnan(view->history.seconds.items[count - back].heart_bpm))
			return false;
	return view_heart_trouble(view);
}

static bool is_lost(const struct device_health *equipment)
{
	return !equipment->good && *equipment->detail;
}

static void find_advice(const struct view *view, struct alert *alert)
{
	const struct status *status = &view->status;
	bool resting = status->state == STATE_RUNNING && !status->exposing;

	if (view_alarm_lingers(view))
		TEXT_SET(alert->text,
			 "Their last rating was %d\nAsk how they are, and type the number%s.",
			 status->last_suds, resting ? ", or pause with p" : "");
	else if (status->exposing && status->rating_awaited && status->suds == NO_SUDS)
		TEXT_SET(alert->text, "No rating yet: the %s will not rise without one\n" ASK_ALOUD,
			 view->protocol->stimulus);
	else if (status->exposing && status->rating_awaited)
		TEXT_SET(
			alert->text,
			"The rating is out of date: the %s will not rise without a new one\n" ASK_ALOUD,
			view->protocol->stimulus);
	else if (status->exposing && status->out_of_reach)
		TEXT_SET(
			alert->text,
			"The target is out of this person's reach\n"
			"Their skin responds too little. Pause, and lower the top of the scale with x.");
	else if (invitations_go_unanswered(view))
		TEXT_SET(alert->text, "No new rating for %s\n" ASK_ALOUD,
			 widget_clock(clock_seconds(view_rating_age_ns(view))).text);
	else if (heart_is_lost(view))
		TEXT_SET(alert->text, "Heart: %s\n" GOES_ON, view_heart_trouble(view));
	else if (is_lost(&view->health.trigger))
		TEXT_SET(alert->text, "Trigger box: %s\n" GOES_ON, view->health.trigger.detail);
	else if (is_lost(&view->health.lsl))
		TEXT_SET(alert->text, "Lab Streaming Layer: %s\n" GOES_ON, view->health.lsl.detail);
}

/* Preflight lists its own faults, and once the phases are over the devices may be put away. */
struct alert alert_find(const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;
	struct alert alert = { .style = STYLE_ALARM };

	if (dashboard->silent_ns)
		TEXT_SET(
			alert.text,
			"%sThe background process has said nothing for %.0f s, so all that is shown here is old.",
			is_under_way(view) ? "TAKE THE HEADSET OFF\n" : "",
			clock_seconds(dashboard->silent_ns));
	else
		find_danger(view, &alert);
	if (*alert.text || !is_under_way(view))
		return alert;
	alert.style = STYLE_WARNING_BANNER;
	find_fault(view, &alert);
	if (!*alert.text)
		find_advice(view, &alert);
	return alert;
}

void alert_draw(struct rect *area, const struct alert *alert, int min_rows)
{
	int margin = area->width > 40;
	int height = draw_height(alert->text, area->width - 2 * margin);
	struct rect rows = rect_take_top(area, MAX(min_rows, height));

	draw_fill(rows, alert->style, " ");
	draw_wrapped(rect_inset(rows, margin, 0), alert->style, alert->text);
}
