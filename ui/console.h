/* The operator's screen, for a running session or for a recording. */
#pragma once

#include "ui/terminal.h"

/*
 * Attaches to the study's session and sees it through the questionnaires to its summary. True when
 * the session was complete or the operator left it running. Otherwise it fails, with
 * EXIT_ENDED_EARLY for any other outcome and EXIT_FAILED if the engine vanished.
 */
bool console_run(struct terminal *terminal, const char *study_folder, struct error *err);
bool console_replay(struct terminal *terminal, const char *recording_path, struct error *err);
