#include "ui/visit.h"

#include "src/base/rng.h"
#include "src/study/attendance.h"
#include "src/study/forms_visit.h"
#include "src/study/recorded_session.h"
#include "ui/dialog.h"
#include "ui/summary.h"

static bool back_out(struct error *err)
{
	error_set(err, EXIT_ENDED_EARLY, "nothing was opened");
	return false;
}

static bool confirm_plan(struct terminal *terminal, const struct study *study, const char *id,
			 const struct visit_plan *plan, struct error *err)
{
	const struct protocol *protocol = study->protocol;
	char title[3 * NAME_SIZE], text[2 * sizeof plan->caution];

	TEXT_SET(title, "Open %s for %s?",
		 protocol->visit_count > 1 ? protocol->visits[plan->visit - 1].name : "the session",
		 id);
	TEXT_SET(text, "%s%s", plan->caution, *plan->caution ? "\n\n" : "");
	if (plan->needs_consent)
		TEXT_APPEND(text, "Say yes only if %s has given informed consent. ", id);
	if (plan->draws)
		TEXT_APPEND(
			text,
			"This draws their %s. It cannot be drawn again, even if you then cancel the session.",
			protocol->arms ? "arm: the treatment that they get" : "order of methods");
	return !visit_plan_asks(plan) || dialog_confirm(terminal, title, text) || back_out(err);
}

bool visit_confirm(struct terminal *terminal, struct study *study, struct engine_options *options,
		   struct error *err)
{
	struct visit_plan plan;

	if (!visit_plan_run(study, options, &plan, err) ||
	    !confirm_plan(terminal, study, options->participant, &plan, err))
		return false;
	options->consented = plan.needs_consent;
	return true;
}

static bool give_open_staff_forms(struct terminal *terminal, const char *study_folder,
				  const struct attempt *attempt, struct error *err)
{
	struct recorded_session *session = recorded_session_of(attempt, err);

	if (!session)
		return false;
	bool any = forms_unanswered_by_staff(&session->rows.forms);

	recorded_session_close(session);
	return !any ||
	       forms_give_staff(terminal, study_folder, attempt->recording_path,
				(struct staff_request){ 0 }, err) ||
	       err->status == EXIT_ENDED_EARLY;
}

/* Keeps the error of the forms, if they had one. */
static bool close_visit(struct study *study, struct attempt *attempt, bool ok, struct error *err)
{
	return forms_visit_close(study, attempt, ok ? err : &(struct error){ 0 }) && ok;
}

bool visit_give_forms(struct terminal *terminal, struct study *study,
		      const struct engine_options *options, struct error *err)
{
	struct forms_visit visit = { options->participant, options->visit, options->dry_run,
				     options->consented, visit_seed(options) };
	struct attempt attempt;
	struct error ignored;

	if (!forms_visit_open(study, visit, &attempt, err))
		return false;
	bool ok =
		forms_give_remaining(terminal, study->folder, attempt.recording_path, false, err) &&
		give_open_staff_forms(terminal, study->folder, &attempt, err);

	ok = close_visit(study, &attempt, ok, err);
	/* The summary follows even part of the answers, since those can be alarming too. */
	if (attempt.outcome == OUTCOME_CANCELLED && (ok || err->status == EXIT_ENDED_EARLY)) {
		error_set(err, EXIT_ENDED_EARLY,
			  "nothing was answered, so the visit is still to come");
		return false;
	}
	return summary_show(terminal, attempt.recording_path, ok ? err : &ignored) && ok;
}

void visit_follow_session(struct terminal *terminal, const struct engine_options *options)
{
	struct error err;
	struct study *study = study_open(options->study_folder, &err);
	struct attempt attempt;

	if (study &&
	    study_find_attempt(study, options->participant, options->visit, 0, options->dry_run,
			       &attempt, &err) &&
	    !attempt.running && attempt.dry_run == options->dry_run &&
	    !give_open_staff_forms(terminal, study->folder, &attempt, &err))
		dialog_message(terminal, "The forms for staff", err.message);
	study_close(study);
}

struct offers {
	int count, likeliest;
	int visits[MAX_VISITS];
	char texts[MAX_VISITS][3 * NAME_SIZE];
};

static bool has_staff_form(const struct planned_visit *visit, const char *name)
{
	return name ? text_find(name, visit->staff_forms.names, visit->staff_forms.count) >= 0
		    : visit->staff_forms.count;
}

