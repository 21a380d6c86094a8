#include "src/results/export/sink.h"

#include "src/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define BLOCK_SIZE ((size_t)256 * 1024)
#define BLOCKS_PER_SAVE 32

struct sink {
	struct sink_owner owner;
	char *filling; /* the FILE's buffer */
	pthread_t writer;
	bool writing;

	/* The writer's, while it is writing. */
	struct written file;
	gzFile stream;
	char *block;
	size_t blocks;
	int cause; /* the errno of the first failure */
};

static void write_bytes(struct sink *sink, const char *bytes, size_t size)
{
	if (sink->cause)
		return;
	if (gzfwrite(bytes, 1, size, sink->stream) != size)
		sink->cause = errno;
	sink->file.crc = crc32_z(sink->file.crc, (const Bytef *)bytes, size);
}

/* The disk works meanwhile, so that little is left for the final fsync. */
static void start_saving(const struct sink *sink)
{
	sync_file_range(sink->file.descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

static void *write_block(void *argument)
{
	struct sink *sink = argument;

	write_bytes(sink, sink->block, BLOCK_SIZE);
	if (++sink->blocks % BLOCKS_PER_SAVE == 0)
		start_saving(sink);
	return NULL;
}

static void await_writer(struct sink *sink)
{
	if (sink->writing)
		pthread_join(sink->writer, NULL);
	sink->writing = false;
}

static ssize_t sink_write(void *cookie, const char *bytes, size_t size)
{
	struct sink *sink = cookie;

	await_writer(sink);
	if (sink->cause) {
		sink->owner.failed(sink->owner.context, sink->file.name, sink->cause);
	} else if (size == BLOCK_SIZE) {
		memcpy(sink->block, bytes, size);
		sink->writing = pthread_create(&sink->writer, NULL, write_block, sink) == 0;
	}
	if (!sink->writing)
		write_bytes(sink, bytes, size);
	return (ssize_t)size;
}

static int sink_close(void *cookie)
{
	struct sink *sink = cookie;

	await_writer(sink);
	if (gzclose(sink->stream) != Z_OK && !sink->cause)
		sink->cause = errno;
	if (sink->cause)
		sink->owner.failed(sink->owner.context, sink->file.name, sink->cause);
	start_saving(sink);
	sink->owner.closed(sink->owner.context, sink->file);
	free(sink->filling);
	free(sink->block);
	free(sink);
	return 0;
}

FILE *sink_open(const char *path, const char *name, struct sink_owner owner)
{
	struct sink *sink = xcalloc(1, sizeof *sink);
	const char *extension = strrchr(name, '.');
	/* zlib's mode T writes the bytes as they are. */
	const char *mode = extension && strcmp(extension, ".gz") == 0 ? "w1" : "wT";
	FILE *file = fopencookie(
		sink, "w", (cookie_io_functions_t){ .write = sink_write, .close = sink_close });

	*sink = (struct sink){ owner, xreallocarray(NULL, BLOCK_SIZE, 1),
			       .file.name = xstrdup(name),
			       .block = xreallocarray(NULL, BLOCK_SIZE, 1) };
	setvbuf(file, sink->filling, _IOFBF, BLOCK_SIZE);
	sink->file.descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (sink->file.descriptor >= 0)
		sink->stream = gzdopen(fcntl(sink->file.descriptor, F_DUPFD_CLOEXEC, 0), mode);
	sink->cause = sink->stream ? 0 : errno;
	return file;
}
