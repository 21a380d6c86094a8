/* A trial through the commands and the home screen. */
#include "src/study/calendar.h"
#include "src/study/forms_visit.h"
#include "src/study/simulated_answers.h"
#include "tests/study/folder.h"
#include "tests/support/tmux.h"

#include <signal.h>

#define HOME_KEYS "v Visits"
#define HEADLESS "--sensor sim,rate=10 --headless --speed max --seed 1"

static void make_trial(void)
{
	run_ok(format("spiderlab init s --seed 1 --protocol %s",
		      source_path("tests/fixtures/trial.cfg")));
}

static void run_next(const char *id, int visits)
{
	while (visits--)
		study_ok(format("run %s " HEADLESS, id));
}

static const char *query(const char *recording, const char *sql)
{
	return run_ok(format("sqlite3 s/%s.sqlite \"%s\"", recording, sql));
}

static void answer(struct tmux tmux, const char *shown, const char *keys)
{
	tmux_wait_for(tmux, shown);
	tmux_press(tmux, keys);
}

static void assert_no_arm(const char *text)
{
	ck_assert_msg(!strstr(text, "felt") && !strstr(text, "titrate") && !strstr(text, "ladder"),
		      "an arm in:\n%.3000s", text);
}

/* A real person whose intake was so many days ago. */
static void enrol_with_intake(const char *id, int days_ago)
{
	struct error err;
	struct attempt attempt;

	study_ok(format("screen %s --total 40", id));
	struct study *study = study_open("s", &err);

	assert_ok(study);
	study->time_shift_s = -(time_t)days_ago * DAY_S;
	assert_ok(forms_visit_open(study, (struct forms_visit){ id, .visit = 1, .seed = 1 },
				   &attempt, &err) &&
		  simulate_answers(attempt.recording_path, &err) &&
		  forms_visit_close(study, &attempt, &err));
	study_close(study);
}

START_TEST(run_opens_each_visit_in_turn_and_only_asking_shows_the_arm)
{
	make_trial();
	run_next("A", 4);
	run_fails(in_study("run A " HEADLESS), 2, "A has no visit left");
	run_fails(in_study("run A --visit frist " HEADLESS), 2, "did you mean \"first\"");
	run_fails(in_study("run B --headless --dry-run"), 2, "intake is only forms");
	study_ok("run A --visit second " HEADLESS);

	const char *arm = query("dry-runs/A/visit-2-attempt-1", "SELECT arm FROM identity");

	ck_assert_str_eq(
		query("dry-runs/A/attempt-1", "SELECT arm, outcome FROM identity, progress"),
		"|complete\n");
	ck_assert_str_eq(
		query("dry-runs/A/visit-3-attempt-2", "SELECT DISTINCT condition FROM steps"), arm);
	assert_contains(study_ok("status"), "A   dry: 4 of 4  finished");
	assert_no_arm(study_ok("status"));
	assert_no_arm(study_ok("status --json"));
	assert_contains(study_ok("status --arms --json"),
			format("\"arm\": \"%.*s\"", (int)strlen(arm) - 1, arm));
	run_ok("sed -i 's/blind = false/blind = true/' s/study.cfg");
	run_fails(in_study("status --arms"), 2, "this study is blind");
}

START_TEST(a_one_visit_study_says_nothing_of_visits_or_arms)
{
	folder_make_study("");
	folder_real_session("P01");
	ck_assert_str_eq(
		run("sh -c '(spiderlab status --study s; spiderlab status --json --study s; cat s/study.cfg) | grep -iwE \"visits?|arms?\"'")
			.out,
		"");
	run_fails(in_study("dropout P01 --reason ill"), 2, "one session for each person");
	run_fails(in_study("run A --visit 2 " HEADLESS), 2, "lists no visits");
}

static void add_event(const char *recording, const char *event, const char *which, const char *text)
{
	query(recording,
	      format("INSERT INTO events SELECT time_ns, '%s', %s, 0, NULL, NULL, '%s' FROM events WHERE event = 'end'",
		     event, which, text));
}

