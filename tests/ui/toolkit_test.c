#include "src/base/memory.h"
#include "tests/ui/screen.h"
#include "ui/chart.h"
#include "ui/dialog.h"
#include "ui/stimulus.h"
#include "ui/widgets.h"

START_TEST(text_is_clipped_by_width_and_made_harmless)
{
	struct screen screen = screen_open(12, 4, "C.UTF-8");
	struct rect area = terminal_begin(screen.terminal);

	area.width = 6;
	ck_assert_int_eq(draw_text(rect_row(area, 0), STYLE_PLAIN, "蜘蛛蜘蛛"), 5);
	ck_assert_int_eq(draw_right(rect_row(area, 1), STYLE_PLAIN, "e\u0301a"), 2);
	draw_text(rect_row(area, 2), STYLE_PLAIN, "\033[J\a\302\233\377");
	draw_text(rect_row(area, 4), STYLE_PLAIN, "outside");
	ck_assert_str_eq(screen_text(), "蜘蛛…\n    e\u0301a\n?[J???\n\n");
	terminal_close(screen.terminal);
}

START_TEST(text_is_plain_under_the_c_locale)
{
	struct screen screen = screen_open(30, 1, "C");

	draw_text(terminal_begin(screen.terminal), STYLE_PLAIN, "5 µS ┌─▲ Zoë 蜘");
	ck_assert_str_eq(screen_text(), "5 uS +-^ Zoe ?\n");
	terminal_close(screen.terminal);
}

START_TEST(text_wraps_at_spaces)
{
	struct screen screen = screen_open(7, 5, "C.UTF-8");
	const char *text = "one two three\n\nunbreakable tail";

	ck_assert_int_eq(draw_wrapped(terminal_begin(screen.terminal), STYLE_PLAIN, text), 6);
	ck_assert_str_eq(screen_text(), "one two\nthree\n\nunbreak\nable\n");
	draw_scrolled(terminal_begin(screen.terminal), STYLE_PLAIN, text, 4);
	ck_assert_str_eq(screen_text(), "able\ntail\n\n\n\n");
	terminal_close(screen.terminal);
}

START_TEST(the_editor_works_in_whole_letters)
{
	static const int keys[] = { 0x8718,	'e',  0x301,	 PRESS_LEFT, 'x',    PRESS_DELETE,
				    PRESS_HOME, 0xe9, PRESS_END, 0x1f577,    0x1f577 };
	struct screen screen = screen_open(6, 1, "C.UTF-8");
	struct editor editor = { .size = 12 };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		ck_assert(editor_press(&editor, keys[i]));
	ck_assert_str_eq(editor.text, "é蜘x🕷");
	ck_assert(!editor_press(&editor, PRESS_ENTER));
	editor_set(&editor, "a long line");
	editor_draw(&editor, terminal_begin(screen.terminal));
	ck_assert_str_eq(screen_text(), " line\n");
	editor_press(&editor, PRESS_CONTROL('w'));
	ck_assert_str_eq(editor.text, "a long ");
	terminal_close(screen.terminal);
}

START_TEST(dialogs_answer_and_cancel)
{
	static const char *const items[] = { "one", "two", "three" };
	struct screen screen = screen_open(40, 10, "C.UTF-8");
	char answer[16] = "old";

	screen_type(screen, "\rn"
			    "\ry\031"
			    "\033OB\033OB\033OB\r"
			    "\003"
			    "new\r"
			    "\033OFer\r"
			    "x\003");
	ck_assert(!dialog_confirm(screen.terminal, "Erase", "Sure?"));
	ck_assert(dialog_confirm(screen.terminal, "Erase", "Sure?"));
	ck_assert_int_eq(dialog_menu(screen.terminal, "Pick", NULL, items, 3, 0), 2);
	ck_assert_int_eq(dialog_menu(screen.terminal, "Pick", NULL, items, 3, 0), -1);
	ck_assert(dialog_prompt(screen.terminal, "Name", "", answer, sizeof answer));
	ck_assert_str_eq(answer, "new");
	ck_assert(dialog_prompt(screen.terminal, "Name", "", answer, sizeof answer));
	ck_assert(!dialog_prompt(screen.terminal, "Name", "", answer, sizeof answer));
	ck_assert_str_eq(answer, "newer");
	terminal_close(screen.terminal);
}

START_TEST(the_key_bar_keeps_its_ends)
{
	static const struct binding keys[] = {
		{ .key = PRESS_INTERRUPT, .label = "Stop" },
		{ .key = 'a', .label = "Altogether" },
		{ .key = '?', .label = "Help" },
		{ 0 },
	};
	struct screen screen = screen_open(24, 1, "C");
	struct rect area = terminal_begin(screen.terminal);

	keys_draw_bar(&area, keys);
	ck_assert_str_eq(screen_text(), " Ctrl-C Stop  ? Help\n");
	terminal_close(screen.terminal);
}

