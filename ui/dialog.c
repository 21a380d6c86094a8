#include "ui/dialog.h"

#include "src/base/text.h"
#include "ui/help.h"
#include "ui/widgets.h"

#include <curses.h>
#include <glob.h>
#include <limits.h>
#include <string.h>

#define DIALOG_COLUMNS 66

enum {
	CLOSE,
	EXPLAIN
};

/* Under its text it has a list, an editor or nothing. */
struct dialog {
	const char *title, *text;
	const struct binding *keys;
	const char *const *items;
	int count, selected;
	struct editor *editor;
	int first_row, text_rows, visible_rows;
};

/* The screen under the dialog cannot be redrawn here, so it is blank after a resize. */
static struct rect begin_on_backdrop(struct terminal *terminal, const WINDOW *backdrop)
{
	struct rect screen = terminal_begin(terminal);

	if (getmaxx(backdrop) == screen.width && getmaxy(backdrop) == screen.height)
		overwrite(backdrop, stdscr);
	return screen;
}

/* Returns the room, under the text, for the list or the editor. */
static struct rect draw_box(struct dialog *dialog, struct rect screen)
{
	const char *text = dialog->text ? dialog->text : "";
	int control_rows = dialog->editor ? 1 : dialog->count, gap = *text && control_rows;

	keys_draw_bar(&screen, dialog->keys);
	dialog->text_rows = draw_height(text, MIN(DIALOG_COLUMNS, screen.width) - 6);
	int rows = dialog->text_rows + gap + control_rows;
	struct rect box = rect_centered(screen, DIALOG_COLUMNS, rows + 4);
	struct rect inside = rect_inset(widget_panel(box, STYLE_HEADING, dialog->title), 1,
					box.height == rows + 4);
	int spare = MAX(inside.height - dialog->text_rows - gap, (inside.height + 1) / 2);
	struct rect controls = rect_take_bottom(&inside, MIN(control_rows, spare));

	rect_take_bottom(&inside, gap);
	dialog->visible_rows = inside.height;
	draw_scrolled(inside, STYLE_PLAIN, text, dialog->first_row);
	inside.x += inside.width + 1;
	widget_scroll_bar(inside, dialog->first_row, dialog->text_rows);
	return controls;
}

static void draw_items(struct rect area, const char *const *items, int count, int selected)
{
	int first = clamp_int(selected - area.height / 2, 0, count - area.height);

	for (int i = first; i < count; i++) {
		struct rect line = rect_row(area, i - first);
		enum style style = i == selected ? STYLE_SELECTED : STYLE_PLAIN;

		draw_fill(line, style, " ");
		draw_text(line, style, "%s %s", i == selected ? "▶" : " ", items[i]);
	}
	area.x += area.width + 1;
	widget_scroll_bar(area, first, count);
}

/* Every way of cancelling comes back as PRESS_ESCAPE. */
static int await_key(struct terminal *terminal)
{
	terminal_flush(terminal);
	int key = terminal_wait(terminal, NEVER_NS, NULL, 0);

	return press_leaves(key) ? PRESS_ESCAPE : key;
}

/* The box is drawn alone first, so that the words of the screen behind it are left out. */
static void explain(struct terminal *terminal, struct dialog *dialog)
{
	draw_items(draw_box(dialog, terminal_begin(terminal)), dialog->items, dialog->count,
		   dialog->selected);
	dialog_help(terminal, dialog->title, dialog->keys, NULL);
}

/* Returns the first key that closes the dialog, and erases it. */
static int run(struct terminal *terminal, struct dialog *dialog)
{
	WINDOW *backdrop = dupwin(stdscr);
	int key;

	do {
		struct rect room = draw_box(dialog, begin_on_backdrop(terminal, backdrop));

		draw_items(room, dialog->items, dialog->count, dialog->selected);
		if (dialog->editor)
			editor_draw(dialog->editor, room);
		key = await_key(terminal);
		if (keys_find(dialog->keys, key) == EXPLAIN)
			explain(terminal, dialog);
		else if (dialog->editor)
			editor_press(dialog->editor, key);
		else if (dialog->count)
			keys_scroll(key, &dialog->selected, dialog->count + room.height - 1,
				    room.height);
		else
			keys_scroll(key, &dialog->first_row, dialog->text_rows,
				    dialog->visible_rows);
	} while (keys_find(dialog->keys, key) != CLOSE);
	begin_on_backdrop(terminal, backdrop);
	delwin(backdrop);
	return key;
}

void dialog_message(struct terminal *terminal, const char *title, const char *text)
{
	static const struct binding keys[] = {
		{ .key = PRESS_ENTER, .label = "Close", .help = "Close the box" },
		{ '?', EXPLAIN, "Help" },
		{ .key = PRESS_ESCAPE },
		{ .key = 'q' },
		{ 0 },
	};

	run(terminal, &(struct dialog){ title, text, keys });
}

