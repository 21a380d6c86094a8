/* Fills a dataset from a study's recordings: one attempt for each participant. */
#include "src/base/files.h"
#include "src/results/analysis/dataset.h"
#include "src/study/attendance.h"

/* The only release that recorded without the rules of src/session/restraint.c. */
#define UNRESTRAINED_RELEASE "0.1.0"

static bool is_same_file(const struct protocol *a, const struct protocol *b)
{
	return strcmp(a->sha256, b->sha256) == 0;
}

static struct protocol *find_protocol(const protocol_array *protocols, const struct protocol *like,
				      int visit)
{
	for (size_t i = 0; i < protocols->count; i++)
		if (is_same_file(protocols->items[i], like) &&
		    (visit == ALL_VISITS || protocols->items[i]->visit == visit))
			return protocols->items[i];
	return NULL;
}

struct protocol *dataset_keep_protocol(struct dataset *dataset, const struct protocol *protocol,
				       int visit, struct error *err)
{
	struct protocol *first = find_protocol(&dataset->all_protocols, protocol, ALL_VISITS);
	protocol_array *kept = first ? &dataset->visit_protocols : &dataset->all_protocols;
	struct protocol *copy =
		first && first->visit == visit ? first : find_protocol(kept, protocol, visit);

	if (!copy && (copy = protocol_for_visit(protocol, visit, err)))
		ARRAY_PUSH(*kept, copy);
	return copy;
}

static const char *arm_of(const struct dataset *dataset, const struct attempt *attempt)
{
	return roster_attendance(&dataset->roster, attempt->participant, attempt->dry_run).arm;
}

/* They are taken from every attempt, since one that was stopped is where they happen. */
static void keep_adverse_events(struct dataset *dataset, const struct attempt *attempt,
				const struct form_rows *rows)
{
	adverse_event_array events = { 0 };

	if (adverse_events_read(rows, &events) || events.count)
		json_object_set_new(dataset->adverse_asked, attempt->participant,
				    json_string(arm_of(dataset, attempt)));
	ARRAY_EACH(event, events) {
		const char **texts[] = { &event->occasion, &event->what,    &event->when,
					 &event->severity, &event->related, &event->action };

		for (size_t i = 0; i < COUNT_OF(texts); i++)
			*texts[i] = dataset_word(dataset, *texts[i]);
		ARRAY_PUSH(dataset->adverse_records,
			   (struct adverse_record){ attempt->participant, arm_of(dataset, attempt),
						    attempt->visit, *event });
	}
	free(events.items);
}

void dataset_read_screening(struct dataset *dataset, const char *id, struct form_rows *rows)
{
	char *path = study_screening_path(dataset->study, id);
	struct error why;

	if (!dataset->dry_run && file_exists(path)) {
		sqlite3 *db = study_open_screening(dataset->study, id, DATABASE_OPEN, &why);

		if (!db || !form_rows_read_screening(rows, db, &why))
			dataset_warn(dataset, "The screening answers of %s are left out: %s.", id,
				     why.message);
		sqlite3_close(db);
	}
	free(path);
}

static struct recorded_signal signal_of(const struct stream *stream)
{
	return (struct recorded_signal){ *stream->name, stream->kind, stream->rate_hz };
}

static struct participant_data participant_of(const struct attempt *attempt,
					      const struct recorded_session *session,
					      const struct protocol *protocol)
{
	const struct identity *identity = &session->recording->identity;
	struct participant_data participant = {
		.protocol = protocol,
		.recording_path = attempt->recording_path,
		.eda = signal_of(&identity->eda),
		.heart = signal_of(&identity->heart),
		.blind = identity->blind,
		.current = strverscmp(identity->program, "0.3") > 0,
		.avoids_alarm = strverscmp(identity->program, "0.3.1") >= 0,
		.visit = attempt->visit,
		.attempt = attempt->number,
		.outcome = attempt->outcome,
		.restrained = strcmp(identity->program, UNRESTRAINED_RELEASE) != 0,
	};

	TEXT_SET(participant.id, "%s", attempt->participant);
	TEXT_SET(participant.date, "%s", identity->opened_at);
	return participant;
}

