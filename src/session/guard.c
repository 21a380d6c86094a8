#include "src/session/state.h"

#define AFTER_A_STOP "Resume from the mildest spider, skip to the next phase, or end."
#define ALL_BARRED \
	"The stop came on the mildest spider, so every spider is ruled out. End the session, or allow them again with a reason and resume."
#define UNWATCHED \
	"No console was open, and no spider is shown unless someone watches. Open one with `spiderlab attach`, then resume."

/* The time at a stop value is counted within this many times hold_s, so a wobble keeps it. */
#define HOLD_STRETCH 1.6
/* A signal is mostly invalid if it is so for over half of this many times bad_signal_s. */
#define INVALID_STRETCH 3

static const struct spider mildest;

static int hold_ticks(const struct session *s)
{
	return (int)((s->protocol->stop.hold_ns + TICK_NS - 1) / TICK_NS);
}

/* A stretch has a tick at each of its ends. */
void guard_open(struct session *s)
{
	int stretch = (int)lround(HOLD_STRETCH * hold_ticks(s)) + 1;

	s->level_at_limit = tally_new(stretch);
	s->suds_at_limit = tally_new(stretch);
	s->invalid = tally_new(INVALID_STRETCH * (int)(s->protocol->stop.bad_signal_ns / TICK_NS));
}

void guard_close(struct session *s)
{
	free(s->level_at_limit.marks);
	free(s->suds_at_limit.marks);
	free(s->invalid.marks);
}

static void note_halt(struct session *s, enum session_state state, enum cause cause,
		      const char *message)
{
	s->status.state = state;
	s->status.cause = cause;
	s->status.halts++;
	TEXT_SET(s->status.message, "%s", message);
	text_make_printable(s->status.message);
	session_log(s, state == STATE_STOPPED ? EVENT_STOP : EVENT_PAUSE, message, cause);
	step_break(s);
}

/* Here and in a stop, relax goes out before anything else is done. */
void guard_pause(struct session *s, enum cause cause, const char *message)
{
	shows_relax(s, RELAX_PAUSE);
	note_halt(s, STATE_PAUSED, cause, message);
}

static void describe_stop(const struct session *s, enum cause cause, char *message)
{
	double hold_s = clock_seconds(s->protocol->stop.hold_ns);

	if (cause == CAUSE_LEVEL_LIMIT)
		text_format(message, DETAIL_SIZE, "The level stayed at %g for %g s.",
			    s->protocol->stop.level, hold_s);
	else if (cause == CAUSE_SUDS_LIMIT)
		text_format(message, DETAIL_SIZE, "SUDs stayed at %d for %g s.",
			    s->protocol->stop.suds, hold_s);
	else
		text_format(message, DETAIL_SIZE, "The %s pressed stop.", cause_names[cause]);
	text_append(message, DETAIL_SIZE, " Talk to the participant. %s",
		    !s->agent.kind	   ? "Resume, skip to the next phase, or end."
		    : s->status.all_barred ? ALL_BARRED
					   : AFTER_A_STOP);
}

static void return_to_mildest(struct session *s)
{
	s->status.spider = s->status.wish = mildest;
	s->spider_met = false;
	tally_clear(&s->level_at_limit);
	tally_clear(&s->suds_at_limit);
}

/* Just after a change, the participant may still be looking at the spider before it. */
static void bar_what_was_seen(struct session *s)
{
	struct spider seen = s->spider_met ? s->status.spider : s->confirmed.spider;

	if (s->confirmed.exposing)
		restraint_bar(s, spider_mildest_of(seen, s->confirmed.spider));
	else if (s->spider_met)
		restraint_bar(s, seen);
	s->confirmed.exposing = false;
}

/* Nothing is to be halted, but a host that was stopped waits for a relax. */
static void answer_idle_stop(struct session *s, enum cause cause)
{
	shows_relax(s, s->show.reason);
	/* One that comes ahead of the host's first picture was pressed before this session. */
	if (s->status.state == STATE_PREFLIGHT && s->host_ready &&
	    s->status.checks[CHECK_STOP] != CHECK_PASSED)
		s->status.checks[CHECK_STOP] = CHECK_UNDER_WAY;
	if (s->status.state != STATE_STOPPED)
		return;
	s->status.halts++;
	if (cause == CAUSE_PARTICIPANT && s->host_ready)
		session_log(s, EVENT_STOP, "The participant pressed stop again.", cause);
}

void guard_stop(struct session *s, enum cause cause)
{
	char message[DETAIL_SIZE];

	if (s->status.state != STATE_RUNNING && s->status.state != STATE_PAUSED) {
		answer_idle_stop(s, cause);
		return;
	}
	shows_relax(s, RELAX_STOP);
	bar_what_was_seen(s);
	rating_expire(s);
	describe_stop(s, cause, message);
	note_halt(s, STATE_STOPPED, cause, message);
	return_to_mildest(s);
	s->reached_limit |= cause == CAUSE_LEVEL_LIMIT || cause == CAUSE_SUDS_LIMIT;
}

static void describe_signal(const struct session *s, const char *lead, struct error *why)
{
	const struct signal_fault_text *fault = &signal_faults[s->status.signal.fault];

	fail(why, "The signal is %s: %s; %s.", lead, fault->description, fault->mend);
}

