#include "src/forms/score.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	char *text = xasprintf("%.*s", (int)size, size ? (const char *)bytes : "");
	struct error err;
	struct instrument *instrument = instrument_parse("fuzz.cfg", text, NULL, &err);
	double values[MAX_ITEMS];

	for (int i = 0; instrument && i < instrument->item_count; i++) {
		const struct item *item = &instrument->items[i];

		values[i] = i % 3 ? (double)item->question->max : NAN;
		anchors_label(&item->anchors, item->question, item->question->max);
	}
	for (int i = 0; instrument && i < instrument->scale_count; i++)
		score_scale(instrument, &instrument->scales[i], values);
	instrument_free(instrument);
	free(text);
	return 0;
}
