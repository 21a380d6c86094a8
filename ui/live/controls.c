#include "ui/live/controls.h"

#include "ui/live/bindings.h"
#include "ui/live/panels.h"

#include <ctype.h>

#define NOTICE_NS (10 * SECOND_NS)

static const struct action no_action = { ACTION_NONE };

static void tell(struct controls *controls, enum style style, const char *text, int64_t now_ns)
{
	TEXT_SET(controls->notice.message, "%s", text);
	controls->notice.message[0] = (char)toupper((unsigned char)*text);
	controls->notice_style = style;
	controls->notice_until_ns = now_ns + NOTICE_NS;
}

static bool is_asking(const struct controls *controls, enum manner manner)
{
	return controls->asking && controls->asking->manner == manner;
}

static bool is_prompting(const struct controls *controls)
{
	return is_asking(controls, WITH_TEXT) || is_asking(controls, WITH_CONFIRMED_TEXT);
}

/* A half-written note is kept. */
static void interrupt(struct controls *controls)
{
	controls->dashboard->page = PAGE_SESSION;
	controls->notice_until_ns = 0;
	if (!is_asking(controls, WITH_TEXT))
		controls->asking = NULL;
}

void controls_update(struct controls *controls, int64_t now_ns)
{
	const struct view *view = controls->dashboard->view;
	const struct status *status = &view->status, *seen = &controls->seen;

	if (status->state != seen->state || status->halts != seen->halts)
		interrupt(controls);
	else if (status->phase != seen->phase && is_asking(controls, ONCE_CONFIRMED))
		controls->asking = NULL;
	if (now_ns >= controls->notice_until_ns)
		controls->notice.message[0] = '\0';
	controls->seen = *status;
	controls->dashboard->keys = controls->keys;
	bindings_list(view, controls->keys);
}

void controls_note_stop(struct controls *controls, int64_t now_ns)
{
	enum session_state state = controls->dashboard->view->status.state;

	interrupt(controls);
	if (state == STATE_PREFLIGHT)
		tell(controls, STYLE_STRONG, "Stop sent. To cancel the session, press e.", now_ns);
	else if (state == STATE_STOPPED)
		tell(controls, STYLE_STRONG, "Stop sent again. To end the session, press e.",
		     now_ns);
	else if (state == STATE_QUESTIONNAIRES)
		tell(controls, STYLE_STRONG, "Nothing is on show. To skip the forms, press s.",
		     now_ns);
	else
		tell(controls, STYLE_WARNING,
		     "Stop sent. If this line stays, take the headset off.", now_ns);
}

/* A refused text stays in its prompt, to be corrected. */
void controls_answer(struct controls *controls, const struct error *refusal, int64_t now_ns)
{
	if (refusal)
		tell(controls, STYLE_WARNING, refusal->message, now_ns);
	else
		controls->asking = NULL;
}

/* With the count of halts, the engine can refuse an answer that a new stop has overtaken. */
static struct action act(const struct controls *controls, const struct control *control,
			 const char *text)
{
	struct input input = { .kind = control->request, .text = text };

	if (request_goes_on(input.kind))
		input.value = controls->seen.halts;
	return (struct action){ control->action, input };
}

/* The keys that someone would try for "yes" leave the question open. */
static struct action press_in_question(struct controls *controls, int key)
{
	const struct control *control = controls->asking;

	if (key != control->binding.key && key != 'y' && key != PRESS_ENTER)
		controls->asking = NULL;
	return key == PRESS_CONFIRM ? act(controls, control, "") : no_action;
}

/* A rating that ends an alarm, and a higher target, both let the spider rise. */
static bool awaits_confirmation(const struct controls *controls)
{
	const struct view *view = controls->dashboard->view;
	int alarm_suds = view->protocol->stop.alarm_suds;
	long number = strtol(controls->editor.text, NULL, 10);

	if (controls->asking->request == INPUT_SUDS)
		return view->status.last_suds >= alarm_suds && number < alarm_suds;
	if (controls->asking->request == INPUT_TARGET)
		return number > view->status.target;
	return !is_asking(controls, WITH_TEXT);
}

