/* A participant's visits in a trial: running one out of turn, missed visits and dropouts. */
#include "ui/home/actions.h"

enum visit_action {
	ACTION_RUN,
	ACTION_RECORD,
	ACTION_TAKE_BACK,
};

static const struct attendance *attendance_of(const struct home *home)
{
	return &home->overview.rows.items[home->selected].attendance;
}

static void add_visit(const struct home *home, int visit, struct menu *menu)
{
	static const char *const states[VISIT_STATE_COUNT] = {
		[VISIT_OPEN] = "to come",	 [VISIT_UNFINISHED] = "not finished",
		[VISIT_DONE] = "done",		 [VISIT_MISSED] = "missed",
		[VISIT_DROPPED] = "dropped out",
	};
	const struct attended_visit *attended = &attendance_of(home)->visits[visit - 1];
	int day = attended->attempt && attended->attempt->opened_at
			  ? calendar_day(attended->attempt->opened_at)
			  : attended->due_day;
	bool passed = attended->state == VISIT_OPEN && visit < attendance_of(home)->latest;

	menu_add(menu, visit, "%-12s %-10s  %s%s%s", home->study->protocol->visits[visit - 1].name,
		 day == NO_DAY ? "" : calendar_date(day).text,
		 passed ? "not recorded" : states[attended->state], *attended->reason ? ": " : "",
		 attended->reason);
}

static bool record_absence(struct home *home, int visit, const char *earlier, struct error *err)
{
	char title[3 * NAME_SIZE], reason[REASON_SIZE];

	TEXT_SET(reason, "%s", earlier);
	if (visit == ALL_VISITS)
		TEXT_SET(title, "Why did %s drop out?", home->participant.id);
	else
		TEXT_SET(title, "Why did %s miss %s?", home->participant.id,
			 home->study->protocol->visits[visit - 1].name);
	return !dialog_prompt(home->terminal, title,
			      "A few words, without names. They go into the exports.", reason,
			      sizeof reason) ||
	       study_set_absence(home->study, &home->participant, visit, reason, err);
}

static int choose_for_visit(struct home *home, int visit)
{
	enum visit_state state = attendance_of(home)->visits[visit - 1].state;
	struct menu menu = { 0 };

	menu_add(&menu, ACTION_RUN, state == VISIT_DONE ? "Run it again" : "Run it now");
	if (state != VISIT_DONE && state != VISIT_DROPPED)
		menu_add(&menu, ACTION_RECORD,
			 state == VISIT_MISSED ? "Correct the reason" : "Record it as missed");
	if (state == VISIT_MISSED)
		menu_add(&menu, ACTION_TAKE_BACK, "It was not missed: take that back");
	return menu_choose(&menu, home->terminal, home->study->protocol->visits[visit - 1].name,
			   NULL);
}

static int choose_for_dropout(struct home *home)
{
	struct menu menu = { 0 };

	if (!attendance_of(home)->dropout)
		return ACTION_RECORD;
	menu_add(&menu, ACTION_RECORD, "Correct the reason");
	menu_add(&menu, ACTION_TAKE_BACK, "They have not dropped out: take that back");
	return menu_choose(&menu, home->terminal, home->participant.id, NULL);
}

bool home_visits(struct home *home, struct error *err)
{
	const struct attendance *attendance = attendance_of(home);
	const struct absence *dropout = attendance->dropout;
	struct menu menu = { .selected = attendance->next - 1 };

	for (int visit = 1; visit <= home->study->protocol->visit_count; visit++)
		add_visit(home, visit, &menu);
	if (dropout || attendance->next)
		menu_add(&menu, ALL_VISITS,
			 dropout ? "Change the record of their dropping out"
				 : "Record that they dropped out");
	int visit = menu_choose(&menu, home->terminal, home->participant.id,
				"Choose a visit, to run it or to record it as missed.");

	if (visit < 0)
		return true;
	switch (visit == ALL_VISITS ? choose_for_dropout(home) : choose_for_visit(home, visit)) {
	case ACTION_RUN:
		return home_run_visit(home, visit, err);
	case ACTION_RECORD:
		return record_absence(home, visit,
				      visit != ALL_VISITS ? attendance->visits[visit - 1].reason
				      : dropout		  ? dropout->reason
							  : "",
				      err);
	case ACTION_TAKE_BACK:
		return study_set_absence(home->study, &home->participant, visit, NULL, err);
	default:
		return true;
	}
}
