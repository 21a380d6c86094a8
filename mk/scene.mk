libspiderlab_a_SOURCES += \
	hw/vr/checkup.c \
	hw/vr/checkup.h \
	hw/vr/host.c \
	hw/vr/host.h \
	hw/vr/wire.h \
	ui/host.c \
	ui/host.h

spiderlab_SOURCES += \
	src/cli/host.c \
	src/cli/hosting.c \
	src/cli/hosting.h \
	src/cli/scene.c

src/cli/scene.$(OBJEXT): AM_CPPFLAGS += -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
src/cli/scene.$(OBJEXT): Makefile

if WITH_SCENE
pkglibexec_PROGRAMS = spiderlab-scene
spiderlab_scene_SOURCES = \
	src/cli/command.c \
	src/cli/scene_server.c \
	src/scene/scene.c \
	src/scene/scene.h \
	src/scene/site.c \
	src/scene/site.h
spiderlab_scene_CPPFLAGS = $(AM_CPPFLAGS) $(WEBSOCKETS_CFLAGS)
spiderlab_scene_LDADD = $(spiderlab_LDADD) $(WEBSOCKETS_LIBS)
endif

scenedir = $(pkgdatadir)/scene
dist_scene_DATA = \
	share/scene/ambience.js \
	share/scene/anatomy.js \
	share/scene/controls.js \
	share/scene/craft.js \
	share/scene/display.js \
	share/scene/gait.js \
	share/scene/index.html \
	share/scene/lake.js \
	share/scene/landscape.js \
	share/scene/link.js \
	share/scene/main.js \
	share/scene/panel.js \
	share/scene/room.js \
	share/scene/spider.js \
	share/scene/style.css

unitydir = $(pkgdatadir)/unity
dist_unity_DATA = share/unity/SpiderHost.cs share/unity/SpiderLink.cs

libsupport_a_SOURCES += \
	tests/vr/browser.c \
	tests/vr/browser.h \
	tests/vr/caller.c \
	tests/vr/caller.h

SUITES += tests/vr/checkup_test tests/vr/host_test
if WITH_SCENE
SUITES += tests/vr/scene_test
endif
EXTRA_DIST += tests/vr/Player.cs tests/vr/headset.js tests/vr/spider.js

check_DATA += tests/vr/Player.exe
CLEANFILES += tests/vr/Player.exe
tests/vr/Player.exe: $(srcdir)/tests/vr/Player.cs $(srcdir)/share/unity/SpiderLink.cs
	@$(MKDIR_P) tests/vr
	$(AM_V_GEN)mcs -warnaserror -r:System.Runtime.Serialization -r:System.Xml.Linq -out:$@ $^

dist_man7_MANS = share/man/spiderlab-vr.7
