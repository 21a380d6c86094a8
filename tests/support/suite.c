#include "tests/support/suite.h"

#include "src/base/files.h"
#include "src/base/memory.h"

#include <gsl/gsl_errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define TEST_TIMEOUT_S 300

static ARRAY(char *) kept;
static char scratch[] = "/tmp/spiderlab-test-XXXXXX";

char *keep(char *allocated)
{
	ARRAY_PUSH(kept, allocated);
	return allocated;
}

const char *format(const char *template, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, template);
	int length = vasprintf(&text, template, arguments);
	va_end(arguments);
	if (length < 0)
		abort();
	return keep(text);
}

const char *build_path(const char *relative)
{
	return format("%s/%s", BUILD_FOLDER, relative);
}

const char *source_path(const char *relative)
{
	return format("%s/%s", SOURCE_FOLDER, relative);
}

const char *real_data_path(const char *relative)
{
	ck_assert_msg(getenv("DATA"), "run this through make check-real DATA=FOLDER");
	return format("%s/%s", getenv("DATA"), relative);
}

const char *read_file(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = NULL;

	ck_assert_msg(file, "cannot open %s", path);
	bool empty = getdelim(&text, &(size_t){ 0 }, '\0', file) < 0;

	fclose(file);
	keep(text);
	return empty ? "" : text;
}

void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

bool wait_a_moment(int64_t give_up_ns)
{
	usleep(10000);
	return clock_now_ns() < give_up_ns;
}

static void enter_empty_folder(void)
{
	char *folder = keep(xasprintf("%s/XXXXXX", scratch));

	ck_assert(mkdtemp(folder) && chdir(folder) == 0);
	setenv("SPIDERLAB_WORDING", format("%s.wording", folder), true);
}

/* Under nohup or in the background these are ignored, and every program would inherit that. */
static void restore_signals(void)
{
	signal(SIGHUP, SIG_DFL);
	signal(SIGINT, SIG_DFL);
	signal(SIGQUIT, SIG_DFL);
}

int suite_run(const char *name, const TTest *const *tests)
{
	Suite *suite = suite_create(name);
	struct error err;

	if (!mkdtemp(scratch))
		return EXIT_FAILURE;
	gsl_set_error_handler_off();
	setenv("SPIDERLAB_DATA", build_path("data"), true);
	setenv("PATH", format("%s:%s", BUILD_FOLDER, getenv("PATH")), true);
	setenv("LC_ALL", "C.UTF-8", true);
	unsetenv("TMUX");

	/* A case for each test, so that CK_RUN_CASE can pick one. */
	for (; *tests; tests++) {
		TCase *one = tcase_create((*tests)->name);

		tcase_set_timeout(one, TEST_TIMEOUT_S);
		tcase_add_checked_fixture(one, enter_empty_folder, NULL);
		tcase_add_checked_fixture(one, restore_signals, NULL);
		tcase_add_test(one, *tests);
		suite_add_tcase(suite, one);
	}
	SRunner *runner = srunner_create(suite);

	srunner_run_all(runner, CK_ENV);
	int failed = srunner_ntests_failed(runner);

	srunner_free(runner);
	return folder_remove(scratch, &err) && !failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
