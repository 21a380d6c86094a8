/* What the CSV export's two parts share. */
#pragma once

#include "src/results/export/job.h"

enum file {
	FILE_SAMPLES,
	FILE_SECONDS,
	FILE_STEPS,
	FILE_EVENTS,
	FILE_ANSWERS,
	FILE_SCORES,
	FILE_SESSIONS,
	FILE_PARTICIPANTS,
	FILE_HEART_SAMPLES, /* the rest are written only if the study has them */
	FILE_BEATS,
	FILE_HEART,
	FILE_VISITS,
	FILE_COUNT
};

struct csv {
	const struct job *job;
	struct output files[FILE_COUNT];

	/* Whose rows are being written. */
	const char *participant, *arm;
	int visit, attempt; /* -1 for none */
	const struct recorded_session *session;
};

void csv_turn_to(struct csv *csv, const char *participant, int visit, int attempt);
/* Every row begins with the participant and attempt, and most end with any visit and arm. */
struct output *csv_begin_row(struct csv *csv, enum file file);
void csv_end_row(const struct csv *csv, struct output *out);

/* The tables of what the analysis makes of each person. */
void csv_write_people(struct csv *csv);
