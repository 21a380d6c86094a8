#include "ui/host.h"

#include "src/base/channel.h"
#include "src/base/memory.h"
#include "src/vr/words.h"
#include "ui/keys.h"
#include "ui/stimulus.h"
#include "ui/widgets.h"

#include <math.h>

#define SLIDER_STEP 5
#define TEXT_COLUMNS 72
#define HELP_COLUMNS 30
/* As long as the glow in the browser. */
#define PULSE_NS (1600 * MILLISECOND_NS)
/* A terminal reports no key releases. A held key repeats within this time. */
#define KEY_REPEAT_NS (700 * MILLISECOND_NS)

enum action {
	LOWER,
	RAISE,
	LOWER_BY_ONE,
	RAISE_BY_ONE,
	CONFIRM,
	STOP,
	HELP,
	QUIT,
};

static const struct binding bindings[] = {
	{ PRESS_LEFT, LOWER },
	{ PRESS_DOWN, LOWER },
	{ PRESS_RIGHT, RAISE },
	{ PRESS_UP, RAISE },
	{ '-', LOWER_BY_ONE },
	{ '+', RAISE_BY_ONE },
	{ PRESS_ENTER, CONFIRM },
	{ ' ', STOP },
	{ 's', STOP },
	{ 'S', STOP },
	{ '?', HELP },
	{ PRESS_F1, HELP },
	{ 'q', QUIT },
	{ 0 },
};

static const struct {
	enum style style;
	const char *text;
} lake[] = {
	{ STYLE_PLAIN, "            /\\                        \\ | / " },
	{ STYLE_PLAIN, "      /\\   /  \\    /\\                - ( ) -" },
	{ STYLE_PLAIN, "     /  \\_/    \\  /  \\__              / | \\ " },
	{ STYLE_PLAIN, "  __/           \\/      \\____               " },
	{ STYLE_GOOD, "^^A^A^^^AA^^^^^A^^^^^^^^A^AA^^^^^^A^^^^AA^^^" },
	{ STYLE_SIGNAL, "  ~~~~   ~~~~~~~    ~~~~~   ~~~~~~~   ~~~~  " },
	{ STYLE_SIGNAL, "      ~~~~     ~~~~~~    ~~~~     ~~~~      " },
};

struct screen {
	struct vr_host *host;
	const struct attributes *attributes;
	const json_t *words;
	struct terminal *terminal;
	char news[DETAIL_SIZE];
	int64_t stop_held_until_ns;
	int64_t asks, pulse_until_ns;
	bool helping;
};

static const char *say(const struct screen *screen, const char *key)
{
	return message_text(screen->words, key);
}

static const char *translate(const struct screen *screen, const char *name)
{
	const char *text = json_string_value(
		json_object_get(json_object_get(screen->words, WORDS_NAMES), name));

	return text ? text : name;
}

static struct attributes translate_attributes(const struct screen *screen)
{
	struct attributes attributes = *screen->attributes;

	for (int i = 0; i < attributes.count; i++) {
		struct attribute *attribute = &attributes.items[i];

		attribute->name = translate(screen, attribute->name);
		for (int value = 0; value < attribute->value_count; value++)
			attribute->values[value] = translate(screen, attribute->values[value]);
	}
	return attributes;
}

static void remember_news(void *context, const char *text)
{
	struct screen *screen = context;

	TEXT_SET(screen->news, "%s", text);
}

static void draw_lake(struct rect area)
{
	area = rect_centered(area, area.width, COUNT_OF(lake));
	for (size_t i = 0; i < COUNT_OF(lake); i++)
		draw_centered(rect_row(area, (int)i), lake[i].style, "%s", lake[i].text);
}

/* For attributes that we have no words for. */
static void draw_bare_values(const struct screen *screen, struct rect area, json_t *spider)
{
	const char *name;
	json_t *value;

	area = rect_centered(area, 50, (int)json_object_size(spider));
	json_object_foreach(spider, name, value) {
		struct rect line = rect_take_top(&area, 1);

		draw_text(rect_take_left(&line, NAME_SIZE), STYLE_PLAIN, "%s",
			  translate(screen, name));
		draw_next(&line, STYLE_STRONG, "%g  ", json_number_value(value));
		for (int pip = 0; pip < json_number_value(value) && pip < MAX_VALUES; pip++)
			draw_next(&line, STYLE_RATING, "■");
	}
}

/* The help takes the place of the attributes' names, so that the spider keeps its size. */
static int words_width(const struct screen *screen)
{
	const struct attributes named = translate_attributes(screen);

	return MAX(stimulus_words_width(&named) + 1, HELP_COLUMNS);
}

static void draw_help(const struct screen *screen, struct rect area)
{
	rect_take_left(&area, 1);
	area = widget_panel(area, STYLE_HEADING, say(screen, "host_help"));
	draw_paragraph(&area, STYLE_PLAIN, "%s\n\n%s\n\n%s", say(screen, "teach_stop"),
		       say(screen, "teach_rating"), say(screen, "host_about"));
}

