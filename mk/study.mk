libspiderlab_a_SOURCES += \
	src/study/attempts.c \
	src/study/attempts.h \
	src/study/create.c \
	src/study/ledger.c \
	src/study/ledger.h \
	src/study/people.c \
	src/study/people.h \
	src/study/roster.c \
	src/study/roster.h \
	src/study/study.c \
	src/study/study.h

