/* What the operator is told of a session: on the summary screen, by `ask` and `status`, in a
 * report. */
#include "tests/support/forms.h"
#include "tests/support/lab.h"

#define ASK "spiderlab ask P01 --study study"
#define STATUS "spiderlab status --study study"
#define DRY_RUN "spiderlab run P01 --study study --dry-run --headless --speed max --seed 1 "
#define RELAX "{ scene = \"relax\"; duration_s = 20; baseline = true; }"
#define BLOCK "{ scene = \"spider\"; targets = ({ level = 7; duration_s = 100; }); }"

static void record_with_forms(const char *forms)
{
	forms_record_session(format("name = \"t\"; conditions = [\"rl\"]; questionnaires = [%s];"
				    "stop = { alarm_suds = 95; }; phases = (" RELAX "," BLOCK ");",
				    forms),
			     "rl", 2);
}

/* Keys in printed forms from their first item, and returns what `ask` prints afterwards. */
static const char *key_in(const char *keys)
{
	struct tmux tmux = tmux_open(80, 24, ASK " --paper");

	tmux_wait_for(tmux, "Paper entry");
	tmux_type(tmux, keys);
	const char *screen = tmux_wait_for(tmux, "[exit ");

	tmux_close(tmux);
	return screen;
}

static struct tmux open_summary(void)
{
	struct tmux tmux = tmux_open(80, 24, "sh -c 'cd study && exec spiderlab'");

	tmux_wait_for(tmux, "Participants");
	tmux_press(tmux, "p");
	tmux_wait_for(tmux, ": replay");
	tmux_press(tmux, "Enter");
	tmux_wait_for(tmux, "Summary of");
	return tmux;
}

/* All of it, on a terminal that is tall enough. */
static const char *read_summary(void)
{
	struct tmux tmux = open_summary();

	tmux_resize(tmux, 80, 60);
	const char *screen = tmux_wait_for(tmux, "Block 1");

	tmux_close(tmux);
	return screen;
}

START_TEST(calm_answers_raise_no_concern)
{
	record_with_forms("\"ssq\", \"stai6\", \"fsq\"");
	const char *told = key_in("0100000000000000"
				  "321332"
				  "333333333333333337\r");

	assert_contains(told, "✓ Sickness  SSQ 3");
	assert_contains(told, "✓ Anxiety   STAI 36");
	assert_contains(told, "✓ Fear      FSQ 58");
	ck_assert(!strchr(told, '!') && !strchr(run_ok(STATUS), '!'));
}

START_TEST(the_worst_answers_are_flagged_everywhere)
{
	record_with_forms("\"ssq\", \"stai20\", \"fsq\"");
	run_ok("spiderlab screen P01 --total 20 --study study");
	ck_assert(!strchr(run_ok(STATUS), '!'));
	const char *told = key_in("3333333333333333"
				  "11441441411444114411"
				  "777777777777777777\r");
	const char *status = run_ok(STATUS), *summary = read_summary();

	run_ok("spiderlab report --study study --out report.html");
	const char *const places[] = { told, status, summary, read_file("report.html") };

	for (size_t i = 0; i < COUNT_OF(places); i++) {
		assert_contains(places[i], "! Sickness");
		assert_contains(places[i],
				"SSQ 236; severe: General discomfort and Fatigue and 14");
		assert_contains(places[i], "no driving");
		assert_contains(places[i], "STAI 80 afterwards");
		assert_contains(places[i], "FSQ 126, up from 20 at screening; the cut-off is 59");
	}
	assert_contains(status, "! sickness, anxiety, fear\n");
	ck_assert_str_eq(run_ok(STATUS), status);
	assert_contains(run_ok(STATUS " --json"), "\"anxiety\": \"STAI 80");

	struct tmux home = tmux_open(80, 24, "spiderlab --study study");

	ck_assert(!strstr(tmux_wait_for(home, "! sickness, anxiety, fear"), "Deviations"));
	tmux_close(home);
}

