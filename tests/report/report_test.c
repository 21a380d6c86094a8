#include "agents/ratings.h"
#include "src/base/files.h"
#include "src/results/report/report.h"
#include "src/study/form_rows.h"
#include "tests/analysis/made.h"
#include "tests/report/studies.h"

#define REPORT "spiderlab report --study study --out report.html"

static int count(const char *text, const char *part)
{
	int found = 0;

	for (size_t length = strlen(part); *text; text++)
		found += *text == *part && strncmp(text, part, length) == 0;
	return found;
}

static const char *read_sound_report(void)
{
	static const char *const unwanted[] = { "<script", "src=", "url(", "href='http", "nan ",
						"nan'",	   ">nan", "-nan", "inf ",	 "(null)" };
	static const char *const paired[] = {
		"svg", "g", "table", "figure", "details", "div", "p"
	};
	const char *html = read_file("report.html");

	for (size_t i = 0; i < COUNT_OF(unwanted); i++)
		ck_assert_msg(!strstr(html, unwanted[i]), "%.80s", strstr(html, unwanted[i]));
	for (size_t i = 0; i < COUNT_OF(paired); i++)
		ck_assert_int_eq(count(html, format("<%s ", paired[i])) +
					 count(html, format("<%s>", paired[i])),
				 count(html, format("</%s>", paired[i])));
	return html;
}

/* Of three simulated people, under a shipped protocol that the sed script has changed. */
static const char *report_of(const char *protocol, const char *script)
{
	run_ok("rm -rf study report.html");
	run_ok(format("sed '%s' %s >changed.cfg", script,
		      source_path(format("protocols/%s.cfg", protocol))));
	run_ok("spiderlab simulate study --study study --participants 3 --protocol changed.cfg");
	run_ok(REPORT " --dry-runs");
	return read_sound_report();
}

static void assert_lacks(const char *html, const char *part)
{
	const char *found = strcasestr(html, part);

	ck_assert_msg(!found, "\"%s\" in: %.200s", part, found - 100);
}

START_TEST(it_opens_with_the_sentences_of_analyze_and_then_the_figure)
{
	const char *html = report_of("compare", ""), *figure = strstr(html, "<figure");
	const json_t *summary = json_object_get(
		results_of("spiderlab analyze --study study --dry-runs --json"), "summary");

	ck_assert_int_gt(json_array_size(summary), 1);
	for (size_t i = 0; i < json_array_size(summary); i++) {
		const char *sentence = json_string_value(json_array_get(summary, i));
		const char *found =
			strstr(html, format("<p>%.*s", (int)strcspn(sentence, "'<>&\""), sentence));

		ck_assert_msg(found && found < figure, "%s", sentence);
	}
	ck_assert(strstr(html, "main-result.svg") < strstr(html, "<details"));
	assert_contains(html, "<h1>Results: study</h1>");
	assert_contains(html, "Sessions on 2");
}

START_TEST(a_messy_study_has_its_deviations_and_notes_as_text)
{
	messy_study();
	run_ok(REPORT);

	const char *html = read_sound_report();
	assert_contains(html, "&lt;script&gt;alert(&#39;a &amp; b&#39;)&lt;/script&gt;");
	assert_contains(html, "exposure of 40 s (target 3 for 20 s, then 7 for 20 s)");
	assert_contains(html, "(ended early): stop (operator) at 85 s; end at 95 s");
	assert_contains(html, "<h2>Without the people who had a stop");
	assert_contains(html, "<h2>With the non-responders");
	assert_contains(html, "quitter · not analysed");
	assert_contains(html, format("gone %d steps up since the last", OUTDATING_RISES));
	assert_contains(html, "was scheduled after the exposure, and nobody answered it");
	assert_lacks(html, "DRY RUN");

	/*
	 * Neither the quitter nor the non-responder is in the mean, and no empty figure is drawn.
	 */
	assert_contains(html,
			"Skin conductance over the session: Q-learning (rl), then Rules (n = 5)");
	assert_contains(html, "flat: skin conductance");
	assert_lacks(html, "flat: ratings");
}

