#include "src/study/screening.h"

#include "src/base/channel.h"
#include "src/forms/columns.h"
#include "src/study/changes.h"
#include "src/study/ledger.h"

#include <libgen.h>

#define IMPORT_LIMIT 5000 /* participants in one file */
#define NOTHING_IMPORTED " (nothing was imported)"
#define SEPARATORS " \t\r\n,;"

struct entry {
	struct participant participant;
	const double *values; /* the caller's; NULL when only the total is known */
	struct score total;
	bool stored; /* already, with these very answers */
};

/*
 * Screenings that are stored all or none. A first transaction checks them and is rolled back. Their
 * files are staged with the ledger unlocked, so that a session can start. A second one stores them.
 */
struct batch {
	struct study *study;
	struct screening_options options;
	struct instrument *fsq;
	const struct answer_table *table; /* NULL when keyed in */
	ARRAY(struct entry) entries;
	bool checking; /* the study is locked, and the first transaction begun */
	json_t *lines; /* the line of the file that each id is on */
};

static struct sitting *open_sitting(const struct study *study, sqlite3 *db, struct error *err)
{
	return sitting_open(db,
			    &(struct sitting_plan){ "fsq", OCCASION_SCREENING, study->folder,
						    .coding = study->screening.coding },
			    err);
}

static bool find_total(const struct instrument *fsq, const struct scale **scale, struct error *err)
{
	return (*scale = instrument_find_scale(fsq, "total")) ||
	       reject(err, "%s has no scale named total, which screening needs", fsq->file->path);
}

static bool has_ours(const struct batch *batch)
{
	return batch->table && batch->table->has_ours;
}

/* The cut-offs are for the published items, whose total our own questions leave unknown. */
static struct score unknown_total(const struct instrument *fsq, const struct scale *scale)
{
	double unknown[MAX_ITEMS];

	for (int i = 0; i < MAX_ITEMS; i++)
		unknown[i] = NAN;
	return score_scale(fsq, scale, unknown);
}

static bool has_answers(const struct sitting *sitting, const double *values)
{
	for (size_t i = 0; i < sitting->fields.count; i++) {
		const struct answer *answer = &sitting->fields.items[i].answer;

		if (answer->blank ? !isnan(values[i]) : answer->value != values[i])
			return false;
	}
	return true;
}

static bool is_stored(const struct batch *batch, const struct entry *entry)
{
	if (!entry->values)
		return entry->participant.fsq_lowest == entry->total.lowest &&
		       entry->participant.fsq_highest == entry->total.highest &&
		       entry->participant.eligibility != ELIGIBILITY_UNDECIDED;

	struct error ignored;
	sqlite3 *db =
		study_open_screening(batch->study, entry->participant.id, DATABASE_OPEN, &ignored);
	struct sitting *sitting = db ? open_sitting(batch->study, db, &ignored) : NULL;
	bool same = sitting && strcmp(sitting->instrument->coding, batch->fsq->coding) == 0 &&
		    sitting->instrument->item_count == batch->fsq->item_count &&
		    sitting_has_stand_ins(sitting) == has_ours(batch) &&
		    has_answers(sitting, entry->values);

	sitting_close(sitting);
	sqlite3_close(db);
	return same;
}

static bool check_entry(struct batch *batch, struct entry *entry, struct error *err)
{
	if (entry->participant.eligibility == ELIGIBILITY_UNSCREENED)
		return true;
	entry->stored = is_stored(batch, entry);
	return entry->stored || batch->options.replace ||
	       reject(err,
		      "%s is screened already, with other answers; check the id, or screen them again (--replace, or s on the home screen)",
		      entry->participant.id);
}

bool screening_enrol(struct study *study, const char *id, const char *stratum,
		     struct participant *participant, struct error *err)
{
	bool ok = ledger_begin(study, err) && study_enrol(study, id, true, participant, err) &&
		  (!stratum || study_set_stratum(study, participant, stratum, err));

	return ledger_end(study, ok, err);
}

static bool set_total(struct batch *batch, struct entry *entry, struct error *err)
{
	return study_set_fsq(batch->study, &entry->participant, batch->fsq->coding,
			     entry->total.lowest, entry->total.highest, err);
}

static bool add_entry(struct batch *batch, const char *id, struct entry entry, struct error *err)
{
	bool ok = screening_enrol(batch->study, id, batch->options.stratum, &entry.participant,
				  err) &&
		  check_entry(batch, &entry, err) && set_total(batch, &entry, err);

	ARRAY_PUSH(batch->entries, entry);
	return ok;
}

