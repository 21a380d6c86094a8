#include "src/session/state.h"

#include "src/session/view.h"

static const struct condition *condition_of_block(const struct session *s, int block)
{
	return &s->protocol->conditions[s->plan.order.conditions[block]];
}

/* Where a session compares agents, each block starts afresh, so that none has a head start. */
static bool carries_over(const struct session *s, const struct agent_kind *kind)
{
	return kind->recall && (s->protocol->arms || s->protocol->condition_count == 1);
}

void steps_open(struct session *s)
{
	const struct phase *phase = current_phase(s);
	const char *name = "calibration";

	if (phase->kind == PHASE_BLOCK) {
		const struct condition *condition = condition_of_block(s, phase->block);

		name = condition->name;
		s->agent.program = condition->command ? condition : NULL;
	}
	/* A lab's program speaks through wishes, as a therapist does. */
	s->agent.kind = agent_find(s->agent.program ? "manual" : name);
	s->agent.state = s->agent.kind->create(
		s->protocol, session_block_rng(s->plan.seed, s->status.phase, s->status.take));
	if (carries_over(s, s->agent.kind))
		s->agent.kind->recall(s->agent.state, s->learned);
	TEXT_SET(s->status.condition, "%s", name);
	s->status.target = phase_target(phase, 0);
	s->step.finished_in_phase = 0;
	s->rating.fresh = false;
}

/* It is tried on an agent first, so that the record claims no start that will not be made. */
void steps_recall(struct session *s, const char *learned)
{
	const struct condition *condition = condition_of_block(s, 0);
	const struct agent_kind *kind = condition->command ? NULL : agent_find(condition->name);

	if (!kind || !carries_over(s, kind) || strlen(learned) >= sizeof s->learned)
		return;
	void *state = kind->create(s->protocol, (struct rng){ 0 });

	if (kind->recall(state, learned)) {
		TEXT_SET(s->learned, "%s", learned);
		session_log(s, EVENT_LEARNED, learned, LEARNED_EARLIER);
	}
	kind->destroy(state);
}

void steps_close(struct session *s)
{
	const struct agent_kind *kind = s->agent.kind;

	if (kind && carries_over(s, kind) &&
	    kind->remember(s->agent.state, s->learned, sizeof s->learned))
		session_log(s, EVENT_LEARNED, s->learned, LEARNED_HERE);
	if (kind)
		kind->destroy(s->agent.state);
	memset(&s->agent, 0, sizeof s->agent);
	memset(s->status.condition, 0, NAME_SIZE);
	s->status.target = NO_TARGET;
	s->status.spider = s->status.wish = (struct spider){ 0 };
	s->status.step_left_ns = 0;
	s->spider_met = s->status.alarm_overruled = false;
	reach_forget(s);
}

void step_report(struct session *s)
{
	if (s->effects.step)
		s->effects.step(s->effects.context, &s->step.row);
}

static void show_in_new_row(struct session *s)
{
	struct step *row = &s->step.row;

	shows_spider(s);
	s->spider_met = true;
	*row = (struct step){
		.index = s->step.count++,
		.phase = s->status.phase,
		.take = s->status.take,
		.time_ns = s->now_ns,
		.shown_ns = NEVER_NS,
		.end_ns = NEVER_NS,
		.target = s->status.target,
		.spider = s->status.spider,
		.valid_share = NAN,
		.mean_us = NAN,
		.mean_level = NAN,
	};
	memcpy(row->condition, s->status.condition, NAME_SIZE);
	step_clear_judgement(row);
	s->step.rated = false;
}

/* A target that the operator set lasts until the protocol's own changes. */
static int next_target(const struct session *s)
{
	int64_t step_end_ns = s->status.phase_elapsed_ns + s->status.step_left_ns;
	int planned = phase_target(current_phase(s), step_end_ns);

	return planned == phase_target(current_phase(s), step_end_ns - 1) ? s->status.target
									  : planned;
}

static struct observation observe(const struct session *s)
{
	return (struct observation){
		.spider = s->status.spider,
		.level = window_is_good(s) ? mean_value(s->step.level) : NAN,
		.suds = s->status.suds,
		.rated = s->step.rated,
		.target = s->step.row.target,
		.next_target = next_target(s),
		.taken_back = s->step.taken_back,
		.out_of_reach = s->status.out_of_reach,
		.wish = s->status.wish,
		.barred = s->barred.items,
		.barred_count = (int)s->barred.count,
	};
}

static bool program_is_due(const struct session *s)
{
	const struct status *status = &s->status;

	return s->agent.program && status->step_left_ns == s->agent.program->deadline_ns &&
	       status->phase_elapsed_ns + status->step_left_ns < current_phase(s)->duration_ns;
}

static void consult_agent(struct session *s, struct decision *decision)
{
	struct observation seen = observe(s);

	if (!window_is_good(s) &&
	    (s->agent.kind->steering == STEERS_BY_LEVEL || s->agent.program)) {
		decision->reason = "held: too little valid signal";
	} else if (s->agent.program && !s->agent.wished) {
		decision->reason = LATE_PROGRAM_WORDS;
		session_log(s, EVENT_AGENT, NULL, AGENT_LATE);
	} else {
		s->agent.kind->decide(s->agent.state, &seen, decision);
		if (s->agent.program)
			decision->reason = "the lab's program";
	}
}

