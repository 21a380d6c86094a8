#include "src/study/roster.h"

#include "src/study/attempts.h"
#include "src/study/attendance.h"
#include "src/study/ledger.h"
#include "src/study/orders.h"
#include "src/study/record/recording.h"

#include <sys/param.h>

const struct attempt *roster_first_attempt(const struct roster *roster, const char *id)
{
	const json_t *index = json_object_get(roster->firsts, id);

	return index ? &roster->attempts.items[json_integer_value(index)] : NULL;
}

static bool read_absences(struct study *study, struct roster *roster, struct error *err)
{
	sqlite3_stmt *query = database_query(
		study->ledger, err,
		"SELECT participant, dry_run, visit, reason, recorded_at FROM absences WHERE visit BETWEEN 0 AND ?",
		"i", study->protocol->visit_count);

	while (database_row(query)) {
		struct absence absence = { .dry_run = sqlite3_column_int(query, 1),
					   .visit = sqlite3_column_int(query, 2),
					   .recorded_at = sqlite3_column_int64(query, 4) };

		TEXT_SET(absence.participant, "%s", database_text(query, 0));
		TEXT_SET(absence.reason, "%s", database_text(query, 3));
		text_make_printable(absence.reason);
		ARRAY_PUSH(roster->absences, absence);
	}
	return database_finish(query, err);
}

static bool count_withdrawn(struct study *study, struct roster *roster, struct error *err)
{
	const struct protocol *protocol = study->protocol;
	bool ok = ledger_count(study, "SELECT withdrawn FROM study", NULL, &roster->withdrawn, err);

	if (ok && roster->withdrawn)
		ok = ledger_count(study, "SELECT coalesce(withdrawn_screened, -1) FROM study", NULL,
				  &roster->withdrawn_screened, err);
	for (int i = 0; ok && roster->withdrawn && protocol->arms && i < protocol->condition_count;
	     i++)
		ok = ledger_count(
			study,
			"SELECT count(*) FROM places WHERE kept AND NOT dry_run AND conditions = ?"
			" AND stratum <> '" LOST_STRATUM
			"' AND place NOT IN (SELECT place FROM attempts)",
			protocol->conditions[i].name, &roster->withdrawn_from_arm[i], err);
	return ok;
}

static bool belongs(const struct attempt *attempt, int visit, bool dry_run)
{
	return attempt->dry_run == dry_run && (visit == ALL_VISITS || attempt->visit == visit);
}

static bool has_rival(const struct roster *roster, const struct attempt *attempt)
{
	for (const struct attempt *own = roster_first_attempt(roster, attempt->participant); own;
	     own = own->next)
		if (own != attempt && belongs(own, attempt->visit, attempt->dry_run) &&
		    own->outcome != OUTCOME_CANCELLED)
			return true;
	return false;
}

/* One that cannot be read may hold a block, so damage does not change which attempt counts. */
static enum yield read_yield(const struct attempt *attempt)
{
	struct error ignored;
	struct recording *recording = recording_open(attempt->recording_path, &ignored);
	enum yield yield = YIELD_BLOCK;

	if (!recording)
		return yield;
	sqlite3_stmt *query = database_query(
		recording->db, &ignored,
		"SELECT EXISTS (SELECT * FROM steps WHERE condition <> 'calibration'), EXISTS (SELECT * FROM answers)",
		"");

	if (database_row(query) && !sqlite3_column_int(query, 0))
		yield = sqlite3_column_int(query, 1) ? YIELD_ANSWERS : YIELD_NOTHING;
	database_finish(query, &ignored);
	recording_close(recording);
	return yield;
}

bool roster_read_one(struct study *study, const char *id, struct roster *roster, struct error *err)
{
	*roster = (struct roster){ study->protocol, .firsts = json_object(),
				   .devices_simulated =
					   study_devices_simulated(study->sensor, study->host) };
	bool ok = attempts_read(study, id, roster, err) &&
		  study_read_participants(study, &roster->participants, err) &&
		  read_absences(study, roster, err) && count_withdrawn(study, roster, err);

	for (size_t i = roster->attempts.count; i-- > 0;) {
		struct attempt *attempt = &roster->attempts.items[i];

		attempt->next = roster_first_attempt(roster, attempt->participant);
		json_object_set_new_nocheck(roster->firsts, attempt->participant, json_integer(i));
	}
	ARRAY_EACH(participant, roster->participants)
		for (const struct attempt *own = roster_first_attempt(roster, participant->id); own;
		     own = own->next)
			roster->attempts.items[own - roster->attempts.items].eligible =
				participant->eligibility == ELIGIBILITY_ELIGIBLE;
	ARRAY_EACH(attempt, roster->attempts)
		if (attempt_has_data(attempt) && !attempt->running && has_rival(roster, attempt))
			attempt->yield = read_yield(attempt);
	return ok;
}

bool roster_read(struct study *study, struct roster *roster, struct error *err)
{
	return roster_read_one(study, NULL, roster, err);
}

void roster_clear(struct roster *roster)
{
	free(roster->participants.items);
	free(roster->attempts.items);
	free(roster->absences.items);
	json_decref(roster->firsts);
	*roster = (struct roster){ 0 };
}

