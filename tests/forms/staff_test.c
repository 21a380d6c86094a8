/* Forms for staff, numbers with decimals, and the answers of a simulated trial. */
#include "src/study/adverse_events.h"
#include "src/study/recorded_session.h"
#include "src/study/simulated_answers.h"
#include "tests/support/forms.h"

#define PHASES                                                                \
	"phases = ({ scene = \"relax\"; duration_s = 60; baseline = true; }," \
	"{ scene = \"spider\"; targets = ({ level = 3; duration_s = 20; }); });"
#define TRIAL(forms)                                                                    \
	"name = \"test\"; conditions = [\"rl\", \"rules\"]; arms = true; visits = ("    \
	"{ name = \"first\"; day = 0; " PHASES forms " }, { name = \"last\"; day = 7; " \
	"questionnaires = [\"fsq\"]; });"
#define STAFF_TRIAL TRIAL("questionnaires = [\"stai6\"]; staff_forms = [\"bat\", \"adverse\"];")
#define ASK "spiderlab ask P01 --study study"

static const char *recording;

static struct recorded_session *open_session(void)
{
	struct error err;
	struct recorded_session *session = recorded_session_open(recording, NULL, &err);

	assert_ok(session);
	return session;
}

/* A line for each score, and then for each adverse event. */
static const char *results(void)
{
	struct recorded_session *session = open_session();
	adverse_event_array events = { 0 };
	const char *text = "";

	ARRAY_EACH(row, session->rows.scores)
		text = format("%s%s %s_%s=%g %s\n", text, row->key.occasion, row->key.instrument,
			      row->scale->name, row->score.value, mode_names[row->mode]);
	adverse_events_read(&session->rows, &events);
	ARRAY_EACH(event, events)
		text = format("%s%s: %s, %s, %s, %s%s, %s\n", text, event->occasion, event->what,
			      event->when, event->severity, event->related,
			      event->serious ? ", serious" : "", event->action);
	free(events.items);
	recorded_session_close(session);
	return text;
}

static void leave(struct tmux tmux)
{
	forms_answer(tmux, "▶ Leave", "\r");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
}

START_TEST(a_blind_assessor_sees_only_their_form)
{
	recording = forms_record_session(STAFF_TRIAL, "rules", 2);
	struct tmux tmux = tmux_open(80, 24, ASK " --form bat");
	const char *screen = tmux_wait_for(tmux, "Behavioural approach test");

	ck_assert(!strstr(screen, "rules") && !strstr(screen, "dverse") &&
		  !strstr(screen, "Anxiety"));
	tmux_type(tmux, "\r");
	forms_answer(tmux, "For staff · P01", "7");
	forms_answer(tmux, "centimetres", "12,5\r");
	forms_answer(tmux, "highest distress", "62.5\r\r");
	leave(tmux);
	ck_assert_str_eq(results(),
			 "staff bat_steps=7 as_written\nstaff bat_distance=12.5 as_written\n"
			 "staff bat_peak_suds=62.5 as_written\n");
	run_fails(ASK " --staff --paper", 2, "--paper is for the participant's forms");
}

START_TEST(a_participant_is_never_given_a_form_for_staff)
{
	recording = forms_record_session(STAFF_TRIAL, "rules", 2);
	struct tmux tmux = tmux_open(80, 24, ASK " --paper");

	forms_answer(tmux, "six-item", "232124\r");
	assert_contains(tmux_wait_for(tmux, "[exit 0]"), "add --staff");
	tmux_close(tmux);
	write_file("wrong.cfg", TRIAL("questionnaires = [\"adverse\"];"));
	run_fails("spiderlab check wrong.cfg", 2,
		  "adverse is filled in by staff; move it to staff_forms");
}

