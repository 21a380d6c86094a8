/* Where everyone went, as a CONSORT diagram has it: each box is the last, less those who left. */
#include "src/base/channel.h"
#include "src/results/analysis/findings.h"
#include "src/study/attendance.h"

#define WITHDREW "Withdrew, and their data were erased"

enum place {
	PLACE_BOX,
	PLACE_LEAVES,
	PLACE_OF_WHOM, /* it breaks down the box above */
};

static json_t *add_stage(json_t *rows, enum place place, const char *stage, const char *label,
			 int n)
{
	json_t *row = json_pack("{ss ss si sb si}", "stage", stage, "label", label, "n", n,
				"leaves", place == PLACE_LEAVES, "depth", place == PLACE_OF_WHOM);

	json_array_append_new(rows, row);
	return row;
}

static void add_leavers(json_t *rows, const char *stage, const char *label, int n)
{
	if (n)
		add_stage(rows, PLACE_LEAVES, stage, label, n);
}

/* Of one arm, or of all for NULL. Their data are erased, but they were randomised. */
static int count_withdrawn(const struct dataset *study, const char *arm)
{
	const struct protocol *protocol = study->study->protocol;
	int count = 0;

	for (int i = 0; study->protocol->arms && !study->dry_run && i < protocol->condition_count;
	     i++)
		if (!arm || strcmp(protocol->conditions[i].name, arm) == 0)
			count += study->roster.withdrawn_from_arm[i];
	return count;
}

/* An arm is drawn as the session opens, so someone who leaves in preflight has one. */
static int add_unstarted(const struct dataset *study, json_t *rows, const json_t *began)
{
	int all = 0;

	for (int i = 0; study->protocol->arms && i < study->condition_count; i++) {
		struct label label;
		int count = 0;

		ARRAY_EACH(person, study->roster.participants)
			count += !json_object_get(began, person->id) &&
				 person->eligibility != ELIGIBILITY_EXCLUDED &&
				 strcmp(roster_attendance(&study->roster, person->id, false).arm,
					study->conditions[i]) == 0;
		TEXT_SET(label.text, "Randomised to %s, and did not begin",
			 condition_label(study->conditions[i]));
		add_leavers(rows, "randomised_not_begun", label.text, count);
		all += count;
	}
	return all;
}

/* Someone who was excluded after they had begun is counted with those who began. */
static void add_enrolment(const struct dataset *study, json_t *rows, const json_t *began)
{
	int enrolled = 0, excluded = 0, undecided = 0;

	ARRAY_EACH(person, study->roster.participants) {
		bool has_begun = json_object_get(began, person->id);

		enrolled += person->real || has_begun;
		excluded +=
			person->real && !has_begun && person->eligibility == ELIGIBILITY_EXCLUDED;
		undecided += person->real && !has_begun &&
			     person->eligibility == ELIGIBILITY_UNDECIDED &&
			     !*roster_attendance(&study->roster, person->id, false).arm;
	}
	add_stage(rows, PLACE_BOX, "enrolled", "Enrolled", enrolled + study->roster.withdrawn);
	add_stage(rows, PLACE_OF_WHOM, "screened",
		  study->roster.withdrawn_screened < 0 ? "Screened, and did not withdraw"
						       : "Screened",
		  roster_flow(&study->roster).screened);
	add_stage(rows, PLACE_LEAVES, "withdrawn", WITHDREW,
		  study->roster.withdrawn - count_withdrawn(study, NULL));
	add_stage(rows, PLACE_LEAVES, "excluded", "Excluded at screening", excluded);
	add_leavers(rows, "undecided", "Screened, and not yet known to be eligible", undecided);

	int unstarted = add_unstarted(study, rows, began);
	add_leavers(rows, "not_begun", "Have not begun",
		    enrolled - excluded - undecided - unstarted - (int)json_object_size(began));
}

static void add_losses(const struct dataset *study, json_t *rows)
{
	int running = 0, unreadable = 0, unexposed = 0;

	ARRAY_EACH(omission, study->omissions) {
		running += omission->deciding && omission->running;
		unreadable += omission->deciding && !omission->running && !omission->readable;
		unexposed += omission->deciding && omission->readable;
	}
	add_leavers(rows, "withdrawn_later", WITHDREW, count_withdrawn(study, NULL));
	add_leavers(rows, "running", "Still in their session", running);
	add_leavers(rows, "unreadable", "Recording cannot be read", unreadable);
	add_leavers(rows, "unexposed", "Ended before the first block", unexposed);
}

static void add_outcomes(const struct dataset *study, json_t *rows)
{
	static const struct {
		enum outcome outcome;
		const char *label;
	} endings[] = { { OUTCOME_COMPLETE, "Completed the session" },
			{ OUTCOME_AT_LIMIT, "Ended at the limit, after an automatic stop" },
			{ OUTCOME_ENDED_EARLY, "Ended early" },
			{ OUTCOME_INTERRUPTED, "Interrupted by a fault" } };

	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		int count = 0;

		ARRAY_EACH(participant, study->participants)
			count += participant->outcome == endings[i].outcome;
		add_stage(rows, PLACE_OF_WHOM, outcome_names[endings[i].outcome], endings[i].label,
			  count);
	}
}

/* Everyone is in the arm NULL. */
static bool is_in_arm(const struct participant_data *participant, const char *arm)
{
	return !arm || strcmp(participant->arm, arm) == 0;
}

