#include "src/study/ledger.h"

#include "src/base/files.h"
#include "src/study/screening.h"

#include <errno.h>
#include <inttypes.h>
#include <sha2.h>
#include <stdio.h>
#include <unistd.h>

#define NO_REVISION (-1)
#define SQLITE_HEADER_SIZE 100

struct ledger_stamp {
	uint64_t seed;
	int64_t revision;
};

#define ATTEMPTS_SCHEMA                                                                            \
	"CREATE TABLE attempts (serial INTEGER PRIMARY KEY, participant TEXT NOT NULL,"            \
	" dry_run INTEGER NOT NULL, visit INTEGER NOT NULL, number INTEGER NOT NULL,"              \
	" arm TEXT NOT NULL, place INTEGER NOT NULL, protocol_sha256 TEXT NOT NULL, outcome TEXT," \
	" digest_stamp TEXT, digest TEXT, UNIQUE (participant, dry_run, visit, number));"          \
	"CREATE VIEW filled AS SELECT * FROM attempts"                                             \
	" WHERE outcome IN ('complete', 'stopped_at_limit');"

#define HISTORY_SCHEMA                                                                       \
	"CREATE TABLE withdrawals (fingerprint TEXT PRIMARY KEY, is_real INTEGER NOT NULL);" \
	"CREATE TABLE former_ids (fingerprint TEXT NOT NULL, id TEXT NOT NULL);"             \
	"CREATE TABLE unblindings (time TEXT NOT NULL, account TEXT NOT NULL,"               \
	" command TEXT NOT NULL, dry_runs INTEGER NOT NULL);"                                \
	"CREATE TABLE pending (action TEXT NOT NULL, id TEXT NOT NULL, new_id TEXT NOT NULL);"

/* What format 3 adds. A visit of ALL_VISITS is a dropout. */
#define TRIAL_SCHEMA                                                                   \
	"ALTER TABLE attempts ADD COLUMN opened_at INTEGER NOT NULL DEFAULT 0;"        \
	"ALTER TABLE study ADD COLUMN withdrawn_screened INTEGER DEFAULT 0;"           \
	"UPDATE study SET withdrawn_screened = NULL WHERE withdrawn;"                  \
	"ALTER TABLE places ADD COLUMN kept INTEGER NOT NULL DEFAULT 0;"               \
	"CREATE TABLE absences (participant TEXT NOT NULL, dry_run INTEGER NOT NULL,"  \
	" visit INTEGER NOT NULL, reason TEXT NOT NULL, recorded_at INTEGER NOT NULL," \
	" PRIMARY KEY (participant, dry_run, visit));"

/*
 * Format 1 listed every file of an export. The inner rtrim() gives a path's folder, and || makes
 * SQLite look it up in a copy of the list, not in the rows that are being deleted.
 *
 * The history begins with a hash of the old file, so that a backup of it is known again.
 */
static bool migrate_first(sqlite3 *db, struct error *err)
{
	char hash[SHA256_DIGEST_STRING_LENGTH];
	sqlite3_int64 size = 0;
	unsigned char *image = sqlite3_serialize(db, "main", &size, 0);

	if (!image)
		return database_fail(db, err);
	SHA256Data(image + SQLITE_HEADER_SIZE, size - SQLITE_HEADER_SIZE, hash);
	sqlite3_free(image);
	return database_execute(
		       db,
		       "PRAGMA secure_delete = ON; DROP VIEW filled;"
		       "ALTER TABLE attempts RENAME TO old;" ATTEMPTS_SCHEMA HISTORY_SCHEMA
		       "INSERT INTO attempts SELECT serial, participant, dry_run, 1, number, '', place,"
		       " protocol_sha256, outcome, NULL, NULL FROM old;"
		       "DROP TABLE old;"
		       "ALTER TABLE study ADD COLUMN history TEXT NOT NULL DEFAULT '';"
		       "DELETE FROM exports WHERE path NOT LIKE '/%'"
		       " AND rtrim(rtrim(path, replace(path, '/', '')), '/') IN (SELECT path || '' FROM exports)",
		       err) &&
	       database_run(db, err, "UPDATE study SET history = substr(?, 1, 8)", "t", hash);
}

static bool migrate(sqlite3 *db, const char *path, int from, struct error *err)
{
	return from == 1 ? migrate_first(db, err)
			 : database_execute(db, TRIAL_SCHEMA, err) &&
				   screening_void_stand_ins(db, path, err);
}

