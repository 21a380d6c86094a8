/* A sensor's live trace, rate and quality, for fitting the electrodes. */
#pragma once

#include "src/signal/tracker.h"
#include "ui/terminal.h"

/*
 * Runs until the operator leaves or `duration_ns` (which may be NEVER_NS) has passed, and then
 * frees the port. It fails only if the sensor cannot be opened.
 */
bool monitor_run(struct terminal *terminal, const char *spec, const struct signal_rules *rules,
		 int64_t duration_ns, struct error *err);
