/* A lab's own agents: programs that are told each window's level and answer with a wish. */
#pragma once

#include "src/base/child.h"
#include "src/session/session.h"

struct programs {
	const struct protocol *protocol;
	uint64_t seed;
	struct child children[MAX_CONDITIONS]; /* by condition; unopened for a built-in agent */
	struct child *asked;		       /* whose answer is awaited */
	int64_t deadline_ns;		       /* in real time, for a clock that waits for it */
	int step, phase, take;		       /* of the last question */
};

/* Starts them all now, so that none is still loading when its block comes. */
bool programs_open(struct programs *programs, const struct protocol *protocol, uint64_t seed,
		   const char *folder, struct error *err);
void programs_close(struct programs *programs);

void programs_ask(struct programs *programs, const struct condition *condition,
		  const struct step *step, const struct observation *seen);

enum program_answer {
	PROGRAM_SILENT,
	PROGRAM_WISHES,
	PROGRAM_FAULTY
};

/*
 * Looks for the answer to a question about step `step`; with `wait`, until its deadline. `text`,
 * of DETAIL_SIZE, gets the wish as digits or says what is wrong.
 */
enum program_answer programs_receive(struct programs *programs, int step, bool wait, char *text);
