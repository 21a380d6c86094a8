/*
 * Columns form series: those that count up, the rows of a grid, those that name items, and ratings
 * side by side. A series is fitted by its names, else by its numbers, else by position. Of those
 * that claim most plainly to be the instrument, one that is sure is taken; anything else is asked.
 */
#include "src/forms/columns.h"
#include "src/forms/words.h"

#include <sys/param.h>

#define MOST_NUMBERS 4 /* that are tried in one heading */
#define SENTENCE_WORDS 3

/* "Q4_7" is number 4 of the series "q # 7", and number 7 of "q 4 #". */
struct member {
	char *series;
	int column, item;
	long number; /* 0 in a series without numbers */
};

struct candidate {
	enum {
		RATINGS,
		ONE_QUESTION,
		NAMED
	} claim;
	enum {
		FAULTY,
		UNSURE,
		SURE
	} fit;
	int first, last, count; /* of its columns */
	bool whole;		/* unlike a part of a longer series, which is never sure */
	struct item_columns items;
	struct error fault;
};

struct search {
	const struct sheet *sheet;
	int needed;
	ARRAY(struct member) members;
	struct candidate best[DOUBT_CHOICES];
	int count;
};

/* Where every item counts alike, as in the FSQ, no order can change the score. */
static bool order_matters(const struct instrument *instrument)
{
	bool matters = instrument->scale_count != 1 ||
		       instrument->scales->items.count != (size_t)instrument->item_count;

	for (int i = 0; i < instrument->item_count; i++)
		matters |= instrument->items[i].reversed;
	return matters;
}

static bool place(const struct sheet *sheet, struct candidate *to, const struct member *member,
		  long index)
{
	const struct item *items = sheet->instrument->items;
	const struct column *column = &sheet->columns[member->column];
	int count = sheet->instrument->item_count, number = member->column + 1;

	if (index < 0 || index >= count)
		return reject(&to->fault, "column %d is none of the %d items", number, count);
	if (member->item != index && strtol(items[index].id, NULL, 10) != index + 1)
		return reject(&to->fault, "the items have no fixed order, so name them %s ... %s",
			      items[0].name, items[count - 1].name);
	if (member->item != index && member->item != NO_ITEM)
		return reject(&to->fault, "column %d is headed as %s but stands as %s", number,
			      items[member->item].name, items[index].name);
	if (items[index].reversed && !strchr(column->name, ' ') &&
	    words_mention(column->name_words, "r|rev|reversed|recoded"))
		return reject(&to->fault, "column %d may hold %s reversed already, not as answered",
			      number, items[index].name);
	if (to->items.of[index] != NO_COLUMN)
		return reject(&to->fault, "columns %d and %d are both %s", to->items.of[index] + 1,
			      number, items[index].name);
	to->items.of[index] = member->column;
	return true;
}

static bool check_whole(const struct instrument *instrument, const int *columns, struct error *err)
{
	for (int i = 0; i < instrument->item_count; i++)
		if (columns[i] == NO_COLUMN && sheet_needs(&instrument->items[i]))
			return reject(err, "there is no column %s, not even an empty one",
				      instrument->items[i].name);
	return true;
}

/* Only the strongest claim counts, and of two readings of one stretch, the better fit. */
static void keep(struct search *search, const struct candidate *new)
{
	int kept = 0;

	for (const struct candidate *old = search->best; old < search->best + search->count; old++)
		if (old->claim > new->claim ||
		    (old->claim == new->claim &&
		     old->first <= new->last &&new->first <= old->last &&
		     (old->fit > new->fit ||
		      (old->fit == new->fit && (old->first == new->first || !new->fit)))))
			return;
	for (const struct candidate *old = search->best; old < search->best + search->count; old++)
		if (old->claim == new->claim &&
		    (old->fit == new->fit || old->last < new->first || new->last < old->first))
			search->best[kept++] = *old;
	if (kept < DOUBT_CHOICES)
		search->best[kept++] = *new;
	search->count = kept;
}

