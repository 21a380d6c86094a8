#include "src/base/files.h"
#include "src/forms/answer_sheet.h"
#include "src/forms/wording_lines.h"
#include "src/study/study.h"
#include "ui/commands/commands.h"
#include "ui/names.h"

#include <errno.h>
#include <unistd.h>

/* A wording file, and the instrument that it was checked against. */
struct checked {
	struct instrument *instrument;
	struct wording *wording;
};

static bool checked_open(struct checked *checked, const char *path, const char *study_folder,
			 struct error *err)
{
	struct settings *file = settings_load(path, err);

	*checked =
		(struct checked){ .instrument = file ? wording_instrument(file, study_folder, err)
						     : NULL };
	if (checked->instrument)
		checked->wording = wording_read(file, checked->instrument, err);
	else
		settings_free(file);
	return checked->wording;
}

static void checked_close(struct checked *checked)
{
	wording_free(checked->wording);
	instrument_free(checked->instrument);
}

static void print_text(const char *lead, const char *text)
{
	char *printable = text_make_printable(xstrdup(text));

	printf("%s%s", lead, printable);
	free(printable);
}

static void print_edition(const struct checked *checked)
{
	print_text("", checked->wording->language);
	print_text(", ", checked->wording->edition);
	if (wording_has_ours(checked->wording, checked->instrument))
		fputs(", in part", stdout);
	if (*checked->instrument->coding)
		printf(", coded %s", checked->instrument->coding);
	printf(", SHA-256 %s\n", checked->wording->sha256);
}

static void print_state(const char *study_folder, const char *name)
{
	char *path = wording_path(name);
	struct checked checked = { 0 };
	struct error err;

	printf("%-39s ", name_form_in(study_folder, name).text);
	if (file_exists(path) ? checked_open(&checked, path, study_folder, &err)
			      : (checked.instrument =
					 instrument_load(study_folder, name, NULL, &err)) != NULL) {
		if (checked.wording)
			print_edition(&checked);
		else
			puts(checked.instrument->needs_wording ? "none: paper entry only"
			     : instrument_stands_in(checked.instrument)
				     ? "none: spiderlab's own questions stand in"
				     : "none needed: it is given as written");
	} else {
		print_text("cannot be used: ", err.message);
		putchar('\n');
	}
	checked_close(&checked);
	free(path);
}

static bool list(const struct arguments *args)
{
	struct instrument_names names = instrument_list(arguments_study(args));
	char *folder = wording_folder();

	print_text("Wording installed in ", folder);
	puts(":");
	ARRAY_EACH(name, names)
		print_state(arguments_study(args), name->text);
	free(folder);
	free(names.items);
	return true;
}

/* In a study, the FSQ has the study's coding unless another is named. */
static struct instrument *load_instrument(const struct arguments *args, const char *name,
					  struct error *err)
{
	const char *folder = arguments_study(args), *coding = arguments_text(args, "coding");
	struct study *study = coding ? NULL : study_open_settings(folder, &(struct error){ 0 });
	struct instrument *instrument = instrument_load(
		folder, name, study ? instrument_coding(name, study->screening.coding) : coding,
		err);

	study_close(study);
	return instrument;
}

static bool write_template(const struct arguments *args, struct error *err)
{
	struct instrument *instrument = load_instrument(args, args->operands[1], err);

	if (!instrument)
		return false;
	wording_write_template(stdout, instrument);
	instrument_free(instrument);
	return true;
}

/* With --for, the file is a plain text. */
static bool open_operand(struct checked *checked, const struct arguments *args, struct error *err)
{
	const char *path = args->operands[1], *name = arguments_text(args, "for");
	struct text_report report;

	if (!name) {
		if (checked_open(checked, path, arguments_study(args), err) || !file_exists(path) ||
		    strstr(path, ".cfg"))
			return checked->wording;
		return reject(
			err, "%s (if it is a plain text with an item a line, add --for INSTRUMENT)",
			err->message);
	}
	*checked = (struct checked){ load_instrument(args, name, err) };
	char *text = checked->instrument ? file_read_text(path, SETTINGS_SIZE_LIMIT, err) : NULL;

	if (text)
		checked->wording =
			wording_from_lines(path, text, checked->instrument, &report, err);
	for (char *rest = report.remarks, *remark; checked->wording && (remark = line_take(&rest));)
		print_message("%s", remark);
	free(text);
	return checked->wording;
}

