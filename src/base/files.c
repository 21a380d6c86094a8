#include "src/base/files.h"

#include "src/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read_text(const char *path, size_t limit, struct error *err)
{
	FILE *file = fopen(path, "re");

	if (!file) {
		reject(err, "cannot open %s: %s", path, strerror(errno));
		return NULL;
	}
	char *text = xcalloc(limit + 2, 1);
	size_t length = fread(text, 1, limit + 1, file);
	bool ok = true;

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

bool file_write_text(const char *path, const char *text, struct error *err)
{
	char *draft = xasprintf("%s.%d.tmp", path, getpid());
	FILE *file = fopen(draft, "we");
	bool ok = file && fputs(text, file) >= 0 && fflush(file) == 0 && fsync(fileno(file)) == 0;

	if (file && fclose(file))
		ok = false;
	if (!ok || rename(draft, path)) {
		ok = fail(err, "cannot write %s: %s", path, strerror(errno));
		unlink(draft);
	}
	free(draft);
	return ok && file_sync_entry(path, err);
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

bool folder_make(const char *path, struct error *err)
{
	char *copy = xstrdup(path);
	const char *parent = dirname(copy);
	bool ok = file_exists(parent) || strcmp(parent, path) == 0 || folder_make(parent, err);

	if (ok && mkdir(path, 0700) && errno != EEXIST)
		ok = fail(err, "cannot make the folder %s: %s", path, strerror(errno));
	free(copy);
	return ok;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

bool folder_remove(const char *path, struct error *err)
{
	return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
	       fail(err, "cannot remove %s: %s", path, strerror(errno));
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
