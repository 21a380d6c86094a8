/* The participants that an analysis is about, each reduced to what it needs. No sample is kept. */
#pragma once

#include "src/results/analysis/source.h"
#include "src/study/adverse_events.h"
#include "src/study/recorded_session.h"
#include "src/study/roster.h"

enum trace_id {
	TRACE_SCL, /* as the post hoc level */
	TRACE_SUDS,
	TRACE_COUNT
};

struct trace_kind {
	const char *name, *label;
	double per_level; /* its value at a target of 1 */
	enum figure mean, mse_per_second, mse_of_mean;
};
extern const struct trace_kind trace_kinds[TRACE_COUNT];

/* One value a second; NaN is missing. */
struct series {
	double *items;
	size_t count, capacity;
};

struct cell {
	char condition[NAME_SIZE];
	int target;
};

/* All of one participant's time under one condition and target. */
struct segment {
	struct cell cell;
	struct series traces[TRACE_COUNT];
	double figures[FIGURE_COUNT]; /* NaN where too little was measured */
	bool too_short;		      /* the session left it before enough of it had run */
	struct {
		int valid_s, scrs;
		double scl_us, live_level, scr_us;
	} totals;
};

/* One phase, in the take that counts and without its pauses. */
struct phase_data {
	int phase, seconds, rated_s;
	const char *condition;	      /* NULL outside a block */
	double figures[FIGURE_LIMIT]; /* those that a phase has; NaN where too little was measured
				       */
	double heart_left_out_percent;
};

/* How one condition's agent fared with one participant. */
struct steering_data {
	const char *condition;
	int decisions, overruled[RULE_COUNT];
	bool alarmed;
};

struct sighting {
	struct spider spider;
	double level; /* the post hoc level of its window */
};

enum reply_kind {
	REPLY_SCORE,
	REPLY_RATING,
	REPLY_OPTION, /* `answer` is its label, and `value` its place among the options from 0 */
	REPLY_BLOCK,  /* `answer` is the condition chosen, or "same" */
};

/* From a questionnaire. Its texts are the dataset's words. */
struct reply {
	enum reply_kind kind;
	const char *name, *label, *occasion, *condition, *answer;
	const char *words;	 /* for a sentence, as in "the total of the ..." */
	const char *description; /* for a data dictionary */
	const char *score;	 /* as a protocol names it, whatever its coding; "" for an item */
	bool stand_in;		 /* our own questions took the place of the published ones */
	double value;
	int count; /* of the blocks that `value` is the mean of */
};

typedef ARRAY(struct reply) reply_array;

#define DATE_SIZE sizeof "2024-12-31"

struct recorded_signal {
	bool present;
	enum stream_kind kind;
	double rate_hz; /* promised, or 0 */
};

/* One person at one visit. */
struct participant_data {
	char id[NAME_SIZE];
	int visit;		     /* from 1 */
	char arm[NAME_SIZE];	     /* "" in a study without arms */
	const char *absence;	     /* why they gave this visit nothing; otherwise NULL */
	char order[ORDER_TEXT_SIZE]; /* as in "rl,rules" */
	ARRAY(struct segment) segments;
	struct series courses[TRACE_COUNT]; /* on the protocol's clock, which stands in a pause */

	/* The rest is known only from a recording. */
	const struct protocol *protocol;
	const char *recording_path;
	char date[DATE_SIZE];
	struct recorded_signal eda, heart;
	bool blind;
	bool avoids_alarm; /* recorded by agents that do not return to a spider that brought it */
	bool current; /* recorded by agents that take steps back and carry over what they learn */
	int attempt;
	enum outcome outcome;
	const char *fault; /* from why_abandoned */
	bool restrained;   /* it was recorded with the rules that can overrule an agent */
	bool used_heart;   /* a heart rate had a share in an agent's estimate */
	double relax_suds, exposure_suds;
	bool has_heart, alarmed;
	bool typed_ceiling, rated_by_slider, rated_aloud;
	double range_us;    /* from their lowest SCL to their highest */
	bool non_responder; /* that range is too small to be rescaled */
	ARRAY(struct phase_data) phases;
	ARRAY(struct steering_data) steering;
	int deviations, invitations, invitations_answered;
	char *departures; /* its stops, pauses, overrides and deviations in words; NULL if none */
	ARRAY(struct halt) stops; /* those that took the stimulus off the screen */
	ARRAY(struct sighting) sightings;
	reply_array replies;
};

