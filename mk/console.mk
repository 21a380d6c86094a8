libspiderlab_a_SOURCES += \
	ui/canvas.c \
	ui/canvas.h \
	ui/chart.c \
	ui/chart.h \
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
	ui/rect.h \
	ui/stimulus.c \
	ui/stimulus.h \
	ui/terminal.c \
	ui/terminal.h \
	ui/widgets.c \
	ui/widgets.h
