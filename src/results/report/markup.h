/* Writes HTML and SVG, so that whatever a user typed stays text. */
#pragma once

#include "src/base/error.h"

#include <stdarg.h>
#include <stdio.h>

/*
 * Like fprintf, with only %s, %d, %g, %.0f to %.2f, and %x for a byte's two digits. The template is
 * markup, and every %s is text. With a NULL `out`, markup_write does nothing.
 */
void markup_write(FILE *out, const char *markup, ...) PRINTF_LIKE(2);
void markup_write_list(FILE *out, const char *markup, va_list *values);
