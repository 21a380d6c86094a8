#include "ui/home/actions.h"
#include "ui/names.h"
#include "ui/widgets.h"

#include <stdarg.h>

#define LABEL_COLUMNS 9
#define GUTTER 2
#define MAX_NOTICES 3

static struct next_step step_before_session(const struct home *home)
{
	if (home->participant.eligibility == ELIGIBILITY_EXCLUDED)
		return (struct next_step){
			HOME_SCREEN, "is excluded and has no session. n enrols the next person."
		};
	if (home->participant.eligibility == ELIGIBILITY_UNDECIDED)
		return (struct next_step){ HOME_SCREEN,
					   "is undecided: s says why, and screens them again." };
	if (home->participant.eligibility != ELIGIBILITY_ELIGIBLE)
		return (struct next_step){ HOME_SCREEN, "must be screened first: press s." };
	if (!*home->study->sensor || !*home->study->host)
		return (struct next_step){
			HOME_RUN, "is eligible. Choose the devices with d, then run with r."
		};
	return (struct next_step){ HOME_RUN, "is ready: r runs the session." };
}

static struct next_step step_to_visit(const struct home *home, const struct overview_row *row)
{
	struct next_step step = { HOME_RUN };

	if (!row->next && !row->attendance.latest && !row->attendance.dropout)
		return step_before_session(home);
	if (!row->next)
		return (struct next_step){
			HOME_VISITS, "has no visit left: v lists them, and p shows the past ones."
		};
	if (row->timing == TIMING_OVERDUE)
		TEXT_SET(step.advice, "is overdue for %s: r runs it, and v records a miss.",
			 row->next->name);
	else if (row->timing == TIMING_EARLY)
		TEXT_SET(step.advice, "is due for %s on %s.%s", row->next->name,
			 calendar_date(row->attendance.visits[row->attendance.next - 1].due_day)
				 .text,
			 row->needs_care ? " p shows what needs care." : "");
	else
		TEXT_SET(step.advice, "is ready for %s: r runs it.%s", row->next->name,
			 row->needs_care ? " First p, for what needs care." : "");
	return step;
}

struct next_step home_next_step(const struct home *home)
{
	const struct overview_row *row = &home->overview.rows.items[home->selected];
	const struct attempt *attempt = row->attempt;

	if (attempt && attempt->running)
		return (struct next_step){
			HOME_ATTACH,
			"is in session: a goes back to it, and Ctrl-C stops the exposure."
		};
	if (!home->participant.real)
		return (struct next_step){
			HOME_BROWSE,
			"has only dry runs: p replays them, and n enrols a real participant."
		};
	if (row->open_forms && !row->open_forms->dry_run)
		return (struct next_step){ HOME_FORMS, "has forms to finish: press f." };
	if (row->open_staff_forms && !row->open_staff_forms->dry_run)
		return (struct next_step){ HOME_STAFF_FORMS,
					   "has forms for staff to finish: press b." };
	if (home->study->protocol->visit_count > 1 || row->attendance.dropout)
		return step_to_visit(home, row);
	if (!attempt || attempt->dry_run)
		return step_before_session(home);
	if (json_object_size(row->digest->wellbeing))
		return (struct next_step){ HOME_BROWSE,
					   "needs care: p shows the summary, and what to do." };
	if (!attempt_is_usable(attempt) && study_is_trial(home->study))
		return (struct next_step){
			HOME_VISITS,
			"did not finish: r runs them again, or v records that they dropped out."
		};
	if (!attempt_is_usable(attempt) && !attempt->replaced)
		return (struct next_step){
			HOME_BROWSE, "did not finish: r runs them again, or n enrols a replacement."
		};
	return (struct next_step){ HOME_BROWSE,
				   "is done: p shows the session, and n enrols the next person." };
}

/* A list breaks after a comma, so that a count stays beside what it counts. */
static void break_at_commas(char *text, int columns)
{
	for (char *space; strlen(text) > (size_t)columns; text = space + 1) {
		for (space = text + columns; space > text && strncmp(space - 1, ", ", 2) != 0;)
			space--;
		if (space == text)
			return;
		*space = '\n';
	}
}

static void draw_fact(struct rect *area, const char *label, const char *text, const char *otherwise)
{
	struct rect rest = *area;
	char *lines = xstrdup(*text ? text : otherwise);

	draw_text(rect_take_left(&rest, LABEL_COLUMNS), STYLE_HEADING, "%s", label);
	break_at_commas(lines, rest.width);
	rect_take_top(area, draw_wrapped(rest, *text ? STYLE_PLAIN : STYLE_WARNING, lines));
	free(lines);
}

