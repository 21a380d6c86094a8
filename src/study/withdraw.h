/* Erases a participant from a study. */
#pragma once

#include "src/study/exports.h"

/* For the question that comes first. */
#define WITHDRAWAL_WARNING                                                                     \
	"This erases their screening, recordings and answers for good, with every export and " \
	"report in the study folder. Only a count is kept."

struct withdrawal {
	int erased_exports;
	path_array elsewhere; /* exports outside the study folder */
	path_array mentions;  /* the user's own files in the study folder that name the id */
};

/* Their place in the ledger is empty afterwards. After a failure it can be run again. */
bool study_withdraw(struct study *study, const char *id, struct withdrawal *withdrawal,
		    struct error *err);
/* What was done and what is left to do, a line for each. The caller frees the text. */
char *withdrawal_describe(const struct withdrawal *withdrawal, const char *id);
void withdrawal_clear(struct withdrawal *withdrawal);
