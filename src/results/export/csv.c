/* The CSV export: long tables of all sessions, a wide one of participants, and a dictionary. */
#include "src/results/export/csv.h"

#include "src/base/channel.h"
#include "src/study/quality.h"

#include <inttypes.h>

#define TIME_HELP "From the start of the first phase; it runs through pauses"
#define SAMPLE_FLAGS_HELP \
	"A sum of 1 electrodes off, 2 converter saturated, 4 samples lost before it"

static const char *const file_names[FILE_COUNT] = {
	"samples.csv",	     "seconds.csv", "steps.csv",    "events.csv",
	"answers.csv",	     "scores.csv",  "sessions.csv", "participants.csv",
	"heart_samples.csv", "beats.csv",   "heart.csv",    "visits.csv",
};

static void put_attempt(const struct csv *csv, struct output *out)
{
	put_text(out, "participant", csv->participant, "The participant's id");
	put_count(out, "attempt", csv->attempt,
		  job_has_visits(csv->job)
			  ? "Their try at this visit, from 1; empty for a screening"
			  : "Their session, from 1; empty for a screening");
}

struct output *csv_begin_row(struct csv *csv, enum file file)
{
	struct output *out = &csv->files[file];

	if (!out->columns)
		*out = output_open(csv->job->draft, file_names[file], json_object());
	put_attempt(csv, out);
	return out;
}

static void put_visit_and_arm(const struct csv *csv, struct output *out)
{
	if (job_has_visits(csv->job) && out != &csv->files[FILE_PARTICIPANTS]) {
		put_count(out, "visit", csv->visit, "From 1; empty for a screening");
		put_text(out, "visit_name", job_visit_name(csv->job, csv->visit),
			 "As the protocol has it");
	}
	if (csv->job->dataset->study->protocol->arms)
		put_text(out, "arm", csv->arm, ARM_HELP);
}

void csv_end_row(const struct csv *csv, struct output *out)
{
	put_visit_and_arm(csv, out);
	output_end_row(out);
}

static void end_row(const struct csv *csv, struct output *out)
{
	put_dry_run(out, csv->job);
	csv_end_row(csv, out);
}

void csv_turn_to(struct csv *csv, const char *participant, int visit, int attempt)
{
	csv->participant = participant;
	csv->visit = visit;
	csv->attempt = attempt;
	csv->arm = participant ? job_attendance(csv->job, participant).arm : NULL;
}

static void put_sample(struct output *out, const struct sample *sample)
{
	put_time(out, "time_s", sample->time_ns, TIME_HELP ", and is negative in preflight");
	put_raw(out, "raw", sample->raw, "In the device's units; sessions.csv has the formula");
	put_number(out, "eda_us", sample->value, "uS", "Skin conductance");
	put_count(out, "flags", sample->flags, SAMPLE_FLAGS_HELP);
}

static void put_heart_sample(struct output *out, const struct sample *sample)
{
	put_time(out, "time_s", sample->time_ns, TIME_HELP ", and is negative in preflight");
	put_raw(out, "raw", sample->raw, "In the device's units; sessions.csv has the formula");
	put_raw(out, "value", sample->value, "sessions.csv has its heart_signal and heart_unit");
	put_count(out, "flags", sample->flags, SAMPLE_FLAGS_HELP);
}

/* Samples come by the million, so the cells before and after their own are made only once. */
struct sample_rows {
	struct output *out;
	void (*put)(struct output *out, const struct sample *sample);
	char *shared; /* those cells, as two lines */
	size_t before_size, size;
};

static void write_sample(void *context, const struct sample *sample)
{
	const struct sample_rows *rows = context;
	struct table_writer *cells = &rows->out->cells;

	table_write_cells(cells, rows->shared, rows->before_size - 1);
	rows->put(rows->out, sample);
	table_write_cells(cells, rows->shared + rows->before_size,
			  rows->size - rows->before_size - 1);
	table_end_row(cells);
}

static bool write_samples(const struct csv *csv, struct sample_rows rows,
			  const struct stream *stream, struct error *err)
{
	struct output shared = { table_writer_csv(open_memstream(&rows.shared, &rows.size)) };

	put_attempt(csv, &shared);
	output_end_row(&shared);
	rows.before_size = (size_t)ftell(shared.cells.file);
	end_row(csv, &shared);
	output_close(&shared);

	bool ok = recording_read_stream(csv->session->recording, stream, write_sample, &rows, err);

	free(rows.shared);
	return ok;
}

static void write_beat(struct csv *csv, const beat_array *beats, size_t index)
{
	struct output *out = csv_begin_row(csv, FILE_BEATS);

	put_time(out, "time_s", beats->items[index].time_ns,
		 TIME_HELP ", and is negative in preflight");
	put_beat(out, beats, index);
	end_row(csv, out);
}

