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
	ck_assert_str_eq(preview_of(HEAD "A title\nRead each line.\n\n" SIX), clean);
	ck_assert_str_eq(
		preview_of(HEAD "1. One\n2. Two\nPage 1 of 2\n3. Three\n4. Four\n5. Five\n6. Six"),
		clean);
	ck_assert_str_eq(preview_of("6 Six\n2 Two\n3 Three\n4 Four\n5 Five\n1 One\n" HEAD), clean);
}

/* Sentences of our own making, in parts where a test wraps them. */
#define FIRST "The kettle is on."
#define SECOND "The window by the stairs has been left open, and"
#define SECOND_REST "I can hear the rain."
#define THIRD "There are plates in the sink, and there are"
#define THIRD_REST "2 cups on the table."
#define LAST_THREE(a, b, c) a "The cat is out.\n" b "The post has come.\n" c "It is late.\n"
#define FIVE SECOND " " SECOND_REST "\n" THIRD " " THIRD_REST "\n" LAST_THREE("", "", "")
#define STAI_TITLE "State-Trait Anxiety Inventory\n"

/* The hash is of the wording to install, so the same first line means the same wording. */
static const char *hash_of(const char *text)
{
	write_file("items.txt", text);
	return run_ok(CHECK_STAI " 2>remarks | grep SHA-256");
}

START_TEST(a_text_from_a_document_gives_the_same_wording)
{
	static const char *const texts[] = {
		HEAD STAI_TITLE "\n" FIRST "\n" FIVE,
		HEAD "Wie es Ihnen geht\n" FIRST "\n" FIVE,
		HEAD "STAI\nPlease read each line.\n\n" FIRST "\n" FIVE,
		HEAD FIRST "\n" SECOND "\n" SECOND_REST
			   "\nThere are plates in the sink, and\nthere are " THIRD_REST
			   "\n" LAST_THREE("", "", ""),
		STAI_TITLE
		"Please read each line.\r\n1 = no\r\n\r\n1. " FIRST "\r\n2) " SECOND
		"\r\n" SECOND_REST "\r\n\r\n(3) " THIRD "\r\n" THIRD_REST
		"\r\n2\r\n\f" STAI_TITLE LAST_THREE("4.\t", "5.\n", "Q6. ") "Thank you.\n" HEAD,
		HEAD "__ 1 " FIRST " 1 2 3 4\nNever Always\n2 " SECOND " " SECOND_REST
		     "\nNever Always\n1 2 3 4\n3 " THIRD " " THIRD_REST
		     "\nNever Always\n" LAST_THREE("4 ", "Never Always\n5 ", "6\n"),
	};
	const char *clean = hash_of(HEAD FIRST "\n" FIVE);

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		ck_assert_msg(strcmp(hash_of(texts[i]), clean) == 0, "text %zu", i);
	hash_of(texts[4]);
	assert_contains(read_file("remarks"), "Line 1 is left out: \"State-Trait");
	assert_contains(read_file("remarks"), "Line 7 is joined to item 2");
}

