libspiderlab_a_SOURCES += \
	agents/agent.c \
	agents/agent.h \
	agents/bayes.c \
	agents/kinds.h \
	agents/moves.c \
	agents/moves.h \
	agents/qtable.c \
	agents/qtable.h \
	agents/rl.c \
	agents/simple.c \
	src/sim/participant.c \
	src/sim/participant.h \
	src/sim/traits.c \
	src/sim/traits.h
