#include "ui/forms/wording_dialogue.h"

#include "src/forms/wording_lines.h"
#include "ui/dialog.h"
#include "ui/forms/text_box.h"
#include "ui/names.h"
#include "ui/widgets.h"

#define TITLE "Questionnaire wording"
#define TEXT_NAME "The text"	     /* where a message would name a file */
#define CLEAR_KEY PRESS_CONTROL('d') /* the terminal keeps Ctrl-L, to redraw */

/* The answer to one prompt, which is a line to append to the text. */
struct reply {
	const char *heading;
	char text[EDITOR_SIZE];
};

struct desk {
	struct terminal *terminal;
	const struct instrument *instrument;
	const char *language; /* the study's */
	struct text_box box;
	ARRAY(struct reply) replies;
	size_t given; /* the replies after these were gone back over, and are offered again */
	struct text_report report;
};

struct rect wording_page_begin(struct terminal *terminal, const struct instrument *instrument,
			       const struct binding *keys)
{
	struct rect screen = terminal_begin(terminal);

	widget_title_bar(&screen, TITLE, instrument ? instrument->name : "");
	keys_draw_bar(&screen, keys ? keys : &(struct binding){ 0 });
	return rect_inset(screen, 2, 1);
}

static struct rect begin_page(const struct desk *desk, const struct binding *keys)
{
	return wording_page_begin(desk->terminal, desk->instrument, keys);
}

static int await_key(const struct desk *desk)
{
	terminal_flush(desk->terminal);
	int key = terminal_wait(desk->terminal, NEVER_NS, NULL, 0);

	return press_leaves(key) ? PRESS_ESCAPE : key;
}

static const struct binding paste_keys[] = {
	{ .key = PRESS_CONFIRM,
	  .label = "Go on",
	  .help = "Go on, once every item is in the box. Nothing is installed yet" },
	{ .name = "↑↓", .label = "Move", .help = "Go to a line, to correct it" },
	{ .name = "Backspace", .help = "At the start of a line, join it to the one before" },
	{ .name = "Ctrl-U", .help = "Empty this line" },
	{ .key = CLEAR_KEY, .label = "Clear all", .help = "Empty the box" },
	{ .key = PRESS_ESCAPE, .label = "Cancel", .help = "Go back, and install nothing" },
	{ .key = PRESS_F1, .label = "Help", .help = "This help. On an empty line, ? opens it too" },
	{ 0 },
};

static const char about_pasting[] =
	"An item is one question or statement. Copy the items from your lab's copy of the "
	"questionnaire, and paste them here: in most terminals, with Ctrl-Shift-V. You can also type "
	"each one and press Enter. If they are numbered, a title, instructions and broken lines do no "
	"harm. Next you are asked for the language, the instructions and the labels of the answers, "
	"and then you check it all.";

/* No item begins with a typed question mark. */
static bool asks_for_help(struct typing typing, const struct editor *line)
{
	return typing.key == PRESS_F1 ||
	       (typing.key == '?' && !*line->text && !typing.pasted && !typing.text_waiting);
}

static void draw_request(const struct instrument *instrument, struct rect *page)
{
	int count = item_lines_count(instrument, false),
	    in_part = item_lines_count(instrument, true);
	const struct item *part = instrument->items;

	while (in_part && !item_is_of_part(part, instrument))
		part++;
	if (in_part)
		draw_paragraph(
			page, STYLE_STRONG,
			"Paste the %d items of the %s here, as they were published. The form's other questions then stay spiderlab's own. To replace or translate those too, paste all %d items.",
			in_part, name_title_in(NULL, part->instrument).text, count);
	else
		draw_paragraph(
			page, STYLE_STRONG,
			"Paste the %d items here as they were published, with their numbers if they have any.",
			count);
	if (!in_part && item_lines_count_optional(instrument))
		draw_paragraph(page, STYLE_PLAIN,
			       "The last %d are optional, so you may leave them out.",
			       item_lines_count_optional(instrument));
	if (instrument->questions->anchors_by_item)
		draw_paragraph(
			page, STYLE_PLAIN,
			"Each needs its own answer labels, on the line under it or like this: The question | lowest | %shighest",
			instrument->questions->anchors.count > 2 ? "middle | " : "");
	if (*instrument->source)
		draw_paragraph(page, STYLE_DIM, "Where to get them: %s", instrument->source);
}

/* A form of several questions has no one list of items that a lab would know. */
static void draw_wanted(const struct instrument *instrument, struct rect area)
{
	struct phrase list = { "All the items, in order:" };

	for (int i = 0, count = 0; i < instrument->item_count; i++)
		if (*instrument->items[i].cue) {
			TEXT_APPEND(list.text, "%s %d %s", count ? ";" : "", count + 1,
				    instrument->items[i].cue);
			count++;
		}
	draw_wrapped(area, STYLE_DIM, list.text);
}

