#include "src/forms/columns.h"

#include "src/forms/qualtrics.h"

#include <ctype.h>
#include <sys/param.h>

#define DIGITS "0123456789"
#define HEADER_SIZE 256
#define SENTENCE_WORDS 3
#define WIDEST_SCALE 10

struct header_text {
	char text[HEADER_SIZE];
};

/* A header as a member of a series: "Q4_7" is number 7 of "Q4_". */
struct member {
	int column, stem_length;
	const char *stem;
	long number; /* 0 where only the order of the columns tells */
};

/* False for a header that belongs to no series of this kind. */
typedef bool series_kind(const char *header, struct member *member);

bool columns_need(const struct item *item)
{
	return !item->optional && !item->only_if && item->question->type != QUESTION_TEXT;
}

static bool has_word(const char *text, const char *word)
{
	for (const char *at = text; (at = strcasestr(at, word)); at++)
		if ((at == text || !isalpha((unsigned char)at[-1])) &&
		    !isalpha((unsigned char)at[strlen(word)]))
			return true;
	return false;
}

/* Higher is surer. Qualtrics has a "Response ID" of its own. */
static int participant_likeness(const char *header)
{
	static const struct {
		const char *name;
		int likeness;
	} names[] = { { "participant", 5 }, { "participant_id", 4 },
		      { "subject_id", 3 },  { "subject", 2 },
		      { "pid", 2 },	    { "id", 2 } };
	bool says_id =
		has_word(header, "id") || has_word(header, "code") || has_word(header, "number");

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (table_same_name(header, names[i].name))
			return names[i].likeness;
	if (says_id && (has_word(header, "participant") || has_word(header, "subject") ||
			has_word(header, "study")))
		return 3;
	return has_word(header, "id") && !has_word(header, "response");
}

int columns_find_participant(const struct table_row *header, const struct table_row *captions)
{
	int found = NO_COLUMN, best = 0;

	for (int i = 0; i < header->count; i++) {
		int likeness = participant_likeness(header->cells[i]);

		if (!likeness && captions && i < captions->count)
			likeness = participant_likeness(captions->cells[i]);
		if (likeness && likeness >= best)
			found = likeness > best ? i : NO_COLUMN;
		best = MAX(best, likeness);
	}
	return found;
}

/* Google Forms heads the rows of a grid "the question [the row]". */
static const char *grid_row(const char *header)
{
	const char *bracket = strchr(header, '[');

	return bracket && header[strlen(header) - 1] == ']' ? bracket + 1 : header;
}

static struct header_text row_text(const char *header)
{
	const char *row = grid_row(header);
	struct header_text text;

	TEXT_SET(text.text, "%.*s", (int)strlen(row) - (row != header), row);
	return text;
}

/* What stands before any sentence, without the zero of "ssq_03". */
static struct header_text label_of(const char *header)
{
	struct header_text label = row_text(header);
	char *text = label.text, *end = text;

	while (*end && !strchr(":)", *end) && strncmp(end, ". ", 2) != 0 &&
	       strncmp(end, " - ", 3) != 0)
		end++;
	*end = '\0';
	if (end - text > 2 && end[-2] == '0' && isdigit((unsigned char)end[-1]) &&
	    !isdigit((unsigned char)end[-3]))
		memmove(end - 2, end - 1, 2);
	return label;
}

const struct item *columns_named_item(const struct instrument *instrument, const char *header)
{
	struct header_text label = label_of(header);

	for (int i = 0; i < instrument->item_count; i++) {
		const struct item *item = &instrument->items[i];

		if (table_same_name(header, item->name) ||
		    table_same_name(label.text, item->name) ||
		    (isalpha((unsigned char)*item->id) && table_same_name(label.text, item->id)))
			return item;
	}
	return NULL;
}

static int cued_item(const struct instrument *instrument, const char *header)
{
	struct header_text row = row_text(header);

	for (int i = 0; *row.text && i < instrument->item_count; i++)
		if (table_same_name(row.text, instrument->items[i].cue))
			return i;
	return -1;
}

static void clear(const struct instrument *instrument, int *columns)
{
	for (int i = 0; i < instrument->item_count; i++)
		columns[i] = NO_COLUMN;
}

static bool is_whole(const struct instrument *instrument, const int *columns)
{
	int found = 0;

	for (int i = 0; i < instrument->item_count; i++) {
		if (columns[i] == NO_COLUMN && columns_need(&instrument->items[i]))
			return false;
		found += columns[i] != NO_COLUMN;
	}
	return found;
}

static bool infer_by_cue(const struct instrument *instrument, const struct table_row *header,
			 int *columns)
{
	clear(instrument, columns);
	for (int column = 0; column < header->count; column++) {
		int item = cued_item(instrument, header->cells[column]);

		if (item >= 0 && columns[item] != NO_COLUMN)
			return false;
		if (item >= 0)
			columns[item] = column;
	}
	return is_whole(instrument, columns);
}

/* "Q4_7", "item 7", "7. A sentence" and "The question [7. A sentence]". */
static bool numbered(const char *header, struct member *member)
{
	const char *row = grid_row(header), *number = row;

	if (!isdigit((unsigned char)*row)) {
		number = row + strlen(row) - (row != header);
		while (number > row && isdigit((unsigned char)number[-1]))
			number--;
	}
	member->stem_length = (int)(number - header);
	member->number = strspn(number, DIGITS) ? strtol(number, NULL, 10) : 0;
	return member->number > 0;
}

/* Qualtrics numbers questions and rows as they were made, and leaves gaps for those deleted. */
static bool numbered_anyhow(const char *header, struct member *member)
{
	bool is_member = numbered(header, member);

	member->number = 0;
	return is_member;
}

