#include "src/base/settings.h"

#include "src/base/clock.h"
#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/base/settings_syntax.h"
#include "src/base/text.h"

#include <string.h>
#include <sys/param.h>

static bool parse(struct settings *file, struct error *err)
{
	/* libconfig ends a comment only at a line feed, so the last line and a lone CR need one. */
	char *text = xasprintf("%s\n", text_skip_byte_order_mark(file->text));

	for (char *at = text; (at = strchr(at, '\r')); at++)
		if (at[1] != '\n')
			*at = '\n';
	bool ok = syntax_check_traps(file->path, text, err);

	if (ok) {
		syntax_make_portable(text);
		ok = config_read_string(&file->config, text) ||
		     syntax_explain(file->path, text, config_error_line(&file->config),
				    config_error_text(&file->config), err);
	}
	free(text);
	return ok;
}

struct settings *settings_parse(const char *path, const char *text, struct error *err)
{
	struct settings *file = xcalloc(1, sizeof *file);

	file->path = xstrdup(path);
	file->text = xstrdup(text);
	config_init(&file->config);
	if (parse(file, err))
		return file;
	settings_free(file);
	return NULL;
}

char *settings_read_file(const char *path, struct error *err)
{
	char *text = file_read_text(path, SETTINGS_SIZE_LIMIT, err);

	if (!text || syntax_check_commas(path, text_skip_byte_order_mark(text), err))
		return text;
	free(text);
	return NULL;
}

struct settings *settings_load(const char *path, struct error *err)
{
	char *text = settings_read_file(path, err);
	struct settings *file = text ? settings_parse(path, text, err) : NULL;

	free(text);
	return file;
}

void settings_free(struct settings *file)
{
	if (!file)
		return;
	config_destroy(&file->config);
	free(file->path);
	free(file->text);
	free(file);
}

const config_setting_t *settings_root(const struct settings *file)
{
	return config_root_setting(&file->config);
}

int settings_length(const config_setting_t *list)
{
	return list ? config_setting_length(list) : 0;
}

void settings_locate(const struct settings *file, const config_setting_t *at, struct error *err)
{
	reject(err, "%s:%d: %s", file->path, at ? MAX((int)config_setting_source_line(at), 1) : 1,
	       err->message);
}

static void store_number(const struct setting *rule, double number, void *into)
{
	if (rule->type == SETTING_BOOL)
		*(bool *)into = number != 0;
	else if (rule->type == SETTING_INTEGER)
		*(int *)into = (int)number;
	else if (rule->type == SETTING_SECONDS)
		*(int64_t *)into = clock_ns(number);
	else
		*(double *)into = number;
}

static bool read_number(const struct settings *file, const config_setting_t *value,
			const struct setting *rule, void *into, struct error *err)
{
	if (!config_setting_is_number(value))
		return settings_reject(file, value, err, "%s must be a number, without quotes",
				       rule->key);
	double number = config_setting_type(value) == CONFIG_TYPE_FLOAT
				? config_setting_get_float(value)
				: (double)config_setting_get_int64(value);

	if (!(number >= rule->min && number <= rule->max))
		return settings_reject(file, value, err, "%s is %g; make it %g to %.10g", rule->key,
				       number, rule->min, rule->max);
	if (rule->type == SETTING_INTEGER && number != floor(number))
		return settings_reject(file, value, err, "%s is %g; make it a whole number",
				       rule->key, number);
	if (rule->type == SETTING_SECONDS && clock_ns(number) % (SECOND_NS / 10))
		return settings_reject(file, value, err, "%s is %g; round it to tenths of a second",
				       rule->key, number);
	store_number(rule, number, into);
	return true;
}

