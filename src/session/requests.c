#include "src/session/state.h"

#include <sys/param.h>

#define IN(state) (1u << STATE_##state)
#define HALTED (IN(PAUSED) | IN(STOPPED))
#define UNDER_WAY (IN(RUNNING) | HALTED)
#define ALWAYS (~0u)

static bool may_run(const struct session *s, const struct phase *phase, struct error *refusal)
{
	return guard_obstacle(s, phase, refusal) == CAUSE_NONE;
}

/* A new baseline is the mend for a level that has fallen and stays down. */
static bool may_begin(const struct session *s, const struct phase *phase, struct error *refusal)
{
	enum cause obstacle = guard_obstacle(s, phase, refusal);

	return obstacle == CAUSE_NONE || (obstacle == CAUSE_SIGNAL && phase->baseline &&
					  s->status.signal.fault == SIGNAL_CONTACT_LOST);
}

static bool start(struct session *s, const struct input *input, struct error *refusal)
{
	if (!preflight_clear(s, input->text, refusal))
		return false;
	timeline_start(s);
	return true;
}

/* A baseline or calibration that failed has run out, so resuming goes on to what follows. */
static bool resume(struct session *s, struct error *refusal)
{
	bool over = s->status.phase_elapsed_ns >= current_phase(s)->duration_ns;

	if ((over && !scale_is_usable(s, refusal) && s->status.cause == CAUSE_BASELINE) ||
	    !may_run(s, current_phase(s), refusal))
		return false;
	session_log(s, EVENT_DEVIATION, NULL, INPUT_RESUME);
	if (over)
		timeline_end_phase(s);
	else
		timeline_run(s);
	return true;
}

static bool skip(struct session *s, struct error *refusal)
{
	const struct phase *phase = current_phase(s);
	bool planned = phase->skippable || s->status.phase_elapsed_ns >= phase->duration_ns;

	if (!planned && !is_halted(s))
		return fail(refusal,
			    "This phase is not skippable. To leave it all the same, pause first.");
	if (planned)
		session_log(s, EVENT_PHASE, NULL, PHASE_SKIPPED, s->status.phase + 1);
	else
		session_log(s, EVENT_DEVIATION, NULL, INPUT_SKIP, s->status.phase + 1);
	s->cut_short |= !planned && phase->kind == PHASE_BLOCK;
	timeline_end_phase(s);
	return true;
}

static bool repeat(struct session *s, struct error *refusal)
{
	if (!may_begin(s, current_phase(s), refusal))
		return false;
	session_log(s, EVENT_DEVIATION, NULL, INPUT_REPEAT, s->status.phase + 1);
	rating_expire(s);
	timeline_enter(s, s->status.phase);
	timeline_run(s);
	return true;
}

static bool rebaseline(struct session *s, struct error *refusal)
{
	if (!may_begin(s, &s->protocol->phases[protocol_baseline(s->protocol)], refusal))
		return false;
	session_log(s, EVENT_DEVIATION, NULL, INPUT_BASELINE);
	timeline_rebaseline(s);
	return true;
}

static void end(struct session *s)
{
	if (s->status.outcome != OUTCOME_INTERRUPTED) {
		s->status.state = STATE_DONE;
		return;
	}
	timeline_finish(s);
	if (s->status.outcome == OUTCOME_AT_LIMIT || s->status.outcome == OUTCOME_ENDED_EARLY)
		session_log(s, EVENT_DEVIATION, NULL, INPUT_END);
}

static bool set_ceiling(struct session *s, const char *text, struct error *refusal)
{
	double lowest_us = (s->has_floor ? s->status.floor_us : 0) + s->protocol->scale.min_span_us;
	double ceiling_us;

	if (s->status.exposing)
		return fail(
			refusal,
			"The top of the scale cannot change while a spider is shown. Pause first.");
	if (lowest_us > s->full_scale_us)
		return scale_is_usable(s, refusal);
	if (!text_to_number(text, &ceiling_us) || ceiling_us < lowest_us ||
	    ceiling_us > s->full_scale_us)
		return reject(
			refusal,
			"Give the top of the scale, from %.2f to %g µS, with a decimal point. The sensor measures no higher.",
			ceil(lowest_us * 100) / 100, floor(s->full_scale_us * 100) / 100);
	if (s->step.count)
		session_log(s, EVENT_DEVIATION, NULL, INPUT_CEILING, .value = ceiling_us);
	scale_set_ceiling(s, ceiling_us);
	session_log(s, EVENT_CEILING, NULL, CEILING_TYPED, .value = ceiling_us);
	return true;
}

