#include "ui/monitor.h"

#include "src/base/channel.h"
#include "src/base/text.h"
#include "src/engine/probe.h"
#include "src/study/study.h"
#include "ui/commands/commands.h"
#include "ui/commands/reading.h"
#include "ui/stop_key.h"

#include <stdio.h>
#include <unistd.h>

#define SUMMARY_S 5
/* The first heart rate takes a few beats. */
#define SUMMARY_WITH_HEART_S 10

struct watch {
	const struct study *study; /* NULL outside one */
	const char *spec, *heart;
	struct signal_rules rules;
	int64_t duration_ns;
	bool json;
};

static void print_number(double value, int decimals)
{
	if (!isnan(value))
		printf("%.*f", decimals, value);
	putchar('\t');
}

static void print_row(const struct probe *probe)
{
	const struct reading *reading = &probe->reading;

	print_number(clock_seconds(probe->now_ns), 1);
	print_number(reading->fault == SIGNAL_SILENT ? NAN : reading->eda_us, 3);
	print_number(reading->fault == SIGNAL_GOOD ? reading->scl_us : NAN, 3);
	print_number(reading->rate_hz, 1);
	printf("%jd\t%jd\t%s", (intmax_t)probe->eda.samples, (intmax_t)probe->eda.gaps,
	       probe_verdict(probe).name);
	if (probe->heart.sensor) {
		putchar('\t');
		print_number(probe->heart_reading.rate_bpm, 1);
		printf("%zu\t%s", probe->beats.count, probe_heart_verdict(probe).name);
	}
	putchar('\n');
	fflush(stdout);
}

static json_t *heart_summary(const struct probe *probe)
{
	if (!probe->heart.sensor)
		return NULL;
	const struct sensor_info *info = sensor_info(probe->heart.sensor);
	struct probe_verdict verdict = probe_heart_verdict(probe);

	return json_pack("{ss ss ss ss sI sI sI so ss ss}", "signal",
			 stream_kind_names[info->signal], "unit", info->unit, "route", info->route,
			 "formula", info->formula, "samples", (json_int_t)probe->heart.samples,
			 "gaps", (json_int_t)probe->heart.gaps, "beats",
			 (json_int_t)probe->beats.count, "rate_bpm",
			 json_number_or_null(probe->heart_reading.rate_bpm), "quality",
			 verdict.name, "mend", verdict.mend);
}

static void print_summary(const struct probe *probe)
{
	const struct sensor_info *info = sensor_info(probe->eda.sensor);
	struct probe_verdict verdict = probe_verdict(probe);

	print_json(json_pack("{ss ss so sI sI so so so ss ss so*}", "route", info->route, "formula",
			     info->formula, "full_scale_us",
			     json_number_or_null(info->full_scale_us), "samples",
			     (json_int_t)probe->eda.samples, "gaps", (json_int_t)probe->eda.gaps,
			     "rate_hz", json_number_or_null(probe->reading.rate_hz), "eda_us",
			     json_number_or_null(probe->reading.eda_us), "scl_us",
			     json_number_or_null(probe->reading.scl_us), "quality", verdict.name,
			     "mend", verdict.mend, "heart", heart_summary(probe)));
}

static void tell_change(const char *subject, struct probe_verdict verdict, const char **told)
{
	if (verdict.name != *told && *verdict.mend)
		print_message("%s%s: %s", subject, verdict.description, verdict.mend);
	*told = verdict.name;
}

static bool has_sent(const struct probe_stream *stream, const char *spec, struct error *err)
{
	return !stream->sensor || stream->samples ||
	       fail(err,
		    "no sample came from %s; check the amplifier, or allow a longer --duration",
		    spec);
}

static void follow(struct probe *probe, const struct watch *watch)
{
	const char *told = NULL, *told_heart = NULL;

	for (int64_t row_ns = SECOND_NS; probe->now_ns < watch->duration_ns && !probe->eda.ended;) {
		usleep(SENSOR_DRAIN_NS / 1000);
		probe_update(probe);
		tell_change("", probe_verdict(probe), &told);
		if (probe->heart.sensor)
			tell_change("heart: ", probe_heart_verdict(probe), &told_heart);
		if (!watch->json &&
		    (probe->now_ns >= MIN(row_ns, watch->duration_ns) || probe->eda.ended)) {
			print_row(probe);
			row_ns = (probe->now_ns / SECOND_NS + 1) * SECOND_NS;
		}
	}
}

