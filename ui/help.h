/* What `?` shows: a screen's keys, what it is for, and the glossary's words that were on it. */
#pragma once

#include "src/session/glossary.h"
#include "ui/keys.h"

/* The terms in the last frame drawn. Ask before the help is drawn over it. */
uint64_t help_terms_on_screen(enum topic topic);
/* `about` may be NULL. Returns the rows that it needs, of which `skipped` are scrolled off. */
int help_draw(struct rect area, const struct binding *keys, const char *about, uint64_t terms,
	      int skipped);
