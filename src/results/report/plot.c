#include "src/results/report/plot.h"

#include "src/base/numbers.h"

#include <ctype.h>
#include <sys/param.h>

/* report.css sets two narrow figures beside each other in the width of a wide one. */
#define WIDE 800
#define NARROW 390
#define FONT_SIZE 13
#define PADDING 6
#define RIGHT 16
#define NUMBERS_WIDTH 42
#define KEY_WIDTH 24

#define STROKE "fill='none' stroke='currentColor' stroke-linejoin='round' "
#define FILL "fill='currentColor' "

static const char *const marks[] = {
	[MARK_LINE] = STROKE "stroke-width='1.8' stroke-linecap='round'",
	[MARK_BOLD] = STROKE "stroke-width='3'",
	[MARK_FAINT] = STROKE "stroke-opacity='.28'",
	[MARK_DASHED] = STROKE "stroke-width='1.3' stroke-dasharray='5 4'",
	[MARK_GRID] = STROKE "stroke-opacity='.13'",
	[MARK_SOLID] = FILL,
	[MARK_PALE] = FILL "fill-opacity='.45'",
	[MARK_BAND] = FILL "fill-opacity='.22'",
	[MARK_SHADE] = FILL "fill-opacity='.09'",
	[MARK_FRAME] = FILL "fill-opacity='.04' stroke='currentColor' stroke-opacity='.5'",
};

static const char *const letterings[] = {
	[LETTERS_LEFT] = "",
	[LETTERS_CENTRED] = " text-anchor='middle'",
	[LETTERS_RIGHT] = " text-anchor='end'",
	[LETTERS_BOLD_LEFT] = " font-weight='bold'",
	[LETTERS_BOLD_CENTRED] = " font-weight='bold' text-anchor='middle'",
};

/* These stay apart for colour-blind readers. report.css has lighter ones for a dark page. */
static const char *const colours[COLOUR_COUNT] = {
	"#1668b0",
	"#c85d08",
	"#14876b",
	"#a1489c",
	"#86760c",
	"#c23b55",
	"#2b84a4",
	"#6a58c2",
	[COLOUR_PLAIN] = "#566274",
	[COLOUR_WARNING] = "#c4320a",
};

void range_include(struct range *range, double value)
{
	range->least = fmin(range->least, value);
	range->most = fmax(range->most, value);
}

bool series_has_values(const struct series *series, size_t first, size_t count)
{
	for (size_t i = first; i < MIN(first + count, series->count); i++)
		if (!isnan(series->items[i]))
			return true;
	return false;
}

static double share(struct range range, double value)
{
	return clamp((value - range.least) / (range.most - range.least), 0, 1);
}

static double across(const struct plot *plot, double x)
{
	return plot->left + share(plot->x, x) * (plot->width - plot->left - RIGHT);
}

static double down(const struct plot *plot, double y)
{
	return plot->top + (1 - share(plot->y, y)) * plot->height;
}

/* The reader's font is unknown, so these are the widths of a broad one, DejaVu Sans. */
static double letter_width(const char *letter, enum lettering lettering)
{
	unsigned char byte = *letter;
	double ems = (byte & 0xc0) == 0x80	    ? 0
		     : byte >= 0xe0		    ? 1.05
		     : strchr("mwMW%@", byte)	    ? 1
		     : strchr("ijlI .,:;'/", byte)  ? 0.33
		     : strchr("frt()-", byte)	    ? 0.42
		     : byte > 0x7f || isupper(byte) ? 0.76
		     : strchr("=<>+&#", byte)	    ? 0.84
						    : 0.64;

	return FONT_SIZE * ems * (lettering >= LETTERS_BOLD_LEFT ? 1.13 : 1);
}

static double text_width(const char *text, enum lettering lettering)
{
	double width = 0;

	for (; *text; text++)
		width += letter_width(text, lettering);
	return width;
}

/* The bytes of the first line. A word that is longer than a line is broken. */
static size_t line_size(const char *text, double width, enum lettering lettering)
{
	size_t size = 0, space = 0;

	for (; text[size] && text[size] != '\n'; size++) {
		double letter = letter_width(text + size, lettering);

		if (text[size] == ' ')
			space = size;
		width -= letter;
		if (width < 0 && letter > 0 && size > 0)
			return space ? space : size;
	}
	return size;
}

static const char *next_line(const char *text, size_t size)
{
	return text + size + (text[size] == ' ' || text[size] == '\n');
}

static int text_height(double width, enum lettering lettering, const char *text)
{
	int height = 0;

	for (; *text; text = next_line(text, line_size(text, width, lettering)))
		height += PLOT_LINE_HEIGHT;
	return height;
}

