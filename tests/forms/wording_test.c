/* Wording from a plain text, our own questions in its place, translations and answer sheets. */
#include "src/base/files.h"
#include "src/study/recorded_session.h"
#include "tests/support/forms.h"

#define ONE_BLOCK(forms)                                                                   \
	"name = \"test\"; conditions = [\"rl\"]; questionnaires = [" forms "]; phases = (" \
	"{ scene = \"relax\"; duration_s = 60; baseline = true; },"                        \
	"{ scene = \"spider\"; targets = ({ level = 3; duration_s = 20; }); });"
#define HEAD "Language: en\nInstructions: Say how you are.\nAnswers: no | a bit | quite | fully\n"
#define SIX "One\nTwo\nThree\nFour\nFive\nSix\n"
#define CHECK_STAI "spiderlab wording check items.txt --for stai6"

static const char *numbered_lines(int count, const char *ending)
{
	const char *text = "";

	for (int i = 1; i <= count; i++)
		text = format("%s%d. Sentence \"%c\"%s\n", text, i, 'a' + i - 1, ending);
	return text;
}

static void paste(struct tmux tmux, const char *text)
{
	write_file("clipboard", text);
	run_ok(format("%s load-buffer clipboard", tmux.client));
	run_ok(format("%s paste-buffer -p", tmux.client));
}

static const char *preview_of(const char *text)
{
	write_file("items.txt", text);
	return run_ok(CHECK_STAI);
}

START_TEST(a_text_as_people_save_it_reads_like_a_clean_one)
{
	const char *clean = preview_of(HEAD SIX);

	assert_contains(
		clean,
		"stai6_4  Four\n      ours: Relaxed\n      1 = no; 2 = a bit; 3 = quite; 4 = fully\n      reversed");
	ck_assert_str_eq(preview_of("\xef\xbb\xbf" HEAD
				    "\r\n1. One\r\n2)\tTwo \r\n\r\n(3) Three\r04\xc2\xa0"
				    "Four\r\n• Five\r\n- Six"),
			 clean);
	ck_assert_str_eq(preview_of("6 Six\n2 Two\n3 Three\n4 Four\n5 Five\n1 One\n" HEAD), clean);
}