static const struct database_format ledger_format = {
	.name = "study index",
	.application_id = 0x53504c47, /* "SPLG" */
	.version = 3,
	.schema = "CREATE TABLE study (seed INTEGER NOT NULL, withdrawn INTEGER NOT NULL,"
		  " history TEXT NOT NULL DEFAULT '');"
		  "CREATE TABLE participants (label TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
		  " is_real INTEGER NOT NULL, stratum TEXT NOT NULL DEFAULT '',"
		  " fsq_coding TEXT, fsq_lowest REAL, fsq_highest REAL);"
		  "CREATE TABLE places (place INTEGER PRIMARY KEY, dry_run INTEGER NOT NULL,"
		  " stratum TEXT NOT NULL, conditions TEXT NOT NULL);"
		  "CREATE TABLE exports (path TEXT PRIMARY KEY);" ATTEMPTS_SCHEMA HISTORY_SCHEMA
			  TRIAL_SCHEMA,
	.migrate = migrate,
};

const char *const ledger_faults[] = {
	[LEDGER_MISSING] = "missing",
	[LEDGER_DAMAGED] = "damaged",
	[LEDGER_OUTDATED] = "older than the rest of the study",
};

static bool read_stamp(sqlite3 *db, struct ledger_stamp *stamp, struct error *err)
{
	sqlite3_stmt *query =
		database_query(db, err, "SELECT seed, length(history) FROM study", "");

	*stamp = (struct ledger_stamp){ .revision = NO_REVISION };
	if (database_row(query))
		*stamp = (struct ledger_stamp){ sqlite3_column_int64(query, 0),
						sqlite3_column_int64(query, 1) };
	return database_finish(query, err) && stamp->revision != NO_REVISION;
}

static bool write_copy(sqlite3 *db, const char *folder, const char *name, struct error *err)
{
	sqlite3_int64 size = 0;
	unsigned char *image = sqlite3_serialize(db, "main", &size, 0);
	bool ok = image ? file_write(path_in(folder, "%s", name).text, image, size, folder, err)
			: database_fail(db, err);

	sqlite3_free(image);
	return ok;
}

/* A file that is busy, forbidden or of a later release is not damaged, and must not be replaced. */
static bool is_damaged(const char *path)
{
	struct error ignored;
	sqlite3 *db;

	sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL);
	sqlite3_stmt *query = database_query(
		db, &ignored, "SELECT * FROM pragma_application_id, pragma_user_version", "");
	bool damaged = database_row(query)
			       ? sqlite3_column_int(query, 0) != ledger_format.application_id ||
					 sqlite3_column_int(query, 1) <= ledger_format.version
			       : sqlite3_errcode(db) == SQLITE_NOTADB ||
					 sqlite3_errcode(db) == SQLITE_CORRUPT;

	sqlite3_finalize(query);
	sqlite3_close(db);
	return damaged;
}

static sqlite3 *open_file(const char *path, bool thorough, struct ledger_stamp *stamp,
			  struct error *err)
{
	sqlite3 *db = database_open(path, &ledger_format, DATABASE_OPEN, err);

	if (db && (!thorough || database_check(db, err)) && read_stamp(db, stamp, err))
		return db;
	sqlite3_close(db);
	*stamp = (struct ledger_stamp){ .revision = NO_REVISION };
	return NULL;
}

static sqlite3 *open_spare(const struct study *study, bool thorough, struct ledger_stamp *stamp)
{
	return open_file(path_in(study->folder, STUDY_SPARE_LEDGER).text, thorough, stamp,
			 &(struct error){ 0 });
}

/* A damaged spare counts as none, and is written again. */
static bool spare_is_ahead(const struct study *study, struct ledger_stamp own,
			   struct ledger_stamp *spare)
{
	if (spare->revision == NO_REVISION ||
	    (spare->revision <= own.revision && spare->seed == own.seed))
		return false;
	sqlite3_close(open_spare(study, true, spare));
	return spare->revision != NO_REVISION;
}

/* The spare may replace the ledger only if it is a later state of that very ledger. */
static bool check_superseded(struct study *study, struct error *err)
{
	int superseded;

	return database_run(study->ledger, err, "ATTACH ? AS spare", "t",
			    path_in(study->folder, STUDY_SPARE_LEDGER).text) &&
	       ledger_count(study,
			    "SELECT own.seed = other.seed AND instr(other.history, own.history) = 1"
			    " FROM main.study AS own, spare.study AS other",
			    NULL, &superseded, err) &&
	       (superseded ||
		fail(err,
		     "the study index of %s and its hidden spare copy have different histories, so neither was changed. If the whole study was copied in, or has been used with an earlier release, delete " STUDY_SPARE_LEDGER
		     ". If only " STUDY_LEDGER
		     " was put back, delete that. Then run `spiderlab repair`",
		     study->folder));
}

/* The spare is read first, since another process may change both in between. */
enum ledger_state ledger_open(struct study *study, struct error *err)
{
	struct path path = path_in(study->folder, STUDY_LEDGER);
	struct ledger_stamp spare, own;