START_TEST(a_form_that_is_broken_off_counts_as_far_as_it_goes)
{
	record_with_forms("\"ssq\", \"stai6\", \"fsq\"");
	const char *told = key_in("0000003"
				  "\x18");

	assert_contains(told, "! Sickness  SSQ at least 11; severe: Sweating");
	assert_contains(told, "? Anxiety   STAI not answered");
	assert_contains(told, "[exit 3]");
}

START_TEST(declined_items_neither_hide_a_high_total_nor_earn_a_tick)
{
	record_with_forms("\"ssq\", \"stai6\", \"fsq\"");
	const char *told = key_in("00000xxxxxxxxxxx"
				  "14xx14"
				  "555555555xxxxxxxxx\r");

	assert_contains(told, "? Sickness  SSQ only partly answered");
	assert_contains(told, "! Anxiety   STAI about 80");
	assert_contains(told, "! Fear      FSQ about 90");
}

START_TEST(the_fsq_follows_screening_and_the_studys_present_cutoff_and_coding)
{
	record_with_forms("\"fsq\"");
	assert_contains(key_in("222222222222222222\r"), "✓ Fear      FSQ 36");
	ck_assert(!strchr(run_ok(STATUS), '!'));
	run_ok("spiderlab screen P01 --total 18 --study study");
	assert_contains(run_ok(STATUS), "FSQ 36, up from 18 at screening");
	run_ok("sed -i 's/\"1-7\";/\"0-6\";/' study/study.cfg");
	ck_assert(!strchr(run_ok(STATUS), '!'));
	run_ok("sed -i 's/exclude_from = 59/exclude_from = 18/' study/study.cfg");
	assert_contains(run_ok(STATUS), "FSQ 18; the cut-off is 18");
}

START_TEST(the_stai_inside_the_closing_form_counts)
{
	forms_record_session(NULL, "rules,rl", 5);
	struct tmux tmux = tmux_open(80, 24, ASK);

	forms_fill_in_default(tmux);
	assert_contains(tmux_wait_for(tmux, "[exit 0]"),
			"! Anxiety   STAI 63 (our own questions) during the session");
	tmux_close(tmux);
}

START_TEST(spoken_ratings_and_a_stop_are_flagged_but_practice_is_not)
{
	struct lab lab = lab_open("", "sim");

	fake_host_send(lab.host, "{\"type\":\"suds\",\"value\":100}\n");
	lab_wait_for_event("suds", "100");
	lab_expose(&lab);
	fake_host_send(lab.host, "{\"type\":\"stop\"}\n");
	wait_until(lab_is("state", "stopped"));
	lab_insist("suds 96");
	lab_insist("suds 30");
	lab_close(&lab);
	const char *status = run_ok(STATUS);

	assert_contains(status, "SUDs reached 96, down to 30");
	assert_contains(status, "1 stop by the participant.");
}

START_TEST(a_high_last_rating_without_a_rest_gets_no_tick)
{
	struct lab lab = lab_open("", "sim");

	lab_expose(&lab);
	lab_insist("suds 80");
	lab_close(&lab);
	assert_contains(run_ok(STATUS), "! Distress  SUDs were 80 at most, and 80 at the end");
}

START_TEST(panic_fits_the_first_screen_and_names_no_method_when_blind)
{
	write_file("p.cfg", "name = \"t\"; conditions = [\"staircase\"]; phases = (" RELAX "," BLOCK
			    "); questionnaires = [\"ssq\", \"stai6\", \"fsq\"];");
	run_ok("spiderlab init study --protocol p.cfg");
	run_ok("sed -i 's/blind = false/blind = true/' study/study.cfg");
	run(DRY_RUN "--sensor sim:panic");
	key_in("3333333333333333"
	       "144114"
	       "777777777777777777\r");
	struct tmux tmux = open_summary();
	const char *screen = tmux_wait_for(tmux, " below");

	assert_contains(screen, "Ended at the limit");
	assert_contains(screen, "! Distress    SUDs reached");
	assert_contains(screen, "Stay with them");
	assert_contains(screen, "! Stops       1 automatic stop");
	assert_contains(screen, "a follow-up call and support.");
	ck_assert(strstr(screen, "! Fear") < strstr(screen, "The data"));
	tmux_wait_for(tmux, "1 more marked ! below");
	tmux_press(tmux, "End");
	ck_assert(!strstr(tmux_wait_until_gone(tmux, "below"), "staircase"));
	tmux_press(tmux, "?");
	tmux_wait_for(tmux, "ssq total: Sickness");
	tmux_press(tmux, "q");
	tmux_wait_for(tmux, "Ended at the limit");
	tmux_press(tmux, "Enter");
	tmux_wait_for(tmux,
		      "! See to P01 after the dry run: distress, stops, sickness, anxiety, fear");
	tmux_close(tmux);
}

