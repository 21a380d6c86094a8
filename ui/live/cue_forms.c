#include "ui/live/cue_forms.h"

#include "src/forms/wording.h"
#include "ui/names.h"

/* A form that does not load is reported when it is given. */
static bool lacks_wording(const char *study_folder, const char *name)
{
	struct error ignored;
	struct instrument *instrument = instrument_load(study_folder, name, NULL, &ignored);
	struct wording *wording = instrument ? wording_load(instrument, &ignored) : NULL;
	bool lacks = instrument && (!wording || wording_asks_ours(wording, instrument));

	wording_free(wording);
	instrument_free(instrument);
	return lacks;
}

void cue_forms_list(const char *study_folder, const struct protocol *protocol, char *names,
		    size_t size)
{
	const struct form_list *lists[MAX_PHASES + 2] = { &protocol->forms_before };
	ARRAY(const char *) seen = { 0 };

	for (int i = 0; i < protocol->phase_count; i++)
		lists[i + 1] = &protocol->phases[i].forms_after;
	lists[protocol->phase_count + 1] = &protocol->forms_after;
	*names = '\0';
	for (int i = 0; i < protocol->phase_count + 2; i++) {
		for (int form = 0; form < lists[i]->count; form++) {
			const char *name = lists[i]->names[form];

			if (text_find(name, seen.items, seen.count) < 0 &&
			    lacks_wording(study_folder, name))
				text_append(names, size, "%s%s", *names ? ", " : "",
					    name_form_in(study_folder, name).text);
			ARRAY_PUSH(seen, name);
		}
	}
	free(seen.items);
}
