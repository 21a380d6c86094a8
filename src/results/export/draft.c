#include "src/results/export/draft.h"

#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/study/exports.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define BUFFER_SIZE ((size_t)256 * 1024)
#define WRITES_PER_SAVE 32
/* Files that are synced together wait for the disk together. */
#define FILES_PER_SYNC 64

static const int ending_signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ };

struct open_file {
	char *name;
	int descriptor;
};

struct draft {
	struct study *study;
	char *out, *work, *fresh, *old; /* the last two are inside `work`, which is beside `out` */
	int lock;
	bool force;
	sigset_t held, mask_before;
	FILE *manifest;
	ARRAY(struct open_file) unsynced;
	struct error failure;
};

struct sink {
	struct draft *draft;
	struct open_file file;
	gzFile stream;
	uLong crc;
	char *buffer;
	size_t writes;
};

/* Keeps the first failure, as later ones only follow from it. */
static void note_failure(struct draft *draft, const struct open_file *file)
{
	if (!draft->failure.status)
		fail(&draft->failure, "cannot write %s/%s: %s; nothing was exported", draft->out,
		     file->name, strerror(errno));
}

static void sync_files(struct draft *draft)
{
	ARRAY_EACH(file, draft->unsynced) {
		if (!draft->failure.status && fsync(file->descriptor))
			note_failure(draft, file);
		close(file->descriptor);
		free(file->name);
	}
	draft->unsynced.count = 0;
}

