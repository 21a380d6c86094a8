/* A terminal under a private tmux server, which is killed if the test ends first. */
#pragma once

#include "tests/support/process.h"

struct tmux {
	struct process server;
	const char *client; /* "tmux -S SOCKET", for commands of a test's own */
};

/* Runs a shell command in a UTF-8 locale. When it ends, the screen shows "[exit N]". */
struct tmux tmux_open(int columns, int rows, const char *command);
void tmux_close(struct tmux tmux);

/* Key names for send-keys, such as "Down Down Enter" or "C-c". */
void tmux_press(struct tmux tmux, const char *keys);
void tmux_type(struct tmux tmux, const char *text);
void tmux_resize(struct tmux tmux, int columns, int rows);

const char *tmux_screen(struct tmux tmux);
/* These return the screen, or fail the test showing it. */
const char *tmux_wait_for(struct tmux tmux, const char *text);
const char *tmux_wait_until_gone(struct tmux tmux, const char *text);
