/* `?` and --help explain the words that are in view. */
#include "src/session/event_words.h"
#include "src/session/glossary.h"
#include "tests/support/process.h"
#include "tests/support/tmux.h"
#include "tests/ui/desk.h"
#include "ui/dialog.h"
#include "ui/names.h"

static const char *help_of(struct desk *desk)
{
	desk_look(desk);
	desk_type(desk, "?");
	assert_shows(desk, "more below");
	screen_resize(desk->screen, 200, 90);
	const char *help = desk_look(desk);

	desk_type(desk, "?");
	screen_resize(desk->screen, 80, 24);
	return help;
}

static const char *keep_name(struct plain_name name)
{
	return format("%s", name.text);
}

START_TEST(the_help_explains_the_words_on_the_screen_and_no_others)
{
	struct desk *desk = desk_open("rl", true, "C.UTF-8");
	const char *help = help_of(desk);

	assert_contains(help, "EDA  Electrodermal activity");
	assert_contains(help, "top of the scale  The skin conductance that counts as level 10");
	assert_contains(help, "µS  Microsiemens");
	ck_assert(!strstr(help, "Reinforcement"));
	desk_type(desk, "\r");
	desk_wait(desk, 105);
	help = help_of(desk);
	assert_contains(help, "Reinforcement learning");
	assert_contains(help, "match  How near");
	ck_assert(!strstr(help, "Electrodermal") && !strstr(help, "ruled out"));
	desk_tell(desk, INPUT_STOP, 0);
	assert_contains(help_of(desk), "ruled out  After a stop");
	desk_blind(desk);
	ck_assert(!strstr(help_of(desk), "Reinforcement"));
	desk_close(desk);
}

START_TEST(a_dialog_goes_on_after_its_help)
{
	static const char *const items[] = { "CSV", "BIDS" };
	struct screen screen = screen_open(80, 24, "C.UTF-8");

	screen_type(screen, "\033[B?q\r");
	ck_assert_int_eq(dialog_menu(screen.terminal, "Export", NULL, items, 2, 0), 1);
	assert_contains(screen_received(screen), "Brain Imaging Data Structure");
	terminal_close(screen.terminal);
}

START_TEST(a_command_explains_the_jargon_in_its_help)
{
	const char *help = run_ok("spiderlab run --help");

	assert_contains(help, "\n  ceiling    The skin conductance that counts as level 10");
	ck_assert(!strstr(help, "Brain Imaging"));
	assert_contains(run_ok("spiderlab export --help"), "BIDS       Brain Imaging");
}

START_TEST(every_help_fits_a_terminal_of_80_columns)
{
	const char *widest = run_ok(
		"{ spiderlab --help; spiderlab --help | sed -nE 's/^  ([a-z]+( [a-z]+)?)  .*/\\1/p' |"
		" while read -r name; do spiderlab $name --help; done; } | tee all | wc -L");

	assert_contains(read_file("all"), "Usage: spiderlab simulate study");
	ck_assert_msg(strtol(widest, NULL, 10) <= 80, "%s", run("grep -E '.{81}' all").out);
}

START_TEST(help_can_be_asked_for_in_a_question_which_it_cancels)
{
	struct desk *desk = desk_exposing("rules", "C.UTF-8");

	desk_type(desk, "e");
	assert_shows(desk, "End the session?");
	desk_type(desk, "?" YES);
	assert_shows(desk, "Mark a cough", "RUNNING");
	desk_close(desk);
}

START_TEST(forms_and_methods_are_named_in_full_beside_their_keys)
{
	run_ok("spiderlab simulate study --study s --participants 1");
	run_ok("spiderlab screen A --study s --total 20");
	const char *status = run_ok("spiderlab status --study s"),
		   *timeline = run_ok("spiderlab check s/protocol.cfg");

	assert_contains(status,
			"Methods:     rl (Q-learning: trial and error), rules (fixed rules)");
	assert_contains(status, "0 with rl then rules, 0 with rules then rl");
	assert_contains(status, "1 of fsq (Fear of Spiders Questionnaire)");
	assert_contains(timeline, "pq (Presence Questionnaire)\n");
	assert_contains(run_ok("spiderlab wording"), "ssq (Simulator Sickness Questionnaire)");

	struct tmux tmux = tmux_open(80, 24, "spiderlab --study s");

	assert_contains(tmux_wait_for(tmux, "Methods  rl (Q-learning"), "complete  r");
	tmux_press(tmux, "Up p");
	tmux_wait_for(tmux, "summary");
	tmux_press(tmux, "Enter End");
	tmux_wait_for(tmux, "stai6       State-Trait Anxiety Inventory");
	tmux_close(tmux);
	tmux = tmux_open(80, 24, "spiderlab demo");
	tmux_wait_for(tmux, "pq (Presence Questionnaire)");
	tmux_press(tmux, "e C-y");
	tmux_wait_for(tmux, "[exit");
	tmux_close(tmux);
}

