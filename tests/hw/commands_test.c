/* emulate, monitor and ports, as programs in real time. */
#include "hw/port_list.h"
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

/*
 * At 1000 Hz a BITalino's frames soon hold the bytes that flow control would swallow. The shim lets
 * nothing through unless DTR and RTS are on.
 */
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

		assert_contains(result.err, "from a serial port");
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
	wait_until(has_said(monitor, "from a serial port"));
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
	run_fails("spiderlab emulate bitalino --rate 100", 2, "takes its rate from the computer");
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

START_TEST(monitor_shows_the_heart_beside_the_skin)
{
	struct process emulator = emulate("bitalino --link amp --control faults");
	struct tmux tmux = tmux_open(80, 24, "spiderlab monitor bitalino:amp --heart same");

	assert_contains(tmux_wait_for(tmux, "beats a minute"), "Heart: ECG, mV");
	write_file("faults", "heart-lead-off\n");
	assert_contains(tmux_wait_for(tmux, "press each ECG electrode on"), "Skin: good signal");
	write_file("faults", "ok\n");
	tmux_wait_for(tmux, "beats a minute");
	write_file("faults", "unplug\n");
	assert_contains(tmux_wait_for(tmux, "Heart: the sensor is lost"), "Heart rate –");
	tmux_press(tmux, "q");
	tmux_wait_for(tmux, "[exit 0]");
	tmux_close(tmux);
	process_kill(emulator, SIGTERM);
}

START_TEST(monitor_tells_scripts_of_the_heart)
{
	json_t *summary =
		run_json("spiderlab monitor sim --heart same,signal=pulse --json --duration 0.2");
	json_t *heart = json_object_get(summary, "heart");

	ck_assert_str_eq(json_string_value(json_object_get(heart, "signal")), "pulse");
	ck_assert(
		json_equal(json_object_get(heart, "samples"), json_object_get(summary, "samples")));
	json_decref(summary);
	assert_contains(run_ok("spiderlab monitor sim --heart sim --duration 0.1"),
			"\tquality\theart_bpm\tbeats\theart_quality\n");
	run_fails("mkfifo quiet; spiderlab monitor sim --heart lines:quiet --duration 0.1", 1,
		  "heart: no sample came from lines:quiet");
	ck_assert(!strstr(run_ok("spiderlab monitor sim --heart none --duration 0.1"), "heart"));
	run_fails("spiderlab emulate grove --signal ecg", 2, "emulate lines or tcp");
	run_fails("spiderlab emulate --signal heart", 2, "ecg, pulse or intervals");

	run_ok("(echo eda,ecg; yes 4,-0.5 | head -9000) >both.csv");
	struct process emulator = emulate("--signal ecg --play both.csv,rate=100 --link amp");

	assert_contains(run_ok("head -n 3 amp"), "-0.5000\n-0.5000\n");
	process_kill(emulator, SIGTERM);
}

START_TEST(monitor_serves_scripts)
{
	write_file("eda.csv", "eda\n5\n5.1\n5.2\n");
	json_t *summary = run_json("spiderlab monitor file:eda.csv,rate=10 --json");

	ck_assert_int_eq(json_integer_value(json_object_get(summary, "samples")), 3);
	ck_assert_str_eq(json_string_value(json_object_get(summary, "quality")), "ended");
	ck_assert(json_is_null(json_object_get(summary, "full_scale_us")));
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

static double last_scl_us(struct process monitor)
{
	const char *row = NULL;

	for (const char *end = read_file(monitor.out_path); strchr(end, '\n');
	     end = strchr(end, '\n') + 1)
		row = end;
	return row ? strtod(strchr(strchr(row, '\t') + 1, '\t') + 1, NULL) : NAN;
}

/* The ECG of either BITalino board would read as 2 or 12.5 microsiemens. */
START_TEST(a_recording_reads_the_same_through_every_amplifier)
{
	static const char *const kinds[][3] = {
		{ "lines", "lines", "" },
		{ "Grove", "GROVE", "" },
		{ "bitalino", "BITalino", "" },
		{ "bitalino --firmware 4.0", "bitalino", ",formula=B" },
		{ "shimmer", "shimmer", "" },
		{ "shimmer3r --firmware 1.0.23", "shimmer", "" },
		{ "TCP --listen 127.0.0.1:0", "Tcp", "" },
	};
	struct process emulators[COUNT_OF(kinds)], monitors[COUNT_OF(kinds)];

	run_ok("(echo eda; yes 4 | head -3; echo 5; yes 6 | head -200) >person.csv");
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		emulators[i] = emulate(format("%s --play person.csv,rate=1", kinds[i][0]));
		monitors[i] = process_start(format("spiderlab monitor %s:%s%s", kinds[i][1],
						   process_first_line(emulators[i]), kinds[i][2]));
	}
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		wait_until(fabs(last_scl_us(monitors[i]) - 6) < 0.05);
		process_kill(monitors[i], SIGKILL);
		process_kill(emulators[i], SIGTERM);
	}
}

