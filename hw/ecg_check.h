/*
 * Bare numbers are taken for an ECG unless signal= says otherwise. A pulse would pass for a good
 * one, with beats timed at the wrong part of the wave, so the first beats must bear that out.
 */
#pragma once

#include "hw/spec.h"
#include "src/signal/heart/tracker.h"

struct ecg_check {
	struct heart_tracker *tracker; /* NULL if there is nothing, or nothing more, to check */
	beat_array beats;
	int least_lead; /* of the sharp beats over the blunt */
};

void ecg_check_begin(struct ecg_check *check, const struct spec *spec);
void ecg_check_end(struct ecg_check *check);
void ecg_check_add(struct ecg_check *check, const struct sample *sample);
/* False while the beats are those of a pulse. */
bool ecg_check_passes(const struct ecg_check *check, const struct spec *spec, struct error *err);
