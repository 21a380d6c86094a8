#include "src/forms/score.h"

#include <math.h>

/* Dividing last keeps a whole result whole, which rounding up depends on. */
static double scale_value(const struct scale *scale, double sum, size_t answered)
{
	double value = sum * scale->weight * (scale->mean ? 1 : (double)scale->items.count) /
		       (double)answered;

	if (!scale->mean && answered == scale->items.count)
		value = sum * scale->weight;
	return scale->round_up ? ceil(value) : value;
}

struct score score_scale(const struct instrument *instrument, const struct scale *scale,
			 const double *values)
{
	double sum = 0, least_missing = 0, most_missing = 0;
	size_t count = scale->items.count, missing = 0;

	for (size_t i = 0; i < count; i++) {
		const struct item *item = &instrument->items[scale->items.items[i]];
		double value = values[scale->items.items[i]];
		int min = item->question->min, max = item->question->max;

		if (isnan(value)) {
			missing++;
			least_missing += min;
			most_missing += max;
		} else {
			sum += item->reversed ? min + max - value : value;
		}
	}
	bool scored = missing <= (size_t)scale->may_miss;

	return (struct score){
		.value = scored ? scale_value(scale, sum, count - missing) : NAN,
		.flagged = scored && missing,
		.lowest = scale_value(scale, sum + least_missing, count),
		.highest = scale_value(scale, sum + most_missing, count),
	};
}
