#include "src/programs/programs.h"

#define LINES_PER_TURN 16

bool programs_open(struct programs *programs, const struct protocol *protocol, uint64_t seed,
		   const char *folder, struct error *err)
{
	*programs = (struct programs){ .protocol = protocol, .seed = seed };
	for (int i = 0; i < protocol->condition_count; i++)
		if (protocol->conditions[i].command &&
		    !child_open(&programs->children[i], protocol->conditions[i].command, folder,
				err))
			return false;
	return true;
}

void programs_close(struct programs *programs)
{
	for (int i = 0; i < MAX_CONDITIONS; i++)
		child_close(&programs->children[i]);
}

static json_t *begin_message(const struct programs *programs, const struct step *step)
{
	const struct attributes *attributes = &programs->protocol->attributes;
	struct rng rng = rng_new(programs->seed, (uint64_t)step->take * MAX_PHASES + step->phase);
	json_t *list = json_array();

	for (int i = 0; i < attributes->count; i++)
		json_array_append_new(list, json_pack("{ss si}", "name", attributes->items[i].name,
						      "values", attributes->items[i].value_count));
	return json_pack("{ss si so}", "type", "begin", "seed", rng_below(&rng, INT32_MAX),
			 "attributes", list);
}

void programs_ask(struct programs *programs, const struct condition *condition,
		  const struct step *step, const struct observation *seen)
{
	const struct protocol *protocol = programs->protocol;
	struct child *child = &programs->children[condition - protocol->conditions];

	if (step->phase != programs->phase || step->take != programs->take)
		channel_send(child->channel, begin_message(programs, step));
	channel_send(child->channel,
		     json_pack("{ss si so so si si}", "type", "decide", "step", step->index,
			       "spider", spider_to_json(&protocol->attributes, seen->spider),
			       "level", json_number_or_null(seen->level), "target", seen->target,
			       "next_target", seen->next_target));
	programs->asked = child;
	programs->deadline_ns = clock_now_ns() + condition->deadline_ns;
	programs->step = step->index;
	programs->phase = step->phase;
	programs->take = step->take;
}

static enum program_answer read_answer(const struct programs *programs, enum channel_result result,
				       const json_t *message, char *text)
{
	const json_t *step = json_object_get(message, "step");
	const struct attributes *attributes = &programs->protocol->attributes;
	struct spider wish;

	if (result == CHANNEL_EMPTY || (step && json_number_value(step) != programs->step))
		return PROGRAM_SILENT;
	if (spider_from_json(attributes, json_object_get(message, "spider"), &wish)) {
		spider_to_digits(attributes, wish, text);
		return PROGRAM_WISHES;
	}
	text_format(
		text, DETAIL_SIZE, "the lab's program %s",
		result == CHANNEL_CLOSED
			? "has ended; run its command by hand to see why"
			: "did not answer with JSON whose \"spider\" has every attribute in range");
	return PROGRAM_FAULTY;
}

enum program_answer programs_receive(struct programs *programs, int step, bool wait, char *text)
{
	enum channel_result result = CHANNEL_MESSAGE;
	enum program_answer answer = PROGRAM_SILENT;

	if (!programs->asked || step != programs->step)
		return PROGRAM_SILENT;
	for (int i = 0; i < LINES_PER_TURN && result != CHANNEL_EMPTY && answer == PROGRAM_SILENT;
	     i++) {
		json_t *message;

		result = channel_await(programs->asked->channel, wait ? programs->deadline_ns : 0,
				       &message);
		answer = read_answer(programs, result, message, text);
		json_decref(message);
	}
	if (answer != PROGRAM_SILENT || wait)
		programs->asked = NULL;
	return answer;
}
