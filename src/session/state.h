/* The inside of a session, shared by the files of this folder. */
#pragma once

#include "src/base/memory.h"
#include "src/session/session.h"
#include "src/session/tally.h"

#define RECENT_SHOWS 16

struct position {
	int phase, take;
	int64_t elapsed_ns;
};

struct mean {
	double sum;
	int count;
};

struct reach {
	double peak_us, share; /* see reach.c */
	unsigned tried;	       /* a bit for each attribute that has been raised */
	double recent_share;
	int64_t recent_ns;
	int64_t block_ns, target_ns; /* measured in the block, and under `target` */
	int target, told_target;
};

struct session {
	struct session_plan plan;
	const struct protocol *protocol;
	struct effects effects;
	struct status status;
	struct tracker *tracker;
	int64_t now_ns, next_tick_ns, origin_ns;

	bool host_up, host_ready, watched, disk_good, sensor_lost;
	struct show show; /* the last one sent */
	int64_t sent_ns[RECENT_SHOWS];
	struct show confirmed; /* the last one that the host acknowledged */
	double full_scale_us;  /* the most that the sensor and the signal rules admit */

	int takes[MAX_PHASES];
	struct position after_baseline; /* where a new baseline returns to */
	bool has_floor, reached_limit, cut_short;

	struct {
		const struct agent_kind *kind;
		void *state;
		const struct condition *program; /* if it is a lab's own */
		bool wished;
	} agent;
	ARRAY(struct spider) barred;		   /* one for each stop that has not been lifted */
	bool spider_met;			   /* status.spider has been on show */
	int raised_at[MAX_ATTRIBUTES][MAX_VALUES]; /* the step at which each last rose to it */
	struct reach reach;
	char learned[DETAIL_SIZE]; /* of this person, by an agent; the next block starts from it */

	/* Of status.last_suds. */
	struct {
		int intensity; /* of the spider that it was given for */
		bool spoken;
		bool stands; /* it is still taken to be how they feel */
		bool fresh;  /* and it was given in this phase */
	} rating;

	struct {
		struct step row;
		int count, finished_in_phase;
		int ticks;
		struct mean scl_us, level;
		bool rated, taken_back;
		struct spider before; /* the one on show before the last decision */
	} step;
	struct {
		int ticks;
		struct mean eda_us;
		bool rated;
	} second;
	struct {
		int valid_ticks;
		double settled_us, older_us, newer_us; /* the lowest SCL, by how long ago it came */
		bool ended;
	} baseline;
	struct {
		double peak_us;
		int peak_suds;
		bool ended;
	} calibration;
	struct {
		int64_t until_ns;
		double trough_us;
	} breath;
	int64_t heart_until_ns;
	bool room_warned;
	struct tally level_at_limit, suds_at_limit, invalid;
};

static inline void mean_add(struct mean *mean, double value)
{
	mean->sum += value;
	mean->count++;
}

static inline double mean_value(struct mean mean)
{
	return mean.count ? mean.sum / mean.count : NAN;
}

static inline const struct phase *current_phase(const struct session *s)
{
	return &s->protocol->phases[s->status.phase];
}

static inline bool signal_is_good(const struct session *s)
{
	return s->status.signal.fault == SIGNAL_GOOD;
}

static inline bool window_is_good(const struct session *s)
{
	return s->step.level.count >= s->protocol->scale.min_valid_share * s->step.ticks;
}

static inline bool is_halted(const struct session *s)
{
	return s->status.state == STATE_PAUSED || s->status.state == STATE_STOPPED;
}

/* session.c */
void session_tell(struct session *s, struct event *event, const char *text);
/* Logs an event now. `text` may be NULL, and what follows it are the event's other fields, from
 * `which` on. */
#define session_log(s, kind, text, ...)                                                     \
	((s)->effects.event                                                                 \
		 ? session_tell(s, &(struct event){ (s)->now_ns, kind, __VA_ARGS__ }, text) \
		 : (void)0)

