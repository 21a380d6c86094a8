/* Forms in a session's recording: their storage, their rows, and the screens that fill them in. */
#include "src/base/files.h"
#include "src/base/rng.h"
#include "src/study/recorded_session.h"
#include "src/study/simulated_answers.h"
#include "tests/support/forms.h"
#include "ui/forms/filling.h"

#include <signal.h>

#define RELAX "{ scene = \"relax\"; duration_s = 60; baseline = true; }"
#define BLOCK(rest) \
	", { scene = \"spider\"; targets = ({ level = 3; duration_s = 20; }); " rest " }"
#define PROTOCOL(conditions, phases, rest) \
	"name = \"test\"; conditions = [" conditions "]; phases = (" RELAX phases "); " rest
#define ONE_BLOCK(forms) PROTOCOL("\"rl\"", BLOCK(""), "questionnaires = [" forms "];")
#define ASK "spiderlab ask P01 --study study"
#define RECORDING "study/sessions/P01/attempt-1.sqlite"

static struct recording *open_recording(void)
{
	struct error err;
	struct recording *recording = recording_open(RECORDING, &err);

	assert_ok(recording);
	return recording;
}

static struct recorded_session *open_session(void)
{
	struct error err;
	struct recorded_session *session = recorded_session_open(RECORDING, NULL, &err);

	assert_ok(session);
	return session;
}

/* A line a row: "stai6 after rl stai6_1=2 cues", or "... =declined". */
static const char *rows_text(void)
{
	struct recorded_session *session = open_session();
	const struct form_rows rows = session->rows;
	const char *text = "\n";

	for (size_t i = 0; i < rows.answers.count; i++) {
		const struct answer_row *row = &rows.answers.items[i];

		text = format("%s%s %s %s %s=%s%s %s%s\n", text, row->key.instrument,
			      row->key.occasion, row->key.condition, row->item->name, row->value,
			      blank_names[row->blank], mode_names[row->mode], row->wording_sha256);
	}
	for (size_t i = 0; i < rows.scores.count; i++) {
		const struct score_row *row = &rows.scores.items[i];

		text = format("%s%s %s %s %s=%.2f %s\n", text, row->key.instrument,
			      row->key.occasion, row->key.condition, row->scale->name,
			      row->score.value, mode_names[row->mode]);
	}
	text = format("%sgiven: stai6 %d, ssq %d\n", text,
		      form_rows_administrations(&rows, "stai6"),
		      form_rows_administrations(&rows, "ssq"));
	recorded_session_close(session);
	return text;
}

/* Each of the lines is the start of a row. */
static void assert_rows(const char *lines)
{
	const char *rows = rows_text();
	char *rest = keep(xstrdup(lines));

	for (const char *line; (line = strsep(&rest, "\n"));)
		ck_assert_msg(strstr(rows, format("\n%s", line)), "no row \"%s\" in:%.3000s", line,
			      rows);
}

static int count_unanswered(void)
{
	struct recorded_session *session = open_session();
	int count = forms_unanswered(&session->rows.forms);

	recorded_session_close(session);
	return count;
}

static void simulate(void)
{
	struct error err;

	assert_ok(simulate_answers(RECORDING, &err));
}

static void execute(const char *statements)
{
	struct recording *recording = open_recording();
	struct error err;

	assert_ok(database_execute(recording->db, statements, &err));
	recording_close(recording);
}

static struct tmux open_terminal(const char *command)
{
	return tmux_open(80, 24, format("SPIDERLAB_WORDING=wording %s", command));
}

static struct tmux hand_over(const char *first_page)
{
	struct tmux tmux = open_terminal(ASK);

	tmux_wait_for(tmux, "Hand the keyboard");
	tmux_press(tmux, "o");
	tmux_wait_for(tmux, first_page);
	return tmux;
}

static void take_back(struct tmux tmux)
{
	tmux_wait_for(tmux, "Thank you");
	tmux_press(tmux, "C-x");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
}

