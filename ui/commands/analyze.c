#include "src/base/text.h"
#include "src/results/analysis/analysis.h"
#include "src/results/report/terms.h"
#include "ui/commands/commands.h"
#include "ui/commands/source_options.h"
#include "ui/commands/text_table.h"

#include <stdio.h>
#include <sys/param.h>

#define GUTTER 2
#define TERM_COLUMNS 19

static void print_sentences(const json_t *sentences)
{
	for (size_t i = 0; i < json_array_size(sentences); i++)
		print_wrapped(stdout, LINE_COLUMNS, "",
			      json_string_value(json_array_get(sentences, i)));
}

/* As many of a sheet's columns as fit in a line: its keys, then those from `first` to `end`. */
struct panel {
	const struct sheet *sheet;
	int widths[MAX_SHEET_COLUMNS];
	int raised;  /* the first keys, which stand on a line above the rows that share them */
	int columns; /* of the sheet, less a last one that is said once */
	int first, end;
	bool overflows; /* its one column is too wide, and is wrapped under the keys */
};

static void panel_advance(struct panel *panel)
{
	int width = 0;

	for (int i = panel->raised; i < panel->sheet->key_count; i++)
		width += GUTTER + panel->widths[i];
	panel->first = panel->end;
	do
		width += GUTTER + panel->widths[panel->end++];
	while (panel->end < panel->columns &&
	       width + GUTTER + panel->widths[panel->end] <= LINE_COLUMNS);
	panel->overflows = width > LINE_COLUMNS;
}

static bool opens_group(const struct panel *panel, const struct sheet_row *row)
{
	for (int i = 0; i < panel->raised; i++)
		if (row == panel->sheet->rows.items || strcmp(row->cells[i], row[-1].cells[i]) != 0)
			return true;
	return false;
}

static void add_group(struct text_table *table, const struct panel *panel,
		      const struct sheet_row *row)
{
	char text[4 * LINE_COLUMNS] = "";

	for (int i = 0; i < panel->raised; i++)
		if (*row->cells[i])
			TEXT_APPEND(text, "%s%s", *text ? ", " : "", row->cells[i]);
	print_wrapped(table->stream, LINE_COLUMNS, " ", text);
}

/* A remark is made once, under the row's first line. */
static void add_row(struct text_table *table, const struct panel *panel,
		    const struct sheet_row *row)
{
	int keys = panel->sheet->key_count;

	if (panel->first > keys && row->count <= panel->first)
		return;
	for (int i = panel->raised; i < panel->end; i++)
		if (i < keys || (i >= panel->first && !panel->overflows))
			text_table_add(table, "\t%s", row->cells[i]);
	text_table_add(table, "\n");
	if (panel->overflows)
		print_wrapped(table->stream, LINE_COLUMNS, "    ", row->cells[panel->first]);
	if (panel->first == keys && row->remark)
		text_table_add(table, "    not computed: %s\n", row->remark);
}

static void print_panel(const struct panel *panel)
{
	const struct sheet *sheet = panel->sheet;
	struct text_table table = { 0 };
	char alignment[MAX_SHEET_COLUMNS + 2] = "l";

	for (int i = panel->raised; i < panel->end; i++)
		if (i < sheet->key_count || i >= panel->first)
			TEXT_APPEND(alignment, "%c", sheet->is_text[i] ? 'l' : 'r');
	add_row(&table, panel, &sheet->headings);
	ARRAY_EACH(row, sheet->rows) {
		if (opens_group(panel, row))
			add_group(&table, panel, row);
		add_row(&table, panel, row);
	}
	text_table_print(&table, alignment);
}

static size_t count_lines(struct panel panel)
{
	size_t lines = 0;

	while (panel.end < panel.columns) {
		panel_advance(&panel);
		lines += 2;
		ARRAY_EACH(row, panel.sheet->rows)
			lines += 1 + panel.overflows + opens_group(&panel, row);
	}
	return lines;
}

/* Words that end every row alike, such as the test, need no column. */
static bool ends_alike(const struct sheet *sheet)
{
	int last = sheet->headings.count - 1;
	bool alike = sheet->is_text[last] && last > sheet->key_count + 1;

	ARRAY_EACH(row, sheet->rows)
		alike &= strcmp(row->cells[last], sheet->rows.items[0].cells[last]) == 0;
	return alike;
}

/* Wide keys leave room for few figures, so as many are raised as makes the sheet shortest. */
static struct panel lay_out(const struct sheet *sheet)
{
	struct panel best = { sheet, .columns = sheet->headings.count - ends_alike(sheet),
			      .end = sheet->key_count };

	for (size_t row = 0; row <= sheet->rows.count; row++) {
		char *const *cells = row ? sheet->rows.items[row - 1].cells : sheet->headings.cells;

		for (int i = 0; i < sheet->headings.count; i++)
			best.widths[i] =
				MAX(best.widths[i], text_length(cells[i], strlen(cells[i])));
	}
	for (struct panel other = best; ++other.raised < sheet->key_count;)
		if (count_lines(other) < count_lines(best))
			best = other;
	return best;
}

