#include "src/engine/state.h"

#include "hw/trigger.h"
#include "src/engine/simulation/participant.h"

/* A real sensor's samples come a little after their time; a bin waits this long for them. */
#define LATE_SAMPLES_NS (300 * MILLISECOND_NS)
#define COMPLAINT_SHOWN_NS (10 * SECOND_NS)

static void on_host_report(void *context, const struct input *input)
{
	struct engine *engine = context;
	struct health *health = &engine->view.health;
	struct error refusal;

	if (input->kind == INPUT_HOST_UP || input->kind == INPUT_HOST_DOWN) {
		engine->host_up = input->kind == INPUT_HOST_UP;
		device_health_set(&health->host, engine->host_up, input->text);
		engine->complaint_until_ns = NEVER_NS;
	}
	if (input->kind == INPUT_SHOWN && input->value == engine->to_show.seq)
		health->host_delay_ns = clock_now_ns() - engine->shown_sent_ns;
	engine_apply(engine, input, &refusal);
	if (engine->link)
		link_set_rating(engine->link, engine->status->suds);
}

static void on_host_complaint(void *context, const char *complaint)
{
	struct engine *engine = context;

	engine_log(engine, EVENT_HOST, IN_TROUBLE, complaint);
	device_health_set(&engine->view.health.host, false, complaint);
	engine->complaint_until_ns = clock_now_ns() + COMPLAINT_SHOWN_NS;
}

static bool open_sensor(struct engine *engine, struct error *err)
{
	const struct engine_options *options = &engine->options;

	if (!(engine->sensor = sensor_open(options->sensor, err)))
		return false;
	const struct sensor_info *info = sensor_info(engine->sensor);

	engine->sensor_simulated = info->simulated;
	if (options->speed != SPEED_MAX)
		sensor_set_speed(engine->sensor, options->speed);
	device_health_set(&engine->view.health.sensor, false, "waiting for the first samples");
	if (!info->profile)
		return true;
	engine->participant = participant_new(info->profile, &engine->study->protocol->attributes,
					      options->seed, err);
	sensor_set_body(engine->sensor, participant_body(engine->participant));
	return engine->participant;
}

static void log_warning(void *engine, const char *text)
{
	engine_log(engine, EVENT_WARNING, 0, text);
}

/* A dry run is refused too: the box is retried, and would send its codes to the amplifier. */
static bool check_trigger_port(const struct engine *engine, struct error *err)
{
	const char *port = engine->study->trigger;
	bool skin = trigger_clashes(port, engine->sensor);

	return (!skin && !trigger_clashes(port, engine->heart.sensor)) ||
	       reject(err,
		      "trigger in study.cfg is %s, which is the port of the %s; give the trigger box's own port, which \"spiderlab ports\" lists, or take trigger out",
		      port, skin ? "skin conductance sensor" : "heart sensor");
}

/* Last, because only then is it known whether anything is simulated. */
static bool open_broadcast(struct engine *engine, struct error *err)
{
	struct broadcast_plan plan = {
		.lsl = engine->study->lsl,
		.trigger = engine->study->trigger,
		.dry_run = engine->options.dry_run,
		.speed = engine->options.speed,
		.eda = sensor_info(engine->sensor),
		.heart = engine->heart.sensor ? sensor_info(engine->heart.sensor) : NULL,
		.lsl_health = &engine->view.health.lsl,
		.trigger_health = &engine->view.health.trigger,
		.log = log_warning,
		.context = engine,
	};

	return (engine->broadcast = broadcast_open(&plan, err));
}

bool devices_open(struct engine *engine, struct error *err)
{
	struct link_listener listener = { engine, on_host_report, on_host_complaint };

	engine->complaint_until_ns = engine->view.health.host_delay_ns = NEVER_NS;
	device_health_set(&engine->view.health.host, false, "dialling");
	return open_sensor(engine, err) && heart_open(engine, err) &&
	       (strcmp(engine->options.host, "sim") == 0 ||
		(engine->link = link_open(engine->options.host, engine->study->token,
					  engine->study->protocol, &listener, err))) &&
	       check_trigger_port(engine, err) && open_broadcast(engine, err);
}

static void describe_stream(struct stream *stream, const char *name, const char *source,
			    const struct sensor *sensor)
{
	const struct sensor_info *info = sensor_info(sensor);

	*stream = (struct stream){ .rate_hz = info->rate_hz, .kind = info->signal };
	TEXT_SET(stream->name, "%s", name);
	TEXT_SET(stream->unit, "%s", info->unit);
	TEXT_SET(stream->source, "%s", source);
	TEXT_SET(stream->route, "%s", info->route);
	TEXT_SET(stream->formula, "%s", info->formula);
	text_make_printable(stream->unit);
	text_make_printable(stream->source);
	text_make_printable(stream->formula);
}