START_TEST(a_chart_shows_values_gaps_target_and_marks)
{
	struct chart_point points[] = {
		{ 0, NAN, 0 }, { 0, NAN, '^' }, { NAN, 10, 0 }, { NAN, 10, 0 }, { 10, NAN, '*' },
	};
	struct screen screen = screen_open(12, 5, "C");

	chart_draw(terminal_begin(screen.terminal),
		   &(struct chart){ points, COUNT_OF(points), .interval_s = 1, .top = 10 });
	ck_assert_str_eq(screen_text(),
			 " 10.0+  ==-\n     |\n  0.0+--\n     +-^--*-\n      0:00\n");
	terminal_close(screen.terminal);
}

static void assert_round_labels(struct rect area, struct chart chart, double unit)
{
	int labels = 0, row = 0, last_row = 0, gap = 0;

	chart_draw(area, &chart);
	for (const char *line = screen_text(); *line; line = strchr(line, '\n') + 1, row++) {
		char *end;
		double label = strtod(line, &end);

		if (end > line && *end == '+') {
			ck_assert_double_eq_tol(remainder(label, unit), 0, 1e-9);
			if (labels++ > 1)
				ck_assert_int_eq(row - last_row, gap);
			gap = row - last_row;
			last_row = row;
		}
	}
	ck_assert_int_ge(labels, 2);
}

START_TEST(a_chart_of_any_height_has_round_labels_evenly_spaced)
{
	struct chart_point points[] = { { 3.4, NAN }, { 10.7, NAN } };
	struct screen screen = screen_open(20, 40, "C");

	for (int rows = 3; rows <= 40; rows++) {
		for (int top = 0; top <= 100; top += 100) {
			struct rect area = terminal_begin(screen.terminal);

			assert_round_labels(rect_take_top(&area, rows),
					    (struct chart){ points, COUNT_OF(points),
							    .interval_s = 1, .top = top },
					    top ? 5 : 1);
		}
	}
	terminal_close(screen.terminal);
}

static const char *drawing(struct screen screen, struct spider spider)
{
	const char *frames = "";

	for (int i = 0; i < 2; i++) {
		stimulus_draw(terminal_begin(screen.terminal), &paper_attributes, spider,
			      i * SECOND_NS / 2);
		frames = format("%s%s", frames, screen_text());
	}
	return frames;
}

static void check_drawings(const char *locale)
{
	struct screen screen = screen_open(24, 6, locale);

	for (int state = 0; state < 486; state++) {
		struct spider spider = { 0 };

		for (int i = 0, rest = state; i < 6;
		     rest /= paper_attributes.items[i++].value_count)
			spider.values[i] = rest % paper_attributes.items[i].value_count;
		const char *own = drawing(screen, spider);

		for (int i = 0; i < 6; i++) {
			struct spider milder = spider;

			if (milder.values[i]-- > 0)
				ck_assert_msg(strcmp(own, drawing(screen, milder)) != 0,
					      "state %d, %s:\n%s", state,
					      paper_attributes.items[i].name, own);
		}
	}
	terminal_close(screen.terminal);
}

START_TEST(every_change_of_the_spider_shows_without_colour)
{
	check_drawings("C.UTF-8");
	check_drawings("C");
}

START_TEST(other_attributes_are_bars)
{
	const struct attributes heights = { 1,
					    { { "floor", 3, { "first", "fifth", "top" }, 1, 0 } } };
	struct screen screen = screen_open(16, 2, "C");
	struct rect area = terminal_begin(screen.terminal);

	stimulus_draw(rect_row(area, 0), &heights, (struct spider){ { 1 } }, 0);
	stimulus_draw_words(rect_row(area, 1), &heights, (struct spider){ { 1 } }, -1);
	ck_assert_str_eq(screen_text(), "########........\nfloor #. fifth\n");
	terminal_close(screen.terminal);
}

TEST_SUITE("toolkit", text_is_clipped_by_width_and_made_harmless, text_is_plain_under_the_c_locale,
	   text_wraps_at_spaces, the_editor_works_in_whole_letters, dialogs_answer_and_cancel,
	   the_key_bar_keeps_its_ends, a_chart_shows_values_gaps_target_and_marks,
	   a_chart_of_any_height_has_round_labels_evenly_spaced,
	   every_change_of_the_spider_shows_without_colour, other_attributes_are_bars)
