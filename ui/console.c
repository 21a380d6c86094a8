#include "ui/console.h"

#include "src/engine/client.h"
#include "ui/forms/forms.h"
#include "ui/help.h"
#include "ui/live/bindings.h"
#include "ui/live/cue_forms.h"
#include "ui/live/preview.h"
#include "ui/live/watching.h"
#include "ui/summary.h"
#include "ui/widgets.h"

#define FRAME_NS (100 * MILLISECOND_NS)
/* The engine's news comes about once a frame; this only thins out a burst of it. */
#define SHORTEST_FRAME_NS (70 * MILLISECOND_NS)
#define ENGINE_SILENCE_NS (2 * SECOND_NS)

struct console {
	struct terminal *terminal;
	const char *study_folder;
	struct client *client;
	const struct view *view;
	struct dashboard dashboard;
	struct controls controls;
	struct tmux_probe tmux_probe;
	struct preview preview;
	char cue_forms[MAX_FORMS * DETAIL_SIZE];
	int64_t cue_forms_due_ns;
	int64_t heard_ns, drawn_ns;
	bool engine_gone, in_forms, left;
};

static void receive(struct console *console)
{
	const struct status before = console->view->status, *now = &console->view->status;

	console->engine_gone |= !client_receive(console->client);
	console->heard_ns = clock_now_ns();
	if (now->state != before.state || now->confirmation != before.confirmation)
		console->drawn_ns = 0;
}

static void send_stop(void *context)
{
	struct console *console = context;

	client_send_stop(console->client);
	controls_note_stop(&console->controls, clock_now_ns());
	console->drawn_ns = 0;
}

static bool keys_prove_watching(const struct console *console)
{
	return !console->view->identity.dry_run && !terminal_is_direct(console->terminal);
}

/* While the session is halted for another cause, the operator's hands may be busy elsewhere. */
static enum key_need key_need(const struct console *console, int64_t now_ns)
{
	const struct status *status = &console->view->status;
	bool unwatched = status->state == STATE_PAUSED && status->cause == CAUSE_UNWATCHED;

	if (!keys_prove_watching(console) || (status->state != STATE_RUNNING && !unwatched))
		return KEY_NOT_NEEDED;
	return watching_key_need(now_ns - terminal_typing(console->terminal).pressed_ns,
				 console->view->protocol->stop.unwatched_ns);
}

/* A questionnaire hides the session, so its console does not count as watching an exposure. */
static void pulse(void *context, bool answering)
{
	struct console *console = context;
	int64_t now_ns = clock_now_ns();

	tmux_probe_update(&console->tmux_probe, now_ns);
	if (console->in_forms)
		receive(console);
	console->dashboard.watching = answering && console->tmux_probe.in_view &&
				      key_need(console, now_ns) != KEY_OVERDUE &&
				      !(console->in_forms && console->view->status.exposing);
	if (console->dashboard.watching)
		client_send_heartbeat(console->client);
}

/* Waiting on an engine that has gone quiet would freeze the warning that says so. */
static void request(struct console *console, const struct input *input)
{
	struct error refusal = { EXIT_FAILED, "The background process does not answer." };
	bool granted = false;

	if (clock_now_ns() - console->heard_ns < ENGINE_SILENCE_NS) {
		granted = client_request(console->client, input, &refusal);
		receive(console);
	}
	controls_answer(&console->controls, granted ? NULL : &refusal, clock_now_ns());
}

static int forms_due(const struct status *status)
{
	return status->state == STATE_PREFLIGHT ? FORMS_BEFORE : status->forms_phase;
}

/* Stray typing can complete paper entry, so the operator confirms that the forms are over. */
static void leave_forms(struct console *console)
{
	if (press_is_prose(terminal_typing(console->terminal).key))
		controls_ask(&console->controls, &forms_answered, clock_now_ns());
	else
		request(console, &(struct input){ .kind = INPUT_FORMS_DONE });
}

static void give_forms(struct console *console)
{
	const struct status before = console->view->status, *now = &console->view->status;
	struct error why;

	console->in_forms = true;
	bool finished =
		forms_give(console->terminal, console->study_folder,
			   client_recording_path(console->client), forms_due(&before), &why);

	console->in_forms = false;
	receive(console);
	controls_update(&console->controls, clock_now_ns());
	if (!finished)
		controls_answer(&console->controls, &why, clock_now_ns());
	else if (now->state == before.state && forms_due(now) == forms_due(&before))
		leave_forms(console);
}

