#include "src/study/study.h"

#include "hw/sources.h"
#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/study/changes.h"
#include "src/study/inventory.h"
#include "src/study/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <strings.h>
#include <sys/file.h>
#include <unistd.h>

#define SETTINGS_VERSION 1
#define LOCK_PATIENCE_NS (120 * SECOND_NS)

struct study_file {
	int version;
	const config_setting_t *strata;
	struct study study;
};

#define AT(member) offsetof(struct study_file, member)
#define IN_SCREENING(member) (AT(study.screening.member) - AT(study.screening))

static const struct setting screening_schema[] = {
	{ "fsq_coding", SETTING_TEXT, IN_SCREENING(coding), .required = true,
	  .help = "the numbers on the FSQ's answers, \"1-7\", \"0-6\" or \"0-7\"" },
	{ "include_from", SETTING_INTEGER, IN_SCREENING(include_from), 0, 126,
	  .help = "the lowest FSQ total that may take part" },
	{ "exclude_from", SETTING_INTEGER, IN_SCREENING(exclude_from), 1, 127, .required = true,
	  .help = "the lowest FSQ total that is excluded" },
	{ 0 },
};

static const struct setting study_schema[] = {
	{ "version", SETTING_INTEGER, AT(version), 1, SETTINGS_VERSION, .required = true,
	  .help = "the version of this file's format, 1" },
	{ "sensor", SETTING_TEXT, AT(study.sensor), .fallback_text = "",
	  .help = "the source of skin conductance" },
	{ "heart", SETTING_TEXT, AT(study.heart), .fallback_text = "",
	  .help = "the source of the heart's signal" },
	{ "lsl", SETTING_BOOL, AT(study.lsl),
	  .help = "sends each session's signals and markers out on Lab Streaming Layer" },
	{ "trigger", SETTING_TEXT, AT(study.trigger), .fallback_text = "",
	  .help = "the serial port of a trigger box" },
	{ "host", SETTING_TEXT, AT(study.host), .fallback_text = "", .help = "the VR app" },
	{ "token", SETTING_TEXT, AT(study.token), .fallback_text = "",
	  .help = "what a VR app on another computer must be given" },
	{ "blind", SETTING_BOOL, AT(study.blind),
	  .help = "hides methods, targets and orders from the operator" },
	{ "block_size", SETTING_INTEGER, AT(study.block_size), 1, 1000, 1,
	  .help = "orders in a shuffled set, rounded up to hold each equally often" },
	{ "strata", SETTING_LIST, AT(strata), 0, MAX_STRATA,
	  .help = "groups that are each balanced by themselves" },
	{ "screening", SETTING_GROUP, AT(study.screening), .required = true,
	  .members = screening_schema, .help = "{ fsq_coding = \"1-7\"; exclude_from = 59; }" },
	{ 0 },
};

static bool read_strata(const struct settings *file, struct study_file *read, struct error *err)
{
	static const struct setting rule = { "a stratum", SETTING_NAME, .offset = 0 };

	read->study.stratum_count = settings_length(read->strata);
	for (int i = 0; i < read->study.stratum_count; i++)
		if (!settings_read_value(file, config_setting_get_elem(read->strata, i), &rule,
					 &read->study.strata[i], err))
			return false;
	return true;
}

static bool check_coding(const struct settings *file, const char *coding, struct error *err)
{
	static const char *const codings[] = { "1-7", "0-6", "0-7" };

	return text_find(coding, codings, COUNT_OF(codings)) >= 0 ||
	       settings_reject(file, config_lookup(&file->config, "screening.fsq_coding"), err,
			       "fsq_coding is \"%s\"; make it \"1-7\", \"0-6\" or \"0-7\"", coding);
}

static bool check_cut_offs(const struct settings *file, const struct study *study,
			   struct error *err)
{
	return study->screening.include_from < study->screening.exclude_from ||
	       settings_reject(
		       file, config_lookup(&file->config, "screening.include_from"), err,
		       "include_from is %d and exclude_from is %d, so nobody could take part; make include_from the lower",
		       study->screening.include_from, study->screening.exclude_from);
}

/* Owns `file`, which may be NULL after a failure. A bad one leaves the study as it was. */
static bool take_settings(struct study *study, struct settings *file, struct error *err)
{
	struct study_file read = { .study = *study };

	if (!file || !settings_read(file, settings_root(file), study_schema, &read, err) ||
	    !read_strata(file, &read, err) || !check_cut_offs(file, &read.study, err) ||
	    !check_coding(file, read.study.screening.coding, err)) {
		settings_free(file);
		return false;
	}
	settings_free(study->file);
	*study = read.study;
	study->file = file;
	return true;
}

char *study_folder_of(const char *recording_path)
{
	char *copy = xstrdup(recording_path);
	char *folder = xstrdup(dirname(dirname(dirname(copy))));

	free(copy);
	return folder;
}

bool study_exists(const char *folder)
{
	return file_exists(path_in(folder, STUDY_SETTINGS).text);
}

/* Texts that run together are refused only before the protocol is first run; it may have been. */
static struct protocol *load_protocol(const char *path, struct error *err)
{
	char *text = file_read_text(path, SETTINGS_SIZE_LIMIT, err);
	struct protocol *protocol = text ? protocol_parse(path, text, err) : NULL;

	free(text);
	return protocol;
}

struct study *study_open_settings(const char *folder, struct error *err)
{
	struct study *study = xcalloc(1, sizeof *study);

