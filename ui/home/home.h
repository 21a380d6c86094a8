/* The study's home screen, from which everything is reached without a flag. */
#pragma once

#include "src/base/error.h"

#include <stddef.h>

/* Opens the terminal itself, since it must close it to start an engine. */
bool home_run(const char *study_folder, struct error *err);

enum welcome_choice {
	WELCOME_QUIT,
	WELCOME_STUDY,
	WELCOME_DEMO
};

/* For a `folder` that is no study. With WELCOME_STUDY it then holds one that was found or made. */
bool home_welcome(char *folder, size_t size, enum welcome_choice *choice, struct error *err);
