#include "src/base/files.h"
#include "src/base/rng.h"
#include "ui/home/actions.h"
#include "ui/home/home.h"
#include "ui/widgets.h"

#include <glob.h>

static bool choose_protocol(struct terminal *terminal, char *path, size_t size)
{
	static const char *const items[] = {
		"Replicate the paper: two spider blocks, 15 minutes",
		"Your own exposure study, guided by ratings: 9 minutes",
		"A treatment trial: three arms, seven visits", "A protocol file of your own"
	};
	static const char *const files[] = { "protocols/paper.cfg", "protocols/felt.cfg",
					     "protocols/trial.cfg" };
	int chosen = dialog_menu(
		terminal, "Protocol",
		"A protocol says what each session shows. The study keeps a copy of it.", items,
		COUNT_OF(items), 0);

	if (chosen < 0)
		return false;
	if (chosen == COUNT_OF(files))
		return dialog_path(terminal, "Protocol", "The path of the file.", path, size);
	char *shipped = file_shipped(files[chosen]);

	text_format(path, size, "%s", shipped);
	free(shipped);
	return true;
}

static bool make_study(struct terminal *terminal, char *folder, size_t size, struct error *err)
{
	char protocol[PATH_MAX] = "";

	if (!dialog_path(terminal, "New study",
			 "A new or empty folder for it, on this computer's own disk.", folder,
			 size) ||
	    !choose_protocol(terminal, protocol, sizeof protocol))
		return home_cancelled(err);
	if (!study_create(folder, protocol, rng_fresh_seed(), err))
		return false;
	struct study *study = study_open_settings(folder, err);

	if (study && study_is_trial(study))
		dialog_message(terminal, "Who may take part",
			       "The study is made. But " STUDY_TRIAL_ADVICE ", in its folder.");
	study_close(study);
	return true;
}

static bool find_study(struct terminal *terminal, char *folder, size_t size, struct error *err)
{
	if (!dialog_path(terminal, "Open a study", "The path of its folder.", folder, size))
		return home_cancelled(err);
	return study_exists(folder) || reject(err, "there is no study in %s", folder);
}

static enum welcome_choice choose(struct terminal *terminal, const glob_t *nearby, char *folder,
				  size_t size)
{
	enum {
		DEMO,
		MAKE,
		FIND,
		QUIT,
		NEARBY
	};
	static const char *const always[] = { "Try a dry run: simulated, and nothing is kept",
					      "Make a new study", "Open a study in another folder",
					      "Quit" };
	struct error err;

	for (int line = 0;;) {
		struct rect screen = terminal_begin(terminal);
		struct menu menu = { .selected = line };

		for (size_t i = 0; i < nearby->gl_pathc; i++)
			menu_add(&menu, NEARBY + i, "Open the study in %s/", nearby->gl_pathv[i]);
		for (int i = 0; i < NEARBY; i++)
			menu_add(&menu, i, "%s", always[i]);
		widget_title_bar(&screen, "", "");
		int action = menu_choose(
			&menu, terminal, "Welcome",
			"An experiment console for adaptive exposure in virtual reality (VR). There is no study in this folder.");

		if (action < 0 || action == QUIT || action == DEMO)
			return action == DEMO ? WELCOME_DEMO : WELCOME_QUIT;
		if (action >= NEARBY)
			text_format(folder, size, "%s", nearby->gl_pathv[action - NEARBY]);
		if (action >= NEARBY ||
		    (action == MAKE ? make_study : find_study)(terminal, folder, size, &err))
			return WELCOME_STUDY;
		if (err.status != EXIT_ENDED_EARLY)
			dialog_message(terminal, HOME_FAILURE_TITLE, err.message);
		line = (int)nearby->gl_pathc + action;
	}
}

bool home_welcome(char *folder, size_t size, enum welcome_choice *choice, struct error *err)
{
	struct terminal *terminal = terminal_open(err);
	glob_t nearby = { 0 };

	if (!terminal)
		return false;
	if (strcmp(folder, ".") == 0)
		text_format(folder, size, "study");
	glob("*/" STUDY_SETTINGS, 0, NULL, &nearby);
	for (size_t i = 0; i < nearby.gl_pathc; i++)
		*strrchr(nearby.gl_pathv[i], '/') = '\0';
	*choice = choose(terminal, &nearby, folder, size);
	globfree(&nearby);
	terminal_close(terminal);
	return true;
}
