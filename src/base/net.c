#include "src/base/net.h"

#include "src/base/text.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define SOCKET_FLAGS (SOCK_NONBLOCK | SOCK_CLOEXEC)

bool net_resolve(const char *text, struct address *address, struct error *err)
{
	const char *colon = strrchr(text, ':');
	struct addrinfo hints = { .ai_socktype = SOCK_STREAM }, *found;
	char host[NI_MAXHOST];
	int64_t port;

	if (!colon || colon == text || !text_to_integer(colon + 1, &port) || port < 0 ||
	    port > 65535)
		return reject(err, "\"%s\" is no address; write HOST:PORT, as in 127.0.0.1:7486",
			      text);
	int brackets = *text == '[' && colon[-1] == ']';
	TEXT_SET(host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);

	int status = getaddrinfo(host, colon + 1, &hints, &found);
	if (status)
		return reject(
			err,
			"cannot find the host \"%s\": %s; check the name or use its IP address",
			host, gai_strerror(status));

	/* Where a name has both kinds, as localhost does, hosts most often listen on IPv4. */
	const struct addrinfo *chosen = found;
	while (chosen->ai_family != AF_INET && chosen->ai_next)
		chosen = chosen->ai_next;
	memcpy(&address->socket, chosen->ai_addr, chosen->ai_addrlen);
	address->length = chosen->ai_addrlen;
	freeaddrinfo(found);
	return true;
}

bool net_is_loopback(const struct address *address)
{
	const struct sockaddr_in *v4 = (const void *)&address->socket;
	const struct sockaddr_in6 *v6 = (const void *)&address->socket;

	if (address->socket.ss_family == AF_INET)
		return ntohl(v4->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	return IN6_IS_ADDR_LOOPBACK(&v6->sin6_addr);
}

static int enable(int socket, int level, int option)
{
	if (socket >= 0)
		setsockopt(socket, level, option, &(int){ 1 }, sizeof(int));
	return socket;
}

int net_close_keeping_errno(int socket)
{
	int cause = errno;

	close(socket);
	errno = cause;
	return -1;
}

int net_dial(const struct address *address)
{
	int dialled = socket(address->socket.ss_family, SOCK_STREAM | SOCKET_FLAGS, 0);

	if (dialled >= 0 &&
	    connect(dialled, (const struct sockaddr *)&address->socket, address->length) &&
	    errno != EINPROGRESS)
		return net_close_keeping_errno(dialled);
	return enable(dialled, IPPROTO_TCP, TCP_NODELAY);
}

int net_dial_result(int socket)
{
	int cause = 0;

	if (poll(&(struct pollfd){ .fd = socket, .events = POLLOUT }, 1, 0) <= 0)
		return EINPROGRESS;
	getsockopt(socket, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){ sizeof cause });
	return cause;
}

int net_listen(const char *text, struct error *err)
{
	struct address address;

	if (!net_resolve(text, &address, err))
		return -1;
	int listener = enable(socket(address.socket.ss_family, SOCK_STREAM | SOCKET_FLAGS, 0),
			      SOL_SOCKET, SO_REUSEADDR);

	if (listener >= 0 && (bind(listener, (struct sockaddr *)&address.socket, address.length) ||
			      listen(listener, 8)))
		listener = net_close_keeping_errno(listener);
	if (listener < 0)
		fail(err, "cannot listen on %s: %s; choose another address or port", text,
		     strerror(errno));
	return listener;
}

int net_accept(int listener)
{
	return enable(accept4(listener, NULL, NULL, SOCKET_FLAGS), IPPROTO_TCP, TCP_NODELAY);
}

int net_port(int socket)
{
	/* The port lies at the same place in both families. */
	struct sockaddr_in6 bound = { 0 };

	getsockname(socket, (struct sockaddr *)&bound, &(socklen_t){ sizeof bound });
	return ntohs(bound.sin6_port);
}
