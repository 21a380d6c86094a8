libspiderlab_a_SOURCES += \
	hw/vr/link.c \
	hw/vr/link.h \
	src/base/channel.c \
	src/base/channel.h \
	src/base/child.c \
	src/base/child.h \
	src/base/clock.h \
	src/base/database.c \
	src/base/database.h \
	src/base/dots.h \
	src/base/error.c \
	src/base/error.h \
	src/base/files.c \
	src/base/files.h \
	src/base/memory.c \
	src/base/memory.h \
	src/base/net.c \
	src/base/net.h \
	src/base/numbers.h \
	src/base/rng.c \
	src/base/rng.h \
	src/base/settings.c \
	src/base/settings.h \
	src/base/text.c \
	src/base/text.h \
	src/engine/client.c \
	src/engine/client.h \
	src/engine/control.c \
	src/engine/control.h \
	src/engine/devices.c \
	src/engine/effects.c \
	src/engine/engine.c \
	src/engine/engine.h \
	src/engine/headless.c \
	src/engine/loop.c \
	src/engine/machine.c \
	src/engine/machine.h \
	src/engine/server.c \
	src/engine/server.h \
	src/engine/setup.c \
	src/engine/state.h \
	src/programs/programs.c \
	src/programs/programs.h \
	src/protocol/order.c \
	src/protocol/phases.c \
	src/protocol/protocol.c \
	src/protocol/protocol.h \
	src/protocol/schema.c \
	src/protocol/schema.h \
	src/protocol/spider.c \
	src/protocol/spider.h \
	src/protocol/stimulus.c \
	src/record/fields.c \
	src/record/fields.h \
	src/record/format.c \
	src/record/format.h \
	src/record/player.c \
	src/record/player.h \
	src/record/recorder.c \
	src/record/recorder.h \
	src/record/recording.c \
	src/record/recording.h \
	src/record/store.c \
	src/record/store.h \
	src/record/tables.c \
	src/session/display.c \
	src/session/guard.c \
	src/session/preflight.c \
	src/session/records.c \
	src/session/records.h \
	src/session/requests.c \
	src/session/scale.c \
	src/session/session.c \
	src/session/session.h \
	src/session/state.h \
	src/session/steps.c \
	src/session/timeline.c \
	src/session/view.c \
	src/session/view.h

spiderlab_SOURCES += \
	src/cli/check.c \
	src/cli/command.c \
	src/cli/command.h \
	src/cli/commands.h \
	src/cli/ctl.c \
	src/cli/main.c \
	src/cli/replay.c \
	src/cli/run.c

libsupport_a_SOURCES += \
	tests/support/fake_host.c \
	tests/support/fake_host.h \
	tests/support/lab.c \
	tests/support/lab.h \
	tests/support/process.c \
	tests/support/process.h \
	tests/support/rig.c \
	tests/support/rig.h \
	tests/support/suite.c \
	tests/support/suite.h \
	tests/support/tmux.c \
	tests/support/tmux.h

tests/support/suite.$(OBJEXT): AM_CPPFLAGS += -DBUILD_FOLDER='"$(abs_builddir)"' \
	-DSOURCE_FOLDER='"$(abs_srcdir)"'
SUITES += tests/base/text_test
SUITES += tests/protocol/manual_test
SUITES += tests/protocol/protocol_test
SUITES += tests/session/guard_test
SUITES += tests/session/safety_test
SUITES += tests/session/timeline_test
SUITES += tests/record/recording_test
SUITES += tests/engine/end_to_end_test
SUITES += tests/engine/headless_test
SUITES += tests/engine/link_test
SUITES += tests/faults/crash_test
SUITES += tests/faults/host_test
SUITES += tests/faults/machine_test
SUITES += tests/faults/sensor_test
SUITES += tests/faults/ssh_test
REAL_SUITES += tests/engine/recording_real
protocoldir = $(pkgdatadir)/protocols
dist_protocol_DATA = protocols/paper.cfg
EXTRA_DIST += tests/fixtures

tests/faultshim.so: tests/faults/faultshim.c
	@$(MKDIR_P) tests
	$(AM_V_CCLD)$(CC) -D_GNU_SOURCE $(AM_CFLAGS) -shared -fPIC -o $@ $<

check_DATA += tests/faultshim.so
CLEANFILES += tests/faultshim.so
EXTRA_DIST += tests/faults/faultshim.c
EXTRA_DIST += tests/fuzz/link.c tests/fuzz/link tests/fuzz/protocol.c tests/fuzz/protocol \
	tests/bench/session.sh tests/bench/commands.sh tests/bench/screen.py
check_PROGRAMS += tests/bench/timing
EXTRA_DIST += tests/bench/timing.sh tests/fuzz/leaks.supp
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = share/completion/spiderlab
dist_man5_MANS = share/man/spiderlab-protocol.5
dist_man1_MANS = share/man/spiderlab.1
