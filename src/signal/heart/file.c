#include "src/signal/heart/file.h"

#include <sys/param.h>

#define BATCH 256

/* Samples read in a row are parsed side by side, which the tracker's branches would prevent. */
static size_t read_batch(struct import *import, struct sample samples[BATCH])
{
	size_t count = 0;

	while (count < BATCH && import_next(import, &samples[count]))
		count++;
	return count;
}

/* Returns the time of the last sample. */
static int64_t track(struct heart_file *file, struct import *import)
{
	struct heart_tracker *tracker = heart_tracker_new(import_info(import)->kind);
	int64_t judged_ns = 0, last_ns = 0;
	struct sample samples[BATCH];

	for (size_t count = BATCH; count == BATCH; file->samples += count) {
		count = read_batch(import, samples);
		for (const struct sample *sample = samples; sample < samples + count; sample++) {
			for (; judged_ns + SECOND_NS < sample->time_ns; judged_ns += SECOND_NS)
				file->quality_s[heart_tracker_reading(tracker,
								      judged_ns + SECOND_NS)
							.quality]++;
			heart_tracker_add(tracker, sample, &file->beats);
			file->missing_samples += isnan(sample->value) != 0;
			last_ns = sample->time_ns;
		}
	}
	heart_tracker_flush(tracker, &file->beats);
	file->source = *import_info(import);
	file->duration_s = clock_seconds(last_ns);
	if (file->source.kind != STREAM_INTERVALS)
		file->duration_s += 1 / file->source.rate_hz;
	file->quality_s[heart_tracker_reading(tracker, last_ns).quality] +=
		file->duration_s - clock_seconds(judged_ns);
	heart_tracker_free(tracker);
	return last_ns;
}

static void measure(struct heart_file *file, int64_t last_ns)
{
	const struct beat *beats = file->beats.items;
	size_t count = file->beats.count;

	file->normal = xcalloc(count + 1, sizeof *file->normal);
	for (size_t i = 0; i < count; i++)
		file->normal[i] = interval_is_normal(beats, count, i);
	/* Intervals can add up to a little more than their stamps. */
	file->variability =
		variability_of(beats, count, count ? MIN(beats->time_ns, 0) : 0,
			       count ? MAX(beats[count - 1].time_ns, last_ns) : last_ns);
}

bool heart_file_analyse(const char *path, const struct import_options *options,
			struct heart_file *file, struct error *err)
{
	struct import *import = import_open(path, options, err);

	*file = (struct heart_file){ 0 };
	if (!import)
		return false;

	int64_t last_ns = track(file, import);
	bool ok = import_ok(import, err) &&
		  (file->samples > file->missing_samples ||
		   reject(err, "%s: the column \"%s\" holds no values; is it the right one?", path,
			  file->source.column));

	import_close(import);
	if (ok)
		measure(file, last_ns);
	else
		heart_file_free(file);
	return ok;
}

void heart_file_free(struct heart_file *file)
{
	free(file->beats.items);
	free(file->normal);
}
