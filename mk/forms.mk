libspiderlab_a_SOURCES += \
	src/forms/answer_table.h \
	src/forms/answers.c \
	src/forms/answers.h \
	src/forms/catalogue.c \
	src/forms/forms.c \
	src/forms/forms.h \
	src/forms/instrument.c \
	src/forms/instrument.h \
	src/forms/rows.c \
	src/forms/rows.h \
	src/forms/score.c \
	src/forms/score.h \
	src/forms/simulated.c \
	ui/forms.h

instrumentdir = $(pkgdatadir)/instruments
dist_instrument_DATA = \
	share/instruments/experience.cfg \
	share/instruments/fsq.cfg \
	share/instruments/ipq.cfg \
	share/instruments/pq.cfg \
	share/instruments/ssq.cfg \
	share/instruments/stai20.cfg \
	share/instruments/stai6.cfg