static bool add_answers(struct batch *batch, const char *id, const double *values,
			struct error *err)
{
	const struct scale *scale;

	return find_total(batch->fsq, &scale, err) &&
	       add_entry(batch, id,
			 (struct entry){ .values = values,
					 .total = has_ours(batch) ? unknown_total(batch->fsq, scale)
								  : score_scale(batch->fsq, scale,
										values) },
			 err);
}

static bool stage_answers(const struct batch *batch, const struct entry *entry, struct error *err)
{
	sqlite3 *db = study_draft_screening(err);
	struct sitting *sitting = db ? open_sitting(batch->study, db, err) : NULL;
	bool ok = sitting;

	if (ok && entry->values) {
		sitting->mode = batch->table ? MODE_IMPORTED : MODE_PAPER;
		sitting_fill(sitting, entry->values);
		ARRAY_EACH(field, sitting->fields)
			if (batch->table &&
			    batch->table->ours[field->item - sitting->instrument->items])
				field->mode = MODE_CUES;
		ok = sitting_save(sitting, err);
	}
	ok = ok &&
	     changes_stage(batch->study, entry->participant.id, db, batch->entries.count, err);
	sitting_close(sitting);
	sqlite3_close(db);
	return ok;
}

static struct instrument *load_fsq(const struct study *study, struct error *err)
{
	return instrument_load(study->folder, "fsq", study->screening.coding, err);
}

static bool batch_begin(struct batch *batch, struct error *err)
{
	batch->lines = json_object();
	batch->fsq = load_fsq(batch->study, err);
	batch->checking = batch->fsq && changes_lock(batch->study, err);
	return batch->checking && ledger_begin(batch->study, err);
}

static bool store_entries(struct batch *batch, struct error *err)
{
	struct study *study = batch->study;

	ARRAY_EACH(entry, batch->entries) {
		if (!entry->stored && !stage_answers(batch, entry, err))
			return false;
		progress_tell(batch->options.progress, entry - batch->entries.items + 1,
			      batch->entries.count);
	}
	if (!changes_sync_staged(study, batch->entries.count, err))
		return false;

	bool ok = ledger_begin(study, err) &&
		  changes_add_pending(study, CHANGE_SCREENINGS, "", "", err);

	ARRAY_EACH(entry, batch->entries) {
		const struct participant checked = entry->participant;

		ok = ok &&
		     screening_enrol(batch->study, checked.id, batch->options.stratum,
				     &entry->participant, err) &&
		     set_total(batch, entry, err);
	}
	return ledger_end(study, ok, err);
}

static bool batch_end(struct batch *batch, bool ok, participant_array *participants,
		      struct error *err)
{
	if (batch->checking) {
		ledger_end(batch->study, false, err);
		ok = ok && (batch->options.preview || store_entries(batch, err));
		ok = changes_end(batch->study, ok, NULL, err);
	}
	ARRAY_EACH(entry, batch->entries)
		if (participants)
			ARRAY_PUSH(*participants, entry->participant);
	free(batch->entries.items);
	json_decref(batch->lines);
	instrument_free(batch->fsq);
	return ok;
}

static bool parse_answer(const struct item *item, const char *word, double *value,
			 struct error *err)
{
	int64_t number = 0;

	*value = NAN;
	if (strcmp(word, "-") == 0)
		return true;
	if (!text_to_integer(word, &number) || number < item->question->min ||
	    number > item->question->max)
		return reject(
			err,
			"the answer to item %s is \"%.40s\"; this study's FSQ takes %d to %d, or - for a blank",
			item->id, word, item->question->min, item->question->max);
	*value = (double)number;
	return true;
}

static bool parse_answers(const struct instrument *fsq, const char *text, double *values,
			  struct error *err)
{
	char *copy = xstrdup(text), *rest = NULL;
	int count = 0;
	bool ok = true;

	for (char *word = strtok_r(copy, SEPARATORS, &rest); ok && word;
	     word = strtok_r(NULL, SEPARATORS, &rest), count++)
		ok = count >= fsq->item_count ||
		     parse_answer(&fsq->items[count], word, &values[count], err);
	free(copy);
	return ok &&
	       (count == fsq->item_count ||
		reject(err,
		       "the FSQ has %d items and these answers are %d; give one for each, with - for a blank",
		       fsq->item_count, count));
}

bool screening_key_in(struct study *study, const char *id, const char *text,
		      struct screening_options options, struct error *err)
{
	struct batch batch = { study, .options = options };
	double values[MAX_ITEMS];
	bool ok = batch_begin(&batch, err) && parse_answers(batch.fsq, text, values, err) &&
		  add_answers(&batch, id, values, err);

