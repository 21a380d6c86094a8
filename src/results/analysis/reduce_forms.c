/* Reduces a participant's answers and scores to replies that can be compared with others'. */
#include "src/base/channel.h"
#include "src/results/analysis/findings.h"

#include <ctype.h>

#define DEFINITION_SIZE 4096
#define LONGEST_SCALE_LABEL 36

static int number_definition(struct dataset *dataset, const struct row_key *key, const char *name,
			     const char *definition)
{
	char subject[4 * NAME_SIZE];

	TEXT_SET(subject, "%s %s", name, key->source->coding);

	json_t *known = json_branch(dataset->definitions, subject);
	if (!json_object_get(known, definition))
		json_object_set_new_nocheck(known, definition,
					    json_integer((json_int_t)json_object_size(known) + 1));
	return (int)json_integer_value(json_object_get(known, definition));
}

/* Rewording a rating's anchors leaves its meaning, but a choice means its label. */
int dataset_item_definition(struct dataset *dataset, const struct answer_row *row)
{
	const struct question *question = row->item->question;
	char definition[DEFINITION_SIZE];

	TEXT_SET(definition, "%d %d %d", question->type, question->min, question->max);
	for (int i = 0; question->type == QUESTION_CHOICE && i < row->item->anchors.count; i++)
		TEXT_APPEND(definition, "\n%s", row->item->anchors.labels[i]);
	return number_definition(dataset, &row->key, row->item->name, definition);
}

/* An instrument that is part of another, as the STAI-6 can be, has the same ids in both. */
int dataset_scale_definition(struct dataset *dataset, const struct score_row *row)
{
	const struct scale *scale = row->scale;
	char name[2 * ITEM_NAME_SIZE], definition[DEFINITION_SIZE];

	TEXT_SET(name, "%s scale %s", row->key.instrument, scale->name);
	TEXT_SET(definition, "%d %d %g", scale->mean, scale->round_up, scale->weight);
	ARRAY_EACH(index, scale->items) {
		const struct item *item = &row->key.source->items[*index];

		TEXT_APPEND(definition, ",%s %d %d %d", item->id, item->question->min,
			    item->question->max, item->reversed);
	}
	return number_definition(dataset, &row->key, name, definition);
}

/* In capitals, as in "STAI-6", if it is made of the title's initials. */
static struct label short_title(const char *name, const char *title)
{
	struct label label = { "" };
	const char *letter = name;

	for (const char *at = title; *at && isalpha((unsigned char)*letter); at++)
		if ((at == title || strchr(" -", at[-1])) && tolower((unsigned char)*at) == *letter)
			TEXT_APPEND(label.text, "%c", toupper((unsigned char)*letter++));
	if (letter == name || letter[strspn(letter, "0123456789")])
		return label_of_name(name);
	TEXT_APPEND(label.text, "%s%s", *letter ? "-" : "", letter);
	return label;
}

/* One that is asked as part of another has a file of its own, with its title. */
static json_t *instrument_entry(struct dataset *dataset, const char *name,
				const struct instrument *source)
{
	json_t *entry = json_branch(dataset->instruments, name);

	if (json_object_size(entry))
		return entry;

	struct error ignored;
	bool is_whole = source->name && strcmp(source->name, name) == 0;
	struct instrument *own =
		is_whole ? NULL : instrument_load(dataset->study->folder, name, NULL, &ignored);
	const char *title = own ? own->title : is_whole ? source->title : name;

	json_object_update_new(entry,
			       json_pack("{ss ss ss? s{}}", "label", short_title(name, title).text,
					 "title", title, "citation",
					 own ? own->citation : source->citation, "modes"));
	instrument_free(own);
	return entry;
}

static void note_mode(struct dataset *dataset, const char *id, const struct answer_row *row)
{
	json_t *entry = instrument_entry(dataset, row->key.instrument, row->key.source);

	json_object_set_new(json_branch(json_object_get(entry, "modes"), mode_names[row->mode]), id,
			    json_true());
}

/* A description that begins by spelling the name out is better than the name. */
static struct label scale_words(const struct scale *scale)
{
	struct label name = label_of_name(scale->name), opening;
	const char *last = strrchr(scale->name, '_');

	TEXT_SET(opening.text, "%.*s", (int)strcspn(scale->description, ",;"), scale->description);
	return strcasestr(opening.text, last ? last + 1 : scale->name) &&
			       strlen(opening.text) <= LONGEST_SCALE_LABEL
		       ? opening
		       : name;
}

