#include "tests/support/tmux.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct tmux tmux_open(int columns, int rows, const char *command)
{
	static int opened;
	const char *stem = format("%s.tmux%d", keep(get_current_dir_name()), opened++);
	struct tmux tmux = { .client = format("env LC_ALL=C.UTF-8 tmux -u -S %s", stem) };

	write_file(format("%s.conf", stem), "set -g status off\nset -s escape-time 0\n");
	write_file(format("%s.sh", stem), format("%s\necho \"[exit $?]\"\nexec cat\n", command));
	tmux.server = process_start(format("%s -f %s.conf -D", tmux.client, stem));
	wait_until(run(format("%s -N list-sessions", tmux.client)).status == 0);
	run_ok(format("%s new-session -d -x %d -y %d sh %s.sh", tmux.client, columns, rows, stem));
	return tmux;
}

void tmux_close(struct tmux tmux)
{
	process_kill(tmux.server, SIGKILL);
}

void tmux_press(struct tmux tmux, const char *keys)
{
	run_ok(format("set -f; %s send-keys -- %s", tmux.client, keys));
}

void tmux_type(struct tmux tmux, const char *text)
{
	setenv("TYPED", text, true);
	run_ok(format("%s send-keys -l -- \"$TYPED\"", tmux.client));
}

void tmux_resize(struct tmux tmux, int columns, int rows)
{
	run_ok(format("%s resize-window -x %d -y %d", tmux.client, columns, rows));
}

const char *tmux_screen(struct tmux tmux)
{
	return run_ok(format("%s capture-pane -p", tmux.client));
}

static const char *wait_for_screen(struct tmux tmux, const char *text, bool present)
{
	int64_t give_up_ns = clock_now_ns() + PATIENCE_NS;

	for (;;) {
		const char *screen = tmux_screen(tmux);

		if ((strstr(screen, text) != NULL) == present)
			return screen;
		ck_assert_msg(wait_a_moment(give_up_ns), "\"%s\" never %s:\n%.3800s", text,
			      present ? "appeared" : "went", screen);
	}
}

const char *tmux_wait_for(struct tmux tmux, const char *text)
{
	return wait_for_screen(tmux, text, true);
}

const char *tmux_wait_until_gone(struct tmux tmux, const char *text)
{
	return wait_for_screen(tmux, text, false);
}
