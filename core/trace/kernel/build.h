#pragma once

#include "base/job.h"
#include "trace/bvh.h"
#include "trace/kernel/lanes.h"

const BvhNode *build_bvh(Job *job, const LeafList *leaves) PER_KERNEL(build_bvh);
