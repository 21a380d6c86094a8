#include "src/cli/status.h"

#include "src/cli/commands.h"
#include "src/study/overview.h"

#include <stdio.h>

static void print_row(const int *widths, const char *const *cells)
{
	int padding = 0;

	for (int i = 0; i < COLUMN_COUNT; i++) {
		if (!widths[i])
			continue;
		if (*cells[i]) {
			printf("%*s%s", padding, "", cells[i]);
			padding = -(int)strlen(cells[i]);
		}
		padding += widths[i] + 2;
	}
	putchar('\n');
}

static void print_table(const struct overview *overview)
{
	print_row(overview->widths, column_titles);
	for (size_t row = 0; row < overview->standings.count; row++) {
		const char *cells[COLUMN_COUNT];

		for (int i = 0; i < COLUMN_COUNT; i++)
			cells[i] = overview->standings.items[row].cells[i];
		print_row(overview->widths, cells);
	}
}

static void print_overview(const struct overview *overview)
{
	if (overview->standings.count)
		print_table(overview);
	else
		puts("Nobody is enrolled yet. Begin with `spiderlab screen ID`.");
	printf("\nPeople:      %s\nBalance:     %s\n", overview->flow_text, overview->balance_text);
	if (*overview->administrations_text)
		printf("Forms given: %s\n", overview->administrations_text);
	for (size_t i = 0; i < overview->notices.count; i++)
		printf("%s%s:\n  %s.\n", i ? "" : "\n", overview->notices.items[i].text,
		       overview->notices.items[i].commands);
}

bool status_print(const char *study_folder, bool json, struct error *err)
{
	struct study *study = study_open(study_folder, err);
	struct overview overview = { 0 };
	bool ok = study && overview_read(study, &overview, err);

	if (ok) {
		overview_catch_up(&overview, NEVER_NS);
		if (json)
			print_json(overview_to_json(&overview));
		else
			print_overview(&overview);
	}
	overview_clear(&overview);
	study_close(study);
	return ok;
}

static bool run_status(const struct arguments *args, struct error *err)
{
	return status_print(arguments_study(args), arguments_flag(args, "json"), err);
}

const struct command status_command = {
	.name = "status",
	.summary = "Show each participant's state and the balance of orders",
	.details = "It points out interrupted sessions, unanswered forms and an edited protocol.\n"
		   "It shows no result by method.",
	.options = { OPTION_STUDY, OPTION_JSON },
	.example = "status --study spiders",
	.run = run_status,
};
