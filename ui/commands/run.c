#include "src/base/files.h"
#include "src/base/memory.h"
#include "src/base/rng.h"
#include "src/engine/client.h"
#include "src/study/attendance.h"
#include "ui/commands/commands.h"
#include "ui/console.h"
#include "ui/stop_key.h"
#include "ui/visit.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define DEMO_SPEED 10
#define OPTION_SEED                                                            \
	{                                                                      \
		"seed", "N", "seeds the methods and the simulated participant" \
	}

static bool read_speed(const struct arguments *args, double *speed, struct error *err)
{
	const char *text = arguments_text(args, "speed");

	if (text && strcmp(text, "max") == 0) {
		*speed = SPEED_MAX;
		return true;
	}
	return arguments_number(args, "speed", 0.1, 10000, speed, err) ||
	       reject(err, "%s, or max", err->message);
}

/* `launched` is NULL for a session that was running already. */
static bool attach(const char *study_folder, const struct engine_options *launched,
		   struct error *err)
{
	struct terminal *terminal = terminal_open(err);

	if (!terminal)
		return false;
	bool ok = console_run(terminal, study_folder, err);

	if (launched && (ok || err->status == EXIT_ENDED_EARLY))
		visit_follow_session(terminal, launched);
	terminal_close(terminal);
	return ok;
}

/* A visit that is only forms is over when this returns. */
static bool open_visit(struct study *study, struct engine_options *options, struct error *err)
{
	struct stop_key stop_key;
	struct terminal *terminal = stop_key_open_terminal(&stop_key, study, err);
	bool ok = terminal && visit_confirm(terminal, study, options, err) &&
		  (study->protocol->visits[options->visit - 1].has_phases ||
		   visit_give_forms(terminal, study, options, err));

	terminal_close(terminal);
	return ok;
}

static bool run_with_console(struct engine_options *options, struct error *err)
{
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return reject(
			err,
			"the console needs a terminal; over SSH use ssh -t, and for a dry run in a script use run --headless");
	struct study *study = study_open(options->study_folder, err);
	struct visit_plan plan;
	bool ok = study && (study_is_trial(study) ? open_visit(study, options, err)
						  : visit_plan_run(study, options, &plan, err));
	bool has_session = ok && study->protocol->visits[options->visit - 1].has_phases;

	study_close(study);
	return has_session
		       ? engine_launch(options, err) && attach(options->study_folder, options, err)
		       : ok;
}

static bool read_visit(const struct arguments *args, int *visit, struct error *err)
{
	if (!arguments_flag(args, "visit"))
		return true;
	struct study *study = study_open_settings(arguments_study(args), err);
	bool ok = study && study_find_visit(study, arguments_text(args, "visit"), visit, err);

	study_close(study);
	return ok;
}

static void tell(const struct event *event, int64_t origin_ns)
{
	if (event_is_routine(event) || event->kind == EVENT_CHECK)
		return;
	print_message("%7.1f s  %s: %s",
		      origin_ns == NEVER_NS ? 0 : clock_seconds(event->time_ns - origin_ns),
		      event_names[event->kind], event_describe(event).text);
}

static bool run_session(const struct arguments *args, struct error *err)
{
	struct engine_options options = {
		.study_folder = arguments_study(args),
		.participant = args->operands[0],
		.sensor = arguments_text(args, "sensor"),
		.host = arguments_text(args, "vr"),
		.heart = arguments_text(args, "heart"),
		.dry_run = arguments_flag(args, "dry-run"),
		.speed = 1,
		.seed = rng_fresh_seed(),
	};

	if (!read_speed(args, &options.speed, err) || !arguments_seed(args, &options.seed, err) ||
	    !read_visit(args, &options.visit, err) ||
	    !arguments_number(args, "ceiling", 0.1, 200, &options.ceiling_us, err))
		return false;
	if (!arguments_flag(args, "headless"))
		return run_with_console(&options, err);
	options.tell = tell;
	return visit_run_headless(&options, err);
}

