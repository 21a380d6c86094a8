/* The forms' own words, as a participant reads them. They are a group in participant.cfg. */
#pragma once

#include "src/base/settings.h"

/* Its name among the shipped words, and in a study folder. */
#define WORDS_FILE "participant.cfg"
#define LABELS_GROUP "form"

#define LABELS(X)                           \
	X(ANSWER, "answer")                 \
	X(MOVE, "move")                     \
	X(CHOOSE, "choose")                 \
	X(TICK, "tick")                     \
	X(NEXT, "next")                     \
	X(BACK, "back")                     \
	X(DECLINE, "decline")               \
	X(STAFF, "staff")                   \
	X(HELP, "help")                     \
	X(KEY_ENTER, "key_enter")           \
	X(KEY_SPACE, "key_space")           \
	X(KEY_TAB, "key_tab")               \
	X(KEY_STAFF, "key_staff")           \
	X(KEY_YES, "key_yes")               \
	X(YES, "yes")                       \
	X(NO, "no")                         \
	X(DECLINED, "declined")             \
	X(NOT_APPLICABLE, "not_applicable") \
	X(NONE, "none")                     \
	X(SAME, "same")                     \
	X(ONLY_SCENE, "only_scene")         \
	X(SCENE_1, "scene_1")               \
	X(SCENE_2, "scene_2")               \
	X(SCENE_3, "scene_3")               \
	X(SCENE_4, "scene_4")               \
	X(SCENE_N, "scene_n")               \
	X(UNANSWERED, "unanswered")         \
	X(WHOLE, "whole")                   \
	X(DECIMAL, "decimal")               \
	X(FULL, "full")                     \
	X(TYPE, "type")                     \
	X(NOT_SAVED, "not_saved")           \
	X(TOO_SMALL, "too_small")           \
	X(THANKS, "thanks")                 \
	X(HELP_POINTS, "help_points")       \
	X(HELP_TICKS, "help_ticks")         \
	X(HELP_NUMBER, "help_number")       \
	X(HELP_ABOUT, "help_about")         \
	X(FOR_STAFF, "for_staff")           \
	X(LEAVE, "leave")                   \
	X(LEAVE_UNSAVED, "leave_unsaved")   \
	X(PARTICIPANT, "participant")       \
	X(DATE, "date")

#define LABEL_ENUMERATOR(id, key) LABEL_##id,
enum label {
	LABELS(LABEL_ENUMERATOR) LABEL_COUNT
};

/* Reads a group into LABEL_COUNT texts, with NULL for each that it leaves out. */
extern const struct setting label_schema[];

struct labels {
	struct settings *ours, *theirs;
	const char *language;
	const char *texts[LABEL_COUNT];
};

/*
 * The study's, or else ours. `study_folder` may be NULL. After a failure there is still a text for
 * every label, so that forms can be given. Clear them either way.
 */
bool labels_load(struct labels *labels, const char *study_folder, struct error *err);
void labels_clear(struct labels *labels);
/* The study's translation of a name in the protocol, such as "spider"; or else the name. */
const char *labels_name(const struct labels *labels, const char *name);

struct phrase {
	char text[2048];
};

/* The text with the protocol's stimulus, such as "spider", in place of STIMULUS_PLACEHOLDER. */
#define STIMULUS_PLACEHOLDER "{stimulus}"
struct phrase phrase_expand(const char *text, const char *stimulus);
/* Such as "The second spider scene". `index` counts from 0, among `count` scenes. */
struct phrase phrase_of_scene(const char *const labels[LABEL_COUNT], int index, int count,
			      const char *stimulus);
