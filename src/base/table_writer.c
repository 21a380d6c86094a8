#include "src/base/table_writer.h"

#include "src/base/memory.h"
#include "src/base/text.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#define SHORT_CELL 64

static const double tens[] = { 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9 };

struct table_writer table_writer_csv(FILE *file)
{
	return (struct table_writer){ .file = file, .separator = ',', .missing = "" };
}

struct table_writer table_writer_tsv(FILE *file)
{
	return (struct table_writer){ .file = file, .separator = '\t', .missing = "n/a" };
}

static void flush(struct table_writer *writer)
{
	fwrite_unlocked(writer->held, 1, writer->held_size, writer->file);
	writer->held_size = 0;
}

static void put_byte(struct table_writer *writer, char byte)
{
	if (writer->held_size == sizeof writer->held)
		flush(writer);
	writer->held[writer->held_size++] = byte;
}

/* Returns the place for a cell of up to SHORT_CELL bytes. */
static char *begin_cell(struct table_writer *writer)
{
	if (writer->held_size + 1 + SHORT_CELL > sizeof writer->held)
		flush(writer);
	if (writer->row_begun)
		writer->held[writer->held_size++] = writer->separator;
	writer->row_begun = true;
	return writer->held + writer->held_size;
}

void table_write_cells(struct table_writer *writer, const char *cells, size_t size)
{
	char *place = begin_cell(writer);

	if (size <= SHORT_CELL) {
		memcpy(place, cells, size);
		writer->held_size += size;
	} else {
		flush(writer);
		fwrite_unlocked(cells, 1, size, writer->file);
	}
}

static void write_cell(struct table_writer *writer, const char *text)
{
	table_write_cells(writer, text, strlen(text));
}

static bool is_formula(const char *text)
{
	const char *first = text + strspn(text, " \t\r\n");
	double number;

	return *first && strchr("=+-@", *first) && !text_to_number(text, &number);
}

static bool needs_care(const char *text)
{
	for (const char *at = text; *at; at++)
		if (*at < ' ' || *at > '~' || *at == '"' || *at == ',' || *at == ';')
			return true;
	return strchr(" =+-@", *text);
}

static void write_careful_text(struct table_writer *writer, const char *text)
{
	bool csv = writer->separator == ',';
	char *safe = xstrdup(text);
	/* Where the semicolon is the separator, a spreadsheet would start a formula after one. */
	bool quoted = strpbrk(text, csv ? "\",;\r\n" : "\"") != NULL;

	write_cell(writer, quoted ? "\"" : "");
	if (is_formula(text))
		put_byte(writer, '\'');
	for (char *rest = safe, *line; (line = strsep(&rest, csv ? "\n" : ""));) {
		for (const char *at = text_make_printable(line); *at; at++) {
			if (*at == '"')
				put_byte(writer, '"');
			put_byte(writer, *at);
		}
		if (rest)
			put_byte(writer, '\n');
	}
	if (quoted)
		put_byte(writer, '"');
	free(safe);
}

void table_write_text(struct table_writer *writer, const char *text)
{
	if (!text || !*text)
		write_cell(writer, writer->missing);
	else if (needs_care(text))
		write_careful_text(writer, text);
	else
		write_cell(writer, text);
}

/* Fills the `count` places before `end`, and returns what is left of the number. */
static uint64_t put_last_digits(char *end, int count, uint64_t number)
{
	static const char pairs[] = "00010203040506070809101112131415161718192021222324"
				    "25262728293031323334353637383940414243444546474849"
				    "50515253545556575859606162636465666768697071727374"
				    "75767778798081828384858687888990919293949596979899";

	for (; count >= 2; count -= 2, number /= 100)
		memcpy(end -= 2, &pairs[2 * (number % 100)], 2);
	if (!count)
		return number;
	end[-1] = (char)('0' + number % 10);
	return number / 10;
}

/* Writes `units` / 10^decimals. */
static void write_scaled(struct table_writer *writer, int64_t units, int decimals)
{
	uint64_t size = units < 0 ? -(uint64_t)units : (uint64_t)units;
	char *start = begin_cell(writer);
	int whole_digits = 1;

	for (uint64_t limit = 10 * (uint64_t)tens[decimals]; size >= limit; limit *= 10)
		whole_digits++;
	char *point = start + (units < 0) + whole_digits, *end = point + 1 + decimals;

	*start = '-'; /* a digit takes its place if there is no sign */
	*point = '.';
	put_last_digits(point, whole_digits, put_last_digits(end, decimals, size));
	while (end[-1] == '0')
		end--;
	writer->held_size += (size_t)(end - start) - (end[-1] == '.');
}

static bool fits_scaled(double number, int decimals)
{
	return fabs(number) * tens[decimals] < 0x1p53;
}

static void write_shortest(struct table_writer *writer, double number)
{
	char text[32];
	int digits = 15;

	if (!isfinite(number)) {
		write_cell(writer, writer->missing);
		return;
	}
	do
		TEXT_SET(text, "%.*g", digits, number);
	while (digits++ < 17 && strtod(text, NULL) != number);
	write_cell(writer, text);
}

void table_write_number(struct table_writer *writer, double number, int decimals)
{
	assert(decimals >= 0 && decimals < (int)COUNT_OF(tens));
	if (fits_scaled(number, decimals))
		write_scaled(writer, llrint(number * tens[decimals]), decimals);
	else
		write_shortest(writer, number);
}

void table_write_exact(struct table_writer *writer, double number)
{
	/* Counts and numbers that arrived as text have few decimals. */
	for (int decimals = 0; decimals <= 9 && fits_scaled(number, decimals); decimals += 3) {
		int64_t units = llrint(number * tens[decimals]);

		if ((double)units / tens[decimals] == number) {
			write_scaled(writer, units, decimals);
			return;
		}
	}
	write_shortest(writer, number);
}

void table_write_integer(struct table_writer *writer, int64_t integer)
{
	write_scaled(writer, integer, 0);
}

void table_end_row(struct table_writer *writer)
{
	put_byte(writer, '\n');
	flush(writer);
	writer->row_begun = false;
}