static struct decision holding(const struct session *s)
{
	const struct step *row = &s->step.row;
	struct decision decision = { .spider = s->status.spider,
				     .reason = "",
				     .felt = NAN,
				     .felt_sd = NAN,
				     .trust_ratings = NAN,
				     .trust_skin = NAN,
				     .trust_heart = NAN };

	memcpy(decision.fear, row->fear, sizeof row->fear);
	memcpy(decision.fear_sd, row->fear_sd, sizeof row->fear_sd);
	return decision;
}

static void adopt(struct session *s, const struct decision *decision)
{
	struct step *row = &s->step.row;

	memcpy(row->fear, decision->fear, sizeof row->fear);
	memcpy(row->fear_sd, decision->fear_sd, sizeof row->fear_sd);
	row->felt = decision->felt;
	row->felt_sd = decision->felt_sd;
	row->trust_ratings = decision->trust_ratings;
	row->trust_skin = decision->trust_skin;
	row->trust_heart = decision->trust_heart;
	TEXT_SET(row->reason, "%s", decision->reason);
	row->decided = true;
	row->explored = decision->explored;
	s->step.before = s->status.spider;
	row->next = s->status.spider = decision->spider;
}

static void choose_next(struct session *s)
{
	struct decision decision = holding(s);

	reach_judge(s, next_target(s));
	consult_agent(s, &decision);
	restraint_apply(s, &decision);
	adopt(s, &decision);
	s->status.target = next_target(s);
}

/* An agent that can do so hears the rating first, and learns from the spider that was too much. */
static void retreat(struct session *s, void (*rule)(struct session *, struct decision *))
{
	struct observation seen = observe(s);
	struct decision decision = holding(s);

	seen.suds = s->status.last_suds;
	seen.next_target = seen.target;
	if (s->agent.kind->takes_back)
		s->agent.kind->decide(s->agent.state, &seen, &decision);
	rule(s, &decision);
	adopt(s, &decision);
	step_report(s);
}

/* The spider before the rise returns, as a row of its own, for the rest of the step's time. */
static void take_back(struct session *s)
{
	s->step.row.result = STEP_TAKEN_BACK;
	s->step.row.end_ns = s->now_ns;
	retreat(s, restraint_take_back);
	show_in_new_row(s);
	s->step.taken_back = true;
	step_report(s);
}

/* After a pause, a spider that has been rated far too high is not shown again. */
void step_begin(struct session *s)
{
	bool overshot = restraint_finds_overshoot(s);
	bool runs_again = s->spider_met && s->step.row.result == STEP_BROKEN;

	if (overshot)
		retreat(s, restraint_take_back);
	else if (runs_again && restraint_lowers_after_pause(s))
		retreat(s, restraint_lower);
	show_in_new_row(s);
	rating_invite_if_missing(s);
	s->step.taken_back = overshot || (runs_again && s->step.taken_back);
	s->status.invited = false;
	s->step.ticks = 0;
	s->step.scl_us = s->step.level = (struct mean){ 0 };
	s->status.step_left_ns = s->protocol->step_ns;
	s->agent.wished = false;
	if (s->agent.program)
		s->status.wish = s->status.spider;
	step_report(s);
}

void step_measure(struct session *s)
{
	if (!s->status.exposing)
		return;
	s->status.step_left_ns -= TICK_NS;
	if (restraint_finds_overshoot(s))
		take_back(s);
	rating_invite_if_due(s);
	if (s->status.step_left_ns >= s->protocol->window_ns)
		return;
	s->step.ticks++;
	if (signal_is_good(s)) {
		mean_add(&s->step.scl_us, s->status.signal.scl_us);
		mean_add(&s->step.level, s->status.level);
	}
	if (s->effects.ask && program_is_due(s)) {
		struct observation seen = observe(s);

		s->effects.ask(s->effects.context, s->agent.program, &seen);
	}
}

void step_finish(struct session *s, bool decide)
{
	struct step *row = &s->step.row;

	s->step.finished_in_phase++;
	row->end_ns = s->now_ns;
	row->valid_share = (double)s->step.level.count / s->step.ticks;
	row->result = window_is_good(s) ? STEP_MEASURED : STEP_BAD_SIGNAL;
	if (row->result == STEP_MEASURED) {
		row->mean_us = mean_value(s->step.scl_us);
		row->mean_level = mean_value(s->step.level);
		if (row->target != NO_TARGET)
			row->reward = agent_reward((int)lround(row->mean_level), row->target);
		reach_learn(s, row);
	}
	if (decide)
		choose_next(s);
	step_report(s);
}

/* Nothing is learned from a broken window, and the clock goes back so that the step runs whole. */
void step_break(struct session *s)
{
	if (!s->step.count || s->step.row.result != STEP_OPEN)
		return;
	s->step.row.result = STEP_BROKEN;
	s->step.row.end_ns = s->now_ns;
	s->status.phase_elapsed_ns -= s->protocol->step_ns - s->status.step_left_ns;
	s->status.step_left_ns = s->protocol->step_ns;
	step_report(s);
}
