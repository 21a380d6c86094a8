/* The five searchers of Mahmoudi-Nejad, Guzdial and Boulanger 2021, as the paper describes them. */
#include "src/sim/hunt.h"

#define POPULATION 10
#define PAIRS 2
#define MUTATION_CHANCE 0.1

static double fitness(struct hunt *hunt, struct spider spider)
{
	return hunt->rewards[hunt_present(hunt, spider)];
}

void search_at_random(struct hunt *hunt)
{
	struct spider here = hunt->start;

	for (int i = 0; i < HUNT_ITERATIONS && !hunt->found; i++) {
		struct moves moves = hunt_moves(hunt, here);

		here = action_apply(here, moves_draw(&moves, &hunt->rng));
		hunt_present(hunt, here);
	}
}

/* The fittest come first, and the older of two that are equal. */
struct population {
	int count;
	struct member {
		struct spider spider;
		double fitness;
	} members[POPULATION + 1];
};

static void admit(struct population *population, struct hunt *hunt, struct spider spider)
{
	struct member member = { spider, fitness(hunt, spider) };
	int place = population->count;

	for (int i = 0; i < population->count; i++)
		if (spider_equal(population->members[i].spider, spider))
			return;
	for (; place > 0 && population->members[place - 1].fitness < member.fitness; place--)
		population->members[place] = population->members[place - 1];
	population->members[place] = member;
	population->count += population->count < POPULATION;
}

static struct population neighbours(struct hunt *hunt, struct spider spider)
{
	struct moves moves = hunt_moves(hunt, spider);
	struct population population = { 0 };

	for (int i = 0; i < moves.count; i++)
		admit(&population, hunt, action_apply(spider, moves.actions[i]));
	return population;
}

/* It gives up where no neighbour is better, which is what the published accuracies show. */
void search_greedily(struct hunt *hunt)
{
	struct spider here = hunt->start;

	for (int i = 0; i < HUNT_ITERATIONS && !hunt->found; i++) {
		struct member best = neighbours(hunt, here).members[0];

		if (best.fitness <= fitness(hunt, here))
			return;
		here = best.spider;
	}
}

/* A roulette wheel. Fitness can be as low as -1, so each slice is one more. */
static struct spider draw_parent(const struct population *population, struct rng *rng)
{
	double total = 0;
	int drawn = 0;

	for (int i = 0; i < population->count; i++)
		total += population->members[i].fitness + 1;
	double left = total * rng_uniform(rng);

	while (drawn < population->count - 1 &&
	       (left -= population->members[drawn].fitness + 1) >= 0)
		drawn++;
	return population->members[drawn].spider;
}

static struct spider breed(struct hunt *hunt, struct spider head, struct spider tail)
{
	const struct attributes *attributes = hunt->attributes;

	memcpy(tail.values, head.values, attributes->count / 2);
	if (rng_uniform(&hunt->rng) < MUTATION_CHANCE) {
		int gene = rng_below(&hunt->rng, attributes->count);

		tail.values[gene] = rng_below(&hunt->rng, attributes->items[gene].value_count);
	}
	return tail;
}

void search_genetically(struct hunt *hunt)
{
	struct population population = neighbours(hunt, hunt->start);

	if (population.count == POPULATION)
		population.count--;
	admit(&population, hunt, hunt->start);
	for (int i = 0; i < HUNT_ITERATIONS && !hunt->found; i++) {
		struct population parents = population;

		for (int pair = 0; pair < PAIRS; pair++) {
			struct spider mother = draw_parent(&parents, &hunt->rng);
			struct spider father = draw_parent(&parents, &hunt->rng);

			admit(&population, hunt, breed(hunt, mother, father));
			admit(&population, hunt, breed(hunt, father, mother));
		}
	}
}

/* The paper gives only epsilon; the other two are from the code of the authors' later study. */
static void search_by_table(struct hunt *hunt, enum qtable_start start)
{
	static const struct rl_settings settings = { .epsilon = 0.05,
						     .learning_rate = 0.8,
						     .discount = 0.8 };
	struct qtable *table = qtable_new(hunt->attributes, &settings, start, &hunt->rng);
	struct spider here = hunt->start;
	bool explored;

	for (int i = 0; i < HUNT_ITERATIONS && !hunt->found; i++) {
		struct moves moves = hunt_moves(hunt, here);
		int state = states_index(hunt->attributes, here);
		int action = qtable_pick_among(table, state, &moves, &explored);
		struct spider there = action_apply(here, action);

		qtable_update(table, state, action, fitness(hunt, there),
			      states_index(hunt->attributes, there));
		here = there;
	}
	qtable_free(table);
}

void search_by_zero_table(struct hunt *hunt)
{
	search_by_table(hunt, QTABLE_ZERO);
}

void search_by_random_table(struct hunt *hunt)
{
	search_by_table(hunt, QTABLE_RANDOM);
}
