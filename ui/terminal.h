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
#define PRESS_CONTROL(letter) ((letter)&0x1f)

/* A key is a Unicode character or one of these. */
enum press {
	PRESS_NONE = 0, /* time is up, a descriptor is ready or the size changed: draw again */
	PRESS_INTERRUPT = PRESS_CONTROL('c'),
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

/* What a running session needs from whichever screen is showing. Called from terminal_wait. */
struct guard {
	void *context;
	/* Ctrl-C, which the screen then sees as PRESS_NONE. */
	void (*stop)(void *context);
	/* Twice a second. `answering` is false while the terminal seems frozen or cut off. */
	void (*pulse)(void *context, bool answering);
};

/* It starts no thread, but holds back signals: close it before starting an engine. */
struct terminal *terminal_open(struct error *err);
void terminal_close(struct terminal *terminal);
/* The guard is copied; NULL removes it. */
void terminal_guard(struct terminal *terminal, const struct guard *guard);

/* Starts an empty frame, and returns the whole screen. */
struct rect terminal_begin(struct terminal *terminal);
void terminal_flush(struct terminal *terminal);
/* `timeout_ns` is a duration, or NEVER_NS. Sets the `revents` of the `count` extra descriptors. */
int terminal_wait(struct terminal *terminal, int64_t timeout_ns, struct pollfd *extra, int count);
