#include "src/forms/columns.h"

#include <ctype.h>
#include <sys/param.h>

#define DIGITS "0123456789"
#define HEADER_SIZE 256
#define SENTENCE_WORDS 3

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

/* Returns how many series of this kind fit; `columns` is that of the last. */
static int infer_by_series(const struct instrument *instrument, const struct table_row *header,
			   int participant, series_kind *kind, int *columns)
{
	struct member *members = xcalloc(header->count + 1, sizeof *members);
	int count = 0, fitting = 0, trial[MAX_ITEMS];

	for (int column = 0; column < header->count; column++) {
		members[count] = (struct member){ .column = column, .stem = header->cells[column] };
		count += column != participant && kind(header->cells[column], &members[count]);
	}
	qsort(members, count, sizeof *members, compare_members);
	for (int first = 0, end = 0; first < count; first = end) {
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

const char *columns_infer(const struct instrument *instrument, const struct table_row *header,
			  int participant, int *columns)
{
	static const struct {
		series_kind *kind;
		const char *how;
	} ways[] = {
		{ numbered, "by their numbers" },
		{ in_grid, "in order from left to right" },
		{ is_sentence, "in order from left to right" },
	};

	if (infer_by_cue(instrument, header, columns))
		return "by their wording";
	for (size_t i = 0; i < COUNT_OF(ways) && has_fixed_order(instrument); i++) {
		int fitting =
			infer_by_series(instrument, header, participant, ways[i].kind, columns);

		if (fitting)
			return fitting == 1 ? ways[i].how : NULL;
	}
	return NULL;
}