int plot_text(const struct plot *plot, double x, int top, double width, enum lettering lettering,
	      const char *text)
{
	int height = 0;

	for (size_t size; *text; text = next_line(text, size)) {
		size = line_size(text, width, lettering);

		char *line = xasprintf("%.*s", (int)size, text);
		height += PLOT_LINE_HEIGHT;
		fprintf(plot->out, "<text x='%ld' y='%d'%s>", lround(x), top + height - 4,
			letterings[lettering]);
		markup_write(plot->out, "%s</text>", line);
		free(line);
	}
	return height;
}

void plot_path(const struct plot *plot, enum mark mark, const char *path, ...)
{
	va_list values;

	fprintf(plot->out, "<path %s d='", marks[mark]);
	va_start(values, path);
	markup_write_list(plot->out, path, &values);
	va_end(values);
	fputs("'/>", plot->out);
}

void plot_begin_colour(const struct plot *plot, enum colour colour)
{
	fprintf(plot->out, "<g class='c%d' color='%s'>", colour, colours[colour]);
}

void plot_end_colour(const struct plot *plot)
{
	fputs("</g>\n", plot->out);
}

void plot_key(struct plot *plot, enum colour colour, enum mark mark, const char *text)
{
	double room = plot->width - 2 * PADDING - KEY_WIDTH;
	double width = KEY_WIDTH + text_width(text, LETTERS_LEFT);

	if (!plot->key_end || plot->key_end + width > plot->width - PADDING) {
		plot->key_end = PADDING;
		plot->top = plot->bottom + 3;
	}
	plot_begin_colour(plot, colour);
	plot_path(plot, mark, mark < MARK_SOLID ? "M%.0f %dh18" : "M%.0f %dv-6h18v12h-18z",
		  plot->key_end, plot->top + PLOT_LINE_HEIGHT / 2);
	plot_end_colour(plot);
	plot->bottom = plot->top + plot_text(plot, plot->key_end + KEY_WIDTH, plot->top, room,
					     LETTERS_LEFT, text);
	plot->key_end += width + 14;
}

/* Places the data under all that is drawn so far, and right of the y title and its labels. */
static void place_data(struct plot *plot, double labels_width)
{
	plot->top = plot->bottom + PLOT_LINE_HEIGHT + PADDING;
	plot->bottom = plot->top + plot->height + PADDING;
	fputs("<g transform='rotate(-90)'>", plot->out);
	plot->left = PADDING + (int)labels_width +
		     plot_text(plot, -plot->top - plot->height / 2.0, PADDING,
			       plot->height + 2 * PLOT_LINE_HEIGHT, LETTERS_CENTRED, plot->y_title);
	fputs("</g>", plot->out);
	if (plot->width == WIDE)
		plot->left = MAX(plot->left, plot->margin);
}

static void write_y_label(const struct plot *plot, double y, double width, const char *text)
{
	plot_text(plot, plot->left - PADDING,
		  (int)down(plot, y) - text_height(width, LETTERS_RIGHT, text) / 2, width,
		  LETTERS_RIGHT, text);
}

void plot_y_axis(struct plot *plot)
{
	if (isnan(plot->y.least))
		plot->y.least = plot->y.most = 0;
	if (plot->y.most - plot->y.least < 1e-3)
		plot->y.most = plot->y.least + 1;

	double step = round_step((plot->y.most - plot->y.least) / (plot->height < 200 ? 5 : 7));
	long long first = llround(floor(plot->y.least / step + 1e-9));
	long long last = llround(ceil(plot->y.most / step - 1e-9));
	double widest = NUMBERS_WIDTH;
	char text[32];

	for (long long tick = first; tick <= last; tick++) {
		TEXT_SET(text, "%g", (double)tick * step);
		widest = fmax(widest, text_width(text, LETTERS_RIGHT) + 2 * PADDING);
	}
	plot->y = (struct range){ (double)first * step, (double)last * step };
	place_data(plot, widest);
	for (long long tick = first; tick <= last; tick++) {
		double y = (double)tick * step;

		TEXT_SET(text, "%g", y);
		plot_stroke(plot, plot->x, (struct range){ y, y },
			    tick == first ? MARK_FAINT : MARK_GRID);
		write_y_label(plot, y, INFINITY, text);
	}
}

void plot_rows(struct plot *plot, const char *const *labels, int count)
{
	double width = 0;
	int row_height = 0;

	for (int i = 0; i < count; i++)
		width = fmax(width,
			     fmin(text_width(labels[i], LETTERS_RIGHT) + 1, plot->width / 3.0));
	for (int i = 0; i < count; i++)
		row_height = MAX(row_height, text_height(width, LETTERS_RIGHT, labels[i]));
	plot->height = MAX(count * (row_height + 4), 3 * PLOT_LINE_HEIGHT);
	plot->y = (struct range){ count, 0 };
	place_data(plot, width + 2 * PADDING);
	for (int i = 0; i < count; i++)
		write_y_label(plot, i + 0.5, width, labels[i]);
}

