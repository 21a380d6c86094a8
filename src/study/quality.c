#include "src/study/quality.h"

#include "src/forms/forms.h"
#include "src/study/study.h"

#include <gsl/gsl_statistics_double.h>
#include <sys/param.h>

/* Past these the operator is asked to look. They are our own, and exclude nobody. */
#define MIN_VALID_PERCENT 95
#define MIN_RISE_US 0.2
#define MIN_SUDS_PERCENT 80
#define MAX_DELAY_MS 250

const char *const quality_topic_labels[QUALITY_TOPIC_COUNT] = { "Signal",  "Response", "SUDs",
								"Answers", "VR link",  "Conduct" };

static double percent(int part, int whole)
{
	return whole ? 100.0 * part / whole : NAN;
}

static void measure_signal(const struct history *history, struct quality *quality)
{
	int running = 0, valid = 0, invalid_run = 0;
	double low_us = NAN;

	quality->rise_us = NAN;
	for (size_t i = 0; i < history->seconds.count; i++) {
		const struct second *second = &history->seconds.items[i];

		if (second->state != STATE_RUNNING)
			continue;
		running++;
		valid += second->valid;
		invalid_run = second->valid ? 0 : invalid_run + 1;
		quality->longest_invalid_s = MAX(quality->longest_invalid_s, invalid_run);
		low_us = fmin(low_us, second->scl_us);
		if (second->exposing)
			quality->rise_us = fmax(quality->rise_us, second->scl_us - low_us);
	}
	quality->valid_percent = percent(valid, running);
}

static void measure_suds(const struct history *history, struct quality *quality)
{
	int rated = 0, last = NO_SUDS;

	for (size_t i = 0; i < history->seconds.count; i++) {
		const struct second *second = &history->seconds.items[i];

		quality->exposed_s += second->exposing;
		if (!second->exposing || second->suds == NO_SUDS)
			continue;
		quality->suds_moved |= rated++ && second->suds != last;
		last = second->suds;
	}
	quality->suds_percent = percent(rated, quality->exposed_s);
}

static void measure_steps(const struct history *history, struct quality *quality)
{
	ARRAY(double) delays_ms = { 0 };

	quality->delay_max_ms = NAN;
	for (size_t i = 0; i < history->steps.count; i++) {
		const struct step *step = &history->steps.items[i];

		quality->unmeasured_steps += step->result == STEP_BAD_SIGNAL;
		if (step->shown_ns == NEVER_NS)
			continue;
		double delay_ms = (double)(step->shown_ns - step->time_ns) / MILLISECOND_NS;

		ARRAY_PUSH(delays_ms, delay_ms);
		quality->delay_max_ms = fmax(quality->delay_max_ms, delay_ms);
	}
	quality->delay_median_ms =
		delays_ms.count ? gsl_stats_median(delays_ms.items, 1, delays_ms.count) : NAN;
	free(delays_ms.items);
}

/* Outside the protocol a stop is a test of the key, and a gap is electrodes going on or off. */
static void count_events(const struct history *history, struct quality *quality)
{
	int counts[EVENT_COUNT] = { 0 };
	bool during = false;

	for (size_t i = 0; i < history->events.count; i++) {
		enum event_kind kind = history->events.items[i].kind;

		during = kind == EVENT_START || (during && kind != EVENT_END);
		counts[kind] += during || kind == EVENT_OVERRIDE || kind == EVENT_DEVIATION;
	}
	quality->gaps = counts[EVENT_GAP];
	quality->unconfirmed = counts[EVENT_UNCONFIRMED];
	quality->stops = counts[EVENT_STOP];
	quality->pauses = counts[EVENT_PAUSE];
	quality->deviations = counts[EVENT_DEVIATION];
	quality->overrides = counts[EVENT_OVERRIDE];
}

static bool count_answers(struct recording *recording, struct quality *quality, struct error *err)
{
	char *folder = study_folder_of(sqlite3_db_filename(recording->db, "main"));
	struct forms forms;
	bool ok = forms_open(recording, folder, NULL, &forms, err);

	for (size_t i = 0; i < forms.count; i++) {
		const struct sitting *sitting = forms.items[i].sitting;

		quality->open_forms += sitting_unanswered(sitting) > 0;
		for (size_t j = 0; j < sitting->fields.count; j++)
			quality->blank_answers +=
				sitting->fields.items[j].answer.blank == BLANK_DECLINED &&
				!sitting->fields.items[j].item->optional;
	}
	forms_close(&forms);
	free(folder);
	return ok;
}

