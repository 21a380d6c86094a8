#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/study/ledger.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETTINGS_TEMPLATE                                                                                \
	"# The settings of this study. Its protocol is in protocol.cfg.\n"                               \
	"version = 1;\n"                                                                                 \
	"\n"                                                                                             \
	"# The home screen fills these in; `spiderlab run` takes them unless told otherwise.\n"          \
	"sensor = \"\"; # such as \"bitalino:/dev/rfcomm0\"; `spiderlab ports` lists ports\n"            \
	"host = \"\"; # the VR app, such as \"127.0.0.1:7486\"\n"                                        \
	"heart = \"\"; # optional: a second source, or \"same\" for a channel of the sensor\n"           \
	"\n"                                                                                             \
	"# For other equipment: Lab Streaming Layer (LSL), and the serial port of a trigger box.\n"      \
	"lsl = false;\n"                                                                                 \
	"trigger = \"\";\n"                                                                              \
	"\n"                                                                                             \
	"# A VR app on another computer must be given this token. Keep it within the lab.\n"             \
	"token = \"%016" PRIx64 "%016" PRIx64 "\";\n"                                                    \
	"\n"                                                                                             \
	"# true hides the method, the target and the order from the operator's screens.\n"               \
	"blind = false;\n"                                                                               \
	"\n"                                                                                             \
	"%s"                                                                                             \
	"block_size = %d;\n"                                                                             \
	"\n"                                                                                             \
	"# Groups that are each balanced by themselves, such as [\"female\", \"male\"].\n"               \
	"strata = [];\n"                                                                                 \
	"\n"                                                                                             \
	"# A volunteer whose FSQ total is exclude_from OR MORE is excluded. There is no agreed\n"        \
	"# cut-off: 59 on the 1-7 coding is a cautious one, and your ethics approval decides.\n"         \
	"# Change the two together. Totals run 18-126 on \"1-7\", 0-108 on \"0-6\", 0-126 on \"0-7\".\n" \
	"%s"

#define ONE_ORDER_ADVICE \
	"# This has no effect while the protocol has one condition, and so only one order.\n"
#define ORDERS_ADVICE                                                                          \
	"# Orders are drawn from shuffled sets of this many, and are balanced at the end of\n" \
	"# each set. It begins as the number of orders, so the last of a set can be worked\n"  \
	"# out. For a larger set, choose a multiple of it that divides the sample.\n"
#define ARMS_ADVICE                                                                             \
	"# Arms are drawn from shuffled sets of this many people, or twice or three times as\n" \
	"# many. The size is left to chance, so that nobody can work out the next arm.\n"

#define SCREENING "screening = { fsq_coding = \"1-7\"; exclude_from = 59; };\n"
#define TRIAL_SCREENING                                                                              \
	"# A total UNDER include_from is excluded too. To treat people who do fear spiders, raise\n" \
	"# both, as far as your approval goes; exclude_from = 127 sets no upper limit.\n"            \
	"screening = { fsq_coding = \"1-7\"; include_from = 0; exclude_from = 59; };\n"

static bool check_empty(const char *folder, struct error *err)
{
	/* Deleting all the visible files of a study leaves the spare. */
	static const char *const harmless[] = { ".", "..", STUDY_SPARE_LEDGER };
	DIR *listing = opendir(folder);
	bool ok = true;

	if (!listing)
		return reject(err, "cannot make a study in %s: %s", folder, strerror(errno));
	for (struct dirent *entry; ok && (entry = readdir(listing));)
		if (text_find(entry->d_name, harmless, COUNT_OF(harmless)) < 0)
			ok = reject(err,
				    "%s is not empty (it holds %s); name a new or empty folder",
				    folder, entry->d_name);
	closedir(listing);
	return ok;
}

static bool prepare_folder(const char *folder, struct error *err)
{
	if (!*folder)
		return reject(err, "the study needs a folder; name one");
	if (study_exists(folder))
		return reject(err, "%s is a study already, and stays as it is; name another folder",
			      folder);
	return folder_make(folder, err) && check_empty(folder, err) &&
	       (chmod(folder, 0700) == 0 ||
		fail(err, "cannot make %s private: %s", folder, strerror(errno)));
}

/* The token owes nothing to the seed, which a paper may well print. */
static bool write_settings(const char *folder, const struct protocol *protocol, struct error *err)
{
	int orders = protocol_order_count(protocol);
	uint64_t token[2];

	if (getentropy(token, sizeof token))
		return fail(err, "cannot make a token: %s", strerror(errno));
	char *text = xasprintf(SETTINGS_TEMPLATE, token[0], token[1],
			       protocol->arms ? ARMS_ADVICE
			       : orders > 1   ? ORDERS_ADVICE
					      : ONE_ORDER_ADVICE,
			       orders, protocol_is_trial(protocol) ? TRIAL_SCREENING : SCREENING);
	bool ok = file_write_text(path_in(folder, STUDY_SETTINGS).text, text, err);

	free(text);
	return ok;
}

bool study_create(const char *folder, const char *protocol_path, uint64_t seed, struct error *err)
{
	struct protocol *protocol =
		protocol_path ? protocol_load(protocol_path, err) : protocol_load_default(err);
	bool ok = protocol && prepare_folder(folder, err);

	ok = ok && ledger_create(folder, seed, err);
	ok = ok && file_write_text(path_in(folder, STUDY_PROTOCOL).text, protocol->file->text, err);
	/* The settings come last, since they are what marks the folder as a study. */
	ok = ok && write_settings(folder, protocol, err);
	protocol_free(protocol);
	return ok;
}