/* shows.c: what the host shows, and what comes back from it. */
void shows_relax(struct session *s, enum relax_reason reason);
void shows_spider(struct session *s);
void shows_acknowledge(struct session *s, int seq);
void shows_overdue(struct session *s);
void shows_host_up(struct session *s);
void shows_host_down(struct session *s, const char *why);

/* ratings.c */
void rating_take(struct session *s, int suds, bool spoken);
/* Brings the status up to date with the rating and with what is on show. */
void rating_publish(struct session *s);
void rating_expire(struct session *s);
void rating_invite_if_due(struct session *s);
void rating_invite_if_missing(struct session *s);

/* restraint.c */
/* Changes the agent's decision if a safety rule forbids it. */
void restraint_apply(struct session *s, struct decision *decision);
/* Whether this step's rise is to be taken back now, and the decision that does so. */
bool restraint_finds_overshoot(const struct session *s);
void restraint_take_back(struct session *s, struct decision *decision);
/* The same for a spider that is to return from a pause while the rating is at the alarm. */
bool restraint_lowers_after_pause(const struct session *s);
void restraint_lower(struct session *s, struct decision *decision);
void restraint_bar(struct session *s, struct spider spider);
void restraint_lift_last_bar(struct session *s, const char *reason);

/* reach.c */
void reach_forget(struct session *s);
void reach_learn(struct session *s, const struct step *step);
void reach_judge(struct session *s, int target);

/* preflight.c */
void preflight_begin(struct session *s);
void preflight_tick(struct session *s);
void preflight_pass(struct session *s, enum check check);
void preflight_watch_breath(struct session *s);
bool preflight_clear(struct session *s, const char *reason, struct error *refusal);

/* timeline.c: from phase to phase. */
void timeline_start(struct session *s);
void timeline_enter(struct session *s, int phase);
void timeline_run(struct session *s);
/* Moves on if the step or the phase is over. */
void timeline_tick(struct session *s);
/* Takes the floor or the ceiling that the phase gave, and leaves it unless that is unusable. */
void timeline_end_phase(struct session *s);

void timeline_leave_forms(struct session *s);
void timeline_rebaseline(struct session *s);
void timeline_finish(struct session *s);

/* steps.c: the spiders of one phase, and the agent that chooses them. */
void steps_open(struct session *s);
void steps_close(struct session *s);
/* Takes what was learned in an earlier session, for the blocks that are still to open. */
void steps_recall(struct session *s, const char *learned);
void step_begin(struct session *s);
void step_measure(struct session *s);
void step_finish(struct session *s, bool decide);
void step_break(struct session *s);
void step_report(struct session *s);

/* scale.c: the floor, the ceiling and the level between them. */
/* Not held to the ends of the scale. */
double scale_level(const struct session *s, double scl_us);
void scale_update_level(struct session *s);
void scale_begin_phase(struct session *s);
void scale_measure(struct session *s);
/* False, with the reason, if the baseline or calibration just ended gave no usable scale. */
bool scale_end_phase(struct session *s, struct error *why);
/*
 * Whether a ceiling that the sensor can measure lies far enough above this floor, if one is known.
 */
bool scale_has_room(const struct session *s, double floor_us, struct error *why);
bool scale_is_usable(const struct session *s, struct error *why);
void scale_set_ceiling(struct session *s, double ceiling_us);

/* guard.c: every way that exposure is halted or held back. */
void guard_open(struct session *s);
void guard_close(struct session *s);
void guard_tick(struct session *s);
/* Whether the count toward an automatic stop is running. */
bool guard_is_counting(const struct session *s);
void guard_stop(struct session *s, enum cause cause);
void guard_pause(struct session *s, enum cause cause, const char *message);
void guard_set_watched(struct session *s, bool watched);
void guard_set_disk(struct session *s, bool good, const char *why);
void guard_lose_program(struct session *s, const char *why);
/* What keeps `phase` from starting or resuming now, or CAUSE_NONE. */
enum cause guard_obstacle(const struct session *s, const struct phase *phase, struct error *why);

/* requests.c */
bool request_apply(struct session *s, const struct input *input, struct error *refusal);
