/* What SCL, SUDs and SCRs show: descriptions of each segment, then the study's tests. */
#include "src/analysis/findings.h"

#define PERSON_ALPHA 0.01
#define ONE_TARGET "the protocol has no second target"

static const enum figure scr_figures[] = { FIGURE_SCR_RATE, FIGURE_SCR_AMPLITUDE, FIGURE_SCR_SUM };

static double *gather(const struct findings *findings, struct cell cell, enum figure figure,
		      double *values)
{
	for (size_t i = 0; i < findings->members.count; i++)
		values[i] = member_figure(findings->members.items[i], cell, figure);
	return values;
}

static double mean_over_people(struct findings *findings, struct cell cell, enum figure figure)
{
	return stats_summary(gather(findings, cell, figure, findings->a), findings->members.count)
		.mean;
}

static json_t *describe(struct findings *findings, const char *list, const char *signal,
			struct cell cell, enum figure figure)
{
	json_t *row = json_pack("{ss ss si}", "signal", signal, "condition", cell.condition,
				"target", cell.target);

	row_with_summary(row, gather(findings, cell, figure, findings->a), findings->members.count);
	return findings_add(findings, list, row);
}

static void describe_trace(struct findings *findings, enum trace_id trace, struct cell cell)
{
	const struct trace_kind *kind = &trace_kinds[trace];
	json_t *row = describe(findings, "measures", kind->name, cell, kind->mean);

	row_set_number(row, "mse_per_second",
		       mean_over_people(findings, cell, kind->mse_per_second));
	row_set_number(row, "mse_of_mean", mean_over_people(findings, cell, kind->mse_of_mean));
	if (trace != TRACE_SCL)
		return;
	row_set_number(row, "scl_us", mean_over_people(findings, cell, FIGURE_SCL_US));
	row_set_number(row, "live_level", mean_over_people(findings, cell, FIGURE_LIVE_LEVEL));
}

static struct test compare_cells(struct findings *findings, struct cell first, struct cell second,
				 enum figure figure)
{
	return stats_paired_t(gather(findings, first, figure, findings->a),
			      gather(findings, second, figure, findings->b),
			      findings->members.count, TAIL_GREATER);
}

static void test_high_against_low(struct findings *findings, struct topic topic, enum figure figure)
{
	const struct cohort *cohort = findings->cohort;

	for (int i = 0; i < cohort->condition_count; i++) {
		topic.condition = cohort->conditions[i];
		if (cohort->high_target == cohort->low_target) {
			struct test none = stats_paired_t(NULL, NULL, 0, TAIL_GREATER);

			none.why_not = ONE_TARGET;
			findings_add_test(findings, topic, none, "%s", topic.condition);
			continue;
		}
		struct test test =
			compare_cells(findings, cell_of(topic.condition, cohort->high_target),
				      cell_of(topic.condition, cohort->low_target), figure);
		findings_add_test(findings, topic, test, "%s: %d > %d", topic.condition,
				  cohort->high_target, cohort->low_target);
	}
}

static struct test test_person(const struct segment *high, const struct segment *low,
			       enum trace_id trace)
{
	const struct series *a = &high->traces[trace], *b = &low->traces[trace];

	return stats_signed_rank(a->items, b->items, a->count < b->count ? a->count : b->count,
				 TAIL_GREATER);
}

struct tally {
	int higher, n;
};

/* Someone whose two segments never differ is tested, and is not higher. */
static struct tally count_higher(struct findings *findings, enum trace_id trace,
				 const char *condition)
{
	const struct trace_kind *kind = &trace_kinds[trace];
	struct cell high = cell_of(condition, findings->cohort->high_target);
	struct cell low = cell_of(condition, findings->cohort->low_target);
	struct tally tally = { 0 };

	for (size_t i = 0; i < findings->members.count; i++) {
		const struct member *member = findings->members.items[i];

		if (isnan(member_figure(member, high, kind->mean) -
			  member_figure(member, low, kind->mean)))
			continue;
		struct test test = test_person(member_segment(member, high),
					       member_segment(member, low), trace);
		bool higher = test.p < PERSON_ALPHA;
		json_t *row = json_pack("{ss ss ss sb}", "participant", member->id, "signal",
					kind->name, "condition", condition, "higher", higher);

		json_object_update_new(findings_add(findings, "person_tests", row),
				       row_from_test(&test));
		findings->a[tally.n++] = test.effect.value;
		tally.higher += higher;
	}
	json_t *row = json_pack("{ss ss si si}", "signal", kind->name, "condition", condition,
				"higher", tally.higher, "n", tally.n);
	row_set_number(findings_add(findings, "people_higher", row), "median_r",
		       stats_quantile(findings->a, tally.n, 0.5));
	return tally;
}

static void test_people_higher(struct findings *findings, enum trace_id trace)
{
	const struct cohort *cohort = findings->cohort;
	struct topic topic = { .kind = "people_higher", .signal = trace_kinds[trace].name };
	struct tally tallies[MAX_CONDITIONS] = { 0 };

	if (cohort->high_target == cohort->low_target)
		return;
	for (int i = 0; i < cohort->condition_count; i++)
		tallies[i] = count_higher(findings, trace, cohort->conditions[i]);
	for (int i = 0; i < cohort->condition_count; i++)
		for (int j = i + 1; j < cohort->condition_count; j++) {
			topic.condition = cohort->conditions[i];
			topic.versus = cohort->conditions[j];
			findings_add_test(findings, topic,
					  stats_two_proportions(tallies[i].higher, tallies[i].n,
								tallies[j].higher, tallies[j].n),
					  "%s - %s", topic.condition, topic.versus);
		}
}