static void fit(struct search *search, const struct member *members, int count, bool whole)
{
	const struct instrument *instrument = search->sheet->instrument;
	struct candidate new = {
		.first = members->column, members[count - 1].column, count, whole
	};
	int worded = 0, titled = 0, rated = 0, sentences = 0, in_range = 0;
	char family[NAME_SIZE]; /* "stai" */

	TEXT_SET(family, "%.*s", (int)strcspn(instrument->name, DIGITS), instrument->name);
	for (int i = 0; i < count; i++) {
		const struct column *column = &search->sheet->columns[members[i].column];

		worded += members[i].item != NO_ITEM;
		titled += strcasestr(column->name, family) || strcasestr(column->caption, family);
		rated += column->rated;
		sentences += words_count(column->caption_words) >= SENTENCE_WORDS ||
			     (words_count(column->name_words) >= SENTENCE_WORDS &&
			      strchr(column->name, ' '));
		in_range +=
			members[i].number > 0 && members[i].number <= MAX(count, search->needed);
	}
	bool by_names = worded == count, by_numbers = in_range == count, placed = true;
	bool together = whole && *members->series != '~', ok;

	new.items.manner = by_names	? "by their names"
			   : by_numbers ? "by their numbers"
					: "in order from left to right";
	memset(new.items.of, NO_COLUMN, sizeof new.items.of);
	for (int i = 0; placed && i < count; i++)
		placed = place(search->sheet, &new, &members[i],
			       by_names	    ? members[i].item
			       : by_numbers ? members[i].number - 1
					    : i);
	ok = placed && check_whole(instrument, new.items.of, &new.fault);
	/* Only names or numbers tell which of the optional items a shorter series has. */
	bool sized = count == search->needed || count == instrument->item_count ||
		     (ok && (by_names || by_numbers));

	if (by_names || (together && titled == count) || (sized && 2 * worded > count))
		new.claim = 2 * count > search->needed ? NAMED : RATINGS;
	else if (!sized || (!together && 2 * rated < count))
		return;
	else if ((together || (whole && sentences == count)) && 2 * rated >= count)
		new.claim = ONE_QUESTION;
	bool in_order = sentences == count && (2 * worded > count || !order_matters(instrument));

	new.fit = !ok							  ? FAULTY
		  : whole &&sized && (by_names || by_numbers || in_order) ? SURE
									  : UNSURE;
	keep(search, &new);
}

static void join(struct search *search, char *series, int column, int item, long number)
{
	ARRAY_PUSH(search->members, (struct member){ series, column, item, number });
}

/* What follows a number may name the series, as in "ssq_7_pre", or the item, as in "7. Sweat". */
static void join_numbered(struct search *search, const char *words, int column, int item)
{
	char *after = (char *)words;

	for (int i = 0; i < MOST_NUMBERS && strpbrk(after, DIGITS); i++) {
		int before = (int)(strpbrk(after, DIGITS) - words);
		long number = strtol(words + before, &after, 10);

		join(search, xasprintf("%.*s#", before, words), column, item, number);
		join(search, xasprintf("%.*s#%s", before, words, after), column, item, number);
	}
}

/* Series are tried in the order of their keys: numbers, grids ("["), and then the rest ("~"). */
static void join_all(struct search *search, const bool *open, bool chosen)
{
	const struct sheet *sheet = search->sheet;
	struct instrument_names names = instrument_list(NULL);

	for (int i = 0, run = 0, blanks = 0; i < sheet->width; i++) {
		const struct column *column = &sheet->columns[i];
		const char *grid = heading_row(column->caption) > column->caption ? column->caption
										  : column->name;
		int item = heading_item(sheet, column), question = (int)(heading_row(grid) - grid);
		bool may = open[i] && !column->bookkeeping &&
			   (chosen ||
			    !heading_is_foreign(column->name, sheet->instrument->name, &names));

		if (may && (column->rated || chosen)) {
			for (; blanks; blanks--)
				join(search, xasprintf("~~%d", run), i - blanks, NO_ITEM, 0);
			join(search, xasprintf("~~%d", run), i, item, 0);
		} else if (may && column->empty && i > run) {
			blanks++;
		} else {
			run = i + 1, blanks = 0;
		}
		if (!may)
			continue;
		join_numbered(search, column->name_words, i, item);
		join_numbered(search, column->caption_words, i, item);
		if (question || *grid == '[' || *column->caption)
			join(search, xasprintf("[%.*s", question ? question : HEADING_LIMIT, grid),
			     i, item, 0);
		if (item != NO_ITEM)
			join(search, xstrdup("~named"), i, item, 0);
		/* This one leaves out the likes of "Are you content to take part?". */
		if (item != NO_ITEM && (column->rated || column->empty))
			join(search, xstrdup("~named and rated"), i, item, 0);
	}
	free(names.items);
}

static int compare_members(const void *left, const void *right)
{
	const struct member *a = left, *b = right;
	int order = strcmp(a->series, b->series);

	return order ? order : a->column - b->column;
}

static void fit_all(struct search *search)
{
	struct member *all = search->members.items;
	int total = (int)search->members.count, size = search->sheet->instrument->item_count;

	if (total)
		qsort(all, total, sizeof *all, compare_members);
	for (int first = 0, count = 1; first < total; first += count, count = 1) {
		while (first + count < total &&
		       !strcmp(all[first].series, all[first + count].series))
			count++;
		if (count > 1 || *all[first].series == '~')
			fit(search, all + first, count, true);
		for (int skip = 0; count > size && skip < count; skip += size)
			fit(search, all + first + MIN(skip, count - size), size, false);
	}
	for (int i = 0; i < total; i++)
		free(all[i].series);
	free(all);
}

/* Headings that are the words and a number come before those that only hold the words. */
static bool *open_chosen(const struct search *search, const char *chosen)
{
	const struct sheet *sheet = search->sheet;
	bool *open = xcalloc(sheet->width, sizeof *open);
	int first = 1, last = sheet->width, exact = 0;
	struct error ignored;
	bool span = !chosen || coding_parse(chosen, &first, &last, &ignored);
	char *words = words_of(span ? "" : chosen, SIZE_MAX);
	size_t length = strlen(words);

	for (int i = 0; i < sheet->width; i++) {
		const char *name = sheet->columns[i].name_words;

		exact += open[i] =
			span ? i + 1 >= first && i < last
			     : strncmp(name, words, length) == 0 &&
					strspn(name + length, DIGITS) + 1 == strlen(name + length);
	}
	for (int i = 0; !span && exact < search->needed && i < sheet->width; i++)
		open[i] = strstr(sheet->columns[i].name_words, words) ||
			  strstr(sheet->columns[i].caption_words, words);
	free(words);
	return open;
}

