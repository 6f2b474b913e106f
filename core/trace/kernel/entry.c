#include "trace/kernel.h"
#include "trace/kernel/build.h"
#include "trace/kernel/denoise.h"
#include "trace/kernel/leaves.h"
#include "trace/kernel/mipmap.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/path_lights.h"
#include "trace/kernel/photo_samples.h"
#include "trace/kernel/tile.h"

extern const Kernel kernel PER_KERNEL(kernel);

const Kernel kernel = {.name = KERNEL_NAME,
                       .add_mesh_leaves = add_mesh_leaves,
                       .build_bvh = build_bvh,
                       .shrink_rows = shrink_rows,
                       .occlusion_trace = occlusion_trace,
                       .occlusion_smooth = occlusion_smooth,
                       .render_tile = render_tile,
                       .integrator_free = integrator_free,
                       .probe_emitters = probe_emitters,
                       .photo_sample = photo_sample,
                       .photo_denoise = photo_denoise,
                       .photo_develop = photo_develop};
