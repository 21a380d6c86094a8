#include "src/results/analysis/analysis.h"

#include "src/base/channel.h"
#include "src/results/analysis/findings.h"
#include "src/results/analysis/primary.h"
#include "src/session/event_words.h"

static const char *const lists[] = {
	"measures", "tests",   "people_higher", "person_tests", "scr",		"scores",
	"ratings",  "options", "clusters",	"elbow",	"peak_spiders",
};

static void find_in_visit(struct findings *findings, const struct dataset *visit)
{
	findings->dataset = visit;
	if (visit->timeline.count) {
		find_in_signals(findings);
		find_in_phases(findings);
	}
	find_in_replies(findings);
	if (!visit->visit && dataset_has_targets(visit))
		find_clusters(findings);
}

static json_t *find_all(const struct dataset *study)
{
	size_t n = dataset_visit(study, 1)->participants.count;
	struct findings findings = { study, .n = n,
				     .lists = json_pack("{si sb}", "n", (int)n, "arms",
							study->protocol && study->protocol->arms),
				     .a = xcalloc(n, sizeof(double)),
				     .primary = primary_comparison(study) };

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		json_object_set_new(findings.lists, lists[i], json_array());
	if (!study->visits.count)
		find_in_visit(&findings, study);
	ARRAY_EACH(visit, study->visits)
		find_in_visit(&findings, visit);
	if (study->visits.count)
		find_outcomes(&findings);
	if (study->design.lacks_primary)
		json_object_update_new(findings.lists,
				       json_pack("{sn s[]}", "primary", "primary_pairs"));
	else
		find_primary(&findings);
	rows_correct(json_object_get(findings.lists, "tests"));
	free(findings.a);
	return findings.lists;
}

/* The copy borrows all but its lists of people. With visits, only theirs are tested. */
static struct dataset vary(const struct dataset *dataset, const json_t *without, bool all_respond)
{
	struct dataset copy = *dataset;

	copy.participants = (__typeof__(copy.participants)){ 0 };
	copy.visits = (__typeof__(copy.visits)){ 0 };
	ARRAY_EACH(visit, dataset->visits)
		ARRAY_PUSH(copy.visits, vary(visit, without, all_respond));
	if (copy.visits.count)
		return copy;
	ARRAY_EACH(participant, dataset->participants) {
		struct participant_data kept = *participant;

		kept.non_responder &= !all_respond;
		if (!json_object_get(without, kept.id))
			ARRAY_PUSH(copy.participants, kept);
	}
	return copy;
}

static json_t *find_again(const struct dataset *study, const json_t *without, bool all_respond)
{
	struct dataset copy = vary(study, without, all_respond);
	json_t *results = find_all(&copy);

	ARRAY_EACH(visit, copy.visits)
		free(visit->participants.items);
	free(copy.visits.items);
	free(copy.participants.items);
	return results;
}

/* Without a label, the variant cannot change the primary test. */
static void add_variant(json_t *results, const char *key, const char *label, json_t *variant)
{
	json_t *row = label ? json_copy(json_object_get(variant, "primary")) : NULL;

	json_object_set_new(results, key, variant ? variant : json_null());
	if (!json_is_object(row))
		return;
	json_object_del(row, "groups");
	json_object_del(row, "participants");
	json_object_set_new(row, "label", json_string(label));
	json_array_append_new(json_object_get(results, "primary_checks"), row);
}

static void find_variants(const struct dataset *study, json_t *results)
{
	json_t *stopped = json_object(), *flat = json_array();

	ARRAY_EACH(participant, study->participants) {
		if (participant->stops.count)
			json_object_set_new(stopped, participant->id, json_true());
		if (participant->non_responder)
			json_array_append_new(
				flat,
				row_with_visit(json_pack("{ss sf}", "participant", participant->id,
							 "range_us", participant->range_us),
					       study->protocol, participant->visit));
	}
	json_object_update_new(results,
			       json_pack("{so s[]}", "non_responders", flat, "primary_checks"));
	add_variant(results, "without_stopped", "Without those who had a stop",
		    json_object_size(stopped) ? find_again(study, stopped, false) : NULL);
	add_variant(results, "with_non_responders",
		    figure_is_rescaled(study->design.figure) ? "With the non-responders" : NULL,
		    json_array_size(flat) ? find_again(study, NULL, true) : NULL);
	json_decref(stopped);
}

