#include "src/results/analysis/primary.h"

/* It takes the place of a score that nobody has given yet. */
static const struct reply unanswered = {
	REPLY_SCORE, "score", "The primary score",	    "after",
	"",	     "",      .words = "the primary score", .score = ""
};

static bool is_primary_score(const struct design *design, const struct reply *question)
{
	size_t size = strlen(design->score);

	if (question->kind != REPLY_SCORE || strncmp(question->score, design->score, size) != 0)
		return false;
	if (design->contrast == CONTRAST_CONDITIONS && design->kind == DESIGN_WITHIN &&
	    !*question->condition)
		return false;
	return question->score[size] == (design->declared ? '\0' : '_');
}

static int count_replies(const struct dataset *visit, const struct reply *question)
{
	int count = 0;

	ARRAY_EACH(participant, visit->participants)
		count += reply_find(&participant->replies, question) != NULL;
	return count;
}

/* Of several versions, the one that most people answered; of several occasions, the last. */
static const struct reply *primary_question(const struct dataset *visit)
{
	const struct reply *chosen = NULL;

	ARRAY_EACH(question, visit->questions) {
		if (!is_primary_score(&visit->design, question) ||
		    question_is_early(visit, question))
			continue;
		if (!chosen ||
		    (strcmp(question->name, chosen->name) == 0 && !*question->condition) ||
		    (strcmp(question->score, chosen->score) == 0 &&
		     count_replies(visit, question) > count_replies(visit, chosen)))
			chosen = question;
	}
	return chosen;
}

/*
 * Until someone reaches the primary visit, an earlier one names the score and gives its baseline.
 */
static const struct reply *awaited_question(const struct dataset *study,
					    const struct dataset *visit)
{
	for (int i = 1; i < visit->protocol->visit; i++)
		ARRAY_EACH(question, dataset_visit(study, i)->questions)
			if (is_primary_score(&visit->design, question) &&
			    strcmp(question->occasion, unanswered.occasion) == 0)
				return question;
	return &unanswered;
}

static struct variable primary_variable(const struct dataset *study, const struct dataset *visit)
{
	const struct design *design = &visit->design;
	struct variable variable = { visit, SCOPE_TARGETS, design->conditions[0], design->figure,
				     design->target == NO_TARGET ? visit->targets
								 : 1u << design->target };

	if (*design->score) {
		variable.scope = SCOPE_REPLY;
		variable.question = primary_question(visit);
		if (!variable.question)
			variable.question = awaited_question(study, visit);
	} else if (figure_is_of_heart(design->figure)) {
		variable.scope = SCOPE_BLOCKS;
	}
	return variable;
}

static struct comparison compare_as_designed(const struct dataset *study, struct variable variable)
{
	const struct design *design = &variable.dataset->design;
	struct variable baseline =
		variable.question ? baseline_of(study, variable) : (struct variable){ 0 };
	const char *conditions[MAX_CONDITIONS];

	if (design->contrast == CONTRAST_TARGETS)
		return compare_targets(variable);
	if (design->contrast == CONTRAST_RELAX)
		return compare_with_relax(variable);
	if (design->contrast == CONTRAST_BASELINE) {
		struct variable none = { dataset_visit(study, 1), SCOPE_REPLY,
					 .question = &unanswered };

		return compare_with_baseline(variable, baseline.dataset ? baseline : none);
	}
	for (int i = 0; i < design->condition_count; i++)
		conditions[i] = design->conditions[i];

	struct comparison comparison =
		compare_conditions(variable, conditions, design->condition_count);
	comparison.adjust_for_order = design->adjust_for_order;
	if (design->kind == DESIGN_BETWEEN)
		comparison.baseline = baseline;
	return comparison;
}

struct comparison primary_comparison(const struct dataset *study)
{
	const struct design *design = &study->design;

	if (design->lacks_primary)
		return (struct comparison){ 0 };

	struct comparison comparison = compare_as_designed(
		study, primary_variable(study, dataset_visit(study, design->visit)));

	if (design->prediction == PREDICT_LOWER)
		comparison = comparison_pair(&comparison, 1, 0);
	comparison.tail = design->prediction == PREDICT_NOTHING ? TAIL_BOTH : TAIL_GREATER;
	return comparison;
}
