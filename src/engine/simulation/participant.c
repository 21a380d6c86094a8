/*
 * What is shown sets the fear. Felt anxiety follows it within seconds, and the heart and the slider
 * read that. The skin's level rises fast and recovers slowly, with drift and SCRs on top.
 *
 * Life goes on in fixed ticks, and each second takes the same random draws whatever is shown, so
 * neither the agent nor the sampling rate changes a participant's luck.
 */
#include "src/engine/simulation/participant.h"

#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "src/engine/simulation/jitter.h"
#include "src/engine/simulation/traits.h"

#include <sys/param.h>

#define TICKS_PER_SECOND 10
#define TICK_S (1.0 / TICKS_PER_SECOND)
#define LIFE_TICK_NS (SECOND_NS / TICKS_PER_SECOND)

#define MAX_FEAR 1.6
#define MAX_TONIC_US 35.0
#define SETTLING_S 60.0
#define DRIFT_RETURN_S 300.0
#define DISHABITUATION_S 240.0
#define CALMING_S 20.0
#define SENSOR_NOISE_US 0.005

/* An SCR is exp(-t / 5) - exp(-t / 0.6), whose peak is SCR_PEAK. */
#define SCR_FALL_S 5.0
#define SCR_RISE_S 0.6
#define SCR_PEAK 0.659
#define SCR_LOG_SD 0.7
#define SCR_MAX_US 2.5

#define FELT_LAG_S 4.0
#define MOOD_S 30.0
#define SHOCK_S 8.0
#define RATING_WOBBLE 2.5
#define RATING_WOBBLE_S 15.0

#define HEART_LAG_S 5.0
#define HEART_WANDER_BPM 3.5
#define HEART_WANDER_S 40.0
#define HEART_NOISE_BPM 2.0

enum stream {
	STREAM_TRAITS,
	STREAM_LIFE,
	STREAM_SENSOR,
	STREAM_MIND,
	STREAM_SLIDER,
	STREAM_COURSE,
	STREAM_COUNT,
};

struct simulated_participant {
	const struct attributes *attributes;
	uint64_t seed;
	struct traits traits;
	struct rng life, sensor, mind;
	struct slider slider;
	int64_t ticks;

	bool exposed, startled;
	double sight;		   /* the fear of what is shown, at first sight */
	double habituation, panic; /* both 0 in a rested participant */
	double mood, shock;	   /* fear that wanders, and fear of a change, which fades */
	double felt;		   /* the fear that they are aware of */
	double rating_wobble;
	double tonic_us, settling_us; /* above the baseline, like the rest */
	double drift_us, drift_step_us;
	double scr_falling_us, scr_rising_us;
	double eda_us, earlier_eda_us; /* at the last two ticks */
	double heart_rise_bpm, heart_wander_bpm, heart_noise_bpm;
};

/* Each visit has luck of its own. */
static void arrive(struct simulated_participant *participant, int earlier_visits)
{
	const struct traits *traits = &participant->traits;
	uint64_t seed = participant->seed, first = (uint64_t)earlier_visits * STREAM_COUNT;

	participant->life = rng_new(seed, first + STREAM_LIFE);
	participant->sensor = rng_new(seed, first + STREAM_SENSOR);
	participant->mind = rng_new(seed, first + STREAM_MIND);
	participant->slider =
		(struct slider){ traits->slider, rng_new(seed, first + STREAM_SLIDER) };
	participant->settling_us = traits->settling_us;
	participant->eda_us = participant->earlier_eda_us =
		traits->baseline_us + traits->settling_us;
}

struct simulated_participant *participant_new(const char *profile,
					      const struct attributes *attributes, uint64_t seed,
					      struct error *err)
{
	struct rng rng = rng_new(seed, STREAM_TRAITS);
	struct traits traits;

	if (!traits_draw(&traits, profile, attributes, &rng, err))
		return NULL;
	struct simulated_participant *participant = xcalloc(1, sizeof *participant);

