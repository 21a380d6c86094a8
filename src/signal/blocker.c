#include "src/signal/blocker.h"

static int64_t block_start_ns(int64_t time_ns)
{
	int64_t into_ns = time_ns % BLOCK_NS;

	return time_ns - into_ns - (into_ns < 0 ? BLOCK_NS : 0);
}

bool blocker_flush(struct blocker *blocker, int64_t until_ns, struct block *done)
{
	if (!blocker->count || until_ns < blocker->start_ns + BLOCK_NS)
		return false;
	*done = (struct block){
		.time_ns = blocker->start_ns + blocker->offset_sum_ns / blocker->count,
		.eda_us = blocker->valued ? blocker->sum_us / blocker->valued : NAN,
		.count = blocker->count,
		.flags = blocker->flags,
	};
	blocker->count = 0;
	return true;
}

bool blocker_add(struct blocker *blocker, const struct sample *sample, struct block *done)
{
	bool closed = blocker_flush(blocker, sample->time_ns, done);

	if (!blocker->count)
		*blocker = (struct blocker){
			.start_ns = block_start_ns(sample->time_ns),
			.last_raw = blocker->begun ? blocker->last_raw : NAN,
			.flags = BLOCK_UNCHANGED,
			.begun = true,
		};
	blocker->count++;
	blocker->offset_sum_ns += sample->time_ns - blocker->start_ns;
	if (isfinite(sample->eda_us)) {
		blocker->sum_us += sample->eda_us;
		blocker->valued++;
	}
	blocker->flags |= sample->flags;
	if (sample->raw != blocker->last_raw)
		blocker->flags &= ~BLOCK_UNCHANGED;
	blocker->last_raw = sample->raw;
	return closed;
}
