#include "src/base/channel.h"
#include "src/base/memory.h"
#include "src/engine/simulation/cohort.h"
#include "ui/commands/progress_line.h"
#include "ui/commands/simulate.h"

#include <stdio.h>

#define DEFAULT_PARTICIPANTS 200
#define DEFAULT_PROFILE "lifelike"
#define MAX_PARTICIPANTS 1000000
#define MAX_STOPPED_PERCENT 5
#define LEAST_FEAR_FACTOR 0.1

struct results {
	struct cohort cohort;
	struct agent_list agents; /* indexes into `known` */
	struct condition known[MAX_AGENTS];
	struct cohort_result of[MAX_AGENTS];
};

static const struct condition *condition_of(const struct results *results, int agent)
{
	return &results->known[results->agents.indexes[agent]];
}

static const char *name_of(const struct results *results, int agent)
{
	return condition_of(results, agent)->name;
}

static bool tells_felt(const struct results *results)
{
	return !isnan(results->of[0].felt_error);
}

/* This is the error that ranks the agents. */
static double error_of(const struct results *results, int agent)
{
	return tells_felt(results) ? results->of[agent].felt_error : results->of[agent].mse_settled;
}

static struct test compare(const struct results *results, int agent, int other)
{
	return stats_paired_t(results->of[agent].errors, results->of[other].errors,
			      results->cohort.size, TAIL_BOTH);
}

/* No lab can use the oracle, so it is shown beside the others and does not compete. */
static bool competes(const struct results *results, int agent)
{
	return !condition_is_oracle(condition_of(results, agent));
}

static int lowest_error(const struct results *results)
{
	int lowest = 0;

	for (int agent = 1; agent < results->agents.count; agent++)
		if (competes(results, agent) &&
		    (!competes(results, lowest) ||
		     error_of(results, agent) < error_of(results, lowest)))
			lowest = agent;
	return lowest;
}

static bool leads_without_stops(const struct results *results, int agent, int other)
{
	const struct cohort_result *own = &results->of[agent];
	double lead = 0;

	for (int i = 0; i < results->cohort.size; i++) {
		double difference = results->of[other].errors[i] - own->errors[i];

		if (!own->stopped[i] && !isnan(difference))
			lead += difference;
	}
	return lead > 0;
}

/*
 * Whoever is stopped counts at the top of the scale, which can lie near the target. So the best
 * agent stops few, and also leads among those whom it did not stop.
 */
static bool is_best(const struct results *results, int agent)
{
	for (int other = 0; other < results->agents.count; other++)
		if (other != agent && competes(results, other) &&
		    (error_of(results, agent) >= error_of(results, other) ||
		     !leads_without_stops(results, agent, other)))
			return false;
	return competes(results, agent) &&
	       results->of[agent].stopped_percent <= MAX_STOPPED_PERCENT;
}

static json_t *entry_to_json(const struct results *results, int agent)
{
	const struct cohort_result *result = &results->of[agent];
	json_t *tests = json_array();

	for (int other = 0; other < results->agents.count; other++) {
		struct test test = compare(results, agent, other);

		if (other != agent)
			json_array_append_new(
				tests, simulate_test_to_json(name_of(results, other), &test));
	}
	json_t *entry =
		json_pack("{ss so so sf sf si so sb}", "agent", name_of(results, agent),
			  "mse_block", json_number_or_null(result->mse_block), "mse_settled",
			  json_number_or_null(result->mse_settled), "stopped_percent",
			  result->stopped_percent, "changes", result->changes, "participants",
			  result->exposed, "tests", tests, "best", is_best(results, agent));

	if (tells_felt(results))
		json_object_update_new(entry, json_pack("{sf sf}", "felt_error", result->felt_error,
							"overexposed_percent",
							result->overexposed_percent));
	return entry;
}

static json_t *results_to_json(const struct results *results)
{
	json_t *list = json_array();

	for (int agent = 0; agent < results->agents.count; agent++)
		json_array_append_new(list, entry_to_json(results, agent));
	return list;
}

static void explain_no_best(const struct results *results, int lowest)
{
	double stopped_percent = results->of[lowest].stopped_percent;

	printf("\nNo method can be called best: ");
	if (stopped_percent > 0)
		printf("%s has the lowest error, but stopped %.1f %% of people.\n"
		       "They count as having the highest anxiety, so stopping them can lower the error.\n",
		       name_of(results, lowest), stopped_percent);
	else
		printf("the lowest error is shared.\n");
}

