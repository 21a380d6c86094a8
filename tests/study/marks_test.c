/* Our own questions decide no screening, undo none, and are marked wherever they show. */
#include "src/forms/instrument.h"
#include "tests/study/folder.h"
#include "tests/support/tmux.h"

#define TWOS "2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2"

static void answer(struct tmux tmux, const char *shown, const char *keys)
{
	tmux_wait_for(tmux, shown);
	tmux_press(tmux, keys);
}

/* a.csv, whose first `ours` items are headed by our sentences. Everyone answers 2 throughout. */
static void write_sheet(const char *name, int ours, const char *ids)
{
	struct error err;
	struct instrument *form = instrument_load(NULL, name, NULL, &err);
	const char *header = "participant", *row = "";

	ck_assert_ptr_nonnull(form);
	for (int i = 0; i < form->item_count; i++) {
		header = format("%s,\"%s %s\"", header, form->items[i].name,
				i < ours ? form->items[i].cue : "");
		row = format("%s,2", row);
	}
	write_file("a.csv",
		   format("%s\n%s", header, run_ok(format("printf '%%s%s\\n' %s", row, ids))));
	instrument_free(form);
}

static void answer_our_fsq(struct tmux tmux)
{
	answer(tmux, "ask spiderlab's own questions", "o");
	tmux_wait_for(tmux, "How dependent");
	tmux_type(tmux, "222222222222222222");
	answer(tmux, "Thank you", "C-x");
}

START_TEST(a_file_headed_by_our_sentences_decides_nothing_and_is_marked)
{
	run_ok("spiderlab init s");
	write_sheet("fsq", 18, "B1");
	assert_contains(study_ok("screen --import a.csv"), "B1 is undecided: their total of 36");
	assert_contains(study_ok("screen --import a.csv --json"), "\"own_questions\": true");
	assert_contains(study_ok("status"), "B1  undecided*\n* Answered with spiderlab's own");
	assert_contains(run_ok("spiderlab score fsq a.csv"), "36 †\n");
	assert_contains(run_ok("spiderlab score fsq a.csv --json"), "\"own_questions\": true");

	write_sheet("fsq", 1, "B2");
	assert_contains(study_ok("screen --import a.csv --items 2-19"), "B2 is undecided");
	study_ok("export --out out");
	assert_contains(read_file("out/answers.csv"), "definition,own_questions\n");
	ck_assert_str_eq(run_ok("grep -c ',cues,.*,1$' out/answers.csv"), "19\n");
	ck_assert_str_eq(run_ok("grep -c ',imported,.*,0$' out/answers.csv"), "17\n");
	ck_assert_str_eq(run_ok("grep -c ',1$' out/scores.csv"), "2\n");
}

START_TEST(a_symptom_is_nobodys_sentence_and_an_error_quotes_none)
{
	write_sheet("ssq", 16, "A");
	assert_contains(run_ok("spiderlab score ssq a.csv --coding 0-3 --json"),
			"\"own_questions\": false");
	write_sheet("fsq", 0, "A");
	run_ok("cut -d, -f1,2,4- a.csv >b.csv");
	run_fails("spiderlab score fsq b.csv", 2, "no column fsq_2, not even");
}

START_TEST(the_same_answers_to_the_published_form_are_another_screening)
{
	run_ok("spiderlab init s");
	write_sheet("fsq", 18, "A");
	study_ok("screen --import a.csv");
	run_fails("spiderlab screen A --study s --answers " TWOS, 2, "screened already");
	assert_contains(study_ok("screen A --replace --answers " TWOS), "A is eligible");
	assert_contains(study_ok("screen A --json"), "\"own_questions\": false");
}

START_TEST(an_exclusion_stands_against_our_own_questions)
{
	run_ok("spiderlab init s");
	study_ok("screen A --total 100");
	write_sheet("fsq", 18, "A B");
	assert_contains(run("spiderlab screen --import a.csv --replace --study s").err,
			"cannot replace a screening: A");
	struct tmux tmux = tmux_open(120, 24, "spiderlab screen A --replace --study s");

	ck_assert(!strstr(tmux_wait_for(tmux, "are not offered"), "ask spiderlab's own"));
	tmux_press(tmux, "o q");
	tmux_wait_for(tmux, "the earlier one stands");
	tmux_close(tmux);

	/* They are excluded at another terminal while the form is open. */
	tmux = tmux_open(160, 24, "spiderlab screen B --replace --study s");
	answer(tmux, "ask spiderlab's own questions", "o");
	tmux_wait_for(tmux, "How dependent");
	study_ok("screen B --replace --total 100");
	tmux_type(tmux, "222222222222222222");
	answer(tmux, "Thank you", "C-x");
	tmux_wait_for(tmux, "cannot replace the screening that B has");
	tmux_close(tmux);
	ck_assert_int_eq(folder_count("excluded"), 2);
}

