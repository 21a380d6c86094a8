/* The last stretch of the signal in preflight, which the session keeps no history of. */
#pragma once

#include "src/signal/tracker.h"
#include "ui/chart.h"

#define PREVIEW_POINTS 1024

/* Zero is an empty one. */
struct preview {
	struct chart_point points[PREVIEW_POINTS];
	size_t count, dropped;
	int64_t began_ns;
};

/* The chart points into the preview. */
struct chart preview_update(struct preview *preview, const struct reading *signal, int64_t now_ns);
