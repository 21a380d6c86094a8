#include "src/base/memory.h"
#include "src/engine/programs.h"
#include "src/forms/instrument.h"
#include "src/study/study.h"
#include "ui/commands/commands.h"
#include "ui/names.h"

#include <libgen.h>
#include <stdio.h>

static void print_forms(const char *lead, const struct form_list *forms)
{
	for (int i = 0; i < forms->count; i++)
		printf("%s%s%s", i ? ", " : lead, forms->names[i],
		       i == forms->count - 1 ? "\n" : "");
}

static void print_phase(const struct phase *phase, int64_t start_ns)
{
	int start_s = (int)(start_ns / SECOND_NS);

	printf("  %3d:%02d  %-8s %5g s", start_s / 60, start_s % 60, phase->scene,
	       clock_seconds(phase->duration_ns));
	if (phase->kind == PHASE_BLOCK)
		printf("  block %d:", phase->block + 1);
	for (int i = 0; i < phase->target_count; i++)
		printf("%s target %d for %g s", i ? ", then" : "", phase->targets[i].level,
		       clock_seconds(phase->targets[i].duration_ns));
	if (phase->kind == PHASE_CALIBRATION)
		printf("  calibration, until SUDs %d", phase->until_suds);
	printf("%s%s%s\n", phase->baseline ? "  baseline" : "",
	       phase->kind == PHASE_RELAX ? (phase->suds ? "  with SUDs" : "")
					  : (phase->suds ? "" : "  without SUDs"),
	       phase->skippable ? "  skippable" : "");
	print_forms("          forms: ", &phase->forms_after);
}

/* Or the arms. Only one visit can have an order. */
static json_t *list_orders(struct protocol *const *visits)
{
	const struct protocol *protocol = visits[protocol_first_session(*visits) - 1];
	json_t *orders = json_array();
	char text[ORDER_TEXT_SIZE];

	for (int row = 0; protocol->block_count && row < protocol_order_count(protocol); row++) {
		struct order order = protocol_order(protocol, row);

		json_array_append_new(orders,
				      json_string(protocol->arms
							  ? protocol->conditions[row].name
							  : order_to_text(protocol, &order, text)));
	}
	return orders;
}

static int64_t print_visit(const struct protocol *protocol)
{
	int64_t start_ns = 0;

	print_forms("  before  forms: ", &protocol->forms_before);
	for (int i = 0; i < protocol->phase_count; start_ns += protocol->phases[i++].duration_ns)
		print_phase(&protocol->phases[i], start_ns);
	print_forms(protocol->phase_count ? "  after   forms: " : "          forms: ",
		    &protocol->forms_after);
	print_forms("  staff   forms: ", &protocol->staff_forms);
	return start_ns;
}

static void name_forms(json_t *named, const char *folder, const struct form_list *forms)
{
	for (int i = 0; i < forms->count; i++) {
		if (json_object_get(named, forms->names[i]))
			continue;
		printf("%-8s%s\n", json_object_size(named) ? "" : "Forms",
		       name_form_in(folder, forms->names[i]).text);
		json_object_set_new(named, forms->names[i], json_true());
	}
}

/* What the names in the timeline stand for. */
static void print_names(struct protocol *const *visits, const char *folder)
{
	json_t *named = json_object();

	print_wrapped(stdout, LINE_COLUMNS, "Methods ", name_methods(*visits).text);
	for (int i = 0; i < (*visits)->visit_count; i++) {
		name_forms(named, folder, &visits[i]->forms_before);
		for (int phase = 0; phase < visits[i]->phase_count; phase++)
			name_forms(named, folder, &visits[i]->phases[phase].forms_after);
		name_forms(named, folder, &visits[i]->forms_after);
		name_forms(named, folder, &visits[i]->staff_forms);
	}
	json_decref(named);
}

/* `visits` has the protocol of each. */
static void print_timeline(struct protocol *const *visits, const char *folder)
{
	const struct protocol *protocol = *visits;
	char *name = text_make_printable(xstrdup(protocol->name));
	json_t *orders = list_orders(visits), *order;
	int64_t length_ns = 0;
	size_t row;

	printf("Protocol \"%s\"\n\n", name);
	for (int i = 0; i < protocol->visit_count; i++) {
		const struct planned_visit *visit = &protocol->visits[i];

		if (protocol->visit_count > 1)
			printf("Visit %d, %s: day %d%s", i + 1, visit->name, visit->day,
			       i ? "" : "\n");
		if (i)
			printf(", give or take %d\n", visit->window_days);
		length_ns += print_visit(visits[i]);
	}
	printf("\nLength  %g s%s\nSteps   %g s, judged by their last %g s\nScale   level 10 is %g microsiemens (uS)\n",
	       clock_seconds(length_ns), protocol->visit_count > 1 ? " in all" : "",
	       clock_seconds(protocol->step_ns), clock_seconds(protocol->window_ns),
	       protocol->scale.ceiling_us);
	printf("Stop    at level %g or a distress rating (SUDs) of %d, if it lasts %g s\n",
	       protocol->stop.level, protocol->stop.suds, clock_seconds(protocol->stop.hold_ns));
	json_array_foreach(orders, row, order)
		printf("%-8s%s\n",
		       row		? ""
		       : protocol->arms ? "Arms"
					: "Orders",
		       json_string_value(order));
	print_names(visits, folder);
	printf("SHA-256 %s\n", protocol->sha256);
	json_decref(orders);
	free(name);
}

