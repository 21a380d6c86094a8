/* A study in "s", for tests of what befalls its folder. */
#pragma once

#include "tests/support/process.h"

#define FSQ_ONES "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1"

void folder_make_study(const char *options);
/* A spiderlab command in that study. The second asserts an exit status of 0. */
const char *in_study(const char *command);
const char *study_ok(const char *command);
void folder_dry_run(const char *id);
/* A complete real session, whose recording is a dry run's under that id and the order drawn. */
void folder_real_session(const char *id);
/* sheet.csv, with the answers of V1 to V`rows`. */
void folder_write_sheet(int rows);
/* One of the counts of `status --json`. */
int folder_count(const char *name);
/*
 * Runs `restore`, kills the command at one call that changes a file, and checks; at each in turn.
 */
void kill_at_each_step(const char *restore, const char *command, void (*check)(void));
