#pragma once

#include "trace/frame.h"
#include "trace/kernel/lanes.h"

void render_tile(Frame *frame, uint32_t x, uint32_t y, size_t worker) PER_KERNEL(render_tile);