	return batch_end(&batch, ok, NULL, err);
}

static bool read_total(const struct instrument *fsq, const char *text, struct score *total,
		       struct error *err)
{
	const struct question *question = fsq->questions;
	int lowest = fsq->item_count * question->min, highest = fsq->item_count * question->max;
	int64_t number;

	if (!text_to_integer(text, &number))
		return reject(err, "\"%.40s\" is no total; give a whole number from %d to %d", text,
			      lowest, highest);
	*total = (struct score){ .lowest = (double)number, .highest = (double)number };
	return (number >= lowest && number <= highest) ||
	       reject(err,
		      "no FSQ coded %s has the total %.40s; it runs from %d to %d, so check the form's coding",
		      fsq->coding, text, lowest, highest);
}

bool screening_key_in_total(struct study *study, const char *id, const char *text,
			    struct screening_options options, struct error *err)
{
	struct batch batch = { study, .options = options };
	struct entry entry = { 0 };
	bool ok = batch_begin(&batch, err) && read_total(batch.fsq, text, &entry.total, err) &&
		  add_entry(&batch, id, entry, err);

	return batch_end(&batch, ok, NULL, err);
}

static bool check_once(struct batch *batch, const struct respondent *row, struct error *err)
{
	char label[NAME_SIZE];

	participant_label(row->participant, label);
	json_t *earlier = json_object_get(batch->lines, label);

	if (earlier)
		return reject(err, "%s is on line %d too; delete the row that does not count",
			      row->participant, (int)json_integer_value(earlier));
	json_object_set_new(batch->lines, label, json_integer((json_int_t)row->line));
	return batch->entries.count < IMPORT_LIMIT ||
	       reject(err, "past the limit of %d people in one file; split it", IMPORT_LIMIT);
}

/* Our own questions decide nothing, so they must not undo what the published form decided. */
static bool has_published_screening(struct study *study, const char *id)
{
	struct participant participant;

	return study_find_participant(study, id, &participant, &(struct error){ 0 }) &&
	       screening_was_published(study, &participant);
}

static bool pass_over(struct batch *batch, const char *since, const char *id, const char *advice)
{
	json_array_append_new(batch->options.remarks,
			      json_sprintf("passed over, since %s: %s. %s", since, id, advice));
	return true;
}

/*
 * A sheet that grows still has the rows of those who withdrew, were renamed or were screened again.
 */
static bool add_unless_outdated(struct batch *batch, const char *id, const double *values,
				struct error *err)
{
	enum withdrawn withdrawn;
	bool former;

	if (!study_look_up_withdrawal(batch->study, id, &withdrawn, err) ||
	    !study_is_former_id(batch->study, id, &former, err))
		return false;
	if (withdrawn == WITHDRAWN_REAL)
		return pass_over(batch, "they withdrew", id, "Take them out of the file");
	if (former)
		return pass_over(batch, "the id was renamed", id,
				 "Correct it in the file, or screen a new person by name");
	if (has_ours(batch) && has_published_screening(batch->study, id))
		return pass_over(batch, "spiderlab's own questions cannot replace a screening", id,
				 "The earlier one stands");
	return add_answers(batch, id, values, err);
}

static bool add_row(struct batch *batch, const struct respondent *row, struct error *err)
{
	if (participant_check_id(row->participant, err) && check_once(batch, row, err) &&
	    add_unless_outdated(batch, row->participant, row->values, err))
		return true;
	error_set(err, err->status, "%s:%ld: %s" NOTHING_IMPORTED, batch->table->path, row->line,
		  err->message);
	return false;
}

/* As p02 or P3 beside P01, but not P10 beside P9. */
static bool is_written_unlike(const char *id, const char *model)
{
	size_t stem = strcspn(id, DIGITS), length = strlen(id), model_length = strlen(model);

	if (stem != strcspn(model, DIGITS) || strncasecmp(id, model, stem) != 0)
		return false;
	return strncmp(id, model, stem) != 0 || (length < model_length && model[stem] == '0') ||
	       (length > model_length && id[stem] == '0');
}

