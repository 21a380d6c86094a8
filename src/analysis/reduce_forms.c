#include "src/analysis/reduce.h"

/* Scores under different codings must never be pooled, so the coding is part of the name. */
static struct reply reply_new(struct cohort *cohort, enum reply_kind kind,
			      const struct row_key *key, const char *name)
{
	bool follows_block = *key->condition && strncmp(key->occasion, "phase_", 6) == 0;
	char coded[3 * NAME_SIZE];

	TEXT_SET(coded, "%s%s%s", name, *key->source->coding ? "_" : "", key->source->coding);
	for (char *dash; (dash = strchr(coded, '-'));)
		*dash = '_';
	return (struct reply){
		.kind = kind,
		.name = cohort_word(cohort, coded),
		.occasion = follows_block ? "after_block" : cohort_word(cohort, key->occasion),
		.condition = cohort_word(cohort, key->condition),
		.answer = "",
	};
}

static void add_score(struct cohort *cohort, struct member *member, const struct score_row *row)
{
	char name[ITEM_NAME_SIZE];

	TEXT_SET(name, "%s_%s", row->key.instrument, row->scale->name);

	struct reply reply = reply_new(cohort, REPLY_SCORE, &row->key, name);
	reply.label = cohort_word(cohort, row->scale->description);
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

static void add_answer(struct cohort *cohort, struct member *member, const struct answer_row *row)
{
	const struct item *item = row->item;
	const struct question *question = item->question;
	struct reply reply = reply_new(cohort, REPLY_RATING, &row->key, item->name);
	char label[4 * NAME_SIZE];

	TEXT_SET(label, "%s", item->id);
	reply.value = row->number;
	if (question->type == QUESTION_BLOCK) {
		reply.kind = REPLY_BLOCK;
		reply.answer = cohort_word(cohort, row->value);
	} else if (question->type == QUESTION_CHOICE) {
		const char *option = anchors_label(&item->anchors, question, (int)row->number);

		if (!option)
			return;
		reply.kind = REPLY_OPTION;
		reply.value -= question->min;
		reply.answer = cohort_word(cohort, option);
	} else {
		TEXT_APPEND(label, " (%d-%d)", question->min, question->max);
	}
	reply.label = cohort_word(cohort, label);
	ARRAY_PUSH(member->replies, reply);
}

void reduce_forms(struct cohort *cohort, struct member *member, const struct form_rows *forms)
{
	for (size_t i = 0; i < forms->scores.count; i++)
		add_score(cohort, member, &forms->scores.items[i]);
	for (size_t i = 0; i < forms->answers.count; i++) {
		const struct answer_row *row = &forms->answers.items[i];

		if (!row->blank && !row->free_text && !is_scored(row))
			add_answer(cohort, member, row);
	}
}

void reduce_screening_total(struct cohort *cohort, struct member *member, const char *coding,
			    double total)
{
	const struct instrument fsq = { .coding = coding };
	const struct row_key key = { "fsq", OCCASION_SCREENING, "", NO_BLOCK, &fsq };
	struct reply reply = reply_new(cohort, REPLY_SCORE, &key, "fsq_total");

	reply.label = "The FSQ total at screening";
	reply.value = total;
	if (!member_reply(member, &reply))
		ARRAY_PUSH(member->replies, reply);
}
