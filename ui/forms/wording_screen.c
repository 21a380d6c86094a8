/* Installs a questionnaire's wording from a pasted or saved text, and makes sheets to print. */
#include "src/base/files.h"
#include "src/forms/answer_sheet.h"
#include "src/forms/wording_lines.h"
#include "src/study/study.h"
#include "ui/dialog.h"
#include "ui/forms/forms.h"
#include "ui/names.h"
#include "ui/widgets.h"

#define TITLE "Questionnaire wording"
#define NAME_COLUMNS 39
#define PASTED "The pasted text"

struct desk {
	struct terminal *terminal;
	const struct study *study;
	const struct instrument *instrument;
	char *text;
};

static const struct binding no_keys[] = { { 0 } };

static struct rect begin_page(const struct desk *desk, const struct binding *keys)
{
	struct rect screen = terminal_begin(desk->terminal);

	widget_title_bar(&screen, TITLE, desk->instrument ? desk->instrument->name : "");
	keys_draw_bar(&screen, keys);
	return rect_inset(screen, 2, 1);
}

static int await_key(const struct desk *desk)
{
	terminal_flush(desk->terminal);
	int key = terminal_wait(desk->terminal, NEVER_NS, NULL, 0);

	return press_leaves(key) ? PRESS_ESCAPE : key;
}

static void append_line(struct desk *desk, const char *heading, const char *line)
{
	char *longer = xasprintf("%s%s%s%s\n", desk->text, heading, *heading ? ": " : "", line);

	free(desk->text);
	desk->text = longer;
}

static const struct binding paste_keys[] = {
	{ .key = PRESS_CONFIRM,
	  .label = "Go on",
	  .help = "Go on, once every item is in the box. Nothing is installed yet" },
	{ .key = PRESS_CONTROL('l'), .label = "Clear", .help = "Empty the box" },
	{ .key = PRESS_ESCAPE, .label = "Cancel", .help = "Go back, and install nothing" },
	{ .key = PRESS_F1, .label = "Help", .help = "This help. On an empty line, ? opens it too" },
	{ 0 },
};

static const char about_pasting[] =
	"An item is one question or statement. Copy the items from your lab's copy of the "
	"questionnaire, and paste them here: in most terminals, with Ctrl-Shift-V. You can also type "
	"each one and press Enter. Next you are asked for the instructions and the labels of the "
	"answers, and then you check it all.";

/* No item begins with a typed question mark. */
static bool asks_for_help(struct typing typing, const struct editor *line)
{
	return typing.key == PRESS_F1 ||
	       (typing.key == '?' && !*line->text && !typing.pasted && !typing.text_waiting);
}

static void draw_paste_page(const struct desk *desk, const struct editor *line)
{
	struct rect page = begin_page(desk, paste_keys);

	draw_paragraph(
		&page, STYLE_STRONG,
		"Paste the %d items here, one a line, as they were published. They may be numbered.",
		wording_count_lines(desk->instrument));
	if (desk->instrument->questions->anchors_by_item)
		draw_paragraph(
			&page, STYLE_PLAIN,
			"Each is followed by its own answer labels, with | between them: The question | lowest | %shighest",
			desk->instrument->questions->anchors.count > 2 ? "middle | " : "");
	if (*desk->instrument->source)
		draw_paragraph(&page, STYLE_DIM, "Where to get them: %s", desk->instrument->source);
	page = widget_panel(page, STYLE_FRAME, "");
	editor_draw(line, rect_take_bottom(&page, 1));
	draw_scrolled(page, STYLE_PLAIN, desk->text,
		      MAX(draw_height(desk->text, page.width) - page.height, 0));
}

