/* The operator's side of the forms: the choice of mode, and leaving. */
#include "ui/forms/forms.h"

#include "src/study/adverse_events.h"
#include "src/study/recorded_session.h"
#include "src/study/study.h"
#include "ui/dialog.h"
#include "ui/forms/filling.h"
#include "ui/forms/screening.h"
#include "ui/names.h"
#include "ui/widgets.h"

#include <curses.h>

#define RETRY_NS SECOND_NS

enum menu_choice {
	CHOICE_PARTICIPANT,
	CHOICE_STAFF,
	CHOICE_ADD,
	CHOICE_CORRECT,
	CHOICE_WORDING,
	CHOICE_PAPER,
	CHOICE_OUR_QUESTIONS,
	CHOICE_LEAVE,
	CHOICE_COUNT
};

static const struct {
	int key;
	const char *text;
} choices[CHOICE_COUNT] = {
	[CHOICE_PARTICIPANT] = { PRESS_NONE, "Hand the keyboard to the participant" },
	[CHOICE_STAFF] = { PRESS_NONE, "Fill in what is left" },
	[CHOICE_ADD] = { 'a', "Record a new adverse event" },
	[CHOICE_CORRECT] = { 'c', "Correct an answer" },
	[CHOICE_WORDING] = { 'w', "Install the published wording" },
	[CHOICE_OUR_QUESTIONS] = { 'o',
				   "Hand the keyboard over, and ask spiderlab's own questions" },
	[CHOICE_PAPER] = { 'p', "Type in answers from paper" },
	[CHOICE_LEAVE] = { 'q', "Leave" },
};

struct listed_form {
	struct sitting *sitting;
	struct wording *wording;
	bool late;
	struct error fault; /* why the installed wording is not used, if its status is set */
};

struct menu {
	struct terminal *terminal;
	const struct study *study;
	const char *participant, *stimulus;
	struct labels labels, staff_labels; /* all that staff read is in English */
	struct error labels_fault;
	bool dry_run, calibrated;
	bool paper;	     /* it opens in paper entry */
	bool published_only; /* it replaces a screening by the published form */
	ARRAY(struct listed_form) forms;
	const struct staff_request *staff; /* NULL on the page of the participant's forms */
	struct recorded_session *session;  /* NULL at screening */
};

static void load_wording(struct listed_form *form)
{
	wording_free(form->wording);
	form->fault.status = EXIT_DONE;
	if (!(form->wording = wording_load(form->sitting->instrument, &form->fault)))
		form->wording = wording_of_cues(form->sitting->instrument);
}

static void add_form(struct menu *menu, struct sitting *sitting, bool late)
{
	struct listed_form form = { .sitting = sitting, .late = late };

	load_wording(&form);
	ARRAY_PUSH(menu->forms, form);
}

static bool lacks_wording(const struct listed_form *form)
{
	return wording_asks_ours(form->wording, form->sitting->instrument);
}

static bool suits_screen(const struct listed_form *form)
{
	return !form->late && (form->wording->file || !form->sitting->instrument->needs_wording);
}

/* Whether this choice brings the form up. Some take finished forms too, to correct a slip. */
static bool brings_up(enum menu_choice choice, const struct listed_form *form)
{
	bool open = sitting_unanswered(form->sitting) && !form->late;

	switch (choice) {
	case CHOICE_PAPER:
	case CHOICE_CORRECT:
		return true;
	case CHOICE_WORDING:
		return open && lacks_wording(form);
	case CHOICE_PARTICIPANT:
		return open && suits_screen(form) && !lacks_wording(form);
	default:
		return open && suits_screen(form);
	}
}

static bool any_brought_up(const struct menu *menu, enum menu_choice choice)
{
	ARRAY_EACH(form, menu->forms)
		if (brings_up(choice, form))
			return true;
	return false;
}

static bool is_finished(const struct menu *menu)
{
	ARRAY_EACH(form, menu->forms)
		if (sitting_unanswered(form->sitting))
			return false;
	return true;
}

