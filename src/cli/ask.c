#include "src/cli/commands.h"
#include "src/study/roster.h"
#include "ui/forms/forms.h"
#include "ui/terminal.h"

#include <stdio.h>

/* A session that is only waiting for its closing forms has recorded its outcome. */
static bool count_unanswered(const struct study *study, const struct attempt *attempt, int *count,
			     struct error *err)
{
	struct recording *recording = recording_open(attempt->recording_path, err);
	bool ok = recording && forms_count_unanswered(recording, study->folder, count, err);

	if (ok && attempt->running && recording->outcome == OUTCOME_INTERRUPTED)
		ok = reject(
			err,
			"%s is in session now; `spiderlab attach` gives the forms when they are due",
			attempt->participant);
	recording_close(recording);
	return ok;
}

static bool give(const struct study *study, const struct attempt *attempt, bool paper,
		 struct error *err)
{
	struct terminal *terminal = terminal_open(err);
	bool ok = terminal && forms_give_remaining(terminal, study->folder, attempt->recording_path,
						   paper, err);

	terminal_close(terminal);
	if (!ok && err->status == EXIT_ENDED_EARLY)
		error_set(err, EXIT_ENDED_EARLY, "%s, and the same command goes on from there",
			  err->message);
	return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
	bool paper = arguments_flag(args, "paper");
	struct study *study = NULL;
	struct attempt attempt;
	int64_t number = 0;
	int unanswered;
	bool ok = arguments_integer(args, "attempt", 1, INT16_MAX, &number, err) &&
		  (study = study_open(arguments_study(args), err)) &&
		  study_find_attempt(study, args->operands[0], (int)number,
				     arguments_flag(args, "dry-run"), &attempt, err) &&
		  count_unanswered(study, &attempt, &unanswered, err) &&
		  ((!unanswered && !paper) || give(study, &attempt, paper, err));

	if (ok)
		printf("%s, %s %d: every form is finished.%s\n", attempt.participant,
		       attempt.dry_run ? "dry run" : "attempt", attempt.number,
		       unanswered || paper ? "" : " To correct an answer, add --paper.");
	study_close(study);
	return ok;
}

const struct command ask_command = {
	.name = "ask",
	.operands = "ID",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Give the questionnaires that a session left unanswered",
	.details =
		"It goes on from the first unanswered item, also after a crash. The status is 3 if you\n"
		"leave before the end.",
	.options = { OPTION_STUDY,
		     { "paper", NULL, "key in printed forms, or correct an answer" },
		     { "attempt", "N", "which attempt (default: the latest)" },
		     { "dry-run", NULL, "the participant's dry run" } },
	.example = "ask P07",
	.run = run,
};
