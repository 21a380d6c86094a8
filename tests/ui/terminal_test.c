#include "src/base/memory.h"
#include "tests/ui/screen.h"
#include "ui/draw.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

struct watcher {
	int stops, pulses;
	bool answering;
};

static void count_stop(void *context)
{
	((struct watcher *)context)->stops++;
}

static void count_pulse(void *context, bool answering)
{
	struct watcher *watcher = context;

	watcher->pulses++;
	watcher->answering = answering;
}

static int next_key(struct screen screen)
{
	int key;

	wait_until((key = terminal_wait(screen.terminal, MILLISECOND_NS, NULL, 0)) != PRESS_NONE);
	return key;
}

/* Each frame differs from the last in every cell. */
static bool churn(struct screen screen, int *frame)
{
	struct rect area = terminal_begin(screen.terminal);

	++*frame;
	for (int row = 0; row < area.height; row++)
		for (struct rect line = rect_row(area, row); line.width > 0;)
			draw_next(&line, STYLE_PLAIN, "%c", 'a' + (*frame + line.x) % 26);
	terminal_flush(screen.terminal);
	return terminal_wait(screen.terminal, 0, NULL, 0) == PRESS_NONE;
}

START_TEST(keys_are_decoded_in_any_locale)
{
	static const int expected[] = { 'a',
					0xe9,
					0x8718,
					0x1f577,
					PRESS_UP,
					PRESS_UP,
					PRESS_ENTER,
					PRESS_BACKSPACE,
					PRESS_F1,
					PRESS_DELETE,
					PRESS_CONTROL('s'),
					PRESS_CONTROL('z'),
					PRESS_INTERRUPT,
					'b',
					PRESS_ESCAPE };
	struct screen screen = screen_open(80, 24, "C");

	/* The sequence before the b is one that no key of ours has, and a lone byte is no
	 * character. */
	screen_type(screen,
		    "aé蜘🕷\033OA\033[A\r\177\033OP\033[3~\023\032\003\033[99;9~\251b\033");
	for (size_t i = 0; i < COUNT_OF(expected); i++)
		ck_assert_int_eq(next_key(screen), expected[i]);
	terminal_close(screen.terminal);
}

START_TEST(stop_is_heard_while_output_is_blocked)
{
	struct screen screen = screen_open(80, 24, "C");
	struct watcher watcher = { .answering = true };
	int frame = 0;

	terminal_guard(screen.terminal, &(struct guard){ &watcher, count_stop, count_pulse, NULL });
	wait_until(churn(screen, &frame) && !watcher.answering);
	screen_type(screen, "\003");
	wait_until(churn(screen, &frame) && watcher.stops == 1);
	wait_until(screen_received(screen) && churn(screen, &frame) && watcher.answering);
	terminal_close(screen.terminal);
}

START_TEST(stop_overtakes_waiting_keys_and_voids_their_confirmations)
{
	struct screen screen = screen_open(80, 24, "C");
	struct watcher watcher = { 0 };

	terminal_guard(screen.terminal, &(struct guard){ &watcher, count_stop, NULL, NULL });
	screen_type(screen, "r\031\003z");
	ck_assert_int_eq(next_key(screen), 'r');
	ck_assert_int_eq(watcher.stops, 1);
	ck_assert_int_eq(next_key(screen), 'z');
	terminal_close(screen.terminal);
}

START_TEST(a_paste_is_one_line_of_text)
{
	struct screen screen = screen_open(80, 24, "C");

	screen_type(screen, "\033[200~\na\r\n\031\033[Ab\n\033[201~\r");
	for (const char *key = "a b\r"; *key; key++) {
		ck_assert_int_eq(next_key(screen), *key);
		ck_assert(terminal_typing(screen.terminal).pasted == (*key != '\r'));
	}
	screen_type(screen, "\033[200~a\r\nb\r\n\r\nc\n\nd e\033[201~");
	for (const char *ends = "010202000"; *ends; ends++) {
		next_key(screen);
		ck_assert_int_eq(terminal_typing(screen.terminal).line_break, *ends - '0');
	}
	screen_type(screen, "\033[200~\003");
	ck_assert_int_eq(next_key(screen), PRESS_INTERRUPT);
	terminal_close(screen.terminal);
	assert_contains(screen_received(screen), "\033[?1004l\033[?2004l");
}

START_TEST(focus_is_followed_and_is_no_key)
{
	struct screen screen = screen_open(80, 24, "C");
	int64_t pressed_ns = terminal_typing(screen.terminal).pressed_ns;

	ck_assert(terminal_has_focus(screen.terminal));
	for (int i = 0; i < 3; i++) {
		screen_type(screen, i % 2 ? "\033[I" : "\033[0n\033[?1;2c\033[O");
		ck_assert_int_eq(terminal_wait(screen.terminal, NEVER_NS, NULL, 0), PRESS_NONE);
		ck_assert_int_eq(terminal_has_focus(screen.terminal), i % 2);
	}
	ck_assert_int_eq(terminal_typing(screen.terminal).pressed_ns, pressed_ns);
	screen_type(screen, "a");
	ck_assert_int_eq(next_key(screen), 'a');
	ck_assert(terminal_has_focus(screen.terminal));
	terminal_close(screen.terminal);
}

