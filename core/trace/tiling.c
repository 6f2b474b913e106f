#include "trace/tiling.h"

#include "base/pool.h"

typedef struct {
    Render *render;
    Tiling tiling;
    TileTask *task;
    uint32_t columns, rows; /* of tiles */
} TileLoop;

/* Tasks run down the picture before they run across it, so that two at once never share a row of
 * pixels, whose cache lines their cores would fight over. */
static void run_tiles(void *context, size_t index, size_t worker) {
    const TileLoop *loop = context;
    uint32_t y = loop->tiling.first_row + (uint32_t)(index % loop->rows) * TILE_SIDE;
    uint32_t first = (uint32_t)(index / loop->rows) * loop->tiling.tiles_a_task, tile = first;
    for (; tile < first + loop->tiling.tiles_a_task && tile < loop->columns; tile++)
        loop->task(loop->render, tile * TILE_SIDE, y, worker);
    ThreadState *state = &loop->render->threads[worker];
    loop->render->job->progress.done += tile - first;
    loop->render->job->progress.rays += state->rays_traced;
    state->rays_traced = 0;
}

bool for_each_tile(Render *render, Tiling tiling, TileTask *task) {
    TileLoop loop = {render, tiling, task, parts_of(tiling.width, TILE_SIDE),
                     parts_of(tiling.rows, TILE_SIDE)};
    return job_parallel(render->job,
                        (size_t)parts_of(loop.columns, tiling.tiles_a_task) * loop.rows, run_tiles,
                        &loop);
}
