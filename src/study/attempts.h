/* The ledger's rows of attempts. study.h declares how one begins and finishes. */
#pragma once

#include "src/study/roster.h"

/* Fills roster->attempts, engine_running and protocol_changed. */
bool attempts_read(struct study *study, struct roster *roster, struct error *err);
