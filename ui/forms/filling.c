#include "ui/forms/filling.h"

#define DECLINE_KEY 'x'
#define NOT_APPLICABLE_KEY 'n'
#define CLEAR_KEY PRESS_CONTROL('u')
#define NUMBER_KEYS "0123456789-.,"

static const struct answer declined = { .blank = BLANK_DECLINED };

const struct worded_item *place_words(const struct place *place)
{
	return &place->wording->items[place->field->item - place->sitting->instrument->items];
}

bool place_is_asked(const struct place *place)
{
	return sitting_asks(place->sitting, place->field);
}

static bool place_awaits(const struct place *place)
{
	return sitting_awaits(place->sitting, place->field);
}

bool place_is_stand_in(const struct place *place)
{
	return place->paper && place->field->mode == MODE_CUES;
}

bool place_has_value(const struct place *place, int value)
{
	return !place->field->answer.blank && place->field->answer.value == value;
}

int place_option_count(const struct place *place)
{
	const struct question *question = place->field->item->question;

	return question->type == QUESTION_BLOCK
		       ? __builtin_popcount(place->sitting->blocks_seen) + 1
		       : question_points(question);
}

/* A participant counts only the blocks that they saw. */
struct option_number place_option(const struct place *place, int index)
{
	const struct question *question = place->field->item->question;

	if (question->type != QUESTION_BLOCK)
		return (struct option_number){ question->min + index, question->min + index };
	for (int block = 0, seen = 0; block < MAX_PHASES; block++)
		if (blocks_have(place->sitting->blocks_seen, block) && seen++ == index)
			return (struct option_number){ index + 1, block + 1 };
	return (struct option_number){ 0, 0 };
}

static enum page_kind kind_of(const struct place *place)
{
	switch (place->field->item->question->type) {
	case QUESTION_TICKS:
		return PAGE_TICKS;
	case QUESTION_TEXT:
		return PAGE_TEXT;
	case QUESTION_CHOICE:
		return PAGE_LIST;
	case QUESTION_BLOCK:
		return place_option_count(place) > 4 ? PAGE_LIST : PAGE_GRID;
	default:
		return question_is_typed(place->field->item->question) ? PAGE_NUMBER : PAGE_GRID;
	}
}

static bool same_anchors(const struct anchors *a, const struct anchors *b)
{
	bool same = a->count == b->count;

	for (int i = 0; same && i < a->count; i++)
		same = strcmp(a->labels[i], b->labels[i]) == 0;
	return same;
}

static bool share_page(const struct place *a, const struct place *b)
{
	return (kind_of(a) == PAGE_GRID || kind_of(a) == PAGE_TICKS) &&
	       a->field->item->question == b->field->item->question &&
	       a->field->block == b->field->block &&
	       (!a->paper || place_words(a)->ours == place_words(b)->ours) &&
	       same_anchors(&place_words(a)->anchors, &place_words(b)->anchors);
}

struct page filling_page(const struct filling *filling)
{
	const struct place *places = filling->places.items, *here = places + filling->at;
	struct page page = { PAGE_END, filling->at, filling->at };

	if (filling->at == filling->places.count)
		return page;
	page.kind = kind_of(here);
	page.end++;
	while (page.first > 0 && share_page(here, &places[page.first - 1]))
		page.first--;
	while (page.end < filling->places.count && share_page(here, &places[page.end]))
		page.end++;
	return page;
}

static struct place *current(const struct filling *filling)
{
	return &filling->places.items[filling->at];
}

/* The box in that row of the page, or NULL. */
static struct place *box_at(const struct filling *filling, int row)
{
	struct page page = filling_page(filling);

	for (size_t i = page.first; i < page.end; i++)
		if (place_is_asked(&filling->places.items[i]) && row-- == 0)
			return &filling->places.items[i];
	return NULL;
}

/* Under the boxes of PAGE_TICKS come two more rows: none of these, and next. */
static int box_count(const struct filling *filling)
{
	int count = 0;

	while (box_at(filling, count))
		count++;
	return count;
}

static bool any_box(const struct filling *filling, bool (*test)(const struct place *))
{
	const struct place *box;

	for (int row = 0; (box = box_at(filling, row)); row++)
		if (test(box))
			return true;
	return false;
}

static bool is_ticked(const struct place *box)
{
	return place_has_value(box, 1);
}

