#include "src/results/analysis/dataset.h"

#include "agents/ratings.h"
#include "src/base/statistics.h"
#include "src/study/blinding.h"

#include <stdarg.h>
#include <strings.h>

#define TRIM(array)                                                                     \
	((array).items = xreallocarray((array).items, (array).capacity = (array).count, \
				       sizeof *(array).items))

const struct trace_kind trace_kinds[TRACE_COUNT] = {
	[TRACE_SCL] = { "scl", "SCL", 1, FIGURE_SCL_MEAN, FIGURE_SCL_MSE_PER_SECOND,
			FIGURE_SCL_MSE_OF_MEAN },
	[TRACE_SUDS] = { "suds", "SUDs", (double)MAX_SUDS / MAX_LEVEL, FIGURE_SUDS_MEAN,
			 FIGURE_SUDS_MSE_PER_SECOND, FIGURE_SUDS_MSE_OF_MEAN },
};

void series_put(struct series *series, size_t index, double value)
{
	while (series->count <= index)
		ARRAY_PUSH(*series, NAN);
	series->items[index] = value;
}

/* An agent that steers by ratings aims no nearer to the alarm than ratings_goal allows. */
double trace_goal(enum trace_id trace, const struct protocol *protocol, struct cell cell)
{
	for (int i = 0; trace == TRACE_SUDS && protocol && i < protocol->condition_count; i++)
		if (strcmp(protocol->conditions[i].name, cell.condition) == 0 &&
		    condition_steering(&protocol->conditions[i]) == STEERS_BY_RATINGS)
			return ratings_goal(protocol, cell.target);
	return cell.target * trace_kinds[trace].per_level;
}

void segment_measure(struct segment *segment, const struct protocol *protocol, enum trace_id trace,
		     double needed)
{
	const struct trace_kind *kind = &trace_kinds[trace];
	const struct series *series = &segment->traces[trace];
	struct summary summary = stats_summary(series->items, series->count);

	if (summary.n == 0 || summary.n < needed)
		return;

	double miss = summary.mean - trace_goal(trace, protocol, segment->cell);
	double variance = summary.n > 1 ? summary.sd * summary.sd * (summary.n - 1) / summary.n : 0;
	segment->figures[kind->mean] = summary.mean;
	if (!condition_aims(segment->cell.condition))
		return;
	segment->figures[kind->mse_of_mean] = miss * miss;
	segment->figures[kind->mse_per_second] = miss * miss + variance;
}

struct cell cell_of(const char *condition, int target)
{
	struct cell cell = { .target = target };

	TEXT_SET(cell.condition, "%s", condition);
	return cell;
}

struct segment *participant_segment(const struct participant_data *participant, struct cell cell)
{
	ARRAY_EACH(segment, participant->segments)
		if (segment->cell.target == cell.target &&
		    strcmp(segment->cell.condition, cell.condition) == 0)
			return segment;
	return NULL;
}

struct segment *participant_open_segment(struct participant_data *participant, struct cell cell)
{
	struct segment *known = participant_segment(participant, cell), fresh = { .cell = cell };

	if (known)
		return known;
	for (int i = 0; i < FIGURE_COUNT; i++)
		fresh.figures[i] = NAN;
	ARRAY_PUSH(participant->segments, fresh);
	return &participant->segments.items[participant->segments.count - 1];
}

double participant_figure(const struct participant_data *participant, struct cell cell,
			  enum figure figure)
{
	const struct segment *segment = participant_segment(participant, cell);

	if (participant->non_responder && figure_is_rescaled(figure))
		return NAN;
	return segment ? segment->figures[figure] : NAN;
}

struct series participant_course(const struct participant_data *participant, enum trace_id trace)
{
	return participant->non_responder && trace == TRACE_SCL ? (struct series){ 0 }
								: participant->courses[trace];
}

int participant_period(const struct participant_data *participant, const char *condition)
{
	const char *name = participant->order;

	for (int period = 0; *name; period++) {
		size_t size = strcspn(name, ",");

		if (size == strlen(condition) && strncmp(name, condition, size) == 0)
			return period;
		name += size + (name[size] == ',');
	}
	return -1;
}

double *dataset_figures(const struct dataset *dataset, struct cell cell, enum figure figure,
			double *values)
{
	for (size_t i = 0; i < dataset->participants.count; i++)
		values[i] = participant_figure(&dataset->participants.items[i], cell, figure);
	return values;
}

struct reply *reply_find(const reply_array *replies, const struct reply *question)
{
	ARRAY_EACH(reply, *replies)
		if (reply->kind == question->kind && strcmp(reply->name, question->name) == 0 &&
		    strcmp(reply->occasion, question->occasion) == 0 &&
		    strcmp(reply->condition, question->condition) == 0)
			return reply;
	return NULL;
}

