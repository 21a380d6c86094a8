/* The present SCL, rating and estimate of felt anxiety, each against its target, and the heart. */
#include "src/base/numbers.h"
#include "ui/live/panels.h"

#define NAME_COLUMNS 6
#define FIGURE_COLUMNS 21
#define TARGET_COLUMNS 21
#define ON_TARGET_SUDS 5
#define SLOWEST_BPM 40
#define FASTEST_BPM 160

struct gauge {
	struct rect bar, figures, target;
};

static struct gauge gauge_begin(struct rect line, const char *name)
{
	struct gauge gauge;

	draw_text(rect_take_left(&line, NAME_COLUMNS), STYLE_HEADING, "%s", name);
	gauge.target = rect_take_right(&line, TARGET_COLUMNS);
	gauge.figures = rect_take_right(&line, FIGURE_COLUMNS);
	rect_take_right(&line, 1);
	gauge.bar = line;
	return gauge;
}

/* A value that is no longer measured says how old it is, in place of the level. */
static void draw_scl_figures(struct rect line, const struct status *status)
{
	const struct reading *signal = &status->signal;

	if (isnan(signal->scl_us)) {
		draw_text(line, STYLE_WARNING, "no signal yet");
	} else if (signal->fault != SIGNAL_GOOD) {
		draw_next(&line, STYLE_DIM, "%5.2f µS ", signal->scl_us);
		draw_next(&line, STYLE_WARNING, " %.0f s old",
			  floor(clock_seconds(signal->age_ns)));
	} else {
		draw_next(&line, STYLE_STRONG, "%5.2f µS ", signal->scl_us);
		if (!isnan(status->level))
			draw_next(&line, STYLE_STRONG, " level %.1f", status->level);
	}
}

static void draw_scl(struct rect line, const struct view *view)
{
	const struct status *status = &view->status;
	struct gauge gauge = gauge_begin(line, "SCL");
	int target = view_block_steers_by_ratings(view) ? NO_TARGET : status->target;
	enum style style = status->signal.fault != SIGNAL_GOOD		     ? STYLE_DIM
			   : status->level >= view->protocol->stop.level - 1 ? STYLE_BAD
									     : STYLE_SIGNAL;

	widget_gauge(gauge.bar, style, status->level / MAX_LEVEL,
		     target == NO_TARGET ? NAN : (double)target / MAX_LEVEL);
	draw_scl_figures(gauge.figures, status);
	if (view_block_steers_by_ratings(view))
		draw_right(gauge.target, STYLE_DIM, "stops at level %g",
			   view->protocol->stop.level);
	else if (target != NO_TARGET && !isnan(status->floor_us))
		draw_right(gauge.target, STYLE_TARGET, "target %d = %.2f µS", target,
			   status_level_us(status, target));
	else if (!isnan(status->floor_us))
		draw_right(gauge.target, STYLE_DIM, "scale %.1f–%.1f µS", status->floor_us,
			   status->ceiling_us);
}

/* A rating is fresh for one step. After that it is only where the slider was left. */
static void draw_rating(struct rect line, const struct view *view)
{
	const struct status *status = &view->status;
	int64_t age_ns = view_rating_age_ns(view);
	bool fresh = age_ns <= view->protocol->step_ns;

	draw_next(&line,
		  status->suds_alarm ? STYLE_BAD
		  : fresh	     ? STYLE_STRONG
				     : STYLE_PLAIN,
		  "%2d ", status->suds);
	if (fresh)
		draw_text(line, STYLE_PLAIN, "%s, %.0f s ago",
			  status->suds_spoken ? "spoken" : "fresh", floor(clock_seconds(age_ns)));
	else
		draw_text(line, STYLE_DIM, "given %s ago",
			  widget_clock(clock_seconds(age_ns)).text);
}

static void draw_suds(struct rect line, const struct view *view)
{
	const struct status *status = &view->status;
	struct gauge gauge = gauge_begin(line, "SUDs");
	double target = view_block_target_suds(view);
	bool asked = status->state == STATE_RUNNING && view_phase(view)->suds;
	const char *absence = asked		 ? "not rated yet"
			      : status->exposing ? "not collected"
						 : "not asked now";

	widget_gauge(gauge.bar, status->suds_alarm ? STYLE_BAD : STYLE_RATING,
		     suds_or_nan(status->suds) / MAX_SUDS, target / MAX_SUDS);
	if (status->suds == NO_SUDS)
		draw_text(gauge.figures, STYLE_DIM, "%s", absence);
	else
		draw_rating(gauge.figures, view);
	if (!isnan(target))
		draw_right(gauge.target, STYLE_TARGET, "target %.0f", target);
}

