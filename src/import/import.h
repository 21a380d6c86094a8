/* Recordings that other programs exported, recognised by content and read a sample at a time. */
#pragma once

#include "src/base/error.h"
#include "src/signal/sample.h"

#define IMPORT_MIN_RATE_HZ 0.5
#define IMPORT_MAX_RATE_HZ 100000
#define IMPORT_LIMIT_DAYS 31

struct import_options {
	double rate_hz;	    /* overrides the file's own rate and times; 0 to use those */
	const char *column; /* a name, or a number from 1; NULL to find the EDA column */
	const char *unit;   /* of that column, such as "kOhm"; NULL to go by the file */
	const char *prefix; /* of an option in messages, as in ",rate=HZ"; NULL for "--" */
};

struct import_info {
	const char *format; /* such as "Empatica E4" */
	double rate_hz;	    /* from a time column, an estimate until the last sample is read */
	char column[128];   /* its name, safe to print */
	char formula[96];   /* from raw to microsiemens */
};

struct import *import_open(const char *path, const struct import_options *options,
			   struct error *err);
void import_close(struct import *import);
const struct import_info *import_info(const struct import *import);

/* Times start at 0 and never fall. A missing sample is NaN. False at the end or on a failure. */
bool import_next(struct import *import, struct sample *sample);
/* False, with the reason, if import_next has failed. */
bool import_ok(const struct import *import, struct error *err);