START_TEST(a_trial_marks_them_and_says_what_after_means)
{
	write_file(
		"trial.cfg",
		"name = \"t\"; conditions = [\"rl\"]; visits = ("
		"{ name = \"intake\"; day = 0; questionnaires = [\"fsq\"]; },"
		"{ name = \"first\"; day = 7; phases = ({ scene = \"relax\"; duration_s = 60; baseline = true; },"
		"  { scene = \"spider\"; targets = ({ level = 3; duration_s = 60; }); }); });");
	run_ok("spiderlab init s --protocol trial.cfg");
	study_ok("screen A --total 40");
	write_sheet("fsq", 18, "B");
	study_ok("screen --import a.csv");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study s");

	answer(tmux, "A is ready for intake", "r");
	answer(tmux, "Open intake for A?", "C-y");
	answer_our_fsq(tmux);
	answer(tmux, "Summary of A", "Enter");
	assert_contains(tmux_wait_for(tmux, "done*"), "* Answered with spiderlab's own");
	tmux_close(tmux);
	assert_contains(study_ok("status"), "undecided*");
	assert_contains(study_ok("status"), "B is undecided: their total of 36");
	assert_contains(run_ok("spiderlab status --json --study s | tr -d ' \\n'"),
			"\"own_questions\":[\"fsq\"]");
	study_ok("export --out out");
	assert_contains(run_ok("grep fsq_total_1_7_after out/dictionary.csv"), "not of treatment");
	assert_contains(read_file("out/answers.csv"), "visit_name,own_questions\n");
}

START_TEST(an_import_remarks_on_odd_ids_and_the_first_row_is_selected)
{
	run_ok("spiderlab init s");
	write_sheet("fsq", 0, "P01 P10 P100 Q9 Q10");
	ck_assert(!strstr(run("spiderlab screen --import a.csv --study s").err, "unlike"));
	write_sheet("fsq", 0, "p02 P3 P04");
	assert_contains(run("spiderlab screen --import a.csv --study s").err,
			"2 ids are written unlike the others, such as p02 beside P01");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study s");

	answer(tmux, "▶ P01", "r");
	tmux_wait_for(tmux, "Check that the person with you is P01");
	tmux_close(tmux);
}

START_TEST(the_console_sees_wording_that_is_installed_meanwhile)
{
	write_file("p.cfg",
		   "name = \"p\"; conditions = [\"rl\"]; questionnaires = [\"fsq\"];"
		   "phases = ({ scene = \"relax\"; duration_s = 60; baseline = true; },"
		   "  { scene = \"spider\"; targets = ({ level = 3; duration_s = 60; }); });");
	run_ok("spiderlab init s --protocol p.cfg");
	write_file("fsq.txt", format("Language: en\nInstructions: Agree?\nAnswers: no | yes\n%s",
				     run_ok("seq -f 'Sentence %g' 18")));
	struct tmux tmux =
		tmux_open(100, 30, "spiderlab run A --dry-run --sensor sim --vr sim --study s");

	tmux_wait_for(tmux, "No published wording");
	run_ok("spiderlab wording install fsq.txt --for fsq");
	tmux_wait_until_gone(tmux, "No published wording");
	tmux_press(tmux, "e C-y");
	tmux_wait_for(tmux, "[exit");
	tmux_close(tmux);
}

TEST_SUITE("marks", a_file_headed_by_our_sentences_decides_nothing_and_is_marked,
	   a_symptom_is_nobodys_sentence_and_an_error_quotes_none,
	   the_same_answers_to_the_published_form_are_another_screening,
	   an_exclusion_stands_against_our_own_questions,
	   a_trial_marks_them_and_says_what_after_means,
	   an_import_remarks_on_odd_ids_and_the_first_row_is_selected,
	   the_console_sees_wording_that_is_installed_meanwhile)
