/* The doors into trace/kernel/, which is compiled once for each instruction set. */
#pragma once

#include "base/pool.h"
#include "trace/emitters.h"
#include "trace/photo.h"
#include "trace/tiling.h"

struct Kernel {
    const char *name;

    /* Groups a mesh's triangles into leaves, and appends them to the list. */
    bool (*add_mesh_leaves)(Job *job, const MeshPlacement *placement, LeafList *leaves);

    /* Leaves of kind CHILD_NONE are left out. NULL on failure. */
    const BvhNode *(*build_bvh)(Job *job, const LeafList *leaves);

    /* Fills `count` rows, from `first` on, of a mip level from the level before it. */
    void (*shrink_rows)(const Mipmap *mipmap, uint32_t level, uint32_t first, uint32_t count);

    /* Each works on the square of TILE_SIDE records or pixels whose top left is (x, y). */
    TileTask *occlusion_trace, *occlusion_smooth, *render_tile;

    void (*integrator_free)(Job *job, Integrator *integrator);

    /* The photo look's; see kernel/path_lights.h, photo_samples.h and denoise.h. */
    void (*probe_emitters)(const Render *render, EmitterProbe *probes, size_t count);
    bool (*photo_sample)(const Photo *photo, PhotoTile *tile, uint32_t batch, size_t worker);
    void (*photo_denoise)(const Photo *photo, uint32_t pass, uint32_t y);
    void (*photo_develop)(const Photo *photo, uint32_t x, uint32_t y);
};

extern const Kernel kernel_avx512, kernel_avx2, kernel_neon, kernel_baseline;
