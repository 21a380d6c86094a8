#include "src/forms/wording_lines.h"

#include <strings.h>

enum heading {
	HEADING_LANGUAGE,
	HEADING_TITLE,
	HEADING_EDITION,
	HEADING_LICENCE,
	HEADING_INSTRUCTIONS,
	HEADING_ANSWERS,
	HEADING_NONE, /* an item */
};

static const char *const headings[HEADING_NONE] = { "Language", "Title",	"Edition",
						    "Licence",	"Instructions", "Answers" };

struct reader {
	const struct instrument *instrument;
	const char *text;
	text_line_array lines[HEADING_NONE + 1]; /* which own their texts */
	struct item_lines found;
	size_t used[HEADING_NONE];
	FILE *out; /* the wording file */
	struct text_report *report;
};

#define refuse(reader, line, ...) text_fault_set(&(reader)->report->fault, line, __VA_ARGS__)

/* Takes the heading off the text. */
static enum heading read_heading(char **text)
{
	size_t length = strcspn(*text, ":");

	for (enum heading heading = 0; (*text)[length] && heading < HEADING_NONE; heading++)
		if (strlen(headings[heading]) == length &&
		    strncasecmp(*text, headings[heading], length) == 0) {
			*text = line_trim(*text + length + 1);
			return heading;
		}
	return HEADING_NONE;
}

static bool continues_instructions(const char *instructions, char *text)
{
	struct line_start start = line_read_start(text);

	return !start.numbering && !start.bullet && line_is_long(instructions) &&
	       line_runs_on(instructions, text);
}

/* The form itself, or our file on it, may have the word unbroken. Otherwise the hyphen stays. */
static void mend_word(struct reader *reader, struct text_line *line, const char *next,
		      const struct broken_word *word)
{
	struct text_report *report = reader->report;
	enum spelling spelling = broken_word_look_up(word, reader->text);
	size_t hyphen = strlen(line->text) - 1;

	if (spelling == SPELLING_UNKNOWN)
		spelling = broken_word_look_up(word, reader->instrument->file->text);
	line->text = line_join(line->text, next);
	line->before_blank = false;
	if (spelling == SPELLING_WHOLE)
		memmove(line->text + hyphen, line->text + hyphen + 1, strlen(line->text + hyphen));
	if (spelling != SPELLING_UNKNOWN)
		return;
	if (!report->doubt.line)
		report->doubt = *word;
	TEXT_APPEND(report->remarks,
		    "Line %d ends a broken word, read as \"%s\"; correct it if it is \"%s\"\n",
		    word->line, word->hyphenated, word->whole);
}

static void split_lines(struct reader *reader, char *rest)
{
	struct text_line *last = NULL;
	bool instructing = false;
	int number = 0;

	for (const char *spaced; (spaced = line_cut(&rest));) {
		char *copy = xstrdup(spaced), *text = line_trim(copy);
		enum heading heading = read_heading(&text);
		text_line_array *lines = &reader->lines[heading];
		struct broken_word word = { .line = ++number };

		if (!*text) {
			if (last)
				last->before_blank = true;
		} else if (last && heading == HEADING_NONE && !line_read_start(text).numbering &&
			   !line_read_start(text).bullet &&
			   broken_word_find(&word, last->text, text)) {
			mend_word(reader, last, text, &word);
		} else if (instructing && heading == HEADING_NONE && !last->before_blank &&
			   continues_instructions(last->text, text)) {
			last->text = line_join(last->text, text);
		} else {
			ARRAY_PUSH(*lines,
				   (struct text_line){ xstrdup(text), number, .spaced = spaced });
			last = &lines->items[lines->count - 1];
			instructing = heading == HEADING_INSTRUCTIONS;
		}
		free(copy);
	}
}

static void write_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (; *text; text++)
		fprintf(out, strchr("\"\\", *text) ? "\\%c" : "%c", *text);
	fputc('"', out);
}

static void write_setting(FILE *out, const char *key, const char *text)
{
	fprintf(out, "%s = ", key);
	write_string(out, text);
	fputs(";\n", out);
}

static const char *first_line(const struct reader *reader, enum heading heading,
			      const char *otherwise)
{
	return reader->lines[heading].count ? reader->lines[heading].items->text : otherwise;
}

/* The next line of that heading, or NULL after asking for it. */
static const struct text_line *need(struct reader *reader, enum heading heading,
				    struct missing_line missing)
{
	if (reader->used[heading] < reader->lines[heading].count)
		return &reader->lines[heading].items[reader->used[heading]++];
	missing.heading = headings[heading];
	if (!reader->report->missing_count++)
		reader->report->missing = missing;
	return NULL;
}

