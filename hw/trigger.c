#include "hw/trigger.h"

#include "hw/connection.h"
#include "hw/sources.h"
#include "hw/worker.h"
#include "src/base/text.h"

#include <libserialport.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define DEFAULT_BAUD 115200
#define BAUD_SETTING ",baud="
#define RETRY_NS (250 * MILLISECOND_NS)
#define STALE_NS (250 * MILLISECOND_NS)
#define OPENING_NS (5 * SECOND_NS)
#define CLOSING_NS SECOND_NS
#define COMPLAINT_INTERVAL_NS (5 * SECOND_NS)

struct trigger {
	int worker; /* -1 once it has ended */
};

struct pulse {
	int64_t given_ns;
	uint8_t code;
	bool yields;
};

/* The worker's. */
struct box {
	int socket;
	struct connection connection;
	ARRAY(struct pulse) waiting;
	bool ready;
	struct error trouble; /* the last that was told */
	int64_t retry_ns, next_complaint_ns;
};

static struct connection unconnected(const struct spec *spec)
{
	return (struct connection){ spec, &serial_transport, .fd = -1, .dead_pty = -1 };
}

static void tell(const struct box *box, struct trigger_news news)
{
	worker_offer(box->socket, &news, sizeof news);
}

static void lose(struct box *box, const struct error *err)
{
	if (strcmp(box->trouble.message, err->message) != 0)
		tell(box, (struct trigger_news){ TRIGGER_LOST, *err });
	box->trouble = *err;
	box->ready = false;
	box->retry_ns = clock_now_ns() + RETRY_NS;
}

/* Some boxes echo. Reading is also what finds that the port has gone. */
static bool is_plugged_in(struct connection *connection, struct error *err)
{
	uint8_t ignored[4096];

	return connection_read(connection, ignored, sizeof ignored, err) >= 0;
}

static bool has_left(const struct connection *connection)
{
	int unsent = 0;

	ioctl(connection->fd, TIOCOUTQ, &unsent);
	return unsent == 0;
}

/* A byte that is stuck in the port is taken back, or it would come out at some later time. */
static bool hold(struct connection *connection, uint8_t code, struct error *err)
{
	struct timespec pulse = clock_timespec(TRIGGER_PULSE_NS);
	bool written = (connection->serial ? sp_nonblocking_write(connection->serial, &code, 1)
					   : write(connection->fd, &code, 1)) == 1;

	for (int64_t held_ns = 0; written && held_ns < STALE_NS; held_ns += TRIGGER_PULSE_NS) {
		nanosleep(&pulse, NULL);
		if (has_left(connection))
			return true;
	}
	tcflush(connection->fd, TCOFLUSH);
	return is_plugged_in(connection, err) &&
	       fail(err, "%s takes no more bytes; unplug it and plug it in again",
		    connection->spec->target);
}

/* The 0 clears lines that were left high, and shows that the box takes bytes. */
static void recover(struct box *box)
{
	struct error err;

	if ((box->connection.fd < 0 && !connection_connect(&box->connection, &err)) ||
	    !hold(&box->connection, 0, &err)) {
		lose(box, &err);
		return;
	}
	box->ready = true;
	*box->trouble.message = '\0';
	tell(box, (struct trigger_news){ TRIGGER_READY });
}

static struct pulse take_next(struct box *box)
{
	struct pulse *first = box->waiting.items, *end = first + box->waiting.count, *next = first;

	while (next < end && next->yields)
		next++;
	if (next == end)
		next = first;
	struct pulse pulse = *next;

	memmove(next, next + 1, (size_t)(end - next - 1) * sizeof *next);
	box->waiting.count--;
	return pulse;
}

static void send_next(struct box *box)
{
	struct pulse pulse = take_next(box);
	struct error err;

	if (clock_now_ns() - pulse.given_ns <= STALE_NS) {
		if (!hold(&box->connection, pulse.code, &err) || !hold(&box->connection, 0, &err))
			lose(box, &err);
	} else if (clock_now_ns() >= box->next_complaint_ns) {
		box->next_complaint_ns = clock_now_ns() + COMPLAINT_INTERVAL_NS;
		fail(&err, "codes came faster than they could be sent, and some were left out");
		tell(box, (struct trigger_news){ TRIGGER_DROPPED, err });
	}
}

