/* Reduces a recorded session's signals to segments, time courses and SCRs. */
#include "src/results/analysis/dataset.h"
#include "src/session/event_words.h"
#include "src/signal/scr.h"

struct reduction {
	struct participant_data *participant;
	const struct protocol *protocol;
	const struct recorded_session *session;
	const struct history *history;
};

/* NULL outside a block. */
static struct segment *segment_at(const struct reduction *r, const struct second *second)
{
	if (!second_counts(r->session, second) || second->target == NO_TARGET)
		return NULL;
	return participant_open_segment(r->participant, cell_of(second->condition, second->target));
}

static double trace_value(const struct reduction *r, const struct second *second, enum trace_id id)
{
	if (id == TRACE_SCL)
		return post_hoc_level(r->session, second->scl_us);
	return second->suds == NO_SUDS ? NAN : (double)second->suds;
}

static void fill_segments(const struct reduction *r)
{
	ARRAY_EACH(second, r->history->seconds) {
		struct segment *segment = segment_at(r, second);

		for (int id = 0; segment && id < TRACE_COUNT; id++)
			ARRAY_PUSH(segment->traces[id], trace_value(r, second, id));
		if (segment && second->valid) {
			segment->totals.valid_s++;
			segment->totals.scl_us += second->scl_us;
			segment->totals.live_level += second->level;
		}
	}
}

/* The protocol's clock goes back to the start of a broken step, so its rerun takes its place. */
static void fill_course(const struct reduction *r, int phase, int64_t start_ns)
{
	const struct history *history = r->history;
	int64_t elapsed_ns = 0, steps_done = 0;
	size_t next_step = 0;

	ARRAY_EACH(second, history->seconds) {
		if (second->phase != phase || !second_counts(r->session, second))
			continue;
		for (; next_step < history->steps.count &&
		       history->steps.items[next_step].time_ns < second->time_ns + SECOND_NS;
		     next_step++) {
			const struct step *step = &history->steps.items[next_step];

			if (step->phase == phase && step->take == second->take) {
				/* One that was taken back shares its time with the next. */
				if (!next_step || step[-1].result != STEP_TAKEN_BACK)
					elapsed_ns = steps_done * r->protocol->step_ns;
				steps_done += step_ran_out(step);
			}
		}
		for (int id = 0; id < TRACE_COUNT; id++)
			if (elapsed_ns < r->protocol->phases[phase].duration_ns)
				series_put(&r->participant->courses[id],
					   (size_t)((start_ns + elapsed_ns) / SECOND_NS),
					   trace_value(r, second, id));
		elapsed_ns += SECOND_NS;
	}
}

static void list_sightings(const struct reduction *r)
{
	ARRAY_EACH(step, r->history->steps) {
		double level = post_hoc_level(r->session, step->mean_us);

		if (step->target != NO_TARGET && step->take == r->session->takes[step->phase] &&
		    !isnan(level))
			ARRAY_PUSH(r->participant->sightings,
				   (struct sighting){ step->spider, level });
	}
}

static void add_departure(struct participant_data *participant, const struct event *event)
{
	char *before = participant->departures;
	bool named = event->kind == EVENT_DEVIATION;

	participant->departures =
		xasprintf("%s%s%s%s%s%s at %.0f s", before ? before : "", before ? "; " : "",
			  named ? "" : event_names[event->kind], named ? "" : " (",
			  event_gist(event).text, named ? "" : ")", clock_seconds(event->time_ns));
	free(before);
}

const char *why_abandoned(const struct recorded_session *session)
{
	static const char *const faults[CAUSE_COUNT] = {
		[CAUSE_SIGNAL] = "the skin signal failed, and the session did not go on",
		[CAUSE_HOST] = "the VR app failed, and the session did not go on",
		[CAUSE_UNWATCHED] = "the console was closed, and the session did not go on",
		[CAUSE_DISK] = "saving failed, and the session did not go on",
		[CAUSE_BASELINE] =
			"the baseline had too little valid signal, and the session did not go on",
		[CAUSE_AGENT] = "the lab's own program ended, and the session did not go on",
	};
	const struct history *history = &session->history;
	const char *fault = NULL;
	int64_t ran_ns = 0;

	if (session->recording->outcome == OUTCOME_COMPLETE)
		return NULL;
	ARRAY_EACH(second, history->seconds)
		if (second->state == STATE_RUNNING)
			ran_ns = second->time_ns;
	ARRAY_EACH(event, history->events)
		if (!fault && event->kind == EVENT_PAUSE && event->time_ns >= ran_ns)
			fault = faults[event->which];
	return fault;
}

