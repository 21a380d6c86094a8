/* The commands that take an id out of a study: withdraw, remove and rename. */
#include "src/study/withdraw.h"

#include "ui/commands/commands.h"

#include <stdio.h>
#include <strings.h>

static bool confirm(const char *question, const char *id, struct error *err)
{
	char answer[2 * NAME_SIZE] = "";

	fprintf(stderr, "%s\nType yes to go on: ", question);
	if (!fgets(answer, sizeof answer, stdin)) {
		fputc('\n', stderr);
		return reject(err, "nothing was erased; answer the question, or give --yes");
	}
	answer[strcspn(answer, " \r\n")] = '\0';
	return strcasecmp(answer, "yes") == 0 || strcasecmp(answer, "y") == 0 ||
	       strcasecmp(answer, id) == 0 || fail(err, "nothing was erased");
}

static bool erase(const struct arguments *args, struct study *study, struct error *err)
{
	bool withdrawing = args->command == &withdraw_command;
	enum withdrawn withdrawn = WITHDRAWN_NEVER;
	struct participant participant;
	const char *id = args->operands[0];
	char question[320];

	if (withdrawing && !study_look_up_withdrawal(study, id, &withdrawn, err))
		return false;
	if (study_find_participant(study, id, &participant, err))
		id = participant.id;
	else if (!withdrawn || !participant_check_id(id, err))
		return false;
	TEXT_SET(question,
		 withdrawing ? "Withdraw %s?\n" WITHDRAWAL_WARNING : "Remove %s?\n" REMOVAL_WARNING,
		 id);
	if (!arguments_flag(args, "yes") && !confirm(question, id, err))
		return false;
	json_t *copies = json_object();
	bool ok = study_erase(study, id, withdrawing, copies, err);
	char *outcome = withdrawal_describe(copies, id, withdrawing);

	if (ok)
		puts(outcome);
	fflush(stdout);
	if (ok && withdrawing && copies_remain(copies))
		ok = fail(
			err,
			"see to the copies named above; `spiderlab withdraw %s` then checks again",
			id);
	free(outcome);
	json_decref(copies);
	return ok;
}

const struct command withdraw_command = {
	.name = "withdraw",
	.operands = "ID",
	.summary = "Erase a participant and all their data",
	.details =
		"It asks first. Exports and reports in the study folder that hold them go too;\n"
		"other copies are named, and it exits with 1 while any remains. The study keeps a\n"
		"count of withdrawals. Except in a trial, the next participant takes their order.",
	.options = { OPTION_STUDY, { "yes", NULL, "do not ask" } },
	.example = "withdraw P07",
	.run_in_study = erase,
};

const struct command remove_command = {
	.name = "remove",
	.operands = "ID",
	.summary = "Remove a mistyped id that has had no real session",
	.details = "It asks first. No withdrawal is counted, and no export is erased.",
	.options = { OPTION_STUDY, { "yes", NULL, "do not ask" } },
	.example = "remove P77",
	.run_in_study = erase,
};

static bool run_rename(const struct arguments *args, struct study *study, struct error *err)
{
	if (!study_rename(study, args->operands[0], args->operands[1], err))
		return false;
	printf("%s is now %s. Earlier exports keep the former id.\n", args->operands[0],
	       args->operands[1]);
	return true;
}

const struct command rename_command = {
	.name = "rename",
	.operands = "ID NEW-ID",
	.summary = "Correct a mistyped id",
	.details = "Their screening, recordings and order go with them. If NEW-ID has only been\n"
		   "screened and ID has not, the two become one participant.",
	.options = { OPTION_STUDY },
	.example = "rename P7 P07",
	.run_in_study = run_rename,
};
