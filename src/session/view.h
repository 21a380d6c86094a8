/* All that a console draws, whether it comes from a running engine or from a recording. */
#pragma once

#include "src/base/memory.h"
#include "src/session/status.h"

/* Takes out what the agent made of the step: its reward, reason and estimates. */
void step_clear_judgement(struct step *step);

/* Rows are added with times on the engine's clock, and kept counting from the origin. */
struct history {
	int64_t origin_ns;
	ARRAY(struct second) seconds;
	ARRAY(struct step) steps;
	ARRAY(struct event) events;
};

void history_add_second(struct history *history, const struct second *second);
/* Replaces the step of the same index, if there is one. */
void history_add_step(struct history *history, const struct step *step);
void history_add_event(struct history *history, const struct event *event);
/* Moves the origin, for the rows that are there and those to come. */
void history_rebase(struct history *history, int64_t origin_ns);
void history_clear(struct history *history);

#define EDA_STREAM "eda"
#define HEART_STREAM "heart"

/* A signal whose samples are recorded. */
struct stream {
	char name[NAME_SIZE], unit[NAME_SIZE];
	char source[256]; /* as typed */
	char route[NAME_SIZE], formula[128];
	double rate_hz; /* promised, or 0 */
	enum stream_kind kind;
};

/* Who is being run, and how. Fixed when the recording is made. */
struct identity {
	char participant[NAME_SIZE];
	int visit, attempt;			 /* from 1 */
	char arm[NAME_SIZE], stratum[NAME_SIZE]; /* "" in a study without them */
	bool dry_run;
	bool blind; /* views of it are masked; see mask.h */
	double speed;
	uint64_t seed;
	struct order order;
	struct stream eda, heart; /* the second has no name if there is none */
	char host[256];		  /* as typed */
	char opened_at[32];	  /* ISO 8601 in UTC; the only wall time that is kept */
	char program[NAME_SIZE];  /* the version that recorded it */
};

static inline bool identity_has_heart(const struct identity *identity)
{
	return *identity->heart.name;
}

struct device_health {
	bool good;
	char detail[DETAIL_SIZE]; /* when not good: the cause and the mend */
};

/* `detail` may be NULL. */
void device_health_set(struct device_health *health, bool good, const char *detail);

struct health {
	struct device_health sensor, host, disk;
	struct device_health heart;	   /* of its connection; its quality is in the status */
	struct device_health lsl, trigger; /* without a detail if the study does not use it */
	int64_t host_delay_ns; /* from the last show to its acknowledgement, or NEVER_NS */
	int64_t unsaved_ns;    /* how far the recording on disk is behind */
	int consoles;
};

struct view {
	const struct protocol *protocol;
	struct identity identity;
	struct status status;
	struct health health;
	struct history history;
};

/* Whether that condition aims at SUDs, and not at a level. False for a masked one. */
bool view_steers_by_ratings(const struct view *view, const char *condition);
/* The SUDs that a target stands for under that condition; NaN for NO_TARGET. */
double view_target_suds(const struct view *view, const char *condition, int target);
/* Why there is no heart rate, in a session that should have one; otherwise NULL. */
const char *view_heart_trouble(const struct view *view);
/* How long ago the rating in the status was given or confirmed. */
int64_t view_rating_age_ns(const struct view *view);
