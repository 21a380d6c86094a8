#include "src/signal/contact.h"

#include <sys/param.h>

/* A level is the person's own once it has lasted this long; a press on the electrodes has not. */
#define STRETCH_NS (20 * SECOND_NS)
/* A response can hide a fall for this long. */
#define RESPONSE_NS (15 * SECOND_NS)
/* Some devices take this long to rise from zero. */
#define WARM_UP_NS (3 * SECOND_NS)
#define SETTLING_NS (8 * SECOND_NS)
#define SETTLING_SHARE 0.02
/* The time constant of recovery from a fright, on the quick side of what is recorded. */
#define RECOVERY_S 30.0
/* How far a restless signal wanders in seconds, whatever its level. */
#define WANDER_US 0.6
/* Relaxing takes no more microsiemens off a higher level than off this one. */
#define SLIDE_TOP_US 12
#define SINKING_SHARE 0.1

/* The share of the way down to the signal that each resting level goes in a second. */
static const double paces[PACE_COUNT] = { 1.0 / 15, 1.0 / 60, 1.0 / 300 };

static double fall_line_us(const struct contact_watch *watch, const struct signal_rules *rules)
{
	return signal_drop_line_us(rules, watch->rest_us[PACE_QUICK]) - WANDER_US;
}

static double slide_line_us(const struct contact_watch *watch, const struct signal_rules *rules)
{
	double rest_us = watch->rest_us[PACE_SLOW];

	if (rules->slide_share == 1)
		return 0;
	return rest_us - MAX(rules->slide_share * MIN(rest_us, SLIDE_TOP_US), rules->drop_us);
}

/* The lowest that recovery from a fright can bring a level in this time. */
static double calmed_us(const struct contact_watch *watch, double from_us, int64_t after_ns)
{
	double rest_us = MIN(watch->rest_us[PACE_SLOW], from_us);

	return rest_us + (from_us - rest_us) * exp(-clock_seconds(after_ns) / RECOVERY_S);
}

void contact_set_rest(struct contact_watch *watch, double rest_us)
{
	for (int pace = 0; pace < PACE_COUNT; pace++)
		watch->rest_us[pace] = rest_us;
	watch->line_us = 0;
	watch->next_second_ns = watch->sinking_until_ns = INT64_MIN;
}

void contact_forget(struct contact_watch *watch)
{
	watch->forgetting = true;
	watch->lost = watch->sinking = false;
}

/* The resting levels do not rise, since a new baseline may begin in a fright. */
static void accept_level(struct contact_watch *watch, const struct bin *bin)
{
	contact_set_rest(watch, MIN(watch->rest_us[PACE_SLOW], bin->eda_us));
	watch->lows_us[0] = watch->lows_us[1] = bin->eda_us;
	watch->former_us = 0;
	watch->forgetting = false;
}

/*
 * A drop counts only from a level that has lasted, so the stretch before the first has a low of 0.
 */
static void begin(struct contact_watch *watch, const struct bin *bin)
{
	watch->begun = true;
	watch->lows_us[0] = bin->eda_us;
	watch->lows_us[1] = 0;
	watch->warm_ns = bin->time_ns + WARM_UP_NS;
	watch->steady_ns = watch->next_stretch_ns = bin->time_ns + SETTLING_NS;
}

/* A recording can begin in a fright, so rest waits for a level that has stopped falling. */
static void settle(struct contact_watch *watch, const struct bin *bin)
{
	if (bin->time_ns < watch->warm_ns) {
		contact_set_rest(watch, bin->eda_us);
	} else if (bin->eda_us < (1 - SETTLING_SHARE) * watch->rest_us[PACE_SLOW]) {
		contact_set_rest(watch, bin->eda_us);
		watch->steady_ns = bin->time_ns + RESPONSE_NS;
	}
	watch->settled = bin->time_ns >= watch->steady_ns;
}

static void follow(struct contact_watch *watch, const struct signal_rules *rules,
		   const struct bin *bin)
{
	double eda_us = bin->eda_us, middle_us = watch->rest_us[PACE_MIDDLE];

	if (bin->time_ns >= watch->next_stretch_ns) {
		watch->lows_us[1] = watch->lows_us[0];
		watch->lows_us[0] = eda_us;
		watch->next_stretch_ns = bin->time_ns + STRETCH_NS;
	}
	watch->lows_us[0] = MIN(watch->lows_us[0], eda_us);
	if (middle_us - eda_us > MAX(SINKING_SHARE * middle_us, rules->drop_us))
		watch->sinking_until_ns = bin->time_ns + RESPONSE_NS;
	watch->sinking = bin->time_ns < watch->sinking_until_ns;
	for (int pace = 0; pace < PACE_COUNT; pace++)
		watch->rest_us[pace] -= paces[pace] * MAX(watch->rest_us[pace] - eda_us, 0);
	watch->line_us = MAX(fall_line_us(watch, rules), slide_line_us(watch, rules));
	watch->next_second_ns = bin->time_ns + SECOND_NS - BIN_NS / 2;
}

static void lose(struct contact_watch *watch, double former_us)
{
	watch->lost = true;
	watch->sinking = false;
	watch->former_us = former_us;
	watch->back_ns = NEVER_NS;
}

/*
 * Contact is back after the hold, and then on probation, in case a response or a press lifted it.
 */
static void await_recovery(struct contact_watch *watch, const struct signal_rules *rules,
			   const struct bin *bin)
{
	int64_t back_for_ns = bin->time_ns - MIN(watch->back_ns, bin->time_ns);

	if (bin->eda_us <
	    signal_drop_line_us(rules, calmed_us(watch, watch->former_us, back_for_ns)))
		lose(watch, watch->former_us);
	else if (watch->back_ns == NEVER_NS)
		watch->back_ns = bin->time_ns;
	else if (back_for_ns >= rules->hold_ns)
		watch->lost = false;
	if (!watch->lost && back_for_ns >= 2 * STRETCH_NS)
		watch->former_us = 0;
}

/* The signal must come out of an artefact or a silence near the level at which it went in. */
static void bridge(struct contact_watch *watch, const struct signal_rules *rules,
		   const struct bin *bin)
{
	double before_us = calmed_us(watch, MIN(watch->lows_us[0], watch->lows_us[1]),
				     bin->time_ns - watch->sound_ns);

	if (bin->eda_us < signal_drop_line_us(rules, before_us))
		lose(watch, before_us);
}

static void watch_level(struct contact_watch *watch, const struct signal_rules *rules,
			const struct bin *bin)
{
	if (!watch->settled)
		settle(watch, bin);
	if (bin->eda_us < watch->line_us)
		lose(watch,
		     watch->rest_us[bin->eda_us < slide_line_us(watch, rules) ? PACE_SLOW
									      : PACE_MIDDLE]);
	else if (bin->time_ns >= watch->next_second_ns)
		follow(watch, rules, bin);
}

void contact_check(struct contact_watch *watch, const struct signal_rules *rules,
		   const struct bin *bin, enum signal_fault artefact)
{
	if (artefact != SIGNAL_GOOD) {
		watch->interrupted = true;
		return;
	}
	if (!watch->begun)
		begin(watch, bin);
	if (watch->forgetting)
		accept_level(watch, bin);
	if (watch->former_us > 0)
		await_recovery(watch, rules, bin);
	if (!watch->lost &&
	    (watch->interrupted || bin->time_ns - watch->sound_ns > rules->silence_ns))
		bridge(watch, rules, bin);
	if (!watch->lost)
		watch_level(watch, rules, bin);
	watch->interrupted = false;
	watch->sound_ns = bin->time_ns;
}