static json_t *list_participants(const struct dataset *dataset)
{
	json_t *rows = json_array();

	ARRAY_EACH(participant, dataset->participants) {
		json_t *row = json_pack("{ss ss}", "participant", participant->id, "order",
					participant->order);

		if (participant->protocol)
			json_object_update_new(
				row,
				json_pack("{si ss si si ss si si}", "attempt", participant->attempt,
					  "outcome", outcome_names[participant->outcome], "stops",
					  (int)participant->stops.count, "deviations",
					  participant->deviations, "protocol_sha256",
					  participant->protocol->sha256, "invitations",
					  participant->invitations, "invitations_answered",
					  participant->invitations_answered));
		if (*participant->arm)
			json_object_set_new(row, "arm", json_string(participant->arm));
		json_array_append_new(rows,
				      row_with_visit(row, dataset->protocol, participant->visit));
	}
	return rows;
}

static json_t *list_omissions(const struct dataset *dataset)
{
	json_t *rows = json_array();

	ARRAY_EACH(omission, dataset->omissions) {
		const struct attempt *attempt = omission->attempt;
		json_t *row = json_pack(
			"{ss si ss ss ss}", "participant", attempt->participant, "attempt",
			attempt->number, "outcome", omission->outcome, "outcome_label",
			label_of_name(outcome_words(omission->outcome)).text, "why", omission->why);

		json_array_append_new(rows, row_with_visit(row, dataset->protocol, attempt->visit));
	}
	return rows;
}

static const char *family_of(const json_t *test)
{
	static const char *const families[][2] = {
		{ "scl", "SCL" }, { "suds", "SUDs" }, { "scr", "SCRs" }, { "heart", "Heart" }
	};

	if (strcmp(message_text(test, "role"), "primary") == 0)
		return "Primary";
	for (size_t i = 0; i < COUNT_OF(families); i++)
		if (strcmp(message_text(test, "signal"), families[i][0]) == 0)
			return families[i][1];
	return "Forms";
}

static void gather_missing(json_t *people, const json_t *test, const json_t *entry)
{
	const char *family = family_of(test);
	struct label key;

	TEXT_SET(key.text, "%s %s", message_text(test, "visit_label"), message_text(entry, "why"));

	json_t *row =
		json_branch(json_branch(people, message_text(entry, "participant")), key.text);
	const char *from = message_text(row, "from");

	if (!strstr(from, family))
		json_object_update_new(row, json_pack("{sO sO ss++ sO*}", "participant",
						      json_object_get(entry, "participant"), "why",
						      json_object_get(entry, "why"), "from", from,
						      *from ? ", " : "", family, "visit_label",
						      json_object_get(test, "visit_label")));
}

/* Each test names its own. This says once for each person and reason what they are missing from. */
static json_t *list_missing(const struct dataset *study, const json_t *results)
{
	json_t *people = json_object(), *rows = json_array(), *test, *entry;
	const char *key;
	size_t i, j;

	json_array_foreach(json_object_get(results, "tests"), i, test)
		json_array_foreach(json_object_get(test, "missing"), j, entry)
			gather_missing(people, test, entry);
	ARRAY_EACH(participant, dataset_visit(study, 1)->participants)
		json_object_foreach(json_object_get(people, participant->id), key, entry)
			json_array_append(rows, entry);
	json_decref(people);
	return rows;
}

json_t *analysis_run(const struct dataset *dataset)
{
	json_t *results = json_pack("{si ss sb s[]}", "version", ANALYSIS_VERSION, "program",
				    PACKAGE_STRING, "dry_run", dataset->dry_run, "summary");

	row_set_number(results, "post_hoc_top",
		       dataset->protocol ? dataset->protocol->scale.post_hoc_top : NAN);
	json_object_update_new(results, find_all(dataset));
	json_object_update_new(results, json_pack("{so so so so}", "participants",
						  list_participants(dataset), "left_out",
						  list_omissions(dataset), "missing",
						  list_missing(dataset, results), "questionnaires",
						  list_questionnaires(dataset)));
	find_variants(dataset, results);
	find_flow(dataset, results);
	find_safety(dataset, results);
	find_adverse_events(dataset, results);
	write_summary(dataset, results);
	write_notes(dataset, results);
	return results;
}
