/* The built-in participants of one profile. */
#include "src/base/memory.h"
#include "src/engine/simulation/participant.h"
#include "src/engine/simulation/participant_model.h"

struct profile_model {
	struct participant_model model;
	const char *profile;
	const struct attributes *attributes;
	struct simulated_participant *participant;
};

static struct simulated_participant *participant_of(struct participant_model *model)
{
	return ((struct profile_model *)model)->participant;
}

static bool profile_begin(struct participant_model *model, uint64_t seed, struct course course,
			  struct error *err)
{
	struct profile_model *self = (struct profile_model *)model;

	participant_free(self->participant);
	self->participant = participant_new(self->profile, self->attributes, seed, err);
	if (self->participant)
		participant_come_back(self->participant, course);
	return self->participant;
}

static void profile_see(struct participant_model *model, const struct spider *spider)
{
	participant_see(participant_of(model), spider);
}

static void profile_invite(struct participant_model *model)
{
	participant_invite(participant_of(model));
}

static bool profile_live(struct participant_model *model, int64_t until_ns,
			 struct response *response, struct error *err)
{
	(void)err;
	response->eda_us = participant_eda_us(participant_of(model), until_ns);
	response->heart_bpm = participant_heart_bpm(participant_of(model));
	response->felt = participant_felt(participant_of(model));
	return true;
}

static bool profile_feel(struct participant_model *model, int64_t until_ns,
			 struct response *response, struct error *err)
{
	(void)err;
	participant_live_without_skin(participant_of(model), until_ns);
	response->felt = participant_felt(participant_of(model));
	return true;
}

static int profile_rate(struct participant_model *model, int shown)
{
	return participant_rate(participant_of(model), shown);
}

static bool profile_probe(struct participant_model *model, struct spider spider, double *felt,
			  struct error *err)
{
	(void)err;
	*felt = participant_would_feel(participant_of(model), spider);
	return true;
}

static void profile_close(struct participant_model *model)
{
	participant_free(participant_of(model));
	free(model);
}

struct participant_model *profile_model_open(const char *profile,
					     const struct attributes *attributes)
{
	struct profile_model *self = xcalloc(1, sizeof *self);

	self->model = (struct participant_model){ profile_begin, profile_see,  profile_invite,
						  profile_live,	 profile_feel, profile_rate,
						  profile_probe, profile_close };
	self->profile = profile;
	self->attributes = attributes;
	return &self->model;
}
