#include "src/study/attempts.h"

#include "src/base/files.h"
#include "src/base/settings_syntax.h"
#include "src/study/calendar.h"
#include "src/study/forms_visit.h"
#include "src/study/inventory.h"
#include "src/study/ledger.h"
#include "src/study/orders.h"
#include "src/study/record/recording.h"

#include <errno.h>
#include <sys/param.h>

#define FIRST_PROTOCOL                                                                           \
	"(SELECT protocol_sha256 FROM attempts WHERE NOT dry_run AND outcome IS NOT 'cancelled'" \
	" AND place ORDER BY serial LIMIT 1)"

static struct path recordings_folder(const struct study *study, const struct attempt *attempt)
{
	return path_in(study->folder, "%s/%s", attempt->dry_run ? "dry-runs" : "sessions",
		       attempt->participant);
}

static void locate_recording(const struct study *study, struct attempt *attempt)
{
	TEXT_SET(attempt->recording_path, "%s/%s", recordings_folder(study, attempt).text,
		 inventory_file_name(attempt->visit, attempt->number).text);
}

/* From a row that begins with participant, dry_run, number, visit, place. */
static struct attempt read_identity(const struct study *study, sqlite3_stmt *row)
{
	struct attempt attempt = { .dry_run = sqlite3_column_int(row, 1),
				   .number = sqlite3_column_int(row, 2),
				   .visit = sqlite3_column_int(row, 3),
				   .forms_only = sqlite3_column_int64(row, 4) == NO_PLACE };

	TEXT_SET(attempt.participant, "%s", database_text(row, 0));
	locate_recording(study, &attempt);
	return attempt;
}

bool study_finish_attempt(struct study *study, const struct attempt *attempt, enum outcome outcome,
			  struct error *err)
{
	/* Forms that are left open can still be finished, so their recording is asked again. */
	bool open = attempt->forms_only && outcome == OUTCOME_INTERRUPTED;

	return database_run(
		study->ledger, err,
		"UPDATE attempts SET outcome = ? WHERE participant = ? AND dry_run = ? AND visit = ? AND number = ?",
		"ttiii", open ? NULL : outcome_names[outcome], attempt->participant,
		attempt->dry_run, attempt->visit, attempt->number);
}

/*
 * An engine that died in preflight began no session. A recording that cannot be read leaves the
 * attempt interrupted, and is tried again next time.
 */
static void consult_recording(struct attempt *attempt)
{
	struct error why;
	struct recording *recording = recording_open(attempt->recording_path, &why);

	attempt->recorded = recording;
	if (!recording && (file_exists(attempt->recording_path) || errno == EACCES))
		attempt_set_damage(attempt, &why);
	attempt->outcome = recording ? recording->outcome : OUTCOME_INTERRUPTED;
	if (recording && !recording->started && !attempt->running)
		attempt->outcome = OUTCOME_CANCELLED;
	recording_close(recording);
	if (attempt->recorded && attempt->forms_only && attempt->outcome == OUTCOME_INTERRUPTED)
		forms_visit_consult(attempt);
}

static bool has_ended(const struct attempt *attempt)
{
	return attempt->recorded && !attempt->running &&
	       !(attempt->forms_only && attempt->outcome == OUTCOME_INTERRUPTED);
}

void attempt_set_damage(struct attempt *attempt, const struct error *why)
{
	const char *cause = strstr(why->message, attempt->recording_path);

	cause = cause ? cause + strlen(attempt->recording_path) : why->message;
	cause += strspn(cause, ": ");
	TEXT_SET(attempt->damage, "%s%s", strncmp(cause, "is ", 3) == 0 ? "it " : "", cause);
	attempt->recorded = false;
}

void roster_check_recordings(struct roster *roster, bool dry_runs)
{
	ARRAY_EACH(attempt, roster->attempts) {
		struct error why;

		if (attempt->dry_run != dry_runs || attempt->outcome == OUTCOME_CANCELLED ||
		    attempt_is_usable(attempt))
			continue;
		struct recording *recording = recording_open(attempt->recording_path, &why);

		if (!recording)
			attempt_set_damage(attempt, &why);
		else if (!recording->started)
			attempt->outcome = OUTCOME_CANCELLED;
		recording_close(recording);
	}
}

/* The caller holds the engine's lock, so every unfinished attempt is dead. */
static bool settle_unfinished(struct study *study, struct error *err)
{
	sqlite3_stmt *query = database_query(
		study->ledger, err,
		"SELECT participant, dry_run, number, visit, place FROM attempts WHERE outcome IS NULL",
		"");
	bool ok = true;

	while (ok && database_row(query)) {
		struct attempt attempt = read_identity(study, query);

		consult_recording(&attempt);
		ok = !has_ended(&attempt) ||
		     study_finish_attempt(study, &attempt, attempt.outcome, err);
	}
	return database_finish(query, err) && ok;
}