	sqlite3_close(open_spare(study, false, &spare));
	study->ledger = open_file(path.text, true, &own, err);
	if (!study->ledger && !file_exists(path.text) && errno == ENOENT)
		return LEDGER_MISSING;
	if (!study->ledger)
		return is_damaged(path.text) ? LEDGER_DAMAGED : LEDGER_REFUSED;
	if (spare_is_ahead(study, own, &spare))
		return check_superseded(study, err) ? LEDGER_OUTDATED : LEDGER_REFUSED;
	if (!database_execute(study->ledger, "PRAGMA secure_delete = ON", err))
		return LEDGER_REFUSED;
	study->seed = own.seed;
	/* An earlier format that could not be migrated in place is in memory, and has no name. */
	study->read_only = sqlite3_db_readonly(study->ledger, "main") ||
			   !*sqlite3_db_filename(study->ledger, "main") ||
			   access(study->folder, W_OK);
	study->spare_is_behind = spare.revision < own.revision;
	return LEDGER_SOUND;
}

bool ledger_create(const char *folder, uint64_t seed, struct error *err)
{
	sqlite3 *db = database_open(path_in(folder, STUDY_LEDGER).text, &ledger_format,
				    DATABASE_CREATE, err);
	/* Of two processes that make the same study, only the first to store its seed goes on. */
	bool ok =
		db &&
		database_run(db, err, "INSERT INTO study (rowid, seed, withdrawn) VALUES (1, ?, 0)",
			     "l", (int64_t)seed) &&
		write_copy(db, folder, STUDY_SPARE_LEDGER, err);

	sqlite3_close(db);
	return ok;
}

bool ledger_replace(struct study *study, uint64_t new_seed, bool *from_spare, struct error *err)
{
	struct path path = path_in(study->folder, STUDY_LEDGER);
	sqlite3 *spare = open_spare(study, true, &(struct ledger_stamp){ 0 });

	sqlite3_close(study->ledger);
	study->ledger = NULL;
	*from_spare = spare;
	unlink(path_in(study->folder, STUDY_LEDGER "-journal").text);
	if (!spare)
		rename(path.text, path_in(study->folder, STUDY_LEDGER ".damaged").text);
	bool ok = spare ? write_copy(spare, study->folder, STUDY_LEDGER, err)
			: ledger_create(study->folder, new_seed, err);

	folder_share(study->folder, path.text);
	sqlite3_close(spare);
	return ok;
}

bool ledger_begin(struct study *study, struct error *err)
{
	if (study->transaction_depth++)
		return true;
	study->changes_before = sqlite3_total_changes64(study->ledger);
	if (study->read_only)
		return fail(err, "you may not write in %s; " STUDY_SHARING_ADVICE, study->folder);
	return database_execute(study->ledger, "BEGIN IMMEDIATE", err);
}

/* The write lock keeps an earlier copy from overtaking a later one. */
static void write_spare(struct study *study)
{
	struct error ignored; /* the next command finds the spare behind, and tries again */

	if (database_execute(study->ledger, "BEGIN IMMEDIATE", &ignored))
		write_copy(study->ledger, study->folder, STUDY_SPARE_LEDGER, &ignored);
	database_end(study->ledger, false, &ignored);
}

bool ledger_end(struct study *study, bool ok, struct error *err)
{
	if (--study->transaction_depth)
		return ok;
	bool changed = study->spare_is_behind ||
		       sqlite3_total_changes64(study->ledger) != study->changes_before;

	if (ok && changed)
		ok = database_execute(study->ledger,
				      "UPDATE study SET history = history || hex(randomblob(4))",
				      err);
	if (!database_end(study->ledger, ok, err))
		return false;
	if (changed)
		write_spare(study);
	study->spare_is_behind = false;
	return true;
}

bool ledger_count(struct study *study, const char *sql, const char *text, int *count,
		  struct error *err)
{
	sqlite3_stmt *query = database_query(study->ledger, err, sql, text ? "t" : "", text);

	*count = database_row(query) ? sqlite3_column_int(query, 0) : 0;
	return database_finish(query, err);
}

json_t *ledger_list(struct study *study, const char *sql, const char *text, struct error *err)
{
	sqlite3_stmt *query = database_query(study->ledger, err, sql, text ? "t" : "", text);
	json_t *texts = json_object();

	while (database_row(query))
		json_object_set_new_nocheck(texts, database_text(query, 0), json_true());
	if (database_finish(query, err))
		return texts;
	json_decref(texts);
	return NULL;
}

struct fingerprint ledger_fingerprint(const struct study *study, const char *id)
{
	char label[NAME_SIZE], salted[2 * NAME_SIZE], hash[SHA256_DIGEST_STRING_LENGTH];
	struct fingerprint fingerprint;

	participant_label(id, label);
	TEXT_SET(salted, "%" PRIx64 " %s", study->seed, label);
	TEXT_SET(fingerprint.text, "%s", SHA256Data((const uint8_t *)salted, strlen(salted), hash));
	return fingerprint;
}
