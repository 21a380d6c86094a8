#include "src/forms/answer_table.h"

#include <assert.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool check_range(void *context, const struct respondent *respondent, struct error *err)
{
	const struct instrument *instrument = context;

	(void)err;
	for (int i = 0; i < instrument->item_count; i++)
		assert(isnan(respondent->values[i]) ||
		       (respondent->values[i] >= 1 && respondent->values[i] <= 4));
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static struct instrument *instrument;
	int file = memfd_create("answers", 0);
	struct error err;
	char path[64];

	if (!instrument)
		instrument = instrument_load(NULL, "stai6", NULL, &err);
	if (!instrument || write(file, bytes, size) != (ssize_t)size)
		abort();
	TEXT_SET(path, "/proc/self/fd/%d", file);
	answer_table_read(path, instrument, check_range, instrument, &err);
	close(file);
	return 0;
}