START_TEST(bars_and_what_was_learned_carry_over_from_every_earlier_session)
{
	const char *given = "SELECT text FROM inputs WHERE kind IN ('bar', 'learned') ORDER BY seq";

	make_trial();
	run_next("A", 2);
	study_ok("run A --visit first " HEADLESS);
	add_event("dry-runs/A/visit-2-attempt-1", "bar", "''", "222100");
	add_event("dry-runs/A/visit-2-attempt-1", "bar", "''", "002210");
	add_event("dry-runs/A/visit-2-attempt-1", "deviation", "'lift'", "by mistake");
	add_event("dry-runs/A/visit-2-attempt-2", "bar", "''", "110211");
	add_event("dry-runs/A/visit-2-attempt-2", "learned", "'here'", "the latest belief");
	run_next("A", 1);
	ck_assert_str_eq(query("dry-runs/A/visit-3-attempt-1", given),
			 "222100\n110211\nthe latest belief\n");
	study_ok("replay A --verify");

	run_ok("truncate -s 5000 s/dry-runs/A/visit-3-attempt-1.sqlite");
	study_ok("run A --visit second " HEADLESS);
	assert_contains(query("dry-runs/A/visit-3-attempt-2", given), "222100\n110211\n");
	assert_contains(query("dry-runs/A/visit-3-attempt-2", "SELECT text FROM events"),
			"cannot be read");
	run_next("B", 2);
	ck_assert_str_eq(query("dry-runs/B/visit-2-attempt-1", given), "");
}

START_TEST(in_the_shipped_trial_felt_starts_from_what_it_learned_and_verifies_alone)
{
	run_ok(format("spiderlab init s --protocol %s", source_path("protocols/trial.cfg")));
	run_ok("sed -i 's/^conditions = .*/conditions = [\"felt\", \"fixed\"];/' s/protocol.cfg");
	const char *id = "";

	for (int i = 0; strcmp(query("ledger", "SELECT count(*) FROM attempts WHERE arm = 'felt'"),
			       "0\n") == 0;
	     i++)
		study_ok(format("run %s --visit exposure1 " HEADLESS, id = format("A%d", i)));
	run_next(id, 1);
	const char *first = format("dry-runs/%s/visit-2-attempt-1", id);
	const char *learned = query(first, "SELECT text FROM events WHERE event = 'learned'");

	ck_assert_str_ne(learned, "");
	ck_assert_str_eq(query(format("dry-runs/%s/visit-3-attempt-1", id),
			       "SELECT text FROM events WHERE which = 'earlier'"),
			 learned);
	run_ok(format("rm s/%s.sqlite", first));
	assert_contains(study_ok(format("replay %s --verify", id)), "decisions follow");
}

START_TEST(a_follow_up_can_be_added_to_a_study_that_has_begun)
{
	const char *phases =
		"phases = ({ scene = \"relax\"; duration_s = 3; baseline = true; },"
		"  { scene = \"spider\"; targets = ({ level = 3; duration_s = 4; }); });";
	const char *head = "name = \"p\"; step_s = 1; window_s = 1; conditions = [\"rl\"];";

	write_file("p.cfg", format("%s %s", head, phases));
	run_ok("spiderlab init s --protocol p.cfg");
	study_ok("screen A --total 40");
	folder_real_session("A");
	query("ledger", "UPDATE attempts SET opened_at = 0");
	write_file("s/protocol.cfg",
		   format("%s visits = ({ name = \"session\"; day = 0; %s },"
			  "  { name = \"later\"; day = 2; questionnaires = [\"fsq\"]; });",
			  head, phases));
	assert_contains(study_ok("status"), "Due:         A later");
}

START_TEST(status_says_who_is_due_and_who_did_not_come)
{
	make_trial();
	enrol_with_intake("A", 1);
	enrol_with_intake("B", 7);
	enrol_with_intake("C", 14);
	assert_contains(study_ok("status"), "Due:         B first\nOverdue:     C first\n");
	run_fails(in_study("miss C"), 2, "say why");
	assert_contains(study_ok("miss c --reason 'a cold'"),
			"C is recorded as having missed first");
	study_ok("dropout B --reason 'moved away'");
	assert_contains(
		study_ok("status"),
		"Due:         C second\nOverdue:     nobody\nDropped out: B (moved away)\nMissed:      C first (a cold)\n");
	assert_contains(study_ok("status --json"), "\"reason\": \"a cold\"");
	ck_assert_int_eq(folder_count("dropped_out"), 1);
	ck_assert_int_eq(folder_count("due"), 1);
	study_ok("miss C --undo");
	study_ok("dropout B --undo");
	run_fails(in_study("dropout B --undo"), 2, "not recorded as having dropped out");
	assert_contains(study_ok("status"), "Due:         B first\nOverdue:     C first\n");
	run_fails(in_study("run A " HEADLESS), 2, "A is an enrolled participant");
}

