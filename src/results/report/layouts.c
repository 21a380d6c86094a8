#include "src/results/report/layouts.h"

#define COLUMNS(name, ...) static const struct layout_column name[] = { __VA_ARGS__, { 0 } }
/* clang-format off */
#define KEY(heading, pattern) { heading, pattern, .is_text = true, .is_key = true }
#define NUMBER_KEY(heading, pattern) { heading, pattern, .is_key = true }
#define WORDS(heading, pattern) { heading, pattern, .is_text = true }
#define FIGURE(heading, pattern) { heading, pattern, .is_text = false }
#define CONDITION { "Method", "{condition_label}", true, true, .heading_with_arms = "Arm" }
/* clang-format on */

#define VISIT KEY("Visit", "{visit_label}")
#define CELL VISIT, CONDITION, NUMBER_KEY("Target", "{?aimed}{target}"), FIGURE("n", "{n}")
#define MEAN(heading) FIGURE(heading, "{mean}| ({sd})")
#define MEAN_INTERVAL FIGURE("95% CI", "{low} to {high}")
#define MEASURE KEY("Measure", "{measure_label}")
#define CONTRAST KEY("Comparison", "{contrast}"), FIGURE("n", "{n}")
#define INTERVAL         \
	FIGURE("95% CI", \
	       "{estimate_low}| to {estimate_high}|{?estimate_low}{!estimate_high} or more (one-sided)")
#define DIFFERENCE \
	FIGURE("Difference (SD)", "{estimate}| ({sd})|{?p}{?estimate}{!sd} (median)"), INTERVAL
#define VERDICT                                                                                   \
	FIGURE("Statistic", "{statistic_label}"),                                                 \
		FIGURE("p", "{!contrary}{p}|{?contrary}opposite to predicted"),                   \
		FIGURE("Two-sided p", "{?one_sided}{p_two_sided}"), FIGURE("Holm p", "{p_holm}"), \
		FIGURE("Effect size [95% CI]",                                                    \
		       "{effect_label} = {effect}| [{effect_low}, {effect_high}]"),               \
		WORDS("Test", "{?p}{method_label}")
#define MEDIAN FIGURE("Median [quartiles]", "{median} [{q1}, {q3}]")
#define QUESTION(heading) VISIT, KEY(heading, "{label}"), KEY("When", "{occasion_label}"), CONDITION
#define PERSON KEY("Participant", "{participant}"), VISIT

COLUMNS(groups, KEY("Group", "{label}"), FIGURE("n", "{n}"), MEAN("Mean (SD)"), MEAN_INTERVAL,
	WORDS("Measure", "{measure_label}"));
COLUMNS(differences, VISIT, CONTRAST, DIFFERENCE, VERDICT);
COLUMNS(errors, VISIT, CONTRAST, WORDS("Smaller error", "{smaller_error}"), DIFFERENCE, VERDICT);
COLUMNS(checks, KEY("People", "{label}"), FIGURE("n", "{n}"),
	WORDS("Smaller error", "{smaller_error}"), DIFFERENCE, VERDICT);
COLUMNS(flow, KEY("Arm", "{arm_label}"), KEY("Stage", "{?leaves}- |{?depth}of whom: |{label}"),
	FIGURE("People", "{n}"));
COLUMNS(left_out, PERSON, NUMBER_KEY("Attempt", "{attempt}"),
	WORDS("How it ended", "{outcome_label}"), WORDS("Why", "{why}"));
COLUMNS(missing, PERSON, WORDS("From which tests, and why", "{from}: {why}"));
COLUMNS(non_responders, PERSON, FIGURE("Range of SCL (µS)", "{range_us}"));
COLUMNS(stops, CONDITION, FIGURE("n", "{n}"), FIGURE("Alarm", "{alarm}"),
	FIGURE("Stopped", "{stopped}"), FIGURE("Level limit", "{level_limit}"),
	FIGURE("SUDs limit", "{suds_limit}"), FIGURE("By participant", "{participant}"),
	FIGURE("By operator", "{operator}"));
COLUMNS(overruled, CONDITION, FIGURE("Decisions", "{decisions}"),
	FIGURE("Overruled", "{overruled}"), FIGURE("Percent", "{percent}"));
COLUMNS(rules, CONDITION, WORDS("What the rule did", "{label}"), FIGURE("Times", "{overruled}"));
COLUMNS(adverse_counts, KEY("Arm", "{arm_label}"), FIGURE("People asked", "{asked}"),
	FIGURE("With an event", "{people}"), FIGURE("Events", "{events}"),
	FIGURE("Serious", "{serious}"), FIGURE("May be related", "{may_be_related}"));
COLUMNS(adverse_events, PERSON, WORDS("Arm", "{arm_label}"), WORDS("Severity", "{severity}"),
	WORDS("Serious", "{?serious}yes|{!serious}no"), WORDS("Related", "{related}"),
	WORDS("Action", "{action}"), WORDS("What happened", "{what}"));
COLUMNS(outcomes, KEY("Score", "{label}"), KEY("Visit", "{time_label}"), KEY("Arm", "{arm_label}"),
	FIGURE("n", "{n}"), FIGURE("Missing", "{missing}"), MEAN("Mean (SD)"), MEAN_INTERVAL);