static void edit(struct controls *controls, int key, int64_t now_ns)
{
	size_t cursor = controls->editor.cursor;

	editor_press(&controls->editor, key);
	if (press_is_text(key) && controls->editor.cursor == cursor)
		tell(controls, STYLE_WARNING,
		     "The text was cut where it became too long. Add the rest as a note.", now_ns);
}

static struct action press_in_prompt(struct controls *controls, struct typing typing,
				     int64_t now_ns)
{
	const char *text = controls->editor.text;
	bool takes_words =
		controls->asking->request == INPUT_NOTE || is_asking(controls, WITH_CONFIRMED_TEXT);
	bool accepts = typing.key == PRESS_ENTER || typing.key == PRESS_CONFIRM;

	/* A line end with text straight behind it belongs to a paste. */
	if (typing.key == PRESS_ENTER && typing.text_waiting && takes_words) {
		if (*text && text[strlen(text) - 1] != ' ')
			edit(controls, ' ', now_ns);
	} else if (typing.key == PRESS_ESCAPE || (accepts && !text[strspn(text, " ")])) {
		controls->asking = NULL;
	} else if (typing.key == PRESS_ENTER && awaits_confirmation(controls)) {
		tell(controls, STYLE_STRONG, "Press Ctrl-Y to confirm this, or Esc to cancel.",
		     now_ns);
	} else if (accepts) {
		struct action action = act(controls, controls->asking, text);

		if (action.input.kind == INPUT_NOTE)
			action.input.value = now_ns - controls->asked_ns;
		return action;
	} else {
		edit(controls, typing.key, now_ns);
	}
	return no_action;
}

/* An override that is sure to be refused is not asked about. */
static bool may_override(const struct view *view, struct error *why)
{
	if (view->status.checks[CHECK_CONSENT] == CHECK_OPEN)
		return fail(
			why,
			"Consent is not recorded, and no override can replace it. Press c once it is given.");
	return *preflight_waivable_checks(view).text ||
	       fail(why, "No check is left that can be overridden.");
}

void controls_ask(struct controls *controls, const struct control *control, int64_t now_ns)
{
	bool overrides = control->manner == WITH_CONFIRMED_TEXT && control->request == INPUT_START;
	struct error why;

	if (overrides && !may_override(controls->dashboard->view, &why)) {
		tell(controls, STYLE_WARNING, why.message, now_ns);
		return;
	}
	controls->asking = control;
	controls->asked_ns = now_ns;
	controls->editor = (struct editor){ .size = DETAIL_SIZE };
}

static struct action obey(struct controls *controls, const struct control *control, int64_t now_ns)
{
	struct dashboard *dashboard = controls->dashboard;
	const struct attributes *attributes = &dashboard->view->protocol->attributes;

	switch (control->manner) {
	case AT_ONCE:
		return act(controls, control, control->words);
	case FOR_CHOSEN:
		return act(controls, control, attributes->items[dashboard->attribute].name);
	case CHOOSE_PREVIOUS:
	case CHOOSE_NEXT:
		dashboard->attribute += control->manner == CHOOSE_NEXT ? 1 : attributes->count - 1;
		dashboard->attribute %= attributes->count;
		return no_action;
	default:
		controls_ask(controls, control, now_ns);
		return no_action;
	}
}

/* Caps Lock must not disable the pause key. */
static int without_case(int key)
{
	return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
}

struct action controls_press(struct controls *controls, struct typing typing, int64_t now_ns)
{
	int key = without_case(typing.key);

	if (key == PRESS_TAB && !is_prompting(controls))
		return no_action; /* it only shows that someone is there */
	if (key != PRESS_ENTER || !is_prompting(controls))
		controls->notice_until_ns = 0;
	if (is_prompting(controls))
		return press_in_prompt(controls, typing, now_ns);
	if (typing.pasted) {
		controls->asking = NULL;
		tell(controls, STYLE_STRONG, "Pasted text was ignored. A note begins with n.",
		     now_ns);
		return no_action;
	}
	if (controls->asking && key != 'p' && key != ' ' && key != '?' && key != PRESS_F1)
		return press_in_question(controls, key);
	controls->asking = NULL;
	if (dashboard_press(controls->dashboard, key))
		return no_action;

