libspiderlab_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h \
	src/analysis/clusters.c \
	src/analysis/cohort.c src/analysis/cohort.h \
	src/analysis/dossier.c src/analysis/dossier.h \
	src/analysis/findings.c src/analysis/findings.h \
	src/analysis/intervals.c src/analysis/intervals.h \
	src/analysis/kmeans.c src/analysis/kmeans.h \
	src/analysis/progress.h \
	src/analysis/read_study.c \
	src/analysis/read_tables.c \
	src/analysis/reduce.c src/analysis/reduce.h \
	src/analysis/reduce_forms.c \
	src/analysis/replies.c \
	src/analysis/signals.c \
	src/analysis/source.h \
	src/analysis/stats.c src/analysis/stats.h \
	src/export/bids.c \
	src/export/columns.c \
	src/export/csv.c \
	src/export/draft.c src/export/draft.h \
	src/export/export.c src/export/export.h \
	src/export/job.h \
	src/export/output.c src/export/output.h \
	src/export/phenotype.c src/export/phenotype.h \
	src/export/physio.c src/export/physio.h \
	src/report/courses.c \
	src/report/figures.c \
	src/report/layouts.c src/report/layouts.h \
	src/report/methods.c \
	src/report/page.c src/report/page.h \
	src/report/participants.c \
	src/report/plot.c src/report/plot.h \
	src/report/report.c src/report/report.h \
	src/report/session.c src/report/session.h \
	src/report/sheets.c src/report/sheets.h

spiderlab_SOURCES += \
	src/cli/analyze.c \
	src/cli/export.c \
	src/cli/report.c \
	src/cli/source_options.c src/cli/source_options.h

libsupport_a_SOURCES += tests/analysis/made.c tests/analysis/made.h
SUITES += \
	tests/analysis/analyze_test \
	tests/analysis/stats_test \
	tests/export/export_test \
	tests/report/report_test
REAL_SUITES += tests/analysis/published_real
EXTRA_DIST += tests/bench/analysis.sh tests/fuzz/study_tables tests/fuzz/study_tables.c

reportdir = $(pkgdatadir)/report
dist_report_DATA = share/report/report.css
