#include "src/base/memory.h"
#include "src/study/study.h"
#include "ui/commands/commands.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define LIST_COMMAND(name) &name##_command,
static const struct command *const commands[] = { COMMANDS(LIST_COMMAND) };

static bool has_first_word(const struct command *command, const char *word)
{
	size_t length = strcspn(command->name, " ");

	return strlen(word) == length && strncmp(command->name, word, length) == 0;
}

/* Lists the commands that begin with `word`, or all of them. */
static void print_overview(const char *word)
{
	puts("Usage: spiderlab [COMMAND] [OPTIONS]\n\n"
	     "An experiment console for adaptive exposure in virtual reality (VR). Without a\ncommand it opens "
	     "the study's home screen. Each command has --help.\n\nCommands:");
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (!word || has_first_word(commands[i], word))
			print_entry(commands[i]->name, 17, commands[i]->summary);
	printf("\nExample:\n  spiderlab %s\n", word ? "simulate search" : "demo");
}

static bool is_help(const char *word)
{
	return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static bool run(const struct command *command, int count, char **words, struct error *err)
{
	struct arguments args;
	bool help = false;

	if (!arguments_parse(&args, command, count, words, &help, err))
		return false;
	if (help) {
		command_print_help(command);
		return true;
	}
	if (command->run)
		return command->run(&args, err);
	struct study *study = study_open(arguments_study(&args), err);
	bool ok = study && command->run_in_study(&args, study, err);

	study_close(study);
	return ok;
}

static bool run_named(int count, char **words, struct error *err)
{
	const char *second = count > 1 ? words[1] : "";
	struct suggestion any = { .word = words[0] }, sibling = { .word = second };

	for (size_t i = 0; i < COUNT_OF(commands); i++) {
		const char *space = strchr(commands[i]->name, ' ');

		suggestion_add(&any, commands[i]->name);
		if (!has_first_word(commands[i], words[0]))
			continue;
		if (!space)
			return run(commands[i], count, words, err);
		if (strcmp(space + 1, second) == 0)
			return run(commands[i], count - 1, words + 1, err);
		suggestion_add(&sibling, space + 1);
	}
	if (!*sibling.choices)
		return reject(err, "unknown command \"%s\"; %s", words[0], suggestion_text(&any));
	if (!is_help(second))
		return reject(err, "%s needs a second word; %s", words[0],
			      suggestion_text(&sibling));
	print_overview(words[0]);
	return true;
}

static bool dispatch(int count, char **words, struct error *err)
{
	if (count > 1 && is_help(words[1]))
		print_overview(NULL);
	else if (count > 1 && strcmp(words[1], "--version") == 0)
		puts(PACKAGE_STRING);
	else if (count < 2 || words[1][0] == '-')
		return run(&home_command, count, words, err);
	else
		return run_named(count - 1, words + 1, err);
	return true;
}

int main(int argc, char **argv)
{
	struct error err = { 0 };

	/* Only the character set: files and messages keep their decimal points. */
	setlocale(LC_CTYPE, "");
	umask(077);
	gsl_set_error_handler_off();

	bool ok = dispatch(argc, argv, &err);

	if (ok && (fflush(stdout) || ferror(stdout)))
		ok = fail(&err, "cannot write to standard output: %s", strerror(errno));
	if (ok)
		return EXIT_DONE;
	print_message("%s", err.message);
	return (int)err.status;
}
