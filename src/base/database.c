#include "src/base/database.h"

#include "src/base/clock.h"
#include "src/base/files.h"
#include "src/base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#define BUSY_TIMEOUT_MS 10000

static bool syncing = true;

/* Counting its memory takes a lock for every allocation, and nothing reads the count. */
__attribute__((constructor)) static void configure_sqlite(void)
{
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

void database_stop_syncing(void)
{
	syncing = false;
}

/* "disk I/O error" names no mend. SQLite keeps the cause, except that of a commit. */
const char *database_cause(sqlite3 *db)
{
	int cause = sqlite3_system_errno(db) ? sqlite3_system_errno(db) : errno;
	bool vague = sqlite3_errcode(db) == SQLITE_IOERR || sqlite3_errcode(db) == SQLITE_CANTOPEN;

	return vague && cause ? strerror(cause) : sqlite3_errmsg(db);
}

bool database_fail(sqlite3 *db, struct error *err)
{
	const char *path = sqlite3_db_filename(db, "main");

	return fail(err, "%s: %s",
		    *path ? path : "a file of an earlier format that cannot be changed now",
		    database_cause(db));
}

bool database_execute(sqlite3 *db, const char *statements, struct error *err)
{
	return sqlite3_exec(db, statements, NULL, NULL, NULL) == SQLITE_OK ||
	       database_fail(db, err);
}

bool database_end(sqlite3 *db, bool ok, struct error *err)
{
	if (ok && database_execute(db, "COMMIT", err))
		return true;
	sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
	return false;
}

bool database_check(sqlite3 *db, struct error *err)
{
	sqlite3_stmt *query = database_query(db, err, "PRAGMA quick_check(1)", "");
	bool sound = database_row(query) && strcmp(database_text(query, 0), "ok") == 0;

	return database_finish(query, err) &&
	       (sound || fail(err, "%s is damaged", sqlite3_db_filename(db, "main")));
}

static bool read_pragma(sqlite3 *db, const char *pragma, int *value, struct error *err)
{
	sqlite3_stmt *query = database_query(db, err, pragma, "");

	*value = database_row(query) ? sqlite3_column_int(query, 0) : 0;
	return database_finish(query, err);
}

static bool read_stamp(sqlite3 *db, int *application_id, int *version, struct error *err)
{
	return read_pragma(db, "PRAGMA application_id", application_id, err) &&
	       read_pragma(db, "PRAGMA user_version", version, err);
}

/* Under the write lock, so that of two processes only one makes the tables. */
static bool create_tables(sqlite3 *db, const struct database_format *format, struct error *err)
{
	char *statements = xasprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d",
				     format->schema, format->application_id, format->version);
	int application_id, version;
	bool ok = database_execute(db, "BEGIN IMMEDIATE", err) &&
		  read_stamp(db, &application_id, &version, err) &&
		  (application_id || database_execute(db, statements, err)) &&
		  database_execute(db, "COMMIT", err);

	free(statements);
	return ok;
}

/* The version is read under the write lock, so that of two processes only one migrates. */
static bool migrate(sqlite3 *db, const char *path, const struct database_format *format,
		    struct error *err)
{
	char *stamp = xasprintf("PRAGMA user_version = %d", format->version);
	int application_id, version;
	bool ok = database_execute(db, "BEGIN IMMEDIATE", err) &&
		  read_stamp(db, &application_id, &version, err);

	for (; ok && version < format->version; version++)
		ok = format->migrate(db, path, version, err);
	ok = database_end(db, ok && database_execute(db, stamp, err), err);
	free(stamp);
	return ok;
}

