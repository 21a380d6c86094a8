#include "src/study/record/player.h"

#include <sys/param.h>

struct player {
	const struct recording *recording;
	struct history recorded; /* borrowed */
	/* Its seconds and events are the first of those recorded; its steps are its own. */
	struct view view;
};

struct player *player_new(const struct recording *recording, const struct history *history)
{
	struct player *player = xcalloc(1, sizeof *player);

	player->recording = recording;
	player->view.protocol = recording->protocol;
	player->view.identity = recording->identity;
	player->recorded = *history;
	player->view.history.seconds.items = player->recorded.seconds.items;
	player->view.history.events.items = player->recorded.events.items;
	player_seek(player, 0);
	return player;
}

void player_free(struct player *player)
{
	if (!player)
		return;
	free(player->view.history.steps.items);
	free(player);
}

/* What follows the end, such as the time spent on forms, has nothing to show. */
int64_t player_length_ns(const struct player *player)
{
	ARRAY_EACH(event, player->recorded.events)
		if (event->kind == EVENT_END && player->recording->started)
			return event->time_ns;
	return player->recording->length_ns;
}

static void set_state(struct status *status, enum session_state state)
{
	status->state = state;
	status->cause = CAUSE_NONE;
	status->message[0] = '\0';
}

static void follow_event(struct player *player, const struct event *event)
{
	struct status *status = &player->view.status;

	switch (event->kind) {
	case EVENT_START:
		set_state(status, STATE_RUNNING);
		status->last_suds = NO_SUDS;
		break;
	case EVENT_SUDS:
		status->last_suds = event->number;
		status->rated_ns = event->time_ns;
		break;
	case EVENT_STOP:
	case EVENT_PAUSE:
		status->state = event->kind == EVENT_STOP ? STATE_STOPPED : STATE_PAUSED;
		status->cause = (enum cause)event->which;
		TEXT_SET(status->message, "%s", event->text);
		break;
	case EVENT_BASELINE:
		status->floor_us = event->value;
		break;
	case EVENT_CEILING:
		status->ceiling_us = event->value;
		break;
	case EVENT_SIGNAL:
		status->signal.fault = (enum signal_fault)event->which;
		break;
	case EVENT_HEART:
		status->heart.quality = (enum heart_quality)event->which;
		break;
	case EVENT_END:
		set_state(status, STATE_DONE);
		status->outcome = player->recording->outcome;
		break;
	default:
		break;
	}
}

static void follow_second(struct player *player, const struct second *second)
{
	struct status *status = &player->view.status;

	if (second->phase != status->phase || second->take != status->take)
		status->phase_elapsed_ns = 0;
	status->phase = second->phase;
	status->take = second->take;
	if (second->state != status->state)
		set_state(status, second->state);
	status->phase_elapsed_ns += second->state == STATE_RUNNING ? SECOND_NS : 0;
	status->suds = second->suds;
	status->suds_spoken = second->suds_spoken;
	status->suds_alarm = second->suds >= player->view.protocol->stop.alarm_suds;
	status->heart.rate_bpm = second->heart_bpm;
	status->signal.eda_us = second->eda_us;
	status->signal.age_ns = second->valid ? 0 : status->signal.age_ns + SECOND_NS;
	if (second->valid) {
		status->signal.scl_us = second->scl_us;
		status->level = second->level;
	}
}

/* A second is told at its end, and before the events of that instant. */
static void follow_history(struct player *player, int64_t time_ns)
{
	const struct history *all = &player->recorded;
	size_t *seconds = &player->view.history.seconds.count;
	size_t *events = &player->view.history.events.count;

	for (*seconds = *events = 0;;) {
		int64_t second_ns = *seconds < all->seconds.count
					    ? all->seconds.items[*seconds].time_ns + SECOND_NS
					    : NEVER_NS;
		int64_t event_ns =
			*events < all->events.count ? all->events.items[*events].time_ns : NEVER_NS;

		if (MIN(second_ns, event_ns) > time_ns)
			return;
		if (second_ns <= event_ns)
			follow_second(player, &all->seconds.items[(*seconds)++]);
		else
			follow_event(player, &all->events.items[(*events)++]);
	}
}

