/* Draws the page that the cursor is on. Nothing here knows a method, a target or a score. */
#include "ui/forms/filling.h"

#include "src/study/form_rows.h"
#include "ui/keys.h"
#include "ui/names.h"
#include "ui/widgets.h"

#define WIDEST_PAGE 104
#define MARK_COLUMNS 2
#define CELL_COLUMNS 5
#define WIDEST_CELL 16
#define NARROWEST_LABELS 22
#define NARROWEST_SCREEN 60
#define LOWEST_SCREEN 14

/* A row of a grid or a list. Its cells, if any, are those of `place`. */
struct row {
	struct phrase label;
	const struct place *place;
	bool current, chosen;
};

typedef ARRAY(struct row) row_array;

struct grid {
	int label_columns, cell_columns;
};

static const struct place *current(const struct filling *filling)
{
	return &filling->places.items[MIN(filling->at, filling->places.count - 1)];
}

static struct phrase expand(const struct filling *filling, const char *text)
{
	const struct place *place = current(filling);

	return phrase_expand(text, wording_stimulus(place->wording, place->sitting->instrument,
						    filling->labels, filling->stimulus));
}

/* A wording's own labels are for the participant. */
static void choose_labels(const struct filling *filling, const char *labels[LABEL_COUNT])
{
	if (filling->about)
		memcpy(labels, filling->labels->texts, sizeof filling->labels->texts);
	else
		wording_choose_labels(current(filling)->wording, filling->labels, labels);
}

const char *filling_label(const struct filling *filling, enum label which)
{
	const char *labels[LABEL_COUNT];

	choose_labels(filling, labels);
	return labels[which];
}

static struct phrase scene_name(const struct filling *filling, int block)
{
	uint32_t seen = current(filling)->sitting->blocks_seen;
	const char *labels[LABEL_COUNT];

	choose_labels(filling, labels);
	return phrase_of_scene(labels, __builtin_popcount(seen & ((1u << block) - 1)),
			       __builtin_popcount(seen),
			       labels_name(filling->labels, filling->stimulus));
}

/* "" for a point without an anchor. */
static struct phrase option_name(const struct filling *filling, int index)
{
	const struct place *place = current(filling);
	const struct question *question = place->field->item->question;
	int value = place_option(place, index).value;

	if (question->type == QUESTION_BLOCK)
		return value ? scene_name(filling, value - 1)
			     : expand(filling, filling_label(filling, LABEL_SAME));
	const char *anchor = anchors_label(&place_words(place)->anchors, question, value);

	return expand(filling, anchor ? anchor : "");
}

/* Someone keying in from paper goes by the item's id, and a blank answer is spelt out. */
static struct phrase item_name(const struct filling *filling, const struct place *place)
{
	const struct item *item = place->field->item;
	enum blank blank = place->field->answer.blank;
	struct phrase name = { "" };

	if (filling->paper && item_is_numbered(item))
		TEXT_SET(name.text, "%2s  ", item->id);
	TEXT_APPEND(name.text, "%s%s", expand(filling, place_words(place)->text).text,
		    place_is_stand_in(place) ? STAND_IN_MARK : "");
	if (blank == BLANK_DECLINED || blank == BLANK_NOT_APPLICABLE)
		TEXT_APPEND(name.text, "%s(%s)", *name.text ? " " : "",
			    filling_label(filling, blank == BLANK_DECLINED ? LABEL_DECLINED
									   : LABEL_NOT_APPLICABLE));
	return name;
}

static void draw_cells(const struct filling *filling, const struct row *row, struct rect line,
		       int columns)
{
	for (int i = 0; i < place_option_count(row->place); i++) {
		struct option_number option = place_option(row->place, i);
		bool chosen = place_has_value(row->place, option.value);
		enum style style = row->current && i == filling->pointer ? STYLE_SELECTED
				   : chosen				 ? STYLE_HEADING
				   : row->current			 ? STYLE_STRONG
									 : STYLE_DIM;

		draw_text(rect_take_left(&line, columns), style, "%s %d", chosen ? "●" : "○",
			  option.typed);
	}
}

static int row_height(const struct row *row, struct grid grid)
{
	return grid.label_columns ? MAX(draw_height(row->label.text, grid.label_columns - 2), 1)
				  : 1;
}

