/*
 * The little that a study's overview needs from each recording. The ledger keeps them for as
 * long as the file is unchanged, so that opening a large study opens no recording.
 */
#pragma once

#include "src/study/roster.h"
#include "src/study/wellbeing.h"

#include <jansson.h>

struct digest {
	enum {
		DIGEST_NONE,
		DIGEST_STALE,
		DIGEST_KNOWN,
		DIGEST_UNREADABLE
	} state;
	bool fresh; /* from the recording, and to be kept in the ledger */
	int open_forms, open_staff_forms;
	int deviations;		 /* with preflight overrides */
	json_t *administrations; /* a count for each instrument */
	json_t *own_questions;	 /* the names of the forms in which any were answered */
	json_t *wellbeing;	 /* the words of each concern about the participant, by topic */
	struct fsq_reference fsq_reference;
	char stamp[160]; /* what it was made from: that reference, and the file's size and time */
};

/* One for each of the roster's attempts, from the ledger alone. */
struct digest *digests_recall(struct study *study, const struct roster *roster);
/* Reads at least one stale digest, and more until the deadline. False if none was stale. */
bool digests_refresh(struct study *study, const struct roster *roster, struct digest *digests,
		     int64_t deadline_ns);
void digests_free(struct digest *digests, size_t count);
/* Appends "sickness, fear" for those topics that are keys of `concerns`, as in a digest. */
void digest_list_topics(const json_t *concerns, char *text, size_t size);
