#include "src/study/visit_plan.h"

#include "src/study/adverse_events.h"
#include "src/study/attendance.h"
#include "src/study/recorded_session.h"
#include "src/study/screening.h"

struct planning {
	const struct study *study;
	const struct roster *roster;
	struct participant participant;
	struct attendance attendance;
	bool has_drawn;
	struct visit_plan *plan;
};

static const struct planned_visit *planned(const struct planning *planning, int visit)
{
	return &planning->study->protocol->visits[visit - 1];
}

static bool choose_next(const struct planning *planning, struct error *err)
{
	const struct attendance *attendance = &planning->attendance;
	const char *id = planning->participant.id;

	planning->plan->visit = planning->study->protocol->visit_count > 1 ? attendance->next : 1;
	if (planning->plan->visit)
		return true;
	if (attendance->dropout)
		return reject(
			err,
			"%s has dropped out. If they are back, take that back with `spiderlab dropout %s --undo`. If they come only for forms, name that visit with --visit",
			id, id);
	return reject(err, "%s has no visit left; to repeat one, name it with --visit", id);
}

/* Forms can be keyed in late, and are still asked of someone who has given up the treatment. */
static bool check_sequence(const struct planning *planning, struct error *err)
{
	const struct attendance *attendance = &planning->attendance;
	int visit = planning->plan->visit;
	const char *id = planning->participant.id, *name = planned(planning, visit)->name;

	if (attendance->dropout && (planned(planning, visit)->has_phases || !attendance->latest))
		return reject(
			err,
			"%s has dropped out; if they are back, take that back first, with `spiderlab dropout %s --undo`",
			id, id);
	for (int earlier = attendance->latest + 1; earlier < visit; earlier++)
		if (attendance->visits[earlier - 1].state == VISIT_OPEN)
			return reject(
				err,
				"%s has not had %s, which comes before %s; run it first, or record why not with `spiderlab miss %s`",
				id, planned(planning, earlier)->name, name, id);
	if (planned(planning, visit)->has_phases)
		return visit >= attendance->latest ||
		       reject(err, "%s has gone on to %s, so it is too late for %s", id,
			      planned(planning, attendance->latest)->name, name);
	return attendance->visits[visit - 1].state != VISIT_DONE ||
	       reject(err,
		      "%s has done %s; to correct an answer, use `spiderlab ask %s --visit %s --paper`",
		      id, name, id, name);
}

/* An override in preflight would come too late, since the draw is for good. */
static bool check_eligible(const struct planning *planning, struct error *err)
{
	const struct participant *participant = &planning->participant;

	if (participant->eligibility == ELIGIBILITY_ELIGIBLE ||
	    !(planning->plan->needs_consent || planning->plan->draws))
		return true;
	return reject(err, "%s. Only someone who is eligible can enter the trial%s",
		      screening_verdict(planning->study, participant).text,
		      participant->eligibility == ELIGIBILITY_EXCLUDED
			      ? ""
			      : "; screen them with s on the home screen, or `spiderlab screen`");
}

static void caution_of_sequence(const struct planning *planning)
{
	struct visit_plan *plan = planning->plan;
	const struct attendance *attendance = &planning->attendance;
	enum visit_state state = attendance->visits[plan->visit - 1].state;
	const char *id = planning->participant.id, *name = planned(planning, plan->visit)->name;

	if (state == VISIT_DONE)
		TEXT_APPEND(plan->caution,
			    "%s has done %s already. A repeat is kept, but the first counts. ", id,
			    planning->study->protocol->visit_count > 1 ? name : "the session");
	if (state == VISIT_UNFINISHED && planned(planning, plan->visit)->has_phases)
		TEXT_APPEND(
			plan->caution, "%s did not finish %s, so this is a new attempt at it. %s",
			id, planning->study->protocol->visit_count > 1 ? name : "the session",
			plan->visit < planning->study->protocol->visit_count
				? "To go on instead, choose the visit after it: v on the home screen, or --visit. "
				: "");
	if (state == VISIT_MISSED)
		TEXT_APPEND(plan->caution, "%s is recorded as missed; finishing it undoes that. ",
			    name);
	if (plan->visit < attendance->latest)
		TEXT_APPEND(plan->caution,
			    "%s has gone on to %s, so type in only what they answered at %s. ", id,
			    planned(planning, attendance->latest)->name, name);
	else if (attendance->latest && plan->visit > attendance->latest &&
		 attendance->visits[attendance->latest - 1].state == VISIT_UNFINISHED)
		TEXT_APPEND(plan->caution, "%s has not finished %s. ", id,
			    planned(planning, attendance->latest)->name);
}

