#include "src/forms/wording.h"

#include "src/base/files.h"
#include "src/forms/words.h"

#include <ctype.h>
#include <limits.h>
#include <sha2.h>

struct item_entry {
	const char *id, *text;
	const config_setting_t *anchors;
};

struct question_entry {
	const char *prompt;
	const config_setting_t *anchors, *items;
};

struct file_entry {
	struct wording wording;
	int version;
	const char *instrument, *coding;
	const config_setting_t *questions;
};

#define AT(member) offsetof(struct item_entry, member)
static const struct setting item_schema[] = {
	{ "id", SETTING_TEXT, AT(id), .required = true },
	{ "text", SETTING_TEXT, AT(text), .fallback_text = "" },
	{ "anchors", SETTING_LIST, AT(anchors), .min = 0, .max = MAX_ANCHORS },
	{ 0 },
};
#undef AT

#define AT(member) offsetof(struct question_entry, member)
static const struct setting question_schema[] = {
	{ "prompt", SETTING_TEXT, AT(prompt), .required = true },
	{ "anchors", SETTING_LIST, AT(anchors), .min = 0, .max = MAX_ANCHORS },
	{ "items", SETTING_LIST, AT(items), 0, MAX_ITEMS, .required = true,
	  .members = item_schema },
	{ 0 },
};
#undef AT

#define AT(member) offsetof(struct file_entry, member)
static const struct setting file_schema[] = {
	{ "version", SETTING_INTEGER, AT(version), 1, WORDING_VERSION, .required = true },
	{ "instrument", SETTING_NAME, AT(instrument), .required = true,
	  .help = "begin from \"spiderlab wording template NAME\"" },
	{ "coding", SETTING_TEXT, AT(coding), .fallback_text = "" },
	{ "language", SETTING_TEXT, AT(wording.language), .required = true },
	{ "edition", SETTING_TEXT, AT(wording.edition), .required = true },
	{ "licence", SETTING_TEXT, AT(wording.licence), .required = true },
	{ "heading", SETTING_TEXT, AT(wording.heading), .fallback_text = NULL },
	{ "questions", SETTING_LIST, AT(questions), 0, MAX_ITEMS, .required = true,
	  .members = question_schema },
	{ "labels", SETTING_GROUP, AT(wording.labels), .members = label_schema },
	{ 0 },
};
#undef AT

struct parser {
	const struct settings *file;
	const struct instrument *instrument;
	struct worded_item *items;
	struct error *err;
};

#define refuse(parser, at, ...) settings_reject((parser)->file, at, (parser)->err, __VA_ARGS__)

static bool is_empty(const char *text)
{
	return !text[strspn(text, " \t\n")];
}

static bool check_filled(struct parser *parser, const config_setting_t *group, const char *key,
			 const char *text)
{
	const config_setting_t *value = config_setting_get_member(group, key);

	return !is_empty(text) ||
	       refuse(parser, value ? value : group, "%s is empty; fill it in", key);
}

/* A wording may label more points than the cues do, but not fewer. */
static bool read_anchors(struct parser *parser, const config_setting_t *group,
			 const config_setting_t *list, const struct item *item,
			 struct anchors *anchors)
{
	if (!anchors_read(parser->file, list, anchors, parser->err))
		return false;
	if (anchors->count < item->anchors.count || !anchors_fit(anchors, item->question))
		return refuse(parser, list ? list : group, "%s has %d anchors; give %d", item->name,
			      anchors->count, item->anchors.count);
	for (int i = 0; i < anchors->count; i++)
		if (is_empty(anchors->labels[i]))
			return refuse(parser, list, "anchor %d is empty; fill it in", i + 1);
	return true;
}

