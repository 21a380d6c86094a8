#include "src/study/adverse_events.h"
#include "src/study/attendance.h"
#include "src/study/wellbeing.h"
#include "ui/commands/commands.h"
#include "ui/commands/status.h"
#include "ui/forms/forms.h"
#include "ui/stop_key.h"
#include "ui/visit.h"

#include <stdio.h>

/* A form that cannot be read is an error only once there is no other to give. */
static bool count_unanswered(const struct attempt *attempt, int *count, struct error *err)
{
	struct recorded_session *session = recorded_session_of(attempt, err);

	if (!session)
		return false;
	const struct forms *forms = &session->rows.forms;
	bool ok =
		!session->running ||
		reject(err,
		       "%s is in session now; `spiderlab attach` gives the forms when they are due",
		       attempt->participant);

	*count = forms_unanswered(forms);
	if (ok && !*count && forms->lost) {
		*err = forms->why_lost;
		ok = false;
	}
	recorded_session_close(session);
	return ok;
}

/* Whose forms the command line asks for. */
struct whose {
	const char *id;
	int visit, attempt; /* ALL_VISITS and 0 for the latest */
	bool dry_run;
};

static bool find(struct study *study, struct whose whose, struct attempt *attempt,
		 struct error *err)
{
	return study_find_attempt(study, whose.id, whose.visit, whose.attempt, whose.dry_run,
				  attempt, err);
}

static bool give(const struct study *study, const struct attempt *attempt, bool paper,
		 struct error *err)
{
	struct stop_key stop_key;
	struct terminal *terminal = stop_key_open_terminal(&stop_key, study, err);
	bool ok = terminal && forms_give_remaining(terminal, study->folder, attempt->recording_path,
						   paper, err);

	terminal_close(terminal);
	if (!ok && err->status == EXIT_ENDED_EARLY)
		error_set(err, EXIT_ENDED_EARLY, "%s, and the same command goes on from there",
			  err->message);
	return ok;
}

/* Nothing is printed afterwards: how the participant is could tell a blind assessor the arm. */
static bool ask_staff(struct study *study, struct whose whose, struct staff_request request,
		      struct error *err)
{
	struct stop_key stop_key;
	struct attempt attempt;

	if (whose.attempt && !find(study, whose, &attempt, err))
		return false;
	struct terminal *terminal = stop_key_open_terminal(&stop_key, study, err);
	bool ok = terminal &&
		  (whose.attempt ? forms_give_staff(terminal, study->folder, attempt.recording_path,
						    request, err)
				 : visit_give_staff_forms(terminal, study, whose.id, whose.visit,
							  whose.dry_run, request, err));

	terminal_close(terminal);
	return ok;
}

static bool print_wellbeing(const struct attempt *attempt, struct error *err)
{
	struct recorded_session *session = recorded_session_of(attempt, err);

	if (!session)
		return false;
	struct wellbeing wellbeing = wellbeing_assess(session, fsq_reference_read(session));
	bool staff_due = forms_unanswered_by_staff(&session->rows.forms);

	recorded_session_close(session);
	if (wellbeing.concerns)
		printf("See to %s before they leave:\n", attempt->participant);
	for (int topic = 0; topic < WELLBEING_TOPIC_COUNT; topic++)
		status_print_remark(remark_sign(&wellbeing.remarks[topic]),
				    wellbeing_topic_labels[topic], wellbeing.remarks[topic].text);
	if (staff_due)
		printf("Forms for staff are still to be filled in: add --staff.\n");
	return true;
}

static bool ask_participant(struct study *study, struct whose whose, bool paper, struct error *err)
{
	struct attempt attempt;
	int unanswered;
	bool ok = find(study, whose, &attempt, err) && count_unanswered(&attempt, &unanswered, err);
	bool finished = ok && ((!unanswered && !paper) || give(study, &attempt, paper, err));

	if (finished)
		printf("%s, %s: every form is finished.%s\n", attempt.participant,
		       attempt_title(study->protocol, &attempt).text,
		       unanswered || paper ? "" : " To correct an answer, add --paper.");
	/* Someone who breaks off may be the one who feels worst. */
	if (finished || (ok && err->status == EXIT_ENDED_EARLY))
		finished &= print_wellbeing(&attempt, err);
	return finished;
}

static bool run(const struct arguments *args, struct study *study, struct error *err)
{
	const struct staff_request request = {
		.only = arguments_text(args, "form"),
		.add = arguments_flag(args, "adverse") ? ADVERSE_FORM : NULL,
	};
	struct whose whose = { args->operands[0], ALL_VISITS,
			       .dry_run = arguments_flag(args, "dry-run") };
	const char *visit = arguments_text(args, "visit");
	bool paper = arguments_flag(args, "paper");
	int64_t number = 0;

	if (!arguments_integer(args, "attempt", 1, INT16_MAX, &number, err) ||
	    (visit && !study_find_visit(study, visit, &whose.visit, err)))
		return false;
	whose.attempt = (int)number;
	if (!arguments_flag(args, "staff") && !request.only && !request.add)
		return ask_participant(study, whose, paper, err);
	if (paper)
		return reject(
			err, "--paper is for the participant's forms; staff correct theirs with c");
	if (request.only && request.add)
		return reject(err, "give either --form or --adverse");
	return ask_staff(study, whose, request, err);
}

const struct command ask_command = {
	.name = "ask",
	.operands = "ID",
	.summary = "Give unanswered questionnaires, or the forms for staff",
	.details =
		"It goes on from the first unanswered item, also after a crash. The exit status\n"
		"is 3 if you leave before the end. Either way it then says how the participant\n"
		"is. The forms for staff show no arm, method or score, so a blind assessor can\n"
		"fill them in.",
	.options = { OPTION_STUDY,
		     { "paper", NULL, "type in printed forms, or correct an answer" },
		     { "staff", NULL, "the forms that staff fill in" },
		     { "form", "NAME", "only this one of them, such as bat" },
		     { "adverse", NULL, "record an adverse event, also between visits" },
		     { "visit", "NAME", "in a trial, which visit (default: the latest)" },
		     { "attempt", "N", "which attempt (default: the latest)" },
		     { "dry-run", NULL, "the participant's dry run" } },
	.example = "ask P07",
	.run_in_study = run,
};
