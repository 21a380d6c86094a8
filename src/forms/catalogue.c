/* Finds instruments by name. */
#include "src/base/files.h"
#include "src/forms/instrument.h"
#include "src/forms/primary_score.h"

#include <dirent.h>

#define FOLDER "instruments"
#define EXTENSION ".cfg"

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static bool listed(const struct instrument_names *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (strcmp(names->items[i].text, name) == 0)
			return true;
	return false;
}

/* Frees `path`. */
static void list_folder(struct instrument_names *names, char *path)
{
	DIR *folder = opendir(path);

	free(path);
	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		int length = (int)strcspn(entry->d_name, ".");
		struct instrument_name name;

		TEXT_SET(name.text, "%.*s", length, entry->d_name);
		if (length < NAME_SIZE && strcmp(entry->d_name + length, EXTENSION) == 0 &&
		    text_is_name(name.text) && !listed(names, name.text))
			ARRAY_PUSH(*names, name);
	}
	closedir(folder);
}

struct instrument_names instrument_list(const char *study_folder)
{
	struct instrument_names names = { 0 };

	if (study_folder)
		list_folder(&names, xasprintf("%s/" FOLDER, study_folder));
	list_folder(&names, file_shipped(FOLDER));
	if (names.count)
		qsort(names.items, names.count, sizeof names.items[0], compare_names);
	return names;
}

static void reject_unknown(const char *study_folder, const char *name, struct error *err)
{
	struct instrument_names names = instrument_list(study_folder);
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < names.count; i++)
		suggestion_add(&suggestion, names.items[i].text);
	reject(err,
	       "no questionnaire is named \"%s\"; %s (a lab's own goes in the study folder, as " FOLDER
	       "/NAME" EXTENSION ")",
	       name, suggestion_text(&suggestion));
	free(names.items);
}

static char *find_file(const char *study_folder, const char *name)
{
	char *relative = xasprintf(FOLDER "/%s" EXTENSION, name);
	char *path = study_folder ? xasprintf("%s/%s", study_folder, relative) : NULL;

	if (!path || !file_exists(path)) {
		free(path);
		path = file_shipped(relative);
	}
	free(relative);
	return path;
}

static struct instrument *load_file(const char *path, const char *name, const char *coding,
				    struct error *err)
{
	char *text = settings_read_file(path, err);
	struct instrument *instrument = text ? instrument_parse(path, text, coding, err) : NULL;

	free(text);
	if (!instrument || strcmp(instrument->name, name) == 0)
		return instrument;
	settings_reject(instrument->file, config_lookup(&instrument->file->config, "name"), err,
			"name is \"%s\"; make it \"%s\", as the file is called", instrument->name,
			name);
	instrument_free(instrument);
	return NULL;
}

struct instrument *instrument_load(const char *study_folder, const char *name, const char *coding,
				   struct error *err)
{
	char *path = find_file(study_folder, name);
	struct instrument *instrument = NULL;

	if (text_is_name(name) && file_exists(path))
		instrument = load_file(path, name, coding, err);
	else
		reject_unknown(study_folder, name, err);
	free(path);
	return instrument;
}

/* By its name, so that a lab's edited copy of ours does not pass for the published form. */
bool instrument_stands_in(const struct instrument *instrument)
{
	char *path = find_file(NULL, instrument->name);
	bool shipped = file_exists(path);

	free(path);
	return shipped && !instrument->staff;
}

/* Names are the file's own strings, so their address tells where one stands. */
static const config_setting_t *find_string(const config_setting_t *within, const char *string)
{
	if (config_setting_get_string(within) == string)
		return within;
	for (int i = 0; i < config_setting_length(within); i++) {
		const config_setting_t *found =
			find_string(config_setting_get_elem(within, i), string);

		if (found)
			return found;
	}
	return NULL;
}

struct check {
	const char *study_folder;
	struct instrument_names for_participant, for_staff; /* those already found sound */
};

static bool check_list(struct check *check, const struct protocol *protocol,
		       const struct form_list *list, struct error *err)
{
	bool for_staff = list == &protocol->staff_forms;
	struct instrument_names *sound = for_staff ? &check->for_staff : &check->for_participant;

	for (int i = 0; i < list->count; i++) {
		const char *name = list->names[i];

		if (listed(sound, name))
			continue;
		struct instrument *instrument =
			instrument_load(check->study_folder, name, NULL, err);
		bool ok = instrument &&
			  (!instrument->staff || for_staff ||
			   reject(err, "%s is filled in by staff; move it to staff_forms", name));

		instrument_free(instrument);
		if (!ok) {
			settings_locate(protocol->file,
					find_string(settings_root(protocol->file), name), err);
			return false;
		}
		ARRAY_PUSH(*sound, (struct instrument_name){ 0 });
		TEXT_SET(sound->items[sound->count - 1].text, "%s", name);
	}
	return true;
}

static bool check_visit(struct check *check, const struct protocol *visit, struct error *err)
{
	for (int i = 0; i < visit->phase_count; i++)
		if (!check_list(check, visit, &visit->phases[i].forms_after, err))
			return false;
	return check_list(check, visit, &visit->forms_before, err) &&
	       check_list(check, visit, &visit->forms_after, err) &&
	       check_list(check, visit, &visit->staff_forms, err);
}

bool instrument_check_protocol(const char *study_folder, const struct protocol *protocol,
			       struct error *err)
{
	struct check check = { study_folder };
	bool ok = check_visit(&check, protocol, err);

	for (int number = 1; ok && number <= protocol->visit_count; number++) {
		if (number == protocol->visit)
			continue;
		struct protocol *visit = protocol_for_visit(protocol, number, err);

		ok = visit && check_visit(&check, visit, err);
		protocol_free(visit);
	}
	free(check.for_participant.items);
	free(check.for_staff.items);
	return ok && primary_score_check(study_folder, protocol, err);
}