static bool read_item(struct parser *parser, const config_setting_t *group,
		      const struct question *question, const struct question_entry *within)
{
	struct item_entry entry;

	if (!settings_read(parser->file, group, item_schema, &entry, parser->err))
		return false;
	const struct item *item = instrument_find_item(parser->instrument, entry.id);

	if (!item || item->question != question)
		return refuse(parser, group, "this question of %s has no item \"%s\"; remove it",
			      parser->instrument->name, entry.id);
	struct worded_item *worded = &parser->items[item - parser->instrument->items];

	if (worded->text)
		return refuse(parser, group, "item \"%s\" is here twice; keep one", entry.id);
	*worded = (struct worded_item){ .prompt = within->prompt, .text = entry.text };
	return (!*item->cue || check_filled(parser, group, "text", entry.text)) &&
	       read_anchors(parser, group, entry.anchors ? entry.anchors : within->anchors, item,
			    &worded->anchors);
}

static bool read_question(struct parser *parser, const config_setting_t *group,
			  const struct question *question)
{
	struct question_entry entry;

	if (!settings_read(parser->file, group, question_schema, &entry, parser->err) ||
	    !check_filled(parser, group, "prompt", entry.prompt))
		return false;
	for (int i = 0; i < settings_length(entry.items); i++)
		if (!read_item(parser, config_setting_get_elem(entry.items, i), question, &entry))
			return false;
	for (int i = question->first_item; i < question->first_item + question->item_count; i++)
		if (!parser->items[i].text)
			return refuse(parser, entry.items, "item \"%s\" is missing; add it",
				      parser->instrument->items[i].id);
	return true;
}

static bool check_match(struct parser *parser, const struct file_entry *entry)
{
	const struct instrument *instrument = parser->instrument;

	if (strcmp(entry->instrument, instrument->name) != 0)
		return refuse(parser, NULL, "this wording is for %s, not %s", entry->instrument,
			      instrument->name);
	if (strcmp(entry->coding, instrument->coding) != 0)
		return refuse(
			parser, config_lookup(&parser->file->config, "coding"),
			"this wording is for the coding \"%s\"; install one with coding = \"%s\"",
			entry->coding, instrument->coding);
	return settings_length(entry->questions) == instrument->question_count ||
	       refuse(parser, entry->questions,
		      "there are %d questions here, and %s has %d; begin from its template",
		      settings_length(entry->questions), instrument->name,
		      instrument->question_count);
}

static bool read_file(struct parser *parser, struct wording *wording)
{
	const config_setting_t *root = settings_root(parser->file);
	struct file_entry entry = { .wording = *wording };

	if (!settings_read(parser->file, root, file_schema, &entry, parser->err) ||
	    !check_match(parser, &entry))
		return false;
	*wording = entry.wording;
	if (!check_filled(parser, root, "language", wording->language) ||
	    !check_filled(parser, root, "edition", wording->edition) ||
	    !check_filled(parser, root, "licence", wording->licence))
		return false;
	for (int i = 0; i < parser->instrument->question_count; i++)
		if (!read_question(parser, config_setting_get_elem(entry.questions, i),
				   &parser->instrument->questions[i]))
			return false;
	return true;
}

static struct wording *wording_new(const struct instrument *instrument)
{
	struct wording *wording = xcalloc(1, sizeof *wording);

	wording->items = xcalloc(instrument->item_count, sizeof *wording->items);
	return wording;
}

bool wording_text_is_ours(const char *text, const struct item *item,
			  const struct instrument *instrument)
{
	if (!strchr(item->cue, '?'))
		return false;
	char *words = words_of(text, SIZE_MAX), *ours = words_of(item->cue, SIZE_MAX);
	bool found = strstr(words, ours) && instrument_stands_in(instrument);

	free(words);
	free(ours);
	return found;
}

/* In any place, and also in a file that was put in the folder by hand. */
static void find_our_sentences(struct wording *wording, const struct instrument *instrument)
{
	for (int i = 0; i < instrument->item_count; i++)
		for (int j = 0; j < instrument->item_count; j++)
			wording->items[i].ours |= wording_text_is_ours(
				wording->items[i].text, &instrument->items[j], instrument);
}