/* `top` counts from the top of `area`, and is negative for a row that is partly scrolled off. */
static void draw_row(const struct filling *filling, const struct row *row, struct rect area,
		     int top, struct grid grid)
{
	struct rect mark = rect_take_left(&area, MARK_COLUMNS),
		    labels = rect_take_left(&area, grid.label_columns);
	enum style style = row->chosen ? STYLE_HEADING : row->current ? STYLE_STRONG : STYLE_PLAIN;

	rect_take_right(&labels, 2);
	if (row->current)
		draw_text(rect_row(mark, top), STYLE_KEY, "▶");
	if (labels.width)
		draw_scrolled(labels, row->current && !row->place ? STYLE_SELECTED : style,
			      row->label.text, -top);
	if (row->place)
		draw_cells(filling, row, rect_row(area, top), grid.cell_columns);
}

/* Rows are set apart where there is room, or where they wrap; the current one is kept in view. */
static void draw_rows(const struct filling *filling, const row_array *rows, struct rect area,
		      struct grid grid)
{
	int total = 0, focus = 0, count = (int)rows->count;

	for (int i = 0; i < count; i++)
		total += row_height(&rows->items[i], grid);
	int gap = total + count - 1 <= area.height || total > count + count / 3;

	total = 0;
	for (int i = 0; i < count; i++) {
		int height = row_height(&rows->items[i], grid);

		if (rows->items[i].current)
			focus = MIN(total, total + height / 2 - area.height / 2);
		total += height + (gap && i + 1 < count);
	}
	int first = clamp_int(focus, 0, total - area.height);

	for (int i = 0, top = -first; i < count; top += row_height(&rows->items[i++], grid) + gap)
		draw_row(filling, &rows->items[i], area, top, grid);
	area.x += area.width;
	widget_scroll_bar(area, first, total);
}

static int longest_word(const char *text)
{
	int longest = 0;

	for (size_t length; *text; text += length + (text[length] == ' ')) {
		struct phrase word;

		length = strcspn(text, " ");
		TEXT_SET(word.text, "%.*s", (int)length, text);
		longest = MAX(longest, draw_width(word.text));
	}
	return longest;
}

/* The fewest columns in which the text takes no more rows than it does in `columns`. */
static int wrapped_width(const char *text, int columns)
{
	int rows = draw_height(text, columns), least = MAX(longest_word(text), 1);

	while (columns > least && draw_height(text, columns - 1) == rows)
		columns--;
	return columns;
}

/* For anchors too long to stand over their points. */
static int draw_legend(const struct filling *filling, struct rect area)
{
	struct phrase legend = { "" };

	for (int i = 0; i < place_option_count(current(filling)); i++)
		if (*option_name(filling, i).text)
			TEXT_APPEND(legend.text, "%s%d = %s", *legend.text ? ";  " : "",
				    place_option(current(filling), i).typed,
				    option_name(filling, i).text);
	return draw_wrapped(area, STYLE_SIGNAL, legend.text);
}

/* With few anchors each has a share of the width, and leans toward its point. */
static struct rect anchor_zone(const struct filling *filling, struct rect cells, int columns,
			       int index)
{
	int count = place_option_count(current(filling)),
	    anchors = place_words(current(filling))->anchors.count;
	int span = (count - 1) * columns + CELL_COLUMNS - 2;

	cells.x += index * columns;
	if (!anchors || anchors == count) {
		cells.width = columns - 1;
		return cells;
	}
	cells.width = wrapped_width(option_name(filling, index).text, span / anchors - 1);
	cells.x -= (cells.width - (CELL_COLUMNS - 2)) * index / (count - 1);
	return cells;
}

/* Returns the rows used. */
static int draw_anchors(const struct filling *filling, struct rect area, struct grid grid)
{
	int count = place_option_count(current(filling)), rows = 0;
	struct rect cells = area;

	rect_take_left(&cells, MARK_COLUMNS + grid.label_columns);
	for (int i = 0; i < count; i++)
		if (longest_word(option_name(filling, i).text) >
		    anchor_zone(filling, cells, grid.cell_columns, i).width)
			return draw_legend(filling, area) + 1;
	for (int i = 0; i < count; i++) {
		int used = draw_wrapped(anchor_zone(filling, cells, grid.cell_columns, i),
					STYLE_SIGNAL, option_name(filling, i).text);

		rows = MAX(rows, used);
	}
	return rows;
}

