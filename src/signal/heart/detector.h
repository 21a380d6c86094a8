/* Decides which waves of an ECG or a pulse are beats. */
#pragma once

#include "src/signal/heart/beat.h"
#include "src/signal/sample.h"

#include <stdbool.h>

struct detector *detector_new(enum stream_kind kind);
void detector_free(struct detector *detector);

/* The sample has a value, and follows the last without a gap unless detector_flush came between. */
void detector_add(struct detector *detector, const struct sample *sample, beat_array *beats);
void detector_flush(struct detector *detector, beat_array *beats);
/* As heart_tracker_sharp_lead. */
int detector_sharp_lead(const struct detector *detector);
/* The last few waves that it chose were no better than noise would give. */
bool detector_in_doubt(const struct detector *detector);
