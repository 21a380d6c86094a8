/* PLUX OpenSignals text: a JSON comment describes each device, and their columns follow in turn. */
#include "src/base/channel.h"
#include "src/base/text.h"
#include "src/import/head.h"
#include "src/import/layout.h"

#include <string.h>

#define DEVICE_LIMIT 64

static bool recognise(const char *head)
{
	return head_find(head, "OpenSignals Text File") ||
	       (head_find(head, "EndOfHeader") && head_find(head, "{\""));
}

static const char *text_at(const json_t *device, const char *key, size_t index)
{
	const char *text = json_string_value(json_array_get(json_object_get(device, key), index));

	return text ? text : "";
}

static size_t length_of(const json_t *device, const char *key)
{
	return json_array_size(json_object_get(device, key));
}

static double number_of(const json_t *device, const char *key)
{
	const json_t *value = json_object_get(device, key);

	return json_is_true(value) ? 1 : json_number_value(value);
}

/* The channels are the last columns; a label that the user has not changed confirms which. */
static size_t column_of(const json_t *device, size_t channel)
{
	size_t columns = length_of(device, "column");

	for (size_t i = 0; i < columns && i < DEVICE_LIMIT; i++)
		if (strcmp(text_at(device, "column", i), text_at(device, "label", channel)) == 0)
			return i;
	return columns - length_of(device, "sensor") + channel;
}

/* BITalino lists a resolution for each column, biosignalsplux one for each channel. */
static int bits_of(const json_t *device, size_t channel, size_t column)
{
	const json_t *bits = json_object_get(device, "resolution");

	if (json_is_array(bits))
		bits = json_array_get(bits, json_array_size(bits) == length_of(device, "column")
						    ? column
						    : channel);
	return json_number_value(bits) <= 32 ? (int)fmax(json_number_value(bits), 0) : 0;
}

static struct conversion conversion_of(const json_t *device, const char *sensor, int bits)
{
	struct conversion conversion = plux_conversion(bits);
	double codes = ldexp(1, bits);

	if (number_of(device, "convertedValues") != 0)
		return (struct conversion){ .scale = 1 };
	/* The first BITalino measured resistance: 1 - code / 2^bits, in megohms. */
	if (strcasecmp(message_text(device, "device"), "bitalino") == 0 &&
	    !strcasestr(sensor, "rev"))
		return (struct conversion){ codes, codes, -1, conversion.top_code };
	return conversion;
}

static bool add_device(struct layout *layout, const json_t *device, int first_column)
{
	size_t channels = length_of(device, "sensor"), columns = length_of(device, "column");
	bool bitalino = strcasestr(message_text(device, "device"), "bitalino");

	if (!channels || channels > columns || columns > TABLE_COLUMN_LIMIT)
		return false;
	for (size_t i = 0; i < channels; i++) {
		size_t column = column_of(device, i);
		int bits = bits_of(device, i, column);
		const char *label = text_at(device, "label", i),
			   *sensor = text_at(device, "sensor", i);
		struct layout_channel *channel =
			layout_add(layout, first_column + (int)column,
				   *label ? label : text_at(device, "column", column), sensor);

		if (!bits && number_of(device, "convertedValues") == 0)
			return false;
		channel->conversion = conversion_of(device, sensor, bits);
		channel->counter_column = first_column;
		if (strcasecmp(text_at(device, "column", 0), "nSeq") == 0)
			channel->counter_period = bitalino ? 16 : INFINITY;
	}
	layout->rate_hz = fmax(layout->rate_hz, number_of(device, "sampling rate"));
	return true;
}

static const char *first_placed(json_t *devices)
{
	const char *key, *first = NULL;
	json_t *device;

	json_object_foreach(devices, key, device)
		if (!first || number_of(device, "position") <
				      number_of(json_object_get(devices, first), "position"))
			first = key;
	return first;
}

/* Empties `devices`. Returns the columns of them all, or 0 if one is not fully described. */
static int add_devices(struct layout *layout, json_t *devices)
{
	int width = 0;

	if (json_object_size(devices) > DEVICE_LIMIT)
		return 0;
	for (const char *key; (key = first_placed(devices)); json_object_del(devices, key)) {
		const json_t *device = json_object_get(devices, key);

		if (!add_device(layout, device, width))
			return 0;
		width += (int)length_of(device, "column");
	}
	return width;
}

static json_t *read_devices(const char **at)
{
	char *line = xcalloc(TABLE_ROW_LIMIT, 1);

	head_line(at, line, TABLE_ROW_LIMIT);

	json_t *devices = json_loads(strchrnul(line, '{'), JSON_DISABLE_EOF_CHECK, NULL);

	free(line);
	return devices;
}

static bool read_layout(struct layout *layout, struct error *err)
{
	const char *at = head_find(table_head(layout->table), "{\"");
	json_t *devices = at ? read_devices(&at) : NULL;
	int width = add_devices(layout, devices);

	json_decref(devices);
	if (!width)
		return reject(
			err,
			"%s: the OpenSignals header does not give each device's columns, sensors "
			"and resolution as JSON; use the file as OpenSignals saved it",
			layout->path);
	return layout_find_samples(layout, at, width, err);
}

const struct import_format opensignals_format = { "OpenSignals", recognise, read_layout };
