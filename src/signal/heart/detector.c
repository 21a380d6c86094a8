/*
 * Each wave waits for most of a second. It is then a beat if the best reading of all the waiting
 * waves has it as one. A reading scores the evidence for each of its beats, from size and shape,
 * less a cost for each unlikely interval. So a clear beat counts whenever it comes, and the rhythm
 * decides only where the signal leaves doubt. Scores are rough logarithms of odds.
 */
#include "src/signal/heart/detector.h"

#include "src/base/numbers.h"
#include "src/signal/heart/shapes.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>
#include <sys/param.h>

#define WAIT_S 0.84 /* with the filters' reach and a slow sensor's step, the look-ahead */
#define WAITING_LIMIT (WAVES_HZ / PEAK_REACH)
#define RECENT 9
#define LONGEST_PAUSE_S 6.5 /* after it, the size of a beat is learned anew */
#define NEGLIGIBLE 0.04	    /* of the usual size */
#define RHYTHM_COST 2.0	    /* the most that an interval costs for being unlike the others */
#define SHADOW_COST 4.0	    /* and for making a beat of a P or T wave */
#define P_WAVE_S 0.3	    /* it comes within this time before its beat */
#define TRUST_S 4.5	    /* over which trust is won or lost */
#define ENOUGH_TRUST 0.5    /* to begin giving beats */
#define LEAST_TRUST 0.25    /* to go on */
/* An ECG's band-pass keeps 0.3 to 0.8 of a usual beat's swing, and 0.1 to 0.2 of a pulse's. */
#define SHARP_SHARE 0.25

struct traits {
	double refractory_s; /* no two beats are closer */
	double echo_s;	     /* after a beat, for its T wave or the pulse's second crest */
	double threshold;    /* as a share of the usual size */
	double sharp_hz;     /* a usual beat's sharpness */
	double swaying_hz;   /* a wave that is blunter repeats itself by chance */
	/* Sizes over the floor: noise alone reaches the first often, and the second hardly ever. */
	double noise_contrast, clear_contrast;
};

static const struct traits ecg_traits = { 0.2, 0.4, 0.25, 11, 4.5, 5, 11 };
static const struct traits pulse_traits = { 0.27, 0.5, 0.4, 1.8, 1.2, 6, 16 };

/* A quantile of the last few values. */
struct recent {
	double values[RECENT], usual;
	size_t count;
};

struct candidate {
	struct wave wave;
	double likeness; /* to the nearest shape that has come more than once */
	double familiar; /* from 0 to 1, by that likeness */
	double by_shape, evidence;
	double contrast; /* its size over the floor, once it is judged */
};

/* A beat in a reading. Before the first, the time and the interval are infinite. */
struct link {
	double time_s, size, sharpness, interval_s;
};

/* How large this heart's waves are. Clutter is the largest other wave between two beats. */
struct scale {
	struct recent size, swing, clutter;
	double last_clutter, open_clutter; /* over the last two or three intervals, and since */
	double trust;			   /* from 0 to 1, that the beats are no mere noise */
	bool trusted;
};

struct detector {
	const struct traits *traits;
	struct waves waves;
	bool running, broken;
	int64_t origin_ns; /* the time and value of the first sample since a gap */
	double zero;

	struct candidate waiting[WAITING_LIMIT];
	int count;
	struct link last;
	struct wave forerunner; /* the largest wave that could be the next beat's P wave */

	struct scale scale;
	struct shapes shapes;
	struct shape p_wave;
	struct recent interval_s;
	double irregularity; /* the mean change from one interval to the next, as a share */
	int sharp_lead;
};

struct detector *detector_new(enum stream_kind kind)
{
	struct detector *detector = xcalloc(1, sizeof *detector);

	detector->traits = kind == STREAM_ECG ? &ecg_traits : &pulse_traits;
	waves_init(&detector->waves, kind);
	return detector;
}

void detector_free(struct detector *detector)
{
	free(detector);
}

static void remember(struct recent *recent, double value, double quantile)
{
	recent->values[recent->count++ % RECENT] = value;

	struct recent copy = *recent;
	size_t count = MIN(recent->count, RECENT);

	recent->usual = gsl_stats_select(copy.values, 1, count, (size_t)(quantile * (double)count));
}

/* From 0 at `from` to 1 at `to`. Such slopes, in place of thresholds, let weak signs add up. */
static double ramp(double x, double from, double to)
{
	return clamp((x - from) / (to - from), 0, 1);
}

