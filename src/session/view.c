#include "src/session/view.h"

void history_add_second(struct history *history, const struct second *second)
{
	ARRAY_PUSH(history->seconds, *second);
}

void history_add_step(struct history *history, const struct step *step)
{
	size_t count = history->steps.count;

	if (count && history->steps.items[count - 1].index == step->index)
		history->steps.items[count - 1] = *step;
	else
		ARRAY_PUSH(history->steps, *step);
}

void history_add_event(struct history *history, const struct event *event)
{
	ARRAY_PUSH(history->events, *event);
}

static void rebase(int64_t *time_ns, int64_t origin_ns)
{
	if (*time_ns != NEVER_NS)
		*time_ns -= origin_ns;
}

void history_rebase(struct history *history, int64_t origin_ns)
{
	for (size_t i = 0; i < history->seconds.count; i++)
		rebase(&history->seconds.items[i].time_ns, origin_ns);
	for (size_t i = 0; i < history->events.count; i++)
		rebase(&history->events.items[i].time_ns, origin_ns);
	for (size_t i = 0; i < history->steps.count; i++) {
		rebase(&history->steps.items[i].time_ns, origin_ns);
		rebase(&history->steps.items[i].shown_ns, origin_ns);
		rebase(&history->steps.items[i].end_ns, origin_ns);
	}
}

void history_clear(struct history *history)
{
	free(history->seconds.items);
	free(history->steps.items);
	free(history->events.items);
	*history = (struct history){ 0 };
}