static void go_to(struct filling *filling, size_t at)
{
	filling->at = at;
	filling->pointer = NO_POINTER;
	*filling->typed = '\0';
	if (filling_page(filling).kind == PAGE_TICKS) {
		filling->at = box_at(filling, 0) - filling->places.items;
		/* On a list that is answered, Enter goes on and changes nothing. */
		filling->pointer = any_box(filling, place_awaits) ? 0 : box_count(filling) + 1;
	}
	if (filling_page(filling).kind == PAGE_TEXT) {
		const char *text = current(filling)->field->answer.text;

		filling->editor.size = ANSWER_TEXT_SIZE;
		editor_set(&filling->editor, text ? text : "");
	}
}

/* The first place from `at` on that passes, or else the end. */
static size_t find_place(const struct filling *filling, size_t at,
			 bool (*test)(const struct place *))
{
	while (at < filling->places.count && !test(&filling->places.items[at]))
		at++;
	return at;
}

/* Nothing that awaits an answer is ever passed, so the end is reached only with all of them. */
static void go_on(struct filling *filling)
{
	struct page page = filling_page(filling);
	size_t next = page.kind == PAGE_TICKS ? page.end : filling->at + 1;

	if (find_place(filling, filling->at, place_awaits) < next)
		filling->notice = NOTICE_UNANSWERED;
	else
		go_to(filling, find_place(filling, next, place_is_asked));
}

static void go_back(struct filling *filling)
{
	for (size_t at = filling->at; at-- > 0;)
		if (place_is_asked(&filling->places.items[at])) {
			go_to(filling, at);
			return;
		}
}

static bool is_left_off(const struct place *place)
{
	return wording_leaves_off(place->wording, place->sitting->instrument, place->field->item);
}

/* One form can have both published questions and our own, so each answer has its mode. */
static void store(const struct place *place, struct answer answer)
{
	struct sitting *sitting = place->sitting;

	sitting->mode = place->paper					  ? MODE_PAPER
			: place_words(place)->ours && !is_left_off(place) ? MODE_CUES
			: place->wording->file				  ? MODE_WORDING
									  : MODE_AS_WRITTEN;
	TEXT_SET(sitting->wording_sha256, "%s",
		 sitting->mode == MODE_WORDING ? place->wording->sha256 : "");
	sitting_answer(sitting, place->field, answer);
}

/* Not before the form's first answer, or it would count as given. */
static void pass_left_off(struct place place)
{
	if (!sitting_begun(place.sitting))
		return;
	ARRAY_EACH(field, place.sitting->fields) {
		place.field = field;
		if (is_left_off(&place) && place_awaits(&place))
			store(&place, (struct answer){ .blank = BLANK_NOT_APPLICABLE });
	}
}

static void record(const struct place *place, struct answer answer)
{
	store(place, answer);
	pass_left_off(*place);
}

void filling_add(struct filling *filling, struct sitting *sitting, const struct wording *wording)
{
	size_t count = filling->places.count;
	int form = count ? filling->places.items[count - 1].form + 1 : 0;
	struct place place = { sitting, wording, NULL, form, filling->paper };

	pass_left_off(place);
	ARRAY_EACH(field, sitting->fields) {
		place.field = field;
		/* An answer from an earlier wording can still be corrected. */
		if (!is_left_off(&place) || (place.paper && !field->answer.blank))
			ARRAY_PUSH(filling->places, place);
	}
}

void filling_begin(struct filling *filling)
{
	const struct place *places = filling->places.items;
	size_t at = find_place(filling, 0, place_awaits);

	/* A paper form that follows a start with our own questions is typed in from its top. */
	for (size_t i = at; at < filling->places.count && i-- > 0;)
		if (places[i].form == places[at].form && place_is_stand_in(&places[i]))
			at = i;
	filling->answered = NO_PLACE;
	go_to(filling, at < filling->places.count ? at : find_place(filling, 0, place_is_asked));
}

bool filling_save(struct filling *filling)
{
	filling->unsaved.status = EXIT_DONE;
	ARRAY_EACH(place, filling->places)
		if (place->field->unsaved && !sitting_save(place->sitting, &filling->unsaved))
			return false;
	return true;
}

static void give(struct filling *filling, struct answer answer)
{
	record(current(filling), answer);
	go_on(filling);
}

static void give_option(struct filling *filling, int index)
{
	give(filling, (struct answer){ .value = place_option(current(filling), index).value });
}

static bool is_number_key(int key)
{
	return key > 0 && key < 0x80 && strchr(NUMBER_KEYS, key);
}

/* The option that the digits spell, or -1; *begun counts the options that start with them. */
static int match_digits(const struct filling *filling, int *begun)
{
	int exact = -1;

	*begun = 0;
	for (int i = 0; i < place_option_count(current(filling)); i++) {
		char number[sizeof filling->typed];

		TEXT_SET(number, "%d", place_option(current(filling), i).typed);
		*begun += strncmp(number, filling->typed, strlen(filling->typed)) == 0;
		if (strcmp(number, filling->typed) == 0)
			exact = i;
	}
	return exact;
}