START_TEST(a_dry_run_report_has_every_part_and_says_so_throughout)
{
	static const char *const parts[] = {
		"flow.svg",
		"suds-over-time.bayes.svg",
		"scr_per_min.svg",
		"stai6_total.svg",
		"<h3>sim03",
		"aria-label='Quality'",
		"attempt-1.shown.svg",
		"attempt-1.fears.svg",
		"a calibration of at most 240 s",
	};
	const char *html = report_of("personal", "");

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		assert_contains(html, parts[i]);
	assert_contains(html, "<title>DRY RUN");
	ck_assert_int_eq(count(html, ">DRY RUN</text>"), count(html, "<svg"));
	ck_assert_int_eq(count(html, "DRY RUN</span></h2>"), count(html, "<h2"));
}

START_TEST(the_methods_describe_every_agent_and_only_the_rules_that_applied)
{
#define DESCRIBED(name, description) { #name, description },
	static const char *const agents[][2] = { RATING_AGENTS(DESCRIBED) };

	for (size_t i = 0; i < COUNT_OF(agents); i++) {
		const char *html = report_of(
			"felt", format("s/^conditions = .*/conditions = [\"%s\"];/", agents[i][0]));

		assert_contains(html, format("The stimulus %.*s", (int)strcspn(agents[i][1], "'"),
					     agents[i][1]));
		assert_contains(html,
				"From a rating of 90 (the alarm), it was lowered at each step.");
		ck_assert_int_eq(count(html, "If a step up brought the rating to the alarm"),
				 !strcmp(agents[i][0], "felt") || !strcmp(agents[i][0], "titrate"));
		assert_contains(html, "of 39 decisions under");
		assert_lacks(html, "a rating was awaited");
	}
}

START_TEST(a_source_is_cited_only_where_it_was_used)
{
	const char *html = report_of("compare", "");

	assert_contains(html, "after Kritikos et al. (2021)");
	assert_contains(html, "Lindner et al. (2019)");
	html = report_of("heights", "");
	assert_contains(html, "The table was this protocol's own");
	assert_lacks(html, "Kritikos");
	assert_lacks(html, "Lindner");
}

START_TEST(an_edited_protocol_is_announced_and_only_its_differences_are_repeated)
{
	report_of("felt", "");
	run_ok("sed -i 's/level = 7/level = 6/' study/protocol.cfg");
	run_ok("spiderlab simulate study --study study --participants 1");
	run_ok(REPORT " --dry-runs --force --figures figures");

	const char *html = read_sound_report(),
		   *warning = strstr(html, "2 versions of the protocol");
	ck_assert(warning && warning < strstr(html, "<details"));
	ck_assert_int_eq(count(html, "<h3>Procedure"), 2);
	ck_assert_int_eq(count(html, "<h3>Safety"), 1);
	assert_contains(read_file("figures/main-result.svg"),
			">Target (3 is a rating of 30)</text>");
	assert_contains(read_file("figures/main-result.svg"), ">Large dots are");
	assert_contains(read_file("figures/suds-over-time.felt.svg"), "dasharray");
	assert_lacks(read_file("figures/scl-over-time.felt.svg"), "dasharray");
	assert_lacks(read_file("figures/post_hoc_level.svg"), "dasharray");
}

START_TEST(nothing_is_mentioned_that_the_study_does_not_have)
{
	const char *html = report_of("felt", "");

	assert_lacks(html, "heart");
	assert_lacks(html, "scl_mse_per_second.svg");
	assert_lacks(html, "visit");
	assert_lacks(html, " arm");
	assert_lacks(html, "Latin square");
	html = report_of("verification", "");
	assert_lacks(html, ">Target<");
	assert_lacks(html, "target 5");
	assert_lacks(html, "squared error");
}

