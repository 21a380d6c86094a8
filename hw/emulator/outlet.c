#include "hw/emulator/outlet.h"

#include "src/base/net.h"
#include "src/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static bool make_link(const struct outlet *outlet, struct error *err)
{
	struct stat old;

	if (lstat(outlet->link, &old) == 0 && S_ISLNK(old.st_mode) &&
	    (stat(outlet->link, &old) || S_ISCHR(old.st_mode)))
		unlink(outlet->link);
	return symlink(outlet->name, outlet->link) == 0 ||
	       fail(err, "cannot make the link %s: %s; choose another path", outlet->link,
		    strerror(errno));
}

/* A new pty echoes. Once its far end has been opened and closed, poll tells when a host has it. */
static bool open_pty(struct outlet *outlet, struct error *err)
{
	struct termios settings;

	outlet->fd = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
	if (outlet->fd < 0 || unlockpt(outlet->fd) || tcgetattr(outlet->fd, &settings) ||
	    ptsname_r(outlet->fd, outlet->name, sizeof outlet->name))
		return fail(err, "cannot make a pty: %s", strerror(errno));
	cfmakeraw(&settings);
	tcsetattr(outlet->fd, TCSANOW, &settings);
	close(open(outlet->name, O_RDWR | O_NOCTTY | O_CLOEXEC));
	return !outlet->link || make_link(outlet, err);
}

/* After an unplug it listens on the same port again, even if that was chosen as 0. */
static bool open_socket(struct outlet *outlet, struct error *err)
{
	outlet->listener = net_listen(*outlet->name ? outlet->name : outlet->listen, err);
	if (outlet->listener < 0)
		return false;
	TEXT_SET(outlet->name, "%.*s:%d", (int)(strrchr(outlet->listen, ':') - outlet->listen),
		 outlet->listen, net_port(outlet->listener));
	return true;
}

bool outlet_plug(struct outlet *outlet, struct error *err)
{
	outlet->fd = outlet->listener = -1;
	outlet->plugged = outlet->listen ? open_socket(outlet, err) : open_pty(outlet, err);
	if (!outlet->plugged && outlet->fd >= 0)
		close(outlet->fd);
	return outlet->plugged;
}

void outlet_unplug(struct outlet *outlet)
{
	if (!outlet->plugged)
		return;
	if (outlet->link)
		unlink(outlet->link);
	if (outlet->fd >= 0)
		close(outlet->fd);
	if (outlet->listener >= 0)
		close(outlet->listener);
	outlet->plugged = false;
}

bool outlet_has_host(struct outlet *outlet)
{
	if (!outlet->plugged)
		return false;
	if (outlet->fd < 0)
		outlet->fd = net_accept(outlet->listener);
	if (outlet->fd < 0)
		return false;
	if (poll(&(struct pollfd){ .fd = outlet->fd, .events = POLLRDHUP }, 1, 0) <= 0)
		return true;
	if (outlet->listen) {
		close(outlet->fd);
		outlet->fd = -1;
	}
	return false;
}

bool outlet_is_at_baud(const struct outlet *outlet, int baud)
{
	struct termios chosen, wanted = { 0 };

	return tcgetattr(outlet->fd, &chosen) || cfsetspeed(&wanted, (speed_t)baud) ||
	       cfgetospeed(&chosen) == cfgetospeed(&wanted);
}

size_t outlet_read(const struct outlet *outlet, uint8_t *bytes, size_t size)
{
	ssize_t count = outlet->plugged ? read(outlet->fd, bytes, size) : 0;

	return (size_t)MAX(count, 0);
}

size_t outlet_write(const struct outlet *outlet, const uint8_t *bytes, size_t size)
{
	ssize_t count = outlet->listen ? send(outlet->fd, bytes, size, MSG_NOSIGNAL)
				       : write(outlet->fd, bytes, size);

	return (size_t)MAX(count, 0);
}
