/* What the home screen's keys do. A failure is shown to the operator, who then goes on. */
#pragma once

#include "src/study/overview.h"
#include "ui/dialog.h"

#define HOME_FAILURE_TITLE "That did not work"

struct home {
	const char *folder;
	struct terminal *terminal;
	struct study *study; /* with the overview, NULL only after a failure that ends the screen */
	struct overview overview;
	struct participant participant; /* on the selected row; the id is "" if there is none */
	int selected;
	bool arms_shown;
	bool stop_pressed;
	struct error stop_failure;   /* why the engine did not confirm it, if its status is set */
	struct error reload_failure; /* "" while what is shown is current */
};

/* Asks first, in a study whose arms are hidden until someone wants them. */
bool home_may_show_arms(struct home *home, const char *title);
/* Reads the study again and selects home->participant. After a failure the old view stays. */
bool home_reload(struct home *home, struct error *err);
void home_close(struct home *home);
/* Begins a frame. `keys` is NULL when a box goes over it. */
void home_draw(const struct home *home, const struct binding *keys);
/* These show a box over the home screen. Only the first waits. */
void home_tell(const struct home *home, const char *title, const char *text);
void home_show_busy(const struct home *home, const char *text);

/* A menu whose lines are made as it is filled. Zero is an empty one. */
struct menu {
	ARRAY(char *) texts;
	ARRAY(int) values;
	int selected; /* the line that it opens on */
};

void menu_add(struct menu *menu, int value, const char *format, ...) PRINTF_LIKE(3);
/* Shows and frees the menu. Returns the value of the chosen line, or -1. */
int menu_choose(struct menu *menu, struct terminal *terminal, const char *title, const char *text);

enum home_command {
	HOME_CHOOSE,
	HOME_ENROL,
	HOME_IMPORT,
	HOME_SCREEN,
	HOME_RUN,
	HOME_ATTACH,
	HOME_FORMS,
	HOME_STAFF_FORMS,
	HOME_ADVERSE_EVENT,
	HOME_VISITS,
	HOME_NEXT_DUE,
	HOME_ARMS,
	HOME_BROWSE,
	HOME_CORRECT_ID,
	HOME_WITHDRAW,
	HOME_DRY_RUN,
	HOME_DEVICES,
	HOME_WORDING,
	HOME_EXPORT,
	HOME_HELP,
	HOME_QUIT,
};

/* What would most likely be done next for the selected participant, and a sentence that says so. */
struct next_step {
	enum home_command command;
	char advice[160];
};
struct next_step home_next_step(const struct home *home);

bool home_enrol(struct home *home, struct error *err);
bool home_import(struct home *home, struct error *err);
bool home_screen(struct home *home, struct error *err);
bool home_correct_id(struct home *home, struct error *err);
bool home_withdraw(struct home *home, struct error *err);
bool home_check_real(const struct home *home, struct error *err);
/* Asks only if the study has strata and the participant has none of them. */
bool home_settle_stratum(struct home *home, struct error *err);

bool home_check_idle(const struct home *home, struct error *err);
bool home_run_session(struct home *home, struct error *err);
/* `visit` may be NEXT_VISIT. */
bool home_run_visit(struct home *home, int visit, struct error *err);
bool home_visits(struct home *home, struct error *err);
bool home_staff_forms(struct home *home, struct error *err);
bool home_adverse_event(struct home *home, struct error *err);
bool home_dry_run(struct home *home, struct error *err);
bool home_attach(struct home *home, struct error *err);
bool home_forms(struct home *home, struct error *err);
bool home_browse(struct home *home, struct error *err);

bool home_devices(struct home *home, struct error *err);
bool home_wording(struct home *home, struct error *err);
bool home_export(struct home *home, struct error *err);

/* The operator backed out: false, with nothing to show. */
static inline bool home_cancelled(struct error *err)
{
	*err = (struct error){ .status = EXIT_ENDED_EARLY };
	return false;
}