static void draw_paste_page(const struct desk *desk)
{
	const struct text_fault *fault = &desk->report.fault;
	struct rect page = begin_page(desk, paste_keys);

	if (fault->line)
		draw_paragraph(&page, STYLE_BAD, "Line %d: %s.", fault->line, fault->why);
	else if (*fault->why)
		draw_paragraph(&page, STYLE_BAD, "That does not fit: %s.", fault->why);
	else
		draw_request(desk->instrument, &page);
	page = widget_panel(page, STYLE_FRAME, "");
	text_box_draw(&desk->box, page);
	rect_take_top(&page, 2);
	if (desk->instrument->question_count > 1 && text_box_is_empty(&desk->box))
		draw_wanted(desk->instrument, page);
}

static bool may_discard(const struct desk *desk)
{
	return (text_box_is_empty(&desk->box) && !desk->replies.count) ||
	       dialog_confirm(desk->terminal, "Install nothing?",
			      "What you have pasted and typed will be lost.");
}

static void refuse_long_paste(struct desk *desk)
{
	while (terminal_typing(desk->terminal).text_waiting &&
	       !press_leaves(terminal_wait(desk->terminal, NEVER_NS, NULL, 0)))
		;
	draw_paste_page(desk);
	dialog_message(
		desk->terminal, "Too much for one paste",
		"That is more than a questionnaire. Copy only its items, paste them in parts, or name a file.");
}

/* A paste ends its last line, so that a long text can come in parts. */
static void type_in_box(struct text_box *box, struct typing typing)
{
	if (!typing.line_break)
		text_box_press(box, typing.key);
	for (int i = 0; i < typing.line_break + typing.ends_paste; i++)
		text_box_press(box, PRESS_ENTER);
	if (typing.ends_paste)
		text_box_undo_double_spacing(box);
}

/* False if the operator gives up. */
static bool edit_text(struct desk *desk)
{
	if (desk->report.fault.line)
		text_box_go_to(&desk->box, desk->report.fault.line);
	for (struct typing typing = { 0 };;) {
		if (!typing.text_waiting) {
			draw_paste_page(desk);
			terminal_flush(desk->terminal);
		}
		int key = terminal_wait(desk->terminal, NEVER_NS, NULL, 0);

		typing = key == PRESS_NONE ? (struct typing){ 0 } : terminal_typing(desk->terminal);
		if (key == PRESS_CONFIRM || key == PRESS_HANG_UP)
			return key == PRESS_CONFIRM;
		if (key == PRESS_ESCAPE || key == PRESS_INTERRUPT) {
			if (may_discard(desk))
				return false;
			typing.text_waiting = 0;
		} else if (typing.text_waiting + 1 >= TERMINAL_PASTE_LIMIT) {
			refuse_long_paste(desk);
			typing.text_waiting = 0;
		} else if (asks_for_help(typing, &desk->box.editor)) {
			dialog_help(desk->terminal, TITLE, paste_keys, about_pasting);
		} else if (key == CLEAR_KEY) {
			text_box_set(&desk->box, "");
			desk->report.fault = (struct text_fault){ 0 };
		} else if (key != PRESS_NONE) {
			type_in_box(&desk->box, typing);
		}
	}
}

static struct wording *read_text(struct desk *desk, struct error *err)
{
	char *text = text_box_text(&desk->box);

	for (size_t i = 0; i < desk->given; i++) {
		const struct reply *reply = &desk->replies.items[i];
		char *longer = xasprintf("%s%s: %s\n", text, reply->heading, reply->text);

		free(text);
		text = longer;
	}
	struct wording *wording =
		wording_from_lines(TEXT_NAME, text, desk->instrument, &desk->report, err);

	free(text);
	return wording;
}

/* `complaint` is about the last answer to this prompt, or "". False to go back. */
static bool ask(struct desk *desk, const char *complaint)
{
	const struct missing_line *missing = &desk->report.missing;
	struct reply reply = { missing->heading };
	char title[2 * NAME_SIZE];

	if (desk->given < desk->replies.count &&
	    desk->replies.items[desk->given].heading == reply.heading)
		reply = desk->replies.items[desk->given];
	else
		TEXT_SET(reply.text, "%s",
			 strcmp(reply.heading, "Language") == 0 ? desk->language : missing->offer);
	TEXT_SET(title, "%s (%zu of %zu)", missing->heading, desk->given + 1,
		 desk->given + desk->report.missing_count);
	for (bool empty = true; empty;
	     complaint = "The form needs this, so it cannot be left empty") {
		char *text = xasprintf("%s%s%s\n\nEsc goes back one step.", complaint,
				       *complaint ? ".\n\n" : "", missing->request);

		begin_page(desk, NULL);
		bool answered =
			dialog_prompt(desk->terminal, title, text, reply.text, sizeof reply.text);

		free(text);
		if (!answered)
			return false;
		empty = !*line_trim(reply.text);
	}
	if (desk->given == desk->replies.count)
		ARRAY_PUSH(desk->replies, reply);
	desk->replies.items[desk->given++] = reply;
	return true;
}

enum verdict {
	VERDICT_BACK,
	VERDICT_INSTALL,
	VERDICT_MENDED, /* the text has changed */
};

