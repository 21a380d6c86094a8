#include "ui/home/home.h"

#include "src/engine/client.h"
#include "ui/home/actions.h"

#define RELOAD_NS SECOND_NS
/* Recordings are read for this long at a time, so that keys are still answered at once. */
#define CATCH_UP_NS (5 * MILLISECOND_NS)
#define PAGE_ROWS 10

/* A study is offered only those that it can use. */
static const struct binding all_bindings[] = {
	{ .name = "↑↓", .help = "Select a participant" },
	{ PRESS_ENTER, HOME_CHOOSE, "Actions",
	  .help = "List what can be done for the selected participant" },
	{ 'n', HOME_ENROL, "New", .help = "Enrol a new participant" },
	{ 'i', HOME_IMPORT, .help = "Import screening answers from a CSV file" },
	{ 's', HOME_SCREEN, "Screen", .help = "Screen with the Fear of Spiders Questionnaire" },
	{ 'r', HOME_RUN, "Run", .help = "Run a session" },
	{ 'v', HOME_VISITS, "Visits",
	  .help = "Their visits: run another, record a miss or a dropout" },
	{ PRESS_TAB, HOME_NEXT_DUE, .help = "Select the next person who is due or overdue" },
	{ 'a', HOME_ATTACH, .help = "Go back to the session that is running" },
	{ 'f', HOME_FORMS, .help = "Finish the forms" },
	{ 'b', HOME_STAFF_FORMS, .help = "Forms for staff, which show no arm or method" },
	{ 'x', HOME_ADVERSE_EVENT, .help = "Record an adverse event" },
	{ 'g', HOME_ARMS, .help = "Show or hide each person's arm" },
	{ 'p', HOME_BROWSE, .help = "Past sessions: summary and replay" },
	{ 'm', HOME_CORRECT_ID, .help = "Rename or remove a mistyped id" },
	{ 'w', HOME_WITHDRAW, .help = "Withdraw, and erase their data" },
	{ 't', HOME_DRY_RUN, .help = "Try a dry run, which never counts as data" },
	{ 'd', HOME_DEVICES, "Devices", .help = "Choose and test the sensor and the VR app" },
	{ 'o', HOME_WORDING, .help = "Install a questionnaire's wording, or print a blank sheet" },
	{ 'e', HOME_EXPORT, "Export", .help = "Export the data, or write the report" },
	{ .name = "Ctrl-C", .help = "Stop the exposure, if a session is running" },
	{ '?', HOME_HELP, "Help", .help = "This list" },
	{ 'q', HOME_QUIT, "Quit", .help = "Quit" },
	{ 0 },
};

struct key_table {
	struct binding rows[COUNT_OF(all_bindings)];
};

static bool has_staff_forms(const struct protocol *protocol)
{
	for (int i = 0; i < protocol->visit_count; i++)
		if (protocol->visits[i].staff_forms.count)
			return true;
	return false;
}

static bool suits_study(const struct study *study, int command)
{
	switch (command) {
	case HOME_VISITS:
		return study_is_trial(study);
	case HOME_NEXT_DUE:
		return study->protocol->visit_count > 1;
	case HOME_ARMS:
		return study->protocol->arms && !study->blind;
	case HOME_STAFF_FORMS:
		return has_staff_forms(study->protocol);
	default:
		return true;
	}
}

static struct key_table list_keys(const struct study *study)
{
	struct key_table table = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(all_bindings); i++) {
		if (!suits_study(study, all_bindings[i].command))
			continue;
		table.rows[count] = all_bindings[i];
		/* Visits need its room in the key bar. */
		if (study_is_trial(study) && all_bindings[i].command == HOME_SCREEN)
			table.rows[count].label = NULL;
		count++;
	}
	return table;
}

static void select_row(struct home *home, int row)
{
	const participant_array *participants = &home->overview.roster.participants;

	home->selected = clamp_int(row, 0, (int)participants->count - 1);
	home->participant = participants->count ? participants->items[home->selected]
						: (struct participant){ 0 };
}

static bool select_next_due(struct home *home, struct error *err)
{
	int count = (int)home->overview.rows.count;

	for (int step = 1; step <= count; step++) {
		const struct overview_row *row =
			&home->overview.rows.items[(home->selected + step) % count];

		if (!row->rehearses && row->timing >= TIMING_DUE) {
			select_row(home, (home->selected + step) % count);
			return true;
		}
	}
	return reject(err, "nobody is due or overdue");
}