const struct command run_command = {
	.name = "run",
	.operands = "ID",
	.summary = "Run one participant's session",
	.details = "Sensors: sim[:PROFILE], file:PATH, lines:PATH, grove:PATH, bitalino:PATH,\n"
		   "shimmer:PATH, tcp:HOST:PORT and lsl:NAME, with settings such as ,rate=100.\n"
		   "A simulated sensor or VR app makes the session a dry run. If the protocol lists\n"
		   "visits, it opens their next; one that is only forms needs no sensor or VR app.",
	.options = {
		OPTION_STUDY,
		{ "sensor", "S", "the source of skin conductance (default: the study's)" },
		{ "heart", "S", "the heart's source, same (the sensor's) or none (default: the study's)" },
		{ "vr", "V", "the VR app, HOST:PORT or sim (default: the study's)" },
		{ "ceiling", "US", "this person's level 10, in microsiemens" },
		{ "visit", "NAME", "which visit, by name or number (default: their next)" },
		{ "dry-run", NULL, "keep the session apart from the real ones" },
		{ "headless", NULL, "a dry run without a console" },
		{ "speed", "N", "a dry run N times as fast, or max" },
		OPTION_SEED,
	},
	.example = "run P01 --sensor bitalino:/dev/rfcomm0 --vr 127.0.0.1:7486",
	.run = run_session,
};

static bool run_attach(const struct arguments *args, struct error *err)
{
	struct client *probe = client_open(arguments_study(args), CLIENT_SCRIPT, err);

	client_close(probe);
	return probe && attach(arguments_study(args), NULL, err);
}

const struct command attach_command = {
	.name = "attach",
	.summary = "Bring the console back to the running session",
	.details =
		"Several consoles may be attached at once, and each of them can stop the session.",
	.options = { OPTION_STUDY },
	.example = "attach --study my-study",
	.run = run_attach,
};

/* Nobody would find a throwaway study again, so its engine does not outlive the console. */
static void end_session(const char *study_folder)
{
	struct error ignored;
	struct client *client = client_open(study_folder, CLIENT_SCRIPT, &ignored);

	while (client && client_view(client)->status.state != STATE_DONE &&
	       client_request(client, &(struct input){ .kind = INPUT_END }, &ignored))
		continue;
	client_close(client);
}

static bool choose_first_session(struct engine_options *options, struct error *err)
{
	struct study *study = study_open_settings(options->study_folder, err);

	if (!study)
		return false;
	options->visit = protocol_first_session(study->protocol);
	study_close(study);
	return true;
}

static bool run_demo(const struct arguments *args, struct error *err)
{
	char folder[PATH_MAX];
	struct engine_options options = {
		folder, "demo", "sim", "sim", .speed = DEMO_SPEED, .seed = rng_fresh_seed()
	};
	struct error ignored;

	if (!read_speed(args, &options.speed, err) || !arguments_seed(args, &options.seed, err))
		return false;
	TEXT_SET(folder, "%s/spiderlab-demo-XXXXXX",
		 getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
	if (!mkdtemp(folder))
		return fail(err, "cannot make %s: %s; set TMPDIR to a writable folder", folder,
			    strerror(errno));
	/* The console still hears of a hang-up, and the folder is then removed. */
	signal(SIGHUP, SIG_IGN);
	bool ok = study_create(folder, arguments_text(args, "protocol"), options.seed, err) &&
		  choose_first_session(&options, err) && run_with_console(&options, err);

	end_session(folder);
	folder_remove(folder, &ignored);
	return ok;
}

const struct command demo_command = {
	.name = "demo",
	.summary = "Try a dry run, with nothing to set up",
	.details = "The participant and the VR app are simulated, and nothing is kept.",
	.options = {
		{ "speed", "N", "how many times as fast, or max (default: 10)" },
		{ "protocol", "FILE", "the protocol (default: the paper's)" },
		OPTION_SEED,
	},
	.example = "demo --speed 20",
	.run = run_demo,
};
