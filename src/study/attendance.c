#include "src/study/attendance.h"

#include "src/study/ledger.h"

#include <strings.h>

const char *const visit_state_names[VISIT_STATE_COUNT] = { "open", "unfinished", "done", "missed",
							   "dropped" };

static struct attended_visit judge_visit(const struct attempt *attempt, bool done,
					 const struct absence *miss, const struct absence *dropout)
{
	if (done)
		return (struct attended_visit){ VISIT_DONE, attempt, "" };
	if (miss)
		return (struct attended_visit){ VISIT_MISSED, attempt, miss->reason };
	if (attempt)
		return (struct attended_visit){ VISIT_UNFINISHED, attempt, "" };
	return dropout ? (struct attended_visit){ VISIT_DROPPED, NULL, dropout->reason }
		       : (struct attended_visit){ VISIT_OPEN, NULL, "" };
}

/* Days count from the first visit, so one late visit does not move the others. */
static void set_due_days(struct attendance *attendance, const struct protocol *protocol)
{
	const struct attempt *first = NULL;

	for (int i = 0; !first && i < protocol->visit_count; i++)
		first = attendance->visits[i].attempt;
	if (!first || !first->opened_at)
		return;
	int day_zero = calendar_day(first->opened_at) - protocol->visits[first->visit - 1].day;

	for (int i = 0; i < protocol->visit_count; i++)
		attendance->visits[i].due_day = day_zero + protocol->visits[i].day;
}

static int find_next(const struct attendance *attendance, int count)
{
	for (int visit = attendance->latest ? attendance->latest : 1; visit <= count; visit++) {
		enum visit_state state = attendance->visits[visit - 1].state;

		if (state == VISIT_OPEN || state == VISIT_UNFINISHED)
			return visit;
	}
	return 0;
}

struct attendance roster_attendance(const struct roster *roster, const char *id, bool dry_run)
{
	const struct protocol *protocol = roster->protocol;
	const struct absence *absences[MAX_VISITS + 1] = { 0 };
	struct attendance attendance = { .arm = "" };

	ARRAY_EACH(absence, roster->absences)
		if (absence->dry_run == dry_run && strcmp(absence->participant, id) == 0)
			absences[absence->visit] = absence;
	for (const struct attempt *own = roster_first_attempt(roster, id); own; own = own->next)
		if (own->dry_run == dry_run && *own->arm)
			attendance.arm = own->arm;
	attendance.dropout = absences[ALL_VISITS];
	for (int visit = 1; visit <= protocol->visit_count; visit++) {
		const struct attempt *attempt = roster_visit_attempt(roster, id, visit, dry_run);

		attendance.visits[visit - 1] =
			judge_visit(attempt, roster_usable_attempt(roster, id, visit, dry_run),
				    absences[visit], attendance.dropout);
		if (attempt)
			attendance.latest = visit;
	}
	set_due_days(&attendance, protocol);
	attendance.next = attendance.dropout ? 0 : find_next(&attendance, protocol->visit_count);
	return attendance;
}

bool roster_rehearses(const struct roster *roster, const struct participant *participant)
{
	return !participant->real || (roster->devices_simulated &&
				      !roster_deciding_attempt(roster, participant->id, false) &&
				      roster_deciding_attempt(roster, participant->id, true));
}

enum timing attendance_timing(const struct attendance *attendance, const struct protocol *protocol,
			      int visit, int day)
{
	int due_day = attendance->visits[visit - 1].due_day;

	if (due_day == NO_DAY)
		return TIMING_ANY;
	if (abs(day - due_day) <= protocol->visits[visit - 1].window_days)
		return TIMING_DUE;
	return day < due_day ? TIMING_EARLY : TIMING_OVERDUE;
}

