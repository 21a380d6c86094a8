/* Each command declares its operands, options and help beside its handler. */
#pragma once

#include "src/base/error.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_OPTIONS 16

struct command_option {
	const char *name;
	const char *value; /* as help shows it, such as "DIR"; NULL for a flag */
	const char *help;
};

#define OPTION_STUDY                                                             \
	{                                                                        \
		"study", "DIR", "the study folder (default: the current folder)" \
	}
#define OPTION_JSON                                     \
	{                                               \
		"json", NULL, "print one JSON document" \
	}
#define OPTION_UNBLIND                                                     \
	{                                                                  \
		"unblind", NULL, "go on in a blinded study, which logs it" \
	}

struct study;

struct arguments {
	const struct command *command;
	char **operands;
	int operand_count;
	const char *values[MAX_OPTIONS];
};

struct command {
	const char *name; /* one word, or two as in "simulate search" */
	/* As help shows them, such as "ID". Those from a [ on are optional, and ... allows any
	 * number. */
	const char *operands;
	const char *summary; /* one line, for the list of commands */
	const char *details; /* further lines of help, or NULL */
	struct command_option options[MAX_OPTIONS];
	const char *example; /* without the program's name */
	/* On false, main prints the error and exits with its status. */
	bool (*run)(const struct arguments *args, struct error *err);
	/* In its place, for a command that needs the study open. */
	bool (*run_in_study)(const struct arguments *args, struct study *study, struct error *err);
};

/* `words[0]` is the command's last word. Sets *help when --help was given. */
bool arguments_parse(struct arguments *args, const struct command *command, int count, char **words,
		     bool *help, struct error *err);
void command_print_help(const struct command *command);

/* NULL when the option was not given. */
const char *arguments_text(const struct arguments *args, const char *name);
bool arguments_flag(const struct arguments *args, const char *name);
const char *arguments_study(const struct arguments *args);
/* These leave *value alone when the option was not given. */
bool arguments_integer(const struct arguments *args, const char *name, int64_t min, int64_t max,
		       int64_t *value, struct error *err);
bool arguments_number(const struct arguments *args, const char *name, double min, double max,
		      double *value, struct error *err);
bool arguments_seed(const struct arguments *args, uint64_t *seed, struct error *err);

/* To standard output; takes the reference. */
void print_json(json_t *document);
#define LINE_COLUMNS 80
/* Breaks at spaces and line ends. `lead` begins the first line, and the rest are indented to it. */
void print_wrapped(FILE *out, int columns, const char *lead, const char *text);
/* A line of a list, whose text wraps beside its label. */
void print_entry(const char *label, int label_columns, const char *text);
/* One line to standard error, made safe for the terminal. */
void print_message(const char *format, ...) PRINTF_LIKE(1);