START_TEST(a_recording_waits_for_its_host_and_then_ends)
{
	run_ok("(echo eda; seq 4 200) >long.csv");
	struct process emulator = emulate("--play long.csv,rate=2 --link amp");

	assert_contains(run_ok("head -n 5 amp"), "4.0000\n4.0200\n4.0400\n");
	process_kill(emulator, SIGTERM);

	write_file("eda.csv", "eda\n4\n5\n");
	ck_assert_str_eq(
		run("spiderlab emulate --play eda.csv,rate=100 --duration 0.2").err,
		"spiderlab: read as plain table, column 1 \"eda\" taken as uS (uS = raw), 100 Hz as given\n");
	emulator = emulate("--play eda.csv,rate=100 --link amp");
	run("cat amp");
	struct result result = process_wait(emulator);

	assert_contains(result.err, "the recording has ended");
	ck_assert_int_eq(result.status, 0);
	run_fails("spiderlab emulate --play eda.csv", 2, ",rate=");
	run_fails("spiderlab emulate --play eda.csv --profile panic", 2, "keep one");
}

START_TEST(an_amplifier_that_will_not_stream_gets_its_mend)
{
	static const char *const cases[][3] = {
		{ "shimmer3r --faults sd-sync", "shimmer:amp", "turn SD sync off" },
		{ "shimmer3r --faults sd-logging", "shimmer:amp", "stop the logging" },
		{ "bitalino --firmware 4.0", "bitalino:amp,formula=A", "channel=" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct process emulator = emulate(format("%s --link amp", cases[i][0]));
		struct process monitor = process_start(format("spiderlab monitor %s", cases[i][1]));

		wait_until(has_said(monitor, cases[i][2]));
		ck_assert(!strstr(process_kill(monitor, SIGKILL).err, "garbage"));
		process_kill(emulator, SIGTERM);
	}
}

START_TEST(a_stated_full_scale_turns_clipping_into_saturation)
{
	struct process emulator = emulate("--faults saturated --link amp");
	struct process monitor = process_start("spiderlab monitor lines:amp,full_scale=100");

	wait_until(has_printed(monitor, "\tsaturated\n"));
	process_kill(monitor, SIGKILL);
	assert_contains(run("spiderlab monitor bitalino:amp --json --duration 0.1").out, "24.951");
	process_kill(emulator, SIGTERM);
	run_fails("spiderlab monitor bitalino:amp,full_scale=30", 2, "no setting \"full_scale\"");
}

TEST_SUITE("sensor commands", each_format_is_read_through_libserialport,
	   libserialport_ports_are_locked_and_reopened,
	   emulate_takes_faults_from_its_input_and_refuses_bad_ones,
	   monitor_shows_the_trace_and_the_mend, monitor_serves_scripts,
	   monitor_shows_the_heart_beside_the_skin, monitor_tells_scripts_of_the_heart,
	   ports_lists_this_computer, a_recording_reads_the_same_through_every_amplifier,
	   a_recording_waits_for_its_host_and_then_ends,
	   an_amplifier_that_will_not_stream_gets_its_mend,
	   a_stated_full_scale_turns_clipping_into_saturation)
