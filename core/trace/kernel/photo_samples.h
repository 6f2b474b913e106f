/* From the pixels of a photo to paths, and from what those find to the film. */
#pragma once

#include "trace/kernel/lanes.h"
#include "trace/photo.h"

/* Gives each listed pixel so many more samples. False if the job has failed. */
bool photo_sample(const Photo *photo, PhotoTile *tile, uint32_t batch, size_t worker)
    PER_KERNEL(photo_sample);

/* Develops the tile of the window whose top left is (x, y). */
void photo_develop(const Photo *photo, uint32_t x, uint32_t y) PER_KERNEL(photo_develop);