START_TEST(a_rules_first_participant_gets_scores_by_condition)
{
	forms_record_session(NULL, "rules,rl", 5);
	ck_assert_int_eq(count_unanswered(), 48 + 16 + 24 + 18);
	struct tmux tmux = open_terminal(ASK);

	assert_contains(tmux_wait_for(tmux, "Hand the keyboard"), "our own questions");
	forms_fill_in_default(tmux);
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	assert_rows(
		"stai6 after rules total=36.67 cues\nstai6 after rl total=63.33 cues\nstai6 after rl raw=19.00\n"
		"stai6 after rules stai6_1=3 cues\nexperience after  experience_more_stressful=rl cues\n"
		"experience after rules experience_liked_change=6\nexperience after rl experience_liked_change=not_applicable\n"
		"experience after  experience_insect_features=their legs\nexperience after  experience_symptom_1=not_applicable\n"
		"ssq after  total=86.02\npq after  total=99.00\nfsq after  total=66.00\ngiven: stai6 0, ssq 0");
	ck_assert_int_eq(count_unanswered(), 0);
	assert_contains(run_ok(ASK), "every form is finished");
}

START_TEST(a_participant_sees_no_method_and_cannot_wander_off)
{
	forms_record_session(NULL, "rules,rl", 5);
	struct tmux tmux = hand_over("The first spider scene");
	const char *screen = tmux_screen(tmux);

	ck_assert(!strstr(screen, "rules") && !strstr(screen, "P01") && !strstr(screen, "●"));
	tmux_press(tmux, "q Escape C-c");
	tmux_press(tmux, "Enter Down Space 8 0 BSpace Enter");
	assert_contains(tmux_wait_for(tmux, "Please answer"), "How absorbed");
	tmux_press(tmux, "'?' 3");
	screen = tmux_wait_for(tmux, "Press the number of your answer");
	ck_assert(!strstr(screen, "rules") && !strstr(screen, "method") && !strstr(screen, "P01"));
	tmux_press(tmux, "Enter C-x");
	tmux_wait_for(tmux, "Leave the forms?");
	tmux_press(tmux, "Enter n");
	tmux_wait_until_gone(tmux, "Leave the forms?");
	tmux_press(tmux, "C-x C-y");
	tmux_wait_for(tmux, "[exit 3]");
	tmux_close(tmux);
	assert_rows("experience after rules experience_involvement=not_administered");
}

START_TEST(a_killed_form_resumes_and_keeps_four_blanks_apart)
{
	forms_record_session(NULL, "rl,rules", 2);
	struct tmux tmux = open_terminal("sh -c 'echo $$ > pid; exec " ASK "'");

	tmux_wait_for(tmux, "Hand the keyboard");
	tmux_type(tmux, "o423x1");
	tmux_wait_for(tmux, "▶ Content");
	ck_assert_int_eq(kill((pid_t)strtol(read_file("pid"), NULL, 10), SIGKILL), 0);
	tmux_close(tmux);
	assert_rows(
		"stai6 after rl stai6_4=1\nstai6 after rl stai6_3=declined cues\nstai6 after rl stai6_5=not_reached\n"
		"stai6 after rules stai6_1=not_applicable\nexperience after  experience_more_pleasant=not_applicable\n"
		"ssq after  ssq_1=not_administered\nstai6 after rl total=nan\ngiven: stai6 0, ssq 0");

	tmux = hand_over("▶ Content");
	assert_contains(tmux_screen(tmux), "The spider scene");
	tmux_type(tmux, "2411111111");
	tmux_wait_for(tmux, "Did you see anything");
	tmux_type(tmux, "0");
	tmux_wait_for(tmux, "Your age group");
	tmux_close(tmux);
	assert_rows("stai6 after rl total=68.00");
}

static const char own_form[] =
	"version = 1; name = \"ssq\"; title = \"Ours\"; questions = (\n"
	"{ prompt = \"Any pets?\"; type = \"choice\"; min = 0; anchors = [\"no\", \"yes\"]; items = ({ id = \"pets\"; }); },\n"
	"{ prompt = \"How dear?\"; min = 0; max = 10; items = ({ id = \"dear\"; only_if = \"pets\"; }); },\n"
	"{ prompt = \"Which rooms?\"; type = \"ticks\"; items = ({ id = \"a\"; cue = \"Attic\"; }, { id = \"b\"; cue = \"Bath\"; }); },\n"
	"{ prompt = \"Years?\"; min = 18; max = 99; items = ({ id = \"age\"; optional = true; }); },\n"
	"{ prompt = \"Remarks?\"; type = \"text\"; items = ({ id = \"remarks\"; }); });\n"
	"scales = ({ name = \"rooms\"; items = [\"a\", \"b\"]; });\n";

