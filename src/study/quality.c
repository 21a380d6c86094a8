#include "src/study/quality.h"

#include <gsl/gsl_statistics_double.h>
#include <sys/param.h>

/* Past these the operator is asked to look. They are our own, and exclude nobody. */
#define MIN_VALID_PERCENT 95
#define MIN_HEART_PERCENT 90
#define MIN_RISE_US 0.2
#define MIN_HIGH_LEVEL 1
#define MAX_SHORTFALL_LEVELS 2
#define TIME_TO_REACH_S 60
#define MIN_SUDS_PERCENT 80
#define MAX_DELAY_MS 250

const char *const quality_topic_labels[QUALITY_TOPIC_COUNT] = {
	"Signal", "Heart",   "Response", "Targets",   "Method",
	"SUDs",	  "Answers", "VR app",	 "Equipment", "Events",
};

static double percent(int part, int whole)
{
	return whole ? 100.0 * part / whole : NAN;
}

static void measure_signal(const struct history *history, struct quality *quality)
{
	int running = 0, valid = 0, beating = 0, invalid_run = 0;
	double low_us = NAN;

	quality->rise_us = NAN;
	ARRAY_EACH(second, history->seconds) {
		if (second->state != STATE_RUNNING)
			continue;
		running++;
		valid += second->valid;
		beating += !isnan(second->heart_bpm);
		invalid_run = second->valid ? 0 : invalid_run + 1;
		quality->longest_invalid_s = MAX(quality->longest_invalid_s, invalid_run);
		low_us = fmin(low_us, second->scl_us);
		if (second->exposing)
			quality->rise_us = fmax(quality->rise_us, second->scl_us - low_us);
	}
	quality->valid_percent = percent(valid, running);
	quality->heart_percent = percent(beating, running);
}

/* The skin's level is no measure of a block whose agent steers by ratings. */
static bool follows_ratings(const struct recorded_session *session, int phase)
{
	const struct recorded_block *block = block_of_phase(session, phase);

	return block && block->steering == STEERS_BY_RATINGS;
}

/* A percentile, so that one cough does not pass for a response. */
static void measure_level(const struct recorded_session *session, struct quality *quality)
{
	ARRAY(double) levels = { 0 };
	bool by_ratings = false, by_other = false;

	quality->peak_suds = NO_SUDS;
	ARRAY_EACH(second, session->history.seconds) {
		if (!second->exposing)
			continue;
		if (follows_ratings(session, second->phase)) {
			by_ratings = true;
			quality->peak_suds = MAX(quality->peak_suds, second->suds);
			continue;
		}
		by_other |= block_of_phase(session, second->phase) != NULL;
		if (!isnan(second->level))
			ARRAY_PUSH(levels, second->level);
	}
	quality->ratings_only = by_ratings && !by_other;
	quality->high_level = levels.count ? gsl_stats_select(levels.items, 1, levels.count,
							      levels.count * 9 / 10)
					   : NAN;
	free(levels.items);
}

/* The engine judges the target of the step that is about to begin. Did any come within a level? */
static bool is_reached_after(const struct history *history, int64_t time_ns)
{
	const struct step *first = NULL;

	ARRAY_EACH(step, history->steps) {
		if (!first && step->time_ns >= time_ns)
			first = step;
		if (first && step->phase == first->phase && step->target == first->target &&
		    step->mean_level >= step->target - 1)
			return true;
	}
	return false;
}

