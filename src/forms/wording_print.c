/* Wording for people to read: the empty template, and the preview. */
#include "src/forms/wording.h"

/* Nothing at all for an empty text. */
static void write_text(FILE *out, const char *lead, const char *text)
{
	char *printable = text_make_printable(xstrdup(text));

	fprintf(out, "%s%s", *text ? lead : "", printable);
	free(printable);
}

static void write_comment(FILE *out, const char *lead, const char *text)
{
	fputs(*text ? lead : "", out);
	write_text(out, "# ", text);
	fputc('\n', out);
}

static void write_anchors(FILE *out, int count)
{
	fputs("anchors = [", out);
	for (int i = 0; i < count; i++)
		fputs(i ? ", \"\"" : "\"\"", out);
	fputs("];", out);
}

static void write_item(FILE *out, const struct item *item, bool last)
{
	const struct question *question = item->question;

	fprintf(out, "      { id = \"%s\";%s ", item->id, *item->cue ? " text = \"\";" : "");
	if (question->anchors_by_item || item->anchors.labels[0] != question->anchors.labels[0]) {
		write_anchors(out, item->anchors.count);
		fputc(' ', out);
	}
	fputs(last ? "}" : "},", out);
	write_comment(out, " ", item->cue);
}

static void write_question(FILE *out, const struct instrument *instrument,
			   const struct question *question)
{
	fputs("  {\n    prompt = \"\";", out);
	write_comment(out, " ", phrase_expand(question->prompt, "spider").text);
	if (question->anchors.count) {
		fprintf(out, "    # Anchors run from %d to %d:", question->min, question->max);
		for (int i = 0; i < question->anchors.count; i++)
			fprintf(out, "%s %.*s", i ? ";" : "",
				(int)strcspn(question->anchors.labels[i], "\r\n"),
				question->anchors.labels[i]);
		fputc('\n', out);
	}
	if (question->anchors.count && !question->anchors_by_item) {
		fputs("    ", out);
		write_anchors(out, question->anchors.count);
		fputc('\n', out);
	}
	fputs("    items = (\n", out);
	for (int i = 0; i < question->item_count; i++)
		write_item(out, &instrument->items[question->first_item + i],
			   i + 1 == question->item_count);
	fputs("    );\n  }", out);
}

void wording_write_template(FILE *out, const struct instrument *instrument)
{
	write_comment(out, "", instrument->title);
	write_comment(out, "", instrument->source);
	fprintf(out,
		"# Fill in every \"\" from your own licensed copy, save as UTF-8 outside any study folder,\n"
		"# and run: spiderlab wording install FILE\n"
		"version = %d;\ninstrument = \"%s\";\n",
		WORDING_VERSION, instrument->name);
	if (*instrument->coding)
		fprintf(out, "coding = \"%s\";\n", instrument->coding);
	fputs("language = \"\"; # such as fr-CA\n"
	      "edition = \"\";  # which version or translation this is\n"
	      "licence = \"\";  # your licence or permission\n\nquestions = (\n",
	      out);
	for (int i = 0; i < instrument->question_count; i++) {
		write_question(out, instrument, &instrument->questions[i]);
		fputs(i + 1 < instrument->question_count ? ",\n" : "\n", out);
	}
	fputs(");\n\n# A translation also needs this, and the study's " WORDS_FILE
	      " for the screen's own words.\n"
	      "# heading = \"the title that the participant sees\";\n",
	      out);
}

static bool is_scored(const struct instrument *instrument, int item)
{
	for (int i = 0; i < instrument->scale_count; i++)
		for (size_t j = 0; j < instrument->scales[i].items.count; j++)
			if (instrument->scales[i].items.items[j] == item)
				return true;
	return false;
}

/* The key cannot tell when anchors run the wrong way, so a person has to look. */
static void preview_item(FILE *out, const struct instrument *instrument,
			 const struct worded_item *worded, int index)
{
	const struct item *item = &instrument->items[index];
	const struct question *question = item->question;

	if (index == question->first_item)
		write_text(out, "\n", worded->prompt);
	fprintf(out, "%s  %s", index == question->first_item ? "\n" : "", item->name);
	write_text(out, "  ", worded->text);
	write_text(out, "\n      ours: ", item->cue);
	for (int value = question->min; worded->anchors.count && value <= question->max; value++) {
		const char *anchor = anchors_label(&worded->anchors, question, value);

		if (anchor) {
			fprintf(out, "%s%d", value == question->min ? "\n      " : "; ", value);
			write_text(out, " = ", anchor);
		}
	}
	if (is_scored(instrument, index))
		fprintf(out, "\n      %s%d scores highest", item->reversed ? "reversed: " : "",
			item->reversed ? question->min : question->max);
	fputc('\n', out);
}

char *wording_preview(const struct wording *wording, const struct instrument *instrument)
{
	char *text;
	size_t size;
	FILE *out = xopen_memstream(&text, &size);

	write_text(out, "Title, as the participant sees it: ", wording->heading);
	write_text(out, "\nLanguage: ", wording->language);
	fputc('\n', out);
	if (wording_asks_ours(wording, instrument))
		fputs("The other questions stay spiderlab's own. The operator must choose them, and their answers are marked.\n",
		      out);
	for (int i = 0; i < instrument->item_count; i++)
		if (!wording->items[i].ours)
			preview_item(out, instrument, &wording->items[i], i);
	fclose(out);
	return text;
}
