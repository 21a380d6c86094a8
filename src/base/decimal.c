#include "src/base/decimal.h"

#include "src/base/memory.h"
#include "src/base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define MOST_DIGITS 19 /* that 64 bits hold */

/* Those that a double holds exactly. */
static const double tens[] = { 1e0,  1e1,  1e2,	 1e3,  1e4,  1e5,  1e6,	 1e7,
			       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
			       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22 };

static inline const char *read_digits(const char *at, uint64_t *digits)
{
	uint64_t number = *digits;

#pragma GCC unroll 4
	for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') < 10; at++)
		number = number * 10 + digit;
	*digits = number;
	return at;
}

/*
 * Where both terms are exact, the quotient is rounded once (Clinger 1990). Longer digits are
 * divided in two parts, and this is false if the error of the small part could tip the rounding.
 */
static bool divide(uint64_t digits, double divisor, double *quotient)
{
	if (digits < UINT64_C(1) << DBL_MANT_DIG) {
		*quotient = (double)digits / divisor;
		return true;
	}

	const uint64_t low_span = UINT64_C(1) << (64 - DBL_MANT_DIG);
	uint64_t high_digits = digits / low_span;
	double high = (double)high_digits * (double)low_span, rough = high / divisor;
	double rest = (fma(-rough, divisor, high) + (double)(digits % low_span)) / divisor;

	*quotient = rough + rest * (1 - 4 * DBL_EPSILON);
	return *quotient == rough + rest * (1 + 4 * DBL_EPSILON);
}

/* Such as "e-01". Anything else, longer exponents too, is left unread. */
static const char *read_exponent(const char *at, long *exponent)
{
	if (*at != 'e' && *at != 'E')
		return at;

	uint64_t size = 0;
	const char *start = at + 1 + (at[1] == '-' || at[1] == '+');
	const char *end = read_digits(start, &size);

	if (end == start || end - start > 3)
		return at;
	*exponent = at[1] == '-' ? -(long)size : (long)size;
	return end;
}

/*
 * As pandas and NumPy write: to the bit as strtod reads it, but faster. The digits have been read.
 */
static bool finish_plain(const char *text, const char *point, const char *end, uint64_t digits,
			 double *number)
{
	const char *start = text + (*text == '-');
	long decimals = end > point ? end - point - 1 : 0, count = point - start + decimals;
	long exponent = 0;

	if (!count || *read_exponent(end, &exponent))
		return false;
	for (const char *at = start; count > MOST_DIGITS && (*at == '0' || at == point); at++)
		count -= *at == '0';

	size_t places = (size_t)(decimals - exponent);

	return count <= MOST_DIGITS && places < COUNT_OF(tens) &&
	       divide(digits, start > text ? -tens[places] : tens[places], number);
}

/* Such as 1,234 and 12,345,678 for a comma; `length` leaves out any decimals. */
static bool is_grouped(const char *text, size_t length, char mark)
{
	const char *end = text + length, *at = text + (*text == '-' || *text == '+');
	size_t lead = strspn(at, DIGITS);

	if (*at == '0' || lead < 1 || lead > 3 || at + lead >= end)
		return false;
	for (at += lead; at < end; at += 4)
		if (*at != mark || strspn(at + 1, DIGITS) != 3)
			return false;
	return true;
}

static bool parse_with_mark(const char *cell, char decimal, double *number)
{
	char plain[128], group = decimal == '.' ? ',' : '.';
	size_t whole = strchrnul(cell, decimal) - cell, length = 0;
	bool grouped = is_grouped(cell, whole, group);

	if (strlen(cell) >= sizeof plain || strchr(cell + (grouped ? whole : 0), group))
		return false;
	for (; *cell; cell++)
		if (*cell != group)
			plain[length++] = *cell == decimal ? '.' : *cell;
	plain[length] = '\0';
	return text_to_number(plain, number);
}

unsigned decimal_evidence(const char *cell)
{
	double unused;
	bool point = parse_with_mark(cell, '.', &unused),
	     comma = parse_with_mark(cell, ',', &unused);

	return point == comma ? 0 : point ? DECIMAL_POINT : DECIMAL_COMMA;
}

static bool is_missing(const char *cell)
{
	static const char *const words[] = { "", "NA", "N/A", "#N/A", "NaN", "-NaN", "null" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (strcasecmp(cell, words[i]) == 0)
			return true;
	return false;
}

static enum decimal_result parse_any(const char *cell, unsigned marks, double *number)
{
	double by_comma;
	bool point = parse_with_mark(cell, '.', number),
	     comma = parse_with_mark(cell, ',', &by_comma);

	if (!point && !comma)
		return is_missing(cell) ? DECIMAL_MISSING : DECIMAL_TEXT;
	if (point && comma && *number != by_comma) {
		/* 1.234 is in doubt only among decimal commas, and 1,234 anywhere else. */
		if (!strchr(cell, ','))
			return marks == DECIMAL_COMMA ? DECIMAL_AMBIGUOUS : DECIMAL_NUMBER;
		if (!marks || marks & DECIMAL_POINT)
			return DECIMAL_AMBIGUOUS;
	}
	if (comma)
		*number = by_comma;
	return DECIMAL_NUMBER;
}

__attribute__((noinline)) static enum decimal_result parse_long(const char *cell, unsigned marks,
								double *number, const char *point,
								const char *end, uint64_t digits)
{
	if (finish_plain(cell, point, end, digits, number) ||
	    (marks != DECIMAL_COMMA && text_to_number(cell, number)))
		return DECIMAL_NUMBER;

	enum decimal_result result = parse_any(cell, marks, number);

	if (result != DECIMAL_NUMBER)
		*number = NAN;
	return result;
}

enum decimal_result decimal_parse(const char *cell, unsigned marks, double *number)
{
	uint64_t digits = 0;
	const char *start = cell + (*cell == '-'), *point = read_digits(start, &digits),
		   *end = point;

	if (*point == (marks == DECIMAL_COMMA ? ',' : '.'))
		end = read_digits(point + 1, &digits);
	if (*end || point == start || end - start > DBL_DIG)
		return parse_long(cell, marks, number, point, end, digits);

	/* Nearly every cell: both terms are exact, so the quotient is rounded once. */
	double size = (double)(int64_t)digits / tens[end - point - (end > point)];

	/* No branch, since the sign of an ECG cannot be predicted. */
	*number = size * (double)(1 - 2 * (start - cell));
	return DECIMAL_NUMBER;
}
