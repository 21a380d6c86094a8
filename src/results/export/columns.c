#include "src/results/export/job.h"
#include "src/signal/heart/variability.h"

static const struct step no_step = {
	.phase = -2,
	.take = -1,
	.shown_ns = NEVER_NS,
	.end_ns = NEVER_NS,
	.target = NO_TARGET,
	.valid_share = NAN,
	.mean_us = NAN,
	.mean_level = NAN,
	.reward = NAN,
};

/* An attribute that is named like one of these gets a prefix. */
static const char *const taken_names[] = {
	"participant", "attempt",
	"time_s",      "condition",
	"target",      "level",
	"reward",      "result",
	"phase",       "take",
	"shown_s",     "end_s",
	"mean_us",     "valid_share",
	"mean_level",  "explored",
	"reason",      "dry_run",
	"trial_type",  "onset",
	"duration",    "detail",
	"block",       "felt",
	"felt_sd",     "trust_ratings",
	"trust_skin",  "trust_heart",
	"visit",       "visit_name",
	"arm",	       "trigger_code",
	"lsl_marker",  "trigger_in_doubt",
};

enum facet {
	FACET_SHOWN,
	FACET_NEXT,
	FACET_FEAR,
	FACET_FEAR_SD,
};

static const struct {
	const char *prefix, *help;
} facets[] = {
	[FACET_SHOWN] = { "", "On show" },
	[FACET_NEXT] = { "next_", "Chosen for the next step" },
	[FACET_FEAR] = { "fear_", "Levels that the agent believes it adds over its range" },
	[FACET_FEAR_SD] = { "fear_sd_", "The SD of that belief" },
};

static double facet_value(const struct step *step, enum facet facet, int index)
{
	if (facet == FACET_SHOWN)
		return step->spider.values[index];
	if (!step->decided)
		return NAN;
	if (facet == FACET_NEXT)
		return step->next.values[index];
	return facet == FACET_FEAR ? step->fear[index] : step->fear_sd[index];
}

static void name_attribute(struct output *out, const struct attribute *attribute, enum facet facet)
{
	bool taken = text_find(attribute->name, taken_names, COUNT_OF(taken_names)) >= 0;
	char name[COLUMN_NAME_SIZE], help[512];

	TEXT_SET(name, "%s%s%s", facets[facet].prefix, taken ? "attribute_" : "", attribute->name);
	TEXT_SET(help, "%s", facets[facet].help);
	for (int value = 0; facet <= FACET_NEXT && value < attribute->value_count; value++)
		TEXT_APPEND(help, "%s %d %s", value ? "," : ":", value, attribute->values[value]);
	put_number(out, name, NAN, "", help);
}

static void put_attributes(struct output *out, const struct job *job,
			   const struct protocol *protocol, const struct step *step,
			   enum facet facet)
{
	ARRAY_EACH(attribute, job->attributes) {
		int index = step ? attributes_find(&protocol->attributes, attribute->name) : -1;

		if (out->naming)
			name_attribute(out, attribute, facet);
		else
			put_number(out, "", index < 0 ? NAN : facet_value(step, facet, index), "",
				   "");
	}
}

void put_step(struct output *out, const struct job *job, const struct protocol *protocol,
	      const struct step *step)
{
	const struct step *row = step ? step : &no_step;

	put_text(out, "condition", row->condition, "The adapting agent, or calibration");
	put_count(out, "target", row->target, "The target level, 0 to 10");
	put_number(out, "level", round(row->mean_level), "",
		   "The live level that this stimulus gave: its window's mean, rounded");
	put_number(out, "reward", row->reward, "", "Of that level against the target, -1 to 1");
	put_attributes(out, job, protocol, step, FACET_SHOWN);
	put_text(
		out, "result", step ? step_result_names[step->result] : NULL,
		"measured, bad_signal, taken_back (after a rating far above the target), broken (by a pause, stop, skip or end) or open (at a crash)");
	put_count(out, "phase", row->phase + 1, "The protocol's phase, from 1");
	put_count(out, "take", row->take, "From 1; it rises when a phase is repeated");
	put_time(out, "shown_s", row->shown_ns, "When the VR app confirmed that it was on screen");
	put_time(out, "end_s", row->end_ns, "When it was replaced");
	put_number(out, "valid_share", row->valid_share, "", "Of its window, 0 to 1");
	put_number(out, "mean_us", row->mean_us, "uS", "The window's mean SCL");
	put_number(out, "mean_level", row->mean_level, "", "The window's mean live level");
	put_count(out, "explored", row->decided ? row->explored : -1,
		  "1 if the next stimulus was chosen to explore; empty without a decision");
	put_text(out, "reason", row->reason, "Why the next stimulus was chosen");
	for (enum facet facet = FACET_NEXT; facet <= FACET_FEAR_SD; facet++)
		put_attributes(out, job, protocol, step, facet);
}

void put_block(struct output *out, const struct protocol *protocol, int phase)
{
	int block = phase < 0 ? NO_BLOCK : protocol->phases[phase].block;

	put_count(out, "block", block == NO_BLOCK ? -1 : block + 1,
		  "From 1, as in the answers; a condition can have several");
}

void put_form_block(struct output *out, const struct row_key *key)
{
	put_count(out, "block", key->block == NO_BLOCK ? -1 : key->block + 1,
		  "The block which it is about, from 1");
}

static void put_estimate(struct output *out, const struct step *step, const char *name,
			 double value, const char *help)
{
	put_number(out, name, step->decided ? value : NAN, "", help);
}

