/* The bytes to and from an amplifier: a serial port, a pty, a FIFO or a TCP bridge. */
#pragma once

#include "hw/spec.h"

#include <stdint.h>
#include <sys/types.h>

/* Not yet connected. It looks a bridge's name up, which can block; nothing else here does. */
struct port *port_new(const struct spec *spec, struct error *err);
void port_free(struct port *port);

/* Takes the port for this process alone, or begins to dial. */
bool port_connect(struct port *port, struct error *err);
bool port_is_connected(const struct port *port);
/* "libserialport", "stream" or "tcp". */
const char *port_route(const struct port *port);

/* The number of bytes, or -1 when the other end has gone, which disconnects the port. */
ssize_t port_read(struct port *port, uint8_t *bytes, size_t size, struct error *err);
/* A command that cannot be sent shows as a device that does not answer. */
void port_write(struct port *port, const uint8_t *bytes, size_t size);
