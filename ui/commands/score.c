#include "src/forms/score.h"
#include "src/base/channel.h"
#include "src/forms/answer_table.h"
#include "src/study/form_rows.h"
#include "ui/commands/commands.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#define SCORE_COLUMNS 7
#define WIDEST_ID 40

/* Nothing is printed until the whole file has been read, so a fault leaves no partial result. */
struct results {
	const struct instrument *instrument;
	struct answer_table table;
	ARRAY(struct score) scores; /* each participant's scales in turn */
};

static void describe(const struct results *results, size_t row, json_t *entry)
{
	const struct instrument *instrument = results->instrument;
	const struct score *scores = &results->scores.items[row * instrument->scale_count];
	json_t *values = json_object_get(entry, "scores"),
	       *flagged = json_object_get(entry, "flagged");

	json_string_set(json_object_get(entry, "participant"),
			results->table.respondents.items[row].participant);
	json_array_clear(flagged);
	for (int i = 0; i < instrument->scale_count; i++) {
		const char *name = instrument->scales[i].name;

		json_object_set_new_nocheck(values, name, json_number_or_null(scores[i].value));
		if (scores[i].flagged)
			json_array_append_new(flagged, json_string(name));
	}
}

/* One entry is filled in for each line, so that a large file never becomes one large tree. */
static void print_list(const struct results *results)
{
	const char *coding = results->instrument->coding;
	json_t *entry =
		json_pack("{ss s{} s[] ss* sb}", "participant", "", "scores", "flagged", "coding",
			  *coding ? coding : NULL, "own_questions", results->table.has_ours);

	for (size_t row = 0; row < results->table.respondents.count; row++) {
		describe(results, row, entry);
		char *text = json_dumps(entry, JSON_REAL_PRECISION(12) | JSON_ENSURE_ASCII);

		printf("%s\n  %s", row ? "," : "[", text);
		free(text);
	}
	puts("\n]");
	json_decref(entry);
}

/* As "%*.*f" to 0 or 2 decimals, which would take half the time of a large file. */
static void print_number(double number, int width, int decimals)
{
	double scaled = fabs(number) * (decimals ? 100 : 1), rounded = rint(scaled);
	char text[NAME_SIZE + 8], *end = text + sizeof text - 1, *at = end;

	/* Near a half, only the exact digits tell which way it rounds. */
	if (scaled > INT32_MAX || fabs(scaled - rounded) > 0.499) {
		printf(" %*.*f", width, decimals, number);
		return;
	}
	*at = '\0';
	for (int place = 0, rest = (int)rounded; rest || place <= decimals; place++, rest /= 10) {
		if (place && place == decimals)
			*--at = '.';
		*--at = (char)('0' + rest % 10);
	}
	if (number < 0)
		*--at = '-';
	do
		*--at = ' ';
	while (end - at <= width);
	fputs(at, stdout);
}

static int scale_decimals(const struct instrument *instrument, const struct scale *scale)
{
	bool whole = !scale->mean && scale->weight == 1 && !scale->may_miss;

	ARRAY_EACH(index, scale->items)
		whole &= !instrument->items[*index].question->decimals;
	return whole || scale->round_up ? 0 : 2;
}

struct column {
	int width, decimals;
};

static void print_row(const struct column *columns, int count, const struct score *scores,
		      bool ours)
{
	for (int i = 0; i < count; i++) {
		if (isnan(scores[i].value))
			printf(" %*s", columns[i].width, "-");
		else
			print_number(scores[i].value, columns[i].width, columns[i].decimals);
		if (scores[i].flagged || i + 1 < count)
			putchar(scores[i].flagged ? '*' : ' ');
	}
	puts(ours ? " " STAND_IN_MARK : "");
}

static void print_notes(const struct results *results)
{
	bool flagged = false, missing = false;

	ARRAY_EACH(score, results->scores) {
		flagged |= score->flagged;
		missing |= isnan(score->value);
	}
	fflush(stdout);
	if (results->table.has_ours)
		print_message(STAND_IN_NOTE);
	if (flagged)
		print_message("* is prorated over a missing answer");
	if (missing)
		print_message("- has too many answers missing for a score");
}

