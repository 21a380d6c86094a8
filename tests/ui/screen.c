#include "tests/ui/screen.h"

#include "src/base/memory.h"

#include <curses.h>
#include <fcntl.h>
#include <locale.h>
#include <pty.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

struct screen screen_open(int columns, int rows, const char *locale)
{
	struct winsize size = { .ws_row = rows, .ws_col = columns };
	struct screen screen;
	struct error err;
	int near_end;

	ck_assert(setlocale(LC_CTYPE, locale));
	setenv("TERM", "xterm-256color", true);
	ck_assert_int_eq(openpty(&screen.far_end, &near_end, NULL, NULL, &size), 0);
	fcntl(screen.far_end, F_SETFL, O_NONBLOCK);
	dup2(near_end, STDIN_FILENO);
	dup2(near_end, STDOUT_FILENO);
	close(near_end);
	assert_ok((screen.terminal = terminal_open(&err)));
	return screen;
}

void screen_resize(struct screen screen, int columns, int rows)
{
	ioctl(screen.far_end, TIOCSWINSZ, &(struct winsize){ .ws_row = rows, .ws_col = columns });
	raise(SIGWINCH);
	terminal_wait(screen.terminal, 0, NULL, 0);
}

void screen_type(struct screen screen, const char *bytes)
{
	ck_assert_int_eq(write(screen.far_end, bytes, strlen(bytes)), strlen(bytes));
}

const char *screen_received(struct screen screen)
{
	char *text, bytes[4096];
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (ssize_t count; (count = read(screen.far_end, bytes, sizeof bytes)) > 0;)
		fwrite(bytes, 1, (size_t)count, out);
	fclose(out);
	return keep(text);
}

const char *screen_text(void)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (int row = 0; row < LINES; row++) {
		wchar_t line[1024];

		mvinnwstr(row, 0, line, COUNT_OF(line) - 1);
		for (size_t end = wcslen(line); end > 0 && line[end - 1] == ' ';)
			line[--end] = 0;
		fprintf(out, "%ls\n", line);
	}
	fclose(out);
	return keep(text);
}
