/* Each fault that a lab's own host might have is found and named. */
#include "src/base/memory.h"
#include "src/base/net.h"
#include "src/vr/wire.h"
#include "tests/vr/caller.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

struct flaws {
	const char *hello;
	int seq_error;
	bool pings, echoes;
	int first_delay_ms;
};

static void answer(struct channel *channel, const json_t *message, const struct flaws *flaws)
{
	int seq = (int)json_integer_value(json_object_get(message, "seq"));

	if (message_is(message, "hello"))
		caller_say((struct caller){ .socket = channel_pollfd(channel).fd }, flaws->hello);
	if (flaws->echoes && message_is(message, "rating"))
		channel_send(channel, json_pack("{ss sO}", "type", "suds", "value",
						json_object_get(message, "value")));
	if (seq == 1)
		poll(NULL, 0, flaws->first_delay_ms);
	if (message_is(message, "show"))
		channel_send(channel,
			     json_pack("{ss si}", "type", "shown", "seq", seq + flaws->seq_error));
}

/* The host that one writes first: a single connection, and no fail-safe. */
static void be_naive_host(int listener, const struct flaws *flaws)
{
	poll(&(struct pollfd){ listener, POLLIN, 0 }, 1, -1);
	struct channel *channel = channel_open(net_accept(listener), CHANNEL_LINE_LIMIT);
	json_t *message;

	while (channel_await(channel, clock_now_ns() + VR_PING_NS, &message) != CHANNEL_CLOSED) {
		answer(channel, message, flaws);
		json_decref(message);
		if (flaws->pings)
			channel_send(channel, json_pack("{ss}", "type", "ping"));
	}
	_exit(0);
}

static struct process check_against(struct flaws flaws)
{
	struct error err;
	int listener = net_listen("127.0.0.1:0", &err), port = net_port(listener);

	assert_ok(listener >= 0);
	if (fork() == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		be_naive_host(listener, &flaws);
	}
	close(listener);
	return process_start(format("spiderlab host --check 127.0.0.1:%d", port));
}

START_TEST(names_each_flaw_and_its_mend)
{
	const struct {
		struct flaws flaws;
		const char *findings[5];
	} hosts[] = {
		{ { .hello = "{'type':'error','reason':'busy \\u001b[2J'}" },
		  { "FAIL  greeting", "the VR app said \"busy ?[2J\"" } },
		{ { .hello = "{'type':'hello','version':'1'}" }, { "must hold \"version\":1" } },
		{ { .hello = "\xef\xbb\xbf" HELLO }, { "ok    greeting" } },
		{ { .hello =
			    "{'type':'hello','version':1,'scenes':['relax'],'attributes':['color']}" },
		  { "does not list \"spider\", \"locomotion\", \"movement\", \"closeness\", \"largeness\", \"hairiness\";" } },
		{ { HELLO, .seq_error = 1 }, { "FAIL  acknowledgements", "its seq was not 1" } },
		{ { HELLO, .first_delay_ms = 1050 },
		  { "ok    acknowledgements", "FAIL  delay", "FAIL  signs of life",
		    "render loop" } },
		{ { .hello =
			    "{'type':'hello','version':1,'attributes':{'locomotion':3,'movement':3,"
			    "'closeness':3,'largeness':2,'hairiness':2,'color':9}}" },
		  { "FAIL  what it can show", "list 3 values of \"largeness\" (it has 2);" } },
		{ { HELLO, .pings = true, .echoes = true },
		  { "FAIL  ratings", "our own rating back" } },
		{ { HELLO, .pings = true },
		  { "ok    signs of life", "ok    ratings", "FAIL  second console",
		    "FAIL  fail-safe", "show relax and close" } },
	};
	struct process checks[COUNT_OF(hosts)];

	for (size_t i = 0; i < COUNT_OF(hosts); i++)
		checks[i] = check_against(hosts[i].flaws);
	for (size_t i = 0; i < COUNT_OF(hosts); i++) {
		struct result result = process_wait(checks[i]);

		ck_assert_int_eq(result.status, 1);
		assert_contains(result.err, "mildest spider");
		for (size_t k = 0; k < COUNT_OF(hosts[i].findings) && hosts[i].findings[k]; k++)
			assert_contains(result.out, hosts[i].findings[k]);
	}
}

START_TEST(tells_an_absent_host_from_a_bad_address)
{
	struct result result =
		run(format("spiderlab host --json --check 127.0.0.1:%d", free_port()));

	ck_assert_int_eq(result.status, 1);
	assert_contains(result.out, "\"passed\": false");
	assert_contains(result.out, "start the VR app");
	run_fails("spiderlab host --check 7486", 2, "write HOST:PORT");
}

START_TEST(loopback_host_needs_no_token)
{
	struct process host = process_start("spiderlab host --listen 127.0.0.1:0");

	struct result result =
		run(format("spiderlab host --token t --check %s", host_address(host)));

	ck_assert_int_eq(result.status, 0);
	assert_contains(result.out, "ok    wrong token       admitted");
	assert_contains(result.err, "Testing the VR app: 100 %");
}

TEST_SUITE("vr checkup", loopback_host_needs_no_token, names_each_flaw_and_its_mend,
	   tells_an_absent_host_from_a_bad_address)
