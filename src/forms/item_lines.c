#include "src/forms/item_lines.h"

#include "src/forms/label_row.h"
#include "src/forms/words.h"

#include <ctype.h>
#include <sys/param.h>

#define NO_SLOT (-1)
#define LINE_LIMIT (10 * MAX_ITEMS)
#define QUOTED_BYTES 36

struct candidate {
	struct text_line line;
	struct line_start start;
	int slot; /* of the item that its number names */
	bool recurs;
	char *labels; /* owns the text of a row of labels */
};

/* A slot is the place of an item among those that take a line. */
struct finder {
	const struct instrument *instrument;
	ARRAY(struct candidate) lines;
	int needed, item_of_slot[MAX_ITEMS];
	bool sentences; /* most items end as one, so a line that does not is unfinished */
	struct item_lines *found;
	struct text_fault *fault;
};

struct quotation {
	char text[QUOTED_BYTES + sizeof "\"...\""];
};

static struct quotation quote(const char *text)
{
	char beginning[QUOTED_BYTES];
	struct quotation quotation;

	TEXT_SET(beginning, "%s", text);
	TEXT_SET(quotation.text, "\"%s%s\"", text_make_printable(beginning),
		 strlen(text) < sizeof beginning ? "" : "...");
	return quotation;
}

static bool takes_line(const struct instrument *instrument, const struct item *item, bool only_part)
{
	return *item->cue && (!only_part || item_is_of_part(item, instrument));
}

int item_lines_count(const struct instrument *instrument, bool only_part)
{
	int count = 0;

	for (int i = 0; i < instrument->item_count; i++)
		count += takes_line(instrument, &instrument->items[i], only_part);
	return count;
}

int item_lines_count_optional(const struct instrument *instrument)
{
	int count = 0;

	for (int i = 0; i < instrument->item_count; i++)
		if (takes_line(instrument, &instrument->items[i], false))
			count = instrument->items[i].optional ? count + 1 : 0;
	return count < item_lines_count(instrument, false) ? count : 0;
}

struct size {
	char text[3 * NAME_SIZE];
};

/* Every number of items that would do, whichever the text was taken to aim at. */
static struct size size_of(const struct instrument *instrument)
{
	int all = item_lines_count(instrument, false),
	    optional = item_lines_count_optional(instrument),
	    in_part = item_lines_count(instrument, true);
	struct size size;

	TEXT_SET(size.text, "%s has %d", instrument->name, all - optional);
	if (optional)
		TEXT_APPEND(size.text, " and %d optional", optional);
	if (in_part)
		TEXT_APPEND(size.text, ", or %d for the form within it alone", in_part);
	return size;
}

/* A text with no more than `count` items goes without the optional ones after them. */
static void leave_off_after(struct finder *finder, int count)
{
	if (finder->found->only_part || count >= finder->needed ||
	    count < finder->needed - item_lines_count_optional(finder->instrument))
		return;
	finder->found->left_off = finder->needed - count;
	finder->needed = count;
	TEXT_APPEND(finder->found->remarks,
		    "The optional items after item %d are not there, so they %s\n", count,
		    instrument_stands_in(finder->instrument) ? "will not be asked"
							     : "stay as the form's file has them");
}

static struct text_line *item_in(const struct finder *finder, int slot)
{
	return &finder->found->items[finder->item_of_slot[slot]];
}

static const char *id_in(const struct finder *finder, int slot)
{
	return finder->instrument->items[finder->item_of_slot[slot]].id;
}

/* A label is an item's id, or else its place, as in "7", "q7" or "fsq7". */
static int slot_of_label(const struct finder *finder, const char *label)
{
	const char *name = finder->instrument->name;
	int64_t place;

	for (int slot = 0; slot < finder->needed; slot++)
		if (strcmp(id_in(finder, slot), label) == 0)
			return slot;
	label += strncmp(label, name, strlen(name)) == 0 ? strlen(name) : *label == 'q';
	return text_to_integer(label, &place) && place >= 1 && place <= finder->needed
		       ? (int)place - 1
		       : NO_SLOT;
}

static bool has_words(const char *text, const char *phrase, size_t length, bool and_no_more)
{
	char *words = words_of(text, SIZE_MAX), *wanted = words_of(phrase, length);
	bool found = and_no_more ? strcmp(words, wanted) == 0 : strstr(words, wanted) != NULL;

	free(words);
	free(wanted);
	return found;
}