/* The part of a gauge that stands for these SUDs, and at least one column. */
static struct rect stretch(struct rect bar, double from_suds, double to_suds)
{
	int first = MAX((int)lround(from_suds / MAX_SUDS * bar.width), 1);
	int last = MAX((int)lround(to_suds / MAX_SUDS * bar.width), 1);

	rect_take_left(&bar, first - 1);
	return rect_take_left(&bar, last - first + 1);
}

/* The range is two SDs to each side. An estimate from before a pause is not shown. */
static void draw_felt(struct rect line, const struct view *view)
{
	const struct status *status = &view->status;
	const struct step *step = decisions_latest(view);
	struct gauge gauge = gauge_begin(line, "Felt");
	double target = view_block_target_suds(view);

	widget_gauge(gauge.bar, STYLE_PLAIN, NAN, target / MAX_SUDS);
	if (!status->exposing || !step || isnan(step->felt) ||
	    status->time_ns - step->end_ns > view->protocol->step_ns + SECOND_NS) {
		draw_text(gauge.figures, STYLE_DIM, "not estimated %s",
			  status->exposing ? "yet" : "now");
		return;
	}
	double felt = clamp(step->felt, 0, MAX_SUDS);
	double low = fmax(felt - 2 * step->felt_sd, 0),
	       high = fmin(felt + 2 * step->felt_sd, MAX_SUDS);

	draw_fill(stretch(gauge.bar, low, high), STYLE_SIGNAL, "━");
	draw_fill(stretch(gauge.bar, target, target), STYLE_WARNING, "┃");
	draw_fill(stretch(gauge.bar, felt, felt), STYLE_STRONG, "◆");
	draw_next(&gauge.figures, STYLE_STRONG, "%2.0f ", felt);
	draw_text(gauge.figures, STYLE_PLAIN, "likely %.0f to %.0f", low, high);
	/*
	 * What they have said outranks the estimate, and a high rating does so even when it is old.
	 */
	if (suds_or_nan(status->suds) > round(high))
		draw_right(gauge.target, STYLE_WARNING, "they rate it higher");
	else if (suds_or_nan(status->suds) < round(low) &&
		 view_rating_age_ns(view) <= view->protocol->step_ns)
		draw_right(gauge.target, STYLE_PLAIN, "they rate it lower");
	else if (fabs(felt - target) <= ON_TARGET_SUDS)
		draw_right(gauge.target, STYLE_GOOD, "on target");
	else
		draw_right(gauge.target, STYLE_PLAIN, "%s%s target",
			   low <= target && target <= high ? "maybe " : "",
			   felt < target ? "below" : "above");
}

static void draw_heart(struct rect line, const struct view *view)
{
	const struct heart_reading *heart = &view->status.heart;
	struct gauge gauge = gauge_begin(line, "Heart");

	widget_gauge(gauge.bar, STYLE_SIGNAL,
		     (heart->rate_bpm - SLOWEST_BPM) / (FASTEST_BPM - SLOWEST_BPM), NAN);
	if (isnan(heart->rate_bpm))
		draw_text(gauge.figures, STYLE_WARNING, "no rate");
	else
		draw_text(gauge.figures, STYLE_STRONG, "%.0f beats a minute", heart->rate_bpm);
	draw_right(gauge.target, heart->quality == HEART_GOOD ? STYLE_DIM : STYLE_WARNING,
		   "signal: %s", heart_qualities[heart->quality].label);
}

void gauges_draw(struct rect *area, const struct view *view)
{
	draw_scl(rect_inset(rect_take_top(area, 1), 1, 0), view);
	draw_suds(rect_inset(rect_take_top(area, 1), 1, 0), view);
	if (view_estimates_felt(view))
		draw_felt(rect_inset(rect_take_top(area, 1), 1, 0), view);
	if (identity_has_heart(&view->identity))
		draw_heart(rect_inset(rect_take_top(area, 1), 1, 0), view);
}

void gauges_draw_brief(struct rect line, const struct view *view)
{
	const struct status *status = &view->status;

	if (status->signal.fault != SIGNAL_GOOD)
		draw_next(&line, STYLE_WARNING, "bad signal");
	else if (isnan(status->level))
		draw_next(&line, STYLE_SIGNAL, "%.2f µS", status->signal.scl_us);
	else
		draw_next(&line, STYLE_SIGNAL, "level %.1f", status->level);
	if (status->suds != NO_SUDS)
		draw_next(&line, STYLE_RATING, "  SUDs %d", status->suds);
	if (view_heart_trouble(view))
		draw_next(&line, STYLE_WARNING, "  no heart rate");
	if (status->invited)
		draw_next(&line, STYLE_RATING, "  rating due");
}
