/* The built-in agents. Everything outside this folder reaches them through agent_find. */
#pragma once

#include "agents/agent.h"

extern const struct agent_kind rl_agent, bayes_agent;
extern const struct agent_kind rules_agent, staircase_agent, manual_agent, fixed_agent,
	calibration_agent;