START_TEST(a_text_that_does_not_fit_says_why)
{
	static const char *const cases[][2] = {
		{ HEAD SIX "Seven\n",
		  ":4: there are 7 items from this line on, \"One\", and stai6 has 6" },
		{ HEAD "One\n", "give every item a line of its own" },
		{ HEAD STAI_TITLE "\n" FIVE, ":6: there are 5 items from this line on" },
		{ HEAD "Wie es Ihnen geht\n" FIVE,
		  ":4: \"Wie es Ihnen geht\" stands apart like a title" },
		{ HEAD "Read each line.\n\n" FIVE, ":4: \"Read each line.\" stands apart" },
		{ HEAD FIVE STAI_TITLE, ":4: there are 5 items" },
		{ HEAD "MY MOOD\nOne\nTwo\nThree\nFour\nFive\n", ":4: \"MY MOOD\" stands apart" },
		{ HEAD STAI_TITLE "1. A\n2. B\n3. C\n4. D\n5. E\n", ":9: item 6 is missing" },
		{ HEAD "1. A\n2. B\nand more\n4. D\n5. E\n6. F\n",
		  ":5: item 3 is missing after this one" },
		{ HEAD "1. A.\n2. B.\nPart two\n3. C.\n4. D.\n5. E.\n6. F.\n",
		  ":6: \"Part two\" has no number" },
		{ HEAD "1. A\n2. B\n3. C\n4. D\n5. E\n6. F\n7. G\n", ":10: this is numbered 7" },
		{ HEAD "1. A\n2. B\n2. C\n4. D\n5. E\n6. F\n",
		  ":6: this and line 5 are both item 2" },
		{ HEAD "One\nTwo\n1. Three\nFour\nFive\nSix",
		  ":6: this is numbered 1 but stands as item 3" },
		{ HEAD "One\nTwo\n15. Three\nFour\nFive\nSix", "numbered 15 but stands as item 3" },
		{ "Language: en\n" SIX, "lacks a line that begins \"Instructions:\"" },
		{ "Language: German\n" HEAD SIX, ":1: \"German\" is no language code" },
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
	paste(tmux, format("Fear of Spiders Questionnaire\r\n\r\nDo you agree?\r\n%s",
			   numbered_lines(17, "\r")));
	forms_answer(tmux, "17. Sentence", "\031");
	forms_answer(tmux, "Line 20: item 18 is missing", "\r");
	paste(tmux, "18. The last one?");
	tmux_wait_for(tmux, "The last one?");
	tmux_press(tmux, "Escape");
	forms_answer(tmux, "Install nothing?", "n\031");
	forms_answer(tmux, "Language (1 of 3)", " \r");
	forms_answer(tmux, "cannot be left empty", "English\r");
	forms_answer(tmux, "is no language code", "en\r");
	assert_contains(tmux_wait_for(tmux, "Instructions (2 of 3)"), "Do you agree?");
	tmux_type(tmux, "Mistyped\r");
	tmux_wait_for(tmux, "Answers (3 of 3)");
	tmux_press(tmux, "Escape");
	forms_answer(tmux, "Mistyped", "Do you agree?\r");
	forms_answer(tmux, "labels for the answers", "never\r");
	forms_answer(tmux, "1 answer label does not fit", "never | always\r");
	const char *preview = tmux_wait_for(tmux, "fsq_2  Sentence \"b\"");

	assert_contains(preview, "Line 1 is left out");
	assert_contains(preview, "sees it: You and spiders");
	assert_contains(preview, "1 = never; 7 = always");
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

#define RULER "\n|________|________|________|________|________|________|________|\n"
#define PQ_HEAD "Language: en\nInstructions: x\n"
#define CHECK_PQ "spiderlab wording check items.txt --for pq"

START_TEST(labels_under_an_item_are_its_own)
{
	static const char *const cases[][2] = {
		{ "?" RULER "NOT AT ALL     SOME WAY     ALL THE WAY\n",
		  "1 = NOT AT ALL; 4 = SOME WAY; 7 = ALL THE WAY\n" },
		{ "?" RULER "NOT AT ALL SOMEWHAT WHOLLY",
		  "1 = NOT AT ALL; 4 = SOMEWHAT; 7 = WHOLLY\n" },
		{ "?" RULER "NOT FAIRLY VERY\nWARM WARM WARM",
		  "1 = NOT WARM; 4 = FAIRLY WARM; 7 = VERY WARM\n" },
		{ "?\nnever\tnow and then\talways", "1 = never; 4 = now and then; 7 = always\n" },
		{ RULER "too cold | just right | too hot\nAND NOW FOR MORE:",
		  "1 = too cold; 4 = just right; 7 = too hot\n" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("items.txt", format(PQ_HEAD "%s", numbered_lines(24, cases[i][0])));
		assert_contains(run_ok(CHECK_PQ " | grep -A2 pq_24"), cases[i][1]);
	}
}

START_TEST(labels_that_cannot_be_told_apart_are_asked_for)
{
	static const char *const cases[][2] = {
		{ "?" RULER "TOO COLD JUST RIGHT TOO HOT",
		  ":5: \"TOO COLD JUST RIGHT TOO HOT\" should be the 3 answer labels" },
		{ "?" RULER "NOT FAIRLY QUITE WARM", "should be the 3 answer labels" },
		{ "?" RULER "NOT AT ALL SLOWED STOPPED\nSLIGHTLY THE WORK",
		  ":5: \"SLIGHTLY THE WORK\" on the next line may finish these 3 answer labels" },
		{ "?" RULER "NOT AT ALL    FAIRLY    VERY\n    WARM    WARM",
		  "may finish these 3 answer labels; write them whole on one line" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("items.txt", format(PQ_HEAD "%s", numbered_lines(24, cases[i][0])));
		run_fails(CHECK_PQ, 2, cases[i][1]);
	}
}

START_TEST(words_that_end_every_item_are_kept_and_other_repeats_are_named)
{
	const char *text =
		numbered_lines(6, " is what I felt while I was\nsitting in the room.\nnever often");

	write_file("items.txt", format(HEAD "%s", text));
	struct result result = run(CHECK_STAI);

	ck_assert_int_eq(result.status, 0);
	assert_contains(result.out, "while I was sitting in the room.");
	ck_assert(!strstr(result.out, "never often"));
	assert_contains(result.err, "Line 6 is left out, and so are its repeats: \"never often\"");
}

START_TEST(optional_items_may_be_left_off)
{
	const char *items = numbered_lines(19, "? | lo | mid | hi");

	write_file("items.txt", format(PQ_HEAD "%s", items));
	assert_contains(run_ok("spiderlab wording install items.txt --for pq"), "in part");
	ck_assert(!strstr(run_ok("spiderlab wording sheet pq"), "class=id>20"));
	run_ok("sed -i 's/^[0-9]*\\. //' items.txt");
	assert_contains(run_ok(CHECK_PQ), "in part");
	write_file("items.txt", format("Language: de\nTitle: T\n" PQ_HEAD "%s", items));
	run_ok("spiderlab wording install items.txt --for pq");
	write_file("items.txt", format(PQ_HEAD "%s", numbered_lines(18, "? | lo | mid | hi")));
	run_fails(CHECK_PQ, 2, "pq has 19 and 5 optional");
}

START_TEST(a_broken_word_is_mended_or_pointed_at)
{
	const char *preview = preview_of(
		HEAD
		"1. The ket-\ntle is on.\n2. The Kettle-\nLid is off. A kettlelid, a kettle.\n3. I am self-\n\ntaught.\n"
		"4. An ice-\ncold tap.\n5. It is ice-cold.\n6. It is re-\nlaxed.\n");

	assert_contains(preview, "The kettle is on.");
	assert_contains(preview, "The Kettle-Lid is off.");
	assert_contains(preview, "I am self-taught.");
	assert_contains(preview, "An ice-cold tap.");
	assert_contains(preview, "It is relaxed.");
	ck_assert_str_eq(
		run_ok(CHECK_STAI " 2>&1 | grep broken"),
		"spiderlab: Line 10 ends a broken word, read as \"self-taught\"; correct it if it is \"selftaught\"\n");
}

START_TEST(a_whole_form_is_pasted_and_its_broken_words_settled)
{
	const char *labels =
		"?" RULER
		"NOT AT ALL        SOME OF THE WAY THERE        ALL OF THE WAY THERE AND BACK AGAIN, AS FAR AS ANYONE COULD GO ON FOOT\n";
	const char *form = format("%s23. Is the ket- \n\n tle on%s24. Is it ice-\ncold%s",
				  numbered_lines(22, labels), labels, labels);

	ck_assert_uint_gt(strlen(form), 4096);
	run_ok("spiderlab init study");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	forms_answer(tmux, "Quit", "o");
	tmux_wait_for(tmux, "▶ fsq");
	tmux_press(tmux, "Down Down Enter");
	forms_answer(tmux, "Paste its items", "\r");
	forms_answer(tmux, "Paste the 24 items", "Mistaken\031");
	tmux_wait_for(tmux, "there is 1 item");
	paste(tmux, format("%s%s%s%s%s%s", form, form, form, form, form, form));
	forms_answer(tmux, "Too much for one paste", "\r\004");
	tmux_wait_until_gone(tmux, "Mistaken");
	paste(tmux, form);
	forms_answer(tmux, "24. Is it", "\031");
	forms_answer(tmux, "Language (1 of 2)", "\r");
	forms_answer(tmux, "Instructions (2 of 2)", "x\r");
	forms_answer(tmux, "Press j for \"kettle\"", "j");
	forms_answer(tmux, "Press j for \"icecold\"", "k");
	tmux_wait_until_gone(tmux, "broken");
	tmux_press(tmux, "C-y");
	tmux_wait_for(tmux, "wording: en");
	tmux_close(tmux);
	const char *sheet = run_ok("spiderlab wording sheet pq");

	assert_contains(sheet, "Is the kettle on?");
	assert_contains(sheet, "Is it ice-cold?");
	assert_contains(sheet, "4<small>SOME OF THE WAY THERE<");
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
	ck_assert(!strstr(run_ok("spiderlab screen A --study study"), "Take care"));
	tmux = tmux_open(160, 24, "spiderlab screen B --study study");
	forms_answer(tmux, "They cannot", "o");
	forms_answer(tmux, "How dependent", "777777777777777777\030");
	tmux_wait_for(tmux, "B is undecided");
	tmux_close(tmux);
	assert_contains(run_ok("spiderlab screen B --study study"), "Take care");
	ck_assert(!strstr(run_ok("spiderlab status --study study"), "Forms given"));
	run_fails("spiderlab screen A --study study --total 12.5", 2, "from 18 to 126");
	assert_contains(run_ok("spiderlab screen A --study study --total 18 --replace"),
			"A is eligible");
	assert_contains(run_ok("spiderlab status --study study"), "Forms given: 1 of fsq");
}

START_TEST(our_own_questions_are_never_taken_for_published_ones)
{
	const char *head = "Language: en\nInstructions: x\nAnswers: no | yes\n";

	write_file("items.txt", format("%s%s18. HOW JUMPY does a nearby spider make you\n", head,
				       numbered_lines(17, "")));
	run_fails("spiderlab wording install items.txt --for fsq", 2,
		  "item 18 is one of spiderlab's own questions");
	write_file("items.txt", HEAD "Calm\nTense\nUpset\nRelaxed\nContent\nWORRIED\n");
	run_fails("spiderlab wording install items.txt --for stai6", 2, "spiderlab's own words");
	run_fails("spiderlab wording check items.txt --for experience", 2, "spiderlab's own words");
	assert_contains(preview_of(HEAD "Calm\nTense\nThree\nFour\nFive\nSix\n"), "stai6_1  Calm");
	write_file("items.txt", format("%s%s", head, numbered_lines(18, "")));
	run_ok("spiderlab wording install items.txt --for fsq && spiderlab init study");
	run_ok("sed -i 's/Sentence ..r../How jumpy does a nearby spider make you?/' $SPIDERLAB_WORDING/fsq.cfg");
	struct tmux tmux = tmux_open(160, 24, "spiderlab screen A --study study");

	forms_answer(tmux, "wording: en, part", "o111111111111111111\030");
	tmux_wait_for(tmux, "A is undecided");
	tmux_close(tmux);
}

START_TEST(a_replaced_wording_is_named_and_kept)
{
	write_file("items.txt", HEAD SIX);
	run_ok("spiderlab wording install items.txt --for stai6 && cp $SPIDERLAB_WORDING/stai6.cfg english");
	write_file("items.txt", "Language: de\nTitle: T\n" HEAD SIX);
	const char *news = run_ok("spiderlab wording install items.txt --for stai6");

	assert_contains(news, "This wording (de) replaces the installed one (en)");
	assert_contains(news, "SPIDERLAB_WORDING");
	run_ok("spiderlab wording install $SPIDERLAB_WORDING/replaced/stai6-en-*.cfg");
	run_ok("cmp english $SPIDERLAB_WORDING/stai6.cfg && ls $SPIDERLAB_WORDING/replaced/stai6-de-*.cfg");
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
	forms_answer(tmux, "~/fsq-sheet.html", "\r");
	tmux_wait_for(tmux, "Open fsq-sheet.html in a browser");
	tmux_close(tmux);
	assert_contains(read_file("fsq-sheet.html"), "Sentence &#34;r&#34;");
	assert_contains(run_ok("spiderlab wording install fsq.txt --for fsq"),
			"in place of the earlier wording");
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
	forms_answer(tmux, "Paper entry", "\r11111111111111111");
	tmux_wait_for(tmux, "the last item");
	ck_assert_int_eq(count_marked(recording), 1);
	for (int i = 0; i < 18; i++)
		tmux_press(tmux, "Up");
	forms_answer(tmux, "▶  1 ", "1\030");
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
	assert_contains(run_ok("spiderlab wording sheet pq"), "<h1>Presence Questionnaire");
	sheet = run_ok("spiderlab wording sheet experience");
	assert_contains(sheet, "<h2>The second spider scene");
	assert_contains(sheet, "Involvement in the scene");
	assert_contains(sheet, "☐ 3 = non-binary");
	ck_assert(!strstr(sheet, "How absorbed") && !strstr(sheet, "Worried") &&
		  !strstr(sheet, "<h3>"));
	write_file("items.txt", HEAD "<b>One & all\nTwo\nThree\nFour\nFive\nSix\n");
	run_ok("spiderlab wording install items.txt --for stai6");
	sheet = run_ok("spiderlab wording sheet stai6");
	assert_contains(sheet, "&#60;b&#62;One &#38; all");
	assert_contains(sheet, "4<small>fully");
}

START_TEST(paper_entry_shows_no_question_of_ours_and_is_all_in_english)
{
	run_ok("spiderlab init study");
	write_file("study/participant.cfg",
		   "version = 1; language = \"de\"; form = { answer = \"Antworten\"; };");
	struct tmux tmux = tmux_open(80, 24, "spiderlab screen A --study study");

	forms_answer(tmux, "language is de, but the participant would read fsq", "p");
	const char *screen = tmux_wait_for(tmux, "given on the published form");

	assert_contains(screen, "1-7 Answer");
	ck_assert(!strstr(screen, "How ") && !strstr(screen, "these days") &&
		  !strstr(screen, "extremely"));
	tmux_close(tmux);
}

START_TEST(a_labs_own_form_names_the_stimulus_in_the_studys_language)
{
	struct error err;

	forms_record_session(ONE_BLOCK("\"zeit\""), "rl", 2);
	assert_ok(folder_make("study/instruments", &err));
	write_file("study/instruments/zeit.cfg",
		   "version = 1; name = \"zeit\"; title = \"Zeit\"; questions = ("
		   "{ prompt = \"Bei der {stimulus}?\"; max = 4; items = ({ id = \"1\"; }); });");
	write_file("study/participant.cfg", "version = 1; language = \"de\";");
	struct tmux tmux = tmux_open(80, 24, "spiderlab ask P01 --study study");

	tmux_wait_for(tmux, "A form would say \"spider\" in English");
	tmux_close(tmux);
	run_ok("echo 'names = ( [\"spider\", \"Spinne\"] );' >>study/participant.cfg");
	tmux = tmux_open(80, 24, "spiderlab ask P01 --study study");
	ck_assert(!strstr(tmux_wait_for(tmux, "Each answer is saved"), "in English"));
	tmux_type(tmux, "\r");
	tmux_wait_for(tmux, "Bei der Spinne?");
	tmux_close(tmux);
}

START_TEST(the_closing_form_takes_the_stai_alone_and_marks_the_rest)
{
	struct error err;
	const char *recording = forms_record_session(ONE_BLOCK("\"experience\""), "rl", 2);

	write_file("items.txt", "Language: de\nTitle: T\n" HEAD SIX);
	run_fails("spiderlab wording install items.txt --for experience", 2,
		  "needs all its 35 items");
	write_file("items.txt", HEAD SIX "Seven\n");
	run_fails("spiderlab wording check items.txt --for experience", 2,
		  "experience has 35, or 6 for");
	write_file("items.txt", HEAD SIX);
	assert_contains(run_ok("spiderlab wording install items.txt --for experience"), "in part");
	const char *sheet = run_ok("spiderlab wording sheet experience");

	ck_assert(strstr(sheet, "Say how you are.") && !strstr(sheet, "How absorbed"));
	const char *rest = strstr(sheet, "<h3>Not installed");

	ck_assert(rest && strstr(rest, "Topic: Frightened") && strstr(sheet, "7<small>most"));
	ck_assert(strstr(sheet, "fully") < rest &&
		  strstr(rest, "4<small>most") < strstr(rest, "Uncomfortable"));
	struct tmux tmux = tmux_open(80, 24, "spiderlab ask P01 --study study");

	ck_assert(!strstr(tmux_wait_for(tmux, "own questions are not the"), "to the participant"));
	forms_answer(tmux, "wording: en, part", "o");
	forms_answer(tmux, "How absorbed", "4");
	forms_answer(tmux, "Say how you are.", "1111111\030\031");
	tmux_wait_for(tmux, "[exit 3]");
	tmux_close(tmux);
	struct recorded_session *session = recorded_session_open(recording, NULL, &err);

	assert_ok(session);
	const struct field *fields = session->rows.forms.items->sitting->fields.items;

	for (int i = 0; i < 8; i++)
		ck_assert_int_eq(fields[i].mode, i >= 1 && i <= 6 ? MODE_WORDING : MODE_CUES);
	recorded_session_close(session);
	tmux = tmux_open(80, 24, "spiderlab ask P01 --study study --paper");
	forms_answer(tmux, "Involvement in the scene†", "\r\r\r\r\r\r\r\r");
	const char *screen = tmux_wait_for(tmux, "Disgusted");

	ck_assert(strstr(screen, "not installed") && !strstr(screen, "Say how") &&
		  !strstr(screen, "Six"));
	tmux_press(tmux, "Up Up");
	screen = tmux_wait_for(tmux, "Say how");
	ck_assert(!strstr(screen, "not installed") && !strstr(screen, "Frightened"));
	tmux_close(tmux);
}

START_TEST(a_wrong_digit_holds_back_every_answer_until_it_is_erased)
{
	run_ok("spiderlab init study");
	struct tmux tmux = tmux_open(80, 24, "spiderlab screen A --study study");

	forms_answer(tmux, "Fear of Spiders Questionnaire, 1-7", "p");
	forms_answer(tmux, "Paper entry", "11922x2\r222222222222");
	assert_contains(tmux_wait_for(tmux, " 9 ?"), "Nothing typed since then was taken");
	tmux_type(tmux, "\0253");
	ck_assert(!strstr(tmux_wait_for(tmux, "▶  4 "), "declined"));
	tmux_type(tmux, "111111111111111\r");
	tmux_wait_for(tmux, "FSQ total 20");
	tmux_close(tmux);
}

START_TEST(a_form_without_items_goes_straight_to_its_questions)
{
	run_ok("spiderlab init study");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	forms_answer(tmux, "Quit", "o");
	tmux_wait_for(tmux, "▶ fsq");
	tmux_press(tmux, "Home Enter");
	forms_answer(tmux, "Type its questions", "\r");
	forms_answer(tmux, "Language (1 of 14)", "en\r");
	tmux_wait_for(tmux, "(2 of 14)");
	tmux_press(tmux, "Escape");
	tmux_wait_for(tmux, "(1 of 14)");
	tmux_press(tmux, "Escape");
	forms_answer(tmux, "Install nothing?", "\031");
	tmux_wait_for(tmux, "Choose a questionnaire");
	tmux_close(tmux);
}

TEST_SUITE("wording", a_text_as_people_save_it_reads_like_a_clean_one,
	   a_text_from_a_document_gives_the_same_wording, a_text_that_does_not_fit_says_why,
	   pasted_wording_is_previewed_installed_and_decides_a_screening,
	   labels_under_an_item_are_its_own, labels_that_cannot_be_told_apart_are_asked_for,
	   optional_items_may_be_left_off,
	   words_that_end_every_item_are_kept_and_other_repeats_are_named,
	   a_broken_word_is_mended_or_pointed_at,
	   a_whole_form_is_pasted_and_its_broken_words_settled,
	   our_own_questions_decide_no_screening,
	   our_own_questions_are_never_taken_for_published_ones,
	   a_replaced_wording_is_named_and_kept, the_home_screen_takes_a_file_and_makes_its_sheet,
	   a_score_is_marked_while_any_answer_is_to_our_question,
	   a_labs_own_form_has_its_title_and_translated_keys,
	   a_sheet_never_puts_our_questions_on_paper,
	   paper_entry_shows_no_question_of_ours_and_is_all_in_english,
	   a_labs_own_form_names_the_stimulus_in_the_studys_language,
	   the_closing_form_takes_the_stai_alone_and_marks_the_rest,
	   a_wrong_digit_holds_back_every_answer_until_it_is_erased,
	   a_form_without_items_goes_straight_to_its_questions)
