/* Recordings of scripted sessions in the study "study", whose right results are known. */
#pragma once

#include "tests/support/process.h"
#include "tests/support/rig.h"

#define MADE_RATE_HZ 10
#define MADE_RELAX_S 30
#define MADE_SEGMENT_S 20

/* Relax (rated), rl at 3 then 7, 10 s of relax, and rules at 3 then 7, in steps of 10 s. */
void made_study(void);

/*
 * A real session of made.cfg, just started. The signal is 5 microsiemens, after 1 s of preflight.
 */
struct made *made_begin(const char *id);
struct rig *made_rig(struct made *made);
/* The slider goes to `suds` unless that is NO_SUDS; the signal glides to `eda_us`, or with NaN is
 * lost. */
void made_live(struct made *made, int seconds, double eda_us, int suds);
/* From the start to the end of the rl block, and from there to the end. */
void made_first_half(struct made *made, int low_suds, int high_suds);
void made_second_half(struct made *made, int low_suds, int high_suds);
/* A session that has not ended is left as a crash leaves it. */
void made_save(struct made *made);
void made_complete(const char *id, int low_suds, int high_suds);

/* Like run_json, but the document lasts until the test ends. */
const json_t *results_of(const char *command);
/* The first object in the list with these values, given as in "signal=scl target=3". */
const json_t *find_row(const json_t *results, const char *list, const char *values);
double number_in(const json_t *row, const char *key);
/* The opening sentences, as one text. */
const char *summary_of(const json_t *results);
/*
 * Each box holds those of the last who did not leave, and the arms share out the box before them.
 */
void assert_flow_adds_up(const json_t *results);
