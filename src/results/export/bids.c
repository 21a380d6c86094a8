/* The BIDS export. It is made for sharing, so it has no dates, free text, paths or addresses. */
#include "src/results/export/job.h"

#define BIDS_VERSION "1.9.0"
#define PATH_SIZE 256

#define README                                                                                      \
	"Skin conductance, distress ratings (SUDs) and questionnaires from adaptive VR exposure,\n" \
	"exported by " PACKAGE_STRING ".\n\n"                                                       \
	"Time 0 is the start of the first phase, and the clock runs through pauses. EDA begins\n"   \
	"earlier, in preflight. A gap in the signal is written as rows of n/a.\n\n"                 \
	"A repeated session has a run for each attempt. Each scans table gives their outcomes,\n"   \
	"and marks the one that participants.tsv and phenotype/ describe. The protocols, as run,\n" \
	"are under code/. Dates, notes and free-text answers are left out.\n\n"                     \
	"Add Authors and License to dataset_description.json before sharing.\n"
#define DRY_RUN_WARNING "DRY RUNS: these are not real sessions."

/* The details of other events can hold a participant's words, a path or an address. */
static const enum event_kind plain_events[] = {
	EVENT_START,  EVENT_PHASE, EVENT_BASELINE, EVENT_CEILING, EVENT_RULE,
	EVENT_BAR,    EVENT_ASK,   EVENT_REACH,	   EVENT_ALARM,	  EVENT_AGENT,
	EVENT_SIGNAL, EVENT_CHECK, EVENT_END,	   EVENT_HEART,
};
static const char *const plain_markers[] = { "movement", "cough", "speech", "headset" };

struct bids {
	const struct job *job;
	char task[NAME_SIZE], subject[2 * NAME_SIZE];
	json_t *subjects, *phenotype, *event_columns, *scan_columns;
	json_t *score_columns;
	/* Of the present subject or, with several visits, their present session. */
	char folder[3 * NAME_SIZE],
		stem[3 * NAME_SIZE]; /* as in "sub-p1/ses-02" and "sub-p1_ses-02" */
	struct output scans, sessions;
};

static void name_subject(char subject[2 * NAME_SIZE], const char *id)
{
	char label[NAME_SIZE];

	participant_label(id, label);
	text_format(subject, (size_t)2 * NAME_SIZE, "sub-%s", label);
}

static struct event_words shareable_words(const struct event *event)
{
	bool plain = event->kind == EVENT_MARKER &&
		     text_find(event->text, plain_markers, COUNT_OF(plain_markers)) >= 0;

	if (event_is_departure(event))
		return event_headline(event);
	for (size_t i = 0; i < COUNT_OF(plain_events); i++)
		plain |= event->kind == plain_events[i];
	return plain ? event_describe(event) : (struct event_words){ "" };
}

struct event_row {
	int64_t onset_ns, end_ns;
	const char *type, *detail;
	const struct step *step;
	struct marker marker;
	bool in_doubt;
};

static void write_event_row(struct output *out, const struct job *job,
			    const struct protocol *protocol, struct event_row row)
{
	put_time(out, "onset", row.onset_ns, "From the start of the first phase");
	put_time(out, "duration", row.end_ns == NEVER_NS ? NEVER_NS : row.end_ns - row.onset_ns,
		 "Of a stimulus or a phase; n/a if a crash cut it short");
	put_text(out, "trial_type", row.type, "The stimulus's name, or the kind of event");
	put_text(out, "detail", row.detail,
		 "Such as a phase's number and scene, or a stop's cause");
	put_step(out, job, protocol, row.step);
	put_dry_run(out, job);
	put_step_estimates(out, protocol, row.step);
	put_marker(out, row.marker);
	put_trigger_doubt(out, row.marker, row.in_doubt);
	output_end_row(out);
}

static int64_t event_end_ns(const struct history *history, size_t index)
{
	const struct event *events = history->events.items;

	if (events[index].kind != EVENT_PHASE)
		return events[index].time_ns;
	while (++index < history->events.count)
		if (events[index].kind == EVENT_PHASE || events[index].kind == EVENT_END)
			return events[index].time_ns;
	return NEVER_NS;
}

static void write_event(struct output *out, const struct job *job, const struct history *history,
			size_t index, struct marker_reader *markers, struct trigger_watch *box)
{
	const struct event *event = &history->events.items[index];
	struct event_words detail = shareable_words(event);
	struct marker marker = marker_read(markers, event);

	if (event_is_routine(event) && !marker.code)
		return;
	write_event_row(out, job, NULL,
			(struct event_row){ event->time_ns, event_end_ns(history, index),
					    event_names[event->kind], detail.text, NULL, marker,
					    trigger_in_doubt(box, history, event->time_ns) });
}

