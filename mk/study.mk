libspiderlab_a_SOURCES += \
	src/study/attempts.c \
	src/study/attempts.h \
	src/study/create.c \
	src/study/exports.c \
	src/study/exports.h \
	src/study/ledger.c \
	src/study/ledger.h \
	src/study/people.c \
	src/study/people.h \
	src/study/quality.h \
	src/study/roster.c \
	src/study/roster.h \
	src/study/study.c \
	src/study/study.h \
	src/study/withdraw.c \
	src/study/withdraw.h


spiderlab_SOURCES += \
	src/cli/init.c
