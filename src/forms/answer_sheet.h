/* A blank form to print, as a web page. */
#pragma once

#include "src/forms/wording.h"

/*
 * For the protocol's stimulus and blocks. It never has our own questions, so without wording it
 * goes beside the lab's own copy. `study_folder` may be NULL. The caller frees the page.
 */
char *answer_sheet_make(const struct instrument *instrument, const char *study_folder,
			const struct protocol *protocol, struct error *err);