/* A file in the study takes the place of the shipped one of its name. */
static void record_with_own_form(void)
{
	struct error err;

	forms_record_session(ONE_BLOCK("\"ssq\""), "rl", 2);
	assert_ok(folder_make("study/instruments", &err));
	write_file("study/instruments/ssq.cfg", own_form);
}

START_TEST(every_kind_of_question_works_from_the_keyboard)
{
	record_with_own_form();
	struct tmux tmux = hand_over("Any pets?");

	tmux_press(tmux, "Down Down Enter 1 0");
	assert_contains(tmux_wait_for(tmux, "Which rooms?"), "▶ [ ] Attic");
	tmux_press(tmux, "Tab");
	tmux_wait_for(tmux, "Please answer");
	tmux_press(tmux, "Space Down Space Space Tab");
	tmux_wait_for(tmux, "Years?");
	tmux_press(tmux, "7 Enter");
	assert_contains(tmux_wait_for(tmux, "7 ?  Press Backspace"), "Years?");
	tmux_press(tmux, "BSpace 4 2 Enter");
	tmux_wait_for(tmux, "Remarks?");
	tmux_type(tmux, "x '; é蜘蛛?");
	tmux_press(tmux, "F1");
	tmux_wait_for(tmux, "no right or wrong");
	tmux_press(tmux, "Enter");
	tmux_wait_for(tmux, "x '; é蜘蛛?\n");
	tmux_press(tmux, "BSpace");
	tmux_wait_for(tmux, "x '; é蜘蛛\n");
	tmux_press(tmux, "Enter");
	tmux_wait_for(tmux, "Thank you");
	assert_rows(
		"ssq after  ssq_pets=1\nssq after  ssq_dear=10\nssq after  ssq_a=1\nssq after  ssq_b=0\n"
		"ssq after  ssq_age=42\nssq after  ssq_remarks=x '; é蜘蛛 cues\nssq after  rooms=1.00");

	tmux_press(tmux, "Up Up Up Enter Enter Enter");
	tmux_press(tmux, "Up Up n Up Up 0 Up Left Up 0 End");
	take_back(tmux);
	assert_rows(
		"ssq after  ssq_pets=0\nssq after  ssq_dear=not_applicable \nssq after  ssq_a=0\n"
		"ssq after  ssq_age=not_applicable cues\nssq after  ssq_remarks=x '; é蜘蛛");
}

START_TEST(a_sitting_outlives_its_instrument_file)
{
	record_with_own_form();
	simulate();
	const char *before = rows_text();

	assert_contains(before, "rooms=");
	run_ok("rm -r study/instruments");
	ck_assert_str_eq(rows_text(), before);
}

START_TEST(a_lost_form_that_was_never_begun_hides_no_other)
{
	forms_record_session(ONE_BLOCK("\"stai6\", \"ssq\""), "rl", 2);
	simulate();
	execute("DELETE FROM answers WHERE instrument = 'ssq'; DELETE FROM sittings WHERE instrument = 'ssq'");
	run_ok("mkdir -p study/instruments");
	write_file("study/instruments/ssq.cfg", "broken");
	assert_rows("stai6 after  total=");
	run_fails(ASK, 2, "instruments/ssq.cfg:");
}

START_TEST(a_failed_save_is_shown_and_loses_nothing)
{
	forms_record_session(ONE_BLOCK("\"stai6\""), "rl", 2);
	execute("CREATE TRIGGER full BEFORE INSERT ON answers BEGIN SELECT raise(ABORT, 'no room'); END");
	struct tmux tmux = hand_over("Calm");

	tmux_type(tmux, "232124");
	assert_contains(tmux_wait_for(tmux, "Thank you"), "Not saved: no room");
	tmux_press(tmux, "C-x");
	tmux_wait_for(tmux, "lose them?");
	tmux_press(tmux, "n");
	ck_assert_int_eq(count_unanswered(), 6);
	execute("DROP TRIGGER full");
	tmux_wait_until_gone(tmux, "Not saved");
	assert_rows("stai6 after  total=63.33");
	take_back(tmux);
}