bool home_may_show_arms(struct home *home, const char *title)
{
	return home->arms_shown || !suits_study(home->study, HOME_ARMS) ||
	       dialog_confirm(
		       home->terminal, title,
		       "Say no if you are an assessor who must not know the arms, or if one can see this screen.");
}

static bool toggle_arms(struct home *home, struct error *err)
{
	home->arms_shown = !home->arms_shown && home_may_show_arms(home, "Show the arms?");
	return home_reload(home, err);
}

static bool choose_action(struct home *home, struct error *err);

#define ABOUT_HOME \
	"The line above the keys says what to do next for the selected person. ! marks what needs your attention. Balance counts the people in each order or arm. "

static bool show_help(struct home *home, struct error *err)
{
	(void)err;
	dialog_help_on(
		TOPIC_STUDY, home->terminal, "Home", list_keys(home->study).rows,
		study_is_trial(home->study) ? ABOUT_HOME
			"People keep their arm if they drop out, and nobody replaces them."
					    : ABOUT_HOME
			"Someone whose session ended early or was interrupted is unfinished. They are run again, or the next participant replaces them and gets their order.");
	return true;
}

static const struct {
	bool (*run)(struct home *home, struct error *err);
	bool personal;
} actions[HOME_QUIT] = {
	[HOME_CHOOSE] = { choose_action, true },
	[HOME_ENROL] = { home_enrol, false },
	[HOME_IMPORT] = { home_import, false },
	[HOME_SCREEN] = { home_screen, true },
	[HOME_RUN] = { home_run_session, true },
	[HOME_ATTACH] = { home_attach, false },
	[HOME_FORMS] = { home_forms, true },
	[HOME_BROWSE] = { home_browse, true },
	[HOME_WITHDRAW] = { home_withdraw, true },
	[HOME_DRY_RUN] = { home_dry_run, false },
	[HOME_DEVICES] = { home_devices, false },
	[HOME_WORDING] = { home_wording, false },
	[HOME_EXPORT] = { home_export, false },
	[HOME_VISITS] = { home_visits, true },
	[HOME_NEXT_DUE] = { select_next_due, false },
	[HOME_STAFF_FORMS] = { home_staff_forms, true },
	[HOME_ARMS] = { toggle_arms, false },
	[HOME_ADVERSE_EVENT] = { home_adverse_event, true },
	[HOME_CORRECT_ID] = { home_correct_id, true },
	[HOME_HELP] = { show_help, false },
};

static bool applies(const struct home *home, enum home_command command)
{
	const struct overview_row *row = &home->overview.rows.items[home->selected];
	bool running = row->attempt && row->attempt->running;
	bool kept_out = study_is_trial(home->study) && home->participant.real && !row->attempt &&
			home->participant.eligibility == ELIGIBILITY_EXCLUDED;

	if (command == HOME_ATTACH || running)
		return command == HOME_ATTACH && running;
	if (command == HOME_FORMS)
		return row->open_forms;
	if (command == HOME_SCREEN)
		return home->participant.real;
	if (command == HOME_RUN)
		return home->participant.real && !kept_out;
	if (command == HOME_BROWSE || command == HOME_ADVERSE_EVENT)
		return row->attempt;
	if (command == HOME_VISITS || command == HOME_STAFF_FORMS)
		return !kept_out;
	return command == HOME_CORRECT_ID || command == HOME_WITHDRAW;
}

static bool choose_action(struct home *home, struct error *err)
{
	const struct key_table table = list_keys(home->study);
	const struct binding *bindings = table.rows;
	struct menu menu = { 0 };

	for (size_t i = 0; i < COUNT_OF(table.rows); i++) {
		if (!bindings[i].key || !applies(home, bindings[i].command))
			continue;
		if (bindings[i].command == (int)home_next_step(home).command)
			menu.selected = (int)menu.texts.count;
		menu_add(&menu, bindings[i].command, "%s (%c)", bindings[i].help, bindings[i].key);
	}
	int command = menu_choose(&menu, home->terminal, home->participant.id, NULL);

	return command < 0 || actions[command].run(home, err);
}

static void stop_exposure(void *context)
{
	struct home *home = context;
	struct client *client = client_open(home->folder, CLIENT_STOPPER, &home->stop_failure);

	if (client)
		home->stop_failure = (struct error){ 0 };
	client_close(client);
	home->stop_pressed = true;
}