/* A paste ends its last line, so that a long text can come in parts. */
static bool take_paste(struct desk *desk, struct error *err)
{
	struct editor line = { 0 };

	for (struct typing typing = { 0 };;) {
		if (!typing.text_waiting)
			draw_paste_page(desk, &line);
		int key = typing.text_waiting ? terminal_wait(desk->terminal, NEVER_NS, NULL, 0)
					      : await_key(desk);

		typing = terminal_typing(desk->terminal);
		if (key == PRESS_NONE || key == PRESS_ESCAPE || press_leaves(key)) {
			if (key != PRESS_NONE)
				return false;
			typing.text_waiting = 0;
			continue;
		}
		if (typing.text_waiting + 1 >= TERMINAL_PASTE_LIMIT) {
			while (terminal_typing(desk->terminal).text_waiting &&
			       !press_leaves(terminal_wait(desk->terminal, NEVER_NS, NULL, 0)))
				;
			return reject(
				err,
				"that is too much for one paste; paste it in parts, or name a file");
		}
		bool ends_line = key == PRESS_ENTER || key == PRESS_CONFIRM || typing.line_break;

		if (asks_for_help(typing, &line))
			dialog_help(desk->terminal, TITLE, paste_keys, about_pasting);
		else if (key == PRESS_CONTROL('l'))
			*desk->text = '\0';
		else if (!ends_line)
			editor_press(&line, key == PRESS_TAB ? ' ' : key);
		if ((ends_line || typing.ends_paste) && *line.text) {
			append_line(desk, "", line.text);
			editor_set(&line, "");
		}
		if (key == PRESS_CONFIRM)
			return true;
	}
}

static bool take_file(struct desk *desk, char *path, size_t size, struct error *err)
{
	begin_page(desk, no_keys);
	if (!dialog_path(
		    desk->terminal, "Name the file",
		    "A plain text with an item on each line. Keep it outside the study folder.",
		    path, size))
		return false;
	free(desk->text);
	return (desk->text = file_read_text(path, SETTINGS_SIZE_LIMIT, err));
}

/* Asks for each line that the text lacks, and again after an answer that does not fit. */
static struct wording *complete(struct desk *desk, const char *path, struct error *err)
{
	char answer[EDITOR_SIZE] = "";
	size_t before_answer = 0;

	append_line(desk, "", "");
	for (struct missing_line missing;;) {
		struct wording *wording =
			wording_from_lines(path, desk->text, desk->instrument, &missing, err);

		begin_page(desk, no_keys);
		if (wording || (!missing.heading && !(before_answer && *missing.misfit)))
			return wording;
		if (!missing.heading) {
			dialog_message(desk->terminal, "That does not fit", missing.misfit);
			desk->text[before_answer] = '\0';
			before_answer = 0;
			continue;
		}
		if (before_answer)
			*answer = '\0';
		err->status = EXIT_DONE;
		if (!dialog_prompt(desk->terminal, missing.heading, missing.request, answer,
				   sizeof answer))
			return NULL;
		before_answer = strlen(desk->text);
		append_line(desk, missing.heading, answer);
	}
}

static bool confirm_preview(const struct desk *desk, const struct wording *wording)
{
	static const struct binding keys[] = {
		{ .key = PRESS_CONFIRM, .label = "Install", .help = "Install these sentences" },
		{ .name = "↑↓", .label = "Scroll" },
		{ .key = PRESS_ESCAPE, .label = "Cancel", .help = "Install nothing" },
		{ .key = '?', .label = "Help" },
		{ 0 },
	};
	char *preview = wording_preview(wording, desk->instrument);
	int key = PRESS_NONE;

	for (int first = 0; key != PRESS_CONFIRM && key != PRESS_ESCAPE;) {
		struct rect page = begin_page(desk, keys);

		draw_paragraph(
			&page, STYLE_STRONG,
			"Check that each item is on the topic shown under it, and that its answers run the right way.");
		int rows = draw_scrolled(page, STYLE_PLAIN, preview, first);

		widget_scroll_bar((struct rect){ page.x + page.width, page.y, 1, page.height },
				  first, rows);
		keys_scroll(key = await_key(desk), &first, rows, page.height);
		if (key == '?')
			dialog_help(
				desk->terminal, TITLE, keys,
				"Under each of your sentences is the topic that spiderlab expects there. If they differ, the items are in another order, and the score would be wrong. On a reversed item, the lowest answer scores highest.");
	}
	free(preview);
	return key == PRESS_CONFIRM;
}

