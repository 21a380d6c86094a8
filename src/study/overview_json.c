#include "src/study/overview.h"
#include "src/study/screening.h"

static const char *or_null(const char *text)
{
	return *text ? text : NULL;
}

static json_t *known_count(const struct digest *digest, int count)
{
	return digest->state == DIGEST_KNOWN ? json_integer(count) : json_null();
}

static json_t *day_to_json(int day)
{
	return day == NO_DAY ? json_null() : json_string(calendar_date(day).text);
}

static const char *visible_order(const struct overview *overview, const struct attempt *attempt)
{
	bool hidden = !attempt || overview_hides_orders(overview) || attempt->running ||
		      attempt->outcome == OUTCOME_CANCELLED;

	return hidden ? NULL : or_null(attempt->order_text);
}

static json_t *attempt_to_json(const struct overview *overview, const struct attempt *attempt)
{
	const struct digest *digest = overview_digest(overview, attempt);
	const char *relative = attempt->recording_path + strlen(overview->study->folder) + 1;

	json_t *object = json_pack(
		"{si sb ss ss? sb ss? sb so so sO? sO?}", "attempt", attempt->number, "dry_run",
		attempt->dry_run, "outcome",
		attempt->running && attempt->outcome == OUTCOME_INTERRUPTED
			? "running"
			: outcome_names[attempt->outcome],
		"order", visible_order(overview, attempt), "replaced", attempt->replaced,
		"recording", attempt->recorded ? relative : NULL, "protocol_changed",
		attempt->protocol_changed, "open_forms", known_count(digest, digest->open_forms),
		"deviations", known_count(digest, digest->deviations), "wellbeing",
		digest->wellbeing, "own_questions", digest->own_questions);

	if (study_is_trial(overview->study))
		json_object_update_new(
			object,
			json_pack("{si so so}", "visit", attempt->visit, "date",
				  day_to_json(attempt->opened_at ? calendar_day(attempt->opened_at)
								 : NO_DAY),
				  "open_staff_forms",
				  known_count(digest, digest->open_staff_forms)));
	return object;
}

static json_t *visits_to_json(const struct protocol *protocol, const struct attendance *attendance)
{
	json_t *visits = json_array();

	for (int i = 0; i < protocol->visit_count; i++) {
		const struct attended_visit *visit = &attendance->visits[i];

		json_array_append_new(
			visits, json_pack("{si ss ss so so ss?}", "visit", i + 1, "name",
					  protocol->visits[i].name, "state",
					  visit_state_names[visit->state], "due",
					  day_to_json(visit->due_day), "attempt",
					  visit->attempt ? json_integer(visit->attempt->number)
							 : json_null(),
					  "reason", or_null(visit->reason)));
	}
	return visits;
}

static json_t *trial_row_to_json(const struct overview *overview, const struct overview_row *row)
{
	static const char *const timings[] = {
		[TIMING_EARLY] = "early", [TIMING_DUE] = "due", [TIMING_OVERDUE] = "overdue"
	};
	const struct protocol *protocol = overview->study->protocol;
	const struct absence *dropout = row->attendance.dropout;

	return json_pack("{ss? ss? ss? ss? so? so}", protocol->arms ? "arm" : "order",
			 or_null(overview_order(overview, row)), protocol->arms ? "order" : "arm",
			 NULL, "next_visit", row->next ? row->next->name : NULL, "timing",
			 timings[row->timing], "dropout",
			 dropout ? json_pack("{ss so}", "reason", dropout->reason, "date",
					     day_to_json(calendar_day(dropout->recorded_at)))
				 : NULL,
			 "visits", visits_to_json(protocol, &row->attendance));
}

static json_t *row_to_json(const struct overview *overview, const struct overview_row *row)
{
	json_t *object = screening_to_json(overview->study, row->participant),
	       *attempts = json_array();
	bool is_own_kind = row->attempt && row->attempt->dry_run != row->participant->real;

	for (const struct attempt *own =
		     roster_first_attempt(&overview->roster, row->participant->id);
	     own; own = own->next)
		json_array_append_new(attempts, attempt_to_json(overview, own));
	json_object_update_new(object,
			       json_pack("{ss sb ss? so}", "state", row->state, "dry_run",
					 !row->participant->real, "order",
					 visible_order(overview, is_own_kind ? row->attempt : NULL),
					 "attempts", attempts));
	if (study_is_trial(overview->study))
		json_object_update_new(object, trial_row_to_json(overview, row));
	return object;
}

static json_t *flow_to_json(const struct overview *overview)
{
	struct flow flow = overview->flow;
	json_t *counts = json_pack("{si si si si si si si si}", "enrolled", flow.enrolled,
				   "screened", flow.screened, "excluded", flow.excluded, "run",
				   flow.run, "stopped", flow.stopped, "usable", flow.usable,
				   "stopped_at_limit", flow.at_limit, "withdrawn", flow.withdrawn);

	if (study_is_trial(overview->study))
		json_object_update_new(counts,
				       json_pack("{si si si si si}", "randomised", flow.randomised,
						 "finished", flow.finished, "dropped_out",
						 flow.dropped_out, "due", overview->due.count,
						 "overdue", overview->overdue.count));
	return counts;
}

json_t *overview_to_json(const struct overview *overview)
{
	json_t *participants = json_array(), *balances = json_array(), *notices = json_array();

	ARRAY_EACH(row, overview->rows)
		json_array_append_new(participants, row_to_json(overview, row));
	ARRAY_EACH(balance, overview->balances)
		json_array_append_new(
			balances,
			json_pack("{ss? ss? si}", "stratum", or_null(balance->stratum), "order",
				  or_null(balance->order),
				  study_is_trial(overview->study) ? "participants" : "completers",
				  balance->completers));
	ARRAY_EACH(notice, overview->notices)
		json_array_append_new(notices,
				      json_pack("{ss? ss ss}", "participant", notice->participant,
						"text", notice->text, "mend", notice->commands));
	return json_pack(
		"{ss sb sb so so sO so so sO}", "protocol", overview->study->protocol->name,
		"protocol_changed", overview->roster.protocol_changed, "session_running",
		overview->roster.engine_running, "counts", flow_to_json(overview), "balance",
		balances, "administrations", overview->administrations, "participants",
		participants, "notices", notices, "unblindings", overview->unblindings);
}
