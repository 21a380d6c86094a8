libspiderlab_a_SOURCES += \
	hw/amplifier.c \
	hw/amplifier.h \
	hw/clock_fit.c \
	hw/clock_fit.h \
	hw/driver.c \
	hw/driver.h \
	hw/port.c \
	hw/port.h \
	hw/ports.c \
	hw/ports.h \
	hw/sensor.c \
	hw/sensor.h \
	hw/spec.c \
	hw/spec.h \
	hw/drivers/text.c

spiderlab_SOURCES +=

libsupport_a_SOURCES +=

SUITES +=

# Without CFLAGS, so that it can be preloaded into a program with or without sanitizers.
tests/ptyshim.so: tests/hw/ptyshim.c
	@$(MKDIR_P) tests
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE $(AM_CFLAGS) -shared -fPIC -o $@ $<

check_DATA += tests/ptyshim.so
CLEANFILES += tests/ptyshim.so
EXTRA_DIST += \
	tests/hw/ptyshim.c