static void print_sheet(const struct sheet *sheet)
{
	struct panel panel = lay_out(sheet);

	printf("\n== %s\n", sheet->title);
	if (*sheet->note)
		print_wrapped(stdout, LINE_COLUMNS, "", sheet->note);
	while (panel.end < panel.columns) {
		if (panel.first)
			putchar('\n');
		panel_advance(&panel);
		print_panel(&panel);
	}
	if (panel.columns < sheet->headings.count) {
		char *ending = xasprintf("%s: %s", sheet->headings.cells[panel.columns],
					 sheet->rows.items[0].cells[panel.columns]);

		print_wrapped(stdout, LINE_COLUMNS, "  ", ending);
		free(ending);
	}
	if (sheet->marked)
		print_wrapped(stdout, LINE_COLUMNS, "  ", STAND_IN_NOTE);
}

static void print_cluster_peaks(const json_t *clusters)
{
	struct text_table table = { 0 };

	if (json_array_size(clusters) > 0)
		puts("\n== Mean peak rescaled SCL, by cluster of people (rows) and of stimuli (columns)");
	for (size_t i = 0; i < json_array_size(clusters); i++) {
		const json_t *peaks =
			json_object_get(json_array_get(clusters, i), "peak_by_cluster");

		text_table_add(&table, "\t%zu", i + 1);
		for (size_t j = 0; j < json_array_size(peaks); j++) {
			const json_t *mean = json_object_get(json_array_get(peaks, j), "mean");

			text_table_add(&table, json_is_real(mean) ? "\t%.1f" : "\t-",
				       json_real_value(mean));
		}
		text_table_add(&table, "\n");
	}
	text_table_print(&table, "r");
}

static void print_terms(const struct dataset *dataset, const json_t *results,
			const struct sheets *sheets)
{
	json_t *terms = terms_used(dataset, results, sheets, ""), *meaning;
	const char *word;

	puts("\n== " TERMS_TITLE);
	json_object_foreach(terms, word, meaning)
		print_entry(word, TERM_COLUMNS, json_string_value(meaning));
	json_decref(terms);
}

static void print_results(const struct dataset *dataset, const json_t *results, bool brief)
{
	struct sheets sheets = sheets_new(results), shown = { 0 };

	ARRAY_EACH(sheet, sheets)
		if (!brief || sheet->section <= SECTION_OUTCOMES ||
		    strcmp(sheet->list, "questionnaires") == 0)
			ARRAY_PUSH(shown, *sheet);
	print_terms(dataset, results, &shown);
	puts("\n== Notes");
	print_sentences(json_object_get(results, "notes"));
	ARRAY_EACH(sheet, shown)
		print_sheet(sheet);
	print_cluster_peaks(json_object_get(results, "clusters"));
	free(shown.items);
	sheets_free(&sheets);
}

/* One section, or with SECTION_COUNT all but the primary test, which is shown with the first. */
static void print_variant(const char *heading, const json_t *results, enum section only)
{
	int people = (int)json_integer_value(json_object_get(results, "n"));

	if (!people)
		return;

	struct sheets sheets = sheets_new(results);
	printf("\n\n%s (n = %d)\n", heading, people);
	ARRAY_EACH(sheet, sheets)
		if (only == SECTION_COUNT ? sheet->section != SECTION_PRIMARY
					  : sheet->section == only)
			print_sheet(sheet);
	sheets_free(&sheets);
}

static int count_exposures(const struct protocol *protocol)
{
	int count = 0;

	for (int i = 0; protocol && i < protocol->visit_count; i++)
		count += protocol->visits[i].has_phases;
	return count;
}

static void print_tables(const json_t *results, const struct dataset *dataset)
{
	/* The tables of each of several exposures would bury the outcomes. */
	bool brief = count_exposures(dataset->protocol) > 1;

	if (dataset->dry_run)
		puts("DRY RUNS: THESE ARE NOT REAL SESSIONS\n");
	print_sentences(json_object_get(results, "summary"));
	print_results(dataset, results, brief);
	puts("\n== Statistical analysis");
	print_sentences(json_object_get(results, "methods"));
	if (brief) {
		puts("\n== The rest");
		print_wrapped(stdout, LINE_COLUMNS, "",
			      "Each visit's signals and other forms, and any tables without the "
			      "people who had a stop or with the non-responders, are in "
			      "`spiderlab report` and in --json.");
		return;
	}
	print_variant("WITHOUT THE PEOPLE WHO HAD A STOP",
		      json_object_get(results, "without_stopped"), SECTION_COUNT);
	print_variant("WITH THE NON-RESPONDERS", json_object_get(results, "with_non_responders"),
		      SECTION_SCL);
}

static bool analyze(const struct arguments *args, struct error *err)
{
	struct progress_line line;
	struct source source = { .progress = progress_line_begin(&line, "Reading sessions") };
	struct dataset *dataset =
		arguments_source(args, &source, err) ? dataset_load(&source, "analyze", err) : NULL;

	if (!dataset)
		return false;

	json_t *results = analysis_run(dataset);
	if (arguments_flag(args, "json"))
		print_json(json_incref(results));
	else
		print_tables(results, dataset);
	json_decref(results);
	dataset_free(dataset);
	return true;
}

const struct command analyze_command = {
	.name = "analyze",
	.summary = "Compute the study's statistics",
	.details =
		"It opens with the answer to the protocol's primary comparison. Every other\n"
		"test is exploratory. A table for --scl or --suds has a row for each second and\n"
		"a column for each ID_METHOD_TARGET, such as P1_RL_3, in the order run.",
	.options = { SOURCE_OPTIONS, OPTION_JSON },
	.example = "analyze --study pilot --dry-runs",
	.run = analyze,
};