static bool needs_our_questions(const struct menu *menu)
{
	ARRAY_EACH(form, menu->forms)
		if (brings_up(CHOICE_WORDING, form) && suits_screen(form))
			return true;
	return false;
}

static bool is_offered(const struct menu *menu, enum menu_choice choice)
{
	switch (choice) {
	case CHOICE_STAFF:
	case CHOICE_CORRECT:
		return menu->staff && any_brought_up(menu, choice);
	case CHOICE_ADD:
		return menu->staff &&
		       (!menu->staff->only || strcmp(menu->staff->only, ADVERSE_FORM) == 0);
	case CHOICE_OUR_QUESTIONS:
		return !menu->staff && !menu->published_only && needs_our_questions(menu);
	case CHOICE_LEAVE:
		return true;
	default:
		return !menu->staff && any_brought_up(menu, choice);
	}
}

static const struct protocol *protocol_of(const struct menu *menu)
{
	return menu->session ? menu->session->recording->protocol : NULL;
}

static void draw_form(const struct menu *menu, const struct listed_form *form, struct rect line)
{
	const struct sitting *sitting = form->sitting;
	struct rect source = rect_take_right(&line, menu->staff ? 0 : 19),
		    left = rect_take_right(&line, 10);
	const char *coding = sitting->instrument->coding;
	int unanswered = sitting_unanswered(sitting), left_off = 0;

	ARRAY_EACH(field, sitting->fields)
		left_off += sitting_awaits(sitting, field) &&
			    wording_leaves_off(form->wording, sitting->instrument, field->item);
	rect_take_right(&line,
			draw_right(line, STYLE_DIM, " %s ",
				   name_occasion(protocol_of(menu), sitting->occasion).text));
	draw_next(&line, STYLE_PLAIN, "%s", name_title(sitting->instrument).text);
	if (*coding && draw_width(", ") + draw_width(coding) <= line.width)
		draw_text(line, STYLE_PLAIN, ", %s", coding);
	if (!unanswered) {
		draw_text(left, STYLE_GOOD, " ✓ done");
		return;
	}
	draw_text(left, STYLE_PLAIN, "%3d left", unanswered - left_off);
	if (form->late)
		draw_text(source, STYLE_WARNING, "paper: time is past");
	else
		draw_text(source, brings_up(CHOICE_PARTICIPANT, form) ? STYLE_GOOD : STYLE_WARNING,
			  "%s", wording_state(form->wording, sitting->instrument).text);
}

/* A lab's own form names no language, so only its word for the stimulus can be checked. */
static void warn_of_language(const struct menu *menu, struct rect *area)
{
	const char *language = menu->labels.language;
	struct phrase foreign = { "" };
	bool untranslated = false;

	ARRAY_EACH(form, menu->forms) {
		const struct instrument *instrument = form->sitting->instrument;
		const char *its = form->wording->file ? form->wording->language : "en";

		if (!brings_up(CHOICE_OUR_QUESTIONS, form))
			continue;
		if (!form->wording->file && !lacks_wording(form))
			untranslated |= wording_find_placeholder(form->wording, instrument) != NULL;
		else if (!language_is_same(its, language))
			TEXT_APPEND(foreign.text, "%s%s in %s", *foreign.text ? ", " : "",
				    instrument->name, language_is_english(its) ? "English" : its);
	}
	if (*foreign.text && menu->labels.theirs)
		draw_paragraph(area, STYLE_BAD,
			       "This study's language is %s, but the participant would read %s.",
			       language, foreign.text);
	if (untranslated && !language_is_english(language) &&
	    labels_name(&menu->labels, menu->stimulus) == menu->stimulus)
		draw_paragraph(area, STYLE_BAD,
			       "A form would say \"%s\" in English. Add your word to " WORDS_FILE
			       ": names = ( [\"%s\", \"...\"] );",
			       menu->stimulus, menu->stimulus);
}