const struct attempt *roster_usable_attempt(const struct roster *roster, const char *id, int visit,
					    bool dry_run)
{
	const struct attempt *own = roster_first_attempt(roster, id);

	while (own && !(belongs(own, visit, dry_run) && attempt_is_usable(own)))
		own = own->next;
	return own;
}

const struct attempt *roster_visit_attempt(const struct roster *roster, const char *id, int visit,
					   bool dry_run)
{
	const struct attempt *best = NULL;

	for (const struct attempt *own = roster_first_attempt(roster, id); own; own = own->next) {
		if (!belongs(own, visit, dry_run) || own->outcome == OUTCOME_CANCELLED)
			continue;
		if (!best || own->yield < best->yield ||
		    (own->yield == best->yield && !attempt_is_usable(best)))
			best = own;
	}
	return best;
}

const struct attempt *roster_deciding_attempt(const struct roster *roster, const char *id,
					      bool dry_run)
{
	const struct attempt *usable = roster_usable_attempt(roster, id, ALL_VISITS, dry_run);

	return usable ? usable : roster_visit_attempt(roster, id, ALL_VISITS, dry_run);
}

struct attempt_title attempt_title(const struct protocol *protocol, const struct attempt *attempt)
{
	struct attempt_title title;

	TEXT_SET(title.text, "%s %d", attempt->dry_run ? "dry run" : "attempt", attempt->number);
	if (attempt->visit > protocol->visit_count)
		TEXT_APPEND(title.text, " at visit %d", attempt->visit);
	else if (protocol->visit_count > 1 && attempt->visit > 0)
		TEXT_APPEND(title.text, " at %s", protocol->visits[attempt->visit - 1].name);
	return title;
}

struct flow roster_flow(const struct roster *roster)
{
	struct flow flow = { .enrolled = roster->withdrawn,
			     .screened = MAX(0, roster->withdrawn_screened),
			     .withdrawn = roster->withdrawn };

	for (int i = 0; i < MAX_CONDITIONS; i++)
		flow.randomised += roster->withdrawn_from_arm[i];

	ARRAY_EACH(participant, roster->participants) {
		const struct attempt *attempt =
			roster_deciding_attempt(roster, participant->id, false);
		struct attendance attendance = roster_attendance(roster, participant->id, false);

		flow.enrolled += participant->real;
		flow.screened += participant->eligibility != ELIGIBILITY_UNSCREENED;
		flow.excluded += participant->eligibility == ELIGIBILITY_EXCLUDED;
		flow.randomised += *attendance.arm != '\0';
		flow.dropped_out += attendance.dropout != NULL;
		flow.finished += !attendance.next && !attendance.dropout;
		if (!attempt)
			continue;
		flow.run++;
		flow.usable += attempt_is_usable(attempt);
		flow.at_limit += attempt->outcome == OUTCOME_AT_LIMIT;
		flow.stopped += !attempt_is_usable(attempt) && !attempt->running;
	}
	return flow;
}

static const struct attempt *find_latest(const struct roster *roster, const char *id, int visit,
					 int number, bool dry_run)
{
	const struct attempt *latest = NULL;

	for (const struct attempt *own = roster_first_attempt(roster, id); own; own = own->next)
		if (belongs(own, visit, dry_run) && (!latest || own->visit >= latest->visit) &&
		    (number ? own->number == number : attempt_has_data(own)))
			latest = own;
	return latest;
}

static bool pick_attempt(const struct roster *roster, const char *id, int visit, int number,
			 bool dry_run, struct attempt *attempt, struct error *err)
{
	if (!dry_run && !find_latest(roster, id, ALL_VISITS, 0, false))
		dry_run = find_latest(roster, id, ALL_VISITS, 0, true);

	const struct attempt *latest = find_latest(roster, id, visit, 0, dry_run);
	const struct attempt *found =
		find_latest(roster, id, latest ? latest->visit : visit, number, dry_run);

	if (!found && !latest && visit != ALL_VISITS && roster->protocol->visit_count > 1)
		return reject(err, "%s has not had %s", id,
			      roster->protocol->visits[visit - 1].name);
	if (!found && !latest)
		return reject(err, "%s has no recorded %s yet", id,
			      dry_run ? "dry run" : "session");
	if (!found)
		return reject(err, "%s has no attempt %d; the latest is %d", id, number,
			      latest->number);
	if (!found->recorded)
		return reject(err, "attempt %d of %s left no recording that can be read at %s",
			      number, id, found->recording_path);
	*attempt = *found;
	attempt->next = NULL; /* the roster does not last */
	return true;
}

bool study_find_attempt(struct study *study, const char *id, int visit, int number, bool dry_run,
			struct attempt *attempt, struct error *err)
{
	struct roster roster = { 0 };
	struct participant participant;
	bool ok = study_find_participant(study, id, &participant, err) &&
		  roster_read(study, &roster, err) &&
		  pick_attempt(&roster, participant.id, visit, number, dry_run, attempt, err);

	roster_clear(&roster);
	return ok;
}