static void press(struct console *console)
{
	struct typing typing = terminal_typing(console->terminal);
	struct action action = controls_press(&console->controls, typing, clock_now_ns());

	if (action.kind == ACTION_REQUEST)
		request(console, &action.input);
	else if (action.kind == ACTION_GIVE_FORMS)
		give_forms(console);
	console->left = action.kind == ACTION_LEAVE;
	if (!typing.text_waiting)
		console->drawn_ns = 0;
}

/* Wording can be installed at any time. No file is read while a spider may be shown. */
static void list_cue_forms(struct console *console, int64_t now_ns)
{
	const struct view *view = console->view;

	if (now_ns < console->cue_forms_due_ns ||
	    (view->status.state != STATE_PREFLIGHT && view->status.state != STATE_QUESTIONNAIRES))
		return;
	cue_forms_list(console->study_folder, view->protocol, console->cue_forms,
		       sizeof console->cue_forms);
	console->cue_forms_due_ns = now_ns + SECOND_NS;
}

static void draw(struct console *console, int64_t now_ns)
{
	struct rect screen = terminal_begin(console->terminal);

	list_cue_forms(console, now_ns);
	if (console->view->status.state == STATE_PREFLIGHT)
		console->dashboard.preview =
			preview_update(&console->preview, &console->view->status.signal, now_ns);
	console->dashboard.animation_ns = now_ns;
	console->dashboard.silent_ns =
		now_ns - console->heard_ns > ENGINE_SILENCE_NS ? now_ns - console->heard_ns : 0;
	console->dashboard.keys_prove_watching = keys_prove_watching(console);
	console->dashboard.key_wanted = key_need(console, now_ns) != KEY_NOT_NEEDED;
	controls_draw(&console->controls, screen);
	if (!console->tmux_probe.focused)
		widget_no_focus(screen);
	terminal_flush(console->terminal);
	console->drawn_ns = now_ns;
}

static void take_turn(struct console *console)
{
	struct pollfd engine = client_pollfd(console->client);
	int64_t now_ns = clock_now_ns();

	controls_update(&console->controls, now_ns);
	if (now_ns - console->drawn_ns >= SHORTEST_FRAME_NS)
		draw(console, now_ns);
	int key = terminal_wait(console->terminal, 2 * FRAME_NS, &engine, 1);

	if (engine.revents)
		receive(console);
	controls_update(&console->controls, clock_now_ns());
	if (key == PRESS_HANG_UP)
		console->left = true;
	else if (key != PRESS_NONE && !console->engine_gone)
		press(console);
}

static void watch(struct console *console)
{
	console->heard_ns = clock_now_ns();
	tmux_probe_open(&console->tmux_probe, !console->view->identity.dry_run);
	terminal_guard(console->terminal, &(struct guard){ console, send_stop, pulse, NULL });
	while (!console->left && !console->engine_gone && console->view->status.state != STATE_DONE)
		take_turn(console);
	terminal_guard(console->terminal, NULL);
	tmux_probe_close(&console->tmux_probe);
}

/* These last screens are warnings, so their help goes under them. */
static void explain(struct rect rest, int key)
{
	if (key == '?')
		help_draw(rect_inset(rest, 0, 1), (const struct binding[]){ { 0 } }, NULL,
			  help_terms_on_screen(TOPIC_SESSION), 0);
}

/* Returns the room that is left, as draw_unsaved does. */
static struct rect draw_lost_engine(const struct console *console, struct rect screen,
				    const char *operands)
{
	static const struct binding keys[] = { { .key = 'q', .label = "Quit" },
					       { .key = '?', .label = "Help" },
					       { 0 } };
	bool roomy = screen.height > 10;
	struct rect banner = rect_take_top(&screen, roomy ? 3 : 1);

	keys_draw_bar(&screen, keys);
	draw_fill(banner, STYLE_ALARM, " ");
	draw_centered(rect_row(banner, roomy), STYLE_ALARM, "TAKE THE HEADSET OFF");
	screen = rect_inset(screen, 1, roomy);
	draw_paragraph(&screen, STYLE_STRONG, "The session's background process has quit.\n\n");
	draw_paragraph(&screen, STYLE_PLAIN,
		       "The VR app should go back to the relax scene by itself, but nothing can "
		       "confirm that now.\n\n"
		       "The recording is safe up to its last save, and counts as interrupted:\n"
		       "  %s\n\n"
		       "To give the questionnaires:\n  spiderlab ask %s\n"
		       "To begin a new attempt:\n  spiderlab run %s",
		       client_recording_path(console->client), operands, operands);
	return screen;
}

