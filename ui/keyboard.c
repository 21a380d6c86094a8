#include "ui/keyboard.h"

#include "src/base/memory.h"
#include "src/base/text.h"

#include <string.h>
#include <unistd.h>

#define ESCAPE_DELAY_MS 25
/* A slow link can tear a sequence after its ESC, and the rest must not be taken for typing. */
#define TORN_SEQUENCE_NS SECOND_NS
/* A tty holds 4 kB, so a long paste comes in pieces, each once the last has been read. */
#define PIECE_BYTES 512
#define PIECE_DELAY_MS 5
#define LONGEST_READ_NS (50 * MILLISECOND_NS)
/* More text than anyone types at once. It tells a paste that the terminal does not mark. */
#define BURST_KEYS 32

static const struct {
	int curses, press;
	const char *sequence; /* as terminals send it whatever their description says */
} named_keys[] = {
	{ KEY_UP, PRESS_UP, "\033[A" },		 { KEY_DOWN, PRESS_DOWN, "\033[B" },
	{ KEY_RIGHT, PRESS_RIGHT, "\033[C" },	 { KEY_LEFT, PRESS_LEFT, "\033[D" },
	{ KEY_HOME, PRESS_HOME, "\033[H" },	 { KEY_END, PRESS_END, "\033[F" },
	{ KEY_PPAGE, PRESS_PAGE_UP, "\033[5~" }, { KEY_NPAGE, PRESS_PAGE_DOWN, "\033[6~" },
	{ KEY_DC, PRESS_DELETE, "\033[3~" },	 { KEY_BTAB, PRESS_BACK_TAB, "\033[Z" },
	{ KEY_ENTER, PRESS_ENTER, "\033OM" },
};

void keyboard_open(struct keyboard *keyboard)
{
	*keyboard = (struct keyboard){ .pad = newpad(1, 1), .typing.pressed_ns = clock_now_ns() };
	keypad(keyboard->pad, TRUE);
	meta(keyboard->pad, TRUE);
}

void keyboard_close(struct keyboard *keyboard)
{
	delwin(keyboard->pad);
}

static struct keystroke *queued(struct keyboard *keyboard, int index)
{
	return &keyboard->queue[(keyboard->first + index) % KEYBOARD_QUEUE_SIZE];
}

static void remove_key(struct keyboard *keyboard, int index)
{
	keyboard->interrupts -= queued(keyboard, index)->key == PRESS_INTERRUPT;
	keyboard->prose -= index < keyboard->prose;
	for (int i = index; i > 0; i--)
		*queued(keyboard, i) = *queued(keyboard, i - 1);
	keyboard->first = (keyboard->first + 1) % KEYBOARD_QUEUE_SIZE;
	keyboard->count--;
}

static void enqueue(struct keyboard *keyboard, int key)
{
	if (keyboard->count == KEYBOARD_QUEUE_SIZE && key == PRESS_INTERRUPT)
		remove_key(keyboard, keyboard->count - 1);
	if (keyboard->count < KEYBOARD_QUEUE_SIZE) {
		*queued(keyboard, keyboard->count++) =
			(struct keystroke){ key, keyboard->pasting, keyboard->gap_line_ends };
		keyboard->interrupts += key == PRESS_INTERRUPT;
	}
	keyboard->gap_line_ends = 0;
}

/* A paste is one line of text. Ctrl-C is let through, in case the paste's end was lost. */
static void add_key(struct keyboard *keyboard, int key)
{
	keyboard->typing.pressed_ns = keyboard->byte_ns;
	keyboard->unfocused = false;
	if (key == PRESS_NONE)
		return;
	if (!keyboard->pasting || key == PRESS_INTERRUPT) {
		enqueue(keyboard, key);
	} else if (press_is_text(key)) {
		if (keyboard->paste_gap)
			enqueue(keyboard, ' ');
		enqueue(keyboard, key);
		keyboard->paste_begun = true;
		keyboard->paste_gap = false;
	} else {
		keyboard->paste_gap = keyboard->paste_begun;
		keyboard->gap_line_ends += keyboard->paste_gap && key == PRESS_ENTER;
	}
}

static int key_of_sequence(const char *sequence)
{
	int code = key_defined(sequence);

	if (code >= KEY_F(1) && code <= KEY_F(12))
		return PRESS_F1 + code - KEY_F(1);
	for (size_t i = 0; i < COUNT_OF(named_keys); i++)
		if (code == named_keys[i].curses || strcmp(sequence, named_keys[i].sequence) == 0)
			return named_keys[i].press;
	return PRESS_NONE;
}

/* A terminal's answer does not count as a key, since a multiplexer answers with nobody there. */
static void finish_sequence(struct keyboard *keyboard)
{
	const char *body = keyboard->sequence + 1;

	if (strcmp(body, "[0n") == 0) {
		keyboard->status_reported = true;
	} else if (strcmp(body, "[I") == 0 || strcmp(body, "[O") == 0) {
		keyboard->unfocused = body[1] == 'O';
	} else if (strcmp(body, "[200~") == 0 || strcmp(body, "[201~") == 0) {
		keyboard->pasting = body[3] == '0';
		if (!keyboard->pasting && keyboard->count)
			queued(keyboard, keyboard->count - 1)->ends_paste = true;
		keyboard->paste_begun = keyboard->paste_gap = false;
		keyboard->gap_line_ends = 0;
	} else if (strncmp(body, "[>", 2) == 0) {
		TEXT_SET(keyboard->attributes, "%.*s", (int)strcspn(body + 2, "c"), body + 2);
	} else if (strncmp(body, "P>|", 3) == 0) {
		TEXT_SET(keyboard->version, "%s", body + 3);
	} else if (body[0] != '\\' && body[1] != '?') {
		add_key(keyboard, key_of_sequence(keyboard->sequence));
	}
	keyboard->sequence[0] = '\0';
}

