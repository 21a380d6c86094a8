#include "src/study/withdraw.h"
#include "ui/forms/screening.h"
#include "ui/home/actions.h"

#include <ctype.h>
#include <strings.h>

/*
 * After P09 comes P10. Nothing is known of those who withdrew but their count, which keeps the
 * usual numbering clear of the ids on their paper forms.
 */
static void suggest_id(const struct overview *overview, char *id, size_t size)
{
	const participant_array *participants = &overview->roster.participants;
	unsigned long long least = 1ULL + overview->flow.enrolled;

	text_format(id, size, "P%02llu", least);
	ARRAY_EACH(participant, *participants) {
		const char *last = participant->id, *digits = strchr(last, '\0');

		while (digits > last && isdigit((unsigned char)digits[-1]))
			digits--;
		unsigned long long next = strtoull(digits, NULL, 10) + 1;

		if (participant->real && *digits)
			text_format(id, size, "%.*s%0*llu", (int)(digits - last), last,
				    (int)strlen(digits), MAX(next, least));
	}
}

bool home_check_real(const struct home *home, struct error *err)
{
	return home->participant.real ||
	       reject(err,
		      "%s is only for dry runs; press t for another, or n to enrol a participant",
		      home->participant.id);
}

bool home_settle_stratum(struct home *home, struct error *err)
{
	struct study *study = home->study;

	if (!study->stratum_count ||
	    text_find(home->participant.stratum, study->strata, study->stratum_count) >= 0)
		return true;
	int chosen = dialog_menu(home->terminal, home->participant.id,
				 "Which group are they in? Each is balanced by itself.",
				 study->strata, study->stratum_count, 0);

	return chosen < 0
		       ? home_cancelled(err)
		       : study_set_stratum(study, &home->participant, study->strata[chosen], err);
}

static bool enrol_new(struct home *home, const char *id, struct error *err)
{
	struct participant participant;

	if (study_find_participant(home->study, id, &participant, err) && participant.real)
		return reject(err, "%s is enrolled already", participant.id);
	if (!study_enrol(home->study, id, true, &participant, err))
		return false;
	home->participant = participant;
	return true;
}

bool home_enrol(struct home *home, struct error *err)
{
	char id[2 * NAME_SIZE];
	const char *text =
		"Their id: a code, never a name. Enter takes the suggestion, and typing replaces it.";

	suggest_id(&home->overview, id, sizeof id);
	do {
		if (!dialog_prompt(home->terminal, "New participant", text, id, sizeof id))
			return true;
		text = err->message;
	} while (!enrol_new(home, id, err));
	return home_settle_stratum(home, err) && home_reload(home, err) && home_screen(home, err);
}

static bool key_in_total(struct home *home, struct error *err)
{
	char typed[16] = "", text[120];

	TEXT_SET(text,
		 "The sum of the 18 answers, each coded %s. The answers themselves are not kept.",
		 home->study->screening.coding);
	if (!dialog_prompt(home->terminal, "FSQ total", text, typed, sizeof typed))
		return home_cancelled(err);
	return screening_key_in_total(home->study, home->participant.id, typed,
				      (struct screening_options){ .replace = true }, err);
}

bool home_screen(struct home *home, struct error *err)
{
	enum {
		WHOLE_FORM,
		TOTAL_ONLY,
		LATER
	};
	static const char *const ways[] = { "The form: answered here, or typed in from paper",
					    "Only its total, scored elsewhere", "Not now" };
	bool again = home->participant.eligibility != ELIGIBILITY_UNSCREENED;
	char title[64], text[320];

	if (!home_check_real(home, err))
		return false;
	home_draw(home, NULL);
	TEXT_SET(title, "Screen %s", home->participant.id);
	TEXT_SET(text, "%s. A new screening by the published form, once finished, takes its place.",
		 screening_verdict(home->study, &home->participant).text);
	int way = dialog_menu(
		home->terminal, title,
		again ? text : "The Fear of Spiders Questionnaire (FSQ) decides who may take part.",
		ways, COUNT_OF(ways), again ? LATER : WHOLE_FORM);

	if (way < 0 || way == LATER)
		return true;
	bool ok = way == TOTAL_ONLY ? key_in_total(home, err)
				    : screening_give(home->terminal, home->study,
						     &home->participant, false, again, err);

	if (ok && home_reload(home, err))
		home_tell(home, title, screening_verdict(home->study, &home->participant).text);
	return ok;
}

static bool erase(struct home *home, bool withdrawing, struct error *err)
{
	const struct participant participant = home->participant;
	char title[64], text[320], typed[NAME_SIZE] = "";

	TEXT_SET(title, "%s %s?", withdrawing ? "Withdraw" : "Remove", participant.id);
	TEXT_SET(text, "%s\n\nTo go on, type %s.",
		 withdrawing ? WITHDRAWAL_WARNING : REMOVAL_WARNING, participant.id);
	if (!dialog_prompt(home->terminal, title, text, typed, sizeof typed))
		return true;
	if (strcasecmp(typed, participant.id) != 0)
		return reject(err, "that was not %s, so nothing was erased", participant.id);
	home_draw(home, NULL);
	if (!dialog_confirm(home->terminal, title, "This cannot be undone."))
		return true;
	home_show_busy(home, "Erasing");

	json_t *copies = json_object();
	bool ok = study_erase(home->study, participant.id, withdrawing, copies, err);
	char *outcome = withdrawal_describe(copies, participant.id, withdrawing);

	if (ok && home_reload(home, err))
		home_tell(home, withdrawing ? "Withdrawn" : "Removed", outcome);
	free(outcome);
	json_decref(copies);
	return ok;
}

bool home_withdraw(struct home *home, struct error *err)
{
	return erase(home, true, err);
}

bool home_correct_id(struct home *home, struct error *err)
{
	static const char *const ways[] = { "Rename it",
					    "Remove it, if it has had no real session" };
	char new_id[2 * NAME_SIZE], question[4 * NAME_SIZE];
	int way = dialog_menu(home->terminal, home->participant.id, "Was this id mistyped?", ways,
			      COUNT_OF(ways), 0);

	home_draw(home, NULL);
	if (way != 0)
		return way < 0 || erase(home, false, err);
	TEXT_SET(new_id, "%s", home->participant.id);
	if (!dialog_prompt(home->terminal, "The right id",
			   "Their screening, recordings and order go with them.", new_id,
			   sizeof new_id))
		return true;
	if (!participant_check_id(new_id, err))
		return false;
	TEXT_SET(question, "Rename %s to %s?", home->participant.id, new_id);
	home_draw(home, NULL);
	if (!dialog_confirm(home->terminal, question, "Earlier exports keep the former id."))
		return true;
	if (!study_rename(home->study, home->participant.id, new_id, err))
		return false;
	TEXT_SET(home->participant.id, "%s", new_id);
	return true;
}
