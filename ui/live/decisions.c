/* What the agent decided, and why. */
#include "ui/live/panels.h"

#define CELL_COLUMNS 7

const struct step *decisions_latest(const struct view *view)
{
	for (size_t i = view->history.steps.count; i-- > 0;) {
		const struct step *step = &view->history.steps.items[i];

		if (step->phase != view->status.phase || step->take != view->status.take)
			break;
		if (step->decided)
			return step;
	}
	return NULL;
}

const struct step *decisions_standing(const struct view *view)
{
	const struct step *latest = decisions_latest(view),
			  *end = view->history.steps.items + view->history.steps.count;

	for (const struct step *step = latest; step && step < end; step++)
		if (step->result == STEP_BROKEN && !step->decided)
			return NULL;
	return latest;
}

int decision_attribute(const struct step *step)
{
	for (int i = 0; i < MAX_ATTRIBUTES; i++)
		if (step->next.values[i] != step->spider.values[i])
			return i;
	return -1;
}

static void draw_choice(struct rect line, const struct view *view, const struct step *step)
{
	int changed = decision_attribute(step);

	if (changed >= 0) {
		const struct attribute *attribute = &view->protocol->attributes.items[changed];
		bool raised = step->next.values[changed] > step->spider.values[changed];

		draw_next(&line, STYLE_RATING, raised ? "▲ " : "▼ ");
		draw_next(&line, STYLE_STRONG, "%s %s", attribute->name,
			  attribute->values[step->next.values[changed]]);
	} else {
		draw_next(&line, STYLE_STRONG, "no change");
	}
	if (*step->reason)
		draw_next(&line, step->explored ? STYLE_TARGET : STYLE_PLAIN, " · %s",
			  step->reason);
}

void decisions_draw_latest(struct rect line, const struct view *view)
{
	const struct step *step = decisions_standing(view);

	draw_next(&line, STYLE_HEADING, "Decision ");
	if (!step) {
		draw_text(line, STYLE_DIM,
			  decisions_latest(view) ? "none since the break" : "none in this phase");
		return;
	}
	if (!isnan(step->mean_level) && !view_block_steers_by_ratings(view)) {
		draw_next(&line, STYLE_PLAIN, "level %.1f", step->mean_level);
		if (!isnan(step->reward))
			draw_next(&line, STYLE_PLAIN, ", match %.2f", step->reward);
		draw_next(&line, STYLE_PLAIN, ": ");
	}
	draw_choice(line, view, step);
}

static void draw_cell(struct rect *line, const char *format, double value)
{
	char text[NAME_SIZE] = "–";

	if (!isnan(value))
		strfromd(text, sizeof text, format, value);
	draw_right(rect_take_left(line, CELL_COLUMNS), STYLE_PLAIN, "%s", text);
}

/* NaN when there was none, or the step is still on show. */
static double last_rating(const struct history *history, const struct step *step)
{
	for (size_t i = history->seconds.count; step->result != STEP_OPEN && i-- > 0;) {
		const struct second *second = &history->seconds.items[i];

		if (second->time_ns + SECOND_NS <= step->end_ns)
			return suds_or_nan(second->suds);
	}
	return NAN;
}

static void draw_step(struct rect line, const struct view *view, const struct step *step)
{
	draw_right(rect_take_left(&line, 5), STYLE_DIM, "%s",
		   widget_clock(clock_seconds(step->time_ns)).text);
	if (view_steers_by_ratings(view, step->condition)) {
		draw_cell(&line, "%.0f", last_rating(&view->history, step));
		draw_cell(&line, "%.0f", step->felt);
		draw_cell(&line, "%.0f", view_target_suds(view, step->condition, step->target));
	} else {
		draw_cell(&line, "%.2f", step->mean_us);
		draw_cell(&line, "%.1f", step->mean_level);
		draw_cell(&line, "%.0f", step->target == NO_TARGET ? NAN : (double)step->target);
		draw_cell(&line, "%.2f", step->reward);
	}
	rect_take_left(&line, 2);
	if (step->decided)
		draw_choice(line, view, step);
	else
		draw_text(line, STYLE_DIM,
			  step->result == STEP_OPEN	? "showing now"
			  : step->result == STEP_BROKEN ? "cut short"
							: "the last of its block");
}

/* The columns suit the latest step, so the list goes back only as far as they fit. */
void decisions_draw_table(struct rect area, const struct view *view)
{
	struct rect inside = widget_panel(area, STYLE_FRAME, "Decisions");
	const struct step *steps = view->history.steps.items;
	size_t count = view->history.steps.count, first = count;
	bool by_ratings = count && view_steers_by_ratings(view, steps[count - 1].condition);

	draw_text(rect_take_top(&inside, 1), STYLE_DIM,
		  !count       ? "none yet"
		  : by_ratings ? " time   SUDs   felt target  next"
			       : " time     µS  level target  match  next");
	while (first > 0 && count - first < (size_t)inside.height &&
	       view_steers_by_ratings(view, steps[first - 1].condition) == by_ratings)
		first--;
	for (size_t i = first; i < count; i++)
		draw_step(rect_take_top(&inside, 1), view, &steps[i]);
}

void decisions_draw_trust(struct rect area, const struct view *view)
{
	struct rect line = widget_panel(area, STYLE_FRAME, "Felt is an estimate, made from");
	const struct step *step = decisions_latest(view);

	if (!step || isnan(step->trust_ratings)) {
		draw_text(line, STYLE_DIM, "nothing yet");
		return;
	}
	draw_next(&line, STYLE_PLAIN, "ratings %.0f%%  skin %.0f%%", 100 * step->trust_ratings,
		  100 * step->trust_skin);
	if (step->trust_heart > 0)
		draw_text(line, STYLE_PLAIN, "  heart %.0f%%", 100 * step->trust_heart);
}