START_TEST(a_trial_has_its_outcomes_by_arm_and_its_visits_in_the_methods)
{
	static const char *const parts[] = {
		"randomised once, to one of 3 parallel arms",
		"Visit 1, planned for day 0, had no exposure",
		"Visits 2 to 5, planned for days 7, 14, 21 and 28, each consisted of",
		"scheduled at visits 1, 6 and 7",
		"It began each later block from what it had learned",
		".over-visits.svg",
		".each-person.ladder.svg",
		"suds.visit-5.svg",
		"participant.sim01.skin.over-visits.svg",
		"participant.sim01.distress.over-visits.svg",
		">Visit 1 (complete)",
		">Titrate</text>",
	};
	const char *html = report_of("trial", "");

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		assert_contains(html, parts[i]);
	ck_assert_int_eq(count(html, "<h3>sim01"), 1);
	ck_assert_int_lt(strlen(strstr(html, "<h2>Each participant")), 3L * 80000);
	run_ok("spiderlab report --study study --dry-runs --figures figures");
	ck_assert(file_exists("figures/participant.sim01.attempt-1.shown.visit-2.svg"));
	assert_lacks(html, "Latin square");
}

START_TEST(the_heart_is_shown_for_those_who_had_one)
{
	heart_study();
	run_ok(REPORT " --dry-runs");

	const char *html = read_sound_report();
	assert_contains(html, "An electrocardiogram (ECG) was recorded");
	assert_contains(html, " in 2 of 3 sessions.");
	assert_contains(html, "'rmssd_ms.svg'");
	assert_contains(html, "P1: heart rate");
	assert_lacks(html, "P3: heart rate");
	assert_lacks(html, "heart_sensor");
}

START_TEST(a_score_from_our_own_questions_is_marked_even_in_a_saved_figure)
{
	assert_lacks(report_of("paper", ""), STAND_IN_MARK);
	run_ok("sqlite3 study/dry-runs/sim01/attempt-1.sqlite \"UPDATE answers SET mode = 'cues'\"");
	run_ok(REPORT " --dry-runs --force --figures figures");
	assert_contains(read_file("figures/stai6_total.svg"), ">" STAND_IN_MARK " From spiderlab");
	assert_contains(read_sound_report(), "in place of the published ones (n = 1)");
	assert_contains(read_sound_report(), "(our own questions)");
	assert_contains(read_sound_report(), "own questions have not been validated");
	assert_contains(read_sound_report(), "Frightened (1-4)" STAND_IN_MARK);
	assert_contains(read_sound_report(), "Noticed change" STAND_IN_MARK);
	assert_contains(read_sound_report(), "More pleasant" STAND_IN_MARK ": Rules");
	assert_contains(read_sound_report(), "</table>\n<p class='note'>" STAND_IN_MARK " From");
	assert_contains(run_ok("spiderlab analyze --study study --dry-runs --json"),
			"\"which_block: More pleasant: Rules\"");
}

START_TEST(free_text_is_labelled_although_its_item_has_no_cue)
{
	report_of("paper", "");
	run_ok("sqlite3 study/dry-runs/sim01/attempt-1.sqlite "
	       "\"UPDATE answers SET value = 'legs', blank = '' WHERE item LIKE '%insect_features'\"");
	run_ok(REPORT " --dry-runs --force");
	assert_contains(read_sound_report(), "Insect features: <q>legs</q>");
}

START_TEST(every_figure_is_written_and_a_withdrawal_erases_them)
{
	messy_study();
	run_ok(REPORT " --figures study/figures");
	ck_assert_str_eq(run_ok("ls study/figures | wc -l"),
			 format("%d\n", count(read_sound_report(), "<figure")));
	assert_contains(read_file("report.html"), read_file("study/figures/main-result.svg"));
	run_fails("spiderlab report --study study --figures study/figures", 2, "add --force");
	run_ok("spiderlab report --study study --figures study/figures --force");
	run_fails("spiderlab report --study study --figures study --force", 2,
		  "choose a new folder");
	run_ok("rm report.html");
	run_ok("spiderlab withdraw P2 --study study --yes");
	ck_assert(!file_exists("study/figures"));
}

