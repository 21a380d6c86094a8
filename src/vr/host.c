#include "src/vr/host.h"

#include "src/base/memory.h"
#include "src/base/net.h"
#include "src/vr/lobby.h"

#include <sys/param.h>
#include <time.h>

#define STOP_NOTE "the participant pressed stop"

struct unacknowledged {
	int64_t revision, seq;
	bool exposing;
};

struct vr_host {
	struct lobby lobby;
	char *token;
	const struct attributes *repertoire;
	struct vr_display display;
	const char *outage;
	char last_note[DETAIL_SIZE];

	struct channel *console;
	int64_t heard_ns;
	bool relax_owed; /* spiders are ignored until the console sends relax */
	bool under_way;	 /* the last show was of a session between its start and its end */
	/* Version 1 of the link asks neither of a console, and `host --check` gives neither. */
	bool gives_receipts, tells_rating;
	int64_t stop_id;
	bool receipt_owed;
	int64_t suds_sent;
	int64_t ping_due_ns;
	ARRAY(struct unacknowledged) waiting;
	struct vr_picture picture;
};

/* A console redials several times a second, and one refusal is news enough. */
static void note(struct vr_host *host, const char *what, const char *why)
{
	char text[DETAIL_SIZE];

	TEXT_SET(text, "%s%s%s", what, *why ? ": " : "", why);
	if (host->display.note && strcmp(text_make_printable(text), host->last_note) != 0)
		host->display.note(host->display.context, text);
	TEXT_SET(host->last_note, "%s", text);
}

static void refresh(struct vr_host *host)
{
	if (host->display.show)
		host->display.show(host->display.context, &host->picture);
}

static void present(struct vr_host *host, int64_t seq, const char *scene, json_t *spider,
		    bool slider)
{
	struct vr_picture *picture = &host->picture;

	json_decref(picture->spider);
	picture->revision++;
	picture->seq = seq;
	TEXT_SET(picture->scene, "%s", scene);
	text_make_printable(picture->scene);
	picture->spider = json_incref(spider);
	picture->slider = slider;
	picture->asking &= slider;
	if (!slider && !host->tells_rating)
		picture->suds = NO_SUDS;
	if (!vr_picture_is_for(picture, RELAX_PREFLIGHT))
		picture->practised_rating = picture->practised_stop = false;
	picture->linked = host->console;
	refresh(host);
}

static void go_calm(struct vr_host *host)
{
	host->relax_owed = true;
	present(host, -1, "relax", NULL, false);
}

/* The end stays up when its console has gone. */
static void forget_console(struct vr_host *host)
{
	host->waiting.count = 0;
	host->suds_sent = 0;
	host->tells_rating = false;
	if (!vr_picture_is_for(&host->picture, RELAX_END)) {
		host->picture.reason = "";
		host->picture.dry_run = false;
	}
	go_calm(host);
}

static void drop_console(struct vr_host *host, const char *reason)
{
	vr_turn_away(&host->console, reason);
	forget_console(host);
	note(host, "the link is lost", reason);
}

/* Takes the reference. */
static void tell_console(struct vr_host *host, json_t *message)
{
	if (!host->console)
		json_decref(message);
	else if (!channel_send(host->console, message))
		drop_console(host, "the console no longer reads");
}

static bool is_in_repertoire(const struct attributes *repertoire, const char *scene, json_t *spider)
{
	const char *name;
	json_t *value;

	if (strcmp(scene, "spider") != 0)
		return false;
	json_object_foreach(spider, name, value) {
		int at = attributes_find(repertoire, name);

		if (at < 0 || !json_is_integer(value) || json_integer_value(value) < 0 ||
		    json_integer_value(value) >= repertoire->items[at].value_count)
			return false;
	}
	return true;
}

static void obey_relax(struct vr_host *host, const json_t *show)
{
	int reason = text_find(message_text(show, "reason"), vr_reasons, RELAX_REASON_COUNT);

	/* A relax that crossed the stop on the wire is no answer to it. */
	host->receipt_owed &= host->gives_receipts;
	host->picture.stopped = host->receipt_owed;
	host->relax_owed = false;
	host->under_way = reason >= 0 && reason != RELAX_PREFLIGHT && reason != RELAX_END;
	host->picture.reason = reason < 0 ? "" : vr_reasons[reason];
	present(host, json_integer_value(json_object_get(show, "seq")), "relax", NULL,
		json_is_true(json_object_get(show, "suds")));
}