static void draw_notes(const struct menu *menu, struct rect area)
{
	ARRAY_EACH(form, menu->forms)
		if (form->fault.status)
			draw_paragraph(&area, STYLE_BAD, "Wording not used. %s",
				       form->fault.message);
	if (menu->labels_fault.status)
		draw_paragraph(&area, STYLE_BAD, "Translation not used. %s",
			       menu->labels_fault.message);
	if (!menu->staff)
		warn_of_language(menu, &area);
	if (menu->calibrated)
		draw_paragraph(&area, STYLE_WARNING,
			       "Say that the calibration does not count as a %s scene.",
			       menu->stimulus);
	if (menu->published_only && needs_our_questions(menu))
		draw_paragraph(
			&area, STYLE_WARNING,
			"spiderlab's own questions are not offered: they decide nothing, so they cannot replace the screening that %s has.",
			menu->participant);
	if (is_offered(menu, CHOICE_OUR_QUESTIONS))
		draw_paragraph(
			&area, STYLE_WARNING,
			"spiderlab's own questions are not the published ones, and have not been validated. %s",
			menu->session ? "Their scores are marked so wherever they appear."
				      : "They cannot decide who may take part.");
	draw_paragraph(
		&area, STYLE_DIM, "Each answer is saved as it is given. %s",
		menu->staff
			? "Keep the screen out of the participant's sight."
			: "Ctrl-X takes you out of the forms, also when the participant has finished.");
}

struct whose {
	char text[3 * NAME_SIZE];
};

/* The same form comes at several visits, and a correction must not go into another. */
static struct whose whose_forms(const struct menu *menu)
{
	const struct protocol *protocol = protocol_of(menu);
	struct whose whose;

	TEXT_SET(whose.text, "%s%s", menu->dry_run ? "DRY RUN · " : "", menu->participant);
	if (protocol && protocol->visit_count > 1)
		TEXT_APPEND(whose.text, ", %s", protocol->visits[protocol->visit - 1].name);
	return whose;
}

static const struct binding menu_keys[] = {
	{ .name = "↑↓", .label = "Move" },
	{ .key = PRESS_ENTER,
	  .label = "Choose",
	  .help = "Choose the line marked ▶, as its letter does" },
	{ .key = PRESS_ESCAPE, .label = "Leave", .help = "Leave; the forms can be finished later" },
	{ .key = '?', .label = "Help" },
	{ 0 },
};

static const char about_menu[] =
	"Each line in the box is a form: its title, when it is due, and how many items are left. "
	"The participant can answer at this keyboard, or on paper, which you then type in. The "
	"published sentences do not come with spiderlab, so your lab installs them once.";

static void draw_menu(const struct menu *menu, enum menu_choice chosen, struct rect screen)
{
	widget_title_bar(&screen, menu->staff ? "Forms for staff" : "Questionnaires",
			 whose_forms(menu).text);
	keys_draw_bar(&screen, menu_keys);
	struct rect area = rect_centered(screen, MIN(screen.width - 2, 100), screen.height - 2);
	int rows = MIN((int)menu->forms.count + 2, area.height - CHOICE_COUNT);
	struct rect list = widget_panel(rect_take_top(&area, rows), STYLE_FRAME, "Forms");

	for (size_t i = 0; i < menu->forms.count; i++)
		draw_form(menu, &menu->forms.items[i], rect_row(list, (int)i));
	area = rect_inset(area, 2, 0);
	rect_take_top(&area, 1);
	for (enum menu_choice i = 0; i < CHOICE_COUNT; i++) {
		if (!is_offered(menu, i))
			continue;
		struct rect line = rect_take_top(&area, 1);

		draw_text(rect_take_left(&line, 2), STYLE_KEY, "%c",
			  choices[i].key ? choices[i].key : ' ');
		draw_text(line, i == chosen ? STYLE_SELECTED : STYLE_PLAIN, "%s %s%s ",
			  i == chosen ? "▶" : " ", choices[i].text,
			  i == CHOICE_PARTICIPANT && needs_our_questions(menu)
				  ? ", for the forms in green"
				  : "");
	}
	rect_take_top(&area, 1);
	draw_notes(menu, area);
}