COLUMNS(measures, CELL, MEAN("Mean (SD)"), FIGURE("MSE per second", "{mse_per_second}"),
	FIGURE("MSE of mean", "{mse_of_mean}"), FIGURE("SCL (µS)", "{scl_us}"),
	FIGURE("Level", "{live_level}"));
COLUMNS(higher, CONDITION, FIGURE("People higher", "{higher}"), FIGURE("n", "{n}"),
	FIGURE("Median r", "{median_r}"));
COLUMNS(shares, CONTRAST, FIGURE("Difference in proportion", "{estimate}"), INTERVAL, VERDICT);
COLUMNS(manova, VISIT, CONTRAST, FIGURE("Lambda", "{estimate}"), VERDICT);
COLUMNS(ranks, VISIT, MEASURE, CONTRAST, FIGURE("Median shift", "{estimate}"), INTERVAL, VERDICT);
COLUMNS(scr, CELL, MEAN("Count, mean (SD)"), FIGURE("Count a minute", "{scr_per_min}"),
	FIGURE("Amplitude (µS)", "{scr_amplitude_us}"),
	FIGURE("Sum (µS a minute)", "{scr_sum_us_per_min}"));
COLUMNS(heart, VISIT, KEY("Measure", "{figure_label}"), KEY("Phase", "{label}"), CONDITION,
	FIGURE("n", "{n}"), MEAN("Mean (SD)"), FIGURE("Left out (%)", "{?n}{left_out_percent}"));
COLUMNS(questionnaires, KEY("Form", "{label}"), WORDS("How many people, and how", "{n} {how}"),
	WORDS("Full name", "{title}"));
COLUMNS(scores, QUESTION("Score"), FIGURE("n", "{n}"), MEAN("Mean (SD)"), MEDIAN);
COLUMNS(score_tests, VISIT, MEASURE, CONTRAST, DIFFERENCE, VERDICT);
COLUMNS(ratings, QUESTION("Item"), FIGURE("n", "{n}"), MEDIAN);
COLUMNS(options, QUESTION("Item"), WORDS("Answer", "{answer}"), FIGURE("People", "{count} of {n}"));
COLUMNS(blocks, CONTRAST, FIGURE("Same", "{same}"), FIGURE("Chance", "{chance}"),
	FIGURE("Proportion", "{estimate}"), INTERVAL, VERDICT);
COLUMNS(clusters, NUMBER_KEY("Cluster", "{cluster}"), FIGURE("n", "{n}"), MEAN("Peak, mean (SD)"),
	WORDS("Centre", "{words}"));

const char *const section_titles[SECTION_COUNT] = {
	[SECTION_PRIMARY] = "The primary comparison",
	[SECTION_FLOW] = "Who took part",
	[SECTION_SAFETY] = "Safety",
	[SECTION_OUTCOMES] = "Scores before and after",
	[SECTION_RELAX] = "Exposure against the relax scene",
	[SECTION_SCL] = "Skin conductance level (SCL)",
	[SECTION_SUDS] = "Distress ratings (SUDs)",
	[SECTION_SCR] = "Skin conductance responses (SCRs)",
	[SECTION_HEART] = "The heart",
	[SECTION_FORMS] = "Questionnaires",
	[SECTION_CLUSTERS] = "What aroused each person most",
};

#define EXPLORATORY "Exploratory: Holm p is two-sided, and allows for all the exploratory tests."

/* clang-format off */
#define TRACE_LAYOUTS(section, signal, label, footnote) \
	{ section, "measures", NULL, signal, measures, label " in the blocks", \
	  "Means over people." footnote }, \
	{ section, "tests", "high_minus_low", signal, differences, \
	  label ": high target minus low", EXPLORATORY }, \
	{ section, "people_higher", NULL, signal, higher, \
	  label ": people higher at the high target", \
	  "The paper's test: a one-sided Wilcoxon test of each person's values, paired second by second, at p < 0.01. " \
	  "Successive seconds are not independent, so it overstates the evidence." }, \
	{ section, "tests", "people_higher", signal, shares, label ": those proportions compared", \
	  EXPLORATORY }, \
	{ section, "tests", "mse_per_second", signal, errors, \
	  label ": MSE per second, compared", \
	  "The mean squared error (MSE) per second averages each second's squared distance from " \
	  "the target. " EXPLORATORY }, \
	{ section, "tests", "mse_of_mean", signal, errors, \
	  label ": MSE of mean, compared", \
	  "The MSE of mean squares the distance of a person's mean from the target. " EXPLORATORY }, \
	{ section, "tests", "order", signal, manova, label ": effect of order", \
	  "By Wilks' lambda. Eta squared is partial, runs high with few people, and may " \
	  "then lie above its own interval. " EXPLORATORY }
/* clang-format on */

