/* Figures of one session on its own clock: its traces, its stimuli and what an agent learned. */
#include "src/results/report/plot.h"

#include <ctype.h>

#define MARGIN 116	/* room for an attribute's name */
#define VISIT_ROOM 1.06 /* for each second of a visit, which leaves a gap before the next */

struct trace {
	const struct recorded_session *session;
	struct series series;
	enum trace_id scale; /* that its targets are drawn on; TRACE_COUNT for none */
};

typedef ARRAY(struct trace) trace_array;

enum series_kind {
	SERIES_SKIN,
	SERIES_LEVEL,
	SERIES_DISTRESS,
	SERIES_HEART,
	SERIES_COUNT
};

static const struct plot series_plots[SERIES_COUNT] = {
	[SERIES_SKIN] = { .name = "skin",
			  .title = "skin conductance",
			  .y_title = "Conductance (µS)",
			  .y = { NAN, NAN },
			  .caption =
				  "In microsiemens (µS). A break in the line is invalid signal." },
	[SERIES_LEVEL] = { .name = "level",
			   .title = "the level that the method saw",
			   .y_title = "Level (0 to 10)",
			   .y = { 0, MAX_LEVEL },
			   .caption =
				   "Skin conductance, from its lowest at rest to the top of the scale. It jumps where a new top is set." },
	[SERIES_DISTRESS] = { .name = "distress",
			      .title = "ratings of distress",
			      .y_title = "SUDs (0 to 100)",
			      .y = { 0, MAX_SUDS },
			      .caption =
				      "Subjective units of distress (SUDs). A rating stands until the next, and a break is time without one." },
	[SERIES_HEART] = { .name = "heart",
			   .title = "heart rate",
			   .y_title = "Beats a minute",
			   .y = { NAN, NAN },
			   .caption = "A break in the line is time without a good signal." },
};

struct belief {
	const struct attributes *attributes;
	const struct step *step;
};

/* Names the figure for the session, so that it can be told from others when it is saved. */
static void show(struct plot plot, const struct recorded_session *session)
{
	const struct identity *identity = &session->recording->identity;
	char name[LABEL_SIZE], title[LABEL_SIZE];

	TEXT_SET(name, "participant.%s.attempt-%d.%s", identity->participant, identity->attempt,
		 plot.name);
	TEXT_SET(title, "%s: %s", identity->participant, plot.title);
	plot.name = name;
	plot.title = title;
	plot.wide = true;
	plot.margin = MARGIN;
	plot_show(plot);
}

static void draw_keys(struct plot *plot, const struct history *history, enum mark mark,
		      bool named[COLOUR_COUNT])
{
	ARRAY_EACH(step, history->steps) {
		enum colour colour = page_colour(plot->page, step->condition);

		if (!named[colour])
			plot_key(plot, colour, mark, condition_label(step->condition));
		named[colour] = true;
	}
}

static bool is_same_stretch(const struct second *a, const struct second *b)
{
	return a->state == b->state && a->phase == b->phase && a->target == b->target;
}

static bool has_target(const struct trace *trace, const struct second *second)
{
	return trace->scale != TRACE_COUNT && second->exposing && second->target != NO_TARGET &&
	       plot_has_targets(trace->scale, second->condition);
}

static void draw_stretch(const struct plot *plot, const struct second *second, struct range x)
{
	const struct trace *trace = plot->subject;
	bool halted = second->state != STATE_RUNNING;

	if (!halted && !second->exposing)
		return;
	plot_begin_colour(plot,
			  halted ? COLOUR_WARNING : page_colour(plot->page, second->condition));
	plot_box(plot, x, plot->y, halted ? MARK_PALE : MARK_SHADE);
	plot_end_colour(plot);
	if (has_target(trace, second))
		plot_target(plot, x, trace->scale, trace->session->recording->protocol,
			    cell_of(second->condition, second->target));
}

/* The plot's subject is the trace, and its x is on that session's clock. */
static void draw_trace(const struct plot *plot)
{
	const struct trace *trace = plot->subject;
	const struct history *history = &trace->session->history;
	const struct second *seconds = history->seconds.items;

	for (size_t first = 0, end = 0; first < history->seconds.count; first = end) {
		while (end < history->seconds.count &&
		       is_same_stretch(&seconds[first], &seconds[end]))
			end++;
		draw_stretch(plot, &seconds[first], (struct range){ (double)first, (double)end });
	}
	plot_series(plot, &trace->series, NULL, (struct range){ 0, (double)trace->series.count });
}