/* The nearest choice on offer in that direction, or else `from`. */
static int next_choice(const struct menu *menu, int from, int step)
{
	for (int i = from + step; i >= 0 && i < CHOICE_COUNT; i += step)
		if (is_offered(menu, i))
			return i;
	return from;
}

/* Real data come from our own questions only when the operator has gone and chosen them. */
static enum menu_choice first_choice(const struct menu *menu)
{
	if (is_finished(menu))
		return CHOICE_LEAVE;
	if (menu->dry_run && is_offered(menu, CHOICE_OUR_QUESTIONS))
		return CHOICE_OUR_QUESTIONS;
	return next_choice(menu, -1, 1);
}

static enum menu_choice choose(const struct menu *menu)
{
	for (int chosen = first_choice(menu);;) {
		draw_menu(menu, chosen, terminal_begin(menu->terminal));
		terminal_flush(menu->terminal);
		int key = terminal_wait(menu->terminal, NEVER_NS, NULL, 0);

		if (press_leaves(key) || key == PRESS_ESCAPE || key == OPERATOR_KEY)
			return CHOICE_LEAVE;
		if (key == PRESS_ENTER)
			return chosen;
		if (key == '?')
			dialog_help(menu->terminal, "Forms", menu_keys, about_menu);
		if (key == PRESS_DOWN || key == PRESS_UP)
			chosen = next_choice(menu, chosen, key == PRESS_DOWN ? 1 : -1);
		for (enum menu_choice i = 0; key != PRESS_NONE && i < CHOICE_COUNT; i++)
			if (key == choices[i].key && is_offered(menu, i))
				return i;
	}
}

/* Behind a participant's form are other people's records, so no common key leads there. */
static bool asks_to_leave(const struct filling *filling, int key)
{
	bool finishes = key == PRESS_ENTER && filling_page(filling).kind == PAGE_END;

	return key == OPERATOR_KEY || key == PRESS_HANG_UP ||
	       (filling->about && (key == PRESS_INTERRUPT || key == PRESS_ESCAPE || finishes));
}

static bool confirm(struct terminal *terminal, const struct filling *filling, enum label question)
{
	struct confirm_words words = { filling_label(filling, LABEL_KEY_YES),
				       filling_label(filling, LABEL_YES),
				       filling_label(filling, LABEL_NO) };

	return dialog_confirm_in(terminal, words, filling_label(filling, LABEL_FOR_STAFF),
				 filling_label(filling, question));
}

static bool may_leave(struct terminal *terminal, struct filling *filling, int key)
{
	filling_keep_draft(filling);
	if (!filling_save(filling))
		return key == PRESS_HANG_UP || confirm(terminal, filling, LABEL_LEAVE_UNSAVED);
	if (key != OPERATOR_KEY || filling->about || filling_page(filling).kind == PAGE_END)
		return true;
	return confirm(terminal, filling, LABEL_LEAVE);
}

/* It has none of the glossary, which is in English and would tell of the methods. */
static void explain_page(struct terminal *terminal, const struct filling *filling)
{
	static const enum label ways[] = {
		[PAGE_GRID] = LABEL_HELP_POINTS, [PAGE_LIST] = LABEL_HELP_POINTS,
		[PAGE_TICKS] = LABEL_HELP_TICKS, [PAGE_NUMBER] = LABEL_HELP_NUMBER,
		[PAGE_TEXT] = LABEL_TYPE,	 [PAGE_END] = LABEL_THANKS,
	};
	char *text = xasprintf("%s\n\n%s", filling_label(filling, ways[filling_page(filling).kind]),
			       filling_label(filling, LABEL_HELP_ABOUT));

	dialog_message_in(terminal, filling_label(filling, LABEL_KEY_ENTER),
			  filling_label(filling, LABEL_BACK), filling_label(filling, LABEL_HELP),
			  text);
	free(text);
}

