/* What the computer itself must offer a session. */
#pragma once

#include "src/base/error.h"
#include "src/protocol/protocol.h"

/* Takes the study's engine lock and returns its descriptor, or fails naming the session that has
 * it. */
int machine_lock_study(const char *study_folder, struct error *err);
bool machine_has_room(const char *study_folder, const struct protocol *protocol, double rate_hz,
		      struct error *why);
/* Whether systemd is set to kill a user's processes when they log out. */
bool machine_kills_at_logout(void);
