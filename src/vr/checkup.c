#include "src/vr/checkup.h"

#include "src/base/channel.h"
#include "src/base/memory.h"
#include "src/base/net.h"
#include "src/vr/wire.h"

#include <errno.h>
#include <gsl/gsl_statistics_double.h>
#include <stdarg.h>
#include <sys/param.h>
#include <unistd.h>

#define TIMED_SHOWS 9
#define TIMED_PINGS 3
/* The console calls a show overdue at this age, and tells the operator to lift the headset. */
#define OVERDUE_MS 1000.0
#define SLACK_NS SECOND_NS
/* No key step lands on it, so a host that sends it has it from us. */
#define TOLD_SUDS 37

struct tester {
	const struct protocol *protocol;
	const char *token;
	struct address address;
	struct checkup *checkup;
	struct progress progress;

	struct channel *channel;
	json_t *hello;	 /* the host's */
	int64_t sent_ns; /* our last line */
	int seq;
	int suds_count;
	bool stopped, garbled, echoed;
	bool objected;		   /* the last wait ended with an error from the host */
	char trouble[DETAIL_SIZE]; /* why the last wait came to nothing */
};

static const char *name_of(const char *key)
{
	static const char *const names[][2] = {
		{ "handshake", "greeting" },
		{ "repertoire", "what it can show" },
		{ "pings", "signs of life" },
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(key, names[i][0]) == 0)
			return names[i][1];
	return key;
}

