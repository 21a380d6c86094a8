/*
 * The text that a participant reads: the instrument's own (its cues), or the wording that a lab has
 * installed. Wording is often licensed, so it lives outside every study and only its hash is
 * recorded.
 */
#pragma once

#include "src/forms/instrument.h"
#include "src/forms/labels.h"

#include <stdio.h>

#define WORDING_VERSION 1

struct worded_item {
	const char *prompt, *text;
	struct anchors anchors;
	bool ours; /* our own question, in place of the published one */
};

/* Cues point into the instrument, which must outlive them. */
struct wording {
	struct settings *file;	      /* NULL for cues */
	char sha256[SHA256_HEX_SIZE]; /* "" for cues */
	const char *language, *edition, *licence, *heading;
	const char *labels[LABEL_COUNT]; /* NULL where it leaves them to the study */
	struct worded_item *items;	 /* one for each of the instrument's */
};

struct wording *wording_of_cues(const struct instrument *instrument);
/* The installed wording, or the cues if there is none. NULL if it does not fit the instrument. */
struct wording *wording_load(const struct instrument *instrument, struct error *err);
/* The same for reading a table, which may be in another coding than the wording. */
struct wording *wording_load_any_coding(const struct instrument *instrument, struct error *err);
/* Takes the file, even when it fails. */
struct wording *wording_read(struct settings *file, const struct instrument *instrument,
			     struct error *err);
void wording_free(struct wording *wording);

/*
 * Whether the text holds a question that we ask in place of a published one, whatever its case and
 * punctuation. A single word, such as "Nausea", is anybody's.
 */
bool wording_text_is_ours(const char *text, const struct item *item,
			  const struct instrument *instrument);
/* Whether any item lacks its published words. */
bool wording_has_ours(const struct wording *wording, const struct instrument *instrument);
/* An optional item that the lab's edition lacks is not asked on screen. */
bool wording_leaves_off(const struct wording *wording, const struct instrument *instrument,
			const struct item *item);
/* Whether a participant would be asked any of our own questions in place of a published one. */
bool wording_asks_ours(const struct wording *wording, const struct instrument *instrument);
/*
 * Answers from paper count as answers to the published form, so this takes our own questions out.
 * An item keeps its number or, where a form has none, its topic and the meaning of its
 * codes.
 */
void wording_hide_ours(struct wording *wording, const struct instrument *instrument);
/* What a participant would be shown, in a few words for the operator. */
struct phrase wording_state(const struct wording *wording, const struct instrument *instrument);
void wording_choose_labels(const struct wording *wording, const struct labels *labels,
			   const char *chosen[LABEL_COUNT]);
/* The word for the stimulus that fits the language of the form's own sentences. */
const char *wording_stimulus(const struct wording *wording, const struct instrument *instrument,
			     const struct labels *labels, const char *stimulus);
/* The first item that speaks of the stimulus by STIMULUS_PLACEHOLDER, or NULL. */
const struct item *wording_find_placeholder(const struct wording *wording,
					    const struct instrument *instrument);

bool language_is_english(const char *language);
/* Whatever their regions, as with en and en-GB. */
bool language_is_same(const char *a, const char *b);
bool language_check_code(const char *language, struct error *err);

/* The instrument that a wording file says it is for, in the coding that it names. */
struct instrument *wording_instrument(const struct settings *file, const char *study_folder,
				      struct error *err);
void wording_write_template(FILE *out, const struct instrument *instrument);
/* Each item beside ours, with its scoring direction. The caller frees the text. */
char *wording_preview(const struct wording *wording, const struct instrument *instrument);

/* In $SPIDERLAB_WORDING, or else under the user's configuration. The caller frees these. */
char *wording_folder(void);
char *wording_path(const char *instrument);
/*
 * Refuses our own questions, a language that is no code, and a translation with the English word
 * for the stimulus.
 */
bool wording_check(const struct wording *wording, const struct instrument *instrument,
		   struct error *err);
/* What installing it would replace, and where that is kept. "" if nothing would be. */
struct phrase wording_tell_replaced(const struct wording *wording,
				    const struct instrument *instrument);
bool wording_install(const struct wording *wording, const struct instrument *instrument,
		     struct error *err);
