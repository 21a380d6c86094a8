/* A new assistant at an 80x24 terminal, with an emulated amplifier and the stand-in VR app. */
#include "tests/support/tmux.h"

#include <signal.h>

#define HOME_KEYS "d Devices"
#define PROTOCOL                                                                        \
	"name = \"brief\"; step_s = 1; window_s = 1; conditions = [\"rl\", \"rules\"];" \
	"phases = ({ scene = \"relax\"; duration_s = 3; baseline = true; },"            \
	"  { scene = \"spider\"; targets = ({ level = 3; duration_s = 4; }); },"        \
	"  { scene = \"spider\"; targets = ({ level = 7; duration_s = 1; }); });"       \
	"questionnaires = [\"fsq\"];"

static void answer(struct tmux tmux, const char *shown, const char *keys)
{
	tmux_wait_for(tmux, shown);
	tmux_press(tmux, keys);
}

static void fill_in(struct tmux tmux, const char *shown, const char *text)
{
	answer(tmux, shown, "C-u");
	tmux_type(tmux, text);
	tmux_press(tmux, "Enter");
}

/* Only the published wording can decide a screening. */
static void install_fsq_wording(void)
{
	write_file("fsq.txt", format("Language: en\nInstructions: Agree?\nAnswers: no | yes\n%s",
				     run_ok("seq -f 'Sentence %g' 18")));
	run_ok("spiderlab wording install fsq.txt --for fsq");
}

static void answer_fsq(struct tmux tmux, const char *digits)
{
	answer(tmux, "Hand the keyboard", "Enter");
	tmux_wait_for(tmux, "You and spiders");
	tmux_type(tmux, digits);
	answer(tmux, "Thank you", "C-x");
}

static void enrol(struct tmux tmux, const char *id, const char *digits, const char *verdict)
{
	answer(tmux, HOME_KEYS, "n");
	answer(tmux, "New participant", "Enter");
	answer(tmux, format("Screen %s", id), "Enter");
	answer_fsq(tmux, digits);
	answer(tmux, format("%s is %s: FSQ", id, verdict), "Enter");
}

static void choose_devices(struct tmux tmux, const char *amplifier, const char *host)
{
	answer(tmux, "Choose the sensor", "Enter");
	answer(tmux, "Which amplifier", "Down Down Down Enter");
	answer(tmux, "Where is it plugged in", "End Enter");
	fill_in(tmux, "Its path", amplifier);
	answer(tmux, "▶ Test the sensor", "Enter");
	answer(tmux, "good signal", "q");
	answer(tmux, "▶ Choose the VR app", "Enter");
	fill_in(tmux, "Its address and port", host);
	answer(tmux, "▶ Test the VR app", "End Enter");
}

static bool session_is(const char *words)
{
	return strstr(run("spiderlab ctl status --json --study study").out, words);
}

static void start_session(struct tmux tmux)
{
	answer(tmux, "Press c once P0", "c");
	wait_until(session_is("\"check_signal\": \"passed\"") &&
		   session_is("\"check_host\": \"passed\""));
	tmux_press(tmux, "o");
	answer(tmux, "Reason", "t e s t C-y");
}

static void run_and_stop_midway(struct tmux tmux)
{
	start_session(tmux);
	wait_until(session_is("\"exposing\": true"));
	tmux_press(tmux, "C-c");
	answer(tmux, "Resume", "e");
	answer(tmux, "End the session?", "C-y");
	answer(tmux, "Enter Begin", "s");
	answer(tmux, "without the questionnaires", "C-y");
	assert_contains(tmux_wait_for(tmux, "Ended early"), "1 form not finished");
	tmux_press(tmux, "End");
	answer(tmux, "not reached", "Enter");
}

static void run_to_the_end(struct tmux tmux)
{
	start_session(tmux);
	answer(tmux, "Enter Begin", "Enter");
	answer_fsq(tmux, "222222222222222222");
	answer(tmux, "never touched", "End");
	answer(tmux, "total 36", "Enter");
}

static const char *order_of(const json_t *status, size_t row)
{
	return json_string_value(json_object_get(
		json_array_get(json_object_get(status, "participants"), row), "order"));
}

