/* The live console's keys, and when each of them works. */
#pragma once

#include "ui/live/controls.h"

enum manner {
	AT_ONCE,
	ON_YES,	    /* after the question in `words` */
	WITH_TEXT,  /* after the prompt in `words` */
	FOR_CHOSEN, /* with the name of the chosen attribute */
	CHOOSE_PREVIOUS,
	CHOOSE_NEXT,
};

struct control {
	struct binding binding;
	unsigned when;
	enum manner manner;
	enum action_kind action;
	enum input_kind request;
	const char *words; /* for AT_ONCE, the request's text */
};

/* Fills `keys` with those that work now. Each command is an index for bindings_control. */
void bindings_list(const struct view *view, struct binding keys[MAX_BINDINGS]);
const struct control *bindings_control(int command);