static void write_events(struct bids *bids, const char *path,
			 const struct recorded_session *session)
{
	struct output out = output_open(bids->job->draft, path, bids->event_columns);
	const struct protocol *protocol = session->recording->protocol;
	const struct history *history = &session->history;
	struct marker_reader markers = { 0 };
	struct trigger_watch box = { 0 };
	size_t event = 0;

	write_event_row(&out, bids->job, protocol, (struct event_row){ 0 });
	ARRAY_EACH(step, history->steps) {
		while (event < history->events.count &&
		       history->events.items[event].time_ns <= step->time_ns)
			write_event(&out, bids->job, history, event++, &markers, &box);
		write_event_row(&out, bids->job, protocol,
				(struct event_row){ step->time_ns, step->end_ns, protocol->stimulus,
						    NULL, step });
	}
	while (event < history->events.count)
		write_event(&out, bids->job, history, event++, &markers, &box);
	output_close(&out);
}

static void write_scan(struct bids *bids, const struct attempt *attempt, const char *path,
		       const char *ending)
{
	struct output *out = &bids->scans;
	char name[PATH_SIZE];

	TEXT_SET(name, "%s%s", path + strlen(bids->folder) + 1, ending);
	put_text(out, "filename", name, "Within the subject's folder");
	put_outcome(out, attempt->outcome);
	put_count(out, "analysed", job_analyses(bids->job, attempt),
		  "1 for the attempt that participants.tsv and phenotype/ describe");
	output_end_row(out);
}

static void write_session(struct bids *bids, const struct attempt *attempt)
{
	struct attendance attendance = job_attendance(bids->job, attempt->participant);
	struct output *out = &bids->sessions;

	put_text(out, "session_id", strchr(bids->folder, '/') + 1, "The visit's number");
	put_text(out, "visit_name", job_visit_name(bids->job, attempt->visit),
		 "As the protocol has it");
	put_attended_visit(out, bids->job, &attendance, attempt->visit);
	output_end_row(out);
}

static void begin_subject(struct bids *bids, const struct attempt *attempt)
{
	struct form_rows screening = { 0 };
	char path[PATH_SIZE];

	json_array_append_new(bids->subjects, json_string(bids->subject));
	dataset_read_screening(bids->job->dataset, attempt->participant, &screening);
	phenotype_add(bids->job, bids->phenotype, bids->subject, NULL, &screening);
	form_rows_clear(&screening);
	if (!job_has_visits(bids->job))
		return;
	output_close(&bids->sessions);
	TEXT_SET(path, "%s/%s_sessions.tsv", bids->subject, bids->subject);
	bids->sessions = output_open(bids->job->draft, path, json_object());
	write_session(bids, attempt);
	TEXT_SET(path, "%s/%s_sessions", bids->subject, bids->subject);
	draft_write_json(bids->job->draft, path, bids->sessions.columns);
}

/* Attempts come in order of subject and visit. */
static void turn_to(struct bids *bids, const struct attempt *attempt)
{
	char subject[sizeof bids->subject], folder[sizeof bids->folder], path[PATH_SIZE];

	name_subject(subject, attempt->participant);
	TEXT_SET(folder, "%s", subject);
	if (job_has_visits(bids->job))
		TEXT_APPEND(folder, "/ses-%02d", attempt->visit);
	if (strcmp(folder, bids->folder) == 0)
		return;
	TEXT_SET(bids->folder, "%s", folder);
	TEXT_SET(bids->stem, "%s", folder);
	text_replace(bids->stem, '/', '_');
	if (strcmp(subject, bids->subject) != 0) {
		TEXT_SET(bids->subject, "%s", subject);
		begin_subject(bids, attempt);
	}
	if (job_has_visits(bids->job))
		write_session(bids, attempt);
	output_close(&bids->scans);
	TEXT_SET(path, "%s/%s_scans.tsv", bids->folder, bids->stem);
	bids->scans = output_open(bids->job->draft, path, bids->scan_columns);
	write_scan(bids, attempt, path, "");
}

/* `acquisition` tells a second table of events from the first, and is otherwise "". */
static const char *name_file(char path[PATH_SIZE], const struct bids *bids,
			     const struct attempt *attempt, const char *acquisition,
			     const char *ending)
{
	int runs = 0;

	ARRAY_EACH(other, bids->job->dataset->attempts)
		runs += (*other)->visit == attempt->visit &&
			strcmp((*other)->participant, attempt->participant) == 0;
	text_format(path, PATH_SIZE, "%s/beh/%s_task-%s%s", bids->folder, bids->stem, bids->task,
		    acquisition);
	if (runs > 1)
		text_append(path, PATH_SIZE, "_run-%d", attempt->number);
	text_append(path, PATH_SIZE, "_%s", ending);
	return path;
}

