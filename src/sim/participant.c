/*
 * Fear drives a tonic level that rises fast and recovers slowly; drift and SCRs lie on top. Life
 * goes on in fixed ticks, and each second takes the same random draws whatever is shown, so neither
 * the agent nor the sampling rate changes a person's luck.
 */
#include "src/sim/participant.h"

#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "src/sim/traits.h"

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
#define CALM_SCRS_PER_MINUTE 2.0
#define AROUSED_SCRS_PER_MINUTE 8.0
#define STARTLE_CHANCE 0.5

#define SUDS_LAG_S 4.0
#define SUDS_WOBBLE 2.5
#define SUDS_WOBBLE_S 15.0
#define SUDS_NOTICED 3 /* a smaller change is not worth moving the slider for */

enum stream {
	STREAM_TRAITS,
	STREAM_LIFE,
	STREAM_SENSOR
};

struct participant {
	const struct attributes *attributes;
	struct traits traits;
	struct rng life, sensor;
	int64_t ticks;

	bool exposed, startled;
	double sight;		      /* the fear of what is shown, at first sight */
	double habituation, panic;    /* both 0 in a rested person */
	double felt, suds_wobble;     /* fear as it is rated */
	double tonic_us, settling_us; /* above the baseline, like the rest */
	double drift_us, drift_step_us;
	double scr_falling_us, scr_rising_us;
	double eda_us, earlier_eda_us; /* at the last two ticks */
	int suds;
};

struct participant *participant_new(const char *profile, const struct attributes *attributes,
				    uint64_t seed, struct error *err)
{
	struct rng rng = rng_new(seed, STREAM_TRAITS);
	struct traits traits;

	if (!traits_draw(&traits, profile, attributes, &rng, err))
		return NULL;
	struct participant *person = xcalloc(1, sizeof *person);

	person->attributes = attributes;
	person->traits = traits;
	person->life = rng_new(seed, STREAM_LIFE);
	person->sensor = rng_new(seed, STREAM_SENSOR);
	person->settling_us = traits.settling_us;
	person->eda_us = person->earlier_eda_us = traits.baseline_us + traits.settling_us;
	return person;
}

void participant_free(struct participant *participant)
{
	free(participant);
}

void participant_see(struct participant *participant, const struct spider *spider)
{
	double sight =
		spider ? traits_fear(&participant->traits, participant->attributes, *spider) : 0;

	participant->startled |= sight > participant->sight;
	participant->exposed = spider != NULL;
	participant->sight = sight;
}

/* Mean 0 and SD 1, from four 16-bit uniforms: near enough to normal, and a single draw. */
static double jitter(struct rng *rng)
{
	uint64_t bits = rng_next(rng);
	int sum = 0;

	for (int i = 0; i < 4; i++, bits >>= 16)
		sum += (uint16_t)bits;
	return (sum * 0x1p-16 - 2) * sqrt(3);
}

static double fear_now(const struct participant *person)
{
	double fear = person->sight * (1 - person->habituation) + person->panic;

	return person->exposed ? clamp(fear, 0, MAX_FEAR) : 0;
}

static void adapt(struct participant *person)
{
	if (person->exposed) {
		person->habituation += (1 - person->habituation) / person->traits.habituation_s;
		person->panic = clamp(person->panic + 1 / person->traits.panic_s, 0, MAX_FEAR);
	} else {
		person->habituation -= person->habituation / DISHABITUATION_S;
		person->panic -= person->panic / CALMING_S;
	}
}

static void rate(struct participant *person)
{
	person->felt += (fear_now(person) - person->felt) / SUDS_LAG_S;
	person->suds_wobble += SUDS_WOBBLE * sqrt(2 / SUDS_WOBBLE_S) * jitter(&person->life) -
			       person->suds_wobble / SUDS_WOBBLE_S;
	int suds = (int)clamp(
		4 + (person->traits.top_suds - 4) * person->felt + person->suds_wobble, 0, 100);

	if (abs(suds - person->suds) >= SUDS_NOTICED || suds == 100)
		person->suds = suds;
}

static void perhaps_respond(struct participant *person)
{
	double luck = rng_uniform(&person->life), size = jitter(&person->life);
	double per_minute = CALM_SCRS_PER_MINUTE +
			    (AROUSED_SCRS_PER_MINUTE - CALM_SCRS_PER_MINUTE) * person->felt;

	if (luck < (person->startled ? STARTLE_CHANCE : per_minute / 60)) {
		/* Bounded by the level too, or its recovery would look like a loose lead. */
		double most_us = fmin(SCR_MAX_US, person->traits.baseline_us / 2);
		double amplitude_us = fmin(person->traits.scr_us * exp(SCR_LOG_SD * size), most_us);

		person->scr_falling_us += amplitude_us / SCR_PEAK;
		person->scr_rising_us += amplitude_us / SCR_PEAK;
	}
	person->startled = false;
}

static void live_second(struct participant *person)
{
	double step_us = person->traits.drift_us / sqrt(60) * jitter(&person->life);
	double next_us = person->drift_us * (1 - 1 / DRIFT_RETURN_S) + step_us;

	person->drift_step_us =
		(clamp(next_us, -person->traits.baseline_us / 2, INFINITY) - person->drift_us) *
		TICK_S;
	adapt(person);
	rate(person);
	perhaps_respond(person);
}

static void live_tick(struct participant *person)
{
	const struct traits *traits = &person->traits;

	if (person->ticks++ % TICKS_PER_SECOND == 0)
		live_second(person);
	double gap_us =
		clamp(traits->span_us * fear_now(person), 0, MAX_TONIC_US) - person->tonic_us;

	person->tonic_us += gap_us * (TICK_S / (gap_us > 0 ? traits->rise_s : traits->recovery_s));
	person->settling_us *= exp(-TICK_S / SETTLING_S);
	person->drift_us += person->drift_step_us;
	person->scr_falling_us *= exp(-TICK_S / SCR_FALL_S);
	person->scr_rising_us *= exp(-TICK_S / SCR_RISE_S);
	person->earlier_eda_us = person->eda_us;
	person->eda_us = traits->baseline_us + person->tonic_us + person->settling_us +
			 person->drift_us + person->scr_falling_us - person->scr_rising_us;
}

double participant_eda_us(struct participant *participant, int64_t now_ns)
{
	while (participant->ticks * LIFE_TICK_NS < now_ns)
		live_tick(participant);
	double early = (double)(participant->ticks * LIFE_TICK_NS - now_ns) * (1.0 / LIFE_TICK_NS);
	struct rng noise = { participant->sensor.state + (uint64_t)now_ns };

	return participant->eda_us + early * (participant->earlier_eda_us - participant->eda_us) +
	       SENSOR_NOISE_US * jitter(&noise);
}

int participant_suds(const struct participant *participant)
{
	return participant->suds;
}