/* A lab may install only the form within a form. The rest is then ours, word for word. */
static void find_our_rest(struct wording *wording, const struct instrument *instrument)
{
	bool has_part = false;

	for (int i = 0; i < instrument->item_count; i++) {
		const struct item *item = &instrument->items[i];
		const struct worded_item *worded = &wording->items[i];

		if (item_is_of_part(item, instrument))
			has_part = true;
		else if (strcmp(worded->text, item->cue) != 0 ||
			 (strcmp(worded->prompt, item->question->prompt) != 0 &&
			  !question_holds_part(item->question, instrument)))
			return;
	}
	for (int i = 0; has_part && instrument_stands_in(instrument) && i < instrument->item_count;
	     i++)
		wording->items[i].ours = !item_is_of_part(&instrument->items[i], instrument);
}

struct wording *wording_read(struct settings *file, const struct instrument *instrument,
			     struct error *err)
{
	struct wording *wording = wording_new(instrument);
	struct parser parser = { file, instrument, wording->items, err };

	wording->file = file;
	if (!read_file(&parser, wording)) {
		wording_free(wording);
		return NULL;
	}
	if (!wording->heading)
		wording->heading = instrument->heading;
	find_our_rest(wording, instrument);
	find_our_sentences(wording, instrument);
	SHA256Data((const uint8_t *)file->text, strlen(file->text), wording->sha256);
	return wording;
}

struct wording *wording_of_cues(const struct instrument *instrument)
{
	struct wording *wording = wording_new(instrument);
	bool ours = instrument_stands_in(instrument);

	wording->heading = instrument->heading;
	for (int i = 0; i < instrument->item_count; i++) {
		const struct item *item = &instrument->items[i];

		wording->items[i] = (struct worded_item){ item->question->prompt, item->cue,
							  item->anchors, ours };
	}
	return wording;
}

struct wording *wording_load(const struct instrument *instrument, struct error *err)
{
	char *path = wording_path(instrument->name);
	bool installed = file_exists(path);
	struct settings *file = installed ? settings_load(path, err) : NULL;

	free(path);
	if (!installed)
		return wording_of_cues(instrument);
	return file ? wording_read(file, instrument, err) : NULL;
}

struct wording *wording_load_any_coding(const struct instrument *instrument, struct error *err)
{
	char *path = wording_path(instrument->name);
	struct settings *file = file_exists(path) ? settings_load(path, err) : NULL;
	const char *coding = NULL;

	free(path);
	if (!file || !config_lookup_string(&file->config, "coding", &coding) ||
	    !*instrument->coding) {
		settings_free(file);
		return wording_load(instrument, err);
	}
	struct instrument *recoded =
		instrument_parse(instrument->file->path, instrument->file->text, coding, err);
	struct wording *wording = recoded ? wording_read(file, recoded, err) : NULL;

	if (!recoded)
		settings_free(file);
	if (wording && wording->heading == recoded->heading)
		wording->heading = instrument->heading;
	instrument_free(recoded);
	return wording;
}

void wording_free(struct wording *wording)
{
	if (!wording)
		return;
	settings_free(wording->file);
	free(wording->items);
	free(wording);
}

bool wording_has_ours(const struct wording *wording, const struct instrument *instrument)
{
	for (int i = 0; i < instrument->item_count; i++)
		if (wording->items[i].ours)
			return true;
	return false;
}

bool wording_leaves_off(const struct wording *wording, const struct instrument *instrument,
			const struct item *item)
{
	return wording->file && wording->items[item - instrument->items].ours && item->optional &&
	       item_is_numbered(item);
}

bool wording_asks_ours(const struct wording *wording, const struct instrument *instrument)
{
	for (int i = 0; i < instrument->item_count; i++)
		if (wording->items[i].ours &&
		    !wording_leaves_off(wording, instrument, &instrument->items[i]))
			return true;
	return false;
}

static const char *topic_of(const struct item *item, const struct instrument *instrument)
{
	if (item_is_numbered(item) && !item_is_of_part(item, instrument))
		return "";
	if (item->names.count)
		return item->names.labels[0];
	return *item->cue && !item_is_numbered(item) ? item->cue : item->name;
}

