#include "ui/live/audience.h"

#include "src/base/clock.h"

#include <stdlib.h>

#define ASK_EVERY_NS (2 * SECOND_NS)

/* A tmux that cannot be asked gives an empty line, which leaves the last answer standing. */
#define ASKER                                                                                \
	"while read -r _; do echo \"$(tmux display-message -p -t \"$TMUX_PANE\" "            \
	"'{\"clients\":#{?session_grouped,#{session_group_attached},#{session_attached}}}' " \
	"</dev/null 2>/dev/null)\"; done"

void audience_open(struct audience *audience, bool wanted)
{
	struct error ignored;

	*audience = (struct audience){ .present = true };
	if (wanted && getenv("TMUX") && getenv("TMUX_PANE"))
		child_open(&audience->asker, ASKER, NULL, &ignored);
}

void audience_close(struct audience *audience)
{
	child_close(&audience->asker);
}

bool audience_is_present(struct audience *audience, int64_t now_ns)
{
	struct channel *channel = audience->asker.channel;
	json_t *answer;

	if (!channel)
		return true;
	enum channel_result result = channel_receive(channel, &answer);

	if (result == CHANNEL_MESSAGE) {
		audience->present = json_integer_value(json_object_get(answer, "clients")) > 0;
		json_decref(answer);
	}
	audience->waiting &= result == CHANNEL_EMPTY;
	if (!audience->waiting && now_ns - audience->asked_ns >= ASK_EVERY_NS) {
		audience->waiting = channel_send(channel, json_object());
		audience->asked_ns = now_ns;
	}
	return audience->present;
}
