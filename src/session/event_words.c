#include "src/session/event_words.h"

#include "src/session/session.h"

/* Where the recorded name is not the operator's word. */
static const char *const labels[EVENT_COUNT] = {
	[EVENT_CEILING] = "scale",	[EVENT_SUDS] = "SUDs",	   [EVENT_AGENT] = "method",
	[EVENT_RULE] = "safety",	[EVENT_BAR] = "ruled out", [EVENT_REACH] = "target",
	[EVENT_HEART_SENSOR] = "heart", [EVENT_HOST] = "VR app",
};

const char *const check_titles[CHECK_COUNT] = {
	[CHECK_ELIGIBLE] = "Eligibility",
	[CHECK_CONSENT] = "Consent",
	[CHECK_FORMS] = "Opening forms",
	[CHECK_SIGNAL] = "Signal",
	[CHECK_BREATH] = "Deep breath",
	[CHECK_HOST] = "VR app",
	[CHECK_SLIDER] = "SUDs slider",
	[CHECK_STOP] = "Stop",
	[CHECK_DISK] = "Disk",
};

static struct event_words replace_all(const char *text, const char *recorded, const char *read)
{
	struct event_words words = { "" };

	for (const char *at; (at = strstr(text, recorded)); text = at + strlen(recorded))
		TEXT_APPEND(words.text, "%.*s%s", (int)(at - text), text, read);
	TEXT_APPEND(words.text, "%s", text);
	return words;
}

struct event_words order_words(const char *order)
{
	return replace_all(order, ",", " then ");
}

struct event_words check_words(unsigned checks)
{
	struct event_words words = { "" };

	for (int check = 0; check < CHECK_COUNT; check++)
		if (checks & 1u << check)
			TEXT_APPEND(words.text, "%s%s", *words.text ? ", " : "",
				    check_titles[check]);
	return words;
}

static bool is_resume(const struct event *event)
{
	return event->kind == EVENT_DEVIATION && event->which == INPUT_RESUME;
}

const char *event_label(const struct event *event)
{
	if (is_resume(event))
		return "resume";
	return labels[event->kind] ? labels[event->kind] : event_names[event->kind];
}

const char *outcome_words(const char *name)
{
	if (strcmp(name, outcome_names[OUTCOME_AT_LIMIT]) == 0)
		return "ended at the limit";
	return strcmp(name, outcome_names[OUTCOME_ENDED_EARLY]) == 0 ? "ended early" : name;
}

struct event_words event_gist(const struct event *event)
{
	static const char *const causes[CAUSE_COUNT] = {
		[CAUSE_LEVEL_LIMIT] = "level at its limit",
		[CAUSE_SUDS_LIMIT] = "rating at its limit",
		[CAUSE_HOST] = "VR app",
		[CAUSE_UNWATCHED] = "console closed",
		[CAUSE_INTERLUDE] = "forms",
		[CAUSE_AGENT] = "the lab's own program",
		[CAUSE_BARRED] = "everything ruled out",
	};
	bool halts = event->kind == EVENT_STOP || event->kind == EVENT_PAUSE;
	struct event_words words;

	if (event->kind == EVENT_OVERRIDE)
		return check_words((unsigned)event->number);
	if (halts && causes[event->which])
		TEXT_SET(words.text, "%s", causes[event->which]);
	else if (event->kind == EVENT_DEVIATION && event->which == INPUT_CEILING)
		TEXT_SET(words.text, "the top of the scale was set to %g µS", event->value);
	else if (event->kind == EVENT_DEVIATION && event->which == INPUT_LIFT)
		TEXT_SET(words.text, "what was ruled out was allowed again");
	else
		return event_headline(event);
	return words;
}

/* They are recorded as digits, which an operator cannot read. */
static struct event_words describe_ruled_out(const struct protocol *protocol,
					     const struct event *event)
{
	const struct attributes *attributes = &protocol->attributes;
	struct event_words words, traits = { "" };
	struct spider spider;

	if (!spider_from_digits(attributes, event->text, &spider))
		return event_describe(event);
	for (int i = 0; i < attributes->count; i++)
		if (spider.values[i])
			TEXT_APPEND(traits.text, "%s %s %s", *traits.text ? "," : " with at least",
				    attributes->items[i].name,
				    attributes->items[i].values[spider.values[i]]);
	TEXT_SET(words.text, "every %s%s", protocol->stimulus, traits.text);
	return words;
}

struct event_words event_explain(const struct protocol *protocol, const struct event *event)
{
	struct event_words words;

	if (event->kind == EVENT_BAR)
		return describe_ruled_out(protocol, event);
	if (event->kind == EVENT_START)
		return order_words(event->text);
	if (event->kind == EVENT_CEILING || event->kind == EVENT_REACH)
		return replace_all(event_describe(event).text, " uS", " µS");
	if (event->kind == EVENT_BASELINE)
		TEXT_SET(words.text, "level 0 is %.2f µS; %d %% of the signal was good",
			 event->value, event->number);
	else if (event->kind == EVENT_DEVIATION && event->which == INPUT_CEILING)
		return event_gist(event);
	else if (is_resume(event))
		TEXT_SET(words.text, "the session goes on; the break counts as a deviation");
	else if (event->kind == EVENT_END)
		TEXT_SET(words.text, "%s", outcome_words(outcome_names[event->which]));
	else if (event->kind == EVENT_DEVIATION && event->which == INPUT_LIFT)
		TEXT_SET(words.text, "allowed again: %s", event->text);
	else if (event->kind == EVENT_UNCONFIRMED)
		TEXT_SET(words.text, "the VR app has not confirmed what it shows%s",
			 event->which == PICTURE_RELAX ? "; take the headset off" : "");
	else if ((event->kind == EVENT_STOP || event->kind == EVENT_PAUSE) && *event->text)
		TEXT_SET(words.text, "%s", event->text);
	else if (event->kind == EVENT_ASK && event->which == ASK_UNRATED)
		TEXT_SET(words.text, "no rating since the %s last appeared", protocol->stimulus);
	else if (event->kind == EVENT_CHECK)
		TEXT_SET(words.text, "%s passed", check_titles[event->which]);
	else if (event->kind == EVENT_OVERRIDE)
		TEXT_SET(words.text, "%s%s%s", event_gist(event).text, *event->text ? ": " : "",
			 event->text);
	else if (event->kind == EVENT_SIGNAL && event->which != SIGNAL_GOOD)
		TEXT_SET(words.text, "%s", signal_faults[event->which].description);
	else
		return event_describe(event);
	return words;
}
