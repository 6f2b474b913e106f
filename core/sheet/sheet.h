/* A picture made of equal cells: one, a grid without gaps, or the frames of an animation. */
#pragma once

#include "image/encoder.h"
#include "trace/film.h"

typedef struct {
    uint32_t cells, columns, cell_width, cell_height;
    uint8_t blank[4]; /* the pixel where there is no cell */
    Encoding encoding;
} Sheet;

/* What can be refused or fetched before any file is read. */
bool sheet_foresee(Job *job, const Options *options);

/* For so many cells with the size and the kind of pixels of this view. */
bool sheet_plan(Job *job, const Options *options, const View *view, uint32_t cells, Sheet *sheet);

typedef bool CellPainter(Job *job, void *context, uint32_t cell, BandSink sink);

/* Paints the cells in reading order. It holds one row of them at most. */
bool sheet_draw(Job *job, const Sheet *sheet, CellPainter *paint, void *context, Bytes *file);