static bool write_heart(struct csv *csv, struct recording *recording, struct error *err)
{
	struct sample_rows samples = { &csv->files[FILE_HEART_SAMPLES], put_heart_sample };
	beat_array beats = { 0 };

	if (!csv->files[FILE_BEATS].columns) {
		put_heart_sample(csv_begin_row(csv, FILE_HEART_SAMPLES), &(struct sample){ 0 });
		end_row(csv, samples.out);
		write_beat(csv, &(beat_array){ &(struct beat){ 0 }, 1 }, 0);
	}
	bool ok = recording_read_beats(recording, &beats, err) &&
		  write_samples(csv, samples, &recording->identity.heart, err);

	for (size_t i = 0; i < beats.count; i++)
		write_beat(csv, &beats, i);
	free(beats.items);
	return ok;
}

static void write_second(struct csv *csv, const struct second *second)
{
	struct output *out = csv_begin_row(csv, FILE_SECONDS);
	const struct recorded_session *session = csv->session;

	put_time(out, "time_s", second->time_ns,
		 TIME_HELP ". The row is the second that begins then");
	put_text(out, "scene", second->exposing ? session->recording->protocol->stimulus : "relax",
		 "What was on show, which in a pause is relax");
	put_text(out, "condition", second->condition, "The adapting agent, or calibration");
	put_count(out, "target", second->target, "The target level, 0 to 10");
	put_number(out, "eda_us", second->eda_us, "uS", "Mean skin conductance, valid or not");
	put_number(out, "scl_us", second->scl_us, "uS", "The trailing median at the second's end");
	put_number(out, "level", second->level, "", "The live level, 0 to 10, unrounded");
	put_count(out, "suds", second->suds, "The rating, 0 to 100; empty until one is given");
	put_count(out, "valid", second->valid, "1 if the signal passed the artefact rules");
	put_text(out, "state", state_names[second->state],
		 "Only running seconds belong to the protocol");
	put_count(out, "phase", second->phase + 1, "The protocol's phase, from 1");
	put_count(out, "take", second->take, "From 1; it rises when a phase is repeated");
	put_count(out, "suds_spoken", second->suds_spoken, "1 if the operator keyed the rating in");
	put_number(out, "post_hoc_level", post_hoc_level(session, second->scl_us), "",
		   "SCL rescaled to this session's own range, as the analysis uses it");
	put_dry_run(out, csv->job);
	put_block(out, session->recording->protocol, second->phase);
	put_count(out, "suds_fresh", second->suds_fresh,
		  "1 if the rating was given or confirmed in this second, and not just held");
	put_number(out, "heart_bpm", second->heart_bpm, "1/min", HEART_RATE_HELP);
	csv_end_row(csv, out);
}

static void write_step(struct csv *csv, const struct step *step)
{
	struct output *out = csv_begin_row(csv, FILE_STEPS);

	put_time(out, "time_s", step->time_ns,
		 "The stimulus's onset: when it was sent to the VR app");
	put_step(out, csv->job, csv->session->recording->protocol, step);
	put_dry_run(out, csv->job);
	put_step_estimates(out, csv->session->recording->protocol, step);
	csv_end_row(csv, out);
}

static void write_event(struct csv *csv, const struct event *event, struct marker marker,
			bool in_doubt)
{
	struct output *out = csv_begin_row(csv, FILE_EVENTS);

	put_time(out, "time_s", event->time_ns, TIME_HELP ", and is negative in preflight");
	put_text(out, "event", event_names[event->kind], "Its kind, such as phase, stop or note");
	put_text(out, "detail", event_describe(event).text,
		 "Free text; a ' is put before a would-be formula");
	put_dry_run(out, csv->job);
	put_marker(out, marker);
	put_visit_and_arm(csv, out);
	put_trigger_doubt(out, marker, in_doubt);
	output_end_row(out);
}

#define OCCASION_HELP \
	"screening, before, after, phase_N if it followed that, staff, or added_N for a further adverse event"

static struct output *begin_form_row(struct csv *csv, enum file file, const struct row_key *key)
{
	struct output *out = csv_begin_row(csv, file);

	put_text(out, "instrument", key->instrument, "The questionnaire");
	put_text(out, "occasion", key->occasion,
		 job_has_visits(csv->job) ? OCCASION_HELP ". " AFTER_HELP : OCCASION_HELP);
	put_text(out, "condition", key->condition, "That of the block which it is about");
	return out;
}

static void put_form(struct csv *csv, struct output *out, const struct row_key *key,
		     enum answer_mode mode, int definition)
{
	put_form_block(out, key);
	put_text(out, "coding", key->source->coding, "The answer scale, where there are several");
	put_text(out, "mode", mode_names[mode], MODE_HELP);
	put_dry_run(out, csv->job);
	put_count(out, "definition", definition,
		  "From 1; it differs where the range, options or key were changed in mid-study");
}

