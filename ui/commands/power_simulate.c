/* `power --simulate`: the power curve of many simulated studies. */
#include "src/base/canvas.h"
#include "src/base/intervals.h"
#include "src/power/power_curve.h"
#include "src/signal/plot.h"
#include "ui/commands/power.h"
#include "ui/commands/simulate.h"

#include <sys/param.h>
#include <unistd.h>

#define DEFAULT_STUDIES 1000
#define MAX_STUDIES 100000
#define DEFAULT_PARTICIPANTS 22
#define LEAST_PARTICIPANTS 3
#define MAX_PARTICIPANTS 1000
#define DEFAULT_PROFILE "lifelike"

#define PLOT_ROWS 11 /* one for each tenth */
#define PLOT_MARGIN 7
#define PLOT_WIDEST 72

#define CAUTION                                                                              \
	"Simulated people say nothing of treatment effects. They show only how the methods " \
	"steer a model of a person. Real people may differ, so base an ethics application "  \
	"on --effect."

struct simulation {
	struct power_curve curve;
	const struct power_request *request;
};

/* On a terminal one line is rewritten; a log gets a line for each tenth. */
static void show_progress(void *context, size_t done, size_t total)
{
	(void)context;
	if (isatty(STDERR_FILENO) && done == total)
		fputs("\r\033[K", stderr);
	else if (isatty(STDERR_FILENO) && done * 100 / total != (done - 1) * 100 / total)
		fprintf(stderr, "Simulated %zu of %zu studies\r", done, total);
	else if (!isatty(STDERR_FILENO) && done * 10 / total != (done - 1) * 10 / total)
		print_message("simulated %zu of %zu studies", done, total);
}

static double share_at(const struct power_curve *curve, int point)
{
	return (double)curve->points[point].significant / curve->studies;
}

/* The least size from which on the wanted power is reached, or 0. */
static int enough_people(const struct simulation *simulation)
{
	const struct power_curve *curve = &simulation->curve;
	int people = 0;

	for (int i = curve->count - 1;
	     i >= 0 && share_at(curve, i) >= simulation->request->assumed.power; i--)
		people = curve->points[i].people;
	return people;
}

static json_t *point_to_json(const struct power_curve *curve, int index)
{
	const struct curve_point *point = &curve->points[index];
	struct limits limits = limits_wilson(point->significant, curve->studies);

	return json_pack("{si sf sf sf si si sf sf}", "participants", point->people, "power",
			 share_at(curve, index), "power_low", fmax(limits.low, 0), "power_high",
			 fmin(limits.high, 1), "significant", point->significant, "untestable",
			 point->untestable, "mean_tested", (double)point->tested / curve->studies,
			 "mean_stopped", (double)point->stopped / curve->studies);
}

static json_t *lowest_to_json(const struct power_curve *curve)
{
	const struct design *design = &curve->recipe.visits[0]->design;
	json_t *shares = json_object();

	for (int i = 0; design->contrast == CONTRAST_CONDITIONS && i < design->condition_count; i++)
		json_object_set_new(shares, design->conditions[i],
				    json_real((double)curve->points[curve->count - 1].lowest[i] /
					      curve->studies));
	return shares;
}

static json_t *simulation_to_json(const struct simulation *simulation)
{
	const struct power_curve *curve = &simulation->curve;
	const struct study_recipe *recipe = &curve->recipe;
	const struct protocol *protocol = recipe->visits[0];
	json_t *document = point_to_json(curve, curve->count - 1), *points = json_array();
	int enough = recipe->no_effect ? 0 : enough_people(simulation);

	for (int i = 0; i < curve->count; i++)
		json_array_append_new(points, point_to_json(curve, i));
	json_object_set_new(document, "lowest", lowest_to_json(curve));
	json_object_update_new(
		document,
		json_pack("{so? so? si sI ss sb ss sf sf sf so ss}", "per_arm",
			  protocol->design.kind == DESIGN_BETWEEN
				  ? json_integer(recipe->people / protocol->condition_count)
				  : NULL,
			  "enough", enough ? json_integer(enough) : NULL, "studies", curve->studies,
			  "seed", (json_int_t)curve->seed, "profile", recipe->profile, "no_effect",
			  recipe->no_effect, "test",
			  power_test_words(&simulation->request->test).text, "alpha", curve->alpha,
			  "wanted_power", simulation->request->assumed.power, "dropout",
			  recipe->dropout, "curve", points, "caution", CAUTION));
	return document;
}

