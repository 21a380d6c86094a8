#include "agents/agent.h"

#include "agents/kinds.h"
#include "src/base/memory.h"

static const struct agent_kind *const kinds[] = {
	&rl_agent,     &rules_agent, &bayes_agent,	 &staircase_agent,
	&manual_agent, &fixed_agent, &calibration_agent,
};

const struct agent_kind *agent_find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (strcmp(kinds[i]->name, name) == 0)
			return kinds[i];
	return NULL;
}

static double bell(int level, int target)
{
	double deviation = (level - target) / 5.0;

	return exp(-0.5 * deviation * deviation);
}

/* The study's reward: a bell around the target, scaled so that the farther end gives -1. */
double agent_reward(int level, int target)
{
	double least = bell(2 * target > MAX_LEVEL ? 0 : MAX_LEVEL, target);

	return (2 * bell(level, target) - least - 1) / (1 - least);
}
