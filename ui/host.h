/* A stand-in VR host: the terminal is the headset, and its keys are the participant's hands. */
#pragma once

#include "hw/vr/host.h"

/* Until the user leaves. `attributes` give the words for a spider that fits them. */
bool host_screen_run(const struct vr_host_options *options, const struct attributes *attributes,
		     struct error *err);
