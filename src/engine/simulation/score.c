#include "src/engine/simulation/score.h"

#include "agents/moves.h"
#include "agents/ratings.h"
#include "src/base/numbers.h"

#include <sys/param.h>

/* The seconds of one target, counted from the start of the block. */
struct stretch {
	int start, settled, end;
};

static struct stretch stretch_of(const struct phase *block, int target)
{
	int64_t start_ns = 0;

	for (int i = 0; i < target; i++)
		start_ns += block->targets[i].duration_ns;
	int start = (int)(start_ns / SECOND_NS);
	int end = (int)((start_ns + block->targets[target].duration_ns) / SECOND_NS);

	return (struct stretch){ start, MAX(start, end - SETTLED_S), end };
}

static struct level_score mean_squares(const struct phase *block, const double *values,
				       const double *wanted)
{
	double all = 0, settled = 0;
	int count = 0, settled_count = 0;

	for (int i = 0; i < block->target_count; i++) {
		struct stretch stretch = stretch_of(block, i);

		for (int second = stretch.start; second < stretch.end; second++) {
			double error = square(values[second] - wanted[i]);

			all += error;
			settled += second >= stretch.settled ? error : 0;
		}
		count += stretch.end - stretch.start;
		settled_count += stretch.end - stretch.settled;
	}
	return (struct level_score){ all / count, settled / settled_count };
}

struct level_score score_levels(const struct phase *block, const double *levels)
{
	double wanted[MAX_TARGETS];

	for (int i = 0; i < block->target_count; i++)
		wanted[i] = block->targets[i].level;
	return mean_squares(block, levels, wanted);
}

struct felt_score score_felt(const struct phase *block, const double *felt, const double *reachable)
{
	int seconds_over = 0;

	for (int i = 0; i < block->target_count; i++) {
		struct stretch stretch = stretch_of(block, i);

		for (int second = stretch.start; second < stretch.end; second++)
			seconds_over += felt[second] > reachable[i] + OVEREXPOSED_POINTS;
	}
	return (struct felt_score){
		mean_squares(block, felt, reachable).settled / square(SUDS_PER_LEVEL),
		seconds_over >= OVEREXPOSED_S,
	};
}

/* Gives the mean of what is felt over the settled seconds of each target. */
static bool sit_through(const struct phase *block, int64_t rest_ns, struct participant_model *model,
			struct spider spider, double *means, struct error *err)
{
	struct response response;

	if (!model->feel(model, rest_ns, &response, err))
		return false;
	model->see(model, &spider);
	for (int i = 0; i < block->target_count; i++) {
		struct stretch stretch = stretch_of(block, i);

		means[i] = 0;
		for (int second = stretch.settled + 1; second <= stretch.end; second++) {
			if (!model->feel(model, rest_ns + second * SECOND_NS, &response, err))
				return false;
			means[i] += response.felt;
		}
		means[i] /= stretch.end - stretch.settled;
	}
	return true;
}

bool score_find_reachable(const struct protocol *protocol, const struct phase *block,
			  struct participant_model *model, uint64_t seed, struct course course,
			  double *reachable, struct error *err)
{
	struct spider mildest = { 0 }, worst = states_worst(&protocol->attributes);
	double least[MAX_TARGETS] = { 0 }, most[MAX_TARGETS] = { 0 };
	int64_t rest_ns = 0;

	for (const struct phase *phase = protocol->phases; phase < block; phase++)
		rest_ns += phase->duration_ns;
	if (!model->begin(model, seed, course, err) ||
	    !sit_through(block, rest_ns, model, mildest, least, err) ||
	    !model->begin(model, seed, course, err) ||
	    !sit_through(block, rest_ns, model, worst, most, err))
		return false;
	for (int i = 0; i < block->target_count; i++)
		reachable[i] = clamp(block->targets[i].level * SUDS_PER_LEVEL,
				     fmin(least[i], most[i]), fmax(least[i], most[i]));
	return true;
}