/* Only a block that is steered by the level, or by hand, can fall short of a level. */
static void measure_targets(const struct recorded_session *session, struct quality *quality)
{
	const struct history *history = &session->history;
	int target_s[MAX_LEVEL + 1] = { 0 };

	quality->peak_level = NAN;
	ARRAY_EACH(step, history->steps)
		quality->peak_level = fmax(quality->peak_level, step->mean_level);
	ARRAY_EACH(second, history->seconds) {
		const struct recorded_block *block = block_of_phase(session, second->phase);

		if (second->exposing && second->target >= 0 && second->target <= MAX_LEVEL &&
		    block &&
		    (block->steering == STEERS_BY_LEVEL || block->steering == STEERS_BY_HAND) &&
		    second->target - quality->peak_level > MAX_SHORTFALL_LEVELS) {
			target_s[second->target]++;
			quality->far_target_s =
				MAX(quality->far_target_s, target_s[second->target]);
		}
	}
	ARRAY_EACH(event, history->events)
		quality->out_of_reach |=
			event->kind == EVENT_REACH && !is_reached_after(history, event->time_ns);
}

static void measure_suds(const struct protocol *protocol, const struct history *history,
			 struct quality *quality)
{
	int last = NO_SUDS;

	ARRAY_EACH(second, history->seconds) {
		if (!second->exposing)
			continue;
		quality->exposed_s++;
		quality->asked_s += protocol->phases[second->phase].suds;
		if (second->suds == NO_SUDS)
			continue;
		quality->suds_moved |= quality->rated_s++ && second->suds != last;
		last = second->suds;
	}
	quality->suds_percent = percent(quality->rated_s, quality->exposed_s);
}

/* A value that the slider kept from an earlier phase is no rating of this block. */
static void find_unrated_blocks(const struct protocol *protocol, const struct history *history,
				struct quality *quality)
{
	uint32_t asked = 0, rated = 0;
	size_t next = 0;

	for (size_t i = 0; i < history->seconds.count; i++) {
		const struct second *second = &history->seconds.items[i];
		const struct phase *phase = &protocol->phases[second->phase];

		if (phase->kind != PHASE_BLOCK)
			continue;
		uint32_t block = 1u << phase->block;
		bool given = has_event(history, &next, EVENT_SUDS, second->time_ns,
				       second->time_ns + SECOND_NS);

		if (second->exposing && phase->suds)
			asked |= block;
		else if (second->exposing)
			quality->unasked_blocks |= block;
		if (second->suds != NO_SUDS && (given || !i || second[-1].suds != second->suds))
			rated |= block;
	}
	quality->unrated_blocks = asked & ~rated;
}

/* A dry run's clock can run fast, but the link's delay is in real time. */
static void measure_steps(const struct history *history, double speed, struct quality *quality)
{
	ARRAY(double) delays_ms = { 0 };

	quality->delay_max_ms = NAN;
	ARRAY_EACH(step, history->steps) {
		quality->unmeasured_steps += step->result == STEP_BAD_SIGNAL;
		if (step->shown_ns == NEVER_NS)
			continue;
		double delay_ms = (double)(step->shown_ns - step->time_ns) / MILLISECOND_NS /
				  (speed > 0 ? speed : 1);

		ARRAY_PUSH(delays_ms, delay_ms);
		quality->delay_max_ms = fmax(quality->delay_max_ms, delay_ms);
	}
	quality->delay_median_ms =
		delays_ms.count ? gsl_stats_median(delays_ms.items, 1, delays_ms.count) : NAN;
	free(delays_ms.items);
}

/* It says that it works again only after trouble, so any word of it will do. */
static bool warns_of(const struct event *event, const char *device)
{
	return event->kind == EVENT_WARNING && strncmp(event->text, device, strlen(device)) == 0;
}

/* Outside the protocol, a gap is only the electrodes going on or coming off. */
static void count_events(const struct recorded_session *session, struct quality *quality)
{
	const struct history *history = &session->history;
	int counts[EVENT_COUNT] = { 0 };
	bool during = false;

	ARRAY_EACH(event, history->events) {
		enum event_kind kind = event->kind;

		during = kind == EVENT_START || (during && kind != EVENT_END);
		quality->trigger_failed |= during && warns_of(event, "trigger box:");
		quality->lsl_failed |= during && warns_of(event, "Lab Streaming Layer:");
		counts[kind] += during || kind == EVENT_OVERRIDE || kind == EVENT_DEVIATION;
	}
	quality->gaps = counts[EVENT_GAP];
	quality->unconfirmed = counts[EVENT_UNCONFIRMED];
	ARRAY_EACH(halt, session->halts)
		quality->stops += halt->kind == EVENT_STOP;
	quality->pauses = (int)session->halts.count - quality->stops;
	quality->deviations = counts[EVENT_DEVIATION];
	quality->overrides = counts[EVENT_OVERRIDE];
	quality->overruled = counts[EVENT_RULE];
}