/* It keeps our words when the text has only the form within the form. */
static bool stays_ours(const struct reader *reader, const struct question *question)
{
	return reader->found.only_part && !question_holds_part(question, reader->instrument);
}

/* An optional item that the text does not have keeps our words too, which mark it as left off. */
static bool is_left_off(const struct reader *reader, int index)
{
	const struct item *item = &reader->instrument->items[index];

	return *item->cue && item->optional && !reader->found.items[index].text;
}

static void write_labels(FILE *out, const struct anchors *anchors)
{
	fputs("anchors = [", out);
	for (int i = 0; i < anchors->count; i++) {
		fputs(i ? ", " : "", out);
		write_string(out, anchors->labels[i]);
	}
	fputs("];\n", out);
}

static bool write_anchors(struct reader *reader, struct text_line line, const struct item *item)
{
	struct anchors anchors = { 0 };
	bool filled = true;

	for (char *label; (label = strsep(&line.text, LABEL_PARTING)); anchors.count++) {
		filled &= *(label = line_trim(label)) != '\0';
		anchors.labels[anchors.count % MAX_ANCHORS] = label;
	}
	if (!filled || anchors.count < item->anchors.count || anchors.count > MAX_ANCHORS ||
	    !anchors_fit(&anchors, item->question))
		return refuse(
			reader, line.number,
			"%d answer label%s not fit %s, which is answered from %d to %d; give %d, with " LABEL_PARTING
			" between them and none empty",
			anchors.count, anchors.count == 1 ? " does" : "s do", item->name,
			item->question->min, item->question->max, item->anchors.count);
	write_labels(reader->out, &anchors);
	return true;
}

/* A choice's options are stored by their place, so in English there is little to change. */
static struct missing_line ask_for_labels(const struct reader *reader, const struct item *item)
{
	struct missing_line missing = { 0 };
	char ours[sizeof missing.offer] = "";

	for (int i = 0; i < item->anchors.count; i++)
		TEXT_APPEND(ours, "%s%s", i ? " " LABEL_PARTING " " : "", item->anchors.labels[i]);
	TEXT_SET(missing.request,
		 "Give the form's labels for the answers, from %d to %d, with " LABEL_PARTING
		 " between them. Ours are: %s",
		 item->question->min, item->question->max, ours);
	if (item->question->type == QUESTION_CHOICE &&
	    language_is_english(first_line(reader, HEADING_LANGUAGE, "")))
		TEXT_SET(missing.offer, "%s", ours);
	return missing;
}

/* One line serves all the items that have no labels of their own. */
static bool write_shared_anchors(struct reader *reader, const struct question *question)
{
	int index = question->first_item, end = index + question->item_count;
	const struct text_line *lines = reader->found.items;

	while (index < end &&
	       (!reader->instrument->items[index].anchors.count || is_left_off(reader, index) ||
		(lines[index].text && strstr(lines[index].text, LABEL_PARTING))))
		index++;
	if (index == end)
		return true;
	const struct item *item = &reader->instrument->items[index];

	if (stays_ours(reader, question)) {
		write_labels(reader->out, &item->anchors);
		return true;
	}
	if (question->anchors_by_item)
		return refuse(
			reader, lines[index].number,
			"each item of %s has its own %d answer labels, and this has none; put them on the line under it, from %d to %d, or after it, as in: The question | lowest | %shighest",
			reader->instrument->name, item->anchors.count, question->min, question->max,
			item->anchors.count > 2 ? "middle | " : "");
	const struct text_line *line = need(reader, HEADING_ANSWERS, ask_for_labels(reader, item));

	return !line || write_anchors(reader, *line, item);
}

static bool write_item(struct reader *reader, int index)
{
	const struct item *item = &reader->instrument->items[index];
	struct text_line line = reader->found.items[index];
	char *text = strsep(&line.text, LABEL_PARTING);

	fprintf(reader->out, "%s{ ", index == item->question->first_item ? "" : ",\n");
	write_setting(reader->out, "id", item->id);
	if (*item->cue)
		write_setting(reader->out, "text", text ? line_trim(text) : item->cue);
	if (is_left_off(reader, index))
		write_labels(reader->out, &item->anchors);
	bool ok = !line.text || write_anchors(reader, line, item);

	fputc('}', reader->out);
	return ok;
}

static const char *find_prompt(struct reader *reader, const struct question *question)
{
	struct missing_line missing = { 0 };

	if (stays_ours(reader, question))
		return question->prompt;
	TEXT_SET(missing.request, "Give the form's instructions or question. Ours: %s",
		 phrase_expand(question->prompt, "spider").text);
	if (reader->found.only_part || reader->instrument->question_count == 1)
		TEXT_SET(missing.offer, "%s", reader->found.preamble);
	const struct text_line *line = need(reader, HEADING_INSTRUCTIONS, missing);

	return line ? line->text : "";
}

