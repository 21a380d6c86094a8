#include "src/base/dots.h"
#include "src/base/text.h"
#include "src/eda/output.h"

#include <string.h>
#include <sys/param.h>

#define ROWS 12
#define MOST_COLUMNS 160
#define MARGIN 10 /* for the scale */
#define DOTS_HIGH (DOTS_DOWN * ROWS)

/* What the valid signal spans within one dot's width; NaN where there is none. */
struct span {
	double low_us, high_us;
};

struct plot {
	int columns;
	double duration_s, low_us, high_us;
	struct span spans[DOTS_ACROSS * MOST_COLUMNS];
	char marks[MOST_COLUMNS + 1];
};

static int dot_at(const struct plot *plot, int64_t time_ns)
{
	int dots = DOTS_ACROSS * plot->columns;

	return MIN((int)(clock_seconds(time_ns) / plot->duration_s * dots), dots - 1);
}

static void widen(struct span *span, double eda_us)
{
	span->low_us = fmin(span->low_us, eda_us);
	span->high_us = fmax(span->high_us, eda_us);
}

/* Joins two points, so that the line has no holes where it is steep or the samples are few. */
static void draw_line(struct plot *plot, const struct trace_point *from,
		      const struct trace_point *to)
{
	int first = dot_at(plot, from->time_ns), last = dot_at(plot, to->time_ns);
	double step_us = (to->eda_us - from->eda_us) / (last - first + 1);

	for (int dot = first; dot <= last; dot++) {
		widen(&plot->spans[dot], from->eda_us + step_us * (dot - first));
		widen(&plot->spans[dot], from->eda_us + step_us * (dot - first + 1));
	}
}

static void draw_trace(struct plot *plot, const struct trace *trace)
{
	struct span all = { NAN, NAN };

	for (int dot = 0; dot < DOTS_ACROSS * plot->columns; dot++)
		plot->spans[dot] = all;
	for (size_t i = 0; i < trace->count; i++) {
		const struct trace_point *point = &trace->points[i];

		if (point->fault != SIGNAL_GOOD) {
			plot->marks[dot_at(plot, point->time_ns) / DOTS_ACROSS] = 'x';
			continue;
		}

		bool joined = i && point[-1].fault == SIGNAL_GOOD && !point->after_gap;

		draw_line(plot, point - joined, point);
		widen(&all, point->eda_us);
	}
	/* Noise must not fill the height and look like a signal. */
	double padding_us = fmax(0.1 - (all.high_us - all.low_us), 0) / 2;

	plot->low_us = all.low_us - padding_us;
	plot->high_us = all.high_us + padding_us;
}

static double height_of(const struct plot *plot, double eda_us)
{
	return round((plot->high_us - eda_us) / (plot->high_us - plot->low_us) * (DOTS_HIGH - 1));
}

static uint8_t dots_in(const struct plot *plot, int column, int row)
{
	uint8_t dots = 0;

	for (int x = 0; x < DOTS_ACROSS; x++) {
		const struct span *span = &plot->spans[DOTS_ACROSS * column + x];
		double top = height_of(plot, span->high_us), bottom = height_of(plot, span->low_us);

		for (int y = 0; y < DOTS_DOWN; y++)
			if (top <= DOTS_DOWN * row + y && DOTS_DOWN * row + y <= bottom)
				dots |= dots_bit(x, y);
	}
	return dots;
}

static void write_row(FILE *out, const struct plot *plot, int row, bool unicode)
{
	double share = row == ROWS - 1 ? 1 : row ? (DOTS_DOWN * row + 1.5) / (DOTS_HIGH - 1) : 0;
	int end = plot->columns;

	if (row == 0 || row == ROWS / 2 || row == ROWS - 1)
		fprintf(out, "%*.2f %s", MARGIN - 2,
			plot->high_us - share * (plot->high_us - plot->low_us),
			unicode ? "┤" : "+");
	else
		fprintf(out, "%*s%s", MARGIN - 1, "", unicode ? "│" : "|");
	while (end && !dots_in(plot, end - 1, row))
		end--;
	for (int column = 0; column < end; column++) {
		uint8_t dots = dots_in(plot, column, row);

		if (unicode && dots)
			fprintf(out, "%lc", DOTS_BLANK + dots);
		else
			fputc(dots_ascii(dots), out);
	}
	fputc('\n', out);
}

/* The first of 1, 2, 5, 10, 20... that leaves room for its labels. */
static double tick_step_s(const struct plot *plot)
{
	double least_s = plot->duration_s * 10 / plot->columns;
	double decade = pow(10, floor(log10(least_s)));

	return decade * (least_s <= 2 * decade ? 2 : least_s <= 5 * decade ? 5 : 10);
}

static void write_time_axis(FILE *out, const struct plot *plot)
{
	char labels[MOST_COLUMNS + 32] = "";
	double step_s = tick_step_s(plot);

	for (int tick = 0;; tick++) {
		int column = (int)(tick * step_s / plot->duration_s * plot->columns);

		if (column + 8 > plot->columns)
			break;
		TEXT_APPEND(labels, "%*s%.7g", MAX(column - (int)strlen(labels), 0), "",
			    tick * step_s);
	}
	fprintf(out, "%*s%s s\n", MARGIN, "", labels);
}

void eda_write_plot(FILE *out, const struct eda_analysis *analysis, struct text_style style)
{
	struct plot plot = { .columns = MIN(MAX(style.columns - MARGIN - 1, 20), MOST_COLUMNS),
			     .duration_s = analysis->duration_s };

	memset(plot.marks, '-', plot.columns);
	draw_trace(&plot, &analysis->trace);
	for (size_t i = 0; i < analysis->scrs.count; i++)
		plot.marks[dot_at(&plot, analysis->scrs.items[i].peak_ns) / DOTS_ACROSS] = '^';
	fprintf(out, "%*s%s  %*s\n", MARGIN - 4, "", style.unicode ? "µS" : "uS", plot.columns,
		"^ response  x masked");
	for (int row = 0; row < ROWS; row++)
		write_row(out, &plot, row, style.unicode);
	fprintf(out, "%*s%s%s\n", MARGIN - 1, "", style.unicode ? "└" : "+", plot.marks);
	write_time_axis(out, &plot);
}
