#include "tests/vr/caller.h"

#include "hw/vr/wire.h"
#include "src/base/memory.h"
#include "src/base/net.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

static char *swap(char *text, char from, char to)
{
	for (char *at = text; (at = strchr(at, from));)
		*at = to;
	return keep(text);
}

const char *host_address(struct process host)
{
	const char *lead = "listening on ", *found;

	wait_until((found = strstr(read_file(host.out_path), lead)) && strchr(found, '\n'));
	found += strlen(lead);
	return format("%.*s", (int)strcspn(found, "\n"), found);
}

struct caller caller_dial(const char *address)
{
	struct address resolved;
	struct error err;

	assert_ok(net_resolve(address, &resolved, &err));
	int socket = net_dial(&resolved);

	wait_until(net_dial_result(socket) != EINPROGRESS);
	return (struct caller){ channel_open(socket, CHANNEL_LINE_LIMIT), socket };
}

static bool try_to_link(const char *address, struct caller *caller)
{
	*caller = caller_dial(address);
	caller_say(*caller, HELLO "\n" RELAX(1));
	bool linked = strstr(caller_hear(*caller), "'hello'") &&
		      strstr(caller_hear(*caller), "'shown','seq':1");

	if (!linked)
		caller_close(*caller);
	return linked;
}

struct caller caller_link(const char *address)
{
	struct caller caller;

	wait_until(try_to_link(address, &caller));
	return caller;
}

void caller_close(struct caller caller)
{
	channel_close(caller.channel);
}

void caller_say(struct caller caller, const char *line)
{
	const char *text = swap(xasprintf("%s\n", line), '\'', '"');

	send(caller.socket, text, strlen(text), MSG_NOSIGNAL);
}

const char *caller_hear(struct caller caller)
{
	const char *ping = "{'type':'ping'}", *line = ping;

	for (int64_t give_up_ns = clock_now_ns() + PATIENCE_NS; strcmp(line, ping) == 0;) {
		json_t *message;
		enum channel_result result =
			channel_await(caller.channel, clock_now_ns() + VR_PING_NS, &message);

		if (result == CHANNEL_CLOSED)
			return "";
		ck_assert_msg(result <= CHANNEL_MESSAGE && clock_now_ns() < give_up_ns,
			      "the host sent no message");
		if (message)
			line = swap(json_dumps(message, JSON_COMPACT), '"', '\'');
		json_decref(message);
		if (strcmp(line, ping) == 0)
			caller_say(caller, ping);
	}
	return line;
}

/* On a loaded machine a host can miss its pings, and only an operator ends the pause. */
static bool has_ended(struct process engine)
{
	siginfo_t ended = { 0 };

	if (strstr(run("sleep 0.5; spiderlab ctl status --json --study study").out, "\"paused\""))
		run("spiderlab ctl resume --study study");
	waitid(P_PID, engine.pid, &ended, WEXITED | WNOHANG | WNOWAIT);
	return ended.si_pid;
}

void run_short_session(const char *address)
{
	run_ok(format("spiderlab init study --seed 1 --protocol %s",
		      source_path("tests/fixtures/short.cfg")));
	struct process engine = process_start(
		format("spiderlab run p1 --study study --dry-run --headless --speed 3 --seed 1 "
		       "--sensor sim --vr %s",
		       address));

	while (!has_ended(engine))
		continue;
	struct result result = process_wait(engine);

	ck_assert_msg(result.status == 0, "status %d: %s", result.status, result.err);
	run_ok("spiderlab export --study study --dry-runs --format csv --out tables");
}

double share_of_steps_shown(const char *shown)
{
	const char *spider = run_ok("tail -n +2 tables/steps.csv | cut -d, -f8-13");
	double steps = 0, found = 0;

	for (; *spider; spider = strchr(spider, '\n') + 1, steps++)
		found +=
			strstr(shown, format("%.*s", (int)strcspn(spider, "\r\n"), spider)) != NULL;
	ck_assert_double_ge(steps, 16);
	return found / steps;
}