static bool add_participant(struct dataset *dataset, const struct attempt *attempt,
			    struct recorded_session *session, struct protocol *protocol,
			    struct error *err)
{
	struct participant_data participant = participant_of(attempt, session, protocol);

	if (!reduce_signals(&participant, session, err)) {
		participant_clear(&participant);
		return false;
	}
	TEXT_SET(participant.arm, "%s", arm_of(dataset, attempt));
	if (participant.visit == 1)
		dataset_read_screening(dataset, participant.id, &session->rows);
	reduce_forms(dataset, &participant, &session->rows);
	if (dataset->source.keep_courses)
		reduce_courses(&participant, session);
	participant_trim(&participant);
	ARRAY_PUSH(dataset->participants, participant);
	if (!find_protocol(&dataset->protocols, protocol, ALL_VISITS))
		ARRAY_PUSH(dataset->protocols, protocol);
	return true;
}

/* Reads all that will be needed of it, so that damage is found before anything is written. */
static bool admit(struct dataset *dataset, const struct attempt *attempt,
		  struct recorded_session *session, bool counts, struct error *err)
{
	struct protocol *protocol = dataset_keep_protocol(dataset, session->recording->protocol,
							  session->recording->protocol->visit, err);

	if (!protocol || (dataset->source.check_samples &&
			  !recording_read_samples(session->recording, NULL, NULL, err)))
		return false;
	if (counts)
		return add_participant(dataset, attempt, session, protocol, err);

	struct participant_data unanalysed = participant_of(attempt, session, protocol);
	reduce_history(&unanalysed, session);
	participant_trim(&unanalysed);
	ARRAY_PUSH(dataset->unanalysed, unanalysed);
	return true;
}

static struct attempt_title title_of(const struct dataset *dataset, const struct attempt *attempt)
{
	const struct protocol *protocol = dataset->study->protocol;
	struct attempt_title title;

	TEXT_SET(title.text, "Attempt %d", attempt->number);
	if (protocol->visit_count > 1 && attempt->visit <= protocol->visit_count)
		TEXT_APPEND(title.text, " at %s", protocol->visits[attempt->visit - 1].name);
	return title;
}

static const char *why_unanalysed(struct dataset *dataset, const struct attempt *attempt,
				  const struct attempt *deciding,
				  const struct recorded_session *session)
{
	const char *fault = why_abandoned(session);
	char why[160];

	if (attempt < deciding)
		return "a later attempt replaces it";
	if (attempt > deciding)
		return attempt_is_usable(deciding)
			       ? "an earlier attempt is done"
			       : "it ended before the first block, and an earlier attempt got further";
	TEXT_SET(why, "it ended before the first block%s%s", fault ? ": " : "", fault ? fault : "");
	return dataset_word(dataset, why);
}

/* Damage does not change which attempt counts: a repeat is a second exposure, and no stand-in. */
static void take_attempt(struct dataset *dataset, struct attempt *attempt)
{
	const struct attempt *deciding = roster_visit_attempt(
		&dataset->roster, attempt->participant, attempt->visit, attempt->dry_run);
	struct omission omission = { attempt, outcome_names[attempt->outcome],
				     .deciding = attempt == deciding };
	struct error why;
	struct recorded_session *session =
		*attempt->damage ? NULL : recorded_session_of(attempt, &why);

	/* Without a block, it still counts as one of several visits, or if none was planned. */
	bool counts =
		session && attempt == deciding &&
		(session->reached.blocks_seen || session->recording->protocol->visit_count > 1 ||
		 !session->recording->protocol->block_count);

	if (session && session->running) {
		omission.running = true;
		omission.outcome = "running";
		omission.why = "it has not ended";
		dataset_warn(dataset, "%s of %s is still running, and is left out.",
			     title_of(dataset, attempt).text, attempt->participant);
	} else if (session && admit(dataset, attempt, session, counts, &why)) {
		ARRAY_PUSH(dataset->attempts, attempt);
		keep_adverse_events(dataset, attempt, &session->rows);
		omission.readable = true;
		omission.why = why_unanalysed(dataset, attempt, deciding, session);
	} else {
		if (!*attempt->damage)
			attempt_set_damage(attempt, &why);
		omission.why = "its recording cannot be read";
		dataset_warn(dataset, "%s of %s is left out: %s: %s.",
			     title_of(dataset, attempt).text, attempt->participant,
			     attempt->recording_path, attempt->damage);
	}
	if (!omission.readable || !counts)
		ARRAY_PUSH(dataset->omissions, omission);
	recorded_session_close(session);
}

