/* A simulated person, who answers the spider with skin conductance and SUDs. */
#pragma once

#include "src/base/error.h"
#include "src/protocol/spider.h"

/* A NULL or empty `profile` is the default, "responsive". The attributes outlive the person. */
struct participant *participant_new(const char *profile, const struct attributes *attributes,
				    uint64_t seed, struct error *err);
void participant_free(struct participant *participant);

/* From now on they see this spider, or the relax scene for NULL. */
void participant_see(struct participant *participant, const struct spider *spider);
/* Lives on to `now_ns`, which counts from 0 and never falls. Any sampling rate will do. */
double participant_eda_us(struct participant *participant, int64_t now_ns);
int participant_suds(const struct participant *participant);
