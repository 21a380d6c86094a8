/* Time courses on the protocol's clock, against the targets. */
#include "src/base/statistics.h"
#include "src/results/report/plot.h"

/* Of one person, or the mean of those who had one order. */
struct course {
	enum trace_id trace;
	const char *order;
	struct series mean, low, high;
};

static const struct {
	const char *subject, *axis, *targets;
} wordings[TRACE_COUNT] = {
	[TRACE_SCL] = { "Skin conductance", "Rescaled skin conductance level", "" },
	[TRACE_SUDS] = { "Distress", "Distress (SUDs, 0 to 100)",
			 " A target of 3 is drawn at a rating of 30." },
};

/* False if the order has no such block. */
static bool find_condition(char name[NAME_SIZE], const char *order, int block)
{
	for (int i = 0; i < block && *order; i++) {
		order += strcspn(order, ",");
		order += *order == ',';
	}
	text_format(name, NAME_SIZE, "%.*s", block < 0 ? 0 : (int)strcspn(order, ","), order);
	return *name;
}

struct order_words describe_order(const char *order)
{
	struct order_words words = { "" };
	char condition[NAME_SIZE];

	for (int block = 0; find_condition(condition, order, block); block++)
		TEXT_APPEND(words.text, "%s%s", block ? ", then " : "", condition_label(condition));
	return words;
}

static bool has_target(const struct plot *plot, const struct span *span)
{
	const struct course *course = plot->subject;
	char condition[NAME_SIZE];

	find_condition(condition, course->order, span->block);
	return span->target != NO_TARGET && dataset_has_targets(plot->page->dataset) &&
	       plot_has_targets(course->trace, condition);
}

static void draw_span(const struct plot *plot, const struct span *span)
{
	const struct dataset *dataset = plot->page->dataset;
	const struct course *course = plot->subject;
	struct range x = { span->start_s, span->start_s + span->length_s };
	char condition[NAME_SIZE];
	bool is_block = find_condition(condition, course->order, span->block);

	plot_begin_colour(plot, page_colour(plot->page, condition));
	if (is_block)
		plot_box(plot, x, plot->y, MARK_SHADE);
	if (course->high.count)
		plot_series(plot, &course->high, &course->low, x);
	plot_series(plot, &course->mean, NULL, x);
	plot_end_colour(plot);
	if (has_target(plot, span))
		plot_target(plot, x, course->trace, dataset->protocol,
			    cell_of(condition, span->target));
}

static const char *name_rest(const struct dataset *dataset)
{
	ARRAY_EACH(span, dataset->timeline)
		if (span->block < 0 && strcmp(span->scene, "relax") != 0)
			return "Relax scene or calibration";
	return "Relax scene";
}

static void draw_course(struct plot *plot)
{
	const struct dataset *dataset = plot->page->dataset;
	const struct course *course = plot->subject;
	bool named[COLOUR_COUNT] = { 0 }, aimed = false;
	char condition[NAME_SIZE];

	ARRAY_EACH(span, dataset->timeline) {
		bool is_block = find_condition(condition, course->order, span->block);
		enum colour colour = page_colour(plot->page, condition);

		aimed |= has_target(plot, span);
		if (named[colour] ||
		    (!is_block && !series_has_values(&course->mean, span->start_s, span->length_s)))
			continue;
		plot_key(plot, colour, MARK_LINE,
			 is_block ? condition_label(condition) : name_rest(dataset));
		named[colour] = true;
	}
	if (aimed)
		plot_key(plot, COLOUR_PLAIN, MARK_DASHED, "Target");
	plot_y_axis(plot);
	plot_time_axis(plot);
	ARRAY_EACH(span, dataset->timeline)
		draw_span(plot, span);
}

static void show_course(struct plot plot, const struct course *course, const char *caption)
{
	char words[LABEL_SIZE];

	if (!series_has_values(&course->mean, 0, course->mean.count))
		return;
	TEXT_SET(words, "%s%s", caption,
		 dataset_has_targets(plot.page->dataset) ? wordings[course->trace].targets : "");
	plot.caption = words;
	plot.draw = draw_course;
	plot.subject = course;
	plot.y_title = wordings[course->trace].axis;
	plot.wide = true;
	plot.height = 180;
	plot.x = (struct range){ 0, plot.page->dataset->timeline.length_s };
	plot.y = (struct range){ 0, MAX_LEVEL * trace_kinds[course->trace].per_level };
	ARRAY_EACH(mean, course->mean)
		range_include(&plot.y, *mean);
	plot_show(plot);
}

void draw_participant_course(const struct page *page, const struct participant_data *participant,
			     enum trace_id trace)
{
	char name[LABEL_SIZE], title[LABEL_SIZE];

	TEXT_SET(name, "participant.%s.%s", participant->id, trace_kinds[trace].name);
	TEXT_SET(title, "%s of %s", wordings[trace].subject, participant->id);
	show_course((struct plot){ page, .name = name, .title = title },
		    &(struct course){ trace, participant->order,
				      participant_course(participant, trace) },
		    "A break in the line is a missing value.");
}

static void average(struct course *course, const struct page *page,
		    const struct participant_data **group, size_t count)
{
	double *values = xcalloc(count, sizeof *values);

	for (size_t second = 0; second < (size_t)page->dataset->timeline.length_s; second++) {
		for (size_t i = 0; i < count; i++) {
			const struct series *series = &group[i]->courses[course->trace];

			values[i] = second < series->count ? series->items[second] : NAN;
		}
		struct summary summary = stats_summary(values, count);
		ARRAY_PUSH(course->mean, summary.mean);
		ARRAY_PUSH(course->low, summary.mean - summary.sd);
		ARRAY_PUSH(course->high, summary.mean + summary.sd);
	}
	free(values);
}

static void draw_group(const struct page *page, const struct participant_data **group, size_t count,
		       enum trace_id trace)
{
	struct course course = { trace, group[0]->order };
	char name[LABEL_SIZE], title[2 * LABEL_SIZE];

	average(&course, page, group, count);
	TEXT_SET(name, "%s-over-time.%s", trace_kinds[trace].name, course.order);
	TEXT_SET(title, "%s over the session: %s (n = %zu)", wordings[trace].subject,
		 describe_order(course.order).text, count);
	show_course(
		(struct plot){ page, .name = name, .title = title, .grain = 3 }, &course,
		"The line is the mean of the people who have a value at each second, and the band "
		"is one standard deviation each way.");
	free(course.mean.items);
	free(course.low.items);
	free(course.high.items);
}

static int compare_orders(const void *a, const void *b)
{
	return strcmp((*(const struct participant_data *const *)a)->order,
		      (*(const struct participant_data *const *)b)->order);
}

void draw_courses(const struct page *page, enum trace_id trace)
{
	const struct dataset *dataset = page->dataset;
	const struct participant_data **participants =
		xcalloc(dataset->participants.count, sizeof(struct participant_data *));
	size_t count = 0;

	ARRAY_EACH(participant, dataset->participants) {
		struct series series = participant_course(participant, trace);

		if (dataset_shares_timeline(dataset, participant) &&
		    series_has_values(&series, 0, series.count))
			participants[count++] = participant;
	}
	qsort(participants, count, sizeof(struct participant_data *), compare_orders);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && compare_orders(&participants[first], &participants[end]) == 0)
			end++;
		draw_group(page, participants + first, end - first, trace);
	}
	free(participants);
}