START_TEST(a_multiplexer_is_known_by_its_answers)
{
	static const struct {
		const char *answers;
		bool direct;
	} terminals[] = {
		{ "", false },
		{ "\033[0n", true },
		{ "\033[>41;379;0c\033P>|XTerm(379)\033\\\033[0n", true },
		{ "\033[>1;10;0c\033P>|ghostty 1.1.0\033\\\033[0n", true },
		{ "\033[>1;10;0c\033[0n", false },
		{ "\033[>83;40900;0c\033[0n", false },
		{ "\033[>84;0;0c\033[0n", false },
		{ "\033[>84;0;0c\033P>|tmux 3.3a\033\\\033[0n", false },
		{ "\033P>|Zellij(4301)\033\\\033[0n", false },
	};

	ck_assert(!unsetenv("TMUX") && !unsetenv("STY") && !unsetenv("ZELLIJ"));
	for (size_t i = 0; i < COUNT_OF(terminals); i++) {
		struct screen screen = screen_open(80, 24, "C");

		screen_type(screen, format("%sz", terminals[i].answers));
		ck_assert_int_eq(next_key(screen), 'z');
		ck_assert_msg(terminal_is_direct(screen.terminal) == terminals[i].direct,
			      "terminal %zu", i);
		terminal_close(screen.terminal);
	}
}

static bool answer_queries(struct screen screen)
{
	bool asked = strstr(screen_received(screen), "\033[5n");

	if (asked)
		screen_type(screen, "\033[0n");
	return asked;
}

/* As with sshd over a dead network: the output is swallowed, and no answer comes. */
START_TEST(a_terminal_that_stops_answering_is_not_live_and_gets_no_backlog)
{
	struct screen screen = screen_open(80, 24, "C");
	struct watcher watcher = { 0 };
	size_t swallowed = 0;
	int frame = 0;

	terminal_guard(screen.terminal, &(struct guard){ &watcher, count_stop, count_pulse, NULL });
	wait_until(churn(screen, &frame) && answer_queries(screen) && watcher.answering);
	wait_until(churn(screen, &frame) && (swallowed += strlen(screen_received(screen))) &&
		   !watcher.answering);
	ck_assert_uint_lt(swallowed, 8192);
	screen_type(screen, "\033[0n");
	wait_until(churn(screen, &frame) && answer_queries(screen) && watcher.answering);
	terminal_close(screen.terminal);
}

START_TEST(signals_end_the_screen_or_do_nothing)
{
	struct screen screen = screen_open(80, 24, "C");

	raise(SIGTSTP);
	ck_assert_int_eq(terminal_wait(screen.terminal, NEVER_NS, NULL, 0), PRESS_NONE);
	screen_resize(screen, 20, 5);
	ck_assert_int_eq(terminal_begin(screen.terminal).width, 20);
	raise(SIGTERM);
	ck_assert_int_eq(next_key(screen), PRESS_HANG_UP);
	ck_assert_int_eq(terminal_wait(screen.terminal, NEVER_NS, NULL, 0), PRESS_HANG_UP);
	terminal_close(screen.terminal);
}

START_TEST(a_closed_terminal_is_a_hang_up)
{
	struct screen screen = screen_open(80, 24, "C");

	close(screen.far_end);
	ck_assert_int_eq(terminal_wait(screen.terminal, NEVER_NS, NULL, 0), PRESS_HANG_UP);
	terminal_close(screen.terminal);
}

START_TEST(closing_gives_everything_back)
{
	struct screen screen = screen_open(80, 24, "C");
	struct sigaction action;
	struct termios modes;
	struct error err;
	sigset_t mask;

	terminal_close(screen.terminal);
	assert_ok((screen.terminal = terminal_open(&err)));
	screen_type(screen, "\033OB");
	ck_assert_int_eq(next_key(screen), PRESS_DOWN);
	terminal_close(screen.terminal);
	tcgetattr(STDIN_FILENO, &modes);
	ck_assert(modes.c_lflag & ICANON && modes.c_lflag & ECHO);
	sigprocmask(SIG_BLOCK, NULL, &mask);
	ck_assert(!sigismember(&mask, SIGTERM));
	sigaction(SIGTSTP, NULL, &action);
	ck_assert(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
}

START_TEST(what_is_no_terminal_is_rejected)
{
	struct screen screen = screen_open(80, 24, "C");
	struct error err;

	terminal_close(screen.terminal);
	setenv("TERM", "dumb", true);
	ck_assert(!terminal_open(&err));
	assert_contains(err.message, "try TERM=xterm");
	ck_assert(freopen("/dev/null", "r", stdin));
	ck_assert(!terminal_open(&err));
	ck_assert_int_eq(err.status, EXIT_BAD_INPUT);
	assert_contains(err.message, "needs a terminal");
}

START_TEST(no_color_sends_none)
{
	setenv("NO_COLOR", "1", true);
	struct screen screen = screen_open(80, 24, "C");

	draw_text(terminal_begin(screen.terminal), STYLE_ALARM, "alarm");
	terminal_flush(screen.terminal);
	const char *sent = "";

	wait_until(strstr(sent = format("%s%s", sent, screen_received(screen)), "alarm"));
	assert_contains(sent, "7malarm");
	ck_assert(!strstr(sent, "[41m"));
	terminal_close(screen.terminal);
}

TEST_SUITE("terminal", keys_are_decoded_in_any_locale, stop_is_heard_while_output_is_blocked,
	   stop_overtakes_waiting_keys_and_voids_their_confirmations, a_paste_is_one_line_of_text,
	   focus_is_followed_and_is_no_key, a_multiplexer_is_known_by_its_answers,
	   a_terminal_that_stops_answering_is_not_live_and_gets_no_backlog,
	   signals_end_the_screen_or_do_nothing, a_closed_terminal_is_a_hang_up,
	   closing_gives_everything_back, what_is_no_terminal_is_rejected, no_color_sends_none)