static void read_events(const struct reduction *r)
{
	r->participant->fault = why_abandoned(r->session);
	ARRAY_EACH(halt, r->session->halts)
		if (halt->kind == EVENT_STOP && *halt->condition)
			ARRAY_PUSH(r->participant->stops, *halt);
	ARRAY_EACH(event, r->history->events) {
		r->participant->alarmed |= event->kind == EVENT_ALARM;
		r->participant->typed_ceiling |=
			event->kind == EVENT_CEILING && event->which == CEILING_TYPED;
		r->participant->deviations += event->kind == EVENT_DEVIATION;
		if (event_is_departure(event))
			add_departure(r->participant, event);
	}
}

static struct steering_data *steering_of(const struct reduction *r, int block)
{
	const struct protocol *protocol = r->participant->protocol;
	const char *condition =
		order_condition(protocol, &r->session->recording->identity.order, block);

	ARRAY_EACH(steering, r->participant->steering)
		if (steering->condition == condition)
			return steering;
	ARRAY_PUSH(r->participant->steering, (struct steering_data){ condition });
	return &r->participant->steering.items[r->participant->steering.count - 1];
}

/*
 * A rule is logged as its step ends, or after a broken step as the next begins. Of two that act on
 * one decision, the last has its way.
 */
static void count_steering(const struct reduction *r)
{
	const struct history *history = r->history;
	size_t next = 0;

	ARRAY_EACH(step, history->steps) {
		int block = r->protocol->phases[step->phase].block;
		enum rule rule = RULE_COUNT;
		bool alarmed = false;
		bool on_resuming = step->result == STEP_BROKEN && step->decided &&
				   step + 1 < history->steps.items + history->steps.count;
		int64_t decided_ns = on_resuming ? step[1].time_ns : step->end_ns;

		for (; next < history->events.count &&
		       history->events.items[next].time_ns <= decided_ns;
		     next++) {
			const struct event *event = &history->events.items[next];

			alarmed |= event->kind == EVENT_ALARM && event->time_ns >= step->time_ns;
			if (event->kind == EVENT_RULE && event->time_ns == decided_ns)
				rule = event->which;
		}
		if (block == NO_BLOCK)
			continue;

		struct steering_data *steering = steering_of(r, block);
		steering->alarmed |= alarmed;
		steering->decisions += step->decided;
		if (step->decided && rule < RULE_COUNT)
			steering->overruled[rule]++;
	}
}

/* By the smoothed level, which a single spike does not widen. */
static void judge_response(const struct reduction *r)
{
	double least_us = NAN, most_us = NAN;

	ARRAY_EACH(second, r->history->seconds) {
		least_us = fmin(least_us, second->scl_us);
		most_us = fmax(most_us, second->scl_us);
	}
	r->participant->range_us = most_us - least_us;
	r->participant->non_responder = r->participant->segments.count &&
					most_us - least_us < r->protocol->design.min_range_us;
}

static void count_scr(const struct reduction *r, const struct scr *scr)
{
	size_t index = (size_t)(scr->onset_ns / SECOND_NS);

	if (scr->onset_ns < 0 || index >= r->history->seconds.count)
		return;

	struct segment *segment = segment_at(r, &r->history->seconds.items[index]);
	if (segment) {
		segment->totals.scrs++;
		segment->totals.scr_us += scr->amplitude_us;
	}
}

/* The session accepted whatever level it found in a baseline, and so must the mask. */
static void mark_baselines(const struct reduction *r, bin_array *bins)
{
	ARRAY_EACH(bin, *bins) {
		size_t index = (size_t)(bin->time_ns / SECOND_NS);

		if (index >= r->history->seconds.count)
			continue;

		const struct second *second = &r->history->seconds.items[index];
		if (second->state == STATE_RUNNING && r->protocol->phases[second->phase].baseline)
			bin->flags |= BIN_IN_BASELINE;
	}
}

static bool count_scrs(const struct reduction *r, struct error *err)
{
	bin_array bins = { 0 };
	bool ok = recording_read_bins(r->session->recording, &bins, err);

	mark_baselines(r, &bins);

	struct trace trace =
		trace_judge(bins.items, bins.count, &r->protocol->signal, TRACE_MASKED);
	struct scrs scrs = scr_find(&trace, SCR_THRESHOLD_US);

	ARRAY_EACH(scr, scrs)
		count_scr(r, scr);
	free(scrs.items);
	trace_free(&trace);
	free(bins.items);
	return ok;
}