static void label_score(struct dataset *dataset, struct reply *reply, const struct row_key *key,
			struct label scale, int definition)
{
	const json_t *entry = instrument_entry(dataset, key->instrument, key->source);
	const char *title = message_text(entry, "title"), *coding = key->source->coding;
	struct label label, words;

	if (*coding)
		TEXT_APPEND(scale.text, ", answers scored %s", coding);
	if (definition > 1)
		TEXT_APPEND(scale.text, ", version %d", definition);
	TEXT_SET(label.text, "%s: %s", message_text(entry, "label"), scale.text);
	*scale.text = (char)tolower((unsigned char)*scale.text);
	TEXT_SET(words.text, "the score on the %s (", title);
	if (label_is_initials(message_text(entry, "label")))
		TEXT_APPEND(words.text, "%s; ", message_text(entry, "label"));
	TEXT_APPEND(words.text, "%s)", scale.text);
	reply->label = dataset_word(dataset, label.text);
	reply->words = dataset_word(dataset, words.text);
}

/* Values under different codings or definitions are never pooled, so both are part of the name. */
static struct reply reply_new(struct dataset *dataset, enum reply_kind kind,
			      const struct row_key *key, const char *name, int definition)
{
	bool follows_block = *key->condition && key->which >= 0;
	char coded[4 * NAME_SIZE];

	TEXT_SET(coded, "%s%s%s", name, *key->source->coding ? "_" : "", key->source->coding);
	if (definition > 1) {
		TEXT_APPEND(coded, "_v%d", definition);
		dataset_warn(
			dataset,
			"The questionnaire %s was changed during the study. Items and scores whose "
			"range, options or key changed are kept apart, as v2, v3 and so on.",
			key->instrument);
	}
	/* Choices have no mean, so each block under one condition keeps its own. */
	if (kind == REPLY_OPTION && key->repeated)
		TEXT_APPEND(coded, "_block%d", key->block + 1);
	return (struct reply){
		.kind = kind,
		.name = dataset_word(dataset, text_replace(coded, '-', '_')),
		.occasion = follows_block ? "after_block" : dataset_word(dataset, key->occasion),
		.condition = dataset_word(dataset, key->condition),
		.answer = "",
		.score = "",
		.count = 1,
	};
}

/* Several blocks under one condition give their mean, as their seconds make one segment. */
static void add_reply(struct participant_data *participant, const struct row_key *key,
		      struct reply reply)
{
	struct reply *known = *key->condition ? reply_find(&participant->replies, &reply) : NULL;

	if (!known)
		ARRAY_PUSH(participant->replies, reply);
	else if (isnan(known->value))
		*known = reply;
	else if (!isnan(reply.value) && (reply.kind == REPLY_SCORE || reply.kind == REPLY_RATING))
		known->value += (reply.value - known->value) / ++known->count;
}

static void add_score(struct dataset *dataset, struct participant_data *participant,
		      const struct score_row *row)
{
	char name[ITEM_NAME_SIZE];

	TEXT_SET(name, "%s_%s", row->key.instrument, row->scale->name);

	int definition = dataset_scale_definition(dataset, row);
	struct reply reply = reply_new(dataset, REPLY_SCORE, &row->key, name, definition);

	label_score(dataset, &reply, &row->key, scale_words(row->scale), definition);
	reply.description = dataset_word(dataset, row->scale->description);
	reply.score = dataset_word(dataset, name);
	reply.stand_in = score_is_stand_in(row);
	reply.value = row->score.value;
	add_reply(participant, &row->key, reply);
}

static bool is_scored(const struct answer_row *row)
{
	const struct instrument *instrument = row->key.source;

	for (int i = 0; i < instrument->scale_count; i++)
		ARRAY_EACH(index, instrument->scales[i].items)
			if (&instrument->items[*index] == row->item)
				return true;
	return false;
}

