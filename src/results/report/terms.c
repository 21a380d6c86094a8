#include "src/results/report/terms.h"

#include "src/base/channel.h"
#include "src/results/analysis/findings.h"
#include "src/session/glossary.h"

/* A row without a meaning takes the glossary's. Its variants are other ways that it appears. */
static const struct term terms[] = {
	{ "attribute" },
	{ "target", .variants = { "targets" } },
	{ "phase", "One part of a session, such as a rest.", .variants = { "block", "blocks" } },
	{ "block", .variants = { "blocks" } },
	{ "relax scene" },
	{ "calibration" },
	{ "arm", .variants = { "arms" } },
	{ "attempt" },
	{ "VR", "Virtual reality. The VR app is the program that draws the scene in the headset." },
	{ "SUDs" },
	{ "SCL" },
	{ "µS" },
	{ "level" },
	{ "SCR", "Skin conductance response: a brief peak in the skin's signal.",
	  .variants = { "SCRs" } },
	{ "non-responder", "Someone whose skin conductance hardly changed in their session.",
	  .variants = { "non-responders" } },
	{ "adverse event",
	  "Any harm or upset to a participant, whether or not the study caused it.",
	  .variants = { "adverse events" } },
	{ "baseline score", "A person's first score on a form, before any exposure." },
	{ "UQO", "Université du Québec en Outaouais, which revised some questionnaires." },
	{ "primary comparison", "The study's one main question. Every other test is exploratory." },
	{ "comparison",
	  "\"A minus B at 7\" is the difference between two methods at target 7, and \"7 minus 3\" that between two targets.",
	  .jargon = "target" },
	{ "MSE",
	  "Mean squared error: the squared distance from the target, averaged. Lower is closer.",
	  .variants = { "squared error" } },
	{ "n", "The number of people." },
	{ "SD", "Standard deviation: how far people's values spread around their mean." },
	{ "quartiles", "The values between which the middle half of the people lie." },
	{ "CI", "Confidence interval: the range of true values that fit the data." },
	{ "p",
	  "How often chance alone would give a difference at least this large. It is one-sided if it counts only the predicted direction." },
	{ "Holm p", "A p that is corrected, by Holm's procedure, for the number of tests.",
	  .variants = { "corrected p" } },
	{ "statistic",
	  "The number that a test computes, such as t, F or Z, with its degrees of freedom in brackets. k is a count." },
	{ "dz", "Effect size: the mean difference within people, divided by its SD." },
	{ "d", "Effect size: the difference between two groups' means, in SDs.", .jargon = "d =" },
	{ "r", "Effect size of a Wilcoxon test, from -1 to 1." },
	{ "g", "Effect size: a proportion minus what chance would give.", .jargon = "g =" },
	{ "h", "Effect size of the difference between two proportions.", .jargon = "h =" },
	{ "eta squared", "Effect size: the proportion of the variance that the groups explain." },
	{ "ANOVA", "Analysis of variance: a test of whether several means differ." },
	{ "ANCOVA", "Analysis of covariance: a test of means that allows for the baseline score." },
	{ "MANOVA", "Multivariate analysis of variance: a test of several measures at once." },
};

static void write_row(FILE *out, const struct sheet_row *row)
{
	for (int i = 0; i < row->count; i++)
		fprintf(out, "%s\n", row->cells[i]);
}

/* The caller frees the text. */
static char *gather_text(const json_t *results, const struct sheets *sheets, const char *more)
{
	static const char *const lists[] = { "summary", "notes", "methods" };
	char *text;
	size_t size, at;
	FILE *out = xopen_memstream(&text, &size);
	json_t *sentence;

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		json_array_foreach(json_object_get(results, lists[i]), at, sentence)
			fprintf(out, "%s\n", json_string_value(sentence));
	ARRAY_EACH(sheet, *sheets) {
		fprintf(out, "%s\n%s\n", sheet->title, sheet->note);
		write_row(out, &sheet->headings);
		ARRAY_EACH(row, sheet->rows)
			write_row(out, row);
	}
	fputs(more, out);
	fclose(out);
	return text;
}

/* A term with jargon is known by that, as its word alone could mean something else. */
static bool is_used(const struct term *term, const char *text)
{
	return glossary_text_has(text, term->jargon ? term->jargon : term->word) ||
	       glossary_text_has(text, term->variants[0]) ||
	       glossary_text_has(text, term->variants[1]);
}

/* The glossary says "spider" where the results, which may be of any protocol, say "stimulus". */
static void add_from_glossary(json_t *used, const char *label, const char *word)
{
	const struct term *term = glossary;
	char text[512] = "";

	while (term->word && strcmp(term->word, word) != 0)
		term++;
	if (!term->word)
		return;

	const char *rest = term->meaning;
	for (const char *at; (at = strstr(rest, "spider"));) {
		bool several = at[strlen("spider")] == 's';

		TEXT_APPEND(text, "%.*s%s", (int)(at - rest), rest,
			    several ? "stimuli" : "stimulus");
		rest = at + strlen("spider") + several;
	}
	json_object_set_new(used, label, json_sprintf("%s%s", text, rest));
}

json_t *terms_used(const struct dataset *dataset, const json_t *results,
		   const struct sheets *sheets, const char *more)
{
	char *text = gather_text(results, sheets, more);
	json_t *used = json_object(), *form;
	const char *instrument;

	json_object_set_new(
		used, "stimulus",
		json_sprintf("What is shown to provoke anxiety (%s).",
			     dataset->protocol ? dataset->protocol->stimulus : "spider"));
	add_from_glossary(used, "method", "method");
	for (int i = 0; i < dataset->condition_count; i++) {
		const char *name = dataset->conditions[i];

		if (text_find(name, protocol_agent_names, BUILT_IN_AGENT_COUNT) >= 0)
			add_from_glossary(used, condition_label(name), name);
	}
	json_object_foreach(dataset->instruments, instrument, form)
		if (label_is_initials(message_text(form, "label")))
			json_object_set_new(used, message_text(form, "label"),
					    json_sprintf("%s.", message_text(form, "title")));
	for (const struct term *term = terms; term < terms + COUNT_OF(terms); term++)
		if (is_used(term, text) && term->meaning)
			json_object_set_new(used, term->word, json_string(term->meaning));
		else if (is_used(term, text))
			add_from_glossary(used, term->word, term->word);
	free(text);
	return used;
}
