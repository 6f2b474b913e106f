/* Short labels in white capitals, each on a pill of colour, so that they read on any page. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *pixels; /* RGBA or RGB */
    uint32_t width, height;
    size_t pixel_size, stride;
} Canvas;

typedef struct {
    const char *text; /* of the letters that caption.c has */
    uint8_t rgb[3];
} Label;

/* Lays a colour over a pixel. Alpha is not multiplied in. */
void canvas_blend(const Canvas *canvas, size_t x, size_t y, const uint8_t rgb[3], float opacity);

/* Draws the labels side by side in the middle of the canvas. */
void caption_draw(const Canvas *canvas, const Label *labels, size_t count);
