/* Arithmetic that libm lacks. */
#pragma once

#include <math.h>

static inline double square(double x)
{
	return x * x;
}

/* NaN stays NaN. */
static inline double clamp(double x, double low, double high)
{
	return x < low ? low : x > high ? high : x;
}
