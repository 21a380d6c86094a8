/* Several numbered lines of text being pasted, typed or corrected. */
#pragma once

#include "src/base/memory.h"
#include "ui/editor.h"

struct text_box {
	ARRAY(char *) lines; /* never none */
	size_t at;	     /* the line with the cursor, whose text is the editor's */
	struct editor editor;
};

/* The box must be zero, or in use. The cursor goes to a new line after the text. */
void text_box_set(struct text_box *box, const char *text);
void text_box_clear(struct text_box *box);
/* The caller frees it. Every line is ended. */
char *text_box_text(const struct text_box *box);
bool text_box_is_empty(const struct text_box *box);
/* Lines count from 1. */
void text_box_go_to(struct text_box *box, int line);
/* Enter breaks a line, and Backspace at its start joins it to the one before. */
void text_box_press(struct text_box *box, int key);
/* Joins this line to the last before it that has text, which ends with a hyphen. */
void text_box_mend_word(struct text_box *box, int line, bool keep_hyphen);
/* Some terminals paste each line end of a Windows text as two. */
void text_box_undo_double_spacing(struct text_box *box);
void text_box_draw(const struct text_box *box, struct rect area);
