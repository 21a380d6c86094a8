#include "src/forms/qualtrics.h"

#include <string.h>

#define IMPORT_ID "{\"ImportId\""

static bool cell_is(const struct table_row *header, const struct table_row *row, const char *name,
		    const char *value)
{
	int column = table_column(header, name);

	return column >= 0 && table_same_name(row->cells[column], value);
}

bool qualtrics_wrote(const struct table_row *header)
{
	return table_column(header, "ResponseId") >= 0 && table_column(header, "RecordedDate") >= 0;
}

bool qualtrics_is_import_id(const char *cell)
{
	return strncmp(cell, IMPORT_ID, strlen(IMPORT_ID)) == 0;
}

bool qualtrics_is_preview(const struct table_row *header, const struct table_row *row)
{
	return cell_is(header, row, "DistributionChannel", "preview") ||
	       cell_is(header, row, "DistributionChannel", "test");
}

bool qualtrics_is_unfinished(const struct table_row *header, const struct table_row *row)
{
	return cell_is(header, row, "Finished", "0") || cell_is(header, row, "Finished", "false");
}
