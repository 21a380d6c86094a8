/* Figures of one value a participant, in columns that are compared. */
#include "src/base/channel.h"
#include "src/base/statistics.h"
#include "src/results/analysis/findings.h"
#include "src/results/report/plot.h"

#include <ctype.h>
#include <gsl/gsl_cdf.h>

#define MARKS "Large dots are the unadjusted means, with bars for their 95% confidence intervals. "
#define PEOPLE "Each small dot is a person."
#define PAIRS "Each small dot is a person, and a thin line joins one person's values."

/* Neighbouring columns of one group hold the same people, unless nobody is in both. */
struct column {
	char label[LABEL_SIZE];
	const char *group; /* a condition, or "" */
	enum colour colour;
	double *values;
	double mean, goal; /* the goal is NaN where none is drawn */
	struct range interval;
};

struct columns {
	size_t people;
	ARRAY(struct column) list;
	bool rated;  /* its values are SUDs */
	bool aimed;  /* some column has a goal */
	bool paired; /* somebody is in two neighbouring columns of a group */
};

/* The caller fills its values. */
static struct column *add_column(struct columns *columns, const char *group, enum colour colour,
				 const char *label)
{
	struct column column = { .group = group, .colour = colour, .goal = NAN };

	TEXT_SET(column.label, "%s", label);
	column.values = xcalloc(columns->people, sizeof *column.values);
	ARRAY_PUSH(columns->list, column);
	return &columns->list.items[columns->list.count - 1];
}

static bool follows_in_group(const struct columns *columns, const struct column *column)
{
	return column > columns->list.items && strcmp(column->group, column[-1].group) == 0;
}

/* People are spread a little, so that equal values do not hide each other. */
static double spread(const struct columns *columns, size_t person)
{
	return 0.2 * ((double)person + 0.5) / (double)columns->people - 0.1;
}

static void draw_pairs(const struct plot *plot, const struct column *column, double x)
{
	const struct columns *columns = plot->subject;

	plot_begin_colour(plot, COLOUR_PLAIN);
	for (size_t i = 0; i < columns->people; i++) {
		double at = x + spread(columns, i);

		plot_stroke(plot, (struct range){ at - 1, at },
			    (struct range){ column[-1].values[i], column->values[i] }, MARK_FAINT);
	}
	plot_end_colour(plot);
}

/* The mean stands beside the people, on the side that their lines leave free. */
static void draw_column(const struct plot *plot, const struct column *column, double x)
{
	const struct columns *columns = plot->subject;
	double beside = x + (columns->paired && !follows_in_group(columns, column) ? -0.24 : 0.24);

	plot_stroke(plot, (struct range){ x - 0.4, x + 0.4 },
		    (struct range){ column->goal, column->goal }, MARK_DASHED);
	plot_begin_colour(plot, column->colour);
	for (size_t i = 0; i < columns->people; i++)
		plot_dot(plot, x + spread(columns, i), column->values[i], MARK_PALE);
	plot_stroke(plot, (struct range){ beside, beside }, column->interval, MARK_BOLD);
	plot_dot(plot, beside, column->mean, MARK_SOLID);
	plot_end_colour(plot);
}

static void draw_comparison(struct plot *plot)
{
	const struct columns *columns = plot->subject;
	double x = 0;

	ARRAY_EACH(column, columns->list)
		if (*column->group && !follows_in_group(columns, column))
			plot_key(plot, column->colour, MARK_SOLID, condition_label(column->group));
	if (columns->aimed)
		plot_key(plot, COLOUR_PLAIN, MARK_DASHED,
			 columns->rated ? "Target (3 is a rating of 30)" : "Target");
	plot_y_axis(plot);

	int labels_top = plot->bottom;
	ARRAY_EACH(column, columns->list) {
		if (follows_in_group(columns, column))
			draw_pairs(plot, column, x);
		draw_column(plot, column, x);
		plot_x_label(plot, (struct range){ x - 0.48, x + 0.48 }, labels_top, column->label);
		x++;
	}
}

static void summarise(struct column *column, size_t people)
{
	struct summary summary = stats_summary(column->values, people);
	double margin = summary.n < 2 ? NAN
				      : gsl_cdf_tdist_Qinv(0.025, summary.n - 1) * summary.sd /
						sqrt(summary.n);

	column->mean = summary.mean;
	column->interval = (struct range){ summary.mean - margin, summary.mean + margin };
}

