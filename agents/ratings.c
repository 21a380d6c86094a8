#include "agents/ratings.h"

#define MAX_UNRATED_RISES 3
/* Until a step up has been rated, it is taken to have added this much. */
#define UNRATED_RISE_SUDS 12

double ratings_goal(const struct protocol *protocol, int target)
{
	return fmin(target * SUDS_PER_LEVEL, protocol_highest_goal(protocol));
}

const char *ratings_forbid_rise(struct unrated_rises *rises, const struct protocol *protocol,
				const struct observation *seen)
{
	rises->count += !spider_equal(spider_mildest_of(seen->spider, rises->last), seen->spider);
	rises->last = seen->spider;
	if (seen->rated)
		rises->count = 0;
	if (seen->suds == NO_SUDS)
		return "waiting for a rating";
	bool may_be_there = seen->suds + rises->count * UNRATED_RISE_SUDS >=
			    ratings_goal(protocol, seen->next_target);

	if (rises->count >= MAX_UNRATED_RISES || (rises->count && may_be_there))
		return "waiting for a new rating before going up";
	return NULL;
}

void ratings_note_alarm(struct alarming_rises *alarming, const struct protocol *protocol,
			const struct observation *seen)
{
	if (!spider_equal(seen->spider, alarming->last))
		alarming->rose = spider_intensity(seen->spider) > spider_intensity(alarming->last);
	alarming->last = seen->spider;
	if (alarming->rose && seen->suds >= fmin(protocol->stop.alarm_suds, protocol->stop.suds)) {
		ARRAY_PUSH(alarming->spiders, seen->spider);
		alarming->rose = false;
	}
}

struct moves ratings_avoid_alarm(const struct alarming_rises *alarming, struct spider shown,
				 struct moves moves)
{
	struct moves kept = { 0 };

	for (int i = 0; i < moves.count; i++)
		if (action_direction(moves.actions[i]) < 0 ||
		    !spider_is_barred(action_apply(shown, moves.actions[i]),
				      alarming->spiders.items, (int)alarming->spiders.count))
			kept.actions[kept.count++] = moves.actions[i];
	return kept;
}
