#include "src/forms/score.h"
#include "src/base/channel.h"
#include "src/cli/commands.h"
#include "src/forms/answer_table.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#define SCORE_COLUMNS 7
#define WIDEST_ID 40

/* Nothing is printed until the whole file has been read, so a fault leaves no partial result. */
struct results {
	const struct instrument *instrument;
	ARRAY(char *) participants;
	ARRAY(struct score) scores; /* each participant's scales in turn */
};

static bool score_respondent(void *context, const struct respondent *respondent, struct error *err)
{
	struct results *results = context;
	const struct instrument *instrument = results->instrument;

	(void)err;
	if (!results->participants.count && *respondent->inference)
		print_message("%s", respondent->inference);
	ARRAY_PUSH(results->participants, xstrdup(respondent->participant));
	for (int i = 0; i < instrument->scale_count; i++)
		ARRAY_PUSH(results->scores,
			   score_scale(instrument, &instrument->scales[i], respondent->values));
	return true;
}

static json_t *describe(const struct results *results, size_t row)
{
	const struct instrument *instrument = results->instrument;
	const struct score *scores = &results->scores.items[row * instrument->scale_count];
	json_t *values = json_object(), *flagged = json_array();

	for (int i = 0; i < instrument->scale_count; i++) {
		const char *name = instrument->scales[i].name;

		json_object_set_new_nocheck(values, name, json_number_or_null(scores[i].value));
		if (scores[i].flagged)
			json_array_append_new(flagged, json_string(name));
	}
	return json_pack("{ss so so ss*}", "participant", results->participants.items[row],
			 "scores", values, "flagged", flagged, "coding",
			 *instrument->coding ? instrument->coding : NULL);
}

/* A line a participant, so that a large file never becomes one large tree. */
static void print_list(const struct results *results)
{
	for (size_t row = 0; row < results->participants.count; row++) {
		json_t *entry = describe(results, row);
		char *text = json_dumps(entry, JSON_REAL_PRECISION(12) | JSON_ENSURE_ASCII);

		printf("%s\n  %s", row ? "," : "[", text);
		free(text);
		json_decref(entry);
	}
	puts("\n]");
}

static int scale_columns(const struct scale *scale)
{
	return MAX(SCORE_COLUMNS, (int)strlen(scale->name));
}

static int count_characters(const char *text)
{
	int count = 0;

	for (; *text; text++)
		count += (*text & 0xc0) != 0x80;
	return count;
}

static void print_row(const struct instrument *instrument, const struct score *scores)
{
	for (int i = 0; i < instrument->scale_count; i++) {
		const struct scale *scale = &instrument->scales[i];
		bool whole =
			scale->round_up || (!scale->mean && scale->weight == 1 && !scale->may_miss);

		if (isnan(scores[i].value))
			printf(" %*s", scale_columns(scale), "-");
		else
			printf(" %*.*f", scale_columns(scale), whole ? 0 : 2, scores[i].value);
		if (scores[i].flagged || i + 1 < instrument->scale_count)
			putchar(scores[i].flagged ? '*' : ' ');
	}
	putchar('\n');
}

static void print_notes(const struct results *results)
{
	bool flagged = false, missing = false;

	for (size_t i = 0; i < results->scores.count; i++) {
		flagged |= results->scores.items[i].flagged;
		missing |= isnan(results->scores.items[i].value);
	}
	fflush(stdout);
	if (*results->instrument->coding)
		print_message("scored in the %s coding", results->instrument->coding);
	if (flagged)
		print_message("* is prorated over a missing answer");
	if (missing)
		print_message("- has too many answers missing for a score");
}

static void print_table(const struct results *results)
{
	const struct instrument *instrument = results->instrument;
	int width = strlen("participant");

	for (size_t row = 0; row < results->participants.count; row++) {
		int length =
			count_characters(text_make_printable(results->participants.items[row]));

		width = MAX(width, length);
	}
	width = MIN(width, WIDEST_ID);
	printf("%-*s", width, "participant");
	for (int i = 0; i < instrument->scale_count; i++)
		printf(" %*s%s", scale_columns(&instrument->scales[i]), instrument->scales[i].name,
		       i + 1 < instrument->scale_count ? " " : "\n");
	for (size_t row = 0; row < results->participants.count; row++) {
		const char *id = results->participants.items[row];

		printf("%s%*s", id, MAX(width - count_characters(id), 0), "");
		print_row(instrument, &results->scores.items[row * instrument->scale_count]);
	}
	print_notes(results);
}

static bool score_file(struct results *results, const char *path, struct error *err)
{
	if (!results->instrument->scale_count)
		return reject(err, "%s has no scales to score; add them to its file",
			      results->instrument->name);
	return answer_table_read(path, results->instrument, score_respondent, results, err) &&
	       (results->participants.count ||
		reject(err, "%s has no answers under its header", path));
}

static bool run(const struct arguments *args, struct error *err)
{
	struct instrument *instrument = instrument_load(arguments_study(args), args->operands[0],
							arguments_text(args, "coding"), err);
	struct results results = { .instrument = instrument };
	bool ok = instrument && score_file(&results, args->operands[1], err);

	if (ok && arguments_flag(args, "json"))
		print_list(&results);
	else if (ok)
		print_table(&results);
	for (size_t i = 0; i < results.participants.count; i++)
		free(results.participants.items[i]);
	free(results.participants.items);
	free(results.scores.items);
	instrument_free(instrument);
	return ok;
}

const struct command score_command = {
	.name = "score",
	.operands = "INSTRUMENT FILE",
	.min_operands = 2,
	.max_operands = 2,
	.summary = "Score a CSV of answers",
	.details =
		"INSTRUMENT is fsq, stai6, stai20, ssq, pq, ipq or one of the study's own. FILE has a\n"
		"column \"participant\" and one for each item: ssq_1, ssq_2, ... (ipq_g1, ipq_sp1, ...).\n"
		"Exports of Google Forms and Qualtrics are read where their columns leave no doubt.",
	.options = { { "coding", "C", "the FSQ's range of answers: 1-7 (default), 0-6 or 0-7" },
		     OPTION_JSON,
		     OPTION_STUDY },
	.example = "score ssq answers.csv",
	.run = run,
};