static void obey_show(struct vr_host *host, const json_t *show)
{
	const json_t *seq = json_object_get(show, "seq");
	const char *scene = message_text(show, "scene");
	json_t *spider = json_object_get(show, "spider");
	struct vr_picture *picture = &host->picture;

	picture->dry_run = json_is_true(json_object_get(show, "dry_run"));
	if (strcmp(scene, "relax") == 0) {
		obey_relax(host, show);
	} else if (host->relax_owed || picture->stopped) {
		note(host, "ignored a show", "relax must come first");
		return;
	} else if (!*scene || !json_is_object(spider) || !json_is_integer(seq)) {
		drop_console(host, "a show needs a seq, a scene and, unless it is relax, a spider");
		return;
	} else if (host->repertoire && !is_in_repertoire(host->repertoire, scene, spider)) {
		drop_console(host, "this VR app has only the paper's spider and its values");
		return;
	} else {
		if (strcmp(host->last_note, STOP_NOTE) == 0)
			note(host, "the session goes on", "");
		host->under_way = true;
		picture->reason = "";
		present(host, json_integer_value(seq), scene, spider, true);
	}
	ARRAY_PUSH(host->waiting,
		   (struct unacknowledged){ picture->revision, picture->seq, picture->spider });
}

static void take_receipt(struct vr_host *host, const json_t *receipt)
{
	if (json_integer_value(json_object_get(receipt, "id")) != host->stop_id)
		return;
	host->receipt_owed = false;
	host->picture.stopped &= host->relax_owed;
	refresh(host);
}

/* One that was sent before our last suds was read is out of date, and another will follow. */
static void take_rating(struct vr_host *host, const json_t *rating)
{
	int suds = NO_SUDS;

	host->tells_rating = true;
	if (json_number_or_nan(json_object_get(rating, "after")) != (double)host->suds_sent)
		return;
	vr_read_whole(json_object_get(rating, "value"), 0, MAX_SUDS, &suds);
	host->picture.asking &= !json_is_true(json_object_get(rating, "answered"));
	host->picture.suds = suds;
	refresh(host);
}

static void take_ask(struct vr_host *host)
{
	if (!host->picture.slider)
		return;
	host->picture.asks++;
	host->picture.asking = true;
	refresh(host);
}

static void serve_console(struct vr_host *host, int64_t now_ns)
{
	/* Before reading: after a stall of our own, the shows that wait for us are stale. */
	if (host->console && now_ns - host->heard_ns >= VR_SILENCE_NS)
		drop_console(host, "the VR app heard nothing from the console for 2 s");
	for (int i = 0; i < VR_LINES_PER_TURN && host->console; i++) {
		json_t *message;
		enum channel_result result = channel_receive(host->console, &message);

		if (result == CHANNEL_EMPTY)
			break;
		host->heard_ns = now_ns;
		if (result == CHANNEL_CLOSED)
			drop_console(host, "the console hung up");
		else if (result == CHANNEL_OVERLONG)
			drop_console(host, "a line was longer than 64 KiB");
		else if (message_is(message, "show"))
			obey_show(host, message);
		else if (message_is(message, "receipt"))
			take_receipt(host, message);
		else if (message_is(message, "rating"))
			take_rating(host, message);
		else if (message_is(message, "ask"))
			take_ask(host);
		json_decref(message);
	}
	if (host->console)
		channel_flush(host->console);
}

/* Takes the same time wherever the first difference lies. */
static bool is_token(const char *token, const char *offered)
{
	size_t length = strlen(offered);
	bool differs = length != strlen(token);

	for (size_t i = 0; token[i]; i++)
		differs |= token[i] != offered[i < length ? i : 0];
	return !differs;
}

static const char *reason_to_refuse(const struct vr_host *host, const json_t *hello)
{
	if (json_number_value(json_object_get(hello, "version")) != VR_VERSION)
		return "this VR app speaks version 1 of the link";
	if (*host->token && !is_token(host->token, message_text(hello, "token")))
		return "wrong token; give the VR app the study's token";
	if (host->console)
		return "another console is connected to this VR app";
	return host->outage;
}

static void tell_stop(struct vr_host *host)
{
	json_t *id = host->gives_receipts ? json_integer(host->stop_id) : NULL;

	tell_console(host, json_pack("{ss so*}", "type", "stop", "id", id));
}

static void answer_hello(struct vr_host *host, struct channel *caller, const json_t *hello,
			 int64_t now_ns)
{
	const char *refusal = reason_to_refuse(host, hello);

	if (refusal) {
		vr_turn_away(&caller, refusal);
		note(host, "refused a console", refusal);
		return;
	}
	host->console = caller;
	host->heard_ns = now_ns;
	host->ping_due_ns = now_ns + VR_PING_NS;
	note(host, "a console has connected", "");
	host->gives_receipts = json_is_true(json_object_get(hello, "receipts"));
	host->picture.reason = "";
	forget_console(host);
	tell_console(host, vr_host_hello(host->repertoire));
	if (host->picture.stopped) {
		host->receipt_owed = true;
		tell_stop(host);
	}
	serve_console(host, now_ns);
}

void vr_host_serve(struct vr_host *host, int64_t now_ns)
{
	json_t *hello;

	serve_console(host, now_ns);
	struct channel *caller = lobby_take(&host->lobby, now_ns, &hello);

	if (!caller)
		return;
	answer_hello(host, caller, hello, now_ns);
	json_decref(hello);
}

