#include "ui/names.h"

#include "src/base/text.h"
#include "src/protocol/agent_list.h"

#include <string.h>

static const char *const method_hints[BUILT_IN_AGENT_COUNT] = {
	[BUILT_IN_rl] = "Q-learning: trial and error",
	[BUILT_IN_rules] = "fixed rules",
	[BUILT_IN_bayes] = "a model of the skin's level",
	[BUILT_IN_staircase] = "up or down by the level",
	[BUILT_IN_manual] = "the therapist chooses",
	[BUILT_IN_fixed] = "one set spider",
	[BUILT_IN_titrate] = "a therapist's rule",
	[BUILT_IN_ladder] = "a fixed list of spiders",
	[BUILT_IN_felt] = "estimates the anxiety felt",
};

struct plain_name name_title(const struct instrument *instrument)
{
	const char *title = instrument->title, *bracket = strstr(title, " (");
	struct plain_name name;

	TEXT_SET(name.text, "%.*s", (int)(bracket ? (size_t)(bracket - title) : strlen(title)),
		 title);
	*strchrnul(name.text, ',') = '\0';
	text_make_printable(name.text);
	return name;
}

struct plain_name name_form(const struct instrument *instrument)
{
	struct plain_name name;

	TEXT_SET(name.text, "%s (%s)", instrument->name, name_title(instrument).text);
	return name;
}

static struct plain_name look_up(const char *study_folder, const char *name,
				 struct plain_name (*describe)(const struct instrument *))
{
	struct error ignored;
	struct instrument *instrument = instrument_load(study_folder, name, NULL, &ignored);
	struct plain_name plain;

	TEXT_SET(plain.text, "%s", instrument ? describe(instrument).text : name);
	instrument_free(instrument);
	return plain;
}

struct plain_name name_title_in(const char *study_folder, const char *name)
{
	return look_up(study_folder, name, name_title);
}

struct plain_name name_form_in(const char *study_folder, const char *name)
{
	return look_up(study_folder, name, name_form);
}

struct plain_name name_occasion(const struct protocol *protocol, const char *occasion)
{
	struct plain_name name;

	/* A visit that is only forms has no session for them to come before or after. */
	if (protocol && !protocol->phase_count &&
	    (strcmp(occasion, "before") == 0 || strcmp(occasion, "after") == 0))
		TEXT_SET(name.text, "%s", protocol->visits[protocol->visit - 1].name);
	else if (strcmp(occasion, "staff") == 0)
		TEXT_SET(name.text, "by staff");
	else
		TEXT_SET(name.text, "%s%s", strstr(occasion, "phase_") ? "after " : "", occasion);
	text_replace(name.text, '_', ' ');
	return name;
}

const char *name_method(const char *condition)
{
	return strcmp(condition, "rl") == 0 ? "Q-learning" : condition;
}

struct plain_name name_methods(const struct protocol *protocol)
{
	struct plain_name list = { "" };

	for (int i = 0; i < protocol->condition_count; i++) {
		const struct condition *condition = &protocol->conditions[i];
		int agent = text_find(condition->name, protocol_agent_names, BUILT_IN_AGENT_COUNT);

		TEXT_APPEND(list.text, "%s%s (%s)", i ? ", " : "", condition->name,
			    condition->command || agent < 0 ? "your lab's program"
							    : method_hints[agent]);
	}
	return list;
}
