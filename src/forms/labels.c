#include "src/forms/labels.h"

#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/base/text.h"

#include <string.h>
#include <sys/param.h>

#define LABEL_SETTING(id, key) { key, SETTING_TEXT, LABEL_##id * sizeof(const char *) },
const struct setting label_schema[] = { LABELS(LABEL_SETTING){ 0 } };

static bool take_file(struct labels *labels, struct settings **file, const char *path,
		      struct error *err)
{
	const char *texts[LABEL_COUNT];

	if (!(*file = settings_load(path, err)) ||
	    !settings_read(*file, config_lookup(&(*file)->config, LABELS_GROUP), label_schema,
			   texts, err))
		return false;
	for (int i = 0; i < LABEL_COUNT; i++)
		if (texts[i] && *texts[i])
			labels->texts[i] = texts[i];
	config_lookup_string(&(*file)->config, "language", &labels->language);
	return true;
}

bool labels_load(struct labels *labels, const char *study_folder, struct error *err)
{
	char *ours = file_shipped("words/" WORDS_FILE);
	char *theirs = study_folder ? xasprintf("%s/" WORDS_FILE, study_folder) : NULL;

	*labels = (struct labels){ .language = "en" };
	for (int i = 0; i < LABEL_COUNT; i++)
		labels->texts[i] = label_schema[i].key;
	bool ok = take_file(labels, &labels->ours, ours, err) &&
		  (!theirs || !file_exists(theirs) ||
		   take_file(labels, &labels->theirs, theirs, err));

	free(ours);
	free(theirs);
	return ok;
}

void labels_clear(struct labels *labels)
{
	settings_free(labels->ours);
	settings_free(labels->theirs);
}

const char *labels_name(const struct labels *labels, const char *name)
{
	const config_setting_t *pairs =
		labels->theirs ? config_lookup(&labels->theirs->config, "names") : NULL;

	for (int i = 0; i < settings_length(pairs); i++) {
		const config_setting_t *pair = config_setting_get_elem(pairs, i);
		const char *ours = config_setting_get_string_elem(pair, 0),
			   *theirs = config_setting_get_string_elem(pair, 1);

		if (ours && theirs && strcmp(ours, name) == 0)
			return theirs;
	}
	return name;
}

struct phrase phrase_expand(const char *text, const char *stimulus)
{
	struct phrase phrase;

	*phrase.text = '\0';
	for (const char *hole; (hole = strstr(text, STIMULUS_PLACEHOLDER));
	     text = hole + strlen(STIMULUS_PLACEHOLDER))
		TEXT_APPEND(phrase.text, "%.*s%s", (int)(hole - text), text, stimulus);
	TEXT_APPEND(phrase.text, "%s", text);
	return phrase;
}

struct phrase phrase_of_scene(const char *const labels[LABEL_COUNT], int index, int count,
			      const char *stimulus)
{
	enum label which =
		count == 1 ? LABEL_ONLY_SCENE : MIN(LABEL_SCENE_1 + index, LABEL_SCENE_N);
	struct phrase name = phrase_expand(labels[which], stimulus);

	if (which == LABEL_SCENE_N)
		TEXT_APPEND(name.text, " %d", index + 1);
	return name;
}
