/* The parts that screens share. They only draw. */
#pragma once

#include "ui/draw.h"

/* "spiderlab", then the title; `right` may be "". Takes the top row of *screen. */
void widget_title_bar(struct rect *screen, const char *title, const char *right);
/* A cleared box. Returns its inside, less a column of margin on each side. */
struct rect widget_panel(struct rect area, enum style frame, const char *title);
/* When the screen is smaller than this, says so on it and returns true. */
bool widget_too_small(struct rect screen, int columns, int rows);
/* Over the last row, since the keys that it lists are dead. */
void widget_no_focus(struct rect screen);
/* In the first column of `track`, and only when there are more rows than fit. */
void widget_scroll_bar(struct rect track, int first, int total);

/* Shares run from 0 to 1. NaN leaves the bar empty, or the mark out. */
void widget_gauge(struct rect line, enum style style, double share, double mark_share);

/* "2:05", or "1:02:05". */
struct clock_text {
	char text[24];
};
struct clock_text widget_clock(double seconds);
