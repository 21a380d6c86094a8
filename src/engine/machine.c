#include "src/engine/machine.h"

#include "src/base/files.h"
#include "src/engine/client.h"
#include "src/engine/control.h"
#include "src/record/format.h"
#include "src/study/study.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <regex.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LOCK_PATIENCE_NS (300 * MILLISECOND_NS)
#define FASTEST_RATE_HZ 2000
#define LOG_FILES_BYTES (16 << 20)

static void name_rival(const char *study_folder, struct error *err)
{
	struct error why;
	struct client *rival = client_open(study_folder, CLIENT_SCRIPT, &why);
	int probe = control_connect(study_folder);

	if (rival)
		fail(err,
		     "the session of %s is already running in this study (engine %d); "
		     "`spiderlab attach` shows it and `spiderlab ctl end` ends it",
		     client_view(rival)->identity.participant, (int)client_engine_pid(rival));
	else if (probe >= 0)
		*err = why;
	else
		fail(err,
		     "a session is just starting or closing in this study; try again in a moment");
	if (probe >= 0)
		close(probe);
	client_close(rival);
}

/* Others take the lock for an instant to see whether it is free, so one refusal means little. */
int machine_lock_study(const char *study_folder, struct error *err)
{
	char *path = xasprintf("%s/" STUDY_LOCK, study_folder);
	int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	int64_t give_up_ns = clock_now_ns() + LOCK_PATIENCE_NS;

	if (lock < 0)
		fail(err, "cannot write in %s: %s; a session needs a writable study folder",
		     study_folder, strerror(errno));
	free(path);
	while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB)) {
		if (clock_now_ns() > give_up_ns) {
			close(lock);
			name_rival(study_folder, err);
			return -1;
		}
		usleep(5000);
	}
	return lock;
}

/* Twice the protocol's length allows for preflight and pauses. */
bool machine_has_room(const char *study_folder, const struct protocol *protocol, double rate_hz,
		      struct error *why)
{
	double needed = LOG_FILES_BYTES;
	struct statvfs disk;

	for (int i = 0; i < protocol->phase_count; i++)
		needed += 2 * clock_seconds(protocol->phases[i].duration_ns) * PACKED_SAMPLE_SIZE *
			  (rate_hz > 0 ? rate_hz : FASTEST_RATE_HZ);
	if (statvfs(study_folder, &disk))
		return fail(why, "cannot tell the free disk space: %s", strerror(errno));
	double free_bytes = (double)disk.f_bavail * disk.f_frsize;

	return free_bytes >= needed ||
	       fail(why, "the disk has %.0f MB free and this session may need %.0f MB; make room",
		    free_bytes / 1e6, needed / 1e6);
}

bool machine_kills_at_logout(void)
{
	bool kills = false;
	struct error ignored;
	regex_t setting;
	glob_t files;

	if (regcomp(&setting, "^KillUserProcesses *= *(yes|true|on|1)",
		    REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
		return false;
	glob("/etc/systemd/logind.conf{,.d/*.conf}", GLOB_BRACE, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		char *text = file_read_text(files.gl_pathv[i], SETTINGS_SIZE_LIMIT, &ignored);

		kills |= text && regexec(&setting, text, 0, NULL, 0) == 0;
		free(text);
	}
	globfree(&files);
	regfree(&setting);
	return kills;
}