/* Frees the columns. With no value in any of them there is no figure. */
static void show_comparison(struct plot plot, struct columns columns)
{
	bool any = false;

	plot.y = NO_RANGE;
	ARRAY_EACH(column, columns.list) {
		summarise(column, columns.people);
		any |= !isnan(column->mean);
		range_include(&plot.y, column->interval.least);
		range_include(&plot.y, column->goal);
		range_include(&plot.y, column->interval.most);
		for (size_t i = 0; i < columns.people; i++) {
			range_include(&plot.y, column->values[i]);
			columns.paired |= follows_in_group(&columns, column) &&
					  !isnan(column->values[i] + column[-1].values[i]);
		}
	}
	plot.draw = draw_comparison;
	plot.subject = &columns;
	plot.caption = columns.paired ? MARKS PAIRS : MARKS PEOPLE;
	plot.wide |= columns.list.count > 6;
	plot.height = 230;
	plot.x = (struct range){ -0.5, (double)columns.list.count - 0.5 };
	if (any) {
		if (plot.y.least < plot.y.most / 3)
			range_include(&plot.y, 0);
		plot_show(plot);
	}
	ARRAY_EACH(column, columns.list)
		free(column->values);
	free(columns.list.items);
}

/* Gives the last column its target, if the figure is on the targets' scale. */
static void set_goal(struct columns *columns, const struct dataset *dataset, enum figure figure,
		     struct cell cell)
{
	columns->rated = figure == FIGURE_SUDS_MEAN;
	enum trace_id trace = columns->rated ? TRACE_SUDS : TRACE_SCL;

	if (!dataset_has_targets(dataset) || !plot_has_targets(trace, cell.condition) ||
	    !(columns->rated || figure == FIGURE_SCL_MEAN || figure == FIGURE_LIVE_LEVEL))
		return;
	columns->list.items[columns->list.count - 1].goal =
		trace_goal(trace, dataset->protocol, cell);
	columns->aimed = true;
}

static const char *name_groups(const struct dataset *dataset)
{
	static const char *const names[CONTRAST_COUNT] = {
		[CONTRAST_CONDITIONS] = "Method",
		[CONTRAST_TARGETS] = "Target",
		[CONTRAST_RELAX] = "Phase",
		[CONTRAST_BASELINE] = "Occasion",
	};
	enum contrast contrast = dataset->design.contrast;

	return contrast == CONTRAST_CONDITIONS && dataset->protocol && dataset->protocol->arms
		       ? "Arm"
		       : names[contrast];
}

static void add_group(struct columns *columns, const struct page *page, const json_t *group)
{
	const char *condition = message_text(group, "condition");
	char label[LABEL_SIZE];

	TEXT_SET(label, "%s\n%g %s", message_text(group, "label"), row_number(group, "n"),
		 row_number(group, "n") == 1 ? "person" : "people");

	double *values = add_column(columns, "",
				    *condition ? page_colour(page, condition) : COLOUR_FIRST, label)
				 ->values;
	for (size_t i = 0; i < columns->people; i++)
		values[i] = json_number_or_nan(json_array_get(json_object_get(group, "values"), i));
}

void draw_primary(const struct page *page)
{
	const json_t *primary = json_object_get(page->results, "primary");
	const json_t *groups = json_object_get(primary, "groups");
	const struct design *design = &page->dataset->design;
	struct columns columns = { json_array_size(json_object_get(primary, "participants")) };
	size_t count = json_array_size(groups);
	char title[LABEL_SIZE];

	/* A test puts the later or higher of two first, and a reader expects it on the right. */
	for (size_t i = 0; i < count; i++) {
		add_group(&columns, page,
			  json_array_get(groups, design->contrast == CONTRAST_CONDITIONS
							 ? i
							 : count - 1 - i));
		if (design->contrast == CONTRAST_TARGETS)
			set_goal(&columns, page->dataset, design->figure,
				 cell_of(design->conditions[0], i ? page->dataset->high_target
								  : page->dataset->low_target));
	}
	TEXT_SET(title, "Main result: %s",
		 design->figure == FIGURE_LIMIT ? message_text(primary, "measure_label")
						: figure_kinds[design->figure].words);
	if (design->target != NO_TARGET)
		TEXT_APPEND(title, " at target %d", design->target);
	if (page->dataset->visits.count && design->contrast != CONTRAST_BASELINE)
		TEXT_APPEND(title, ", at the visit “%s”", message_text(primary, "visit_label"));
	if (figure_is_error(design->figure))
		TEXT_APPEND(title, ". Lower is closer to the target");
	show_comparison((struct plot){ page, .name = "main-result", .title = title, .wide = true,
				       .x_title = name_groups(page->dataset),
				       .y_title = message_text(primary, "measure_label") },
			columns);
}

