/* How long work tells its caller where it has got to. */
#pragma once

#include <stddef.h>

/* Zero tells nobody. The last call has `done` equal to `total`. */
struct progress {
	void (*tell)(void *context, size_t done, size_t total);
	void *context;
};

static inline void progress_tell(struct progress progress, size_t done, size_t total)
{
	if (progress.tell)
		progress.tell(progress.context, done, total);
}
