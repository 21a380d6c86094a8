#include "hw/ecg_check.h"

#include "hw/sources.h"

#include <sys/param.h>

/* An ECG is never doubted again, so it takes more beats: a knock on a pulse sensor is sharp too. */
#define PULSE_BEATS 3
#define ECG_BEATS 10

void ecg_check_begin(struct ecg_check *check, const struct spec *spec)
{
	bool assumed = spec->kind->heart.keys & ~spec->given & SPEC_SIGNAL;

	*check = (struct ecg_check){ 0 };
	if (spec->signal == STREAM_ECG && assumed)
		check->tracker = heart_tracker_new(STREAM_ECG);
}

void ecg_check_end(struct ecg_check *check)
{
	heart_tracker_free(check->tracker);
	free(check->beats.items);
	*check = (struct ecg_check){ 0 };
}

void ecg_check_add(struct ecg_check *check, const struct sample *sample)
{
	if (!check->tracker)
		return;
	heart_tracker_add(check->tracker, sample, &check->beats);
	check->beats.count = 0;

	int lead = heart_tracker_sharp_lead(check->tracker);

	check->least_lead = MIN(check->least_lead, lead);
	if (lead - check->least_lead >= ECG_BEATS)
		ecg_check_end(check);
}

bool ecg_check_passes(const struct ecg_check *check, const struct spec *spec, struct error *err)
{
	return check->least_lead > -PULSE_BEATS ||
	       fail(err,
		    "%s sends what looks like a pulse, not an ECG; add signal=pulse, or signal=ecg if it is an ECG",
		    spec->target);
}