	participant->attributes = attributes;
	participant->seed = seed;
	participant->traits = traits;
	arrive(participant, 0);
	return participant;
}

void participant_come_back(struct simulated_participant *participant, struct course course)
{
	struct rng rng = rng_new(participant->seed, STREAM_COURSE);

	traits_follow_course(&participant->traits, participant->attributes, course, &rng);
	arrive(participant, course.earlier_visits);
}

void participant_free(struct simulated_participant *participant)
{
	free(participant);
}

void participant_see(struct simulated_participant *participant, const struct spider *spider)
{
	double sight =
		spider ? traits_fear(&participant->traits, participant->attributes, *spider) : 0;

	participant->startled |= sight > participant->sight;
	participant->shock += participant->traits.shock * fmax(sight - participant->sight, 0);
	/* A look at the slider while it was off the screen came to nothing. */
	participant->slider.glancing &= participant->exposed;
	participant->exposed = spider != NULL;
	participant->sight = sight;
}

static double lasting_fear(const struct simulated_participant *participant, double sight)
{
	return sight * (1 - participant->habituation) + participant->panic + participant->mood;
}

static double fear_now(const struct simulated_participant *participant)
{
	return participant->exposed
		       ? clamp(lasting_fear(participant, participant->sight) + participant->shock,
			       0, MAX_FEAR)
		       : 0;
}

/* It passes 100 for someone who is beyond the end of the scale. */
static double in_points(const struct traits *traits, double fear)
{
	return traits->calm_felt + (traits->top_felt - traits->calm_felt) * fear;
}

static void adapt(struct simulated_participant *participant)
{
	if (participant->exposed) {
		participant->habituation +=
			(1 - participant->habituation) / participant->traits.habituation_s;
		participant->panic =
			clamp(participant->panic + 1 / participant->traits.panic_s, 0, MAX_FEAR);
	} else {
		participant->habituation -= participant->habituation / DISHABITUATION_S;
		participant->panic -= participant->panic / CALMING_S;
	}
}

static void feel(struct simulated_participant *participant)
{
	participant->mood =
		wander(participant->mood, participant->traits.mood_sd, MOOD_S, &participant->mind);
	participant->felt += (fear_now(participant) - participant->felt) / FELT_LAG_S;
	participant->shock -= participant->shock / SHOCK_S;
	participant->rating_wobble = wander(participant->rating_wobble, RATING_WOBBLE,
					    RATING_WOBBLE_S, &participant->life);
}

static void beat(struct simulated_participant *participant)
{
	double rise_bpm =
		participant->traits.heart_span_bpm * participant_felt(participant) / MAX_SUDS;

	participant->heart_rise_bpm += (rise_bpm - participant->heart_rise_bpm) / HEART_LAG_S;
	participant->heart_wander_bpm = wander(participant->heart_wander_bpm, HEART_WANDER_BPM,
					       HEART_WANDER_S, &participant->mind);
	participant->heart_noise_bpm = HEART_NOISE_BPM * jitter(&participant->mind);
}

static void perhaps_respond(struct simulated_participant *participant)
{
	const struct traits *traits = &participant->traits;
	double luck = rng_uniform(&participant->life), size = jitter(&participant->life);
	double calm = traits->calm_scrs_per_minute, aroused = traits->aroused_scrs_per_minute;
	double chance = (calm + (aroused - calm) * participant->felt) / 60;

	if (luck < (participant->startled ? fmax(traits->startle_chance, chance) : chance)) {
		/* Bounded by the level too, or its recovery would look like a loose lead. */
		double most_us = fmin(SCR_MAX_US, traits->baseline_us / 2);
		double amplitude_us = fmin(traits->scr_us * exp(SCR_LOG_SD * size), most_us);

		participant->scr_falling_us += amplitude_us / SCR_PEAK;
		participant->scr_rising_us += amplitude_us / SCR_PEAK;
	}
	participant->startled = false;
}

