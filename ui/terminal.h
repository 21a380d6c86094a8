/*
 * The screen and the keyboard. Output is never waited for: a terminal that is slow or frozen
 * misses frames, and its keys are still read. Every screen is the same loop:
 *
 *	struct rect area = terminal_begin(terminal);
 *	... draw ...
 *	terminal_flush(terminal);
 *	int key = terminal_wait(terminal, NEVER_NS, NULL, 0);
 */
#pragma once

#include "src/base/clock.h"
#include "src/base/error.h"
#include "ui/rect.h"

#include <poll.h>

#define TERMINAL_MAX_POLLED 8
/* Characters, and more than a whole questionnaire has. The rest of a longer paste is dropped. */
#define TERMINAL_PASTE_LIMIT 16384
#define PRESS_CONTROL(letter) ((letter)&0x1f)

/* A key is a Unicode character or one of these. */
enum press {
	PRESS_NONE = 0, /* time is up, a descriptor is ready, or the size or focus changed */
	PRESS_INTERRUPT = PRESS_CONTROL('c'),
	PRESS_CONFIRM = PRESS_CONTROL('y'), /* cannot come from typed or pasted text */
	PRESS_TAB = '\t',
	PRESS_ENTER = '\r',
	PRESS_ESCAPE = 0x1b,
	PRESS_BACKSPACE = 0x7f,
	PRESS_UP = 0x110000,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_HOME,
	PRESS_END,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_DELETE,
	PRESS_BACK_TAB,
	PRESS_F1,		       /* to PRESS_F1 + 11 */
	PRESS_HANG_UP = PRESS_F1 + 12, /* or SIGTERM; every later wait returns it too */
};

/* Whether every screen must leave on this key. */
static inline bool press_leaves(int key)
{
	return key == PRESS_INTERRUPT || key == PRESS_HANG_UP;
}

static inline bool press_is_text(int key)
{
	return key >= ' ' && key < PRESS_UP && (key < 0x7f || key > 0x9f);
}

/* Whether typed or pasted text can hold this key. */
static inline bool press_is_prose(int key)
{
	return press_is_text(key) || key == PRESS_ENTER || key == PRESS_TAB;
}

/* The last key that terminal_wait took from the keyboard, and how it came. */
struct typing {
	int key;
	bool pasted;	    /* the terminal said so, or it came in a long burst of text */
	int text_waiting;   /* how many keys of prose have already come straight after it */
	int64_t pressed_ns; /* when any key last came, or else when the terminal was opened */
	int line_break;	    /* of a space within a paste: how many line ends it stands for */
	bool ends_paste;    /* it is the last of a paste that the terminal marked */
};

/* What a running session needs from whichever screen is showing. Called from terminal_wait. */
struct guard {
	void *context;
	/* Ctrl-C, ahead of any keys that wait. The screen then sees PRESS_NONE. */
	void (*stop)(void *context);
	/* Twice a second. `answering` is false while the terminal seems frozen or cut off. */
	void (*pulse)(void *context, bool answering);
	/* Optional. While it returns false, Ctrl-C goes to the screen as an ordinary key. */
	bool (*has_session)(void *context);
};

/* It starts no thread, but holds back signals: close it before starting an engine. */
struct terminal *terminal_open(struct error *err);
void terminal_close(struct terminal *terminal);
/* The guard is copied; NULL removes it. */
void terminal_guard(struct terminal *terminal, const struct guard *guard);

/*
 * False while the terminal reports that another window has the keyboard. Under a guard with a stop
 * key, the last row of every frame then says so.
 */
bool terminal_has_focus(const struct terminal *terminal);
/*
 * Whether the answers to a guard's pulse come from a window. A multiplexer gives them itself, with
 * or without a person, and some terminals give none.
 */
bool terminal_is_direct(const struct terminal *terminal);
struct typing terminal_typing(const struct terminal *terminal);

/* Starts an empty frame, and returns the whole screen. */
struct rect terminal_begin(struct terminal *terminal);
void terminal_flush(struct terminal *terminal);
/* `timeout_ns` is a duration, or NEVER_NS. Sets the `revents` of the `count` extra descriptors. */
int terminal_wait(struct terminal *terminal, int64_t timeout_ns, struct pollfd *extra, int count);
