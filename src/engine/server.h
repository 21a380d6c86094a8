/* The engine's end of its private socket. It never waits: a slow client just misses statuses. */
#pragma once

#include "src/session/session.h"
#include "src/session/view.h"

#include <poll.h>

#define MAX_CLIENTS 16
#define SERVER_POLLFDS (MAX_CLIENTS + 1)

struct server_hooks {
	void *context;
	bool (*request)(void *context, const struct input *input, struct error *refusal);
	/* Somebody can see a console. */
	void (*heartbeat)(void *context);
	void (*consoles_changed)(void *context, int count);
};

/* The view and the strings outlive the server. */
struct server *server_open(const char *study_folder, const char *recording_path,
			   const struct view *view, const struct server_hooks *hooks,
			   struct error *err);
/* Makes the socket again if it was deleted, since nobody could reach the stop without it. */
void server_keep_socket(struct server *server);
/* Takes no more clients; those it has stay until server_close. */
void server_withdraw(struct server *server);
void server_close(struct server *server);

void server_pollfds(const struct server *server, struct pollfd *fds);
/* Whether it has work that poll would not show. */
bool server_is_busy(const struct server *server);
/* `fds` are those of server_pollfds, after the poll. */
void server_receive(struct server *server, const struct pollfd *fds);

/* Of the view's first `count` seconds, how many every console has. Those must then be removed. */
size_t server_release_seconds(struct server *server, size_t count);
/* The view's last step was replaced. */
void server_revise_step(struct server *server);
/* Sends what is new in the view. With `changed` the status goes out now, and not at its turn. */
void server_publish(struct server *server, bool changed);
