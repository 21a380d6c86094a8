/* Everyone in a study and all their attempts, as they stand now. */
#pragma once

#include "src/study/participants.h"

#include <jansson.h>

#define REASON_SIZE 200

/* A missed visit, or a dropout. attendance.h puts these together with the attempts. */
struct absence {
	char participant[NAME_SIZE];
	bool dry_run;
	int visit;		  /* from 1, or ALL_VISITS for a dropout */
	char reason[REASON_SIZE]; /* the operator's own words */
	time_t recorded_at;
};

struct roster {
	const struct protocol *protocol; /* the study's */
	participant_array participants;
	/* In the order that they began: dry runs and cancelled ones too. */
	ARRAY(struct attempt) attempts;
	json_t *firsts; /* by id, the index of that participant's first attempt */
	ARRAY(struct absence) absences;
	int withdrawn;
	int withdrawn_screened; /* of those; -1 if an earlier release did not keep count */
	/* By condition: real participants who were given that arm, and then withdrew their data. */
	int withdrawn_from_arm[MAX_CONDITIONS];
	bool devices_simulated; /* the study's own, so that every run is a dry run */
	bool engine_running;
	bool protocol_changed; /* the study's protocol is not that of its first real session */
};

/* Real participants only. Whoever withdrew still counts as enrolled, screened and randomised. */
struct flow {
	int enrolled, screened, excluded;
	int run;      /* began a session, and did not cancel it in preflight */
	int usable;   /* of those: completed, or ended at the limit */
	int at_limit; /* of the usable */
	int stopped;  /* run, not usable, and not in session now */
	int withdrawn;
	int randomised; /* was given an arm */
	int dropped_out;
	int finished; /* has no visit left, and did not drop out */
};

/* An attempt whose engine died gets its outcome here. Clear the roster also after a failure. */
bool roster_read(struct study *study, struct roster *roster, struct error *err);
/* With only the attempts of that id, as it was enrolled. NULL is everyone. */
bool roster_read_one(struct study *study, const char *id, struct roster *roster, struct error *err);
/*
 * Opens the recording of each real attempt, or of each dry run, that is not done. One that is
 * missing or cannot be opened gets its `damage`, and one whose session never began counts as
 * cancelled.
 */
void roster_check_recordings(struct roster *roster, bool dry_runs);
/* For a recording that fails while it is read. */
void attempt_set_damage(struct attempt *attempt, const struct error *why);
void roster_clear(struct roster *roster);

/* NULL if they have none; `next` leads to the later ones. `id` is as enrolled. */
const struct attempt *roster_first_attempt(const struct roster *roster, const char *id);
struct flow roster_flow(const struct roster *roster);
/* The first that fills its place, or NULL. */
const struct attempt *roster_usable_attempt(const struct roster *roster, const char *id, int visit,
					    bool dry_run);
/* That one over all visits, or else as roster_visit_attempt chooses. */
const struct attempt *roster_deciding_attempt(const struct roster *roster, const char *id,
					      bool dry_run);
/*
 * The one whose data count, or NULL. Of those that got furthest (see enum yield), it is the first
 * usable one, or else the latest. Never a cancelled one.
 */
const struct attempt *roster_visit_attempt(const struct roster *roster, const char *id, int visit,
					   bool dry_run);

/* As in "attempt 2" or "dry run 2", with " at exposure1" if there are several visits. */
struct attempt_title {
	char text[2 * NAME_SIZE];
};
struct attempt_title attempt_title(const struct protocol *protocol, const struct attempt *attempt);

/* It fills its place in the ledger. */
static inline bool attempt_is_usable(const struct attempt *attempt)
{
	return attempt->outcome == OUTCOME_COMPLETE || attempt->outcome == OUTCOME_AT_LIMIT;
}

/* It has a recording, and was not cancelled. */
static inline bool attempt_has_data(const struct attempt *attempt)
{
	return attempt->recorded && attempt->outcome != OUTCOME_CANCELLED;
}

/*
 * The attempt of that number or, for 0, the latest with data. It is a real one unless `dry_run` is
 * set or the participant has had only dry runs. ALL_VISITS means the latest visit with data.
 */
bool study_find_attempt(struct study *study, const char *id, int visit, int number, bool dry_run,
			struct attempt *attempt, struct error *err);
