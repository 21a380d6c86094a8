/* The screen before a set of forms. The participant can see it, so it shows no results. */
#include "ui/live/panels.h"

const char *const outcome_sentences[OUTCOME_COUNT] = {
	[OUTCOME_INTERRUPTED] = "A form is due before the next phase.",
	[OUTCOME_COMPLETE] = "The session is complete.",
	[OUTCOME_AT_LIMIT] = "The session ended at the limit.",
	[OUTCOME_ENDED_EARLY] = "The session ended early.",
	[OUTCOME_CANCELLED] = "The session was cancelled.",
};

void hand_over_draw(struct rect area, const struct dashboard *dashboard)
{
	const struct view *view = dashboard->view;
	int phase = view->status.forms_phase;
	struct rect inside = rect_inset(
		widget_panel(rect_centered(area, 70, 15), STYLE_FRAME, "Questionnaires"), 1, 1);

	draw_paragraph(&inside, STYLE_STRONG, "%s\n\n", outcome_sentences[view->status.outcome]);
	draw_paragraph(&inside, STYLE_PLAIN,
		       "1. Take the headset off%s.\n"
		       "2. Ask how the participant is.\n"
		       "3. Press Enter, and choose how the forms are answered.\n\n",
		       phase < 0 ? "" : ", and leave the electrodes on");
	preflight_draw_cue_forms(&inside, dashboard);
}
