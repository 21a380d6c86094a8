/* A study folder: its settings, its protocol, its ledger and its recordings. */
#pragma once

#include "src/session/records.h"

/* In the folder. An engine holds an exclusive flock on the lock file while it lives. */
#define STUDY_LOCK "engine.lock"
#define STUDY_SOCKET "engine.socket"

struct study {
	char *folder; /* absolute */
	struct protocol *protocol;
	const char *sensor, *host; /* "" until they are chosen */
	const char *token;	   /* for the VR host; "" if there is none */
	bool blind;
};

/* A NULL `protocol_path` takes the paper's protocol. */
bool study_create(const char *folder, const char *protocol_path, uint64_t seed, struct error *err);
struct study *study_open(const char *folder, struct error *err);
void study_close(struct study *study);

struct attempt {
	char participant[NAME_SIZE];
	int number; /* from 1; dry runs are counted apart */
	bool dry_run;
	struct order order;
	char recording_path[4096];
	bool eligible;	       /* screened, and not excluded */
	bool protocol_changed; /* since the study's first real session */
};

/*
 * Enrols the participant if need be and draws their order. The recording's folder then exists and
 * its file does not. The caller holds STUDY_LOCK.
 */
bool study_begin_attempt(struct study *study, const char *participant, bool dry_run,
			 struct attempt *attempt, struct error *err);
/* An attempt that is never finished takes its outcome from its recording. */
bool study_finish_attempt(struct study *study, const struct attempt *attempt, enum outcome outcome,
			  struct error *err);
