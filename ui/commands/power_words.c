/* A planned comparison in words. */
#include "src/signal/plot.h"
#include "ui/commands/power.h"

#include <sys/param.h>

#define WIDEST_PARAGRAPH 100

static const char *test_name(const struct planned_test *test)
{
	if (test->by_ranks)
		return "Wilcoxon signed-rank test";
	if (test->paired)
		return test->groups == 2 ? "paired t-test"
					 : "repeated-measures analysis of variance";
	if (test->has_baseline)
		return "analysis of covariance that adjusts for the baseline score";
	return test->groups == 2 ? "t-test for independent groups" : "one-way analysis of variance";
}

struct label power_test_words(const struct planned_test *test)
{
	const char *name = test_name(test);
	struct label words;

	TEXT_SET(words.text, "%s %s%s",
		 test->sides == 1    ? "a one-sided"
		 : test->groups == 2 ? "a two-sided"
		 : *name == 'a'	     ? "an"
				     : "a",
		 name, test->adjusts_for_order ? " that adjusts for order" : "");
	return words;
}

/* The name of a score is its form's, and then its scale's. */
static void describe_score(FILE *out, const char *score, const char *folder)
{
	char name[SCORE_NAME_SIZE];
	struct instrument *form = NULL;

	TEXT_SET(name, "%s", score);
	for (char *end = name + strlen(name); end && !form; end = strrchr(name, '_')) {
		*end = '\0';
		form = instrument_load(folder, name, NULL, &(struct error){ 0 });
	}
	if (form) {
		char scale[SCORE_NAME_SIZE];

		fprintf(out, "the score on the %s", form->title);
		TEXT_SET(scale, "%s", score + strlen(name));
		if (*scale)
			fprintf(out, " (%s)", text_replace(scale + 1, '_', ' '));
	} else {
		fprintf(out, "the score %s", score);
	}
	instrument_free(form);
}

static void describe_groups(FILE *out, const struct protocol *protocol)
{
	const struct design *design = &protocol->design;
	int count = design->condition_count;

	if (design->contrast == CONTRAST_TARGETS)
		fputs("the highest target and the lowest", out);
	else if (design->contrast == CONTRAST_RELAX)
		fprintf(out, "the %s scene and the relax scene", protocol->stimulus);
	else if (design->contrast == CONTRAST_BASELINE)
		fputs("that time and the time before any exposure", out);
	else
		fputs(protocol->arms ? "the arms " : "the conditions ", out);
	for (int i = 0; design->contrast == CONTRAST_CONDITIONS && i < count; i++)
		fprintf(out, "%s%s",
			!i		? ""
			: i < count - 1 ? ", "
					: " and ",
			condition_label(design->conditions[i]));
}

void power_describe(FILE *out, const struct power_request *request)
{
	const struct protocol *protocol = request->visits[0];
	const struct planned_test *test = &request->test;

	if (!protocol) {
		fprintf(out, "The primary comparison is between %d %s, by %s.", test->groups,
			test->paired ? "conditions in the same people" : "arms",
			power_test_words(test).text);
		return;
	}
	const struct design *design = &protocol->design;

	fputs("The primary outcome is ", out);
	if (*design->score)
		describe_score(out, design->score, request->folder);
	else
		fputs(figure_kinds[design->figure].words, out);
	if (design->target != NO_TARGET)
		fprintf(out, " at target %d", design->target);
	if (protocol->visit_count > 1)
		fprintf(out, " at the visit \"%s\"", visit_label(protocol, design->visit).text);
	else if (design->contrast == CONTRAST_BASELINE)
		fputs(" after the session", out);
	fputs(". It will be compared between ", out);
	describe_groups(out, protocol);
	fprintf(out, "%s by %s.", test->paired ? ", in the same people," : "",
		power_test_words(test).text);
}

void power_print_paragraph(const char *text)
{
	int width = MIN(MAX(text_style_of_output().columns - 1, 20), WIDEST_PARAGRAPH);

	print_wrapped(stdout, width, "", text);
}