static bool check_stratum(const struct study *study, const struct participant *participant,
			  struct error *err)
{
	return text_find(participant->stratum, study->strata, study->stratum_count) >= 0 ||
	       reject(err,
		      "%s is in none of the study's strata; choose one, as in `spiderlab screen %s --stratum %s`",
		      participant->id, participant->id, study->strata[0]);
}

/* A protocol that people have had goes on as it is. */
static bool check_new_protocol(struct study *study, struct error *err)
{
	const struct settings *file = study->protocol->file;
	int had;

	return ledger_count(study, "SELECT count(*) FROM attempts WHERE protocol_sha256 = ?",
			    study->protocol->sha256, &had, err) &&
	       (had || syntax_check_commas(file->path, text_skip_byte_order_mark(file->text), err));
}

/* A file that has appeared since the study was opened keeps its number. */
static bool choose_number(struct study *study, struct attempt *attempt, struct error *err)
{
	sqlite3_stmt *query = database_query(
		study->ledger, err,
		"SELECT max(number), " FIRST_PROTOCOL
		" <> ? FROM attempts WHERE participant = ? AND dry_run = ? AND visit = ?",
		"ttii", study->protocol->sha256, attempt->participant, attempt->dry_run,
		attempt->visit);

	if (database_row(query)) {
		attempt->number = sqlite3_column_int(query, 0);
		attempt->protocol_changed = sqlite3_column_int(query, 1);
	}
	do {
		attempt->number++;
		locate_recording(study, attempt);
	} while (file_exists(attempt->recording_path));
	return database_finish(query, err);
}

void study_share_attempt(const struct study *study, const struct attempt *attempt)
{
	folder_share(study->folder, recordings_folder(study, attempt).text);
}

bool attempts_insert(struct study *study, const struct attempt *attempt, int64_t place,
		     const char *protocol_sha256, struct error *err)
{
	return database_run(
		study->ledger, err,
		"INSERT INTO attempts (participant, dry_run, visit, number, arm, place, protocol_sha256, opened_at)"
		" VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		"tiiitltl", attempt->participant, attempt->dry_run, attempt->visit, attempt->number,
		attempt->arm, place, protocol_sha256, (int64_t)attempt->opened_at);
}

struct identity attempt_identity(const struct study *study, const struct attempt *attempt)
{
	struct identity identity = {
		.attempt = attempt->number,
		.dry_run = attempt->dry_run,
		.blind = study->blind,
		.speed = 1,
		.order = attempt->order,
		.visit = attempt->visit,
		.eda = { EDA_STREAM, "uS" },
		.program = PACKAGE_VERSION,
	};

	TEXT_SET(identity.participant, "%s", attempt->participant);
	TEXT_SET(identity.arm, "%s", attempt->arm);
	TEXT_SET(identity.stratum, "%s", attempt->stratum);
	TEXT_SET(identity.opened_at, "%s", calendar_stamp(attempt->opened_at).text);
	return identity;
}

static bool add_attempt(struct study *study, const struct participant *participant,
			struct attempt *attempt, struct error *err)
{
	int64_t place;

	TEXT_SET(attempt->participant, "%s", participant->id);
	attempt->eligible = participant->eligibility == ELIGIBILITY_ELIGIBLE;
	if (!attempt->dry_run && study->stratum_count) {
		if (!attempt->forms_only && !check_stratum(study, participant, err))
			return false;
		TEXT_SET(attempt->stratum, "%s", participant->stratum);
	}
	if (!choose_number(study, attempt, err) || !orders_draw(study, attempt, &place, err))
		return false;
	struct path folder = recordings_folder(study, attempt);
	bool ok = attempts_insert(study, attempt, place, study->protocol->sha256, err) &&
		  folder_make(folder.text, err) && file_sync_entry(folder.text, err);

	folder_share(study->folder, folder.text);
	return ok;
}

bool study_begin_attempt(struct study *study, const char *id, bool dry_run, struct attempt *attempt,
			 struct error *err)
{
	struct participant participant;

	*attempt = (struct attempt){ .dry_run = dry_run,
				     .visit = study->protocol->visit,
				     .forms_only = !study->protocol->phase_count,
				     .opened_at = study_now(study),
				     .running = study->protocol->phase_count };
	bool ok = ledger_begin(study, err) && check_new_protocol(study, err) &&
		  (attempt->forms_only || settle_unfinished(study, err)) &&
		  study_enrol(study, id, !dry_run, &participant, err) &&
		  add_attempt(study, &participant, attempt, err);

	return ledger_end(study, ok, err);
}

/* `recorded` is left false for an unfinished attempt. */
static struct attempt read_attempt(const struct study *study, sqlite3_stmt *row)
{
	struct attempt attempt = read_identity(study, row);
	int outcome = text_find(database_text(row, 10), outcome_names, OUTCOME_COUNT);