/* The disk works meanwhile, so that little is left for fsync. */
static void start_saving(const struct sink *sink)
{
	sync_file_range(sink->file.descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static ssize_t sink_write(void *cookie, const char *bytes, size_t size)
{
	struct sink *sink = cookie;

	if (!sink->draft->failure.status && gzfwrite(bytes, 1, size, sink->stream) != size)
		note_failure(sink->draft, &sink->file);
	sink->crc = crc32_z(sink->crc, (const Bytef *)bytes, size);
	if (++sink->writes % WRITES_PER_SAVE == 0)
		start_saving(sink);
	return (ssize_t)size;
}

static int sink_close(void *cookie)
{
	struct sink *sink = cookie;
	struct draft *draft = sink->draft;

	if (sink->stream && gzclose(sink->stream) != Z_OK)
		note_failure(draft, &sink->file);
	if (draft->manifest)
		fprintf(draft->manifest, "%s\t%08lx\n", sink->file.name, sink->crc);
	start_saving(sink);
	ARRAY_PUSH(draft->unsynced, sink->file);
	if (draft->unsynced.count == FILES_PER_SYNC)
		sync_files(draft);
	free(sink->buffer);
	free(sink);
	return 0;
}

/* An export inside a shared study is shared, as is its draft, which another may have to erase. */
static void share_if_inside(const struct draft *draft, const char *path)
{
	char *real = draft->study ? realpath(path, NULL) : NULL;

	if (real && folder_holds(draft->study->folder, real))
		folder_share(draft->study->folder, real);
	free(real);
}

FILE *draft_create(struct draft *draft, const char *name)
{
	struct sink *sink = xcalloc(1, sizeof *sink);
	char *path = xasprintf("%s/%s", draft->fresh, name);
	const char *extension = strrchr(name, '.');
	struct error ignored; /* the open fails too, and says why */

	folder_make_parents(path, &ignored);
	*sink = (struct sink){ draft, .file.name = xstrdup(name),
			       .buffer = xreallocarray(NULL, BUFFER_SIZE, 1) };
	sink->file.descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	/* zlib's mode T writes the bytes as they are. It closes its own descriptor. */
	if (sink->file.descriptor >= 0)
		sink->stream = gzdopen(fcntl(sink->file.descriptor, F_DUPFD_CLOEXEC, 0),
				       extension && strcmp(extension, ".gz") == 0 ? "w1" : "wT");
	if (!sink->stream)
		note_failure(draft, &sink->file);
	share_if_inside(draft, path);
	free(path);

	FILE *file = fopencookie(
		sink, "w", (cookie_io_functions_t){ .write = sink_write, .close = sink_close });

	setvbuf(file, sink->buffer, _IOFBF, BUFFER_SIZE);
	return file;
}

void draft_write_text(struct draft *draft, const char *name, const char *text)
{
	FILE *file = draft_create(draft, name);

	fputs(text, file);
	fclose(file);
}

void draft_write_json(struct draft *draft, const char *name, json_t *document)
{
	char *path = xasprintf("%s.json", name);
	FILE *file = draft_create(draft, path);

	json_dumpf(document, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
	putc('\n', file);
	fclose(file);
	json_decref(document);
	free(path);
}

static bool check_entry(const struct draft *draft, const FTSENT *entry, const char *manifest,
			struct error *err)
{
	if (entry->fts_info == FTS_DP || (entry->fts_info == FTS_D && entry->fts_level == 0))
		return true;
	if (!manifest || entry->fts_level == 0)
		return reject(err, "%s exists and is not an export; choose a new folder",
			      draft->out);
	if (!draft->force)
		return reject(err,
			      "%s holds an earlier export; choose a new folder, or add --force to "
			      "replace it",
			      draft->out);

	const char *name = entry->fts_path + strlen(draft->out) + 1;
	const char *listed = manifest_find(manifest, name);

	if (entry->fts_info == FTS_D || strcmp(name, EXPORT_MANIFEST) == 0)
		return true;
	if (entry->fts_info == FTS_F && listed)
		return !export_file_is_edited(draft->out, entry, listed) ||
		       reject(err,
			      "%s was edited after the export; move or delete it, or choose a new folder",
			      entry->fts_path);
	return reject(err, "%s is not part of the earlier export; move it, or choose a new folder",
		      entry->fts_path);
}

static bool may_replace(const struct draft *draft, struct error *err)
{
	if (!file_exists(draft->out))
		return true;

	char *manifest = manifest_read(draft->out), *roots[] = { draft->out, NULL };
	FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	bool ok = walk || fail(err, "cannot read %s: %s", draft->out, strerror(errno));

	for (const FTSENT *entry; ok && (entry = fts_read(walk));)
		ok = check_entry(draft, entry, manifest, err);
	if (walk)
		fts_close(walk);
	free(manifest);
	return ok;
}

static void name_paths(struct draft *draft, const char *out)
{
	char *resolved = realpath(out, NULL), *parent = xstrdup(resolved ? resolved : out);
	char *last = xstrdup(parent);
	const char *folder = dirname(parent), *name = basename(last);

	draft->out = xasprintf("%s/%s", folder, name);
	draft->work = xasprintf("%s/.%s" EXPORT_DRAFT_SUFFIX, folder, name);
	draft->fresh = xasprintf("%s/new", draft->work);
	draft->old = xasprintf("%s/old", draft->work);
	free(resolved);
	free(parent);
	free(last);
}

/* Replacing it would strand the user's shell in a folder that no longer exists. */
static bool is_current_folder(const char *path)
{
	struct stat here, there;

	return stat(".", &here) == 0 && stat(path, &there) == 0 && here.st_dev == there.st_dev &&
	       here.st_ino == there.st_ino;
}

static void hold_signals(struct draft *draft)
{
	sigemptyset(&draft->held);
	for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
		struct sigaction action;

		sigaction(ending_signals[i], NULL, &action);
		if (action.sa_handler != SIG_IGN)
			sigaddset(&draft->held, ending_signals[i]);
	}
	pthread_sigmask(SIG_BLOCK, &draft->held, &draft->mask_before);
}

/* What is in an unlocked work folder was left by an export that was killed. */
static bool take_work_folder(struct draft *draft, struct error *err)
{
	if (!folder_make(draft->work, err))
		return false;

	int lock = open(draft->work, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	if (lock < 0)
		return fail(err, "cannot open %s: %s", draft->work, strerror(errno));
	if (flock(lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		close(lock);
		return fail(err, "another export to %s is under way; wait for it", draft->out);
	}
	draft->lock = lock;
	if (!file_exists(draft->out))
		rename(draft->old, draft->out);
	return folder_remove(draft->fresh, err) && folder_remove(draft->old, err);
}

struct draft *draft_open(struct study *study, const char *out, bool force, struct error *err)
{
	struct draft *draft = xcalloc(1, sizeof *draft);

	draft->study = study;
	draft->lock = -1;
	draft->force = force;
	name_paths(draft, out);
	hold_signals(draft);
	if (!*out || is_current_folder(out)) {
		reject(err, "an export is a folder of its own; give it a new name, such as export");
		goto failed;
	}
	if (!may_replace(draft, err) || !take_work_folder(draft, err))
		goto failed;
	/* Noted before any data are written, so that a withdrawal finds what a kill leaves. */
	if (study && !study_note_export(study, draft->out, err))
		goto failed;
	char *head = study ? manifest_head(study) : xstrdup("spiderlab export 2\n");

	draft->manifest = draft_create(draft, EXPORT_MANIFEST);
	fputs(head, draft->manifest);
	free(head);
	return draft;
failed:
	draft_close(draft, false, err);
	return NULL;
}

bool draft_ok(struct draft *draft, struct error *err)
{
	sigset_t waiting;

	if (draft->failure.status)
		return fail(err, "%s", draft->failure.message);
	sigpending(&waiting);
	sigandset(&waiting, &waiting, &draft->held);
	return sigisemptyset(&waiting) || fail(err, "interrupted; nothing was exported");
}

/* A network disk cannot exchange two folders. There the next export puts back an earlier one. */
static bool put_in_place(struct draft *draft, struct error *err)
{
	if (renameat2(AT_FDCWD, draft->fresh, AT_FDCWD, draft->out, RENAME_EXCHANGE) == 0)
		return file_sync_entry(draft->out, err);
	if (rename(draft->out, draft->old) && errno != ENOENT)
		return fail(err, "cannot replace %s: %s", draft->out, strerror(errno));
	if (rename(draft->fresh, draft->out) == 0)
		return file_sync_entry(draft->out, err);
	fail(err, "cannot make %s: %s", draft->out, strerror(errno));
	rename(draft->old, draft->out);
	return false;
}

bool draft_close(struct draft *draft, bool ok, struct error *err)
{
	struct error ignored;

	if (!draft)
		return false;
	FILE *manifest = draft->manifest;

	draft->manifest = NULL; /* it does not list itself */
	sync_files(draft); /* meanwhile the clock ticks, so that the list is newer than its files */
	if (manifest)
		fclose(manifest);
	sync_files(draft);
	ok = ok && draft_ok(draft, err) && may_replace(draft, err) && put_in_place(draft, err);
	if (draft->lock >= 0) {
		folder_remove(draft->work, &ignored);
		close(draft->lock);
	}
	pthread_sigmask(SIG_SETMASK, &draft->mask_before, NULL);
	free(draft->unsynced.items);
	free(draft->out);
	free(draft->work);
	free(draft->fresh);
	free(draft->old);
	free(draft);
	return ok;
}
