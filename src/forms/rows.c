#include "src/forms/rows.h"

#include <math.h>

struct origin {
	const struct sitting *sitting;
	const struct recording *recording; /* NULL outside a session */
	int block;			   /* that the whole form follows, or NO_BLOCK */
};

static const char *condition_of(const struct origin *origin, int block)
{
	const struct recording *recording = origin->recording;

	if (!recording || block == NO_BLOCK || block >= recording->protocol->block_count)
		return "";
	return order_condition(recording->protocol, &recording->identity.order, block);
}

static struct row_key make_key(const struct origin *origin, const char *instrument, int block)
{
	if (block == NO_BLOCK)
		block = origin->block;
	return (struct row_key){ instrument, origin->sitting->occasion, condition_of(origin, block),
				 block, origin->sitting->instrument };
}

static void add_answer(struct form_rows *rows, const struct origin *origin,
		       const struct field *field)
{
	enum question_type type = field->item->question->type;
	int value = field->answer.value;
	struct answer_row row = {
		.key = make_key(origin, field->item->instrument, field->block),
		.item = field->item,
		.number = NAN,
		.free_text = type == QUESTION_TEXT,
		.blank = sitting_blank(origin->sitting, field),
		.mode = field->mode,
		.wording_sha256 = field->wording_sha256,
	};

	if (row.blank || row.free_text) {
		row.value = xstrdup(field->answer.text ? field->answer.text : "");
	} else if (type == QUESTION_BLOCK) {
		row.value = xstrdup(value ? condition_of(origin, value - 1) : ANSWER_SAME);
	} else {
		row.value = xasprintf("%d", value);
		row.number = value;
	}
	ARRAY_PUSH(rows->answers, row);
}

static enum answer_mode mode_of_scale(const struct sitting *sitting, const struct scale *scale,
				      int block)
{
	enum answer_mode mode = MODE_NONE;
	bool in_scale[MAX_ITEMS] = { false };

	for (size_t i = 0; i < scale->items.count; i++)
		in_scale[scale->items.items[i]] = true;
	for (size_t i = 0; i < sitting->fields.count; i++) {
		const struct field *field = &sitting->fields.items[i];

		if (field->mode && field->block == block &&
		    in_scale[field->item - sitting->instrument->items])
			mode = !mode || mode == field->mode ? field->mode : MODE_MIXED;
	}
	return mode;
}

static void add_scores(struct form_rows *rows, const struct origin *origin, int block)
{
	const struct sitting *sitting = origin->sitting;

	for (int i = 0; i < sitting->instrument->scale_count; i++) {
		const struct scale *scale = &sitting->instrument->scales[i];

		if (scale->each_block == (block != NO_BLOCK))
			ARRAY_PUSH(rows->scores,
				   (struct score_row){ make_key(origin, scale->instrument, block),
						       scale, sitting_score(sitting, scale, block),
						       mode_of_scale(sitting, scale, block) });
	}
}

/* Takes the sitting, which the rows point into. */
static void add_sitting(struct form_rows *rows, struct sitting *sitting,
			const struct recording *recording, int block)
{
	const struct origin origin = { sitting, recording, block };

	ARRAY_PUSH(rows->sittings, sitting);
	for (size_t i = 0; i < sitting->fields.count; i++)
		add_answer(rows, &origin, &sitting->fields.items[i]);
	if (!sitting_begun(sitting))
		return;
	for (int i = 0; i < MAX_PHASES; i++)
		if (blocks_have(sitting->blocks_seen, i))
			add_scores(rows, &origin, i);
	add_scores(rows, &origin, NO_BLOCK);
}

bool form_rows_read(struct form_rows *rows, struct recording *recording, const char *study_folder,
		    struct error *err)
{
	struct forms forms;
	bool ok = forms_open_readable(recording, study_folder, &forms, err);

	for (size_t i = 0; i < forms.count; i++) {
		int which = forms.items[i].which;

		add_sitting(rows, forms.items[i].sitting, recording,
			    which >= 0 ? recording->protocol->phases[which].block : NO_BLOCK);
	}
	free(forms.items);
	return ok;
}

bool form_rows_read_stored(struct form_rows *rows, sqlite3 *db, struct error *err)
{
	sqlite3_stmt *query = database_query(
		db, err, "SELECT instrument, occasion FROM sittings ORDER BY rowid", "");
	bool ok = true;

	while (ok && database_row(query)) {
		const struct sitting_plan plan = { .instrument = database_text(query, 0),
						   .occasion = database_text(query, 1) };
		struct sitting *sitting = sitting_open(db, &plan, err);

		if ((ok = sitting))
			add_sitting(rows, sitting, NULL, NO_BLOCK);
	}
	return database_finish(query, err) && ok;
}

void form_rows_clear(struct form_rows *rows)
{
	for (size_t i = 0; i < rows->answers.count; i++)
		free(rows->answers.items[i].value);
	for (size_t i = 0; i < rows->sittings.count; i++)
		sitting_close(rows->sittings.items[i]);
	free(rows->answers.items);
	free(rows->scores.items);
	free(rows->sittings.items);
	*rows = (struct form_rows){ 0 };
}

/* A form that is part of another is given once for each block that it is asked of. */
static int count_administrations(const struct sitting *sitting, const char *instrument)
{
	bool whole = strcmp(sitting->instrument->name, instrument) == 0;
	uint64_t given = 0;

	for (size_t i = 0; i < sitting->fields.count; i++) {
		const struct field *field = &sitting->fields.items[i];

		if (field->mode && field->mode != MODE_SIMULATED &&
		    (whole || strcmp(field->item->instrument, instrument) == 0))
			given |= UINT64_C(1) << (whole ? 0 : field->block + 1);
	}
	return __builtin_popcountll(given);
}

int form_rows_administrations(const struct form_rows *rows, const char *instrument)
{
	int count = 0;

	for (size_t i = 0; i < rows->sittings.count; i++)
		count += count_administrations(rows->sittings.items[i], instrument);
	return count;
}
