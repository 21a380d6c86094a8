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
