#include "src/session/view.h"

#include "agents/ratings.h"

void step_clear_judgement(struct step *step)
{
	memset(step->reason, 0, sizeof step->reason);
	step->explored = false;
	step->reward = step->felt = step->felt_sd = NAN;
	step->trust_ratings = step->trust_skin = step->trust_heart = NAN;
	for (int i = 0; i < MAX_ATTRIBUTES; i++)
		step->fear[i] = step->fear_sd[i] = NAN;
}

static void shift_step(struct step *step, int64_t by_ns)
{
	step->time_ns -= by_ns;
	if (step->shown_ns != NEVER_NS)
		step->shown_ns -= by_ns;
	if (step->end_ns != NEVER_NS)
		step->end_ns -= by_ns;
}

void history_add_second(struct history *history, const struct second *second)
{
	ARRAY_PUSH(history->seconds, *second);
	history->seconds.items[history->seconds.count - 1].time_ns -= history->origin_ns;
}

void history_add_step(struct history *history, const struct step *step)
{
	size_t count = history->steps.count;

	if (count && history->steps.items[count - 1].index == step->index)
		history->steps.count--;
	ARRAY_PUSH(history->steps, *step);
	shift_step(&history->steps.items[history->steps.count - 1], history->origin_ns);
}

void history_add_event(struct history *history, const struct event *event)
{
	ARRAY_PUSH(history->events, *event);
	history->events.items[history->events.count - 1].time_ns -= history->origin_ns;
}

void history_rebase(struct history *history, int64_t origin_ns)
{
	int64_t by_ns = origin_ns - history->origin_ns;

	for (size_t i = 0; by_ns && i < history->seconds.count; i++)
		history->seconds.items[i].time_ns -= by_ns;
	for (size_t i = 0; by_ns && i < history->events.count; i++)
		history->events.items[i].time_ns -= by_ns;
	for (size_t i = 0; by_ns && i < history->steps.count; i++)
		shift_step(&history->steps.items[i], by_ns);
	history->origin_ns = origin_ns;
}

void history_clear(struct history *history)
{
	free(history->seconds.items);
	free(history->steps.items);
	free(history->events.items);
	*history = (struct history){ 0 };
}

void device_health_set(struct device_health *health, bool good, const char *detail)
{
	health->good = good;
	TEXT_SET(health->detail, "%s", detail ? detail : "");
	text_make_printable(health->detail);
}

bool view_steers_by_ratings(const struct view *view, const char *condition)
{
	for (int i = 0; i < view->protocol->condition_count; i++) {
		const struct condition *listed = &view->protocol->conditions[i];

		if (!listed->command && strcmp(listed->name, condition) == 0)
			return agent_find(condition)->steering == STEERS_BY_RATINGS;
	}
	return false;
}

double view_target_suds(const struct view *view, const char *condition, int target)
{
	if (target == NO_TARGET)
		return NAN;
	return view_steers_by_ratings(view, condition) ? ratings_goal(view->protocol, target)
						       : target * SUDS_PER_LEVEL;
}

const char *view_heart_trouble(const struct view *view)
{
	enum heart_quality quality = view->status.heart.quality;

	if (!identity_has_heart(&view->identity) || quality == HEART_GOOD)
		return NULL;
	return view->health.heart.good ? heart_qualities[quality].description
				       : view->health.heart.detail;
}

int64_t view_rating_age_ns(const struct view *view)
{
	return view->status.time_ns - view->status.rated_ns;
}