START_TEST(adverse_events_are_added_at_a_visit_and_after_it)
{
	recording = forms_record_session(STAFF_TRIAL, "rl", 2);
	struct tmux tmux = tmux_open(80, 24, ASK " --form adverse");

	forms_answer(tmux, "Fill in what is left", "\r1");
	forms_answer(tmux, "What happened", "Nausea\r21402\r");
	forms_answer(tmux, "▶ Leave", "a1");
	forms_answer(tmux, "What happened", "Fainted\r23514\r");
	leave(tmux);

	tmux = tmux_open(80, 24, ASK " --adverse");
	forms_answer(tmux, "Is there an adverse event", "1Nightmares\r32301\r");
	forms_answer(tmux, "▶ Leave", "a");
	tmux_wait_for(tmux, "Is there an adverse event");
	tmux_press(tmux, "C-x");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	ck_assert_str_eq(
		results(),
		"staff: Nausea, during this visit, mild, probably related, rest or reassurance\n"
		"added_1: Fainted, during this visit, severe, definitely related, serious, referred for care\n"
		"added_2: Nightmares, after this visit, moderate, possibly related, nothing was needed\n");
}

START_TEST(an_adverse_event_before_any_visit_is_refused_with_what_to_do)
{
	run_ok("spiderlab init study && spiderlab screen P01 --study study --total 100");
	struct tmux tmux = tmux_open(400, 24, ASK " --adverse");

	tmux_wait_for(tmux, "P01 has had none. Write it in your lab's own log");
	tmux_wait_for(tmux, "[exit 2]");
	tmux_close(tmux);
}

START_TEST(no_part_of_a_mistyped_number_is_stored)
{
	static const char *const refused[] = { "12.55", "1,000", "12cm", "1 2",
					       "1e2",	"1001",	 "-5",	 "1.2.3" };

	recording = forms_record_session(STAFF_TRIAL, "rl", 2);
	struct tmux tmux = tmux_open(80, 24, ASK " --form bat");

	forms_answer(tmux, "Fill in what is left", "\r3.5\r");
	assert_contains(tmux_wait_for(tmux, "3.5 ?"), "the last that they completed");
	ck_assert_str_eq(results(), "");
	tmux_type(tmux, "\177150");
	forms_answer(tmux, "15 ?", "\1774");
	for (size_t i = 0; i < COUNT_OF(refused); i++) {
		forms_answer(tmux, "centimetres", format("%s\r", refused[i]));
		tmux_wait_for(tmux, format("%s ?", refused[i]));
		for (const char *letter = refused[i]; *letter; letter++)
			tmux_press(tmux, "BSpace");
	}
	assert_contains(results(), "bat_steps=4 as_written\nstaff bat_distance=nan");
	tmux_type(tmux, ",5\t");
	tmux_wait_for(tmux, "highest distress");
	assert_contains(results(), "bat_distance=0.5 ");
	tmux_close(tmux);
}

START_TEST(decimals_are_scored_from_a_table)
{
	write_file("bat.csv", "participant;bat_1;bat_2;bat_3\nP01;7;12,5;60\n");
	assert_contains(run_ok("spiderlab score bat bat.csv --json"), "12.5");
	write_file("bat.csv", "participant,bat_1,bat_2,bat_3\nP01,7,12.55,60\n");
	run_fails("spiderlab score bat bat.csv", 2, "with at most one decimal");
}

static const char *simulate_arm(const char *arm, const char *suds)
{
	struct error err;

	run_ok("rm -rf study");
	recording = forms_record_session(STAFF_TRIAL, arm, 2);
	struct recorded_session *session = open_session();

	assert_ok(database_execute(session->recording->db,
				   format("UPDATE seconds SET suds = %s", suds), &err));
	recorded_session_close(session);
	assert_ok(simulate_answers(recording, &err));
	return results();
}

START_TEST(simulated_answers_do_not_depend_on_the_arm)
{
	const char *calm = simulate_arm("rl", "5");

	assert_contains(calm, "bat_distance=");
	assert_contains(calm, "stai6_total=");
	ck_assert_str_eq(calm, simulate_arm("rules", "95"));
}

TEST_SUITE("staff", a_blind_assessor_sees_only_their_form,
	   a_participant_is_never_given_a_form_for_staff,
	   adverse_events_are_added_at_a_visit_and_after_it,
	   an_adverse_event_before_any_visit_is_refused_with_what_to_do,
	   no_part_of_a_mistyped_number_is_stored, decimals_are_scored_from_a_table,
	   simulated_answers_do_not_depend_on_the_arm)
