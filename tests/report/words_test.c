/* The report and `analyze` use the glossary's words, and spell out what they abbreviate. */
#include "src/session/glossary.h"
#include "tests/analysis/made.h"
#include "tests/report/studies.h"

#include <ctype.h>

static const char *const private_words[] = {
	"agent",    "agents", "barred", "ceiling",  "condition",  "conditions",
	"cues",	    "engine", "floor",	"host",	    "ledger",	  "live level",
	"post hoc", "reward", "usable", "unusable", "instrument",
};

/* Each cell and each text of a figure is a line. The references are other people's words. */
static const char *visible_text(const char *path)
{
	return run_ok(format(
		"sed \"1,/<body>/d; /class='reference'/d; s/<[^>]*>/\\n/g\" %s | awk '!seen[$0]++'",
		path));
}

static void assert_no_private_word(const char *text)
{
	for (size_t i = 0; i < COUNT_OF(private_words); i++)
		ck_assert_msg(!glossary_text_has(text, private_words[i]), "%.200s",
			      strcasestr(text, private_words[i]));
	ck_assert_msg(!strchr(text, '_'), "%.80s", strchr(text, '_'));
}

/* It stands in brackets after its words, or heads an entry of the list. */
static bool is_spelled_out(const char *text, const char *at, size_t size)
{
	const char *before = at;

	while (before > text && before[-1] == ' ')
		before--;
	if (before == text || before[-1] == '\n')
		return at > strstr(text, "Words and abbreviations") && at < strstr(text, "Notes");
	return at[-1] == '(' || at[size] == ')' || strncmp(at - 10, "distress, ", 10) == 0;
}

static void assert_spelled_out(const char *text)
{
	static const char *const abbreviations[] = {
		"ANCOVA", "ANOVA", "BAT", "CI", "ECG", "EDA",  "FSQ",  "LSL", "MANOVA", "MSE",
		"PQ",	  "SCL",   "SCR", "SD", "SSQ", "STAI", "SUDs", "VR",  "dz",	"µS",
	};

	for (size_t i = 0; i < COUNT_OF(abbreviations); i++) {
		size_t size = strlen(abbreviations[i]);
		const char *at = text;

		while ((at = strstr(at, abbreviations[i])) && isalpha((unsigned char)at[-1]))
			at++;
		ck_assert_msg(!at || is_spelled_out(text, at, size), "%.120s", at - 40);
	}
}

static void check_study(const char *options)
{
	run_ok(format("spiderlab report --study study --out report.html --force %s", options));

	const char *texts[] = { visible_text("report.html"),
				run_ok(format("spiderlab analyze --study study %s", options)) };

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		assert_contains(texts[i], "Subjective units of distress");
		assert_no_private_word(texts[i]);
		assert_spelled_out(texts[i]);
	}
}

static void simulate(const char *protocol)
{
	run_ok("rm -rf study");
	run_ok(format(
		"spiderlab simulate study --study study --participants 6 --seed 1 --protocol %s",
		source_path(format("protocols/%s.cfg", protocol))));
}

START_TEST(simulated_studies_are_told_in_plain_words)
{
	static const char *const protocols[] = { "paper", "felt", "personal", "trial" };

	for (size_t i = 0; i < COUNT_OF(protocols); i++) {
		simulate(protocols[i]);
		check_study("--dry-runs");
	}
	/* This trial has arms of one person, whose difference is still one of means. */
	assert_contains(read_file("report.html"), "it needs two people in each group");
	ck_assert(!strstr(read_file("report.html"), "(median)"));
}

START_TEST(so_are_stops_faults_and_deviations)
{
	messy_study();
	check_study("");
}

START_TEST(the_list_has_only_what_the_study_has)
{
	simulate("heights");

	const char *text = run_ok("spiderlab analyze --study study --dry-runs");

	assert_contains(text, "A way of choosing the next");
	ck_assert(!glossary_text_has(text, "spider"));
	ck_assert(!glossary_text_has(text, "arm"));
	ck_assert(!glossary_text_has(text, "ANCOVA"));
}

TEST_SUITE("report words", simulated_studies_are_told_in_plain_words,
	   so_are_stops_faults_and_deviations, the_list_has_only_what_the_study_has)
