#include "src/results/report/report.h"

#include "src/base/channel.h"
#include "src/base/files.h"
#include "src/results/analysis/analysis.h"
#include "src/results/report/page.h"
#include "src/results/report/terms.h"
#include "src/study/exports.h"

#include <strings.h>
#include <sys/param.h>
#include <time.h>

/* Every report begins so, which is how one is told from a file that must not be replaced. */
#define OPENING "<!DOCTYPE html>\n<html lang='en' data-spiderlab-report="
#define STYLE_LIMIT ((size_t)64 * 1024)

static const char *study_name(const struct page *page)
{
	const struct study *study = page->dataset->study;

	return study ? basename(study->folder) : "adaptive exposure";
}

static bool write_head(const struct page *page, struct error *err)
{
	char *path = file_shipped("report/report.css");
	char *style = file_read_text(path, STYLE_LIMIT, err);

	free(path);
	if (!style)
		return false;
	page_write(page,
		   OPENING "'%d'>\n<head><meta charset='utf-8'>\n"
			   "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
			   "<title>%sResults: %s</title>\n",
		   ANALYSIS_VERSION, page->dataset->dry_run ? "DRY RUN · " : "", study_name(page));
	if (page->out)
		fprintf(page->out, "<style>\n%s</style></head>\n<body>\n", style);
	free(style);
	return true;
}

static void write_dates(const struct page *page)
{
	char first[DATE_SIZE] = "", last[DATE_SIZE] = "", date[DATE_SIZE];
	time_t now = time(NULL);

	ARRAY_EACH(participant, page->dataset->participants) {
		TEXT_SET(date, "%s", participant->date);
		if (*date && (!*first || strcmp(date, first) < 0))
			TEXT_SET(first, "%s", date);
		if (strcmp(date, last) > 0)
			TEXT_SET(last, "%s", date);
	}
	if (strcmp(first, last) != 0)
		page_write(page, "Sessions from %s to %s · ", first, last);
	else if (*first)
		page_write(page, "Sessions on %s · ", first);
	strftime(date, sizeof date, "%F", localtime_r(&now, &(struct tm){ 0 }));
	page_write(page, "Report of %s", date);
}

/* These are among the notes too, but bear on the answer. */
static void write_warnings(const struct page *page)
{
	const char *warning;
	json_t *unused;

	if (page->dataset->protocols.count > 1)
		page_write(
			page,
			"<p class='note concern'>These results pool sessions from %d versions of the protocol.</p>\n",
			(int)page->dataset->protocols.count);
	json_object_foreach(page->dataset->warnings, warning, unused)
		page_write(page, "<p class='note concern'>%s</p>\n", warning);
}

static void write_opening(const struct page *page)
{
	if (page->dataset->dry_run)
		page_write(page, "<div class='banner'>DRY RUN · Not real sessions</div>\n");
	page_write(page, "<header><h1>Results: %s</h1>\n<p class='note'>", study_name(page));
	if (page->dataset->protocol)
		page_write(page, "Protocol “%s” · ", page->dataset->protocol->name);
	write_dates(page);
	page_write(page, "</p>\n<div class='answer'>");
	ROWS_EACH(sentence, json_object_get(page->results, "summary"))
	page_write(page, "<p>%s</p>\n", json_string_value(sentence));
	page_write(page, "</div>\n");
	draw_primary(page);
	write_warnings(page);
	page_write(page, "</header>\n");
}

static void draw_trace(const struct page *page, enum trace_id trace)
{
	draw_segments(page, trace_kinds[trace].mean);
	if (dataset_has_targets(page->dataset))
		draw_segments(page, trace_kinds[trace].mse_per_second);
	draw_courses(page, trace);
}

/* The figures of one visit's sessions. */
static void draw_visit(const struct page *page, enum section section)
{
	if (section == SECTION_SCL || section == SECTION_SUDS) {
		draw_trace(page, section == SECTION_SCL ? TRACE_SCL : TRACE_SUDS);
	} else if (section == SECTION_SCR) {
		draw_segments(page, FIGURE_SCR_RATE);
		draw_segments(page, FIGURE_SCR_AMPLITUDE);
	} else if (section == SECTION_HEART) {
		draw_heart(page);
	} else if (section == SECTION_FORMS) {
		draw_scores(page);
	}
}

static void draw_section(const struct page *page, enum section section)
{
	page_write(page, "<div class='figures'>");
	if (section == SECTION_FLOW)
		draw_flow(page);
	else if (section == SECTION_OUTCOMES)
		draw_outcomes(page);
	else if (section == SECTION_CLUSTERS)
		draw_elbow(page);
	for (size_t visit = 1; visit <= MAX(1, page->dataset->visits.count); visit++) {
		struct page part = page_of_visit(page, (int)visit);

		draw_visit(&part, section);
	}
	page_write(page, "</div>\n");
}

/* The diagram says all that the table of the flow does. */
static bool is_drawn(const struct page *page, const struct sheet *sheet)
{
	return sheet->rows.items->result ==
	       json_array_get(json_object_get(page->results, "flow"), 0);
}

static void write_sections(const struct page *page, struct sheets sheets)
{
	for (size_t i = 0; i < sheets.count;) {
		enum section section = sheets.items[i].section;

		page_open_fold(page, 2, section_titles[section]);
		draw_section(page, section);
		for (; i < sheets.count && sheets.items[i].section == section; i++)
			if (!is_drawn(page, &sheets.items[i]))
				page_sheet(page, &sheets.items[i]);
		if (section == SECTION_FLOW)
			write_deviations(page);
		if (section == SECTION_CLUSTERS)
			write_cluster_peaks(page);
		page_close_fold(page);
	}
}