static void add_row(struct text_table *table, const struct results *results, int agent, int lowest)
{
	const struct cohort_result *result = &results->of[agent];
	struct test test = compare(results, agent, lowest);

	text_table_add(table, "%s\t", name_of(results, agent));
	if (tells_felt(results))
		text_table_add(table, "%.2f\t%.1f %%\t", result->felt_error,
			       result->overexposed_percent);
	text_table_add(table, "%.2f\t%.2f\t%.1f %%\t%.1f\t", result->mse_block, result->mse_settled,
		       result->stopped_percent, result->changes);
	if (!competes(results, agent))
		text_table_add(table, "a yardstick\n");
	else if (agent == lowest)
		text_table_add(table, "%s\n", is_best(results, agent) ? "best" : "lowest");
	else
		simulate_add_test(table, &test);
}

static void print_results(const struct results *results)
{
	int lowest = lowest_error(results), count = results->of[0].exposed;
	bool has_best = is_best(results, lowest), felt = tells_felt(results);
	struct text_table table = { 0 };

	printf("Squared error of %sthe live level, in %d simulated participant%s\n",
	       felt ? "felt anxiety and of " : "", count, count == 1 ? "" : "s");
	text_table_add(&table, "Agent\t%sBlock\tSettled\tStopped\tChanges\t%s, against the %s\n",
		       felt ? "Felt\tOverexp\t" : "", felt ? "Felt" : "Settled",
		       has_best ? "best" : "lowest");
	for (int agent = 0; agent < results->agents.count; agent++)
		add_row(&table, results, agent, lowest);
	text_table_print(&table, felt ? "lrrrrrrl" : "lrrrrl");
	if (!has_best && competes(results, lowest))
		explain_no_best(results, lowest);
}

/* Invitations are for the agents that steer by ratings. A lab's model may not take probes. */
static const char *usual_agents(const struct arguments *args, const struct protocol *protocol)
{
	if (!protocol->invite_ns)
		return "rl,rules,staircase,bayes";
	return arguments_text(args, "participant-command") ? "ladder,titrate,felt"
							   : "ladder,titrate,felt," ORACLE_NAME;
}

/* The protocol's programs come first, as one may have the name of a built-in agent. */
static bool read_agents(const struct arguments *args, struct results *results, struct error *err)
{
	const struct protocol *protocol = results->cohort.protocol;
	const char *names[MAX_AGENTS];
	int count = 0;

	for (int i = 0; i < protocol->condition_count; i++)
		if (protocol->conditions[i].command)
			results->known[count++] = protocol->conditions[i];
	for (size_t i = 0; i < COUNT_OF(protocol_agent_names); i++)
		results->known[count++].name = protocol_agent_names[i];
	results->known[count++].name = ORACLE_NAME;
	for (int i = 0; i < count; i++)
		names[i] = results->known[i].name;
	return simulate_read_agents(args, usual_agents(args, protocol), names, count,
				    &results->agents, err);
}

static struct participant_model *open_model(const struct arguments *args,
					    const struct protocol *protocol, struct error *err)
{
	const char *command = arguments_text(args, "participant-command");
	const char *profile = arguments_text(args, "profile");

	if (command && profile) {
		reject(err, "--profile and --participant-command both choose the people; give one");
		return NULL;
	}
	if (command)
		return command_model_open(command, protocol->stimulus, &protocol->attributes, err);
	return profile_model_open(profile && *profile ? profile : DEFAULT_PROFILE,
				  &protocol->attributes);
}

static void report(const struct arguments *args, const struct results *results)
{
	const struct cohort_result *first = &results->of[0];

	if (first->exposed < results->cohort.size)
		print_message("%d of %d participants never reached the block, and are left out. "
			      "The session said: %s",
			      results->cohort.size - first->exposed, results->cohort.size,
			      first->why_left_out.message);
	if (first->unrated)
		print_message("%d of %d participants ended without a rating. As in a real session, "
			      "the spider does not rise for them.",
			      first->unrated, first->exposed);
	if (arguments_flag(args, "json"))
		print_json(results_to_json(results));
	else
		print_results(results);
}