/* Such an id is taken, but may be a slip. Its model is the first id with its letters. */
static bool remark_on_ids(const struct batch *batch, struct error *err)
{
	participant_array all = { 0 };
	bool ok = study_read_participants(batch->study, &all, err);
	const char *odd = NULL, *model = NULL;
	int count = 0;

	ARRAY_EACH(entry, batch->entries) {
		const char *id = entry->participant.id;
		const struct participant *first = all.items, *end = all.items + all.count;

		while (first < end &&
		       !(first->real && strncasecmp(first->id, id, strcspn(id, DIGITS)) == 0))
			first++;
		if (entry->stored || first == end || !is_written_unlike(id, first->id))
			continue;
		if (!count++) {
			odd = id;
			model = first->id;
		}
	}
	if (count)
		json_array_append_new(
			batch->options.remarks,
			json_sprintf(
				"%d id%s written unlike the others, such as %s beside %s. Rename any that is a slip",
				count, count > 1 ? "s are" : " is", odd, model));
	free(all.items);
	return ok;
}

bool screening_read(const struct study *study, const char *path,
		    const char *const chosen[DOUBT_KIND_COUNT], struct answer_table *table,
		    struct error *err)
{
	struct instrument *fsq = load_fsq(study, err);

	*table = (struct answer_table){ 0 };
	bool ok = fsq && answer_table_read(table, path, fsq, chosen, err);

	if (!ok)
		error_set(err, err->status, "%s" NOTHING_IMPORTED, err->message);
	instrument_free(fsq);
	return ok;
}

bool screening_import(struct study *study, const struct answer_table *table,
		      struct screening_options options, participant_array *participants,
		      struct error *err)
{
	struct batch batch = { study, options, .table = table };
	bool ok = batch_begin(&batch, err) &&
		  (batch.fsq->item_count == table->item_count ||
		   reject(err, "%s has just changed; import again", batch.fsq->file->path));

	for (size_t i = 0; ok && i < table->respondents.count; i++)
		ok = add_row(&batch, &table->respondents.items[i], err);
	return batch_end(&batch, ok && remark_on_ids(&batch, err), participants, err);
}

static struct score deciding_total(const struct sitting *sitting, const struct scale *scale)
{
	return sitting_has_stand_ins(sitting) ? unknown_total(sitting->instrument, scale)
					      : sitting_score(sitting, scale, NO_BLOCK);
}

static bool store_total(struct study *study, struct participant *participant,
			const struct sitting *sitting, struct error *err)
{
	const struct scale *scale;

	if (!find_total(sitting->instrument, &scale, err))
		return false;
	struct score total = deciding_total(sitting, scale);

	return !sitting_begun(sitting) ||
	       study_set_fsq(study, participant, sitting->instrument->coding, total.lowest,
			     total.highest, err);
}

bool screening_restore_total(struct study *study, struct participant *participant,
			     struct error *err)
{
	sqlite3 *db = study_open_screening(study, participant->id, DATABASE_OPEN, err);
	struct sitting *sitting =
		db && database_check(db, err) ? open_sitting(study, db, err) : NULL;
	bool ok = sitting &&
		  (sitting_unanswered(sitting) || store_total(study, participant, sitting, err));

	sitting_close(sitting);
	sqlite3_close(db);
	return ok;
}

static bool check_coding(const struct study *study, const struct sitting *sitting,
			 struct error *err)
{
	return strcmp(sitting->instrument->coding, study->screening.coding) == 0 ||
	       reject(err,
		      "this screening is coded %s and the study now uses %s; screen again, with --replace",
		      sitting->instrument->coding, study->screening.coding);
}

/* Asked once the form is over, since they may have been screened elsewhere meanwhile. */
static bool check_may_stand(struct study *study, const char *id, const struct sitting *sitting,
			    struct error *err)
{
	return !sitting_has_stand_ins(sitting) || !has_published_screening(study, id) ||
	       reject(err,
		      "spiderlab's own questions cannot replace the screening that %s has, so it stands; use the published form",
		      id);
}

bool screening_administer(struct study *study, struct participant *participant, bool replace,
			  bool (*give)(void *context, struct sitting *sitting, struct error *err),
			  void *context, struct error *err)
{
	sqlite3 *db = study_open_screening(study, participant->id, DATABASE_CREATE, err);
	struct sitting *sitting = NULL;
	bool ok = false;

	if (!db)
		return false;
	if (replace && !(database_execute(db, "BEGIN IMMEDIATE", err) && answers_erase(db, err)))
		goto done;
	sitting = open_sitting(study, db, err);
	if (!sitting || !check_coding(study, sitting, err))
		goto done;
	if (give(context, sitting, err))
		ok = check_may_stand(study, participant->id, sitting, err) &&
		     (!replace || database_execute(db, "COMMIT", err)) &&
		     store_total(study, participant, sitting, err);
	else if (replace && err->status == EXIT_ENDED_EARLY)
		error_set(err, EXIT_ENDED_EARLY,
			  "the new screening was not finished, so the earlier one stands");
done:
	sitting_close(sitting);
	sqlite3_close(db);
	return ok;
}