/* No key but q closes this, since the operator may be pressing others in haste. */
static bool report_lost_engine(struct console *console, struct error *err)
{
	const struct identity *identity = &console->view->identity;
	char operands[512];

	TEXT_SET(operands, "%s%s", identity->participant, identity->dry_run ? " --dry-run" : "");
	if (strcmp(console->study_folder, ".") != 0)
		TEXT_APPEND(operands, " --study '%s'", console->study_folder);
	for (int key = PRESS_NONE; key != 'q' && key != PRESS_HANG_UP;) {
		explain(draw_lost_engine(console, terminal_begin(console->terminal), operands),
			key);
		terminal_flush(console->terminal);
		key = terminal_wait(console->terminal, NEVER_NS, NULL, 0);
	}
	return fail(
		err,
		"the session's background process has quit; `spiderlab ask %s` gives the questionnaires",
		operands);
}

static struct rect draw_unsaved(const struct console *console, struct rect screen)
{
	static const struct binding keys[] = { { .key = 'q', .label = "Leave it waiting" },
					       { .key = '?', .label = "Help" },
					       { 0 } };

	keys_draw_bar(&screen, keys);
	draw_paragraph(&screen, STYLE_ALARM, " THE RECORDING IS NOT BEING SAVED ");
	screen = rect_inset(screen, 1, 1);
	draw_paragraph(
		&screen, STYLE_PLAIN,
		"The session is over, but its last data are only in memory: %s.\n\n"
		"Free some space or fix the disk, and leave the computer on. The background process waits "
		"for as long as that takes, and the summary follows.",
		console->view->health.disk.detail);
	return screen;
}

/* A summary of what has reached the disk would mislead. False if the operator leaves first. */
static bool await_last_save(struct console *console, struct error *err)
{
	int last_key = PRESS_NONE;

	while (!console->view->health.disk.good && !console->engine_gone) {
		struct pollfd engine = client_pollfd(console->client);

		explain(draw_unsaved(console, terminal_begin(console->terminal)), last_key);
		terminal_flush(console->terminal);
		int key = terminal_wait(console->terminal, NEVER_NS, &engine, 1);

		if (key != PRESS_NONE)
			last_key = key;
		if (key == 'q' || key == PRESS_HANG_UP)
			return fail(
				err,
				"the session's last data are not saved yet; free some space or fix the disk, and leave the computer on");
		receive(console);
	}
	return true;
}

static bool conclude(struct console *console, struct error *err)
{
	enum outcome outcome = console->view->status.outcome;

	if (console->view->status.state == STATE_PREFLIGHT)
		return console->left ||
		       fail(err,
			    "the background process quit before the start, so this attempt does not count; run the session again");
	if (console->view->status.state != STATE_DONE)
		return console->left || report_lost_engine(console, err);
	if (!await_last_save(console, err))
		return false;
	if (outcome != OUTCOME_CANCELLED &&
	    !summary_show(console->terminal, client_recording_path(console->client), err))
		return false;
	if (outcome != OUTCOME_COMPLETE)
		error_set(err, EXIT_ENDED_EARLY, "%s", outcome_sentences[outcome]);
	return outcome == OUTCOME_COMPLETE;
}

bool console_run(struct terminal *terminal, const char *study_folder, struct error *err)
{
	struct console console = { .terminal = terminal, .study_folder = study_folder };

	if (!(console.client = client_open(study_folder, CLIENT_CONSOLE, err)))
		return false;
	console.view = client_view(console.client);
	console.dashboard =
		(struct dashboard){ .view = console.view, .cue_forms = console.cue_forms };
	console.controls.dashboard = &console.dashboard;
	watch(&console);
	bool ok = conclude(&console, err);

	client_close(console.client);
	return ok;
}