static void write_terms(const struct page *page, const struct sheets *sheets)
{
	/* The participants' sections and the account of the study use these, and come later. */
	const char *later =
		page->dataset->protocol
			? "attribute, phase, relax scene, attempt, VR, SUDs, SCL, µS, level"
			: "";
	json_t *terms = terms_used(page->dataset, page->results, sheets, later), *meaning;
	const char *word;

	page_open_fold(page, 2, TERMS_TITLE);
	page_write(page, "<table class='terms' aria-label='%s'>\n", TERMS_TITLE);
	json_object_foreach(terms, word, meaning)
		page_write(page, "<tr><td class='text'>%s</td><td class='text'>%s</td></tr>\n",
			   word, json_string_value(meaning));
	page_write(page, "</table>\n");
	page_close_fold(page);
	json_decref(terms);
}

static void write_notes(const struct page *page)
{
	page_open_fold(page, 2, "Notes on reading these results");
	ROWS_EACH(note, json_object_get(page->results, "notes"))
	page_write(page, "<p>%s</p>\n", json_string_value(note));
	page_close_fold(page);
}

/* The same analysis of other people, if there is one under that key and anyone is in it. */
static void write_variant(const struct page *page, const char *key, const char *title,
			  const char *caution)
{
	const json_t *results = json_object_get(page->results, key);

	if (!json_integer_value(json_object_get(results, "n")))
		return;

	struct sheets sheets = sheets_new(results);
	page_open_fold(page, 2, title);
	page_write(page, "<p>The same analysis, with n = %g. %s</p>\n", row_number(results, "n"),
		   caution);
	ARRAY_EACH(sheet, sheets)
		page_sheet(page, sheet);
	page_close_fold(page);
	sheets_free(&sheets);
}

static bool write_page(const struct page *page, struct progress progress, struct error *err)
{
	if (!write_head(page, err))
		return false;

	struct sheets sheets = sheets_new(page->results);

	write_opening(page);
	page_write(page, "<main>\n");
	write_terms(page, &sheets);
	write_notes(page);
	write_sections(page, sheets);
	sheets_free(&sheets);
	write_variant(
		page, "without_stopped", "Without the people who had a stop",
		"Stops need not fall evenly on the methods, so leaving people out can bias the comparison.");
	write_variant(
		page, "with_non_responders", "With the non-responders",
		"Their skin hardly changed, so rescaling it stretches noise into what can look like a large effect.");
	page_open_fold(page, 2, "How the study was run");
	if (page->out)
		write_methods(page);
	page_close_fold(page);
	page_open_fold(page, 2, "Each participant");

	bool ok = write_participants(page, progress, err);
	page_close_fold(page);
	page_write(page, "</main>\n<footer>Made by %s.</footer>\n</body></html>\n", PACKAGE_STRING);
	return ok;
}

static bool may_replace(const char *path, bool force, struct error *err)
{
	const char *extension = strrchr(path, '.');

	if (extension && strcasecmp(extension, ".pdf") == 0)
		return reject(
			err,
			"the report is a web page; write it as report.html, open that in a browser, and print it to a PDF");
	if (!file_exists(path))
		return true;

	FILE *file = fopen(path, "re");
	char opening[sizeof OPENING] = "";
	bool ours = file && fread(opening, sizeof opening - 1, 1, file) == 1 &&
		    strcmp(opening, OPENING) == 0;

	if (file)
		fclose(file);
	if (!ours)
		return reject(err, "%s exists and is not a report; choose a new file for --out",
			      path);
	return force ||
	       reject(err,
		      "%s is an earlier report; choose a new file, or add --force to replace it",
		      path);
}

static bool save_page(const struct page *page, const struct report_options *options,
		      struct error *err)
{
	struct study *study = page->dataset->study;

	return may_replace(options->out, options->force, err) &&
	       folder_make_parents(options->out, err) &&
	       file_write_scratch(options->out, page->out, err) &&
	       (!study || study_note_export(study, options->out, err));
}

/* The folder is an export, so that it is replaced as safely, and a withdrawal finds it. */
static bool write_with_figures(struct page page, const struct report_options *options,
			       struct progress progress, struct error *err)
{
	page.folder = draft_open(page.dataset->study, options->figures, options->force, err);
	return page.folder && draft_close(page.folder, write_page(&page, progress, err), err);
}

static bool write_dataset(const struct dataset *dataset, const struct report_options *options,
			  struct progress progress, struct error *err)
{
	FILE *out = options->out ? file_open_scratch(options->out, err) : NULL;

	if (options->out && !out)
		return false;

	json_t *results = analysis_run(dataset);
	struct page page = { out, dataset, results, json_object() };
	bool ok = options->figures ? write_with_figures(page, options, progress, err)
				   : write_page(&page, progress, err);

	if (out) {
		ok = ok && save_page(&page, options, err);
		fclose(out);
	}
	json_decref(page.figures);
	json_decref(results);
	return ok;
}

bool report_write(const struct source *source, const struct report_options *options,
		  struct error *err)
{
	struct source reading = *source;
	struct progress drawing = source->progress;

	if (options->out && !may_replace(options->out, options->force, err))
		return false;
	reading.keep_courses = true;
	reading.progress.passes_after = drawing.passes_before = 1;

	struct dataset *dataset = dataset_load(&reading, "report", err);
	bool ok = dataset && write_dataset(dataset, options, drawing, err);

	dataset_free(dataset);
	return ok;
}
