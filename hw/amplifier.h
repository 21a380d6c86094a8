/* A real device: a port, its driver and its clock, kept going through every fault. */
#pragma once

#include "hw/sensor.h"
#include "hw/spec.h"

/* The spec outlives the amplifier. */
struct amplifier *amplifier_open(const struct spec *spec, struct error *err);
void amplifier_close(struct amplifier *amplifier);
const char *amplifier_route(const struct amplifier *amplifier);
/* `now_ns`, and so each sample's time, runs `speed` times as fast as real time. */
void amplifier_drain(struct amplifier *amplifier, int64_t now_ns, double speed,
		     const struct sensor_sink *sink);
