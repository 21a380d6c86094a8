#include "ui/live/panels.h"
#include "ui/names.h"

static const struct {
	const char *name;
	enum style style;
} badges[STATE_COUNT] = {
	[STATE_PREFLIGHT] = { "PREFLIGHT", STYLE_SELECTED },
	[STATE_RUNNING] = { "RUNNING", STYLE_GOOD_BANNER },
	[STATE_PAUSED] = { "PAUSED", STYLE_WARNING_BANNER },
	[STATE_STOPPED] = { "STOPPED", STYLE_ALARM },
	[STATE_QUESTIONNAIRES] = { "FORMS", STYLE_SELECTED },
	[STATE_DONE] = { "DONE", STYLE_SELECTED },
};

static void draw_dry_run(struct rect line, const struct identity *identity)
{
	char banner[64] = " DRY RUN ";

	if (identity->speed == 0)
		TEXT_APPEND(banner, "at full speed ");
	else if (identity->speed != 1)
		TEXT_APPEND(banner, "×%g ", identity->speed);
	draw_right(line, STYLE_WARNING_BANNER, "%s", banner);
}

void header_draw_title(struct rect line, const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;
	const struct identity *identity = &view->identity;
	struct rect banner = line;
	char title[256];

	TEXT_SET(title, "%s%s", dashboard->replaying ? "Replay of " : "", identity->participant);
	if (view->protocol->visit_count > 1)
		TEXT_APPEND(title, ", %s", view->protocol->visits[identity->visit - 1].name);
	if (identity->attempt > 1)
		TEXT_APPEND(title, ", attempt %d", identity->attempt);
	TEXT_APPEND(title, " · %s%s", view->protocol->name, identity->blind ? " · blinded" : "");
	widget_title_bar(&line, title, "");
	if (identity->dry_run)
		draw_dry_run(banner, identity);
}

static struct clock_text countdown(int64_t left_ns)
{
	return widget_clock(ceil(clock_seconds(MAX(left_ns, 0))));
}

static void draw_time_left(struct rect *line, const struct view *view)
{
	const struct protocol *protocol = view->protocol;
	const struct status *status = &view->status;
	int64_t total_ns = duration_before_ns(protocol, protocol->phase_count);
	int64_t done_ns = duration_before_ns(protocol, status->phase) + status->phase_elapsed_ns;
	int64_t left_ns = view_phase(view)->duration_ns - status->phase_elapsed_ns;

	if (line->width >= 60 && !status->rebaselining)
		rect_take_right(line, draw_right(*line, STYLE_DIM, " · %s in all",
						 countdown(total_ns - done_ns).text));
	rect_take_right(line,
			1 + draw_right(*line, STYLE_STRONG, line->width < 12 ? "%s" : "%s left",
				       countdown(left_ns).text));
}

static const char *phase_name(const struct phase *phase)
{
	if (phase->kind == PHASE_CALIBRATION)
		return "calibration";
	return phase->baseline ? "baseline" : phase->scene;
}

static void draw_phase(struct rect line, const struct view *view)
{
	const struct status *status = &view->status;

	if (status->rebaselining)
		draw_next(&line, STYLE_STRONG, "New baseline");
	else
		draw_next(&line, STYLE_STRONG, "%d/%d %s", status->phase + 1,
			  view->protocol->phase_count, phase_name(view_phase(view)));
	if (status->take > 1 && !status->rebaselining)
		draw_next(&line, STYLE_PLAIN, ", repeat %d", status->take - 1);
	if (view_phase(view)->kind == PHASE_BLOCK && *status->condition)
		draw_next(&line, STYLE_PLAIN, " · %s", name_method(status->condition));
	if (status->target == NO_TARGET || status->rebaselining)
		return;
	if (view_block_steers_by_ratings(view))
		draw_next(&line, STYLE_TARGET, " · target SUDs %.0f", view_block_target_suds(view));
	else
		draw_next(&line, STYLE_TARGET, " · target %d", status->target);
}

void header_draw_state(struct rect line, const struct view *view)
{
	enum session_state state = view->status.state;

	draw_next(&line, badges[state].style, " %s ", badges[state].name);
	rect_take_left(&line, 1);
	if (state == STATE_RUNNING || view_is_halted(view)) {
		draw_time_left(&line, view);
		if (line.width > 5)
			draw_phase(line, view);
	} else if (state == STATE_PREFLIGHT && line.width > 36) {
		int64_t total_ns = duration_before_ns(view->protocol, view->protocol->phase_count);

		draw_text(line, STYLE_PLAIN, "Checks before the start");
		draw_right(line, STYLE_DIM, "%s in all", countdown(total_ns).text);
	}
}

/* The order is not shown before the start, while it could still sway who is enrolled. */
static void draw_label(struct rect line, const struct view *view, int index, enum style style)
{
	const struct phase *phase = &view->protocol->phases[index];
	char label[128];

	TEXT_SET(label, "%s", phase_name(phase));
	if (phase->kind == PHASE_BLOCK && phase->block < view->identity.order.count &&
	    view->status.state != STATE_PREFLIGHT) {
		const char *condition =
			order_condition(view->protocol, &view->identity.order, phase->block);

		TEXT_SET(label, "%s", name_method(condition));
		for (int i = 0; i < phase->target_count; i++) {
			int level = phase->targets[i].level;

			TEXT_APPEND(label, "%s%.0f", i ? "→" : " ",
				    view_steers_by_ratings(view, condition)
					    ? view_target_suds(view, condition, level)
					    : level);
		}
	}
	draw_text(line, style, "%s", label);
}

/* From 0 to 1. */
static double progress(const struct view *view, int index)
{
	const struct status *status = &view->status;

	if (index != status->phase)
		return index < status->phase;
	return (double)status->phase_elapsed_ns / view_phase(view)->duration_ns;
}

void header_draw_timeline(struct rect rows, const struct view *view)
{
	const struct protocol *protocol = view->protocol;
	int64_t left_ns = duration_before_ns(protocol, protocol->phase_count);

	rows.width++; /* for the gap after the last phase */
	for (int i = 0; i < protocol->phase_count; i++) {
		const struct phase *phase = &protocol->phases[i];
		int columns = (int)lround((double)rows.width * phase->duration_ns / left_ns);
		struct rect part = rect_take_left(&rows, MAX(columns, 2));
		bool current = i == view->status.phase && view->status.state != STATE_PREFLIGHT;

		left_ns -= phase->duration_ns;
		rect_take_right(&part, 1);
		draw_label(part, view, i, current ? STYLE_STRONG : STYLE_DIM);
		struct rect bar = rect_row(part, 1);
		int done = (int)(progress(view, i) * bar.width);

		draw_fill(rect_take_left(&bar, done),
			  phase->kind == PHASE_RELAX ? STYLE_GOOD : STYLE_RATING, "━");
		draw_fill(rect_take_left(&bar, current), STYLE_STRONG, "●");
		draw_fill(bar, STYLE_FRAME, "─");
	}
}