START_TEST(a_target_near_the_alarm_is_judged_by_the_rating_that_was_aimed_at)
{
	run_ok(format("sed 's/level = 7/level = 9/' %s >high.cfg",
		      source_path("protocols/felt.cfg")));
	run_ok("spiderlab simulate study --study study --participants 1 --protocol high.cfg");
	run_ok(REPORT " --dry-runs");

	const json_t *results = results_of("spiderlab analyze --study study --dry-runs --json");
	const json_t *row = find_row(results, "measures", "signal=suds target=9");
	ck_assert_double_eq_tol(sqrt(number_in(row, "mse_of_mean")),
				fabs(number_in(row, "mean") - 80), 1e-6);
	assert_contains(read_sound_report(), "in SUDs, up to 80,");
	assert_contains(read_sound_report(), ">Target 9 (SUDs 80)<");
}

START_TEST(ignored_invitations_are_counted_and_named)
{
	run_ok(format("spiderlab simulate study --study study --participants 1 --protocol %s",
		      source_path("protocols/felt.cfg")));
	run_ok("sqlite3 study/dry-runs/sim01/attempt-1.sqlite 'UPDATE seconds SET suds_fresh = 0'");
	run_ok(REPORT " --dry-runs");

	const json_t *results = results_of("spiderlab analyze --study study --dry-runs --json");
	ck_assert_double_eq(number_in(find_row(results, "participants", "invitations_answered=0"),
				      "invitations"),
			    14);
	assert_contains(read_sound_report(), "0 of 14 invitations to rate were answered");
	assert_contains(read_sound_report(), "sim01 answered only 0 of 14");
}

START_TEST(a_name_in_a_table_stays_text)
{
	write_file("scl.csv", "<script>_RL_3,<script>_RL_7\n1,2\n,3\n");
	run_ok("spiderlab report --scl scl.csv --out report.html --figures figures");
	assert_contains(read_sound_report(), "<h3>&lt;script&gt;</h3>");
	ck_assert(file_exists("figures/participant.-script-.scl.svg"));
}

START_TEST(only_a_report_is_replaced_and_only_when_asked)
{
	made_study();
	run_fails(REPORT, 2, "no real session");
	ck_assert(!file_exists("report.html"));
	made_complete("P1", 20, 60);
	run_ok(REPORT);
	run_fails(REPORT, 2, "add --force");
	run_ok("spiderlab screen P1 --total 20 --study study");
	run_ok(REPORT " --force");
	assert_contains(read_file("report.html"), "<h3>Screening");
	run_fails("spiderlab report --study study --out report.PDF", 2, "print it to a PDF");
	run_fails("spiderlab report --study study --out study/ledger.sqlite --force", 2,
		  "is not a report");
	run_fails("spiderlab report --study study --out study --force", 2, "is not a report");
}

static void check_progress(void *context, size_t done, size_t total)
{
	double *share = context;

	ck_assert_double_gt((double)done / (double)total, *share);
	*share = (double)done / (double)total;
}

START_TEST(progress_rises_to_the_end)
{
	double share = 0;
	struct source source = { "study", .progress = { check_progress, &share } };
	struct error err;

	made_study();
	made_complete("P1", 20, 60);
	made_complete("P2", 20, 60);
	assert_ok(report_write(&source, &(struct report_options){ "report.html" }, &err));
	ck_assert_double_eq(share, 1);
}

START_TEST(the_methods_say_how_ratings_came_and_who_had_another_scale)
{
	made_study();
	struct made *made = made_begin("P1");

	ck_assert(rig_try(made_rig(made), INPUT_SUDS, 30, "30"));
	made_live(made, MADE_RELAX_S - 1, 5, NO_SUDS);
	ck_assert(rig_try(made_rig(made), INPUT_CEILING, 0, "12"));
	made_live(made, MADE_SEGMENT_S, 6, NO_SUDS);
	made_save(made);
	run_ok(REPORT);
	assert_contains(read_sound_report(), "rated their distress aloud,");
	made_complete("P2", 20, 60);
	run_ok(REPORT " --force");
	assert_contains(read_sound_report(), "rated their distress on a slider or aloud,");
	assert_contains(read_sound_report(), "(the operator set another in 1 of 2 sessions)");

	const char *html = report_of("paper", "");
	assert_contains(html, "rated their distress on a slider,");
	assert_lacks(html, "set another");
}

