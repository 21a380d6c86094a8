/* Screening answers from a file. The operator settles each doubt, and sees who will be stored. */
#include "src/study/screening.h"
#include "ui/home/actions.h"

#include <ctype.h>

static bool ask_choice(struct home *home, const struct doubt *doubt, char *value)
{
	static const char *const questions[DOUBT_KIND_COUNT] = {
		[DOUBT_ID] = "Which column is the participant?",
		[DOUBT_ITEMS] = "Which columns are the FSQ?",
		[DOUBT_CODING] = "How are the answers coded?",
	};
	char text[sizeof doubt->cause + 1];
	struct menu menu = { 0 };

	for (int i = 0; i < doubt->count; i++)
		if (doubt->kind == DOUBT_CODING)
			menu_add(&menu, i, "%s: %s", doubt->choices[i].value,
				 doubt->choices[i].meaning);
		else
			menu_add(&menu, i, "%s", doubt->choices[i].meaning);
	TEXT_SET(text, "%c%s.", toupper((unsigned char)*doubt->cause), doubt->cause + 1);
	home_draw(home, NULL);
	int chosen = menu_choose(&menu, home->terminal, questions[doubt->kind], text);

	if (chosen >= 0)
		text_format(value, DOUBT_VALUE_SIZE, "%s", doubt->choices[chosen].value);
	return chosen >= 0;
}

static bool read_asking(struct home *home, const char *path, struct answer_table *table,
			struct error *err)
{
	char values[DOUBT_KIND_COUNT][DOUBT_VALUE_SIZE];
	const char *chosen[DOUBT_KIND_COUNT] = { 0 };

	while (!screening_read(home->study, path, chosen, table, err)) {
		enum doubt_kind kind = table->doubt.kind;

		if (!table->doubt.count)
			return false;
		if (!ask_choice(home, &table->doubt, values[kind]))
			return home_cancelled(err);
		chosen[kind] = values[kind];
		answer_table_free(table);
	}
	return true;
}

static void write_counts(FILE *out, const participant_array *participants, bool ours)
{
	int counts[ELIGIBILITY_COUNT] = { 0 };

	ARRAY_EACH(participant, *participants)
		counts[participant->eligibility]++;
	fprintf(out, "%d eligible, %d excluded, and %d undecided %s.", counts[ELIGIBILITY_ELIGIBLE],
		counts[ELIGIBILITY_EXCLUDED], counts[ELIGIBILITY_UNDECIDED],
		ours ? "since our own questions decide nothing" : "for missing answers");
}

static void write_participant(FILE *out, const struct participant *participant, bool ours)
{
	fprintf(out, "\n%s is %s", participant->id, eligibility_names[participant->eligibility]);
	if (ours)
		return;
	fprintf(out, ": FSQ total %g", participant->fsq_lowest);
	if (participant->fsq_highest > participant->fsq_lowest)
		fprintf(out, " to %g", participant->fsq_highest);
}

static bool confirm(struct home *home, const struct answer_table *table,
		    const participant_array *participants, const json_t *remarks, struct error *err)
{
	char *text;
	size_t size;
	FILE *out = xopen_memstream(&text, &size);

	write_counts(out, participants, table->has_ours);
	fprintf(out, " In this file, %s.\n", table->understood);
	for (size_t i = 0; i < json_array_size(remarks); i++) {
		const char *remark = json_string_value(json_array_get(remarks, i));

		fprintf(out, "%c%s.\n", toupper((unsigned char)*remark), remark + 1);
	}
	ARRAY_EACH(participant, *participants)
		write_participant(out, participant, table->has_ours);
	fclose(out);
	home_draw(home, NULL);
	bool agreed = dialog_confirm(home->terminal, "Store these screenings?", text);

	free(text);
	return agreed || home_cancelled(err);
}

static bool import(struct home *home, const struct answer_table *table, bool preview,
		   struct error *err)
{
	struct screening_options options = { .preview = preview, .remarks = json_array() };
	participant_array participants = { 0 };

	home_show_busy(home, preview ? "Checking" : "Importing");
	bool ok = screening_import(home->study, table, options, &participants, err) &&
		  (!preview || confirm(home, table, &participants, options.remarks, err));

	json_decref(options.remarks);
	free(participants.items);
	return ok;
}

bool home_import(struct home *home, struct error *err)
{
	char path[PATH_MAX] = "";
	struct answer_table table;

	if (!dialog_path(
		    home->terminal, "Import screening answers",
		    "The path of a CSV file from a survey tool or a spreadsheet, with a column of ids and one for each FSQ item.",
		    path, sizeof path))
		return true;
	bool ok = read_asking(home, path, &table, err) && import(home, &table, true, err) &&
		  import(home, &table, false, err) && home_reload(home, err);

	answer_table_free(&table);
	return ok;
}
