/* The spider, as a drawing and in words. */
#pragma once

#include "src/protocol/spider.h"
#include "ui/draw.h"

#include <stdint.h>

/* Best from 20 by 6 cells up. It moves as `time_ns` runs, twice a second. */
void stimulus_draw(struct rect area, const struct attributes *attributes, struct spider spider,
		   int64_t time_ns);
/* A row an attribute: its name, pips and its value. The one at `highlighted` (or -1) stands out. */
void stimulus_draw_words(struct rect area, const struct attributes *attributes,
			 struct spider spider, int highlighted);
int stimulus_words_width(const struct attributes *attributes);