void wording_hide_ours(struct wording *wording, const struct instrument *instrument)
{
	for (int i = 0; i < instrument->item_count; i++) {
		const struct item *item = &instrument->items[i];
		struct worded_item *worded = &wording->items[i];

		if (!worded->ours)
			continue;
		worded->text = topic_of(item, instrument);
		worded->prompt = "";
		if (item->question->type == QUESTION_RATING && !item_is_numbered(item))
			worded->anchors = (struct anchors){ 2, { "least", "most" } };
		else if (item->question->type != QUESTION_CHOICE)
			worded->anchors.count = 0;
	}
}

struct phrase wording_state(const struct wording *wording, const struct instrument *instrument)
{
	struct phrase state;

	if (wording->file)
		TEXT_SET(state.text, "wording: %s%s", wording->language,
			 wording_asks_ours(wording, instrument) ? ", part" : "");
	else
		TEXT_SET(state.text, "%s",
			 instrument->needs_wording	    ? "paper: no wording"
			 : instrument_stands_in(instrument) ? "our own questions"
							    : "as written");
	text_make_printable(state.text);
	return state;
}

void wording_choose_labels(const struct wording *wording, const struct labels *labels,
			   const char *chosen[LABEL_COUNT])
{
	for (int i = 0; i < LABEL_COUNT; i++)
		chosen[i] = wording->labels[i] ? wording->labels[i] : labels->texts[i];
}

bool language_is_english(const char *language)
{
	return strncasecmp(language, "english", strlen("english")) == 0 ||
	       (strncasecmp(language, "en", 2) == 0 && !isalpha((unsigned char)language[2]));
}

bool language_is_same(const char *a, const char *b)
{
	size_t length = strcspn(a, "-_");

	return (language_is_english(a) && language_is_english(b)) ||
	       (length == strcspn(b, "-_") && strncasecmp(a, b, length) == 0);
}

bool language_check_code(const char *language, struct error *err)
{
	size_t letters = 0;

	while (isalpha((unsigned char)language[letters]))
		letters++;
	return (letters >= 2 && letters <= 3 && strchr("-_", language[letters])) ||
	       reject(err,
		      "\"%.40s\" is no language code; give its two or three letters, such as en for English, de for German or fr-CA",
		      language);
}

const char *wording_stimulus(const struct wording *wording, const struct instrument *instrument,
			     const struct labels *labels, const char *stimulus)
{
	bool english = wording->file ? language_is_english(wording->language)
				     : wording_has_ours(wording, instrument);

	return english && !language_is_english(labels->language) ? stimulus
								 : labels_name(labels, stimulus);
}

struct instrument *wording_instrument(const struct settings *file, const char *study_folder,
				      struct error *err)
{
	struct file_entry entry;

	if (!settings_read(file, settings_root(file), file_schema, &entry, err))
		return NULL;
	return instrument_load(study_folder, entry.instrument, *entry.coding ? entry.coding : NULL,
			       err);
}

char *wording_folder(void)
{
	const char *chosen = getenv("SPIDERLAB_WORDING"), *config = getenv("XDG_CONFIG_HOME");
	const char *home = getenv("HOME");

	if (chosen && *chosen)
		return xstrdup(chosen);
	if (config && *config)
		return xasprintf("%s/spiderlab/wording", config);
	return xasprintf("%s/.config/spiderlab/wording", home ? home : "");
}

char *wording_path(const char *instrument)
{
	char *folder = wording_folder(), *path = xasprintf("%s/%s.cfg", folder, instrument);

	free(folder);
	return path;
}

const struct item *wording_find_placeholder(const struct wording *wording,
					    const struct instrument *instrument)
{
	for (int i = 0; i < instrument->item_count; i++) {
		const struct worded_item *worded = &wording->items[i];
		bool found = strstr(worded->prompt, STIMULUS_PLACEHOLDER) ||
			     strstr(worded->text, STIMULUS_PLACEHOLDER);

		for (int j = 0; j < worded->anchors.count; j++)
			found |= strstr(worded->anchors.labels[j], STIMULUS_PLACEHOLDER) != NULL;
		if (found && !wording_leaves_off(wording, instrument, &instrument->items[i]))
			return &instrument->items[i];
	}
	return NULL;
}

