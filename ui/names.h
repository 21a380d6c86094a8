/* Forms, occasions and methods as people read them. A name that must be typed stays in view. */
#pragma once

#include "src/forms/instrument.h"
#include "src/protocol/protocol.h"

struct plain_name {
	char text[512];
};

/* The title without its edition, which follows a comma or a bracket. */
struct plain_name name_title(const struct instrument *instrument);
/* As in "ssq (Simulator Sickness Questionnaire)". */
struct plain_name name_form(const struct instrument *instrument);
/* The same by name, which is all that they give if no such form loads. */
struct plain_name name_title_in(const char *study_folder, const char *name);
struct plain_name name_form_in(const char *study_folder, const char *name);
/* When a form is due. `protocol` is that of its visit, or NULL at screening. */
struct plain_name name_occasion(const struct protocol *protocol, const char *occasion);

/* "Q-learning" for rl. The other conditions' names are words already. */
const char *name_method(const char *condition);
/* Each of the protocol's, with a few words on what it is. */
struct plain_name name_methods(const struct protocol *protocol);
