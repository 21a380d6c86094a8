/* Plays the sensor, the VR host, and an operator who resumes whenever the session allows it. */
#include "src/sim/trial.h"

#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "src/session/session.h"

#include <sys/param.h>

#define SENSOR_RATE_HZ ((double)SECOND_NS / BLOCK_NS)
#define OPERATOR_PATIENCE_NS (300 * SECOND_NS)

struct trial {
	const struct protocol *protocol;
	struct subject *subject;
	struct session *session;
	const struct status *status;
	int64_t now_ns, waited_ns;
	struct show show;
	int acknowledged, suds, changes;
	double *levels; /* for each second of the block */
	int seconds;
};

static const struct phase *block_of(const struct protocol *part)
{
	return &part->phases[part->phase_count - 1];
}

static bool has_rules(const struct protocol *protocol)
{
	for (size_t i = 0; i < COUNT_OF(protocol->rules); i++)
		if (!spider_equal(protocol->rules[i], (struct spider){ 0 }))
			return true;
	return false;
}

bool trial_shorten(struct protocol *part, const struct protocol *whole, const char *agent,
		   struct error *err)
{
	if (!whole->block_count)
		return reject(err, "%s has no block to simulate; add a %s phase with targets",
			      whole->file->path, whole->stimulus);
	if (strcmp(agent, "rules") == 0 && !has_rules(whole))
		return reject(err,
			      "%s has no table of rules; add one, or leave rules out of --agents",
			      whole->file->path);
	*part = *whole;
	part->phase_count = 0;
	do
		part->phases[part->phase_count++].forms_after.count = 0;
	while (block_of(part)->kind != PHASE_BLOCK);
	part->forms_before.count = part->forms_after.count = 0;
	part->block_count = part->condition_count = 1;
	part->conditions[0] = (struct condition){ .name = agent };
	return true;
}

static bool is_in_block(const struct trial *trial)
{
	return trial->status->phase == trial->protocol->phase_count - 1;
}

static void on_show(void *context, const struct show *show)
{
	struct trial *trial = context;

	trial->changes += is_in_block(trial) && show->exposing && trial->show.exposing &&
			  !spider_equal(show->spider, trial->show.spider);
	trial->show = *show;
	trial->subject->see(trial->subject, show->exposing ? &show->spider : NULL);
}

/* An invalid second counts at the last valid level, which is also what the stop rule reads. */
static void on_second(void *context, const struct second *second)
{
	struct trial *trial = context;
	int64_t index = (trial->status->phase_elapsed_ns - 1) / SECOND_NS;

	if (second->exposing && is_in_block(trial) && index < trial->seconds)
		trial->levels[index] = trial->status->level;
}

static bool tell(struct trial *trial, enum input_kind kind, int64_t value, struct error *refusal)
{
	return session_apply(trial->session, trial->now_ns,
			     &(struct input){ .kind = kind, .value = value }, refusal);
}

static void play_host(struct trial *trial, int suds, struct error *why)
{
	if (trial->acknowledged != trial->show.seq) {
		trial->acknowledged = trial->show.seq;
		trial->suds = NO_SUDS;
		tell(trial, INPUT_SHOWN, trial->show.seq, why);
	}
	if (trial->show.suds && suds != trial->suds) {
		trial->suds = suds;
		tell(trial, INPUT_SLIDER, suds, why);
	}
}

/* False when there is nothing more to wait for. */
static bool play_operator(struct trial *trial, struct error *why)
{
	enum session_state state = trial->status->state;

	if (state == STATE_RUNNING)
		return true;
	if (trial->status->cause == CAUSE_BASELINE)
		return fail(why, "%s", trial->status->message);
	if (state != STATE_PREFLIGHT && state != STATE_PAUSED)
		return false;
	trial->waited_ns += BLOCK_NS;
	return tell(trial, state == STATE_PAUSED ? INPUT_RESUME : INPUT_START, 0, why) ||
	       trial->waited_ns < OPERATOR_PATIENCE_NS;
}

static bool play(struct trial *trial, struct error *why)
{
	struct input sample = { .kind = INPUT_BLOCK, .block.count = 1 };
	struct response response;

	tell(trial, INPUT_HOST_UP, 0, why);
	tell(trial, INPUT_CHECKED, CHECK_DISK, why);
	do {
		/* The first sample starts the session, so the person's time is the protocol's. */
		if (!trial->subject->live(trial->subject, trial->now_ns, &response, why))
			return false;
		sample.block.time_ns = trial->now_ns += BLOCK_NS;
		sample.block.eda_us = response.eda_us;
		session_apply(trial->session, trial->now_ns, &sample, why);
		session_advance(trial->session, trial->now_ns);
		play_host(trial, response.suds, why);
	} while (play_operator(trial, why));
	return true;
}

static void score(const struct trial *trial, struct trial_result *result)
{
	const struct phase *block = block_of(trial->protocol);
	double all = 0, settled = 0;
	int second = 0, settled_count = 0;
	int64_t end_ns = 0;

	for (int i = 0; i < block->target_count; i++) {
		end_ns += block->targets[i].duration_ns;
		for (int64_t end = end_ns / SECOND_NS; second < end; second++) {
			double error = square(trial->levels[second] - block->targets[i].level);
			bool late = end - second <= SETTLED_S;

			all += error;
			settled += late ? error : 0;
			settled_count += late;
		}
	}
	result->mse_block = all / trial->seconds;
	result->mse_settled = settled / settled_count;
	result->changes = trial->changes;
}

bool trial_run(const struct protocol *part, struct subject *subject, uint64_t seed,
	       struct trial_result *result, struct error *why)
{
	struct session_plan plan = { part, { .count = 1 }, seed, true, SENSOR_RATE_HZ };
	struct trial trial = { .protocol = part,
			       .subject = subject,
			       .seconds = (int)(block_of(part)->duration_ns / SECOND_NS) };
	struct effects effects = { .context = &trial, .show = on_show, .second = on_second };

	trial.levels = xcalloc(MAX(trial.seconds, 1), sizeof *trial.levels);
	for (int i = 0; i < trial.seconds; i++)
		trial.levels[i] = part->stop.level;
	trial.session = session_new(&plan, &effects);
	trial.status = session_status(trial.session);

	bool ok = subject->begin(subject, seed, why) && play(&trial, why);

	*result = (struct trial_result){ .mse_block = NAN, .mse_settled = NAN };
	result->exposed = is_in_block(&trial) || trial.status->state == STATE_STOPPED;
	result->stopped = result->exposed && trial.status->state != STATE_DONE;
	if (result->exposed)
		score(&trial, result);
	session_free(trial.session);
	free(trial.levels);
	return ok;
}
