/* An HTML page being written, and the parts of the report that write to it. */
#pragma once

#include "src/results/analysis/dataset.h"
#include "src/results/export/draft.h"
#include "src/results/report/markup.h"
#include "src/results/report/sheets.h"

/* Those below COLOUR_PLAIN are the conditions', in the protocol's order. */
enum colour {
	COLOUR_FIRST,
	COLOUR_PLAIN = MAX_CONDITIONS,
	COLOUR_WARNING,
	COLOUR_COUNT,
};

#define LABEL_SIZE 512

struct page {
	FILE *out; /* NULL where only the figures are wanted */
	const struct dataset *dataset;
	const json_t *results;
	json_t *figures;      /* the names of their files, as keys */
	struct draft *folder; /* that takes those files, or NULL */
};

#define page_write(page, ...) markup_write((page)->out, __VA_ARGS__)
/* The same page, about one visit of its study. */
struct page page_of_visit(const struct page *page, int visit);
/* Text with names in it, such as "ended_early", as words. */
void page_words(const struct page *page, const char *text);
/* A part that is closed until it is clicked or printed. The title is a heading of that level. */
void page_open_fold(const struct page *page, int level, const char *title);
void page_close_fold(const struct page *page);
void page_sheet(const struct page *page, const struct sheet *sheet);
/* NULL, or a name that is no condition, is plain. */
enum colour page_colour(const struct page *page, const char *condition);
/* Returns a file name that is safe and the figure's own, and lasts as long as the page. */
const char *page_add_figure(const struct page *page, const char *name, const char *svg);

void draw_primary(const struct page *page);
void draw_flow(const struct page *page);
void draw_courses(const struct page *page, enum trace_id trace);
void draw_participant_course(const struct page *page, const struct participant_data *participant,
			     enum trace_id trace);
void draw_segments(const struct page *page, enum figure figure);
void draw_scores(const struct page *page);
void draw_outcomes(const struct page *page);
void draw_heart(const struct page *page);
void draw_elbow(const struct page *page);
void write_cluster_peaks(const struct page *page);
void draw_session(const struct page *page, const struct recorded_session *session);
/* One person's sessions side by side. */
void draw_visits(const struct page *page, const struct recorded_session *const *sessions,
		 size_t count);
bool write_participants(const struct page *page, struct progress progress, struct error *err);
void write_methods(const struct page *page);
void write_deviations(const struct page *page);

/* An order such as "rl,rules", in words. */
struct order_words {
	char text[LABEL_SIZE];
};
struct order_words describe_order(const char *order);

/* From a row of the results. NaN if it is missing. */
double row_number(const json_t *row, const char *key);
/* A loop in which `row` is each element of a JSON array in turn. */
#define ROWS_EACH(row, rows)                                                             \
	for (size_t row##_index = 0; row##_index < json_array_size(rows); row##_index++) \
		for (const json_t *(row) = json_array_get(rows, row##_index); (row); (row) = NULL)