static bool read_whole(const char *text, const char *what, int most, int *value,
		       struct error *refusal)
{
	int64_t read;

	if (!text_to_integer(text, &read) || read < 0 || read > most)
		return reject(refusal, "Give the %s as a whole number from 0 to %d.", what, most);
	*value = (int)read;
	return true;
}

static bool set_target(struct session *s, const char *text, struct error *refusal)
{
	if (s->status.target == NO_TARGET)
		return fail(refusal, "Only a spider block has a target.");
	if (!read_whole(text, "target", MAX_LEVEL, &s->status.target, refusal))
		return false;
	session_log(s, EVENT_DEVIATION, NULL, INPUT_TARGET, s->status.target);
	return true;
}

static bool is_manual(const struct session *s)
{
	return strcmp(s->status.condition, "manual") == 0;
}

static bool check_reason(const char *reason, struct error *refusal)
{
	return (reason[strspn(reason, " \t")] && strlen(reason) < DETAIL_SIZE) ||
	       reject(refusal, "Give a reason for the record, of at most %d bytes.",
		      DETAIL_SIZE - 1);
}

static bool lift(struct session *s, const char *reason, struct error *refusal)
{
	if (!s->status.barring)
		return fail(refusal,
			    "No stop has ruled out a spider, so there is nothing to allow again.");
	if (!check_reason(reason, refusal))
		return false;
	restraint_lift_last_bar(s, reason);
	if (s->status.cause == CAUSE_BARRED || s->status.state == STATE_STOPPED)
		TEXT_SET(
			s->status.message,
			"What the last stop ruled out is allowed again. Resume from the mildest spider, skip to the next phase, or end.");
	return true;
}

static bool overrule_alarm(struct session *s, const char *reason, struct error *refusal)
{
	if (!is_manual(s) || !s->status.suds_alarm)
		return fail(
			refusal,
			"The alarm can be overruled only while it shows, and under the manual method.");
	if (!check_reason(reason, refusal))
		return false;
	s->status.alarm_overruled = true;
	session_log(s, EVENT_DEVIATION, reason, INPUT_OVERRULE);
	return true;
}

static bool change_wish(struct session *s, const char *name, int change, struct error *refusal)
{
	const struct attributes *attributes = &s->protocol->attributes;
	int index = attributes_find(attributes, name);
	struct suggestion suggestion = { .word = name };

	if (!is_manual(s))
		return fail(refusal,
			    "The spider can be changed by hand only under the manual method.");
	if (index < 0) {
		for (int i = 0; i < attributes->count; i++)
			suggestion_add(&suggestion, attributes->items[i].name);
		return reject(refusal, "Unknown attribute \"%s\"; %s", name,
			      suggestion_text(&suggestion));
	}
	int value = s->status.wish.values[index] + change;

	if (value < 0 || value >= attributes->items[index].value_count)
		return fail(refusal, "%s can go no %s.", name, change > 0 ? "higher" : "lower");
	struct spider wish = s->status.wish;

	wish.values[index] = (uint8_t)value;
	if (change > 0 && spider_is_barred(wish, s->barred.items, (int)s->barred.count))
		return fail(
			refusal,
			"That is as bad as a spider that caused a stop. To try it, first allow it again (i, or `spiderlab ctl lift`).");
	s->status.wish = wish;
	session_log(s, EVENT_AGENT, name, AGENT_WISH, value);
	return true;
}

static bool rate_aloud(struct session *s, const char *text, struct error *refusal)
{
	int suds;

	if (!read_whole(text, "rating", MAX_SUDS, &suds, refusal))
		return false;
	rating_take(s, suds, true);
	return true;
}

static bool annotate(struct session *s, const struct input *input, struct error *refusal)
{
	int64_t age_ns = MIN(MAX(input->value, 0), s->now_ns);

	if (!*input->text || strlen(input->text) >= DETAIL_SIZE)
		return reject(refusal, "Give a text of 1 to %d bytes; a longer note can go in two.",
			      DETAIL_SIZE - 1);
	session_tell(s,
		     &(struct event){ s->now_ns - age_ns,
				      input->kind == INPUT_NOTE ? EVENT_NOTE : EVENT_MARKER },
		     input->text);
	return true;
}