static void explain_entry(struct terminal *terminal)
{
	static const struct binding keys[] = {
		{ .name = "0-9", .help = "Give the answer that has this number" },
		{ .key = 'x', .help = "Record that there is no answer to this item" },
		{ .name = "Ctrl-U", .help = "Erase a number that is no answer" },
		{ .key = OPERATOR_KEY, .help = "Leave; the form can be finished later" },
		{ 0 },
	};

	dialog_help(
		terminal, "Forms", keys,
		"Each answer is saved as it is given. To correct one, go back to it with the arrow keys and answer again. The line at the top names the person and the form.");
}

/* True if the last page was reached. */
static bool fill(struct terminal *terminal, struct filling *filling)
{
	for (filling_begin(filling);; filling_save(filling)) {
		filling_draw(filling, terminal_begin(terminal));
		terminal_flush(terminal);
		int key = terminal_wait(terminal, filling->unsaved.status ? RETRY_NS : NEVER_NS,
					NULL, 0);
		bool at_end = filling_page(filling).kind == PAGE_END;

		if (asks_to_leave(filling, key)) {
			if (may_leave(terminal, filling, key))
				return at_end;
		} else if (key == PRESS_F1 || key == filling_help_key(filling_page(filling).kind)) {
			if (filling->about)
				explain_entry(terminal);
			else
				explain_page(terminal, filling);
		} else if (key != PRESS_NONE && key != PRESS_INTERRUPT) {
			filling_press(filling, key);
		}
	}
}

/* Gives the forms from `first` on. */
static bool give(struct menu *menu, enum menu_choice choice, size_t first, bool *reached_end,
		 struct error *err)
{
	bool paper = choice == CHOICE_PAPER;
	struct whose whose = whose_forms(menu);
	struct filling filling = { .stimulus = menu->stimulus,
				   .labels = paper || menu->staff ? &menu->staff_labels
								  : &menu->labels,
				   .about = paper || menu->staff ? whose.text : NULL,
				   .protocol = protocol_of(menu),
				   .paper = paper };

	for (size_t i = first; i < menu->forms.count; i++) {
		const struct listed_form *form = &menu->forms.items[i];

		if (!brings_up(choice, form))
			continue;
		if (paper)
			wording_hide_ours(form->wording, form->sitting->instrument);
		filling_add(&filling, form->sitting, form->wording);
	}
	*reached_end = filling.places.count && fill(menu->terminal, &filling);
	bool saved = filling_save(&filling);

	for (size_t i = first; paper && i < menu->forms.count; i++)
		load_wording(&menu->forms.items[i]);
	free(filling.places.items);
	return saved || fail(err, "the last answers were not saved: %s", filling.unsaved.message);
}

/* One that is left before its first answer was never there. */
static bool give_another(struct menu *menu, const char *instrument, bool *reached_end,
			 struct error *err)
{
	struct forms *forms = &menu->session->rows.forms;

	if (!forms_add(menu->session->recording, menu->study->folder, instrument, forms, err))
		return false;
	struct sitting *sitting = forms->items[forms->count - 1].sitting;

	add_form(menu, sitting, false);
	bool ok = give(menu, CHOICE_STAFF, menu->forms.count - 1, reached_end, err);

	if (!sitting_begun(sitting))
		wording_free(menu->forms.items[--menu->forms.count].wording);
	return ok;
}

static void install_wording(struct menu *menu)
{
	const struct listed_form *first = menu->forms.items;

	while (!brings_up(CHOICE_WORDING, first))
		first++;
	wording_screen_run(menu->terminal, menu->study, first->sitting->instrument->name);
	ARRAY_EACH(form, menu->forms)
		load_wording(form);
}