	bool digit = key >= '0' && key <= '9';
	int command = keys_find(controls->keys, digit ? 'u' : key);

	if (command < 0)
		return no_action;
	struct action action = obey(controls, bindings_control(command), now_ns);

	if (digit)
		editor_press(&controls->editor, key);
	return action;
}

static const struct binding *bar_keys(const struct controls *controls)
{
	static const struct binding question[] = {
		{ .key = PRESS_INTERRUPT, .label = "Stop" },
		{ .key = PRESS_CONFIRM, .label = "Confirm" },
		{ .key = PRESS_ESCAPE, .label = "Cancel" },
		{ 0 },
	}, prompt[] = {
		{ .key = PRESS_INTERRUPT, .label = "Stop" },
		{ .key = PRESS_ENTER, .label = "Accept" },
		{ .key = PRESS_ESCAPE, .label = "Cancel" },
		{ 0 },
	};
	const struct binding *page = dashboard_page_keys(controls->dashboard);

	if (controls->asking)
		return awaits_confirmation(controls) ? question : prompt;
	return page ? page : controls->keys;
}

/* Clears and takes the bottom rows of *screen, but never its first, where the state may be. */
static struct rect cover(struct rect *screen, int rows, enum style style)
{
	struct rect strip = rect_take_bottom(screen, MIN(rows, screen->height - 1));

	draw_fill(strip, style, " ");
	return rect_inset(strip, 1, 0);
}

static void draw_message(struct rect *screen, enum style style, const char *text)
{
	draw_wrapped(cover(screen, draw_height(text, screen->width - 2), style), style, text);
}

/* What the operator is about to give a reason for. */
static void draw_consequence(const struct controls *controls, struct rect *screen)
{
	enum input_kind request = controls->asking->request;
	char text[2 * DETAIL_SIZE] = "";

	if (request == INPUT_START)
		TEXT_SET(text, "Start now, without these checks: %s.",
			 preflight_waivable_checks(controls->dashboard->view).text);
	else if (request == INPUT_LIFT)
		TEXT_SET(
			text,
			"Allow what the last stop ruled out: that spider may be shown again, and stronger ones. Do this only if the stop had another cause, or the participant wants to try again.");
	else if (request == INPUT_OVERRULE)
		TEXT_SET(
			text,
			"Overrule the alarm: the %s will not step down by itself until the rating has fallen and risen again. The automatic stop still holds.",
			controls->dashboard->view->protocol->stimulus);
	draw_message(screen, STYLE_WARNING_BANNER, text);
}

static void draw_asking(const struct controls *controls, struct rect *screen)
{
	const struct view *view = controls->dashboard->view;
	char question[DETAIL_SIZE] = "";

	if (is_asking(controls, ONCE_CONFIRMED)) {
		if (request_goes_on(controls->asking->request) && view_alarm_lingers(view))
			TEXT_SET(question, "Their last rating was %d. ", view->status.last_suds);
		TEXT_APPEND(question, "%s Ctrl-Y for yes.", controls->asking->words);
		draw_message(screen, STYLE_WARNING_BANNER, question);
		return;
	}
	struct rect line = cover(screen, 1, STYLE_PLAIN), label = line;

	label.width = label.width * 2 / 3;
	rect_take_left(&line, 1 + draw_text(label, STYLE_KEY, "%s:", controls->asking->words));
	editor_draw(&controls->editor, line);
	draw_consequence(controls, screen);
}

void controls_draw(const struct controls *controls, struct rect screen)
{
	keys_draw_bar(&screen, bar_keys(controls));
	dashboard_draw(controls->dashboard, screen);
	if (controls->asking)
		draw_asking(controls, &screen);
	rect_take_top(&screen, 1); /* an alert outranks a notice */
	draw_message(&screen, controls->notice_style, controls->notice.message);
	if (controls->dashboard->key_wanted && controls->seen.state == STATE_RUNNING)
		draw_message(&screen, STYLE_KEY,
			     "Still there? Press Tab, or the exposure will pause.");
}
