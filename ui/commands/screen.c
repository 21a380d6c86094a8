#include "ui/commands/commands.h"
#include "ui/commands/progress_line.h"
#include "ui/forms/screening.h"
#include "ui/stop_key.h"

#include <stdio.h>
#include <unistd.h>

static bool check_usage(const struct arguments *args, struct error *err)
{
	int sources = arguments_flag(args, "answers") + arguments_flag(args, "total") +
		      arguments_flag(args, "paper") + arguments_flag(args, "import");

	if (sources > 1)
		return reject(err, "give only one of --answers, --total, --paper and --import");
	for (int i = 0; i < DOUBT_KIND_COUNT; i++)
		if (arguments_flag(args, doubt_options[i]) && !arguments_flag(args, "import"))
			return reject(err, "--%s describes a file, so it goes only with --import",
				      doubt_options[i]);
	return args->operand_count + arguments_flag(args, "import") == 1 ||
	       reject(err,
		      "name one participant, as in `spiderlab screen P01`, or else a file with --import FILE");
}

static bool screen_at_console(const struct arguments *args, struct study *study,
			      struct screening_options options, struct error *err)
{
	struct participant participant;
	struct error unknown;
	const char *id = args->operands[0];
	bool paper = arguments_flag(args, "paper");

	if (!paper && !options.replace && options.stratum)
		return screening_enrol(study, id, options.stratum, &participant, err);
	if (!options.replace && study_find_participant(study, id, &participant, &unknown) &&
	    participant.eligibility != ELIGIBILITY_UNSCREENED) {
		print_message("%s is screened already; --replace screens them again",
			      participant.id);
		return true;
	}
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return reject(
			err,
			"the form needs a terminal; without one, give --answers, --total or --import");

	struct stop_key stop_key;
	struct terminal *terminal = NULL;
	bool ok = screening_enrol(study, id, options.stratum, &participant, err) &&
		  (terminal = stop_key_open_terminal(&stop_key, study, err)) &&
		  screening_give(terminal, study, &participant, paper, options.replace, err);

	terminal_close(terminal);
	return ok;
}

static bool screen_one(const struct arguments *args, struct study *study,
		       struct screening_options options, struct error *err)
{
	const char *id = args->operands[0], *answers = arguments_text(args, "answers");
	const char *total = arguments_text(args, "total");

	if (answers)
		return screening_key_in(study, id, answers, options, err);
	if (total)
		return screening_key_in_total(study, id, total, options, err);
	return screen_at_console(args, study, options, err);
}

static void print_participants(const struct study *study, const participant_array *participants,
			       bool json)
{
	json_t *list = json ? json_array() : NULL;

	ARRAY_EACH(participant, *participants) {
		if (json)
			json_array_append_new(list, screening_to_json(study, participant));
		else
			puts(screening_verdict(study, participant).text);
	}
	if (json)
		print_json(list);
}

static bool screen_file(const struct arguments *args, struct study *study,
			struct screening_options options, struct error *err)
{
	const char *chosen[DOUBT_KIND_COUNT];
	participant_array participants = { 0 };
	struct answer_table table;
	struct progress_line line;

	options.progress = progress_line_begin(&line, "Importing");
	for (int i = 0; i < DOUBT_KIND_COUNT; i++)
		chosen[i] = arguments_text(args, doubt_options[i]);
	bool ok = screening_read(study, arguments_text(args, "import"), chosen, &table, err);

	if (ok)
		print_message("%s", table.understood);
	options.remarks = json_array();
	ok = ok && screening_import(study, &table, options, &participants, err);
	for (size_t i = 0; ok && i < json_array_size(options.remarks); i++)
		print_message("%s", json_string_value(json_array_get(options.remarks, i)));
	if (ok)
		print_participants(study, &participants, arguments_flag(args, "json"));
	json_decref(options.remarks);
	free(participants.items);
	answer_table_free(&table);
	return ok;
}

static bool run_screen(const struct arguments *args, struct study *study, struct error *err)
{
	struct screening_options options = { .stratum = arguments_text(args, "stratum"),
					     .replace = arguments_flag(args, "replace") };
	struct participant participant;

	if (!check_usage(args, err))
		return false;
	if (!args->operand_count)
		return screen_file(args, study, options, err);
	if (!screen_one(args, study, options, err) ||
	    !study_find_participant(study, args->operands[0], &participant, err))
		return false;
	if (arguments_flag(args, "json"))
		print_json(screening_to_json(study, &participant));
	else
		puts(screening_verdict(study, &participant).text);
	return true;
}

const struct command screen_command = {
	.name = "screen",
	.operands = "[ID]",
	.summary = "Screen a volunteer with the Fear of Spiders Questionnaire",
	.details = "With only an id, the volunteer answers the FSQ at this keyboard. Its range of\n"
		   "answers (coding) and the cut-offs are in the study's " STUDY_SETTINGS ".\n"
		   "An exclusion is a result: the exit status is 0.",
	.options = {
		OPTION_STUDY,
		{ "paper", NULL, "type in answers given on the published form" },
		{ "answers", "LIST", "the 18 answers, as in \"1,2,1,...\", with - for a blank" },
		{ "total", "N", "the total of a form that was scored elsewhere" },
		{ "import", "FILE", "a CSV from a survey tool or a spreadsheet" },
		{ "id", "COLUMN", "its participants' column, by name or number" },
		{ "items", "PREFIX", "its items' columns: as in Q2, or 7-24, or 9,7,8,..." },
		{ "coding", "C", "its range of answers, if that is not the study's" },
		{ "stratum", "NAME", "their stratum; by itself it only enrols them" },
		{ "replace", NULL, "replace an earlier screening" },
		OPTION_JSON,
	},
	.example = "screen --import responses.csv",
	.run_in_study = run_screen,
};
