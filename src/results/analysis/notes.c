/* What a reader must know beside the results, and the statistical methods in prose. */
#include "src/base/channel.h"
#include "src/results/analysis/findings.h"

static void note_steering(const struct dataset *dataset, json_t *notes)
{
	const char *labels[MAX_CONDITIONS];
	char names[MAX_CONDITIONS * (NAME_SIZE + 5)] = "";
	size_t count = 0;

	for (int i = 0; dataset->protocol && i < dataset->protocol->condition_count; i++)
		if (condition_steering(&dataset->protocol->conditions[i]) == STEERS_BY_RATINGS)
			labels[count++] = condition_label(dataset->protocol->conditions[i].name);
	for (size_t i = 0; i < count; i++)
		TEXT_APPEND(names, "%s%s", joint(i, count), labels[i]);
	if (count)
		SENTENCE(notes,
			 "Under %s a target is a rating: 3 stands for SUDs 30. So the distance "
			 "from the target is given for the ratings, and not for SCL.",
			 names);
}

static void note_invitations(const struct dataset *dataset, json_t *notes)
{
	int invitations = 0, answered = 0;

	ARRAY_EACH(participant, dataset->participants) {
		invitations += participant->invitations;
		answered += participant->invitations_answered;
	}
	if (invitations)
		SENTENCE(
			notes,
			"%d of %d invitations to rate were answered. A rating is held, and counts each second, until the next.",
			answered, invitations);
	ARRAY_EACH(participant, dataset->participants)
		if (2 * participant->invitations_answered < participant->invitations)
			SENTENCE(
				notes,
				"%s answered only %d of %d invitations, so their SUDs are mostly old ratings.",
				participant->id, participant->invitations_answered,
				participant->invitations);
}

static void note_unbegun_forms(const struct dataset *dataset, json_t *notes)
{
	const char *name, *id;
	json_t *entry, *unused;

	json_object_foreach(dataset->instruments, name, entry) {
		json_t *text = NULL;

		json_object_foreach(json_object_get(entry, "unbegun"), id, unused) {
			json_t *before = text;

			text = before ? json_sprintf("%s, %s", json_string_value(before), id)
				      : json_string(id);
			json_decref(before);
		}
		if (text)
			SENTENCE(notes, "%s was due and never begun for %s.",
				 message_text(entry, "title"), json_string_value(text));
		json_decref(text);
	}
}

static void note_repeats(const struct dataset *dataset, json_t *notes)
{
	ARRAY_EACH(earlier, dataset->unanalysed) {
		const struct participant_data *counted =
			bsearch(earlier, dataset->participants.items, dataset->participants.count,
				sizeof *earlier, participant_compare);

		if (counted && counted->attempt > earlier->attempt && earlier->segments.count)
			SENTENCE(
				notes,
				"%s had already seen the stimulus in attempt %d; attempt %d, which is analysed, is a repeat.",
				earlier->id, earlier->attempt, counted->attempt);
	}
}

static json_t *list_notes(const struct dataset *dataset, const json_t *results)
{
	json_t *notes = json_array(), *unused;
	const char *warning;
	bool stands_in = false;
	json_t *row;
	size_t i;

	if (!dataset->protocol)
		SENTENCE(notes, "The tables' values are used as given. They hold no "
				"microsiemens, spiders or answers, so SCRs, clusters, "
				"questionnaires and stops are not analysed.");
	else
		SENTENCE(
			notes,
			"Rescaled SCL is skin conductance level, put on a scale from 0 at each "
			"person's lowest value in the session to %g at their highest. It is worked out "
			"afterwards, so it differs from the level that the operator and the method saw.",
			dataset->protocol->scale.post_hoc_top);
	if (!dataset->protocol && dataset->design.declared)
		SENTENCE(notes, "The tables have the methods and targets of the paper's study, "
				"so they take the analysis that its protocol declares.");
	json_array_foreach(json_object_get(results, "questionnaires"), i, row)
		stands_in |= json_integer_value(json_object_get(row, "cues")) > 0;
	if (stands_in)
		SENTENCE(notes, "%s", STAND_IN_NOTE);
	note_steering(dataset, notes);
	note_invitations(dataset, notes);
	note_unbegun_forms(dataset, notes);
	note_repeats(dataset, notes);
	json_object_foreach(dataset->warnings, warning, unused)
		SENTENCE(notes, "%s", warning);
	if (*dataset->unread_columns)
		SENTENCE(notes,
			 "These columns are not named "
			 "ID_METHOD_TARGET and were not read: %s.",
			 dataset->unread_columns);
	if (dataset->protocols.count > 1)
		SENTENCE(notes,
			 "These sessions ran under %zu different protocol files. "
			 "They are pooled by method and target; the design is "
			 "that of the file %.12s.",
			 dataset->protocols.count, dataset->protocol->sha256);
	return notes;
}

static bool has_test(const json_t *results, const char *key, const char *value)
{
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(results, "tests"), i, row)
		if (strcmp(message_text(row, key), value) == 0)
			return true;
	return false;
}