START_TEST(paper_entry_takes_late_forms_and_corrections)
{
	forms_record_session(
		PROTOCOL("\"rl\"", BLOCK(""),
			 "questionnaires_before = [\"stai6\"]; questionnaires = [\"stai20\"];"),
		"rl", 2);
	struct tmux tmux = open_terminal("LC_ALL=C " ASK);
	const char *screen = tmux_wait_for(tmux, "Type in answers from paper");

	assert_contains(screen, "paper: time is past");
	assert_contains(screen, "paper: no wording");
	ck_assert(!strstr(screen, "Hand the keyboard"));
	tmux_press(tmux, "Down Enter");
	tmux_wait_for(tmux, "Paper entry - P01 - before");
	tmux_type(tmux, "?1");
	tmux_wait_for(tmux, "Give the answer that has this number");
	tmux_press(tmux, "q");
	tmux_type(tmux, "23212421x42312412332124321\r");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	assert_rows("stai6 before  total=63.33 paper\nstai20 after  total=65.00 paper");

	tmux = open_terminal(ASK " --paper");
	tmux_wait_for(tmux, "● 2");
	tmux_press(tmux, "1 C-x");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	assert_rows("stai6 before  total=66.67 paper");
}

START_TEST(paper_entry_marks_and_types_over_answers_to_our_own_questions)
{
	forms_record_session(ONE_BLOCK("\"stai6\""), "rl", 2);
	struct tmux tmux = hand_over("Calm");

	tmux_type(tmux, "4444\030\031");
	tmux_wait_for(tmux, "[exit 3]");
	tmux_close(tmux);
	tmux = open_terminal(ASK " --paper");
	assert_contains(tmux_wait_for(tmux, "This was answered to spiderlab's own"), " 4  †");
	tmux_type(tmux, "232124\r");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	assert_rows("stai6 after  total=63.33 paper");
}

START_TEST(a_pq_of_nineteen_items_asks_no_more)
{
	const char *text = "Language: en\nInstructions: Say.\n";

	for (int i = 1; i <= 19; i++)
		text = format("%s%d. Was it so, for the %dth time? | lo | mid | hi\n", text, i, i);
	write_file("items.txt", text);
	run_ok("SPIDERLAB_WORDING=wording spiderlab wording install items.txt --for pq");
	forms_record_session(ONE_BLOCK("\"pq\""), "rl", 2);
	struct tmux tmux = open_terminal(ASK);

	forms_answer(tmux, " 19 left", "\r");
	forms_answer(tmux, "Was it so", "4444444444444444444");
	take_back(tmux);
	assert_rows("pq after  total=76.00 wording\npq after  pq_24=not_applicable wording");
	ck_assert(!strstr(rows_text(), "cues"));
}

START_TEST(the_closing_fsq_takes_the_coding_of_the_study)
{
	forms_record_session(ONE_BLOCK("\"fsq\""), "rl", 2);
	run_ok("sed -i 's/\"1-7\";/\"0-6\";/' study/study.cfg");
	struct tmux tmux = hand_over("○ 0");

	tmux_type(tmux, "7\177012345601234560123");
	take_back(tmux);
	assert_rows("fsq after  total=48.00");
}

START_TEST(three_blocks_are_each_asked_about)
{
	forms_record_session(PROTOCOL("\"rl\", \"rules\", \"fixed\"", BLOCK("") BLOCK("") BLOCK(""),
				      "questionnaires = [\"experience\"];"),
			     "fixed,rl,rules", 4);
	struct tmux tmux = hand_over("The first spider scene");

	tmux_type(tmux, "141144111111111111111111111111");
	tmux_wait_for(tmux, "The third spider scene");
	tmux_type(tmux, "1144114111111113021");
	tmux_wait_for(tmux, "▶ More interesting");
	tmux_close(tmux);
	assert_rows(
		"stai6 after fixed total=20.00\nstai6 after rl total=50.00\nstai6 after rules total=80.00\n"
		"experience after  experience_more_pleasant=rules\nexperience after  experience_more_stressful=same\n"
		"experience after  experience_more_exciting=rl\nexperience after  experience_more_fascinating=fixed");
}

START_TEST(with_no_block_seen_only_the_general_questions_remain)
{
	forms_record_session(NULL, "rl,rules", 1);
	ck_assert_int_eq(count_unanswered(), 9 + 16 + 24 + 18);
	tmux_close(hand_over("Your age group"));
}

START_TEST(symptoms_are_ticked_only_where_the_ssq_does_not_rate_them)
{
	forms_record_session(ONE_BLOCK("\"experience\""), "rl", 1);
	struct tmux tmux = hand_over("Tick any");

	tmux_press(tmux, "Space Down Space Tab");
	tmux_wait_for(tmux, "Your age group");
	tmux_close(tmux);
	assert_rows("experience after  symptom_count=2.00");
}