static bool in_grid(const char *header, struct member *member)
{
	member->stem_length = (int)(grid_row(header) - header);
	return member->stem_length;
}

static bool is_sentence(const char *header, struct member *member)
{
	int words = 1;

	for (const char *at = header; *at; at++)
		words += *at == ' ';
	member->stem_length = 0;
	return words >= SENTENCE_WORDS && grid_row(header) == header;
}

static int compare_stems(const struct member *a, const struct member *b)
{
	return a->stem_length != b->stem_length ? a->stem_length - b->stem_length
						: strncasecmp(a->stem, b->stem, a->stem_length);
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return compare_stems(a, b) ? compare_stems(a, b) : a->column - b->column;
}

/* A series fits if it has each item once and nothing else, and no header is another item's cue. */
static bool series_fits(const struct instrument *instrument, const struct member *members,
			int count, int *columns)
{
	int last = 0;

	clear(instrument, columns);
	for (int i = 0; i < count; i++) {
		long item = members[i].number ? members[i].number - 1 : i;
		bool adjacent = members[i].number || members[i].column == members[0].column + i;
		int cued = cued_item(instrument, members[i].stem);

		if (item >= instrument->item_count || columns[item] != NO_COLUMN || !adjacent ||
		    (cued >= 0 && cued != item))
			return false;
		columns[item] = members[i].column;
		last = MAX(last, (int)item);
	}
	/* Without numbers, nothing tells which of the optional items a shorter series has. */
	return is_whole(instrument, columns) &&
	       (members[0].number || count == instrument->item_count ||
		columns_need(&instrument->items[last]));
}

/* On any scale, so that a wrong coding is told as that and never shifts the items. */
static bool holds_rating(const struct instrument *instrument, const struct table_row *row,
			 int column)
{
	const char *cell = column < row->count ? row->cells[column] : "";
	const char *digit = strpbrk(cell, DIGITS);

	return digit && (digit == cell || strchr("(+-", digit[-1])) &&
	       strtol(digit, NULL, 10) <= MAX(instrument->questions->max, WIDEST_SCALE);
}

/*
 * Returns how many series of this kind fit; `columns` is that of the last. Given `answers`, it
 * leaves out the columns before the first rating and after the last, such as consent and comments.
 */
static int infer_by_series(const struct instrument *instrument, const struct table_row *header,
			   const struct table_row *answers, int participant, series_kind *kind,
			   int *columns)
{
	struct member *members = xcalloc(header->count + 1, sizeof *members);
	int count = 0, fitting = 0, trial[MAX_ITEMS];

	for (int column = 0; column < header->count; column++) {
		members[count] = (struct member){ .column = column, .stem = header->cells[column] };
		count += column != participant && kind(header->cells[column], &members[count]);
	}
	qsort(members, count, sizeof *members, compare_members);
	int first = 0;

	while (answers && count && !holds_rating(instrument, answers, members[count - 1].column))
		count--;
	while (answers && first < count &&
	       !holds_rating(instrument, answers, members[first].column))
		first++;
	for (int end = first; first < count; first = end) {
		while (end < count && compare_stems(&members[first], &members[end]) == 0)
			end++;
		if (series_fits(instrument, members + first, end - first, trial)) {
			memcpy(columns, trial, instrument->item_count * sizeof *trial);
			fitting++;
		}
	}
	free(members);
	return fitting;
}

/* Items with ids of their own, like the IPQ's, are given in no fixed order. */
static bool has_fixed_order(const struct instrument *instrument)
{
	int64_t number;

	for (int i = 0; i < instrument->item_count; i++)
		if (!text_to_integer(instrument->items[i].id, &number) || number != i + 1)
			return false;
	return true;
}

enum matching columns_infer(const struct instrument *instrument, const struct table_row *header,
			    const struct table_row *first, int participant, int *columns)
{
	const struct {
		series_kind *kind;
		enum matching matching;
		bool applies;
		const struct table_row *answers;
	} ways[] = {
		{ numbered, MATCHING_NUMBERS, true, NULL },
		{ numbered_anyhow, MATCHING_ORDER, qualtrics_wrote(header), NULL },
		{ in_grid, MATCHING_ORDER, true, NULL },
		{ is_sentence, MATCHING_ORDER, true, NULL },
		{ is_sentence, MATCHING_ANSWERS, first != NULL, first },
	};

	if (infer_by_cue(instrument, header, columns))
		return MATCHING_CUES;
	for (size_t i = 0; i < COUNT_OF(ways) && has_fixed_order(instrument); i++) {
		if (!ways[i].applies)
			continue;
		int fitting = infer_by_series(instrument, header, ways[i].answers, participant,
					      ways[i].kind, columns);

		if (fitting)
			return fitting == 1 ? ways[i].matching : MATCHING_NONE;
	}
	return MATCHING_NONE;
}

int columns_find_rival(const struct instrument *instrument, const struct table_row *header,
		       const struct table_row *row, int participant, const int *columns)
{
	int last = instrument->item_count - 1;
	struct member unused;

	while (columns[last] == NO_COLUMN)
		last--;
	const int neighbours[] = { columns[0] - 1, columns[last] + 1 };

	for (size_t i = 0; i < COUNT_OF(neighbours); i++)
		if (neighbours[i] >= 0 && neighbours[i] != participant &&
		    holds_rating(instrument, row, neighbours[i]) &&
		    is_sentence(header->cells[neighbours[i]], &unused))
			return neighbours[i];
	return NO_COLUMN;
}
