#include "src/forms/answer_sheet.h"

#include <sys/param.h>

#define STYLE                                                                                    \
	"body{font:11pt/1.3 sans-serif;max-width:18cm;margin:1cm auto}h1{font-size:16pt}"        \
	"h2{font-size:13pt}h3{font-size:11pt;margin:1.2em 0 .3em;break-after:avoid}"             \
	"table{border-collapse:collapse;width:100%}tr{break-inside:avoid}"                       \
	"td{border-top:1px solid #bbb;padding:.3em;vertical-align:top}"                          \
	"td.point{text-align:center;width:3.6em}small{display:block;font-size:8pt}"              \
	"td.id{width:2.5em;color:#555}u{display:inline-block;width:4cm;margin:1.2em 1em 0 .4em;" \
	"border-bottom:1px solid}td.open{width:90%}td.topic+td.open{width:55%}"

struct printer {
	FILE *out;
	const struct instrument *instrument;
	const struct wording *wording;
	const char *stimulus, *scene_stimulus; /* in the form's language, and in the labels' */
	int block_count;
	const struct form_list *closing_forms;
	const char *labels[LABEL_COUNT];
};

static void print(const struct printer *printer, const char *before, const char *text,
		  const char *after)
{
	struct phrase phrase = phrase_expand(text, printer->stimulus);

	fputs(before, printer->out);
	for (const char *at = text_make_printable(phrase.text); *at; at++)
		fprintf(printer->out, strchr("<>&\"", *at) ? "&#%d;" : "%c", *at);
	fputs(after, printer->out);
}

static struct phrase scene_name(const struct printer *printer, int block)
{
	return phrase_of_scene(printer->labels, block, printer->block_count,
			       printer->scene_stimulus);
}

/* Each has the number that is keyed in for it. Long options stand under one another. */
static void print_option(const struct printer *printer, const struct question *question, int value,
			 const char *label)
{
	bool listed = question->type == QUESTION_CHOICE;

	fprintf(printer->out, listed ? "<div>☐ %d = " : "<td class=point>☐&nbsp;%d<small>", value);
	print(printer, "", label ? label : "", listed ? "</div>" : "</small></td>");
}

static void print_answers(const struct printer *printer, const struct question *question,
			  const struct anchors *anchors)
{
	if (question->type == QUESTION_TICKS) {
		fputs("<td class=point>☐</td>", printer->out);
	} else if (question->type == QUESTION_TEXT) {
		fputs("<td class=open style=height:2.5cm></td>", printer->out);
	} else if (question->type == QUESTION_BLOCK) {
		for (int block = 0; block < printer->block_count; block++)
			print_option(printer, question, block + 1, scene_name(printer, block).text);
		print_option(printer, question, 0, printer->labels[LABEL_SAME]);
	} else if (question_is_typed(question)) {
		fprintf(printer->out, "<td class=open><u></u>%d … %d", question->min,
			question->max);
		for (int i = 0; i < anchors->count; i++)
			print(printer, i ? " … " : " (", anchors->labels[i],
			      i + 1 < anchors->count ? "" : ")");
		fputs("</td>", printer->out);
	} else {
		fputs(question->type == QUESTION_CHOICE ? "<td class=open>" : "", printer->out);
		for (int value = question->min; value <= question->max; value++)
			print_option(printer, question, value,
				     anchors_label(anchors, question, value));
	}
}

