/* The parts that ui/live/display.c lays out. */
#pragma once

#include "ui/live/display.h"
#include "ui/widgets.h"

#define ZOOM_LEVELS 4

/* header.c */
void header_draw_title(struct rect line, const struct display *display);
void header_draw_state(struct rect line, const struct view *view);
void header_draw_timeline(struct rect rows, const struct view *view);

/* alerts.c: the most urgent thing that is wrong. */
struct alert {
	enum style style;
	char text[2 * DETAIL_SIZE]; /* "" when all is well */
};
struct alert alert_find(const struct display *display);
void halt_draw_confirmation(struct rect line, enum confirmation confirmation);
/* These take their rows off the top of *area. */
void alert_draw(struct rect *area, const struct alert *alert, int min_rows);
void halt_draw(struct rect *area, const struct display *display);

/* readings.c */
void readings_draw_gauges(struct rect rows, const struct view *view);
void readings_draw_brief(struct rect line, const struct view *view);
void readings_draw_health(struct rect line, const struct display *display);

/* traces.c */
void traces_draw_scl(struct rect area, const struct display *display);
void traces_draw_suds(struct rect area, const struct display *display);

/* block.c */
int block_panel_width(const struct view *view);
void block_draw_spider(struct rect area, const struct display *display);
void block_draw_decision(struct rect line, const struct view *view);
void block_draw_decisions(struct rect area, const struct view *view);

/* log.c: `scrolled` counts rows back from the end. */
int log_rows(struct rect area, const struct view *view);
void log_draw(struct rect area, const struct view *view, int scrolled);
void log_draw_latest(struct rect line, const struct view *view);

/* stages.c */
void stages_draw_preflight(struct rect area, const struct display *display);
void stages_draw_hand_over(struct rect area, const struct display *display);
