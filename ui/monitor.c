#include "ui/monitor.h"

#include "src/base/memory.h"
#include "src/base/text.h"
#include "src/engine/probe.h"
#include "ui/chart.h"
#include "ui/help.h"
#include "ui/widgets.h"

#include <string.h>

#define FRAME_NS (100 * MILLISECOND_NS)
#define MIN_RANGE_US 0.5
#define MIN_RANGE_MV 0.2
#define MIN_RANGE_MS 200
#define WAVE_SPAN_S 3
/* Two traces with fewer rows than this each go side by side. */
#define STACKED_ROWS 10
#define ADVICE_ROWS 3

enum {
	ZOOM,
	HELP,
	LEAVE
};

static const struct binding bindings[] = {
	{ 'z', ZOOM, "Zoom", "Show the last 10, 30 or 120 seconds" },
	{ '?', HELP, "Help", "Show or hide this help" },
	{ 'q', LEAVE, "Leave", "Free the port and leave" },
	{ PRESS_ESCAPE, LEAVE },
	{ 0 },
};

static const char about[] =
	"EDA (electrodermal activity) is the skin conductance now, and SCL (skin conductance level) is its slow part. Quality is judged as in a session, so a fault lingers for a few seconds after it is fixed. The heart rate is that "
	"of the last 5 s; an ECG (electrocardiogram) should show one sharp spike a beat. Nothing is "
	"recorded.";
static const char fitting_advice[] =
	"Ask for one deep breath. With well-fitted electrodes the trace rises within about three "
	"seconds, then sinks slowly.";
static const int spans_s[] = { 30, 120, 10 };

struct monitor {
	const char *spec, *heart;
	struct probe *probe;
	size_t zoom;
	bool helping;
	uint64_t terms; /* those that the help explains */
	int scrolled, help_rows, visible_rows;
};

static void draw_figure(struct rect *line, const char *label, double value, int decimals,
			const char *unit)
{
	draw_next(line, STYLE_DIM, "%s ", label);
	if (isnan(value))
		draw_next(line, STYLE_DIM, "–   ");
	else
		draw_next(line, STYLE_STRONG, "%.*f%s   ", decimals, value, unit);
}

static void draw_figures(struct rect area, const struct probe *probe)
{
	const struct sensor_info *info = sensor_info(probe->eda.sensor);
	const struct reading *reading = &probe->reading;
	bool silent = reading->fault == SIGNAL_SILENT;
	struct rect values = rect_row(area, 0), counts = rect_row(area, 1);

	draw_figure(&values, "EDA", silent ? NAN : reading->eda_us, 3, " µS");
	draw_figure(&values, "SCL", reading->fault == SIGNAL_GOOD ? reading->scl_us : NAN, 2,
		    " µS");
	draw_figure(&values, "Rate", reading->rate_hz, 1, " Hz");
	if (info->rate_hz)
		draw_next(&values, STYLE_DIM, "(set to %g Hz)", info->rate_hz);
	draw_figure(&counts, "Raw", silent ? NAN : probe->eda.last.raw,
		    probe->eda.last.raw == probe->eda.last.value ? 3 : 0, "");
	draw_figure(&counts, "Samples", (double)probe->eda.samples, 0, "");
	draw_figure(&counts, "Gaps", (double)probe->eda.gaps, 0, "");
	draw_next(&counts, STYLE_DIM, "from %s", sensor_route_label(info->route));
	draw_text(rect_row(area, 2), STYLE_DIM, "Conversion: %s", info->formula);
}

static void draw_banner(struct rect *area, const char *subject, struct probe_verdict verdict)
{
	static const enum style banners[] = { STYLE_GOOD_BANNER, STYLE_WARNING_BANNER,
					      STYLE_ALARM };
	static const char *const marks[] = { "✓", "…", "✗" };
	struct rect banner = rect_take_top(area, 1);

	draw_fill(banner, banners[verdict.grade], " ");
	draw_text(banner, banners[verdict.grade], " %s %s%s", marks[verdict.grade], subject,
		  verdict.description);
}

/* There is room for one piece of advice, and a session cannot run without the skin. */
static void draw_verdicts(struct rect *area, const struct probe *probe)
{
	struct probe_verdict verdict = probe_verdict(probe);

	draw_banner(area, probe->heart.sensor ? "Skin: " : "", verdict);
	if (probe->heart.sensor) {
		struct probe_verdict heart = probe_heart_verdict(probe);

		draw_banner(area, "Heart: ", heart);
		if (!*verdict.mend && *heart.mend)
			verdict = heart;
	}
	draw_wrapped(rect_inset(rect_take_top(area, ADVICE_ROWS), 1, 0),
		     verdict.grade == PROBE_GOOD ? STYLE_DIM : STYLE_STRONG,
		     verdict.grade == PROBE_GOOD ? fitting_advice : verdict.mend);
}

static void draw_heart_figures(struct rect line, const struct probe *probe)
{
	draw_figure(&line, "Heart rate", probe->heart_reading.rate_bpm, 0, " beats a minute");
	draw_figure(&line, "Beats", (double)probe->beats.count, 0, "");
	draw_figure(&line, "Gaps", (double)probe->heart.gaps, 0, "");
	draw_next(&line, STYLE_DIM, "from %s",
		  sensor_route_label(sensor_info(probe->heart.sensor)->route));
}

