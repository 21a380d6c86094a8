#include "src/signal/scr.h"

#include "src/base/memory.h"

#include <sys/param.h>

/* A Gaussian of this width passes half the power at 1 Hz, and cannot ring as a Butterworth does. */
#define SMOOTHING_S 0.1325
#define SMOOTHING_REACH_NS (450 * MILLISECOND_NS)
/* A peak is over once the signal has fallen by this share of the threshold. */
#define RELEASE_SHARE 0.2

struct knot {
	int64_t time_ns;
	double eda_us;
};

/* Valid blocks with no artefact or silence between them. */
typedef ARRAY(struct knot) stretch;

/* It weighs by time, so it suits any rate, uneven ones too, and leaves a slow signal alone. */
static double smoothed_at(const stretch *raw, size_t at)
{
	const struct knot *knots = raw->items;
	double sum = 0, weights = 0;
	size_t i = at;

	while (i && knots[at].time_ns - knots[i - 1].time_ns <= SMOOTHING_REACH_NS)
		i--;
	for (; i < raw->count && knots[i].time_ns - knots[at].time_ns <= SMOOTHING_REACH_NS; i++) {
		double distance = clock_seconds(knots[i].time_ns - knots[at].time_ns) / SMOOTHING_S;
		double weight = exp(-distance * distance / 2);

		sum += weight * (knots[i].eda_us - knots[at].eda_us);
		weights += weight;
	}
	return knots[at].eda_us + sum / weights;
}

static void search(const struct knot *knots, size_t count, double threshold_us, struct scrs *found)
{
	size_t trough = 0, peak = 0;

	for (size_t i = 1; i < count; i++) {
		double eda_us = knots[i].eda_us,
		       rise_us = knots[peak].eda_us - knots[trough].eda_us;

		if (rise_us >= threshold_us &&
		    knots[peak].eda_us - eda_us >= RELEASE_SHARE * threshold_us) {
			if (trough)
				ARRAY_PUSH(*found,
					   (struct scr){ knots[trough].time_ns, knots[peak].time_ns,
							 NEVER_NS, knots[trough].eda_us, rise_us });
			trough = peak = i;
		} else if (eda_us <= knots[trough].eda_us) {
			trough = peak = i;
		} else if (eda_us > knots[peak].eda_us) {
			peak = i;
		}
	}
}

static void search_stretch(stretch *raw, double threshold_us, struct scrs *found)
{
	struct knot *smooth = xcalloc(raw->count, sizeof *smooth);

	for (size_t i = 0; i < raw->count; i++)
		smooth[i] = (struct knot){ raw->items[i].time_ns, smoothed_at(raw, i) };
	search(smooth, raw->count, threshold_us, found);
	free(smooth);
	raw->count = 0;
}

struct scrs scr_find(const struct trace *trace, double threshold_us)
{
	struct scrs found = { 0 };
	stretch raw = { 0 };

	for (size_t i = 0; i < trace->count; i++) {
		const struct trace_point *point = &trace->points[i];
		bool masked = point->fault != SIGNAL_GOOD && point->fault != SIGNAL_SILENT;

		if (raw.count && (masked || point->after_gap))
			search_stretch(&raw, threshold_us, &found);
		if (point->fault == SIGNAL_GOOD)
			ARRAY_PUSH(raw, (struct knot){ point->time_ns, point->eda_us });
	}
	search_stretch(&raw, threshold_us, &found);
	free(raw.items);
	return found;
}