	attempt.outcome = MAX(outcome, OUTCOME_INTERRUPTED);
	attempt.recorded = outcome >= 0 && file_exists(attempt.recording_path);
	if (!attempt.recorded && attempt.outcome != OUTCOME_INTERRUPTED &&
	    attempt.outcome != OUTCOME_CANCELLED)
		TEXT_SET(attempt.damage, "it is missing, or you may not read it");
	attempt.serial = sqlite3_column_int64(row, 8);
	attempt.opened_at = sqlite3_column_int64(row, 9);
	attempt.protocol_changed = sqlite3_column_int(row, 5);
	attempt.replaced = sqlite3_column_int(row, 7) && !attempt_is_usable(&attempt);
	TEXT_SET(attempt.order_text, "%s", database_text(row, 11));
	TEXT_SET(attempt.arm, "%s", database_text(row, 12));
	attempt.running = sqlite3_column_int(row, 13); /* the last session, if an engine is alive */
	return attempt;
}

static bool read_rows(struct study *study, const char *id, struct roster *roster, struct error *err)
{
	sqlite3_stmt *query = database_query(
		study->ledger, err,
		"SELECT participant, attempts.dry_run, number, visit, place,"
		" place AND protocol_sha256 <> " FIRST_PROTOCOL ", " FIRST_PROTOCOL " <> ?,"
		" NOT kept AND place IN (SELECT place FROM filled), serial, opened_at, outcome, conditions, arm,"
		" serial = (SELECT max(serial) FROM attempts WHERE place <> ?)"
		" FROM attempts LEFT JOIN places USING (place)"
		" WHERE participant = ifnull(?, participant) ORDER BY serial",
		"tit", study->protocol->sha256, NO_PLACE, id);

	while (database_row(query)) {
		ARRAY_PUSH(roster->attempts, read_attempt(study, query));
		roster->protocol_changed = sqlite3_column_int(query, 6);
	}
	return database_finish(query, err);
}

/* For a study that an earlier release began, and that has been given a follow-up since. */
static void recover_date(struct study *study, struct attempt *attempt)
{
	struct error ignored;
	struct recording *recording = recording_open(attempt->recording_path, &ignored);

	if (!recording)
		return;
	attempt->opened_at = calendar_read_stamp(recording->identity.opened_at);
	recording_close(recording);
	database_run(study->ledger, &ignored, "UPDATE attempts SET opened_at = ? WHERE serial = ?",
		     "ll", (int64_t)attempt->opened_at, attempt->serial);
}

static bool keeps_its_place(const struct protocol *now, const struct planned_visit *then, int index)
{
	for (int i = 0; i < now->visit_count; i++)
		if (*then->name && strcmp(now->visits[i].name, then->name) == 0)
			return i == index;
	return index < now->visit_count && now->visits[index].has_phases == then->has_phases;
}

static bool check_visits_of(const struct study *study, const struct attempt *attempt,
			    struct error *err)
{
	struct recording *recording = recording_open(attempt->recording_path, &(struct error){ 0 });
	bool ok = true;

	for (int i = 0; ok && recording && i < recording->protocol->visit; i++)
		ok = keeps_its_place(study->protocol, &recording->protocol->visits[i], i) ||
		     reject(err,
			    "an edit of %s/" STUDY_PROTOCOL
			    " has moved or removed visit %d, which people have had, so their data would count for another visit; put it back, and add visits only after those that have been run",
			    study->folder, i + 1);
	recording_close(recording);
	return ok;
}

/* Visits are stored by number. Of each earlier protocol, the furthest recording is enough. */
static bool check_visits(struct study *study, struct error *err)
{
	sqlite3_stmt *query = database_query(
		study->ledger, err,
		"SELECT participant, dry_run, number, max(visit), place FROM attempts WHERE NOT dry_run"
		" AND outcome IS NOT 'cancelled' AND protocol_sha256 <> ? GROUP BY protocol_sha256",
		"t", study->protocol->sha256);
	bool ok = true;

	while (ok && database_row(query)) {
		struct attempt attempt = read_identity(study, query);

		if (study_is_trial(study) || attempt.visit > 1 || attempt.forms_only)
			ok = check_visits_of(study, &attempt, err);
	}
	return database_finish(query, err) && ok;
}

bool attempts_read(struct study *study, const char *id, struct roster *roster, struct error *err)
{
	if (!check_visits(study, err) || !read_rows(study, id, roster, err))
		return false;
	/* Asked after the rows are read, so that an engine which began one of them is seen. */
	roster->engine_running = study_engine_running(study);
	ARRAY_EACH(attempt, roster->attempts) {
		struct error ignored;

		attempt->running &= roster->engine_running;
		if (!attempt->opened_at && study_is_trial(study))
			recover_date(study, attempt);
		if (attempt->recorded || attempt->outcome != OUTCOME_INTERRUPTED)
			continue;
		consult_recording(attempt);
		/* This only saves opening the recording next time, so it may fail. */
		if (has_ended(attempt) && !study->read_only)
			study_finish_attempt(study, attempt, attempt->outcome, &ignored);
	}
	return true;
}