void put_step_estimates(struct output *out, const struct protocol *protocol,
			const struct step *step)
{
	const struct step *row = step ? step : &no_step;

	put_block(out, protocol, row->phase);
	put_estimate(out, row, "felt", row->felt, "The agent's estimate of what is felt, 0 to 100");
	put_estimate(out, row, "felt_sd", row->felt_sd, "The SD of that estimate");
	put_estimate(out, row, "trust_ratings", row->trust_ratings,
		     "The ratings' share in it, 0 to 1");
	put_estimate(out, row, "trust_skin", row->trust_skin, "The skin's share in it, 0 to 1");
	put_estimate(out, row, "trust_heart", row->trust_heart, "The heart's share in it, 0 to 1");
}

void put_beat(struct output *out, const beat_array *beats, size_t index)
{
	const struct beat *beat = &beats->items[index];
	bool follows = index > 0 && !(beat->flags & BEAT_AFTER_GAP);

	put_number(out, "interval_ms",
		   follows ? (double)(beat->time_ns - beat[-1].time_ns) / MILLISECOND_NS : NAN,
		   "ms", "Since the beat before; missing after a gap");
	put_count(out, "normal", interval_is_normal(beats->items, beats->count, index),
		  "1 if that interval is normal, and so counts toward variability");
}

void put_outcome(struct output *out, enum outcome outcome)
{
	put_text(out, "outcome", outcome_names[outcome],
		 "complete, stopped_at_limit, ended_early or interrupted");
}

void put_participant(struct output *out, const struct participant_data *participant)
{
	put_text(out, "order", participant->order, "The conditions, in the order run");
	put_outcome(out, participant->outcome);
	put_count(out, "stops", (int64_t)participant->stops.count,
		  "Stops with the stimulus on show");
	put_count(out, "deviations", participant->deviations, "Departures from the protocol");
	put_number(out, "suds_relax", participant->relax_suds, "",
		   "Mean SUDs in rated relax phases");
	put_number(out, "suds_exposure", participant->exposure_suds, "", "Mean SUDs in all blocks");
}

void put_marker(struct output *out, struct marker marker)
{
	put_count(out, "trigger_code", marker.code ? marker.code : -1, marker_legend());
	put_text(out, "lsl_marker", marker.code ? marker.text : NULL,
		 "The text that Lab Streaming Layer gets for this event");
}

void put_trigger_doubt(struct output *out, struct marker marker, bool in_doubt)
{
	put_count(
		out, "trigger_in_doubt", marker.code ? in_doubt : -1,
		"1 if the trigger box was lost or behind at about this time, so the code may not have been sent; 0 does not say that a box was in use");
}

void put_enrolment(struct output *out, const struct participant *person,
		   const struct attendance *attendance)
{
	int done = 0;

	for (int i = 0; i < MAX_VISITS; i++)
		done += attendance->visits[i].state == VISIT_DONE;
	put_text(out, "stratum", person->stratum, "Within which their arm was drawn");
	put_count(out, "visits_done", done, "How many visits they completed");
	put_count(out, "dropped_out", attendance->dropout != NULL, "1 if they left the study");
}

void put_attended_visit(struct output *out, const struct job *job,
			const struct attendance *attendance, int visit)
{
	const struct attended_visit *attended = &attendance->visits[visit - 1];
	int planned_day = job->dataset->study->protocol->visits[visit - 1].day;

	put_text(out, "state", visit_state_names[attended->state],
		 "done, unfinished, missed, dropped, or open if it is still to come");
	put_count(out, "planned_day", planned_day, "Counted from the first visit");
	put_count(out, "day",
		  attended->attempt ? calendar_day(attended->attempt->opened_at) -
					      attended->due_day + planned_day
				    : -1,
		  "On which it took place, counted likewise");
}

void put_dry_run(struct output *out, const struct job *job)
{
	put_count(out, "dry_run", job->options->dry_runs,
		  "1 for a dry run, which is not real data");
}

char *answer_column_name(char name[COLUMN_NAME_SIZE], const char *question, const char *occasion,
			 const char *condition)
{
	text_format(name, COLUMN_NAME_SIZE, "%s_%s%s%s", question, occasion, *condition ? "_" : "",
		    condition);
	return name;
}

/* A column's name has only the bare occasion, which at an intake would read as after treatment. */
char *answer_column_help(const struct job *job, const char *description, const char *occasion)
{
	return job_has_visits(job) && strcmp(occasion, "after") == 0
		       ? xasprintf("%s. " AFTER_HELP, description)
		       : xstrdup(description);
}

json_t *describe_item(const struct item *item)
{
	const struct question *question = item->question;
	char help[1024];

	TEXT_SET(help, "Item %s of %s: ", item->id, item->instrument);
	if (question->type == QUESTION_TEXT || question->type == QUESTION_BLOCK) {
		TEXT_APPEND(help, "%s",
			    question->type == QUESTION_TEXT
				    ? "free text"
				    : "the condition of the block chosen, or " ANSWER_SAME);
		return describe_column(help, "");
	}
	TEXT_APPEND(help, "from %d to %d, as given%s", question->min, question->max,
		    item->reversed ? "; scoring reverses it" : "");
	for (int value = question->min; value <= question->max; value++) {
		const char *label = anchors_label(&item->anchors, question, value);

		if (label)
			TEXT_APPEND(help, "; %d %s", value, label);
	}
	return describe_column(help, "");
}
