/* Decides how many samples each pixel of a photo's tile gets, and turns their sums into means. */
#pragma once

#include "trace/photo.h"

/* With all its pixels listed, in an order in which neighbours lie close. */
void photo_tile_begin(const View *view, uint32_t x, uint32_t y, PhotoTile *tile);

/* How many samples each listed pixel takes in the next task. */
uint32_t photo_tile_batch(const Photo *photo, const PhotoTile *tile);

/* Strikes off the pixels that have had enough. */
void photo_tile_review(const Photo *photo, PhotoTile *tile);

/* Writes the tile to the window. */
void photo_tile_resolve(const Photo *photo, const PhotoTile *tile);

uint32_t photo_most_samples(const PhotoPlan *plan);
