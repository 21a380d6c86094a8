/* Turns what the terminal sends into keys. Only ui/terminal.c uses it. */
#pragma once

#include "ui/terminal.h"

#include <curses.h>

/* The terminal's answer to a status query. */
#define PRESS_STATUS_REPORT (PRESS_HANG_UP + 1)

struct keyboard {
	WINDOW *pad;	 /* reading from a pad never redraws the screen */
	char partial[8]; /* of a UTF-8 character, or of a control sequence after its ESC [ */
	bool in_sequence;
	int64_t escape_ns; /* when the last ESC came */
};

void keyboard_open(struct keyboard *keyboard);
void keyboard_close(struct keyboard *keyboard);
/* PRESS_NONE when no whole key is waiting. */
int keyboard_read(struct keyboard *keyboard);
