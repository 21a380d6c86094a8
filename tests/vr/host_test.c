/* The rules of the link, which the C host and the Unity client both keep. */
#include "src/vr/wire.h"
#include "tests/support/tmux.h"
#include "tests/vr/caller.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>

struct host {
	struct process process;
	const char *address;
};

static struct host start(const char *command)
{
	struct process process = process_start(command);

	return (struct host){ process, host_address(process) };
}

static struct host start_ours(const char *token)
{
	return start(format("spiderlab host --listen 127.0.0.1:0 --token '%s'", token));
}

static struct host start_unity(const char *token)
{
	return start(format("mono %s %s", build_path("tests/vr/Player.exe"), token));
}

static void assert_refused(struct host host, const char *line, const char *reason)
{
	struct caller caller = caller_dial(host.address);

	caller_say(caller, line);
	assert_hears(caller, reason);
	ck_assert_str_eq(caller_hear(caller), "");
	caller_close(caller);
}

static void refuses_the_unwelcome(struct host host)
{
	const char *welcome = "{'type':'hello','version':1,'token':'secret'}";

	assert_refused(host, HELLO, "wrong token");
	assert_refused(host, "{'type':'hello','version':1,'token':'secre'}", "wrong token");
	assert_refused(host, "{'type':'hello','version':1,'token':'secrets'}", "wrong token");
	assert_refused(host, "{'type':'hello','version':2,'token':'secret'}", "version 1");
	assert_refused(host, format("POST / HTTP/1.1\r\n\r\n%s", welcome), "begin with a hello");

	struct caller strangers[12];

	for (int i = 0; i < 12; i++)
		strangers[i] = caller_dial(host.address);
	struct caller console = caller_dial(host.address);

	caller_say(console, welcome);
	assert_hears(console, "'hello','version':1");
	caller_start_pings(&console);
	assert_refused(host, welcome, "another console");
	caller_close(console);
	for (int i = 0; i < 12; i++)
		caller_close(strangers[i]);
}

static void acknowledges_what_it_shows(struct host host)
{
	struct caller console = caller_dial(host.address);

	caller_say(console, HELLO "\n" SPIDER(1) "\nnoise\n[]\n\n{'type':'news'}");
	caller_say(console, RELAX(2) "\r\n" SPIDER(3) "\n" SPIDER(4));
	assert_hears(console, "'hello'");
	for (int seq = 2; seq <= 4; seq++)
		assert_hears(console, format("{'type':'shown','seq':%d}", seq));
	caller_say(console, "{'type':'show','seq':5,'scene':'spider'}");
	assert_hears(console, "a show needs");
	caller_close(console);

	console = caller_link(host.address);
	caller_say(console, format("%*s", CHANNEL_LINE_LIMIT, "{}"));
	caller_say(console, RELAX(2));
	assert_hears(console, "'seq':2");
	caller_say(console, format("%*s", CHANNEL_LINE_LIMIT + 1, "{}"));
	assert_hears(console, "64 KiB");
	caller_close(console);
}

static bool log_ends_with(struct host host, const char *ending)
{
	const char *log = read_file(host.process.out_path);

	return strcmp(log + strlen(log) - strlen(ending), ending) == 0;
}

/* The checkup leaves a spider on show, and then falls silent. */
static void passes_the_checkup(struct host host, const char *spider_then_calm)
{
	const char *report = run_ok(format("spiderlab host --check %s --token t", host.address));

	assert_contains(report, "ok    fail-safe         hung up after 2.");
	assert_contains(report, "ok    wrong token       refused");
	assert_contains(read_file(host.process.out_path), spider_then_calm);
}

/* `press` makes the participant rate 5, or stop. */
static void keeps_a_stop_until_relax(const char *address, void (*press)(void *, const char *),
				     void *context)
{
	struct caller console = caller_link(address);

	caller_say(console, SPIDER(2));
	assert_hears(console, "'seq':2");
	press(context, "suds");
	assert_hears(console, "{'type':'suds','value':5}");
	press(context, "stop");
	assert_hears(console, "{'type':'stop'}");
	caller_say(console, SPIDER(3));
	shutdown(console.socket, SHUT_WR);
	assert_hears(console, "hung up");
	caller_close(console);

	console = caller_greet(address);
	assert_hears(console, "{'type':'stop'}");
	caller_say(console, SPIDER(4) "\n" RELAX(5) "\n" SPIDER(6));
	assert_hears(console, "'seq':5");
	assert_hears(console, "'seq':6");
	caller_close(console);
	caller_close(caller_link(address));
}

static struct caller greet_with_receipts(const char *address)
{
	struct caller console = caller_dial(address);

	caller_say(console, "{'type':'hello','version':1,'receipts':true}");
	assert_hears(console, "'hello'");
	caller_start_pings(&console);
	return console;
}