/* Single words are ours only when all of them are. An optional item may be left off. */
static bool check_published(const struct wording *wording, const struct instrument *instrument,
			    struct error *err)
{
	static const char advice[] =
		"copy the items from the published form. Ours need no installing, and their answers are always marked";
	int count = 0, same = 0;

	for (int i = 0; i < instrument->item_count; i++) {
		const struct item *item = &instrument->items[i];

		if (!item_is_numbered(item) || item->optional)
			continue;
		if (wording->items[i].ours)
			return reject(err, "%s: item %s is one of spiderlab's own questions; %s",
				      wording->file->path, item->id, advice);
		count++;
		same += strcasecmp(wording->items[i].text, item->cue) == 0;
	}
	return !count || same < count || !instrument_stands_in(instrument) ||
	       reject(err, "%s: these are spiderlab's own words; %s", wording->file->path, advice);
}

bool wording_check(const struct wording *wording, const struct instrument *instrument,
		   struct error *err)
{
	const struct item *item = wording_find_placeholder(wording, instrument);

	if (!check_published(wording, instrument, err))
		return false;
	if (!language_check_code(wording->language, err))
		return settings_reject(wording->file,
				       config_lookup(&wording->file->config, "language"), err, "%s",
				       err->message);
	return !item || language_is_english(wording->language) ||
	       reject(err,
		      "%s: in %s, " STIMULUS_PLACEHOLDER
		      " would become an English word, such as \"spider\"; write your own word in its place",
		      wording->file->path, item->name);
}

/* The installed file, if another is to take its place. */
struct replaced {
	char *text; /* or NULL */
	char language[NAME_SIZE], kept_as[PATH_MAX];
};

/* It is kept under its hash, so that no later one overwrites it. It need not be a valid file. */
static struct replaced find_replaced(const struct wording *wording,
				     const struct instrument *instrument)
{
	char *folder = wording_folder(), *path = wording_path(instrument->name),
	     hash[SHA256_HEX_SIZE];
	struct error ignored;
	struct replaced old = { file_read_text(path, SETTINGS_SIZE_LIMIT, &ignored) };

	if (old.text && strcmp(old.text, wording->file->text) != 0) {
		struct settings *file = settings_parse(path, old.text, &ignored);
		const char *language = "unknown";

		if (file)
			config_lookup_string(&file->config, "language", &language);
		TEXT_SET(old.language, "%s", language);
		text_replace(text_make_printable(old.language), '/', '-');
		SHA256Data((const uint8_t *)old.text, strlen(old.text), hash);
		TEXT_SET(old.kept_as, "%s/replaced/%s-%s-%.8s.cfg", folder, instrument->name,
			 old.language, hash);
		settings_free(file);
	}
	free(path);
	free(folder);
	return old;
}

struct phrase wording_tell_replaced(const struct wording *wording,
				    const struct instrument *instrument)
{
	struct replaced old = find_replaced(wording, instrument);
	struct phrase news = { "" };

	if (*old.kept_as)
		TEXT_SET(
			news.text,
			"This wording (%s) replaces the installed one (%s) in all your studies.%s The old file is kept as %s",
			wording->language, old.language,
			language_is_same(wording->language, old.language)
				? ""
				: " To use both languages, start spiderlab with SPIDERLAB_WORDING set to a folder for each.",
			old.kept_as);
	text_make_printable(news.text);
	free(old.text);
	return news;
}

bool wording_install(const struct wording *wording, const struct instrument *instrument,
		     struct error *err)
{
	char *path = wording_path(instrument->name);
	struct replaced old = find_replaced(wording, instrument);
	bool ok = wording_check(wording, instrument, err) &&
		  folder_make_parents(*old.kept_as ? old.kept_as : path, err) &&
		  (!*old.kept_as || file_write_text(old.kept_as, old.text, err)) &&
		  file_write_text(path, wording->file->text, err);

	free(old.text);
	free(path);
	return ok;
}