const struct layout layouts[] = {
	{ SECTION_PRIMARY, "primary.groups", NULL, NULL, groups,
	  "The groups of the primary comparison", "" },
	{ SECTION_PRIMARY, "primary", NULL, NULL, errors, "The primary test",
	  "It stands alone, so its p needs no correction." },
	{ SECTION_PRIMARY, "primary_pairs", NULL, NULL, errors, "Each pair of its groups",
	  "Holm p allows for these pairs. The intervals are not corrected." },
	{ SECTION_PRIMARY, "primary_checks", NULL, NULL, checks,
	  "The primary test, with other people",
	  "The result above is the one to report. These show whether it depends on who is counted." },
	{ SECTION_FLOW, "flow", NULL, NULL, flow, "Participant flow",
	  "People on a line with a dash leave the count there." },
	{ SECTION_FLOW, "left_out", NULL, NULL, left_out, "Attempts left out",
	  "Of the attempts that reached a block, the first that was complete or ended at the limit counts, or else the latest." },
	{ SECTION_FLOW, "missing", NULL, NULL, missing, "People missing from a test",
	  "Nothing is filled in for them. They are in every test for which they have the values." },
	{ SECTION_FLOW, "non_responders", NULL, NULL, non_responders, "Non-responders",
	  "Rescaling would stretch their noise to the size of a real response." },
	{ SECTION_SAFETY, "stops", NULL, NULL, stops, "Alarms and stops",
	  "People who had one with the stimulus on show, in any attempt. The alarm is a very high rating. A stop is automatic when the level or SUDs stay at their limit. What came before a stop is still analysed." },
	{ SECTION_SAFETY, "overruled", NULL, NULL, overruled,
	  "Decisions that a safety rule overruled",
	  "A method is judged by what was shown, overruled steps included." },
	{ SECTION_SAFETY, "overruled_by_rule", NULL, NULL, rules, "Which rules overruled them",
	  "" },
	{ SECTION_SAFETY, "adverse_counts", NULL, NULL, adverse_counts, "Adverse events",
	  "From every attempt, analysed or not." },
	{ SECTION_SAFETY, "adverse_events", NULL, NULL, adverse_events, "Each adverse event", "" },
	{ SECTION_OUTCOMES, "outcomes", NULL, NULL, outcomes, "Scores at each visit",
	  "As observed. Missing counts everyone who began and has no score here." },
	{ SECTION_OUTCOMES, "tests", "ancova", NULL, score_tests,
	  "Scores adjusted for the baseline score",
	  "By analysis of covariance (ANCOVA). " EXPLORATORY },
	{ SECTION_OUTCOMES, "tests", "change", NULL, score_tests,
	  "Scores against the baseline score",
	  "Without a control group, a change may have other causes. " EXPLORATORY },
	{ SECTION_RELAX, "tests", "against_relax", NULL, ranks,
	  "The blocks against the relax scene",
	  "For SUDs that is every rated relax phase, and otherwise the baseline, the rest at the start. " EXPLORATORY },
	TRACE_LAYOUTS(SECTION_SCL, "scl", "Rescaled SCL",
		      " The level is the one that the operator saw in the session."),
	TRACE_LAYOUTS(SECTION_SUDS, "suds", "SUDs", ""),
	{ SECTION_SCR, "scr", NULL, NULL, scr, "SCRs in the blocks",
	  "Means over people. Rates are for each minute of valid signal." },
	{ SECTION_SCR, "tests", "scr_per_min", NULL, differences,
	  "SCR count a minute: high target minus low", EXPLORATORY },
	{ SECTION_SCR, "tests", "scr_amplitude_us", NULL, differences,
	  "SCR mean amplitude: high target minus low", EXPLORATORY },
	{ SECTION_SCR, "tests", "scr_sum_us_per_min", NULL, differences,
	  "SCR summed amplitude a minute: high target minus low", EXPLORATORY },
	{ SECTION_HEART, "heart", NULL, NULL, heart, "The heart in each phase",
	  "From the intervals between normal beats; the rest of the time is left out. SDNN is their "
	  "standard deviation, RMSSD the root mean square of their changes, and pNN50 the share of "
	  "changes over 50 ms. LF and HF are their power at low (0.04 to 0.15 Hz) and high (0.15 to "
	  "0.4 Hz) frequency." },
	{ SECTION_FORMS, "questionnaires", NULL, NULL, questionnaires, "How each form was given",
	  "" },
	{ SECTION_FORMS, "scores", NULL, NULL, scores, "Questionnaire scores", "" },
	{ SECTION_FORMS, "tests", "score", NULL, score_tests, "Scores compared", EXPLORATORY },
	{ SECTION_FORMS, "tests", "which_block", NULL, blocks, "Which block was more ...",
	  "The proportion who chose each method, of the n who chose one. Same counts those who found no difference. " EXPLORATORY },
	{ SECTION_FORMS, "ratings", NULL, NULL, ratings, "Single ratings", "" },
	{ SECTION_FORMS, "options", NULL, NULL, options, "Other answers", "" },
	{ SECTION_CLUSTERS, "clusters", NULL, NULL, clusters,
	  "Clusters of each person's most arousing stimulus",
	  "A cluster is a group of people whose skin conductance peaked at similar stimuli, found by k-means. Its centre is their typical stimulus, and the peak is rescaled SCL." },
	{ 0 },
};
