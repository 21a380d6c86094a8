/* `power --simulate`: whole studies in memory. */
#include "tests/support/process.h"

#include <sched.h>
#include <string.h>

#define SIMULATE "spiderlab power --simulate "
#define SHIPPED(name) format("--protocol %s", source_path("protocols/" name ".cfg"))
#define RELAX "{ scene = \"relax\"; duration_s = 30; }"
#define BLOCK "{ scene = \"spider\"; targets = ( { level = 7; duration_s = 100; } ); }"
#define TWO_BLOCKS "phases = ( " RELAX ", " BLOCK ", " RELAX ", " BLOCK " );\n"

static const char *protocol(const char *text)
{
	write_file("own.cfg", text);
	return "--protocol own.cfg";
}

/* An agent that climbs, against the mildest spider throughout. */
static const char *unequal_agents(const char *prediction)
{
	const char *design = protocol(format(
		"conditions = [\"staircase\", \"fixed\"]; fixed = [0, 0, 0, 0, 0, 0];\n" TWO_BLOCKS
		"analysis = { measure = \"scl_us\"; predict = \"%s\"; };",
		prediction));

	return format("%s --profile responsive", design);
}

struct outcome {
	double power, tested, stopped;
	int untestable;
};

static struct outcome simulate(const char *design, const char *options)
{
	json_t *document = run_json(format(SIMULATE "--json %s %s", design, options));
	struct outcome outcome;

	ck_assert_int_eq(json_unpack(document, "{sF sF sF si}", "power", &outcome.power,
				     "mean_tested", &outcome.tested, "mean_stopped",
				     &outcome.stopped, "untestable", &outcome.untestable),
			 0);
	json_decref(document);
	return outcome;
}

START_TEST(finds_a_difference_in_the_predicted_direction_only)
{
	ck_assert_double_ge(simulate(unequal_agents("higher"), "--studies 20").power, 0.9);

	const char *text =
		run_ok(format(SIMULATE "--studies 20 %s | tr '\\n' ' '", unequal_agents("lower")));

	assert_contains(text, "at the 0.05 level in 0.0 %");
	assert_contains(text, "Fixed had the lowest mean in 100.0 %");
	assert_contains(text, "The protocol predicts the opposite");
}
END_TEST

/* Each band is three standard errors either side of a level of 0.25. */
START_TEST(finds_none_when_there_is_none)
{
	const char *options = "--no-effect --alpha 0.25 --participants 8 --studies 200";

	ck_assert_double_eq_tol(simulate(unequal_agents("higher"), options).power, 0.25, 0.092);
	ck_assert_double_eq_tol(simulate(SHIPPED("felt"), options).power, 0.25, 0.092);

	struct outcome trial =
		simulate(SHIPPED("trial"),
			 "--no-effect --alpha 0.25 --participants 30 --studies 200 --dropout 0.2");

	ck_assert_double_eq_tol(trial.power, 0.25, 0.092);
	ck_assert_double_eq_tol(trial.tested, 24, 0.5);
}
END_TEST

START_TEST(a_seed_gives_the_same_on_one_core)
{
	const char *command =
		format(SIMULATE "--json --studies 12 --participants 8 %s", SHIPPED("compare"));
	const char *on_all = run_ok(command);

	ck_assert_str_eq(run_ok(format("taskset -c %d %s", sched_getcpu(), command)), on_all);
	ck_assert_str_ne(strstr(run_ok(format("%s --seed 2 | grep -v seed", command)), "power"),
			 strstr(run_ok(format("%s | grep -v seed", command)), "power"));
}
END_TEST

START_TEST(stops_and_non_responders_count_as_in_a_real_study)
{
	ck_assert_double_ge(simulate("", "--studies 2 --profile panic").stopped, 20);

	struct outcome flat = simulate("", "--studies 2 --participants 4 --profile non-responder");

	ck_assert_double_lt(flat.tested, 2);
	ck_assert_int_gt(flat.untestable, 0);
}
END_TEST

START_TEST(runs_a_trials_visits_for_a_measure_of_its_sessions)
{
	run_ok(format(
		"sed 's/\"fsq_total\"; visit = \"post\"/\"suds_mse_per_second\"/' %s >own.cfg",
		source_path("protocols/trial.cfg")));

	struct outcome outcome = simulate("--protocol own.cfg", "--studies 2 --participants 12");

	ck_assert_double_ge(outcome.tested, 9);
	ck_assert_int_eq(outcome.untestable, 0);
}
END_TEST

START_TEST(runs_a_labs_program_or_says_why_not)
{
	const char *design =
		protocol("programs = ( { name = \"ours\"; command = \"sh agent.sh\"; } );\n"
			 "conditions = [\"ours\", \"rl\"];\n" TWO_BLOCKS
			 "analysis = { measure = \"scl_us\"; };");

	write_file("agent.sh", format("exec python3 %s", source_path("share/examples/agent.py")));
	ck_assert_double_ge(simulate(design, "--studies 4 --participants 4").tested, 3);
	write_file("agent.sh", "exit 1");
	run_fails(format(SIMULATE "%s", design), EXIT_FAILED, "The lab's program");
}
END_TEST

START_TEST(draws_the_curve_and_says_what_it_cannot_tell)
{
	const char *command = format(SIMULATE "--studies 10 %s", unequal_agents("higher"));
	struct result plain = run(format("env LC_ALL=C %s", command));

	assert_contains(plain.err, "simulated 5 of 10 studies");
	assert_contains(plain.out, "100 % +");
	assert_contains(plain.out, "The smallest size tried");
	assert_contains(plain.out, "Simulated people say nothing of treatment effects.");
	for (const char *at = plain.out; *at; at += strcspn(at, "\n") + 1)
		ck_assert_uint_lt(strcspn(at, "\n"), 80);
	assert_contains(run_ok(format("env LC_ALL=C.UTF-8 %s", command)), "⠒⠒⠒");
}
END_TEST

START_TEST(refuses_what_simulated_people_cannot_show)
{
	run_fails(format(SIMULATE "%s", SHIPPED("trial")), EXIT_BAD_INPUT,
		  "say nothing of how a treatment changes a score; give --effect");
	run_fails(format(SIMULATE "%s", SHIPPED("verification")), EXIT_BAD_INPUT,
		  "not between methods");
	run_fails(format(SIMULATE "%s",
			 protocol(TWO_BLOCKS "analysis = { measure = \"rmssd_ms\"; };")),
		  EXIT_BAD_INPUT, "but not rmssd_ms");
	run_fails(SIMULATE "--profile lifelik", EXIT_BAD_INPUT, "did you mean \"lifelike\"");
}
END_TEST

TEST_SUITE("power curve", finds_a_difference_in_the_predicted_direction_only,
	   finds_none_when_there_is_none, a_seed_gives_the_same_on_one_core,
	   stops_and_non_responders_count_as_in_a_real_study,
	   runs_a_trials_visits_for_a_measure_of_its_sessions, runs_a_labs_program_or_says_why_not,
	   draws_the_curve_and_says_what_it_cannot_tell, refuses_what_simulated_people_cannot_show)
