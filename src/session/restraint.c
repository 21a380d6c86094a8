/* The rules that bind every agent's choice of the next spider. */
#include "src/session/state.h"

#include "agents/ratings.h"

#define NO_RULE RULE_COUNT
/* Nearer to the end of a step than this, the agent's own decision comes soon enough. */
#define LATEST_TAKE_BACK_NS (2 * SECOND_NS)

static const struct spider mildest;

static void publish_bars(struct session *s)
{
	s->status.barring = s->barred.count > 0;
	s->status.all_barred = spider_is_barred(mildest, s->barred.items, (int)s->barred.count);
}

void restraint_bar(struct session *s, struct spider spider)
{
	char digits[SPIDER_DIGITS_SIZE];

	ARRAY_PUSH(s->barred, spider);
	session_log(s, EVENT_BAR, spider_to_digits(&s->protocol->attributes, spider, digits), 0);
	publish_bars(s);
}

void restraint_lift_last_bar(struct session *s, const char *reason)
{
	s->barred.count--;
	session_log(s, EVENT_DEVIATION, reason, INPUT_LIFT);
	publish_bars(s);
}

static enum rule why_not_up(const struct session *s)
{
	/* The automatic stop is blind while the signal is, however good the window was. */
	if (!window_is_good(s) || !signal_is_good(s) || s->sensor_lost)
		return RULE_BAD_SIGNAL;
	if (s->status.signal.sinking)
		return RULE_SINKING;
	if (guard_is_counting(s))
		return RULE_STOP_VALUE;
	return s->status.rating_awaited ? RULE_UNRATED : NO_RULE;
}

static enum rule objection(const struct session *s, struct spider next)
{
	struct spider shown = s->status.spider;

	if (!spider_fits(&s->protocol->attributes, next) || spider_distance(shown, next) > 1)
		return RULE_ONE_CHANGE;
	if (spider_intensity(next) <= spider_intensity(shown))
		return NO_RULE;
	if (spider_is_barred(next, s->barred.items, (int)s->barred.count))
		return RULE_BARRED;
	return why_not_up(s);
}

/* The latest rise is the likeliest cause of the fear, so it is the first to be taken back. */
static struct spider one_step_down(const struct session *s)
{
	struct spider spider = s->status.spider;
	int latest = -1;

	for (int i = 0; i < s->protocol->attributes.count; i++)
		if (spider.values[i] &&
		    (latest < 0 || s->raised_at[i][spider.values[i]] >
					   s->raised_at[latest][spider.values[latest]]))
			latest = i;
	if (latest >= 0)
		spider.values[latest]--;
	return spider;
}

static void overrule(struct session *s, struct decision *decision, struct spider spider,
		     enum rule rule)
{
	decision->spider = spider;
	decision->explored = false;
	decision->reason = rule_words[rule];
	session_log(s, EVENT_RULE, NULL, rule);
}

/* The therapist's wish follows, or the spider would climb back unasked once the rating fell. */
static void answer_alarm(struct session *s, struct decision *decision)
{
	struct spider shown = s->status.spider, lower = one_step_down(s);
	bool agrees = objection(s, decision->spider) == NO_RULE &&
		      spider_intensity(decision->spider) == spider_intensity(lower);

	if (!agrees)
		overrule(s, decision, lower,
			 spider_equal(lower, shown) ? RULE_ALARM_HOLDS : RULE_ALARM_LOWERS);
	s->status.wish = spider_mildest_of(s->status.wish, decision->spider);
}

void restraint_apply(struct session *s, struct decision *decision)
{
	enum rule refusal = decision->barred ? RULE_BARRED : objection(s, decision->spider);

	if (s->status.suds_alarm && !s->status.alarm_overruled)
		answer_alarm(s, decision);
	else if (refusal != NO_RULE)
		overrule(s, decision, s->status.spider, refusal);
	for (int i = 0; i < s->protocol->attributes.count; i++)
		if (decision->spider.values[i] > s->status.spider.values[i])
			s->raised_at[i][decision->spider.values[i]] = s->step.count;
}

bool restraint_finds_overshoot(const struct session *s)
{
	const struct status *status = &s->status;

	return s->rating.stands && s->agent.kind->takes_back &&
	       status->last_suds >= ratings_goal(s->protocol, status->target) + TAKE_BACK_SUDS &&
	       spider_intensity(status->spider) > spider_intensity(s->step.before) &&
	       status->step_left_ns >= LATEST_TAKE_BACK_NS;
}

/* A pause starts the step afresh, so it would otherwise put off the alarm's step down. */
bool restraint_lowers_after_pause(const struct session *s)
{
	return s->rating.stands && s->status.last_suds >= s->protocol->stop.alarm_suds &&
	       !s->status.alarm_overruled && !spider_equal(s->status.spider, mildest);
}

void restraint_lower(struct session *s, struct decision *decision)
{
	overrule(s, decision, one_step_down(s), RULE_ALARM_LOWERS);
	s->status.wish = spider_mildest_of(s->status.wish, decision->spider);
}

void restraint_take_back(struct session *s, struct decision *decision)
{
	overrule(s, decision, s->step.before, RULE_TAKEN_BACK);
}
