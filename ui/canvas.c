#include "ui/canvas.h"

#include "src/base/memory.h"

#include <math.h>

struct canvas canvas_new(struct rect area)
{
	return (struct canvas){ area, area.width * DOTS_ACROSS, area.height * DOTS_DOWN,
				xcalloc((size_t)area.width * area.height + 1, 1) };
}

void canvas_dot(struct canvas *canvas, double x, double y)
{
	if (!(x > -0.5 && x < canvas->width - 0.5 && y > -0.5 && y < canvas->height - 0.5))
		return;
	long column = lround(x), row = lround(y);

	canvas->cells[row / DOTS_DOWN * canvas->area.width + column / DOTS_ACROSS] |=
		dots_bit(column % DOTS_ACROSS, row % DOTS_DOWN);
}

void canvas_line(struct canvas *canvas, double from_x, double from_y, double to_x, double to_y)
{
	double across = round(to_x) - round(from_x), down = round(to_y) - round(from_y);
	int steps = (int)fmax(1, fmax(fabs(across), fabs(down)));

	for (int i = 0; i <= steps; i++)
		canvas_dot(canvas, round(from_x) + across * i / steps,
			   round(from_y) + down * i / steps);
}

void canvas_finish(struct canvas *canvas, enum style style)
{
	struct rect area = canvas->area;

	for (int i = 0; i < area.width * area.height; i++) {
		struct rect cell = { area.x + i % area.width, area.y + i / area.width, 1, 1 };
		uint8_t dots = canvas->cells[i];

		if (dots && draw_has_unicode())
			draw_text(cell, style, "%lc", DOTS_BLANK + dots);
		else if (dots)
			draw_text(cell, style, "%c", dots_ascii(dots));
	}
	free(canvas->cells);
}