static void draw_due(struct rect *area, const char *label, const struct due_list *list,
		     enum style style)
{
	struct rect line = rect_take_top(area, 1);

	draw_text(rect_take_left(&line, LABEL_COLUMNS), STYLE_HEADING, "%s", label);
	if (list->count)
		draw_text(line, style, "%d: %s", list->count, list->text);
	else
		draw_text(line, STYLE_PLAIN, "nobody");
}

static void draw_facts(const struct home *home, struct rect *area)
{
	const struct overview *overview = &home->overview;
	char balance[sizeof overview->balance_text + NAME_SIZE];

	draw_fact(area, "Sensor", home->study->sensor, "not chosen: press d");
	if (*home->study->heart)
		draw_fact(area, "Heart", home->study->heart, "");
	draw_fact(area, "VR app", home->study->host, "not chosen: press d");
	draw_fact(area, "People", overview->flow_text, "");
	if (!overview_hides_orders(overview) && home->study->protocol->condition_count)
		draw_fact(area, "Methods", name_methods(home->study->protocol).text, "");
	TEXT_SET(balance, "%s: %s",
		 home->study->protocol->arms   ? "people in each arm"
		 : study_is_trial(home->study) ? "people with each order"
					       : "done, by order",
		 overview->balance_text);
	if (protocol_order_count(home->study->protocol) > 1 || study_is_trial(home->study))
		draw_fact(area, "Balance", balance, "");
	if (home->study->protocol->visit_count > 1) {
		draw_due(area, "Due", &overview->due, STYLE_GOOD);
		draw_due(area, "Overdue", &overview->overdue, STYLE_WARNING);
	}
}

static enum style cell_style(const struct overview_row *row, enum column column)
{
	const struct attempt *attempt = row->attempt;

	if (column == COLUMN_SCREENING)
		return row->participant->eligibility == ELIGIBILITY_ELIGIBLE ? STYLE_PLAIN
									     : STYLE_WARNING;
	if (column == COLUMN_CARE)
		return STYLE_WARNING;
	if (attempt && attempt->dry_run && !attempt->running && column != COLUMN_ID)
		return STYLE_DIM;
	if (attempt && column == COLUMN_SESSION)
		return attempt_is_usable(attempt) ? STYLE_GOOD : STYLE_WARNING;
	if ((column == COLUMN_NEXT || column == COLUMN_DUE) && row->timing >= TIMING_DUE)
		return row->timing == TIMING_DUE ? STYLE_GOOD : STYLE_WARNING;
	return column == COLUMN_FORMS && (row->open_forms || row->open_staff_forms) ? STYLE_WARNING
										    : STYLE_PLAIN;
}

/* The concerns come last and must not be cut off, so other columns give way to them. */
static void fit_columns(int widths[COLUMN_COUNT], int room)
{
	static const enum column least_needed[] = { COLUMN_DEVIATIONS, COLUMN_STRATUM,
						    COLUMN_MISSED, COLUMN_ORDER };

	for (int i = 0; i < COLUMN_COUNT; i++)
		room -= widths[i] ? widths[i] + GUTTER : 0;
	for (size_t i = 0; i < COUNT_OF(least_needed) && room < 0; i++) {
		room += widths[least_needed[i]] ? widths[least_needed[i]] + GUTTER : 0;
		widths[least_needed[i]] = 0;
	}
}

/* The titles, when there is no row. */
static void draw_row(const int widths[COLUMN_COUNT], struct rect line,
		     const struct overview_row *row, bool selected)
{
	draw_fill(line, selected ? STYLE_SELECTED : STYLE_PLAIN, " ");
	draw_next(&line, selected ? STYLE_SELECTED : STYLE_PLAIN, "%s ", selected ? "▶" : " ");
	for (int i = 0; i < COLUMN_COUNT; i++) {
		struct rect cell = rect_take_left(&line, widths[i] ? widths[i] + GUTTER : 0);

		if (row)
			draw_text(cell, selected ? STYLE_SELECTED : cell_style(row, i), "%s",
				  row->cells[i]);
		else
			draw_text(cell, STYLE_STRONG, "%s", column_titles[i]);
	}
}