static void draw_legend(struct plot *plot, const trace_array *traces)
{
	bool named[COLOUR_COUNT] = { 0 }, halted = false, aimed = false;

	ARRAY_EACH(trace, *traces) {
		draw_keys(plot, &trace->session->history, MARK_BAND, named);
		ARRAY_EACH(second, trace->session->history.seconds) {
			halted |= second->state != STATE_RUNNING;
			aimed |= has_target(trace, second);
		}
	}
	if (halted)
		plot_key(plot, COLOUR_WARNING, MARK_PALE, "Paused or stopped");
	if (aimed)
		plot_key(plot, COLOUR_PLAIN, MARK_DASHED, "Target");
}

static void draw_alone(struct plot *plot)
{
	const trace_array *traces = plot->subject;

	draw_legend(plot, traces);
	plot_y_axis(plot);
	plot_time_axis(plot);
	plot->subject = traces->items;
	draw_trace(plot);
}

/* Each has an equal share of the width, on one scale of time, so that a short one looks short. */
static void draw_side_by_side(struct plot *plot)
{
	const trace_array *traces = plot->subject;
	double room = plot->x.most / (double)traces->count, start = 0;

	draw_legend(plot, traces);
	plot_y_axis(plot);

	int labels_top = plot->bottom;
	ARRAY_EACH(trace, *traces) {
		struct plot part = *plot;
		char label[16];

		part.subject = trace;
		part.x = (struct range){ -start, plot->x.most - start };
		draw_trace(&part);
		TEXT_SET(label, "%d", trace->session->recording->identity.visit);
		plot_x_label(plot, (struct range){ start, start + room / VISIT_ROOM }, labels_top,
			     label);
		start += room;
	}
}

static bool steers_by_level(const struct recorded_session *session)
{
	for (int i = 0; i < session->recording->protocol->block_count; i++)
		if (session->blocks[i].steering == STEERS_BY_LEVEL)
			return true;
	return false;
}

static struct trace trace_of(const struct page *page, const struct recorded_session *session,
			     enum series_kind kind)
{
	struct trace trace = { session, .scale = TRACE_COUNT };
	bool steered = steers_by_level(session);

	if (dataset_has_targets(page->dataset) && (kind == SERIES_LEVEL || kind == SERIES_DISTRESS))
		trace.scale = kind == SERIES_LEVEL ? TRACE_SCL : TRACE_SUDS;
	ARRAY_EACH(second, session->history.seconds) {
		double values[SERIES_COUNT] = {
			[SERIES_SKIN] = second->scl_us,
			[SERIES_LEVEL] = steered ? second->level : NAN,
			[SERIES_DISTRESS] = second->suds == NO_SUDS ? NAN : (double)second->suds,
			[SERIES_HEART] = second->heart_bpm,
		};

		ARRAY_PUSH(trace.series, values[kind]);
	}
	return trace;
}

static void show_visits(struct plot plot, const trace_array *traces)
{
	const char *id = traces->items->session->recording->identity.participant;
	char name[LABEL_SIZE], title[LABEL_SIZE], x_title[LABEL_SIZE];

	TEXT_SET(name, "participant.%s.%s.over-visits", id, plot.name);
	TEXT_SET(title, "%s: %s at each visit", id, plot.title);
	TEXT_SET(x_title, "Visit (the longest lasted %.1f minutes)", plot.x.most / 60);
	plot.draw = draw_side_by_side;
	plot.name = name;
	plot.title = title;
	plot.x_title = x_title;
	plot.x.most *= VISIT_ROOM * (double)traces->count;
	plot.height = 90;
	plot.wide = true;
	plot_show(plot);
}

/* With no value in any session there is no figure. */
static void show_series(const struct page *page, const struct recorded_session *const *sessions,
			size_t count, enum series_kind kind, bool together)
{
	struct plot plot = series_plots[kind];
	trace_array traces = { 0 };
	bool any = false;

	for (size_t i = 0; i < count; i++)
		ARRAY_PUSH(traces, trace_of(page, sessions[i], kind));
	ARRAY_EACH(trace, traces) {
		any |= series_has_values(&trace->series, 0, trace->series.count);
		range_include(&plot.x, (double)trace->series.count);
		ARRAY_EACH(value, trace->series)
			range_include(&plot.y, *value);
	}
	plot.page = page;
	plot.subject = &traces;
	plot.draw = draw_alone;
	plot.height = 120;
	/* A rating may stand for only a moment, and must not be passed over. */
	plot.grain = together && kind != SERIES_DISTRESS ? 2 : 0;
	if (any && together)
		show_visits(plot, &traces);
	else if (any)
		show(plot, *sessions);
	ARRAY_EACH(trace, traces)
		free(trace->series.items);
	free(traces.items);
}

void draw_visits(const struct page *page, const struct recorded_session *const *sessions,
		 size_t count)
{
	for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
		show_series(page, sessions, count, kind, true);
}

