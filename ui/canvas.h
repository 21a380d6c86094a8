/* Dots at two by four a cell. They are drawn as braille, or as the nearest ASCII. */
#pragma once

#include "src/base/dots.h"
#include "ui/draw.h"

struct canvas {
	struct rect area;
	int width, height; /* in dots */
	uint8_t *cells;
};

struct canvas canvas_new(struct rect area);
/* Dots outside the canvas are ignored. */
void canvas_dot(struct canvas *canvas, double x, double y);
void canvas_line(struct canvas *canvas, double from_x, double from_y, double to_x, double to_y);
/* Draws the cells that hold a dot, and frees the canvas. */
void canvas_finish(struct canvas *canvas, enum style style);
