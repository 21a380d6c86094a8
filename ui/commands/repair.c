#include "src/study/repair.h"

#include "ui/commands/commands.h"
#include "ui/commands/progress_line.h"

#include <stdio.h>

static bool run_repair(const struct arguments *args, struct error *err)
{
	json_t *findings = json_array(), *finding;
	struct progress_line line;
	bool ok = study_repair(arguments_study(args), findings,
			       progress_line_begin(&line, "Checking recordings"), err);
	size_t i;

	if (arguments_flag(args, "json")) {
		print_json(findings);
		return ok;
	}
	json_array_foreach(findings, i, finding)
		puts(json_string_value(json_object_get(finding, "text")));
	if (ok)
		puts(i ? "The study index agrees with the study's files now."
		       : "Nothing to repair: the study index agrees with the study's files.");
	json_decref(findings);
	return ok;
}

const struct command repair_command = {
	.name = "repair",
	.summary = "Rebuild the study index, and check every recording",
	.details = "For a study index (ledger.sqlite) that is missing, damaged or older than the\n"
		   "recordings. It says what it found, and changes no recording.",
	.options = { OPTION_STUDY, OPTION_JSON },
	.example = "repair --study spiders",
	.run = run_repair,
};
