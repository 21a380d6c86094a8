#include "src/results/report/page.h"

#include "src/base/channel.h"

#include <ctype.h>

/* More columns than this do not fit across a phone. */
#define NARROW_COLUMNS 2
/* More than this need smaller type to fit across a page. */
#define ROOMY_COLUMNS 8
#define LONGEST_WORD 15

struct page page_of_visit(const struct page *page, int visit)
{
	struct page part = *page;

	/* A session can be of an earlier protocol, which had more visits. */
	if ((size_t)visit <= page->dataset->visits.count)
		part.dataset = dataset_visit(page->dataset, visit);
	return part;
}

void page_words(const struct page *page, const char *text)
{
	char *words = xstrdup(text);

	page_write(page, "%s", text_replace(words, '_', ' '));
	free(words);
}

void page_open_fold(const struct page *page, int level, const char *title)
{
	page_write(page, "<details><summary><h%d>%s", level, title);
	if (page->dataset->dry_run && level == 2)
		page_write(page, "<span class='tag'>DRY RUN</span>");
	page_write(page, "</h%d></summary>\n", level);
}

void page_close_fold(const struct page *page)
{
	page_write(page, "</details>\n");
}

static bool has_long_word(const char *text)
{
	for (size_t size; *text; text += size + (text[size] != '\0'))
		if ((size = strcspn(text, " ")) > LONGEST_WORD)
			return true;
	return false;
}

/* A figure such as "dz = 0.5 [0.1, 0.9]" may break only before its interval. */
static void write_figure(const struct page *page, const char *text)
{
	const char *interval = strstr(text, " [");
	char *head = xasprintf("%.*s", interval ? (int)(interval - text) : (int)strlen(text), text);

	page_write(page, interval ? "<span>%s</span> <span>%s</span>" : "<span>%s</span>", head,
		   interval ? interval + 1 : "");
	free(head);
}

static void write_cell(const struct page *page, const struct sheet *sheet, int column,
		       const char *text, bool heads)
{
	const char *class = !sheet->is_text[column] ? ""
			    : has_long_word(text)   ? "text long"
						    : "text";

	if (heads) {
		page_write(page, "<th class='%s'>%s</th>", class, text);
		return;
	}
	page_write(page, "<td class='%s' data-heading='%s'>", class, sheet->headings.cells[column]);
	if (sheet->is_text[column] || !*text)
		page_write(page, "%s", text);
	else
		write_figure(page, text);
	page_write(page, "</td>");
}

static void write_row(const struct page *page, const struct sheet *sheet,
		      const struct sheet_row *row)
{
	int spare = sheet->headings.count + sheet->overhangs - row->count;
	bool heads = row == &sheet->headings;

	page_write(page, "<tr>");
	for (int i = 0; i < row->count; i++)
		write_cell(page, sheet, i, row->cells[i], heads);
	if (row->remark)
		page_write(page, "<td class='remark' colspan='%d'>not computed: %s</td>", spare,
			   row->remark);
	else if (spare)
		page_write(page, heads ? "<th></th>" : "<td></td>");
	page_write(page, "</tr>\n");
}

void page_sheet(const struct page *page, const struct sheet *sheet)
{
	int columns = sheet->headings.count + sheet->overhangs;

	page_write(page, "<h3>%s</h3>\n", sheet->title);
	if (*sheet->note)
		page_write(page, "<p class='note'>%s</p>\n", sheet->note);
	page_write(page, "<table class='%s'><thead>",
		   columns > ROOMY_COLUMNS    ? "broad dense"
		   : columns > NARROW_COLUMNS ? "broad"
					      : "");
	write_row(page, sheet, &sheet->headings);
	page_write(page, "</thead><tbody>\n");
	ARRAY_EACH(row, sheet->rows)
		write_row(page, sheet, row);
	page_write(page, "</tbody></table>\n");
	if (sheet->marked)
		page_write(page, "<p class='note'>%s</p>\n", STAND_IN_NOTE);
}

enum colour page_colour(const struct page *page, const char *condition)
{
	const struct dataset *dataset = page->dataset;
	int index = condition ? text_find(condition, dataset->conditions, dataset->condition_count)
			      : -1;

	return index < 0 ? COLOUR_PLAIN : (enum colour)index;
}

const char *page_add_figure(const struct page *page, const char *name, const char *svg)
{
	char stem[160], file_name[sizeof stem + 16];

	TEXT_SET(stem, "%s", name);
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("._", *at))
			*at = '-';
	TEXT_SET(file_name, "%s.svg", stem);
	for (int copy = 2; json_object_get(page->figures, file_name); copy++)
		TEXT_SET(file_name, "%s.%d.svg", stem, copy);
	json_object_set_new(page->figures, file_name, json_null());
	if (page->folder)
		draft_write_text(page->folder, file_name, svg);
	return json_object_iter_key(json_object_iter_at(page->figures, file_name));
}

double row_number(const json_t *row, const char *key)
{
	return json_number_or_nan(json_object_get(row, key));
}