static void print_question(const struct printer *printer, const struct question *question)
{
	const struct instrument *instrument = printer->instrument;
	const struct worded_item *words = printer->wording->items;

	if ((question->type == QUESTION_BLOCK && printer->block_count < 2) ||
	    question_is_redundant(question, printer->closing_forms))
		return;
	if (*words[question->first_item].prompt)
		print(printer, "<h3>", words[question->first_item].prompt, "</h3>\n");
	fputs("<table>\n", printer->out);
	for (int i = question->first_item; i < question->first_item + question->item_count; i++) {
		const struct item *item = &instrument->items[i];

		if (wording_leaves_off(printer->wording, instrument, item))
			continue;
		/* The installed instructions must not seem to go on over what is not installed. */
		if (i > question->first_item && words[i].ours && !words[i - 1].ours)
			fputs("</table>\n<h3>Not installed: read these questions on the published form</h3>\n<table>\n",
			      printer->out);
		print(printer, "<tr><td class=id>", item_is_numbered(item) ? item->id : "",
		      "</td>");
		print(printer, *words[i].text ? "<td class=topic>" : "<td>",
		      words[i].ours && *words[i].text ? "Topic: " : "", "");
		print(printer, "", words[i].text, "");
		if (item->optional && question->type != QUESTION_TEXT)
			print(printer, "<small style=white-space:nowrap>☐ ",
			      printer->labels[LABEL_NOT_APPLICABLE], "</small>");
		fputs("</td>", printer->out);
		print_answers(printer, question, &words[i].anchors);
		fputs("</tr>\n", printer->out);
	}
	if (question->type == QUESTION_TICKS)
		print(printer, "<tr><td></td><td>", printer->labels[LABEL_NONE],
		      "</td><td class=point>☐</td></tr>\n");
	fputs("</table>\n", printer->out);
}

/* In the order of the screen, which paper entry follows. */
static void print_questions(const struct printer *printer)
{
	const struct question *first = printer->instrument->questions, *end = first;
	const struct question *last = first + printer->instrument->question_count;

	for (; first < last; first = end) {
		while (end < last && end->each_block == first->each_block)
			end++;
		for (int i = 0; i < (first->each_block ? printer->block_count : 1); i++) {
			if (first->each_block)
				print(printer, "<h2>", scene_name(printer, i).text, "</h2>\n");
			for (const struct question *question = first; question < end; question++)
				print_question(printer, question);
		}
		fputs(end < last && first->each_block ? "<hr>\n" : "", printer->out);
	}
}

/* The participant's heading may be that of several forms, so staff get a line of their own. */
static void print_page(const struct printer *printer)
{
	const struct instrument *instrument = printer->instrument;
	bool ours = wording_asks_ours(printer->wording, instrument);
	const char *heading = ours ? instrument->title : printer->wording->heading;

	print(printer, "<!doctype html>\n<meta charset=utf-8>\n<title>", instrument->title,
	      "</title>\n<style>" STYLE "</style>\n");
	print(printer, "<body dir=auto>\n<h1>", heading, "</h1>\n");
	print(printer, "<small>", instrument->name, "");
	if (strcmp(heading, instrument->title) != 0)
		print(printer, " · ", instrument->title, "");
	if (*instrument->citation)
		print(printer, " · ", instrument->citation, "");
	fputs("</small>\n", printer->out);
	if (ours)
		fputs("<p>For answers to the published form. Where a row has only a number or a topic, read its question there, and mark the answer here.</p>\n",
		      printer->out);
	print(printer, "<p>", printer->labels[LABEL_PARTICIPANT], "<u></u>");
	print(printer, "", printer->labels[LABEL_DATE], "<u></u></p>\n");
	print_questions(printer);
}

char *answer_sheet_make(const struct instrument *instrument, const char *study_folder,
			const struct protocol *protocol, struct error *err)
{
	struct labels labels;
	struct wording *wording =
		labels_load(&labels, study_folder, err) ? wording_load(instrument, err) : NULL;
	char *page = NULL;
	size_t size;

	if (wording) {
		struct printer printer = { xopen_memstream(&page, &size),
					   instrument,
					   wording,
					   wording_stimulus(wording, instrument, &labels,
							    protocol->stimulus),
					   labels_name(&labels, protocol->stimulus),
					   MAX(protocol->block_count, 1),
					   &protocol->forms_after };

		wording_hide_ours(wording, instrument);
		wording_choose_labels(wording, &labels, printer.labels);
		print_page(&printer);
		fclose(printer.out);
	}
	wording_free(wording);
	labels_clear(&labels);
	return page;
}
