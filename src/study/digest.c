#include "src/study/digest.h"

#include "src/study/quality.h"

#include <sys/stat.h>

/* Raise it when a digest's contents or thresholds change, so that kept ones are made again. */
#define DIGEST_VERSION 6

/* Recent answers can be wholly in the write-ahead log. */
static void take_stamp(const struct attempt *attempt, struct digest *digest)
{
	const struct fsq_reference *fsq = &digest->fsq_reference;

	TEXT_SET(digest->stamp, "%d;%d %d-%d %g;", DIGEST_VERSION, fsq->cutoff, fsq->item_min,
		 fsq->item_max, fsq->screening);
	for (int i = 0; i < 2; i++) {
		char *path = xasprintf("%s%s", attempt->recording_path, i ? "-wal" : "");
		struct stat status;

		if (stat(path, &status) == 0 && status.st_size)
			TEXT_APPEND(digest->stamp, "%lld %lld.%ld;", (long long)status.st_size,
				    (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
		free(path);
	}
}

static void recall(sqlite3_stmt *query, const struct attempt *attempt, struct digest *digest)
{
	take_stamp(attempt, digest);
	digest->state = DIGEST_STALE;
	sqlite3_bind_int64(query, 1, attempt->serial);
	sqlite3_bind_text(query, 2, digest->stamp, -1, SQLITE_STATIC);
	if (database_row(query)) {
		json_t *kept = json_loads(database_text(query, 0), 0, NULL);

		digest->state = DIGEST_KNOWN;
		json_unpack(kept, "{si si si}", "open_forms", &digest->open_forms, "staff",
			    &digest->open_staff_forms, "deviations", &digest->deviations);
		digest->administrations = json_incref(json_object_get(kept, "counts"));
		digest->own_questions = json_incref(json_object_get(kept, "own_questions"));
		digest->wellbeing = json_incref(json_object_get(kept, "wellbeing"));
		json_decref(kept);
	}
	sqlite3_reset(query);
}

struct digest *digests_recall(struct study *study, const struct roster *roster)
{
	struct digest *digests = xcalloc(roster->attempts.count + 1, sizeof *digests);
	struct error ignored;

	ARRAY_EACH(participant, roster->participants)
		for (const struct attempt *own = roster_first_attempt(roster, participant->id); own;
		     own = own->next)
			digests[own - roster->attempts.items].fsq_reference =
				fsq_reference_of(study, participant);
	database_execute(study->ledger, "BEGIN", &ignored);
	sqlite3_stmt *query = database_query(
		study->ledger, &ignored,
		"SELECT digest FROM attempts WHERE serial = ? AND digest_stamp = ?", "");

	for (size_t i = 0; query && i < roster->attempts.count; i++)
		if (roster->attempts.items[i].recorded && !roster->attempts.items[i].running)
			recall(query, &roster->attempts.items[i], &digests[i]);
	database_finish(query, &ignored);
	database_end(study->ledger, true, &ignored);
	return digests;
}

static json_t *count_administrations(const struct form_rows *rows)
{
	json_t *counts = json_object();

	ARRAY_EACH(answer, rows->answers) {
		const char *name = answer->key.instrument;

		if (!json_object_get(counts, name))
			json_object_set_new(counts, name,
					    json_integer(form_rows_administrations(rows, name)));
	}
	return counts;
}

static json_t *list_own_questions(const struct form_rows *rows)
{
	json_t *names = json_array();
	ARRAY(const char *) seen = { 0 };

	ARRAY_EACH(form, rows->forms) {
		const char *name = form->sitting->instrument->name;

		if (sitting_has_stand_ins(form->sitting) &&
		    text_find(name, seen.items, seen.count) < 0) {
			ARRAY_PUSH(seen, name);
			json_array_append_new(names, json_string(name));
		}
	}
	free(seen.items);
	return names;
}

static json_t *list_concerns(struct wellbeing wellbeing)
{
	json_t *concerns = json_object();

	for (int topic = 0; topic < WELLBEING_TOPIC_COUNT; topic++)
		if (wellbeing.remarks[topic].concern)
			json_object_set_new(concerns, wellbeing_topic_names[topic],
					    json_string(wellbeing.remarks[topic].text));
	return concerns;
}

static void read_recording(const struct attempt *attempt, struct digest *digest)
{
	struct error ignored;
	struct recorded_session *session = recorded_session_of(attempt, &ignored);

	digest->state = session ? DIGEST_KNOWN : DIGEST_UNREADABLE;
	if (!session)
		return;
	struct quality quality = quality_assess(session);

	/* A lost form's file may come back, and the stamp would not show it. */
	digest->fresh = !quality.lost_forms;
	digest->open_forms = quality.open_forms + quality.lost_forms;
	digest->open_staff_forms = quality.open_staff_forms;
	digest->deviations = quality.deviations + quality.overrides;
	digest->administrations = count_administrations(&session->rows);
	digest->own_questions = list_own_questions(&session->rows);
	digest->wellbeing = list_concerns(wellbeing_assess(session, digest->fsq_reference));
	recorded_session_close(session);
}

/* What cannot be kept, as on a read-only disk, is only read again next time. */
static void remember(struct study *study, const struct attempt *attempt,
		     const struct digest *digest)
{
	json_t *kept = json_pack("{si si si sO sO sO}", "open_forms", digest->open_forms, "staff",
				 digest->open_staff_forms, "deviations", digest->deviations,
				 "counts", digest->administrations, "own_questions",
				 digest->own_questions, "wellbeing", digest->wellbeing);
	char *text = json_dumps(kept, JSON_COMPACT);
	struct error ignored;

	database_run(
		study->ledger, &ignored,
		"UPDATE attempts SET digest_stamp = ?, digest = ? WHERE serial = ? AND participant = ?",
		"ttlt", digest->stamp, text, attempt->serial, attempt->participant);
	free(text);
	json_decref(kept);
}

bool digests_refresh(struct study *study, const struct roster *roster, struct digest *digests,
		     int64_t deadline_ns)
{
	struct error ignored;
	bool any = false;

	for (size_t i = 0; i < roster->attempts.count; i++) {
		if (digests[i].state != DIGEST_STALE)
			continue;
		if (any && clock_now_ns() >= deadline_ns)
			return true;
		read_recording(&roster->attempts.items[i], &digests[i]);
		any = true;
	}
	/* One commit at the end, so that neither a key nor a starting session waits for many. */
	if (!any)
		return false;
	database_execute(study->ledger, "BEGIN", &ignored);
	for (size_t i = 0; i < roster->attempts.count; i++)
		if (digests[i].fresh)
			remember(study, &roster->attempts.items[i], &digests[i]);
	database_end(study->ledger, true, &ignored);
	return true;
}

void digests_free(struct digest *digests, size_t count)
{
	for (size_t i = 0; digests && i < count; i++) {
		json_decref(digests[i].administrations);
		json_decref(digests[i].own_questions);
		json_decref(digests[i].wellbeing);
	}
	free(digests);
}

void digest_list_topics(const json_t *concerns, char *text, size_t size)
{
	const char *separator = "";

	for (int topic = 0; topic < WELLBEING_TOPIC_COUNT; topic++) {
		if (json_object_get(concerns, wellbeing_topic_names[topic])) {
			text_append(text, size, "%s%s", separator, wellbeing_topic_names[topic]);
			separator = ", ";
		}
	}
}
