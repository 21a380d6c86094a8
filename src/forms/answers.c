#include "src/forms/answers.h"

#include <math.h>

#define OF_SITTING "instrument = ? AND occasion = ?"
#define KEY_OF(sitting) (sitting)->instrument->name, (sitting)->occasion

const char *const blank_names[BLANK_COUNT] = { "", "declined", "not_applicable", "not_reached",
					       "not_administered" };
const char *const mode_names[MODE_COUNT] = {
	"", "cues", "wording", "as_written", "paper", "imported", "simulated", "mixed",
};
const char *const mode_phrases[MODE_COUNT] = {
	[MODE_NONE] = "to nobody",
	[MODE_CUES] = "with spiderlab's own questions in place of the published ones",
	[MODE_WORDING] = "on screen, in the wording that the lab installed",
	[MODE_AS_WRITTEN] = "on screen, as written",
	[MODE_PAPER] = "on paper",
	[MODE_IMPORTED] = "elsewhere, and imported",
	[MODE_SIMULATED] = "to a simulated person",
	[MODE_MIXED] = "in more than one way",
};

static const struct answer no_answer = { .blank = BLANK_NOT_REACHED };

static void add_fields(struct sitting *sitting, int first_item, int end_item, int block)
{
	for (int i = first_item; i < end_item; i++)
		ARRAY_PUSH(sitting->fields, (struct field){ .item = &sitting->instrument->items[i],
							    .block = block,
							    .answer = no_answer });
}

/* A run of questions about each block is asked whole for one block before the next. */
static void lay_out_fields(struct sitting *sitting)
{
	const struct instrument *instrument = sitting->instrument;

	for (int first = 0, end = 0; first < instrument->item_count; first = end) {
		bool each_block = instrument->items[first].question->each_block;

		while (end < instrument->item_count &&
		       instrument->items[end].question->each_block == each_block)
			end++;
		if (!each_block)
			add_fields(sitting, first, end, NO_BLOCK);
		for (int block = 0; each_block && block < MAX_PHASES; block++)
			if (blocks_have(sitting->blocks, block))
				add_fields(sitting, first, end, block);
	}
}

/* `block` is ignored for an item that is asked once. */
static struct field *find_field(const struct sitting *sitting, const struct item *item, int block)
{
	for (size_t i = 0; i < sitting->fields.count; i++) {
		struct field *field = &sitting->fields.items[i];

		if (field->item == item && (field->block == block || field->block == NO_BLOCK))
			return field;
	}
	return NULL;
}

static void set_answer(struct field *field, struct answer answer, enum answer_mode mode,
		       const char *wording_sha256)
{
	bool given = answer.blank != BLANK_NOT_REACHED;

	answer.text = answer.text && !answer.blank ? xstrdup(answer.text) : NULL;
	free((char *)field->answer.text);
	field->answer = answer;
	field->mode = given ? mode : MODE_NONE;
	TEXT_SET(field->wording_sha256, "%s", given ? wording_sha256 : "");
}

static bool load_definition(struct sitting *sitting, const struct sitting_plan *plan,
			    struct error *err)
{
	sqlite3_stmt *query = database_query(
		sitting->db, err,
		"SELECT definition, coding, blocks, blocks_seen FROM sittings WHERE " OF_SITTING,
		"tt", plan->instrument, plan->occasion);
	bool stored = database_row(query);

	if (stored) {
		const char *coding = database_text(query, 1);

		sitting->instrument =
			instrument_parse(sqlite3_db_filename(sitting->db, "main"),
					 database_text(query, 0), *coding ? coding : NULL, err);
		sitting->blocks = (uint32_t)sqlite3_column_int64(query, 2);
		sitting->blocks_seen = (uint32_t)sqlite3_column_int64(query, 3) & sitting->blocks;
	}
	if (!database_finish(query, err))
		return false;
	if (!stored)
		sitting->instrument =
			instrument_load(plan->study_folder, plan->instrument, plan->coding, err);
	return sitting->instrument;
}

static bool in_range(const struct sitting *sitting, const struct question *question, double value)
{
	return question_takes(question, value) &&
	       (question->type != QUESTION_BLOCK || !value ||
		blocks_have(sitting->blocks_seen, (int)value - 1));
}

