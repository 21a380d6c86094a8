#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/protocol/schema.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sha2.h>
#include <sys/param.h>
#include <sys/stat.h>

#define GOAL_BELOW_ALARM 10
#define SHIPPED_FOLDER "protocols/"

#define AGENT_NAME(name, description) #name,
const char *const protocol_agent_names[] = { BUILT_IN_AGENTS(AGENT_NAME) };

/* For the line of an error; NULL if the setting was left out. */
static const config_setting_t *draft_find(const struct draft *draft, const char *path)
{
	return config_lookup(&draft->protocol.file->config, path);
}

/* `names` has room for the list, whose length the schema has bounded. */
static bool read_distinct_names(const struct draft *draft, const config_setting_t *list,
				const char **names, int *count, struct error *err)
{
	const struct settings *file = draft->protocol.file;
	const struct setting rule = { .key = "an entry", .type = SETTING_NAME };

	for (*count = 0; *count < settings_length(list); ++*count) {
		const config_setting_t *entry = config_setting_get_elem(list, *count);

		if (!settings_read_value(file, entry, &rule, &names[*count], err))
			return false;
		if (text_find(names[*count], names, *count) >= 0)
			return settings_reject(file, entry, err,
					       "\"%s\" is in %s twice; remove one", names[*count],
					       config_setting_name(list));
	}
	return true;
}

bool draft_read_forms(const struct draft *draft, const config_setting_t *list,
		      struct form_list *forms, struct error *err)
{
	return read_distinct_names(draft, list, forms->names, &forms->count, err);
}

/*
 * Everything that `conditions` may name. The lab's programs come first, so that a study keeps its
 * own program when a later release has a built-in agent of that name.
 */
struct agents {
	int count;
	const char *names[BUILT_IN_AGENT_COUNT + MAX_CONDITIONS];
	struct condition items[BUILT_IN_AGENT_COUNT + MAX_CONDITIONS];
};

static void add_agent(struct agents *agents, struct condition agent)
{
	agents->names[agents->count] = agent.name;
	agents->items[agents->count++] = agent;
}

static bool read_agents(const struct draft *draft, struct agents *agents, struct error *err)
{
	const struct settings *file = draft->protocol.file;

	for (int i = 0; i < settings_length(draft->programs); i++) {
		const config_setting_t *group = config_setting_get_elem(draft->programs, i);
		struct condition program;

		if (!settings_read(file, group, program_schema, &program, err))
			return false;
		if (text_find(program.name, agents->names, agents->count) >= 0 ||
		    strcmp(program.name, "calibration") == 0)
			return settings_reject(file, group, err,
					       "the name \"%s\" is taken; choose another",
					       program.name);
		if (program.deadline_ns >= draft->protocol.window_ns)
			return settings_reject(
				file, group, err,
				"deadline_s is %g; make it shorter than window_s (%g)",
				clock_seconds(program.deadline_ns),
				clock_seconds(draft->protocol.window_ns));
		add_agent(agents, program);
	}
	for (int i = 0; i < BUILT_IN_AGENT_COUNT; i++)
		add_agent(agents, (struct condition){ .name = protocol_agent_names[i] });
	return true;
}

static bool read_conditions(struct draft *draft, struct error *err)
{
	struct protocol *protocol = &draft->protocol;
	const char *names[MAX_CONDITIONS] = { "rl", "rules" };
	struct agents agents = { 0 };

	protocol->condition_count = 2;
	if (!read_agents(draft, &agents, err) ||
	    (draft->conditions && !read_distinct_names(draft, draft->conditions, names,
						       &protocol->condition_count, err)))
		return false;
	for (int i = 0; i < protocol->condition_count; i++) {
		int found = text_find(names[i], agents.names, agents.count);
		struct suggestion suggestion = { .word = names[i] };

		if (found >= 0) {
			protocol->conditions[i] = agents.items[found];
			continue;
		}
		for (int j = 0; j < agents.count; j++)
			suggestion_add(&suggestion, agents.names[j]);
		return settings_reject(protocol->file, draft->conditions, err,
				       "unknown condition \"%s\"; %s", names[i],
				       suggestion_text(&suggestion));
	}
	return true;
}