static void name_figure(char title[LABEL_SIZE], enum figure figure)
{
	text_format(title, LABEL_SIZE, "%s", figure_kinds[figure].words);
	*title = (char)toupper(*title);
}

void draw_segments(const struct page *page, enum figure figure)
{
	const struct dataset *dataset = page->dataset;
	const struct figure_kind *kind = &figure_kinds[figure];
	struct columns columns = { dataset->participants.count };
	bool targets = dataset_has_targets(dataset);
	char label[LABEL_SIZE];

	ARRAY_EACH(cell, dataset->cells) {
		/* Where a target is a rating, the skin has no error. */
		if (!dataset_plans(dataset, *cell) || (figure == FIGURE_SCL_MSE_PER_SECOND &&
						       condition_uses_ratings(cell->condition)))
			continue;
		TEXT_SET(label, targets ? "%d" : "Exposure", cell->target);
		dataset_figures(dataset, *cell, figure,
				add_column(&columns, cell->condition,
					   page_colour(page, cell->condition), label)
					->values);
		set_goal(&columns, dataset, figure, *cell);
	}
	name_figure(label, figure);
	show_comparison((struct plot){ page, .name = kind->name, .title = label,
				       .x_title = targets ? "Target" : "Phase",
				       .y_title = kind->label },
			columns);
}

static double phase_figure(const struct participant_data *participant, int phase,
			   enum figure figure)
{
	ARRAY_EACH(data, participant->phases)
		if (data->phase == phase)
			return data->figures[figure];
	return NAN;
}

static void draw_heart_figure(const struct page *page, enum figure figure)
{
	const struct dataset *dataset = page->dataset;
	struct columns columns = { dataset->participants.count };
	char title[LABEL_SIZE];

	for (int i = 0; i < dataset->protocol->phase_count; i++) {
		const struct phase *phase = &dataset->protocol->phases[i];

		TEXT_SET(title, "%d.\n%s", i + 1,
			 label_of_name(phase->kind == PHASE_CALIBRATION ? "calibration"
									: phase->scene)
				 .text);

		double *value =
			add_column(&columns, "",
				   phase->kind == PHASE_RELAX || dataset->condition_count > 1
					   ? COLOUR_PLAIN
					   : COLOUR_FIRST,
				   title)
				->values;
		ARRAY_EACH(participant, dataset->participants)
			*value++ = dataset_shares_timeline(dataset, participant)
					   ? phase_figure(participant, i, figure)
					   : NAN;
	}
	name_figure(title, figure);
	show_comparison((struct plot){ page, .name = figure_kinds[figure].name, .title = title,
				       .wide = columns.list.count > 3, .x_title = "Phase",
				       .y_title = figure_kinds[figure].label },
			columns);
}

void draw_heart(const struct page *page)
{
	for (enum figure figure = FIGURE_HEART_RATE; figure < FIGURE_LIMIT; figure++)
		draw_heart_figure(page, figure);
}

/* `questions` are the same one under each condition. */
static void draw_score(const struct page *page, const struct reply *questions)
{
	const struct dataset *dataset = page->dataset;
	struct columns columns = { dataset->participants.count };

	for (int i = 0; i < dataset->condition_count; i++)
		dataset_replies(dataset, &questions[i],
				add_column(&columns, "", page_colour(page, questions[i].condition),
					   condition_label(questions[i].condition))
					->values);
	show_comparison((struct plot){ page, .name = questions->name, .title = questions->label,
				       .wide = dataset->condition_count > 3, .x_title = "Method",
				       .y_title = "Score (points)" },
			columns);
}

void draw_scores(const struct page *page)
{
	ARRAY_EACH(question, page->dataset->questions)
		if (question->kind == REPLY_SCORE &&
		    strcmp(question->condition, page->dataset->conditions[0]) == 0)
			draw_score(page, question);
}
