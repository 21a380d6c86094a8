#include "src/engine/control.h"

#include "src/base/net.h"
#include "src/study/study.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int control_open_folder(const char *study_folder)
{
	return open(study_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* A socket's path has room for 107 bytes, so the folder goes in by its descriptor. */
static int open_socket(int folder, bool listening)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const struct sockaddr *generic = (const struct sockaddr *)&address;
	int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	TEXT_SET(address.sun_path, "/proc/self/fd/%d/" STUDY_SOCKET, folder);
	if (end < 0 || (listening ? bind(end, generic, sizeof address) == 0 && listen(end, 16) == 0
				  : connect(end, generic, sizeof address) == 0))
		return end;
	return net_close_keeping_errno(end);
}

int control_listen(int folder)
{
	control_remove(folder);
	return open_socket(folder, true);
}

int control_connect(const char *study_folder)
{
	int folder = control_open_folder(study_folder);

	if (folder < 0)
		return -1;
	int end = open_socket(folder, false);

	net_close_keeping_errno(folder);
	return end;
}

bool control_is_missing(int folder)
{
	return faccessat(folder, STUDY_SOCKET, F_OK, 0) && errno == ENOENT;
}

void control_remove(int folder)
{
	unlinkat(folder, STUDY_SOCKET, 0);
}
