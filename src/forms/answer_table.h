/* A CSV of answers to one instrument, from a spreadsheet, Google Forms or Qualtrics. */
#pragma once

#include "src/forms/instrument.h"

struct respondent {
	const char *participant;
	size_t line;
	const char *inference; /* how columns without item names were matched, to tell the user; or
				  "" */
	const double *values;  /* one for each item of the instrument; NaN where blank */
};

/* Stops at the first fault, or when `visit` is false. Nothing is guessed. */
bool answer_table_read(const char *path, const struct instrument *instrument,
		       bool (*visit)(void *context, const struct respondent *respondent,
				     struct error *err),
		       void *context, struct error *err);