double *dataset_replies(const struct dataset *dataset, const struct reply *question, double *values)
{
	for (size_t i = 0; i < dataset->participants.count; i++) {
		const struct reply *reply =
			reply_find(&dataset->participants.items[i].replies, question);

		values[i] = reply ? reply->value : NAN;
	}
	return values;
}

bool participant_was_stopped(const struct participant_data *participant, const char *condition,
			     enum cause cause)
{
	ARRAY_EACH(stop, participant->stops)
		if (strcmp(stop->condition, condition) == 0 &&
		    (cause == CAUSE_NONE || stop->cause == cause))
			return true;
	return false;
}

void participant_trim(struct participant_data *participant)
{
	for (int trace = 0; trace < TRACE_COUNT; trace++) {
		ARRAY_EACH(segment, participant->segments) {
			/* Only a study of one visit tests each person's seconds. */
			if (participant->protocol->visit_count > 1)
				segment->traces[trace].count = 0;
			TRIM(segment->traces[trace]);
		}
		TRIM(participant->courses[trace]);
	}
	TRIM(participant->segments);
	TRIM(participant->phases);
	TRIM(participant->steering);
	TRIM(participant->replies);
}

void participant_clear(struct participant_data *participant)
{
	for (int trace = 0; trace < TRACE_COUNT; trace++) {
		ARRAY_EACH(segment, participant->segments)
			free(segment->traces[trace].items);
		free(participant->courses[trace].items);
	}
	free(participant->departures);
	free(participant->segments.items);
	free(participant->phases.items);
	free(participant->steering.items);
	free(participant->stops.items);
	free(participant->sightings.items);
	free(participant->replies.items);
}

const char *dataset_word(struct dataset *dataset, const char *text)
{
	if (!json_object_get(dataset->words, text))
		json_object_set_new_nocheck(dataset->words, text, json_string_nocheck(text));
	return json_string_value(json_object_get(dataset->words, text));
}

bool dataset_add_condition(struct dataset *dataset, const char *name)
{
	if (text_find(name, dataset->conditions, dataset->condition_count) >= 0)
		return true;
	if (dataset->condition_count == MAX_CONDITIONS)
		return false;
	dataset->conditions[dataset->condition_count++] = dataset_word(dataset, name);
	return true;
}

bool dataset_has_targets(const struct dataset *dataset)
{
	for (int i = 0; i < dataset->condition_count; i++)
		if (condition_aims(dataset->conditions[i]))
			return true;
	return false;
}

const struct dataset *dataset_visit(const struct dataset *dataset, int visit)
{
	return dataset->visits.count ? &dataset->visits.items[visit - 1] : dataset;
}

bool dataset_plans(const struct dataset *dataset, struct cell cell)
{
	bool listed = !dataset->protocol;

	for (int i = 0; !listed && i < dataset->protocol->condition_count; i++)
		listed = strcmp(dataset->protocol->conditions[i].name, cell.condition) == 0;
	return listed && dataset->targets >> cell.target & 1;
}

struct timeline timeline_of(const struct protocol *protocol)
{
	struct timeline timeline = { 0 };
	int64_t clock_ns = 0;

	for (int i = 0; i < protocol->phase_count; i++) {
		const struct phase *phase = &protocol->phases[i];
		const char *scene = phase->kind == PHASE_CALIBRATION ? "calibration" : phase->scene;
		bool block = phase->kind == PHASE_BLOCK;

		for (int j = 0; j < (block ? phase->target_count : 1); j++) {
			int start_s = timeline.length_s;

			clock_ns += block ? phase->targets[j].duration_ns : phase->duration_ns;
			timeline.length_s = (int)(clock_ns / SECOND_NS);
			ARRAY_PUSH(timeline,
				   (struct span){
					   start_s, timeline.length_s - start_s, phase->block,
					   block ? phase->targets[j].level : NO_TARGET, scene });
		}
	}
	return timeline;
}

bool dataset_shares_timeline(const struct dataset *dataset,
			     const struct participant_data *participant)
{
	if (participant->protocol == dataset->protocol)
		return true;

	struct timeline own = timeline_of(participant->protocol);
	bool same = own.count == dataset->timeline.count;

	for (size_t i = 0; same && i < own.count; i++)
		same = own.items[i].length_s == dataset->timeline.items[i].length_s &&
		       own.items[i].target == dataset->timeline.items[i].target;
	free(own.items);
	return same;
}

static bool is_seen(const struct dataset *dataset, struct cell cell)
{
	ARRAY_EACH(participant, dataset->participants)
		if (participant_segment(participant, cell))
			return true;
	return false;
}