/* Each tenth of `top` lies on the second line of dots of its row. */
static double y_of(double share, double top)
{
	return round(1 + (1 - share / top) * DOTS_DOWN * (PLOT_ROWS - 1));
}

static double x_of(const struct power_curve *curve, int point, const struct canvas *canvas)
{
	return round((double)curve->points[point].people / curve->recipe.people *
		     (canvas->width - 1));
}

static void print_axis(const struct power_curve *curve, const struct canvas *canvas, bool unicode)
{
	int used = 0;

	printf("%*s%s", PLOT_MARGIN - 1, "", unicode ? "└" : "+");
	for (int column = 0; column < canvas->columns; column++)
		fputs(unicode ? "─" : "-", stdout);
	putchar('\n');
	for (int i = 0; i < curve->count; i++) {
		int end = PLOT_MARGIN + (int)x_of(curve, i, canvas) / DOTS_ACROSS + 1;
		int people = curve->points[i].people;

		if (end - used > snprintf(NULL, 0, "%d", people))
			used += printf("%*d", end - used, people);
	}
	printf("\n%*s\n\n", PLOT_MARGIN + canvas->columns, "participants");
}

static void draw_curve(const struct power_curve *curve, double goal)
{
	struct text_style style = text_style_of_output();
	struct canvas canvas =
		canvas_new(MIN(MAX(style.columns - PLOT_MARGIN - 1, 20), PLOT_WIDEST), PLOT_ROWS);
	double top = 2 * goal;

	for (int i = 0; i < curve->count; i++)
		top = fmax(top, share_at(curve, i));
	top = fmin(ceil(10 * top) / 10, 1);
	for (int x = 0; x < canvas.width; x += 3 * DOTS_ACROSS)
		canvas_dot(&canvas, x, y_of(goal, top));
	for (int i = 0; i < curve->count; i++)
		canvas_line(&canvas, x_of(curve, MAX(i - 1, 0), &canvas),
			    y_of(share_at(curve, MAX(i - 1, 0)), top), x_of(curve, i, &canvas),
			    y_of(share_at(curve, i), top));
	printf("Studies with a significant result (the dotted line is at %g %%)\n", 100 * goal);
	for (int row = 0; row < PLOT_ROWS; row++) {
		if (row % 2)
			printf("%*s%s", PLOT_MARGIN - 1, "", style.unicode ? "│" : "|");
		else
			printf("%3.0f %% %s", 100 * top * (PLOT_ROWS - 1 - row) / (PLOT_ROWS - 1),
			       style.unicode ? "┤" : "+");
		for (int column = 0; column < canvas.columns; column++)
			printf("%lc", canvas_character(&canvas, column, row, style.unicode));
		putchar('\n');
	}
	print_axis(curve, &canvas, style.unicode);
	canvas_free(&canvas);
}

static void print_points(const struct power_curve *curve)
{
	struct text_table table = { 0 };

	text_table_add(
		&table,
		"Participants\tSignificant\t95 %% interval\tIn the test\tStopped\tNo test\n");
	for (int i = 0; i < curve->count; i++) {
		const struct curve_point *point = &curve->points[i];
		struct limits limits = limits_wilson(point->significant, curve->studies);

		text_table_add(&table, "%d\t%.1f %%\t%.1f to %.1f %%\t%.1f\t%.1f\t%.1f %%\n",
			       point->people, 100 * share_at(curve, i), 100 * fabs(limits.low),
			       100 * limits.high, (double)point->tested / curve->studies,
			       (double)point->stopped / curve->studies,
			       100.0 * point->untestable / curve->studies);
	}
	text_table_print(&table, "r");
	puts("In the test and Stopped are people in an average study. No test is the studies\n"
	     "that had too few data, which count as not significant.\n");
}