START_TEST(a_session_that_never_started_has_no_closing_forms)
{
	forms_record_session(NULL, "rl,rules", 0);
	ck_assert_int_eq(count_unanswered(), 0);
}

static double score_in(const char *rows, const char *row)
{
	assert_contains(rows, row);
	return strtod(strstr(rows, row) + strlen(row), NULL);
}

START_TEST(simulated_answers_follow_the_suds_and_the_seed)
{
	forms_record_session(PROTOCOL("\"rl\", \"rules\"",
				      BLOCK("questionnaires = [\"stai6\"];") BLOCK(""),
				      "questionnaires_before = [\"ssq\"];"),
			     "rules,rl", 3);
	simulate();
	const char *rows = rows_text();

	ck_assert_int_eq(count_unanswered(), 0);
	ck_assert_double_lt(score_in(rows, "stai6 after rules total="), 45);
	ck_assert_double_lt(score_in(rows, "stai6 phase_2 rules total="), 45);
	ck_assert_double_gt(score_in(rows, "stai6 after rl total="), 55);
	assert_rows(
		"ssq before  total=\nexperience after  experience_more_stressful=rl simulated\ngiven: stai6 0, ssq 0");
	execute("DELETE FROM answers; DELETE FROM sittings");
	simulate();
	ck_assert_str_eq(rows_text(), rows);
}

START_TEST(a_damaged_answer_is_refused)
{
	forms_record_session(ONE_BLOCK("\"stai6\""), "rl", 2);
	simulate();
	execute("UPDATE answers SET value = 9 WHERE item = '2'");
	run_fails(ASK, 2, "the answer to item 2 does not fit the form stai6");
}

static void assert_stored_as_given(const struct sitting *given, const struct sitting_plan *plan)
{
	struct error err;
	struct sitting *stored = sitting_open(given->db, plan, &err);

	assert_ok(stored);
	for (size_t i = 0; i < given->fields.count; i++) {
		const struct answer *a = &given->fields.items[i].answer,
				    *b = &stored->fields.items[i].answer;

		ck_assert_int_eq(a->blank, b->blank);
		ck_assert(a->blank || a->value == b->value);
		ck_assert_pstr_eq(a->text, b->text);
	}
	sitting_close(stored);
}

START_TEST(no_keys_reach_the_end_with_a_question_open)
{
	static const int keys[] = { '0',
				    '1',
				    '1',
				    '2',
				    '3',
				    '7',
				    '-',
				    'x',
				    'n',
				    ' ',
				    PRESS_ENTER,
				    PRESS_TAB,
				    PRESS_UP,
				    PRESS_DOWN,
				    PRESS_LEFT,
				    PRESS_RIGHT,
				    PRESS_BACKSPACE,
				    PRESS_END };
	static const struct database_format memory = { "test", 1, 1, ANSWERS_SCHEMA };
	struct rng rng = rng_new(1, 0);
	struct error err;

	for (uint32_t seen = 0; seen < 16; seen++) {
		const struct sitting_plan plan = { "experience", "after", .blocks = 15,
						   .blocks_seen = seen };
		sqlite3 *db = database_open(":memory:", &memory, DATABASE_CREATE, &err);
		struct sitting *sitting = sitting_open(db, &plan, &err);

		assert_ok(sitting);
		struct wording *cues = wording_of_cues(sitting->instrument);
		struct filling filling = { 0 };

		filling_add(&filling, sitting, cues);
		for (filling_begin(&filling); filling_page(&filling).kind != PAGE_END;) {
			filling_press(&filling, keys[rng_below(&rng, COUNT_OF(keys))]);
			ck_assert(filling_save(&filling));
		}
		ck_assert_int_eq(sitting_unanswered(sitting), 0);
		assert_stored_as_given(sitting, &plan);
		free(filling.places.items);
		wording_free(cues);
		sitting_close(sitting);
		sqlite3_close(db);
	}
}

#define WORDING "env SPIDERLAB_WORDING=wording spiderlab wording"

static void fill_template(const char *arguments, const char *further_edits)
{
	write_file("empty.cfg", run_ok(format(WORDING " template %s", arguments)));
	write_file(
		"filled.cfg",
		run_ok(format(
			"sed -E 's/(id = \"(\\w+)\"; text = )\"\"/\\1\"Phrase secrète 蜘蛛 \\2\"/; s/^language = \"/&fr/; s/\"\"/\"déjà\"/g; %s' empty.cfg",
			further_edits)));
}

