/* The few sentences that open the results. Every number in them is taken from the results. */
#include "src/base/channel.h"
#include "src/base/intervals.h"
#include "src/results/analysis/findings.h"

#include <ctype.h>

#define SENTENCE_SIZE 1024
#define FEWEST_FOR_RANKS 6 /* with fewer, a two-sided signed-rank p cannot reach 0.05 */

static double number_of(const json_t *row, const char *key)
{
	return json_number_or_nan(json_object_get(row, key));
}

static int count_of(const json_t *row, const char *key)
{
	return (int)json_integer_value(json_object_get(row, key));
}

static struct label people(int count)
{
	struct label label;

	TEXT_SET(label.text, "%d %s", count, count == 1 ? "person" : "people");
	return label;
}

static struct label p_words(const char *name, double p)
{
	struct label label;

	/* Rounded to 0.050, a p would hide which side of it it lies. */
	if (p < 0.001)
		TEXT_SET(label.text, "%s < 0.001", name);
	else
		TEXT_SET(label.text, "%s = %.*f", name, fabs(p - ALPHA) < 0.0005 ? 4 : 3, p);
	return label;
}

static void say_who(const struct dataset *study, const json_t *results, json_t *sentences)
{
	const json_t *primary = json_object_get(results, "primary");
	int all = count_of(results, "took_part"), tested = count_of(primary, "n");
	const char *setting = study->dry_run ? " in dry runs, which are not real sessions" : "";
	char text[SENTENCE_SIZE];

	if (study->visits.count && study->protocol->arms)
		TEXT_SET(text, "%s %s randomised among %d arms%s", people(all).text,
			 all == 1 ? "was" : "were", study->condition_count, setting);
	else
		TEXT_SET(text, "%s took part%s", people(all).text, setting);
	if (study->design.lacks_primary)
		tested = all;
	if (!tested)
		TEXT_APPEND(text, "; nobody is in the primary comparison");
	else if (tested < all)
		TEXT_APPEND(text, "; %d of them %s in the primary comparison", tested,
			    tested == 1 ? "is" : "are");
	SENTENCE(sentences, "%s.", text);
	if (!study->dry_run && study->roster.withdrawn)
		SENTENCE(sentences, "%s withdrew, and had their data erased.",
			 people(study->roster.withdrawn).text);
}

/* Two of the primary comparison's groups, told from the side of one of them. */
struct difference {
	const json_t *subject, *other;
	double value, low, high;
	bool median;
	bool adjusted; /* so it is not quite the difference of the two means */
};

static struct difference difference_of(const json_t *primary, const json_t *pair, bool from_lower)
{
	const json_t *groups = json_object_get(primary, "groups");
	const json_t *first = json_array_get(groups, count_of(pair, "first"));
	const json_t *second = json_array_get(groups, count_of(pair, "second"));
	double value = number_of(pair, "estimate");
	double low = number_of(pair, "estimate_low"), high = number_of(pair, "estimate_high");
	bool first_leads = (value < 0) == from_lower;

	return (struct difference){
		first_leads ? first : second,
		first_leads ? second : first,
		fabs(value),
		value < 0 ? -high : low,
		value < 0 ? -low : high,
		strcmp(message_text(pair, "estimate_name"), "median shift") == 0,
		strcmp(message_text(pair, "estimate_name"), "adjusted difference") == 0
	};
}

/* A one-sided test has a bound of its own, so this interval says that it is another. */
static void append_size(char *text, struct difference difference, struct label p, bool one_sided)
{
	int places = difference.value < 0.1 ? 3 : difference.value < 100 ? 2 : 0;

	text_append(text, SENTENCE_SIZE, " by %s%.*f (", difference.median ? "a median of " : "",
		    places, difference.value);
	if (!isnan(difference.low))
		text_append(text, SENTENCE_SIZE, "%s95%% confidence interval %.*f to %.*f; ",
			    one_sided ? "two-sided " : "", places, difference.low, places,
			    difference.high);
	text_append(text, SENTENCE_SIZE, "%smeans %.*f and %.*f; %s).",
		    difference.adjusted ? "unadjusted " : "", places,
		    number_of(difference.subject, "mean"), places,
		    number_of(difference.other, "mean"), p.text);
}

static bool is_of_errors(const struct design *design)
{
	return design->contrast == CONTRAST_CONDITIONS && figure_is_error(design->figure);
}

/* A condition's label is a name, and keeps its capital. */
static struct label group_words(const struct design *design, const json_t *group)
{
	struct label words;

