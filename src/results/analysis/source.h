/* What to read for an export, an analysis or a report, and whom to tell of the progress. */
#pragma once

#include "src/base/progress.h"

#include <stdbool.h>

struct source {
	const char *study_folder;
	bool dry_runs;			  /* in place of the real sessions */
	const char *scl_path, *suds_path; /* with either table, the study is not read */
	struct progress progress;
	bool unblind;
	bool keep_courses;  /* only figures need them */
	bool check_samples; /* damage to them counts too, as it does for an export */
};