START_TEST(renaming_repair_and_withdrawal_follow_the_visits)
{
	make_trial();
	run_next("Ann1", 2);
	study_ok("miss Ann1 --reason toothache");
	run_next("Ann1", 1);
	run_next("B", 3);
	study_ok("dropout B --reason bored");
	study_ok("rename Ann1 A7");
	const char *status = study_ok("status --arms --json");

	assert_contains(study_ok("status"), "Missed:      A7 second (toothache)");
	run_ok("rm s/ledger.sqlite");
	study_ok("repair");
	ck_assert_str_eq(study_ok("status --arms --json"), status);

	run_ok("cp -r s kept");
	run_ok("rm s/ledger.sqlite s/.ledger-spare");
	assert_contains(study_ok("repair"), "Missed visits and dropouts are lost");
	study_ok("miss A7 --visit second --reason toothache");
	study_ok("dropout B --reason bored");
	ck_assert_str_eq(run_ok("sh -c 'spiderlab status --arms --study s | sort'"),
			 run_ok("sh -c 'spiderlab status --arms --study kept | sort'"));
	study_ok("withdraw A7 --yes");
	ck_assert_str_eq(run("grep -rlaE 'toothache' s").out, "");
	ck_assert_int_ne(run("test -e s/dry-runs/A7").status, 0);
}

START_TEST(a_visit_that_people_have_had_cannot_be_moved)
{
	make_trial();
	enrol_with_intake("A", 7);
	run_ok("sed -i 's/\"second\"/\"later\"/; s/\"intake\"/\"baseline\"/' s/protocol.cfg");
	assert_contains(study_ok("status"), "Due:         A first");
	run_ok("sed -i 's/{ name = \"baseline\"/{ name = \"phone\"; day = 0; questionnaires = [\"fsq\"]; }, { name = \"intake\"/' s/protocol.cfg");
	run_fails(in_study("status"), 2, "has moved or removed visit 1");
}

static void answer_fsq(struct tmux tmux, const char *digits)
{
	answer(tmux, "Hand the keyboard", "o");
	tmux_wait_for(tmux, "You and spiders");
	tmux_type(tmux, digits);
}

START_TEST(forms_need_no_devices_and_go_on_in_the_same_attempt)
{
	make_trial();
	study_ok("screen A --total 40");
	struct tmux tmux =
		tmux_open(80, 24,
			  format("sh -c 'for i in 1 2 3 4; do %s; echo status $?; read -r x; done'",
				 in_study("run A")));

	answer(tmux, "informed consent", "n");
	answer(tmux, "nothing was opened", "Enter");
	ck_assert_int_ne(run("test -e s/sessions/A").status, 0);
	answer(tmux, "informed consent", "C-y");
	answer(tmux, "Hand the keyboard", "Escape");
	answer(tmux, "still to come", "Enter");
	ck_assert_int_eq(folder_count("run"), 0);

	answer(tmux, "informed consent", "C-y");
	answer_fsq(tmux, "333333333");
	answer(tmux, "You and spiders", "C-x C-y");
	answer(tmux, "Not finished", "Enter");
	run_fails(in_study("miss A --reason ill"), 2, "cannot be passed over");
	answer(tmux, "the answers so far are saved", "Enter");
	answer_fsq(tmux, "111111111");
	answer(tmux, "Thank you", "C-x");
	answer(tmux, "Forms for staff", "Escape");
	answer(tmux, "total 36", "Enter");
	tmux_wait_for(tmux, "status 0");
	tmux_close(tmux);
	assert_contains(study_ok("status"),
			"A has unanswered forms for staff (attempt 2 at intake)");
	ck_assert_str_eq(query("sessions/A/attempt-2", "SELECT outcome FROM progress"),
			 "complete\n");
	study_ok("export --format csv --out csv");
	ck_assert_str_eq(run_ok("grep -c '^A,2,0.*,check,consent,' csv/events.csv"), "1\n");
}

static bool session_is(const char *words)
{
	return strstr(run(in_study("ctl status --json")).out, words);
}

START_TEST(an_assessor_is_told_which_visit_a_form_is_of)
{
	make_trial();
	run_next("A", 2);
	struct tmux tmux = tmux_open(80, 24, in_study("ask A --form bat"));

	answer(tmux, "▶ intake", "Enter");
	answer(tmux, "A, intake", "c");
	tmux_wait_for(tmux, "A, intake · Behavioural");
	tmux_close(tmux);
}