/* Labels take what they need; the points share the rest, but never get less than they need. */
static struct grid fit_grid(const struct filling *filling, const row_array *rows, int width)
{
	int count = place_option_count(current(filling)), labels = 0, narrowest = CELL_COLUMNS;
	bool all_named = *option_name(filling, 1).text && count > 2;

	width -= MARK_COLUMNS;
	for (size_t i = 0; rows->count > 1 && i < rows->count; i++)
		labels = MAX(labels, draw_width(place_words(rows->items[i].place)->text) +
					     (filling->paper ? 10 : 3));
	for (int i = 0; all_named && i < count; i++)
		narrowest = MAX(narrowest, longest_word(option_name(filling, i).text) + 2);
	labels = labels ? MAX(labels, NARROWEST_LABELS) : 0;
	narrowest = MIN(narrowest,
			MAX((width - MIN(labels, NARROWEST_LABELS)) / count, CELL_COLUMNS - 1));
	int cell = clamp_int((width - labels) / count, narrowest, WIDEST_CELL);

	return (struct grid){ labels ? clamp_int(width - cell * count, 0, labels + WIDEST_CELL) : 0,
			      cell };
}

static void draw_item_alone(const struct filling *filling, struct rect *area)
{
	struct phrase name = item_name(filling, current(filling));

	if (*name.text) {
		draw_paragraph(area, STYLE_STRONG, "%s", name.text);
		rect_take_top(area, 1);
	}
}

static void draw_grid(const struct filling *filling, struct page page, struct rect area)
{
	row_array rows = { 0 };

	for (size_t i = page.first; i < page.end; i++) {
		const struct place *place = &filling->places.items[i];

		if (place_is_asked(place))
			ARRAY_PUSH(rows, (struct row){ item_name(filling, place), place,
						       i == filling->at, false });
	}
	struct grid grid = fit_grid(filling, &rows, area.width);

	if (!grid.label_columns)
		draw_item_alone(filling, &area);
	rect_take_top(&area, draw_anchors(filling, area, grid));
	draw_rows(filling, &rows, area, grid);
	free(rows.items);
}

static void add_row(row_array *rows, const struct filling *filling, const char *mark, bool chosen,
		    const char *text)
{
	struct row row = { .current = (int)rows->count == filling->pointer, .chosen = chosen };

	TEXT_SET(row.label.text, "%s %s", mark, text);
	ARRAY_PUSH(*rows, row);
}

static void add_options(row_array *rows, const struct filling *filling)
{
	for (int i = 0; i < place_option_count(current(filling)); i++) {
		struct option_number option = place_option(current(filling), i);
		bool chosen = place_has_value(current(filling), option.value);
		char mark[NAME_SIZE];

		TEXT_SET(mark, "%s %d ", chosen ? "●" : "○", option.typed);
		add_row(rows, filling, mark, chosen, option_name(filling, i).text);
	}
}

static void add_boxes(row_array *rows, const struct filling *filling, struct page page)
{
	bool none = true;

	for (size_t i = page.first; i < page.end; i++) {
		const struct place *box = &filling->places.items[i];
		bool ticked = place_has_value(box, 1);

		if (!place_is_asked(box))
			continue;
		add_row(rows, filling, ticked ? "[✓]" : "[ ]", ticked,
			item_name(filling, box).text);
		none &= place_has_value(box, 0);
	}
	add_row(rows, filling, none ? "(●)" : "( )", none, filling_label(filling, LABEL_NONE));
	add_row(rows, filling, " → ", false, filling_label(filling, LABEL_NEXT));
}

static void draw_list(const struct filling *filling, struct page page, struct rect area)
{
	row_array rows = { 0 };

	if (page.kind == PAGE_TICKS) {
		add_boxes(&rows, filling, page);
	} else {
		draw_item_alone(filling, &area);
		add_options(&rows, filling);
	}
	draw_rows(filling, &rows, area,
		  (struct grid){ .label_columns = area.width - MARK_COLUMNS });
	free(rows.items);
}

static struct phrase range_of(const struct filling *filling)
{
	const struct question *question = current(filling)->field->item->question;
	int last = question->min + place_option_count(current(filling)) - 1;
	struct phrase range;

	TEXT_SET(range.text, "%.*f … %.*f", question->decimals, (double)question->min,
		 question->decimals, (double)last);
	return range;
}

