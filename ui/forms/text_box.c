#include "ui/forms/text_box.h"

#include "src/forms/text_lines.h"
#include "ui/terminal.h"
#include "ui/widgets.h"

#include <string.h>

#define NUMBER_COLUMNS 6
#define PAGE_LINES 10

static const char *line_at(const struct text_box *box, size_t index)
{
	return index == box->at ? box->editor.text : box->lines.items[index];
}

static void edit_line(struct text_box *box, size_t index)
{
	editor_set(&box->editor, box->lines.items[box->at = index]);
}

static void keep_line(struct text_box *box)
{
	free(box->lines.items[box->at]);
	box->lines.items[box->at] = xstrdup(box->editor.text);
}

void text_box_clear(struct text_box *box)
{
	ARRAY_EACH(line, box->lines)
		free(*line);
	free(box->lines.items);
	*box = (struct text_box){ 0 };
}

/* A tab parts columns, as two spaces do. A page break would be shown as a sign. */
static char *widen_tabs(const char *line)
{
	char *text = xcalloc(2 * strlen(line) + 1, 1);

	for (char *out = text; *line; line++)
		if (strchr("\t\f\v", *line))
			out = stpcpy(out, "  ");
		else
			*out++ = *line;
	return text;
}

void text_box_set(struct text_box *box, const char *text)
{
	char *copy = xstrdup(text_skip_byte_order_mark(text)), *rest = copy;

	text_box_clear(box);
	for (const char *line; (line = line_cut(&rest));)
		ARRAY_PUSH(box->lines, widen_tabs(line));
	ARRAY_PUSH(box->lines, xstrdup(""));
	edit_line(box, box->lines.count - 1);
	free(copy);
}

char *text_box_text(const struct text_box *box)
{
	char *text;
	size_t size;
	FILE *out = xopen_memstream(&text, &size);

	for (size_t i = 0; i < box->lines.count; i++)
		fprintf(out, "%s\n", line_at(box, i));
	fclose(out);
	return text;
}

bool text_box_is_empty(const struct text_box *box)
{
	for (size_t i = 0; i < box->lines.count; i++)
		if (*line_at(box, i))
			return false;
	return true;
}

void text_box_go_to(struct text_box *box, int line)
{
	keep_line(box);
	edit_line(box, clamp_int(line - 1, 0, (int)box->lines.count - 1));
}

static void break_line(struct text_box *box)
{
	char *rest = xstrdup(box->editor.text + box->editor.cursor);
	size_t next = box->at + 1;

	box->editor.text[box->editor.cursor] = '\0';
	keep_line(box);
	ARRAY_PUSH(box->lines, NULL);
	memmove(box->lines.items + next + 1, box->lines.items + next,
		(box->lines.count - next - 1) * sizeof(char *));
	box->lines.items[next] = rest;
	edit_line(box, next);
	box->editor.cursor = 0;
}

static bool join_lines(struct text_box *box)
{
	char **line = &box->lines.items[box->at];
	size_t joint = strlen(line[-1]);

	if (joint + 1 + strlen(box->editor.text) >= EDITOR_SIZE)
		return false;
	if (*box->editor.text)
		line[-1] = line_join(line[-1], box->editor.text);
	free(*line);
	memmove(line, line + 1, (--box->lines.count - box->at) * sizeof(char *));
	edit_line(box, box->at - 1);
	box->editor.cursor = joint;
	return true;
}

void text_box_mend_word(struct text_box *box, int line, bool keep_hyphen)
{
	size_t above = line - 2;

	text_box_go_to(box, line);
	while (above && !*line_trim(box->lines.items[above]))
		above--;
	line_trim(box->lines.items[above]);
	editor_set(&box->editor, line_trim(box->lines.items[box->at]));
	while (box->at > above)
		if (!join_lines(box))
			return;
	if (!keep_hyphen)
		editor_press(&box->editor, PRESS_BACKSPACE);
}

void text_box_press(struct text_box *box, int key)
{
	int line = (int)box->at + 1;

	if (key == PRESS_ENTER)
		break_line(box);
	else if (key == PRESS_BACKSPACE && !box->editor.cursor && box->at)
		join_lines(box);
	else if (key == PRESS_UP || key == PRESS_DOWN)
		text_box_go_to(box, line + (key == PRESS_UP ? -1 : 1));
	else if (key == PRESS_PAGE_UP || key == PRESS_PAGE_DOWN)
		text_box_go_to(box, line + (key == PRESS_PAGE_UP ? -PAGE_LINES : PAGE_LINES));
	else
		editor_press(&box->editor, key == PRESS_TAB ? ' ' : key);
}

void text_box_undo_double_spacing(struct text_box *box)
{
	size_t kept = 0;

	for (size_t i = 1; i < box->at; i += 2)
		if (*line_at(box, i))
			return;
	if (box->at < 3)
		return;
	for (size_t i = 0; i < box->lines.count; i++)
		if (i < box->at && i % 2)
			free(box->lines.items[i]);
		else
			box->lines.items[kept++] = box->lines.items[i];
	box->at -= box->lines.count - kept;
	box->lines.count = kept;
}

void text_box_draw(const struct text_box *box, struct rect area)
{
	int count = (int)box->lines.count;
	int first = clamp_int((int)box->at - area.height / 2, 0, count - area.height);

	for (int i = first; i < count && i < first + area.height; i++) {
		struct rect row = rect_row(area, i - first);

		draw_text(rect_take_left(&row, NUMBER_COLUMNS),
			  i == (int)box->at ? STYLE_KEY : STYLE_DIM, "%3d │", i + 1);
		if (i == (int)box->at)
			editor_draw(&box->editor, row);
		else
			draw_text(row, STYLE_PLAIN, "%s", line_at(box, i));
	}
	area.x += area.width;
	widget_scroll_bar(area, first, count);
}