/* From 0 for the same to 1 for half or twice as large. */
static double unlike(double a, double b)
{
	return ramp(fabs(log(a / b)), 0.2, 0.7);
}

/* P and T waves and the swings of a moving electrode are blunter than most beats. */
static double bluntness(const struct detector *d, double sharpness)
{
	return ramp(sharpness / d->traits->sharp_hz, 0.77, 0.55);
}

static void compare_shape(const struct detector *d, struct candidate *candidate)
{
	const struct wave *wave = &candidate->wave;
	const struct shape *shape = shapes_nearest(&d->shapes, wave), *p_wave = &d->p_wave;

	candidate->likeness = candidate->familiar = candidate->by_shape = 0;
	if (shape) {
		candidate->likeness = shape_likeness(shape, wave);
		candidate->familiar = ramp(candidate->likeness, 0.8, 0.97) *
				      ramp(wave->sharpness / shape->sharpness, 0.6, 0.9);
		candidate->by_shape =
			2.3 * candidate->familiar * (1 - unlike(wave->size, shape->size));
	}
	/* A P wave whose beat is blocked comes just when a beat is due. */
	if (p_wave->weight > 2)
		candidate->by_shape -= 3 * ramp(shape_likeness(p_wave, wave), 0.6, 0.9) *
				       (1 - unlike(wave->size, p_wave->size)) *
				       ramp(wave->size / d->scale.size.usual, 0.6, 0.4);
}

/* `level` is the size to expect of a beat, and `floor` that of the signal between beats. */
static double by_size(const struct detector *d, const struct wave *wave, double level, double floor)
{
	const struct scale *scale = &d->scale;
	double clutter = fmax(scale->last_clutter, scale->open_clutter);
	double noise = fmax(ramp(floor / level, 0.07, 0.35), ramp(clutter / level, 0.3, 0.7));
	double threshold = fmax(fmax(d->traits->threshold * level, fmin(2.5 * floor, 1.1 * level)),
				fmin(scale->clutter.usual, level / 2));
	double evidence = 3 * log(wave->size / threshold);

	if (scale->clutter.count > 2) {
		double others = fmax(fmax(scale->clutter.usual, scale->last_clutter), 2 * floor);
		double breadth =
			wave->swing / scale->swing.usual / (wave->size / scale->size.usual);

		/* A small beat still stands out from the other waves. */
		evidence += ramp(wave->size / others, 1.3, 2 * 1.3);
		/* The band-pass takes more from a wide beat than from a narrow one. */
		evidence += (1 - noise) * clamp(log(breadth), 0, 1);
	}
	/* Among noise, size says little. */
	return fmin(evidence, 3 - 2 * noise) - 0.3;
}

static double evidence_for(const struct detector *d, const struct candidate *candidate,
			   double level, double floor)
{
	const struct wave *wave = &candidate->wave;
	/* A known shape on a quiet line is a beat at any size, as when the gain drops. */
	double by_contrast = 1.5 * candidate->familiar * ramp(wave->size / floor, 4, 8);
	double evidence = by_size(d, wave, level, floor) + candidate->by_shape + by_contrast -
			  1.5 * bluntness(d, wave->sharpness);
	double strength =
		log(wave->size / level) + 1.5 * log(wave->sharpness / d->traits->sharp_hz);

	/* Of two sure waves the stronger wins, so that a wrong start does not last. */
	return fmin(evidence, 4) + clamp(strength, 0, 2);
}

/* An interval is likely if it is near the usual one, or near the last, as in a run. */
static double rhythm_cost(const struct detector *d, double interval_s, double before_s)
{
	if (!d->interval_s.count || isinf(interval_s))
		return 0;

	double off = fmin(fabs(log(interval_s / d->interval_s.usual)),
			  fabs(log(interval_s / before_s)) + 0.13);

	return RHYTHM_COST * (1 - 0.55 * ramp(d->irregularity, 0.05, 0.25)) * ramp(off, 0.05, 0.65);
}