/* The staff's page stays when all is done, since there may be more to add. Frees the list. */
static bool run_menu(struct menu *menu, struct error *err)
{
	bool going_on = true, ok = true;

	labels_load(&menu->labels, menu->study->folder, &menu->labels_fault);
	labels_load(&menu->staff_labels, NULL, &(struct error){ 0 });
	if (menu->paper)
		ok = give(menu, CHOICE_PAPER, 0, &going_on, err);
	else if (menu->staff && menu->staff->add)
		ok = give_another(menu, menu->staff->add, &going_on, err);
	while (ok && going_on && (menu->staff || !is_finished(menu))) {
		enum menu_choice choice = choose(menu);

		if (choice == CHOICE_LEAVE)
			break;
		if (choice == CHOICE_WORDING)
			install_wording(menu);
		else if (choice == CHOICE_ADD)
			ok = give_another(menu, ADVERSE_FORM, &going_on, err);
		else
			ok = give(menu, choice, 0, &going_on, err);
	}
	bool finished = ok && is_finished(menu);

	if (ok && !finished)
		error_set(err, EXIT_ENDED_EARLY,
			  "the forms of %s are not finished; the answers so far are saved",
			  menu->participant);
	ARRAY_EACH(form, menu->forms)
		wording_free(form->wording);
	free(menu->forms.items);
	labels_clear(&menu->labels);
	labels_clear(&menu->staff_labels);
	return finished;
}

static bool is_wanted(const struct staff_request *request, const struct sitting *sitting)
{
	const char *only = request->add ? request->add : request->only;

	return (!only || strcmp(only, sitting->instrument->name) == 0) &&
	       (!request->add || sitting_begun(sitting));
}

/* `which` is NULL for all of the participant's. */
static bool give_session(struct menu *menu, const int *which, struct error *err)
{
	const struct recording *recording = menu->session->recording;
	const struct forms *forms = &menu->session->rows.forms;
	const struct protocol *protocol = recording->protocol;

	menu->participant = recording->identity.participant;
	menu->dry_run = recording->identity.dry_run;
	menu->stimulus = protocol->stimulus;
	for (int i = 0; !menu->staff && i < protocol->phase_count; i++)
		menu->calibrated |=
			protocol->phases[i].kind == PHASE_CALIBRATION && recording->started;
	ARRAY_EACH(form, *forms)
		if ((which ? form->which == *which : form->which != FORMS_STAFF) &&
		    (!menu->staff || is_wanted(menu->staff, form->sitting)))
			add_form(menu, form->sitting, !which && form->late);
	if (menu->staff && menu->staff->only && !menu->forms.count && !forms->lost)
		return reject(err, "this visit of %s has no form for staff named \"%.40s\"",
			      menu->participant, menu->staff->only);
	bool ok = run_menu(menu, err);

	if (ok && (!which || menu->staff) && forms->lost) {
		*err = forms->why_lost;
		return false;
	}
	return ok;
}

static bool give_recording(struct menu menu, const char *study_folder, const char *recording_path,
			   const int *which, struct error *err)
{
	struct study *study = study_open(study_folder, err);

	menu.study = study;
	menu.session =
		study ? recorded_session_open(recording_path, study->screening.coding, err) : NULL;
	bool ok = menu.session && give_session(&menu, which, err);

	recorded_session_close(menu.session);
	study_close(study);
	return ok;
}

bool forms_give(struct terminal *terminal, const char *study_folder, const char *recording_path,
		int which, struct error *err)
{
	return give_recording((struct menu){ terminal }, study_folder, recording_path, &which, err);
}

bool forms_give_remaining(struct terminal *terminal, const char *study_folder,
			  const char *recording_path, bool paper, struct error *err)
{
	return give_recording((struct menu){ terminal, .paper = paper }, study_folder,
			      recording_path, NULL, err);
}

bool forms_give_staff(struct terminal *terminal, const char *study_folder,
		      const char *recording_path, struct staff_request request, struct error *err)
{
	return give_recording((struct menu){ terminal, .staff = &request }, study_folder,
			      recording_path, &(int){ FORMS_STAFF }, err);
}

static bool give_screening(void *context, struct sitting *sitting, struct error *err)
{
	add_form(context, sitting, false);
	return run_menu(context, err);
}

bool screening_give(struct terminal *terminal, struct study *study, struct participant *participant,
		    bool paper, bool replace, struct error *err)
{
	struct menu menu = {
		terminal,	 study,
		participant->id, study->protocol->stimulus,
		.paper = paper,	 .published_only = screening_was_published(study, participant)
	};

	return screening_administer(study, participant, replace, give_screening, &menu, err);
}