static double stretch_width(const struct plot *plot, struct range x)
{
	return (x.most - x.least) / (plot->x.most - plot->x.least) *
	       (plot->width - plot->left - RIGHT);
}

void plot_x_label(struct plot *plot, struct range x, int top, const char *text)
{
	int height = plot_text(plot, across(plot, (x.least + x.most) / 2), top,
			       stretch_width(plot, x), LETTERS_CENTRED, text);

	plot->bottom = MAX(plot->bottom, top + height);
}

bool plot_has_targets(enum trace_id trace, const char *condition)
{
	return trace == TRACE_SUDS || !condition_uses_ratings(condition);
}

void plot_target(const struct plot *plot, struct range x, enum trace_id trace,
		 const struct protocol *protocol, struct cell cell)
{
	double goal = trace_goal(trace, protocol, cell);
	char texts[3][32];

	plot_stroke(plot, x, (struct range){ goal, goal }, MARK_DASHED);
	TEXT_SET(texts[0], "Target %d (SUDs %g)", cell.target, goal);
	TEXT_SET(texts[1], "Target %d", cell.target);
	TEXT_SET(texts[2], "%d", cell.target);
	for (size_t i = trace == TRACE_SUDS ? 0 : 1; i < COUNT_OF(texts); i++)
		if (text_width(texts[i], LETTERS_CENTRED) <= stretch_width(plot, x)) {
			plot_text(plot, across(plot, (x.least + x.most) / 2),
				  plot->top - PLOT_LINE_HEIGHT - 1, INFINITY, LETTERS_CENTRED,
				  texts[i]);
			return;
		}
}

void plot_x_axis(struct plot *plot, int unit)
{
	double ticks = stretch_width(plot, plot->x) / 40;
	int step = unit * (int)round_step(fmax(1, plot->x.most / unit / ticks)), top = plot->bottom;

	for (int x = 0; x <= plot->x.most; x += step) {
		char text[32];

		TEXT_SET(text, "%d", x / unit);
		plot_path(plot, MARK_FAINT, "M%.1f %dv4", across(plot, x), top - PADDING);
		plot_x_label(plot, (struct range){ x - step, x + step }, top, text);
	}
}

void plot_time_axis(struct plot *plot)
{
	bool minutes = plot->x.most > 180;

	plot->x_title = minutes ? "Time (minutes)" : "Time (seconds)";
	plot_x_axis(plot, minutes ? 60 : 1);
}

void plot_box(const struct plot *plot, struct range x, struct range y, enum mark mark)
{
	plot_path(plot, mark, "M%.1f %.1fH%.1fV%.1fH%.1fZ", across(plot, x.least),
		  down(plot, y.least), across(plot, x.most), down(plot, y.most),
		  across(plot, x.least));
}

void plot_bars(const struct plot *plot, struct range x, const double *shares, int count)
{
	double left = across(plot, x.least), width = fmax(0.5, across(plot, x.most) - left - 1);
	double row_height = (double)plot->height / count;

	fputs("<path d='", plot->out);
	for (int i = 0; i < count; i++)
		markup_write(plot->out, "M%.1f %.0fh%.1fv%.0fh%.1fz", left, down(plot, i + 0.9),
			     width, -row_height * (0.07 + 0.7 * shares[i]), -width);
	fputs("' " FILL "/>", plot->out);
}

void plot_stroke(const struct plot *plot, struct range x, struct range y, enum mark mark)
{
	if (!isnan(y.least + y.most + x.least + x.most))
		plot_path(plot, mark, "M%.1f %.1fL%.1f %.1f", across(plot, x.least),
			  down(plot, y.least), across(plot, x.most), down(plot, y.most));
}

void plot_dot(const struct plot *plot, double x, double y, enum mark mark)
{
	if (isnan(x + y))
		return;
	fprintf(plot->out, "<circle %s", marks[mark]);
	markup_write(plot->out, " cx='%.1f' cy='%.1f' r='%g'/>", across(plot, x), down(plot, y),
		     mark == MARK_SOLID ? 5 : 2.6);
}

/*
 * From second `first` to `last`, in either direction. These are most of the page, so a point is
 * written only where the line has moved by a pixel, or is about to.
 */
static void write_points(const struct plot *plot, const struct series *series, size_t first,
			 size_t last)
{
	double x_before = INFINITY, y_before = INFINITY;
	size_t onward = first < last ? 1 : -1;

	for (size_t i = first;; i += onward) {
		double x = across(plot, (double)i + 0.5), y = down(plot, series->items[i]);

		if (i != last && fabs(x - x_before) < plot->grain)
			continue;
		if (i == last || fabs(y - y_before) > 1 ||
		    (fabs(x - x_before) > 3 &&
		     fabs(down(plot, series->items[i + onward]) - y_before) > 1))
			markup_write(plot->out, "%.1f %.1f ", x_before = x, y_before = y);
		if (i == last)
			return;
	}
}