void dialog_message_in(struct terminal *terminal, const char *close_key, const char *close,
		       const char *title, const char *text)
{
	const struct binding keys[] = {
		{ .key = PRESS_ENTER, .name = close_key, .label = close },
		{ .key = PRESS_ESCAPE },
		{ .key = '?' },
		{ .key = PRESS_F1 },
		{ 0 },
	};

	run(terminal, &(struct dialog){ title, text, keys });
}

bool dialog_confirm_in(struct terminal *terminal, struct confirm_words words, const char *title,
		       const char *text)
{
	const struct binding keys[] = {
		{ .key = PRESS_CONFIRM, .name = words.yes_key, .label = words.yes },
		{ .key = 'n', .label = words.no },
		{ .key = 'N' },
		{ .key = PRESS_ESCAPE },
		{ 0 },
	};

	return run(terminal, &(struct dialog){ title, text, keys }) == PRESS_CONFIRM;
}

bool dialog_confirm(struct terminal *terminal, const char *title, const char *text)
{
	static const struct binding keys[] = {
		{ .key = PRESS_CONFIRM,
		  .label = "Yes",
		  .help = "Yes: hold Ctrl and press y. No letter alone does it, so stray typing cannot" },
		{ .key = 'n', .label = "No", .help = "No, as Esc is" },
		{ .key = 'N' },
		{ .key = PRESS_ESCAPE },
		{ '?', EXPLAIN, "Help" },
		{ 0 },
	};

	return run(terminal, &(struct dialog){ title, text, keys }) == PRESS_CONFIRM;
}

int dialog_menu(struct terminal *terminal, const char *title, const char *text,
		const char *const *items, int count, int selected)
{
	static const struct binding keys[] = {
		{ .name = "↑↓", .label = "Move" },
		{ .key = PRESS_ENTER, .label = "Choose", .help = "Choose the line marked ▶" },
		{ .key = PRESS_ESCAPE, .label = "Cancel", .help = "Go back without choosing" },
		{ '?', EXPLAIN, "Help" },
		{ 0 },
	};
	struct dialog menu = { title, text, keys, items, count, clamp_int(selected, 0, count - 1) };

	return run(terminal, &menu) == PRESS_ENTER && count ? menu.selected : -1;
}

bool dialog_prompt(struct terminal *terminal, const char *title, const char *text, char *answer,
		   size_t size)
{
	static const struct binding keys[] = {
		{ .key = PRESS_ENTER, .label = "Accept", .help = "Accept what is typed" },
		{ .name = "Ctrl-U", .label = "Clear", .help = "Clear it" },
		{ .key = PRESS_ESCAPE, .label = "Cancel", .help = "Go back, and change nothing" },
		{ PRESS_F1, EXPLAIN, "Help" }, /* here ? is text */
		{ 0 },
	};
	struct editor editor = { .size = size, .selected = true };

	editor_set(&editor, answer);
	if (run(terminal, &(struct dialog){ title, text, keys, .editor = &editor }) != PRESS_ENTER)
		return false;
	text_format(answer, size, "%s", editor.text);
	return true;
}

bool dialog_path(struct terminal *terminal, const char *title, const char *text, char *path,
		 size_t size)
{
	char first[PATH_MAX], rest[PATH_MAX];
	glob_t found = { 0 };

	if (!dialog_prompt(terminal, title, text, path, size) || !*path)
		return false;
	TEXT_SET(first, "%.*s", (int)strcspn(path, "/"), path);
	TEXT_SET(rest, "%s", path + strlen(first));
	if (*path == '~' && glob(first, GLOB_TILDE_CHECK, NULL, &found) == 0)
		text_format(path, size, "%s%s", found.gl_pathv[0], rest);
	globfree(&found);
	return true;
}

void dialog_help_on(enum topic topic, struct terminal *terminal, const char *title,
		    const struct binding *table, const char *about)
{
	static const struct binding keys[] = {
		{ .name = "↑↓", .label = "Scroll" },
		{ .key = PRESS_ESCAPE, .label = "Back" },
		{ .key = PRESS_ENTER },
		{ .key = 'q' },
		{ .key = '?' },
		{ .key = PRESS_F1 },
		{ 0 },
	};
	uint64_t terms = help_terms_on_screen(topic);

	for (int first = 0;;) {
		struct rect screen = terminal_begin(terminal);

		widget_title_bar(&screen, title, "Help");
		keys_draw_bar(&screen, keys);
		struct rect page = rect_inset(screen, 2, 1);
		int rows = help_draw(page, table, about, terms, first);

		widget_scroll_bar((struct rect){ screen.width - 1, page.y, 1, page.height }, first,
				  rows);
		int key = await_key(terminal);

		/* Were any key to close it, one of a run of typed answers would be lost unseen. */
		if (keys_find(keys, key) == CLOSE)
			return;
		keys_scroll(key, &first, rows, page.height);
	}
}
