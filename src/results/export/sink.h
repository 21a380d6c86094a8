/* An exported file. A second thread compresses and writes one block while the next is filled. */
#pragma once

#include <stdio.h>

/* A closed file, which is on its way to the disk. Its name and descriptor are the receiver's. */
struct written {
	char *name;
	int descriptor;
	unsigned long crc; /* of the bytes before compression */
};

struct sink_owner {
	void *context;
	void (*failed)(void *context, const char *name, int cause);
	void (*closed)(void *context, struct written file);
};

/* Never NULL. The owner is called only from the thread that uses the FILE. */
FILE *sink_open(const char *path, const char *name, struct sink_owner owner);