static bool write_question(struct reader *reader, const struct question *question)
{
	fputs(question == reader->instrument->questions ? "{ " : ",\n{ ", reader->out);
	write_setting(reader->out, "prompt", find_prompt(reader, question));
	bool ok = write_shared_anchors(reader, question);

	fputs("items = (\n", reader->out);
	for (int i = 0; ok && i < question->item_count; i++)
		ok = write_item(reader, question->first_item + i);
	fputs("); }", reader->out);
	return ok;
}

static bool check_all_used(struct reader *reader, enum heading heading)
{
	return reader->used[heading] == reader->lines[heading].count ||
	       refuse(reader, reader->lines[heading].items[reader->used[heading]].number,
		      "%s has no use for this \"%s:\" line; join it to the one before, or delete it",
		      reader->instrument->name, headings[heading]);
}

static bool check_language(struct reader *reader)
{
	const struct text_line *line = need(
		reader, HEADING_LANGUAGE,
		(struct missing_line){
			.request = "Give the language's short code, such as en, de or fr-CA." });
	struct error err;

	if (line && !language_check_code(line->text, &err))
		return refuse(reader, line->number, "%s", err.message);
	if (!line || language_is_english(line->text))
		return true;
	need(reader, HEADING_TITLE,
	     (struct missing_line){
		     .request = "Give the title that the participant sees, in that language." });
	/* Our own questions are not asked in place of optional items. */
	bool rest_is_asked = reader->found.only_part ||
			     (reader->found.left_off && !instrument_stands_in(reader->instrument));

	return !rest_is_asked ||
	       refuse(reader, line->number,
		      "the rest of %s would stay in English; a translation needs all its %d items",
		      reader->instrument->name, item_lines_count(reader->instrument, false));
}

static bool write_file(struct reader *reader)
{
	const struct instrument *instrument = reader->instrument;

	if (!check_language(reader))
		return false;
	fprintf(reader->out, "version = %d;\n", WORDING_VERSION);
	write_setting(reader->out, "instrument", instrument->name);
	write_setting(reader->out, "coding", instrument->coding);
	write_setting(reader->out, "language", first_line(reader, HEADING_LANGUAGE, ""));
	write_setting(reader->out, "edition",
		      first_line(reader, HEADING_EDITION, "from a plain text"));
	write_setting(reader->out, "licence", first_line(reader, HEADING_LICENCE, "not stated"));
	write_setting(reader->out, "heading",
		      first_line(reader, HEADING_TITLE, instrument->heading));
	fputs("questions = (\n", reader->out);
	for (int i = 0; i < instrument->question_count; i++)
		if (!write_question(reader, &instrument->questions[i]))
			return false;
	fputs(");\n", reader->out);
	return check_all_used(reader, HEADING_INSTRUCTIONS) &&
	       check_all_used(reader, HEADING_ANSWERS);
}

static void explain_refusal(const char *path, struct text_report *report, struct error *err)
{
	if (report->fault.line)
		reject(err, "%s:%d: %s", path, report->fault.line, report->fault.why);
	else if (*report->fault.why)
		reject(err, "%s: %s", path, report->fault.why);
	else
		reject(err, "%s lacks a line that begins \"%s:\". %s", path,
		       report->missing.heading, report->missing.request);
	if (*report->fault.why)
		report->missing_count = 0;
}

struct wording *wording_from_lines(const char *path, const char *text,
				   const struct instrument *instrument, struct text_report *report,
				   struct error *err)
{
	char *copy = xstrdup(text_skip_byte_order_mark(text)), *written;
	size_t size;
	struct reader reader = { instrument, text, .out = xopen_memstream(&written, &size),
				 .report = report };

	*report = (struct text_report){ 0 };
	split_lines(&reader, copy);
	bool ok = (text_is_utf8(text) ||
		   refuse(&reader, 0, "it is not UTF-8; save it as UTF-8 text")) &&
		  item_lines_find(&reader.found, &reader.lines[HEADING_NONE], instrument,
				  &report->fault) &&
		  write_file(&reader) && !report->missing_count;

	fclose(reader.out);
	struct settings *file = ok ? settings_parse(path, written, err) : NULL;

	if (!ok)
		explain_refusal(path, report, err);
	TEXT_APPEND(report->remarks, "%s", reader.found.remarks);
	item_lines_clear(&reader.found);
	for (int i = 0; i <= HEADING_NONE; i++) {
		ARRAY_EACH(line, reader.lines[i])
			free(line->text);
		free(reader.lines[i].items);
	}
	free(written);
	free(copy);
	return file ? wording_read(file, instrument, err) : NULL;
}
