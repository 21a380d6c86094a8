/* What a format's header says about the table of numbers under it. */
#pragma once

#include "src/base/memory.h"
#include "src/import/import.h"
#include "src/import/names.h"
#include "src/table/reader.h"

struct layout_channel {
	int column;
	char name[128], detail[64];   /* the detail is its unit or its sensor */
	struct conversion conversion; /* all zeros, unless the format fixes one */
	/* A column that counts samples and so shows losses; `counter_period` is 0 with none. */
	int counter_column;
	double counter_period;
};

struct layout {
	const char *path, *format;
	const struct import_options *options;
	struct table *table;
	double rate_hz;	    /* 0 if not stated */
	int time_column;    /* -1 for none */
	double time_unit_s; /* 0 if not stated */
	ARRAY(struct layout_channel) channels;
};

/* `read` fills the layout and leaves the table at its first sample. */
struct import_format {
	const char *name;
	bool (*recognise)(const char *head);
	bool (*read)(struct layout *layout, struct error *err);
};
extern const struct import_format opensignals_format, biosppy_format, acqknowledge_format,
	e4_format, plain_format;

struct layout_channel *layout_add(struct layout *layout, int column, const char *name,
				  const char *detail);
/* For a format whose header ends at `start`: finds rows of at least `width` numbers after it. */
bool layout_find_samples(struct layout *layout, const char *start, int width, struct error *err);
/* The channel that the options or its name point to, with its conversion settled. */
const struct layout_channel *layout_choose(struct layout *layout, struct error *err);

/* PLUX's scale, 3 V / 0.12 or 3.3 V / 0.132, is 25 microsiemens at full range. */
struct conversion plux_conversion(int bits);