static const unsigned allowed_states[REQUEST_COUNT] = {
	[INPUT_START] = IN(PREFLIGHT),
	[INPUT_STOP] = ALWAYS,
	[INPUT_PAUSE] = UNDER_WAY,
	[INPUT_RESUME] = HALTED,
	[INPUT_SKIP] = UNDER_WAY,
	[INPUT_REPEAT] = HALTED,
	[INPUT_END] = ALWAYS,
	[INPUT_BASELINE] = HALTED,
	[INPUT_CEILING] = IN(PREFLIGHT) | UNDER_WAY,
	[INPUT_TARGET] = UNDER_WAY,
	[INPUT_RAISE] = UNDER_WAY,
	[INPUT_LOWER] = UNDER_WAY,
	[INPUT_LIFT] = UNDER_WAY,
	[INPUT_OVERRULE] = UNDER_WAY,
	[INPUT_SUDS] = UNDER_WAY,
	[INPUT_MARK] = ALWAYS,
	[INPUT_NOTE] = ALWAYS,
	[INPUT_CONSENT] = IN(PREFLIGHT),
	[INPUT_BREATH] = IN(PREFLIGHT),
	[INPUT_FORMS_DONE] = IN(PREFLIGHT) | IN(QUESTIONNAIRES),
};

static bool refuse_state(const struct session *s, enum input_kind kind, struct error *refusal)
{
	char states[128] = "";

	for (int state = 0; state < STATE_COUNT; state++)
		if (allowed_states[kind] & 1u << state)
			TEXT_APPEND(states, "%s%s", *states ? " or " : "", state_names[state]);
	return fail(refusal, "The session's state is %s, and \"%s\" needs %s.",
		    state_names[s->status.state], input_names[kind], states);
}

/* A stop can cross the operator's answer to a question that was asked before it. */
static bool is_stale(const struct session *s, const struct input *input)
{
	return request_goes_on(input->kind) && input->value && input->value != s->status.halts;
}

bool request_apply(struct session *s, const struct input *input, struct error *refusal)
{
	if (!(allowed_states[input->kind] & 1u << s->status.state))
		return refuse_state(s, input->kind, refusal);
	if (is_stale(s, input))
		return fail(
			refusal,
			"There has been another stop or pause since. Talk to the participant, then decide again.");

	switch (input->kind) {
	case INPUT_START:
		return start(s, input, refusal);
	case INPUT_STOP:
		guard_stop(s, CAUSE_OPERATOR);
		return true;
	case INPUT_PAUSE:
		if (!is_halted(s))
			guard_pause(s, CAUSE_OPERATOR,
				    "The operator paused. Resume, repeat the phase, or end.");
		return true;
	case INPUT_RESUME:
		return resume(s, refusal);
	case INPUT_SKIP:
		return skip(s, refusal);
	case INPUT_REPEAT:
		return repeat(s, refusal);
	case INPUT_END:
		end(s);
		return true;
	case INPUT_BASELINE:
		return rebaseline(s, refusal);
	case INPUT_CEILING:
		return set_ceiling(s, input->text, refusal);
	case INPUT_TARGET:
		return set_target(s, input->text, refusal);
	case INPUT_RAISE:
	case INPUT_LOWER:
		return change_wish(s, input->text, input->kind == INPUT_RAISE ? 1 : -1, refusal);
	case INPUT_LIFT:
		return lift(s, input->text, refusal);
	case INPUT_OVERRULE:
		return overrule_alarm(s, input->text, refusal);
	case INPUT_SUDS:
		return rate_aloud(s, input->text, refusal);
	case INPUT_CONSENT:
		preflight_pass(s, CHECK_CONSENT);
		return true;
	case INPUT_BREATH:
		preflight_watch_breath(s);
		return true;
	case INPUT_FORMS_DONE:
		if (s->status.state == STATE_PREFLIGHT)
			preflight_pass(s, CHECK_FORMS);
		else
			timeline_leave_forms(s);
		return true;
	default:
		return annotate(s, input, refusal);
	}
}