static void write_answer(struct csv *csv, const struct answer_row *row, int definition)
{
	struct output *out = begin_form_row(csv, FILE_ANSWERS, &row->key);

	put_text(out, "item", row->item->name, "The item's id; the dictionary describes each");
	put_text(out, "value", row->value,
		 "As given, never reversed: a number, a condition or text");
	put_text(out, "blank", blank_names[row->blank], "Why there is no value");
	put_text(out, "wording_sha256", row->wording_sha256,
		 "Of the lab's wording file, if one was used");
	put_form(csv, out, &row->key, row->mode, definition);
	put_visit_and_arm(csv, out);
	put_count(out, "own_questions", row->mode == MODE_CUES, OWN_QUESTIONS_HELP);
	output_end_row(out);
}

static void write_score(struct csv *csv, const struct score_row *row, int definition)
{
	struct output *out = begin_form_row(csv, FILE_SCORES, &row->key);

	put_text(out, "scale", row->scale->name, "The scale's name; the dictionary describes each");
	put_number(out, "value", row->score.value, "", "Empty with too many answers missing");
	put_count(out, "prorated", row->score.flagged, "1 if it stands in for missing answers");
	put_form(csv, out, &row->key, row->mode, definition);
	put_count(out, "own_questions", score_is_stand_in(row), OWN_QUESTIONS_HELP);
	csv_end_row(csv, out);
}

static void put_quality(struct output *out, const struct quality *quality)
{
	put_number(out, "valid_percent", quality->valid_percent, "%", "Of the seconds that ran");
	put_count(out, "gaps", quality->gaps, "Times that samples were lost");
	put_number(out, "suds_percent", quality->suds_percent, "%",
		   "Of exposed seconds, those rated");
	put_number(out, "delay_median_ms", quality->delay_median_ms, "ms",
		   "From sending a stimulus to its being shown");
	put_count(out, "stops", quality->stops, "Stops of any cause");
	put_count(out, "pauses", quality->pauses, "Pauses of any cause");
	put_count(out, "deviations", quality->deviations, "Departures from the protocol");
}

static void put_heart_source(struct output *out, const struct identity *identity)
{
	const struct stream *heart = &identity->heart;

	put_text(out, "heart", heart->source, "Its source, as typed; empty if it was not recorded");
	put_text(out, "heart_signal",
		 identity_has_heart(identity) ? stream_kind_names[heart->kind] : NULL,
		 "ecg, pulse or intervals");
	put_text(out, "heart_unit", heart->unit, "Of the values in heart_samples.csv");
	put_text(out, "heart_formula", heart->formula, "From raw to that unit");
	put_number(out, "heart_sampling_hz", heart->rate_hz > 0 ? heart->rate_hz : NAN, "Hz",
		   "The sampling rate that its sensor promised");
}

static void write_session(struct csv *csv, const struct attempt *attempt,
			  const struct quality *quality)
{
	const struct recording *recording = csv->session->recording;
	const struct identity *identity = &recording->identity;
	struct output *out = csv_begin_row(csv, FILE_SESSIONS);
	char seed[24];

	TEXT_SET(seed, "%" PRIu64, identity->seed);
	put_outcome(out, recording->outcome);
	put_count(out, "analysed", job_analyses(csv->job, attempt),
		  "1 for the attempt that analyze uses");
	put_text(out, "order", attempt->order_text, "The conditions, in the order run");
	put_text(out, "opened_at", identity->opened_at, "ISO 8601, in UTC");
	put_text(out, "protocol_sha256", recording->protocol->sha256,
		 "Its first 12 digits name the protocol's file in this folder");
	put_text(out, "program", identity->program, "The version that recorded it");
	put_text(out, "seed", seed, "Of the session's random choices");
	put_text(out, "sensor", identity->eda.source, "As typed");
	put_text(out, "sensor_route", identity->eda.route, "How the sensor was read");
	put_text(out, "sensor_formula", identity->eda.formula, "From raw to microsiemens");
	put_number(out, "rate_hz", identity->eda.rate_hz > 0 ? identity->eda.rate_hz : NAN, "Hz",
		   "The sampling rate that the sensor promised");
	put_quality(out, quality);
	put_dry_run(out, csv->job);
	put_heart_source(out, identity);
	csv_end_row(csv, out);
}