START_TEST(one_is_excluded_one_stops_and_one_replaces_them)
{
	install_fsq_wording();
	struct process amplifier = process_start("spiderlab emulate --seed 1");
	struct process host = process_start("spiderlab host --listen 127.0.0.1:0");
	const char *address = strrchr(process_first_line(host), ' ') + 1;
	/* Under a tmux with no client, a real session counts as unwatched. */
	struct tmux tmux = tmux_open(80, 24, "env -u TMUX spiderlab");

	write_file("brief.cfg", PROTOCOL);
	answer(tmux, "Make a new study", "Down Enter");
	answer(tmux, "A new or empty folder", "Enter");
	answer(tmux, "A protocol file of your own", "End Enter");
	fill_in(tmux, "The path of the file", "brief.cfg");
	enrol(tmux, "P01", "777777777777777777", "excluded");
	answer(tmux, HOME_KEYS, "r");
	answer(tmux, "only with an override", "n");

	enrol(tmux, "P02", "121212121212121212", "eligible");
	answer(tmux, HOME_KEYS, "r");
	answer(tmux, "Run P02?", "C-y");
	choose_devices(tmux, process_first_line(amplifier), address);
	run_and_stop_midway(tmux);
	answer(tmux, "P02 has forms to finish", "f");
	answer_fsq(tmux, "111111111111111111");
	answer(tmux, "none missing", "Enter");
	tmux_wait_for(tmux, "P02 did not finish");

	enrol(tmux, "P03", "111111111111111111", "eligible");
	answer(tmux, "P03 is ready", "Enter");
	answer(tmux, "▶ Run a session", "Enter");
	answer(tmux, "Run P03?", "C-y");
	run_to_the_end(tmux);
	assert_contains(tmux_wait_for(tmux, "ended early, replaced"),
			"3 screened, 1 excluded, 2 run, 1 unfinished, 1 done");
	json_t *status = run_json("spiderlab status --json --study study");

	ck_assert_str_eq(order_of(status, 2), order_of(status, 1));
	json_decref(status);
	assert_contains(read_file("study/study.cfg"),
			format("host = \"%s\"; # the VR app", address));

	answer(tmux, HOME_KEYS, "e");
	answer(tmux, "CSV tables", "Enter");
	answer(tmux, "Written", "Enter");
	assert_contains(read_file("study/exports/csv/steps.csv"), "\nP02,1,");
	answer(tmux, HOME_KEYS, "w");
	fill_in(tmux, "Withdraw P03?", "P03");
	answer(tmux, "cannot be undone.", "C-y");
	answer(tmux, "P03 is withdrawn, and", "Enter");
	answer(tmux, "1 withdrawn", "n");
	answer(tmux, "P04", "Escape");
	answer(tmux, HOME_KEYS, "q");
	tmux_wait_for(tmux, "[exit 0]");
	ck_assert_str_eq(run("grep -rlaw P03 study").out, "");
	tmux_close(tmux);
	process_kill(amplifier, SIGTERM);
	process_kill(host, SIGTERM);
}

START_TEST(typing_replaces_a_suggestion_and_the_heart_is_chosen_and_tested)
{
	run_ok("spiderlab init study");
	run_ok("sed -i 's/^sensor = \"\"/sensor = \"sim\"/' study/study.cfg");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, HOME_KEYS, "n");
	answer(tmux, "New participant", "P 0 1 Enter");
	answer(tmux, "Screen P01 ", "Escape");
	answer(tmux, "P01  unscreened", "d");
	answer(tmux, "Add the heart", "Down Down Enter");
	answer(tmux, "another channel", "Down Enter");
	answer(tmux, "Heart:  same", "Enter");
	tmux_wait_for(tmux, "ECG");
	tmux_close(tmux);
}

static void make_study(void)
{
	run_ok(format("spiderlab init study --protocol %s",
		      source_path("tests/fixtures/short.cfg")));
}

START_TEST(ctrl_c_on_the_home_screen_stops_a_session_that_was_left_running)
{
	run_ok("spiderlab init study");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, "Nobody is enrolled", "t");
	answer(tmux, "With a simulated participant", "Enter");
	tmux_wait_for(tmux, "Enter Start");
	wait_until(run("spiderlab ctl start --study study").status == 0);
	answer(tmux, "Pause", "q");
	answer(tmux, "Leave the session running?", "C-y");
	tmux_wait_for(tmux, "practice is in session");
	json_t *status = run_json("spiderlab ctl status --json --study study");
	pid_t engine = (pid_t)json_integer_value(json_object_get(status, "pid"));

	json_decref(status);
	ck_assert_int_gt(engine, 1);
	kill(engine, SIGSTOP);
	tmux_press(tmux, "C-c");
	assert_contains(tmux_wait_for(tmux, "The stop is not confirmed"), "take the headset");
	kill(engine, SIGCONT);
	wait_until(session_is("\"stopped\""));
	tmux_press(tmux, "Enter C-c");
	wait_until(session_is("\"stopped\""));
	answer(tmux, "Resume", "e");
	answer(tmux, "End the session?", "C-y");
	answer(tmux, "Enter Begin", "s");
	answer(tmux, "without the questionnaires", "C-y");
	answer(tmux, "Summary of practice", "Enter");
	assert_contains(tmux_wait_for(tmux, "dry run: ended early"), "0 run");
	tmux_close(tmux);
}