static void draw_table(const struct home *home, struct rect area)
{
	const struct overview *overview = &home->overview;
	struct rect rows = widget_panel(area, STYLE_FRAME, "Participants");
	int count = (int)overview->rows.count, widths[COLUMN_COUNT];

	if (!count) {
		draw_wrapped(rect_inset(rows, 2, 1), STYLE_PLAIN,
			     "Nobody is enrolled yet.\n\n"
			     "t  try a dry run, with a simulated participant\n"
			     "d  choose and test the sensor and the VR app\n"
			     "n  enrol and screen the first participant\n"
			     "i  import screening answers from a CSV file");
		return;
	}
	memcpy(widths, overview->widths, sizeof widths);
	fit_columns(widths, rows.width);
	draw_row(widths, rect_take_top(&rows, 1), NULL, false);
	int first = clamp_int(home->selected - rows.height / 2, 0, count - rows.height);

	for (int i = first; i < MIN(count, first + rows.height); i++)
		draw_row(widths, rect_row(rows, i - first), &overview->rows.items[i],
			 i == home->selected);
	rows.x += rows.width + 1;
	widget_scroll_bar(rows, first, count);
}

static void draw_notices(const struct home *home, struct rect *area)
{
	int count = (int)home->overview.notices.count;
	struct rect strip = rect_take_bottom(area, MIN(count, MAX_NOTICES));

	for (int i = 0; i < strip.height; i++) {
		if (i == MAX_NOTICES - 1 && count > MAX_NOTICES)
			draw_text(rect_row(strip, i), STYLE_WARNING,
				  "! and %d more, marked in the table", count - i);
		else
			draw_text(rect_row(strip, i), STYLE_WARNING, "! %s",
				  home->overview.notices.items[i].text);
	}
}

static void draw_advice(const struct home *home, struct rect *area)
{
	const char *failure = home->reload_failure.message;

	if (*failure)
		draw_wrapped(
			rect_take_bottom(area, draw_wrapped((struct rect){ .width = area->width },
							    STYLE_BAD, failure)),
			STYLE_BAD, failure);
	else if (home->overview.rows.count)
		draw_text(rect_take_bottom(area, 1), STYLE_STRONG, "%s %s", home->participant.id,
			  home_next_step(home).advice);
}

void home_draw(const struct home *home, const struct binding *keys)
{
	struct rect screen = terminal_begin(home->terminal);
	char right[96];

	if (widget_too_small(screen, 40, 14))
		return;
	TEXT_SET(right, "%sprotocol %s", home->study->blind ? "blind · " : "",
		 home->study->protocol->name);
	widget_title_bar(&screen, strrchr(home->study->folder, '/') + 1, right);
	keys_draw_bar(&screen, keys ? keys : (const struct binding[]){ { 0 } });

	struct rect body = rect_inset(screen, 1, 0);

	draw_facts(home, &body);
	draw_advice(home, &body);
	draw_notices(home, &body);
	if (home->overview.has_own_marks)
		draw_text(rect_take_bottom(&body, 1), STYLE_PLAIN, OWN_NOTE);
	draw_table(home, (struct rect){ screen.x, body.y, screen.width, body.height });
}

void home_tell(const struct home *home, const char *title, const char *text)
{
	home_draw(home, NULL);
	dialog_message(home->terminal, title, text);
}

void home_show_busy(const struct home *home, const char *text)
{
	struct rect screen = terminal_begin(home->terminal);

	home_draw(home, NULL);
	draw_centered(
		rect_inset(widget_panel(rect_centered(screen, 60, 5), STYLE_HEADING, "Please wait"),
			   0, 1),
		STYLE_PLAIN, "%s", text);
	terminal_flush(home->terminal);
}

void menu_add(struct menu *menu, int value, const char *format, ...)
{
	char text[400];
	va_list values;

	va_start(values, format);
	vsnprintf(text, sizeof text, format, values);
	va_end(values);
	ARRAY_PUSH(menu->texts, xstrdup(text));
	ARRAY_PUSH(menu->values, value);
}

int menu_choose(struct menu *menu, struct terminal *terminal, const char *title, const char *text)
{
	int line = dialog_menu(terminal, title, text, (const char *const *)menu->texts.items,
			       (int)menu->texts.count, menu->selected);
	int value = line < 0 ? -1 : menu->values.items[line];

	ARRAY_EACH(item, menu->texts)
		free(*item);
	free(menu->texts.items);
	free(menu->values.items);
	return value;
}