static void draw_stimulus(const struct screen *screen, struct rect area, json_t *values)
{
	const struct attributes *attributes = screen->attributes,
				named = translate_attributes(screen);
	struct spider spider;

	if (json_object_size(values) != (size_t)attributes->count ||
	    !spider_from_json(attributes, values, &spider)) {
		draw_bare_values(screen, area, values);
		return;
	}
	struct rect words = rect_take_right(&area, screen->helping ? 0 : words_width(screen));

	stimulus_draw(rect_inset(area, 2, 1), attributes, spider, clock_now_ns());
	stimulus_draw_words(rect_centered(words, words.width, attributes->count), &named, spider,
			    -1);
}

/* Takes the rows that the text needs off the bottom of *area. */
static void draw_banner(struct rect *area, enum style style, const char *text)
{
	int columns = MIN(draw_width(text), area->width - 2);
	struct rect banner = rect_take_bottom(area, draw_height(text, columns));

	draw_fill(banner, style, " ");
	draw_wrapped(rect_centered(banner, columns, banner.height), style, text);
}

static void draw_practice(const struct screen *screen, struct rect *area, bool done,
			  const char *task, const char *result)
{
	draw_paragraph(area, done ? STYLE_GOOD : STYLE_STRONG, "%s %s", done ? "✓" : "○",
		       say(screen, done ? result : task));
}

static void draw_lesson(const struct screen *screen, struct rect area,
			const struct vr_picture *picture)
{
	area = rect_centered(area, TEXT_COLUMNS, area.height - 2);
	draw_paragraph(&area, STYLE_HEADING, "%s", say(screen, "teach_title"));
	draw_paragraph(&area, STYLE_PLAIN, "%s\n%s\n%s", say(screen, "teach_rating"),
		       say(screen, "teach_still"), say(screen, "teach_stop"));
	rect_take_top(&area, 1);
	draw_practice(screen, &area, picture->practised_rating, "practice_rating",
		      "practice_rating_done");
	draw_practice(screen, &area, picture->practised_stop, "practice_stop",
		      "practice_stop_done");
	if (picture->practised_rating && picture->practised_stop)
		draw_paragraph(&area, STYLE_PLAIN, "%s", say(screen, "practice_done"));
}

/* Once for each invitation, a glow spreads from the middle of the track and draws back. */
static void draw_pulse(struct rect line, int64_t left_ns)
{
	if (left_ns > 0)
		draw_fill(rect_centered(line,
					(int)(line.width * sin(M_PI * (double)left_ns / PULSE_NS)),
					1),
			  STYLE_SIGNAL, "░");
}

static void draw_track(struct rect line, int suds, int64_t pulse_left_ns)
{
	struct rect knob = line;

	draw_fill(line, STYLE_DIM, "─");
	draw_pulse(line, pulse_left_ns);
	if (suds != NO_SUDS)
		draw_fill(rect_take_left(&knob, (line.width - 1) * suds / MAX_SUDS), STYLE_RATING,
			  "━");
	draw_text(knob, STYLE_RATING, suds == NO_SUDS ? "○" : "●");
}

/* An invitation takes the question's place, so that the spider keeps its size. It speaks of the
 * same rating, so without one the question is only highlighted. */
static void draw_slider(const struct screen *screen, struct rect *area, int suds, bool asking)
{
	const char *words = say(screen, asking && suds != NO_SUDS ? "ask" : "question");
	struct rect track = rect_inset(rect_take_bottom(area, 1), 1, 0);
	char *question = suds == NO_SUDS ? xasprintf("%s  (%s)", words, say(screen, "not_rated"))
					 : xasprintf("%s  %d", words, suds);

	draw_banner(area, asking ? STYLE_SELECTED : STYLE_STRONG, question);
	free(question);
	draw_next(&track, STYLE_PLAIN, "0 %s ", say(screen, "lowest"));
	rect_take_right(&track,
			draw_right(track, STYLE_PLAIN, " %s %d", say(screen, "highest"), MAX_SUDS));
	draw_track(track, suds, asking ? screen->pulse_until_ns - clock_now_ns() : 0);
}

static void draw_controls(const struct screen *screen, struct rect *area,
			  const struct vr_picture *picture)
{
	const char *rate = say(screen, "monitor_rate"), *stop = say(screen, "monitor_stop");
	char *controls =
		!picture->slider ? xstrdup(stop)
		: picture->suds == NO_SUDS
			? xasprintf("%s   %s", rate, stop)
			: xasprintf("%s   %s   %s", rate, say(screen, "monitor_confirm"), stop);

	if (terminal_has_focus(screen->terminal))
		draw_banner(area, STYLE_KEY, controls);
	else
		draw_banner(area, STYLE_ALARM, say(screen, "no_focus"));
	free(controls);
}

