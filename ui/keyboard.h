/*
 * Turns what the terminal sends into keys and answers. It reads all that has come, so that neither
 * Ctrl-C nor an answer waits behind a long paste. Only ui/terminal.c uses it.
 */
#pragma once

#include "ui/terminal.h"

#include <curses.h>

#define KEYBOARD_QUEUE_SIZE TERMINAL_PASTE_LIMIT

struct keystroke {
	int key;
	bool pasted;
	int line_break;
	bool ends_paste;
};

struct keyboard {
	WINDOW *pad; /* curses knows this terminal's keys only while a window asks for them */
	struct keystroke queue[KEYBOARD_QUEUE_SIZE]; /* a ring */
	int first, count;
	/* These spare each key a search through a long paste. */
	int interrupts; /* among the keys */
	int prose;	/* keys at the front that are known to be so */
	struct typing typing;
	bool in_burst;

	char character[8]; /* the bytes so far of a UTF-8 character */
	char sequence[64]; /* and of a control sequence, from its ESC */
	bool escape_given; /* its ESC came alone, and was taken for the key */
	int64_t byte_ns;
	bool pasting, paste_begun, paste_gap, after_return;
	int gap_line_ends;

	/* What the terminal has said of itself. */
	bool status_reported; /* the caller clears it */
	bool unfocused;
	char attributes[32]; /* the secondary device attributes, such as "84;0;0" */
	char version[32];    /* XTVERSION, such as "tmux 3.3a" */
};

void keyboard_open(struct keyboard *keyboard);
void keyboard_close(struct keyboard *keyboard);
void keyboard_read(struct keyboard *keyboard);
/* The oldest key, or PRESS_NONE. */
int keyboard_take(struct keyboard *keyboard);
bool keyboard_holds_interrupt(const struct keyboard *keyboard);
/* Takes a waiting Ctrl-C ahead of other keys, and drops any confirmation queued before it. */
void keyboard_take_interrupt(struct keyboard *keyboard);
