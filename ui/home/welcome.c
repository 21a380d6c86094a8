#include "src/base/rng.h"
#include "ui/home/actions.h"
#include "ui/home/home.h"
#include "ui/widgets.h"

#include <glob.h>
#include <libgen.h>

#define MAX_NEARBY 8

static bool choose_protocol(struct terminal *terminal, char *path, size_t size)
{
	static const char *const items[] = { "The paper's: two spider blocks, 15 minutes",
					     "A protocol file of your own" };
	int chosen = dialog_menu(terminal, "Protocol", "The study keeps a copy of it.", items,
				 COUNT_OF(items), 0);

	return chosen == 0 || (chosen == 1 && home_ask_path(terminal, "Protocol",
							    "The path of the file.", path, size));
}

static bool make_study(struct terminal *terminal, char *folder, size_t size, struct error *err)
{
	char protocol[PATH_MAX] = "";

	if (!home_ask_path(terminal, "New study",
			   "A new or empty folder for it, on this computer's own disk.", folder,
			   size) ||
	    !choose_protocol(terminal, protocol, sizeof protocol))
		return home_cancelled(err);
	return study_create(folder, *protocol ? protocol : NULL, rng_fresh_seed(), err);
}

static bool find_study(struct terminal *terminal, char *folder, size_t size, struct error *err)
{
	if (!home_ask_path(terminal, "Open a study", "The path of its folder.", folder, size))
		return home_cancelled(err);
	return study_exists(folder) || reject(err, "there is no study in %s", folder);
}

struct offer {
	char nearby[MAX_NEARBY][NAME_MAX + 1], texts[MAX_NEARBY][80];
	int nearby_count;
	const char *items[MAX_NEARBY + 4];
};

/* The studies in the current folder come first. */
static void make_offer(struct offer *offer)
{
	static const char *const always[] = { "Try a dry run: simulated, and nothing is kept",
					      "Make a new study", "Open a study in another folder",
					      "Quit" };
	glob_t found = { 0 };

	if (glob("*/" STUDY_SETTINGS, 0, NULL, &found) == 0)
		offer->nearby_count = (int)MIN(found.gl_pathc, MAX_NEARBY);
	for (int i = 0; i < offer->nearby_count; i++) {
		TEXT_SET(offer->nearby[i], "%s", dirname(found.gl_pathv[i]));
		TEXT_SET(offer->texts[i], "Open the study in %s/", offer->nearby[i]);
		offer->items[i] = offer->texts[i];
	}
	memcpy(&offer->items[offer->nearby_count], always, sizeof always);
	globfree(&found);
}

static enum welcome_choice choose(struct terminal *terminal, char *folder, size_t size)
{
	enum {
		DEMO,
		MAKE,
		FIND,
		QUIT
	};
	struct offer offer = { 0 };
	struct error err;

	make_offer(&offer);
	for (int chosen = 0;;) {
		struct rect screen = terminal_begin(terminal);

		widget_title_bar(&screen, "", "");
		chosen = dialog_menu(
			terminal, "Welcome",
			"An experiment console for adaptive VR exposure. There is no study in this folder.",
			offer.items, offer.nearby_count + QUIT + 1, chosen);
		int action = chosen - offer.nearby_count;

		if (chosen < 0 || action == QUIT || action == DEMO)
			return action == DEMO ? WELCOME_DEMO : WELCOME_QUIT;
		if (action < 0)
			text_format(folder, size, "%s", offer.nearby[chosen]);
		if (action < 0 ||
		    (action == MAKE ? make_study : find_study)(terminal, folder, size, &err))
			return WELCOME_STUDY;
		if (err.status != EXIT_ENDED_EARLY)
			dialog_message(terminal, HOME_FAILURE_TITLE, err.message);
	}
}

bool home_welcome(char *folder, size_t size, enum welcome_choice *choice, struct error *err)
{
	struct terminal *terminal = terminal_open(err);

	if (!terminal)
		return false;
	if (strcmp(folder, ".") == 0)
		text_format(folder, size, "study");
	*choice = choose(terminal, folder, size);
	terminal_close(terminal);
	return true;
}