/* An attempt that was started, and is not the one analysed. */
struct omission {
	const struct attempt *attempt;
	const char *outcome, *why;
	bool readable; /* false if it is passed over whole, being damaged or still running */
	bool running;
	bool deciding; /* no other attempt takes its place */
};

/* Its texts last as long as the dataset. */
struct adverse_record {
	const char *participant, *arm;
	int visit;
	struct adverse_event event;
};

/* A stretch of the protocol's clock. */
struct span {
	int start_s, length_s;
	int block;  /* -1 outside one */
	int target; /* NO_TARGET outside a block */
	const char *scene;
};

struct timeline {
	struct span *items;
	size_t count, capacity;
	int length_s;
};

typedef ARRAY(struct protocol *) protocol_array;

struct dataset {
	struct source source;
	struct study *study; /* NULL for tables */
	struct roster roster;
	/* All that ended and can be read, analysed or not. */
	ARRAY(const struct attempt *) attempts;
	protocol_array all_protocols;		      /* of those, once for each file */
	protocol_array visit_protocols;		      /* the other visits of those files */
	ARRAY(struct adverse_record) adverse_records; /* from all of those attempts */
	json_t *adverse_asked; /* by id, the arm of everyone who was asked for any */

	bool dry_run;
	const struct protocol *protocol; /* that most ran, at its first exposure; NULL for tables */
	protocol_array protocols;	 /* of the analysed attempts */
	struct timeline timeline;
	bool has_trace[TRACE_COUNT];

	int condition_count;
	const char *conditions[MAX_CONDITIONS];
	struct design design;
	unsigned targets;	     /* a bit for each that the timeline has */
	int low_target, high_target; /* of the timeline */
	ARRAY(struct cell) cells;    /* planned or seen, by condition and then target */

	ARRAY(struct participant_data) participants;
	ARRAY(struct omission) omissions;
	/* The readable ones of those, with no more than their history, for the safety counts. */
	ARRAY(struct participant_data) unanalysed;
	reply_array questions;	  /* each that anyone answered */
	json_t *words;		  /* each text that is shared, under itself */
	json_t *instruments;	  /* by name: its title, and who was given it in each way */
	json_t *warnings;	  /* sentences about what was passed over or kept apart, as keys */
	json_t *definitions;	  /* for each item and scale, the ways that it was defined */
	char unread_columns[256]; /* of tables */

	/*
	 * With several visits, each is a dataset of its own, which borrows from this one. All list
	 * the same people in the same order: everyone who was randomised, present or absent.
	 */
	ARRAY(struct dataset) visits;
	int visit; /* of one of those; otherwise 0 */
};

/* Opens any study, which stays open until dataset_free. `command` is for its unblinding log. */
struct dataset *dataset_open(const struct source *source, const char *command, struct error *err);
/* Afterwards it may hold nobody, and then has no protocol. */
bool dataset_read(struct dataset *dataset, struct error *err);
/* Fails with the reason if it holds nobody. */
bool dataset_check_filled(const struct dataset *dataset, struct error *err);
/* All three. */
struct dataset *dataset_load(const struct source *source, const char *command, struct error *err);
/* Appends a participant's screening, if there is one. A damaged one gets a warning instead. */
void dataset_read_screening(struct dataset *dataset, const char *id, struct form_rows *rows);
/*
 * A lab can edit an instrument in mid-study. These number the ways that an item or a scale was
 * defined, from 1, so that values of different meaning are never pooled.
 */
int dataset_item_definition(struct dataset *dataset, const struct answer_row *row);
int dataset_scale_definition(struct dataset *dataset, const struct score_row *row);
void dataset_free(struct dataset *dataset);
/* Whether the participant's courses lie on the dataset's timeline. */
bool dataset_shares_timeline(const struct dataset *dataset,
			     const struct participant_data *participant);
