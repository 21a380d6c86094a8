AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -DPKGDATADIR='"$(pkgdatadir)"' $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes \
	-Wstrict-prototypes -Wwrite-strings -Wvla $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

bin_PROGRAMS = spiderlab
noinst_LIBRARIES = libspiderlab.a
spiderlab_SOURCES =
spiderlab_LDADD = libspiderlab.a $(DEPS_LIBS) -lm
libspiderlab_a_SOURCES =

# Each test program is one source file, linked with the library and the test support.
check_LIBRARIES = libsupport.a
libsupport_a_SOURCES =
LDADD = libsupport.a libspiderlab.a $(CHECK_LIBS) $(DEPS_LIBS) -lm
SUITES =
REAL_SUITES =
check_PROGRAMS = $(SUITES) $(REAL_SUITES)
check_DATA =
TESTS = $(SUITES)
EXTRA_DIST = bootstrap README.md docs
CLEANFILES =

include mk/core.mk
include mk/agents.mk
include mk/analysis.mk
include mk/console.mk
include mk/forms.mk
include mk/scene.mk
include mk/sensors.mk
include mk/signal.mk
include mk/study.mk

# Software rendering takes every core, so the browser's test waits until the rest are done.
LAST_LOG = tests/vr/scene_test.log
$(LAST_LOG): $(filter-out $(LAST_LOG),$(TESTS:=.log))

# The uninstalled program finds its data files in a folder of links beside it.
all-local:
	@$(MKDIR_P) data
	@ln -sfr -t data $(wildcard $(srcdir)/share/*) $(srcdir)/protocols

clean-local:
	rm -rf data

# The prefix is compiled in here.
src/base/files.$(OBJEXT): Makefile

check-real: all $(REAL_SUITES)
	@if test -d "$(DATA)"; then \
		for suite in $(REAL_SUITES); do DATA="$(abspath $(DATA))" ./$$suite || exit; done; \
	else \
		echo "check-real: skipped; DATA=$(DATA) is not a folder of real recordings"; \
	fi

# Needs a build by clang with -fsanitize=fuzzer-no-link, as .ci/run makes.
FUZZ_SECONDS = 5
fuzz: all
	@for source in $(srcdir)/tests/fuzz/*.c; do \
		name=$$(basename $$source .c); echo "  FUZZ     $$name"; \
		$(MKDIR_P) fuzz/$$name; seeds=$(srcdir)/tests/fuzz/$$name; test -d $$seeds || seeds=; \
		$(COMPILE) -fsanitize=fuzzer -o fuzz/$$name.run $$source $(spiderlab_LDADD) $(LIBS) || exit; \
		SPIDERLAB_DATA=data LSAN_OPTIONS=suppressions=$(srcdir)/tests/fuzz/leaks.supp \
			fuzz/$$name.run -seed=1 -max_total_time=$(FUZZ_SECONDS) fuzz/$$name $$seeds \
			>fuzz/$$name.log 2>&1 || { tail -n 60 fuzz/$$name.log; exit 1; }; \
	done

# Each benchmark runs in an empty folder. BENCH=eda picks one.
BENCH = $(basename $(notdir $(wildcard $(srcdir)/tests/bench/*.sh)))
bench: all $(check_PROGRAMS) $(check_DATA)
	@for name in $(BENCH); do \
		echo "== $$name"; scratch=$$(mktemp -d); \
		(cd $$scratch && PATH="$(abs_builddir):$$PATH" $(abs_srcdir)/tests/bench/$$name.sh); \
		status=$$?; rm -rf $$scratch; test $$status = 0 || exit $$status; \
	done

.PHONY: bench check-real fuzz