static enum verdict show_preview(struct desk *desk, const struct wording *wording)
{
	const struct broken_word *doubt = &desk->report.doubt;
	const struct binding keys[] = {
		{ .key = PRESS_CONFIRM, .label = "Install", .help = "Install these sentences" },
		{ .key = 'j',
		  .label = doubt->line ? "Join" : NULL,
		  .help = "Take the hyphen out of a word that was broken across lines" },
		{ .key = 'k', .label = doubt->line ? "Keep" : NULL, .help = "Keep its hyphen" },
		{ .name = "↑↓", .label = "Scroll" },
		{ .key = PRESS_ESCAPE, .label = "Back", .help = "Go back one step, to correct it" },
		{ .key = '?', .label = "Help" },
		{ 0 },
	};
	char *items = wording_preview(wording, desk->instrument),
	     *preview = xasprintf("%s%s%s", desk->report.remarks, *desk->report.remarks ? "\n" : "",
				  items);
	struct phrase replaced = wording_tell_replaced(wording, desk->instrument);
	int key = PRESS_NONE;
	bool mends = false;

	for (int first = 0; key != PRESS_CONFIRM && key != PRESS_ESCAPE && !mends;) {
		struct rect page = begin_page(desk, keys);

		draw_paragraph(
			&page, STYLE_STRONG,
			"Check that each item is on the topic shown under it, and that its answers run the right way.");
		if (*replaced.text)
			draw_paragraph(&page, STYLE_WARNING, "%s", replaced.text);
		if (doubt->line)
			draw_paragraph(
				&page, STYLE_BAD,
				"A word was broken across lines. Press j for \"%s\", or k to keep \"%s\".",
				doubt->whole, doubt->hyphenated);
		int rows = draw_scrolled(page, STYLE_PLAIN, preview, first);

		widget_scroll_bar((struct rect){ page.x + page.width, page.y, 1, page.height },
				  first, rows);
		keys_scroll(key = await_key(desk), &first, rows, page.height);
		mends = doubt->line && (key == 'j' || key == 'k');
		if (key == '?')
			dialog_help(
				desk->terminal, TITLE, keys,
				"Under each of your sentences is the topic that spiderlab expects there. If they differ, the items are in another order, and the score would be wrong. On a reversed item, the lowest answer scores highest.");
	}
	free(preview);
	free(items);
	if (!mends)
		return key == PRESS_CONFIRM ? VERDICT_INSTALL : VERDICT_BACK;
	text_box_mend_word(&desk->box, doubt->line, key == 'k');
	return VERDICT_MENDED;
}

static const char *without_path(const char *message)
{
	static const char lead[] = TEXT_NAME ": ";

	return strncmp(message, lead, strlen(lead)) == 0 ? message + strlen(lead) : message;
}

/* The wording to install, or NULL to go back to the text. */
static struct wording *complete(struct desk *desk)
{
	struct text_fault *fault = &desk->report.fault;
	struct phrase complaint = { "" };
	struct error err;

	for (desk->given = 0;;) {
		struct wording *wording = read_text(desk, &err);
		bool fits = wording && wording_check(wording, desk->instrument, &err);
		int reply = fault->line - (int)desk->box.lines.count;
		enum verdict verdict = fits ? show_preview(desk, wording) : VERDICT_BACK;

		if (verdict == VERDICT_INSTALL)
			return wording;
		wording_free(wording);
		if (verdict == VERDICT_MENDED)
			continue;
		if (reply > 0) {
			TEXT_SET(complaint.text, "That does not fit: %s", fault->why);
			desk->given = reply - 1;
			continue;
		}
		if (!fits && !desk->report.missing_count) {
			if (!*fault->why)
				text_fault_set(fault, 0, "%s", without_path(err.message));
			return NULL;
		}
		if (fits || !ask(desk, complaint.text)) {
			if (!desk->given)
				return NULL;
			desk->given--;
		}
		*complaint.text = '\0';
	}
}

/*
 * For a form that is all prompts. A hang-up cancels the question, and must not lead back to them.
 */
static bool may_ask_again(const struct desk *desk)
{
	if (!*desk->report.fault.why && may_discard(desk))
		return false;
	if (*desk->report.fault.why)
		dialog_message(desk->terminal, "That does not fit", desk->report.fault.why);
	return terminal_wait(desk->terminal, 0, NULL, 0) != PRESS_HANG_UP;
}

bool wording_dialogue_run(struct terminal *terminal, const struct instrument *instrument,
			  const char *language, const char *text, struct error *err)
{
	struct desk desk = { terminal, instrument, language };
	struct wording *wording = NULL;
	bool has_items = *text || item_lines_count(instrument, false);

	text_box_set(&desk.box, text);
	for (bool going_on = *text || !has_items || edit_text(&desk);
	     going_on && !(wording = complete(&desk));)
		going_on = has_items ? edit_text(&desk) : may_ask_again(&desk);
	bool ok = !wording || wording_install(wording, instrument, err);

	wording_free(wording);
	text_box_clear(&desk.box);
	free(desk.replies.items);
	return ok;
}
