/* Whole files and folders. The program's umask keeps everything it makes private. */
#pragma once

#include "src/base/error.h"

#include <stddef.h>

/* The caller frees the text. A file over `limit` bytes, or with a NUL in it, is rejected. */
char *file_read_text(const char *path, size_t limit, struct error *err);
/* Replaces `path` in one step, and has it on disk before returning. */
bool file_write_text(const char *path, const char *text, struct error *err);
bool file_exists(const char *path);
/* Puts the entry of a new or renamed file on disk. */
bool file_sync_entry(const char *path, struct error *err);

/* Makes the parents too; a folder that is already there is no error. */
bool folder_make(const char *path, struct error *err);
bool folder_remove(const char *path, struct error *err);

/* Where a shipped file is, such as "protocols/paper.cfg". The caller frees the path. */
char *file_shipped(const char *relative);
