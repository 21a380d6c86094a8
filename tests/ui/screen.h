/* A terminal on a pty whose far end the test holds, so that it can type, read or stop reading. */
#pragma once

#include "tests/support/suite.h"
#include "ui/terminal.h"

struct screen {
	struct terminal *terminal;
	int far_end;
};

/* Takes over this test's standard input and output. */
struct screen screen_open(int columns, int rows, const char *locale);
void screen_resize(struct screen screen, int columns, int rows);
void screen_type(struct screen screen, const char *bytes);
/* All that has reached the far end since the last call. */
const char *screen_received(struct screen screen);
/* The frame being drawn, as lines of text without trailing spaces. */
const char *screen_text(void);