static bool load_answer(struct sitting *sitting, sqlite3_stmt *row)
{
	const struct item *item = instrument_find_item(sitting->instrument, database_text(row, 0));
	struct field *field = find_field(sitting, item, sqlite3_column_int(row, 1) - 1);
	int blank = text_find(database_text(row, 3), blank_names, BLANK_NOT_REACHED);
	int mode = text_find(database_text(row, 4), mode_names, MODE_COUNT);

	if (!field || blank < 0 || mode < 0)
		return false;
	struct answer answer = { .blank = blank };

	if (field->item->question->type == QUESTION_TEXT)
		answer.text = database_text(row, 2);
	else if (!blank)
		answer.value = database_number(row, 2);
	set_answer(field, answer, mode, database_text(row, 5));
	return blank || in_range(sitting, field->item->question, answer.value);
}

static bool load_answers(struct sitting *sitting, struct error *err)
{
	sqlite3_stmt *query = database_query(
		sitting->db, err,
		"SELECT item, block, value, blank, mode, wording_sha256 FROM answers WHERE " OF_SITTING,
		"tt", KEY_OF(sitting));
	bool ok = true;

	while (ok && database_row(query))
		ok = load_answer(sitting, query) ||
		     reject(err, "%s is damaged: the answer to item %s does not fit the form %s",
			    sqlite3_db_filename(sitting->db, "main"), database_text(query, 0),
			    sitting->instrument->name);
	return database_finish(query, err) && ok;
}

struct sitting *sitting_open(sqlite3 *db, const struct sitting_plan *plan, struct error *err)
{
	struct sitting *sitting = xcalloc(1, sizeof *sitting);

	*sitting = (struct sitting){ .db = db,
				     .occasion = xstrdup(plan->occasion),
				     .blocks = plan->blocks,
				     .blocks_seen = plan->blocks_seen,
				     .mode = MODE_CUES };
	if (load_definition(sitting, plan, err)) {
		lay_out_fields(sitting);
		ARRAY_EACH(field, sitting->fields)
			field->redundant =
				question_is_redundant(field->item->question, plan->beside);
		if (load_answers(sitting, err))
			return sitting;
	}
	sitting_close(sitting);
	return NULL;
}

bool sitting_is_unstored(sqlite3 *db, const struct sitting_plan *plan)
{
	struct error ignored;
	sqlite3_stmt *query =
		database_query(db, &ignored, "SELECT 1 FROM sittings WHERE " OF_SITTING, "tt",
			       plan->instrument, plan->occasion);
	bool stored = database_row(query);

	return database_finish(query, &ignored) && !stored;
}

void sitting_close(struct sitting *sitting)
{
	if (!sitting)
		return;
	for (size_t i = 0; i < sitting->fields.count; i++)
		free((char *)sitting->fields.items[i].answer.text);
	free(sitting->fields.items);
	instrument_free(sitting->instrument);
	free(sitting->occasion);
	free(sitting);
}

void sitting_answer(struct sitting *sitting, struct field *field, struct answer answer)
{
	set_answer(field, answer, sitting->mode, sitting->wording_sha256);
	field->unsaved = true;
	while (++field < sitting->fields.items + sitting->fields.count)
		if (field->answer.blank != BLANK_NOT_REACHED && !sitting_asks(sitting, field)) {
			set_answer(field, no_answer, MODE_NONE, "");
			field->unsaved = true;
		}
}

void sitting_fill(struct sitting *sitting, const double *values)
{
	for (size_t i = 0; i < sitting->fields.count; i++) {
		struct field *field = &sitting->fields.items[i];
		double value = values[field->item - sitting->instrument->items];

		if (sitting_asks(sitting, field))
			sitting_answer(sitting, field,
				       isnan(value) ? (struct answer){ .blank = BLANK_DECLINED }
						    : (struct answer){ .value = value });
	}
}

static bool write_field(const struct sitting *sitting, const struct field *field,
			sqlite3_stmt *replace, struct error *err)
{
	const struct answer *answer = &field->answer;

	if (answer->blank == BLANK_NOT_REACHED)
		return database_run(sitting->db, err,
				    "DELETE FROM answers WHERE " OF_SITTING
				    " AND item = ? AND block = ?",
				    "ttti", KEY_OF(sitting), field->item->id, field->block + 1);
	return database_rerun(replace, err, "tttitdttt", KEY_OF(sitting), field->item->id,
			      field->block + 1, answer->text, answer->blank ? NAN : answer->value,
			      blank_names[answer->blank], mode_names[field->mode],
			      field->wording_sha256);
}

