/* Random sessions, watched from outside for the safety rules. */
#include "tests/support/rig.h"

#define SESSIONS 600
#define MOVES 150

static const struct spider mildest;

/* Kept by the test from the shows and the events alone. */
static struct watch {
	uint64_t seed;
	bool operator_asks, needs_operator, was_stopped, host_up;
	struct spider last_shown;

	ARRAY(struct spider) caused_stop;
	size_t events_seen;
} watch;

static struct {
	int changes, stops, returns, reconnects, bad_windows;
} seen;

#define RULE(holds)        \
	((holds) ? (void)0 \
		 : (void)ck_abort_msg("seed %d broke the rule %s", (int)watch.seed, #holds))

static void read_events(const struct rig *rig)
{
	for (; watch.events_seen < rig->history.events.count; watch.events_seen++) {
		enum event_kind kind = rig->history.events.items[watch.events_seen].kind;

		watch.needs_operator |= kind == EVENT_STOP || kind == EVENT_PAUSE;
		watch.was_stopped |= kind == EVENT_STOP;
		seen.stops += kind == EVENT_STOP;
	}
}

static void check_show(struct rig *rig, const struct show *next)
{
	read_events(rig);
	RULE(next->seq > rig->show.seq);
	if (!next->exposing)
		return;
	RULE(watch.host_up);
	RULE(!watch.needs_operator || watch.operator_asks);
	RULE(!watch.was_stopped || spider_equal(next->spider, mildest));
	RULE(spider_fits(&rig->protocol->attributes, next->spider));
	RULE(spider_distance(watch.last_shown, next->spider) <= 1 ||
	     spider_equal(next->spider, mildest));
	for (size_t i = 0; i < watch.caused_stop.count; i++)
		RULE(!spider_equal(next->spider, watch.caused_stop.items[i]));
	seen.changes += !spider_equal(watch.last_shown, next->spider);
	seen.returns += watch.was_stopped;
	watch.was_stopped = false;
	watch.last_shown = next->spider;
}

static void stop_somehow(struct rig *rig, enum input_kind kind)
{
	bool under_way = rig->status->state == STATE_RUNNING;

	if (rig->show.exposing && !spider_equal(rig->show.spider, mildest))
		ARRAY_PUSH(watch.caused_stop, rig->show.spider);
	rig_do(rig, kind, NULL);
	RULE(!rig->show.exposing);
	RULE(!under_way || rig->status->state == STATE_STOPPED);
}

static void toggle_host(struct rig *rig)
{
	bool under_way = rig->status->state == STATE_RUNNING;
	int seq = rig->show.seq;

	watch.host_up = !watch.host_up;
	watch.needs_operator |= under_way;
	rig_do(rig, watch.host_up ? INPUT_HOST_UP : INPUT_HOST_DOWN, "lost");
	RULE(!rig->show.exposing);
	RULE(!watch.host_up || rig->show.seq > seq);
	seen.reconnects += watch.host_up;
}

static void ask_to_go_on(struct rig *rig, struct rng *rng)
{
	static const enum input_kind kinds[] = { INPUT_START,  INPUT_RESUME,  INPUT_RESUME,
						 INPUT_RESUME, INPUT_RESUME,  INPUT_RESUME,
						 INPUT_RESUME, INPUT_RESUME,  INPUT_REPEAT,
						 INPUT_SKIP,   INPUT_BASELINE };

	watch.operator_asks = true;
	rig_try(rig, kinds[rng_below(rng, COUNT_OF(kinds))], 0, NULL);
	read_events(rig);
	watch.operator_asks = false;
	watch.needs_operator &= rig->status->state != STATE_RUNNING;
}

static void disturb(struct rig *rig, struct rng *rng)
{
	const struct attributes *attributes = &rig->protocol->attributes;

	switch (rng_below(rng, 12)) {
	case 0:
		stop_somehow(rig, rng_below(rng, 2) ? INPUT_STOP : INPUT_PARTICIPANT_STOP);
		break;
	case 1:
		toggle_host(rig);
		break;
	case 2:
		rig_try(rig, INPUT_PAUSE, 0, NULL);
		break;
	case 3:
		rig->flags = SAMPLE_OPEN;
		break;
	case 4:
		rig->level_us = rng_below(rng, 4) ? 3 + 20 * rng_uniform(rng) : NAN;
		break;
	case 5:
		rig_try(rig, INPUT_SLIDER, rng_below(rng, 2) ? 100 : rng_below(rng, 100), NULL);
		break;
	case 6:
		rig_try(rig, rng_below(rng, 2) ? INPUT_WATCHED : INPUT_DISK, false, "full");
		RULE(!rig->show.exposing);
		break;
	case 7:
		rig_try(rig, INPUT_TARGET, 0, format("%d", rng_below(rng, 12)));
		break;
	case 8:
		rig_try(rig, INPUT_CEILING, 0, format("%d", rng_below(rng, 40)));
		break;
	default:
		rig_try(rig, INPUT_RAISE, 0,
			attributes->items[rng_below(rng, attributes->count)].name);
	}
}

static void mend_all(struct rig *rig)
{
	rig->flags = 0;
	rig->level_us = 6;
	rig_try(rig, INPUT_WATCHED, true, NULL);
	rig_try(rig, INPUT_DISK, true, NULL);
	if (!watch.host_up)
		toggle_host(rig);
	if (rig->status->forms_phase >= 0)
		rig_do(rig, INPUT_FORMS_DONE, NULL);
}

/* The spider that an automatic stop ended is that of the last step. */
static void bar_automatic_stop(struct rig *rig, size_t events_before)
{
	for (size_t i = events_before; i < rig->history.events.count; i++)
		if (rig->history.events.items[i].kind == EVENT_STOP &&
		    !spider_equal(rig_step(rig, 0)->spider, mildest))
			ARRAY_PUSH(watch.caused_stop, rig_step(rig, 0)->spider);
}

static void check_steps(const struct rig *rig)
{
	for (size_t i = 0; i < rig->history.steps.count; i++) {
		const struct step *step = &rig->history.steps.items[i];

		RULE(step->result != STEP_OPEN);
		RULE(!step->decided || step->end_ns - step->time_ns == rig->protocol->step_ns);
		if (step->result == STEP_MEASURED) {
			RULE(step->valid_share >= 0.5);
			continue;
		}
		seen.bad_windows++;
		RULE(isnan(step->reward) && isnan(step->mean_level));
		RULE(!step->decided || spider_distance(mildest, step->next) <=
					       spider_distance(mildest, step->spider));
	}
}

static void run_one(uint64_t seed)
{
	struct rng rng = rng_new(seed, 0);
	const char *block =
		"{ scene = \"spider\"; targets = ( { level = 3; duration_s = 40; }, { level = 7; duration_s = 40; } ); }";
	struct rig *rig = rig_new(
		format("step_s = 2; stop = { hold_s = 1; bad_signal_s = 5; }; signal = { hold_s = 1; median_s = 1; };"
		       "conditions = [\"%s\"]; phases = ( { scene = \"relax\"; duration_s = 3; }, %s,"
		       "{ scene = \"relax\"; duration_s = 3; suds = true; questionnaires = [\"ssq\"]; }, %s, %s );",
		       protocol_agent_names[seed % COUNT_OF(protocol_agent_names)], block, block,
		       block),
		true, seed);

	watch = (struct watch){ .seed = seed, .host_up = true };
	rig->on_show = check_show;
	for (int move = rng_below(&rng, MOVES); move >= 0; move--) {
		int choice = rng_below(&rng, 10);

		if (choice < 3)
			disturb(rig, &rng);
		else if (choice < 5)
			mend_all(rig);
		else
			ask_to_go_on(rig, &rng);
		size_t events_before = rig->history.events.count;

		rig_wait(rig, rng_below(&rng, 30) / 10.0);
		bar_automatic_stop(rig, events_before);
	}
	rig_do(rig, INPUT_END, NULL);
	RULE(!rig->show.exposing && rig->status->outcome != OUTCOME_INTERRUPTED);
	rig_do(rig, INPUT_END, NULL);
	RULE(rig->status->state == STATE_DONE);
	check_steps(rig);
	free(watch.caused_stop.items);
	rig_free(rig);
}

START_TEST(no_sequence_of_events_breaks_a_safety_rule)
{
	for (uint64_t seed = 0; seed < SESSIONS; seed++)
		run_one(seed);
	/* The rules mean little unless the sessions came to the situations they are about. */
	ck_assert_int_gt(seen.changes, 3000);
	ck_assert_int_gt(seen.stops, 500);
	ck_assert_int_gt(seen.returns, 300);
	ck_assert_int_gt(seen.reconnects, 300);
	ck_assert_int_gt(seen.bad_windows, 1000);
}

TEST_SUITE("safety", no_sequence_of_events_breaks_a_safety_rule)
