#include "src/signal/heart/tracker.h"

#include "src/signal/heart/detector.h"

#include <sys/param.h>

/* Samples this far apart are still joined by a line; less so if some are known to be lost. */
#define LONGEST_STEP_NS (150 * MILLISECOND_NS)
#define LONGEST_LOSS_NS (40 * MILLISECOND_NS)
#define SILENT_NS (3 * SECOND_NS)	  /* samples may come late, and in chunks */
#define CLIPPED_NS (300 * MILLISECOND_NS) /* a tall beat may touch the limit for less */
#define FLAT_NS (2 * SECOND_NS)
#define FLICKER 2.5 /* a converter's smallest steps, by which a dead line may wander */
#define ABSURD 1e12

#define LEARNING_NS (7500 * MILLISECOND_NS) /* until then, doubt is no sign of noise */
#define RATE_NS (5 * SECOND_NS)
#define OVERDUE_NS (4 * SECOND_NS) /* a slow heart's interval, and the look-ahead */
#define LEAST_INTERVALS 2
#define KEPT_BEATS 32

#define SHORTEST_INTERVAL_MS 200
#define LONGEST_INTERVAL_MS 6000
#define JUDGED_INTERVALS 12
#define MOST_JUMPS 4			       /* among them; a premature beat makes three */
#define STRAP_DELAY_NS (1500 * MILLISECOND_NS) /* straps send their intervals once a second */

const struct heart_quality_text heart_qualities[HEART_QUALITY_COUNT] = {
	[HEART_GOOD] = { "good", "good", "the beats are clear" },
	[HEART_SEARCHING] = { "searching", "searching", "too few beats for a rate" },
	[HEART_NOISY] = { "noisy", "noisy", "noise hides the beats" },
	[HEART_FLAT] = { "flat", "flat line", "the signal does not change" },
	[HEART_OFF] = { "off", "sensor off", "the sensor is off the skin, or at its limit" },
	[HEART_SILENT] = { "silent", "no data", "no samples" },
};

struct heart_tracker {
	struct detector *detector; /* none for beat intervals */
	bool heard, lost, was_flat;
	int64_t first_ns, heard_ns, on_ns, used_ns;
	int64_t moved_ns, woke_ns; /* when the signal last changed, and first did after a rest */
	double last_value, resting_value, smallest_step;
	struct beat kept[KEPT_BEATS];
	size_t beat_count;
};

struct heart_tracker *heart_tracker_new(enum stream_kind kind)
{
	struct heart_tracker *tracker = xcalloc(1, sizeof *tracker);

	tracker->detector = kind == STREAM_INTERVALS ? NULL : detector_new(kind);
	tracker->last_value = tracker->resting_value = NAN;
	tracker->smallest_step = INFINITY;
	tracker->lost = true;
	tracker->woke_ns = INT64_MIN;
	return tracker;
}

void heart_tracker_free(struct heart_tracker *tracker)
{
	if (tracker)
		detector_free(tracker->detector);
	free(tracker);
}

static const struct beat *beat_before(const struct heart_tracker *tracker, size_t back)
{
	return &tracker->kept[(tracker->beat_count - 1 - back) % KEPT_BEATS];
}

/* Takes note of the beats from `first` on, but for those that a dead line's flicker made. */
static void keep(struct heart_tracker *tracker, beat_array *beats, size_t first)
{
	size_t end = beats->count;

	beats->count = first;
	for (size_t i = first; i < end; i++) {
		struct beat beat = beats->items[i];

		bool still = tracker->moved_ns < beat.time_ns - LONGEST_STEP_NS ||
			     tracker->woke_ns > beat.time_ns + LONGEST_STEP_NS;

		if ((still && tracker->detector) ||
		    (tracker->beat_count && beat.time_ns <= beat_before(tracker, 0)->time_ns))
			continue;
		if (!tracker->beat_count || tracker->was_flat ||
		    beat.time_ns - beat_before(tracker, 0)->time_ns >
			    LONGEST_INTERVAL_MS * MILLISECOND_NS)
			beat.flags |= BEAT_AFTER_GAP;
		tracker->was_flat = false;
		tracker->kept[tracker->beat_count++ % KEPT_BEATS] = beat;
		beats->items[beats->count++] = beat;
	}
}

/* An interval is exact and its time of arrival is not, so beats are placed by adding them up. */
static void add_interval(struct heart_tracker *tracker, const struct sample *sample,
			 beat_array *beats)
{
	if (sample->value < SHORTEST_INTERVAL_MS || sample->value > LONGEST_INTERVAL_MS) {
		tracker->lost = true;
		return;
	}

	int64_t interval_ns = llround(sample->value * MILLISECOND_NS);
	int64_t last_ns = tracker->beat_count ? beat_before(tracker, 0)->time_ns : INT64_MIN;
	int64_t start_ns = sample->time_ns - interval_ns;

	/* Intervals that add up to far more than the time that has passed cannot all be true. */
	if (last_ns > start_ns + 2 * STRAP_DELAY_NS) {
		tracker->lost = true;
		return;
	}

	struct beat beat = { last_ns + interval_ns };

	if (tracker->lost || start_ns > last_ns + STRAP_DELAY_NS) {
		beat.time_ns = MAX(beat.time_ns, sample->time_ns);
		if (start_ns >= last_ns + SHORTEST_INTERVAL_MS * MILLISECOND_NS)
			ARRAY_PUSH(*beats, (struct beat){ start_ns, BEAT_AFTER_GAP });
		else
			beat.flags = BEAT_AFTER_GAP;
	}
	tracker->lost = false;
	ARRAY_PUSH(*beats, beat);
}

