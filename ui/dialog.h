/*
 * Boxes over the last frame, which wait for their answer. Esc, Ctrl-C and a hang-up cancel them.
 * Their text is wrapped, and may hold line ends.
 */
#pragma once

#include "src/session/glossary.h"
#include "ui/editor.h"
#include "ui/keys.h"

void dialog_message(struct terminal *terminal, const char *title, const char *text);
/* The same, in a participant's language. */
void dialog_message_in(struct terminal *terminal, const char *close_key, const char *close,
		       const char *title, const char *text);
/* Only Ctrl-Y confirms, so that no stray or pasted text can. */
bool dialog_confirm(struct terminal *terminal, const char *title, const char *text);
/* The same, in a participant's language. */
struct confirm_words {
	const char *yes_key, *yes, *no;
};
bool dialog_confirm_in(struct terminal *terminal, struct confirm_words words, const char *title,
		       const char *text);
/* The index chosen, or -1. `text` may be NULL. */
int dialog_menu(struct terminal *terminal, const char *title, const char *text,
		const char *const *items, int count, int selected);
/* Edits `answer`, whose first value typing replaces. It is left alone when cancelled. */
bool dialog_prompt(struct terminal *terminal, const char *title, const char *text, char *answer,
		   size_t size);
/* The same for a path, in which ~ stands for a home folder. An empty one cancels. */
bool dialog_path(struct terminal *terminal, const char *title, const char *text, char *path,
		 size_t size);
/* A whole screen, made from the table and the words in the last frame. `about` may be NULL. */
void dialog_help_on(enum topic topic, struct terminal *terminal, const char *title,
		    const struct binding *table, const char *about);
#define dialog_help(...) dialog_help_on(TOPIC_OTHER, __VA_ARGS__)
