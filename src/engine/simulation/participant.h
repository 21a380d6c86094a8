/* A simulated participant, who feels a spider and shows it in skin, heart and ratings. */
#pragma once

#include "src/base/error.h"
#include "src/engine/simulation/course.h"
#include "src/protocol/protocol.h"
#include "src/signal/body.h"

/* A NULL or empty `profile` is "responsive". The attributes outlive the participant. */
struct simulated_participant *participant_new(const char *profile,
					      const struct attributes *attributes, uint64_t seed,
					      struct error *err);
/* Makes a new participant the same person at a later visit, with changed fear and fresh luck. */
void participant_come_back(struct simulated_participant *participant, struct course course);
void participant_free(struct simulated_participant *participant);

/* From now on they see this spider, or the relax scene for NULL. */
void participant_see(struct simulated_participant *participant, const struct spider *spider);
/* Lives on to `now_ns`, which counts from 0 and never falls. Any sampling rate will do. */
double participant_eda_us(struct simulated_participant *participant, int64_t now_ns);
/* The same, for a sensor. */
struct body participant_body(struct simulated_participant *participant);
double participant_heart_bpm(const struct simulated_participant *participant);

/* They may answer with a rating, after a while. */
void participant_invite(struct simulated_participant *participant);
/* The rating that they give now, on a slider that shows `shown`. Either can be NO_SUDS. */
int participant_rate(struct simulated_participant *participant, int shown);

/* These two run from 0 to 100, and are hidden from agents. */
double participant_felt(const struct simulated_participant *participant);
double participant_would_feel(const struct simulated_participant *participant,
			      struct spider spider);
/* Passes the time faster, for someone whose skin conductance is never read. */
void participant_live_without_skin(struct simulated_participant *participant, int64_t now_ns);
