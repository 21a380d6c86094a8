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
	hw/probe.c \
	hw/probe.h \
	hw/sensor.c \
	hw/sensor.h \
	hw/spec.c \
	hw/spec.h \
	hw/drivers/bitalino.c \
	hw/drivers/bitalino.h \
	hw/drivers/framer.c \
	hw/drivers/framer.h \
	hw/drivers/shimmer.c \
	hw/drivers/shimmer.h \
	hw/drivers/text.c \
	hw/emulator/bitalino_device.c \
	hw/emulator/device.c \
	hw/emulator/device.h \
	hw/emulator/emulator.c \
	hw/emulator/emulator.h \
	hw/emulator/faults.c \
	hw/emulator/faults.h \
	hw/emulator/outlet.c \
	hw/emulator/outlet.h \
	hw/emulator/shimmer_device.c \
	ui/monitor.c \
	ui/monitor.h

spiderlab_SOURCES += \
	src/cli/emulate.c \
	src/cli/monitor.c \
	src/cli/ports.c

SUITES += \
	tests/hw/clock_fit_test \
	tests/hw/commands_test \
	tests/hw/drivers_test \
	tests/hw/sensor_test

# Without CFLAGS, so that it can be preloaded into a program with or without sanitizers.
tests/ptyshim.so: tests/hw/ptyshim.c
	@$(MKDIR_P) tests
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE $(AM_CFLAGS) -shared -fPIC -o $@ $<

check_DATA += tests/ptyshim.so
CLEANFILES += tests/ptyshim.so
EXTRA_DIST += \
	tests/hw/acqknowledge.py \
	tests/hw/ptyshim.c \
	tests/fuzz/decoders.c \
	tests/fuzz/decoders \
	tests/fuzz/sensor_spec.c \
	tests/fuzz/sensor_spec \
	tests/bench/sensors.sh

bridgedir = $(pkgdatadir)/bridges
dist_bridge_SCRIPTS = share/bridges/biopac.py
