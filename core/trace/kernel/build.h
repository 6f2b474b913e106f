#pragma once

#include "base/job.h"
#include "trace/bvh.h"
#include "trace/kernel/lanes.h"

bool build_bvh(Job *job, Box *boxes, size_t count, uint32_t leaf_size, Bvh *bvh)
    PER_KERNEL(build_bvh);