/* A step that is on show has no result yet. */
static void show_step(struct player *player, struct step *step, int64_t time_ns)
{
	struct status *status = &player->view.status;
	bool goes_on =
		step > player->view.history.steps.items && step[-1].result == STEP_TAKEN_BACK;
	int64_t start_ns = goes_on ? step[-1].time_ns : step->time_ns;

	step->result = STEP_OPEN;
	step->decided = false;
	step->valid_share = step->mean_us = step->mean_level = NAN;
	step_clear_judgement(step);
	set_state(status, STATE_RUNNING);
	status->exposing = true;
	status->phase = step->phase;
	status->take = step->take;
	status->step_left_ns = MAX(start_ns + player->view.protocol->step_ns - time_ns, 0);
}

/* In a block the steps keep the protocol's clock, since a broken one is shown again in full. */
static void follow_steps(struct player *player, int64_t time_ns)
{
	struct history *shown = &player->view.history;
	struct status *status = &player->view.status;
	int64_t step_ns = player->view.protocol->step_ns, whole_ns = 0;
	struct step *last = NULL;

	for (shown->steps.count = 0; shown->steps.count < player->recorded.steps.count;) {
		const struct step *step = &player->recorded.steps.items[shown->steps.count];

		if (step->time_ns > time_ns)
			break;
		if (last && (last->phase != step->phase || last->take != step->take))
			whole_ns = 0;
		whole_ns += step->end_ns <= time_ns && step_ran_out(step) ? step_ns : 0;
		ARRAY_PUSH(shown->steps, *step);
		last = &shown->steps.items[shown->steps.count - 1];
	}
	if (last && last->end_ns > time_ns)
		show_step(player, last, time_ns);
	status->rebaselining = last && last->phase > status->phase;
	if (!last || last->phase != status->phase || last->take != status->take)
		return;
	status->phase_elapsed_ns =
		whole_ns + (status->exposing ? step_ns - status->step_left_ns : 0);
	status->spider = status->wish = last->spider;
	status->target = last->target;
	TEXT_SET(status->condition, "%s", last->condition);
}

/* Invitations are not recorded, since the protocol says when they come. */
static bool is_invited(const struct view *view)
{
	const struct status *status = &view->status;
	int64_t invited_for_ns = view->protocol->invite_ns - status->step_left_ns;

	return status->exposing && view->protocol->phases[status->phase].suds &&
	       invited_for_ns > 0 &&
	       (status->suds == NO_SUDS || view_rating_age_ns(view) > invited_for_ns);
}

void player_seek(struct player *player, int64_t time_ns)
{
	struct view *view = &player->view;

	time_ns = MAX(MIN(time_ns, player->recording->length_ns), 0);
	view->status = (struct status){
		.time_ns = time_ns,
		.take = 1,
		.forms_phase = -1,
		.target = NO_TARGET,
		.signal = { SIGNAL_SILENT, .eda_us = NAN, .scl_us = NAN, .rate_hz = NAN },
		.heart = { HEART_SILENT, NAN },
		.level = NAN,
		.floor_us = NAN,
		.ceiling_us = view->protocol->scale.ceiling_us,
		.suds = NO_SUDS,
		.last_suds = NO_SUDS,
	};
	follow_history(player, time_ns);
	follow_steps(player, time_ns);
	view->status.invited = is_invited(view);
	view->health = (struct health){ .sensor.good = view->status.signal.fault != SIGNAL_SILENT,
					.heart.good = true,
					.host.good = view->status.cause != CAUSE_HOST,
					.disk.good = view->status.cause != CAUSE_DISK,
					.host_delay_ns = NEVER_NS };
}

const struct view *player_view(const struct player *player)
{
	return &player->view;
}
