#include "src/base/files.h"

#include "src/base/memory.h"
#include "src/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <libgen.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read_text(const char *path, size_t limit, struct error *err)
{
	FILE *file = fopen(path, "re");

	if (!file) {
		reject(err, "cannot open %s: %s", path, strerror(errno));
		return NULL;
	}
	char *text = xreallocarray(NULL, limit + 2, 1);
	size_t length = fread(text, 1, limit + 1, file);
	bool ok = true;

	text[length] = '\0';
	if (ferror(file))
		ok = reject(err, "cannot read %s: %s", path, strerror(errno));
	else if (length > limit)
		ok = reject(err, "%s is over the limit of %zu KiB; is it the right file?", path,
			    limit / 1024);
	else if (strlen(text) != length)
		ok = reject(err, "%s is not UTF-8 text; save it as UTF-8", path);
	fclose(file);
	if (ok)
		return xreallocarray(text, length + 1, 1);
	free(text);
	return NULL;
}

static FILE *open_draft(const char *path, char **draft)
{
	*draft = xasprintf("%s.%d.tmp", path, getpid());
	return fopen(*draft, "we");
}

/* Closes the file and frees the draft's name, whether or not it was `written`. */
static bool put_in_place(FILE *file, char *draft, bool written, const char *path,
			 const char *shared_root, struct error *err)
{
	bool ok = written && fflush(file) == 0 && fsync(fileno(file)) == 0;

	if (file && fclose(file))
		ok = false;
	if (ok && shared_root)
		folder_share(shared_root, draft);
	if (!ok || rename(draft, path)) {
		ok = fail(err, "cannot write %s: %s", path, strerror(errno));
		unlink(draft);
	}
	free(draft);
	return ok && file_sync_entry(path, err);
}

bool file_write(const char *path, const void *bytes, size_t size, const char *shared_root,
		struct error *err)
{
	char *draft;
	FILE *file = open_draft(path, &draft);

	return put_in_place(file, draft, file && fwrite(bytes, 1, size, file) == size, path,
			    shared_root, err);
}

FILE *file_open_scratch(const char *path, struct error *err)
{
	char *copy = xstrdup(path);
	int descriptor = open(dirname(copy), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	FILE *scratch = descriptor >= 0 ? fdopen(descriptor, "w+") : tmpfile();

	if (!scratch)
		fail(err, "cannot write %s: %s", path, strerror(errno));
	free(copy);
	return scratch;
}

bool file_write_scratch(const char *path, FILE *scratch, struct error *err)
{
	char *draft;
	FILE *file = open_draft(path, &draft);
	bool ok = file && fflush(scratch) == 0 && !ferror(scratch);

	for (off_t at = 0, size = ftello(scratch); ok && at < size;)
		ok = sendfile(fileno(file), fileno(scratch), &at, (size_t)(size - at)) > 0;
	return put_in_place(file, draft, ok, path, NULL, err);
}

bool file_write_text(const char *path, const char *text, struct error *err)
{
	return file_write(path, text, strlen(text), NULL, err);
}

bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}

bool file_sync_entry(const char *path, struct error *err)
{
	char *copy = xstrdup(path);
	int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	bool ok = (folder >= 0 && fsync(folder) == 0) ||
		  fail(err, "cannot sync the folder of %s: %s", path, strerror(errno));

	if (folder >= 0)
		close(folder);
	free(copy);
	return ok;
}

bool folder_make_parents(const char *path, struct error *err)
{
	char *copy = xstrdup(path);
	const char *parent = dirname(copy);
	bool ok = file_exists(parent) || strcmp(parent, path) == 0 || folder_make(parent, err);

	free(copy);
	return ok;
}

bool folder_make(const char *path, struct error *err)
{
	return folder_make_parents(path, err) &&
	       (mkdir(path, 0700) == 0 || errno == EEXIST ||
		fail(err, "cannot make the folder %s: %s", path, strerror(errno)));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path) && errno != ENOENT;
}

bool folder_remove(const char *path, struct error *err)
{
	return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
	       fail(err, "cannot remove %s: %s", path, strerror(errno));
}

bool folder_holds(const char *folder, const char *path)
{
	size_t length = strlen(folder);

	return strncmp(path, folder, length) == 0 && path[length] == '/';
}

/* The set-group-id bit gives a folder's group to the files that SQLite makes in it. */
static void share_entry(const char *path, gid_t group)
{
	struct stat status;

	if (lstat(path, &status) || S_ISLNK(status.st_mode))
		return;
	mode_t before = status.st_mode & ALLPERMS;
	mode_t after = before | (before & S_IRWXU) >> 3 | (S_ISDIR(status.st_mode) ? S_ISGID : 0);

	if ((status.st_gid == group || lchown(path, (uid_t)-1, group) == 0) && after != before)
		chmod(path, after);
}

void folder_share(const char *root, const char *path)
{
	struct stat status;

	if (stat(root, &status) || (status.st_mode & S_IRWXG) != S_IRWXG)
		return;
	char *copy = xstrdup(path);
	FTS *walk = fts_open((char *[]){ copy, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	for (const FTSENT *entry; walk && (entry = fts_read(walk));)
		if (entry->fts_info != FTS_DP)
			share_entry(entry->fts_path, status.st_gid);
	if (walk)
		fts_close(walk);
	while (folder_holds(root, copy))
		share_entry(dirname(copy), status.st_gid);
	free(copy);
}

bool folder_is_remote(const char *path)
{
	static const char *const types[] = { "nfs",
					     "nfs4",
					     "cifs",
					     "smb3",
					     "afs",
					     "ceph",
					     "9p",
					     "lustre",
					     "gpfs",
					     "fuse.sshfs",
					     "fuse.glusterfs",
					     "fuse.rclone",
					     "fuse.gvfsd-fuse" };
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *within = xasprintf("%s/", path);
	size_t longest = 0;
	bool remote = false;

	for (const struct mntent *mount; mounts && (mount = getmntent(mounts));) {
		if (strlen(mount->mnt_dir) < longest ||
		    (strcmp(mount->mnt_dir, "/") != 0 && !folder_holds(mount->mnt_dir, within)))
			continue;
		longest = strlen(mount->mnt_dir);
		remote = text_find(mount->mnt_type, types, COUNT_OF(types)) >= 0;
	}
	if (mounts)
		endmntent(mounts);
	free(within);
	return remote;
}

char *file_shipped(const char *relative)
{
	const char *chosen = getenv("SPIDERLAB_DATA");

	if (chosen)
		return xasprintf("%s/%s", chosen, relative);

	char *program = realpath("/proc/self/exe", NULL);
	char *uninstalled = xasprintf("%s/data/%s", dirname(program), relative);

	free(program);
	if (file_exists(uninstalled))
		return uninstalled;
	free(uninstalled);
	return xasprintf("%s/%s", PKGDATADIR, relative);
}
