#include "ui/widgets.h"

#include "src/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void widget_title_bar(struct rect *screen, const char *title, const char *right)
{
	struct rect line = rect_take_top(screen, 1);

	draw_fill(line, STYLE_BAR, " ");
	line = rect_inset(line, 1, 0);
	draw_next(&line, STYLE_BAR, "spiderlab%s%s ", *title ? " · " : "", title);
	draw_right(line, STYLE_BAR, "%s", right);
}

static void draw_edge(struct rect line, enum style style, const char *left, const char *right)
{
	draw_fill(line, style, "─");
	draw_text(line, style, "%s", left);
	draw_right(line, style, "%s", right);
}

struct rect widget_panel(struct rect area, enum style frame, const char *title)
{
	struct rect top = rect_take_top(&area, 1);

	draw_edge(top, frame, "┌", "┐");
	draw_edge(rect_take_bottom(&area, 1), frame, "└", "┘");
	draw_fill(rect_take_left(&area, 1), frame, "│");
	draw_fill(rect_take_right(&area, 1), frame, "│");
	draw_fill(area, STYLE_PLAIN, " ");
	if (title && *title)
		draw_text(rect_inset(top, 1, 0), frame == STYLE_FRAME ? STYLE_HEADING : frame,
			  " %s ", title);
	return rect_inset(area, 1, 0);
}

bool widget_too_small(struct rect screen, int columns, int rows)
{
	if (screen.width >= columns && screen.height >= rows)
		return false;
	draw_paragraph(&screen, STYLE_WARNING, "Window too small");
	draw_paragraph(&screen, STYLE_PLAIN, "Make it at least %d by %d.", columns, rows);
	return true;
}

void widget_no_focus(struct rect screen)
{
	const char *full = " NO KEYBOARD FOCUS: the stop key will not work. Click this window.";
	struct rect line = rect_take_bottom(&screen, 1);

	draw_fill(line, STYLE_ALARM, " ");
	draw_text(line, STYLE_ALARM, "%s",
		  draw_width(full) <= line.width ? full : "NO FOCUS, NO STOP");
}

void widget_scroll_bar(struct rect track, int first, int total)
{
	if (total <= track.height)
		return;
	int length = MAX(1, track.height * track.height / total);

	track = rect_take_left(&track, 1);
	draw_fill(track, STYLE_FRAME, "│");
	rect_take_top(&track, (track.height - length) * first / (total - track.height));
	draw_fill(rect_take_top(&track, length), STYLE_KEY, "█");
}

void widget_gauge(struct rect line, enum style style, double share, double mark_share)
{
	struct rect bar = line = rect_row(line, 0);

	if (!isnan(share))
		draw_fill(rect_take_left(&bar, (int)lround(fmin(fmax(share, 0), 1) * line.width)),
			  style, "■");
	draw_fill(bar, STYLE_FRAME, draw_has_unicode() ? "·" : ".");
	if (isnan(mark_share))
		return;
	rect_take_left(&line, (int)lround(fmin(fmax(mark_share, 0), 1) * line.width) - 1);
	draw_text(line, STYLE_WARNING, "┃");
}

struct clock_text widget_clock(double seconds)
{
	long whole = isfinite(seconds) ? labs((long)floor(seconds)) : 0;
	const char *sign = seconds < 0 ? "-" : "";
	struct clock_text clock;

	if (whole < 3600)
		TEXT_SET(clock.text, "%s%ld:%02ld", sign, whole / 60, whole % 60);
	else
		TEXT_SET(clock.text, "%s%ld:%02ld:%02ld", sign, whole / 3600, whole / 60 % 60,
			 whole % 60);
	return clock;
}
