/* Every command, in the order that help lists them. Each is defined in a file of its name. */
#pragma once

#include "src/cli/command.h"

#define COMMANDS(X)                                                                             \
	X(home)                                                                                 \
	X(demo) X(init) X(check) X(run) X(attach) X(ctl) X(screen) X(ask) X(status) X(withdraw) \
		X(replay) X(export) X(analyze) X(report) X(eda) X(score) X(wording)             \
			X(simulate_search) X(simulate_session) X(simulate_study) X(ports)       \
				X(monitor) X(emulate) X(host) X(scene)

#define DECLARE_COMMAND(name) extern const struct command name##_command __attribute__((weak));
COMMANDS(DECLARE_COMMAND)