START_TEST(a_person_who_hardly_responds_gets_no_tick)
{
	run_ok("spiderlab init study");
	run_ok(DRY_RUN "--sensor sim:non-responder");
	const char *summary = read_summary();

	assert_contains(summary, "! Response");
	assert_contains(summary, "was out of their reach");
	assert_contains(summary, "lower the top of the scale");
}

START_TEST(a_labs_program_that_stops_answering_is_pointed_out)
{
	write_file(
		"p.cfg",
		format("name = \"t\"; conditions = [\"mine\"]; phases = (" RELAX "," BLOCK ");"
		       "programs = ({ name = \"mine\"; command = \"sed -u 4q | python3 %s\"; });",
		       source_path("share/examples/agent.py")));
	run_ok("spiderlab init study --protocol p.cfg");
	run(DRY_RUN "--sensor sim");
	assert_contains(read_summary(), "! Method");
}

START_TEST(a_protocol_without_suds_is_said_so_and_not_marked)
{
	write_file("p.cfg", "name = \"t\"; conditions = [\"rl\"]; phases = (" RELAX
			    ", { scene = \"spider\"; suds = false;"
			    "targets = ({ level = 3; duration_s = 100; }); });");
	run_ok("spiderlab init study --protocol p.cfg");
	run_ok(DRY_RUN "--sensor sim");
	assert_contains(read_summary(), "✓ SUDs        not collected");
}

START_TEST(a_target_that_is_a_rating_is_given_in_suds)
{
	write_file("p.cfg", "name = \"t\"; conditions = [\"titrate\"]; invite_s = 6;"
			    "phases = (" RELAX "," BLOCK ");");
	run_ok("spiderlab init study --protocol p.cfg");
	run_ok(DRY_RUN "--sensor sim");
	assert_contains(read_summary(), "target SUDs 70:");
}

START_TEST(the_times_that_a_safety_rule_overruled_the_agent_are_counted)
{
	write_file("p.cfg",
		   "name = \"t\"; conditions = [\"staircase\"]; stop = { alarm_suds = 10; };"
		   "phases = (" RELAX "," BLOCK ");");
	run_ok("spiderlab init study --protocol p.cfg");
	run_ok(DRY_RUN "--sensor sim");
	assert_contains(read_summary(), "overruled by a safety rule");
}

TEST_SUITE("summary", calm_answers_raise_no_concern, the_worst_answers_are_flagged_everywhere,
	   a_form_that_is_broken_off_counts_as_far_as_it_goes,
	   declined_items_neither_hide_a_high_total_nor_earn_a_tick,
	   the_fsq_follows_screening_and_the_studys_present_cutoff_and_coding,
	   the_stai_inside_the_closing_form_counts,
	   spoken_ratings_and_a_stop_are_flagged_but_practice_is_not,
	   a_high_last_rating_without_a_rest_gets_no_tick,
	   panic_fits_the_first_screen_and_names_no_method_when_blind,
	   a_person_who_hardly_responds_gets_no_tick,
	   a_protocol_without_suds_is_said_so_and_not_marked,
	   a_target_that_is_a_rating_is_given_in_suds,
	   the_times_that_a_safety_rule_overruled_the_agent_are_counted,
	   a_labs_program_that_stops_answering_is_pointed_out)