static void draw_trace(struct rect area, const struct probe_trace *trace, int span_s,
		       double min_range)
{
	struct chart_point points[PROBE_TRACE_POINTS];
	struct chart chart = { .points = points,
			       .count = (size_t)(trace->end - trace->first),
			       .span = (size_t)(span_s * SECOND_NS / trace->step_ns),
			       .start_s = clock_seconds(trace->first * trace->step_ns),
			       .interval_s = clock_seconds(trace->step_ns),
			       .min_range = min_range };

	for (size_t i = 0; i < chart.count; i++)
		points[i] = (struct chart_point){ .value = trace->values[i], .target = NAN };
	chart_draw(area, &chart);
}

static void draw_heart_trace(struct rect area, const struct probe_stream *heart, int span_s)
{
	const struct sensor_info *info = sensor_info(heart->sensor);
	bool intervals = info->signal == STREAM_INTERVALS;
	char title[96];

	TEXT_SET(title, "Heart: %s, %s", stream_kind_labels[info->signal],
		 strcmp(info->unit, "a.u.") == 0 ? "arbitrary units" : info->unit);
	draw_trace(widget_panel(area, STYLE_FRAME, title), &heart->trace,
		   intervals ? span_s : WAVE_SPAN_S, intervals ? MIN_RANGE_MS : MIN_RANGE_MV);
}

static void draw_traces(struct rect area, const struct probe *probe, int span_s)
{
	if (probe->heart.sensor) {
		struct rect skin;

		if (area.height >= 2 * STACKED_ROWS)
			skin = rect_take_top(&area, area.height / 2);
		else
			skin = rect_take_left(&area, area.width / 2);
		draw_heart_trace(area, &probe->heart, span_s);
		area = skin;
	}
	draw_trace(widget_panel(area, STYLE_FRAME, "EDA, µS"), &probe->eda.trace, span_s,
		   MIN_RANGE_US);
}

static bool is_simulated(const struct probe_stream *stream)
{
	return stream->sensor && sensor_info(stream->sensor)->simulated;
}

static void draw_help(struct rect area, struct monitor *monitor)
{
	struct rect inside = widget_panel(area, STYLE_FRAME, "Help");

	monitor->visible_rows = inside.height;
	monitor->help_rows = help_draw(inside, bindings, about, monitor->terms, monitor->scrolled);
}

static void draw_monitor(struct rect screen, struct monitor *monitor)
{
	const struct probe *probe = monitor->probe;
	char title[256];

	if (widget_too_small(screen, 40, 16))
		return;
	TEXT_SET(title, "%s%s", is_simulated(&probe->eda) ? "NOT LIVE: " : "", monitor->spec);
	if (probe->heart.sensor)
		TEXT_APPEND(title, "   heart%s: %s", is_simulated(&probe->heart) ? " NOT LIVE" : "",
			    monitor->heart);
	widget_title_bar(&screen, title, widget_clock(clock_seconds(probe->now_ns)).text);
	keys_draw_bar(&screen, bindings);
	draw_verdicts(&screen, probe);
	struct rect figures =
		widget_panel(rect_take_top(&screen, probe->heart.sensor ? 6 : 5), STYLE_FRAME,
			     "Sensor: electrodermal activity (EDA), skin conductance level (SCL)");

	draw_figures(figures, probe);
	if (probe->heart.sensor)
		draw_heart_figures(rect_row(figures, 3), probe);
	if (monitor->helping)
		draw_help(screen, monitor);
	else
		draw_traces(screen, probe, spans_s[monitor->zoom % COUNT_OF(spans_s)]);
}

/* The sensor is drained more often than the screen is drawn, which keeps its clock well fitted. */
static int await_frame(struct terminal *terminal, struct probe *probe)
{
	int64_t frame_ns = probe->now_ns + FRAME_NS;
	int key = PRESS_NONE;

	while (key == PRESS_NONE && probe->now_ns < frame_ns) {
		key = terminal_wait(terminal, SENSOR_DRAIN_NS, NULL, 0);
		probe_update(probe);
	}
	return key;
}

/* Any key that does not scroll the help closes it. */
static void turn_help(struct monitor *monitor, int key)
{
	if (monitor->helping &&
	    keys_scroll(key, &monitor->scrolled, monitor->help_rows, monitor->visible_rows))
		return;
	monitor->helping = keys_find(bindings, key) == HELP && !monitor->helping;
	monitor->terms = help_terms_on_screen(TOPIC_OTHER);
	monitor->scrolled = 0;
}

bool monitor_run(struct terminal *terminal, const char *spec, const char *heart,
		 const struct signal_rules *rules, int64_t duration_ns, struct error *err)
{
	struct monitor monitor = { .spec = spec,
				   .heart = heart,
				   .probe = probe_open(spec, heart, rules, err) };

	if (!monitor.probe)
		return false;
	while (monitor.probe->now_ns < duration_ns) {
		draw_monitor(terminal_begin(terminal), &monitor);
		terminal_flush(terminal);
		int key = await_frame(terminal, monitor.probe), command = keys_find(bindings, key);

		if (press_leaves(key) ||
		    (command == LEAVE && !(monitor.helping && key == PRESS_ESCAPE)))
			break;
		monitor.zoom += command == ZOOM;
		if (key != PRESS_NONE)
			turn_help(&monitor, key);
	}
	probe_close(monitor.probe);
	return true;
}