/* Whether any condition aims at the targets. */
bool dataset_has_targets(const struct dataset *dataset);
/* The dataset of one visit, which in a one-visit study is the whole. */
const struct dataset *dataset_visit(const struct dataset *dataset, int visit);
bool dataset_plans(const struct dataset *dataset, struct cell cell);
/* The caller frees the items. */
struct timeline timeline_of(const struct protocol *protocol);

/* For a reader, as in "Q-learning (rl)". A lab's own program keeps its name. */
const char *condition_label(const char *name);
/* What the trace should read at that target. `protocol` is NULL for tables. */
double trace_goal(enum trace_id trace, const struct protocol *protocol, struct cell cell);
struct cell cell_of(const char *condition, int target);
/* The reply to that question, or NULL. */
struct reply *reply_find(const reply_array *replies, const struct reply *question);
/* NULL if they never got there. */
struct segment *participant_segment(const struct participant_data *participant, struct cell cell);
/* Both leave out the rescaled level of a non-responder. */
struct series participant_course(const struct participant_data *participant, enum trace_id trace);
double participant_figure(const struct participant_data *participant, struct cell cell,
			  enum figure figure);
/* These put one value for each participant in `values`, NaN if missing, and return it. */
double *dataset_figures(const struct dataset *dataset, struct cell cell, enum figure figure,
			double *values);
double *dataset_replies(const struct dataset *dataset, const struct reply *question,
			double *values);
/* The place of the condition's first block in their order, from 0, or -1. */
int participant_period(const struct participant_data *participant, const char *condition);
/* CAUSE_NONE stands for any cause. */
bool participant_was_stopped(const struct participant_data *participant, const char *condition,
			     enum cause cause);

/* For the readers that fill a dataset. */
bool dataset_read_tables(struct dataset *dataset, struct error *err);
/* Once their cells are listed. */
bool dataset_design_tables(struct dataset *dataset, struct error *err);
/* Sorts the participants, and lists the cells. */
void dataset_arrange(struct dataset *dataset);
/* By id and then visit, for qsort. */
int participant_compare(const void *a, const void *b);
/* Once it is arranged. It does nothing to a one-visit study. */
bool dataset_split_visits(struct dataset *study, struct error *err);
/* The one copy of that visit of the protocol, which outlives the recordings. */
struct protocol *dataset_keep_protocol(struct dataset *dataset, const struct protocol *protocol,
				       int visit, struct error *err);
bool dataset_read_study(struct dataset *dataset, struct error *err);
/* Tells the caller once, and keeps it for the notes. */
void dataset_warn(struct dataset *dataset, const char *format, ...) PRINTF_LIKE(2);
/* The fault that a session ended in, without having gone on; NULL if there was none. */
const char *why_abandoned(const struct recorded_session *session);
/*
 * Reads no file: all but SCRs, the heart and the courses. The participant's protocol must be set.
 */
void reduce_history(struct participant_data *participant, const struct recorded_session *session);
/* That, with SCRs and the heart. */
bool reduce_signals(struct participant_data *participant, const struct recorded_session *session,
		    struct error *err);
void reduce_courses(struct participant_data *participant, const struct recorded_session *session);
void reduce_phases(struct participant_data *participant, const struct recorded_session *session);
bool reduce_heart(struct participant_data *participant, const struct recorded_session *session,
		  struct error *err);
void reduce_forms(struct dataset *dataset, struct participant_data *participant,
		  const struct form_rows *forms);
/* From its participants' replies, once it has its conditions. */
void dataset_list_questions(struct dataset *dataset);
/* One copy of the text, which lasts as long as the dataset. */
const char *dataset_word(struct dataset *dataset, const char *text);
/* A bit for each. */
void dataset_set_targets(struct dataset *dataset, unsigned targets);
/* False if there are too many. */
bool dataset_add_condition(struct dataset *dataset, const char *name);
/* Gives back what a study of hundreds cannot afford to keep for each. */
void participant_trim(struct participant_data *participant);
void participant_clear(struct participant_data *participant);
struct segment *participant_open_segment(struct participant_data *participant, struct cell cell);
/* Fills the trace's figures if it has at least `needed` values. */
void segment_measure(struct segment *segment, const struct protocol *protocol, enum trace_id trace,
		     double needed);
void series_put(struct series *series, size_t index, double value);
