/* Empatica E4's EDA.csv: the start time, the rate, then microsiemens, all in one column. */
#include "src/import/head.h"
#include "src/import/layout.h"
#include "src/table/decimal.h"

#include <fnmatch.h>

#define TITLE_LINES 20

static double number_in(const char *line)
{
	double number;

	if (decimal_parse(line, DECIMAL_POINT, &number) == DECIMAL_AMBIGUOUS)
		decimal_parse(line, DECIMAL_COMMA, &number);
	return number;
}

/* Returns where the samples start, or NULL. Some data sets have the start as a date. */
static const char *read_head(const char *at, double *rate_hz)
{
	char line[HEAD_LINE_SIZE];
	bool dated = false;

	for (int i = 0; i < TITLE_LINES && head_filled_line(&at, line, sizeof line); i++) {
		*rate_hz = number_in(line);
		if (*rate_hz >= 1e9 && *rate_hz < 1e10) {
			head_filled_line(&at, line, sizeof line);
			*rate_hz = number_in(line);
			return *rate_hz >= 1 && *rate_hz <= 1000 ? at : NULL;
		}
		if (!isnan(*rate_hz))
			return dated && *rate_hz == 4 ? at : NULL;
		dated = fnmatch("2[0-9]*-*-* *:*:*[0-9]", line, 0) == 0;
	}
	return NULL;
}

static bool recognise(const char *head)
{
	double unused;

	return read_head(head, &unused);
}

static bool read_layout(struct layout *layout, struct error *err)
{
	layout_add(layout, 0, "EDA", "");
	return layout_find_samples(layout, read_head(table_head(layout->table), &layout->rate_hz),
				   1, err);
}

const struct import_format e4_format = { "Empatica E4", recognise, read_layout };
