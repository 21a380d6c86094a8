#include "src/study/overview_parts.h"

/* As in "in 3 days" or "5 days overdue". A late day within the window is still due. */
static void describe_due(const struct overview *overview, struct overview_row *row)
{
	int days = row->attendance.visits[row->attendance.next - 1].due_day - overview->today;
	const char *plural = abs(days) == 1 ? "" : "s";

	if (row->timing == TIMING_EARLY)
		TEXT_SET(row->cells[COLUMN_DUE], "in %d day%s", days, plural);
	else if (row->timing == TIMING_OVERDUE)
		TEXT_SET(row->cells[COLUMN_DUE], "%d day%s overdue", -days, plural);
	else if (row->timing == TIMING_DUE)
		TEXT_SET(row->cells[COLUMN_DUE], "%s", days ? "now" : "today");
}

static void describe_next(const struct overview *overview, struct overview_row *row)
{
	const struct protocol *protocol = overview->study->protocol;
	const struct attendance *attendance = &row->attendance;
	const struct participant *participant = row->participant;

	if (row->attempt && row->attempt->running) {
		row->state = "running";
		TEXT_SET(row->cells[COLUMN_NEXT], "in session");
	} else if (!attendance->next) {
		row->state = attendance->dropout ? "dropped_out" : "finished";
		TEXT_SET(row->cells[COLUMN_NEXT], "%s",
			 attendance->dropout ? "dropped out" : "finished");
	} else if (participant->real && !attendance->latest &&
		   participant->eligibility != ELIGIBILITY_ELIGIBLE) {
		TEXT_SET(row->cells[COLUMN_NEXT], "%s%s",
			 participant->eligibility == ELIGIBILITY_UNSCREENED
				 ? "screening"
				 : eligibility_names[participant->eligibility],
			 row->screened_with_ours ? OWN_MARK : "");
	} else {
		bool again = attendance->visits[attendance->next - 1].state == VISIT_UNFINISHED;

		row->next = &protocol->visits[attendance->next - 1];
		row->timing =
			attendance_timing(attendance, protocol, attendance->next, overview->today);
		if (attendance->latest)
			row->state = "under_way";
		TEXT_SET(row->cells[COLUMN_NEXT], "%s%s", row->next->name,
			 again && row->next->has_phases ? " again" : "");
		describe_due(overview, row);
	}
}

void overview_describe_visits(const struct overview *overview, struct overview_row *row)
{
	int count = overview->study->protocol->visit_count, states[VISIT_STATE_COUNT] = { 0 };

	for (int i = 0; i < count; i++)
		states[row->attendance.visits[i].state]++;
	if (row->attendance.latest)
		TEXT_SET(row->cells[COLUMN_DONE], "%s%d of %d", row->rehearses ? "dry: " : "",
			 states[VISIT_DONE], count);
	if (states[VISIT_MISSED])
		TEXT_SET(row->cells[COLUMN_MISSED], "%d", states[VISIT_MISSED]);
	describe_next(overview, row);
}

static void list_people(const struct overview *overview, enum timing timing, struct due_list *list)
{
	ARRAY_EACH(row, overview->rows) {
		if (row->rehearses || row->timing != timing)
			continue;
		list->count++;
		if (strlen(list->text) < sizeof list->text - (size_t)3 * NAME_SIZE)
			TEXT_APPEND(list->text, "%s%s %s", *list->text ? ", " : "",
				    row->participant->id, row->next->name);
		else if (!strstr(list->text, "..."))
			TEXT_APPEND(list->text, " ...");
	}
}

void overview_sum_up_visits(struct overview *overview)
{
	struct flow flow = overview->flow;
	bool arms = overview->study->protocol->arms;

	TEXT_SET(overview->flow_text,
		 "%d screened, %d excluded, %d %s, %d finished, %d dropped out, %d withdrawn",
		 flow.screened, flow.excluded, arms ? flow.randomised : flow.run,
		 arms ? "randomised" : "begun", flow.finished, flow.dropped_out, flow.withdrawn);
	list_people(overview, TIMING_DUE, &overview->due);
	list_people(overview, TIMING_OVERDUE, &overview->overdue);
}