static void write_beat(struct output *out, const beat_array *beats, size_t index)
{
	put_time(out, "onset", beats->items[index].time_ns, "From the start of the first phase");
	put_time(out, "duration", 0, "A beat has none");
	put_beat(out, beats, index);
	output_end_row(out);
}

static bool write_beats(struct bids *bids, const struct attempt *attempt,
			struct recording *recording, struct error *err)
{
	char path[PATH_SIZE];
	beat_array beats = { 0 };
	bool ok = recording_read_beats(recording, &beats, err);
	struct output out = output_open(bids->job->draft,
					name_file(path, bids, attempt, "_acq-beats", "events.tsv"),
					json_object());

	write_beat(&out, &(beat_array){ &(struct beat){ 0 }, 1 }, 0);
	for (size_t i = 0; i < beats.count; i++)
		write_beat(&out, &beats, i);
	output_close(&out);
	write_scan(bids, attempt, path, "");
	draft_write_json(bids->job->draft, name_file(path, bids, attempt, "_acq-beats", "events"),
			 out.columns);
	free(beats.items);
	return ok;
}

static bool write_stream(struct bids *bids, const struct attempt *attempt,
			 struct recording *recording, const struct stream *stream,
			 const char *ending, struct error *err)
{
	char path[PATH_SIZE];
	bool written;
	bool ok = physio_write_stream(bids->job->draft, name_file(path, bids, attempt, "", ending),
				      recording, stream, &written, err);

	if (written)
		write_scan(bids, attempt, path, ".tsv.gz");
	return ok;
}

static bool write_signals(struct bids *bids, const struct attempt *attempt,
			  const struct recorded_session *session, struct error *err)
{
	static const char *const endings[PHYSIO_TRACE_COUNT] = { "recording-scl_physio",
								 "recording-suds_physio",
								 "recording-heartrate_physio" };
	struct recording *recording = session->recording;
	const struct identity *identity = &recording->identity;
	int traces = identity_has_heart(identity) ? PHYSIO_TRACE_COUNT : PHYSIO_HEART_RATE;
	char path[PATH_SIZE];

	write_events(bids, name_file(path, bids, attempt, "", "events.tsv"), session);
	write_scan(bids, attempt, path, "");
	for (int trace = 0; session->history.seconds.count > 0 && trace < traces; trace++) {
		physio_write_seconds(bids->job->draft,
				     name_file(path, bids, attempt, "", endings[trace]), session,
				     trace);
		write_scan(bids, attempt, path, ".tsv.gz");
	}
	if (!write_stream(bids, attempt, recording, &identity->eda, "recording-eda_physio", err))
		return false;
	/* Beat intervals lie on no grid, and the table of beats has them all. */
	return !identity_has_heart(identity) ||
	       (write_beats(bids, attempt, recording, err) &&
		(identity->heart.kind == STREAM_INTERVALS ||
		 write_stream(bids, attempt, recording, &identity->heart,
			      "recording-cardiac_physio", err)));
}

#define OCCASION_HELP "before, after, phase_N if it followed that, or staff"

static void write_score(const struct bids *bids, struct output *out, const struct score_row *row)
{
	put_text(out, "instrument", row->key.instrument, "The questionnaire");
	put_text(out, "occasion", row->key.occasion,
		 job_has_visits(bids->job) ? OCCASION_HELP ". " AFTER_HELP : OCCASION_HELP);
	put_text(out, "scale", row->scale->name, "The scale's name; phenotype/ describes each");
	put_number(out, "score", row->score.value, "", "n/a with too many answers missing");
	put_text(out, "mode", mode_names[row->mode], MODE_HELP);
	put_count(out, "own_questions", score_is_stand_in(row), OWN_QUESTIONS_HELP);
	put_form_block(out, &row->key);
	output_end_row(out);
}

/* So that a visit with only forms is a session too. */
static void write_scores(struct bids *bids, const struct attempt *attempt,
			 const struct form_rows *forms)
{
	char path[PATH_SIZE];
	struct output out = output_open(bids->job->draft,
					name_file(path, bids, attempt, "_acq-scores", "beh.tsv"),
					bids->score_columns);

	write_score(bids, &out, &(struct score_row){ .scale = &(struct scale){ 0 } });
	ARRAY_EACH(row, forms->scores)
		write_score(bids, &out, row);
	output_close(&out);
	write_scan(bids, attempt, path, "");
}

static bool write_attempt(void *context, const struct attempt *attempt,
			  struct recorded_session *session, struct error *err)
{
	struct bids *bids = context;

	turn_to(bids, attempt);
	if (job_has_visits(bids->job))
		write_scores(bids, attempt, &session->rows);
	if (job_analyses(bids->job, attempt))
		phenotype_add(bids->job, bids->phenotype, bids->subject,
			      job_visit_name(bids->job, attempt->visit), &session->rows);
	return attempt->forms_only || write_signals(bids, attempt, session, err);
}

