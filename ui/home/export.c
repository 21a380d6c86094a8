#include "src/results/export/export.h"
#include "src/base/files.h"
#include "src/results/report/report.h"
#include "ui/home/actions.h"

#define EXPORTS_FOLDER "exports"
#define REPORT EXPORT_FORMAT_COUNT

struct writing {
	struct home *home;
	FILE *message;
};

static void show_progress(void *context, size_t done, size_t total)
{
	char text[64];

	TEXT_SET(text, "Reading sessions: %zu %%", total ? 100 * done / total : 100);
	home_show_busy(((struct writing *)context)->home, text);
}

static void keep_warning(void *context, const char *message)
{
	fprintf(((struct writing *)context)->message, "\n\n%s", message);
}

/* `kind` is an export's format, or REPORT. The operator has agreed to any unblinding. */
static bool write_out(struct home *home, int kind, bool dry_runs, const char *out,
		      struct error *err)
{
	char *text;
	size_t size;
	struct writing writing = { home, xopen_memstream(&text, &size) };
	struct progress progress = { show_progress, &writing, keep_warning };
	bool unblind = home->study->blind;
	struct source source = { home->folder, dry_runs, .progress = progress, .unblind = unblind };
	struct export_options options = {
		home->folder,	     out, kind, dry_runs, .unblind = unblind, .force = true,
		.progress = progress
	};

	fputs(out, writing.message);
	bool ok = kind == REPORT ? report_write(&source,
						&(struct report_options){ out, .force = true }, err)
				 : export_study(&options, err);

	fclose(writing.message);
	if (ok)
		home_tell(home, "Written", text);
	free(text);
	return ok;
}

static bool has_dry_runs(const struct roster *roster)
{
	ARRAY_EACH(attempt, roster->attempts)
		if (attempt->dry_run)
			return true;
	return false;
}

bool home_export(struct home *home, struct error *err)
{
	static const char *const items[] = {
		"CSV tables, for a spreadsheet or a statistics program",
		"A BIDS data set, the standard layout for sharing",
		"The report, which shows results by method",
		"Dry runs as CSV tables",
		"Dry runs as a BIDS data set",
		"The report of the dry runs",
	};
	int kinds = REPORT + 1;
	int chosen =
		dialog_menu(home->terminal, "Export",
			    "It goes into the study's " EXPORTS_FOLDER
			    " folder, in place of the last one of its kind.",
			    items, has_dry_runs(&home->overview.roster) ? 2 * kinds : kinds, 0);

	if (chosen < 0)
		return true;
	home_draw(home, NULL);
	if (home->study->blind &&
	    !dialog_confirm(
		    home->terminal, "Unblind?",
		    "This study is blinded, and what is written shows orders and methods. Your account and the time will be logged."))
		return true;
	int kind = chosen % kinds;
	bool dry_runs = chosen >= kinds;
	struct path folder = path_in(home->study->folder, EXPORTS_FOLDER);
	struct path out = path_in(folder.text, "%s%s", dry_runs ? "dry-runs-" : "",
				  kind == REPORT ? "report.html" : export_format_names[kind]);

	return folder_make(folder.text, err) && write_out(home, kind, dry_runs, out.text, err);
}