void plot_series(const struct plot *plot, const struct series *series, const struct series *low,
		 struct range x)
{
	size_t limit = MIN(series->count, (size_t)x.most);

	fprintf(plot->out, "<path %s d='", marks[low ? MARK_BAND : MARK_LINE]);
	for (size_t first = (size_t)x.least, end; first < limit; first = end + 1) {
		for (end = first; end < limit && !isnan(series->items[end]);)
			end++;
		if (end == first)
			continue;
		putc('M', plot->out);
		write_points(plot, series, first, end - 1);
		if (low)
			write_points(plot, low, end - 1, first);
		else if (end == first + 1)
			fputs("h0", plot->out);
	}
	fputs("'/>\n", plot->out);
}

static void draw_body(struct plot *plot)
{
	double room = plot->width - 2 * PADDING;

	plot->bottom =
		PADDING + plot_text(plot, PADDING, PADDING, room, LETTERS_BOLD_LEFT, plot->title);
	plot->draw(plot);
	if (plot->x_title)
		plot_x_label(plot, plot->x, plot->bottom + 3, plot->x_title);
	fputs("<g fill-opacity='.75'>", plot->out);
	plot->bottom += PADDING + plot_text(plot, PADDING, plot->bottom + PADDING, room,
					    LETTERS_LEFT, plot->caption);
	fputs("</g>", plot->out);
	if (strstr(plot->title, STAND_IN_MARK) ||
	    (plot->y_title && strstr(plot->y_title, STAND_IN_MARK)))
		plot->bottom += PADDING + plot_text(plot, PADDING, plot->bottom + PADDING, room,
						    LETTERS_LEFT, STAND_IN_NOTE);
	if (plot->page->dataset->dry_run) {
		plot_begin_colour(plot, COLOUR_WARNING);
		fputs("<g " FILL ">", plot->out);
		plot->bottom += plot_text(plot, plot->width - PADDING, plot->bottom, room,
					  LETTERS_RIGHT, "DRY RUN");
		fputs("</g>", plot->out);
		plot_end_colour(plot);
	}
}

/* Its height is known only once it is drawn. The caller frees the text. */
static char *draw_svg(struct plot plot, int width)
{
	char *body, *svg;
	size_t size;

	plot.width = width;
	plot.out = xopen_memstream(&body, &size);
	draw_body(&plot);
	fclose(plot.out);

	FILE *out = xopen_memstream(&svg, &size);
	int height = plot.bottom + PADDING;

	markup_write(out,
		     "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
		     "viewBox='0 0 %d %d' role='img' color='#1d2430' font-size='%d' "
		     "font-family='Helvetica, Arial, sans-serif'><title>%s</title><desc>%s</desc>"
		     "<rect class='paper' width='%d' height='%d' fill='#fff'/>",
		     width, height, width, height, FONT_SIZE, plot.title, plot.caption, width,
		     height);
	fprintf(out, "<g " FILL ">\n%s</g></svg>\n", body);
	fclose(out);
	free(body);
	return svg;
}

/* The link holds the whole file, so the page needs no script to save it. */
static void write_save_link(FILE *out, const char *file_name, const char *svg)
{
	markup_write(out, "<a class='save' download='%s' href=\"data:image/svg+xml,", file_name);
	while (*svg) {
		size_t plain = strcspn(svg, "#%&<>\"\n");

		svg += fwrite(svg, 1, plain, out);
		if (*svg)
			markup_write(out, "%%%x", *svg++);
	}
	fputs("\">Save as an image file</a>", out);
}

static void write_figure(struct plot plot, const char *file_name, const char *svg)
{
	FILE *out = plot.page->out;

	fprintf(out, "<figure%s>%s", plot.wide ? " class='wide'" : "", svg);
	if (plot.wide) {
		char *narrow = draw_svg(plot, NARROW);

		fputs(narrow, out);
		free(narrow);
	}
	fputs("<figcaption>", out);
	write_save_link(out, file_name, svg);
	fputs("</figcaption></figure>\n", out);
}

void plot_show(struct plot plot)
{
	int visit = plot.page->dataset->visit;
	char name[LABEL_SIZE], title[2 * LABEL_SIZE];

	TEXT_SET(name, visit ? "%s.visit-%d" : "%s", plot.name, visit);
	TEXT_SET(title, visit ? "%s, at visit %d" : "%s", plot.title, visit);
	plot.title = title;

	char *svg = draw_svg(plot, plot.wide ? WIDE : NARROW);
	const char *file_name = page_add_figure(plot.page, name, svg);

	if (plot.page->out)
		write_figure(plot, file_name, svg);
	free(svg);
}
