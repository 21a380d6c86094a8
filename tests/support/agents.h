/* Drives one agent as a session would, without the session. */
#pragma once

#include "agents/agent.h"
#include "tests/support/suite.h"

struct driver {
	struct protocol *protocol;
	const struct agent_kind *kind;
	void *state;
	struct observation seen; /* a test may set the spider, the wish and the barred ones */
};

/* `settings` are added to a protocol with the paper's first two phases. */
struct driver driver_open(const char *agent, const char *settings, uint64_t seed);
void driver_close(struct driver *driver);
/* One step at a steady level. The spider that is decided on goes on show. */
struct decision driver_step(struct driver *driver, double level, int target);

struct spider driver_spider(const struct driver *driver, const char *digits);
const char *driver_digits(const struct driver *driver);
