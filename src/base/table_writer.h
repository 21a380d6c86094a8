/*
 * CSV and TSV, a cell at a time. A row is held back until it ends, and write errors stay on the
 * FILE: check ferror and fclose at the end. One thread at a time may use the FILE.
 *
 *	struct table_writer csv = table_writer_csv(file);
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct table_writer {
	FILE *file;
	char separator;
	const char *missing;
	bool row_begun;
	size_t held_size;
	char held[256]; /* of this row */
};

/* Commas; missing is empty. */
struct table_writer table_writer_csv(FILE *file);
/* Tabs; missing is "n/a", as BIDS has it. */
struct table_writer table_writer_tsv(FILE *file);

/*
 * NULL and "" are missing. Text that a spreadsheet would run as a formula gets a ' before it; a
 * number such as "-3" does not. Controls and bad UTF-8 become '?', and in TSV tabs and line ends
 * become spaces.
 */
void table_write_text(struct table_writer *writer, const char *text);
/* Rounded to 0..9 `decimals`, without trailing zeros. NaN and infinities are missing. */
void table_write_number(struct table_writer *writer, double number, int decimals);
/* With as many digits as it takes to read the same double back. */
void table_write_exact(struct table_writer *writer, double number);
void table_write_integer(struct table_writer *writer, int64_t integer);
/* Cells that a writer of the same kind has written before, without the end of their row. */
void table_write_cells(struct table_writer *writer, const char *cells, size_t size);
void table_end_row(struct table_writer *writer);