START_TEST(a_visit_that_is_only_forms_has_no_before_or_after)
{
	struct protocol protocol = { .visit = 1, .visits = { { .name = "follow_up" } } };

	ck_assert_str_eq(keep_name(name_occasion(&protocol, "after")), "follow up");
	protocol.phase_count = 3;
	ck_assert_str_eq(keep_name(name_occasion(&protocol, "after")), "after");
	ck_assert_str_eq(keep_name(name_occasion(&protocol, "phase_2")), "after phase 2");
	ck_assert_str_eq(keep_name(name_occasion(NULL, "screening")), "screening");
}

START_TEST(the_log_has_the_words_of_the_screens)
{
	const struct {
		struct event event;
		const char *words;
	} cases[] = {
		{ { .kind = EVENT_START, .text = "rl,rules" }, "rl then rules" },
		{ { .kind = EVENT_CHECK, .which = CHECK_HOST }, "VR app passed" },
		{ { .kind = EVENT_CEILING, .which = CEILING_TYPED, .value = 9 },
		  "9.000 µS, typed in" },
		{ { .kind = EVENT_OVERRIDE,
		    .number = 1 << CHECK_BREATH | 1 << CHECK_SLIDER,
		    .text = "pilot" },
		  "Deep breath, SUDs slider: pilot" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_contains(event_explain(NULL, &cases[i].event).text, cases[i].words);
}

static bool explains(const char *text, enum topic topic, const char *word)
{
	const struct term *term = glossary;

	while (strcmp(term->word, word) != 0)
		term++;
	return glossary_find(text, topic) >> (term - glossary) & 1;
}

START_TEST(an_everyday_word_is_explained_only_where_it_has_our_meaning)
{
	const char *form = "SUDs at the last step, if they stop: done";

	ck_assert(explains(form, TOPIC_OTHER, "SUDs") && !explains(form, TOPIC_OTHER, "step") &&
		  !explains(form, TOPIC_OTHER, "stop") && !explains(form, TOPIC_OTHER, "done"));
	ck_assert(explains(form, TOPIC_SESSION, "step") && explains(form, TOPIC_STUDY, "done"));
}

START_TEST(a_dialog_explains_its_own_words_and_not_those_behind_it)
{
	run_ok(format("spiderlab init s --protocol '%s'", source_path("protocols/trial.cfg")));
	run_ok("spiderlab screen A --study s --total 20");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study s");

	tmux_wait_for(tmux, "A is ready");
	tmux_press(tmux, "v '?'");
	const char *help = tmux_wait_for(tmux, "Has left a trial");

	assert_contains(help, "one appointment");
	ck_assert(!strstr(help, "amplifier"));
	tmux_close(tmux);
}

START_TEST(a_stop_says_just_what_it_rules_out_and_ends_the_last_decision)
{
	struct desk *desk = desk_exposing("rules", "C.UTF-8");

	assert_shows(desk, "Decision level");
	desk_tell(desk, INPUT_STOP, 0);
	assert_shows(desk, "in every attribute.", "One attribute can still go higher");
	desk_type(desk, "r" YES);
	desk_wait(desk, 2);
	assert_shows(desk, "resume the session goes on", "Decision none since the break");
	assert_contains(event_explain(desk->view.protocol,
				      &(struct event){ .kind = EVENT_ASK, .which = ASK_UNRATED })
				.text,
			"since the spider last appeared");
	desk_wait(desk, 20);
	assert_shows(desk, "Decision level");
	desk_close(desk);
}

START_TEST(the_manual_has_the_same_glossary)
{
	const char *page = run_ok(format("tr -d '`' < '%s'", source_path("docs/glossary.md")));

	for (const struct term *term = glossary; term->word; term++)
		assert_contains(page, format("| %s | %s |", term->word, term->meaning));
}

TEST_SUITE("help", the_help_explains_the_words_on_the_screen_and_no_others,
	   a_dialog_goes_on_after_its_help, a_command_explains_the_jargon_in_its_help,
	   every_help_fits_a_terminal_of_80_columns,
	   an_everyday_word_is_explained_only_where_it_has_our_meaning,
	   a_dialog_explains_its_own_words_and_not_those_behind_it,
	   a_stop_says_just_what_it_rules_out_and_ends_the_last_decision,
	   the_log_has_the_words_of_the_screens,
	   help_can_be_asked_for_in_a_question_which_it_cancels,
	   forms_and_methods_are_named_in_full_beside_their_keys,
	   a_visit_that_is_only_forms_has_no_before_or_after, the_manual_has_the_same_glossary)
