/*
 * What a recording's first rows show of one time column: its unit, and how its stamps are spaced.
 */
#pragma once

#include "src/signal/import/stamps.h"

#define SURVEY_ROWS 20000
#define SURVEY_COLUMNS 6
#define LEAST_GAP_S 0.5 /* stamps made on arrival can be off by this much */

struct entry {
	double raw, stamps[SURVEY_COLUMNS];
	long line;
};

/* Times are in the column's own unit. */
struct survey {
	double unit_s;
	double step;   /* the median step forward */
	double period; /* between samples: less than a step, where they share stamps */
	double blur;   /* stamps this close to the first of a burst are the same */
	size_t steps;
	bool coarse;  /* many samples share a stamp */
	bool certain; /* the unit is no guess */
	bool shared;  /* rows without a value lie between one sample and the next */
	bool useless; /* it says nothing about time, so a stated rate can stand in */
	struct error fault;
};

/* Fills the survey of the entries' stamps at `index`. It keeps a fault or `shared` that is set. */
void survey_column(struct survey *survey, const struct layout *layout, const struct stamps *column,
		   const struct entry *entries, size_t count, int index);
