#include "src/base/memory.h"
#include "src/sim/participant.h"
#include "src/sim/subject.h"

struct profile_subject {
	struct subject subject;
	const char *profile;
	const struct attributes *attributes;
	struct participant *participant;
};

static bool profile_begin(struct subject *subject, uint64_t seed, struct error *err)
{
	struct profile_subject *self = (struct profile_subject *)subject;

	participant_free(self->participant);
	self->participant = participant_new(self->profile, self->attributes, seed, err);
	return self->participant;
}

static void profile_see(struct subject *subject, const struct spider *spider)
{
	participant_see(((struct profile_subject *)subject)->participant, spider);
}

static bool profile_live(struct subject *subject, int64_t until_ns, struct response *response,
			 struct error *err)
{
	struct participant *participant = ((struct profile_subject *)subject)->participant;

	(void)err;
	response->eda_us = participant_eda_us(participant, until_ns);
	response->suds = participant_suds(participant);
	return true;
}

static void profile_close(struct subject *subject)
{
	participant_free(((struct profile_subject *)subject)->participant);
	free(subject);
}

struct subject *subject_open_profile(const char *profile, const struct attributes *attributes)
{
	struct profile_subject *self = xcalloc(1, sizeof *self);

	self->subject = (struct subject){ profile_begin, profile_see, profile_live, profile_close };
	self->profile = profile;
	self->attributes = attributes;
	return &self->subject;
}
