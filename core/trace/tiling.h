/* Shares the tiles of a grid among the workers, and counts them as progress. */
#pragma once

#include "trace/render.h"

/* Works on the square of TILE_SIDE points whose top left is (x, y). */
typedef void TileTask(Render *render, uint32_t x, uint32_t y, size_t worker);

typedef struct {
    uint32_t width, first_row, rows;
    uint32_t tiles_a_task;
} Tiling;

static inline size_t tile_count(uint32_t width, uint32_t height) {
    return (size_t)parts_of(width, TILE_SIDE) * parts_of(height, TILE_SIDE);
}

bool for_each_tile(Render *render, Tiling tiling, TileTask *task);