/* The hypothesis is the study's: that the condition listed first has the smaller error. */
static void test_errors(struct findings *findings, struct topic topic, enum figure figure)
{
	const struct cell *cells = findings->cohort->cells.items;

	for (size_t i = 0; i < findings->cohort->cells.count; i++)
		for (size_t j = i + 1; j < findings->cohort->cells.count; j++) {
			if (cells[i].target != cells[j].target)
				continue;
			topic.condition = cells[j].condition;
			topic.versus = cells[i].condition;
			topic.at = &cells[i];
			gather(findings, cells[j], figure, findings->a);
			gather(findings, cells[i], figure, findings->b);
			findings_add_test(findings, topic,
					  findings_compare_conditions(findings, TAIL_GREATER),
					  "%s > %s at %d", topic.condition, topic.versus,
					  cells[i].target);
		}
}

/* The first person with the same order names the group. */
static int order_group(const struct findings *findings, const struct member *member)
{
	int first = 0;

	while (strcmp(findings->members.items[first]->order, member->order) != 0)
		first++;
	return first;
}

static void test_order(struct findings *findings, const struct trace_kind *kind)
{
	const struct cohort *cohort = findings->cohort;
	size_t rows = findings->members.count, columns = 0;
	double *values = xcalloc(rows * cohort->cells.count + 1, sizeof *values);
	struct cell *cells = xcalloc(cohort->cells.count + 1, sizeof *cells);
	int *groups = xcalloc(rows + 1, sizeof *groups);

	for (size_t i = 0; i < cohort->cells.count; i++)
		if (cohort_plans(cohort, cohort->cells.items[i]))
			cells[columns++] = cohort->cells.items[i];
	for (size_t row = 0; row < rows; row++) {
		const struct member *member = findings->members.items[row];

		groups[row] = order_group(findings, member);
		for (size_t i = 0; i < columns; i++)
			values[row * columns + i] = member_figure(member, cells[i], kind->mean);
	}
	if (columns > 0)
		findings_add_test(findings, (struct topic){ .kind = "order", .signal = kind->name },
				  stats_manova(values, groups, rows, columns), "%zu segment means",
				  columns);
	free(values);
	free(cells);
	free(groups);
}

static void find_in_trace(struct findings *findings, enum trace_id trace)
{
	const struct trace_kind *kind = &trace_kinds[trace];
	struct topic topic = { .signal = kind->name };

	for (size_t i = 0; i < findings->cohort->cells.count; i++)
		describe_trace(findings, trace, findings->cohort->cells.items[i]);
	topic.kind = "high_minus_low";
	test_high_against_low(findings, topic, kind->mean);
	test_people_higher(findings, trace);
	topic.kind = "mse_per_second";
	test_errors(findings, topic, kind->mse_per_second);
	topic.kind = "mse_of_mean";
	test_errors(findings, topic, kind->mse_of_mean);
	if (findings->cohort->condition_count > 1 && !findings->cohort->between_people)
		test_order(findings, kind);
}

static void find_in_scrs(struct findings *findings)
{
	const struct cohort *cohort = findings->cohort;

	for (size_t i = 0; i < cohort->cells.count; i++) {
		struct cell cell = cohort->cells.items[i];
		json_t *row = describe(findings, "scr", "scr", cell, FIGURE_SCR_COUNT);

		for (size_t j = 0; j < COUNT_OF(scr_figures); j++)
			row_set_number(row, figure_kinds[scr_figures[j]].name,
				       mean_over_people(findings, cell, scr_figures[j]));
	}
	for (size_t i = 0; i < COUNT_OF(scr_figures); i++) {
		struct topic topic = { .kind = figure_kinds[scr_figures[i]].name, .signal = "scr" };

		test_high_against_low(findings, topic, scr_figures[i]);
	}
}

static void test_against_relax(struct findings *findings)
{
	size_t count = findings->members.count;

	for (size_t i = 0; i < count; i++) {
		findings->a[i] = findings->members.items[i]->exposure_suds;
		findings->b[i] = findings->members.items[i]->relax_suds;
	}
	struct test test = stats_signed_rank(findings->a, findings->b, count, TAIL_BOTH);

	test.estimate = stats_median_shift(findings->a, findings->b, count);
	if (stats_summary(findings->b, count).n == 0)
		test.why_not = "no relax phase was rated";
	findings_add_test(findings, (struct topic){ .kind = "against_relax", .signal = "suds" },
			  test, "%s - relax", findings->cohort->protocol->stimulus);
}

void find_in_signals(struct findings *findings)
{
	for (int trace = 0; trace < TRACE_COUNT; trace++)
		if (findings->cohort->has_trace[trace])
			find_in_trace(findings, trace);
	if (!findings->cohort->protocol)
		return;
	find_in_scrs(findings);
	test_against_relax(findings);
}