static void describe_primary(const struct dataset *study, const json_t *primary, json_t *methods)
{
	const struct design *design = &study->design;
	const json_t *groups = json_object_get(primary, "groups");
	bool several = json_array_size(groups) > 2;

	SENTENCE(methods,
		 "The primary comparison%s was of %s (%s%s, at a significance level of 0.05).",
		 design->declared ? ", declared in the protocol,"
				  : ", which was not declared in advance,",
		 message_text(primary, "description"),
		 several || design->prediction != PREDICT_NOTHING ? "" : "two-sided ",
		 message_text(primary, "method_label"));
	if (design->prediction != PREDICT_NOTHING)
		SENTENCE(methods, "It was predicted to be %s for %s.",
			 design->prediction == PREDICT_LOWER ? "lower" : "higher",
			 message_text(json_array_get(groups, design->prediction == PREDICT_LOWER),
				      "label"));
	if (several)
		SENTENCE(
			methods,
			"%sEach pair was then compared two-sided, with Holm's correction among the pairs.",
			design->kind == DESIGN_WITHIN
				? "Degrees of freedom had the Huynh-Feldt correction. "
				: "");
	if (design->contrast == CONTRAST_CONDITIONS && design->figure < FIGURE_COUNT &&
	    design->target == NO_TARGET &&
	    dataset_visit(study, design->visit)->high_target !=
		    dataset_visit(study, design->visit)->low_target)
		SENTENCE(methods, "Each person's value was their mean over the targets%s.",
			 design->kind == DESIGN_WITHIN ? " that they had under every method" : "");
}

static void describe_tests(const json_t *results, json_t *methods)
{
	static const char *const uses[][2] = {
		{ "paired t", "Means from the same people were compared by paired t-tests." },
		{ "Welch t", "Means from two separate groups were compared by Welch's t-test." },
		{ "ANOVA",
		  "Three or more separate groups were compared by analysis of variance (ANOVA)." },
		{ "ANCOVA",
		  "Scores after exposure were compared between groups by analysis of covariance (ANCOVA), with the baseline score as the covariate." },
		{ "Wilcoxon signed-rank",
		  "Blocks were compared with the relax scene by Wilcoxon signed-rank tests, with the Hodges-Lehmann estimate of the shift." },
		{ "exact McNemar",
		  "Proportions of the same people were compared by McNemar's exact test." },
		{ "two-proportion z",
		  "Proportions of separate groups were compared by two-proportion z-tests." },
		{ "binomial",
		  "Among those who named a block, choices were tested against chance, one in the number of methods, by exact binomial tests." },
		{ "MANOVA",
		  "The effect of order was tested by multivariate analysis of variance (MANOVA)." },
	};
	int family = 0, one_sided = 0;
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(results, "tests"), i, row) {
		bool counts = json_is_real(json_object_get(row, "p_holm"));

		family += counts;
		one_sided += counts && strcmp(message_text(row, "tail"), "greater") == 0;
	}
	if (!family)
		return;
	SENTENCE(methods, "Every %stest was exploratory, and %s%s.",
		 json_is_object(json_object_get(results, "primary")) ? "other " : "",
		 one_sided ? "one-sided only where the protocol declared a direction" : "two-sided",
		 family > 1
			 ? "; Holm's correction was applied over the two-sided p-values of them all"
			 : "");
	for (i = 0; i < COUNT_OF(uses); i++)
		if (has_test(results, "method", uses[i][0]))
			SENTENCE(methods, "%s", uses[i][1]);
}

static json_t *list_methods(const struct dataset *study, const json_t *results)
{
	json_t *methods = json_array();

	if (study->design.lacks_primary)
		SENTENCE(methods, "There was no primary comparison.");
	else
		describe_primary(study, json_object_get(results, "primary"), methods);
	describe_tests(results, methods);
	if (json_array_size(json_object_get(results, "person_tests")))
		SENTENCE(
			methods,
			"A person counted as higher at the high target if a one-sided Wilcoxon test of their values, paired second by second, gave p < 0.01.");
	if (json_array_size(json_object_get(results, "clusters")))
		SENTENCE(
			methods,
			"Each person's most arousing stimulus was clustered by k-means, with the number of clusters chosen at the elbow.");
	if (study->protocol && study->protocol->arms)
		SENTENCE(methods,
			 "Everyone was analysed in the arm to which they had been randomised.");
	SENTENCE(
		methods,
		"Each test used everyone who had its values, and no missing value was filled in (imputed).");
	if (json_is_object(json_object_get(results, "without_stopped")))
		SENTENCE(
			methods,
			"People who had a stop gave what they had completed, and the analysis was repeated without them.");
	if (json_is_object(json_object_get(results, "with_non_responders")))
		SENTENCE(
			methods,
			"Sessions in which skin conductance level varied by under %g µS (non-responders) were left "
			"out of rescaled SCL, and the analysis was repeated with them.",
			study->design.min_range_us);
	else if (study->protocol && study->design.min_range_us > 0)
		SENTENCE(
			methods,
			"Nobody was a non-responder, defined by a skin conductance level that varied by under %g µS.",
			study->design.min_range_us);
	return methods;
}

void write_notes(const struct dataset *study, json_t *results)
{
	json_object_update_new(results, json_pack("{so so}", "notes", list_notes(study, results),
						  "methods", list_methods(study, results)));
}
