/* emulate, monitor, ports and the bridge, as programs in real time. */
#include "hw/sensor.h"
#include "src/base/files.h"
#include "tests/support/tmux.h"

#include <signal.h>
#include <string.h>

static const char *with_shim(const char *command)
{
	return format("env LD_PRELOAD='%s' %s", build_path("tests/ptyshim.so"), command);
}

static struct process emulate(const char *options)
{
	struct process emulator = process_start(format("spiderlab emulate --seed 1 %s", options));

	process_first_line(emulator);
	return emulator;
}

static bool has_printed(struct process process, const char *text)
{
	return strstr(read_file(process.out_path), text);
}

static bool has_said(struct process process, const char *text)
{
	return strstr(read_file(process.err_path), text);
}

/* At 1000 Hz a BITalino's frames soon hold the bytes that flow control would swallow. */
START_TEST(each_format_is_read_through_libserialport)
{
	static const char *const kinds[][2] = {
		{ "lines", "" },
		{ "grove", "" },
		{ "bitalino", ",rate=1000" },
		{ "shimmer", "" },
	};
	struct process emulators[4], monitors[4];

	for (int i = 0; i < 4; i++) {
		emulators[i] = emulate(format("%s --link %s --baud %d", kinds[i][0], kinds[i][0],
					      i == 1 ? 9600 : 115200));
		monitors[i] = process_start(with_shim(format(
			"spiderlab monitor %s:%s%s", kinds[i][0], kinds[i][0], kinds[i][1])));
	}
	for (int i = 0; i < 4; i++) {
		wait_until(has_printed(monitors[i], "\tgood\n"));
		struct result result = process_kill(monitors[i], SIGKILL);

		assert_contains(result.err, "by libserialport");
		ck_assert_msg(!strstr(result.err, "garbage"), "%s", result.err);
		ck_assert_int_eq(process_kill(emulators[i], SIGTERM).status, 0);
		ck_assert(!file_exists(kinds[i][0]));
	}
}

START_TEST(libserialport_ports_are_locked_and_reopened)
{
	struct process emulator = emulate("--link amp --control faults");
	struct process monitor = process_start(with_shim("spiderlab monitor lines:amp"));

	ck_assert(strncmp(process_first_line(emulator), "/dev/pts/", 9) == 0);
	wait_until(has_said(monitor, "by libserialport"));
	run_fails(with_shim("spiderlab monitor grove:amp"), 1,
		  format("amp is busy: it is in use by process %d", monitor.pid));
	write_file("faults", "unplug\n");
	wait_until(has_printed(monitor, "\tlost\n"));
	write_file("faults", "ok\n");
	wait_until(strstr(strstr(read_file(monitor.out_path), "\tlost\n"), "\tgood\n"));
	process_kill(monitor, SIGKILL);
	assert_contains(process_kill(emulator, SIGINT).err, "unplug off");
}

START_TEST(emulate_takes_faults_from_its_input_and_refuses_bad_ones)
{
	struct result result = run("printf 'stuk\\nstuck+0.1\\n' | spiderlab emulate --duration 1");

	assert_contains(result.err, "did you mean \"stuck\"?");
	assert_contains(result.err, "stuck on");
	run_fails("spiderlab emulate --faults skew=-100", 2, "from -90 to 900");
	run_fails("spiderlab emulate --faults stuck=2", 2, "takes no value");
	run_fails("spiderlab emulate --faults stuck@soon", 2, "NAME[=VALUE][@START][+SECONDS]");
	run_fails("spiderlab emulate --format shimer", 2, "did you mean \"shimmer\"?");
	run_fails("spiderlab emulate bitalino --rate 100", 2, "takes its rate from the host");
	write_file("notes", "mine");
	run_fails("spiderlab emulate --link notes", 1, "cannot make the link");
	run_fails("spiderlab emulate --control notes", 2, "not a FIFO");
	ck_assert_str_eq(read_file("notes"), "mine");
}

START_TEST(monitor_shows_the_trace_and_the_mend)
{
	struct process emulator = emulate("bitalino --link amp --control faults");
	struct tmux tmux = tmux_open(80, 24, "spiderlab monitor bitalino:amp");
	const char *screen = tmux_wait_for(tmux, "good signal");

	assert_contains(screen, "(set to 100 Hz)");
	assert_contains(screen, "A: uS = ");
	write_file("faults", "lead-off\n");
	tmux_wait_for(tmux, "press both electrodes on");
	write_file("faults", "unplug\n");
	tmux_wait_for(tmux, "amp was unplugged");
	tmux_press(tmux, "q");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	process_kill(emulator, SIGTERM);
}

START_TEST(monitor_serves_scripts)
{
	write_file("eda.csv", "eda\n5\n5.1\n5.2\n");
	json_t *summary = run_json("spiderlab monitor file:eda.csv,rate=10 --json");

	ck_assert_int_eq(json_integer_value(json_object_get(summary, "samples")), 3);
	ck_assert_str_eq(json_string_value(json_object_get(summary, "quality")), "ended");
	json_decref(summary);
	assert_contains(run_ok("spiderlab monitor sim --duration 0.5"), "\tgood\n");
	run_fails("mkfifo quiet; spiderlab monitor lines:quiet --duration 0.1", 1,
		  "no sample came");
	run_fails("spiderlab monitor", 2, "name a sensor");
	run_fails("spiderlab monitor sim:panik", 2, "panic");
}

START_TEST(ports_lists_this_computer)
{
	json_t *listed = run_json("spiderlab ports --json");
	struct port_list list;
	struct error err;

	assert_ok(ports_list(&list, &err));
	ck_assert(json_is_array(listed) && json_array_size(listed) == list.ports.count);
	struct result table = run("spiderlab ports");

	if (!list.ports.count)
		assert_contains(table.err, "no serial ports");
	for (size_t i = 0; i < list.ports.count; i++)
		assert_contains(table.out, list.ports.items[i].path);
	free(list.ports.items);
	json_decref(listed);
}

START_TEST(the_biopac_bridge_picks_its_channel)
{
	for (int channel = 0; channel < 2; channel++) {
		struct process server = process_start(format(
			"python3 '%s' %d", source_path("tests/hw/acqknowledge.py"), free_port()));
		int port = free_port();
		struct process bridge =
			process_start(format("python3 '%s' %s --channel %d --port %d",
					     source_path("share/bridges/biopac.py"),
					     process_first_line(server), channel, port));
		struct process monitor =
			process_start(format("spiderlab monitor tcp:127.0.0.1:%d", port));

		wait_until(has_printed(monitor, channel ? "\t1.000\t1.000\t" : "\t5.3"));
		process_kill(monitor, SIGKILL);
		assert_contains(process_kill(bridge, SIGKILL).err,
				channel ? "rate=50\n" : "rate=100\n");
		process_kill(server, SIGKILL);
	}
}

TEST_SUITE("sensor commands", each_format_is_read_through_libserialport,
	   libserialport_ports_are_locked_and_reopened,
	   emulate_takes_faults_from_its_input_and_refuses_bad_ones,
	   monitor_shows_the_trace_and_the_mend, monitor_serves_scripts, ports_lists_this_computer,
	   the_biopac_bridge_picks_its_channel)