START_TEST(a_past_session_is_summed_up_and_replayed_in_plain_ascii_and_blind)
{
	make_study();
	run_ok("sed -i 's/blind = false/blind = true/' study/study.cfg");
	run_ok("spiderlab run A --study study --sensor sim --headless --speed max");
	struct tmux tmux = tmux_open(80, 24, "env LC_ALL=C spiderlab");

	answer(tmux, "Open the study in study/", "Enter");
	ck_assert_ptr_null(strstr(tmux_wait_for(tmux, "> A "), "rules"));
	tmux_press(tmux, "p");
	answer(tmux, "Dry run 1, complete: summary", "Enter");
	const char *summary = tmux_wait_for(tmux, "Block 2     0:08 of 0:08");

	tmux_press(tmux, "End");
	summary = format("%s%s", summary, tmux_wait_for(tmux, "; block 2: total "));
	ck_assert_ptr_null(strstr(summary, "rules"));
	ck_assert_ptr_null(strstr(summary, "target"));
	tmux_press(tmux, "Enter");
	answer(tmux, HOME_KEYS, "p");
	answer(tmux, "complete: replay", "Down Enter");
	answer(tmux, "REPLAY", "q");
	tmux_wait_for(tmux, HOME_KEYS);
	tmux_close(tmux);
}

/* The address is only saved and shown; nothing is sent to it. */
START_TEST(a_host_on_another_computer_shows_the_token)
{
	make_study();
	run_ok("sed -i 's/^token = .*/token = \"open-sesame\";/' study/study.cfg");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, HOME_KEYS, "d");
	ck_assert_ptr_null(strstr(tmux_wait_for(tmux, "Choose the VR app"), "open-sesame"));
	tmux_press(tmux, "Down Down Enter");
	fill_in(tmux, "Its address and port", "192.0.2.1:7486");
	tmux_wait_for(tmux, "open-sesame");
	tmux_close(tmux);
}

START_TEST(text_on_the_home_screen_confirms_nothing)
{
	make_study();
	run_ok("spiderlab screen A --total 120 --study study");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	tmux_wait_for(tmux, HOME_KEYS);
	tmux_type(
		tmux,
		"wA\rq, in a paste that the terminal does not mark\033\033[200~wA\rq\033[201~ryY\r");
	answer(tmux, "Run A all the same?", "Escape");
	answer(tmux, HOME_KEYS, "q");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	assert_contains(run_ok("spiderlab status --study study"), "1 excluded, 0 run");
}

START_TEST(a_screening_resumes_and_an_unfinished_second_one_changes_nothing)
{
	install_fsq_wording();
	make_study();
	struct tmux tmux = tmux_open(80, 24, "spiderlab screen A --study study");

	answer(tmux, "Hand the keyboard", "Enter");
	answer(tmux, "You and spiders", "7 7 7 7 7 7 7 7 7 C-x C-y");

	tmux_wait_for(tmux, "[exit 3]");
	tmux_close(tmux);

	tmux = tmux_open(80, 24, "spiderlab screen A --study study");
	answer_fsq(tmux, "111111111");
	tmux_wait_for(tmux, "A is excluded: FSQ total 72");
	tmux_close(tmux);

	tmux = tmux_open(80, 24, "spiderlab screen A --study study --replace");
	answer(tmux, "18 left", "Enter");
	answer(tmux, "You and spiders", "1 1 C-x C-y");
	assert_contains(tmux_wait_for(tmux, "[exit 3]"), "the earlier one stands");
	tmux_close(tmux);
	assert_contains(
		run_ok("spiderlab screen A --study study --answers 7,7,7,7,7,7,7,7,7,1,1,1,1,1,1,1,1,1"),
		"total 72");
}

START_TEST(an_imported_person_is_asked_for_a_stratum_and_the_screen_follows_a_resize)
{
	make_study();
	run_ok("sed -i 's/^strata = .*/strata = [\"younger\", \"older\"];/' study/study.cfg");
	write_file("sheet.csv", format("participant%s\nA,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1\n",
				       run_ok("sh -c 'printf ,fsq_%s $(seq 18)'")));
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, HOME_KEYS, "i");
	fill_in(tmux, "The path of a CSV", "sheet.csv");
	answer(tmux, "1 eligible, 0 excluded", "C-y");
	answer(tmux, HOME_KEYS, "r");
	answer(tmux, "Run A?", "C-y");
	answer(tmux, "Which group", "Down Enter");
	answer(tmux, "Choose the sensor", "Escape");
	tmux_wait_for(tmux, "A   older    eligible");
	tmux_resize(tmux, 20, 5);
	tmux_wait_for(tmux, "too small");
	tmux_resize(tmux, 140, 40);
	tmux_wait_for(tmux, "; older: 0 with rl then rules");
	tmux_close(tmux);
}

