/* The participant's SUDs: what is being recorded, the alarm, and asking when there are none. */
#include "src/session/state.h"

#include "agents/ratings.h"

static bool is_alarming(const struct session *s)
{
	return s->status.last_suds >= s->protocol->stop.alarm_suds &&
	       s->status.state != STATE_PREFLIGHT;
}

void rating_publish(struct session *s)
{
	bool recorded = s->rating.stands && (s->show.suds || s->show.exposing);

	s->status.suds = recorded ? s->status.last_suds : NO_SUDS;
	s->status.suds_spoken = recorded && s->rating.spoken;
	s->status.suds_alarm = recorded && is_alarming(s);
	s->status.rating_awaited &= s->show.exposing;
	s->status.invited &= s->show.exposing;
}

void rating_expire(struct session *s)
{
	s->rating.stands = s->rating.fresh = s->status.alarm_overruled = false;
	rating_publish(s);
}

void rating_take(struct session *s, int suds, bool spoken)
{
	bool was_alarming = s->rating.stands && is_alarming(s);

	if (!spoken)
		preflight_pass(s, CHECK_SLIDER);
	session_log(s, EVENT_SUDS, NULL, spoken ? RATING_SPOKEN : RATING_SLIDER, suds);
	s->status.last_suds = suds;
	s->status.rated_ns = s->status.time_ns;
	s->rating.spoken = spoken;
	s->rating.intensity = spider_intensity(s->status.spider);
	s->rating.stands = s->rating.fresh = s->show.suds || s->show.exposing || is_halted(s);
	s->step.rated = s->second.rated = true;
	s->status.rating_awaited = s->status.invited = false;
	s->status.alarm_overruled &= is_alarming(s);
	if (is_alarming(s) && !was_alarming)
		session_log(s, EVENT_ALARM, NULL, .number = suds);
	rating_publish(s);
}

static void invite(struct session *s)
{
	if (s->effects.invite && s->show.suds)
		s->effects.invite(s->effects.context);
}

void rating_invite_if_due(struct session *s)
{
	int64_t invite_ns = s->protocol->invite_ns, left_ns = s->status.step_left_ns;

	if (left_ns > invite_ns || left_ns + TICK_NS <= invite_ns || !invite_ns ||
	    !current_phase(s)->suds)
		return;
	s->status.invited = true;
	invite(s);
}

/*
 * The first step is the participant's own time to rate. After an alarm nobody is taken to have
 * calmed down until they say so, in a dry run too.
 */
void rating_invite_if_missing(struct session *s)
{
	bool expected = !s->plan.dry_run && current_phase(s)->suds;
	bool missing = expected && !s->rating.fresh && s->step.finished_in_phase > 0;
	bool outdated = expected && s->rating.fresh &&
			spider_intensity(s->status.spider) - s->rating.intensity >= OUTDATING_RISES;

	s->status.rating_awaited = missing || outdated || (is_alarming(s) && !s->rating.stands);
	if (!s->status.rating_awaited)
		return;
	session_log(s, EVENT_ASK, NULL,
		    outdated	     ? ASK_OUTDATED
		    : is_alarming(s) ? ASK_AFTER_ALARM
				     : ASK_UNRATED);
	invite(s);
}
