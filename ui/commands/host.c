#include "ui/host.h"

#include "src/base/channel.h"
#include "src/vr/checkup.h"
#include "src/vr/words.h"
#include "ui/commands/commands.h"
#include "ui/commands/hosting.h"
#include "ui/commands/progress_line.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void log_show(void *context, const struct vr_picture *picture)
{
	int64_t *logged_revision = context;

	if (picture->revision == *logged_revision)
		return;
	*logged_revision = picture->revision;
	if (picture->seq < 0) {
		if (!picture->linked)
			puts("calm");
		return;
	}
	printf("show %" PRId64 " %s%s", picture->seq, picture->scene, picture->slider ? " " : "");
	if (picture->spider)
		json_dumpf(picture->spider, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
	puts(picture->slider && !picture->spider ? "suds" : "");
}

/* Standard output is the display: a show is on screen once its line is written. */
static bool serve_as_log(const struct vr_host_options *options, struct error *err)
{
	int64_t logged_revision = 0;
	struct vr_host *host = vr_host_open(
		options, (struct vr_display){ &logged_revision, log_show, print_note }, err);

	if (!host)
		return false;
	printf("listening on %s\n", vr_host_address(host));
	while (fflush(stdout) == 0) {
		vr_host_drawn(host, vr_host_picture(host)->revision, clock_now_ns());
		poll(&(struct pollfd){ vr_host_descriptor(host), POLLIN, 0 }, 1,
		     VR_HOST_TICK_NS / MILLISECOND_NS);
		vr_host_serve(host, clock_now_ns());
	}
	vr_host_close(host);
	return fail(err, "cannot write to standard output");
}

static bool serve(const struct arguments *args, const struct hosting *hosting, struct error *err)
{
	struct vr_host_options options = { hosting->listen, hosting->token, NULL };

	if (arguments_flag(args, "json"))
		return reject(err, "--json goes with --check");
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return serve_as_log(&options, err);
	const struct attributes *attributes =
		hosting->protocol ? &hosting->protocol->attributes : &paper_attributes;
	json_t *words = words_load(hosting->folder, err);
	bool ok = words && host_screen_run(&options, attributes, words, err);

	json_decref(words);
	return ok;
}

static json_t *checkup_to_json(const struct checkup *checkup, bool passed)
{
	json_t *findings = json_array();

	for (const struct finding *at = checkup->findings; at < checkup->findings + checkup->count;
	     at++)
		json_array_append_new(findings, json_pack("{ss sb ss}", "name", at->key, "passed",
							  at->passed, "detail", at->detail));
	return json_pack("{sb so so so}", "passed", passed, "delay_median_ms",
			 json_number_or_null(checkup->delay_median_ms), "delay_worst_ms",
			 json_number_or_null(checkup->delay_worst_ms), "findings", findings);
}

static void print_checkup(const struct checkup *checkup)
{
	for (const struct finding *at = checkup->findings; at < checkup->findings + checkup->count;
	     at++)
		printf("%-4s  %-16s  %s\n", at->passed ? "ok" : "FAIL", at->name, at->detail);
	fflush(stdout);
}

static bool check(const struct arguments *args, const struct hosting *hosting, struct error *err)
{
	struct protocol *paper = protocol_load_default(err);
	struct progress_line line;
	struct checkup checkup;

	if (!paper)
		return false;
	print_message("nobody afraid should be watching: " CHECKUP_WARNING);
	bool passed = checkup_run(arguments_text(args, "check"), hosting->token,
				  hosting->protocol ? hosting->protocol : paper,
				  progress_line_begin(&line, "Testing the VR app"), &checkup, err);

	if (checkup.count && arguments_flag(args, "json"))
		print_json(checkup_to_json(&checkup, passed));
	else
		print_checkup(&checkup);
	protocol_free(paper);
	return passed;
}

static bool run_host(const struct arguments *args, struct error *err)
{
	return hosting_run(args, arguments_flag(args, "check") ? check : serve, err);
}

const struct command host_command = {
	.name = "host",
	.summary = "Stand in for the VR app in the terminal, or check a real one",
	.details = "The arrow keys rate SUDs, Enter confirms, and Space is the participant's\n"
		   "stop. Without a terminal it prints each scene as a line. With --check,\n" CHECKUP_WARNING ".",
	.options = {
		OPTIONS_HOSTING,
		{ "check", "HOST:PORT", "test that VR app, and say what to fix" },
		OPTION_JSON,
	},
	.example = "host --check 127.0.0.1:7486",
	.run = run_host,
};
