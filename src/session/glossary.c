#include "src/session/glossary.h"

#include "src/base/memory.h"

#include <ctype.h>
#include <string.h>

const struct term glossary[] = {
	{ "SUDs",
	  "Subjective units of distress: the participant's own rating of their anxiety, from 0 (calm) to 100 (the worst fear).",
	  .jargon = "SUDs" },
	{ "EDA",
	  "Electrodermal activity: how well the skin conducts. Sweat raises it, and so does fear.",
	  .jargon = "EDA" },
	{ "SCL",
	  "Skin conductance level: the slow part of the skin's signal, without its brief peaks.",
	  .jargon = "SCL" },
	{ "µS", "Microsiemens, the unit of skin conductance.", .jargon = "uS" },
	{ "level", "Skin conductance on this person's own scale, from 0 to 10.",
	  .only_in = TOPIC_SESSION },
	{ "response",
	  "A rise in skin conductance. A brief peak is a skin conductance response (SCR).",
	  .only_in = TOPIC_SESSION },
	{ "baseline", "The rest at the start. Its lowest skin conductance is level 0.",
	  .only_in = TOPIC_SESSION },
	{ "top of the scale",
	  "The skin conductance that counts as level 10. A lower one makes a small rise count for more.",
	  .jargon = "ceiling", .variants = { "scale" }, .only_in = TOPIC_SESSION },
	{ "ECG", "Electrocardiogram: the heart's electrical signal.", .jargon = "ECG" },
	{ "FSQ", "Fear of Spiders Questionnaire. Its total decides who may take part.",
	  .jargon = "FSQ", .variants = { "fsq" } },
	{ "SSQ", "Simulator Sickness Questionnaire: whether the headset made them feel ill.",
	  .jargon = "SSQ", .variants = { "ssq" } },
	{ "STAI", "State-Trait Anxiety Inventory: how anxious they feel. STAI-6 is its short form.",
	  .jargon = "STAI", .variants = { "stai", "stai6" } },
	{ "PQ", "Presence Questionnaire: how real the scene felt.", .jargon = "PQ",
	  .variants = { "pq" } },
	{ "BAT", "Behavioural approach test: how near they will go to a real spider.",
	  .jargon = "bat" },
	{ "protocol",
	  "The file that says what a session shows, for how long, and by which methods." },
	{ "preflight", "The checks before a session starts.", .jargon = "preflight",
	  .variants = { "PREFLIGHT" } },
	{ "phase",
	  "One part of a session, such as a rest. If it is run again, that is a repeat (take in the data).",
	  .only_in = TOPIC_SESSION },
	{ "block", "A phase in which a method changes the spider.", .only_in = TOPIC_SESSION },
	{ "step", "The time from one choice of spider to the next, usually 20 s.",
	  .only_in = TOPIC_SESSION },
	{ "step up",
	  "A change that makes one attribute of the spider a little worse. A step down makes it milder.",
	  .variants = { "stepping" }, .only_in = TOPIC_SESSION },
	{ "attribute",
	  "One feature of the spider that can change, such as its size, closeness or movement.",
	  .variants = { "attributes" }, .only_in = TOPIC_SESSION },
	{ "target", "The level or rating at which the method tries to keep the participant.",
	  .only_in = TOPIC_SESSION },
	{ "relax scene", "The calm scene, with no spider.", .variants = { "relax" },
	  .only_in = TOPIC_SESSION },
	{ "calibration",
	  "A phase that makes the spider worse in small steps, to set the top of this person's scale." },
	{ "marker", "A timed label in the recording, such as for a cough.", .variants = { "Mark" },
	  .only_in = TOPIC_SESSION },
	{ "dry run", "A rehearsal, which never counts as data.", .variants = { "DRY RUN" } },
	{ "stop",
	  "The spider goes at once, and the session waits. The operator or the participant can stop, and it is automatic if the level or rating stays at its limit.",
	  .variants = { "stopped", "STOPPED" }, .only_in = TOPIC_SESSION },
	{ "pause",
	  "The spider goes and the session waits, for a break or a fault. Unlike after a stop, the same spider returns, or a milder one after a high rating.",
	  .variants = { "paused", "PAUSED" }, .only_in = TOPIC_SESSION },
	{ "end",
	  "The session is over, and cannot be resumed. It ended at the limit (stopped_at_limit) if an automatic stop was the reason.",
	  .variants = { "ended" }, .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "alarm", "A rating so high, usually 90, that the spider steps down by itself.",
	  .only_in = TOPIC_SESSION },
	{ "ruled out",
	  "After a stop, no spider is shown that is at least as strong as that one in every attribute. One attribute can still go higher while another is lower. The operator can allow them again (lift).",
	  .only_in = TOPIC_SESSION },
	{ "override", "To start although a check has not passed. The reason is recorded." },
	{ "deviation",
	  "Something that the protocol did not plan, such as a skipped phase. It is recorded.",
	  .variants = { "deviations" } },
	{ "method", "A way of choosing the next spider.", .jargon = "agent",
	  .variants = { "methods" } },
	{ "rl",
	  "Reinforcement learning (Q-learning): the paper's method, which finds by trial and error what brings the level to the target.",
	  .jargon = "rl", .variants = { "Q-learning" } },
	{ "rules",
	  "The paper's other method: fixed rules change the spider when the level is off target.",
	  .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "bayes",
	  "A method that estimates how much each attribute of the spider raises this person's level." },
	{ "felt",
	  "A method that estimates the anxiety that the person feels, mostly from their ratings.",
	  .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "titrate",
	  "A therapist's rule: a step up when the rating is below the target, and down when it is above." },
	{ "staircase",
	  "A method that goes one step up when the level is below the target, and one down when it is above.",
	  .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "ladder", "A fear hierarchy: a fixed list of spiders, its rungs, from mild to strong.",
	  .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "manual", "The therapist chooses each change.", .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "match", "How near the last step's level was to the target. 1 is on target.",
	  .only_in = TOPIC_SESSION },
	{ "eligible",
	  "May take part, going by the screening questionnaire. Someone who may not is excluded. If their answers cannot settle it, they are undecided.",
	  .variants = { "excluded", "unscreened", "undecided" } },
	{ "order",
	  "Which method a person gets first. Orders are drawn at random, in shuffled sets (block_size) that keep them in balance.",
	  .only_in = TOPIC_STUDY },
	{ "arm", "In a trial, the treatment that a person is given at random.",
	  .variants = { "arms" }, .only_in = TOPIC_STUDY },
	{ "stratum", "A group, such as a clinic, within which orders or arms are balanced.",
	  .jargon = "stratum", .variants = { "strata" } },
	{ "visit",
	  "In a trial, one appointment. It is due within a window of days, and overdue after that.",
	  .variants = { "visits" } },
	{ "dropped out",
	  "Has left a trial. They keep their arm and their data, and nobody replaces them.",
	  .variants = { "dropout", "dropping out" } },
	{ "attempt",
	  "One go at a session, whose file is its recording. Running the person again makes another." },
	{ "done",
	  "Of a person: their session was complete, or ended at the limit, so nobody replaces them.",
	  .only_in = TOPIC_STUDY },
	{ "blinded", "The screens hide which method or arm a person has.", .variants = { "blind" },
	  .only_in = TOPIC_SESSION | TOPIC_STUDY },
	{ "forms", "Questionnaires, and the sheets that staff fill in.",
	  .variants = { "form", "FORMS" } },
	{ "wording",
	  "A questionnaire's published sentences, which your lab installs. Without them spiderlab has only its own questions (cues), which are not validated." },
	{ "BIDS", "Brain Imaging Data Structure: a standard layout for sharing data.",
	  .jargon = "BIDS" },
	{ "sensor", "The amplifier that measures the skin, with its electrodes." },
	{ "VR app",
	  "The virtual reality program that draws the scene in the headset. Commands and settings call it the host.",
	  .jargon = "host", .variants = { "VR" } },
	{ "console", "The operator's screen during a session.", .variants = { "consoles" } },
	{ "background process",
	  "The part of spiderlab that runs and records a session. It goes on if the console closes." },
	{ "study index", "The study's own list of participants and sessions." },
	{ "LSL",
	  "Lab Streaming Layer: a way to share signals and event markers with other lab software.",
	  .jargon = "lsl" },
	{ "trigger box", "A device that marks events in another recording.",
	  .variants = { "triggers" }, .only_in = TOPIC_SESSION },
	{ 0 },
};
_Static_assert(COUNT_OF(glossary) <= 64, "a set of terms has a bit for each");

/* As a whole word, which may begin a sentence. */
bool glossary_text_has(const char *text, const char *word)
{
	size_t length = word ? strlen(word) : 0;

	for (const char *at = text; length && (at = strcasestr(at, word)); at++)
		if (strncmp(at + 1, word + 1, length - 1) == 0 &&
		    (at == text || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)at[length]))
			return true;
	return false;
}

uint64_t glossary_find(const char *text, enum topic topic)
{
	uint64_t terms = 0;

	for (const struct term *term = glossary; term->word; term++) {
		if (term->only_in && !(term->only_in & topic))
			continue;
		bool found = glossary_text_has(text, term->word) ||
			     glossary_text_has(text, term->jargon);

		for (size_t i = 0; i < COUNT_OF(term->variants); i++)
			found |= glossary_text_has(text, term->variants[i]);
		terms |= (uint64_t)found << (term - glossary);
	}
	return terms;
}
