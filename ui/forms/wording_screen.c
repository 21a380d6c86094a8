/* Chooses a questionnaire, to install its wording or to make its sheet to print. */
#include "src/base/files.h"
#include "src/forms/answer_sheet.h"
#include "src/forms/item_lines.h"
#include "src/study/study.h"
#include "ui/dialog.h"
#include "ui/forms/forms.h"
#include "ui/forms/wording_dialogue.h"
#include "ui/names.h"

#include <libgen.h>

#define NAME_COLUMNS 39

struct desk {
	struct terminal *terminal;
	const struct study *study;
	const struct instrument *instrument;
};

static void begin_page(const struct desk *desk)
{
	wording_page_begin(desk->terminal, desk->instrument, NULL);
}

static bool install_text(const struct desk *desk, const char *text, struct error *err)
{
	struct labels labels;

	labels_load(&labels, desk->study->folder, &(struct error){ 0 });
	bool ok =
		wording_dialogue_run(desk->terminal, desk->instrument, labels.language, text, err);

	labels_clear(&labels);
	return ok;
}

static bool install_file(const struct desk *desk, struct error *err)
{
	char path[PATH_MAX] = "";

	if (!dialog_path(
		    desk->terminal, "Name the file",
		    "A plain text with an item on each line. Keep it outside the study folder.",
		    path, sizeof path))
		return true;
	char *text = file_read_text(path, SETTINGS_SIZE_LIMIT, err);
	bool ok = text &&
		  (text_is_utf8(text) ||
		   reject(err, "%s is not UTF-8; save it as UTF-8 text", path)) &&
		  install_text(desk, text, err);

	free(text);
	return ok;
}

static void tell_of_sheet(const struct desk *desk, const char *path)
{
	char *whole = realpath(path, NULL), *folder = xstrdup(whole ? whole : path);
	const char *slash = strrchr(path, '/');
	char *news = xasprintf("Open %s in a browser, and print it. It is in this folder:\n\n%s",
			       slash ? slash + 1 : path, dirname(folder));

	dialog_message(desk->terminal, "Blank answer sheet", news);
	free(news);
	free(folder);
	free(whole);
}

static bool save_sheet(const struct desk *desk, struct error *err)
{
	char path[PATH_MAX];

	TEXT_SET(path, "~/%s-sheet.html", desk->instrument->name);
	if (!dialog_path(
		    desk->terminal, "Save the sheet as",
		    "~ is your home folder. Keep the sheet outside the study folder, since it may hold licensed sentences.",
		    path, sizeof path) ||
	    (file_exists(path) && !dialog_confirm(desk->terminal, "Replace the file?",
						  "A file of that name is there already.")))
		return true;
	char *page = answer_sheet_make(desk->instrument, desk->study->folder, desk->study->protocol,
				       err);
	bool ok = page && file_write_text(path, page, err);

	if (ok)
		tell_of_sheet(desk, path);
	free(page);
	return ok;
}

static void work_on(const struct desk *desk)
{
	enum {
		PASTE,
		NAME_FILE,
		SHEET
	};
	const char *const ways[] = { [PASTE] = item_lines_count(desk->instrument, false)
						       ? "Paste its items"
						       : "Type its questions, one at a time",
				     [NAME_FILE] = "Name a text file that has them",
				     [SHEET] = "Make a blank answer sheet to print" };
	struct error err;

	begin_page(desk);
	int way =
		dialog_menu(desk->terminal, desk->instrument->title, NULL, ways, COUNT_OF(ways), 0);

	if (way < 0 || (way == PASTE   ? install_text(desk, "", &err)
			: way == SHEET ? save_sheet(desk, &err)
				       : install_file(desk, &err)))
		return;
	begin_page(desk);
	dialog_message(desk->terminal, "That did not work", err.message);
}

static struct instrument *load(const struct study *study, const char *name, struct error *err)
{
	return instrument_load(study->folder, name,
			       instrument_coding(name, study->screening.coding), err);
}

static char *describe(const struct study *study, const char *name)
{
	struct error err;
	struct instrument *instrument = load(study, name, &err);
	struct wording *wording = instrument ? wording_load(instrument, &err) : NULL;
	char *line = xasprintf("%-*s %s", instrument ? NAME_COLUMNS : 0,
			       instrument ? name_form(instrument).text : name,
			       wording ? wording_state(wording, instrument).text : err.message);

	wording_free(wording);
	instrument_free(instrument);
	return line;
}

static int choose_form(const struct desk *desk, const struct instrument_names *names, int chosen)
{
	char **lines = xcalloc(names->count + 1, sizeof *lines);

	for (size_t i = 0; i < names->count; i++)
		lines[i] = describe(desk->study, names->items[i].text);
	begin_page(desk);
	chosen = dialog_menu(
		desk->terminal, "Choose a questionnaire",
		"The published sentences do not come with spiderlab. Install them from your lab's own copy, once for all your studies.",
		(const char *const *)lines, (int)names->count, chosen);
	for (size_t i = 0; i < names->count; i++)
		free(lines[i]);
	free(lines);
	return chosen;
}

void wording_screen_run(struct terminal *terminal, const struct study *study, const char *first)
{
	struct instrument_names names = instrument_list(study->folder);
	int chosen = 0;

	for (size_t i = 0; i < names.count; i++)
		if (strcmp(names.items[i].text, first) == 0)
			chosen = (int)i;
	while ((chosen = choose_form(&(struct desk){ terminal, study }, &names, chosen)) >= 0) {
		struct error err;
		struct instrument *instrument = load(study, names.items[chosen].text, &err);

		if (instrument)
			work_on(&(struct desk){ terminal, study, instrument });
		else
			dialog_message(terminal, "That did not work", err.message);
		instrument_free(instrument);
	}
	free(names.items);
}
