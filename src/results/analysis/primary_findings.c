/* The primary comparison as results: its test, its groups, and each pair of them. */
#include "src/base/channel.h"
#include "src/results/analysis/findings.h"

static json_t *describe_group(const struct comparison *primary, const struct observations *seen,
			      int group)
{
	const double *values = seen->values.values[group];
	json_t *list = json_array();
	json_t *row = json_pack(
		"{ss ss? ss}", "label", group_label(primary, group).text, "condition",
		primary->contrast == CONTRAST_CONDITIONS ? primary->groups[group].condition : NULL,
		"measure_label", variable_label(primary->groups));

	for (size_t i = 0; i < seen->values.people; i++)
		json_array_append_new(list, json_number_or_null(values[i]));
	json_object_set_new(row_with_interval(row, values, seen->values.people), "values", list);
	return row;
}

/* As in "the mean squared error of ... at target 7". */
static struct label measure_words(const struct comparison *primary)
{
	const struct variable *variable = primary->groups;
	const struct dataset *visit = variable->dataset;
	const struct reply *question = variable->question;
	struct label words;

	TEXT_SET(words.text, "%s",
		 question ? question->words : figure_kinds[variable->figure].words);
	if (visit->design.target != NO_TARGET)
		TEXT_APPEND(words.text, " at target %d", visit->design.target);
	if (visit->visit && primary->contrast != CONTRAST_BASELINE)
		TEXT_APPEND(words.text, " at the visit \"%s\"",
			    visit_label(visit->protocol, visit->visit).text);
	if (primary->baseline.dataset)
		TEXT_APPEND(words.text, " after adjusting for the baseline score");
	return words;
}

static json_t *description_of(const struct comparison *primary)
{
	char groups[MAX_GROUPS * 2 * NAME_SIZE] = "";

	for (int i = 0; i < primary->count; i++)
		TEXT_APPEND(groups, "%s%s", joint(i, primary->count), group_label(primary, i).text);
	return json_sprintf("%s between %s", measure_words(primary).text, groups);
}

/* Every pair, two-sided. Of two groups, that is the one difference with its whole interval. */
static json_t *list_pairs(const struct comparison *primary, const struct observations *seen)
{
	json_t *pairs = json_array();

	for (int i = 0; i < primary->count; i++)
		for (int j = i + 1; j < primary->count; j++) {
			json_t *row = row_from_pair(primary, seen, i, j);

			json_object_update_new(row, json_pack("{ss si si}", "role", "follow_up",
							      "first", i, "second", j));
			json_array_append_new(pairs, row);
		}
	rows_correct(pairs);
	return pairs;
}

void find_primary(struct findings *findings)
{
	const struct comparison *primary = &findings->primary;
	const struct design *design = &findings->study->design;
	struct observations seen = comparison_observe(primary);
	struct test test = comparison_test(primary, &seen);
	json_t *row = row_from_comparison(primary, &seen, &test);
	json_t *groups = json_array(), *ids = json_array(), *pairs = list_pairs(primary, &seen);

	json_object_update_new(row, json_pack("{ss sn}", "role", "primary", "p_holm"));
	json_array_append_new(json_object_get(findings->lists, "tests"), json_copy(row));
	for (int group = 0; group < primary->count; group++)
		json_array_append_new(groups, describe_group(primary, &seen, group));
	ARRAY_EACH(participant, primary->groups->dataset->participants)
		json_array_append_new(ids, json_string(participant->id));
	json_object_update_new(
		row, json_pack("{sb ss ss sb ss so so so sO?}", "declared", design->declared,
			       "design", design_kind_names[design->kind], "comparison",
			       contrast_names[primary->contrast], "paired", seen.paired,
			       "measure_words", measure_words(primary).text, "description",
			       description_of(primary), "groups", groups, "participants", ids,
			       "two_sided", primary->count == 2 ? json_array_get(pairs, 0) : NULL));
	if (primary->count == 2)
		json_array_clear(pairs);
	json_object_update_new(findings->lists,
			       json_pack("{so so}", "primary", row, "primary_pairs", pairs));
	observations_free(&seen);
}
