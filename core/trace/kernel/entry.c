#include "trace/kernel.h"
#include "trace/kernel/build.h"
#include "trace/kernel/leaves.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/texture.h"
#include "trace/kernel/tile.h"

extern const Kernel kernel PER_KERNEL(kernel);

const Kernel kernel = {KERNEL_NAME,    add_mesh_leaves, build_bvh,     shrink_rows,
                       measure_probes, smooth_probes,   polish_probes, render_tile};
