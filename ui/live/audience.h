/* tmux answers a status query with nobody attached, so inside it we also ask who is there. */
#pragma once

#include "src/base/child.h"

struct audience {
	struct child asker;
	bool present;
	int64_t asked_ns;
	bool waiting;
};

/* Outside tmux, or unless `wanted`, someone is always taken to be present. */
void audience_open(struct audience *audience, bool wanted);
void audience_close(struct audience *audience);
/* Never waits: it gives the latest answer, and asks again when that is old. */
bool audience_is_present(struct audience *audience, int64_t now_ns);
