/* The console's end of the VR link, against a host whose every line the test writes. */
#include "hw/vr/link.h"
#include "hw/vr/wire.h"
#include "tests/support/fake_host.h"

static struct {
	struct protocol *protocol;
	struct fake_host *host;
	struct link *link;
	int seq, heard[INPUT_COUNT];
} line;

static void show_relax(void)
{
	link_show(line.link, &(struct show){ .seq = ++line.seq });
}

/* As the session does, it answers a greeting and a stop with relax. */
static void on_report(void *context, const struct input *input)
{
	(void)context;
	line.heard[input->kind]++;
	if (input->kind == INPUT_HOST_UP || input->kind == INPUT_PARTICIPANT_STOP)
		show_relax();
}

static int heard(enum input_kind kind)
{
	link_serve(line.link);
	return line.heard[kind];
}

/* Returns once the link has read all that the host sent before. */
static void acknowledge(int seq)
{
	int before = line.heard[INPUT_SHOWN];

	fake_host_send(line.host, format("{\"type\":\"shown\",\"seq\":%d}\n", seq));
	wait_until(heard(INPUT_SHOWN) > before);
}

static void connect_line(void)
{
	struct error err;

	assert_ok((line.protocol = protocol_load(source_path("protocols/paper.cfg"), &err)));
	line.host = fake_host_open(0, HOST_UNACKNOWLEDGING);
	assert_ok((line.link = link_open(format("127.0.0.1:%d", fake_host_port(line.host)), "",
					 line.protocol,
					 &(struct link_listener){ .report = on_report }, &err)));
	wait_until(heard(INPUT_HOST_UP));
	acknowledge(line.seq);
}

static void close_line(void)
{
	link_close(line.link);
	fake_host_close(line.host);
	protocol_free(line.protocol);
}

START_TEST(a_repeated_stop_is_one_stop_but_the_next_is_another)
{
	connect_line();
	fake_host_send(line.host, "{\"type\":\"stop\"}\n{\"type\":\"stop\"}\n");
	acknowledge(line.seq + 1);
	ck_assert_int_eq(heard(INPUT_PARTICIPANT_STOP), 1);

	show_relax(); /* the operator resumes, and the participant stops again at once */
	fake_host_send(line.host, "{\"type\":\"stop\"}\n");
	acknowledge(line.seq);
	ck_assert_int_eq(heard(INPUT_PARTICIPANT_STOP), 2);
	close_line();
}

START_TEST(each_show_is_overdue_on_its_own_time)
{
	connect_line();
	show_relax();
	show_relax();
	wait_until(heard(INPUT_OVERDUE) == 1);
	acknowledge(line.seq - 1);
	wait_until(heard(INPUT_OVERDUE) == 2);
	close_line();
}

START_TEST(our_own_silence_drops_the_link_even_if_a_show_follows_it)
{
	int64_t calm_ns;

	connect_line();
	calm_ns = clock_now_ns() + VR_SILENCE_NS;
	link_check_stall(line.link);
	ck_assert_int_eq(line.heard[INPUT_HOST_DOWN], 0);
	wait_until(clock_now_ns() > calm_ns);
	show_relax();
	link_check_stall(line.link);
	ck_assert_int_eq(line.heard[INPUT_HOST_DOWN], 1);
	close_line();
}

TEST_SUITE("link", our_own_silence_drops_the_link_even_if_a_show_follows_it,
	   a_repeated_stop_is_one_stop_but_the_next_is_another,
	   each_show_is_overdue_on_its_own_time)
