#include "src/base/channel.h"
#include "src/engine/client.h"
#include "src/study/record/fields.h"
#include "ui/commands/commands.h"

#include <stdio.h>

static json_t *describe(const struct client *client)
{
	const struct view *view = client_view(client);
	const struct protocol *protocol = view->protocol;
	const struct status *status = &view->status;
	json_t *document = fields_to_json(status_fields, status, protocol);

	json_object_update_new(document, fields_to_json(health_fields, &view->health, protocol));
	json_object_update_new(
		document,
		json_pack("{si ss si sb sf si ss ss so}", "pid", (int)client_engine_pid(client),
			  "participant", view->identity.participant, "attempt",
			  view->identity.attempt, "dry_run", view->identity.dry_run, "time_s",
			  clock_seconds(status->time_ns), "phase", status->phase + 1, "scene",
			  status->exposing ? protocol->stimulus : "relax", "signal_fault",
			  signal_faults[status->signal.fault].name, "spider",
			  status->exposing ? spider_to_json(&protocol->attributes, status->spider)
					   : json_null()));
	json_object_set_new(document, "heart_quality",
			    identity_has_heart(&view->identity)
				    ? json_string(heart_qualities[status->heart.quality].name)
				    : json_null());
	if (view->protocol->visit_count > 1)
		json_object_set_new(document, "visit", json_integer(view->identity.visit));
	if (status->outcome == OUTCOME_INTERRUPTED)
		json_object_set_new(document, "outcome", json_null());
	if (view->identity.blind && !*status->condition)
		json_object_set_new(document, "condition", json_null());
	return document;
}

static void print_health(const char *name, const struct device_health *health)
{
	if (!health->good)
		printf("%s: %s\n", name, health->detail);
}

static void print_status(const struct view *view)
{
	const struct status *status = &view->status;

	printf("%s%s: %s", view->identity.participant, view->identity.dry_run ? " (dry run)" : "",
	       state_names[status->state]);
	if (status->outcome != OUTCOME_INTERRUPTED)
		printf(", %s", outcome_names[status->outcome]);
	else if (status->state != STATE_PREFLIGHT)
		printf(", phase %d of %d (%s) at %.0f s", status->phase + 1,
		       view->protocol->phase_count, view->protocol->phases[status->phase].scene,
		       clock_seconds(status->phase_elapsed_ns));
	printf("\n%s%s", status->message, *status->message ? "\n" : "");
	print_health("Sensor", &view->health.sensor);
	if (view_heart_trouble(view))
		printf("Heart: %s\n", view_heart_trouble(view));
	print_health("VR app", &view->health.host);
	print_health("Recording", &view->health.disk);
	print_health("Lab Streaming Layer", &view->health.lsl);
	print_health("Trigger box", &view->health.trigger);
}

static bool is_settled(const struct status *status)
{
	return status->confirmation != CONFIRMATION_AWAITED;
}

/* The engine calls a relax overdue after a second, so the limit here is only for one that hangs. */
static void await_confirmation(struct client *client)
{
	const struct status *status = &client_view(client)->status;

	if (status->state == STATE_PREFLIGHT || status->outcome == OUTCOME_CANCELLED)
		return;
	client_await(client, is_settled, 3 * SECOND_NS);
	if (status->confirmation != CONFIRMED)
		print_message("the VR app has not confirmed the relax scene: take the headset off");
}

static bool send_request(struct client *client, enum input_kind kind, const struct arguments *args,
			 struct error *err)
{
	char text[2 * DETAIL_SIZE] = "";
	bool was_under_way = client_view(client)->status.outcome == OUTCOME_INTERRUPTED;

	for (int i = 1; i < args->operand_count; i++)
		TEXT_APPEND(text, "%s%s", i > 1 ? " " : "", args->operands[i]);
	/* client_open has sent a stop already. */
	if (kind != INPUT_STOP &&
	    !client_request(client, &(struct input){ .kind = kind, .text = text }, err))
		return false;
	if (was_under_way && (kind == INPUT_STOP || kind == INPUT_PAUSE || kind == INPUT_END))
		await_confirmation(client);
	return true;
}

#define REQUEST_ARGUMENT(id, name, argument, help) argument,

static bool find_request(const struct arguments *args, int *kind, struct error *err)
{
	static const char *const arguments[] = { REQUESTS(REQUEST_ARGUMENT) };
	struct suggestion suggestion = { .word = args->operands[0] };

	*kind = text_find(suggestion.word, input_names, REQUEST_COUNT);
	if (*kind >= 0 || strcmp(suggestion.word, "status") == 0)
		return args->operand_count == 1 || (*kind >= 0 && *arguments[*kind]) ||
		       reject(err, "ctl %s takes nothing after it", suggestion.word);
	suggestion_add(&suggestion, "status");
	for (int i = 0; i < REQUEST_COUNT; i++)
		suggestion_add(&suggestion, input_names[i]);
	return reject(err, "unknown request \"%s\"; %s", suggestion.word,
		      suggestion_text(&suggestion));
}

static bool run_ctl(const struct arguments *args, struct error *err)
{
	int kind;

	if (!find_request(args, &kind, err))
		return false;
	struct client *client = client_open(
		arguments_study(args), kind == INPUT_STOP ? CLIENT_STOPPER : CLIENT_SCRIPT, err);
	bool ok = client && (kind < 0 || send_request(client, (enum input_kind)kind, args, err));

	if (ok && arguments_flag(args, "json"))
		print_json(describe(client));
	else if (ok)
		print_status(client_view(client));
	client_close(client);
	return ok;
}

#define REQUEST_HELP(id, name, argument, help) "\n  " name " " argument "\n      " help

const struct command ctl_command = {
	.name = "ctl",
	.operands = "REQUEST [TEXT...]",
	.summary = "Send the console's commands from a script",
	.details = "Each request prints the status that follows it.\n"
		   "\n  status\n      print the status, and change nothing" REQUESTS(REQUEST_HELP),
	.options = { OPTION_STUDY, OPTION_JSON },
	.example = "ctl status --json",
	.run = run_ctl,
};
