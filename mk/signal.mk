libspiderlab_a_SOURCES += \
	src/base/dots.h \
	src/eda/analysis.c \
	src/eda/analysis.h \
	src/eda/output.c \
	src/eda/output.h \
	src/eda/plot.c \
	src/import/acqknowledge.c \
	src/import/biosppy.c \
	src/import/e4.c \
	src/import/head.c \
	src/import/head.h \
	src/import/import.c \
	src/import/import.h \
	src/import/layout.c \
	src/import/layout.h \
	src/import/names.c \
	src/import/names.h \
	src/import/opensignals.c \
	src/import/plain.c \
	src/import/timeline.c \
	src/import/timeline.h \
	src/signal/artefact.c \
	src/signal/artefact.h \
	src/signal/blocker.c \
	src/signal/blocker.h \
	src/signal/median.c \
	src/signal/median.h \
	src/signal/rules.c \
	src/signal/rules.h \
	src/signal/sample.h \
	src/signal/scr.c \
	src/signal/scr.h \
	src/signal/trace.c \
	src/signal/trace.h \
	src/signal/tracker.c \
	src/signal/tracker.h \
	src/table/decimal.c \
	src/table/decimal.h \
	src/table/reader.c \
	src/table/reader.h \
	src/table/splitter.c \
	src/table/splitter.h \
	src/table/writer.c \
	src/table/writer.h

spiderlab_SOURCES += \
	src/cli/eda.c

SUITES += \
	tests/eda/eda_test \
	tests/import/import_test \
	tests/signal/tracker_test \
	tests/table/table_test

REAL_SUITES += \
	tests/eda/eda_real

EXTRA_DIST += \
	tests/bench/eda.sh \
	tests/fuzz/import \
	tests/fuzz/import.c \
	tests/fuzz/table \
	tests/fuzz/table.c
