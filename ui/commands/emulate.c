#include "hw/emulator/emulator.h"
#include "hw/spec.h"
#include "src/base/rng.h"
#include "src/base/text.h"
#include "src/engine/simulation/participant.h"
#include "ui/commands/commands.h"
#include "ui/commands/reading.h"
#include "ui/commands/spectator.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#define TICK_MS 4

enum {
	SIGNALS,
	CONTROL
};

struct bench {
	struct emulator *emulator;
	struct simulated_participant *participant; /* NULL with --play */
	struct spectator *spectator;		   /* NULL without --study */
	struct faults faults;
	struct pollfd watched[2];
	char line[256];
	bool plugged, told[FAULT_COUNT];
};

static bool open_control(const char *path, int *fd, struct error *err)
{
	struct stat file;

	if (!path)
		return true;
	if ((mkfifo(path, 0600) && errno != EEXIST) || stat(path, &file))
		return fail(err, "cannot make the FIFO %s: %s", path, strerror(errno));
	if (!S_ISFIFO(file.st_mode))
		return reject(err, "%s is there and is not a FIFO; choose another path", path);
	/* As a writer too, so that it does not end when the first writer leaves. */
	*fd = open(path, O_RDWR | O_CLOEXEC);
	return *fd >= 0 || fail(err, "cannot open %s: %s", path, strerror(errno));
}

static void read_control(struct bench *bench, int64_t now_ns)
{
	char bytes[256];
	ssize_t size = read(bench->watched[CONTROL].fd, bytes, sizeof bytes);
	struct error err;

	if (size <= 0)
		bench->watched[CONTROL].fd = -1;
	for (ssize_t i = 0; i < size; i++) {
		if (bytes[i] != '\n') {
			TEXT_APPEND(bench->line, "%c", bytes[i]);
			continue;
		}
		if (!faults_add(&bench->faults, bench->line, now_ns, &err))
			print_message("%s", err.message);
		*bench->line = '\0';
	}
}

static void tell_changes(struct bench *bench, int64_t now_ns)
{
	const char *port = emulator_port(bench->emulator);

	if (port && !bench->plugged) {
		puts(port);
		fflush(stdout);
	}
	bench->plugged = port;
	for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
		bool on = faults_find(&bench->faults, fault, now_ns);

		if (on != bench->told[fault])
			print_message("%s %s", fault_name(fault), on ? "on" : "off");
		bench->told[fault] = on;
	}
}

static void pass_on_spider(struct bench *bench)
{
	struct spider spider;

	participant_see(bench->participant,
			spectator_look(bench->spectator, &spider) ? &spider : NULL);
}

static int watch_signals(void)
{
	sigset_t ending;

	/* In the background, reading the terminal then fails instead of stopping the program. */
	signal(SIGTTIN, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&ending);
	sigaddset(&ending, SIGINT);
	sigaddset(&ending, SIGTERM);
	sigaddset(&ending, SIGHUP);
	sigprocmask(SIG_BLOCK, &ending, NULL);
	return signalfd(-1, &ending, SFD_CLOEXEC);
}

static bool serve(struct bench *bench, double duration_s, struct error *err)
{
	int64_t start_ns = clock_now_ns(), now_ns = 0;

	print_reading(emulator_played(bench->emulator));
	while (!bench->watched[SIGNALS].revents && clock_seconds(now_ns) < duration_s) {
		tell_changes(bench, now_ns);
		poll(bench->watched, COUNT_OF(bench->watched), TICK_MS);
		now_ns = clock_now_ns() - start_ns;
		if (bench->watched[CONTROL].revents)
			read_control(bench, now_ns);
		if (bench->spectator)
			pass_on_spider(bench);
		if (!emulator_advance(bench->emulator, now_ns, err))
			return false;
		if (emulator_has_ended(bench->emulator)) {
			print_message("the recording has ended");
			break;
		}
	}
	return true;
}

static bool read_options(const struct arguments *args, struct emulator_options *options,
			 struct error *err)
{
	const char *format = arguments_text(args, "format");
	int64_t baud = 0;

