#include "src/analysis/reduce.h"

/* Scores under different codings must never be pooled, so the coding is part of the name. */
static struct reply reply_new(enum reply_kind kind, const struct row_key *key, const char *name)
{
	struct reply reply = { .kind = kind };
	bool follows_block = *key->condition && strncmp(key->occasion, "phase_", 6) == 0;

	TEXT_SET(reply.name, "%s%s%s", name, *key->source->coding ? "_" : "", key->source->coding);
	for (char *dash; (dash = strchr(reply.name, '-'));)
		*dash = '_';
	TEXT_SET(reply.occasion, "%s", follows_block ? "after_block" : key->occasion);
	TEXT_SET(reply.condition, "%s", key->condition);
	return reply;
}

static void add_score(struct member *member, const struct score_row *row)
{
	char name[ITEM_NAME_SIZE];

	TEXT_SET(name, "%s_%s", row->key.instrument, row->scale->name);

	struct reply reply = reply_new(REPLY_SCORE, &row->key, name);
	TEXT_SET(reply.label, "%s", row->scale->description);
	reply.value = row->score.value;
	ARRAY_PUSH(member->replies, reply);
}

static bool is_scored(const struct answer_row *row)
{
	const struct instrument *instrument = row->key.source;

	for (int i = 0; i < instrument->scale_count; i++)
		for (size_t j = 0; j < instrument->scales[i].items.count; j++)
			if (&instrument->items[instrument->scales[i].items.items[j]] == row->item)
				return true;
	return false;
}

static void add_answer(struct member *member, const struct answer_row *row)
{
	const struct item *item = row->item;
	const struct question *question = item->question;
	struct reply reply = reply_new(REPLY_RATING, &row->key, item->name);

	TEXT_SET(reply.label, "%s (%d-%d)", item->id, question->min, question->max);
	reply.value = row->number;
	if (question->type == QUESTION_BLOCK) {
		reply.kind = REPLY_BLOCK;
		TEXT_SET(reply.label, "%s", item->id);
		TEXT_SET(reply.answer, "%s", row->value);
	} else if (question->type == QUESTION_CHOICE) {
		const char *label = anchors_label(&item->anchors, question, (int)row->number);

		if (!label)
			return;
		reply.kind = REPLY_OPTION;
		reply.value -= question->min;
		TEXT_SET(reply.label, "%s", item->id);
		TEXT_SET(reply.answer, "%s", label);
	}
	ARRAY_PUSH(member->replies, reply);
}

void reduce_forms(struct member *member, const struct form_rows *forms)
{
	for (size_t i = 0; i < forms->scores.count; i++)
		add_score(member, &forms->scores.items[i]);
	for (size_t i = 0; i < forms->answers.count; i++) {
		const struct answer_row *row = &forms->answers.items[i];

		if (!row->blank && !row->free_text && !is_scored(row))
			add_answer(member, row);
	}
}

void reduce_screening_total(struct member *member, const char *coding, double total)
{
	const struct instrument fsq = { .coding = coding };
	const struct row_key key = { "fsq", OCCASION_SCREENING, "", NO_BLOCK, &fsq };
	struct reply reply = reply_new(REPLY_SCORE, &key, "fsq_total");

	TEXT_SET(reply.label, "The FSQ total at screening");
	reply.value = total;
	if (!member_reply(member, &reply))
		ARRAY_PUSH(member->replies, reply);
}