static void hang_up(struct caller console)
{
	shutdown(console.socket, SHUT_WR);
	assert_hears(console, "hung up");
	caller_close(console);
}

static void keeps_a_stop_until_its_receipt(const char *address, void (*press)(void *, const char *),
					   void *context)
{
	struct caller console = greet_with_receipts(address);

	caller_say(console, RELAX(1) "\n" SPIDER(2));
	assert_hears(console, "'seq':1");
	assert_hears(console, "'seq':2");
	press(context, "stop");
	const char *stop = caller_hear(console);

	assert_contains(stop, "{'type':'stop','id':");
	/* These were on their way, and the console dies before it reads the stop. */
	caller_say(console, RELAX(3) "\n" SPIDER(4) "\n" RELAX(5));
	assert_hears(console, "'seq':3");
	assert_hears(console, "'seq':5");
	hang_up(console);

	console = greet_with_receipts(address);
	assert_hears(console, stop);
	caller_say(console,
		   format(RELAX(6) "\n{'type':'receipt',%s\n" SPIDER(7), strstr(stop, "'id'")));
	assert_hears(console, "'seq':6");
	assert_hears(console, "'seq':7");
	hang_up(console);

	/* The participant had seen a spider when the link went. */
	press(context, "stop");
	console = greet_with_receipts(address);
	const char *next = caller_hear(console);

	assert_contains(next, "'stop'");
	ck_assert_str_ne(next, stop);
	caller_close(console);
}

START_TEST(host_refuses_the_unwelcome)
{
	refuses_the_unwelcome(start_ours("secret"));
}

START_TEST(unity_refuses_the_unwelcome)
{
	refuses_the_unwelcome(start_unity("secret"));
}

START_TEST(host_acknowledges_what_it_shows)
{
	struct host host = start_ours("");

	acknowledges_what_it_shows(host);
	assert_contains(read_file(host.process.out_path),
			"\nshow 2 relax\nshow 3 spider {\"largeness\":2}\n");
}

START_TEST(unity_acknowledges_what_it_shows)
{
	acknowledges_what_it_shows(start_unity(""));
}

START_TEST(unity_does_not_acknowledge_a_relax_that_its_scene_failed_to_show)
{
	struct host host = start_unity("");
	struct caller console = caller_link(host.address);

	caller_say(console, SPIDER(2));
	assert_hears(console, "'seq':2");
	write_file("fault", "");
	caller_say(console, RELAX(3) "\n" RELAX(4));
	assert_hears(console, "'seq':4");
	assert_contains(read_file(host.process.out_path), "the scene is broken");
	caller_close(console);
}

START_TEST(host_passes_the_checkup)
{
	passes_the_checkup(start_ours("t"), "\"color\":0}\ncalm\n");
}

START_TEST(the_checkups_json_names_its_findings_for_scripts)
{
	const char *report =
		run_ok(format("spiderlab host --check %s --json", start_ours("").address));

	assert_contains(report, "\"handshake\"");
	assert_contains(report, "\"repertoire\"");
	assert_contains(report, "\"pings\"");
}

START_TEST(unity_passes_the_checkup)
{
	passes_the_checkup(start_unity("t"), "000000\nrelax\nrelax\n");
}

static void press_key(void *terminal, const char *what)
{
	tmux_press(*(struct tmux *)terminal, strcmp(what, "stop") == 0 ? "Space" : "Right");
}

static void press_file(void *context, const char *what)
{
	(void)context;
	write_file(what, "");
}

static struct tmux open_in_terminal(const char *address)
{
	struct tmux terminal = tmux_open(80, 24, format("spiderlab host --listen %s", address));

	tmux_wait_for(terminal, "waiting for a console");
	return terminal;
}

START_TEST(host_keeps_a_stop_until_relax)
{
	const char *address = format("127.0.0.1:%d", free_port());
	struct tmux terminal = open_in_terminal(address);

	keeps_a_stop_until_relax(address, press_key, &terminal);
	tmux_close(terminal);
}

START_TEST(unity_keeps_a_stop_until_relax)
{
	struct host host = start_unity("");

	keeps_a_stop_until_relax(host.address, press_file, NULL);
	wait_until(log_ends_with(host, "relax\n"));
}

START_TEST(host_keeps_a_stop_until_its_receipt)
{
	const char *address = format("127.0.0.1:%d", free_port());
	struct tmux terminal = open_in_terminal(address);

	keeps_a_stop_until_its_receipt(address, press_key, &terminal);
	tmux_close(terminal);
}

START_TEST(unity_keeps_a_stop_until_its_receipt)
{
	keeps_a_stop_until_its_receipt(start_unity("").address, press_file, NULL);
}

