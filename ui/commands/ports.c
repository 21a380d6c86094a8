#include "hw/lsl/streams.h"
#include "hw/port_list.h"
#include "hw/trigger.h"
#include "src/base/text.h"
#include "ui/commands/commands.h"
#include "ui/commands/text_table.h"

#include <sys/param.h>

#define CHANNELS_SHOWN 8
#define TEST_CODE 255

static void print_as_json(const struct port_entry *ports, size_t count)
{
	json_t *list = json_array();

	for (const struct port_entry *port = ports; port && port < ports + count; port++)
		json_array_append_new(
			list, json_pack("{ss ss ss ss sb}", "path", port->path, "device",
					port->device, "transport", port->transport, "description",
					port->description, "permitted", port->permitted));
	print_json(list);
}

static void print_as_table(const struct port_entry *ports, size_t count)
{
	struct text_table table = { 0 };

	for (size_t i = 0; i < count; i++)
		text_table_add(&table, "%s\t%s\t%s%s\n", ports[i].path, ports[i].transport,
			       ports[i].description,
			       ports[i].permitted
				       ? ""
				       : " (no permission; join the port's group, often dialout)");
	text_table_print(&table, "l");
	if (!count)
		print_message(
			"no serial ports; plug the amplifier in, or bind a Bluetooth one with "
			"\"sudo rfcomm bind 0 ADDRESS\"");
}

static bool list_ports(const struct arguments *args, struct error *err)
{
	struct port_list list;

	if (!ports_list(&list, err))
		return false;
	if (arguments_flag(args, "json"))
		print_as_json(list.ports.items, list.ports.count);
	else
		print_as_table(list.ports.items, list.ports.count);
	free(list.ports.items);
	return true;
}

static json_t *stream_to_json(const struct lsl_stream *stream)
{
	json_t *channels = json_array();

	for (int i = 0; i < MIN(stream->channel_count, LSL_MAX_CHANNELS); i++)
		json_array_append_new(channels,
				      json_pack("{ss ss ss}", "label", stream->channels[i].label,
						"type", stream->channels[i].type, "unit",
						stream->channels[i].unit));
	return json_pack("{ss ss ss ss so? so}", "name", stream->name, "type", stream->type,
			 "computer", stream->computer, "source_id", stream->source_id, "rate_hz",
			 json_real(stream->rate_hz), "channels", channels);
}

static void add_stream(struct text_table *table, const struct lsl_stream *stream)
{
	char rate[NAME_SIZE] = "irregular";

	if (stream->rate_hz > 0)
		TEXT_SET(rate, "%g Hz", stream->rate_hz);
	text_table_add(table, "lsl:%s\t%s\t%s\t%s\t", stream->name, stream->type, rate,
		       stream->computer);
	for (int i = 0; i < MIN(stream->channel_count, CHANNELS_SHOWN); i++) {
		const struct lsl_channel *channel = &stream->channels[i];

		text_table_add(table, "%s%s", i ? ", " : "",
			       *channel->label	 ? channel->label
			       : stream->is_text ? "text"
						 : "unnamed");
		if (*channel->unit)
			text_table_add(table, " (%s)", channel->unit);
	}
	if (stream->channel_count > CHANNELS_SHOWN)
		text_table_add(table, " and %d more", stream->channel_count - CHANNELS_SHOWN);
	text_table_add(table, "\n");
}

static void print_streams(const lsl_stream_array *streams, bool as_json)
{
	struct text_table table = { 0 };

	if (as_json) {
		json_t *list = json_array();

		ARRAY_EACH(stream, *streams)
			json_array_append_new(list, stream_to_json(stream));
		print_json(list);
	} else if (streams->count) {
		text_table_add(&table, "Stream\tType\tRate\tComputer\tChannels\n");
		ARRAY_EACH(stream, *streams)
			add_stream(&table, stream);
		text_table_print(&table, "l");
	} else {
		print_message("no streams; start one in the amplifier's app, and check that no "
			      "firewall stands between the two computers");
	}
}

static bool list_streams(const struct arguments *args, struct error *err)
{
	lsl_stream_array streams;
	bool ok = lsl_streams_list(&streams, err);

	if (ok)
		print_streams(&streams, arguments_flag(args, "json"));
	free(streams.items);
	return ok;
}

static bool test_trigger(const struct arguments *args, const char *port, struct error *err)
{
	int64_t code = TEST_CODE;

	if (!arguments_integer(args, "code", 1, UINT8_MAX, &code, err) ||
	    !trigger_try(port, (uint8_t)code, err))
		return false;
	if (arguments_flag(args, "json"))
		print_json(json_pack("{si}", "sent", (int)code));
	else
		printf("Sent %d, then 0. Look for it in the program that records.\n", (int)code);
	return true;
}

static bool run(const struct arguments *args, struct error *err)
{
	const char *port = arguments_text(args, "trigger");

	if (port && arguments_flag(args, "lsl"))
		return reject(err, "give --lsl or --trigger, one at a time");
	if (port)
		return test_trigger(args, port, err);
	if (arguments_text(args, "code"))
		return reject(err, "--code needs the box's port; add --trigger PORT");
	return arguments_flag(args, "lsl") ? list_streams(args, err) : list_ports(args, err);
}

const struct command ports_command = {
	.name = "ports",
	.summary = "List serial ports or network streams, or test a trigger box",
	.details = "Put the amplifier's kind before a path to name a sensor, as in\n"
		   "bitalino:/dev/rfcomm0, and try it with \"spiderlab monitor\".",
	.options = { { "lsl", NULL, "search the network for Lab Streaming Layer streams" },
		     { "trigger", "PORT", "send a test code to the trigger box there" },
		     { "code", "N", "that code, from 1 to 255 (default: 255)" },
		     OPTION_JSON },
	.example = "ports",
	.run = run,
};
