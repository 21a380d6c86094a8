libspiderlab_a_SOURCES += \
	agents/agent.c \
	agents/agent.h \
	agents/bayes.c \
	agents/belief.c \
	agents/belief.h \
	agents/kinds.h \
	agents/model.c \
	agents/model.h \
	agents/moves.c \
	agents/moves.h \
	agents/plan.c \
	agents/plan.h \
	agents/qtable.c \
	agents/qtable.h \
	agents/rl.c \
	agents/simple.c \
	src/base/numbers.h \
	src/sim/belief_search.c \
	src/sim/cohort.c \
	src/sim/cohort.h \
	src/sim/command_subject.c \
	src/sim/hunt.h \
	src/sim/participant.c \
	src/sim/participant.h \
	src/sim/profile_subject.c \
	src/sim/search.c \
	src/sim/search.h \
	src/sim/searchers.c \
	src/sim/subject.h \
	src/sim/traits.c \
	src/sim/traits.h \
	src/sim/trial.c \
	src/sim/trial.h

spiderlab_SOURCES += \
	src/cli/simulate.c \
	src/cli/simulate.h \
	src/cli/simulate_search.c \
	src/cli/simulate_session.c \
	src/cli/simulate_study.c

dist_protocol_DATA += \
	protocols/compare.cfg \
	protocols/heights.cfg \
	protocols/personal.cfg \
	protocols/verification.cfg

exampledir = $(pkgdatadir)/examples
dist_example_DATA = share/examples/agent.py share/examples/participant.py

libsupport_a_SOURCES += tests/support/agents.c tests/support/agents.h
SUITES += \
	tests/agents/agents_test \
	tests/agents/bayes_test \
	tests/agents/contract_test \
	tests/sim/participant_test \
	tests/sim/search_test \
	tests/sim/session_test \
	tests/sim/study_test
EXTRA_DIST += tests/bench/simulate.sh