/* ESC \ closes a string, and the Linux console's F1 is ESC [ [ A. */
static bool is_whole(const char *sequence)
{
	size_t length = strlen(sequence);

	if (length == 2)
		return sequence[1] == '\\';
	if (sequence[1] == 'P')
		return sequence[2] != '>';
	return sequence[length - 1] >= '@' && strcmp(sequence, "\033[[") != 0;
}

static bool awaits_introducer(const struct keyboard *keyboard)
{
	return strcmp(keyboard->sequence, "\033") == 0 && !keyboard->escape_given;
}

/* False when the byte is no part of the sequence, which is then over. */
static bool continue_sequence(struct keyboard *keyboard, int byte)
{
	const char *introducers = keyboard->escape_given ? "[" : "[OP\\";

	if (byte >= ' ' && byte < 0x7f && (keyboard->sequence[1] || strchr(introducers, byte))) {
		TEXT_APPEND(keyboard->sequence, "%c", byte);
		if (is_whole(keyboard->sequence) ||
		    strlen(keyboard->sequence) == sizeof keyboard->sequence - 1)
			finish_sequence(keyboard);
		return true;
	}
	if (awaits_introducer(keyboard))
		add_key(keyboard, PRESS_ESCAPE);
	else if (keyboard->sequence[1] == 'P')
		finish_sequence(keyboard);
	keyboard->sequence[0] = '\0';
	return false;
}

/* Curses would decode by the locale, and lose accents under LANG=C. */
static void continue_character(struct keyboard *keyboard, int byte)
{
	size_t length = byte >= 0xc0 ? 0 : strlen(keyboard->character) % 4;
	uint32_t code;

	keyboard->character[length] = (char)byte;
	keyboard->character[length + 1] = '\0';
	if (text_decode(keyboard->character, &code)) {
		keyboard->character[0] = '\0';
		add_key(keyboard, (int)code);
	}
}

static void decode(struct keyboard *keyboard, int byte)
{
	/* In a text from Windows, CR LF is one line end. */
	bool ends_same_line = keyboard->pasting && keyboard->after_return && byte == '\n';

	keyboard->after_return = byte == '\r';
	if (ends_same_line)
		return;
	if (*keyboard->sequence && continue_sequence(keyboard, byte))
		return;
	if (byte >= 0x80) {
		continue_character(keyboard, byte);
		return;
	}
	keyboard->character[0] = '\0';
	if (byte == PRESS_ESCAPE) {
		TEXT_SET(keyboard->sequence, "\033");
		keyboard->escape_given = false;
	} else {
		add_key(keyboard, byte == '\n'	 ? PRESS_ENTER
				  : byte == '\b' ? PRESS_BACKSPACE
						 : byte);
	}
}

/* Returns how many bytes came within the time. */
static ssize_t read_piece(struct keyboard *keyboard, int patience_ms)
{
	unsigned char bytes[4096];

	if (poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, patience_ms) <= 0)
		return 0;
	ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
	int64_t now_ns = clock_now_ns();

	if (now_ns - keyboard->byte_ns >= TORN_SEQUENCE_NS) {
		keyboard->sequence[0] = '\0';
		keyboard->pasting = false;
	}
	keyboard->byte_ns = now_ns;
	for (ssize_t i = 0; i < count; i++)
		decode(keyboard, bytes[i]);
	return count;
}

void keyboard_read(struct keyboard *keyboard)
{
	int64_t until_ns = clock_now_ns() + LONGEST_READ_NS;

	for (int patience_ms = 0; clock_now_ns() < until_ns || awaits_introducer(keyboard);) {
		ssize_t count = read_piece(keyboard, patience_ms);

		if (count <= 0 && awaits_introducer(keyboard)) {
			add_key(keyboard, PRESS_ESCAPE);
			keyboard->escape_given = true;
		}
		if (count < PIECE_BYTES && !awaits_introducer(keyboard))
			return;
		patience_ms = awaits_introducer(keyboard) ? ESCAPE_DELAY_MS : PIECE_DELAY_MS;
	}
}

int keyboard_take(struct keyboard *keyboard)
{
	struct keystroke first = *queued(keyboard, 0);

	if (!keyboard->count)
		return PRESS_NONE;
	remove_key(keyboard, 0);
	while (keyboard->prose < keyboard->count &&
	       press_is_prose(queued(keyboard, keyboard->prose)->key))
		keyboard->prose++;
	int waiting = keyboard->prose;
	bool burst = press_is_prose(first.key) && (keyboard->in_burst || waiting >= BURST_KEYS);

	keyboard->in_burst = burst && waiting;
	keyboard->typing = (struct typing){ first.key,	      first.pasted || burst,
					    waiting,	      keyboard->typing.pressed_ns,
					    first.line_break, first.ends_paste };
	return first.key;
}

bool keyboard_holds_interrupt(const struct keyboard *keyboard)
{
	return keyboard->interrupts > 0;
}

void keyboard_take_interrupt(struct keyboard *keyboard)
{
	int at = 0;

	while (queued(keyboard, at)->key != PRESS_INTERRUPT)
		at++;
	remove_key(keyboard, at);
	while (at-- > 0)
		if (queued(keyboard, at)->key == PRESS_CONFIRM)
			remove_key(keyboard, at);
}