	*options = (struct emulator_options){
		.format = args->operand_count ? args->operands[0]
			  : format	      ? format
					      : "lines",
		.play = arguments_text(args, "play"),
		.signal = arguments_text(args, "signal"),
		.firmware = arguments_text(args, "firmware"),
		.link = arguments_text(args, "link"),
		.listen = arguments_text(args, "listen"),
		.seed = rng_fresh_seed(),
	};
	if (format && strcasecmp(format, options->format) != 0)
		return reject(err, "two formats are named; keep one");
	if (!arguments_integer(args, "baud", 300, 4000000, &baud, err))
		return false;
	options->baud = (int)baud;
	return arguments_number(args, "rate", 1, MAX_RATE_HZ, &options->rate_hz, err) &&
	       arguments_seed(args, &options->seed, err);
}

static bool make_participant(const struct arguments *args, struct bench *bench,
			     struct emulator_options *options, struct error *err)
{
	const char *profile = arguments_text(args, "profile"),
		   *study = arguments_text(args, "study");

	if (options->play && profile)
		return reject(err, "a recording and a profile are both named; keep one");
	if (options->play)
		return !study ||
		       reject(err, "a recording cannot respond to a study; keep --play or --study");
	if (study && !(bench->spectator = spectator_open(study, err)))
		return false;
	bench->participant = participant_new(
		profile, study ? spectator_attributes(bench->spectator) : &paper_attributes,
		options->seed, err);
	options->body = participant_body(bench->participant);
	return bench->participant;
}

static bool set_up(const struct arguments *args, struct bench *bench, struct error *err)
{
	const char *faults = arguments_text(args, "faults");
	struct emulator_options options;

	if (!read_options(args, &options, err))
		return false;
	if (faults && !faults_add(&bench->faults, faults, 0, err))
		return false;
	if (!open_control(arguments_text(args, "control"), &bench->watched[CONTROL].fd, err))
		return false;
	if (!make_participant(args, bench, &options, err))
		return false;
	bench->emulator = emulator_open(&options, &bench->faults, err);
	return bench->emulator;
}

static bool run(const struct arguments *args, struct error *err)
{
	struct bench bench = { .watched = { [SIGNALS] = { watch_signals(), POLLIN, 0 },
					    [CONTROL] = { STDIN_FILENO, POLLIN, 0 } } };
	double duration_s = INFINITY;
	bool ok = arguments_number(args, "duration", 0.1, 1e6, &duration_s, err) &&
		  set_up(args, &bench, err) && serve(&bench, duration_s, err);

	emulator_close(bench.emulator);
	participant_free(bench.participant);
	spectator_close(bench.spectator);
	free(bench.faults.spans.items);
	return ok;
}

const struct command emulate_command = {
	.name = "emulate",
	.operands = "[FORMAT]",
	.summary = "Imitate an amplifier, with faults on request",
	.details =
		"FORMAT is lines (the default), grove, bitalino, shimmer, shimmer3r or tcp. The\n"
		"first line printed is its port's path, or for tcp the address. A bitalino also\n"
		"sends the electrocardiogram (ECG), and a shimmer the optical pulse.\n\n"
		"A fault is NAME[=VALUE][@START][+SECONDS]. Schedule some with --faults, or type\n"
		"them while it runs; \"ok\" ends those in force.\n"
		"  unplug  silence  lead-off  stuck  saturated  garbage  half-lines  dock\n"
		"  bursts=SECONDS  skew=PERCENT  loss=PERCENT  level=ADDED_US  breath=US\n"
		"  sd-sync  sd-logging  heart-lead-off  heart-silence  heart-noise",
	.options = {
		{ "format", "FORMAT", "the same as FORMAT above" },
		{ "rate", "HZ", "samples a second, for lines, grove and tcp" },
		{ "signal", "NAME", "for lines and tcp: eda (default), ecg, pulse or intervals" },
		{ "link", "PATH", "keep a link to the port, which is renewed after an unplug" },
		{ "faults", "LIST", "faults to schedule, as in lead-off@10+5,unplug@30+2" },
		{ "control", "FIFO", "read faults from this FIFO, not from standard input" },
		{ "baud", "N", "garble the output unless the reader sets this rate" },
		{ "firmware", "V", "for bitalino (5.2), shimmer (0.11.0) and shimmer3r (1.0.24)" },
		{ "listen", "ADDR:PORT", "for tcp (default: 127.0.0.1:7490)" },
		{ "profile", "NAME", "the simulated participant" },
		{ "study", "DIR", "respond to the spider of this study's running session" },
		{ "play", "FILE", "a recording in its place, with settings as for file:" },
		{ "seed", "N", "the participant's seed (default: a fresh one)" },
		{ "duration", "S", "end after this many seconds" },
	},
	.example = "emulate bitalino --link amplifier --faults lead-off@20+5",
	.run = run,
};
