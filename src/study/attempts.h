/* The ledger's rows of attempts. study.h declares how one begins and finishes. */
#pragma once

#include "src/session/view.h"
#include "src/study/roster.h"

/* Fills roster->attempts, engine_running and protocol_changed. A NULL `id` is everyone. */
bool attempts_read(struct study *study, const char *id, struct roster *roster, struct error *err);
/* Adds an unfinished attempt. Its place is 0 while its recording cannot be read. */
bool attempts_insert(struct study *study, const struct attempt *attempt, int64_t place,
		     const char *protocol_sha256, struct error *err);
/*
 * What the ledger tells its recording. The devices, the speed and the seed are the caller's to add.
 */
struct identity attempt_identity(const struct study *study, const struct attempt *attempt);
