/* Installs one form's wording: its items, then whatever they leave open, then a preview. */
#pragma once

#include "src/forms/instrument.h"
#include "ui/keys.h"

/* Draws the frame that all the wording's pages have. `instrument` may be NULL. */
struct rect wording_page_begin(struct terminal *terminal, const struct instrument *instrument,
			       const struct binding *keys);
/* `text` is a file's, or "" for a paste. It is no failure if the operator installs nothing. */
bool wording_dialogue_run(struct terminal *terminal, const struct instrument *instrument,
			  const char *language, const char *text, struct error *err);
