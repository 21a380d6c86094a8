AC_INIT([spiderlab], [0.3.1])
AC_CONFIG_SRCDIR([ui/commands/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([DEPS], [ncursesw libserialport libconfig sqlite3 jansson gsl libmd zlib])
AC_SEARCH_LIBS([csv_init], [csv], [], [AC_MSG_ERROR([libcsv is missing; install libcsv-dev])])
PKG_CHECK_MODULES([CHECK], [check >= 0.13], [], [AC_MSG_WARN([Check is missing: make check needs it])])

AC_ARG_WITH([scene],
	[AS_HELP_STRING([--without-scene], [leave out the browser VR app and libwebsockets])])
AS_IF([test "$with_scene" != no],
	[PKG_CHECK_MODULES([WEBSOCKETS], [libwebsockets], [with_scene=yes],
		[AS_IF([test "$with_scene" = yes], [AC_MSG_ERROR([$WEBSOCKETS_PKG_ERRORS])])])])
AM_CONDITIONAL([WITH_SCENE], [test "$with_scene" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings fail the build])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
