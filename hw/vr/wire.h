/* What both ends of the VR link agree on. spiderlab-vr(7) describes the messages. */
#pragma once

#include "src/base/clock.h"

#define VR_VERSION 1
#define VR_PING_NS (500 * MILLISECOND_NS)
/* With no line for this long, either end takes the other for gone. */
#define VR_SILENCE_NS (2 * SECOND_NS)
#define VR_DEFAULT_ADDRESS "127.0.0.1:7486"
