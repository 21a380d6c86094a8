#include "ui/host.h"

#include "src/base/memory.h"
#include "ui/keys.h"
#include "ui/stimulus.h"
#include "ui/widgets.h"

#define SLIDER_STEP 5

enum action {
	LOWER,
	RAISE,
	LOWER_BY_ONE,
	RAISE_BY_ONE,
	STOP,
	QUIT,
};

static const struct binding bindings[] = {
	{ PRESS_LEFT, LOWER, "SUDs", NULL, "←→" },
	{ PRESS_DOWN, LOWER, NULL, NULL, NULL },
	{ PRESS_RIGHT, RAISE, NULL, NULL, NULL },
	{ PRESS_UP, RAISE, NULL, NULL, NULL },
	{ '-', LOWER_BY_ONE, "By one", NULL, "-+" },
	{ '+', RAISE_BY_ONE, NULL, NULL, NULL },
	{ ' ', STOP, "Participant's stop", NULL, "Space" },
	{ 's', STOP, NULL, NULL, NULL },
	{ 'q', QUIT, "Quit", NULL, NULL },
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
	char news[DETAIL_SIZE];
};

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
static void draw_bare_values(struct rect area, json_t *spider)
{
	const char *name;
	json_t *value;

	area = rect_centered(area, 50, (int)json_object_size(spider));
	json_object_foreach(spider, name, value) {
		struct rect line = rect_take_top(&area, 1);

		draw_text(rect_take_left(&line, NAME_SIZE), STYLE_PLAIN, "%s", name);
		draw_next(&line, STYLE_STRONG, "%g  ", json_number_value(value));
		for (int pip = 0; pip < json_number_value(value) && pip < MAX_VALUES; pip++)
			draw_next(&line, STYLE_RATING, "■");
	}
}

static void draw_stimulus(struct rect area, const struct attributes *attributes, json_t *values)
{
	struct spider spider;

	if (json_object_size(values) != (size_t)attributes->count ||
	    !spider_from_json(attributes, values, &spider)) {
		draw_bare_values(area, values);
		return;
	}
	struct rect words = rect_take_right(&area, stimulus_words_width(attributes) + 1);

	stimulus_draw(rect_inset(area, 2, 1), attributes, spider, clock_now_ns());
	stimulus_draw_words(rect_centered(words, words.width, attributes->count), attributes,
			    spider, -1);
}

static void draw_slider(struct rect line, int suds)
{
	draw_next(&line, STYLE_STRONG, " SUDs ");
	if (suds == NO_SUDS)
		draw_text(rect_take_left(&line, 10), STYLE_DIM, "untouched");
	else
		draw_text(rect_take_left(&line, 10), STYLE_RATING, "%d", suds);
	widget_gauge(rect_inset(line, 1, 0), STYLE_RATING,
		     suds == NO_SUDS ? NAN : (double)suds / MAX_SUDS, NAN);
}

static void draw_screen(const struct screen *screen, struct rect area)
{
	const struct vr_picture *picture = vr_host_picture(screen->host);
	char title[DETAIL_SIZE];

	TEXT_SET(title, "VR host on %s", vr_host_address(screen->host));
	widget_title_bar(&area, title, picture->linked ? "● linked" : "○ waiting for a console");
	keys_draw_bar(&area, bindings);
	draw_text(rect_take_bottom(&area, 1), STYLE_DIM, " %s", screen->news);

	struct rect line = rect_take_bottom(&area, 1);

	if (picture->stopped)
		draw_text(line, STYLE_WARNING, " Stopped by the participant");
	else if (picture->slider)
		draw_slider(line, picture->suds);
	area = widget_panel(area, STYLE_FRAME, picture->scene);
	if (picture->spider)
		draw_stimulus(area, screen->attributes, picture->spider);
	else
		draw_lake(area);
}

/* False to leave. */
static bool press(struct vr_host *host, int key)
{
	static const int slides[] = { [LOWER] = -SLIDER_STEP,
				      [RAISE] = SLIDER_STEP,
				      [LOWER_BY_ONE] = -1,
				      [RAISE_BY_ONE] = 1 };
	int action = keys_find(bindings, key);

	if (action == STOP || key == PRESS_INTERRUPT)
		vr_host_stop(host);
	else if (action != NO_COMMAND && action != QUIT)
		vr_host_slide(host, slides[action]);
	return action != QUIT && !press_leaves(key);
}

static void serve(struct screen *screen, struct terminal *terminal)
{
	struct pollfd link = { vr_host_descriptor(screen->host), POLLIN, 0 };

	do {
		vr_host_serve(screen->host, clock_now_ns());
		draw_screen(screen, terminal_begin(terminal));
		terminal_flush(terminal);
		vr_host_drawn(screen->host, vr_host_picture(screen->host)->revision,
			      clock_now_ns());
	} while (press(screen->host, terminal_wait(terminal, VR_HOST_TICK_NS, &link, 1)));
}

bool host_screen_run(const struct vr_host_options *options, const struct attributes *attributes,
		     struct error *err)
{
	struct screen screen = { .attributes = attributes };

	screen.host =
		vr_host_open(options, (struct vr_display){ &screen, NULL, remember_news }, err);
	struct terminal *terminal = screen.host ? terminal_open(err) : NULL;
	bool opened = terminal;

	if (opened) {
		serve(&screen, terminal);
		terminal_close(terminal);
	}
	vr_host_close(screen.host);
	return opened;
}
