#include "ui/live/preview.h"

#include <string.h>

#define POINT_NS (200 * MILLISECOND_NS)
#define SPAN_POINTS 300
/* Small enough for the response to a deep breath to show. */
#define SMALLEST_RANGE_US 0.5

static void add(struct preview *preview, double eda_us)
{
	const size_t half = PREVIEW_POINTS / 2;

	if (preview->count == PREVIEW_POINTS) {
		memcpy(preview->points, preview->points + half, half * sizeof *preview->points);
		preview->count -= half;
		preview->dropped += half;
	}
	preview->points[preview->count++] = (struct chart_point){ .value = eda_us, .target = NAN };
}

struct chart preview_update(struct preview *preview, const struct reading *signal, int64_t now_ns)
{
	if (!preview->began_ns)
		preview->began_ns = now_ns;
	size_t due = (size_t)((now_ns - preview->began_ns) / POINT_NS) + 1;

	for (size_t next; (next = preview->dropped + preview->count) < due;)
		add(preview,
		    next + 2 >= due && signal->fault != SIGNAL_SILENT ? signal->eda_us : NAN);
	return (struct chart){
		.points = preview->points,
		.count = preview->count,
		.span = SPAN_POINTS,
		.start_s = clock_seconds((int64_t)preview->dropped * POINT_NS),
		.interval_s = clock_seconds(POINT_NS),
		.min_range = SMALLEST_RANGE_US,
	};
}
