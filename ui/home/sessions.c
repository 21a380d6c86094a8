#include "src/base/rng.h"
#include "src/study/adverse_events.h"
#include "src/study/screening.h"
#include "ui/console.h"
#include "ui/home/actions.h"
#include "ui/summary.h"
#include "ui/visit.h"

#include <ctype.h>

#define DRY_RUN_ID "practice"

bool home_attach(struct home *home, struct error *err)
{
	return console_run(home->terminal, home->folder, err);
}

/* The engine is forked, and must inherit neither the terminal nor the ledger. */
static bool launch(struct home *home, struct engine_options options, struct error *err)
{
	struct error reopening;

	home_close(home);
	terminal_close(home->terminal);
	bool launched = engine_launch(&options, err);

	home->terminal = terminal_open(&reopening);
	if (!home->terminal || !home_reload(home, &reopening) || !launched)
		return false;
	bool ok = home_attach(home, err);

	if (ok || err->status == EXIT_ENDED_EARLY)
		visit_follow_session(home->terminal, &options);
	return ok;
}

static struct engine_options options_for(const struct home *home, const char *id, int visit)
{
	return (struct engine_options){ home->folder, id, .speed = 1, .seed = rng_fresh_seed(),
					.visit = visit };
}

static bool settle_devices(struct home *home, struct error *err)
{
	if ((!*home->study->sensor || !*home->study->host) && !home_devices(home, err))
		return false;
	return (*home->study->sensor && *home->study->host) || home_cancelled(err);
}

/* One key must not open a session for whoever happens to be selected. */
static bool confirm_run(struct home *home, const struct visit_plan *plan, struct error *err)
{
	const struct participant *participant = &home->participant;
	const struct attempt *last =
		roster_deciding_attempt(&home->overview.roster, participant->id, false);
	char title[64], text[sizeof(struct screening_verdict) + 400] = "";

	if (participant->eligibility != ELIGIBILITY_ELIGIBLE)
		TEXT_SET(
			text,
			"%s.\n\nThe session starts only with an override, and your reason is recorded. ",
			screening_verdict(home->study, participant).text);
	if (last && !study_is_trial(home->study))
		TEXT_APPEND(
			text,
			"%s has had a session already (%s), which is kept. A new attempt has the same order.",
			participant->id, attempt_state_text(last));
	TEXT_SET(title, "Run %s%s?", participant->id, *text ? " all the same" : "");
	if (!*text && !visit_plan_asks(plan))
		TEXT_SET(text, "Check that the person with you is %s.", participant->id);
	return !*text || dialog_confirm(home->terminal, title, text) || home_cancelled(err);
}

bool home_check_idle(const struct home *home, struct error *err)
{
	return !study_engine_running(home->study) ||
	       fail(err, "a session is running already; press a to go back to it");
}

bool home_run_visit(struct home *home, int visit, struct error *err)
{
	const struct participant participant = home->participant;
	struct engine_options options = options_for(home, participant.id, visit);
	struct engine_options planned = options;
	struct visit_plan plan;

	if (!home_check_real(home, err) || !visit_plan_run(home->study, &planned, &plan, err))
		return false;
	if (!home->study->protocol->visits[plan.visit - 1].has_phases)
		return visit_confirm(home->terminal, home->study, &options, err) &&
		       visit_give_forms(home->terminal, home->study, &options, err);
	return home_check_idle(home, err) && confirm_run(home, &plan, err) &&
	       home_settle_stratum(home, err) && settle_devices(home, err) &&
	       visit_confirm(home->terminal, home->study, &options, err) &&
	       launch(home, options, err);
}

bool home_run_session(struct home *home, struct error *err)
{
	return home_run_visit(home, NEXT_VISIT, err);
}

static bool choose_rehearsal(struct home *home, int *visit)
{
	const struct protocol *protocol = home->study->protocol;
	struct menu menu = { 0 };

	if (protocol->visit_count == 1)
		return true;
	for (int i = 0; i < protocol->visit_count; i++)
		menu_add(&menu, i + 1, "%s%s", protocol->visits[i].name,
			 protocol->visits[i].has_phases ? "" : " (only forms)");
	*visit = menu_choose(&menu, home->terminal, "Dry run", "Of which visit?");
	return *visit > 0;
}

