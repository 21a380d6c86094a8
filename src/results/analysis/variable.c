#include "src/results/analysis/variable.h"

#include "src/signal/heart/variability.h"

struct variable variable_at(const struct dataset *dataset, const struct cell *cell,
			    enum figure figure)
{
	return (struct variable){ dataset, SCOPE_TARGETS, cell->condition, figure,
				  1u << cell->target };
}

/* A table does not say who was meant to meet what, so a missing column is missing. */
bool variable_concerns(const struct variable *variable, size_t person)
{
	const struct dataset *dataset = variable->dataset;
	const struct participant_data *participant = &dataset->participants.items[person];

	return !variable->condition || !*participant->order ||
	       participant_period(participant, variable->condition) >= 0 ||
	       (!dataset->protocol && dataset->design.kind == DESIGN_WITHIN);
}

static struct datum missing(const char *why)
{
	return (struct datum){ NAN, why };
}

static const char *why_cut_short(const struct participant_data *participant)
{
	if (participant->fault)
		return participant->fault;
	if (participant->outcome == OUTCOME_INTERRUPTED)
		return "the session was interrupted";
	if (participant->stops.count)
		return "a stop cut the session short";
	return participant->outcome == OUTCOME_COMPLETE ? "this part was not run as planned"
							: "the session was ended early";
}

static const char *why_unmeasured(enum figure figure)
{
	return figure_is_rated(figure) ? "gave too few ratings" : "too little valid skin signal";
}

static const char *segment_why_missing(const struct participant_data *participant,
				       const struct segment *segment, enum figure figure)
{
	if (!participant->protocol)
		return "the table has no values for them";
	if (!segment || segment->too_short)
		return why_cut_short(participant);
	if (participant->non_responder && figure_is_rescaled(figure))
		return "non-responder, whose skin hardly changed";
	if (figure == FIGURE_SCR_AMPLITUDE && segment->figures[FIGURE_SCR_COUNT] == 0)
		return "had no SCR, and so no amplitude";
	return why_unmeasured(figure);
}

static struct datum observe_targets(const struct variable *variable,
				    const struct participant_data *participant)
{
	double sum = 0, count = 0;

	for (int target = 0; target <= MAX_LEVEL; target++) {
		if (!(variable->targets >> target & 1))
			continue;

		struct cell cell = cell_of(variable->condition, target);
		double value = participant_figure(participant, cell, variable->figure);

		if (isnan(value) && participant->protocol &&
		    !participant_segment(participant, cell) &&
		    !(protocol_targets(participant->protocol) >> target & 1))
			return missing("their protocol did not have this target");
		if (isnan(value))
			return missing(segment_why_missing(participant,
							   participant_segment(participant, cell),
							   variable->figure));
		sum += value;
		count++;
	}
	return count ? (struct datum){ sum / count } : missing("no such target was run");
}

const char *phase_why_missing(const struct participant_data *participant,
			      const struct phase_data *phase, enum figure figure)
{
	static const int least_s[FIGURE_LIMIT] = {
		[FIGURE_HEART_RATE] = RATE_LEAST_S, [FIGURE_SDNN] = SPREAD_LEAST_S,
		[FIGURE_RMSSD] = SPREAD_LEAST_S,    [FIGURE_PNN50] = SPREAD_LEAST_S,
		[FIGURE_LF] = LF_LEAST_S,	    [FIGURE_HF] = HF_LEAST_S,
	};

	if (!figure_is_of_heart(figure))
		return why_unmeasured(figure);
	if (!participant->has_heart)
		return "their heart was not recorded";
	return phase->seconds < least_s[figure] ? "the phase is too short for this measure"
						: "too few normal heartbeats";
}

static bool covers(const struct variable *variable, const struct phase *phase,
		   const char *condition)
{
	if (variable->scope == SCOPE_BLOCKS)
		return condition &&
		       (!variable->condition || strcmp(condition, variable->condition) == 0);
	return phase->kind == PHASE_RELAX &&
	       (figure_is_rated(variable->figure) ? phase->suds : phase->baseline);
}

static struct datum observe_phases(const struct variable *variable,
				   const struct participant_data *participant)
{
	const char *why = why_cut_short(participant);
	double sum = 0, seconds = 0;

	ARRAY_EACH(phase, participant->phases) {
		double value = phase->figures[variable->figure];
		int weight = figure_is_rated(variable->figure) ? phase->rated_s : phase->seconds;

		if (!covers(variable, &participant->protocol->phases[phase->phase],
			    phase->condition))
			continue;
		if (isnan(value)) {
			why = phase_why_missing(participant, phase, variable->figure);
		} else {
			sum += weight * value;
			seconds += weight;
		}
	}
	return seconds ? (struct datum){ sum / seconds } : missing(why);
}

static bool missed_block(const struct participant_data *participant, const char *condition)
{
	ARRAY_EACH(segment, participant->segments)
		if (strcmp(segment->cell.condition, condition) == 0)
			return false;
	return true;
}

static struct datum observe_reply(const struct variable *variable,
				  const struct participant_data *participant)
{
	struct reply question = *variable->question;

	if (*question.condition && variable->condition)
		question.condition = variable->condition;

	const struct reply *reply = reply_find(&participant->replies, &question);
	if (reply && (reply->kind == REPLY_BLOCK || !isnan(reply->value)))
		return (struct datum){ reply->kind == REPLY_BLOCK ? 0 : reply->value };
	if (*question.condition && missed_block(participant, question.condition))
		return missing(why_cut_short(participant));
	if (reply)
		return missing("left too many questions unanswered");
	ARRAY_EACH(other, participant->replies)
		if (*other->score && strcmp(other->score, question.score) == 0 &&
		    strcmp(other->occasion, question.occasion) == 0 &&
		    strcmp(other->name, question.name) != 0)
			return missing("answered another version of the form");
	return missing("the form was not filled in");
}

struct datum variable_observe(const struct variable *variable, size_t person)
{
	const struct participant_data *participant = &variable->dataset->participants.items[person];

	if (participant->absence)
		return missing(participant->absence);
	if (variable->scope == SCOPE_TARGETS)
		return observe_targets(variable, participant);
	return (variable->scope == SCOPE_REPLY ? observe_reply : observe_phases)(variable,
										 participant);
}

double *variable_values(const struct variable *variable, double *values)
{
	for (size_t i = 0; i < variable->dataset->participants.count; i++)
		values[i] =
			variable_concerns(variable, i) ? variable_observe(variable, i).value : NAN;
	return values;
}