static void draw_scene(const struct screen *screen, struct rect area,
		       const struct vr_picture *picture)
{
	if (screen->helping)
		draw_help(screen, rect_take_right(&area, words_width(screen)));
	if (picture->spider) {
		draw_stimulus(screen, area, picture->spider);
		return;
	}
	if (vr_picture_is_for(picture, RELAX_PREFLIGHT)) {
		draw_lesson(screen, area, picture);
		return;
	}
	/* The other reasons are the keys of their words. */
	if (*picture->reason || !picture->linked)
		draw_banner(&area,
			    vr_picture_is_for(picture, RELAX_STOP) ? STYLE_WARNING : STYLE_STRONG,
			    say(screen, *picture->reason ? picture->reason : "waiting"));
	draw_lake(area);
}

static void draw_screen(const struct screen *screen, struct rect area)
{
	const struct vr_picture *picture = vr_host_picture(screen->host);
	const struct binding bar[] = { { .name = "-+", .label = say(screen, "host_fine_rating") },
				       { .key = '?', .label = say(screen, "host_help") },
				       { .key = 'q', .label = say(screen, "host_quit") },
				       { 0 } };
	char title[DETAIL_SIZE], link[DETAIL_SIZE];

	TEXT_SET(title, "%s %s", say(screen, "host_title"), vr_host_address(screen->host));
	TEXT_SET(link, "%s %s", picture->linked ? "●" : "○",
		 say(screen, picture->linked ? "host_linked" : "host_unlinked"));
	widget_title_bar(&area, title, link);
	keys_draw_bar(&area, bar);
	draw_text(rect_take_bottom(&area, 1), STYLE_DIM, " %s", screen->news);
	if (picture->dry_run)
		draw_banner(&area, STYLE_WARNING_BANNER, say(screen, "dry_run"));
	draw_controls(screen, &area, picture);
	if (picture->slider)
		draw_slider(screen, &area, picture->suds, picture->asking);
	draw_scene(screen, widget_panel(area, STYLE_FRAME, translate(screen, picture->scene)),
		   picture);
}

/* A key that is held down is one stop, for as long as the picture is the answer to it. */
static void press_stop(struct screen *screen)
{
	const struct vr_picture *picture = vr_host_picture(screen->host);
	bool answered = vr_picture_is_for(picture, RELAX_STOP) || picture->practised_stop;

	if (!answered || clock_now_ns() >= screen->stop_held_until_ns)
		vr_host_stop(screen->host);
	screen->stop_held_until_ns = clock_now_ns() + KEY_REPEAT_NS;
}

/* False to leave. */
static bool press(struct screen *screen, int key)
{
	static const int slides[] = { [LOWER] = -SLIDER_STEP,
				      [RAISE] = SLIDER_STEP,
				      [LOWER_BY_ONE] = -1,
				      [RAISE_BY_ONE] = 1 };
	int action = keys_find(bindings, key);

	/* The key that closes the help still acts, since it may be the stop. */
	if (key != PRESS_NONE)
		screen->helping = action == HELP && !screen->helping;
	if (action == STOP || key == PRESS_INTERRUPT)
		press_stop(screen);
	else if (action == NO_COMMAND || action == HELP || terminal_typing(screen->terminal).pasted)
		return !press_leaves(key);
	else if (action == CONFIRM)
		vr_host_confirm(screen->host);
	else if (action != QUIT)
		vr_host_slide(screen->host, slides[action]);
	return action != QUIT && !press_leaves(key);
}

static void notice_invitation(struct screen *screen)
{
	int64_t asks = vr_host_picture(screen->host)->asks;

	if (asks != screen->asks)
		screen->pulse_until_ns = clock_now_ns() + PULSE_NS;
	screen->asks = asks;
}

static void serve(struct screen *screen)
{
	struct pollfd link = { vr_host_descriptor(screen->host), POLLIN, 0 };

	do {
		vr_host_serve(screen->host, clock_now_ns());
		notice_invitation(screen);
		draw_screen(screen, terminal_begin(screen->terminal));
		terminal_flush(screen->terminal);
		vr_host_drawn(screen->host, vr_host_picture(screen->host)->revision,
			      clock_now_ns());
	} while (press(screen, terminal_wait(screen->terminal, VR_HOST_TICK_NS, &link, 1)));
}

bool host_screen_run(const struct vr_host_options *options, const struct attributes *attributes,
		     const json_t *words, struct error *err)
{
	struct screen screen = { .attributes = attributes, .words = words };

	screen.host =
		vr_host_open(options, (struct vr_display){ &screen, NULL, remember_news }, err);
	screen.terminal = screen.host ? terminal_open(err) : NULL;
	bool opened = screen.terminal;

	if (opened) {
		serve(&screen);
		terminal_close(screen.terminal);
	}
	vr_host_close(screen.host);
	return opened;
}