static bool write_unsaved(const struct sitting *sitting, struct error *err)
{
	sqlite3_stmt *replace = database_query(
		sitting->db, err,
		"REPLACE INTO answers VALUES (?, ?, ?, ?, coalesce(?5, iif(?6 = round(?6), CAST(?6 AS INTEGER), ?6)), ?, ?, ?)",
		"");
	bool ok =
		replace &&
		database_run(sitting->db, err,
			     "INSERT OR IGNORE INTO sittings VALUES (?, ?, ?, ?, ?, ?)", "tttllt",
			     KEY_OF(sitting), sitting->instrument->coding, (int64_t)sitting->blocks,
			     (int64_t)sitting->blocks_seen, sitting->instrument->file->text);

	for (size_t i = 0; ok && i < sitting->fields.count; i++)
		ok = !sitting->fields.items[i].unsaved ||
		     write_field(sitting, &sitting->fields.items[i], replace, err);
	sqlite3_finalize(replace);
	return ok;
}

bool sitting_save(struct sitting *sitting, struct error *err)
{
	bool own = sqlite3_get_autocommit(sitting->db);
	bool ok = (!own || database_execute(sitting->db, "BEGIN IMMEDIATE", err)) &&
		  write_unsaved(sitting, err) &&
		  (!own || database_execute(sitting->db, "COMMIT", err));

	if (!ok && own)
		sqlite3_exec(sitting->db, "ROLLBACK", NULL, NULL, NULL);
	for (size_t i = 0; ok && i < sitting->fields.count; i++)
		sitting->fields.items[i].unsaved = false;
	return ok;
}

bool answers_erase(sqlite3 *db, struct error *err)
{
	return database_execute(db, "DELETE FROM answers; DELETE FROM sittings", err);
}

static bool applies(const struct sitting *sitting, const struct field *field)
{
	if (field->redundant)
		return false;
	if (field->item->question->type == QUESTION_BLOCK &&
	    __builtin_popcount(sitting->blocks_seen) < 2)
		return false;
	return field->block == NO_BLOCK || blocks_have(sitting->blocks_seen, field->block);
}

static const struct field *deciding_field(const struct sitting *sitting, const struct field *field)
{
	return field->item->only_if ? find_field(sitting, field->item->only_if, field->block)
				    : NULL;
}

bool sitting_asks(const struct sitting *sitting, const struct field *field)
{
	const struct field *deciding = deciding_field(sitting, field);

	return applies(sitting, field) &&
	       (!deciding ||
		(!deciding->answer.blank && deciding->answer.value == field->item->equals));
}

bool sitting_awaits(const struct sitting *sitting, const struct field *field)
{
	return field->answer.blank == BLANK_NOT_REACHED && sitting_asks(sitting, field);
}

bool sitting_begun(const struct sitting *sitting)
{
	for (size_t i = 0; i < sitting->fields.count; i++)
		if (sitting->fields.items[i].answer.blank != BLANK_NOT_REACHED)
			return true;
	return false;
}

bool sitting_has_stand_ins(const struct sitting *sitting)
{
	ARRAY_EACH(field, sitting->fields)
		if (field->mode == MODE_CUES)
			return true;
	return false;
}

/* Unanswered, and asked now or perhaps after an answer that is still to come. */
static bool is_open(const struct sitting *sitting, const struct field *field)
{
	const struct field *deciding = deciding_field(sitting, field);

	return sitting_awaits(sitting, field) ||
	       (deciding && applies(sitting, field) && is_open(sitting, deciding));
}

enum blank sitting_blank(const struct sitting *sitting, const struct field *field)
{
	if (field->answer.blank != BLANK_NOT_REACHED)
		return field->answer.blank;
	if (!is_open(sitting, field))
		return BLANK_NOT_APPLICABLE;
	return sitting_begun(sitting) ? BLANK_NOT_REACHED : BLANK_NOT_ADMINISTERED;
}

int sitting_unanswered(const struct sitting *sitting)
{
	const struct field *counted = NULL;
	int count = 0;

	for (size_t i = 0; i < sitting->fields.count; i++) {
		const struct field *field = &sitting->fields.items[i];
		const struct question *question = field->item->question;

		if (!is_open(sitting, field))
			continue;
		count += !(counted && question->type == QUESTION_TICKS &&
			   counted->item->question == question && counted->block == field->block);
		counted = field;
	}
	return count;
}

struct score sitting_score(const struct sitting *sitting, const struct scale *scale, int block)
{
	double values[MAX_ITEMS];

	for (int i = 0; i < sitting->instrument->item_count; i++) {
		const struct field *field =
			find_field(sitting, &sitting->instrument->items[i], block);

		values[i] = field && !field->answer.blank ? field->answer.value : NAN;
	}
	return score_scale(sitting->instrument, scale, values);
}
