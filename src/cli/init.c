#include "src/base/rng.h"
#include "src/cli/commands.h"
#include "src/forms/instrument.h"
#include "src/study/study.h"

/* No error, since a lab's own instrument can only be put in once the folder is there. */
static void warn_of_missing_forms(const char *folder)
{
	struct error missing;
	struct study *study = study_open(folder, &missing);

	if (!study || !instrument_check_protocol(folder, study->protocol, &missing))
		print_message("before the first session: %s", missing.message);
	study_close(study);
}

static bool run_init(const struct arguments *args, struct error *err)
{
	const char *folder = args->operands[0];
	uint64_t seed = rng_fresh_seed();

	if (!arguments_seed(args, &seed, err) ||
	    !study_create(folder, arguments_text(args, "protocol"), seed, err))
		return false;
	print_message("made the study %s; check the FSQ cut-off in its " STUDY_SETTINGS
		      ", then open it with `spiderlab --study %s`",
		      folder, folder);
	warn_of_missing_forms(folder);
	return true;
}

const struct command init_command = {
	.name = "init",
	.operands = "DIR",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Make a new study folder",
	.details = "DIR must be new or empty. Only you can read it afterwards.",
	.options = {
		{ "protocol", "FILE", "the protocol to copy in (default: the paper's)" },
		{ "seed", "N", "fixes the list of orders (default: a random one)" },
	},
	.example = "init spiders",
	.run = run_init,
};
