/* The console's end of the VR link, a line at a time. */
#pragma once

#include "src/base/channel.h"
#include "tests/support/process.h"

#define HELLO "{'type':'hello','version':1}"
#define RELAX(seq) "{'type':'show','seq':" #seq ",'scene':'relax'}"
#define SPIDER(seq) "{'type':'show','seq':" #seq ",'scene':'spider','spider':{'largeness':2}}"

struct caller {
	struct channel *channel;
	int socket;
};

/* Where a host that was started with port 0 says that it listens. */
const char *host_address(struct process host);

struct caller caller_dial(const char *address);
/* Redials until the host has answered the hello and acknowledged a relax of seq 1. */
struct caller caller_link(const char *address);
void caller_close(struct caller caller);

/* Lines are written with ' for ". */
void caller_say(struct caller caller, const char *line);
/* The next line but for pings, which it also sends; "" when the host hangs up. */
const char *caller_hear(struct caller caller);
#define assert_hears(caller, part) assert_contains(caller_hear(caller), part)

/* Runs the short protocol through the real engine, and exports it. */
void run_short_session(const char *address);
/* `shown` has the host's spiders, as in "0,0,1,0,0,0". */
double share_of_steps_shown(const char *shown);
