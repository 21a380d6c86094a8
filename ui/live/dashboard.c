#include "ui/help.h"
#include "ui/live/panels.h"

#define FULL_COLUMNS 60
#define FULL_ROWS 16
#define CHART_COLUMNS 36
#define TABLES_FROM_ROWS 22
#define TWO_CHARTS_FROM_ROWS 20
#define TRUST_ROWS 3
#define PREFLIGHT_TIMELINE_FROM_ROWS 26
#define SIDE_BY_SIDE_COLUMNS 130

const struct binding dashboard_keys[] = {
	{ 'l', DASHBOARD_COMMAND, "Log", "The log of events" },
	{ 'z', DASHBOARD_COMMAND, NULL, "Zoom the chart: closer, closest, the whole session" },
	{ '?', DASHBOARD_COMMAND, "Help", "This help" },
	{ 0 },
};

#define ABOUT_CONFIRMING \
	"Ctrl-Y answers a question with yes; no letter does, so stray typing cannot.\n\n"
#define ABOUT_SESSION                                                                                \
	ABOUT_CONFIRMING                                                                             \
	"┃ on a gauge is the target. Under the chart, ▲ and ▼ are steps up and down, | a new " \
	"phase, * a marker or a note, P a pause and S a stop. A gap in the line is a bad signal "    \
	"or no rating. Decision is the last change, and why it was made. The bottom line says "      \
	"whether the equipment works."

static const char *about(const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;

	if (view->status.state == STATE_PREFLIGHT && !dashboard->replaying)
		return ABOUT_CONFIRMING
			"○ is a check that has not passed, and its line says what to do. ✓ has passed, and "
			"– is not needed. The chart is the skin's signal, live: it should rise a few "
			"seconds after a deep breath.";
	if (view->status.state == STATE_QUESTIONNAIRES && !dashboard->replaying)
		return ABOUT_CONFIRMING
			"Nothing is shown in the headset now. The participant may see this screen.";
	if (view_estimates_felt(view))
		return ABOUT_SESSION
			"\n\nOn the Felt gauge, ◆ is the estimate of their anxiety at the end of the last "
			"step, and the line through it is the likely range. The figures beside the "
			"attributes are the SUDs that each seems to add, from its mildest to its strongest.";
	return ABOUT_SESSION;
}

static bool is_compact(struct rect screen)
{
	return screen.width < FULL_COLUMNS || screen.height < FULL_ROWS;
}

/* What matters most comes first, since the last rows may not fit. */
static void draw_compact(const struct dashboard *dashboard, struct rect screen)
{
	const struct view *view = dashboard->view;
	struct alert alert = alert_find(dashboard);

	header_draw_state(rect_take_top(&screen, 1), view);
	alert_draw(&screen, &alert, 0);
	if (view->identity.dry_run)
		draw_text(rect_take_top(&screen, 1), STYLE_WARNING_BANNER, " DRY RUN ");
	if (view_is_halted(view))
		halt_draw_confirmation(rect_take_top(&screen, 1), view->status.confirmation);
	gauges_draw_brief(rect_take_top(&screen, 1), view);
	if (view_is_halted(view))
		draw_paragraph(&screen, STYLE_STRONG, "%s", halt_explain(dashboard).text);
	if (screen.height > 1)
		draw_paragraph(&screen, STYLE_DIM, "\nEnlarge the window to see more.");
}

static void draw_tables(const struct view *view, struct rect area)
{
	bool both = area.width >= SIDE_BY_SIDE_COLUMNS;

	decisions_draw_table(rect_take_left(&area, both ? area.width * 2 / 3 : area.width), view);
	if (area.width)
		log_draw(widget_panel(area, STYLE_FRAME, "Events"), view, 0);
}

/* The chart of what is being steered comes first. */
static void draw_charts(const struct dashboard *dashboard, struct rect area)
{
	bool by_ratings = view_block_steers_by_ratings(dashboard->view);

	if (view_estimates_felt(dashboard->view) && !view_is_halted(dashboard->view) &&
	    area.height >= 3 * TRUST_ROWS)
		decisions_draw_trust(rect_take_bottom(&area, TRUST_ROWS), dashboard->view);
	if (area.height >= TWO_CHARTS_FROM_ROWS)
		charts_draw(rect_take_bottom(&area, area.height * 2 / 5), dashboard, !by_ratings);
	charts_draw(area, dashboard, by_ratings);
}

/* It comes in every step, so it borrows the line of the latest event and moves nothing. */
static void draw_invitation(const struct dashboard *dashboard, struct rect line)
{
	if (dashboard->replaying)
		draw_text(line, STYLE_RATING, "Invited to rate");
	else
		draw_text(line, STYLE_RATING,
			  "Ask aloud: \"How anxious now, 0 to 100?\" Type the number, then Enter.");
}