START_TEST(the_methods_state_the_totals_and_claim_no_cut_off)
{
	made_study();
	for (int i = 1; i <= 3; i++)
		run_ok(format("spiderlab screen P%d --total %d --study study", i, 20 * i));
	made_complete("P1", 20, 60);
	made_complete("P2", 20, 60);
	run_ok("sed -i -E 's/exclude_from = [0-9]+/exclude_from = 30/' study/study.cfg");
	run_ok(REPORT);

	const char *html = read_sound_report();
	assert_contains(html, "In all, 3 people were screened");
	assert_contains(html, "known totals (n = 2) ran from 20 to 40");
	assert_contains(html, "today's settings, which exclude a total of 30 or more");
	assert_lacks(html, "cut-off for exclusion was");
}

START_TEST(someone_whose_screening_decided_nothing_has_a_place_in_the_flow)
{
	made_study();
	made_complete("P1", 20, 60);
	run_ok("spiderlab screen P2 --total 20 --study study");
	run_ok("spiderlab screen P3 --total 20 --study study");
	run_ok("sqlite3 study/ledger.sqlite \"UPDATE participants SET fsq_highest = 120 WHERE id = 'P2'\"");

	const json_t *results = results_of("spiderlab analyze --study study --json");
	ck_assert_double_eq(number_in(find_row(results, "flow", "stage=undecided"), "n"), 1);
	ck_assert_double_eq(number_in(find_row(results, "flow", "stage=not_begun"), "n"), 1);
}

START_TEST(the_references_are_just_the_sources_that_are_cited)
{
	static const char *const authors[] = { "Kennedy",	 "Kritikos",   "Lindner",
					       "Mahmoudi-Nejad", "Marteau",    "Schubert",
					       "Szymanski",	 "Task Force", "Williams",
					       "Witmer" };
	static const char *const protocols[] = { "paper", "heights", "trial" };

	for (size_t i = 0; i < COUNT_OF(protocols); i++) {
		char *methods = keep(
			xstrdup(strstr(report_of(protocols[i], ""), "<h2>How the study was run")));
		char *list = strstr(methods, "<h3>References");

		ck_assert(list);
		*list++ = '\0';
		for (size_t j = 0; j < COUNT_OF(authors); j++)
			ck_assert_msg(count(list, format("'reference'>%s", authors[j])) ==
					      (strstr(methods, authors[j]) != NULL),
				      "%s: %s", protocols[i], authors[j]);
		/*
		 * A shipped instrument that the list does not know would be there as it is cited.
		 */
		ck_assert_int_eq(count(list, "'reference'>"),
				 count(list, ". (19") + count(list, ". (20"));
	}
}

TEST_SUITE("report", the_methods_say_how_ratings_came_and_who_had_another_scale,
	   it_opens_with_the_sentences_of_analyze_and_then_the_figure,
	   a_messy_study_has_its_deviations_and_notes_as_text,
	   a_dry_run_report_has_every_part_and_says_so_throughout,
	   the_methods_describe_every_agent_and_only_the_rules_that_applied,
	   a_source_is_cited_only_where_it_was_used,
	   an_edited_protocol_is_announced_and_only_its_differences_are_repeated,
	   nothing_is_mentioned_that_the_study_does_not_have,
	   a_trial_has_its_outcomes_by_arm_and_its_visits_in_the_methods,
	   the_heart_is_shown_for_those_who_had_one,
	   a_score_from_our_own_questions_is_marked_even_in_a_saved_figure,
	   free_text_is_labelled_although_its_item_has_no_cue,
	   every_figure_is_written_and_a_withdrawal_erases_them,
	   a_target_near_the_alarm_is_judged_by_the_rating_that_was_aimed_at,
	   ignored_invitations_are_counted_and_named, a_name_in_a_table_stays_text,
	   only_a_report_is_replaced_and_only_when_asked, progress_rises_to_the_end,
	   the_methods_state_the_totals_and_claim_no_cut_off,
	   someone_whose_screening_decided_nothing_has_a_place_in_the_flow,
	   the_references_are_just_the_sources_that_are_cited)
