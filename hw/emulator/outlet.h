/* Where an emulated amplifier's bytes go: a pty, or a socket that takes one client at a time. */
#pragma once

#include "src/base/error.h"

#include <stddef.h>
#include <stdint.h>

struct outlet {
	const char *link;   /* a symbolic link to keep pointing at the pty, or NULL */
	const char *listen; /* ADDR:PORT for a socket, or NULL for a pty */
	char name[128];	    /* the pty's path, or the address */
	bool plugged;
	int fd, listener;
};

bool outlet_plug(struct outlet *outlet, struct error *err);
void outlet_unplug(struct outlet *outlet);
/* Whether a host has the other end open. */
bool outlet_has_host(struct outlet *outlet);
bool outlet_is_at_baud(const struct outlet *outlet, int baud);
/* These never wait, and return how many bytes they moved. */
size_t outlet_read(const struct outlet *outlet, uint8_t *bytes, size_t size);
size_t outlet_write(const struct outlet *outlet, const uint8_t *bytes, size_t size);
