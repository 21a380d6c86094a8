libspiderlab_a_SOURCES += \
	src/import/import.h \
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
