/* Develops tiles of linear light into the film's pixels. */
#pragma once

#include "trace/film.h"
#include "trace/kernel/color.h"

/* The light of some pixels of one tile. */
typedef struct {
    _Alignas(64) int32_t places[TILE_AREA + LANES]; /* each is row * TILE_SIDE + column */
    Rgba light[TILE_AREA / LANES];                  /* in that order, with alpha multiplied in */
    /* For light above 1: what it was multiplied by, and 0 where an unlit colour is all there is. */
    float dimming[TILE_AREA], lit[TILE_AREA];
    uint32_t count;
    uint32_t x, y, width, height;
} FilmTile;

/* Starts the tile whose top left is (x, y), with no pixels listed. */
void film_tile_begin(const Film *film, uint32_t x, uint32_t y, FilmTile *tile)
    PER_KERNEL(film_tile_begin);

/* Lists them all, in an order in which any 4, 8 or 16 lie close. */
void film_tile_list_all(FilmTile *tile) PER_KERNEL(film_tile_list_all);

/* Writes the listed pixels. Without `highlights`, only their `light` counts. */
void film_develop(const Film *film, const FilmTile *tile, bool highlights) PER_KERNEL(film_develop);

/* Writes all the tile's pixels as if no ray had hit anything. */
void film_clear(const Film *film, const FilmTile *tile) PER_KERNEL(film_clear);

/* The column and row in a tile of its n-th point, in that same order. */
INLINE Ints morton_x(Ints n) {
    return (n & 1) | (n >> 1 & 2) | (n >> 2 & 4) | (n >> 3 & 8);
}

INLINE Ints morton_y(Ints n) {
    return morton_x(n >> 1);
}