/* A lab's own form may be called after a word that its items have too. */
static bool names_form(const struct finder *finder, const char *text)
{
	const struct instrument *instrument = finder->instrument;
	size_t length = strcspn(instrument->title, ",(");
	char initials[NAME_SIZE] = "";

	for (size_t i = 0; isalpha((unsigned char)instrument->name[i]); i++)
		initials[i] = (char)toupper((unsigned char)instrument->name[i]);
	if (has_words(text, instrument->title, length, true) ||
	    has_words(text, instrument->heading, SIZE_MAX, true))
		return true;
	return instrument_stands_in(instrument) &&
	       (has_words(text, instrument->title, length, false) ||
		(!line_is_finished(text) && strstr(text, initials)));
}

static void leave_out(struct finder *finder, const struct candidate *line)
{
	TEXT_APPEND(finder->found->remarks, "Line %d is left out: %s\n", line->line.number,
		    quote(line->line.text).text);
}

static void leave_above(struct finder *finder, const struct candidate *line)
{
	char *preamble = finder->found->preamble;
	const char *text = line->line.text;

	leave_out(finder, line);
	if (!names_form(finder, text) && (line_is_finished(text) || line_is_long(text)))
		TEXT_APPEND(finder->found->preamble, "%s%s", *preamble ? " " : "", text);
}

static void begin_item(struct finder *finder, int slot, const struct candidate *line,
		       const char *text)
{
	*item_in(finder, slot) = (struct text_line){ xstrdup(text), line->line.number };
}

/*
 * Only a join that could be wrong is remarked on, or the preview would begin with a page of them.
 */
static void continue_item(struct finder *finder, int slot, const struct candidate *line)
{
	struct text_line *item = item_in(finder, slot);

	if (!line_runs_on(item->text, line->line.text))
		TEXT_APPEND(finder->found->remarks, "Line %d is joined to item %s: %s\n",
			    line->line.number, id_in(finder, slot), quote(line->line.text).text);
	item->text = line_join(item->text, line->line.text);
}

/* Where two lines have one number, the one that is more like an item keeps it. */
static bool settle_numbers(struct finder *finder)
{
	struct candidate *owners[MAX_ITEMS] = { 0 };

	for (enum numbering sureness = NUMBERING_MARKED; sureness; sureness--)
		ARRAY_EACH(line, finder->lines) {
			if (line->start.numbering != sureness || line->slot == NO_SLOT)
				continue;
			const struct candidate *owner = owners[line->slot];

			if (!owner)
				owners[line->slot] = line;
			else if (owner->start.numbering == sureness)
				return text_fault_set(
					finder->fault, line->line.number,
					"this and line %d are both item %s; correct a number, or delete the line that is no item",
					owner->line.number, id_in(finder, line->slot));
			else
				line->slot = NO_SLOT;
		}
	int next = 0;

	/* A bullet among the numbers stands for the next one, if no line has that. */
	ARRAY_EACH(line, finder->lines) {
		if (line->start.bullet && !line->start.numbering && next && next < finder->needed &&
		    !owners[next])
			line->slot = next;
		if (line->slot != NO_SLOT)
			next = line->slot + 1;
	}
	return true;
}

/* Such as the answers' labels under every item, but not words that end many items alike. */
static void mark_recurring(struct finder *finder)
{
	const char *before = "";
	bool told = false;

	ARRAY_EACH(line, finder->lines) {
		const char *text = line->line.text;
		int count = 0;

		ARRAY_EACH(other, finder->lines)
			count += strcmp(other->line.text, text) == 0;
		line->recurs = *text != *LABEL_PARTING && count > MAX(finder->needed / 2, 2) &&
			       !(line_is_finished(text) && line_runs_on(before, text));
		if (line->recurs && line_has_letters(text) && !told) {
			TEXT_APPEND(finder->found->remarks,
				    "Line %d is left out, and so are its repeats: %s\n",
				    line->line.number, quote(text).text);
			told = true;
		}
		before = text;
	}
}

static bool check_none_missing(struct finder *finder)
{
	char missing[128] = "";
	int count = 0, line = 0, given = finder->needed;

	while (given && !item_in(finder, given - 1)->text)
		given--;
	leave_off_after(finder, given);
	for (int slot = 0; slot < finder->needed; slot++) {
		const struct text_line *item = item_in(finder, slot);

		if (!item->text || !*item->text)
			TEXT_APPEND(missing, "%s%s", count++ ? ", " : "", id_in(finder, slot));
		else if (!count)
			line = item->number;
	}
	return !count ||
	       text_fault_set(
		       finder->fault, line,
		       "item%s %s %s missing%s; %s, so add %s, each on a new line that begins with its number",
		       count > 1 ? "s" : "", missing, count > 1 ? "are" : "is",
		       line ? " after this one" : "", size_of(finder->instrument).text,
		       count > 1 ? "them" : "it");
}

