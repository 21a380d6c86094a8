#include "ui/chart.h"

#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "ui/widgets.h"

#include <math.h>

#define LABEL_COLUMNS 5
#define TIME_LABEL_COLUMNS 14

/* Points fall into cells by their place in time, so that the line keeps its shape as it scrolls. */
struct plot {
	const struct chart *chart;
	struct rect area;
	double per_cell;
	double origin; /* the index, perhaps negative, at the left edge */
	size_t first;
	double low, high;
	int units;		  /* the range is this many of a round number */
	int parts, rows_per_part; /* between the labels, from the last row up */
};

static double plot_x(const struct plot *plot, size_t index)
{
	return floor(((double)index - plot->origin) * DOTS_ACROSS / plot->per_cell);
}

/* A label's value is at the middle of its row. */
static double plot_y(const struct plot *plot, double value)
{
	double share = (value - plot->low) / (plot->high - plot->low);
	double rows = plot->area.height - 1 - share * plot->parts * plot->rows_per_part;

	return rows * DOTS_DOWN + (DOTS_DOWN - 1) / 2.0;
}

static void choose_window(struct plot *plot)
{
	const struct chart *chart = plot->chart;
	double before = round(chart->start_s / chart->interval_s);

	plot->per_cell = fmax(1, ceil((double)chart->span / plot->area.width));
	double end_cell = ceil((before + (double)chart->count) / plot->per_cell);
	double first_cell = fmax(floor(before / plot->per_cell), end_cell - plot->area.width);

	plot->origin = first_cell * plot->per_cell - before;
	plot->first = (size_t)fmax(plot->origin, 0);
}

/* The ends are round numbers, which also keeps the axis from moving with every point. */
static void choose_range(struct plot *plot)
{
	const struct chart *chart = plot->chart;
	double low = NAN, high = NAN;

	if (chart->top > 0) {
		plot->high = chart->top;
		plot->units = 20;
		return;
	}
	for (size_t i = plot->first; i < chart->count; i++) {
		low = fmin(low, fmin(chart->points[i].value, chart->points[i].target));
		high = fmax(high, fmax(chart->points[i].value, chart->points[i].target));
	}
	if (!isfinite(high - low))
		low = high = 0;
	double range = fmax(high - low, fmax(chart->min_range, 0.01 + fabs(high) * 1e-6));
	double margin = (range - (high - low)) / 2 + range / 50;
	double unit = round_step(range / 9.999); /* so that the range is under ten units */

	plot->low = fmax(floor((low - margin) / unit) * unit, low < 0 ? -INFINITY : 0);
	plot->high = ceil((high + margin) / unit) * unit;
	plot->units = (int)lround((plot->high - plot->low) / unit);
}

/* Whole units and whole rows make every label round and true. That is worth a spare row. */
static void choose_parts(struct plot *plot)
{
	int last_row = plot->area.height - 1, parts = MAX(last_row / 2, 1);

	while (plot->units % parts || last_row % parts > 1)
		parts--;
	plot->parts = parts;
	plot->rows_per_part = last_row / parts;
}

static void draw_value_axis(const struct plot *plot, struct rect axis)
{
	int last_row = axis.height - 1;
	double range = plot->high - plot->low;
	int decimals = range >= 50 || plot->high >= 1000 ? 0
		       : range < 1 && plot->high < 100	 ? 2
							 : 1;

	draw_fill(axis, STYLE_FRAME, " ");
	struct rect line = rect_take_right(&axis, 1);

	draw_fill(line, STYLE_FRAME, "│");
	for (int i = 0; i <= plot->parts && last_row > 0; i++) {
		int row = last_row - i * plot->rows_per_part;

		draw_right(rect_row(axis, row), STYLE_DIM, "%.*f", decimals,
			   plot->low + range * i / plot->parts);
		draw_text(rect_row(line, row), STYLE_FRAME, "┤");
	}
}

static struct rect from_point(const struct plot *plot, struct rect line, size_t index)
{
	rect_take_left(&line, (int)plot_x(plot, index) / DOTS_ACROSS);
	return line;
}

static void draw_times(const struct plot *plot, struct rect line)
{
	static const double spacings_s[] = { 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600 };
	double cell_s = plot->per_cell * plot->chart->interval_s;
	double left_s = plot->chart->start_s + plot->origin * plot->chart->interval_s;
	size_t choice = 0;

	while (choice + 1 < COUNT_OF(spacings_s) &&
	       spacings_s[choice] < TIME_LABEL_COLUMNS * cell_s)
		choice++;
	for (double tick = ceil(left_s / spacings_s[choice] - 1e-6);; tick++) {
		struct clock_text clock = widget_clock(tick * spacings_s[choice]);
		struct rect rest = line;

		rect_take_left(&rest, (int)((tick * spacings_s[choice] - left_s) / cell_s + 1e-6));
		if (rest.width < draw_width(clock.text))
			return;
		draw_text(rest, STYLE_DIM, "%s", clock.text);
	}
}

static void draw_marks(const struct plot *plot, struct rect line)
{
	for (size_t i = plot->first; i < plot->chart->count; i++) {
		char mark = plot->chart->points[i].mark;

		if (mark == '^' || mark == 'v')
			draw_text(from_point(plot, line, i), STYLE_RATING, mark == '^' ? "▲" : "▼");
		else if (mark)
			draw_text(from_point(plot, line, i), STYLE_STRONG, "%c", mark);
	}
}

static void draw_targets(const struct plot *plot)
{
	struct canvas canvas = canvas_new(plot->area.width, plot->area.height);

	for (size_t i = plot->first; i < plot->chart->count; i++) {
		double x = plot_x(plot, i), y = plot_y(plot, plot->chart->points[i].target);

		if (draw_has_unicode())
			canvas_dot(&canvas, x - fmod(x, DOTS_ACROSS), y);
		else if (!isnan(y))
			draw_text(from_point(plot, rect_row(plot->area, (int)lround(y) / DOTS_DOWN),
					     i),
				  STYLE_TARGET, "=");
	}
	draw_canvas(plot->area, STYLE_TARGET, &canvas);
}

static void draw_values(const struct plot *plot)
{
	struct canvas canvas = canvas_new(plot->area.width, plot->area.height);
	double last_x = 0, last_y = NAN;

	for (size_t i = plot->first; i < plot->chart->count; i++) {
		double x = plot_x(plot, i), y = plot_y(plot, plot->chart->points[i].value);

		if (isfinite(y) && isfinite(last_y))
			canvas_line(&canvas, last_x, last_y, x, y);
		else
			canvas_dot(&canvas, x, y);
		last_x = x;
		last_y = y;
	}
	draw_canvas(plot->area, STYLE_SIGNAL, &canvas);
}

void chart_draw(struct rect area, const struct chart *chart)
{
	if (area.width <= LABEL_COLUMNS + 1 || area.height < 2 || !(chart->interval_s > 0))
		return;
	struct rect times = rect_take_bottom(&area, area.height > 4);
	struct rect base = rect_take_bottom(&area, 1);
	struct rect axis = rect_take_left(&area, LABEL_COLUMNS + 1);
	struct plot plot = { .chart = chart, .area = area };

	choose_window(&plot);
	choose_range(&plot);
	choose_parts(&plot);
	draw_value_axis(&plot, axis);
	draw_right(rect_take_left(&base, axis.width), STYLE_FRAME, "└");
	draw_fill(base, STYLE_FRAME, "─");
	draw_marks(&plot, base);
	rect_take_left(&times, axis.width);
	draw_times(&plot, times);
	draw_targets(&plot);
	draw_values(&plot);
}
