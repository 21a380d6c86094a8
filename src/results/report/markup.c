#include "src/results/report/markup.h"

#include "src/base/memory.h"
#include "src/base/text.h"

#include <assert.h>
#include <math.h>

static void write_escaped(FILE *out, const char *text)
{
	static const char *const entities[UINT8_MAX + 1] = {
		['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;",
	};
	char *safe = text_make_printable(xstrdup(text));

	for (const uint8_t *at = (uint8_t *)safe; *at; at++)
		if (entities[*at])
			fputs(entities[*at], out);
		else
			putc_unlocked(*at, out);
	free(safe);
}

/* Coordinates are most of a report, and printf would take most of its time over them. */
static void write_fixed(FILE *out, double number, int decimals)
{
	static const double scales[] = { 1, 10, 100 };
	long long units = llround(number * scales[decimals]);
	char backwards[24];
	int count = 0;

	if (units < 0)
		putc_unlocked('-', out);
	for (; units || count <= decimals; units /= 10)
		backwards[count++] = (char)('0' + llabs(units % 10));
	while (count > 0) {
		if (count == decimals)
			putc_unlocked('.', out);
		putc_unlocked(backwards[--count], out);
	}
}

/* Returns the conversion's last character. */
static const char *write_value(FILE *out, const char *conversion, va_list *values)
{
	switch (*conversion) {
	case 's':
		write_escaped(out, va_arg(*values, const char *));
		return conversion;
	case 'd':
		write_fixed(out, va_arg(*values, int), 0);
		return conversion;
	case 'x':
		fprintf(out, "%02X", va_arg(*values, int));
		return conversion;
	case 'g':
		fprintf(out, "%g", va_arg(*values, double));
		return conversion;
	case '.':
		assert(conversion[1] <= '2' && conversion[2] == 'f');
		write_fixed(out, va_arg(*values, double), conversion[1] - '0');
		return conversion + 2;
	default:
		assert(*conversion == '%');
		putc('%', out);
		return conversion;
	}
}

void markup_write_list(FILE *out, const char *markup, va_list *values)
{
	for (const char *at = markup; *at; at++)
		if (*at == '%')
			at = write_value(out, at + 1, values);
		else
			putc_unlocked(*at, out);
}

void markup_write(FILE *out, const char *markup, ...)
{
	va_list values;

	if (!out)
		return;
	va_start(values, markup);
	markup_write_list(out, markup, &values);
	va_end(values);
}