static void write_headers(struct csv *csv)
{
	struct recording recording = { .protocol = csv->job->dataset->study->protocol };
	const struct recorded_session session = { .recording = &recording };
	const struct instrument instrument = { 0 };
	const struct row_key key = { .source = &instrument };

	csv->session = &session;
	put_sample(csv_begin_row(csv, FILE_SAMPLES), &(struct sample){ 0 });
	end_row(csv, &csv->files[FILE_SAMPLES]);
	write_second(csv, &(struct second){ 0 });
	write_step(csv, &(struct step){ 0 });
	write_event(csv, &(struct event){ 0 }, (struct marker){ 0 }, false);
	write_answer(csv, &(struct answer_row){ key, .item = &(struct item){ 0 } }, 0);
	write_score(csv, &(struct score_row){ key, .scale = &(struct scale){ 0 } }, 0);
	write_session(csv, &(struct attempt){ 0 }, &(struct quality){ 0 });
	csv->session = NULL;
	csv->participant = NULL;
}

/* In a long table the meaning of a value depends on its row, so the dictionary has each case. */
static const char *value_key(char key[COLUMN_NAME_SIZE], const char *column, const char *name,
			     const struct row_key *row, int definition)
{
	text_format(key, COLUMN_NAME_SIZE, "value (instrument %s, %s %s%s%s", row->instrument,
		    column, name, *row->source->coding ? ", coding " : "", row->source->coding);
	text_append(key, COLUMN_NAME_SIZE, definition > 1 ? ", definition %d)" : ")", definition);
	return key;
}

static void write_forms(struct csv *csv, const struct form_rows *forms)
{
	char key[COLUMN_NAME_SIZE];

	ARRAY_EACH(row, forms->answers) {
		int definition = dataset_item_definition(csv->job->dataset, row);

		write_answer(csv, row, definition);
		json_object_set_new(csv->files[FILE_ANSWERS].columns,
				    value_key(key, "item", row->item->name, &row->key, definition),
				    describe_item(row->item));
	}
	ARRAY_EACH(row, forms->scores) {
		int definition = dataset_scale_definition(csv->job->dataset, row);

		write_score(csv, row, definition);
		json_object_set_new(
			csv->files[FILE_SCORES].columns,
			value_key(key, "scale", row->scale->name, &row->key, definition),
			describe_column(row->scale->description, ""));
	}
}

static bool write_attempt(void *context, const struct attempt *attempt,
			  struct recorded_session *session, struct error *err)
{
	const struct history *history = &session->history;
	struct csv *csv = context;
	struct quality quality = quality_assess(session);
	struct marker_reader markers = { 0 };
	struct trigger_watch box = { 0 };

	csv_turn_to(csv, attempt->participant, attempt->visit, attempt->number);
	csv->session = session;
	write_session(csv, attempt, &quality);
	ARRAY_EACH(second, history->seconds)
		write_second(csv, second);
	ARRAY_EACH(step, history->steps)
		write_step(csv, step);
	ARRAY_EACH(event, history->events)
		write_event(csv, event, marker_read(&markers, event),
			    trigger_in_doubt(&box, history, event->time_ns));
	write_forms(csv, &session->rows);
	return write_samples(csv, (struct sample_rows){ &csv->files[FILE_SAMPLES], put_sample },
			     &session->recording->identity.eda, err) &&
	       (!identity_has_heart(&session->recording->identity) ||
		write_heart(csv, session->recording, err));
}

static void write_screenings(struct csv *csv)
{
	const struct job *job = csv->job;

	ARRAY_EACH(participant, job->dataset->roster.participants) {
		struct form_rows forms = { 0 };

		csv_turn_to(csv, participant->id, -1, -1);
		dataset_read_screening(job->dataset, csv->participant, &forms);
		write_forms(csv, &forms);
		form_rows_clear(&forms);
	}
}

static void write_entry(struct output *out, const char *file, const char *column,
			const json_t *entry)
{
	put_text(out, "file", file, "");
	put_text(out, "column", column, "");
	put_text(out, "units", message_text(entry, "Units"), "");
	put_text(out, "description", message_text(entry, "Description"), "");
	output_end_row(out);
}

static void write_dictionary(const struct csv *csv)
{
	struct output out = output_open(csv->job->draft, "dictionary.csv", NULL);
	const char *name;
	json_t *entry;

	write_entry(&out, NULL, NULL, NULL);
	for (int file = 0; file < FILE_COUNT; file++)
		json_object_foreach(csv->files[file].columns, name, entry)
			write_entry(&out, file_names[file], name, entry);
	output_close(&out);
}

bool csv_write(const struct job *job, struct error *err)
{
	struct csv csv = { .job = job };

	write_headers(&csv);
	write_screenings(&csv);

	bool ok = job_each_attempt(job, write_attempt, &csv, err);
	csv_write_people(&csv);
	write_dictionary(&csv);
	job_write_records(job, "");
	for (int file = 0; file < FILE_COUNT; file++) {
		output_close(&csv.files[file]);
		json_decref(csv.files[file].columns);
	}
	return ok;
}