static bool singles_out(const struct search *search, const struct candidate *one, const char *words)
{
	bool *open = open_chosen(search, words);
	bool alone = words[strspn(words, DIGITS "-_.")] && !words[strspn(words, SHELL_SAFE)];

	for (const struct candidate *any = search->best; any < search->best + search->count; any++)
		alone &= open[any->first] == (any == one) && open[any->last] == (any == one);
	free(open);
	return alone && one->fit == SURE;
}

/* By what stands before or after the last "_" of its first heading, or else by where it is. */
static void offer(const struct search *search, const struct candidate *one, struct doubt *doubt)
{
	const char *name = search->sheet->columns[one->first].name, *end = strrchr(name, '_');
	char value[DOUBT_VALUE_SIZE];

	TEXT_SET(value, "%.*s", (int)(end ? end - name : (long)strcspn(name, "[")), name);
	if (end && !singles_out(search, one, value))
		TEXT_SET(value, "%s", end + 1);
	if (!singles_out(search, one, value)) {
		bool scattered = one->fit && one->last - one->first >= one->count;

		TEXT_SET(value, "%d-%d", one->first + 1, one->last + 1);
		if (scattered)
			*value = '\0';
		for (int i = 0; scattered && i < one->count; i++)
			TEXT_APPEND(value, "%s%d", i ? "," : "", one->items.of[i] + 1);
	}
	doubt_offer(doubt, value, "columns %d to %d, from \"%.32s\"", one->first + 1, one->last + 1,
		    name);
}

static bool conclude(const struct search *search, const char *chosen, struct doubt *doubt,
		     struct error *err)
{
	const struct instrument *instrument = search->sheet->instrument;
	int complete = 0;

	for (int i = 0; i < search->count; i++)
		complete += search->best[i].fit != FAULTY;
	if (!search->count)
		return reject(
			err,
			"found no %d columns of ratings%s%s for %s; name them %s ... %s, install the wording that heads them, or give their place as --items=FIRST-LAST",
			search->needed, chosen ? " under --items=" : "", chosen ? chosen : "",
			instrument->name, instrument->items[0].name,
			instrument->items[instrument->item_count - 1].name);
	if (!complete)
		return reject(
			err,
			"%s; fix the headings, or list each item's column, as in --items=3,5,4,...",
			search->best->fault.message);
	/* A span is the user's word for both the place and the order. */
	if (search->count == 1 &&
	    (search->best->fit == SURE || (chosen && !chosen[strspn(chosen, DIGITS "-")])))
		return true;
	for (int i = 0; i < search->count; i++)
		offer(search, &search->best[i], doubt);
	return doubt_raise(
		doubt, DOUBT_ITEMS, err,
		search->count > 1 || !search->best->whole
			? "more than one series of columns could be the items of %s"
			: "no heading says that these are the items of %s in the published order (for another order, install the form's wording)",
		instrument->name);
}

/* The user's list is believed, whatever the headings say. */
static bool take_list(const struct sheet *sheet, const char *list, int id,
		      struct item_columns *items, struct error *err)
{
	const struct instrument *instrument = sheet->instrument;
	int count = 0;

	items->manner = "as --items lists them";
	memset(items->of, NO_COLUMN, sizeof items->of);
	for (char *end; *list && count < MAX_ITEMS; list = end + (*end == ',')) {
		long column = strtol(list, &end, 10) - 1;

		if (column < 0 || column >= sheet->width || column == id ||
		    item_columns_hold(items, (int)column))
			return reject(err, "--items lists column %ld twice, or it can be no item",
				      column + 1);
		items->of[count++] = (int)column;
	}
	return (!*list && count <= instrument->item_count &&
		check_whole(instrument, items->of, err)) ||
	       reject(err, "--items lists %d columns, and %s has %d items", count, instrument->name,
		      instrument->item_count);
}

bool item_columns_hold(const struct item_columns *items, int column)
{
	for (int i = 0; items && i < MAX_ITEMS; i++)
		if (items->of[i] == column)
			return true;
	return false;
}

bool item_columns_find(const struct sheet *sheet, const char *chosen, int id,
		       struct item_columns *items, struct doubt *doubt, struct error *err)
{
	if (chosen && strchr(chosen, ',') && !chosen[strspn(chosen, DIGITS ",")])
		return take_list(sheet, chosen, id, items, err);
	struct search search = { sheet, .needed = sheet_count_needed(sheet->instrument) };
	bool *open = open_chosen(&search, chosen);

	if (id != NO_COLUMN)
		open[id] = false;
	join_all(&search, open, chosen);
	free(open);
	fit_all(&search);
	*items = search.best->items;
	return conclude(&search, chosen, doubt, err);
}
