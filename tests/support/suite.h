/* What every test program shares. Each test runs in its own process and its own empty folder. */
#pragma once

#include "src/base/clock.h"
#include "src/base/error.h"

#include <check.h>

/* Names the tests of this file: TEST_SUITE("ledger", first_test, second_test) */
#define TEST_SUITE(name, ...)                                 \
	int main(void)                                        \
	{                                                     \
		const TTest *tests[] = { __VA_ARGS__, NULL }; \
		return suite_run(name, tests);                \
	}
int suite_run(const char *name, const TTest *const *tests);

#define PATIENCE_NS (60 * SECOND_NS)

/* Polls the condition, and fails the test if it does not come to hold. */
#define wait_until(condition)                                                              \
	do {                                                                               \
		int64_t give_up_ns = clock_now_ns() + PATIENCE_NS;                         \
		while (!(condition))                                                       \
			ck_assert_msg(wait_a_moment(give_up_ns), "never: %s", #condition); \
	} while (0)
bool wait_a_moment(int64_t give_up_ns);

/* For calls that fill a `struct error err` in scope. */
#define assert_ok(call) ck_assert_msg(call, "%s: %s", #call, err.message)
#define assert_contains(text, part)                                                         \
	do {                                                                                \
		const char *whole_text = (text), *wanted = (part);                          \
		ck_assert_msg(strstr(whole_text, wanted), "no \"%s\" in:\n%.3000s", wanted, \
			      whole_text);                                                  \
	} while (0)

/* The strings that the test support returns last until the test ends; do not free them. */
const char *format(const char *template, ...) PRINTF_LIKE(1);
char *keep(char *allocated);
const char *build_path(const char *relative);
const char *source_path(const char *relative);
/* Under the folder that `make check-real DATA=...` names. */
const char *real_data_path(const char *relative);
const char *read_file(const char *path);
void write_file(const char *path, const char *text);