void dataset_set_targets(struct dataset *dataset, unsigned targets)
{
	dataset->targets = targets;
	dataset->low_target = dataset->high_target = ffs((int)targets) - 1;
	while (targets >> (dataset->high_target + 1))
		dataset->high_target++;
}

static void list_cells(struct dataset *dataset)
{
	unsigned targets = 0;

	ARRAY_EACH(span, dataset->timeline)
		if (span->target != NO_TARGET)
			targets |= 1u << span->target;
	dataset_set_targets(dataset, targets);
	for (int i = 0; i < dataset->condition_count; i++)
		for (int target = 0; target <= MAX_LEVEL; target++) {
			struct cell cell = cell_of(dataset->conditions[i], target);

			if (dataset_plans(dataset, cell) || is_seen(dataset, cell))
				ARRAY_PUSH(dataset->cells, cell);
		}
}

int participant_compare(const void *a, const void *b)
{
	const struct participant_data *first = a, *second = b;
	int by_id = strverscmp(first->id, second->id);

	return by_id ? by_id : first->visit - second->visit;
}

void dataset_arrange(struct dataset *dataset)
{
	if (dataset->participants.count)
		qsort(dataset->participants.items, dataset->participants.count,
		      sizeof(struct participant_data), participant_compare);
	list_cells(dataset);
}

void dataset_warn(struct dataset *dataset, const char *format, ...)
{
	char text[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	text_make_printable(text);
	if (!json_object_get(dataset->warnings, text) && dataset->source.progress.warn)
		dataset->source.progress.warn(dataset->source.progress.context, text);
	json_object_set_new(dataset->warnings, text, json_true());
}

struct dataset *dataset_open(const struct source *source, const char *command, struct error *err)
{
	struct dataset *dataset = xcalloc(1, sizeof *dataset);
	struct results_request request = { command, source->dry_runs, source->unblind };

	*dataset = (struct dataset){ *source,
				     .dry_run = source->dry_runs,
				     .words = json_object(),
				     .warnings = json_object(),
				     .definitions = json_object(),
				     .instruments = json_object(),
				     .adverse_asked = json_object() };
	if (source->scl_path || source->suds_path)
		return dataset;
	dataset->study = study_open_results(source->study_folder, request, err);
	if (dataset->study && roster_read(dataset->study, &dataset->roster, err))
		return dataset;
	dataset_free(dataset);
	return NULL;
}

bool dataset_read(struct dataset *dataset, struct error *err)
{
	if (!(dataset->study ? dataset_read_study : dataset_read_tables)(dataset, err))
		return false;
	dataset_arrange(dataset);
	return (dataset->study ? dataset_split_visits : dataset_design_tables)(dataset, err);
}

bool dataset_check_filled(const struct dataset *dataset, struct error *err)
{
	if (dataset->participants.count)
		return true;
	return reject(err, "%s holds no %s", dataset->study->folder,
		      dataset->omissions.count
			      ? "finished session that can be read and reached a block"
		      : dataset->dry_run ? "dry run yet; make some with `spiderlab simulate study`"
					 : "real session yet; for its dry runs, add --dry-runs");
}

struct dataset *dataset_load(const struct source *source, const char *command, struct error *err)
{
	struct dataset *dataset = dataset_open(source, command, err);

	if (dataset && dataset_read(dataset, err) && dataset_check_filled(dataset, err))
		return dataset;
	dataset_free(dataset);
	return NULL;
}

/* What a visit has of its own. */
static void free_lists(struct dataset *dataset)
{
	free(dataset->timeline.items);
	free(dataset->cells.items);
	free(dataset->participants.items);
	free(dataset->questions.items);
}

void dataset_free(struct dataset *dataset)
{
	if (!dataset)
		return;
	ARRAY_EACH(participant, dataset->participants)
		participant_clear(participant);
	ARRAY_EACH(protocol, dataset->all_protocols)
		protocol_free(*protocol);
	ARRAY_EACH(protocol, dataset->visit_protocols)
		protocol_free(*protocol);
	free(dataset->visit_protocols.items);
	free(dataset->all_protocols.items);
	free(dataset->protocols.items);
	free(dataset->attempts.items);
	roster_clear(&dataset->roster);
	ARRAY_EACH(visit, dataset->visits)
		free_lists(visit);
	free(dataset->visits.items);
	free_lists(dataset);
	ARRAY_EACH(attempt, dataset->unanalysed)
		participant_clear(attempt);
	free(dataset->unanalysed.items);
	free(dataset->omissions.items);
	free(dataset->adverse_records.items);
	json_decref(dataset->adverse_asked);
	json_decref(dataset->words);
	json_decref(dataset->warnings);
	json_decref(dataset->definitions);
	json_decref(dataset->instruments);
	study_close(dataset->study);
	free(dataset);
}