static void add_answer(struct dataset *dataset, struct participant_data *participant,
		       const struct answer_row *row)
{
	const struct item *item = row->item;
	const struct question *question = item->question;
	enum reply_kind kind = question->type == QUESTION_BLOCK	   ? REPLY_BLOCK
			       : question->type == QUESTION_CHOICE ? REPLY_OPTION
								   : REPLY_RATING;
	int definition = dataset_item_definition(dataset, row);
	struct reply reply = reply_new(dataset, kind, &row->key, item->name, definition);
	char label[4 * NAME_SIZE];

	if (isdigit((unsigned char)*item->id))
		TEXT_SET(label, "%s: item %s",
			 message_text(
				 instrument_entry(dataset, row->key.instrument, row->key.source),
				 "label"),
			 item->id);
	else
		TEXT_SET(label, "%s", label_of_name(item->id).text);
	if (definition > 1)
		TEXT_APPEND(label, ", version %d", definition);
	reply.value = row->number;
	reply.stand_in = row->mode == MODE_CUES;
	if (kind == REPLY_BLOCK) {
		reply.answer = dataset_word(dataset, row->value);
	} else if (kind == REPLY_OPTION) {
		const char *option = anchors_label(&item->anchors, question, (int)row->number);

		if (!option)
			return;
		reply.value -= question->min;
		reply.answer = dataset_word(dataset, option);
		if (row->key.repeated)
			TEXT_APPEND(label, ", block %d", row->key.block + 1);
	} else {
		TEXT_APPEND(label, " (%d-%d)", question->min, question->max);
	}
	reply.label = reply.description = reply.words = dataset_word(dataset, label);
	add_reply(participant, &row->key, reply);
}

/* A screening can be keyed in as a total alone, which only the ledger holds. */
static void add_screening_total(struct dataset *dataset, struct participant_data *participant)
{
	const struct instrument fsq = { .coding = dataset->study->screening.coding };
	const struct row_key key = {
		"fsq", OCCASION_SCREENING, "", NO_BLOCK, &fsq, FORMS_SCREENING
	};
	struct reply reply = reply_new(dataset, REPLY_SCORE, &key, "fsq_total", 1);

	reply.description = "The FSQ total at screening";
	ARRAY_EACH(enrolled, dataset->roster.participants) {
		reply.value = enrolled->fsq_lowest;
		if (strcmp(enrolled->id, participant->id) != 0 ||
		    reply.value != enrolled->fsq_highest ||
		    reply_find(&participant->replies, &reply))
			continue;
		label_score(dataset, &reply, &key, label_of_name("total"), 1);
		ARRAY_PUSH(participant->replies, reply);
	}
}

void reduce_forms(struct dataset *dataset, struct participant_data *participant,
		  const struct form_rows *forms)
{
	ARRAY_EACH(score, forms->scores)
		add_score(dataset, participant, score);
	ARRAY_EACH(row, forms->answers) {
		if (row->blank == BLANK_NOT_ADMINISTERED)
			json_object_set_new(
				json_branch(instrument_entry(dataset, row->key.instrument,
							     row->key.source),
					    "unbegun"),
				participant->id, json_true());
		if (row->blank)
			continue;
		note_mode(dataset, participant->id, row);
		if (!row->free_text && !row->key.source->repeats && !is_scored(row))
			add_answer(dataset, participant, row);
	}
	if (!dataset->dry_run && participant->visit == 1)
		add_screening_total(dataset, participant);
}

/* A question about a block is listed for every condition, so their order is the protocol's. */
static void list_question(struct dataset *dataset, struct reply question)
{
	if (!*question.condition)
		ARRAY_PUSH(dataset->questions, question);
	for (int i = 0; *question.condition && i < dataset->condition_count; i++) {
		question.condition = dataset->conditions[i];
		ARRAY_PUSH(dataset->questions, question);
	}
}

static void mark_stand_ins(struct dataset *dataset, struct reply *question)
{
	int ours = 0, published = 0;
	struct label marked;

	ARRAY_EACH(participant, dataset->participants) {
		const struct reply *reply = reply_find(&participant->replies, question);

		ours += reply && reply->stand_in;
		published += reply && !reply->stand_in;
	}
	question->stand_in = ours > 0;
	if (!ours)
		return;
	if (published && question->kind != REPLY_SCORE)
		dataset_warn(
			dataset,
			"Some single answers were to spiderlab's own questions and some were not. They are pooled.");
	else if (published)
		dataset_warn(
			dataset,
			"Some %.*s scores came from spiderlab's own questions and some did not. They are pooled.",
			(int)strcspn(question->label, ":"), question->label);
	TEXT_SET(marked.text, "%s" STAND_IN_MARK, question->label);
	question->label = dataset_word(dataset, marked.text);
	TEXT_SET(marked.text, "%s" STAND_IN_MARK, question->words);
	question->words = dataset_word(dataset, marked.text);
}

void dataset_list_questions(struct dataset *dataset)
{
	ARRAY_EACH(participant, dataset->participants)
		ARRAY_EACH(reply, participant->replies)
			if (!reply_find(&dataset->questions, reply))
				list_question(dataset, *reply);
	ARRAY_EACH(question, dataset->questions)
		mark_stand_ins(dataset, question);
}
