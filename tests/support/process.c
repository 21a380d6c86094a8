#include "tests/support/process.h"

#include "src/base/net.h"
#include "src/base/rng.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct process start_shell(const char *script)
{
	static int started;
	/* Outside the test's own folder, which may be a study or be searched for leftovers. */
	const char *stem = format("%s.%d.%d", keep(get_current_dir_name()), getpid(), started++);
	struct process process = { .out_path = format("%s.out", stem),
				   .err_path = format("%s.err", stem) };

	write_file(process.out_path, "");
	write_file(process.err_path, "");
	fflush(NULL);
	process.pid = fork();
	if (process.pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
		dup2(open(process.out_path, O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		dup2(open(process.err_path, O_WRONLY | O_CLOEXEC), STDERR_FILENO);
		execl("/bin/sh", "sh", "-c", script, NULL);
		_exit(127);
	}
	ck_assert_int_gt(process.pid, 0);
	return process;
}

struct process process_start(const char *command)
{
	return start_shell(format("exec %s", command));
}

struct result process_wait(struct process process)
{
	int status;

	ck_assert_int_eq(waitpid(process.pid, &status, 0), process.pid);
	return (struct result){ WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
				read_file(process.out_path), read_file(process.err_path) };
}

struct result process_kill(struct process process, int signal)
{
	kill(process.pid, signal);
	return process_wait(process);
}

const char *process_first_line(struct process process)
{
	wait_until(strchr(read_file(process.out_path), '\n'));
	const char *out = read_file(process.out_path);

	return format("%.*s", (int)strcspn(out, "\n"), out);
}

struct result run(const char *command)
{
	return process_wait(start_shell(command));
}

const char *run_ok(const char *command)
{
	struct result result = run(command);

	ck_assert_msg(result.status == 0, "%s: status %d\n%.3000s", command, result.status,
		      result.err);
	return result.out;
}

json_t *run_json(const char *command)
{
	const char *out = run_ok(command);
	json_t *document = json_loads(out, 0, NULL);

	ck_assert_msg(document, "%s: not JSON:\n%.3000s", command, out);
	return document;
}

void run_fails(const char *command, int status, const char *message)
{
	struct result result = run(command);

	ck_assert_msg(result.status == status, "%s: status %d, not %d\n%.3000s", command,
		      result.status, status, result.err);
	assert_contains(result.err, message);
}

/* Below the kernel's own range, so that no other suite's socket is given it meanwhile. */
int free_port(void)
{
	struct error err;
	int listener;

	do
		listener = net_listen(
			format("127.0.0.1:%d", 10000 + (int)(rng_fresh_seed() % 22000)), &err);
	while (listener < 0);
	int port = net_port(listener);

	close(listener);
	return port;
}
