#include "ui/live/panels.h"

static const char *const cause_titles[CAUSE_COUNT] = {
	[CAUSE_NONE] = "",
	[CAUSE_OPERATOR] = " by the operator",
	[CAUSE_PARTICIPANT] = " by the participant",
	[CAUSE_LEVEL_LIMIT] = " at the level limit",
	[CAUSE_SUDS_LIMIT] = " at the SUDs limit",
	[CAUSE_SIGNAL] = " for a bad signal",
	[CAUSE_HOST] = " for the VR app",
	[CAUSE_UNWATCHED] = " because nobody was watching",
	[CAUSE_DISK] = " for the recording",
	[CAUSE_BASELINE] = " for the baseline or scale",
	[CAUSE_SHUTDOWN] = " because spiderlab is closing",
	[CAUSE_INTERLUDE] = " until you are ready",
	[CAUSE_BARRED] = " because a stop ruled out every spider",
	[CAUSE_AGENT] = " for the lab's own method",
};

/* Says that the cause of the pause has gone, or is NULL while it lasts. */
static const char *recovery(const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;
	const struct status *status = &view->status;

	if (status->state != STATE_PAUSED)
		return NULL;
	if (status->cause == CAUSE_HOST && view->health.host.good &&
	    status->confirmation == CONFIRMED)
		return "The VR app is back.";
	if (status->cause == CAUSE_SIGNAL && view->health.sensor.good &&
	    status->signal.fault == SIGNAL_GOOD)
		return "The signal is good at the moment. See that the leads are firm, and take a new baseline if the electrodes were moved.";
	if (status->cause == CAUSE_DISK && view->health.disk.good)
		return "The recording is being saved again.";
	if (status->cause == CAUSE_LEVEL_LIMIT && status->level < view->protocol->stop.level)
		return "The level is below its limit again.";
	if (status->cause == CAUSE_BARRED && !status->all_barred)
		return "The spiders are allowed again.";
	if (status->cause == CAUSE_UNWATCHED && dashboard->watching)
		return "It paused because no spider is shown unless someone watches. This console is watching now.";
	return NULL;
}

struct explanation halt_explain(const struct dashboard *dashboard)
{
	const struct status *status = &dashboard->view->status;
	const char *recovered = recovery(dashboard),
		   *stimulus = dashboard->view->protocol->stimulus;
	struct explanation why;

	if (recovered)
		TEXT_SET(why.text, "%s Ask how the participant is, then resume.", recovered);
	else if (status->cause == CAUSE_UNWATCHED && dashboard->key_wanted)
		TEXT_SET(
			why.text,
			"No key was pressed, and this terminal cannot prove that a person sees it. Press Tab if you are there.");
	else
		TEXT_SET(why.text, "%s", status->message);
	if (view_alarm_lingers(dashboard->view))
		TEXT_APPEND(why.text, "\nTheir last rating was %d.", status->last_suds);
	if (dashboard->replaying)
		return why;
	if (status->all_barred)
		TEXT_APPEND(
			why.text,
			"\nTo go on: press i, give a reason and confirm; then r resumes. Or e ends.");
	else if (status->barring)
		TEXT_APPEND(
			why.text,
			"\nRuled out: any %s at least as strong as the stop's in every attribute. One attribute can still go higher if another is lower. i allows them again.",
			stimulus);
	return why;
}

void halt_draw_confirmation(struct rect line, enum confirmation confirmation)
{
	static const struct {
		enum style style;
		const char *brief, *full;
	} words[] = {
		[CONFIRMED] = { STYLE_GOOD, "✓ relax confirmed",
				"✓ The VR app confirmed the relax scene." },
		[CONFIRMATION_AWAITED] = { STYLE_WARNING, "… relax awaited",
					   "… Waiting for the VR app to confirm the relax scene." },
		[CONFIRMATION_OVERDUE] = { STYLE_BAD, "✗ relax unconfirmed",
					   "✗ The relax scene is not confirmed: take the headset off." },
	};
	bool fits = draw_width(words[confirmation].full) <= line.width;

	draw_text(line, words[confirmation].style, "%s",
		  fits ? words[confirmation].full : words[confirmation].brief);
}

void halt_draw(struct rect *area, const struct dashboard *dashboard)
{
	const struct status *status = &dashboard->view->status;
	bool stopped = status->state == STATE_STOPPED;
	struct explanation why = halt_explain(dashboard);
	int rows = draw_height(why.text, area->width - 4);
	char title[64];

	TEXT_SET(title, "%s%s", stopped ? "Stopped" : "Paused", cause_titles[status->cause]);
	struct rect inside = widget_panel(rect_take_top(area, rows + 3),
					  stopped ? STYLE_BAD : STYLE_WARNING, title);

	halt_draw_confirmation(rect_take_top(&inside, 1), status->confirmation);
	draw_wrapped(inside, STYLE_STRONG, why.text);
}