/* Of those with the most visits, since only they have a place for every attempt. */
static const struct protocol *commonest_protocol(const struct dataset *dataset)
{
	const struct protocol *commonest = NULL;
	size_t most = 0;

	ARRAY_EACH(protocol, dataset->protocols) {
		size_t runs = 0;

		ARRAY_EACH(participant, dataset->participants)
			runs += is_same_file(participant->protocol, *protocol);
		if (!commonest || (*protocol)->visit_count > commonest->visit_count ||
		    ((*protocol)->visit_count == commonest->visit_count && runs >= most)) {
			most = runs;
			commonest = *protocol;
		}
	}
	return commonest;
}

static bool add_conditions(struct dataset *dataset, const struct protocol *protocol,
			   struct error *err)
{
	for (int i = 0; i < protocol->condition_count; i++)
		if (!dataset_add_condition(dataset, protocol->conditions[i].name))
			return reject(err,
				      "these sessions have over %d methods between them; keep "
				      "each design in a study of its own",
				      MAX_CONDITIONS);
	return true;
}

static bool settle_design(struct dataset *dataset, struct error *err)
{
	const struct protocol *commonest = commonest_protocol(dataset);
	int exposure = 1;

	if (!commonest)
		return true;
	while (!commonest->visits[exposure - 1].has_phases)
		exposure++;
	dataset->protocol = dataset_keep_protocol(dataset, commonest, exposure, err);
	if (!dataset->protocol)
		return false;

	bool ok = add_conditions(dataset, dataset->protocol, err);
	for (size_t i = 0; ok && i < dataset->protocols.count; i++)
		ok = add_conditions(dataset, dataset->protocols.items[i], err);
	dataset_list_questions(dataset);
	dataset->design = dataset->protocol->design;
	dataset->timeline = timeline_of(dataset->protocol);
	dataset->has_trace[TRACE_SCL] = true;
	ARRAY_EACH(participant, dataset->participants)
		dataset->has_trace[TRACE_SUDS] |= protocol_collects_suds(participant->protocol);
	return ok;
}

/* An engine that died before it made its file began no session, so it replaces no earlier one. */
static void cancel_unrecorded(struct dataset *dataset, struct attempt *attempt)
{
	if (attempt->dry_run != dataset->dry_run || attempt->outcome != OUTCOME_INTERRUPTED ||
	    file_exists(attempt->recording_path))
		return;
	attempt->outcome = OUTCOME_CANCELLED;
	dataset_warn(dataset, "%s of %s has no recording, and is taken as cancelled.",
		     title_of(dataset, attempt).text, attempt->participant);
}

bool dataset_read_study(struct dataset *dataset, struct error *err)
{
	struct roster *roster = &dataset->roster;

	ARRAY_EACH(attempt, roster->attempts)
		cancel_unrecorded(dataset, attempt);
	roster_check_recordings(roster, dataset->dry_run);
	if (dataset->study->blind && dataset->study->read_only)
		dataset_warn(dataset, "The study is read-only, so this unblinding is not logged.");
	for (size_t i = 0; i < roster->attempts.count; i++) {
		struct attempt *attempt = &roster->attempts.items[i];

		if (attempt->dry_run == dataset->dry_run && attempt->outcome != OUTCOME_CANCELLED)
			take_attempt(dataset, attempt);
		progress_tell(dataset->source.progress, i + 1, roster->attempts.count);
	}
	return settle_design(dataset, err);
}