START_TEST(a_mistyped_id_is_renamed_or_removed_and_unblinding_is_asked_for)
{
	make_study();
	run_ok("spiderlab screen P0O1 --total 20 --study study");
	run_ok("sed -i 's/blind = false/blind = true/' study/study.cfg");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, "P0O1", "m");
	answer(tmux, "Was this id mistyped?", "Enter");
	fill_in(tmux, "The right id", "P001");
	answer(tmux, "Rename P0O1 to P001?", "C-y");
	answer(tmux, "P001  eligible", "e");
	answer(tmux, "CSV tables", "Enter");
	answer(tmux, "Unblind?", "Escape");
	tmux_wait_until_gone(tmux, "Unblind?");
	ck_assert_int_ne(run("test -e study/exports/csv").status, 0);
	answer(tmux, HOME_KEYS, "e");
	answer(tmux, "CSV tables", "Enter");
	answer(tmux, "Unblind?", "C-y");
	answer(tmux, "Written", "Enter");
	assert_contains(run_ok("spiderlab status --study study"), "Unblinded:");
	answer(tmux, HOME_KEYS, "m");
	answer(tmux, "Was this id mistyped?", "Down Enter");
	fill_in(tmux, "Remove P001?", "P001");
	answer(tmux, "cannot be undone.", "C-y");
	answer(tmux, "P001 is removed", "Enter");
	tmux_wait_for(tmux, "Nobody is enrolled");
	tmux_close(tmux);
}

START_TEST(an_export_names_the_damaged_recording_that_it_passed_over)
{
	make_study();
	run_ok("spiderlab simulate study --participants 2 --study study");
	run_ok("truncate -s 5000 study/dry-runs/sim01/attempt-1.sqlite");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, HOME_KEYS, "e");
	answer(tmux, "Dry runs as CSV", "Down Down Down Enter");
	answer(tmux, "Attempt 1 of sim01 is left out", "Enter");
	tmux_wait_until_gone(tmux, "is left out");
	answer(tmux, HOME_KEYS, "e");
	answer(tmux, "Dry runs as CSV", "End Enter");
	tmux_wait_for(tmux, "Attempt 1 of sim01 is left out");
	tmux_close(tmux);
}

START_TEST(someone_undecided_is_shown_with_their_total_and_a_dry_run_can_be_fast)
{
	run_ok("spiderlab init study");
	run_ok("spiderlab screen A --study study --answers 4,4,4,4,3,3,3,3,3,3,3,3,3,3,3,3,3,-");
	struct tmux tmux = tmux_open(80, 24, "spiderlab --study study");

	answer(tmux, "A is undecided: s says why", "r");
	answer(tmux, "A is undecided: FSQ total", "n t");
	answer(tmux, "ten times as fast", "Down Enter");
	answer(tmux, "DRY RUN ×10", "e C-y");
	tmux_wait_for(tmux, HOME_KEYS);
	tmux_close(tmux);
}

START_TEST(a_tilde_is_the_home_folder_only_of_the_account_that_it_names)
{
	make_study();
	struct tmux tmux = tmux_open(80, 24, "env HOME=/tmp spiderlab --study study");

	answer(tmux, HOME_KEYS, "i");
	fill_in(tmux, "The path of a CSV", "~/absent.csv");
	answer(tmux, " /tmp/absent.csv", "Enter");
	answer(tmux, HOME_KEYS, "i");
	fill_in(tmux, "The path of a CSV", "~root/absent.csv");
	tmux_wait_for(tmux, " /root/absent.csv");
	tmux_close(tmux);
}

TEST_SUITE("home", typing_replaces_a_suggestion_and_the_heart_is_chosen_and_tested,
	   an_export_names_the_damaged_recording_that_it_passed_over,
	   someone_undecided_is_shown_with_their_total_and_a_dry_run_can_be_fast,
	   a_tilde_is_the_home_folder_only_of_the_account_that_it_names,
	   a_mistyped_id_is_renamed_or_removed_and_unblinding_is_asked_for,
	   an_imported_person_is_asked_for_a_stratum_and_the_screen_follows_a_resize,
	   one_is_excluded_one_stops_and_one_replaces_them,
	   ctrl_c_on_the_home_screen_stops_a_session_that_was_left_running,
	   a_past_session_is_summed_up_and_replayed_in_plain_ascii_and_blind,
	   a_host_on_another_computer_shows_the_token, text_on_the_home_screen_confirms_nothing,
	   a_screening_resumes_and_an_unfinished_second_one_changes_nothing)
