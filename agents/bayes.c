/* A Kalman filter on lagged attributes, which takes the neighbour expected nearest the target. */
#include "agents/kinds.h"
#include "agents/moves.h"
#include "src/base/memory.h"

#define TERMS (MAX_ATTRIBUTES + 1)
#define OFFSET MAX_ATTRIBUTES
#define RISE_S 12.0
#define NOISE_VARIANCE 1.0
#define DRIFT_VARIANCE 0.003

struct bayes {
	const struct attributes *attributes;
	double lagged[TERMS], mean[TERMS], covariance[TERMS][TERMS];
};

static void *bayes_create(const struct protocol *protocol, struct rng rng)
{
	struct bayes *agent = xcalloc(1, sizeof *agent);
	const struct attributes *attributes = agent->attributes = &protocol->attributes;
	double total = 1e-9;

	(void)rng;
	for (int i = 0; i < attributes->count; i++)
		total += attributes->items[i].weight_mean * (attributes->items[i].value_count - 1);
	for (int i = 0; i < attributes->count; i++)
		agent->mean[i] = MAX_LEVEL * attributes->items[i].weight_mean / total;
	for (int i = 0; i < attributes->count; i++)
		for (int j = 0; j < attributes->count; j++)
			agent->covariance[i][j] =
				agent->mean[i] * agent->mean[j] * (i == j ? 0.4 : 0.2);
	agent->lagged[OFFSET] = 1;
	agent->covariance[OFFSET][OFFSET] = 4;
	return agent;
}

static void bayes_watch(void *state, double level, const struct spider *shown)
{
	struct bayes *agent = state;
	double gain[TERMS] = { 0 }, variance = NOISE_VARIANCE, surprise = level;

	for (int i = 0; i < MAX_ATTRIBUTES; i++)
		agent->lagged[i] += ((shown ? shown->values[i] : 0) - agent->lagged[i]) / RISE_S;
	agent->covariance[OFFSET][OFFSET] += DRIFT_VARIANCE;
	if (isnan(level))
		return;
	for (int i = 0; i < TERMS; i++) {
		for (int j = 0; j < TERMS; j++)
			gain[i] += agent->covariance[i][j] * agent->lagged[j];
		variance += gain[i] * agent->lagged[i];
		surprise -= agent->mean[i] * agent->lagged[i];
	}
	for (int i = 0; i < TERMS; i++) {
		agent->mean[i] += gain[i] * surprise / variance;
		for (int j = 0; j < TERMS; j++)
			agent->covariance[i][j] -= gain[i] * gain[j] / variance;
	}
}

static double miss(const struct bayes *agent, struct spider spider, int target)
{
	double level = agent->mean[OFFSET];

	for (int i = 0; i < MAX_ATTRIBUTES; i++)
		level += agent->mean[i] * spider.values[i];
	return fabs(level - target);
}

static void bayes_decide(void *state, const struct observation *seen, struct decision *decision)
{
	const struct bayes *agent = state;
	struct moves moves = moves_legal(agent->attributes, seen);

	decision->reason = "no change is better";
	for (int i = 0; i < moves.count; i++) {
		struct spider next = action_apply(seen->spider, moves.actions[i]);

		if (miss(agent, next, seen->next_target) <
		    miss(agent, decision->spider, seen->next_target)) {
			decision->spider = next;
			decision->reason = "expected nearest the target";
		}
	}
	for (int i = 0; i < agent->attributes->count; i++) {
		int range = agent->attributes->items[i].value_count - 1;

		decision->fear[i] = range * agent->mean[i];
		decision->fear_sd[i] = range * sqrt(agent->covariance[i][i]);
	}
}

const struct agent_kind bayes_agent = {
	.name = "bayes",
	.create = bayes_create,
	.destroy = free,
	.watch = bayes_watch,
	.decide = bayes_decide,
};