/* Of two beats close together, a much weaker second is a T wave, and a weaker first a P wave. */
static double shadow_cost(const struct detector *d, const struct link *first,
			  const struct link *second)
{
	double gap_s = second->interval_s, refractory_s = d->traits->refractory_s;
	double echo_s = d->traits->echo_s * clamp(sqrt(d->interval_s.usual / 0.8), 0.7, 1.2);

	/* The signal may begin just after a beat. */
	if (isinf(gap_s))
		return second->time_s < d->traits->echo_s
			       ? SHADOW_COST * bluntness(d, 0.85 * second->sharpness)
			       : 0;

	double sharper = log(second->sharpness / first->sharpness);
	double stronger = log(second->size / first->size) + 2 * sharper;
	double t_wave = ramp(gap_s, echo_s + 0.08, echo_s - 0.06) * ramp(-stronger, 0.2, 1.6) *
			(1 - 0.7 * ramp(sharper, -0.35, -0.1) * ramp(gap_s, 0.25, 0.4));
	double p_wave = ramp(gap_s, P_WAVE_S + 0.05, P_WAVE_S - 0.05) * ramp(stronger, 0.1, 0.8);

	return SHADOW_COST *
	       (t_wave + p_wave + 0.5 * ramp(gap_s, refractory_s + 0.1, refractory_s));
}

static struct link link_of(const struct wave *wave, const struct link *last)
{
	return (struct link){ wave->time_s, wave->size, wave->sharpness,
			      wave->time_s - last->time_s };
}

/*
 * The best score of the candidates from `first` on, after that beat, and in *next the first beat of
 * that reading. The refractory time keeps the depth under five.
 */
/* NOLINTNEXTLINE(misc-no-recursion) */
static double best_reading(const struct detector *d, const struct link *last, int first, int *next)
{
	double open_s = waves_seen_s(&d->waves) - last->time_s, usual_s = d->interval_s.usual;
	double best = open_s > usual_s ? -rhythm_cost(d, open_s, usual_s) : 0;

	*next = -1;
	for (int i = first, unused; i < d->count; i++) {
		struct link link = link_of(&d->waiting[i].wave, last);

		if (d->waiting[i].evidence < -RHYTHM_COST ||
		    link.interval_s < d->traits->refractory_s)
			continue;

		double score = d->waiting[i].evidence -
			       rhythm_cost(d, link.interval_s, last->interval_s) -
			       shadow_cost(d, last, &link) + best_reading(d, &link, i + 1, &unused);

		if (score > best) {
			best = score;
			*next = i;
		}
	}
	return best;
}

static bool oldest_is_beat(struct detector *d, double level)
{
	const struct wave *wave = &d->waiting->wave;
	int next;

	if (wave->size <= NEGLIGIBLE * level)
		return false;

	struct floor around = waves_floor(&d->waves, wave->time_s);
	double floor = around.usual;

	d->waiting->contrast = wave->size / fmax(around.quiet, 1e-6 * wave->size);
	if (evidence_for(d, d->waiting, level, floor) < -RHYTHM_COST)
		return false;
	for (int i = 0; i < d->count; i++)
		d->waiting[i].evidence = evidence_for(d, &d->waiting[i], level, floor);
	best_reading(d, &d->last, 0, &next);
	return next == 0;
}

static void learn(struct detector *d, const struct wave *beat)
{
	struct link link = link_of(beat, &d->last);
	struct scale *scale = &d->scale;

	if (isfinite(link.interval_s + d->last.interval_s))
		d->irregularity += (fmin(fabs(log(link.interval_s / d->last.interval_s)), 0.4) -
				    d->irregularity) /
				   16;
	if (isfinite(link.interval_s)) {
		remember(&d->interval_s, link.interval_s, 0.5);
		remember(&scale->clutter, scale->open_clutter, 0.5);
	}
	/* Below the median, since every second beat may be a huge one. */
	remember(&scale->size, beat->size, 0.35);
	remember(&scale->swing, beat->swing, 0.35);
	scale->last_clutter +=
		0.4 * (fmin(scale->open_clutter, scale->size.usual) - scale->last_clutter);
	scale->open_clutter = 0;
	if (d->forerunner.size > 0) {
		if (d->p_wave.weight < 1)
			d->p_wave.view = wave_main_view(&d->forerunner);
		shape_join(&d->p_wave, &d->forerunner);
	}
	d->forerunner.size = 0;
	d->last = link;
}

