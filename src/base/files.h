/* Whole files and folders. The program's umask keeps everything it makes private at first. */
#pragma once

#include "src/base/error.h"

#include <stddef.h>
#include <stdio.h>

/* The caller frees the text. A file over `limit` bytes, or with a NUL in it, is rejected. */
char *file_read_text(const char *path, size_t limit, struct error *err);
/* Replaces `path` in one step, and has it on disk before returning. */
bool file_write_text(const char *path, const char *text, struct error *err);
/* The same for bytes. `shared_root` is the root for folder_share, or NULL. */
bool file_write(const char *path, const void *bytes, size_t size, const char *shared_root,
		struct error *err);
/*
 * For a file too large to hold in memory. The scratch has no name, so an interruption leaves
 * nothing behind. It is on the disk of `path` if that allows. Close it with fclose, also once it is
 * written.
 */
FILE *file_open_scratch(const char *path, struct error *err);
bool file_write_scratch(const char *path, FILE *scratch, struct error *err);
bool file_exists(const char *path);
/* Puts the entry of a new or renamed file on disk. */
bool file_sync_entry(const char *path, struct error *err);

/* Makes the parents too; a folder that is already there is no error. */
bool folder_make(const char *path, struct error *err);
bool folder_make_parents(const char *path, struct error *err);
bool folder_remove(const char *path, struct error *err);
/* Whether `path` lies below `folder`, going by their text. */
bool folder_holds(const char *folder, const char *path);
/*
 * If the group of `root` has full access to it, gives that group the owner's access to `path`, to
 * all below it, and to the folders from there up to `root`. Other people's files stay as they are.
 */
void folder_share(const char *root, const char *path);
/* Whether this absolute path is on a network file system. */
bool folder_is_remote(const char *path);

/* Where a shipped file is, such as "protocols/paper.cfg". The caller frees the path. */
char *file_shipped(const char *relative);