static json_t *describe_phases(const struct protocol *protocol)
{
	json_t *phases = json_array();
	int64_t start_ns = 0;

	for (const struct phase *phase = protocol->phases;
	     phase < protocol->phases + protocol->phase_count; phase++) {
		json_t *targets = json_array();

		for (int i = 0; i < phase->target_count; i++)
			json_array_append_new(
				targets,
				json_pack("{si sf}", "level", phase->targets[i].level, "duration_s",
					  clock_seconds(phase->targets[i].duration_ns)));
		json_array_append_new(phases,
				      json_pack("{ss sf sf sb sb so}", "scene", phase->scene,
						"start_s", clock_seconds(start_ns), "duration_s",
						clock_seconds(phase->duration_ns), "baseline",
						phase->baseline, "skippable", phase->skippable,
						"targets", targets));
		start_ns += phase->duration_ns;
	}
	return json_pack("{sf so}", "duration_s", clock_seconds(start_ns), "phases", phases);
}

static json_t *describe_visits(struct protocol *const *visits)
{
	json_t *list = json_array();

	for (int i = 0; i < (*visits)->visit_count; i++) {
		const struct planned_visit *visit = &(*visits)->visits[i];
		json_t *entry = json_pack("{ss si si}", "name", visit->name, "day", visit->day,
					  "window_days", visit->window_days);

		json_object_update_new(entry, describe_phases(visits[i]));
		json_array_append_new(list, entry);
	}
	return json_pack("{so}", "visits", list);
}

static json_t *describe(struct protocol *const *visits, json_t *cautions)
{
	const struct protocol *protocol = *visits;
	json_t *document = json_pack("{ss ss}", "name", protocol->name, "sha256", protocol->sha256);

	json_object_update_new(document, protocol->visit_count > 1 ? describe_visits(visits)
								   : describe_phases(protocol));
	json_object_set_new(document, protocol->arms ? "arms" : "orders", list_orders(visits));
	json_object_set(document, "warnings", cautions);
	return document;
}

/* Visits that repeat their phases give the same caution. */
static void warn(void *cautions, const char *caution)
{
	for (size_t i = 0; i < json_array_size(cautions); i++)
		if (strcmp(json_string_value(json_array_get(cautions, i)), caution) == 0)
			return;
	print_message("warning: %s", caution);
	json_array_append_new(cautions, json_string(caution));
}

/* A lab's own instruments and programs lie in its study, as the protocol usually does. */
static bool run_check(const struct arguments *args, struct error *err)
{
	struct protocol **visits = xcalloc(MAX_VISITS, sizeof(struct protocol *));

	*visits = protocol_load(args->operands[0], err);
	const char *study = arguments_text(args, "study");
	const char *folder = study ? study : dirname(args->operands[0]);
	json_t *cautions = json_array();
	bool ok = *visits;

	for (int i = 0; ok && i < (*visits)->visit_count; i++)
		ok = (i == 0 || (visits[i] = protocol_for_visit(*visits, i + 1, err))) &&
		     instrument_check_protocol(folder, visits[i], err);
	ok = ok && programs_try(*visits, folder, warn, cautions, err);
	for (int i = 0; ok && i < (*visits)->visit_count; i++)
		protocol_review(visits[i], warn, cautions);
	if (ok && arguments_flag(args, "json"))
		print_json(describe(visits, cautions));
	else if (ok)
		print_timeline(visits, folder);
	json_decref(cautions);
	for (int i = 0; i < MAX_VISITS; i++)
		protocol_free(visits[i]);
	free(visits);
	return ok;
}

const struct command check_command = {
	.name = "check",
	.operands = "FILE",
	.summary = "Check a protocol and print its timeline",
	.details = "A method that is a lab's own program is run, and must answer a test question.",
	.options = {
		{ "study", "DIR", "where the lab's own forms and programs are (default: beside FILE)" },
		OPTION_JSON,
	},
	.example = "check my-study/protocol.cfg",
	.run = run_check,
};