static bool check_agreement(struct draft *draft, struct error *err)
{
	struct protocol *protocol = &draft->protocol;
	const config_setting_t *window = draft_find(draft, "window_s");

	if (protocol->window_ns > protocol->step_ns && window)
		return settings_reject(protocol->file, window, err,
				       "window_s is %g; make it no longer than step_s (%g)",
				       clock_seconds(protocol->window_ns),
				       clock_seconds(protocol->step_ns));
	if (protocol->window_ns > protocol->step_ns)
		protocol->window_ns = protocol->step_ns;
	if (protocol->invite_ns >= protocol->step_ns)
		return settings_reject(protocol->file, draft_find(draft, "invite_s"), err,
				       "invite_s is %g; make it shorter than step_s (%g)",
				       clock_seconds(protocol->invite_ns),
				       clock_seconds(protocol->step_ns));
	if (protocol->scale.ceiling_us <= protocol->scale.min_span_us)
		return settings_reject(protocol->file, draft_find(draft, "scale"), err,
				       "ceiling_us is %g; make it more than min_span_us (%g)",
				       protocol->scale.ceiling_us, protocol->scale.min_span_us);
	if (protocol->signal.min_us >= protocol->signal.max_us)
		return settings_reject(protocol->file, draft_find(draft, "signal"), err,
				       "no value would be valid; make max_us more than min_us");
	/* Otherwise a frightened person's signal would turn invalid short of the stop. */
	if (protocol->scale.ceiling_us > protocol->signal.max_us)
		return settings_reject(
			protocol->file, draft_find(draft, "scale"), err,
			"ceiling_us is %g, but a signal over %g is invalid; lower it, or raise signal.max_us",
			protocol->scale.ceiling_us, protocol->signal.max_us);
	return strcmp(protocol->stimulus, "relax") != 0 ||
	       settings_reject(protocol->file, draft_find(draft, "stimulus"), err,
			       "\"relax\" is the calm scene; give the stimulus another name");
}

static bool read_draft(struct draft *draft, struct error *err)
{
	struct protocol *protocol = &draft->protocol;

	return settings_read(protocol->file, settings_root(protocol->file), protocol_schema, draft,
			     err) &&
	       check_agreement(draft, err) && read_conditions(draft, err) &&
	       draft_read_stimulus(draft, err) && draft_read_visits(draft, err) &&
	       draft_read_design(draft, err);
}

static struct protocol *from_settings(struct settings *file, int visit, struct error *err)
{
	struct draft draft = { .protocol.file = file, .protocol.visit = visit };

	if (!file || !read_draft(&draft, err)) {
		settings_free(file);
		return NULL;
	}
	struct protocol *protocol = xcalloc(1, sizeof *protocol);

	*protocol = draft.protocol;
	SHA256Data((const uint8_t *)file->text, strlen(file->text), protocol->sha256);
	return protocol;
}

static int is_protocol_file(const struct dirent *entry)
{
	return fnmatch("*.cfg", entry->d_name, FNM_PERIOD) == 0;
}

/* The caller frees the path. Without one, the names that there are go on the end of `err`. */
static char *find_shipped(const char *name, struct error *err)
{
	char *folder = file_shipped(SHIPPED_FOLDER), *found = NULL, names[256] = "";
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_protocol_file, alphasort);

	if (strncmp(name, SHIPPED_FOLDER, strlen(SHIPPED_FOLDER)) == 0)
		name += strlen(SHIPPED_FOLDER);
	for (int i = 0; i < count; i++) {
		const char *file = entries[i]->d_name;
		char stem[NAME_MAX];

		TEXT_SET(stem, "%.*s", (int)(strlen(file) - strlen(".cfg")), file);
		TEXT_APPEND(names, "%s%s", i ? ", " : "", stem);
		if (!found && (strcmp(name, stem) == 0 || strcmp(name, file) == 0))
			found = xasprintf("%s%s", folder, file);
		free(entries[i]);
	}
	if (!found && *names)
		TEXT_APPEND(err->message,
			    "; name a protocol file, or one that comes with spiderlab: %s", names);
	free(entries);
	free(folder);
	return found;
}

struct protocol *protocol_load(const char *path, struct error *err)
{
	struct settings *file = settings_load(path, err);
	struct stat entry;

	/* A study's folder is often named after its protocol. */
	if (!file && (stat(path, &entry) ? errno == ENOENT : S_ISDIR(entry.st_mode))) {
		char *shipped = find_shipped(path, err);

		file = shipped ? settings_load(shipped, err) : NULL;
		free(shipped);
	}
	return from_settings(file, 1, err);
}

struct protocol *protocol_parse(const char *path, const char *text, struct error *err)
{
	return protocol_parse_visit(path, text, 1, err);
}

struct protocol *protocol_parse_visit(const char *path, const char *text, int visit,
				      struct error *err)
{
	return from_settings(settings_parse(path, text, err), visit, err);
}

struct protocol *protocol_for_visit(const struct protocol *protocol, int visit, struct error *err)
{
	return protocol_parse_visit(protocol->file->path, protocol->file->text, visit, err);
}

struct protocol *protocol_load_default(struct error *err)
{
	char *path = file_shipped(SHIPPED_FOLDER "paper.cfg");
	struct protocol *protocol = protocol_load(path, err);

	free(path);
	return protocol;
}

void protocol_free(struct protocol *protocol)
{
	if (protocol)
		settings_free(protocol->file);
	free(protocol);
}

int protocol_highest_goal(const struct protocol *protocol)
{
	return MAX(MIN(protocol->stop.alarm_suds, protocol->stop.suds) - GOAL_BELOW_ALARM, 0);
}
