#include "src/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *err, enum exit_status status, const char *format, ...)
{
	struct error raised = { .status = status };
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raised.message, sizeof raised.message, format, arguments);
	va_end(arguments);
	*err = raised;
}
