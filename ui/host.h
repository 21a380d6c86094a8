/* A stand-in VR app: the terminal is the headset, and its keys are the participant's hands. */
#pragma once

#include "src/vr/host.h"

/*
 * Until the user leaves. `attributes` describe a spider that fits them; `words` are words_load's.
 */
bool host_screen_run(const struct vr_host_options *options, const struct attributes *attributes,
		     const json_t *words, struct error *err);