START_TEST(a_text_that_does_not_fit_says_why)
{
	static const char *const cases[][2] = {
		{ HEAD SIX "Seven\n", "has 7 lines of items, and stai6 has 6" },
		{ HEAD "One\n", "give every item a line of its own" },
		{ HEAD "One\nTwo\n1. Three\nFour\nFive\nSix",
		  "items.txt:6: this and line 4 are both item 1" },
		{ HEAD "One\nTwo\n15. Three\nFour\nFive\nSix", "numbered 15 but stands as item 3" },
		{ SIX, "needs a line that begins \"Instructions:\"" },
		{ "Instructions: x\nAnswers: no | yes\n" SIX,
		  "items.txt:2: 2 answer labels do not fit" },
		{ HEAD "Answers: a|b|c|d\n" SIX, "no use for this \"Answers:\" line" },
		{ HEAD "Gr\xfc\n2\n3\n4\n5\n6", "not UTF-8" },
		{ "Language: de\n" HEAD SIX, "begins \"Title:\"" },
		{ "Language: de\nTitle: T\n" HEAD "Bei der {stimulus}\nb\nc\nd\ne\nf",
		  "would become an English word" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("items.txt", cases[i][0]);
		run_fails("spiderlab wording install items.txt --for stai6", 2, cases[i][1]);
	}
	run_fails("spiderlab wording install items.txt", 2, "add --for");
	write_file("items.txt", format(HEAD "%s", numbered_lines(24, "")));
	run_fails("spiderlab wording install items.txt --for pq", 2, "its own 3 answer labels");
	ck_assert(!file_exists(getenv("SPIDERLAB_WORDING")));
	write_file("items.txt", format("Language: en\nInstructions: x\n%s",
				       numbered_lines(24, " | lo | mid | hi")));
	assert_contains(run_ok("spiderlab wording check items.txt --for pq"),
			"1 = lo; 4 = mid; 7 = hi");
}

START_TEST(pasted_wording_is_previewed_installed_and_decides_a_screening)
{
	run_ok("spiderlab init study");
	struct tmux tmux = tmux_open(80, 24, "spiderlab screen A --study study");

	forms_answer(tmux, "▶ Install the published wording", "\r");
	forms_answer(tmux, "▶ fsq", "\r");
	forms_answer(tmux, "Paste its items", "\r");
	tmux_wait_for(tmux, "Paste the 18 items");
	tmux_type(tmux, "?");
	forms_answer(tmux, "An item is one question", "?");
	tmux_wait_for(tmux, "Paste the 18 items");
	paste(tmux, numbered_lines(17, ""));
	tmux_wait_for(tmux, "17. Sentence");
	paste(tmux, "18. The last one?");
	tmux_wait_for(tmux, "The last one?");
	tmux_press(tmux, "C-y");
	forms_answer(tmux, "form's instructions", "Do you agree?\r");
	forms_answer(tmux, "labels for the answers", "never\r");
	forms_answer(tmux, "1 answer label does not fit", "\r");
	forms_answer(tmux, "labels for the answers", "never | always\r");
	forms_answer(tmux, "short code", "en\r");
	assert_contains(tmux_wait_for(tmux, "fsq_2  Sentence \"b\""), "1 = never; 7 = always");
	ck_assert(!file_exists(getenv("SPIDERLAB_WORDING")));
	tmux_press(tmux, "C-y");
	tmux_wait_for(tmux, "Questionnaire)     wording: en");
	tmux_press(tmux, "Escape");
	forms_answer(tmux, "▶ Hand the keyboard to the participant", "\r");
	forms_answer(tmux, "Do you agree?", "222222222222222222");
	tmux_wait_for(tmux, "Thank you");
	tmux_press(tmux, "C-x");
	tmux_wait_for(tmux, "A is eligible: FSQ total 36");
	tmux_close(tmux);
	ck_assert_int_eq(run("grep -r Sentence study").status, 1);
}

START_TEST(our_own_questions_decide_no_screening)
{
	run_ok("spiderlab init study");
	struct tmux tmux = tmux_open(160, 24, "spiderlab screen A --study study");

	forms_answer(tmux, "They cannot", "o");
	forms_answer(tmux, "How dependent", "111111111111111111");
	tmux_wait_for(tmux, "Thank you");
	tmux_press(tmux, "C-x");
	tmux_wait_for(tmux, "A is undecided: their total of 18 is from spiderlab's own questions");
	tmux_close(tmux);
	assert_contains(run_ok("spiderlab screen A --study study --total 18 --replace"),
			"A is eligible");
}

START_TEST(the_home_screen_takes_a_file_and_makes_its_sheet)
{
	run_ok("spiderlab init study");
	write_file("fsq.txt", format("Language: en\nInstructions: x\nAnswers: no | yes\n%s",
				     numbered_lines(18, "")));
	struct tmux tmux = tmux_open(80, 24, "env HOME=$PWD spiderlab --study study");

	forms_answer(tmux, "Quit", "o");
	forms_answer(tmux, "▶ fsq", "\r");
	tmux_wait_for(tmux, "Name a text file");
	tmux_press(tmux, "Down Enter");
	forms_answer(tmux, "an item on each line", "~/fsq.txt\r");
	forms_answer(tmux, "fsq_1  Sentence", "\031");
	forms_answer(tmux, "Questionnaire)     wording: en", "\r");
	tmux_wait_for(tmux, "answer sheet");
	tmux_press(tmux, "End Enter");
	tmux_wait_for(tmux, "print it");
	tmux_close(tmux);
	assert_contains(read_file(format("%s/fsq-sheet.html", getenv("SPIDERLAB_WORDING"))),
			"Sentence &#34;r&#34;");
}

static int count_marked(const char *recording)
{
	struct error err;
	struct recorded_session *session = recorded_session_open(recording, NULL, &err);
	int count = 0;

	assert_ok(session);
	ARRAY_EACH(row, session->rows.scores)
		count += score_is_stand_in(row);
	recorded_session_close(session);
	return count;
}

START_TEST(a_score_is_marked_while_any_answer_is_to_our_question)
{
	const char *recording = forms_record_session(ONE_BLOCK("\"fsq\""), "rl", 2);
	struct tmux tmux = tmux_open(80, 24, "spiderlab ask P01 --study study");

	forms_answer(tmux, "Their scores are marked", "o");
	forms_answer(tmux, "How dependent", "1\030\031");
	tmux_wait_for(tmux, "[exit 3]");
	tmux_close(tmux);
	tmux = tmux_open(80, 24, "spiderlab ask P01 --study study --paper");
	forms_answer(tmux, "Paper entry", "11111111111111111");
	tmux_wait_for(tmux, "the last item");
	ck_assert_int_eq(count_marked(recording), 1);
	for (int i = 0; i < 18; i++)
		tmux_press(tmux, "Up");
	forms_answer(tmux, "How dependent", "1\030");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	ck_assert_int_eq(count_marked(recording), 0);
}

START_TEST(a_labs_own_form_has_its_title_and_translated_keys)
{
	struct error err;
	const char *recording = forms_record_session(ONE_BLOCK("\"ekel\""), "rl", 2);

	assert_ok(folder_make("study/instruments", &err));
	write_file(
		"study/instruments/ekel.cfg",
		"version = 1; name = \"ekel\"; title = \"Ihr Ekel\"; scales = ({ name = \"total\"; });"
		"questions = ({ prompt = \"Wie stark?\"; max = 4; items = ({ id = \"1\"; }); });");
	/* Every word of the form becomes one that has no letters. */
	write_file("study/participant.cfg",
		   run_ok(format("sed -E 's/^(  \\w+ = )\".*\"/\\1\"?\"/' %s",
				 source_path("share/words/participant.cfg"))));
	struct tmux tmux = tmux_open(80, 24, "spiderlab ask P01 --study study");

	assert_contains(tmux_wait_for(tmux, "▶ Hand the keyboard to the participant"),
			"as written");
	forms_answer(tmux, "as written", "\r");
	forms_answer(tmux, "Wie stark?", "9");
	write_file("screen", tmux_wait_for(tmux, "9 ?"));
	ck_assert_str_eq(run_ok("grep -oE '[A-Za-z]{2,}' screen"), "Ihr\nEkel\nWie\nstark\n");
	tmux_type(tmux, "?");
	write_file("screen", tmux_wait_for(tmux, "┌ ?"));
	ck_assert_str_eq(run_ok("grep -oE '[A-Za-z]{2,}' screen"), "Ihr\nEkel\nWie\nstark\n");
	tmux_type(tmux, "?");
	tmux_wait_until_gone(tmux, "┌ ?");
	tmux_type(tmux, "\177\030");
	write_file("screen", tmux_wait_for(tmux, "┌ ?"));
	ck_assert_str_eq(run_ok("grep -oE '[A-Za-z]{2,}' screen"), "Ihr\nEkel\nWie\nstark\n");
	tmux_type(tmux, "n2\030");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	ck_assert_int_eq(count_marked(recording), 0);
}

START_TEST(a_sheet_never_puts_our_questions_on_paper)
{
	const char *sheet = run_ok("spiderlab wording sheet stai6");

	assert_contains(sheet, "<td class=id>6</td>");
	ck_assert(!strstr(sheet, "Worried") && !strstr(sheet, "fairly"));
	assert_contains(run_ok("spiderlab wording sheet bat"), "touched the spider with a finger");
	assert_contains(run_ok("spiderlab wording sheet experience"),
			"<h2>The second spider scene");
	write_file("items.txt", HEAD "<b>One & all\nTwo\nThree\nFour\nFive\nSix\n");
	run_ok("spiderlab wording install items.txt --for stai6");
	sheet = run_ok("spiderlab wording sheet stai6");
	assert_contains(sheet, "&#60;b&#62;One &#38; all");
	assert_contains(sheet, "4<small>fully");
}

TEST_SUITE("wording", a_text_as_people_save_it_reads_like_a_clean_one,
	   a_text_that_does_not_fit_says_why,
	   pasted_wording_is_previewed_installed_and_decides_a_screening,
	   our_own_questions_decide_no_screening, the_home_screen_takes_a_file_and_makes_its_sheet,
	   a_score_is_marked_while_any_answer_is_to_our_question,
	   a_labs_own_form_has_its_title_and_translated_keys,
	   a_sheet_never_puts_our_questions_on_paper)
