/* What a session takes from the same person's earlier visits and attempts. */
#include "src/engine/state.h"

#include "src/study/recorded_session.h"
#include "src/study/roster.h"

static void drop_bar(struct carried *carried, const char *spider)
{
	size_t kept = 0;

	ARRAY_EACH(bar, carried->bars)
		if (strcmp(bar->spider, spider) != 0)
			carried->bars.items[kept++] = *bar;
	carried->bars.count = kept;
}

/* Each lift undoes the latest bar of its own session, which may have been carried into it. */
static void take_events(struct carried *carried, const struct history *history)
{
	ARRAY(const char *) standing = { 0 };

	ARRAY_EACH(event, history->events) {
		if (event->kind == EVENT_BAR) {
			struct carried_bar bar;

			TEXT_SET(bar.spider, "%s", event->text);
			drop_bar(carried, bar.spider);
			ARRAY_PUSH(carried->bars, bar);
			ARRAY_PUSH(standing, event->text);
		} else if (event->kind == EVENT_DEVIATION && event->which == INPUT_LIFT &&
			   standing.count) {
			drop_bar(carried, standing.items[--standing.count]);
		} else if (event->kind == EVENT_LEARNED) {
			TEXT_SET(carried->learned, "%s", event->text);
		}
	}
	free(standing.items);
}

static void take_attempt(struct carried *carried, const struct attempt *attempt)
{
	struct recorded_session *session =
		attempt->recorded ? recorded_session_of(attempt, &(struct error){ 0 }) : NULL;

	if (session)
		take_events(carried, &session->history);
	carried->unreadable |= !session && (attempt->recorded || *attempt->damage);
	recorded_session_close(session);
}

/* Outside a trial, each dry run starts afresh. */
bool carry_over_read(struct engine *engine, struct error *err)
{
	const struct engine_options *options = &engine->options;
	struct study *study = engine->study;
	struct participant participant;
	struct roster roster;
	uint32_t visits = 0;

	if ((options->dry_run && !study_is_trial(study)) ||
	    !study_find_participant(study, options->participant, &participant,
				    &(struct error){ 0 }))
		return true;
	bool ok = roster_read_one(study, participant.id, &roster, err);

	for (const struct attempt *own = roster_first_attempt(&roster, participant.id); own;
	     own = own->next) {
		if (own->dry_run != options->dry_run || own->forms_only ||
		    own->outcome == OUTCOME_CANCELLED)
			continue;
		take_attempt(&engine->carried, own);
		if (own->visit < study->protocol->visit)
			visits |= 1u << own->visit;
	}
	engine->carried.earlier_visits = __builtin_popcount(visits);
	roster_clear(&roster);
	return ok;
}

void carry_over_apply(struct engine *engine)
{
	const struct carried *carried = &engine->carried;

	ARRAY_EACH(bar, carried->bars)
		engine_tell(engine, INPUT_BAR, 0, bar->spider);
	if (carried->bars.count)
		engine_log(
			engine, EVENT_WARNING, 0,
			"an earlier session of theirs had a stop, and the spiders that it ruled out stay ruled out; ask how they are");
	if (carried->unreadable)
		engine_log(
			engine, EVENT_WARNING, 0,
			"an earlier session of theirs cannot be read, so what it ruled out may be unknown; ask whether they stopped");
	/* No warning goes with this, since it would give the method away. */
	if (*carried->learned)
		engine_tell(engine, INPUT_LEARNED, 0, carried->learned);
}
