#include "ui/help.h"

#include "src/base/memory.h"
#include "ui/draw.h"

#include <curses.h>

#define WORD_COLUMNS 20

uint64_t help_terms_on_screen(enum topic topic)
{
	uint64_t terms = 0;
	char line[4096];

	for (int row = 0; row < LINES; row++)
		if (mvinnstr(row, 0, line, sizeof line - 1) != ERR)
			terms |= glossary_find(line, topic);
	return terms;
}

/* `row` may lie outside the area. Returns the row after its last. */
static int draw_terms(struct rect area, uint64_t terms, int row)
{
	struct rect words = rect_take_left(&area, MIN(WORD_COLUMNS, area.width / 3));

	rect_take_right(&words, 2);
	for (const struct term *term = glossary; term->word; term++) {
		if (!(terms >> (term - glossary) & 1))
			continue;
		draw_right(rect_row(words, row), STYLE_HEADING, "%s", term->word);
		row += draw_scrolled(area, STYLE_PLAIN, term->meaning, -row);
	}
	return row;
}

static int draw_parts(struct rect area, const struct binding *keys, const char *about,
		      uint64_t terms, int skipped)
{
	int row = keys_draw_help(area, keys, skipped) - skipped;

	row += row > -skipped;
	if (about)
		row += draw_scrolled(area, STYLE_PLAIN, about, -row) + 1;
	return draw_terms(area, terms, row) + skipped;
}

int help_draw(struct rect area, const struct binding *keys, const char *about, uint64_t terms,
	      int skipped)
{
	int rows = draw_parts((struct rect){ .width = area.width }, keys, about, terms, 0);

	if (!skipped && rows > area.height && area.height > 1)
		draw_text(rect_take_bottom(&area, 1), STYLE_DIM,
			  "↓ more below, with what the words on the screen mean");
	draw_parts(area, keys, about, terms, skipped);
	return rows;
}