START_TEST(every_template_is_refused_empty_and_taken_filled)
{
	struct instrument_names names = instrument_list(NULL);

	ck_assert_uint_eq(names.count, 9);
	for (size_t i = 0; i < names.count; i++) {
		fill_template(names.items[i].text, "");
		run_fails(WORDING " check empty.cfg", 2, "language is empty");
		assert_contains(run_ok(WORDING " check filled.cfg"), " = déjà");
	}
	free(names.items);
	fill_template("stai6", "");
	assert_contains(
		run_ok(WORDING " check filled.cfg"),
		"  stai6_1  Phrase secrète 蜘蛛 1\n      ours: Calm\n      1 = déjà; 2 = déjà; 3 = déjà; 4 = déjà\n      reversed: 1 scores highest\n");
}

START_TEST(wording_that_does_not_fit_is_never_installed)
{
	static const char *const cases[][2] = {
		{ "/id = \"3\"/d", "item \"3\" is missing" },
		{ "s/id = \"3\"/id = \"2\"/", "item \"2\" is here twice" },
		{ "s/id = \"3\"/id = \"7\"/", "has no item \"7\"" },
		{ "s/\"déjà\", \"déjà\"]/\"déjà\"]/", "has 3 anchors; give 4" },
		{ "s/\"fr\"/\"French\"/", "\"French\" is no language code" },
		{ "s/Phrase secrète 蜘蛛 4/ /", "text is empty" },
		{ "s/id = \"3\";/& reversed = true;/", "unknown key \"reversed\"" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		fill_template("stai6", cases[i][0]);
		run_fails(WORDING " install filled.cfg", 2, cases[i][1]);
	}
	ck_assert(!file_exists("wording"));
}

START_TEST(installed_wording_is_shown_and_only_its_hash_is_kept)
{
	forms_record_session(ONE_BLOCK("\"stai6\", \"fsq\""), "rl", 2);
	fill_template("fsq --coding 0-6", "");
	run_ok(WORDING " install filled.cfg");
	fill_template("stai6", "$ a labels = { decline = \"Refuser\"; };");
	run_ok(WORDING " install filled.cfg");
	const char *hash = format("%.64s", run_ok("sha256sum filled.cfg"));
	struct tmux tmux = open_terminal(ASK);

	assert_contains(run_ok(WORDING), hash);
	assert_contains(tmux_wait_for(tmux, "Wording not used"), "wording: fr");
	tmux_press(tmux, "o");
	assert_contains(tmux_wait_for(tmux, "Refuser"), "Phrase secrète 蜘蛛 6");
	tmux_type(tmux, "2321241");
	tmux_wait_for(tmux, "▶ How carefully");
	ck_assert_int_eq(run("grep -r secrète study").status, 1);
	tmux_close(tmux);
	assert_rows(format(
		"stai6 after  stai6_1=2 wording%s\nstai6 after  total=63.33 wording\nfsq after  fsq_1=1 cues\n",
		hash));
	run_ok(WORDING " remove stai6");
	assert_contains(run_ok(WORDING), "Inventory)   none: spiderlab's own questions");
}

TEST_SUITE("forms", a_rules_first_participant_gets_scores_by_condition,
	   a_participant_sees_no_method_and_cannot_wander_off,
	   a_killed_form_resumes_and_keeps_four_blanks_apart,
	   every_kind_of_question_works_from_the_keyboard, a_sitting_outlives_its_instrument_file,
	   a_lost_form_that_was_never_begun_hides_no_other,
	   a_failed_save_is_shown_and_loses_nothing, paper_entry_takes_late_forms_and_corrections,
	   paper_entry_marks_and_types_over_answers_to_our_own_questions,
	   a_pq_of_nineteen_items_asks_no_more, the_closing_fsq_takes_the_coding_of_the_study,
	   three_blocks_are_each_asked_about, with_no_block_seen_only_the_general_questions_remain,
	   symptoms_are_ticked_only_where_the_ssq_does_not_rate_them,
	   a_session_that_never_started_has_no_closing_forms,
	   simulated_answers_follow_the_suds_and_the_seed, a_damaged_answer_is_refused,
	   no_keys_reach_the_end_with_a_question_open,
	   every_template_is_refused_empty_and_taken_filled,
	   wording_that_does_not_fit_is_never_installed,
	   installed_wording_is_shown_and_only_its_hash_is_kept)