/* Rows are written straight out, not through a text_table, as there can be 100,000 of them. */
static void print_table(const struct results *results)
{
	const struct instrument *instrument = results->instrument;
	int width = strlen("participant"), count = instrument->scale_count;
	struct column *columns = xcalloc(count, sizeof *columns);

	for (size_t row = 0; row < results->table.respondents.count; row++) {
		const char *id =
			text_make_printable(results->table.respondents.items[row].participant);

		width = MAX(width, text_length(id, strlen(id)));
	}
	width = MIN(width, WIDEST_ID);
	printf("%-*s", width, "participant");
	for (int i = 0; i < count; i++) {
		const struct scale *scale = &instrument->scales[i];

		columns[i] = (struct column){ MAX(SCORE_COLUMNS, (int)strlen(scale->name)),
					      scale_decimals(instrument, scale) };
		printf(" %*s%s", columns[i].width, scale->name, i + 1 < count ? " " : "\n");
	}
	for (size_t row = 0; row < results->table.respondents.count; row++) {
		const char *id = results->table.respondents.items[row].participant;

		printf("%s%*s", id, MAX(width - text_length(id, strlen(id)), 0), "");
		print_row(columns, count, &results->scores.items[row * count],
			  results->table.has_ours);
	}
	free(columns);
	print_notes(results);
}

static bool score_file(struct results *results, const struct arguments *args, struct error *err)
{
	const struct instrument *instrument = results->instrument;
	struct answer_table *table = &results->table;
	const char *chosen[DOUBT_KIND_COUNT];

	if (!instrument->scale_count)
		return reject(err, "%s has no scales to score; add them to its file",
			      instrument->name);
	for (int i = 0; i < DOUBT_KIND_COUNT; i++)
		chosen[i] = arguments_text(args, doubt_options[i]);
	if (!answer_table_read(table, args->operands[1], instrument, chosen, err))
		return false;
	print_message("%s", table->understood);
	for (size_t row = 0; row < table->respondents.count; row++)
		for (int i = 0; i < instrument->scale_count; i++)
			ARRAY_PUSH(results->scores,
				   score_scale(instrument, &instrument->scales[i],
					       table->respondents.items[row].values));
	return true;
}

/* An instrument with several codings is scored in the file's. Any other converts the answers. */
static struct instrument *load_instrument(const struct arguments *args, struct error *err)
{
	const char *study = arguments_study(args), *name = args->operands[0];
	const char *coding = arguments_text(args, "coding");
	struct instrument *instrument = instrument_load(study, name, NULL, err);

	if (!instrument || !coding || !*instrument->coding)
		return instrument;
	instrument_free(instrument);
	return instrument_load(study, name, coding, err);
}

static bool run(const struct arguments *args, struct error *err)
{
	struct instrument *instrument = load_instrument(args, err);
	struct results results = { .instrument = instrument };
	bool ok = instrument && score_file(&results, args, err);

	if (ok && arguments_flag(args, "json"))
		print_list(&results);
	else if (ok)
		print_table(&results);
	answer_table_free(&results.table);
	free(results.scores.items);
	instrument_free(instrument);
	return ok;
}

const struct command score_command = {
	.name = "score",
	.operands = "INSTRUMENT FILE",
	.summary = "Score a CSV of answers",
	.details =
		"INSTRUMENT is a questionnaire: fsq, stai6, stai20, ssq, pq, ipq or one of the\n"
		"study's own. `spiderlab wording` gives their titles. FILE has a column\n"
		"\"participant\" and one for each item: ssq_1, ssq_2, ... (ipq_g1, ipq_sp1, ...).\n"
		"Exports of survey tools are read by their headings. Where those leave a doubt,\n"
		"it stops and names the option that settles it. The FSQ is 1-7 unless told: 0-6\n"
		"or 0-7.",
	.options = { { "id", "COLUMN", "the participants' column, by name or number" },
		     { "items", "PREFIX", "the items' columns: as in Q2, or 7-24, or 9,7,8,..." },
		     { "coding", "C", "the file's range of answers, such as 1-4" },
		     OPTION_JSON,
		     OPTION_STUDY },
	.example = "score ssq answers.csv",
	.run = run,
};
