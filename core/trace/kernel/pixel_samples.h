/* Takes samples of a tile's pixels, and sums their light. */
#pragma once

#include "trace/kernel/film.h"
#include "trace/kernel/wavefront.h"

/* Of its samples' traits, a pixel keeps the greatest. */
typedef enum {
    TRAIT_DIMMING, /* what brought its light down to 1; 0 if it covers nothing */
    TRAIT_LIT,     /* 1 unless it shows only an unlit colour */
    TRAIT_NEEDS,   /* so many samples, whatever they show */
    TRAIT_PLAIN,   /* 1 unless it lies in a texture or glass */
    TRAIT_FORM,    /* a number that jumps from one face to another */
    TRAIT_MINUS_FORM,
    TRAITS
} Trait;

/* The samples of one pixel so far. */
typedef struct {
    Quad sum, low, high;
    Quad traits[2];
} PixelSum;

typedef struct {
    FilmTile pixels;
    Integrator *integrator;
    PixelSum sums[TILE_AREA]; /* by place */
    uint16_t counts[TILE_AREA];
} Tile;

/* Adds the samples from number `first` up to `end` to the sum of each listed pixel. */
void tile_add_samples(Tile *tile, uint32_t first, uint32_t end) PER_KERNEL(tile_add_samples);

/* Sets the light of the listed pixels from their sums. */
void tile_take_means(Tile *tile) PER_KERNEL(tile_take_means);

/* Both at once, for a view that keeps no highlights, and quicker. */
void tile_sample_plainly(Tile *tile) PER_KERNEL(tile_sample_plainly);

INLINE float trait_of(const PixelSum *sum, Trait trait) {
    return sum->traits[trait / 4][trait % 4];
}