bool home_dry_run(struct home *home, struct error *err)
{
	enum {
		SIMULATED,
		SPED_UP,
		OWN_DEVICES
	};
	static const char *const kinds[] = { "With a simulated participant and VR app",
					     "The same, ten times as fast",
					     "With the study's own sensor and VR app" };
	struct engine_options options = options_for(home, DRY_RUN_ID, 1);

	options.dry_run = true;
	if (!home_check_idle(home, err))
		return false;
	if (!choose_rehearsal(home, &options.visit))
		return true;
	if (!home->study->protocol->visits[options.visit - 1].has_phases)
		return visit_give_forms(home->terminal, home->study, &options, err);
	int kind = dialog_menu(home->terminal, "Dry run",
			       "For practice and pilots. It is kept apart from the real data.",
			       kinds, COUNT_OF(kinds), 0);

	if (kind == SPED_UP)
		options.speed = 10;
	if (kind != OWN_DEVICES)
		options.sensor = options.host = "sim";
	return kind < 0 ||
	       ((kind != OWN_DEVICES || settle_devices(home, err)) && launch(home, options, err));
}

/* The summary follows even part of the answers, since those can be alarming too. */
static bool finish_forms(struct home *home, const char *recording_path, struct error *err)
{
	char path[PATH_MAX];

	TEXT_SET(path, "%s", recording_path);
	if (!forms_give_remaining(home->terminal, home->study->folder, path, false, err) &&
	    err->status != EXIT_ENDED_EARLY)
		return false;
	/* Reading the study settles a visit that is only forms. */
	return home_reload(home, err) && summary_show(home->terminal, path, err);
}

bool home_forms(struct home *home, struct error *err)
{
	const struct overview_row *row = &home->overview.rows.items[home->selected];
	const struct attempt *attempt = row->open_forms ? row->open_forms : row->attempt;

	if (row->attempt && row->attempt->running)
		return home_attach(home, err);
	if (!attempt || !attempt->recorded)
		return reject(err, "%s has had no session, so no forms are due",
			      home->participant.id);
	if (row->digest->state == DIGEST_KNOWN && !row->open_forms)
		return reject(err, "%s has answered every form", home->participant.id);
	return finish_forms(home, attempt->recording_path, err);
}

bool home_staff_forms(struct home *home, struct error *err)
{
	return visit_give_staff_forms(home->terminal, home->study, home->participant.id, ALL_VISITS,
				      false, (struct staff_request){ 0 }, err);
}

bool home_adverse_event(struct home *home, struct error *err)
{
	return visit_give_staff_forms(home->terminal, home->study, home->participant.id, ALL_VISITS,
				      false, (struct staff_request){ .add = ADVERSE_FORM }, err);
}

bool home_browse(struct home *home, struct error *err)
{
	enum {
		SUMMARY,
		REPLAY,
		FORMS
	};
	static const char *const ways[] = { "summary", "replay", "finish the forms" };
	const struct roster *roster = &home->overview.roster;
	struct menu menu = { 0 };

	for (size_t i = roster->attempts.count; i-- > 0;) {
		const struct attempt *attempt = &roster->attempts.items[i];
		int last = home->overview.digests[i].open_forms ? FORMS : REPLAY;

		if (strcmp(attempt->participant, home->participant.id) != 0 ||
		    !attempt_has_data(attempt) || attempt->running)
			continue;
		struct attempt_title title = attempt_title(home->study->protocol, attempt);

		*title.text = (char)toupper(*title.text);
		for (int way = SUMMARY; way <= last; way++)
			if (way != REPLAY || !attempt->forms_only)
				menu_add(&menu, i * COUNT_OF(ways) + way, "%s, %s: %s", title.text,
					 attempt_state_text(attempt), ways[way]);
	}
	if (!menu.texts.count)
		return reject(err, "%s has no past session", home->participant.id);
	int chosen = menu_choose(&menu, home->terminal, home->participant.id, NULL);

	if (chosen < 0)
		return true;
	const char *path = roster->attempts.items[chosen / COUNT_OF(ways)].recording_path;
	int way = chosen % COUNT_OF(ways);

	if (way == FORMS)
		return finish_forms(home, path, err);
	if (way == SUMMARY)
		return summary_show(home->terminal, path, err);
	return !home_may_show_arms(home, "The replay shows their arm. Play it?") ||
	       console_replay(home->terminal, path, err);
}
