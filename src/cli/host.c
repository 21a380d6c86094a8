#include "hw/vr/host.h"

#include "src/cli/commands.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

static void log_show(void *context, const struct vr_picture *picture)
{
	char *spider = json_dumps(picture->spider, JSON_COMPACT | JSON_ENSURE_ASCII);

	(void)context;
	if (picture->seq >= 0)
		printf("show %" PRId64 " %s%s%s\n", picture->seq, picture->scene,
		       spider || picture->slider ? " " : "",
		       spider		 ? spider
		       : picture->slider ? "suds"
					 : "");
	else if (!picture->linked)
		puts("calm");
	free(spider);
}

static void log_note(void *context, const char *text)
{
	(void)context;
	print_message("%s", text);
}

/* Standard output is the display: a show is on screen once its line is written. */
static bool serve_as_log(const struct vr_host_options *options, struct error *err)
{
	struct vr_host *host =
		vr_host_open(options, (struct vr_display){ NULL, log_show, log_note }, err);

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

static bool run_host(const struct arguments *args, struct error *err)
{
	const char *listen = arguments_text(args, "listen"), *token = arguments_text(args, "token");
	struct vr_host_options options = { listen ? listen : VR_DEFAULT_ADDRESS, token ? token : "",
					   NULL };

	return serve_as_log(&options, err);
}

const struct command host_command = {
	.name = "host",
	.summary = "Be a VR host in the terminal",
	.options = {
		{ "listen", "ADDR:PORT", "where the console connects (default: " VR_DEFAULT_ADDRESS ")" },
		{ "token", "TEXT", "admit only a console with this token" },
	},
	.example = "host --listen 127.0.0.1:7486",
	.run = run_host,
};