bool guard_is_counting(const struct session *s)
{
	return s->level_at_limit.count || s->suds_at_limit.count;
}

/* The level is the last valid one, so an artefact at the limit does not restart the count. */
static bool level_is_at_limit(const struct session *s)
{
	return s->status.level >= s->protocol->stop.level;
}

/* A rise that is steep enough to be an artefact may yet be panic. */
static bool artefact_is_at_limit(const struct session *s)
{
	return !signal_is_good(s) && s->status.signal.fault != SIGNAL_SILENT &&
	       s->status.signal.eda_us >= status_level_us(&s->status, s->protocol->stop.level);
}

/* If it was panic, that spider must not return. Exposure can still go on from the mildest. */
static void pause_for_signal(struct session *s, const char *lead)
{
	bool may_be_panic = s->status.exposing && artefact_is_at_limit(s);
	struct error why;

	describe_signal(s, lead, &why);
	if (may_be_panic)
		TEXT_APPEND(why.message, " It reads past the limit: talk to the participant.");
	guard_pause(s, CAUSE_SIGNAL, why.message);
	tally_clear(&s->invalid);
	if (!may_be_panic)
		return;
	if (!spider_equal(s->status.spider, mildest))
		restraint_bar(s, s->status.spider);
	s->confirmed.exposing = false;
	return_to_mildest(s);
}

static bool has_lasted(const struct session *s, bool holds, struct tally *tally)
{
	return tally_add(tally, holds && s->status.exposing) > hold_ticks(s) && s->status.exposing;
}

/* An artefact at the limit counts toward a stop, which only a valid level can then bring about. */
void guard_tick(struct session *s)
{
	bool level_held =
		has_lasted(s, level_is_at_limit(s) || artefact_is_at_limit(s), &s->level_at_limit);
	bool suds_held = has_lasted(s, s->status.suds >= s->protocol->stop.suds, &s->suds_at_limit);
	bool mostly_invalid = 2 * tally_add(&s->invalid, !signal_is_good(s)) > s->invalid.length;

	if (level_held && level_is_at_limit(s))
		guard_stop(s, CAUSE_LEVEL_LIMIT);
	else if (suds_held)
		guard_stop(s, CAUSE_SUDS_LIMIT);
	else if (!signal_is_good(s) && s->status.signal.age_ns >= s->protocol->stop.bad_signal_ns)
		pause_for_signal(s, "bad");
	else if (!signal_is_good(s) && mostly_invalid)
		pause_for_signal(s, "bad most of the time");
}

void guard_lose_program(struct session *s, const char *why)
{
	char message[DETAIL_SIZE];

	session_log(s, EVENT_AGENT, why, AGENT_LOST);
	TEXT_SET(message, "%s. Resume to start it again, or end.", why);
	if (s->status.state == STATE_RUNNING)
		guard_pause(s, CAUSE_AGENT, message);
}

void guard_set_watched(struct session *s, bool watched)
{
	if (watched != s->watched)
		session_log(s, EVENT_CONSOLE, NULL, watched ? CONSOLE_WATCHED : CONSOLE_UNWATCHED);
	s->watched = watched;
	if (!watched && s->status.exposing)
		guard_pause(s, CAUSE_UNWATCHED, UNWATCHED);
}

void guard_set_disk(struct session *s, bool good, const char *why)
{
	char message[DETAIL_SIZE];

	s->disk_good = good;
	session_log(s, EVENT_DISK, why, good ? SOUND : IN_TROUBLE);
	TEXT_SET(message,
		 "The recording is not being saved: %s. Samples wait in memory; "
		 "free some space or fix the disk, then resume.",
		 why);
	if (!good && s->status.state == STATE_RUNNING)
		guard_pause(s, CAUSE_DISK, message);
}

enum cause guard_obstacle(const struct session *s, const struct phase *phase, struct error *why)
{
	bool exposes = phase->kind != PHASE_RELAX;
	bool needs_signal = exposes || s->status.state != STATE_RUNNING;

	if (!s->host_ready) {
		fail(why,
		     "The VR app is not answering. Start it, or see what `spiderlab ctl status` says of it.");
		return CAUSE_HOST;
	}
	if (!s->disk_good) {
		fail(why, "The recording is not being saved. Free some space or fix the disk.");
		return CAUSE_DISK;
	}
	if (needs_signal && !signal_is_good(s)) {
		describe_signal(s, "bad", why);
		return CAUSE_SIGNAL;
	}
	if (exposes && !scale_is_usable(s, why))
		return CAUSE_BASELINE;
	if (exposes && s->status.all_barred) {
		fail(why, ALL_BARRED);
		return CAUSE_BARRED;
	}
	if (exposes && !s->watched) {
		fail(why, UNWATCHED);
		return CAUSE_UNWATCHED;
	}
	if (exposes && level_is_at_limit(s)) {
		fail(why, "The level is still at its limit. Let the participant calm down first.");
		return CAUSE_LEVEL_LIMIT;
	}
	if (exposes && s->rating.stands && s->status.last_suds >= s->protocol->stop.suds) {
		fail(why,
		     "Their last rating, %d, is at the limit. Ask how they are and enter the new rating, or end.",
		     s->status.last_suds);
		return CAUSE_SUDS_LIMIT;
	}
	return CAUSE_NONE;
}