/* Such as "Page 1 of 2". */
static bool is_page_number(const char *text)
{
	char *words = words_of(text, SIZE_MAX);
	bool found = strncmp(words, " page ", strlen(" page ")) == 0 &&
		     isdigit((unsigned char)words[strlen(" page ")]) && words_count(words) <= 4;

	free(words);
	return found;
}

/* As the heading of a section does. */
static bool ends_with_colon(const char *text)
{
	return *text && strchr(text, '\0')[-1] == ':';
}

static bool is_past_the_end(const struct candidate *line)
{
	return line->start.numbering == NUMBERING_MARKED && *line->start.rest &&
	       isdigit((unsigned char)*line->start.label);
}

/* A line without a number is never an item, or the rest of one could stand in for the next. */
static bool place_by_number(struct finder *finder)
{
	const struct candidate *stray = NULL, *doubted = NULL;
	int slot = NO_SLOT, doubted_slot = NO_SLOT;

	ARRAY_EACH(line, finder->lines) {
		const char *text = line->line.text,
			   *item = slot == NO_SLOT ? NULL : item_in(finder, slot)->text;

		if (line->slot != NO_SLOT) {
			if (stray && !doubted) {
				doubted = stray;
				doubted_slot = slot;
			}
			begin_item(finder, slot = line->slot, line, line->start.rest);
		} else if (!line_has_letters(text) || line->recurs) {
			continue;
		} else if (!item) {
			leave_above(finder, line);
		} else if (is_past_the_end(line)) {
			return text_fault_set(
				finder->fault, line->line.number,
				"this is numbered %s, and %s; check that it is the same form, or delete the line",
				line->start.label, size_of(finder->instrument).text);
		} else if (!line->labels &&
			   (names_form(finder, text) ||
			    (strstr(item, LABEL_PARTING) && ends_with_colon(text)))) {
			leave_out(finder, line);
		} else if (!stray && (line_runs_on(item, text) ||
				      (!line_is_finished(item) &&
				       (finder->sentences || line_is_long(item))))) {
			continue_item(finder, slot, line);
		} else {
			stray = stray ? stray : line;
			leave_out(finder, line);
		}
	}
	return check_none_missing(finder) &&
	       (!doubted ||
		text_fault_set(
			finder->fault, doubted->line.number,
			"%s has no number; if it is part of item %s, join it to the line before, or else delete it",
			quote(doubted->line.text).text, id_in(finder, doubted_slot)));
}

static bool is_in_capitals(const char *text)
{
	return !strpbrk(text, "abcdefghijklmnopqrstuvwxyz") && strpbrk(text, "AEIOU");
}

/* Whether it differs from most of the lines under it, as a title or instructions do. */
static bool stands_apart(const struct finder *finder, const struct candidate *first)
{
	const struct candidate *end = finder->lines.items + finder->lines.count;
	const char *text = first->line.text;
	int count = 0, spaced = 0, capitals = 0, bullets = 0, colons = 0;

	for (const struct candidate *line = first + 1; line < end; line++, count++) {
		spaced += line->line.before_blank;
		capitals += is_in_capitals(line->line.text);
		bullets += line->start.bullet;
		colons += ends_with_colon(line->line.text);
	}
	return count > 1 && first->slot == NO_SLOT && !first->start.bullet &&
	       ((finder->sentences && !line_is_finished(text)) ||
		(first->line.before_blank && 3 * spaced < count) ||
		(is_in_capitals(text) && 3 * capitals < count) || 2 * bullets > count ||
		(ends_with_colon(text) && 3 * colons < count));
}

/* Unless most lines begin with a small letter, one that does is the rest of the line before. */
static void mark_wrapped(const struct finder *finder, bool *wrapped)
{
	const struct candidate *lines = finder->lines.items;
	size_t count = finder->lines.count, capitals = 0;

	ARRAY_EACH(line, finder->lines)
		capitals += !islower((unsigned char)*line->start.whole);
	for (size_t i = 1; i < count; i++) {
		const char *before = lines[i - 1].line.text, *text = lines[i].line.text;

		wrapped[i] = !lines[i].start.bullet && lines[i].slot == NO_SLOT &&
			     2 * capitals > MIN(count, (size_t)finder->needed) &&
			     (line_runs_on(before, text) ||
			      (i > 1 && finder->sentences && line_is_long(before) &&
			       !line_is_finished(before) && !lines[i - 1].line.before_blank));
	}
}

