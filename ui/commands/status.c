#include "ui/commands/status.h"

#include "src/base/channel.h"
#include "src/study/overview.h"
#include "src/study/screening.h"
#include "ui/commands/commands.h"
#include "ui/commands/progress_line.h"
#include "ui/commands/text_table.h"
#include "ui/names.h"

#include <stdio.h>

#define LABEL_COLUMNS 11

static void add_row(struct text_table *table, const int *widths, const struct overview_row *row)
{
	for (int i = 0; i < COLUMN_COUNT; i++)
		if (widths[i])
			text_table_add(table, "%s%s", i ? "\t" : "",
				       row ? row->cells[i] : column_titles[i]);
	text_table_add(table, "\n");
}

void status_print_remark(const char *sign, const char *label, const char *text)
{
	char signed_label[NAME_SIZE];

	TEXT_SET(signed_label, "%s %s", sign, label);
	print_entry(signed_label, LABEL_COLUMNS, text);
}

static void print_notice(const struct notice *notice)
{
	printf("%s:\n", notice->text);
	for (int topic = 0; topic < WELLBEING_TOPIC_COUNT; topic++) {
		const char *text = json_string_value(
			json_object_get(notice->wellbeing, wellbeing_topic_names[topic]));

		if (text)
			status_print_remark("!", wellbeing_topic_labels[topic], text);
	}
	printf("  %s.\n", notice->commands);
}

static void print_absences(const struct overview *overview, const struct overview_row *row)
{
	const struct protocol *protocol = overview->study->protocol;

	for (int i = 0; i < protocol->visit_count; i++)
		if (row->attendance.visits[i].state == VISIT_MISSED)
			printf("Missed:      %s %s (%s)\n", row->participant->id,
			       protocol->visits[i].name, row->attendance.visits[i].reason);
	if (row->attendance.dropout)
		printf("Dropped out: %s (%s)\n", row->participant->id,
		       row->attendance.dropout->reason);
}

static void print_undecided(const struct overview *overview)
{
	ARRAY_EACH(row, overview->rows)
		if (row->participant->eligibility == ELIGIBILITY_UNDECIDED)
			print_wrapped(stdout, LINE_COLUMNS, "Screening:   ",
				      screening_verdict(overview->study, row->participant).text);
}

static void print_forms_given(const struct overview *overview)
{
	const char *label = "Forms given:", *name;
	json_t *count;

	json_object_foreach(overview->administrations, name, count) {
		printf("%-12s %d of %s\n", label, (int)json_integer_value(count),
		       name_form_in(overview->study->folder, name).text);
		label = "";
	}
}

static void print_overview(const struct overview *overview)
{
	struct text_table table = { 0 };

	if (overview->rows.count)
		add_row(&table, overview->widths, NULL);
	else
		puts("Nobody is enrolled yet. Begin with `spiderlab screen ID`.");
	ARRAY_EACH(row, overview->rows)
		add_row(&table, overview->widths, row);
	text_table_print(&table, "l");
	if (overview->has_own_marks)
		puts(OWN_NOTE);
	printf("\nPeople:      %s\n", overview->flow_text);
	if (!overview_hides_orders(overview))
		print_wrapped(stdout, LINE_COLUMNS,
			      "Methods:     ", name_methods(overview->study->protocol).text);
	printf("Balance:     %s\n", overview->balance_text);
	if (overview->study->protocol->visit_count > 1)
		printf("Due:         %s\nOverdue:     %s\n",
		       overview->due.count ? overview->due.text : "nobody",
		       overview->overdue.count ? overview->overdue.text : "nobody");
	ARRAY_EACH(row, overview->rows)
		print_absences(overview, row);
	print_undecided(overview);
	print_forms_given(overview);
	for (size_t i = 0; i < json_array_size(overview->unblindings); i++) {
		const json_t *entry = json_array_get(overview->unblindings, i);

		printf("Unblinded:   %s by %s, with %s%s\n", message_text(entry, "time"),
		       message_text(entry, "account"), message_text(entry, "command"),
		       json_is_true(json_object_get(entry, "dry_runs")) ? " --dry-runs" : "");
	}
	if (overview->notices.count)
		putchar('\n');
	ARRAY_EACH(notice, overview->notices)
		print_notice(notice);
}

static void catch_up(struct overview *overview)
{
	struct progress_line line;
	struct progress progress = progress_line_begin(&line, "Reading sessions");
	size_t count = overview->roster.attempts.count;

	while (overview_catch_up(overview, clock_now_ns() + SECOND_NS / 4)) {
		size_t done = 0;

		for (size_t i = 0; i < count; i++)
			done += overview->digests[i].state != DIGEST_STALE;
		progress_tell(progress, done, count);
	}
}

static bool print_study(const char *study_folder, bool json, bool arms, struct error *err)
{
	struct study *study = study_open(study_folder, err);
	struct overview overview = { 0 };
	bool ok = study && overview_read(study, &overview, err) &&
		  (!arms || overview_show_arms(&overview, err));

	if (ok) {
		catch_up(&overview);
		if (json)
			print_json(overview_to_json(&overview));
		else
			print_overview(&overview);
	}
	overview_clear(&overview);
	study_close(study);
	return ok;
}

bool status_print(const char *study_folder, bool json, struct error *err)
{
	return print_study(study_folder, json, false, err);
}

static bool run_status(const struct arguments *args, struct error *err)
{
	return print_study(arguments_study(args), arguments_flag(args, "json"),
			   arguments_flag(args, "arms"), err);
}

const struct command status_command = {
	.name = "status",
	.summary = "Show each participant's state and the balance of orders",
	.details = "It points out who needs care, interrupted sessions, unanswered forms and an\n"
		   "edited protocol. It shows no result by method. In a trial it says who is due\n"
		   "and who is overdue.",
	.options = { OPTION_STUDY,
		     { "arms", NULL, "in a trial, show each person's arm" },
		     OPTION_JSON },
	.example = "status --study spiders",
	.run = run_status,
};
