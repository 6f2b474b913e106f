#pragma once

#include "trace/kernel/lanes.h"
#include "trace/render.h"

void render_tile(Render *render, uint32_t x, uint32_t y, size_t worker) PER_KERNEL(render_tile);