void vr_host_drawn(struct vr_host *host, int64_t revision, int64_t now_ns)
{
	size_t done = 0;

	/* A failed send empties the list. */
	while (done < host->waiting.count && host->waiting.items[done].revision <= revision)
		tell_console(host, json_pack("{ss sI}", "type", "shown", "seq",
					     (json_int_t)host->waiting.items[done++].seq));
	if (done && host->waiting.count) {
		host->waiting.count -= done;
		memmove(host->waiting.items, host->waiting.items + done,
			host->waiting.count * sizeof(struct unacknowledged));
	}
	if (now_ns >= host->ping_due_ns) {
		host->ping_due_ns += ((now_ns - host->ping_due_ns) / VR_PING_NS + 1) * VR_PING_NS;
		tell_console(host, json_pack("{ss}", "type", "ping"));
	}
}

void vr_host_set_outage(struct vr_host *host, const char *reason)
{
	host->outage = reason;
	if (reason && host->console)
		drop_console(host, reason);
}

void vr_host_rate(struct vr_host *host, int suds)
{
	struct vr_picture *picture = &host->picture;

	if (!picture->slider)
		return;
	picture->suds = MAX(0, MIN(suds, MAX_SUDS));
	picture->asking = false;
	picture->practised_rating = vr_picture_is_for(picture, RELAX_PREFLIGHT);
	host->suds_sent++;
	tell_console(host, json_pack("{ss si}", "type", "suds", "value", picture->suds));
	refresh(host);
}

void vr_host_slide(struct vr_host *host, int by)
{
	int knob = host->picture.suds == NO_SUDS ? 0 : host->picture.suds;
	int suds = knob + MAX(-knob, MIN(by, MAX_SUDS - knob));

	if (suds != host->picture.suds || host->picture.asking)
		vr_host_rate(host, suds);
}

void vr_host_confirm(struct vr_host *host)
{
	if (host->picture.suds != NO_SUDS)
		vr_host_rate(host, host->picture.suds);
}

/* The calm frame that comes next stands for any relax that waits, but for no spider. */
static void abandon_spiders(struct vr_host *host)
{
	size_t kept = 0;

	ARRAY_EACH(waiting, host->waiting)
		if (!waiting->exposing)
			host->waiting.items[kept++] = *waiting;
	host->waiting.count = kept;
}

void vr_host_recall_session(struct vr_host *host)
{
	host->under_way |= !host->console;
}

void vr_host_stop(struct vr_host *host)
{
	struct vr_picture *picture = &host->picture;

	if (picture->stopped)
		return;
	if (!host->console && !host->under_way) {
		note(host, STOP_NOTE, "there is no session to tell");
		return;
	}
	picture->stopped = host->receipt_owed = true;
	picture->practised_stop = vr_picture_is_for(picture, RELAX_PREFLIGHT);
	if (host->under_way || !*picture->reason)
		picture->reason = vr_reasons[RELAX_STOP];
	host->stop_id++;
	abandon_spiders(host);
	go_calm(host);
	tell_stop(host);
	note(host, STOP_NOTE, "");
}

static bool may_listen(const struct vr_host_options *options, struct error *err)
{
	struct address address;

	return net_resolve(options->listen, &address, err) &&
	       (*options->token || net_is_loopback(&address) ||
		reject(err,
		       "on %s anyone on the network could show a spider; give --token, or --study "
		       "for a study that has one",
		       options->listen));
}

struct vr_host *vr_host_open(const struct vr_host_options *options, struct vr_display display,
			     struct error *err)
{
	struct lobby lobby;

	if (!may_listen(options, err) || !lobby_open(&lobby, options->listen, err))
		return NULL;
	struct vr_host *host = xcalloc(1, sizeof *host);

	*host = (struct vr_host){
		.lobby = lobby,
		.token = xstrdup(options->token),
		.repertoire = options->repertoire,
		.display = display,
		/* So that a restarted host repeats no id. */
		.stop_id = time(NULL) * INT64_C(1000000) + clock_now_ns() / 1000 % 1000000,
		.picture = { .seq = -1, .scene = "relax", .reason = "", .suds = NO_SUDS },
	};
	return host;
}

void vr_host_close(struct vr_host *host)
{
	if (!host)
		return;
	channel_close(host->console);
	lobby_close(&host->lobby);
	json_decref(host->picture.spider);
	free(host->waiting.items);
	free(host->token);
	free(host);
}

const char *vr_host_address(const struct vr_host *host)
{
	return host->lobby.address;
}

int vr_host_descriptor(const struct vr_host *host)
{
	return host->lobby.epoll;
}

const struct vr_picture *vr_host_picture(const struct vr_host *host)
{
	return &host->picture;
}