static void watch_movement(struct heart_tracker *tracker, const struct sample *sample)
{
	double step = fabs(sample->value - tracker->last_value);

	if (step > 0 && step < tracker->smallest_step)
		tracker->smallest_step = step;
	if (isnan(tracker->resting_value))
		tracker->resting_value = sample->value;
	if (fabs(sample->value - tracker->resting_value) > FLICKER * tracker->smallest_step) {
		tracker->resting_value = sample->value;
		if (sample->time_ns - tracker->moved_ns > HEART_LOOK_AHEAD_NS)
			tracker->woke_ns = sample->time_ns;
		tracker->was_flat |= sample->time_ns - tracker->moved_ns > FLAT_NS;
		tracker->moved_ns = sample->time_ns;
	}
	tracker->last_value = sample->value;
}

static void add_to_waveform(struct heart_tracker *tracker, const struct sample *sample, bool usable,
			    beat_array *beats)
{
	int64_t step_ns = sample->time_ns - tracker->used_ns;

	if (step_ns > (tracker->lost ? LONGEST_LOSS_NS : LONGEST_STEP_NS) ||
	    step_ns < -LONGEST_STEP_NS)
		detector_flush(tracker->detector, beats);
	else if (step_ns < 0)
		return;
	if (!usable)
		return;
	watch_movement(tracker, sample);
	detector_add(tracker->detector, sample, beats);
	tracker->used_ns = sample->time_ns;
	tracker->lost = false;
}

void heart_tracker_add(struct heart_tracker *tracker, const struct sample *sample,
		       beat_array *beats)
{
	bool valued = fabs(sample->value) < ABSURD, off = sample->flags & SAMPLE_OPEN;
	size_t first = beats->count;

	if (!tracker->heard && (valued || off)) {
		tracker->heard = true;
		tracker->first_ns = tracker->on_ns = sample->time_ns;
		tracker->moved_ns = sample->time_ns - SECOND_NS;
	}
	if (valued || off)
		tracker->heard_ns = sample->time_ns;
	if (valued && !(sample->flags & (SAMPLE_OPEN | SAMPLE_SATURATED)))
		tracker->on_ns = sample->time_ns;

	bool usable = valued && !off && sample->time_ns - tracker->on_ns <= CLIPPED_NS;

	tracker->lost |= !usable || sample->flags & SAMPLE_AFTER_GAP;
	if (tracker->detector)
		add_to_waveform(tracker, sample, usable, beats);
	else if (usable)
		add_interval(tracker, sample, beats);
	if (beats->count > first)
		keep(tracker, beats, first);
}

void heart_tracker_flush(struct heart_tracker *tracker, beat_array *beats)
{
	size_t first = beats->count;

	if (tracker->detector)
		detector_flush(tracker->detector, beats);
	tracker->lost = true;
	keep(tracker, beats, first);
}

/* NaN without enough recent intervals. */
static double rate_bpm(const struct heart_tracker *tracker, int64_t now_ns)
{
	size_t kept = MIN(tracker->beat_count, KEPT_BEATS);
	int64_t sum_ns = 0;
	int intervals = 0;

	if (!kept || now_ns - beat_before(tracker, 0)->time_ns > OVERDUE_NS)
		return NAN;
	for (size_t back = 0; back + 1 < kept; back++) {
		const struct beat *beat = beat_before(tracker, back);

		if (beat_before(tracker, 0)->time_ns - beat->time_ns >= RATE_NS)
			break;
		if (beat->flags & BEAT_AFTER_GAP)
			continue;
		sum_ns += beat->time_ns - beat_before(tracker, back + 1)->time_ns;
		intervals++;
	}
	return intervals >= LEAST_INTERVALS ? 60 * intervals / clock_seconds(sum_ns) : NAN;
}

/* With no waveform to judge by, a strap that slips shows only in its intervals. */
static bool is_erratic(const struct heart_tracker *tracker)
{
	int jumps = 0;

	for (size_t back = 0; back < JUDGED_INTERVALS && back + 2 < tracker->beat_count; back++) {
		const struct beat *last = beat_before(tracker, back),
				  *middle = beat_before(tracker, back + 1);
		int64_t after_ns = last->time_ns - middle->time_ns;
		int64_t before_ns = middle->time_ns - beat_before(tracker, back + 2)->time_ns;

		jumps += !((last->flags | middle->flags) & BEAT_AFTER_GAP) &&
			 llabs(after_ns - before_ns) > MIN(after_ns, before_ns) / 4;
	}
	return jumps > MOST_JUMPS;
}

static enum heart_quality quality_of(const struct heart_tracker *tracker, int64_t now_ns,
				     bool has_rate)
{
	if (!tracker->heard ||
	    now_ns - tracker->heard_ns > (tracker->detector ? SILENT_NS : OVERDUE_NS))
		return HEART_SILENT;
	if (tracker->heard_ns - tracker->on_ns > CLIPPED_NS)
		return HEART_OFF;
	if (tracker->detector && tracker->heard_ns - tracker->moved_ns > FLAT_NS)
		return HEART_FLAT;
	if (tracker->detector ? detector_in_doubt(tracker->detector) : is_erratic(tracker))
		return now_ns - tracker->first_ns > LEARNING_NS ? HEART_NOISY : HEART_SEARCHING;
	return has_rate ? HEART_GOOD : HEART_SEARCHING;
}

struct heart_reading heart_tracker_reading(const struct heart_tracker *tracker, int64_t now_ns)
{
	double rate = rate_bpm(tracker, MIN(now_ns, tracker->heard_ns));
	enum heart_quality quality = quality_of(tracker, now_ns, !isnan(rate));

	return (struct heart_reading){ quality, quality == HEART_GOOD ? rate : NAN };
}

int heart_tracker_sharp_lead(const struct heart_tracker *tracker)
{
	return detector_sharp_lead(tracker->detector);
}
