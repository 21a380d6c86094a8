/* Screening by the FSQ. Answers go into the participant's own file, the total into the ledger. */
#pragma once

#include "src/base/progress.h"
#include "src/forms/answer_table.h"
#include "src/forms/answers.h"
#include "src/study/participants.h"

struct screening_options {
	const char *stratum; /* NULL leaves it as it is */
	bool replace;	     /* an earlier screening with other answers */
	bool preview;	     /* check and judge, but store nothing */
	json_t *remarks;     /* an array, which an import tells of odd ids and rows left out */
	struct progress progress;
};

/* `stratum` may be NULL. An unknown one enrols nobody. */
bool screening_enrol(struct study *study, const char *id, const char *stratum,
		     struct participant *participant, struct error *err);
/* `text` has one answer for each item, parted by commas or spaces; "-" is a blank. */
bool screening_key_in(struct study *study, const char *id, const char *text,
		      struct screening_options options, struct error *err);
/* For a form that was scored elsewhere. */
bool screening_key_in_total(struct study *study, const char *id, const char *text,
			    struct screening_options options, struct error *err);

/* As answer_table_read, for the study's FSQ. */
bool screening_read(const struct study *study, const char *path,
		    const char *const chosen[DOUBT_KIND_COUNT], struct answer_table *table,
		    struct error *err);
/* A fault in any row stores nothing. Rows already stored are passed over, so a sheet can grow. */
bool screening_import(struct study *study, const struct answer_table *table,
		      struct screening_options options, participant_array *participants,
		      struct error *err);

/*
 * For a form on screen, which `give` fills in and which is taken up where it was left. When it
 * replaces a screening, that one stands until `give` returns true. Our own questions never replace
 * the published form.
 */
bool screening_administer(struct study *study, struct participant *participant, bool replace,
			  bool (*give)(void *context, struct sitting *sitting, struct error *err),
			  void *context, struct error *err);

/* Takes the total from their file, if it holds a finished form. */
bool screening_restore_total(struct study *study, struct participant *participant,
			     struct error *err);

/* Whether they were screened with our own questions, or else with the published form. */
bool screening_was_ours(const struct study *study, const struct participant *participant);
bool screening_was_published(const struct study *study, const struct participant *participant);

/* A step of the ledger's migration: earlier formats hold totals from our own questions. */
bool screening_void_stand_ins(sqlite3 *ledger, const char *ledger_path, struct error *err);

/* A sentence with the decision and its ground. */
struct screening_verdict {
	char text[280];
};
struct screening_verdict screening_verdict(const struct study *study,
					   const struct participant *participant);
json_t *screening_to_json(const struct study *study, const struct participant *participant);
