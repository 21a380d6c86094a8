#include "src/forms/wording.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	char *text = xasprintf("%.*s", (int)size, size ? (const char *)bytes : "");
	struct error err;
	struct settings *file = settings_parse("fuzz.cfg", text, &err);
	struct instrument *instrument = file ? wording_instrument(file, NULL, &err) : NULL;

	if (instrument)
		wording_free(wording_read(file, instrument, &err));
	else
		settings_free(file);
	instrument_free(instrument);
	free(text);
	return 0;
}