/* An outcome that is taken after the next exposure is no longer that of its own visit. */
static void caution_of_forms(const struct planning *planning)
{
	int latest = planning->attendance.latest;

	if (!latest || planning->plan->visit <= latest ||
	    planning->attendance.visits[latest - 1].state != VISIT_DONE)
		return;
	struct recorded_session *session = recorded_session_of(
		planning->attendance.visits[latest - 1].attempt, &(struct error){ 0 });

	if (session && (forms_unanswered(&session->rows.forms) ||
			forms_unanswered_by_staff(&session->rows.forms)))
		TEXT_APPEND(planning->plan->caution, "Forms of %s are still open. ",
			    planned(planning, latest)->name);
	recorded_session_close(session);
}

/* One from between visits is with the latest attempt, which need not be the one that counts. */
static void caution_of_adverse_events(const struct planning *planning)
{
	const char *id = planning->participant.id;
	adverse_event_array events = { 0 };

	if (!planned(planning, planning->plan->visit)->has_phases)
		return;
	for (const struct attempt *own = roster_first_attempt(planning->roster, id); own;
	     own = own->next) {
		if (own->dry_run || !attempt_has_data(own) ||
		    own->visit != planning->attendance.latest)
			continue;
		struct recorded_session *session = recorded_session_of(own, &(struct error){ 0 });

		if (session)
			adverse_events_read(&session->rows, &events);
		recorded_session_close(session);
	}
	if (events.count)
		TEXT_APPEND(
			planning->plan->caution,
			"%s has had an adverse event at or since their last visit; make sure that it is safe to go on. ",
			id);
	free(events.items);
}

static void caution_of_day(const struct planning *planning)
{
	struct visit_plan *plan = planning->plan;
	const struct attendance *attendance = &planning->attendance;
	const struct planned_visit *visit = planned(planning, plan->visit);
	int today = calendar_day(study_now(planning->study)), latest = attendance->latest;
	int due_day = attendance->visits[plan->visit - 1].due_day;

	if (plan->visit <= latest)
		return;
	if (attendance_timing(attendance, planning->study->protocol, plan->visit, today) ==
	    TIMING_EARLY)
		TEXT_APPEND(plan->caution, "It is %d day%s early: %s is due on %s. ",
			    due_day - today, due_day - today == 1 ? "" : "s", visit->name,
			    calendar_date(due_day).text);
	if (latest && planned(planning, latest)->day < visit->day &&
	    calendar_day(attendance->visits[latest - 1].attempt->opened_at) == today)
		TEXT_APPEND(plan->caution, "%s has had %s today. ", planning->participant.id,
			    planned(planning, latest)->name);
}

/* A rehearsal may take any visit at any time. */
static bool make_plan(struct planning *planning, bool dry_run, struct error *err)
{
	struct visit_plan *plan = planning->plan;

	if (plan->visit == NEXT_VISIT && !choose_next(planning, err))
		return false;
	if (dry_run)
		return true;
	plan->needs_consent = !planning->attendance.latest;
	plan->draws = planned(planning, plan->visit)->has_phases && !planning->has_drawn;
	if (!check_eligible(planning, err) || !check_sequence(planning, err))
		return false;
	caution_of_adverse_events(planning);
	caution_of_sequence(planning);
	caution_of_forms(planning);
	caution_of_day(planning);
	return true;
}

bool study_plan_visit(struct study *study, const char *id, int visit, bool dry_run,
		      struct visit_plan *plan, struct error *err)
{
	struct roster roster = { 0 };
	struct planning planning = { study, &roster, .plan = plan };

	*plan = (struct visit_plan){ .visit = study_is_trial(study) ? visit : 1 };
	if (!study_is_trial(study))
		return true;
	bool ok = participant_check_id(id, err) &&
		  study_look_up(study, id, &planning.participant, err) &&
		  study_has_drawn(study, planning.participant.id, &planning.has_drawn, err) &&
		  roster_read_one(study, planning.participant.id, &roster, err);

	if (ok) {
		if (!*planning.participant.id)
			TEXT_SET(planning.participant.id, "%s", id);
		planning.attendance = roster_attendance(&roster, planning.participant.id, dry_run);
		ok = make_plan(&planning, dry_run, err);
	}
	roster_clear(&roster);
	return ok;
}
