#include "hw/port_list.h"
#include "hw/sensor.h"
#include "src/base/net.h"
#include "src/vr/checkup.h"
#include "src/vr/wire.h"
#include "ui/home/actions.h"
#include "ui/monitor.h"

#define SPEC_SIZE 256

static bool choose_port(struct home *home, const char *driver, char *spec, struct error *err)
{
	char path[SPEC_SIZE] = "";
	struct port_list list = { 0 };
	struct menu menu = { 0 };
	/* A port can still be typed when none can be listed. */
	int count = ports_list(&list, err) ? (int)list.ports.count : 0;

	for (int i = 0; i < count; i++)
		menu_add(&menu, i, "%s  %s", list.ports.items[i].device,
			 list.ports.items[i].description);
	menu_add(&menu, count, "Another: type its path");
	int chosen = menu_choose(&menu, home->terminal, "Port", "Where is it plugged in?");

	if (chosen >= 0 && chosen < count)
		TEXT_SET(path, "%s", list.ports.items[chosen].path);
	free(list.ports.items);
	if (chosen < 0 ||
	    (chosen == count && !dialog_path(home->terminal, "Port",
					     "Its path, such as /dev/ttyUSB0.", path, sizeof path)))
		return home_cancelled(err);
	text_format(spec, SPEC_SIZE, "%s:%s", driver, path);
	return true;
}

static bool choose_sensor(struct home *home, struct error *err)
{
	static const char *const drivers[] = { "bitalino", "shimmer", "grove", "lines" };
	static const char *const kinds[] = { "BITalino", "Shimmer3 GSR+", "Grove GSR on an Arduino",
					     "Any amplifier that sends microsiemens (µS) as text",
					     "Type it in full, with settings" };
	char spec[SPEC_SIZE];
	int kind = dialog_menu(home->terminal, "Sensor",
			       "Which amplifier is it? Makers often call skin conductance GSR.",
			       kinds, COUNT_OF(kinds), 0);

	TEXT_SET(spec, "%s", home->study->sensor);
	if (kind < 0)
		return true;
	if (kind < (int)COUNT_OF(drivers) && !choose_port(home, drivers[kind], spec, err))
		return false;
	if (kind == COUNT_OF(drivers) &&
	    !dialog_prompt(home->terminal, "Sensor",
			   "Such as bitalino:/dev/rfcomm0,rate=1000 or tcp:127.0.0.1:5000.", spec,
			   sizeof spec))
		return true;
	return sensor_check(spec, err) && study_remember(home->study, "sensor", spec, err);
}

static bool choose_heart(struct home *home, struct error *err)
{
	static const char *const specs[] = { "", "same" };
	static const char *const kinds[] = { "It is not recorded",
					     "From another channel of the same amplifier",
					     "Type it in full: a second device, or with settings" };
	const struct study *study = home->study;
	char spec[SPEC_SIZE];
	int kind = dialog_menu(home->terminal, "Heart", "Where does the heart's signal come from?",
			       kinds, COUNT_OF(kinds), 0);

	if (kind < 0)
		return home_cancelled(err);
	TEXT_SET(spec, "%s", kind < (int)COUNT_OF(specs) ? specs[kind] : study->heart);
	if (kind == COUNT_OF(specs) &&
	    !dialog_prompt(home->terminal, "Heart",
			   "Such as same,channel=2 or lines:/dev/ttyUSB1,signal=intervals.", spec,
			   sizeof spec))
		return home_cancelled(err);
	return (!sensor_names_heart(spec) ||
		sensor_check_heart(spec, *study->sensor ? study->sensor : NULL, err)) &&
	       study_remember(home->study, "heart", spec, err);
}

static bool test_sensor(struct home *home, struct error *err)
{
	if (!*home->study->sensor)
		return reject(err, "choose the sensor first");
	return monitor_run(home->terminal, home->study->sensor, home->study->heart,
			   &home->study->protocol->signal, NEVER_NS, err);
}