	TEXT_SET(words.text, "%s", message_text(group, "label"));
	if (design->contrast == CONTRAST_TARGETS || design->contrast == CONTRAST_RELAX)
		*words.text = (char)tolower((unsigned char)*words.text);
	return words;
}

/* As in " was lower under Rules than under Bayes by 1.20 (...)." */
static void append_difference(char *text, const struct design *design, const json_t *primary,
			      const json_t *pair, struct label p)
{
	static const char *const places[CONTRAST_COUNT] = { "under", "at", "in the", "at" };
	const char *place = places[design->contrast];
	const char *scene = design->contrast == CONTRAST_RELAX ? " scene" : "";
	bool from_lower = is_of_errors(design) || *design->score;
	struct difference difference = difference_of(primary, pair, from_lower);

	text_append(text, SENTENCE_SIZE, " was %s %s %s%s than %s %s%s",
		    from_lower ? "lower" : "higher", place,
		    group_words(design, difference.subject).text, scene, place,
		    group_words(design, difference.other).text, scene);
	append_size(text, difference, p, design->prediction != PREDICT_NOTHING);
}

static struct label target_words(const struct dataset *study)
{
	const struct dataset *visit = dataset_visit(study, study->design.visit);
	int target = study->design.target;
	struct label words = { "the target" };

	if (target != NO_TARGET && visit->high_target != visit->low_target)
		TEXT_SET(words.text, "the %starget (%d)",
			 target == visit->high_target  ? "high "
			 : target == visit->low_target ? "low "
						       : "",
			 target);
	return words;
}

/* A win at one target must not pass for a win at all. */
static void say_reversals(const json_t *results, json_t *sentences)
{
	static const char *const shared[] = { "measure", "condition", "versus" };
	const json_t *primary = json_object_get(results, "primary");
	json_t *test;
	size_t i;

	json_array_foreach(json_object_get(results, "tests"), i, test) {
		int same = 0, swapped = strcmp(message_text(test, "condition"),
					       message_text(primary, "versus")) == 0 &&
					strcmp(message_text(test, "versus"),
					       message_text(primary, "condition")) == 0;

		for (size_t j = 0; j < COUNT_OF(shared); j++)
			same += (j && swapped) || strcmp(message_text(test, shared[j]),
							 message_text(primary, shared[j])) == 0;
		if (same == COUNT_OF(shared) && number_of(test, "p_two_sided") < ALPHA &&
		    count_of(test, "visit") == count_of(primary, "visit") &&
		    strcmp(message_text(test, "smaller_error"),
			   message_text(primary, "smaller_error")) != 0)
			SENTENCE(
				sentences,
				"At target %d, though, %s had the smaller error (exploratory; %s).",
				count_of(test, "target"), message_text(test, "smaller_error"),
				p_words("corrected p", number_of(test, "p_holm")).text);
	}
}

static void say_pair(const struct dataset *study, const json_t *results, json_t *sentences)
{
	const struct design *design = &study->design;
	const json_t *primary = json_object_get(results, "primary");
	const json_t *pair = json_object_get(primary, "two_sided");
	bool one_sided = design->prediction != PREDICT_NOTHING;
	bool contrary = json_is_true(json_object_get(primary, "contrary"));
	double p = number_of(primary, contrary ? "p_two_sided" : "p");
	struct difference best = difference_of(primary, pair, true);
	const char *prediction = !one_sided ? ""
				 : contrary ? ", against the prediction"
					    : ", as predicted";
	char text[SENTENCE_SIZE];

	if (p >= ALPHA && is_of_errors(design))
		SENTENCE(sentences, "Neither method clearly held %s better.",
			 target_words(study).text);
	else if (p >= ALPHA && best.median && count_of(primary, "n") < FEWEST_FOR_RANKS)
		SENTENCE(sentences, "Too few people took part for this test to show a difference.");
	else if (p >= ALPHA)
		SENTENCE(sentences, "There was no clear difference between %s and %s.",
			 group_words(design, best.subject).text,
			 group_words(design, best.other).text);
	else if (is_of_errors(design))
		SENTENCE(sentences, "The method %s held %s better than %s%s.",
			 message_text(best.subject, "label"), target_words(study).text,
			 message_text(best.other, "label"), prediction);
	TEXT_SET(text, "%s", message_text(primary, "measure_words"));
	*text = 'T';
	append_difference(text, design, primary, pair,
			  p_words(contrary    ? "two-sided p"
				  : one_sided ? "one-sided p"
					      : "p",
				  p));
	SENTENCE(sentences, "%s", text);
	if (p < ALPHA && is_of_errors(design))
		say_reversals(results, sentences);
	else if (p < ALPHA && one_sided)
		SENTENCE(sentences, "That is%s.", prediction + 1);
}