/* What cannot be an answer stays in view until it is erased, so that no part of it is taken. */
static void type_option(struct filling *filling, int key)
{
	int begun;

	TEXT_APPEND(filling->typed, "%c", key);
	filling->pointer = match_digits(filling, &begun);
	if (!begun) {
		filling->notice = NOTICE_NUMBER;
	} else if (begun == 1 && filling->pointer >= 0) {
		filling->answered = filling->at;
		give_option(filling, filling->pointer);
	}
}

static bool is_blocked(const struct filling *filling)
{
	return filling->notice == NOTICE_NUMBER && filling_page(filling).kind != PAGE_NUMBER;
}

/*
 * Someone who types without looking is now some items ahead, so no answer is taken until they have
 * erased the mistake or moved. Further digits would only hide it, unless they follow a decimal
 * mark.
 */
static bool holds_back(const struct filling *filling, int key)
{
	if (is_number_key(key))
		return !strpbrk(filling->typed, ".,") && key != '.' && key != ',';
	return key != CLEAR_KEY && key != PRESS_BACKSPACE && key != PRESS_UP && key != PRESS_DOWN &&
	       key != PRESS_LEFT && key != PRESS_RIGHT && key != PRESS_END;
}

/* A digit answers at once, but one that a decimal mark follows was only part of a number. */
static void take_digit_back(struct filling *filling, size_t at, int mark)
{
	const struct place *place = &filling->places.items[at];

	go_to(filling, at);
	for (int i = 0; i < place_option_count(place); i++)
		if (place_has_value(place, place_option(place, i).value))
			TEXT_SET(filling->typed, "%d", place_option(place, i).typed);
	record(place, (struct answer){ .blank = BLANK_NOT_REACHED });
	type_option(filling, mark);
}

/* The places are counted as typed, since 1,000 may mean a thousand. */
static void give_number(struct filling *filling)
{
	const struct question *question = current(filling)->field->item->question;
	char text[sizeof filling->typed];
	double value;

	TEXT_SET(text, "%s", filling->typed);
	const char *mark = strchr(text_replace(text, ',', '.'), '.');

	if (!text[strspn(text, NUMBER_KEYS)] && strlen(text) + 1 < sizeof text &&
	    (!mark || (int)strlen(mark + 1) <= question->decimals) &&
	    text_to_number(text, &value) && question_takes(question, value))
		give(filling, (struct answer){ .value = value ? value : 0 });
	else
		filling->notice = NOTICE_NUMBER;
}

/* False if the key has nothing to do with typing a number. */
static bool press_on_number(struct filling *filling, int key)
{
	size_t length = strlen(filling->typed);

	if (press_is_text(key) && (length || is_number_key(key)))
		TEXT_APPEND(filling->typed, "%c", key < 0x80 ? key : '?');
	else if (length && key == PRESS_BACKSPACE)
		filling->typed[length - 1] = '\0';
	else if (length && (key == PRESS_ENTER || key == PRESS_TAB || key == PRESS_DOWN))
		give_number(filling);
	else
		return length;
	return true;
}

/* From nowhere, the pointer starts at the answer already given, or else at the nearer end. */
static void move_pointer(struct filling *filling, int step)
{
	const struct place *place = current(filling);
	int count = place_option_count(place), from = filling->pointer;

	for (int i = 0; from == NO_POINTER && i < count; i++)
		if (place_has_value(place, place_option(place, i).value))
			from = i;
	filling->pointer = from == NO_POINTER ? (step > 0 ? 0 : count - 1)
					      : clamp_int(from + step, 0, count - 1);
	*filling->typed = '\0';
}

static void press_on_options(struct filling *filling, enum page_kind kind, int key)
{
	bool list = kind == PAGE_LIST;
	int earlier = list ? PRESS_UP : PRESS_LEFT, later = list ? PRESS_DOWN : PRESS_RIGHT;
	bool confirms = key == PRESS_ENTER || key == ' ' ||
			(*filling->typed && (key == PRESS_TAB || (key == PRESS_DOWN && !list)));

	if (is_number_key(key))
		type_option(filling, key);
	else if ((key == earlier || key == later) && kind != PAGE_NUMBER)
		move_pointer(filling, key == later ? 1 : -1);
	else if (confirms && filling->pointer != NO_POINTER)
		give_option(filling, filling->pointer);
	else if (confirms && *filling->typed)
		filling->notice = NOTICE_NUMBER;
	else if (confirms || key == PRESS_DOWN || key == PRESS_RIGHT || key == PRESS_TAB)
		go_on(filling);
	else if (key == PRESS_BACKSPACE && *filling->typed)
		go_to(filling, filling->at);
	else if (key == PRESS_UP || key == PRESS_LEFT || key == PRESS_BACKSPACE)
		go_back(filling);
	else if (key == DECLINE_KEY)
		give(filling, declined);
	else if (key == NOT_APPLICABLE_KEY && current(filling)->field->item->optional)
		give(filling, (struct answer){ .blank = BLANK_NOT_APPLICABLE });
}