START_TEST(an_assistant_and_a_blind_assessor_share_the_home_screen)
{
	struct process amplifier = process_start("spiderlab emulate --seed 1");
	struct process host = process_start("spiderlab host --listen 127.0.0.1:0");

	make_trial();
	run_ok(format(
		"sed -i 's|^sensor = \"\"|sensor = \"lines:%s\"|; s|^host = \"\"|host = \"%s\"|' s/study.cfg",
		process_first_line(amplifier), strrchr(process_first_line(host), ' ') + 1));
	enrol_with_intake("A", 21);
	enrol_with_intake("B", 0);
	struct tmux tmux = tmux_open(80, 24, "env -u TMUX spiderlab --study s");

	answer(tmux, "Overdue  1: A first", "Tab");
	answer(tmux, "A is overdue for first", "r");
	answer(tmux, "This draws their arm", "C-y");
	answer(tmux, "Override", "c");
	wait_until(session_is("\"check_signal\": \"passed\"") &&
		   session_is("\"check_host\": \"passed\""));
	tmux_press(tmux, "o");
	answer(tmux, "Reason", "t e s t C-y");
	answer(tmux, "Summary of A, attempt 1 at first", "End");
	assert_no_arm(tmux_wait_for(tmux, "Block 1"));
	tmux_press(tmux, "Enter");
	answer(tmux, "Forms for staff", "Enter");
	answer(tmux, "Is there an adverse event", "1");
	answer(tmux, "What happened?", "C-x");
	answer(tmux, "A has forms for staff", "r");
	answer(tmux, "A has had an adverse event", "n");

	answer(tmux, HOME_KEYS, "p");
	answer(tmux, "replay", "Down Enter");
	answer(tmux, "The replay shows their arm", "n");
	answer(tmux, HOME_KEYS, "v");
	answer(tmux, "▶ second", "Enter");
	answer(tmux, "Record it as missed", "Down Enter");
	answer(tmux, "Why did A miss second?", "i l l Enter");
	assert_no_arm(tmux_wait_for(tmux, "Due      1: A post"));

	tmux_press(tmux, "b");
	answer(tmux, "▶ post: begin it now", "Enter");
	answer(tmux, "Open post for A?", "C-y");
	assert_no_arm(tmux_wait_for(tmux, "Behavioural approach test"));
	tmux_press(tmux, "Enter");
	answer(tmux, "Which was the last", "4 Enter");
	answer(tmux, "How close", "C-x");
	tmux_wait_for(tmux, "A has forms to finish");

	tmux_press(tmux, "x");
	answer(tmux, "Is there an adverse event", "1");
	answer(tmux, "What happened?", "C-x");
	assert_no_arm(tmux_wait_for(tmux, "! adverse"));
	tmux_press(tmux, "g");
	answer(tmux, "Show the arms?", "C-y");
	const char *arm = query("sessions/A/visit-2-attempt-1", "SELECT arm FROM identity");

	tmux_wait_for(tmux, format("1 with %.*s", (int)strlen(arm) - 1, arm));
	tmux_close(tmux);
	process_kill(amplifier, SIGTERM);
	process_kill(host, SIGTERM);
}

START_TEST(simulate_study_makes_a_whole_trial_with_its_mishaps)
{
	make_trial();
	json_t *tally = run_json(in_study("simulate study --participants 12 --seed 2 --json"));
	int missed = 0, dropouts = 0, sessions = 0;

	json_unpack(tally, "{si si si}", "missed_visits", &missed, "dropouts", &dropouts,
		    "sessions", &sessions);
	json_decref(tally);
	ck_assert(missed > 0 && dropouts > 0 && sessions > 12);
	ck_assert_str_eq(run_ok(format("sh -c '%s | grep -cE \" (finished|dropped out)\"'",
				       in_study("status"))),
			 "13\n");
	ck_assert_str_eq(query("ledger", "SELECT count(*) FROM absences"),
			 format("%d\n", missed + dropouts));
	ck_assert_str_eq(
		query("ledger",
		      "SELECT count(DISTINCT arm), count(DISTINCT participant || arm) - count(DISTINCT participant) FROM attempts WHERE arm <> ''"),
		"3|0\n");
	ck_assert_str_eq(
		query("ledger",
		      "SELECT count(*) FROM attempts WHERE opened_at > unixepoch() OR (visit = 1 AND opened_at > unixepoch() - 21 * 86400)"),
		"0\n");
}

TEST_SUITE("trial", in_the_shipped_trial_felt_starts_from_what_it_learned_and_verifies_alone,
	   a_follow_up_can_be_added_to_a_study_that_has_begun,
	   a_visit_that_people_have_had_cannot_be_moved,
	   run_opens_each_visit_in_turn_and_only_asking_shows_the_arm,
	   a_one_visit_study_says_nothing_of_visits_or_arms,
	   bars_and_what_was_learned_carry_over_from_every_earlier_session,
	   status_says_who_is_due_and_who_did_not_come,
	   renaming_repair_and_withdrawal_follow_the_visits,
	   forms_need_no_devices_and_go_on_in_the_same_attempt,
	   an_assessor_is_told_which_visit_a_form_is_of,
	   an_assistant_and_a_blind_assessor_share_the_home_screen,
	   simulate_study_makes_a_whole_trial_with_its_mishaps)
