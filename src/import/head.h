/* The lines of text that stand above a recording's table. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define HEAD_LINE_SIZE 512

/* Copies the line at *at, without the quotes and padding a spreadsheet adds, and moves past it. */
bool head_line(const char **at, char *line, size_t size);
/* The same, passing over empty lines. */
bool head_filled_line(const char **at, char *line, size_t size);
/* The start of the first line that holds `text` in any letter case, among the first few hundred. */
const char *head_find(const char *head, const char *text);
/* The first number in `text`, with either decimal mark, or NaN. *rest, if given, follows it. */
double head_number(const char *text, const char **rest);
