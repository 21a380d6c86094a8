/*
 * The report's figures, drawn in the data's own units. Each is an SVG that carries all of its own
 * looks, so it is the same in the page, saved from it, or in a word processor.
 */
#pragma once

#include "src/results/report/page.h"

#include <math.h>

#define PLOT_LINE_HEIGHT 16

struct range {
	double least, most;
};

/* A range starts as NO_RANGE, and NaN leaves it alone. */
#define NO_RANGE ((struct range){ NAN, NAN })
void range_include(struct range *range, double value);

bool series_has_values(const struct series *series, size_t first, size_t count);

enum mark {
	MARK_LINE,
	MARK_BOLD,
	MARK_FAINT,
	MARK_DASHED,
	MARK_GRID,
	MARK_SOLID,
	MARK_PALE,
	MARK_BAND,
	MARK_SHADE,
	MARK_FRAME,
};

enum lettering {
	LETTERS_LEFT,
	LETTERS_CENTRED,
	LETTERS_RIGHT,
	LETTERS_BOLD_LEFT,
	LETTERS_BOLD_CENTRED,
};

struct plot {
	const struct page *page;
	/* It is called once for each width that the figure comes in, on a new copy of the plot. */
	void (*draw)(struct plot *plot);
	const void *subject;
	const char *name; /* of its file */
	const char *title, *caption, *x_title, *y_title;
	bool wide;  /* it takes the page's width, and is drawn again for a phone */
	int height; /* of the data, in pixels */
	int margin; /* the least on the left of a wide one, so that several line up */
	int grain;  /* the least pixels across between the points of a series; 0 keeps every peak */
	struct range x, y;

	/* In pixels, while it is drawn. */
	FILE *out;
	int width, left, top, bottom;
	double key_end;
};

/* Puts it in the page, with a link that saves it, and in the folder of figures. */
void plot_show(struct plot plot);

/* A figure is drawn in this order: the keys of its legend, its y axis, and then the rest. */
void plot_key(struct plot *plot, enum colour colour, enum mark mark, const char *text);
/* Widens the y range to round numbers. */
void plot_y_axis(struct plot *plot);
/* In place of that: a row for each label, from y = 0 at the top. */
void plot_rows(struct plot *plot, const char *const *labels, int count);
/* For an x from 0. It is numbered in whole `unit`s. */
void plot_x_axis(struct plot *plot, int unit);
/* For an x in seconds. It sets the axis's title. */
void plot_time_axis(struct plot *plot);
/* Centred under the stretch of x and wrapped to it, from `top`, in pixels. */
void plot_x_label(struct plot *plot, struct range x, int top, const char *text);
/* A method that steers by ratings has no target for the skin. */
bool plot_has_targets(enum trace_id trace, const char *condition);
/* Its dashed line and, just above the data, its name in as many words as fit. */
void plot_target(const struct plot *plot, struct range x, enum trace_id trace,
		 const struct protocol *protocol, struct cell cell);

void plot_box(const struct plot *plot, struct range x, struct range y, enum mark mark);
/* A bar in each of the rows, which fills that share of its height. */
void plot_bars(const struct plot *plot, struct range x, const double *shares, int count);
void plot_stroke(const struct plot *plot, struct range x, struct range y, enum mark mark);
/* MARK_SOLID is larger than the rest. */
void plot_dot(const struct plot *plot, double x, double y, enum mark mark);
/*
 * Draws the values at the seconds in `x`, and breaks at a missing one. With a `low`, each run
 * returns along that, which makes a band.
 */
void plot_series(const struct plot *plot, const struct series *series, const struct series *low,
		 struct range x);

/* What is drawn between these takes the colour. */
void plot_begin_colour(const struct plot *plot, enum colour colour);
void plot_end_colour(const struct plot *plot);

/* For a diagram, in pixels. Text is wrapped to `width`, and its height is returned. */
int plot_text(const struct plot *plot, double x, int top, double width, enum lettering lettering,
	      const char *text);
void plot_path(const struct plot *plot, enum mark mark, const char *path, ...) PRINTF_LIKE(3);