/* Of those in the arm: a box for each reason, and then whoever is left. */
static void add_primary(const struct dataset *visit, const json_t *primary, const char *arm,
			json_t *rows)
{
	const json_t *groups = json_object_get(primary, "groups");
	const json_t *missing = json_object_get(primary, "missing");
	json_t *reasons = json_object(), *count, *group;
	const char *why;
	size_t next = 0, g;
	int tested = 0;

	for (size_t i = 0; i < visit->participants.count; i++) {
		const struct participant_data *participant = &visit->participants.items[i];
		const json_t *entry = json_array_get(missing, next);
		bool is_missing = strcmp(message_text(entry, "participant"), participant->id) == 0;
		bool is_in = false;

		next += is_missing;
		if (!is_in_arm(participant, arm))
			continue;
		json_array_foreach(groups, g, group)
			is_in |=
				json_is_number(json_array_get(json_object_get(group, "values"), i));
		tested += is_in;
		why = is_missing ? message_text(entry, "why") : "their method is not compared";
		if (!is_in)
			json_object_set_new(
				reasons, why,
				json_integer(json_integer_value(json_object_get(reasons, why)) +
					     1));
	}
	json_object_foreach(reasons, why, count) {
		struct label label;

		TEXT_SET(label.text, "Left out: %s", why);
		add_leavers(rows, "missing", label.text, (int)json_integer_value(count));
	}
	add_stage(rows, PLACE_BOX, "primary", "In the primary comparison", tested);
	json_decref(reasons);
}

static int count_in_arm(const struct dataset *visit, const char *arm, bool only_present)
{
	int count = 0;

	ARRAY_EACH(participant, visit->participants)
		count += is_in_arm(participant, arm) && !(only_present && participant->absence);
	return count;
}

static void add_attendance(const struct dataset *study, const char *arm, json_t *rows)
{
	int dropped = 0;

	ARRAY_EACH(visit, study->visits) {
		struct label label;

		TEXT_SET(label.text, "Came to %s", visit_label(study->protocol, visit->visit).text);
		row_with_visit(add_stage(rows, PLACE_OF_WHOM, "attended", label.text,
					 count_in_arm(visit, arm, true)),
			       study->protocol, visit->visit);
	}
	ARRAY_EACH(person, dataset_visit(study, 1)->participants)
		dropped += is_in_arm(person, arm) &&
			   roster_attendance(&study->roster, person->id, study->dry_run).dropout;
	add_stage(rows, PLACE_OF_WHOM, "dropped_out", "Dropped out", dropped);
}

static void add_arm(const struct dataset *study, const json_t *primary, const char *arm,
		    json_t *rows)
{
	const struct dataset *visit = dataset_visit(study, study->design.visit);
	int withdrawn = study->visits.count ? count_withdrawn(study, arm) : 0;
	size_t first = json_array_size(rows);

	if (arm)
		add_stage(rows, PLACE_BOX, "allocated", "In this arm",
			  count_in_arm(visit, arm, false) + withdrawn);
	if (study->visits.count)
		add_attendance(study, arm, rows);
	add_leavers(rows, "withdrawn_later", WITHDREW, withdrawn);
	if (!study->design.lacks_primary)
		add_primary(visit, primary, arm, rows);
	for (size_t i = first; arm && i < json_array_size(rows); i++)
		json_object_update_new(
			json_array_get(rows, i),
			json_pack("{ss ss}", "arm", arm, "arm_label", condition_label(arm)));
}

static json_t *list_begun(const struct dataset *study)
{
	json_t *ids = json_object();

	ARRAY_EACH(participant, study->participants)
		json_object_set_new(ids, participant->id, json_true());
	ARRAY_EACH(participant, dataset_visit(study, 1)->participants)
		json_object_set_new(ids, participant->id, json_true());
	ARRAY_EACH(omission, study->omissions)
		json_object_set_new(ids, omission->attempt->participant, json_true());
	return ids;
}

/* Up to where the arms part. Returns how many the opening sentence counts. */
static int add_trunk(const struct dataset *study, json_t *rows)
{
	json_t *ids = list_begun(study);
	int began = (int)json_object_size(ids) + count_withdrawn(study, NULL);
	int analysed = (int)dataset_visit(study, 1)->participants.count;

	if (!study->dry_run)
		add_enrolment(study, rows, ids);
	json_decref(ids);
	if (!study->visits.count) {
		add_stage(rows, PLACE_BOX, "began", "Began a session", began);
		add_losses(study, rows);
		add_stage(rows, PLACE_BOX, "analysed", "Analysed", analysed);
		add_outcomes(study, rows);
		return began;
	}
	add_stage(rows, PLACE_BOX, "began", "Came to a visit", began);
	if (study->design.kind != DESIGN_BETWEEN)
		return began;

	int randomised = analysed + count_withdrawn(study, NULL);
	add_leavers(rows, "not_randomised", "Not randomised", began - randomised);
	add_stage(rows, PLACE_BOX, "randomised", "Randomised", randomised);
	return randomised;
}

void find_flow(const struct dataset *study, json_t *results)
{
	json_t *rows = json_array();
	int count = study->protocol ? add_trunk(study, rows) : (int)study->participants.count;
	int branches = !study->protocol ? 0 : study->protocol->arms ? study->condition_count : 1;

	for (int i = 0; i < branches; i++)
		add_arm(study, json_object_get(results, "primary"),
			study->protocol->arms ? study->conditions[i] : NULL, rows);
	json_object_update_new(results, json_pack("{si so}", "took_part", count, "flow", rows));
}
