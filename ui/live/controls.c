#include "ui/live/controls.h"

#include "ui/live/bindings.h"

#include <ctype.h>

#define NOTICE_NS (10 * SECOND_NS)
/* Words typed without a prompt, such as "try", must not answer a question that they open. */
#define TYPING_NS (700 * MILLISECOND_NS)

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

/* A half-written note is kept. */
static void interrupt(struct controls *controls)
{
	controls->display->page = PAGE_SESSION;
	controls->notice_until_ns = 0;
	if (is_asking(controls, ON_YES))
		controls->asking = NULL;
}

void controls_update(struct controls *controls, int64_t now_ns)
{
	const struct view *view = controls->display->view;
	const struct status *status = &view->status, *seen = &controls->seen;

	if (status->state != seen->state || status->cause != seen->cause)
		interrupt(controls);
	else if (status->phase != seen->phase && is_asking(controls, ON_YES))
		controls->asking = NULL;
	if (now_ns >= controls->notice_until_ns)
		controls->notice.message[0] = '\0';
	controls->seen = *status;
	controls->display->keys = controls->keys;
	bindings_list(view, controls->keys);
}

void controls_note_stop(struct controls *controls, int64_t now_ns)
{
	enum session_state state = controls->display->view->status.state;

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

/* A refused text stays in its prompt, to be mended. */
void controls_answer(struct controls *controls, const struct error *refusal, int64_t now_ns)
{
	if (refusal)
		tell(controls, STYLE_WARNING, refusal->message, now_ns);
	else
		controls->asking = NULL;
}

static struct action act(const struct control *control, const char *text)
{
	return (struct action){ control->action, { .kind = control->request, .text = text } };
}

static struct action press_in_question(struct controls *controls, int key, int64_t now_ns)
{
	const struct control *control = controls->asking;

	if (key == control->binding.key)
		return no_action;
	controls->asking = NULL;
	if (key == 'y' || key == 'Y')
		return act(control, "");
	if (press_is_text(key) && key != 'n')
		controls->stray_ns = now_ns;
	return no_action;
}

static struct action press_in_prompt(struct controls *controls, int key, int64_t now_ns)
{
	const char *text = controls->editor.text;
	bool blank = !text[strspn(text, " ")];

	if (key == PRESS_ESCAPE || (key == PRESS_ENTER && blank)) {
		controls->asking = NULL;
	} else if (key == PRESS_ENTER) {
		struct action action = act(controls->asking, text);

		if (action.input.kind == INPUT_NOTE)
			action.input.value = now_ns - controls->asked_ns;
		return action;
	}
	editor_press(&controls->editor, key);
	return no_action;
}

static void ask(struct controls *controls, const struct control *control, int64_t now_ns)
{
	if (control->manner == ON_YES && controls->stray_ns &&
	    now_ns - controls->stray_ns < TYPING_NS) {
		controls->stray_ns = now_ns;
		tell(controls, STYLE_STRONG, "That looked like typing. A note begins with n.",
		     now_ns);
		return;
	}
	controls->asking = control;
	controls->asked_ns = now_ns;
	controls->editor = (struct editor){ .size = DETAIL_SIZE };
}

static struct action obey(struct controls *controls, const struct control *control, int64_t now_ns)
{
	struct display *display = controls->display;
	const struct attributes *attributes = &display->view->protocol->attributes;

	switch (control->manner) {
	case AT_ONCE:
		if (control->request == INPUT_MARK)
			controls->stray_ns = now_ns;
		return act(control, control->words);
	case FOR_CHOSEN:
		return act(control, attributes->items[display->attribute].name);
	case CHOOSE_PREVIOUS:
	case CHOOSE_NEXT:
		display->attribute += control->manner == CHOOSE_NEXT ? 1 : attributes->count - 1;
		display->attribute %= attributes->count;
		return no_action;
	default:
		ask(controls, control, now_ns);
		return no_action;
	}
}

/* Caps Lock must not disable the pause key. */
static int without_case(int key)
{
	return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
}

struct action controls_press(struct controls *controls, int key, int64_t now_ns)
{
	controls->notice_until_ns = 0;
	if (is_asking(controls, WITH_TEXT))
		return press_in_prompt(controls, key, now_ns);
	key = without_case(key);
	if (controls->asking && key != 'p')
		return press_in_question(controls, key, now_ns);
	controls->asking = NULL;
	if (display_press(controls->display, key))
		return no_action;

	bool digit = key >= '0' && key <= '9';
	int command = keys_find(controls->keys, digit ? 'u' : key);

	if (command < 0) {
		controls->stray_ns = press_is_text(key) ? now_ns : controls->stray_ns;
		return no_action;
	}
	struct action action = obey(controls, bindings_control(command), now_ns);

	if (digit)
		editor_press(&controls->editor, key);
	return action;
}

static const struct binding *bar_keys(const struct controls *controls)
{
	static const struct binding question[] = {
		{ .key = PRESS_INTERRUPT, .label = "Stop" },
		{ .key = 'y', .label = "Yes" },
		{ .key = 'n', .label = "No" },
		{ 0 },
	}, prompt[] = {
		{ .key = PRESS_INTERRUPT, .label = "Stop" },
		{ .key = PRESS_ENTER, .label = "Accept" },
		{ .key = PRESS_ESCAPE, .label = "Cancel" },
		{ 0 },
	};
	const struct binding *page = display_page_keys(controls->display);

	if (controls->asking)
		return is_asking(controls, ON_YES) ? question : prompt;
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
	int rows = draw_wrapped((struct rect){ .width = screen->width - 2 }, style, text);

	draw_wrapped(cover(screen, rows, style), style, text);
}

static void draw_asking(const struct controls *controls, struct rect *screen)
{
	char question[DETAIL_SIZE];

	if (is_asking(controls, ON_YES)) {
		TEXT_SET(question, "%s (y/n)", controls->asking->words);
		draw_message(screen, STYLE_WARNING_BANNER, question);
		return;
	}
	struct rect line = cover(screen, 1, STYLE_PLAIN), label = line;

	label.width = label.width * 2 / 3;
	rect_take_left(&line, 1 + draw_text(label, STYLE_KEY, "%s:", controls->asking->words));
	editor_draw(&controls->editor, line);
}

void controls_draw(const struct controls *controls, struct rect screen)
{
	keys_draw_bar(&screen, bar_keys(controls));
	display_draw(controls->display, screen);
	if (controls->asking)
		draw_asking(controls, &screen);
	rect_take_top(&screen, 1); /* an alert outranks a notice */
	draw_message(&screen, controls->notice_style, controls->notice.message);
}
