/* A lab's participant model, which is asked once a simulated second. */
#include "src/base/child.h"
#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "src/engine/simulation/participant_model.h"
#include "src/session/status.h"

/* The first answer may wait for an interpreter and its libraries to load. */
#define FIRST_PATIENCE_S 20
#define PATIENCE_S 5
#define MAX_HEART_BPM 300
#define EXAMPLE_ANSWER "{\"eda_us\":7.31,\"suds\":40}"

struct command_model {
	struct participant_model model;
	const char *stimulus;
	const struct attributes *attributes;
	struct child child;
	int patience_s;
	bool told_felt, withheld_felt, takes_probes;

	uint64_t seed;
	bool exposed, invited;
	struct spider spider;
	int64_t seconds; /* answered for this participant */
	struct response latest;
	double earlier_eda_us;
	int suds;   /* of this second, until it has been taken */
	bool rated; /* it counts even if the slider stands there already */
};

static bool blame(const struct command_model *self, const char *what, struct error *err)
{
	return fail(err, "the participant model, at second %lld of seed %llu, %s",
		    (long long)self->seconds + 1, (unsigned long long)self->seed, what);
}

static bool command_begin(struct participant_model *model, uint64_t seed, struct course course,
			  struct error *err)
{
	struct command_model *self = (struct command_model *)model;
	json_t *message = json_pack("{ss sI}", "type", "begin", "seed", (json_int_t)seed);

	(void)err;
	self->seed = seed;
	self->exposed = self->invited = false;
	self->seconds = 0;
	if (course.earlier_visits)
		json_object_set_new(message, "earlier_visits", json_integer(course.earlier_visits));
	if (course.earlier_visits && course.fear_factor)
		json_object_set_new(message, "fear_factor", json_real(course.fear_factor));
	/* If it has gone, the answer that does not come will tell. */
	channel_send(self->child.channel, message);
	return true;
}

static void command_see(struct participant_model *model, const struct spider *spider)
{
	struct command_model *self = (struct command_model *)model;

	self->exposed = spider != NULL;
	if (spider)
		self->spider = *spider;
}

static void command_invite(struct participant_model *model)
{
	((struct command_model *)model)->invited = true;
}

static bool await_answer(struct command_model *self, json_t **answer, struct error *err)
{
	int64_t deadline_ns = clock_now_ns() + self->patience_s * SECOND_NS;

	switch (channel_await(self->child.channel, deadline_ns, answer)) {
	case CHANNEL_MESSAGE:
		self->patience_s = PATIENCE_S;
		return true;
	case CHANNEL_EMPTY:
		blame(self, "gave no answer", err);
		return fail(err, "%s in %d s; it must print a line for each question, and flush it",
			    err->message, self->patience_s);
	case CHANNEL_CLOSED:
		return blame(self, "ended; run its command alone to see why", err);
	default:
		return blame(self,
			     "printed a line that is not a JSON object like " EXAMPLE_ANSWER
			     "; send other output to standard error",
			     err);
	}
}

/* A key that is missing or null gives NaN. False if it holds anything but a number. */
static bool read_optional(const json_t *answer, const char *key, double most, double *number)
{
	const json_t *value = json_object_get(answer, key);

	*number = json_is_number(value) ? clamp(json_number_value(value), 0, most) : NAN;
	return !value || json_is_null(value) || json_is_number(value);
}

static bool read_slider(struct command_model *self, const json_t *rated, double suds,
			struct error *err)
{
	if (rated && !json_is_null(rated) && !json_is_boolean(rated))
		return blame(self, "gave a \"rated\" that is neither true nor false", err);
	if (json_is_true(rated) && isnan(suds))
		return blame(self, "said \"rated\":true, but gave no \"suds\"", err);
	self->suds = isnan(suds) || json_is_false(rated) ? NO_SUDS : (int)lround(suds);
	self->rated = json_is_true(rated);
	return true;
}