static bool refuse_count(struct finder *finder, const struct candidate *first, int count)
{
	return text_fault_set(
		finder->fault, first ? first->line.number : 0, "there %s %d item%s%s%s, and %s; %s",
		count == 1 ? "is" : "are", count, count == 1 ? "" : "s",
		first ? " from this line on, " : "", first ? quote(first->line.text).text : "",
		size_of(finder->instrument).text,
		count < finder->needed
			? "give every item a line of its own, or number them to find the missing one"
			: "number the items, or join lines that were broken and delete any that is no item");
}

static bool place_line(struct finder *finder, int slot, const struct candidate *line)
{
	const struct line_start *start = &line->start;

	begin_item(finder, slot, line, line->slot == slot ? start->rest : start->whole);
	return line->slot == slot || (line->slot == NO_SLOT && !is_past_the_end(line)) ||
	       start->numbering != NUMBERING_MARKED ||
	       text_fault_set(
		       finder->fault, line->line.number,
		       "this is numbered %s but stands as item %d; check the order, or number every item",
		       start->label, slot + 1);
}

/* Whether the lines that are too many end at the one gap above the items. */
static bool heads_the_items(const struct finder *finder, size_t at, const bool *wrapped, int count)
{
	if (count <= finder->needed)
		return false;
	while (wrapped[at + 1] || --count > finder->needed)
		at++;
	return finder->lines.items[at].line.before_blank &&
	       stands_apart(finder, &finder->lines.items[at]);
}

/* Without numbers only the count can tell, so what may be a title never becomes an item. */
static bool place_in_order(struct finder *finder)
{
	bool wrapped[LINE_LIMIT + 1] = { 0 };
	size_t kept = 0, first = 0;
	int count = 0;

	ARRAY_EACH(line, finder->lines)
		if (line->slot == NO_SLOT && !line->labels && names_form(finder, line->line.text))
			leave_out(finder, line);
		else if (line_has_letters(line->line.text) && !line->recurs)
			finder->lines.items[kept++] = *line;
	finder->lines.count = kept;
	mark_wrapped(finder, wrapped);
	for (size_t i = 0; i < kept; i++)
		count += !wrapped[i];
	/*
	 * Only numbers can tell optional items from lines that are no items, so it is all or none.
	 */
	if (count < finder->needed)
		leave_off_after(finder, MIN(count, finder->needed - item_lines_count_optional(
									    finder->instrument)));
	for (size_t end; first < kept; first = end, count--) {
		const struct candidate *top = &finder->lines.items[first];

		for (end = first + 1; wrapped[end];)
			end++;
		const struct candidate *last = &finder->lines.items[end - 1];

		if (!stands_apart(finder, last) && !heads_the_items(finder, first, wrapped, count))
			break;
		if (count <= finder->needed ||
		    (line_is_long(last->line.text) && !last->line.before_blank &&
		     !line_is_finished(last->line.text)))
			return text_fault_set(
				finder->fault, top->line.number,
				"%s stands apart like a title or instructions; if it is item 1, put \"1.\" before it, or else delete it%s",
				quote(top->line.text).text,
				count <= finder->needed ? " and add what is missing" : "");
		for (; top <= last; top++)
			leave_above(finder, top);
	}
	if (count != finder->needed)
		return refuse_count(finder, first < kept ? &finder->lines.items[first] : NULL,
				    count);
	for (int slot = NO_SLOT; first < kept; first++)
		if (wrapped[first])
			continue_item(finder, slot, &finder->lines.items[first]);
		else if (!place_line(finder, ++slot, &finder->lines.items[first]))
			return false;
	for (int slot = 0; finder->sentences && slot < count; slot++)
		if (!line_is_finished(item_in(finder, slot)->text))
			TEXT_APPEND(finder->found->remarks,
				    "Line %d is no sentence, so check that it is item %s: %s\n",
				    item_in(finder, slot)->number, id_in(finder, slot),
				    quote(item_in(finder, slot)->text).text);
	return true;
}

static bool is_ruler(const struct candidate *line)
{
	return !line_has_letters(line->line.text) &&
	       (!*line->line.text || strpbrk(line->line.text, "_|"));
}

static bool may_be_labels(const struct finder *finder, const struct candidate *line)
{
	const char *text = line->line.text;

	return line->slot == NO_SLOT && line_has_letters(text) && *text != *LABEL_PARTING &&
	       !ends_with_colon(text) && (!line_is_finished(text) || strstr(text, LABEL_PARTING)) &&
	       !names_form(finder, text);
}

