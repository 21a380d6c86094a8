/* What the files of statistical tests share. */
#pragma once

#include "src/base/statistics.h"

/* Figures that differ by less than this share of their size differ only by rounding. */
#define ROUNDING 1e-12

struct test test_new(const char *method, const char *symbol, enum tail tail, size_t n);
/* From the estimate's value and its standard error. */
void test_set_t(struct test *test, double error, double df);
/* From the statistic and both its degrees of freedom. */
void test_set_f(struct test *test, double eta_squared);
struct estimate test_standardise(const char *name, double d, double effective_n, double df);