static void draw_number(const struct filling *filling, struct rect area)
{
	const struct field *field = current(filling)->field;
	struct editor shown = { 0 };

	if (*filling->typed || field->answer.blank)
		TEXT_SET(shown.text, "%s", filling->typed);
	else
		TEXT_SET(shown.text, "%g", field->answer.value);
	shown.cursor = strlen(shown.text);
	draw_item_alone(filling, &area);
	rect_take_top(&area, draw_legend(filling, area) + 1);
	editor_draw(&shown, rect_take_left(&area, sizeof filling->typed));
	draw_text(area, STYLE_DIM, "  %s", range_of(filling).text);
}

static void draw_free_text(const struct filling *filling, struct rect area)
{
	draw_item_alone(filling, &area);
	editor_draw(&filling->editor, rect_take_top(&area, 2));
	draw_paragraph(&area, STYLE_DIM, "%s\n\n", filling_label(filling, LABEL_TYPE));
	if (draw_width(filling->editor.text) >= area.width)
		draw_wrapped(area, STYLE_PLAIN, filling->editor.text);
}

static void draw_end(const struct filling *filling, struct rect area)
{
	const char *text = filling->about ? "That was the last item. Enter goes on."
					  : filling_label(filling, LABEL_THANKS);
	int width = MIN(draw_width(text), area.width);

	draw_wrapped(rect_centered(area, width, draw_height(text, width)), STYLE_HEADING, text);
}

static bool shows_stand_in(const struct filling *filling)
{
	struct page page = filling_page(filling);

	for (size_t i = page.first; i < page.end; i++)
		if (place_is_stand_in(&filling->places.items[i]))
			return true;
	return false;
}

static void draw_prompt(const struct filling *filling, struct rect *area)
{
	const struct place *place = current(filling);

	if (filling->paper && instrument_stands_in(place->sitting->instrument))
		draw_paragraph(
			area, STYLE_WARNING,
			"Only for answers that were given on the published form.%s",
			place_words(place)->ours
				? " These items' wording is not installed, so only a number or topic is shown."
				: "");
	if (shows_stand_in(filling))
		draw_paragraph(
			area, STYLE_BAD,
			STAND_IN_MARK
			" This was answered to spiderlab's own question. Type the paper's answer over it.");
	if (place->field->block != NO_BLOCK)
		draw_paragraph(area, STYLE_WARNING, "%s",
			       scene_name(filling, place->field->block).text);
	if (*place_words(place)->prompt)
		draw_paragraph(area, STYLE_STRONG, "%s",
			       expand(filling, place_words(place)->prompt).text);
	rect_take_top(area, 1);
}

static void draw_top(const struct filling *filling, struct rect *screen)
{
	const struct place *place = current(filling),
			   *last = &filling->places.items[filling->places.count - 1];
	struct rect bar = rect_take_top(screen, 1), gauge = rect_take_top(screen, 1);

	draw_fill(bar, STYLE_BAR, " ");
	bar = rect_inset(bar, 1, 0);
	if (last->form)
		rect_take_right(&bar, draw_right(bar, STYLE_BAR, " %d/%d", place->form + 1,
						 last->form + 1));
	if (filling->paper)
		draw_text(bar, STYLE_BAR, "Paper entry · %s · %s · %s", filling->about,
			  name_occasion(filling->protocol, place->sitting->occasion).text,
			  place->sitting->instrument->title);
	else if (filling->about)
		draw_text(bar, STYLE_BAR, "For staff · %s · %s", filling->about,
			  place->sitting->instrument->title);
	else
		draw_text(bar, STYLE_BAR, "%s", expand(filling, place->wording->heading).text);
	draw_fill(rect_take_left(&gauge, (int)(gauge.width * filling->at / filling->places.count)),
		  STYLE_SIGNAL, "━");
	draw_fill(gauge, STYLE_FRAME, "─");
}

