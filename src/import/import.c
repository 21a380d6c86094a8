#include "src/import/import.h"

#include "src/base/text.h"
#include "src/import/layout.h"
#include "src/import/timeline.h"

/* No sum of such values overflows, and no skin comes near. */
#define ABSURD_US 1e12

/* Rows that were read to find the rate, and wait to be handed out. */
struct lookahead {
	double stamps[TIMELINE_LOOKAHEAD], raws[TIMELINE_LOOKAHEAD];
	long lines[TIMELINE_LOOKAHEAD];
	size_t count, next;
};

struct import {
	char *path;
	struct import_options options;
	struct import_info info;
	struct layout layout;
	const struct layout_channel *channel;
	struct error failure;

	struct lookahead *ahead; /* only where a column gives the times */
	struct timeline timeline;
	int64_t index; /* of the next sample, otherwise */
	double counter;
};

static bool read_layout(struct layout *layout, struct error *err)
{
	static const struct import_format *const formats[] = {
		&opensignals_format, &biosppy_format, &acqknowledge_format,
		&e4_format,	     &plain_format,
	};
	const struct import_format *const *format = formats;

	while ((*format)->recognise && !(*format)->recognise(table_head(layout->table)))
		format++;
	layout->format = (*format)->name;
	return (*format)->read(layout, err);
}

static bool check_is_sample(const struct table *table, const struct table_row *row,
			    struct error *err)
{
	const char *first = row->cells[0];

	return *first < 'A' || !name_is_summary(first) ||
	       table_reject(table, err, "the row \"%.40s\" is not a sample; delete it", first);
}

static const struct table_row *read_row(struct import *import, double *raw, double *stamp)
{
	struct table *table = import->layout.table;
	const struct table_row *row = import->failure.status ? NULL : table_next(table);
	struct error *failure = &import->failure;
	bool ok = row && check_is_sample(table, row, failure) &&
		  table_number(table, import->channel->column, raw, failure) &&
		  (!stamp || timeline_read(&import->timeline, row, stamp, failure));

	return ok ? row : NULL;
}

static bool read_ahead(struct import *import, struct error *err)
{
	struct lookahead *ahead = import->ahead = xcalloc(1, sizeof *ahead);
	const struct table_row *row;

	import->timeline = timeline_new(&import->layout);
	while (ahead->count < TIMELINE_LOOKAHEAD &&
	       (row = read_row(import, &ahead->raws[ahead->count], &ahead->stamps[ahead->count])))
		ahead->lines[ahead->count++] = row->line;
	if (!import_ok(import, err))
		return false;
	import->info.rate_hz =
		timeline_calibrate(&import->timeline, ahead->stamps, ahead->count, err);
	return !isnan(import->info.rate_hz);
}

static bool find_rate(struct import *import, struct error *err)
{
	const struct import_options *options = &import->options;
	double *rate_hz = &import->info.rate_hz;

	*rate_hz = options->rate_hz > 0 ? options->rate_hz : import->layout.rate_hz;
	if (*rate_hz == 0 && import->layout.time_column < 0)
		return reject(err,
			      "%s has no time column and states no sampling rate; give %srate=HZ",
			      import->path, options->prefix);
	if (*rate_hz == 0 && !read_ahead(import, err))
		return false;
	return (*rate_hz >= IMPORT_MIN_RATE_HZ && *rate_hz <= IMPORT_MAX_RATE_HZ) ||
	       reject(err,
		      "%s: a rate of %g Hz is outside %g to %d Hz; give the right one as %srate=HZ",
		      import->path, *rate_hz, IMPORT_MIN_RATE_HZ, IMPORT_MAX_RATE_HZ,
		      options->prefix);
}

static void describe(struct import *import)
{
	const struct layout_channel *channel = import->channel;
	const struct conversion *conversion = &channel->conversion;
	struct import_info *info = &import->info;

	info->format = import->layout.format;
	if (*channel->name)
		TEXT_SET(info->column, "%s", channel->name);
	else
		TEXT_SET(info->column, "%d", channel->column + 1);
	text_make_printable(info->column);
	if (conversion->bias != 0)
		TEXT_SET(info->formula, "uS = %g / (%g - raw)", conversion->scale,
			 conversion->bias);
	else if (conversion->sign != 0)
		TEXT_SET(info->formula, "uS = %.10g / raw", conversion->scale);
	else if (conversion->top_code > 0)
		TEXT_SET(info->formula, "uS = raw * %g / %.0f",
			 conversion->scale * (conversion->top_code + 1), conversion->top_code + 1);
	else if (conversion->scale != 1)
		TEXT_SET(info->formula, "uS = raw * %.10g", conversion->scale);
	else
		TEXT_SET(info->formula, "uS = raw");
}

