#include "ui/keyboard.h"

#include "src/base/memory.h"
#include "src/base/text.h"

#include <string.h>

#define ESCAPE_DELAY_MS 25
/* A slow link can tear a sequence after its ESC, and the rest must not be taken for typing. */
#define TORN_SEQUENCE_NS SECOND_NS

static const struct {
	int curses, press;
	const char *sequence; /* as terminals send it whatever their description says */
} named_keys[] = {
	{ KEY_UP, PRESS_UP, "A" },
	{ KEY_DOWN, PRESS_DOWN, "B" },
	{ KEY_RIGHT, PRESS_RIGHT, "C" },
	{ KEY_LEFT, PRESS_LEFT, "D" },
	{ KEY_HOME, PRESS_HOME, "H" },
	{ KEY_END, PRESS_END, "F" },
	{ KEY_PPAGE, PRESS_PAGE_UP, "5~" },
	{ KEY_NPAGE, PRESS_PAGE_DOWN, "6~" },
	{ KEY_DC, PRESS_DELETE, "3~" },
	{ KEY_BTAB, PRESS_BACK_TAB, "Z" },
	{ KEY_ENTER, PRESS_ENTER, "" },
	{ '\n', PRESS_ENTER, "" },
	{ KEY_BACKSPACE, PRESS_BACKSPACE, "" },
	{ '\b', PRESS_BACKSPACE, "" },
	{ ERR, PRESS_STATUS_REPORT, "0n" },
};

void keyboard_open(struct keyboard *keyboard)
{
	*keyboard = (struct keyboard){ .pad = newpad(1, 1) };
	keypad(keyboard->pad, TRUE);
	nodelay(keyboard->pad, TRUE);
	meta(keyboard->pad, TRUE);
	set_escdelay(ESCAPE_DELAY_MS);
}

void keyboard_close(struct keyboard *keyboard)
{
	delwin(keyboard->pad);
}

static int continue_sequence(struct keyboard *keyboard, int byte)
{
	int key = PRESS_NONE;

	TEXT_APPEND(keyboard->partial, "%c", byte);
	if (byte < '@')
		return PRESS_NONE;
	for (size_t i = 0; i < COUNT_OF(named_keys); i++)
		if (strcmp(keyboard->partial, named_keys[i].sequence) == 0)
			key = named_keys[i].press;
	keyboard->in_sequence = false;
	keyboard->escape_ns = 0;
	keyboard->partial[0] = '\0';
	return key;
}

/* Curses would decode by the locale, and lose accents under LANG=C. */
static int continue_character(struct keyboard *keyboard, int byte)
{
	size_t length = byte >= 0xc0 ? 0 : strlen(keyboard->partial) % 4;
	uint32_t code;

	keyboard->partial[length] = (char)byte;
	keyboard->partial[length + 1] = '\0';
	if (!text_decode(keyboard->partial, &code))
		return PRESS_NONE;
	keyboard->partial[0] = '\0';
	return (int)code;
}

static int begin_escape(struct keyboard *keyboard)
{
	int next = wgetch(keyboard->pad);

	keyboard->escape_ns = clock_now_ns();
	if (next != ERR)
		ungetch(next);
	return next == '[' ? PRESS_NONE : PRESS_ESCAPE;
}

static int translate(struct keyboard *keyboard, int code)
{
	bool recent_escape = clock_now_ns() - keyboard->escape_ns < TORN_SEQUENCE_NS;

	if (keyboard->in_sequence && recent_escape && code >= ' ' && code < 0x7f)
		return continue_sequence(keyboard, code);
	keyboard->in_sequence = code == '[' && recent_escape;
	if (!keyboard->in_sequence)
		keyboard->escape_ns = 0;
	if (code >= 0x80 && code <= 0xff)
		return continue_character(keyboard, code);
	keyboard->partial[0] = '\0';
	if (code == PRESS_ESCAPE)
		return begin_escape(keyboard);
	if (code >= KEY_F(1) && code <= KEY_F(12))
		return PRESS_F1 + code - KEY_F(1);
	for (size_t i = 0; i < COUNT_OF(named_keys); i++)
		if (code == named_keys[i].curses)
			return named_keys[i].press;
	return keyboard->in_sequence || code > 0xff ? PRESS_NONE : code;
}

int keyboard_read(struct keyboard *keyboard)
{
	int key = PRESS_NONE;

	for (int code; key == PRESS_NONE && (code = wgetch(keyboard->pad)) != ERR;)
		key = translate(keyboard, code);
	return key;
}
