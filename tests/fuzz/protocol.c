#include "src/protocol/protocol.h"
#include "src/base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = memcpy(xcalloc(size + 1, 1), data, size);
	struct error err;
	struct protocol *protocol = protocol_parse("fuzz.cfg", text, &err);

	if (protocol &&
	    (protocol->phases[0].kind != PHASE_RELAX || protocol->window_ns > protocol->step_ns))
		abort();
	if (!text_is_utf8(text_make_printable(text)) || strchr(text, '\033'))
		abort();
	protocol_free(protocol);
	free(text);
	return 0;
}