/* False unless they answered our own questions. `ours` is the total of those. */
static bool read_stand_ins(const struct study *study, const char *id, struct score *ours,
			   struct score *deciding)
{
	struct error ignored;
	sqlite3 *db = study_open_screening(study, id, DATABASE_OPEN, &ignored);
	struct sitting *sitting = db ? open_sitting(study, db, &ignored) : NULL;
	const struct scale *scale;
	bool found = sitting && sitting_has_stand_ins(sitting) &&
		     find_total(sitting->instrument, &scale, &ignored);

	if (found) {
		*ours = sitting_score(sitting, scale, NO_BLOCK);
		*deciding = deciding_total(sitting, scale);
	}
	sitting_close(sitting);
	sqlite3_close(db);
	return found;
}

bool screening_was_ours(const struct study *study, const struct participant *participant)
{
	struct score ours, deciding;

	return participant->fsq_lowest < participant->fsq_highest &&
	       read_stand_ins(study, participant->id, &ours, &deciding);
}

bool screening_was_published(const struct study *study, const struct participant *participant)
{
	return participant->eligibility != ELIGIBILITY_UNSCREENED &&
	       !screening_was_ours(study, participant);
}

bool screening_void_stand_ins(sqlite3 *ledger, const char *ledger_path, struct error *err)
{
	char *path = xstrdup(ledger_path);
	struct study study = { .folder = dirname(path) };
	sqlite3_stmt *query = database_query(
		ledger, err, "SELECT id, fsq_coding FROM participants WHERE fsq_coding <> ''", "");
	bool ok = true;

	while (ok && database_row(query)) {
		const char *id = database_text(query, 0);
		struct score ours, deciding;

		study.screening.coding = database_text(query, 1);
		ok = !read_stand_ins(&study, id, &ours, &deciding) ||
		     database_run(
			     ledger, err,
			     "UPDATE participants SET fsq_lowest = ?, fsq_highest = ? WHERE id = ?",
			     "ddt", deciding.lowest, deciding.highest, id);
	}
	free(path);
	return database_finish(query, err) && ok;
}

struct screening_verdict screening_verdict(const struct study *study,
					   const struct participant *participant)
{
	struct screening_verdict verdict;

	TEXT_SET(verdict.text, "%s is %s", participant->id,
		 eligibility_names[participant->eligibility]);
	if (participant->eligibility == ELIGIBILITY_UNSCREENED)
		return verdict;
	if (participant->eligibility == ELIGIBILITY_UNDECIDED &&
	    study_judge_total(study, participant->fsq_lowest, participant->fsq_highest) !=
		    ELIGIBILITY_UNDECIDED) {
		TEXT_APPEND(verdict.text, ": screened under another FSQ coding than %s",
			    study->screening.coding);
		return verdict;
	}
	struct score ours, deciding;

	if (participant->eligibility == ELIGIBILITY_UNDECIDED &&
	    read_stand_ins(study, participant->id, &ours, &deciding)) {
		TEXT_APPEND(
			verdict.text,
			": their total of %g is from spiderlab's own questions, which cannot decide who may take part; screen them again with the published form",
			ours.lowest);
		if (ours.lowest >= study->screening.exclude_from)
			TEXT_APPEND(
				verdict.text,
				". Take care: on that form %d or more is excluded, so they may be very afraid",
				study->screening.exclude_from);
		return verdict;
	}
	TEXT_APPEND(verdict.text, ": FSQ total %g", participant->fsq_lowest);
	if (participant->fsq_highest > participant->fsq_lowest)
		TEXT_APPEND(verdict.text, " to %g, with answers missing", participant->fsq_highest);
	TEXT_APPEND(verdict.text, " (coded %s; ", study->screening.coding);
	if (study->screening.include_from)
		TEXT_APPEND(verdict.text, "%d to %d may take part)", study->screening.include_from,
			    study->screening.exclude_from - 1);
	else
		TEXT_APPEND(verdict.text, "%d or more is excluded)", study->screening.exclude_from);
	return verdict;
}

json_t *screening_to_json(const struct study *study, const struct participant *participant)
{
	double total =
		participant->fsq_lowest == participant->fsq_highest ? participant->fsq_lowest : NAN;

	return json_pack("{ss ss? ss so sb}", "participant", participant->id, "stratum",
			 *participant->stratum ? participant->stratum : NULL, "screening",
			 eligibility_names[participant->eligibility], "fsq_total",
			 json_number_or_null(total), "own_questions",
			 screening_was_ours(study, participant));
}
