/* A lab's participant model, which is asked once a simulated second. */
#include "src/base/child.h"
#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/base/numbers.h"
#include "src/session/records.h"
#include "src/sim/subject.h"

/* The first answer may wait for an interpreter and its libraries to load. */
#define FIRST_PATIENCE_S 20
#define PATIENCE_S 5
#define EXAMPLE_ANSWER "{\"eda_us\":7.31,\"suds\":40}"

struct command_subject {
	struct subject subject;
	const char *stimulus;
	const struct attributes *attributes;
	struct child child;
	int patience_s;

	uint64_t seed;
	bool exposed;
	struct spider spider;
	int64_t seconds; /* answered for this person */
	struct response latest;
	double earlier_eda_us;
};

static bool blame(const struct command_subject *self, const char *what, struct error *err)
{
	return fail(err, "the participant model, at second %lld of seed %llu, %s",
		    (long long)self->seconds + 1, (unsigned long long)self->seed, what);
}

static bool command_begin(struct subject *subject, uint64_t seed, struct error *err)
{
	struct command_subject *self = (struct command_subject *)subject;

	(void)err;
	self->seed = seed;
	self->exposed = false;
	self->seconds = 0;
	/* If it has gone, the answer that does not come will tell. */
	channel_send(self->child.channel,
		     json_pack("{ss sI}", "type", "begin", "seed", (json_int_t)seed));
	return true;
}

static void command_see(struct subject *subject, const struct spider *spider)
{
	struct command_subject *self = (struct command_subject *)subject;

	self->exposed = spider != NULL;
	if (spider)
		self->spider = *spider;
}

static bool await_answer(struct command_subject *self, json_t **answer, struct error *err)
{
	int64_t deadline_ns = clock_now_ns() + self->patience_s * SECOND_NS;

	switch (channel_await(self->child.channel, deadline_ns, answer)) {
	case CHANNEL_MESSAGE:
		self->patience_s = PATIENCE_S;
		return true;
	case CHANNEL_EMPTY:
		blame(self, "gave no answer", err);
		return fail(err,
			    "%s in %d s; it must print a line for each \"second\", and flush it",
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

static bool read_answer(struct command_subject *self, const json_t *answer, struct error *err)
{
	const json_t *eda_us = json_object_get(answer, "eda_us");
	const json_t *suds = json_object_get(answer, "suds");

	if (!json_is_number(eda_us) || (suds && !json_is_null(suds) && !json_is_number(suds)))
		return blame(self, "did not answer with numbers, as in " EXAMPLE_ANSWER, err);
	/* One line too many would put every later answer a second out. */
	if (channel_has_line(self->child.channel))
		return blame(self, "printed more than one line; \"begin\" takes no answer", err);
	self->earlier_eda_us = self->seconds ? self->latest.eda_us : json_number_value(eda_us);
	self->latest.eda_us = json_number_value(eda_us);
	self->latest.suds = json_is_number(suds)
				    ? (int)lround(clamp(json_number_value(suds), 0, MAX_SUDS))
				    : NO_SUDS;
	self->seconds++;
	return true;
}

static bool ask_second(struct command_subject *self, struct error *err)
{
	json_t *answer,
		*spider = self->exposed ? spider_to_json(self->attributes, self->spider) : NULL;
	bool sent = channel_send(self->child.channel,
				 json_pack("{ss ss so*}", "type", "second", "scene",
					   spider ? self->stimulus : "relax", "spider", spider));

	if (!await_answer(self, &answer, err))
		return false;
	bool ok = read_answer(self, answer, err) &&
		  (sent || blame(self, "has stopped reading its input", err));

	json_decref(answer);
	return ok;
}

/* An answer is the value at the end of its second; a straight line joins it to the one before. */
static bool command_live(struct subject *subject, int64_t until_ns, struct response *response,
			 struct error *err)
{
	struct command_subject *self = (struct command_subject *)subject;

	while (!self->seconds || self->seconds * SECOND_NS < until_ns)
		if (!ask_second(self, err))
			return false;
	*response = self->latest;
	response->eda_us += clock_seconds(self->seconds * SECOND_NS - until_ns) *
			    (self->earlier_eda_us - self->latest.eda_us);
	return true;
}

static void command_close(struct subject *subject)
{
	child_close(&((struct command_subject *)subject)->child);
	free(subject);
}

struct subject *subject_open_command(const char *command, const char *stimulus,
				     const struct attributes *attributes, struct error *err)
{
	struct command_subject *self = xcalloc(1, sizeof *self);

	self->subject = (struct subject){ command_begin, command_see, command_live, command_close };
	self->stimulus = stimulus;
	self->attributes = attributes;
	self->patience_s = FIRST_PATIENCE_S;
	if (child_open(&self->child, command, NULL, err))
		return &self->subject;
	free(self);
	return NULL;
}
