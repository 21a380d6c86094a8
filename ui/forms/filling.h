/* Forms being filled in: where the cursor is, and what each key does. */
#pragma once

#include "src/forms/answers.h"
#include "src/forms/wording.h"
#include "src/protocol/protocol.h"
#include "ui/editor.h"
#include "ui/terminal.h"

#define OPERATOR_KEY PRESS_CONTROL('x')
#define NO_POINTER (-1)
#define NO_PLACE SIZE_MAX

/* One field of one form. */
struct place {
	struct sitting *sitting;
	const struct wording *wording;
	struct field *field;
	int form; /* from 0 */
	bool paper;
};

enum page_kind {
	PAGE_GRID, /* also a lone Likert row */
	PAGE_LIST,
	PAGE_TICKS,
	PAGE_NUMBER,
	PAGE_TEXT,
	PAGE_END,
};

/* The places that are shown together, with those that are not asked among them. */
struct page {
	enum page_kind kind;
	size_t first, end;
};

/* One possible answer: the number that is typed for it, and the value that is stored. */
struct option_number {
	int typed, value;
};

/* Why the last key had no effect. */
enum notice {
	NOTICE_NONE,
	NOTICE_UNANSWERED,
	NOTICE_NUMBER,
	NOTICE_FULL,
};

struct filling {
	const char *stimulus;
	const struct labels *labels;
	const char *about; /* the participant, when staff have the keyboard; otherwise NULL */
	const struct protocol *protocol; /* NULL at screening */
	bool paper;
	ARRAY(struct place) places;
	size_t answered; /* by the last key, which was a digit; or NO_PLACE */
	size_t at;	 /* places.count once all are done; on tick boxes, the first of them */
	int pointer;	 /* the option or the box that the arrow keys are on */
	char typed[12];	 /* a number that is not yet an answer */
	struct editor editor;
	enum notice notice;
	struct error unsaved; /* its status is EXIT_DONE while everything is saved */
};

/* Adds a form's fields. Free `places.items` afterwards. */
void filling_add(struct filling *filling, struct sitting *sitting, const struct wording *wording);
/* Goes to the first field that awaits an answer, or else to the first of all. */
void filling_begin(struct filling *filling);
void filling_press(struct filling *filling, int key);
/* Keeps any text still being typed, as the forms are about to be left. */
void filling_keep_draft(struct filling *filling);
/* Tries again after a failure. True when nothing is unsaved. */
bool filling_save(struct filling *filling);

struct page filling_page(const struct filling *filling);
const struct worded_item *place_words(const struct place *place);
bool place_is_asked(const struct place *place);
/* In paper entry: the answer that stands there was given to one of our own questions. */
bool place_is_stand_in(const struct place *place);
bool place_has_value(const struct place *place, int value);
int place_option_count(const struct place *place);
struct option_number place_option(const struct place *place, int index);

static inline int filling_help_key(enum page_kind kind)
{
	return kind == PAGE_TEXT ? PRESS_F1 : '?';
}

/* In the language of the form that is on screen. */
const char *filling_label(const struct filling *filling, enum label which);
void filling_draw(const struct filling *filling, struct rect screen);