static const char *answer_to(const struct participant_data *participant, const char *question)
{
	ARRAY_EACH(reply, participant->replies)
		if (strcmp(reply->name, question) == 0)
			return reply->answer;
	return NULL;
}

static void begin_participant(struct output *out, const char *id)
{
	char subject[2 * NAME_SIZE];

	name_subject(subject, id);
	put_text(out, "participant_id", subject, "The subject");
}

static void end_participant(struct output *out, const struct job *job, const char *id)
{
	put_dry_run(out, job);
	if (job->dataset->study->protocol->arms)
		put_text(out, "arm", job_attendance(job, id).arm, ARM_HELP);
	output_end_row(out);
}

static void write_participant(struct output *out, const struct job *job,
			      const struct participant_data *participant)
{
	begin_participant(out, participant->id);
	put_text(out, "age_band", answer_to(participant, "experience_age"), "As they gave it");
	put_text(out, "gender", answer_to(participant, "experience_gender"), "As they gave it");
	put_participant(out, participant);
	end_participant(out, job, participant->id);
}

/* Someone who left before the first block has files, so BIDS wants their row. */
static void write_unanalysed(struct output *out, const struct job *job,
			     const struct attempt *attempt)
{
	struct participant_data participant = { .outcome = attempt->outcome,
						.deviations = -1,
						.relax_suds = NAN,
						.exposure_suds = NAN };

	TEXT_SET(participant.id, "%s", attempt->participant);
	TEXT_SET(participant.order, "%s", attempt->order_text);
	write_participant(out, job, &participant);
}

static void write_enrolment(struct output *out, const struct job *job,
			    const struct participant *person)
{
	struct attendance attendance = job_attendance(job, person->id);

	if (!attendance.latest && !out->naming)
		return;
	begin_participant(out, person->id);
	put_enrolment(out, person, &attendance);
	end_participant(out, job, person->id);
}

static void write_participants(const struct bids *bids)
{
	const struct job *job = bids->job;
	struct output out = output_open(job->draft, "participants.tsv", json_object());

	if (job_has_visits(job)) {
		write_enrolment(&out, job, &(struct participant){ 0 });
		ARRAY_EACH(person, job->dataset->roster.participants)
			write_enrolment(&out, job, person);
	} else {
		write_participant(&out, job, &(struct participant_data){ 0 });
		ARRAY_EACH(participant, job->dataset->participants)
			write_participant(&out, job, participant);
		ARRAY_EACH(omission, job->dataset->omissions)
			if (omission->readable && omission->deciding)
				write_unanalysed(&out, job, omission->attempt);
	}
	output_close(&out);
	draft_write_json(job->draft, "participants", out.columns);
}

static void write_description(const struct job *job)
{
	bool dry = job->options->dry_runs;

	draft_write_json(job->draft, "dataset_description",
			 json_pack("{ss++ ss ss s[{ss ss}]}", "Name",
				   dry ? DRY_RUN_WARNING " " : "",
				   "Adaptive VR exposure: ", job->dataset->protocol->name,
				   "BIDSVersion", BIDS_VERSION, "DatasetType", "raw", "GeneratedBy",
				   "Name", "spiderlab", "Version", PACKAGE_VERSION));
	draft_write_text(job->draft, "README", dry ? DRY_RUN_WARNING "\n\n" README : README);
	job_write_records(job, "code/");
}

bool bids_write(const struct job *job, struct error *err)
{
	if (!dataset_check_filled(job->dataset, err))
		return false;

	struct bids bids = { job,
			     .subjects = json_array(),
			     .phenotype = json_object(),
			     .event_columns = json_object(),
			     .scan_columns = json_object(),

			     .score_columns = json_object() };
	char sidecar[PATH_SIZE];

	participant_label(job->dataset->protocol->stimulus, bids.task);
	bool ok = job_each_attempt(job, write_attempt, &bids, err);

	output_close(&bids.scans);
	output_close(&bids.sessions);
	if (job_has_visits(job)) {
		TEXT_SET(sidecar, "task-%s_acq-scores_beh", bids.task);
		draft_write_json(job->draft, sidecar, json_incref(bids.score_columns));
	}
	TEXT_SET(sidecar, "task-%s_events", bids.task);
	draft_write_json(job->draft, sidecar, bids.event_columns);
	draft_write_json(job->draft, "scans", bids.scan_columns);
	phenotype_write(job, bids.phenotype, bids.subjects);
	write_participants(&bids);
	write_description(job);
	json_decref(bids.subjects);
	json_decref(bids.phenotype);
	json_decref(bids.score_columns);
	return ok;
}
