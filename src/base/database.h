/* SQLite files that carry their kind and version, with checked statements. */
#pragma once

#include "src/base/error.h"

#include <sqlite3.h>
#include <stdint.h>

struct database_format {
	const char *name; /* for messages, such as "recording" */
	int32_t application_id;
	int version;
	const char *schema; /* run once, in a new file */
	/*
	 * Takes the file at `path`, or its copy, from that version to the next, in a transaction.
	 */
	bool (*migrate)(sqlite3 *db, const char *path, int from, struct error *err);
};

enum database_mode {
	DATABASE_OPEN,
	DATABASE_CREATE
};

/*
 * Commits are synced. A file of another kind, or from a later release, is rejected. One from an
 * earlier release is migrated, whole or not at all; where it cannot be changed, a migrated copy in
 * memory is returned, which refuses writes.
 */
sqlite3 *database_open(const char *path, const struct database_format *format,
		       enum database_mode mode, struct error *err);
/* For all that this process opens from now on. Only for data that can simply be made again. */
void database_stop_syncing(void);
bool database_execute(sqlite3 *db, const char *statements, struct error *err);
/* Ends a transaction: commits it if `ok`, and otherwise undoes it. */
bool database_end(sqlite3 *db, bool ok, struct error *err);
/* Reads every page, and fails if the file is damaged. */
bool database_check(sqlite3 *db, struct error *err);
/* Why the last call on `db` failed. The second adds its path, and is always false. */
const char *database_cause(sqlite3 *db);
bool database_fail(sqlite3 *db, struct error *err);

/*
 * `types` has a letter for each parameter: i int, l int64_t, d double, t text, b a pointer then a
 * size_t. NaN, NEVER_NS and a NULL text are stored as NULL. Text and blobs are copied.
 */
sqlite3_stmt *database_query(sqlite3 *db, struct error *err, const char *sql, const char *types,
			     ...);
/* Prepares, runs and finalizes. */
bool database_run(sqlite3 *db, struct error *err, const char *sql, const char *types, ...);
/* Runs a prepared statement with new parameters. */
bool database_rerun(sqlite3_stmt *statement, struct error *err, const char *types, ...);

/* `while (database_row(query))`, then database_finish, which finalizes and tells of a failure. */
bool database_row(sqlite3_stmt *query);
bool database_finish(sqlite3_stmt *query, struct error *err);

/* NULL reads as NaN, NEVER_NS and "". */
double database_number(sqlite3_stmt *query, int column);
int64_t database_time(sqlite3_stmt *query, int column);
const char *database_text(sqlite3_stmt *query, int column);
