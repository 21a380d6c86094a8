libspiderlab_a_SOURCES += \
	hw/vr/checkup.c \
	hw/vr/checkup.h \
	hw/vr/host.c \
	hw/vr/host.h \
	hw/vr/wire.h

spiderlab_SOURCES += src/cli/host.c
