#include "src/study/form_rows.h"

#include <math.h>

struct origin {
	const struct sitting *sitting;
	const struct recording *recording; /* NULL outside a session */
	int which;
	int block; /* that the whole form follows, or NO_BLOCK */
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
	struct row_key key = { instrument, origin->sitting->occasion,
			       .block = block == NO_BLOCK ? origin->block : block,
			       .source = origin->sitting->instrument, .which = origin->which };

	key.follows_it = origin->block != NO_BLOCK;
	key.condition = condition_of(origin, key.block);
	if (!origin->recording)
		return key;
	for (int i = 0; *key.condition && i < origin->recording->protocol->block_count; i++)
		key.repeated |= i != key.block && condition_of(origin, i) == key.condition;
	return key;
}

static void add_answer(struct form_rows *rows, const struct origin *origin,
		       const struct field *field)
{
	enum question_type type = field->item->question->type;
	double value = field->answer.value;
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
		row.value = xstrdup(value ? condition_of(origin, (int)value - 1) : ANSWER_SAME);
	} else {
		row.value = xasprintf("%g", value);
		row.number = value;
	}
	ARRAY_PUSH(rows->answers, row);
}

/* A scale whose questions were left to another form has no row. */
static void add_score(struct form_rows *rows, const struct origin *origin,
		      const struct scale *scale, int block)
{
	const struct sitting *sitting = origin->sitting;
	struct score_row row = { make_key(origin, scale->instrument, block), scale,
				 sitting_score(sitting, scale, block) };
	bool in_scale[MAX_ITEMS] = { false };

	ARRAY_EACH(index, scale->items)
		in_scale[*index] = true;
	ARRAY_EACH(field, sitting->fields) {
		if (field->block != block || !in_scale[field->item - sitting->instrument->items])
			continue;
		if (field->redundant)
			return;
		if (!field->mode)
			continue;
		row.mode = !row.mode || row.mode == field->mode ? field->mode : MODE_MIXED;
		row.stands_in |= field->mode == MODE_CUES;
	}
	ARRAY_PUSH(rows->scores, row);
}

static void add_scores(struct form_rows *rows, const struct origin *origin, int block)
{
	const struct instrument *instrument = origin->sitting->instrument;

	for (int i = 0; i < instrument->scale_count; i++)
		if (instrument->scales[i].each_block == (block != NO_BLOCK))
			add_score(rows, origin, &instrument->scales[i], block);
}

static void add_form(struct form_rows *rows, struct form form, const struct recording *recording)
{
	const struct sitting *sitting = form.sitting;
	struct origin origin = { sitting, recording, form.which, NO_BLOCK };

	if (recording && form.which >= 0)
		origin.block = recording->protocol->phases[form.which].block;
	ARRAY_EACH(field, sitting->fields)
		add_answer(rows, &origin, field);
	if (!sitting_begun(sitting))
		return;
	for (int i = 0; i < MAX_PHASES; i++)
		if (blocks_have(sitting->blocks_seen, i))
			add_scores(rows, &origin, i);
	add_scores(rows, &origin, NO_BLOCK);
}

void form_rows_fill(struct form_rows *rows, const struct recording *recording)
{
	ARRAY_EACH(form, rows->forms)
		add_form(rows, *form, recording);
}

bool form_rows_read_screening(struct form_rows *rows, sqlite3 *db, struct error *err)
{
	sqlite3_stmt *query = database_query(
		db, err, "SELECT instrument, occasion FROM sittings ORDER BY rowid", "");
	size_t first = rows->forms.count;
	bool ok = true;

	while (ok && database_row(query)) {
		const struct sitting_plan plan = { .instrument = database_text(query, 0),
						   .occasion = database_text(query, 1) };
		struct sitting *sitting = sitting_open(db, &plan, err);

		if ((ok = sitting))
			ARRAY_PUSH(rows->forms, (struct form){ FORMS_SCREENING, sitting });
	}
	ok = database_finish(query, err) && ok;
	while (!ok && rows->forms.count > first)
		sitting_close(rows->forms.items[--rows->forms.count].sitting);
	for (size_t i = first; i < rows->forms.count; i++)
		add_form(rows, rows->forms.items[i], NULL);
	return ok;
}

void form_rows_clear(struct form_rows *rows)
{
	ARRAY_EACH(answer, rows->answers)
		free(answer->value);
	forms_close(&rows->forms);
	free(rows->answers.items);
	free(rows->scores.items);
	*rows = (struct form_rows){ 0 };
}

/*
 * For licences, so our own questions do not count. A form that is part of another is given once for
 * each block that it is asked of.
 */
static int count_administrations(const struct sitting *sitting, const char *instrument)
{
	bool whole = strcmp(sitting->instrument->name, instrument) == 0;
	uint64_t given = 0;

	ARRAY_EACH(field, sitting->fields)
		if (field->mode && field->mode != MODE_SIMULATED && field->mode != MODE_CUES &&
		    (whole || strcmp(field->item->instrument, instrument) == 0))
			given |= UINT64_C(1) << (whole ? 0 : field->block + 1);
	return __builtin_popcountll(given);
}

int form_rows_administrations(const struct form_rows *rows, const char *instrument)
{
	int count = 0;

	ARRAY_EACH(form, rows->forms)
		count += count_administrations(form->sitting, instrument);
	return count;
}