static double planned_seconds(const struct recorded_session *session, struct cell cell)
{
	struct timeline timeline = timeline_of(session->recording->protocol);
	double seconds = 0;

	ARRAY_EACH(span, timeline)
		if (span->target == cell.target &&
		    strcmp(session->blocks[span->block].condition, cell.condition) == 0)
			seconds += span->length_s;
	free(timeline.items);
	return seconds;
}

/* A stop is an outcome, so a segment that it cut short is judged by the time that it did last. */
static double needed_seconds(const struct participant_data *participant,
			     const struct recorded_session *session, const struct segment *segment)
{
	double planned = planned_seconds(session, segment->cell);
	double lasted = (double)segment->traces[TRACE_SCL].count;
	double expected = planned > 0 ? planned : lasted;

	if (participant_was_stopped(participant, segment->cell.condition, CAUSE_NONE))
		expected = fmin(expected, lasted);
	return fmax(1, session->recording->protocol->scale.min_valid_share * expected);
}

static void measure(struct segment *segment, const struct protocol *protocol, double needed_s)
{
	double valid_s = segment->totals.valid_s;

	segment->too_short = (double)segment->traces[TRACE_SCL].count < needed_s;
	for (int id = 0; id < TRACE_COUNT; id++)
		segment_measure(segment, protocol, id, needed_s);
	if (valid_s < needed_s)
		return;
	segment->figures[FIGURE_SCL_US] = segment->totals.scl_us / valid_s;
	segment->figures[FIGURE_LIVE_LEVEL] = segment->totals.live_level / valid_s;
}

static void measure_scrs(struct segment *segment)
{
	double valid_s = segment->totals.valid_s, scrs = segment->totals.scrs;

	if (isnan(segment->figures[FIGURE_SCL_US]))
		return;
	segment->figures[FIGURE_SCR_COUNT] = scrs;
	segment->figures[FIGURE_SCR_RATE] = 60 * scrs / valid_s;
	segment->figures[FIGURE_SCR_AMPLITUDE] = scrs > 0 ? segment->totals.scr_us / scrs : NAN;
	segment->figures[FIGURE_SCR_SUM] = 60 * segment->totals.scr_us / valid_s;
}

void reduce_history(struct participant_data *participant, const struct recorded_session *session)
{
	struct reduction r = { participant, participant->protocol, session, &session->history };

	order_to_text(r.protocol, &session->recording->identity.order, participant->order);
	fill_segments(&r);
	list_sightings(&r);
	read_events(&r);
	count_steering(&r);
	judge_response(&r);
	reduce_phases(participant, session);
	participant->invitations = session->invitations;
	participant->invitations_answered = session->invitations_answered;
	ARRAY_EACH(second, session->history.seconds) {
		participant->rated_aloud |= second->suds != NO_SUDS && second->suds_spoken;
		participant->rated_by_slider |= second->suds != NO_SUDS && !second->suds_spoken;
	}
	ARRAY_EACH(step, session->history.steps)
		participant->used_heart |= step->decided && step->trust_heart > 0;
	ARRAY_EACH(segment, participant->segments)
		measure(segment, r.protocol, needed_seconds(participant, session, segment));
}

void reduce_courses(struct participant_data *participant, const struct recorded_session *session)
{
	struct reduction r = { participant, participant->protocol, session, &session->history };
	int64_t start_ns = 0;

	/* Without a block, the rescaled level would be a baseline's noise, stretched. */
	for (int phase = 0; participant->segments.count && phase < r.protocol->phase_count;
	     phase++) {
		fill_course(&r, phase, start_ns);
		start_ns += r.protocol->phases[phase].duration_ns;
	}
}

bool reduce_signals(struct participant_data *participant, const struct recorded_session *session,
		    struct error *err)
{
	struct reduction r = { participant, participant->protocol, session, &session->history };

	reduce_history(participant, session);
	if (!participant->segments.count)
		return true;
	if (!count_scrs(&r, err) || !reduce_heart(participant, session, err))
		return false;
	ARRAY_EACH(segment, participant->segments)
		measure_scrs(segment);
	return true;
}
