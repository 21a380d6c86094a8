/* A character cell as two by four dots, shown as braille or as the nearest ASCII. */
#pragma once

#include <stdint.h>

#define DOTS_ACROSS 2
#define DOTS_DOWN 4
#define DOTS_BLANK 0x2800u /* the braille character is this plus the cell's bits */

/* Unicode's numbering of braille dots. */
static inline uint8_t dots_bit(int column, int row)
{
	return row < 3 ? 1 << (3 * column + row) : 0x40 << column;
}

/* Chosen by which of the four rows hold a dot. */
static inline char dots_ascii(uint8_t dots)
{
	int rows = 0;

	for (int row = 0; row < DOTS_DOWN; row++)
		if (dots & (dots_bit(0, row) | dots_bit(1, row)))
			rows |= 1 << row;
	return " '-'-:-:_:::.::|"[rows];
}
