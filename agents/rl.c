/*
 * The study's Q-learning agent. Thirteen updates cannot train its table, so, as in the authors'
 * code, it rehearses on remembered levels until it comes to a spider that it has not seen. Theirs
 * shows that spider at once; this one takes a single step toward it.
 */
#include "agents/kinds.h"
#include "agents/qtable.h"
#include "src/base/memory.h"

#define REHEARSAL_LIMIT 20000
#define UNSEEN (-1)
#define NO_ACTION (-1)

struct rl {
	const struct attributes *attributes;
	bool rehearse;
	struct rng rng;
	struct qtable *table;
	int16_t *levels;	       /* by state */
	double rewards[MAX_LEVEL + 1]; /* by level, for the target of the step being chosen */
	struct spider last_spider;
	int last_action;
};

static void *rl_create(const struct protocol *protocol, struct rng rng)
{
	struct rl *agent = xcalloc(1, sizeof *agent);
	int states = states_count(&protocol->attributes);

	agent->attributes = &protocol->attributes;
	agent->rehearse = protocol->rl.rehearse;
	agent->rng = rng;
	agent->table = qtable_new(agent->attributes, &protocol->rl, QTABLE_ZERO, &agent->rng);
	agent->levels = xcalloc(states, sizeof *agent->levels);
	for (int state = 0; state < states; state++)
		agent->levels[state] = UNSEEN;
	agent->last_action = NO_ACTION;
	return agent;
}

static void rl_destroy(void *state)
{
	struct rl *agent = state;

	qtable_free(agent->table);
	free(agent->levels);
	free(agent);
}

static int remembered_level(const struct rl *agent, struct spider spider)
{
	return agent->levels[states_index(agent->attributes, spider)];
}

static void learn(struct rl *agent, const struct observation *seen)
{
	int level = (int)lround(seen->level);

	agent->levels[states_index(agent->attributes, seen->spider)] = level;
	/* After a stop, the spider on show is not the one that the last action led to. */
	if (agent->last_action != NO_ACTION &&
	    spider_equal(action_apply(agent->last_spider, agent->last_action), seen->spider))
		qtable_update(agent->table, agent->last_spider, agent->last_action,
			      agent_reward(level, seen->target), seen->spider);
}

/* The first unseen spider that the policy comes to, or else the one on show. */
static struct spider rehearse(struct rl *agent, const struct observation *seen, bool *explored)
{
	struct spider here = seen->spider;

	for (int i = 0; i < REHEARSAL_LIMIT; i++) {
		int action = qtable_pick_any(agent->table, here, explored);
		bool legal = action_is_legal(agent->attributes, seen, here, action);
		struct spider there = legal ? action_apply(here, action) : here;
		int level = remembered_level(agent, there);

		if (level == UNSEEN)
			return there;
		qtable_update(agent->table, here, action, agent->rewards[level], there);
		here = there;
	}
	return seen->spider;
}

/* To an unseen spider if a shortest way begins with one, else to the best rewarded. */
static int first_step(const struct rl *agent, const struct observation *seen, struct spider goal)
{
	struct moves moves = moves_toward(agent->attributes, seen, goal);
	int best = NO_ACTION;
	double most = -INFINITY;

	for (int i = 0; i < moves.count; i++) {
		int level = remembered_level(agent, action_apply(seen->spider, moves.actions[i]));

		if (level == UNSEEN)
			return moves.actions[i];
		if (agent->rewards[level] > most) {
			most = agent->rewards[level];
			best = moves.actions[i];
		}
	}
	return best;
}

static int choose(struct rl *agent, const struct observation *seen, bool *explored)
{
	if (!agent->rehearse) {
		struct moves moves = moves_legal(agent->attributes, seen);

		return moves.count ? qtable_pick_among(agent->table, seen->spider, &moves, explored)
				   : NO_ACTION;
	}
	for (int level = 0; level <= MAX_LEVEL; level++)
		agent->rewards[level] = agent_reward(level, seen->next_target);
	return first_step(agent, seen, rehearse(agent, seen, explored));
}

static void rl_decide(void *state, const struct observation *seen, struct decision *decision)
{
	struct rl *agent = state;
	bool explored = false;

	learn(agent, seen);
	agent->last_spider = seen->spider;
	agent->last_action = choose(agent, seen, &explored);
	if (agent->last_action == NO_ACTION) {
		decision->reason = "no new spider within reach";
		return;
	}
	decision->spider = action_apply(seen->spider, agent->last_action);
	decision->explored = explored;
	if (agent->rehearse)
		decision->reason = "toward an unseen spider";
	else
		decision->reason = explored ? "a random move" : "the best known move";
}

const struct agent_kind rl_agent = {
	.name = "rl",
	.create = rl_create,
	.destroy = rl_destroy,
	.decide = rl_decide,
};