/* The group that is below every other, or NULL. */
static const json_t *lowest_group(const json_t *primary, const json_t *pairs)
{
	json_t *group, *pair;
	size_t i, j;

	json_array_foreach(json_object_get(primary, "groups"), i, group) {
		bool lowest = true;

		json_array_foreach(pairs, j, pair)
			lowest &= difference_of(primary, pair, true).other != group;
		if (lowest)
			return group;
	}
	return NULL;
}

static const json_t *widest_pair(const json_t *pairs)
{
	json_t *widest = json_array_get(pairs, 0), *pair;
	size_t i;

	json_array_foreach(pairs, i, pair)
		if (fabs(number_of(pair, "estimate")) > fabs(number_of(widest, "estimate")))
			widest = pair;
	return widest;
}

static void say_several(const struct dataset *study, const json_t *results, json_t *sentences)
{
	const json_t *primary = json_object_get(results, "primary");
	const json_t *pairs = json_object_get(results, "primary_pairs");
	const struct design *design = &study->design;
	const json_t *best = lowest_group(primary, pairs);
	bool differ = number_of(primary, "p") < ALPHA, beats_all = differ;
	json_t *details = json_array(), *pair;
	size_t i;

	json_array_foreach(pairs, i, pair) {
		char text[SENTENCE_SIZE];

		if (isnan(number_of(pair, "p")) ||
		    (differ ? difference_of(primary, pair, true).subject != best
			    : pair != widest_pair(pairs)))
			continue;
		beats_all &= number_of(pair, "p_holm") < ALPHA;
		TEXT_SET(text, "%s", differ ? "It" : "At the widest gap, which may be chance, it");
		append_difference(text, design, primary, pair,
				  p_words("corrected p", number_of(pair, "p_holm")));
		SENTENCE(details, "%s", text);
	}
	if (is_of_errors(design) && beats_all && best)
		SENTENCE(sentences, "The method %s held %s best.", message_text(best, "label"),
			 target_words(study).text);
	else if (is_of_errors(design))
		SENTENCE(sentences, "No one method clearly held %s best.",
			 target_words(study).text);
	SENTENCE(sentences, "The %d %s %s in %s (%s).", design->condition_count,
		 study->protocol && study->protocol->arms ? "arms" : "methods",
		 differ ? "differed" : "did not clearly differ",
		 message_text(primary, "measure_words"),
		 p_words("p", number_of(primary, "p")).text);
	json_array_extend(sentences, details);
	json_decref(details);
}

/* The rescaled level reaches its top in everyone, however little their skin rose. */
static void say_reach(const struct dataset *study, const json_t *results, json_t *sentences)
{
	double highest = NAN;
	json_t *row;
	size_t i;

	json_array_foreach(json_object_get(results, "measures"), i, row)
		if (count_of(row, "target") == study->high_target)
			highest = fmax(highest, number_of(row, "live_level"));
	if (highest < study->high_target / 2.0)
		SENTENCE(
			sentences,
			"In the sessions themselves target %d was far off: the level there, from 0 to 10, averaged %.1f at most.",
			study->high_target, highest);
}

static void say_limits(const struct dataset *study, const json_t *results, json_t *sentences)
{
	const struct design *design = &study->design;

	if (figure_is_rescaled(design->figure) && dataset_has_targets(study))
		say_reach(study, results, sentences);
	if (design->condition_count < study->condition_count)
		SENTENCE(
			sentences,
			"This comparison takes %d of the %d methods; the others are in the exploratory tests.",
			design->condition_count, study->condition_count);
	if (study->protocols.count > 1)
		SENTENCE(
			sentences,
			"The protocol was edited during the study, and its %zu versions are pooled.",
			study->protocols.count);
}

static void say_result(const struct dataset *study, const json_t *results, json_t *sentences)
{
	const json_t *primary = json_object_get(results, "primary");
	const struct design *design = &study->design;

	if (json_is_string(json_object_get(primary, "not_computed")))
		SENTENCE(sentences, "The primary comparison, of %s, cannot be made: %s.",
			 message_text(primary, "description"),
			 message_text(primary, "not_computed"));
	else if (design_group_count(design) == 2)
		say_pair(study, results, sentences);
	else
		say_several(study, results, sentences);
	if (strstr(message_text(primary, "measure_label"), STAND_IN_MARK))
		SENTENCE(sentences, "%s", STAND_IN_NOTE);
	if (!design->declared)
		SENTENCE(sentences,
			 "No primary comparison was declared, so this one was chosen from "
			 "the design, and tested two-sided.");
}