START_TEST(terminal_shows_any_stimulus_and_rates_only_with_a_slider)
{
	const char *address = format("127.0.0.1:%d", free_port());
	struct tmux terminal = open_in_terminal(address);
	struct caller console = caller_link(address);

	caller_say(console,
		   "{'type':'show','seq':2,'scene':'spider','spider':{'locomotion':2,'movement':0,"
		   "'closeness':2,'largeness':1,'hairiness':1,'color':1}}");
	assert_hears(console, "'seq':2");
	assert_contains(tmux_wait_for(terminal, "jumping"), "very close");
	caller_say(console, "{'type':'show','seq':3,'scene':'heights','spider':{'storeys':4}}");
	assert_hears(console, "'seq':3");
	assert_contains(tmux_wait_for(terminal, "storeys"), "heights");

	tmux_press(terminal, "$(yes Up | head -n 19) Right Right Down");
	for (int suds = 5; suds <= 100; suds += 5)
		assert_hears(console, format("'value':%d}", suds));
	assert_hears(console, "'value':95}");
	caller_say(console, RELAX(4) "\n{'type':'show','seq':5,'scene':'relax','suds':true}");
	assert_hears(console, "'seq':4");
	assert_hears(console, "'seq':5");
	tmux_wait_for(terminal, "not rated yet");
	caller_say(console, RELAX(6));
	assert_hears(console, "'seq':6");
	tmux_press(terminal, "Up C-c");
	assert_hears(console, "{'type':'stop'}");
	tmux_wait_for(terminal, "[exit 0]");
	caller_close(console);
	tmux_close(terminal);
}

/* A key close behind so many others counts as pasted, so it may have to be pressed again. */
static bool quits(struct tmux terminal)
{
	tmux_press(terminal, "q");
	return strstr(tmux_screen(terminal), "[exit");
}

START_TEST(a_stop_key_that_is_held_down_is_one_stop)
{
	const char *address = format("127.0.0.1:%d", free_port());
	struct tmux terminal = open_in_terminal(address);
	struct caller console = caller_link(address);
	struct process keys =
		process_start(format("%s send-keys $(yes Space | head -n 500)", terminal.client));

	assert_hears(console, "{'type':'stop'}");
	caller_say(console, "{'type':'show','seq':2,'scene':'relax','reason':'stop'}");
	process_wait(keys);
	wait_until(quits(terminal));
	for (const char *line; *(line = caller_hear(console));)
		ck_assert_str_eq(line, "{'type':'shown','seq':2}");
	caller_close(console);
	tmux_close(terminal);
}

START_TEST(stalled_host_does_not_play_stale_shows)
{
	struct host host = start_ours("");
	struct caller console = caller_link(host.address);
	json_t *message;

	kill(host.process.pid, SIGSTOP);
	for (int64_t until_ns = clock_now_ns() + VR_SILENCE_NS; clock_now_ns() < until_ns;) {
		channel_await(console.channel, until_ns, &message);
		json_decref(message);
	}
	caller_say(console, SPIDER(2));
	kill(host.process.pid, SIGCONT);
	wait_until(log_ends_with(host, "\nshow 1 relax\ncalm\n"));
	caller_close(console);
}

START_TEST(token_comes_from_the_study_and_is_needed_off_loopback)
{
	run_fails("spiderlab host --listen 0.0.0.0:0", 2, "give --token");
	run_ok("spiderlab init study");
	assert_refused(start("spiderlab host --listen 127.0.0.1:0 --study study"), HELLO,
		       "wrong token");
	assert_refused(start("env -C study spiderlab host --listen 127.0.0.1:0"), HELLO,
		       "wrong token");
}

START_TEST(unity_serves_a_whole_session)
{
	struct host host = start_unity("");

	run_short_session(host.address);
	/* A pause on a loaded machine can cost a step. */
	ck_assert_double_ge(share_of_steps_shown(read_file(host.process.out_path)), 0.9);
	wait_until(log_ends_with(host, "relax\n"));
}

TEST_SUITE("vr host", host_refuses_the_unwelcome, unity_refuses_the_unwelcome,
	   host_acknowledges_what_it_shows, unity_acknowledges_what_it_shows,
	   unity_does_not_acknowledge_a_relax_that_its_scene_failed_to_show,
	   host_passes_the_checkup, unity_passes_the_checkup,
	   the_checkups_json_names_its_findings_for_scripts, host_keeps_a_stop_until_relax,
	   unity_keeps_a_stop_until_relax, host_keeps_a_stop_until_its_receipt,
	   unity_keeps_a_stop_until_its_receipt,
	   terminal_shows_any_stimulus_and_rates_only_with_a_slider,
	   a_stop_key_that_is_held_down_is_one_stop, stalled_host_does_not_play_stale_shows,
	   token_comes_from_the_study_and_is_needed_off_loopback, unity_serves_a_whole_session)