static bool check(const struct arguments *args, struct error *err)
{
	struct checked checked;
	bool ok = open_operand(&checked, args, err) &&
		  wording_check(checked.wording, checked.instrument, err);

	if (ok) {
		char *preview = wording_preview(checked.wording, checked.instrument);

		printf("%s: ", checked.instrument->name);
		print_edition(&checked);
		fputs(preview, stdout);
		free(preview);
	}
	checked_close(&checked);
	return ok;
}

static bool write_sheet(const struct arguments *args, struct error *err)
{
	const char *folder = arguments_study(args);
	struct study *study = study_exists(folder) ? study_open_settings(folder, err) : NULL;
	struct protocol *paper = study_exists(folder) ? NULL : protocol_load_default(err);
	struct instrument *instrument =
		study || paper ? load_instrument(args, args->operands[1], err) : NULL;
	char *page = instrument ? answer_sheet_make(instrument, folder,
						    study ? study->protocol : paper, err)
				: NULL;
	bool ok = page;

	if (ok)
		fputs(page, stdout);
	free(page);
	instrument_free(instrument);
	protocol_free(paper);
	study_close(study);
	return ok;
}

static bool install(const struct arguments *args, struct error *err)
{
	struct checked checked;
	char *path =
		open_operand(&checked, args, err) ? wording_path(checked.instrument->name) : NULL;
	struct phrase replaced = path ? wording_tell_replaced(checked.wording, checked.instrument)
				      : (struct phrase){ "" };
	bool replaces = path && file_exists(path),
	     ok = path && wording_install(checked.wording, checked.instrument, err);

	if (ok) {
		print_text("Installed as ", path);
		puts(replaces ? ", in place of the earlier wording" : "");
		print_edition(&checked);
		if (*replaced.text)
			puts(replaced.text);
		print_message("keep %s out of any folder that you share", args->operands[1]);
	}
	free(path);
	checked_close(&checked);
	return ok;
}

static bool uninstall(const struct arguments *args, struct error *err)
{
	const char *name = args->operands[1];
	char *path = wording_path(name);
	bool ok = (text_is_name(name) && file_exists(path)) ||
		  reject(err,
			 "no wording is installed for \"%s\"; \"spiderlab wording\" lists what is",
			 name);

	ok = ok && (unlink(path) == 0 || fail(err, "cannot remove %s: %s", path, strerror(errno)));
	free(path);
	return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
	static const struct {
		const char *name, *operand;
		bool (*run)(const struct arguments *args, struct error *err);
	} actions[] = {
		{ "template", "INSTRUMENT", write_template },
		{ "check", "FILE", check },
		{ "install", "FILE", install },
		{ "sheet", "INSTRUMENT", write_sheet },
		{ "remove", "INSTRUMENT", uninstall },
	};

	if (!args->operand_count)
		return list(args);
	struct suggestion suggestion = { .word = args->operands[0] };

	for (size_t i = 0; i < COUNT_OF(actions); i++) {
		if (strcmp(suggestion.word, actions[i].name) == 0)
			return args->operand_count == 2
				       ? actions[i].run(args, err)
				       : reject(err, "write: spiderlab wording %s %s",
						actions[i].name, actions[i].operand);
		suggestion_add(&suggestion, actions[i].name);
	}
	return reject(err, "wording cannot \"%s\"; %s", suggestion.word,
		      suggestion_text(&suggestion));
}

const struct command wording_command = {
	.name = "wording",
	.operands = "[ACTION NAME]",
	.summary = "Install a lab's licensed or translated questionnaire wording",
	.details = "Alone, it lists the questionnaires (instruments) and what is installed.\n"
		   "The actions are:\n"
		   "  template INSTRUMENT   print an empty wording file\n"
		   "  check FILE            check it, and preview each item and how it scores\n"
		   "  install FILE          check it, and use it in every study of this user\n"
		   "  sheet INSTRUMENT      print a blank answer sheet, as a web page\n"
		   "  remove INSTRUMENT     go back to spiderlab's own questions\n"
		   "The quickest way is to paste the items on the home screen.",
	.options = { { "for", "INSTRUMENT", "FILE is a plain text with its items, one a line" },
		     { "coding", "C", "of the FSQ: 1-7, 0-6 or 0-7 (default: the study's)" },
		     OPTION_STUDY },
	.example = "wording install ~/fsq.txt --for fsq",
	.run = run,
};