static bool read_answer(struct command_model *self, const json_t *answer, struct error *err)
{
	const json_t *eda_us = json_object_get(answer, "eda_us");
	double suds;

	if (!json_is_number(eda_us) || !read_optional(answer, "suds", MAX_SUDS, &suds) ||
	    !read_optional(answer, "felt", MAX_SUDS, &self->latest.felt) ||
	    !read_optional(answer, "heart_bpm", MAX_HEART_BPM, &self->latest.heart_bpm))
		return blame(self, "did not answer with numbers, as in " EXAMPLE_ANSWER, err);
	/* One line too many would put every later answer a second out. */
	if (channel_has_line(self->child.channel))
		return blame(self, "printed more than one line; \"begin\" takes no answer", err);
	self->told_felt |= !isnan(self->latest.felt);
	self->withheld_felt |= self->exposed && isnan(self->latest.felt);
	if (self->told_felt && self->withheld_felt)
		return blame(
			self,
			"has left out \"felt\"; give it for every second of a spider, or never",
			err);
	if (!read_slider(self, json_object_get(answer, "rated"), suds, err))
		return false;
	self->latest.only_changes = !json_object_get(answer, "rated");
	self->takes_probes |= json_is_true(json_object_get(answer, "probes"));
	self->earlier_eda_us = self->seconds ? self->latest.eda_us : json_number_value(eda_us);
	self->latest.eda_us = json_number_value(eda_us);
	self->seconds++;
	return true;
}

static bool ask_second(struct command_model *self, struct error *err)
{
	json_t *answer,
		*spider = self->exposed ? spider_to_json(self->attributes, self->spider) : NULL;
	bool sent = channel_send(self->child.channel,
				 json_pack("{ss ss so* so*}", "type", "second", "scene",
					   spider ? self->stimulus : "relax", "spider", spider,
					   "ask", self->invited ? json_true() : NULL));

	self->invited = false;
	if (!await_answer(self, &answer, err))
		return false;
	bool ok = read_answer(self, answer, err) &&
		  (sent || blame(self, "has stopped reading its input", err));

	json_decref(answer);
	return ok;
}

/* An answer is the value at the end of its second; a straight line joins it to the one before. */
static bool command_live(struct participant_model *model, int64_t until_ns,
			 struct response *response, struct error *err)
{
	struct command_model *self = (struct command_model *)model;

	while (!self->seconds || self->seconds * SECOND_NS < until_ns)
		if (!ask_second(self, err))
			return false;
	*response = self->latest;
	response->eda_us += clock_seconds(self->seconds * SECOND_NS - until_ns) *
			    (self->earlier_eda_us - self->latest.eda_us);
	return true;
}

static int command_rate(struct participant_model *model, int shown)
{
	struct command_model *self = (struct command_model *)model;
	int suds = self->rated || self->suds != shown ? self->suds : NO_SUDS;

	self->suds = NO_SUDS;
	return suds;
}

static bool command_probe(struct participant_model *model, struct spider spider, double *felt,
			  struct error *err)
{
	struct command_model *self = (struct command_model *)model;
	json_t *answer;

	if (!self->takes_probes)
		return reject(
			err,
			"the oracle must ask the participant model what other spiders would do, "
			"and it has not said \"probes\":true; add probes to it, or leave oracle out of --agents");
	channel_send(self->child.channel, json_pack("{ss so}", "type", "probe", "spider",
						    spider_to_json(self->attributes, spider)));
	if (!await_answer(self, &answer, err))
		return false;
	read_optional(answer, "felt", MAX_SUDS, felt);
	json_decref(answer);
	return !isnan(*felt) || blame(self, "did not answer a probe as in {\"felt\":40}", err);
}

static void command_close(struct participant_model *model)
{
	child_close(&((struct command_model *)model)->child);
	free(model);
}

struct participant_model *command_model_open(const char *command, const char *stimulus,
					     const struct attributes *attributes, struct error *err)
{
	struct command_model *self = xcalloc(1, sizeof *self);

	self->model = (struct participant_model){ command_begin, command_see,  command_invite,
						  command_live,	 command_live, command_rate,
						  command_probe, command_close };
	self->stimulus = stimulus;
	self->attributes = attributes;
	self->patience_s = FIRST_PATIENCE_S;
	if (child_open(&self->child, command, NULL, err))
		return &self->model;
	free(self);
	return NULL;
}