/* Noise has waves too. Beats differ from them by standing far above the floor, or by repeating. */
static bool is_believable(struct detector *d, const struct candidate *beat)
{
	const struct traits *traits = d->traits;
	double contrast = beat->contrast;
	double by_contrast = ramp(contrast, traits->noise_contrast, traits->clear_contrast);
	double by_likeness = ramp(beat->likeness, 0.91, 0.97) * ramp(contrast, 1.2, 1.6) *
			     ramp(beat->wave.sharpness / traits->swaying_hz, 1, 1.3);

	d->scale.trust += clamp(d->last.interval_s / TRUST_S, 0.12, 0.5) *
			  (fmax(by_contrast, by_likeness) - d->scale.trust);
	d->scale.trusted = d->scale.trust >= (d->scale.trusted ? LEAST_TRUST : ENOUGH_TRUST);
	return d->scale.trusted || contrast > 1.3 * traits->clear_contrast;
}

static void accept(struct detector *d, const struct candidate *candidate, beat_array *beats)
{
	const struct wave *wave = &candidate->wave;
	unsigned flags =
		(d->broken ? BEAT_AFTER_GAP : 0) | (shapes_is_odd(&d->shapes, wave) ? BEAT_ODD : 0);
	double time_s = wave->views[shapes_learn(&d->shapes, wave)->view].time_s;

	learn(d, wave);
	d->broken = !is_believable(d, candidate);
	if (d->broken)
		return;
	ARRAY_PUSH(*beats, (struct beat){ d->origin_ns + clock_ns(time_s), flags });
	d->sharp_lead += wave->size > SHARP_SHARE * wave->swing ? 1 : -1;
}

static void dismiss(struct detector *d, const struct wave *wave, double level)
{
	d->scale.open_clutter = fmax(d->scale.open_clutter, wave->size);
	/* If large waves of one shape keep coming, they are beats after all. */
	if (wave->size > 0.7 * level)
		shapes_learn(&d->shapes, wave);
	for (int i = 1; i < d->count && wave->size > d->forerunner.size; i++) {
		const struct wave *later = &d->waiting[i].wave;
		double lead_s = later->time_s - wave->time_s;

		if (lead_s > P_WAVE_S / 3 && lead_s < P_WAVE_S &&
		    later->size > fmax(level / 2, 2 * wave->size))
			d->forerunner = *wave;
	}
}

static double expected_size(const struct detector *d)
{
	double largest = 0;

	if (d->scale.size.count && isfinite(d->last.time_s))
		return d->scale.size.usual;
	for (int i = 0; i < d->count; i++)
		largest = fmax(largest, d->waiting[i].wave.size);
	return largest;
}

static void decide_oldest(struct detector *d, beat_array *beats)
{
	if (d->waiting->wave.time_s - fmax(d->last.time_s, 0) > LONGEST_PAUSE_S)
		d->scale = (struct scale){ 0 };

	double level = expected_size(d);

	if (oldest_is_beat(d, level))
		accept(d, d->waiting, beats);
	else
		dismiss(d, &d->waiting->wave, level);
	memmove(d->waiting, d->waiting + 1, --d->count * sizeof *d->waiting);
}

static void after_step(struct detector *d, beat_array *beats)
{
	if (waves_found(&d->waves, &d->waiting[d->count].wave))
		compare_shape(d, &d->waiting[d->count++]);
	if (d->count && waves_now_s(&d->waves) - d->waiting->wave.time_s >= WAIT_S)
		decide_oldest(d, beats);
}

void detector_add(struct detector *d, const struct sample *sample, beat_array *beats)
{
	if (!d->running) {
		d->running = d->broken = true;
		d->origin_ns = sample->time_ns;
		d->last = (struct link){ .time_s = -INFINITY, .interval_s = INFINITY };
		d->zero = sample->value;
		waves_begin(&d->waves);
	}

	double time_s = (double)(sample->time_ns - d->origin_ns) * 1e-9;
	double value = sample->value - d->zero;

	while (time_s >= d->waves.edge_s)
		if (waves_close_cell(&d->waves, time_s, value))
			after_step(d, beats);
	waves_move_to(&d->waves, time_s, value);
}

void detector_flush(struct detector *d, beat_array *beats)
{
	while (d->running && waves_drain(&d->waves))
		after_step(d, beats);
	while (d->count)
		decide_oldest(d, beats);
	d->running = false;
}

int detector_sharp_lead(const struct detector *d)
{
	return d->sharp_lead;
}

bool detector_in_doubt(const struct detector *d)
{
	return d->scale.trust < ENOUGH_TRUST;
}