PRINTF_LIKE(4)
static bool find(struct tester *tester, const char *key, bool passed, const char *format, ...)
{
	struct finding *finding = &tester->checkup->findings[tester->checkup->count++];
	char detail[2 * DETAIL_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(detail, sizeof detail, format, arguments);
	va_end(arguments);
	*finding = (struct finding){ key, name_of(key), passed, "" };
	TEXT_SET(finding->detail, "%s", text_make_printable(detail));
	progress_tell(tester->progress, tester->checkup->count, MAX_FINDINGS);
	return passed;
}

static struct channel *dial(struct tester *tester)
{
	int socket = net_dial(&tester->address), cause = errno;

	if (socket >= 0) {
		poll(&(struct pollfd){ socket, POLLOUT, 0 }, 1, VR_SILENCE_NS / MILLISECOND_NS);
		cause = net_dial_result(socket);
		if (!cause)
			return channel_open(socket, CHANNEL_LINE_LIMIT);
		close(socket);
	}
	TEXT_SET(tester->trouble, "%s", strerror(cause == EINPROGRESS ? ETIMEDOUT : cause));
	return NULL;
}

static void send_line(struct tester *tester, json_t *message)
{
	tester->sent_ns = clock_now_ns();
	channel_send(tester->channel, message);
}

static json_t *hello(int version, const char *token)
{
	return json_pack("{ss si ss*}", "type", "hello", "version", version, "token",
			 *token ? token : NULL);
}

/* Keeps our own link alive meanwhile. NULL at the deadline, an error or a close. */
static json_t *await(struct tester *tester, struct channel *channel, const char *type,
		     int64_t deadline_ns)
{
	TEXT_SET(tester->trouble, "none came");
	for (int64_t now_ns; (now_ns = clock_now_ns()) < deadline_ns;) {
		json_t *message;

		if (tester->hello && now_ns - tester->sent_ns >= VR_PING_NS)
			send_line(tester, json_pack("{ss}", "type", "ping"));
		enum channel_result result =
			channel_await(channel, now_ns + VR_PING_NS / 10, &message);

		if (message_is(message, type))
			return message;
		tester->stopped |= message_is(message, "stop");
		if (message_is(message, "suds")) {
			tester->suds_count++;
			tester->echoed |=
				json_number_value(json_object_get(message, "value")) == TOLD_SUDS;
		}
		tester->garbled |= result == CHANNEL_GARBAGE || result == CHANNEL_OVERLONG;
		tester->objected = message_is(message, "error");
		bool over = result >= CHANNEL_OVERLONG || tester->objected;

		if (over && message)
			TEXT_SET(tester->trouble, "the VR app said \"%s\"",
				 message_text(message, "reason"));
		else if (over)
			TEXT_SET(tester->trouble, "the VR app hung up");
		json_decref(message);
		if (over)
			break;
	}
	return NULL;
}

static bool comes(struct tester *tester, struct channel *channel, const char *type)
{
	json_t *message = await(tester, channel, type, clock_now_ns() + VR_SILENCE_NS);
	bool came = message;

	json_decref(message);
	return came;
}

static bool is_closed_by(struct channel *channel, int64_t deadline_ns)
{
	while (clock_now_ns() < deadline_ns) {
		json_t *message;
		enum channel_result result = channel_await(channel, deadline_ns, &message);

		json_decref(message);
		if (result == CHANNEL_CLOSED)
			return true;
	}
	return false;
}

static void hang_up(struct tester *tester)
{
	channel_close(tester->channel);
	json_decref(tester->hello);
	tester->channel = NULL;
	tester->hello = NULL;
}

static bool greet(struct tester *tester)
{
	send_line(tester, hello(VR_VERSION, tester->token));
	tester->hello = await(tester, tester->channel, "hello", clock_now_ns() + VR_SILENCE_NS);
	return tester->hello;
}

/*
 * The milliseconds until it was acknowledged, or NaN. The first few give each reason in turn, and
 * the extra key must be ignored.
 */
static double show(struct tester *tester, bool exposing)
{
	const struct protocol *protocol = tester->protocol;
	int64_t start_ns = clock_now_ns();
	json_t *spider =
		exposing ? spider_to_json(&protocol->attributes, (struct spider){ 0 }) : NULL;
	const char *reason =
		!exposing && tester->seq < RELAX_REASON_COUNT ? vr_reasons[tester->seq] : NULL;

	send_line(tester,
		  json_pack("{ss si ss so* ss* sb sb}", "type", "show", "seq", ++tester->seq,
			    "scene", exposing ? protocol->stimulus : "relax", "spider", spider,
			    "reason", reason, "dry_run", true, "checkup", true));
	json_t *shown = await(tester, tester->channel, "shown", start_ns + VR_SILENCE_NS);
	bool right = json_integer_value(json_object_get(shown, "seq")) == tester->seq;

	if (shown && !right)
		TEXT_SET(tester->trouble, "its seq was not %d", tester->seq);
	json_decref(shown);
	return right ? (double)(clock_now_ns() - start_ns) / MILLISECOND_NS : NAN;
}

static bool check_handshake(struct tester *tester)
{
	tester->channel = dial(tester);
	if (!tester->channel)
		return find(
			tester, "connection", false,
			"%s; start the VR app, and check its address, its firewall and any tunnel",
			tester->trouble);
	find(tester, "connection", true, "open");
	if (!greet(tester))
		return find(tester, "handshake", false,
			    "no hello: %s; a VR app that is ready answers our hello with "
			    "{\"type\":\"hello\",\"version\":1} and a line feed",
			    tester->trouble);
	if (json_number_value(json_object_get(tester->hello, "version")) != VR_VERSION)
		return find(tester, "handshake", false, "its hello must hold \"version\":1");
	return find(tester, "handshake", true, "version %d", VR_VERSION);
}

static bool check_repertoire(struct tester *tester)
{
	char lacking[DETAIL_SIZE];

	if (vr_lacking(tester->hello, tester->protocol, lacking))
		return find(tester, "repertoire", false,
			    "its hello does not list %s; add to the VR app or change the protocol",
			    lacking);
	bool counted = !json_is_array(json_object_get(tester->hello, "attributes"));

	return find(
		tester, "repertoire", true, "nothing that protocol \"%s\" needs is missing%s",
		tester->protocol->name,
		counted ? ""
			: " by name; to have the values checked too, give attributes as {\"NAME\":COUNT}");
}

static void judge_delay(struct tester *tester, double *delays_ms)
{
	struct checkup *checkup = tester->checkup;

	checkup->delay_worst_ms = gsl_stats_max(delays_ms, 1, TIMED_SHOWS);
	checkup->delay_median_ms = gsl_stats_median(delays_ms, 1, TIMED_SHOWS);
	bool prompt = checkup->delay_worst_ms < OVERDUE_MS;

	find(tester, "delay", prompt, "median %.1f ms, worst %.1f ms%s", checkup->delay_median_ms,
	     checkup->delay_worst_ms,
	     prompt ? ""
		    : "; a stop must show within 1 s, so load both scenes at the start and "
		      "acknowledge the first frame of a change");
}

/* Only the last show is a spider, which then stays until the host gives us up. */
static bool check_acknowledgements(struct tester *tester)
{
	double delays_ms[TIMED_SHOWS];

	send_line(tester, json_pack("{ss}", "type", "checkup"));
	for (int i = 0; i < TIMED_SHOWS; i++) {
		delays_ms[i] = show(tester, i == TIMED_SHOWS - 1 && !tester->stopped);
		if (isnan(delays_ms[i]))
			return find(
				tester, "acknowledgements", false,
				"no acknowledgement of show %d: %s; answer every show, even of "
				"the same scene, with {\"type\":\"shown\",\"seq\":%d}, and ignore "
				"unknown types and keys",
				tester->seq, tester->trouble, tester->seq);
		/* A stop left over from an earlier session is settled by the first relax. */
		tester->stopped &= i > 0;
	}
	find(tester, "acknowledgements", true, "%d of %d shows", TIMED_SHOWS, TIMED_SHOWS);
	judge_delay(tester, delays_ms);
	return true;
}

static void judge_ratings(struct tester *tester)
{
	if (tester->echoed)
		find(tester, "ratings", false,
		     "it sent our own rating back; send suds only when the participant moves or "
		     "confirms the slider, never in answer to rating or ask");
	else
		find(tester, "ratings", true,
		     "none made up; see for yourself that the knob went to %d", TOLD_SUDS);
}

static bool check_pings(struct tester *tester)
{
	int64_t last_ns = clock_now_ns(), longest_ns = 0;

	for (int i = 0; i < TIMED_PINGS; i++) {
		if (!comes(tester, tester->channel, "ping"))
			return find(tester, "pings", false,
				    "no ping: %s; send {\"type\":\"ping\"} from the render loop "
				    "every 500 ms",
				    tester->trouble);
		int64_t now_ns = clock_now_ns();

		longest_ns = MAX(longest_ns, now_ns - last_ns);
		last_ns = now_ns;
	}
	bool steady = longest_ns < VR_PING_NS + SLACK_NS;

	find(tester, "pings", steady, "at most %.0f ms apart%s", clock_seconds(longest_ns) * 1000,
	     steady ? "" : "; send one every 500 ms, as 2 s without is a lost link");
	return true;
}

static bool is_refused(struct tester *tester, int version, const char *token)
{
	struct channel *channel = dial(tester);
	bool refused = channel && channel_send(channel, hello(version, token)) &&
		       !comes(tester, channel, "hello") && tester->objected &&
		       is_closed_by(channel, clock_now_ns() + SLACK_NS);

	channel_close(channel);
	return refused;
}

static void judge_refusal(struct tester *tester, const char *name, bool refused)
{
	find(tester, name, refused,
	     refused ? "refused"
		     : "not refused; answer it with {\"type\":\"error\",\"reason\":\"...\"} and "
		       "close that connection");
}

static bool check_fail_safe(struct tester *tester)
{
	send_line(tester, json_pack("{ss}", "type", "ping"));
	if (!is_closed_by(tester->channel, tester->sent_ns + VR_SILENCE_NS + SLACK_NS))
		return find(tester, "fail-safe", false,
			    "still connected after 3 s of silence; a killed console cannot send a "
			    "stop, so after 2 s the VR app must show relax and close");
	int64_t waited_ns = clock_now_ns() - tester->sent_ns;
	bool patient = waited_ns > VR_SILENCE_NS - VR_PING_NS;

	hang_up(tester);
	find(tester, "fail-safe", patient, "hung up after %.1f s of silence; %s",
	     clock_seconds(waited_ns),
	     patient ? "see for yourself that the scene went calm" : "wait for 2 s");
	return true;
}

static void check_wrong_token(struct tester *tester)
{
	bool refused = is_refused(tester, VR_VERSION, "?");

	if (!refused && net_is_loopback(&tester->address))
		find(tester, "wrong token", true, "admitted, which is allowed on this computer");
	else
		judge_refusal(tester, "wrong token", refused);
}

/* A check is false when there is no point in going on. */
static void run_checks(struct tester *tester)
{
	if (!check_handshake(tester) || !check_repertoire(tester) ||
	    !check_acknowledgements(tester))
		return;
	/* An echo of these would come while the pings are timed. */
	send_line(tester, json_pack("{ss si si}", "type", "rating", "value", TOLD_SUDS, "after",
				    tester->suds_count));
	send_line(tester, json_pack("{ss}", "type", "ask"));
	if (!check_pings(tester))
		return;
	judge_ratings(tester);
	judge_refusal(tester, "second console", is_refused(tester, VR_VERSION, tester->token));
	if (!check_fail_safe(tester))
		return;
	judge_refusal(tester, "wrong version",
		      is_refused(tester, VR_VERSION + 1000, tester->token));
	check_wrong_token(tester);
	tester->channel = dial(tester);
	if (tester->channel && greet(tester) && !isnan(show(tester, false)))
		find(tester, "reconnection", true, "accepted");
	else
		find(tester, "reconnection", false, "%s; keep listening after a console has gone",
		     tester->trouble);
}

bool checkup_run(const char *address, const char *token, const struct protocol *protocol,
		 struct progress progress, struct checkup *checkup, struct error *err)
{
	struct tester tester = {
		.protocol = protocol, .token = token, .checkup = checkup, .progress = progress
	};

	*checkup = (struct checkup){ .delay_median_ms = NAN, .delay_worst_ms = NAN };
	if (!net_resolve(address, &tester.address, err))
		return false;
	run_checks(&tester);
	/* A host that failed may not go calm by itself. */
	if (tester.hello && tester.seq)
		show(&tester, false);
	hang_up(&tester);
	if (tester.garbled)
		find(&tester, "format", false,
		     "a line was not a JSON object; send one a line, in UTF-8 without a byte order "
		     "mark");
	progress_tell(progress, MAX_FINDINGS, MAX_FINDINGS);
	for (int i = 0; i < checkup->count; i++)
		if (!checkup->findings[i].passed)
			return fail(err, "the VR app at %s is not fit for a session; first fix: %s",
				    address, checkup->findings[i].name);
	return true;
}