struct import *import_open(const char *path, const struct import_options *options,
			   struct error *err)
{
	struct import *import = xcalloc(1, sizeof *import);

	import->path = xstrdup(path);
	import->options = *options;
	import->options.prefix = options->prefix ? options->prefix : "--";
	import->counter = NAN;
	import->layout = (struct layout){ .path = import->path,
					  .options = &import->options,
					  .table = table_open(path, err),
					  .time_column = -1 };
	if (import->layout.table && read_layout(&import->layout, err) &&
	    (import->channel = layout_choose(&import->layout, err)) && find_rate(import, err)) {
		describe(import);
		return import;
	}
	import_close(import);
	return NULL;
}

void import_close(struct import *import)
{
	if (!import)
		return;
	table_close(import->layout.table);
	free(import->layout.channels.items);
	free(import->ahead);
	free(import->path);
	free(import);
}

const struct import_info *import_info(const struct import *import)
{
	return &import->info;
}

/* A counter that stands still, restarts or leaps by hours tells nothing. */
static int64_t lost_samples(struct import *import)
{
	const struct layout_channel *channel = import->channel;
	double before = import->counter;
	struct error unused;

	table_number(import->layout.table, channel->counter_column, &import->counter, &unused);

	double step = import->counter - before;

	if (step < 0)
		step += channel->counter_period;
	return step > 1 && step < 3600 * import->info.rate_hz ? (int64_t)step - 1 : 0;
}

static bool next_by_rate(struct import *import, struct sample *sample)
{
	if (!read_row(import, &sample->raw, NULL))
		return false;

	int64_t lost = import->channel->counter_period > 0 ? lost_samples(import) : 0;

	import->index += lost;
	sample->flags = lost ? SAMPLE_AFTER_GAP : 0;

	double time_s = (double)import->index++ / import->info.rate_hz;

	sample->time_ns = clock_ns(time_s);
	return time_s <= IMPORT_LIMIT_DAYS * 86400 ||
	       table_reject(import->layout.table, &import->failure,
			    "past the limit of %d days; check the rate or split the file",
			    IMPORT_LIMIT_DAYS);
}

static bool next_by_time(struct import *import, struct sample *sample)
{
	struct lookahead *ahead = import->ahead;
	struct error *failure = &import->failure;
	const struct table_row *row;
	double stamp;
	long line;

	if (ahead->next < ahead->count && !failure->status) {
		sample->raw = ahead->raws[ahead->next];
		stamp = ahead->stamps[ahead->next];
		line = ahead->lines[ahead->next++];
	} else if ((row = read_row(import, &sample->raw, &stamp))) {
		line = row->line;
	} else {
		import->info.rate_hz = timeline_rate_hz(&import->timeline);
		return false;
	}
	sample->flags = 0;
	return timeline_place(&import->timeline, stamp, sample, failure) ||
	       reject(failure, "%s:%ld: %s", import->path, line, failure->message);
}

static void convert(const struct conversion *conversion, struct sample *sample)
{
	double resistance = conversion->bias + conversion->sign * sample->raw;

	sample->eda_us = conversion->sign != 0 ? conversion->scale / resistance
					       : conversion->scale * sample->raw;
	/* With the electrodes off, Shimmer's formula gives a resistance below zero. */
	if (conversion->sign != 0 && resistance <= 0)
		sample->flags |= SAMPLE_OPEN;
	if (conversion->top_code > 0 && sample->raw >= conversion->top_code)
		sample->flags |= SAMPLE_SATURATED;
	if (sample->flags & SAMPLE_OPEN || fabs(sample->eda_us) > ABSURD_US)
		sample->eda_us = NAN;
}

bool import_next(struct import *import, struct sample *sample)
{
	if (!(import->ahead ? next_by_time(import, sample) : next_by_rate(import, sample)))
		return false;
	convert(&import->channel->conversion, sample);
	return true;
}

bool import_ok(const struct import *import, struct error *err)
{
	if (import->failure.status)
		*err = import->failure;
	return !import->failure.status && table_ok(import->layout.table, err);
}