/* Adds ", 2 gaps" or nothing. */
static void mention(struct quality_finding *finding, int count, const char *noun, const char *rest)
{
	if (count)
		TEXT_APPEND(finding->text, "%s%d %s%s%s", *finding->text ? ", " : "", count, noun,
			    count == 1 ? "" : "s", rest);
}

static struct quality_finding judge_signal(const struct quality *quality)
{
	if (isnan(quality->valid_percent))
		return (struct quality_finding){ true, "the protocol never ran" };

	struct quality_finding finding = { .concern = quality->valid_percent < MIN_VALID_PERCENT ||
						      quality->gaps || quality->unmeasured_steps };

	TEXT_SET(finding.text, "%.0f %% valid", floor(quality->valid_percent));
	if (quality->longest_invalid_s)
		TEXT_APPEND(finding.text, ", lost for %d s at most", quality->longest_invalid_s);
	mention(&finding, quality->gaps, "gap", "");
	mention(&finding, quality->unmeasured_steps, "step", " not measured");
	if (finding.concern)
		TEXT_APPEND(finding.text, "; look at the electrodes and the cable");
	return finding;
}

static struct quality_finding judge_response(const struct quality *quality)
{
	struct quality_finding finding = { .concern = quality->rise_us < MIN_RISE_US };

	if (isnan(quality->rise_us))
		return (struct quality_finding){ true, "nothing was measured during exposure" };
	if (finding.concern)
		TEXT_SET(
			finding.text,
			"none: SCL rose only %.2f µS; note cold hands, dry electrodes or medicines",
			quality->rise_us);
	else
		TEXT_SET(finding.text, "SCL rose by up to %.1f µS", quality->rise_us);
	return finding;
}

static struct quality_finding judge_suds(const struct quality *quality)
{
	struct quality_finding finding = { .concern = quality->suds_percent < MIN_SUDS_PERCENT ||
						      !quality->suds_moved };

	if (!quality->exposed_s)
		return (struct quality_finding){ true, "there was no exposure to rate" };
	if (quality->suds_percent == 0)
		return (struct quality_finding){ true,
						 "never touched; ask whether they saw the slider" };
	TEXT_SET(finding.text, "rated for %.0f %% of the exposure%s", floor(quality->suds_percent),
		 quality->suds_moved ? "" : ", always the same; ask whether that was meant");
	return finding;
}

static struct quality_finding judge_answers(const struct quality *quality)
{
	struct quality_finding finding = { .concern =
						   quality->open_forms || quality->blank_answers };

	mention(&finding, quality->open_forms, "form", " not finished");
	mention(&finding, quality->blank_answers, "item", " declined");
	if (!finding.concern)
		TEXT_SET(finding.text, "none missing");
	return finding;
}

static struct quality_finding judge_link(const struct quality *quality)
{
	struct quality_finding finding = { .concern = quality->delay_max_ms > MAX_DELAY_MS ||
						      quality->unconfirmed };

	if (isnan(quality->delay_max_ms))
		TEXT_SET(finding.text, "no delay measured");
	else
		TEXT_SET(finding.text, "delay %.0f ms as a rule, %.0f ms at worst",
			 quality->delay_median_ms, quality->delay_max_ms);
	mention(&finding, quality->unconfirmed, "change", " not confirmed");
	return finding;
}

static struct quality_finding judge_conduct(const struct quality *quality)
{
	struct quality_finding finding = { .concern = quality->stops || quality->pauses ||
						      quality->overrides };

	mention(&finding, quality->stops, "stop", "");
	mention(&finding, quality->pauses, "pause", "");
	mention(&finding, quality->deviations, "deviation", "");
	mention(&finding, quality->overrides, "preflight override", "");
	if (!*finding.text)
		TEXT_SET(finding.text, "no stop, pause or deviation");
	return finding;
}

bool quality_assess(struct recording *recording, const struct history *history,
		    struct quality *quality, struct error *err)
{
	static struct quality_finding (*const judges[])(const struct quality *) = {
		[QUALITY_SIGNAL] = judge_signal, [QUALITY_RESPONSE] = judge_response,
		[QUALITY_SUDS] = judge_suds,	 [QUALITY_ANSWERS] = judge_answers,
		[QUALITY_LINK] = judge_link,	 [QUALITY_CONDUCT] = judge_conduct,
	};

	*quality = (struct quality){ 0 };
	measure_signal(history, quality);
	measure_suds(history, quality);
	measure_steps(history, quality);
	count_events(history, quality);
	if (!count_answers(recording, quality, err))
		return false;
	for (int topic = 0; topic < QUALITY_TOPIC_COUNT; topic++) {
		quality->findings[topic] = judges[topic](quality);
		quality->concerns += quality->findings[topic].concern;
	}
	return true;
}