/* The visits that have begun, and the next that is only forms if no open one stands before it. */
static void list_offers(const struct study *study, const struct attendance *attendance,
			const char *only, struct offers *offers)
{
	const struct protocol *protocol = study->protocol;
	int today = calendar_day(study_now(study));

	for (int visit = 1; visit <= protocol->visit_count; visit++) {
		const struct planned_visit *planned = &protocol->visits[visit - 1];
		const struct attended_visit *attended = &attendance->visits[visit - 1];
		bool ahead = visit > attendance->latest && attended->state != VISIT_MISSED;

		if (has_staff_form(planned, only) &&
		    (attended->attempt || (ahead && !planned->has_phases))) {
			if (!ahead ||
			    attendance_timing(attendance, protocol, visit, today) != TIMING_EARLY)
				offers->likeliest = offers->count;
			TEXT_SET(offers->texts[offers->count], "%s: %s", planned->name,
				 attended->attempt
					 ? calendar_date(calendar_day(attended->attempt->opened_at))
						   .text
					 : "begin it now");
			offers->visits[offers->count++] = visit;
		}
		if (ahead && attended->state == VISIT_OPEN)
			break;
	}
}

static bool choose_staff_visit(struct terminal *terminal, const struct study *study, const char *id,
			       const struct attendance *attendance, const char *only, int *visit,
			       struct error *err)
{
	struct offers offers = { 0 };
	const char *items[MAX_VISITS];

	list_offers(study, attendance, only, &offers);
	if (!offers.count)
		return true;
	for (int i = 0; i < offers.count; i++)
		items[i] = offers.texts[i];
	/* An earlier visit's form is never opened unasked: it would pass for today's. */
	int chosen =
		offers.count == 1 && *offers.visits >= attendance->latest
			? 0
			: dialog_menu(
				  terminal, id,
				  "The forms for staff of which visit? A later one is listed once all before it are run or recorded as missed.",
				  items, offers.count, offers.likeliest);

	*visit = offers.visits[MAX(chosen, 0)];
	return chosen >= 0 || back_out(err);
}

static bool begin_with_staff(struct terminal *terminal, struct study *study, const char *id,
			     int visit, bool dry_run, struct staff_request request,
			     struct error *err)
{
	struct visit_plan plan;
	struct attempt attempt;

	if (!study_plan_visit(study, id, visit, dry_run, &plan, err) ||
	    !confirm_plan(terminal, study, id, &plan, err))
		return false;
	struct forms_visit begun = { id, visit, dry_run, plan.needs_consent, rng_fresh_seed() };

	if (!forms_visit_open(study, begun, &attempt, err))
		return false;
	bool ok = forms_give_staff(terminal, study->folder, attempt.recording_path, request, err);

	return close_visit(study, &attempt, ok, err);
}

bool visit_give_staff_forms(struct terminal *terminal, struct study *study, const char *id,
			    int visit, bool dry_run, struct staff_request request,
			    struct error *err)
{
	struct participant participant;
	struct roster roster = { 0 };
	struct attempt attempt;

	bool ok = study_find_participant(study, id, &participant, err) &&
		  roster_read(study, &roster, err);

	dry_run |= ok && roster_rehearses(&roster, &participant);
	if (ok && request.add && !roster_deciding_attempt(&roster, participant.id, dry_run))
		ok = reject(
			err,
			"an adverse event is saved with a session or visit, and %s has had none. Write it in your lab's own log and tell the study's lead now. If they go on to take part, record it then, as begun \"before this visit\"",
			participant.id);
	if (ok && visit == ALL_VISITS && !request.add && study->protocol->visit_count > 1) {
		struct attendance attendance = roster_attendance(&roster, participant.id, dry_run);

		ok = choose_staff_visit(terminal, study, participant.id, &attendance, request.only,
					&visit, err);
	}
	roster_clear(&roster);
	if (!ok)
		return false;
	bool found = study_find_attempt(study, id, visit, 0, dry_run, &attempt, err);

	/* A real person's record never goes into a rehearsal under their id. */
	if (found && attempt.dry_run == dry_run)
		return forms_give_staff(terminal, study->folder, attempt.recording_path, request,
					err);
	if (visit != ALL_VISITS && !study->protocol->visits[visit - 1].has_phases && !request.add)
		return begin_with_staff(terminal, study, participant.id, visit, dry_run, request,
					err);
	return found && reject(err, "%s has had only dry runs of that", participant.id);
}
