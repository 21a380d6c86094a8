/* A questionnaire's structure and scoring key, read from a data file. It owns all its strings. */
#pragma once

#include "src/base/memory.h"
#include "src/protocol/protocol.h"

#define MAX_ITEMS 300
#define MAX_ANCHORS 20
#define MOST_OPTIONS 11 /* of a rating; a longer range is typed as a number */
#define ITEM_NAME_SIZE ((size_t)2 * NAME_SIZE)

enum question_type {
	QUESTION_RATING,
	QUESTION_CHOICE, /* its anchors are the options */
	QUESTION_TICKS,	 /* each item is a box, 0 or 1 */
	QUESTION_TEXT,
	QUESTION_BLOCK, /* which block: its number from 1, or 0 for no difference */
	QUESTION_TYPE_COUNT,
};

/* Labels: none, the two ends, the ends and the middle, or one for each value. */
struct anchors {
	int count;
	const char *labels[MAX_ANCHORS];
};

struct question {
	enum question_type type;
	const char *prompt;
	const char *unless_given; /* an instrument that asks the same; or NULL */
	int min, max;
	int decimals; /* the places that a rating may have */
	struct anchors anchors;
	bool each_block;
	bool anchors_by_item; /* as published; a wording template then asks for each item's */
	int first_item, item_count;
};

struct item {
	const struct question *question;
	const char *id;		   /* as in the file: "1" */
	const char *instrument;	   /* under which it is reported; `experience` holds a stai6 */
	char name[ITEM_NAME_SIZE]; /* as in every table: "stai6_1" */
	const char *cue;	   /* never the published sentence */
	struct anchors names;	   /* what else a table may call it */
	struct anchors anchors;	   /* the question's, unless it has its own */
	bool reversed, optional;
	const struct item *only_if; /* asked only when that item's answer is `equals` */
	int equals;
};

struct scale {
	const char *name, *description, *instrument;
	ARRAY(int) items; /* indexes; one that is listed twice counts twice */
	bool mean, round_up, each_block;
	double weight;
	int may_miss;
};

struct instrument {
	struct settings *file;
	const char *name, *title;
	const char *heading; /* what the participant sees in place of the title */
	const char *citation, *source;
	const char *coding; /* such as "1-7"; "" where there is only one */
	bool needs_wording; /* the cues alone cannot be answered */
	bool staff;	    /* never put to a participant */
	bool repeats;	    /* staff may fill it in any number of times, once for each event */
	int question_count, item_count, scale_count;
	struct question *questions;
	struct item *items;
	struct scale *scales;
};

/*
 * From the study's instruments/ folder, or else a shipped one. `study_folder` may be NULL, and a
 * NULL `coding` takes the instrument's first.
 */
struct instrument *instrument_load(const char *study_folder, const char *name, const char *coding,
				   struct error *err);
/* `path` is only for messages. */
struct instrument *instrument_parse(const char *path, const char *text, const char *coding,
				    struct error *err);
void instrument_free(struct instrument *instrument);

/* A study chooses the coding of the FSQ, and of no other. */
static inline const char *instrument_coding(const char *name, const char *fsq_coding)
{
	return strcmp(name, "fsq") == 0 ? fsq_coding : NULL;
}

/* Every name that instrument_load would find, sorted. Free `items`. */
struct instrument_name {
	char text[NAME_SIZE];
};
struct instrument_names {
	struct instrument_name *items;
	size_t count, capacity;
};
struct instrument_names instrument_list(const char *study_folder);
/* Whether its questions only take the place of published ones, which we may not ship. */
bool instrument_stands_in(const struct instrument *instrument);
/* Loads every form that the protocol names, at any visit. `study_folder` may be NULL. */
bool instrument_check_protocol(const char *study_folder, const struct protocol *protocol,
			       struct error *err);

/* NULL if there is none. */
const struct item *instrument_find_item(const struct instrument *instrument, const char *id);
const struct scale *instrument_find_scale(const struct instrument *instrument, const char *name);
bool coding_parse(const char *coding, int *lowest, int *highest, struct error *err);
bool anchors_read(const struct settings *file, const config_setting_t *list,
		  struct anchors *anchors, struct error *err);
bool anchors_fit(const struct anchors *anchors, const struct question *question);
/* Whether it is in range, with no more decimal places than the question takes. */
bool question_takes(const struct question *question, double value);
/* The label of one value of a rating or a choice, or NULL. */
const char *anchors_label(const struct anchors *anchors, const struct question *question,
			  int value);

static inline int question_points(const struct question *question)
{
	return question->max - question->min + 1;
}

static inline bool question_is_typed(const struct question *question)
{
	return question->type == QUESTION_RATING &&
	       (question->decimals || question_points(question) > MOST_OPTIONS);
}

/* Whether one of the forms `beside` it, which may be NULL, asks the same. */
static inline bool question_is_redundant(const struct question *question,
					 const struct form_list *beside)
{
	return question->unless_given && beside &&
	       text_find(question->unless_given, beside->names, beside->count) >= 0;
}

/* Whether it is of a form within this form, as the STAI-6 is within `experience`. */
static inline bool item_is_of_part(const struct item *item, const struct instrument *instrument)
{
	return strcmp(item->instrument, instrument->name) != 0;
}

static inline bool question_holds_part(const struct question *question,
				       const struct instrument *instrument)
{
	for (int i = 0; i < question->item_count; i++)
		if (item_is_of_part(&instrument->items[question->first_item + i], instrument))
			return true;
	return false;
}

/* Whether a printed form would show its id beside it, as it would "7" or "inv2". */
static inline bool item_is_numbered(const struct item *item)
{
	return *item->cue && strlen(item->id) <= strlen("real4") && strpbrk(item->id, "0123456789");
}