static bool simulate(const struct arguments *args, struct results *results, struct error *err)
{
	struct cohort *cohort = &results->cohort;
	struct progress_line line;
	bool ok = true;

	cohort->model = open_model(args, cohort->protocol, err);
	if (!cohort->model)
		return false;
	cohort->progress = progress_line_begin(&line, "Simulating sessions");
	for (int agent = 0; ok && agent < results->agents.count; agent++) {
		cohort->progress.passes_before = agent;
		cohort->progress.passes_after = results->agents.count - 1 - agent;
		ok = cohort_run(cohort, condition_of(results, agent), &results->of[agent], err);
	}
	cohort->model->close(cohort->model);
	free(cohort->reachable);
	if (ok)
		report(args, results);
	for (int agent = 0; agent < results->agents.count; agent++)
		cohort_result_clear(&results->of[agent]);
	return ok;
}

static bool read_options(const struct arguments *args, struct trial_options *options,
			 struct error *err)
{
	int64_t earlier_visits = 0;

	if (!arguments_integer(args, "earlier-visits", 0, MAX_VISITS - 1, &earlier_visits, err) ||
	    !arguments_number(args, "fear-factor", LEAST_FEAR_FACTOR, 1 / LEAST_FEAR_FACTOR,
			      &options->course.fear_factor, err))
		return false;
	options->course.earlier_visits = (int)earlier_visits;
	options->heart = arguments_flag(args, "heart");
	options->afresh = arguments_flag(args, "afresh");
	return earlier_visits || !(options->afresh || options->course.fear_factor) ||
	       reject(err, "--%s is for a later visit; add --earlier-visits 1",
		      options->afresh ? "afresh" : "fear-factor");
}

/* A trial's first visits may be only forms. */
static struct protocol *load_first_exposure(const char *path, struct error *err)
{
	struct protocol *protocol = path ? protocol_load(path, err) : protocol_load_default(err);

	while (protocol && !protocol->block_count && protocol->visit < protocol->visit_count) {
		struct protocol *next = protocol_for_visit(protocol, protocol->visit + 1, err);

		protocol_free(protocol);
		protocol = next;
	}
	return protocol;
}

static bool run_session(const struct arguments *args, struct error *err)
{
	struct results results = { .cohort.seed = DEFAULT_SEED };
	int64_t size = DEFAULT_PARTICIPANTS;

	if (!arguments_seed(args, &results.cohort.seed, err) ||
	    !arguments_integer(args, "participants", 1, MAX_PARTICIPANTS, &size, err) ||
	    !read_options(args, &results.cohort.options, err))
		return false;
	struct protocol *protocol = load_first_exposure(arguments_text(args, "protocol"), err);

	results.cohort.protocol = protocol;
	results.cohort.size = (int)size;
	bool ok = protocol && read_agents(args, &results, err) && simulate(args, &results, err);

	protocol_free(protocol);
	return ok;
}

const struct command simulate_session_command = {
	.name = "simulate session",
	.summary = "Compare the methods (agents) on simulated participants",
	.details =
		"Each agent meets the same people, from the start of the protocol to the end of\n"
		"its first block. Felt and Settled are over the last 60 s of each target. Overexp\n"
		"is the share who felt 20 points too much for 20 s. Whoever is stopped counts\n"
		"as having the highest anxiety for the rest of the block. --agents may name a\n"
		"program among the protocol's conditions, and oracle, which knows each person.\n"
		"The default is rl,rules,staircase,bayes, or for a protocol that invites ratings\n"
		"ladder,titrate,felt and, with built-in participants, oracle.",
	.options = {
		{ "agents", "A,B", "the agents to run (default: see above)" },
		{ "participants", "N", "how many people (default: 200)" },
		{ "profile", "NAME", "the kind of simulated participant (default: lifelike)" },
		{ "heart", NULL, "give the agents the heart rate too" },
		{ "earlier-visits", "N", "score the visit after N earlier ones (default: 0)" },
		{ "fear-factor", "X", "each visit multiplies fear by X (default: about 0.88)" },
		{ "afresh", NULL, "felt forgets what it learned at the earlier visits" },
		{ "participant-command", "CMD", "your own model of a participant, on JSON lines" },
		{ "protocol", "FILE", "the protocol (default: the paper's)" },
		OPTION_SIMULATION_SEED,
		OPTION_JSON,
	},
	.example = "simulate session --agents rl,bayes --participants 1000",
	.run = run_session,
};
