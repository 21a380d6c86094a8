/* The forms of one session: which are due, and what was answered, as flat rows. */
#pragma once

#include "src/forms/answers.h"
#include "src/record/recording.h"

/* `which` is one of these, or the index of the phase that the forms follow. */
#define FORMS_CLOSING (-1)
#define FORMS_BEFORE (-2)

/* One form on one occasion: "before", "phase_N" with N from 1, or "after". */
struct form {
	int which;
	struct sitting *sitting;
	bool late; /* the session has moved on, so it can only be keyed in from paper */
};

struct forms {
	struct form *items;
	size_t count, capacity;
};

/*
 * Every form that the session has come to, in order, answered or not. The FSQ takes `fsq_coding`
 * (NULL for 1-7) unless it was begun in another. Close the forms before the recording.
 */
bool forms_open(struct recording *recording, const char *study_folder, const char *fsq_coding,
		struct forms *forms, struct error *err);
/* Leaves out a form that was never begun and whose file has gone, so the rest can still be read. */
bool forms_open_readable(struct recording *recording, const char *study_folder, struct forms *forms,
			 struct error *err);
void forms_close(struct forms *forms);

/* The questions still to be answered or declined, over all the forms that are due. */
bool forms_count_unanswered(struct recording *recording, const char *study_folder, int *count,
			    struct error *err);

/* Fills in every form that is due, as the simulated participant would, in one transaction. */
bool forms_answer_simulated(struct recording *recording, const char *study_folder,
			    struct error *err);