static sqlite3 *migrate_copy(sqlite3 *db, const struct database_format *format, struct error *err)
{
	const char *path = sqlite3_db_filename(db, "main");
	sqlite3 *copy;

	sqlite3_open_v2(":memory:", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
	sqlite3_backup *backup = sqlite3_backup_init(copy, "main", db, "main");
	bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;

	sqlite3_backup_finish(backup);
	if ((copied || database_fail(copy, err)) && migrate(copy, path, format, err) &&
	    database_execute(copy, "PRAGMA query_only = ON", err))
		return copy;
	fail(err, "cannot migrate %s: %s", path, sqlite3_errmsg(copy));
	sqlite3_close(copy);
	return NULL;
}

/* Leaving WAL fails while an engine of the earlier release has the file, whose tables must stay. */
static sqlite3 *bring_up_to_date(sqlite3 *db, const struct database_format *format,
				 struct error *err)
{
	if (!sqlite3_db_readonly(db, "main") &&
	    database_execute(db, "PRAGMA journal_mode = DELETE", err) &&
	    migrate(db, sqlite3_db_filename(db, "main"), format, err))
		return db;
	sqlite3 *copy = migrate_copy(db, format, err);

	sqlite3_close(db);
	return copy;
}

static bool check_format(sqlite3 *db, const char *path, const struct database_format *format,
			 int *version, struct error *err)
{
	int application_id;

	if (!read_stamp(db, &application_id, version, err))
		return false;
	if (application_id != format->application_id || *version < 1)
		return reject(err, "%s is not a spiderlab %s", path, format->name);
	if (*version > format->version)
		return reject(
			err,
			"%s has format version %d and this release reads up to %d; upgrade spiderlab",
			path, *version, format->version);
	return true;
}

static bool has_side_file(const char *path, const char *suffix)
{
	char *side = xasprintf("%s-%s", path, suffix);
	bool exists = file_exists(side);

	free(side);
	return exists;
}

/*
 * A crash leaves a file in WAL mode, which SQLite reads only with a -wal and a -shm beside it. In a
 * read-only folder it cannot make them, but then no writer has the file open either. So it is read
 * without locks: as it stands, or with the index of its log in memory. A hot journal would have to
 * be undone first, so that stays an error.
 */
static sqlite3 *reopen_if_archived(sqlite3 *db, const char *path)
{
	int status = sqlite3_exec(db, "PRAGMA user_version", NULL, NULL, NULL);

	if ((status != SQLITE_READONLY && status != SQLITE_CANTOPEN) ||
	    has_side_file(path, "journal") ||
	    (has_side_file(path, "wal") && has_side_file(path, "shm")))
		return db;

	sqlite3_str *text = sqlite3_str_new(NULL);
	sqlite3_str_appendall(text, "file:");
	for (const char *at = path; *at; at++)
		sqlite3_str_appendf(text, "%%%02x", (unsigned char)*at);
	sqlite3_str_appendall(text, has_side_file(path, "wal") ? "?vfs=unix-none" : "?immutable=1");

	char *uri = sqlite3_str_finish(text);
	sqlite3_close(db);
	sqlite3_open_v2(uri, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
			NULL);
	sqlite3_exec(db, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL);
	sqlite3_free(uri);
	return db;
}

/* EXTRA also syncs the folder once the journal is unlinked, which is the moment of a commit. */
sqlite3 *database_open(const char *path, const struct database_format *format,
		       enum database_mode mode, struct error *err)
{
	int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
		    (mode == DATABASE_CREATE ? SQLITE_OPEN_CREATE : 0);
	int version;
	sqlite3 *db;

	if (sqlite3_open_v2(path, &db, flags, NULL) != SQLITE_OK) {
		fail(err, "cannot open %s: %s", path, strerror(sqlite3_system_errno(db)));
		goto failed;
	}
	db = reopen_if_archived(db, path);
	sqlite3_busy_timeout(db, BUSY_TIMEOUT_MS);
	if (database_execute(
		    db, syncing ? "PRAGMA synchronous = EXTRA" : "PRAGMA synchronous = OFF", err) &&
	    (mode == DATABASE_OPEN || create_tables(db, format, err)) &&
	    check_format(db, path, format, &version, err))
		return version < format->version ? bring_up_to_date(db, format, err) : db;
failed:
	sqlite3_close(db);
	return NULL;
}

static void bind_all(sqlite3_stmt *statement, const char *types, va_list values)
{
	for (int at = 1; *types; at++, types++) {
		if (*types == 'i') {
			sqlite3_bind_int(statement, at, va_arg(values, int));
		} else if (*types == 'd') {
			sqlite3_bind_double(statement, at, va_arg(values, double));
		} else if (*types == 't') {
			sqlite3_bind_text(statement, at, va_arg(values, const char *), -1,
					  SQLITE_TRANSIENT);
		} else if (*types == 'b') {
			const void *bytes = va_arg(values, const void *);

			sqlite3_bind_blob64(statement, at, bytes, va_arg(values, size_t),
					    SQLITE_TRANSIENT);
		} else {
			int64_t value = va_arg(values, int64_t);

			if (value == NEVER_NS)
				sqlite3_bind_null(statement, at);
			else
				sqlite3_bind_int64(statement, at, value);
		}
	}
}

static sqlite3_stmt *prepare(sqlite3 *db, struct error *err, const char *sql, const char *types,
			     va_list values)
{
	sqlite3_stmt *statement;

	if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
		database_fail(db, err);
	else
		bind_all(statement, types, values);
	return statement;
}

sqlite3_stmt *database_query(sqlite3 *db, struct error *err, const char *sql, const char *types,
			     ...)
{
	va_list values;

	va_start(values, types);
	sqlite3_stmt *query = prepare(db, err, sql, types, values);
	va_end(values);
	return query;
}

bool database_run(sqlite3 *db, struct error *err, const char *sql, const char *types, ...)
{
	va_list values;

	va_start(values, types);
	sqlite3_stmt *statement = prepare(db, err, sql, types, values);
	va_end(values);
	database_row(statement);
	return database_finish(statement, err);
}

bool database_rerun(sqlite3_stmt *statement, struct error *err, const char *types, ...)
{
	va_list values;

	va_start(values, types);
	bind_all(statement, types, values);
	va_end(values);
	sqlite3_step(statement);
	return sqlite3_reset(statement) == SQLITE_OK ||
	       database_fail(sqlite3_db_handle(statement), err);
}

bool database_row(sqlite3_stmt *query)
{
	return query && sqlite3_step(query) == SQLITE_ROW;
}

bool database_finish(sqlite3_stmt *query, struct error *err)
{
	sqlite3 *db = sqlite3_db_handle(query);

	return query && (sqlite3_finalize(query) == SQLITE_OK || database_fail(db, err));
}

double database_number(sqlite3_stmt *query, int column)
{
	bool missing = sqlite3_column_type(query, column) == SQLITE_NULL;

	return missing ? NAN : sqlite3_column_double(query, column);
}

int64_t database_time(sqlite3_stmt *query, int column)
{
	bool missing = sqlite3_column_type(query, column) == SQLITE_NULL;

	return missing ? NEVER_NS : sqlite3_column_int64(query, column);
}

const char *database_text(sqlite3_stmt *query, int column)
{
	const unsigned char *text = sqlite3_column_text(query, column);

	return text ? (const char *)text : "";
}
