/* Plays a recording by feeding its inputs to a new session. */
#pragma once

#include "src/record/recording.h"

/* The recording outlives the player, which begins at time 0. */
struct player *player_new(struct recording *recording, struct error *err);
void player_free(struct player *player);

int64_t player_length_ns(const struct player *player);
/* Forwards or backwards. */
void player_seek(struct player *player, int64_t time_ns);
const struct view *player_view(const struct player *player);

/* Plays to the end, and fails at the first step or second that differs from the recorded one. */
bool player_verify(struct player *player, int *decisions, struct error *err);
