/* Time is a count of nanoseconds on one monotonic clock. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <time.h>

#define MILLISECOND_NS INT64_C(1000000)
#define SECOND_NS INT64_C(1000000000)
#define NEVER_NS INT64_MAX

static inline int64_t clock_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static inline double clock_seconds(int64_t ns)
{
	return (double)ns / SECOND_NS;
}

static inline int64_t clock_ns(double seconds)
{
	return llround(seconds * SECOND_NS);
}

static inline struct timespec clock_timespec(int64_t ns)
{
	return (struct timespec){ ns / SECOND_NS, ns % SECOND_NS };
}
