#include "src/engine/control.h"

#include "src/base/memory.h"
#include "src/study/study.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* A socket's path has room for 107 bytes, so the folder goes in by its descriptor. */
static int open_socket(const char *study_folder, bool listening)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const struct sockaddr *generic = (const struct sockaddr *)&address;
	int folder = open(study_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (folder < 0)
		return -1;
	TEXT_SET(address.sun_path, "/proc/self/fd/%d/" STUDY_SOCKET, folder);
	int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	bool ok = end >= 0 &&
		  (listening ? bind(end, generic, sizeof address) == 0 && listen(end, 16) == 0
			     : connect(end, generic, sizeof address) == 0);
	int cause = errno;

	if (!ok && end >= 0)
		close(end);
	close(folder);
	errno = cause;
	return ok ? end : -1;
}

int control_listen(const char *study_folder)
{
	control_remove(study_folder);
	return open_socket(study_folder, true);
}

int control_connect(const char *study_folder)
{
	return open_socket(study_folder, false);
}

void control_remove(const char *study_folder)
{
	char *path = xasprintf("%s/" STUDY_SOCKET, study_folder);

	unlink(path);
	free(path);
}