static void describe_no_effect(FILE *out, const struct protocol *protocol)
{
	if (*protocol->design.score)
		fputs(" The scores were made up, alike in every arm", out);
	else if (protocol->design.contrast == CONTRAST_CONDITIONS)
		fprintf(out, " Every condition was in fact %s",
			condition_label(protocol->conditions[0].name));
	else
		fputs(" A coin decided whether to swap each person's two values", out);
	fputs(", so each significant result is a false one.", out);
}

/* The condition that most often had the lowest mean. */
static int usual_lowest(const struct power_curve *curve)
{
	const int *counts = curve->points[curve->count - 1].lowest;
	int usual = 0;

	for (int i = 1; i < MAX_CONDITIONS; i++)
		if (counts[i] > counts[usual])
			usual = i;
	return usual;
}

static void describe_power(FILE *out, const struct simulation *simulation)
{
	const struct power_curve *curve = &simulation->curve;
	const struct design *design = &curve->recipe.visits[0]->design;
	int lowest = usual_lowest(curve), enough = enough_people(simulation);
	int count = curve->points[curve->count - 1].lowest[lowest];
	double wanted = 100 * simulation->request->assumed.power;

	if (!count) {
		fprintf(out, " No %s person gave a value to compare.", curve->recipe.profile);
		return;
	}
	fprintf(out, " With these %s people, %s had the lowest mean in %.1f %% of the studies.",
		curve->recipe.profile, condition_label(design->conditions[lowest]),
		100.0 * count / curve->studies);
	if (enough)
		fprintf(out, " The smallest size tried that gives %g %% power is %d people.",
			wanted, enough);
	else if (design->prediction == (lowest ? PREDICT_LOWER : PREDICT_HIGHER))
		fputs(" The protocol predicts the opposite, which is all that its test can find.",
		      out);
	else
		fprintf(out, " For %g %% power, try more --participants.", wanted);
}

static void print_summary(const struct simulation *simulation)
{
	const struct power_curve *curve = &simulation->curve;
	const struct study_recipe *recipe = &curve->recipe;
	char *text;
	size_t length;
	FILE *out = xopen_memstream(&text, &length);

	power_describe(out, simulation->request);
	fprintf(out,
		" In %d simulated stud%s of %d people (seed %d), it was significant at the %g level "
		"in %.1f %%.",
		curve->studies, curve->studies == 1 ? "y" : "ies", recipe->people, (int)curve->seed,
		curve->alpha, 100 * share_at(curve, curve->count - 1));
	if (recipe->no_effect)
		describe_no_effect(out, recipe->visits[0]);
	else
		describe_power(out, simulation);
	fclose(out);
	power_print_paragraph(text_make_printable(text));
	putchar('\n');
	free(text);
}

bool power_by_simulation(const struct arguments *args, const struct power_request *request,
			 struct error *err)
{
	const char *profile = arguments_text(args, "profile");
	struct simulation simulation = { .request = request };
	int64_t studies = DEFAULT_STUDIES, people = DEFAULT_PARTICIPANTS;
	uint64_t seed = DEFAULT_SEED;

	if (!arguments_integer(args, "studies", 1, MAX_STUDIES, &studies, err) ||
	    !arguments_integer(args, "participants", LEAST_PARTICIPANTS, MAX_PARTICIPANTS, &people,
			       err) ||
	    !arguments_seed(args, &seed, err))
		return false;
	struct study_recipe recipe = { request->visits,
				       profile && *profile ? profile : DEFAULT_PROFILE, (int)people,
				       request->assumed.dropout,
				       arguments_flag(args, "no-effect") };

	simulation.curve =
		(struct power_curve){ recipe, (int)studies, seed, request->assumed.alpha };
	if (!power_curve_simulate(&simulation.curve, (struct progress){ show_progress }, err))
		return false;
	if (arguments_flag(args, "json")) {
		print_json(simulation_to_json(&simulation));
		return true;
	}
	print_summary(&simulation);
	draw_curve(&simulation.curve,
		   recipe.no_effect ? request->assumed.alpha : request->assumed.power);
	print_points(&simulation.curve);
	power_print_paragraph(CAUTION);
	return true;
}