bool study_find_visit(const struct study *study, const char *text, int *visit, struct error *err)
{
	const struct protocol *protocol = study->protocol;
	struct suggestion suggestion = { .word = text };
	int64_t number = 0;

	text_to_integer(text, &number);
	for (*visit = 1; *visit <= protocol->visit_count; ++*visit) {
		const char *name = protocol->visits[*visit - 1].name;

		if (number == *visit || strcasecmp(text, name) == 0)
			return true;
		suggestion_add(&suggestion, name);
	}
	return protocol->visit_count == 1
		       ? reject(err, "this study's protocol lists no visits, so leave that out")
		       : reject(err, "there is no visit \"%.60s\"; %s", text,
				suggestion_text(&suggestion));
}

static bool check_absence(const struct roster *roster, const struct participant *participant,
			  int visit, struct error *err)
{
	const char *id = participant->id;
	struct attendance attendance =
		roster_attendance(roster, id, roster_rehearses(roster, participant));

	for (const struct attempt *own = roster_first_attempt(roster, id); own; own = own->next)
		if (own->running)
			return reject(err, "%s is in a session now; end it first", id);
	if (!attendance.latest && participant->real &&
	    participant->eligibility != ELIGIBILITY_ELIGIBLE)
		return reject(
			err,
			"%s is %s and has not entered the trial, so there is nothing to record", id,
			eligibility_names[participant->eligibility]);
	if (visit == ALL_VISITS)
		return attendance.next || attendance.dropout ||
		       reject(err, "%s has no visit left to drop out of", id);

	const char *name = roster->protocol->visits[visit - 1].name;
	enum visit_state state = attendance.visits[visit - 1].state;

	if (state == VISIT_DONE)
		return reject(err, "%s has done %s, so it was not missed", id, name);
	if (state == VISIT_DROPPED)
		return reject(err, "%s has dropped out, which covers %s", id, name);
	return visit > 1 ||
	       reject(err,
		      "the study begins with %s, so it cannot be passed over; book %s again, or record that they dropped out",
		      name, id);
}

static bool record_absence(struct study *study, const struct roster *roster,
			   const struct participant *participant, int visit, const char *reason,
			   struct error *err)
{
	char text[REASON_SIZE];

	reason += strspn(reason, " \t\r\n");
	if (!*reason)
		return reject(err, "give the reason in a few words, or \"not known\"");
	if (strlen(reason) >= sizeof text)
		return reject(err, "that reason is too long; keep it under %zu letters",
			      sizeof text);
	TEXT_SET(text, "%s", reason);
	return check_absence(roster, participant, visit, err) &&
	       database_run(study->ledger, err,
			    "INSERT INTO absences VALUES (?, ?, ?, ?, ?)"
			    " ON CONFLICT DO UPDATE SET reason = excluded.reason",
			    "tiitl", participant->id, roster_rehearses(roster, participant), visit,
			    text_make_printable(text), (int64_t)study_now(study));
}

static bool take_back(struct study *study, const struct roster *roster,
		      const struct participant *participant, int visit, struct error *err)
{
	if (!database_run(
		    study->ledger, err,
		    "DELETE FROM absences WHERE participant = ? AND dry_run = ? AND visit = ?",
		    "tii", participant->id, roster_rehearses(roster, participant), visit))
		return false;
	return sqlite3_changes(study->ledger) ||
	       reject(err, "%s is not recorded as having %s%s", participant->id,
		      visit == ALL_VISITS ? "dropped out" : "missed ",
		      visit == ALL_VISITS ? "" : study->protocol->visits[visit - 1].name);
}

bool study_set_absence(struct study *study, const struct participant *participant, int visit,
		       const char *reason, struct error *err)
{
	struct participant enrolled; /* still, now that nobody else can write */
	struct roster roster = { 0 };

	if (!study_is_trial(study))
		return reject(
			err,
			"this study has one session for each person, and whoever does not finish it is replaced; there is nothing to record");
	bool ok = ledger_begin(study, err) &&
		  study_find_participant(study, participant->id, &enrolled, err) &&
		  roster_read_one(study, enrolled.id, &roster, err) &&
		  (reason ? record_absence(study, &roster, &enrolled, visit, reason, err)
			  : take_back(study, &roster, &enrolled, visit, err));

	roster_clear(&roster);
	return ledger_end(study, ok, err);
}