/* False once no more will come. */
static bool gather(struct box *box)
{
	struct pulse pulse;
	ssize_t size;

	while ((size = worker_receive(box->socket, &pulse, sizeof pulse,
				      box->waiting.count ? 0 : RETRY_NS)) > 0)
		ARRAY_PUSH(box->waiting, pulse);
	return size == 0;
}

static void work(int socket, const void *spec)
{
	struct box box = { socket, unconnected(spec) };
	struct error err;

	recover(&box);
	while (gather(&box) || box.waiting.count) {
		if (box.connection.fd >= 0 && !is_plugged_in(&box.connection, &err))
			lose(&box, &err);
		if (box.ready && box.waiting.count)
			send_next(&box);
		if (box.ready)
			continue;
		box.waiting.count = 0;
		if (clock_now_ns() >= box.retry_ns)
			recover(&box);
	}
	connection_close(&box.connection);
	free(box.waiting.items);
}

static bool read_port(const char *port, struct spec *spec, struct error *err)
{
	const char *comma = strchrnul(port, ',');
	int64_t baud = DEFAULT_BAUD;
	struct stat file;

	if (*comma &&
	    (strncmp(comma, BAUD_SETTING, strlen(BAUD_SETTING)) != 0 ||
	     !text_to_integer(comma + strlen(BAUD_SETTING), &baud) || baud < 300 || baud > 4000000))
		return reject(err, "only a baud rate can follow the port, as in %.*s,baud=9600",
			      (int)(comma - port), port);
	*spec = (struct spec){ .baud = (int)baud };
	TEXT_SET(spec->target, "%.*s", (int)(comma - port), port);
	return stat(spec->target, &file) || S_ISCHR(file.st_mode) ||
	       reject(err, "%s is not a serial port; see \"spiderlab ports\"", spec->target);
}

bool trigger_clashes(const char *port, const struct sensor *sensor)
{
	struct spec spec;

	return sensor && sensor->spec.kind->transport == &serial_transport &&
	       read_port(port, &spec, &(struct error){ 0 }) &&
	       spec_shares_target(&spec, &sensor->spec);
}

struct trigger *trigger_open(const char *port, struct trigger_news *first, struct error *err)
{
	struct spec spec;
	int worker = read_port(port, &spec, err) ? worker_start(work, &spec, err) : -1;

	if (worker < 0)
		return NULL;
	struct trigger *trigger = xcalloc(1, sizeof *trigger);

	trigger->worker = worker;
	if (worker_receive(worker, first, sizeof *first, OPENING_NS) <= 0) {
		first->kind = TRIGGER_LOST;
		fail(&first->error, "%s does not open; unplug it and plug it in again",
		     spec.target);
	}
	return trigger;
}

void trigger_close(struct trigger *trigger)
{
	if (trigger)
		worker_stop(trigger->worker, CLOSING_NS);
	free(trigger);
}

void trigger_send(struct trigger *trigger, uint8_t code, bool yields)
{
	struct pulse pulse = { clock_now_ns(), code, yields };

	worker_offer(trigger->worker, &pulse, sizeof pulse);
}

bool trigger_hear(struct trigger *trigger, struct trigger_news *news)
{
	ssize_t size = worker_receive(trigger->worker, news, sizeof *news, 0);

	if (size < 0) {
		worker_stop(trigger->worker, 0);
		trigger->worker = -1;
		news->kind = TRIGGER_LOST;
		fail(&news->error,
		     "its process has ended, so it gets no more codes in this session");
	}
	return size != 0;
}

bool trigger_try(const char *port, uint8_t code, struct error *err)
{
	struct spec spec;
	struct connection connection = unconnected(&spec);
	bool ok = read_port(port, &spec, err) && connection_connect(&connection, err) &&
		  hold(&connection, 0, err) && hold(&connection, code, err) &&
		  hold(&connection, 0, err);

	connection_close(&connection);
	return ok;
}