static bool install(struct desk *desk, bool pasting, struct error *err)
{
	char path[PATH_MAX] = "";

	desk->text = xstrdup("");
	bool taken = pasting ? take_paste(desk, err) : take_file(desk, path, sizeof path, err);
	struct wording *wording = taken ? complete(desk, pasting ? PASTED : path, err) : NULL;
	bool ok = wording && confirm_preview(desk, wording) &&
		  wording_install(wording, desk->instrument, err);

	wording_free(wording);
	free(desk->text);
	return ok;
}

/* It may hold licensed sentences, so it goes beside the wording and not into the study. */
static bool save_sheet(const struct desk *desk, struct error *err)
{
	char *folder = wording_folder(),
	     *path = xasprintf("%s/%s-sheet.html", folder, desk->instrument->name);
	char *page = answer_sheet_make(desk->instrument, desk->study->folder, desk->study->protocol,
				       err);
	char *news = xasprintf("Open this file in a browser, and print it:\n\n%s", path);
	bool ok = page && folder_make(folder, err) && file_write_text(path, page, err);

	if (ok)
		dialog_message(desk->terminal, "Blank answer sheet", news);
	free(news);
	free(page);
	free(path);
	free(folder);
	return ok;
}

static void work_on(struct desk *desk)
{
	enum {
		PASTE,
		NAME_FILE,
		SHEET
	};
	static const char *const ways[] = { [PASTE] = "Paste its items",
					    [NAME_FILE] = "Name a text file that has them",
					    [SHEET] = "Make a blank answer sheet to print" };
	struct error err = { 0 };

	begin_page(desk, no_keys);
	int way =
		dialog_menu(desk->terminal, desk->instrument->title, NULL, ways, COUNT_OF(ways), 0);

	if (way < 0 ||
	    (way == SHEET ? save_sheet(desk, &err) : install(desk, way == PASTE, &err)) ||
	    !err.status)
		return;
	begin_page(desk, no_keys);
	dialog_message(desk->terminal, "That did not work", err.message);
}

static struct instrument *load(const struct study *study, const char *name, struct error *err)
{
	return instrument_load(study->folder, name,
			       instrument_coding(name, study->screening.coding), err);
}

static char *describe(const struct study *study, const char *name)
{
	struct error err;
	struct instrument *instrument = load(study, name, &err);
	struct wording *wording = instrument ? wording_load(instrument, &err) : NULL;
	char *line = xasprintf("%-*s %s", instrument ? NAME_COLUMNS : 0,
			       instrument ? name_form(instrument).text : name,
			       wording ? wording_state(wording, instrument).text : err.message);

	wording_free(wording);
	instrument_free(instrument);
	return line;
}

static int choose_form(const struct desk *desk, const struct instrument_names *names, int chosen)
{
	char **lines = xcalloc(names->count + 1, sizeof *lines);

	for (size_t i = 0; i < names->count; i++)
		lines[i] = describe(desk->study, names->items[i].text);
	begin_page(desk, no_keys);
	chosen = dialog_menu(
		desk->terminal, "Choose a questionnaire",
		"The published sentences do not come with spiderlab. Install them from your lab's own copy, once for all your studies.",
		(const char *const *)lines, (int)names->count, chosen);
	for (size_t i = 0; i < names->count; i++)
		free(lines[i]);
	free(lines);
	return chosen;
}

void wording_screen_run(struct terminal *terminal, const struct study *study, const char *first)
{
	struct instrument_names names = instrument_list(study->folder);
	int chosen = 0;

	for (size_t i = 0; i < names.count; i++)
		if (strcmp(names.items[i].text, first) == 0)
			chosen = (int)i;
	while ((chosen = choose_form(&(struct desk){ terminal, study }, &names, chosen)) >= 0) {
		struct error err;
		struct instrument *instrument = load(study, names.items[chosen].text, &err);

		if (instrument)
			work_on(&(struct desk){ terminal, study, instrument });
		else
			dialog_message(terminal, "That did not work", err.message);
		instrument_free(instrument);
	}
	free(names.items);
}