static bool read_text(const struct settings *file, const config_setting_t *value,
		      const struct setting *rule, const char **into, struct error *err)
{
	if (!(*into = config_setting_get_string(value)))
		return settings_reject(file, value, err, "%s must be text in \"quotes\"",
				       rule->key);
	if (!text_is_utf8(*into))
		return settings_reject(
			file, value, err,
			"%s has a \\x escape that is not UTF-8; type the character itself",
			rule->key);
	if (rule->type == SETTING_NAME && !text_is_name(*into))
		return settings_reject(
			file, value, err,
			"%s is \"%s\"; use up to %d lower-case letters, digits and _, a letter first",
			rule->key, *into, NAME_SIZE - 1);
	return true;
}

static bool read_list(const struct settings *file, const config_setting_t *value,
		      const struct setting *rule, const config_setting_t **into, struct error *err)
{
	if (!config_setting_is_list(value) && !config_setting_is_array(value))
		return settings_reject(file, value, err, "%s must be a list; write %s = %s;",
				       rule->key, rule->key,
				       rule->members ? "( { ... }, { ... } )" : "[ ..., ... ]");
	int length = config_setting_length(value);

	if (length < rule->min || length > rule->max)
		return settings_reject(file, value, err, "%s has %d entries; give %g to %g",
				       rule->key, length, rule->min, rule->max);
	*into = value;
	return true;
}

bool settings_read_value(const struct settings *file, const config_setting_t *value,
			 const struct setting *rule, void *into, struct error *err)
{
	switch (rule->type) {
	case SETTING_BOOL:
		if (config_setting_type(value) != CONFIG_TYPE_BOOL)
			return settings_reject(file, value, err,
					       "%s must be true or false, without quotes",
					       rule->key);
		*(bool *)into = config_setting_get_bool(value);
		return true;
	case SETTING_TEXT:
	case SETTING_NAME:
		return read_text(file, value, rule, into, err);
	case SETTING_GROUP:
		return settings_read(file, value, rule->members, into, err);
	case SETTING_LIST:
		return read_list(file, value, rule, into, err);
	default:
		return read_number(file, value, rule, into, err);
	}
}

static void store_default(const struct setting *rule, void *into)
{
	if (rule->type == SETTING_GROUP) {
		for (const struct setting *member = rule->members; member->key; member++)
			store_default(member, (char *)into + member->offset);
	} else if (rule->type == SETTING_TEXT || rule->type == SETTING_NAME) {
		*(const char **)into = rule->fallback_text;
	} else if (rule->type == SETTING_LIST) {
		*(const config_setting_t **)into = NULL;
	} else {
		store_number(rule, rule->fallback, into);
	}
}

static bool check_key(const struct settings *file, const config_setting_t *value,
		      const struct setting *schema, struct error *err)
{
	struct suggestion suggestion = { .word = config_setting_name(value) };

	for (const struct setting *rule = schema; rule->key; rule++)
		if (strcmp(rule->key, suggestion.word) == 0)
			return true;
	for (const struct setting *rule = schema; rule->key; rule++)
		suggestion_add(&suggestion, rule->key);
	return settings_reject(file, value, err, "unknown key \"%s\"; %s", suggestion.word,
			       suggestion_text(&suggestion));
}

bool settings_read(const struct settings *file, const config_setting_t *group,
		   const struct setting *schema, void *into, struct error *err)
{
	if (group && !config_setting_is_group(group))
		return settings_reject(file, group, err,
				       "a group belongs here; write { %s = ...; }", schema->key);
	for (int i = 0; i < settings_length(group); i++)
		if (!check_key(file, config_setting_get_elem(group, i), schema, err))
			return false;

	for (const struct setting *rule = schema; rule->key; rule++) {
		const config_setting_t *value =
			group ? config_setting_get_member(group, rule->key) : NULL;
		void *field = (char *)into + rule->offset;

		if (!value && rule->required)
			return settings_reject(file, group, err, "%s is missing; add it%s%s",
					       rule->key, rule->help ? ": " : "",
					       rule->help ? rule->help : "");
		if (!value)
			store_default(rule, field);
		else if (!settings_read_value(file, value, rule, field, err))
			return false;
	}
	return true;
}