static bool run_plain(const struct watch *watch, struct error *err)
{
	struct probe *probe = probe_open(watch->spec, watch->heart, &watch->rules, err);

	if (!probe)
		return false;
	print_message("reading %s from %s", watch->spec,
		      sensor_route_label(sensor_info(probe->eda.sensor)->route));
	print_reading(sensor_info(probe->eda.sensor)->file);
	if (probe->heart.sensor) {
		const struct sensor_info *heart = sensor_info(probe->heart.sensor);

		print_message("reading the heart's %s (%s) from %s",
			      stream_kind_labels[heart->signal], watch->heart,
			      sensor_route_label(heart->route));
		print_reading(heart->file);
	}
	if (!watch->json)
		printf("time_s\teda_us\tscl_us\trate_hz\tsamples\tgaps\tquality%s\n",
		       probe->heart.sensor ? "\theart_bpm\tbeats\theart_quality" : "");
	follow(probe, watch);
	if (watch->json)
		print_summary(probe);
	bool ok = has_sent(&probe->eda, watch->spec, err) &&
		  (has_sent(&probe->heart, watch->heart, err) ||
		   fail(err, "heart: %s", err->message));

	probe_close(probe);
	return ok;
}

static bool run_watch(const struct watch *watch, struct error *err)
{
	if (watch->json || !isatty(STDOUT_FILENO) || !isatty(STDIN_FILENO))
		return run_plain(watch, err);
	struct stop_key stop_key;
	struct terminal *terminal = watch->study
					    ? stop_key_open_terminal(&stop_key, watch->study, err)
					    : terminal_open(err);

	if (!terminal)
		return false;
	bool ok = monitor_run(terminal, watch->spec, watch->heart, &watch->rules,
			      watch->duration_ns, err);

	terminal_close(terminal);
	return ok;
}

static bool run(const struct arguments *args, struct error *err)
{
	struct watch watch = { .spec = args->operand_count ? args->operands[0]
							   : arguments_text(args, "sensor"),
			       .heart = arguments_text(args, "heart"),
			       .rules = signal_rules_default(),
			       .json = arguments_flag(args, "json") };
	double duration_s = 0;
	struct study *study = NULL;

	if (!arguments_number(args, "duration", 0.1, 1e6, &duration_s, err))
		return false;
	if (arguments_flag(args, "study") || study_exists(arguments_study(args))) {
		study = study_open(arguments_study(args), err);
		if (!study)
			return false;
		watch.study = study;
		watch.rules = study->protocol->signal;
		/* The study's heart may be "same", which another sensor could not serve. */
		if (!watch.spec && !watch.heart)
			watch.heart = study->heart;
		watch.spec = watch.spec ? watch.spec : study->sensor;
	}
	if (!duration_s && watch.json)
		duration_s = sensor_names_heart(watch.heart) ? SUMMARY_WITH_HEART_S : SUMMARY_S;
	watch.duration_ns = duration_s ? clock_ns(duration_s) : NEVER_NS;
	bool ok = watch.spec && *watch.spec
			  ? run_watch(&watch, err)
			  : reject(err,
				   "name a sensor, as in \"spiderlab monitor lines:/dev/ttyUSB0\"; "
				   "\"spiderlab ports\" lists the ports");

	study_close(study);
	return ok;
}

const struct command monitor_command = {
	.name = "monitor",
	.operands = "[SENSOR]",
	.summary = "Watch a sensor's trace and quality, to fit the electrodes",
	.details = "SENSOR defaults to the study's. It is sim[:PROFILE], file:PATH, lines:PATH,\n"
		   "grove:PATH, bitalino:PATH, shimmer:PATH, tcp:HOST:PORT or lsl:NAME, then any\n"
		   "settings, as in lines:/dev/ttyUSB0,baud=9600,rate=50.\n"
		   "--heart takes the same forms, or \"same\" for the heart on SENSOR's own\n"
		   "connection. Add signal=pulse or signal=intervals unless it is an\n"
		   "electrocardiogram (ECG). It defaults to the study's if SENSOR does.\n"
		   "Outside a terminal it prints a line a second.",
	.options = {
		{ "sensor", "SENSOR", "the same as SENSOR above" },
		{ "heart", "SENSOR", "also watch the heart's rate and quality, or none" },
		{ "duration", "S", "end after this many seconds (--json: 5, or 10 with a heart)" },
		OPTION_STUDY,
		OPTION_JSON,
	},
	.example = "monitor bitalino:/dev/rfcomm0",
	.run = run,
};