static void count_answers(const struct forms *forms, struct quality *quality)
{
	quality->lost_forms = forms->lost;
	ARRAY_EACH(form, *forms) {
		const struct sitting *sitting = form->sitting;

		if (form->which == FORMS_STAFF) {
			quality->open_staff_forms += sitting_unanswered(sitting) > 0;
			continue;
		}
		quality->open_forms += sitting_unanswered(sitting) > 0;
		ARRAY_EACH(field, sitting->fields)
			quality->blank_answers +=
				field->answer.blank == BLANK_DECLINED && !field->item->optional;
	}
}

static struct remark judge_signal(const struct quality *quality)
{
	if (isnan(quality->valid_percent))
		return (struct remark){ true, .text = "the protocol never ran" };

	struct remark remark = { .concern = quality->valid_percent < MIN_VALID_PERCENT ||
					    quality->gaps || quality->unmeasured_steps };

	TEXT_SET(remark.text, "%.0f %% valid", floor(quality->valid_percent));
	if (quality->longest_invalid_s)
		TEXT_APPEND(remark.text, ", lost for %d s at most", quality->longest_invalid_s);
	remark_count(&remark, quality->gaps, "gap", "");
	remark_count(&remark, quality->unmeasured_steps, "step", " not measured");
	if (remark.concern)
		remark_advise(&remark, "Look at the electrodes and the cable.");
	return remark;
}

static struct remark judge_heart(const struct quality *quality)
{
	struct remark remark = { 0 };

	if (!quality->has_heart || isnan(quality->heart_percent))
		return remark;
	TEXT_SET(remark.text, "a heart rate for %.0f %% of the time",
		 floor(quality->heart_percent));
	if (quality->heart_percent < MIN_HEART_PERCENT)
		remark_advise(&remark,
			      "Test the heart's sensor and its leads before the next session.");
	return remark;
}

static struct remark judge_response(const struct quality *quality)
{
	struct remark remark = { 0 };

	if (isnan(quality->rise_us))
		return (struct remark){ true, .text = "nothing was measured during exposure" };
	if (quality->ratings_only) {
		TEXT_SET(remark.text, "SCL rose by up to %.2f µS", quality->rise_us);
		return remark;
	}
	if (quality->rise_us < MIN_RISE_US) {
		TEXT_SET(remark.text, "none: SCL rose only %.2f µS", quality->rise_us);
	} else if (quality->high_level < MIN_HIGH_LEVEL) {
		TEXT_SET(remark.text, "little: SCL rose %.1f µS, but the level stayed near %.1f",
			 quality->rise_us, quality->high_level);
	} else {
		TEXT_SET(remark.text, "SCL rose by up to %.1f µS", quality->rise_us);
		return remark;
	}
	remark_advise(&remark, "Note any cold hands, dry electrodes or medicines.");
	return remark;
}

static struct remark judge_targets(const struct quality *quality)
{
	struct remark remark = { 0 };

