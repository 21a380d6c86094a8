/* Averages samples into blocks. Starts as all zeros. */
#pragma once

#include "src/signal/sample.h"

#include <stdbool.h>

struct blocker {
	int64_t start_ns, offset_sum_ns;
	double sum_us, last_raw;
	int count, valued; /* samples in the open block, and those of them with a conductance */
	unsigned flags;
	bool begun;
};

/* Times must not fall. True when the sample closed the block before it, which is then in *done. */
bool blocker_add(struct blocker *blocker, const struct sample *sample, struct block *done);
/* Closes the open block if its 0.1 s ended by `until_ns`. Pass NEVER_NS at the end of a file. */
bool blocker_flush(struct blocker *blocker, int64_t until_ns, struct block *done);
