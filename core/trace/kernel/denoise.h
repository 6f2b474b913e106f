/* Smooths a photo's noisy light. */
#pragma once

#include "trace/kernel/lanes.h"
#include "trace/photo.h"

/* Does one of the passes for one row of the window. */
void photo_denoise(const Photo *photo, uint32_t pass, uint32_t y) PER_KERNEL(photo_denoise);
