/* Shell commands, with the built spiderlab first on the PATH. */
#pragma once

#include "tests/support/suite.h"

#include <jansson.h>
#include <sys/types.h>

struct result {
	int status; /* 128 + the signal, if one ended it */
	const char *out, *err;
};

struct process {
	pid_t pid;
	const char *out_path, *err_path;
};

/* The command replaces the shell, so `pid` is its own. It is killed if the test ends first. */
struct process process_start(const char *command);
struct result process_wait(struct process process);
struct result process_kill(struct process process, int signal);
/* Waits for the first whole line of its standard output, and returns it without the line end. */
const char *process_first_line(struct process process);

struct result run(const char *command);
/* These assert an exit status of 0, and return the standard output. */
const char *run_ok(const char *command);
json_t *run_json(const char *command);
/* Asserts the exit status, and that standard error holds `message`. */
void run_fails(const char *command, int status, const char *message);

/* A loopback port that was free a moment ago. */
int free_port(void);
