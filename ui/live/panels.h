/* The parts that ui/live/dashboard.c lays out. */
#pragma once

#include "src/session/event_words.h"
#include "ui/live/dashboard.h"
#include "ui/widgets.h"

#define ZOOM_LEVELS 4

static inline double suds_or_nan(int suds)
{
	return suds == NO_SUDS ? NAN : (double)suds;
}

/* header.c */
void header_draw_title(struct rect line, const struct dashboard *dashboard);
void header_draw_state(struct rect line, const struct view *view);
void header_draw_timeline(struct rect rows, const struct view *view);

/* alerts.c: the most urgent thing that is wrong. */
struct alert {
	enum style style;
	char text[2 * DETAIL_SIZE]; /* "" when all is well */
};
struct alert alert_find(const struct dashboard *dashboard);
/* Takes its rows off the top of *area, as halt_draw does. */
void alert_draw(struct rect *area, const struct alert *alert, int min_rows);

/* halt.c: why the session is paused or stopped, and the way on. */
struct explanation {
	char text[2 * DETAIL_SIZE];
};
struct explanation halt_explain(const struct dashboard *dashboard);
void halt_draw_confirmation(struct rect line, enum confirmation confirmation);
void halt_draw(struct rect *area, const struct dashboard *dashboard);

/* gauges.c: takes its rows off the top of *area. */
void gauges_draw(struct rect *area, const struct view *view);
void gauges_draw_brief(struct rect line, const struct view *view);

/* health.c */
void health_draw(struct rect line, const struct dashboard *dashboard);

/* charts.c: of SUDs, or else of SCL. */
void charts_draw(struct rect area, const struct dashboard *dashboard, bool suds);

/* stimulus_panel.c */
int stimulus_panel_width(const struct view *view);
void stimulus_panel_draw(struct rect area, const struct dashboard *dashboard);

/* decisions.c: the latest step of this take of the phase that led to a decision, or NULL. */
const struct step *decisions_latest(const struct view *view);
/* The same, but NULL once a stop or a pause has come after it. */
const struct step *decisions_standing(const struct view *view);
/* The attribute that the decision changed, or -1 for a hold. */
int decision_attribute(const struct step *step);
void decisions_draw_latest(struct rect line, const struct view *view);
void decisions_draw_table(struct rect area, const struct view *view);
void decisions_draw_trust(struct rect area, const struct view *view);

/* log.c: `scrolled` counts rows back from the end. */
int log_rows(struct rect area, const struct view *view);
void log_draw(struct rect area, const struct view *view, int scrolled);
void log_draw_latest(struct rect line, const struct view *view);

/* preflight.c */
/* The names of the open checks that an override would waive, or "". */
struct event_words preflight_waivable_checks(const struct view *view);
void preflight_draw(struct rect area, const struct dashboard *dashboard);
void preflight_draw_cue_forms(struct rect *area, const struct dashboard *dashboard);

/* hand_over.c */
void hand_over_draw(struct rect area, const struct dashboard *dashboard);
