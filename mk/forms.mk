libspiderlab_a_SOURCES += \
	src/forms/answer_table.c \
	src/forms/answer_table.h \
	src/forms/answers.c \
	src/forms/answers.h \
	src/forms/catalogue.c \
	src/forms/columns.c \
	src/forms/columns.h \
	src/forms/forms.c \
	src/forms/forms.h \
	src/forms/instrument.c \
	src/forms/instrument.h \
	src/forms/qualtrics.c \
	src/forms/qualtrics.h \
	src/forms/rows.c \
	src/forms/rows.h \
	src/forms/score.c \
	src/forms/score.h \
	src/forms/simulated.c \
	src/forms/wording.c \
	src/forms/wording.h \
	src/record/answers_schema.h \
	ui/forms/drawing.c \
	ui/forms/filling.c \
	ui/forms/filling.h \
	ui/forms/forms.c \
	ui/forms/forms.h \
	ui/forms/screening.c \
	ui/forms/screening.h

spiderlab_SOURCES += \
	src/cli/ask.c \
	src/cli/score.c \
	src/cli/wording.c

instrumentdir = $(pkgdatadir)/instruments
dist_instrument_DATA = \
	share/instruments/experience.cfg \
	share/instruments/fsq.cfg \
	share/instruments/ipq.cfg \
	share/instruments/pq.cfg \
	share/instruments/ssq.cfg \
	share/instruments/stai20.cfg \
	share/instruments/stai6.cfg

libsupport_a_SOURCES += \
	tests/support/forms.c \
	tests/support/forms.h

SUITES += \
	tests/forms/score_test \
	tests/forms/session_test

EXTRA_DIST += \
	tests/bench/score.sh \
	tests/fuzz/answer_table \
	tests/fuzz/answer_table.c \
	tests/fuzz/instrument \
	tests/fuzz/instrument.c \
	tests/fuzz/wording \
	tests/fuzz/wording.c