static void say_what_to_declare(const struct dataset *study, json_t *sentences)
{
	const struct design *design = &study->design;

	SENTENCE(
		sentences,
		"There is no primary comparison: none was declared, and nobody meets all %d methods. Each pair of them is in the exploratory tests.",
		design->condition_count);
	SENTENCE(
		sentences,
		"To have one, name a measure and the methods in the protocol before the sessions, as in: analysis = { measure = \"%s\"; conditions = [\"%s\", \"%s\"]; };",
		figure_kinds[design->figure].name, design->conditions[0], design->conditions[1]);
}

static void append_count(char *text, const json_t *results, const char *total, const char *key,
			 const char *what)
{
	const json_t *stops = json_object_get(results, "stops");
	int count = count_of(results, total);
	json_t *row;
	size_t i;

	text_append(text, SENTENCE_SIZE, "%s %s",
		    count   ? people(count).text
		    : *text ? "nobody"
			    : "Nobody",
		    what);
	if (!count || json_array_size(stops) < 2)
		return;
	json_array_foreach(stops, i, row)
		if (json_is_integer(json_object_get(row, key)))
			text_append(text, SENTENCE_SIZE, "%s%d under %s", i ? ", " : " (",
				    count_of(row, key), message_text(row, "condition_label"));
	text_append(text, SENTENCE_SIZE, ")");
}

static void say_causes(const json_t *stops, json_t *sentences)
{
	static const char *const causes[][2] = {
		{ "level_limit", "the limit on skin conductance" },
		{ "suds_limit", "the limit on distress" },
		{ "participant", "the participant's own choice" },
		{ "operator", "the operator" },
	};
	char text[SENTENCE_SIZE] = "";

	for (size_t i = 0; i < COUNT_OF(causes); i++) {
		int count = 0;

		for (size_t row = 0; row < json_array_size(stops); row++)
			count += count_of(json_array_get(stops, row), causes[i][0]);
		if (count)
			TEXT_APPEND(text, "%s%s", *text ? ", and by " : "", causes[i][1]);
	}
	if (*text)
		SENTENCE(sentences, "Exposure was stopped by %s.", text);
}

static void say_safety(const struct dataset *study, const json_t *results, json_t *sentences)
{
	char text[SENTENCE_SIZE] = "", alarm[64];

	TEXT_SET(alarm, "reached the alarm, a distress rating of %d",
		 study->protocol->stop.alarm_suds);
	append_count(text, results, "people_stopped", "stopped", "had a stop");
	if (study->has_trace[TRACE_SUDS]) {
		TEXT_APPEND(text, ", and ");
		append_count(text, results, "people_at_alarm", "alarm", alarm);
	}
	SENTENCE(sentences, "%s.", text);
	say_causes(json_object_get(results, "stops"), sentences);
}

static void say_non_responders(const struct dataset *study, const json_t *results,
			       json_t *sentences)
{
	int count = (int)json_array_size(json_object_get(results, "non_responders"));

	if (count)
		SENTENCE(
			sentences,
			"In %d session%s the skin changed by under %g microsiemens. These non-responders are "
			"left out of rescaled skin conductance; results with them are given too.",
			count, count == 1 ? "" : "s", study->design.min_range_us);
}

static void say_adverse_events(const json_t *results, json_t *sentences)
{
	const json_t *counts = json_object_get(results, "adverse_counts");
	int events = 0, serious = 0, affected = 0;
	json_t *row;
	size_t i;

	json_array_foreach(counts, i, row) {
		events += count_of(row, "events");
		serious += count_of(row, "serious");
		affected += count_of(row, "people");
	}
	if (events)
		SENTENCE(sentences, "Staff recorded %d adverse event%s in %s; %d %s serious.",
			 events, events == 1 ? "" : "s", people(affected).text, serious,
			 serious == 1 ? "was" : "were");
	else if (counts)
		SENTENCE(sentences, "Staff recorded no adverse event.");
}

void write_summary(const struct dataset *study, json_t *results)
{
	json_t *sentences = json_object_get(results, "summary");

	say_who(study, results, sentences);
	if (study->design.lacks_primary)
		say_what_to_declare(study, sentences);
	else
		say_result(study, results, sentences);
	say_limits(study, results, sentences);
	if (study->protocol)
		say_safety(study, results, sentences);
	say_adverse_events(results, sentences);
	say_non_responders(study, results, sentences);
}
