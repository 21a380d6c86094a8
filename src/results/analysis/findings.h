/* What the parts of the analysis share: the dataset, and the lists of results they add to. */
#pragma once

#include "src/results/analysis/comparison.h"

struct findings {
	const struct dataset *study;
	const struct dataset *dataset; /* the visit in hand */
	size_t n;		       /* of its participants */
	json_t *lists;
	double *a; /* room for a value a participant */
	struct comparison primary;
};

struct label {
	char text[320];
};

#define SENTENCE(list, ...) json_array_append_new(list, json_sprintf(__VA_ARGS__))

/*
 * Gives the row its visit, and labels for its conditions. Takes the reference, and lends it back.
 */
json_t *findings_add(struct findings *findings, const char *list, json_t *row);
json_t *row_with_summary(json_t *row, const double *values, size_t count);
/* That, and the interval of the mean. */
json_t *row_with_interval(json_t *row, const double *values, size_t count);
void row_set_number(json_t *row, const char *key, double number);
json_t *row_from_test(const struct test *test);
/* What the comparison is about, its test, and who is missing from it. */
json_t *row_from_comparison(const struct comparison *comparison, const struct observations *seen,
			    const struct test *test);
/* The same for two of its groups. */
json_t *row_from_pair(const struct comparison *comparison, const struct observations *seen,
		      int first, int second);
/* For a test that is no comparison's own. */
void row_name_test(json_t *row, const char *kind, const char *contrast);
void row_add_missing(json_t *row, const struct participant_data *participant, const char *why);
/* Gives each row its `p_holm`, from its two-sided p. A primary test stands alone. */
void rows_correct(json_t *rows);

/*
 * Adds an exploratory test, unless the primary one has made it. With three groups, each pair too.
 */
void findings_compare(struct findings *findings, const struct comparison *comparison);

/* With several visits, gives the row that one. */
json_t *row_with_visit(json_t *row, const struct protocol *protocol, int visit);

/* labels.c */
struct label group_label(const struct comparison *comparison, int group);
const char *variable_label(const struct variable *variable);
/* As in "Follow up", from "follow_up". */
struct label label_of_name(const char *name);
/* What comes before that item in a list such as "a, b and c". */
const char *joint(size_t index, size_t count);
/* As "FSQ" is. */
bool label_is_initials(const char *label);
struct label visit_label(const struct protocol *protocol, int visit);
struct label occasion_label(const char *occasion);

void find_primary(struct findings *findings);
void find_in_signals(struct findings *findings);
void find_in_phases(struct findings *findings);
void find_in_replies(struct findings *findings);
void find_outcomes(struct findings *findings);
void find_clusters(struct findings *findings);

/* These add to the whole of the results. */
json_t *list_questionnaires(const struct dataset *study);
void find_safety(const struct dataset *study, json_t *results);
void find_adverse_events(const struct dataset *study, json_t *results);
void find_flow(const struct dataset *study, json_t *results);
void write_summary(const struct dataset *study, json_t *results);
void write_notes(const struct dataset *study, json_t *results);
