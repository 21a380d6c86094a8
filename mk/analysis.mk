libspiderlab_a_SOURCES += \
	src/analysis/intervals.c src/analysis/intervals.h \
	src/analysis/progress.h src/analysis/source.h \
	src/analysis/stats.c src/analysis/stats.h \
	src/export/export.h \
	src/report/report.h
