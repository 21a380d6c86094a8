/* What the questionnaires show: scores, single ratings, and which block was more of something. */
#include "src/base/channel.h"
#include "src/results/analysis/findings.h"
#include "src/study/form_rows.h"

static json_t *question_row(const struct reply *question)
{
	return json_pack("{ss ss sb ss ss?}", "name", question->name, "label", question->label,
			 "stand_in", question->stand_in, "occasion", question->occasion,
			 "condition", *question->condition ? question->condition : NULL);
}

static void describe_group(struct findings *findings, const struct reply *question,
			   const char *condition)
{
	struct variable variable = { findings->dataset, SCOPE_REPLY, condition,
				     .question = question };
	const double *values = variable_values(&variable, findings->a);
	json_t *row = row_with_summary(question_row(question), values, findings->n);

	if (condition)
		json_object_set_new(row, "condition", json_string(condition));
	row_set_number(row, "median", stats_quantile(values, findings->n, 0.5));
	row_set_number(row, "q1", stats_quantile(values, findings->n, 0.25));
	row_set_number(row, "q3", stats_quantile(values, findings->n, 0.75));
	findings_add(findings, question->kind == REPLY_SCORE ? "scores" : "ratings", row);
}

/* Separate groups are described apart. Only arms are never pooled as well. */
static void describe(struct findings *findings, const struct reply *question)
{
	const struct dataset *dataset = findings->dataset;
	bool apart = dataset->design.kind == DESIGN_BETWEEN && !*question->condition;

	if (!apart || !dataset->protocol->arms)
		describe_group(findings, question, NULL);
	for (int i = 0; apart && i < dataset->condition_count; i++)
		describe_group(findings, question, dataset->conditions[i]);
}

/* A score of each block is listed under every condition, and is tested once, under the first. */
static void compare_scores(struct findings *findings, const struct reply *question)
{
	const struct dataset *dataset = findings->dataset;
	struct variable variable = { dataset, SCOPE_REPLY, .question = question };
	struct variable baseline = baseline_of(findings->study, variable);
	struct comparison all =
		compare_conditions(variable, dataset->conditions, dataset->condition_count);

	if (question_is_early(dataset, question) ||
	    (*question->condition && strcmp(question->condition, dataset->conditions[0]) != 0))
		return;
	if (dataset->design.kind == DESIGN_BETWEEN) {
		all.baseline = baseline;
		findings_compare(findings, &all);
	} else if (dataset->design.kind == DESIGN_WITHIN && *question->condition) {
		for (int i = 0; i < all.count; i++)
			for (int j = i + 1; j < all.count; j++) {
				struct comparison pair = comparison_pair(&all, i, j);

				findings_compare(findings, &pair);
			}
	} else if (baseline.dataset) {
		struct comparison change = compare_with_baseline(variable, baseline);

		findings_compare(findings, &change);
	}
}

/* A NULL `answer` is any. */
static int count_answers(const struct findings *findings, const struct reply *question,
			 const char *answer)
{
	int count = 0;

	ARRAY_EACH(participant, findings->dataset->participants) {
		const struct reply *reply = reply_find(&participant->replies, question);

		count += reply && (!answer || strcmp(reply->answer, answer) == 0);
	}
	return count;
}

static void count_options(struct findings *findings, const struct reply *question)
{
	int n = count_answers(findings, question, NULL);
	struct {
		const char *answer;
		int count;
	} options[MAX_ANCHORS] = { 0 };

	ARRAY_EACH(participant, findings->dataset->participants) {
		const struct reply *reply = reply_find(&participant->replies, question);

		if (reply) {
			options[(int)reply->value].answer = reply->answer;
			options[(int)reply->value].count++;
		}
	}
	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (options[i].count)
			json_object_update_new(
				findings_add(findings, "options", question_row(question)),
				json_pack("{ss si si}", "answer", options[i].answer, "count",
					  options[i].count, "n", n));
}

/* Chance is 1 in k only among those who chose, so "same" is counted apart. */
static void test_choice(struct findings *findings, const struct reply *question,
			const char *condition)
{
	const struct dataset *dataset = findings->dataset;
	struct variable variable = { dataset, SCOPE_REPLY, .question = question };
	int same = count_answers(findings, question, ANSWER_SAME);
	double chance = 1.0 / dataset->condition_count;
	struct test test = stats_binomial(count_answers(findings, question, condition),
					  count_answers(findings, question, NULL) - same, chance);
	json_t *row =
		json_pack("{ss ss ss si sf}", "signal", question->name, "measure_label",
			  question->label, "condition", condition, "same", same, "chance", chance);
	struct label contrast;

	TEXT_SET(contrast.text, "%s: %s", question->description, condition_label(condition));
	json_object_update_new(row, row_from_test(&test));
	row_name_test(findings_add(findings, "tests", row), "which_block", contrast.text);
	/* Scripts find a test by its name, which therefore has no mark. */
	json_object_set_new(row, "contrast",
			    json_sprintf("%s: %s", question->label, condition_label(condition)));
	for (size_t i = 0; i < findings->n; i++) {
		const char *why = variable_observe(&variable, i).why_missing;

		if (why)
			row_add_missing(row, &dataset->participants.items[i], why);
	}
}

void find_in_replies(struct findings *findings)
{
	const struct dataset *dataset = findings->dataset;
	bool had_choice = dataset->design.kind == DESIGN_WITHIN;

	ARRAY_EACH(question, dataset->questions) {
		if (question->kind == REPLY_OPTION)
			count_options(findings, question);
		else if (question->kind != REPLY_BLOCK)
			describe(findings, question);
		if (question->kind == REPLY_SCORE)
			compare_scores(findings, question);
		for (int i = 0;
		     question->kind == REPLY_BLOCK && had_choice && i < dataset->condition_count;
		     i++)
			test_choice(findings, question, dataset->conditions[i]);
	}
}

static json_t *describe_questionnaire(const char *name, const json_t *entry, const char *mode,
				      const json_t *ids)
{
	int n = (int)json_object_size(ids), index = text_find(mode, mode_names, MODE_COUNT);

	return json_pack("{ss sO sO sO ss ss si si}", "instrument", name, "label",
			 json_object_get(entry, "label"), "title", json_object_get(entry, "title"),
			 "citation", json_object_get(entry, "citation"), "mode", mode, "how",
			 mode_phrases[index], "n", n, "cues", index == MODE_CUES ? n : 0);
}

json_t *list_questionnaires(const struct dataset *study)
{
	json_t *rows = json_array(), *entry, *ids;
	const char *name, *mode;

	json_object_foreach(study->instruments, name, entry)
		json_object_foreach(json_object_get(entry, "modes"), mode, ids)
			json_array_append_new(rows, describe_questionnaire(name, entry, mode, ids));
	return rows;
}
