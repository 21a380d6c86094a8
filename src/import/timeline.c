#include "src/import/timeline.h"

#include "src/import/head.h"

#include <ctype.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>
#include <sys/param.h>

#define DAY_S 86400
#define HOUR_S 3600
/* Stamps made on arrival can be out of order by this much. */
#define JITTER_S 0.5
#define SHORTEST_RECORDING_MS 4000

struct timeline timeline_new(const struct layout *layout)
{
	return (struct timeline){ .layout = layout, .unit_s = layout->time_unit_s, .last_ns = -1 };
}

static double zone_offset_s(const char *zone)
{
	if ((*zone != '+' && *zone != '-') || !isdigit((unsigned char)zone[1]))
		return 0;

	char *end;
	double hours = (double)strtol(zone + 1, &end, 10);
	double minutes = *end == ':' ? strtod(end + 1, NULL) : 0;

	if (end - zone == 5) {
		minutes = fmod(hours, 100);
		hours = floor(hours / 100);
	}
	return (*zone == '-' ? -60 : 60) * (hours * 60 + minutes);
}

/*
 * Seconds into the day, or into the hour for a spreadsheet's "mm:ss.0". A date is passed over, so
 * the order of its day and month does not matter.
 */
static double parse_clock(const char *cell, double *period_s)
{
	const char *at = strchr(cell, ':'), *start = at;

	while (start > cell && at - start < 2 && isdigit((unsigned char)start[-1]))
		start--;
	if (start == at || !isdigit((unsigned char)at[1]))
		return NAN;

	double first = strtod(start, NULL), second = head_number(at, &at);

	*period_s = *at == ':' ? DAY_S : HOUR_S;
	if (*at != ':')
		return start == cell && strpbrk(cell, ".,") ? first * 60 + second : NAN;

	double third = head_number(at, &at);

	at += strspn(at, " ");
	if (*at == ':')
		return NAN;
	if (strncasecmp(at, "AM", 2) == 0 || strncasecmp(at, "PM", 2) == 0)
		first = fmod(first, 12) + (toupper((unsigned char)*at) == 'P' ? 12 : 0);
	return first * HOUR_S + second * 60 + third - zone_offset_s(at);
}

bool timeline_read(struct timeline *timeline, const struct table_row *row, double *stamp,
		   struct error *err)
{
	const struct layout *layout = timeline->layout;
	const char *cell = row->cells[layout->time_column];
	double period_s = INFINITY;

	if (strchr(cell, ':')) {
		*stamp = parse_clock(cell, &period_s);
		timeline->unit_s = 1;
	} else if (!table_number(layout->table, layout->time_column, stamp, err)) {
		return false;
	}
	if (!isfinite(*stamp))
		return table_reject(
			layout->table, err,
			"\"%.40s\" is not a time with seconds; mend it, or give %srate=HZ", cell,
			layout->options->prefix);
	if (!timeline->begun)
		timeline->origin = timeline->previous = *stamp;
	if (*stamp < timeline->previous - period_s / 2)
		timeline->wraps += period_s;
	timeline->begun = true;
	timeline->previous = *stamp;
	*stamp = *stamp - timeline->origin + timeline->wraps;
	return true;
}

/* The median step forward, or 0. */
static double typical_step(const double *stamps, size_t count)
{
	double *steps = xcalloc(count, sizeof *steps);
	size_t rising = 0;

	for (size_t i = 1; i < count; i++)
		if (stamps[i] > stamps[i - 1])
			steps[rising++] = stamps[i] - stamps[i - 1];

	double step = rising ? gsl_stats_median(steps, 1, rising) : 0;

	free(steps);
	return step;
}

/* Unix time tells its unit by its size; other times, by which unit gives a rate in use. */
static double guess_unit_s(double origin, double step, size_t count)
{
	if (origin >= 1e9 && origin < 5e18)
		return pow(1000, -floor(log10(origin / 1e8) / 3));
	if (step < 1)
		return 1;
	if (step > 2)
		return 1e-3;
	/* Steps of 1 are as likely 1000 Hz as 1 Hz, unless that would leave nothing to analyse. */
	return step * (double)count < SHORTEST_RECORDING_MS ? 1 : 0;
}

static double first_rate_hz(struct timeline trial, const double *stamps, size_t count)
{
	struct sample sample = { 0 };
	struct error unused;

	for (size_t i = 0; i < count && timeline_place(&trial, stamps[i], &sample, &unused); i++)
		continue;
	return timeline_rate_hz(&trial);
}

double timeline_calibrate(struct timeline *timeline, const double *stamps, size_t count,
			  struct error *err)
{
	double step = typical_step(stamps, count);
	const char *fault = NULL;

	if (timeline->unit_s == 0)
		timeline->unit_s = guess_unit_s(timeline->origin, step, count);
	if (step == 0)
		fault = "does not advance; mend it";
	else if (timeline->unit_s == 0)
		fault = "could be in seconds or milliseconds; name it time_s or time_ms";
	else if (step * timeline->unit_s > 1 / IMPORT_MIN_RATE_HZ)
		fault = "moves in steps of over 2 s; check its unit, as in time_ms";
	if (fault) {
		reject(err, "%s: the time in column %d %s, or give %srate=HZ",
		       timeline->layout->path, timeline->layout->time_column + 1, fault,
		       timeline->layout->options->prefix);
		return NAN;
	}
	timeline->gap_ns = MAX(SECOND_NS / 2, clock_ns(2.5 * step * timeline->unit_s));
	return first_rate_hz(*timeline, stamps, count);
}

bool timeline_place(struct timeline *timeline, double stamp, struct sample *sample,
		    struct error *err)
{
	double time_s = stamp * timeline->unit_s, last_s = clock_seconds(timeline->last_ns);

	if (time_s < last_s - JITTER_S)
		return reject(
			err, "time goes back by %g s; sort the rows, and keep one recording a file",
			last_s - time_s);
	if (!(time_s <= IMPORT_LIMIT_DAYS * DAY_S))
		return reject(err, "time is past the limit of %d days; mend it or split the file",
			      IMPORT_LIMIT_DAYS);
	/* Whole microseconds: Unix time in a double is no finer, and would blur block edges. */
	sample->time_ns = MAX(llround(time_s * 1e6) * 1000, MAX(timeline->last_ns, 0));

	int64_t step_ns = sample->time_ns - timeline->last_ns;

	if (step_ns > timeline->gap_ns) {
		sample->flags |= SAMPLE_AFTER_GAP;
	} else if (timeline->last_ns >= 0) {
		timeline->steps++;
		timeline->stepped_ns += step_ns;
	}
	timeline->last_ns = sample->time_ns;
	return true;
}

/* Rounded stamps make 2000 Hz look like 1999.98. */
double timeline_rate_hz(const struct timeline *timeline)
{
	if (!timeline->stepped_ns)
		return 0;

	double rate_hz = (double)timeline->steps / clock_seconds(timeline->stepped_ns);

	return fabs(rate_hz - round(rate_hz)) < 2e-5 * rate_hz ? round(rate_hz) : rate_hz;
}
