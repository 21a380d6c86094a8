/* What the two formats share: the sessions to export, and the columns that both have. */
#pragma once

#include "src/results/analysis/dataset.h"
#include "src/results/export/export.h"
#include "src/results/export/output.h"
#include "src/session/markers.h"
#include "src/study/attendance.h"

#define COLUMN_NAME_SIZE 192
#define MODE_HELP \
	"How it was put: wording (published), cues (our own questions), as_written, paper, imported or simulated"
#define OWN_QUESTIONS_HELP \
	"1 if it is from spiderlab's own questions, and cannot be compared with published scores"
#define AFTER_HELP \
	"\"after\" is the end of that visit, not of treatment: at a visit of forms only, such as an intake, it is simply that visit's forms"
#define ARM_HELP "The condition that they were randomised to; empty if they never were"
#define HEART_RATE_HELP "The live heart rate over the last 5 s; missing without a good signal"

struct job {
	const struct export_options *options;
	struct dataset *dataset;	    /* it may hold nobody */
	ARRAY(struct attribute) attributes; /* of all its protocols, once for each name */
	struct draft *draft;
};

static inline bool job_has_visits(const struct job *job)
{
	return job->dataset->study->protocol->visit_count > 1;
}

bool csv_write(const struct job *job, struct error *err);
bool bids_write(const struct job *job, struct error *err);

/* Opens each attempt in turn, telling of progress. */
bool job_each_attempt(const struct job *job,
		      bool (*visit)(void *context, const struct attempt *attempt,
				    struct recorded_session *session, struct error *err),
		      void *context, struct error *err);
bool job_analyses(const struct job *job, const struct attempt *attempt);
struct attendance job_attendance(const struct job *job, const char *id);
/* NULL in a study of one visit, and for a visit that the protocol no longer has. */
const char *job_visit_name(const struct job *job, int visit);
/* The protocols as run, and a list of any attempts that had to be passed over. */
void job_write_records(const struct job *job, const char *prefix);

/* A NULL `step` leaves the columns empty. */
void put_step(struct output *out, const struct job *job, const struct protocol *protocol,
	      const struct step *step);
/* The columns that follow `dry_run` in a table of steps. `step` may be NULL here too. */
void put_step_estimates(struct output *out, const struct protocol *protocol,
			const struct step *step);
/* The interval that ends at that beat. */
void put_beat(struct output *out, const beat_array *beats, size_t index);
void put_outcome(struct output *out, enum outcome outcome);
void put_block(struct output *out, const struct protocol *protocol, int phase);
void put_form_block(struct output *out, const struct row_key *key);
/* A participant's order, outcome, stops and mean ratings. */
void put_participant(struct output *out, const struct participant_data *participant);
void put_marker(struct output *out, struct marker marker);
void put_trigger_doubt(struct output *out, struct marker marker, bool in_doubt);
/* For a study of several visits. Neither gives a date or anyone's words. */
void put_enrolment(struct output *out, const struct participant *person,
		   const struct attendance *attendance);
void put_attended_visit(struct output *out, const struct job *job,
			const struct attendance *attendance, int visit);
void put_dry_run(struct output *out, const struct job *job);
/* For a dictionary. It gives ranges and anchors, and never an item's wording. */
json_t *describe_item(const struct item *item);
/* The caller frees it. */
char *answer_column_help(const struct job *job, const char *description, const char *occasion);
/* As in "stai6_total_after_rl". */
char *answer_column_name(char name[COLUMN_NAME_SIZE], const char *question, const char *occasion,
			 const char *condition);

/* BIDS's phenotype folder. `tables` collects all values but free text. `visit` may be NULL. */
void phenotype_add(const struct job *job, json_t *tables, const char *subject, const char *visit,
		   const struct form_rows *forms);
/* `subjects` is a JSON array of their names. */
void phenotype_write(const struct job *job, json_t *tables, const json_t *subjects);

enum physio_trace {
	PHYSIO_SCL,
	PHYSIO_SUDS,
	PHYSIO_HEART_RATE,
	PHYSIO_TRACE_COUNT
};

/* BIDS's physio files. Each writes NAME.tsv.gz and NAME.json, the first only given samples. */
bool physio_write_stream(struct draft *draft, const char *name, struct recording *recording,
			 const struct stream *stream, bool *written, struct error *err);
void physio_write_seconds(struct draft *draft, const char *name,
			  const struct recorded_session *session, enum physio_trace trace);
