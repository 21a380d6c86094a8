#include "ui/console.h"

bool console_run(struct terminal *terminal, const char *study_folder, struct error *err)
{
	(void)terminal, (void)study_folder;
	return fail(err, "this build has no console yet; use --headless");
}

bool console_replay(struct terminal *terminal, const char *recording_path, struct error *err)
{
	return console_run(terminal, recording_path, err);
}
