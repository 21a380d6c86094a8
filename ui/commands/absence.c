/* The commands that record who did not come: miss and dropout. */
#include "src/study/attendance.h"
#include "ui/commands/commands.h"

#include <stdio.h>

static int last_missed(const struct attendance *attendance, int visit)
{
	while (visit && attendance->visits[visit - 1].state != VISIT_MISSED)
		visit--;
	return visit;
}

static bool choose_visit(const struct arguments *args, struct study *study,
			 const struct participant *participant, int *visit, struct error *err)
{
	bool undo = arguments_flag(args, "undo");
	struct roster roster;

	if (arguments_flag(args, "visit"))
		return study_find_visit(study, arguments_text(args, "visit"), visit, err);
	bool ok = roster_read(study, &roster, err);

	if (ok) {
		struct attendance attendance = roster_attendance(
			&roster, participant->id, roster_rehearses(&roster, participant));

		*visit = undo ? last_missed(&attendance, study->protocol->visit_count)
			      : attendance.next;
	}
	roster_clear(&roster);
	return ok && (*visit ||
		      reject(err, undo ? "%s has missed no visit" : "%s has no visit left to miss",
			     participant->id));
}

static bool record(const struct arguments *args, struct study *study, struct error *err)
{
	const char *reason = arguments_text(args, "reason");
	struct participant participant;
	int visit = ALL_VISITS;

	if (arguments_flag(args, "undo") == (reason != NULL))
		return reject(
			err,
			"say why, as in --reason \"ill\", or else take a record back with --undo");
	if (!study_find_participant(study, args->operands[0], &participant, err) ||
	    (args->command == &miss_command && study_is_trial(study) &&
	     !choose_visit(args, study, &participant, &visit, err)) ||
	    !study_set_absence(study, &participant, visit, reason, err))
		return false;
	if (visit != ALL_VISITS)
		printf("%s is %srecorded as having missed %s.\n", participant.id,
		       reason ? "" : "no longer ", study->protocol->visits[visit - 1].name);
	else if (reason)
		printf("%s has dropped out. Their data are kept, and nobody replaces them.\n",
		       participant.id);
	else
		printf("%s is back in the study.\n", participant.id);
	return true;
}

const struct command miss_command = {
	.name = "miss",
	.operands = "ID",
	.summary = "Record a missed visit of a trial",
	.details = "They go on with the visit after it. A visit that is only late needs no record.\n"
		   "To correct the reason, record the visit again.",
	.options = {
		OPTION_STUDY,
		{ "reason", "TEXT", "why, without names; it goes into exports" },
		{ "visit", "NAME", "which one, by name or number (default: their next)" },
		{ "undo", NULL, "take the record back (default: of the last one missed)" },
	},
	.example = "miss P07 --reason \"ill\"",
	.run_in_study = record,
};

const struct command dropout_command = {
	.name = "dropout",
	.operands = "ID",
	.summary = "Record that someone has left a trial",
	.details = "They keep their arm and their data, and are not replaced. They can still be\n"
		   "given a visit that is only forms. To erase their data, use withdraw.",
	.options = {
		OPTION_STUDY,
		{ "reason", "TEXT", "why, without names; it goes into exports" },
		{ "undo", NULL, "take the record back" },
	},
	.example = "dropout P07 --reason \"moved away\"",
	.run_in_study = record,
};