/* Gives `answer` to every box but, if `keep_ticks`, those that are ticked. Then goes on. */
static void settle_boxes(struct filling *filling, struct answer answer, bool keep_ticks)
{
	struct place *box;

	for (int row = 0; (box = box_at(filling, row)); row++)
		if (!keep_ticks || !is_ticked(box))
			record(box, answer);
	go_on(filling);
}

/* An empty list is never taken for "none": that has to be said. */
static void finish_boxes(struct filling *filling)
{
	if (any_box(filling, is_ticked))
		settle_boxes(filling, (struct answer){ .value = 0 }, true);
	else
		go_on(filling);
}

static void toggle(struct place *box)
{
	record(box, is_ticked(box) ? (struct answer){ .blank = BLANK_NOT_REACHED }
				   : (struct answer){ .value = 1 });
}

static void press_on_boxes(struct filling *filling, int key)
{
	int none = box_count(filling), next = none + 1;
	bool confirms = key == PRESS_ENTER || key == ' ';

	if (key == PRESS_UP || key == PRESS_DOWN)
		filling->pointer =
			clamp_int(filling->pointer + (key == PRESS_DOWN ? 1 : -1), 0, next);
	else if (key == '0' || (confirms && filling->pointer == none))
		settle_boxes(filling, (struct answer){ .value = 0 }, false);
	else if (confirms && box_at(filling, filling->pointer))
		toggle(box_at(filling, filling->pointer));
	else if (confirms || key == PRESS_TAB || key == PRESS_RIGHT)
		finish_boxes(filling);
	else if (key == PRESS_LEFT || key == PRESS_BACKSPACE)
		go_back(filling);
	else if (key == DECLINE_KEY)
		settle_boxes(filling, declined, false);
}

static bool has_draft(const struct filling *filling)
{
	return filling->editor.text[strspn(filling->editor.text, " ")];
}

void filling_keep_draft(struct filling *filling)
{
	if (filling_page(filling).kind != PAGE_TEXT)
		return;
	const struct place *place = current(filling);
	const char *stored = place->field->answer.text;

	if (!has_draft(filling) && stored)
		record(place, declined);
	else if (has_draft(filling) && (!stored || strcmp(stored, filling->editor.text) != 0))
		record(place, (struct answer){ .text = filling->editor.text });
}

static void press_on_text(struct filling *filling, int key)
{
	size_t length = strlen(filling->editor.text);

	if (editor_press(&filling->editor, key)) {
		if (press_is_text(key) && strlen(filling->editor.text) == length)
			filling->notice = NOTICE_FULL;
		return;
	}
	if (key == PRESS_UP) {
		filling_keep_draft(filling);
		go_back(filling);
	} else if (key == PRESS_ENTER || key == PRESS_DOWN || key == PRESS_TAB) {
		filling_keep_draft(filling);
		if (key == PRESS_ENTER && place_awaits(current(filling)))
			give(filling, declined);
		else
			go_on(filling);
	}
}

void filling_press(struct filling *filling, int key)
{
	enum page_kind kind = filling_page(filling).kind;
	size_t answered = filling->answered;

	if (is_blocked(filling) && holds_back(filling, key))
		return;
	filling->notice = NOTICE_NONE;
	filling->answered = NO_PLACE;
	if (key == CLEAR_KEY && *filling->typed)
		go_to(filling, filling->at);
	else if (answered != NO_PLACE && (key == '.' || key == ','))
		take_digit_back(filling, answered, key);
	else if (kind == PAGE_NUMBER && press_on_number(filling, key))
		return;
	else if (kind == PAGE_TEXT)
		press_on_text(filling, key);
	else if (key == PRESS_END)
		go_to(filling, find_place(filling, 0, place_awaits));
	else if (kind == PAGE_TICKS)
		press_on_boxes(filling, key == 'X' ? DECLINE_KEY : key);
	else if (kind != PAGE_END)
		press_on_options(filling, kind, key == 'X' ? DECLINE_KEY : key);
	else if (key == PRESS_UP || key == PRESS_LEFT || key == PRESS_BACKSPACE)
		go_back(filling);
}