static void draw_attribute_rows(struct plot *plot, const struct attributes *attributes)
{
	char names[MAX_ATTRIBUTES][NAME_SIZE];
	const char *labels[MAX_ATTRIBUTES];

	for (int i = 0; i < attributes->count; i++) {
		TEXT_SET(names[i], "%s", attributes->items[i].name);
		names[i][0] = (char)toupper(names[i][0]);
		labels[i] = text_replace(names[i], '_', ' ');
	}
	plot_rows(plot, labels, attributes->count);
}

static void draw_step(const struct plot *plot, const struct attributes *attributes,
		      const struct step *step)
{
	struct range x = { clock_seconds(step->time_ns), clock_seconds(step->end_ns) };
	double shares[MAX_ATTRIBUTES];

	plot_begin_colour(plot, page_colour(plot->page, step->condition));
	markup_write(plot->out, "<title>");
	for (int i = 0; i < attributes->count; i++)
		markup_write(plot->out, "%s%s", i ? ", " : "",
			     attributes->items[i].values[step->spider.values[i]]);
	markup_write(plot->out, "</title>");
	for (int i = 0; i < attributes->count; i++)
		shares[i] = (double)step->spider.values[i] / (attributes->items[i].value_count - 1);
	plot_bars(plot, x, shares, attributes->count);
	plot_end_colour(plot);
}

static void draw_stimuli(struct plot *plot)
{
	const struct recorded_session *session = plot->subject;
	const struct attributes *attributes = &session->recording->protocol->attributes;

	draw_keys(plot, &session->history, MARK_SOLID, (bool[COLOUR_COUNT]){ 0 });
	draw_attribute_rows(plot, attributes);
	plot_time_axis(plot);
	ARRAY_EACH(step, session->history.steps)
		draw_step(plot, attributes, step);
}

static void draw_fears(struct plot *plot)
{
	const struct belief *belief = plot->subject;
	const struct step *step = belief->step;

	for (int i = 0; i < belief->attributes->count; i++)
		range_include(&plot->x, ceil(step->fear[i] + step->fear_sd[i]));
	draw_attribute_rows(plot, belief->attributes);
	plot_x_axis(plot, 1);
	plot_begin_colour(plot, page_colour(plot->page, step->condition));
	for (int i = 0; i < belief->attributes->count; i++) {
		double fear = step->fear[i], sd = step->fear_sd[i], y = i + 0.5;

		plot_box(plot, (struct range){ 0, fear }, (struct range){ y - 0.35, y + 0.35 },
			 MARK_BAND);
		plot_stroke(plot, (struct range){ fear - sd, fear + sd }, (struct range){ y, y },
			    MARK_LINE);
		plot_dot(plot, fear, y, MARK_SOLID);
	}
	plot_end_colour(plot);
}

/* The last belief of the agent in the take that counts, if it keeps one. */
static const struct step *final_belief(const struct recorded_session *session, int phase)
{
	const struct history *history = &session->history;

	for (size_t i = history->steps.count; i-- > 0;) {
		const struct step *step = &history->steps.items[i];

		if (step->phase == phase && step->take == session->takes[phase] && step->decided &&
		    !isnan(step->fear[0]))
			return step;
	}
	return NULL;
}

static void show_fears(const struct page *page, const struct recorded_session *session, int phase)
{
	struct belief belief = { &session->recording->protocol->attributes,
				 final_belief(session, phase) };
	char title[LABEL_SIZE];

	if (!belief.step)
		return;
	TEXT_SET(title, "what they fear, as learned by %s",
		 condition_label(belief.step->condition));
	show(
		(struct plot){
			page, draw_fears, &belief, .name = "fears", .title = title,
			.caption =
				"The method's last estimate, with one standard deviation each way.",
			.x_title =
				"Rise on the scale of 0 to 10, from its mildest value to its worst",
			.y_title = "Attribute", .x = { 0, 1 } },
		session);
}

void draw_session(const struct page *page, const struct recorded_session *session)
{
	const struct history *history = &session->history;

	for (enum series_kind kind = 0; kind < SERIES_COUNT; kind++)
		show_series(page, &session, 1, kind, false);
	if (history->steps.count > 0 && history->seconds.count > 0)
		show(
			(struct plot){
				page, draw_stimuli, session, .name = "shown",
				.title = "what was shown",
				.caption = "A taller bar is a more intense value of the attribute.",
				.y_title = "Attribute",
				.x = { 0, (double)history->seconds.count } },
			session);
	for (int phase = 0; phase < session->recording->protocol->phase_count; phase++)
		show_fears(page, session, phase);
}
