/*
 * Events in the words of the glossary, for the console and the report. Exports hold
 * event_describe's words, which use the names of the settings.
 */
#pragma once

#include "src/protocol/protocol.h"
#include "src/session/event.h"

const char *event_label(const struct event *event);
struct event_words event_explain(const struct protocol *protocol, const struct event *event);
/* For a stop, a pause, a deviation or an override: a few words, without the reason. */
struct event_words event_gist(const struct event *event);
/* From one of outcome_names. Any other name is returned as it is. */
const char *outcome_words(const char *name);