void home_close(struct home *home)
{
	overview_clear(&home->overview);
	study_close(home->study);
	home->study = NULL;
}

bool home_reload(struct home *home, struct error *err)
{
	struct home fresh = *home;

	fresh.overview = (struct overview){ 0 };
	fresh.study = study_open(home->folder, err);
	if (!fresh.study || !overview_read(fresh.study, &fresh.overview, err)) {
		home_close(&fresh);
		return false;
	}
	fresh.arms_shown =
		home->arms_shown && overview_show_arms(&fresh.overview, &(struct error){ 0 });
	/* Ctrl-C is not read while a change waits for its lock. */
	fresh.study->lock_patience_ns = SECOND_NS / 2;
	const struct roster *roster = &fresh.overview.roster;

	/* A session that was not known to be running takes the selection. */
	ARRAY_EACH(attempt, roster->attempts)
		if (attempt->running && !home->overview.roster.engine_running)
			TEXT_SET(fresh.participant.id, "%s", attempt->participant);
	home_close(home);
	*home = fresh;
	for (size_t i = 0; i < roster->participants.count; i++)
		if (strcmp(roster->participants.items[i].id, home->participant.id) == 0)
			home->selected = (int)i;
	select_row(home, home->selected);
	return true;
}

static void refresh(struct home *home)
{
	if (home_reload(home, &home->reload_failure))
		home->reload_failure = (struct error){ 0 };
}

static void act(struct home *home, enum home_command command)
{
	struct error err = { 0 };
	bool needs_someone = actions[command].personal && !home->overview.rows.count;

	if (!actions[needs_someone ? HOME_ENROL : command].run(home, &err) && home->terminal &&
	    home->study && err.status != EXIT_ENDED_EARLY)
		home_tell(home, HOME_FAILURE_TITLE, err.message);
	refresh(home);
}

/* Ctrl-C stops a running session from here too, and then the console shows how that went. */
static int await_key(struct home *home, int64_t timeout_ns)
{
	const struct guard guard = { home, .stop = stop_exposure };

	terminal_guard(home->terminal, home->overview.roster.engine_running ? &guard : NULL);
	int key = home->stop_pressed ? PRESS_NONE
				     : terminal_wait(home->terminal, timeout_ns, NULL, 0);

	if (key == PRESS_INTERRUPT && study_engine_running(home->study))
		stop_exposure(home);
	if (!home->stop_pressed)
		return press_is_prose(key) && terminal_typing(home->terminal).pasted ? PRESS_NONE
										     : key;
	home->stop_pressed = false;
	if (!home->stop_failure.status)
		return 'a';
	home_tell(home, "The stop is not confirmed", home->stop_failure.message);
	return PRESS_NONE;
}

static void serve(struct home *home)
{
	int64_t reload_ns = clock_now_ns() + RELOAD_NS;
	bool behind = true;

	while (home->terminal && home->study) {
		const struct key_table keys = list_keys(home->study);

		home_draw(home, keys.rows);
		terminal_flush(home->terminal);

		int key = await_key(home, behind ? 0 : RELOAD_NS),
		    command = keys_find(keys.rows, key);
		int row = home->selected, rows = (int)home->overview.rows.count;

		if (press_leaves(key) || command == HOME_QUIT)
			return;
		if (keys_scroll(key, &row, rows + PAGE_ROWS - 1, PAGE_ROWS)) {
			select_row(home, row);
		} else if (command != NO_COMMAND) {
			act(home, command);
			behind = true;
		} else if (!behind && clock_now_ns() >= reload_ns) {
			refresh(home);
			reload_ns = clock_now_ns() + RELOAD_NS / 2;
			behind = true;
		}
		if (behind && home->study)
			behind = overview_catch_up(&home->overview, clock_now_ns() + CATCH_UP_NS);
	}
}

bool home_run(const char *study_folder, struct error *err)
{
	struct home home = { .folder = study_folder };
	bool ok = home_reload(&home, err) && (home.terminal = terminal_open(err));

	if (ok) {
		serve(&home);
		ok = (home.terminal || fail(err, "the terminal could not be opened again")) &&
		     (home.study || home_reload(&home, err));
	}
	terminal_close(home.terminal);
	home_close(&home);
	return ok;
}