/* Labels may take two lines. A line in small letters may instead begin the next item. */
static bool read_second_row(struct finder *finder, struct candidate *first, struct label_row *row)
{
	struct candidate *next = first + 1;
	bool capitals = is_in_capitals(next->line.text);

	if (first->line.before_blank || !may_be_labels(finder, next) ||
	    capitals != is_in_capitals(first->line.text) || strstr(next->line.text, LABEL_PARTING))
		return true;
	if (label_row_stack(row, next->line.spaced))
		*next->line.text = '\0';
	else if (capitals && !strstr(first->line.text, LABEL_PARTING))
		return text_fault_set(
			finder->fault, first->line.number,
			"%s on the next line may finish these %d answer labels; write them whole on one line, with " LABEL_PARTING
			" between them",
			quote(next->line.text).text, row->count);
	return true;
}

/* Rewrites each row of labels under an item, so that it runs on from the item. */
static bool read_label_rows(struct finder *finder, int count, bool numbered)
{
	struct candidate *end = finder->lines.items + finder->lines.count;
	bool begun = false, awaited = false, ruled = false;

	for (struct candidate *line = finder->lines.items; line < end; line++) {
		const char *text = line->line.text;
		struct label_row row;

		if (is_ruler(line)) {
			ruled = true;
			continue;
		}
		bool candidate = (awaited || (ruled && begun)) && may_be_labels(finder, line);

		if (candidate &&
		    label_row_read(&row, line->line.spaced, count, ruled || is_in_capitals(text))) {
			if (line + 1 < end && !read_second_row(finder, line, &row))
				return false;
			line->line.text = line->labels = label_row_text(&row);
		} else if (candidate && ruled) {
			return text_fault_set(
				finder->fault, line->line.number,
				"%s should be the %d answer labels of the item above; put " LABEL_PARTING
				" between them",
				quote(text).text, count);
		}
		begun = !strstr(line->line.text, LABEL_PARTING) &&
			(begun || !numbered || line->slot != NO_SLOT);
		awaited = begun && line_is_finished(line->line.text);
		ruled = false;
	}
	return true;
}

/* Returns whether the items are numbered. */
static bool read_lines(struct finder *finder, const text_line_array *lines)
{
	const struct instrument *instrument = finder->instrument;
	const struct question *question = instrument->items[*finder->item_of_slot].question;
	int numbered = 0, finished = 0;

	ARRAY_EACH(line, *lines) {
		struct candidate candidate = { *line };

		if (is_page_number(line->text))
			continue;
		candidate.line.text =
			line_trim_answer_space(line->text, question->min, question->max);
		candidate.start = line_read_start(candidate.line.text);
		candidate.slot = slot_of_label(finder, candidate.start.label);
		numbered += candidate.slot != NO_SLOT;
		finished += line_is_finished(candidate.line.text);
		ARRAY_PUSH(finder->lines, candidate);
	}
	int most = MIN(finder->needed, (int)lines->count) / 2;

	finder->sentences = finished > most;
	return numbered > most;
}

bool item_lines_find(struct item_lines *found, const text_line_array *lines,
		     const struct instrument *instrument, struct text_fault *fault)
{
	struct finder finder = { instrument, .found = found, .fault = fault };

	*found = (struct item_lines){ .only_part = item_lines_count(instrument, true) &&
						   2 * (int)lines->count <
							   item_lines_count(instrument, false) };
	if (lines->count > (size_t)LINE_LIMIT)
		return text_fault_set(fault, 0, "there are %zu lines; keep only those of the form",
				      lines->count);
	for (int i = 0; i < instrument->item_count; i++)
		if (takes_line(instrument, &instrument->items[i], found->only_part))
			finder.item_of_slot[finder.needed++] = i;
	const struct question *question = instrument->questions;
	bool numbered = read_lines(&finder, lines);
	bool ok = !question->anchors_by_item ||
		  read_label_rows(&finder, question->anchors.count, numbered);

	mark_recurring(&finder);
	ok = ok && (numbered ? settle_numbers(&finder) && place_by_number(&finder)
			     : place_in_order(&finder));
	ARRAY_EACH(line, finder.lines)
		free(line->labels);
	free(finder.lines.items);
	return ok;
}

void item_lines_clear(struct item_lines *found)
{
	for (int i = 0; i < MAX_ITEMS; i++)
		free(found->items[i].text);
}
