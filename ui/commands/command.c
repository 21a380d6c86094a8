#include "ui/commands/command.h"

#include "src/base/text.h"
#include "src/session/glossary.h"

#include <assert.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define FIRST_OPTION_CODE 256

static int count_options(const struct command *command)
{
	int count = 0;

	while (count < MAX_OPTIONS && command->options[count].name)
		count++;
	return count;
}

static bool reject_option(const struct command *command, const char *word, struct error *err)
{
	struct suggestion suggestion = { .word = word + strspn(word, "-") };

	if (optopt >= FIRST_OPTION_CODE) {
		const struct command_option *option = &command->options[optopt - FIRST_OPTION_CODE];

		return option->value ? reject(err, "--%s needs a value: --%s %s", option->name,
					      option->name, option->value)
				     : reject(err, "--%s takes no value", option->name);
	}
	for (int i = 0; i < count_options(command); i++)
		suggestion_add(&suggestion, command->options[i].name);
	suggestion_add(&suggestion, "help");
	if (optopt)
		return reject(err, "unknown option -%c; options are long, and --help lists them",
			      optopt);
	return reject(err, "unknown option %s; %s", word, suggestion_text(&suggestion));
}

static bool check_operands(const struct arguments *args, struct error *err)
{
	const struct command *command = args->command;
	const char *usage = command->operands ? command->operands : "";
	int least = 0, most = 0;

	for (const char *at = usage; *at; at++)
		if (at == usage || at[-1] == ' ') {
			most++;
			least += at < strchrnul(usage, '[');
		}
	if (args->operand_count < least)
		return reject(err, "%s needs %s, as in: spiderlab %s", command->name, usage,
			      command->example);
	return args->operand_count <= most || strstr(usage, "...") ||
	       reject(err, "\"%s\" is one word too many; an example: spiderlab %s",
		      args->operands[most], command->example);
}

bool arguments_parse(struct arguments *args, const struct command *command, int count, char **words,
		     bool *help, struct error *err)
{
	struct option known[MAX_OPTIONS + 2] = { { "help", no_argument, NULL, 'h' } };

	*args = (struct arguments){ .command = command };
	for (int i = 0; i < count_options(command); i++)
		known[i + 1] = (struct option){ command->options[i].name,
						command->options[i].value != NULL, NULL,
						FIRST_OPTION_CODE + i };
	opterr = 0;
	for (int code; (code = getopt_long(count, words, "h", known, NULL)) != -1;) {
		if (code == '?')
			return reject_option(command, words[optind - 1], err);
		if (code == 'h')
			*help = true;
		else
			args->values[code - FIRST_OPTION_CODE] = optarg ? optarg : "";
	}
	args->operands = words + optind;
	args->operand_count = count - optind;
	return *help || check_operands(args, err);
}

static bool help_has(const struct command *command, const char *word)
{
	bool found = glossary_text_has(command->summary, word) ||
		     (command->details && glossary_text_has(command->details, word));

	for (int i = 0; i < count_options(command); i++)
		found |= glossary_text_has(command->options[i].name, word) ||
			 glossary_text_has(command->options[i].help, word);
	return found;
}

void print_wrapped(FILE *out, int columns, const char *lead, const char *text)
{
	int indent = text_length(lead, strlen(lead));

	for (; *text; lead = NULL) {
		size_t size = text_line_size(text, MAX(columns - indent, 1));

		/* A number keeps its percent sign. */
		if (size && strncmp(text + size, " %", 2) == 0)
			size = text_line_size(text, size - 1);
		fprintf(out, "%*s%.*s\n", lead ? 0 : indent, lead ? lead : "", (int)size, text);
		text += size + (text[size] != '\0');
	}
}

void print_entry(const char *label, int label_columns, const char *text)
{
	char lead[LINE_COLUMNS];

	TEXT_SET(lead, "  %s%*s ", label, MAX(label_columns - text_length(label, strlen(label)), 0),
		 "");
	print_wrapped(stdout, LINE_COLUMNS, lead, text);
}

static void print_words(const struct command *command)
{
	const char *heading = "\nWords:\n";

	for (const struct term *term = glossary; term->word; term++) {
		if (help_has(command, term->jargon)) {
			fputs(heading, stdout);
			heading = "";
			print_entry(term->jargon, 10, term->meaning);
		}
	}
}

void command_print_help(const struct command *command)
{
	int option_count = count_options(command);

	printf("Usage: spiderlab %s%s%s%s\n\n%s.\n", command->name, command->operands ? " " : "",
	       command->operands ? command->operands : "", option_count ? " [OPTIONS]" : "",
	       command->summary);
	if (command->details) {
		putchar('\n');
		print_wrapped(stdout, LINE_COLUMNS, "", command->details);
	}
	if (option_count)
		puts("\nOptions:");
	for (int i = 0; i < option_count; i++) {
		const struct command_option *option = &command->options[i];
		char usage[64];

		TEXT_SET(usage, "--%s %s", option->name, option->value ? option->value : "");
		print_entry(usage, 20, option->help);
	}
	print_words(command);
	printf("\nExample:\n  spiderlab %s\n", command->example);
}

const char *arguments_text(const struct arguments *args, const char *name)
{
	for (int i = 0; i < count_options(args->command); i++)
		if (strcmp(args->command->options[i].name, name) == 0)
			return args->values[i];
	return NULL;
}

bool arguments_flag(const struct arguments *args, const char *name)
{
	return arguments_text(args, name);
}

const char *arguments_study(const struct arguments *args)
{
	const char *folder = arguments_text(args, "study");

	return folder ? folder : ".";
}

bool arguments_integer(const struct arguments *args, const char *name, int64_t min, int64_t max,
		       int64_t *value, struct error *err)
{
	const char *text = arguments_text(args, name);

	return !text || (text_to_integer(text, value) && *value >= min && *value <= max) ||
	       reject(err, "--%s is \"%s\"; give a whole number from %" PRId64 " to %" PRId64, name,
		      text, min, max);
}

bool arguments_number(const struct arguments *args, const char *name, double min, double max,
		      double *value, struct error *err)
{
	const char *text = arguments_text(args, name);

	return !text || (text_to_number(text, value) && *value >= min && *value <= max) ||
	       reject(err, "--%s is \"%s\"; give a number from %g to %g", name, text, min, max);
}

bool arguments_seed(const struct arguments *args, uint64_t *seed, struct error *err)
{
	return arguments_integer(args, "seed", 0, INT32_MAX, (int64_t *)seed, err);
}

void print_json(json_t *document)
{
	assert(document);
	json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12) | JSON_ENSURE_ASCII);
	putchar('\n');
	json_decref(document);
}

void print_message(const char *format, ...)
{
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof message, format, arguments);
	va_end(arguments);
	fprintf(stderr, "spiderlab: %s\n", text_make_printable(message));
}
