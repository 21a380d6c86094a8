#include "src/results/export/csv.h"

#include <sys/param.h>

/* The columns of a wide table. */
struct layout {
	ARRAY(struct cell) cells;
	const reply_array *questions;
};

static void add_cell(struct layout *layout, struct cell cell)
{
	ARRAY_EACH(known, layout->cells)
		if (known->target == cell.target && strcmp(known->condition, cell.condition) == 0)
			return;
	ARRAY_PUSH(layout->cells, cell);
}

/* With arms a column serves whichever condition the person has, as a model of the arms needs. */
static struct layout lay_out(const struct dataset *dataset)
{
	struct layout layout = { .questions = &dataset->questions };

	ARRAY_EACH(cell, dataset->cells)
		add_cell(&layout,
			 dataset->study->protocol->arms ? cell_of("", cell->target) : *cell);
	return layout;
}

static void put_segment(struct output *out, const struct participant_data *participant,
			struct cell cell)
{
	bool own = !*cell.condition;

	for (int figure = 0; figure < FIGURE_COUNT; figure++) {
		const struct figure_kind *kind = &figure_kinds[figure];
		char name[COLUMN_NAME_SIZE], help[256];

		TEXT_SET(name, "%s%s%s_%d", kind->name, own ? "" : "_", cell.condition,
			 cell.target);
		TEXT_SET(help, "%s, under %s at target %d", kind->label,
			 own ? "their arm" : cell.condition, cell.target);
		put_number(out, name,
			   participant_figure(participant,
					      own ? cell_of(participant->arm, cell.target) : cell,
					      figure),
			   kind->units, help);
	}
}

static void put_reply(struct output *out, const struct job *job,
		      const struct participant_data *participant, const struct reply *question)
{
	const struct reply *reply = reply_find(&participant->replies, question);
	char name[COLUMN_NAME_SIZE];
	char *help = answer_column_help(job, question->description, question->occasion);

	answer_column_name(name, question->name, question->occasion, question->condition);
	if (question->kind == REPLY_SCORE || question->kind == REPLY_RATING)
		put_number(out, name, reply ? reply->value : NAN, "", help);
	else
		put_text(out, name, reply ? reply->answer : NULL, help);
	free(help);
}

static void put_stand_ins(struct output *out, const reply_array *replies)
{
	char *names;
	size_t size;
	FILE *list = open_memstream(&names, &size);

	ARRAY_EACH(reply, *replies) {
		bool listed = false;

		for (const struct reply *earlier = replies->items; earlier < reply; earlier++)
			listed |= earlier->stand_in && strcmp(earlier->name, reply->name) == 0;
		if (reply->stand_in && !listed)
			fprintf(list, "%s%s", ftell(list) ? " " : "", reply->name);
	}
	fclose(list);
	put_text(
		out, "own_questions", names,
		"The scores and single answers that are from spiderlab's own questions, and cannot be compared with published ones");
	free(names);
}

static void put_results(struct output *out, const struct job *job, const struct layout *layout,
			const struct participant_data *participant)
{
	ARRAY_EACH(cell, layout->cells)
		put_segment(out, participant, *cell);
	ARRAY_EACH(question, *layout->questions)
		put_reply(out, job, participant, question);
	put_dry_run(out, job);

	bool has_range = participant->phases.count > 0;

	put_number(out, "scl_range_us", has_range ? participant->range_us : NAN, "uS",
		   "From their lowest SCL to their highest");
	put_count(out, "non_responder", has_range ? participant->non_responder : -1,
		  "1 if that is too small to rescale, so that their post hoc figures are empty");
	put_stand_ins(out, &participant->replies);
}

static struct output *begin_person(struct csv *csv, enum file file,
				   const struct participant_data *participant)
{
	csv_turn_to(csv, participant->id, participant->visit,
		    participant->attempt > 0 ? participant->attempt : -1);
	return csv_begin_row(csv, file);
}

static void write_participant(struct csv *csv, const struct layout *layout,
			      const struct participant_data *participant)
{
	struct output *out = begin_person(csv, FILE_PARTICIPANTS, participant);

	put_participant(out, participant);
	put_results(out, csv->job, layout, participant);
	csv_end_row(csv, out);
}

static void write_visit(struct csv *csv, const struct layout *layout,
			const struct participant_data *participant)
{
	struct output *out = begin_person(csv, FILE_VISITS, participant);
	struct attendance attendance = job_attendance(csv->job, participant->id);

	put_attended_visit(out, csv->job, &attendance, participant->visit);
	put_text(out, "reason", attendance.visits[participant->visit - 1].reason,
		 "Why it was missed, in the operator's words");
	put_results(out, csv->job, layout, participant);
	csv_end_row(csv, out);
}

static void write_enrolment(struct csv *csv, const struct participant *person)
{
	struct attendance attendance = job_attendance(csv->job, person->id);

	csv_turn_to(csv, person->id, -1, -1);
	struct output *out = csv_begin_row(csv, FILE_PARTICIPANTS);

	put_enrolment(out, person, &attendance);
	put_text(out, "reason", attendance.dropout ? attendance.dropout->reason : NULL,
		 "Why they dropped out, in the operator's words");
	put_dry_run(out, csv->job);
	csv_end_row(csv, out);
}

static void write_heart(struct csv *csv, const struct participant_data *participant,
			const struct phase_data *phase)
{
	struct output *out = begin_person(csv, FILE_HEART, participant);

	put_count(out, "phase", phase->phase + 1, "The protocol's phase, from 1");
	put_text(out, "scene", participant->protocol->phases[phase->phase].scene,
		 "What that phase shows");
	put_text(out, "condition", phase->condition, "The adapting agent, in a block");
	put_count(out, "seconds", phase->seconds,
		  "How long it ran; a figure that needs longer is empty");
	for (int figure = FIGURE_COUNT; figure < FIGURE_LIMIT; figure++)
		put_number(out, figure_kinds[figure].name, phase->figures[figure],
			   figure_kinds[figure].units, figure_kinds[figure].label);
	put_number(out, "left_out_percent", phase->heart_left_out_percent, "%",
		   "Of its time, that without normal intervals");
	put_dry_run(out, csv->job);
	csv_end_row(csv, out);
}

static void write_hearts(struct csv *csv, const struct participant_data *participant)
{
	ARRAY_EACH(phase, participant->phases) {
		if (!csv->files[FILE_HEART].columns)
			write_heart(csv, participant, phase);
		write_heart(csv, participant, phase);
	}
}

/* The first row that a table is given makes its header. */
void csv_write_people(struct csv *csv)
{
	const struct dataset *whole = csv->job->dataset;
	bool trial = job_has_visits(csv->job);
	__auto_type write = trial ? write_visit : write_participant;
	struct layout layout = lay_out(whole);

	write(csv, &layout, &(struct participant_data){ .visit = 1 });
	for (size_t i = 0; i < dataset_visit(whole, 1)->participants.count; i++)
		for (int visit = 1; visit <= MAX((int)whole->visits.count, 1); visit++) {
			const struct participant_data *participant =
				&dataset_visit(whole, visit)->participants.items[i];

			write(csv, &layout, participant);
			if (participant->has_heart)
				write_hearts(csv, participant);
		}
	if (trial)
		write_enrolment(csv, &(struct participant){ 0 });
	ARRAY_EACH(person, whole->roster.participants)
		if (trial && job_attendance(csv->job, person->id).latest)
			write_enrolment(csv, person);
	free(layout.cells.items);
}