	if (quality->blinded)
		return (struct remark){ .text = "hidden, as the study is blinded",
					.unknown = true };
	if (quality->ratings_only && quality->peak_suds == NO_SUDS)
		return (struct remark){ .unknown = true,
					.text = "they are ratings, and none was given" };
	if (quality->ratings_only) {
		TEXT_SET(remark.text, "judged by the ratings: SUDs up to %d with a spider on show",
			 quality->peak_suds);
		return remark;
	}
	if (isnan(quality->peak_level))
		return (struct remark){ .unknown = true, .text = "no step was measured" };
	if (!quality->out_of_reach && quality->far_target_s < TIME_TO_REACH_S) {
		remark.unknown = quality->far_target_s;
		TEXT_SET(remark.text, "%s; level %.1f at most",
			 remark.unknown ? "too brief to judge" : "none was found out of reach",
			 quality->peak_level);
		return remark;
	}
	TEXT_SET(remark.text, "a target %s out of their reach: level %.1f at most",
		 quality->out_of_reach ? "was" : "seems", quality->peak_level);
	remark_advise(&remark,
		      "Do not push on. Next time, lower the top of the scale, or calibrate.");
	return remark;
}

/* A blinded operator must not learn that a block was run by a lab's program. */
static struct remark judge_method(const struct quality *quality)
{
	bool failed = quality->unanswered_steps || quality->program_pauses;
	struct remark remark = { 0 };

	if (!failed && !quality->overruled)
		return (struct remark){ .text = "no fault found" };
	if (quality->blinded) {
		TEXT_SET(remark.text, "the spider was not always adapted as planned");
		remark_advise(&remark,
			      "Have someone who is not blinded read the session's events.");
		return remark;
	}
	remark_count(&remark, quality->unanswered_steps, "step",
		     " held with no valid answer from the lab's program");
	remark_count(&remark, quality->program_pauses, "pause", " because the program ended");
	remark_count(&remark, quality->overruled, "decision", " overruled by a safety rule");
	if (failed)
		remark_advise(&remark, "Try the program with `spiderlab simulate session`.");
	return remark;
}

/* Adds "; no rating in block 1, 2" or nothing. */
static void list_blocks(struct remark *remark, const char *words, uint32_t blocks)
{
	if (blocks)
		TEXT_APPEND(remark->text, "%s%s in block", *remark->text ? "; " : "", words);
	for (int i = 0; i < MAX_PHASES; i++)
		if (blocks_have(blocks, i))
			TEXT_APPEND(remark->text, " %d%s", i + 1, blocks >> i > 1 ? "," : "");
}

static struct remark judge_suds(const struct quality *quality)
{
	double rated_percent = fmin(percent(quality->rated_s, quality->asked_s), 100);
	struct remark remark = { 0 };

	if (!quality->exposed_s)
		return (struct remark){ true, .text = "there was no exposure to rate" };
	if (!quality->asked_s)
		return (struct remark){ .text = "not collected: the protocol asks for none" };
	if (quality->rated_s) {
		TEXT_SET(remark.text, "rated for %.0f %% of the exposure%s", floor(rated_percent),
			 quality->suds_moved ? "" : ", always the same");
		list_blocks(&remark, "no rating", quality->unrated_blocks);
	} else {
		TEXT_SET(remark.text, "never touched");
	}
	list_blocks(&remark, "not collected", quality->unasked_blocks);
	if (quality->invitations)
		TEXT_APPEND(remark.text, "; answered %d of %d invitations",
			    quality->invitations_answered, quality->invitations);
	if (rated_percent < MIN_SUDS_PERCENT ||
	    2 * quality->invitations_answered < quality->invitations || quality->unrated_blocks)
		remark_advise(&remark, "Ask whether they saw the slider, and how bad it was.");
	else if (!quality->suds_moved)
		remark_advise(&remark, "Ask whether that was meant.");
	return remark;
}

static struct remark judge_answers(const struct quality *quality)
{
	struct remark remark = { 0 };

	remark_count(&remark, quality->open_forms, "form", " not finished");
	remark_count(&remark, quality->open_staff_forms, "form", " for staff not finished");
	remark_count(&remark, quality->blank_answers, "item", " declined");
	remark_count(&remark, quality->lost_forms, "form", " whose file cannot be read");
	if (quality->lost_forms)
		remark_advise(&remark, "Put it back in instruments/, then use `spiderlab ask`.");
	else if (quality->open_forms)
		remark_advise(&remark, "Finish with f on the home screen, or `spiderlab ask`.");
	else if (quality->open_staff_forms)
		remark_advise(&remark,
			      "Finish with b on the home screen, or `spiderlab ask --staff`.");
	else if (quality->blank_answers)
		remark_advise(&remark, "Ask whether that was meant; they may decline.");
	else
		TEXT_SET(remark.text, "none missing");
	return remark;
}