	study->folder_descriptor = -1;
	study->lock_patience_ns = LOCK_PATIENCE_NS;
	study->folder = realpath(folder, NULL);
	if (!study->folder || !study_exists(folder)) {
		reject(err, "there is no study in %s%s", study->folder ? study->folder : folder,
		       errno == EACCES
			       ? " that you may read; " STUDY_SHARING_ADVICE
			       : "; name one with --study DIR, or make one with `spiderlab init DIR`");
	} else if (take_settings(study,
				 settings_load(path_in(study->folder, STUDY_SETTINGS).text, err),
				 err)) {
		study->folder_descriptor = open(study->folder, O_RDONLY | O_CLOEXEC);
		study->protocol = load_protocol(path_in(study->folder, STUDY_PROTOCOL).text, err);
	}
	if (study->protocol)
		return study;
	study_close(study);
	return NULL;
}

static bool ask_for_repair(const struct study *study, const char *fault, const char *file,
			   struct error *err)
{
	return fail(err, "the study index of %s is %s%s; `spiderlab repair` rebuilds it%s",
		    study->folder, fault, file,
		    access(study->folder, W_OK) ? ", in a copy of the study that you may write in"
						: "");
}

static bool open_ledger(struct study *study, struct error *err)
{
	enum ledger_state state = ledger_open(study, err);
	char unknown[INVENTORY_NAME_SIZE];
	struct error ignored;

	if (state != LEDGER_SOUND)
		return state != LEDGER_REFUSED &&
		       ask_for_repair(study, ledger_faults[state], "", err);
	if (!changes_recover(study, err) || !inventory_find_unknown(study, unknown, err))
		return false;
	/* A change that was under way can have moved the file. */
	if (*unknown &&
	    !(changes_lock_shared(study, err) && inventory_find_unknown(study, unknown, err)))
		return false;
	if (*unknown)
		return ask_for_repair(study, "older than its files, and does not know ", unknown,
				      err);
	changes_unlock(study);
	if (study->spare_is_behind)
		ledger_end(study, ledger_begin(study, &ignored), &ignored);
	return true;
}

struct study *study_open(const char *folder, struct error *err)
{
	struct study *study = study_open_settings(folder, err);

	if (study && open_ledger(study, err))
		return study;
	study_close(study);
	return NULL;
}

bool study_turn_to_visit(struct study *study, int visit, struct error *err)
{
	if (visit == study->protocol->visit)
		return true;
	struct protocol *turned = protocol_for_visit(study->protocol, visit, err);

	if (!turned)
		return false;
	protocol_free(study->protocol);
	study->protocol = turned;
	return true;
}

void study_close(struct study *study)
{
	if (!study)
		return;
	sqlite3_close(study->ledger);
	if (study->folder_descriptor >= 0)
		close(study->folder_descriptor);
	protocol_free(study->protocol);
	settings_free(study->file);
	free(study->folder);
	free(study);
}

bool study_devices_simulated(const char *sensor, const char *host)
{
	struct spec spec;

	return strcasecmp(host, "sim") == 0 ||
	       (*sensor && spec_parse(&spec, sensor, &(struct error){ 0 }) &&
		spec.kind->source->simulated);
}

/* An account that may not open the lock looks for the socket, which an engine removes at exit. */
bool study_engine_running(const struct study *study)
{
	int lock = openat(study->folder_descriptor, STUDY_LOCK, O_RDONLY | O_CLOEXEC);

	if (lock < 0)
		return errno == EACCES &&
		       faccessat(study->folder_descriptor, STUDY_SOCKET, F_OK, 0) == 0;
	bool running = flock(lock, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;

	close(lock);
	return running;
}

static char *quote(const char *value)
{
	char *quoted = xcalloc(2 * strlen(value) + 3, 1), *end = quoted;

	*end++ = '"';
	for (; *value; value++) {
		if (*value == '"' || *value == '\\')
			*end++ = '\\';
		*end++ = *value;
	}
	*end = '"';
	return quoted;
}

/* The quoted text that follows `key` from its line on. libconfig itself would drop the comments. */
static const char *find_value(const struct settings *file, const config_setting_t *setting,
			      const char **end)
{
	const char *at = file->text;

	for (unsigned line = 1; line < config_setting_source_line(setting); line++) {
		at += strcspn(at, "\r\n");
		at += 1 + (at[0] == '\r' && at[1] == '\n');
	}
	const char *start = strchr(strstr(at, config_setting_name(setting)), '"');

	for (at = start + 1; *at && *at != '"'; at++)
		at += *at == '\\' && at[1];
	*end = at + (*at == '"');
	return start;
}

static struct settings *with_value(const struct settings *file, const char *key, const char *value,
				   struct error *err)
{
	const config_setting_t *setting = config_lookup(&file->config, key);
	const char *end = NULL, *start = setting ? find_value(file, setting, &end) : NULL;
	char *quoted = quote(value);
	char *text =
		start ? xasprintf("%.*s%s%s", (int)(start - file->text), file->text, quoted, end)
		      : xasprintf("%s\n%s = %s;\n", file->text, key, quoted);
	struct settings *changed = settings_parse(file->path, text, err);
	const char *stored = "";

	free(quoted);
	free(text);
	if (changed && config_lookup_string(&changed->config, key, &stored) &&
	    strcmp(stored, value) == 0)
		return changed;
	settings_free(changed);
	settings_reject(file, setting, err,
			"cannot save %s here; write it as %s = \"...\"; on a line of its own", key,
			key);
	return NULL;
}

bool study_remember(struct study *study, const char *key, const char *value, struct error *err)
{
	/* The file is read again, since someone may have edited it meanwhile. */
	return take_settings(study, settings_load(study->file->path, err), err) &&
	       take_settings(study, with_value(study->file, key, value, err), err) &&
	       file_write(study->file->path, study->file->text, strlen(study->file->text),
			  study->folder, err);
}
