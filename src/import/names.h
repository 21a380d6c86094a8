/* What a column's name and unit say about it, such as "Skin Resistance (kOhm)" or "time_ms". */
#pragma once

#include <stdbool.h>

/* Microsiemens are `scale * raw`, or `scale / (bias + sign * raw)` where there is a sign. */
struct conversion {
	double scale, bias, sign;
	double top_code; /* where the converter saturates; 0 if that is not known */
};

enum unit_result {
	UNIT_UNSTATED,
	UNIT_KNOWN,
	UNIT_FOREIGN, /* volts or counts, which only the device's formula could convert */
};

/* Looks for a unit of conductance or resistance among the words. */
enum unit_result name_conversion(const char *name, struct conversion *conversion);
/* The seconds in the unit of time among the words, or 0. */
double name_seconds(const char *name);

/* 0 unless it names skin conductance; the higher, the nearer to the signal as measured. */
int name_eda_rank(const char *name);
bool name_is_time(const char *name);
bool name_is_resistance(const char *name);
bool name_is_other_signal(const char *name);
/* Such as "Total", at the start of a row that a spreadsheet worked out. */
bool name_is_summary(const char *name);
/* Such as "uS", "ms" or "CAL", in a row under the names. */
bool name_is_unit(const char *name);