static bool choose_host(struct home *home, struct error *err)
{
	struct address address;
	char host[SPEC_SIZE];

	TEXT_SET(host, "%s", *home->study->host ? home->study->host : VR_DEFAULT_ADDRESS);
	if (!dialog_prompt(
		    home->terminal, "VR app",
		    "Its address and port. " VR_DEFAULT_ADDRESS
		    " is one on this computer. For the scene that comes with spiderlab, run `spiderlab scene` in another terminal.",
		    host, sizeof host))
		return true;
	return (strcmp(host, "sim") == 0 || net_resolve(host, &address, err)) &&
	       study_remember(home->study, "host", host, err);
}

static bool test_host(struct home *home, struct error *err)
{
	const struct study *study = home->study;
	char text[MAX_FINDINGS * (DETAIL_SIZE + NAME_SIZE)] = "";
	struct checkup checkup = { 0 };

	if (!*study->host)
		return reject(err, "choose the VR app first");
	if (!dialog_confirm(home->terminal, "Test the VR app?",
			    "No participant may be wearing the headset: " CHECKUP_WARNING "."))
		return true;
	home_show_busy(home, "Testing the VR app");
	bool passed = checkup_run(study->host, study->token, study->protocol,
				  (struct progress){ 0 }, &checkup, err);

	for (int i = 0; i < checkup.count; i++)
		TEXT_APPEND(text, "%s%s %s: %s", i ? "\n" : "",
			    checkup.findings[i].passed ? "✓" : "✗", checkup.findings[i].name,
			    checkup.findings[i].detail);
	if (checkup.count)
		home_tell(home, passed ? "The VR app passed" : "The VR app failed", text);
	return checkup.count;
}

static void describe_devices(const struct study *study, char *text, size_t size)
{
	struct address address;
	struct error ignored;

	text_format(text, size, "Sensor: %s\nVR app: %s",
		    *study->sensor ? study->sensor : "not chosen",
		    *study->host ? study->host : "not chosen");
	if (sensor_names_heart(study->heart))
		text_append(text, size, "\nHeart:  %s", study->heart);
	if (net_resolve(study->host, &address, &ignored) && !net_is_loopback(&address))
		text_append(
			text, size,
			"\n\nThat VR app is on another computer, and must be given this study's token: %s",
			study->token);
}

bool home_devices(struct home *home, struct error *err)
{
	enum {
		SENSOR,
		TEST_SENSOR,
		HOST,
		TEST_HOST,
		HEART,
		DONE
	};
	static const char *const items[] = { "Choose the sensor",
					     "Test the sensor",
					     "Choose the VR app",
					     "Test the VR app",
					     "Add the heart, if you record it",
					     "Done" };
	static const struct {
		bool (*run)(struct home *home, struct error *err);
		int then;
	} steps[DONE] = {
		[SENSOR] = { choose_sensor, TEST_SENSOR }, [TEST_SENSOR] = { test_sensor, HOST },
		[HOST] = { choose_host, TEST_HOST },	   [TEST_HOST] = { test_host, DONE },
		[HEART] = { choose_heart, TEST_SENSOR },
	};
	int chosen = *home->study->sensor ? (*home->study->host ? TEST_SENSOR : HOST) : SENSOR;
	char text[4 * SPEC_SIZE];

	if (!home_check_idle(home, err))
		return false;
	for (;;) {
		describe_devices(home->study, text, sizeof text);
		home_draw(home, NULL);
		chosen = dialog_menu(home->terminal, "Devices", text, items, COUNT_OF(items),
				     chosen);
		if (chosen < 0 || chosen == DONE)
			return true;
		if (steps[chosen].run(home, err))
			chosen = steps[chosen].then;
		else if (err->status != EXIT_ENDED_EARLY)
			home_tell(home, HOME_FAILURE_TITLE, err->message);
	}
}
