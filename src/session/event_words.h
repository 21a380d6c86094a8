/*
 * Events in the words of the glossary, for the console and the report. Exports hold
 * event_describe's words, which use the names of the settings.
 */
#pragma once

#include "src/protocol/protocol.h"
#include "src/session/event.h"
#include "src/session/status.h"

const char *event_label(const struct event *event);
struct event_words event_explain(const struct protocol *protocol, const struct event *event);
/* For a stop, a pause, a deviation or an override: a few words, without the reason. */
struct event_words event_gist(const struct event *event);
/* From one of outcome_names. Any other name is returned as it is. */
const char *outcome_words(const char *name);

/* As preflight lists them. */
extern const char *const check_titles[CHECK_COUNT];
/* `checks` has a bit for each. */
struct event_words check_words(unsigned checks);
/* "rl,rules" reads "rl then rules". */
struct event_words order_words(const char *order);
