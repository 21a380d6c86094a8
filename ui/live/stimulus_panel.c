/* The stimulus on show: a drawing, its attributes in words, and what each is learned to add. */
#include "agents/ratings.h"
#include "src/base/numbers.h"
#include "ui/live/panels.h"
#include "ui/stimulus.h"

#include <ctype.h>

#define FEAR_COLUMNS 10
#define MANUAL_COLUMNS 2
#define MIN_DRAWING_ROWS 4
/* The drawing is most of what the screen writes, and should not draw the eye from the gauges. */
#define SLOW_MOTION 2

static const struct step *learned_fears(const struct view *view)
{
	const struct step *step = decisions_latest(view);

	return step && !isnan(step->fear[0]) ? step : NULL;
}

int stimulus_panel_width(const struct view *view)
{
	return 4 + MAX(stimulus_words_width(&view->protocol->attributes), 22) +
	       (learned_fears(view) ? FEAR_COLUMNS : 0) +
	       (view_is_manual(view) ? 2 * MANUAL_COLUMNS : 0);
}

static void draw_fears(struct rect area, const struct step *step, int count, bool in_suds)
{
	double unit = in_suds ? SUDS_PER_LEVEL : 1;
	int decimals = in_suds ? 0 : 1;
	double greatest = 1;

	rect_take_left(&area, 1);
	for (int i = 0; i < count; i++)
		greatest = fmax(greatest, step->fear[i]);
	for (int i = 0; i < count; i++) {
		struct rect line = rect_row(area, i);

		if (area.width >= FEAR_COLUMNS + 4)
			draw_right(rect_take_right(&line, 5), STYLE_DIM, "±%.*f", decimals,
				   unit * step->fear_sd[i]);
		draw_right(rect_take_right(&line, 4), STYLE_PLAIN, "%.*f", decimals,
			   unit * clamp(step->fear[i], 0, MAX_LEVEL));
		widget_gauge(line, STYLE_TARGET, step->fear[i] / greatest, NAN);
	}
}

/* The chosen row, and the changes that wait for a step. */
static void draw_manual_changes(struct rect *area, const struct dashboard *dashboard)
{
	const struct status *status = &dashboard->view->status;
	struct rect pointer = rect_take_left(area, MANUAL_COLUMNS);
	struct rect waiting = rect_take_right(area, MANUAL_COLUMNS);

	if (!dashboard->replaying)
		draw_text(rect_row(pointer, dashboard->attribute), STYLE_KEY, "▶");
	for (int i = 0; i < area->height; i++)
		if (status->wish.values[i] != status->spider.values[i])
			draw_right(rect_row(waiting, i), STYLE_WARNING, "%+d",
				   status->wish.values[i] - status->spider.values[i]);
}

static void draw_words(struct rect *area, const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;
	const struct attributes *attributes = &view->protocol->attributes;
	const struct step *decided = decisions_standing(view), *fears = learned_fears(view);
	struct rect words = rect_take_bottom(area, attributes->count);
	bool current = decided && spider_equal(decided->next, view->status.spider);

	if (view_is_manual(view))
		draw_manual_changes(&words, dashboard);
	if (fears) {
		bool in_suds = view_block_steers_by_ratings(view);

		draw_right(rect_take_bottom(area, 1), STYLE_TARGET,
			   in_suds ? "learned: SUDs that each can add" : "learned fear");
		draw_fears(rect_take_right(&words, words.width - stimulus_words_width(attributes)),
			   fears, attributes->count, in_suds);
	}
	stimulus_draw_words(words, attributes, view->status.spider,
			    current ? decision_attribute(decided) : -1);
}

static void draw_relax(struct rect area, const struct view *view)
{
	struct rect inside = rect_centered(widget_panel(area, STYLE_FRAME, "Scene"), area.width, 3);

	if (view->status.confirmation == CONFIRMATION_OVERDUE) {
		draw_centered(inside, STYLE_BAD, "unknown");
		return;
	}
	draw_centered(rect_row(inside, 0), STYLE_GOOD, "~  ~  ~");
	draw_centered(rect_row(inside, 1), STYLE_GOOD, "~   relax   ~");
	draw_centered(rect_row(inside, 2), STYLE_GOOD, "~  ~  ~");
}

void stimulus_panel_draw(struct rect area, const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;
	const struct attributes *attributes = &view->protocol->attributes;
	char title[NAME_SIZE];

	if (!view->status.exposing) {
		draw_relax(area, view);
		return;
	}
	TEXT_SET(title, "%c%s", toupper(*view->protocol->stimulus), view->protocol->stimulus + 1);
	struct rect inside = widget_panel(area, STYLE_FRAME, title);

	draw_right(rect_inset(area, 1, 0), STYLE_DIM, " next in %.0f s ",
		   ceil(clock_seconds(view->status.step_left_ns)));
	draw_words(&inside, dashboard);
	if (inside.height >= MIN_DRAWING_ROWS)
		stimulus_draw(inside, attributes, view->status.spider,
			      dashboard->animation_ns / SLOW_MOTION);
}
