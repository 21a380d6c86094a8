/* Where a study stands, for `status` and the home screen. It holds no effect of any method. */
#pragma once

#include "src/study/attendance.h"
#include "src/study/blinding.h"
#include "src/study/digest.h"

enum column {
	COLUMN_ID,
	COLUMN_STRATUM,
	COLUMN_SCREENING,
	COLUMN_SESSION,
	COLUMN_DONE,
	COLUMN_MISSED,
	COLUMN_NEXT,
	COLUMN_DUE,
	COLUMN_ARM,
	COLUMN_ORDER,
	COLUMN_FORMS,
	COLUMN_DEVIATIONS,
	COLUMN_CARE,
	COLUMN_COUNT,
};

extern const char *const column_titles[COLUMN_COUNT];

/* It follows a cell. The note is shown once, under the table. */
#define OWN_MARK "*"
#define OWN_NOTE OWN_MARK " Answered with spiderlab's own questions, not the published ones."

/* One participant's row. */
struct overview_row {
	const struct participant *participant;
	/* The running one, else the deciding real one (in a trial, of the latest visit), else a dry
	 * run, else NULL. */
	const struct attempt *attempt;
	const struct digest *digest;
	const char *state; /* "running", or an outcome's or an eligibility's name */
	/* The latest attempts that count and have forms open, or NULL. */
	const struct attempt *open_forms, *open_staff_forms;
	bool needs_care;
	bool screened_with_ours;

	/* In a trial. */
	bool rehearses; /* so that the attendance is of their dry runs */
	struct attendance attendance;
	const struct planned_visit *next; /* NULL unless it could be run now */
	enum timing timing;		  /* of that visit */

	char cells[COLUMN_COUNT][64]; /* ASCII */
};

struct balance {
	const char *stratum;
	char order[ORDER_TEXT_SIZE]; /* or arm; "" while those are hidden */
	int completers;		     /* in a trial, everyone who was given it */
};

/* Real participants, each with their next visit. */
struct due_list {
	int count;
	char text[800];
};

/* Something that the operator should see to. */
struct notice {
	const char *participant; /* NULL if it is about the study */
	char text[200];
	char commands[200];	 /* what to type, as the end of a sentence; may be "" */
	const json_t *wellbeing; /* a digest's, if that is what it is about */
};

struct overview {
	struct study *study;
	struct roster roster;
	struct digest *digests; /* one for each of the roster's attempts */
	json_t *unblindings;
	int unfinished_withdrawals;
	bool arms_shown;
	int today;
	struct flow flow;
	struct due_list due, overdue;

	ARRAY(struct overview_row) rows;
	int widths[COLUMN_COUNT]; /* 0 for a column that is empty throughout */
	bool has_own_marks;
	ARRAY(struct balance) balances;
	ARRAY(struct notice) notices;
	json_t *administrations; /* a count for each instrument */
	char flow_text[160], balance_text[800];
};

/* Opens no finished recording, so some digests can be stale. Clear it also after a failure. */
bool overview_read(struct study *study, struct overview *overview, struct error *err);
/* Reads stale digests until the deadline. False if there were none. */
bool overview_catch_up(struct overview *overview, int64_t deadline_ns);
/* Arms are hidden until they are asked for, since an assessor may be looking. */
bool overview_show_arms(struct overview *overview, struct error *err);
bool overview_hides_orders(const struct overview *overview);
void overview_clear(struct overview *overview);

const struct digest *overview_digest(const struct overview *overview,
				     const struct attempt *attempt);
/* Their order or arm; "" if it is hidden or not drawn. */
const char *overview_order(const struct overview *overview, const struct overview_row *row);
/* "in session", or its outcome in words. */
const char *attempt_state_text(const struct attempt *attempt);
json_t *overview_to_json(const struct overview *overview);