static void draw_session(const struct dashboard *dashboard, struct rect area)
{
	const struct view *view = dashboard->view;
	int spider_columns = MAX(stimulus_panel_width(view), MIN(area.width * 3 / 10, 56));

	gauges_draw(&area, view);
	health_draw(rect_inset(rect_take_bottom(&area, 1), 1, 0), dashboard);
	if (view->status.invited)
		draw_invitation(dashboard, rect_inset(rect_take_bottom(&area, 1), 1, 0));
	else
		log_draw_latest(rect_inset(rect_take_bottom(&area, 1), 1, 0), view);
	if (view_is_halted(view))
		halt_draw(&area, dashboard);
	else
		decisions_draw_latest(rect_inset(rect_take_bottom(&area, 1), 1, 0), view);
	if (area.height >= TABLES_FROM_ROWS)
		draw_tables(view, rect_take_bottom(&area, MIN(area.height / 3, 17)));
	if (area.height < 4)
		return;
	if (!view_is_halted(view)) {
		bool both = area.width >= spider_columns + CHART_COLUMNS;

		if (both || view->status.exposing)
			stimulus_panel_draw(
				rect_take_right(&area, both ? spider_columns : area.width),
				dashboard);
	}
	if (area.width)
		draw_charts(dashboard, area);
}

static void draw_page(struct dashboard *dashboard, struct rect area)
{
	const char *title = dashboard->page == PAGE_HELP ? "Help" : "Events";
	struct rect inside = widget_panel(area, STYLE_FRAME, title);
	struct rect track = { area.x + area.width - 1, inside.y, 1, inside.height };

	dashboard->visible_rows = inside.height;
	if (dashboard->page == PAGE_LOG) {
		dashboard->page_rows = log_rows(inside, dashboard->view);
		log_draw(inside, dashboard->view, dashboard->scrolled);
		widget_scroll_bar(
			track, MAX(dashboard->page_rows - inside.height - dashboard->scrolled, 0),
			dashboard->page_rows);
		return;
	}
	dashboard->page_rows = help_draw(inside, dashboard->keys, about(dashboard),
					 dashboard->terms, dashboard->scrolled);
	widget_scroll_bar(track, dashboard->scrolled, dashboard->page_rows);
}

/* At the hand-over the participant can see the screen, and must not read the methods off it. */
static bool has_timeline(const struct dashboard *dashboard, struct rect room)
{
	enum session_state state = dashboard->view->status.state;

	if (dashboard->page != PAGE_SESSION)
		return false;
	if (state == STATE_PREFLIGHT)
		return room.height >= PREFLIGHT_TIMELINE_FROM_ROWS;
	return state != STATE_QUESTIONNAIRES || dashboard->replaying;
}

/* The state and any alert stay in sight on every page. */
void dashboard_draw(struct dashboard *dashboard, struct rect screen)
{
	const struct view *view = dashboard->view;
	struct alert alert = alert_find(dashboard);

	if (is_compact(screen) && (dashboard->page == PAGE_SESSION || *alert.text)) {
		draw_compact(dashboard, screen);
		return;
	}
	header_draw_title(rect_take_top(&screen, !is_compact(screen)), dashboard);
	header_draw_state(rect_inset(rect_take_top(&screen, 1), 1, 0), view);
	if (*alert.text)
		alert_draw(&screen, &alert, 2);
	else if (has_timeline(dashboard, screen))
		header_draw_timeline(rect_inset(rect_take_top(&screen, 2), 1, 0), view);

	if (dashboard->page != PAGE_SESSION)
		draw_page(dashboard, screen);
	else if (view->status.state == STATE_PREFLIGHT && !dashboard->replaying)
		preflight_draw(screen, dashboard);
	else if (view->status.state == STATE_QUESTIONNAIRES && !dashboard->replaying)
		hand_over_draw(screen, dashboard);
	else
		draw_session(dashboard, screen);
}

const struct binding *dashboard_page_keys(const struct dashboard *dashboard)
{
	static const struct binding keys[] = {
		{ .key = PRESS_INTERRUPT, .label = "Stop" },
		{ .name = "↑↓", .label = "Scroll" },
		{ .key = PRESS_ESCAPE, .label = "Back" },
		{ 0 },
	};

	if (dashboard->page == PAGE_SESSION)
		return NULL;
	return dashboard->replaying ? &keys[1] : keys;
}

static void turn_to(struct dashboard *dashboard, enum page page)
{
	if (page == PAGE_HELP)
		dashboard->terms = help_terms_on_screen(TOPIC_SESSION);
	dashboard->page = dashboard->page == page ? PAGE_SESSION : page;
	dashboard->scrolled = 0;
}

static bool press_on_page(struct dashboard *dashboard, int key)
{
	int last = MAX(dashboard->page_rows - dashboard->visible_rows, 0);
	bool from_end = dashboard->page == PAGE_LOG;
	int first = from_end ? last - dashboard->scrolled : dashboard->scrolled;

	if (keys_scroll(key, &first, dashboard->page_rows, dashboard->visible_rows)) {
		dashboard->scrolled = from_end ? last - first : first;
	} else if (key == PRESS_ESCAPE || key == PRESS_ENTER || key == 'q') {
		turn_to(dashboard, PAGE_SESSION);
	} else {
		return false;
	}
	return true;
}

bool dashboard_press(struct dashboard *dashboard, int key)
{
	if (key == '?' || key == PRESS_F1)
		turn_to(dashboard, PAGE_HELP);
	else if (key == 'l')
		turn_to(dashboard, PAGE_LOG);
	else if (key == 'z')
		dashboard->zoom = (dashboard->zoom + 1) % ZOOM_LEVELS;
	else
		return dashboard->page != PAGE_SESSION && press_on_page(dashboard, key);
	return true;
}
