/* The people of a closed-loop simulation, one after another: built in, or a lab's own model. */
#pragma once

#include "src/base/error.h"
#include "src/protocol/spider.h"

struct response {
	double eda_us;
	int suds; /* negative while there is no rating */
};

struct subject {
	/* The same seed gives the same person. Time starts again from 0, in the relax scene. */
	bool (*begin)(struct subject *subject, uint64_t seed, struct error *err);
	/* From now on they see this spider, or the relax scene for NULL. */
	void (*see)(struct subject *subject, const struct spider *spider);
	bool (*live)(struct subject *subject, int64_t until_ns, struct response *response,
		     struct error *err);
	void (*close)(struct subject *subject);
};

/* The arguments outlive the subject. */
struct subject *subject_open_profile(const char *profile, const struct attributes *attributes);
struct subject *subject_open_command(const char *command, const char *stimulus,
				     const struct attributes *attributes, struct error *err);