static void live_second(struct simulated_participant *participant)
{
	double step_us = participant->traits.drift_us / sqrt(60) * jitter(&participant->life);
	double next_us = participant->drift_us * (1 - 1 / DRIFT_RETURN_S) + step_us;

	participant->drift_step_us =
		(clamp(next_us, -participant->traits.baseline_us / 2, INFINITY) -
		 participant->drift_us) *
		TICK_S;
	adapt(participant);
	feel(participant);
	beat(participant);
	slider_live_second(&participant->slider, participant->startled);
	perhaps_respond(participant);
}

static void live_tick(struct simulated_participant *participant)
{
	const struct traits *traits = &participant->traits;

	if (participant->ticks++ % TICKS_PER_SECOND == 0)
		live_second(participant);
	double gap_us = clamp(traits->span_us * fear_now(participant), 0, MAX_TONIC_US) -
			participant->tonic_us;

	participant->tonic_us +=
		gap_us * (TICK_S / (gap_us > 0 ? traits->rise_s : traits->recovery_s));
	participant->settling_us *= exp(-TICK_S / SETTLING_S);
	participant->drift_us += participant->drift_step_us;
	participant->scr_falling_us *= exp(-TICK_S / SCR_FALL_S);
	participant->scr_rising_us *= exp(-TICK_S / SCR_RISE_S);
	participant->earlier_eda_us = participant->eda_us;
	participant->eda_us = traits->baseline_us + participant->tonic_us +
			      participant->settling_us + participant->drift_us +
			      participant->scr_falling_us - participant->scr_rising_us;
}

static void live_until(struct simulated_participant *participant, int64_t now_ns)
{
	while (participant->ticks * LIFE_TICK_NS < now_ns)
		live_tick(participant);
}

void participant_live_without_skin(struct simulated_participant *participant, int64_t now_ns)
{
	for (; participant->ticks * LIFE_TICK_NS < now_ns; participant->ticks += TICKS_PER_SECOND)
		live_second(participant);
}

double participant_eda_us(struct simulated_participant *participant, int64_t now_ns)
{
	live_until(participant, now_ns);
	/* The heart may have been read further ahead. */
	int64_t early_ns = MIN(participant->ticks * LIFE_TICK_NS - now_ns, LIFE_TICK_NS);
	double early = (double)early_ns * (1.0 / LIFE_TICK_NS);
	struct rng noise = { participant->sensor.state + (uint64_t)now_ns };

	return participant->eda_us + early * (participant->earlier_eda_us - participant->eda_us) +
	       SENSOR_NOISE_US * jitter(&noise);
}

static double body_eda_us(void *participant, int64_t now_ns)
{
	return participant_eda_us(participant, now_ns);
}

static double steady_heart_bpm(const struct simulated_participant *participant)
{
	return participant->traits.rest_bpm + participant->heart_rise_bpm +
	       participant->heart_wander_bpm;
}

static double body_heart_bpm(void *participant, int64_t now_ns)
{
	live_until(participant, now_ns);
	return steady_heart_bpm(participant);
}

struct body participant_body(struct simulated_participant *participant)
{
	return (struct body){ participant, body_eda_us, body_heart_bpm };
}

double participant_heart_bpm(const struct simulated_participant *participant)
{
	return steady_heart_bpm(participant) + participant->heart_noise_bpm;
}

void participant_invite(struct simulated_participant *participant)
{
	participant->slider.invited = true;
}

int participant_rate(struct simulated_participant *participant, int shown)
{
	return slider_rate(&participant->slider,
			   in_points(&participant->traits, participant->felt) +
				   participant->rating_wobble,
			   shown);
}

double participant_felt(const struct simulated_participant *participant)
{
	return clamp(in_points(&participant->traits, participant->felt), 0, MAX_SUDS);
}

double participant_would_feel(const struct simulated_participant *participant, struct spider spider)
{
	double sight = traits_fear(&participant->traits, participant->attributes, spider);
	double fear = clamp(lasting_fear(participant, sight), 0, MAX_FEAR);

	return clamp(in_points(&participant->traits, fear), 0, MAX_SUDS);
}
