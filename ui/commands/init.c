/* The commands that set a study up: init and share. */
#include "src/base/files.h"
#include "src/base/rng.h"
#include "src/forms/instrument.h"
#include "src/study/sharing.h"
#include "src/study/study.h"
#include "ui/commands/commands.h"

static bool share(const struct study *study, const char *name, gid_t group, struct error *err)
{
	struct error warning;

	if (!sharing_begin(study->folder, group, err))
		return false;
	print_message("everyone in the group %s can now read, run and change this study", name);
	if (!sharing_check_way(study->folder, group, &warning))
		print_message("%s", warning.message);
	return true;
}

static bool run_init(const struct arguments *args, struct error *err)
{
	const char *folder = args->operands[0], *group_name = arguments_text(args, "group");
	uint64_t seed = rng_fresh_seed();
	struct error missing;
	gid_t group = 0;

	if (!arguments_seed(args, &seed, err) ||
	    (group_name && !sharing_find_group(group_name, &group, err)))
		return false;
	if (!study_create(folder, arguments_text(args, "protocol"), seed, err))
		return false;
	print_message("made the study %s; check who may take part in its " STUDY_SETTINGS
		      ", then open it with `spiderlab --study %s`",
		      folder, folder);

	struct study *study = study_open_settings(folder, err);
	bool ok = study && (!group_name || share(study, group_name, group, err));

	if (ok && study_is_trial(study))
		print_message(STUDY_TRIAL_ADVICE);
	/* No error, since a lab's own instrument can only be put in once the folder is there. */
	if (ok && !instrument_check_protocol(folder, study->protocol, &missing))
		print_message("before the first session: %s", missing.message);
	if (ok && folder_is_remote(study->folder))
		print_message("%s " STUDY_REMOTE_WARNING, folder);
	study_close(study);
	return ok;
}

const struct command init_command = {
	.name = "init",
	.operands = "DIR",
	.summary = "Make a new study folder",
	.details = "DIR must be new or empty. Only you can read it, unless you give a group.",
	.options = {
		{ "protocol", "FILE", "the protocol to copy in: a file, or a name such as felt or trial (default: paper)" },
		{ "seed", "N", "fixes the list of orders (default: a random one)" },
		{ "group", "GROUP", "share it with the accounts of this Unix group" },
	},
	.example = "init spiders",
	.run = run_init,
};

static bool run_share(const struct arguments *args, struct error *err)
{
	struct study *study = study_open_settings(arguments_study(args), err);
	gid_t group = 0;
	bool ok = study && sharing_find_group(args->operands[0], &group, err) &&
		  share(study, args->operands[0], group, err);

	study_close(study);
	return ok;
}

const struct command share_command = {
	.name = "share",
	.operands = "GROUP",
	.summary = "Share a study with the accounts of a Unix group",
	.details =
		"Any of them can then screen, run, attach, stop, export and withdraw. Everything\n"
		"in the folder is opened to the group, and closed to everyone else.",
	.options = { OPTION_STUDY },
	.example = "share lab --study /srv/spiders",
	.run = run_share,
};