static void draw_keys(const struct filling *filling, enum page_kind kind, struct rect *screen)
{
	const struct item *item = current(filling)->field->item;
	bool vertical = kind == PAGE_LIST || kind == PAGE_TICKS,
	     points = kind == PAGE_GRID || kind == PAGE_LIST;
	bool options = points || kind == PAGE_NUMBER;
	char digits[NAME_SIZE];

	TEXT_SET(digits, "%d-%d", item->question->min,
		 item->question->min + place_option_count(current(filling)) - 1);
	const struct binding keys[] = {
		{ .name = item->question->min < 0 ? "0-9" : digits,
		  .label = options ? filling_label(filling, LABEL_ANSWER) : NULL },
		{ .name = filling_label(filling, LABEL_KEY_SPACE),
		  .label = kind == PAGE_TICKS ? filling_label(filling, LABEL_TICK) : NULL },
		{ .name = filling_label(filling,
					kind == PAGE_TICKS ? LABEL_KEY_TAB : LABEL_KEY_ENTER),
		  .label = points || kind == PAGE_END ? NULL : filling_label(filling, LABEL_NEXT) },
		{ .name = vertical ? "←" : "↑", .label = filling_label(filling, LABEL_BACK) },
		{ .key = 'x',
		  .label = options || kind == PAGE_TICKS ? filling_label(filling, LABEL_DECLINE)
							 : NULL },
		{ .key = 'n',
		  .label = options && item->optional ? filling_label(filling, LABEL_NOT_APPLICABLE)
						     : NULL },
		{ .key = filling_help_key(kind), .label = filling_label(filling, LABEL_HELP) },
		{ .name = vertical ? "↑↓" : "←→",
		  .label = points || vertical ? filling_label(filling, LABEL_MOVE) : NULL },
		{ .name = filling_label(filling, LABEL_KEY_ENTER),
		  .label = points ? filling_label(filling, LABEL_CHOOSE) : NULL },
		{ .name = filling_label(filling, LABEL_KEY_STAFF),
		  .label = filling->about ? "Leave" : filling_label(filling, LABEL_STAFF) },
		{ 0 },
	};

	keys_draw_bar(screen, keys);
}

static void draw_notice(const struct filling *filling, struct rect *screen)
{
	if (filling->unsaved.status) {
		struct rect banner = rect_take_bottom(screen, 2);
		const char *cause = strrchr(filling->unsaved.message, ':');

		draw_fill(banner, STYLE_ALARM, " ");
		draw_text(banner, STYLE_ALARM, " %s", filling_label(filling, LABEL_NOT_SAVED));
		draw_text(rect_row(banner, 1), STYLE_ALARM, " Not saved%s", cause ? cause : "");
		return;
	}
	struct rect line = rect_take_bottom(screen, 1);

	if (filling->notice && filling->notice != NOTICE_NUMBER)
		draw_centered(line, STYLE_WARNING, "%s",
			      filling_label(filling, filling->notice == NOTICE_FULL
							     ? LABEL_FULL
							     : LABEL_UNANSWERED));
}

/* It has to catch the eye of someone who is looking at a paper form. */
static void draw_refused_number(const struct filling *filling, struct rect *screen)
{
	bool decimals = current(filling)->field->item->question->decimals;
	enum style style = filling->about ? STYLE_ALARM : STYLE_WARNING_BANNER;
	struct rect banner = rect_take_top(screen, filling->about ? 4 : 3);

	draw_fill(banner, style, " ");
	draw_centered(rect_row(banner, 1), style, "%s ?  %s %s", filling->typed,
		      filling_label(filling, decimals ? LABEL_DECIMAL : LABEL_WHOLE),
		      range_of(filling).text);
	if (filling->about)
		draw_centered(rect_row(banner, 2), style,
			      "Nothing typed since then was taken. Ctrl-U clears it too.");
}

void filling_draw(const struct filling *filling, struct rect screen)
{
	struct page page = filling_page(filling);

	if (screen.width < NARROWEST_SCREEN || screen.height < LOWEST_SCREEN) {
		draw_paragraph(&screen, STYLE_WARNING, "%s (%d × %d)",
			       filling_label(filling, LABEL_TOO_SMALL), NARROWEST_SCREEN,
			       LOWEST_SCREEN);
		return;
	}
	draw_top(filling, &screen);
	draw_keys(filling, page.kind, &screen);
	draw_notice(filling, &screen);
	if (filling->notice == NOTICE_NUMBER)
		draw_refused_number(filling, &screen);
	struct rect area = rect_centered(screen, MIN(screen.width - 2, WIDEST_PAGE), screen.height);

	if (page.kind == PAGE_END) {
		draw_end(filling, area);
		return;
	}
	rect_take_top(&area, area.height > 24 || page.end - page.first < 10);
	draw_prompt(filling, &area);
	if (page.kind == PAGE_GRID)
		draw_grid(filling, page, area);
	else if (page.kind == PAGE_NUMBER)
		draw_number(filling, area);
	else if (page.kind == PAGE_TEXT)
		draw_free_text(filling, area);
	else
		draw_list(filling, page, area);
}