static struct remark judge_link(const struct quality *quality)
{
	struct remark remark = { .concern = quality->delay_max_ms > MAX_DELAY_MS ||
					    quality->unconfirmed };

	if (isnan(quality->delay_max_ms))
		TEXT_SET(remark.text, "no delay measured");
	else
		TEXT_SET(remark.text, "delay %.0f ms as a rule, %.0f ms at worst",
			 quality->delay_median_ms, quality->delay_max_ms);
	remark_count(&remark, quality->unconfirmed, "change", " not confirmed");
	if (remark.concern)
		remark_advise(&remark, "Test the VR app and its network before the next session.");
	return remark;
}

static struct remark judge_equipment(const struct quality *quality)
{
	struct remark remark = { 0 };

	if (!quality->trigger_failed && !quality->lsl_failed)
		return remark;
	TEXT_SET(remark.text, "markers may be missing from %s%s%s",
		 quality->trigger_failed ? "the trigger box" : "",
		 quality->trigger_failed && quality->lsl_failed ? " and " : "",
		 quality->lsl_failed ? "Lab Streaming Layer" : "");
	remark_advise(&remark, "Check the other recording against this session's events.");
	return remark;
}

static struct remark judge_conduct(const struct quality *quality)
{
	struct remark remark = { .concern =
					 quality->stops || quality->pauses || quality->overrides };

	remark_count(&remark, quality->stops, "stop", "");
	remark_count(&remark, quality->pauses, "pause", "");
	remark_count(&remark, quality->deviations, "deviation", " (such as a resume or a skip)");
	remark_count(&remark, quality->overrides, "preflight override", "");
	if (remark.concern)
		remark_advise(&remark, "Write down the reasons while you remember them.");
	if (!*remark.text)
		TEXT_SET(remark.text, "no stop, pause or deviation");
	return remark;
}

struct quality quality_assess(const struct recorded_session *session)
{
	static struct remark (*const judges[])(const struct quality *) = {
		[QUALITY_SIGNAL] = judge_signal,       [QUALITY_HEART] = judge_heart,
		[QUALITY_RESPONSE] = judge_response,   [QUALITY_TARGETS] = judge_targets,
		[QUALITY_METHOD] = judge_method,       [QUALITY_SUDS] = judge_suds,
		[QUALITY_ANSWERS] = judge_answers,     [QUALITY_LINK] = judge_link,
		[QUALITY_EQUIPMENT] = judge_equipment, [QUALITY_CONDUCT] = judge_conduct,
	};
	const struct recording *recording = session->recording;
	const struct history *history = &session->history;
	struct quality quality = { .blinded = recording->identity.blind,
				   .has_heart = identity_has_heart(&recording->identity),
				   .unanswered_steps = session->unanswered_steps,
				   .invitations = session->invitations,
				   .invitations_answered = session->invitations_answered,
				   .program_pauses = count_halts(session, CAUSE_AGENT) };

	measure_signal(history, &quality);
	measure_level(session, &quality);
	measure_targets(session, &quality);
	measure_suds(recording->protocol, history, &quality);
	find_unrated_blocks(recording->protocol, history, &quality);
	measure_steps(history, recording->identity.speed, &quality);
	count_events(session, &quality);
	count_answers(&session->rows.forms, &quality);
	for (int topic = 0; topic < QUALITY_TOPIC_COUNT; topic++) {
		if (!recording->protocol->phase_count && topic != QUALITY_ANSWERS)
			continue;
		quality.findings[topic] = judges[topic](&quality);
		quality.concerns += quality.findings[topic].concern;
	}
	return quality;
}
