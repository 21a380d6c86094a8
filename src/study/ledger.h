/*
 * The ledger's file and its transactions.
 *
 * Some facts are in no recording: the seed, strata, totals that were keyed in, missed visits,
 * dropouts, withdrawals, exports and unblindings. So each transaction adds a random mark to the
 * ledger's history and then writes a spare copy, which shows when the ledger has been set back, and
 * can take its place. Outcomes and digests come from the recordings, and are written without a
 * transaction of this kind.
 */
#pragma once

#include "src/study/study.h"

#include <jansson.h>

enum ledger_state {
	LEDGER_SOUND,
	LEDGER_REFUSED, /* as for want of permission; only this state comes with an error */
	LEDGER_MISSING,
	LEDGER_DAMAGED,
	LEDGER_OUTDATED, /* older than its spare */
};

/* For the last three, to follow "the study index is". */
extern const char *const ledger_faults[];

bool ledger_create(const char *folder, uint64_t seed, struct error *err);
enum ledger_state ledger_open(struct study *study, struct error *err);
/* Replaces the ledger by its spare or, without one, by an empty one. Open it again afterwards. */
bool ledger_replace(struct study *study, uint64_t new_seed, bool *from_spare, struct error *err);

/*
 * Between these no other process writes. Every begin needs its end, also after a failure. They
 * nest: the outermost end commits if `ok`, and otherwise undoes it all.
 */
bool ledger_begin(struct study *study, struct error *err);
bool ledger_end(struct study *study, bool ok, struct error *err);
/* One statement as a transaction. The arguments are those of database_run. */
#define ledger_change(study, err, ...)                                                          \
	ledger_end(study,                                                                       \
		   ledger_begin(study, err) && database_run((study)->ledger, err, __VA_ARGS__), \
		   err)
/* Runs a query for one number. `text` is its parameter, or NULL. */
bool ledger_count(struct study *study, const char *sql, const char *text, int *count,
		  struct error *err);
/* The same for a column of texts, which become the keys of an object. NULL after a failure. */
json_t *ledger_list(struct study *study, const char *sql, const char *text, struct error *err);

/* A salted hash, by which an id is known again without being stored. */
struct fingerprint {
	char text[33];
};
struct fingerprint ledger_fingerprint(const struct study *study, const char *id);
