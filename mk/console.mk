libspiderlab_a_SOURCES += \
	ui/canvas.c \
	ui/canvas.h \
	ui/chart.c \
	ui/chart.h \
	ui/console.c \
	ui/console.h \
	ui/dialog.c \
	ui/dialog.h \
	ui/draw.c \
	ui/draw.h \
	ui/editor.c \
	ui/editor.h \
	ui/keyboard.c \
	ui/keyboard.h \
	ui/keys.c \
	ui/keys.h \
	ui/live/alerts.c \
	ui/live/audience.c \
	ui/live/audience.h \
	ui/live/bindings.c \
	ui/live/bindings.h \
	ui/live/block.c \
	ui/live/controls.c \
	ui/live/controls.h \
	ui/live/cues.c \
	ui/live/cues.h \
	ui/live/display.c \
	ui/live/display.h \
	ui/live/header.c \
	ui/live/log.c \
	ui/live/panels.h \
	ui/live/preview.c \
	ui/live/preview.h \
	ui/live/readings.c \
	ui/live/replay.c \
	ui/live/stages.c \
	ui/live/traces.c \
	ui/rect.h \
	ui/stimulus.c \
	ui/stimulus.h \
	ui/terminal.c \
	ui/terminal.h \
	ui/widgets.c \
	ui/widgets.h

libsupport_a_SOURCES += tests/ui/screen.c tests/ui/screen.h
SUITES += tests/ui/terminal_test tests/ui/toolkit_test tests/ui/live_test tests/ui/operator_test
check_PROGRAMS += tests/bench/console
EXTRA_DIST += tests/bench/console.sh