void devices_describe(const struct engine *engine, struct identity *identity)
{
	describe_stream(&identity->eda, EDA_STREAM, engine->options.sensor, engine->sensor);
	if (engine->heart.sensor)
		describe_stream(&identity->heart, HEART_STREAM, engine->options.heart,
				engine->heart.sensor);
	TEXT_SET(identity->host, "%s", engine->options.host);
	text_make_printable(identity->host);
}

static void close_sensors(struct engine *engine)
{
	heart_close(engine);
	sensor_close(engine->sensor);
	engine->sensor = NULL;
}

void devices_close(struct engine *engine)
{
	close_sensors(engine);
	link_close(engine->link);
	broadcast_close(engine->broadcast);
	participant_free(engine->participant);
}

static void take_bin(struct engine *engine, const struct bin *bin)
{
	struct error refusal;

	engine_apply(engine, &(struct input){ .kind = INPUT_BIN, .bin = *bin }, &refusal);
}

static void on_sample(void *context, const struct sample *sample)
{
	struct engine *engine = context;
	struct bin bin;

	recorder_add_sample(engine->recorder, sample);
	broadcast_eda(engine->broadcast, sample);
	if (binner_add(&engine->binner, sample, &bin))
		take_bin(engine, &bin);
}

static void on_sensor_notice(void *context, enum sensor_notice notice, const char *detail)
{
	struct engine *engine = context;

	engine_log(engine, notice == SENSOR_GAP ? EVENT_GAP : EVENT_SENSOR, 0, detail);
	engine->sensor_ended |= notice == SENSOR_ENDED;
	if (notice == SENSOR_GAP || notice == SENSOR_GARBAGE)
		return;
	device_health_set(&engine->view.health.sensor, notice == SENSOR_CONNECTED, detail);
	engine->sensor_changed = true;
}

/* Once the session is over the electrodes come off, and the port is let go. */
void devices_drain_sensor(struct engine *engine)
{
	struct bin bin;

	if (!engine->sensor)
		return;
	bool over = engine->status->outcome != OUTCOME_INTERRUPTED;
	int64_t settled_ns = engine->now_ns - (engine->sensor_simulated ? 0 : LATE_SAMPLES_NS);

	sensor_drain(engine->sensor, engine->now_ns,
		     &(struct sensor_sink){ engine, on_sample, on_sensor_notice });
	if (binner_flush(&engine->binner, over ? NEVER_NS : settled_ns, &bin))
		take_bin(engine, &bin);
	/* After the bins, which may come on the stroke of a tick that this would set off. */
	if (engine->sensor_changed)
		engine_tell(engine, INPUT_SENSOR, engine->view.health.sensor.good, NULL);
	engine->sensor_changed = false;
	heart_drain(engine, over);
	if (over)
		close_sensors(engine);
}

static void play_host(struct engine *engine, enum input_kind kind, int value)
{
	on_host_report(engine, &(struct input){ .kind = kind, .value = value });
}

/* It shows at once what it is told, and passes on its participant's ratings. */
static void simulate_host(struct engine *engine)
{
	if (!engine->host_up)
		play_host(engine, INPUT_HOST_UP, 0);
	if (engine->shown_seq != engine->to_show.seq)
		play_host(engine, INPUT_SHOWN, engine->shown_seq = engine->to_show.seq);
	if (!engine->participant || !engine->to_show.suds)
		return;
	int suds = participant_rate(engine->participant, engine->status->suds);

	if (suds != NO_SUDS)
		play_host(engine, INPUT_SLIDER, suds);
}

void devices_serve_host(struct engine *engine)
{
	if (engine->link) {
		link_set_rating(engine->link, engine->status->suds);
		link_serve(engine->link);
	} else {
		simulate_host(engine);
	}
	if (clock_now_ns() >= engine->complaint_until_ns) {
		engine->complaint_until_ns = NEVER_NS;
		engine->view.health.host.good = engine->host_up;
	}
}

void devices_show(struct engine *engine, const struct show *show)
{
	if (engine->link) {
		link_set_rating(engine->link, engine->status->suds);
		link_show(engine->link, show);
	}
	engine->to_show = *show;
	engine->shown_sent_ns = clock_now_ns();
	if (engine->participant)
		participant_see(engine->participant, show->exposing ? &show->spider : NULL);
}
