libspiderlab_a_SOURCES += \
	src/study/attempts.c \
	src/study/attempts.h \
	src/study/create.c \
	src/study/digest.c \
	src/study/digest.h \
	src/study/exports.c \
	src/study/exports.h \
	src/study/ledger.c \
	src/study/ledger.h \
	src/study/overview.c \
	src/study/overview.h \
	src/study/overview_json.c \
	src/study/people.c \
	src/study/people.h \
	src/study/quality.c \
	src/study/quality.h \
	src/study/roster.c \
	src/study/roster.h \
	src/study/screening.c \
	src/study/screening.h \
	src/study/study.c \
	src/study/study.h \
	src/study/withdraw.c \
	src/study/withdraw.h \
	ui/home/home.c \
	ui/home/home.h \
	ui/home/actions.h \
	ui/home/devices.c \
	ui/home/export.c \
	ui/home/people.c \
	ui/home/sessions.c \
	ui/home/view.c \
	ui/home/welcome.c \
	ui/summary.c \
	ui/summary.h

spiderlab_SOURCES += \
	src/cli/init.c \
	src/cli/status.c \
	src/cli/status.h \
	src/cli/withdraw.c \
	src/cli/screen.c \
	src/cli/home.c

SUITES += \
	tests/study/commands_test \
	tests/study/home_test \
	tests/study/ledger_test \
	tests/study/quality_test \
	tests/study/release_test

EXTRA_DIST += \
	tests/bench/study.sh \
	tests/study/make-release.sh \
	tests/study/releases
