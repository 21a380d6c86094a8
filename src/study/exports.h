/* The exports and reports made from a study, which a withdrawal must not overlook. */
#pragma once

#include "src/base/memory.h"
#include "src/study/study.h"

/* An export named NAME is written as ".NAME" and this, until it is whole. */
#define EXPORT_DRAFT_SUFFIX ".spiderlab-draft"

typedef ARRAY(char *) path_array;
void path_array_clear(path_array *paths);

/* Call it once the file or folder at `path` is whole. */
bool study_note_export(struct study *study, const char *path, struct error *err);
/*
 * Deletes the files that were noted within the study folder, and counts them; what a user has put
 * beside them stays. Those noted elsewhere, if they are still there, are added to `elsewhere`.
 */
bool exports_erase(struct study *study, int *erased, path_array *elsewhere, struct error *err);
