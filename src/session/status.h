/* What a session reports: the rows of its history, and its state at this moment. */
#pragma once

#include "src/protocol/protocol.h"
#include "src/session/event.h"
#include "src/signal/heart/tracker.h"

enum session_state {
	STATE_PREFLIGHT,
	STATE_RUNNING,
	STATE_PAUSED,
	STATE_STOPPED,
	STATE_QUESTIONNAIRES,
	STATE_DONE,
	STATE_COUNT,
};

enum outcome {
	OUTCOME_INTERRUPTED, /* no end was recorded: it is still running, or it crashed */
	OUTCOME_COMPLETE,    /* every phase ran to its end or was skippable */
	OUTCOME_AT_LIMIT,    /* cut short after an automatic stop: a result, not a dropout */
	OUTCOME_ENDED_EARLY,
	OUTCOME_CANCELLED, /* ended in preflight */
	OUTCOME_COUNT,
};

/* Why the session is paused or stopped. */
enum cause {
	CAUSE_NONE,
	CAUSE_OPERATOR,
	CAUSE_PARTICIPANT,
	CAUSE_LEVEL_LIMIT,
	CAUSE_SUDS_LIMIT,
	CAUSE_SIGNAL,
	CAUSE_HOST,
	CAUSE_UNWATCHED,
	CAUSE_DISK,
	CAUSE_BASELINE,	 /* there is no usable scale */
	CAUSE_INTERLUDE, /* a form or a new baseline is over */
	CAUSE_SHUTDOWN,
	CAUSE_AGENT,  /* a lab's own program has ended */
	CAUSE_BARRED, /* a stop has barred every spider */
	CAUSE_COUNT,
};

enum step_result {
	STEP_OPEN, /* on show, or it was when the recording broke off */
	STEP_MEASURED,
	STEP_BAD_SIGNAL,
	STEP_BROKEN,	 /* by a pause, a stop, a skip or the end */
	STEP_TAKEN_BACK, /* after a rating far above the target; the next one has the rest of its
			    time */
	STEP_RESULT_COUNT,
};

/* Recordings store a set of these as bits, so a new one goes last. */
enum check {
	CHECK_ELIGIBLE,
	CHECK_CONSENT,
	CHECK_FORMS, /* those that come before the session */
	CHECK_SIGNAL,
	CHECK_BREATH,
	CHECK_HOST,
	CHECK_SLIDER,
	CHECK_STOP,
	CHECK_DISK,
	CHECK_COUNT,
};

enum check_state {
	CHECK_OPEN,
	CHECK_UNDER_WAY,
	CHECK_PASSED,
	CHECK_WAIVED
};

/* As in "consent, stop", from a bit for each. */
void checks_to_text(unsigned checks, char *text, size_t size);

/* Whether the operator may start without it, giving a reason. */
static inline bool check_is_waivable(enum check check)
{
	return check != CHECK_CONSENT && check != CHECK_SIGNAL && check != CHECK_HOST;
}

/* Whether the host has acknowledged the last thing it was told to show. */
enum confirmation {
	CONFIRMED,
	CONFIRMATION_AWAITED,
	CONFIRMATION_OVERDUE
};

/* The names that files and scripts see. */
extern const char *const state_names[STATE_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const cause_names[CAUSE_COUNT];
extern const char *const step_result_names[STEP_RESULT_COUNT];
extern const char *const check_names[CHECK_COUNT];

/*
 * Times in a history or a recording count from the start of the first phase and run through
 * pauses. Missing is NaN, NO_SUDS, NO_TARGET, NEVER_NS or "".
 */

/* The second that begins at time_ns. */
struct second {
	int64_t time_ns;
	enum session_state state; /* only STATE_RUNNING seconds belong to the protocol */
	int phase;
	int take;		   /* from 1; rises when the phase is repeated */
	bool exposing;		   /* a spider was on show */
	char condition[NAME_SIZE]; /* only while exposing, like the target */
	int target;
	double eda_us;	      /* the mean, valid or not */
	double scl_us, level; /* at its end; NaN unless valid */
	double heart_bpm;     /* at its end */
	int suds;
	bool suds_spoken;
	bool suds_fresh; /* given or confirmed in this second, and not just held */
	bool valid;
};

/* One spider. It is reported when it appears and again, under the same index, as more is known. */
struct step {
	int index;
	int phase, take;
	int64_t time_ns, shown_ns, end_ns; /* sent, acknowledged, replaced */
	char condition[NAME_SIZE];	   /* "calibration" in such a phase */
	int target;
	struct spider spider;

	enum step_result result;
	double valid_share;
	double mean_us, mean_level; /* of the window; NaN unless STEP_MEASURED */
	double reward;		    /* of the rounded level */

	bool decided; /* false for a block's last spider, and most broken steps */
	struct spider next;
	bool explored;
	char reason[64];
	double fear[MAX_ATTRIBUTES],
		fear_sd[MAX_ATTRIBUTES]; /* see struct decision, for the rest too */
	double felt, felt_sd, trust_ratings, trust_skin, trust_heart;
};

/* Whether the protocol's clock went on to the next step's time when this one ended. */
static inline bool step_ran_out(const struct step *step)
{
	return step->result == STEP_MEASURED || step->result == STEP_BAD_SIGNAL;
}

struct status {
	enum session_state state;
	enum outcome outcome;
	enum cause cause;
	char message[DETAIL_SIZE]; /* when paused or stopped: what happened and what to do */
	int halts;		   /* rises at every stop and pause */
	enum check_state checks[CHECK_COUNT];

	int64_t time_ns; /* 0 in preflight */
	int phase, take;
	bool rebaselining; /* `phase` is the baseline, taken again */
	int64_t phase_elapsed_ns, step_left_ns;
	/* In STATE_QUESTIONNAIRES, the phase whose forms are due, or -1 for the closing ones. */
	int forms_phase;

	bool exposing;
	enum confirmation confirmation;
	char condition[NAME_SIZE]; /* these four hold through a pause */
	int target;
	struct spider spider, wish;

	struct reading signal;
	struct heart_reading heart;
	double level;		     /* of signal.scl_us; NaN without a floor */
	double floor_us, ceiling_us; /* during the baseline, the floor so far */
	int suds;
	bool suds_spoken, suds_alarm;

	int last_suds;	  /* the latest rating since the start, also when none is being recorded */
	int64_t rated_ns; /* when that was given, on the clock of time_ns */
	bool rating_awaited;  /* there is none, or it is outdated, and the spider will not rise */
	bool invited;	      /* to rate in this step, and they have not yet */
	bool out_of_reach;    /* the target is more than this person's skin can be brought to */
	bool barring;	      /* a stop has barred some spiders */
	bool all_barred;      /* even the mildest, so that exposure cannot go on */
	bool alarm_overruled; /* by the therapist, until the rating has fallen */
};

/* The conductance at which this person is at `level`. */
static inline double status_level_us(const struct status *status, double level)
{
	return status->floor_us + (status->ceiling_us - status->floor_us) * level / MAX_LEVEL;
}
