/* Says in plain words what is wrong with the text of a settings file. Only settings.c uses it. */
#pragma once

#include "src/base/error.h"

/* Refuses what libconfig would misread in silence, or take too long over. */
bool syntax_check_traps(const char *path, const char *text, struct error *err);
/*
 * Blanks leading zeros and spare commas in a text that has passed syntax_check_traps. libconfig 1.5
 * reads 060 as sixty and refuses such commas, while 1.7 reads it as octal and takes them.
 */
void syntax_make_portable(char *text);
/* Refuses two texts in a list with no comma between them, which would be joined, or two commas. */
bool syntax_check_commas(const char *path, const char *text, struct error *err);
/* Names the cause of libconfig's complaint about that line. Always false. */
bool syntax_explain(const char *path, const char *text, int line, const char *complaint,
		    struct error *err);
