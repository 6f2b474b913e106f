#include "trace/frame.h"

#include "image/png_writer.h"
#include "trace/kernel.h"
#include "trace/patterns.h"

enum { PIXELS_A_BAND = 1 << 20 };

/* How far occluders count, as a share of the subject's size. */
static const double OCCLUSION_REACH = 0.25;

/* How much the key light changes over that size. */
static const double KEY_FALL_OFF = 0.6;

static uint32_t parts_of(uint32_t whole, uint32_t part) {
    return (whole + part - 1) / part;
}

static Lens lens_for(const World *world, const Shot *shot) {
    const View *view = &shot->view;
    double pixel = 2 * view->half_height / shot->height;
    double travelled = vec3_length(vec3_sub(world->origin, view->eye));
    return (Lens){.forward = float3(view->forward),
                  .right = float3(view->right),
                  .down = float3(vec3_scale(view->up, -1)),
                  .pixel_size =
                      (float)(pixel * world->scale * (view->orthographic ? 1 : travelled)),
                  .pixel_growth = view->orthographic ? 0 : (float)pixel};
}

static Lamp lamp_for(const World *world, const Light *light) {
    /* A light so far off that floats can't square its distance is a sun. */
    Vec3 place = light->kind == LIGHT_POINT ? world_point(world, light->place) : light->place;
    bool near = light->kind == LIGHT_POINT && vec3_length(place) < 1e12;
    LightKind kind = light->kind == LIGHT_POINT && !near ? LIGHT_SUN : light->kind;
    return (Lamp){kind, float3(near ? place : vec3_unit(place)), light->diffuse, light->specular};
}

typedef struct {
    Frame *frame;
    void (*work)(Frame *frame, uint32_t x, uint32_t y, size_t worker);
    uint32_t columns, first_row;
    uint32_t tiles_a_task, tile_rows;
} Tiling;

/* Tasks run down the picture before they run across it, so that two at once never share a row of
 * pixels, whose cache lines their cores would fight over. */
static void run_tiles(void *context, size_t index, size_t worker) {
    const Tiling *tiling = context;
    uint32_t y = tiling->first_row + (uint32_t)(index % tiling->tile_rows) * TILE_SIDE;
    uint32_t first = (uint32_t)(index / tiling->tile_rows) * tiling->tiles_a_task, tile = first;
    for (; tile < first + tiling->tiles_a_task && tile < tiling->columns; tile++)
        tiling->work(tiling->frame, tile * TILE_SIDE, y, worker);
    Workbench *bench = &tiling->frame->benches[worker];
    tiling->frame->job->progress.done += tile - first;
    tiling->frame->job->progress.rays += bench->rays_traced;
    bench->rays_traced = 0;
}

static bool for_each_tile(Tiling tiling, uint32_t rows) {
    tiling.tile_rows = parts_of(rows, TILE_SIDE);
    size_t tasks = (size_t)parts_of(tiling.columns, tiling.tiles_a_task) * tiling.tile_rows;
    return job_parallel(tiling.frame->job, tasks, run_tiles, &tiling);
}

/* Larger pictures get more probes, but not in proportion: soft shadows have little detail. */
static bool lay_out_probes(Frame *frame) {
    const Shot *shot = frame->shot;
    Probes *probes = &frame->probes;
    probes->spacing = (uint32_t)ceil(sqrt(fmax(shot->width, shot->height) / 128));
    probes->columns = parts_of(shot->width, probes->spacing);
    probes->rows = parts_of(shot->height, probes->spacing);
    probes->stride = parts_of(probes->columns, TILE_SIDE) * TILE_SIDE + PROBE_BORDER;
    size_t field_size = (probes->rows + 2 * PROBE_BORDER_ROWS) * probes->stride + PROBE_BORDER;
    float *memory = job_calloc(frame->job, PROBE_FIELDS * field_size, sizeof *memory);
    probes->patterns = job_alloc(frame->job, PROBE_PATTERNS, sizeof(ProbePattern));
    if (!memory || !probes->patterns)
        return false;
    for (int field = 0; field < PROBE_FIELDS; field++)
        probes->fields[field] = memory + field * field_size;
    return true;
}

static bool measure_soft_shadows(Frame *frame, const Kernel *kernel) {
    const Studio *studio = &frame->shot->studio;
    const World *world = frame->world;
    Probes *probes = &frame->probes;
    if (!lay_out_probes(frame))
        return false;
    probes->up = float3(studio->up);
    probes->floor = (float)((studio->floor - vec3_dot(world->origin, studio->up)) * world->scale);
    double size = studio->size * world->scale;
    Vec3 key = studio->lit ? vec3_unit(studio->lights[0].place) : studio->up;
    Vec3 gradient = vec3_scale(key, KEY_FALL_OFF / size);
    probes->key_gradient = float3(gradient);
    probes->key_at_origin = (float)(1 - vec3_dot(gradient, world_point(world, studio->center)));
    probe_patterns_fill(probes->patterns, key, size * OCCLUSION_REACH);
    uint32_t columns = parts_of(probes->columns, TILE_SIDE);
    frame->job->progress.total += 3 * columns * parts_of(probes->rows, TILE_SIDE);
    return for_each_tile((Tiling){frame, kernel->measure_probes, columns, .tiles_a_task = 1},
                         probes->rows) &&
           for_each_tile((Tiling){frame, kernel->smooth_probes, columns, .tiles_a_task = 16},
                         probes->rows) &&
           for_each_tile((Tiling){frame, kernel->polish_probes, columns, .tiles_a_task = 16},
                         probes->rows);
}

static bool draw_bands(Frame *frame, const Kernel *kernel, PngWriter *writer) {
    const Shot *shot = frame->shot;
    uint32_t band_rows = parts_of(PIXELS_A_BAND / shot->width + 1, TILE_SIDE) * TILE_SIDE;
    frame->stride = (size_t)shot->width * (shot->transparent ? 4 : 3);
    frame->pixels =
        job_alloc(frame->job, band_rows < shot->height ? band_rows : shot->height, frame->stride);
    if (!frame->pixels)
        return false;
    Tiling tiling = {frame, kernel->render_tile, parts_of(shot->width, TILE_SIDE),
                     .tiles_a_task = parts_of(16, shot->samples)};
    for (; tiling.first_row < shot->height; tiling.first_row += band_rows) {
        uint32_t rows_left = shot->height - tiling.first_row;
        uint32_t rows = rows_left < band_rows ? rows_left : band_rows;
        frame->first_row = tiling.first_row;
        if (!for_each_tile(tiling, rows) ||
            !png_writer_add(writer, frame->pixels, frame->stride, rows))
            return false;
    }
    job_free(frame->job, frame->pixels);
    return true;
}

bool frame_render(Job *job, const Kernel *kernel, const World *world, const Shot *shot, bool small,
                  Bytes *png) {
    Frame frame = {.job = job,
                   .world = world,
                   .shot = shot,
                   .lens = lens_for(world, shot),
                   .lamps = job_alloc(job, shot->light_count, sizeof(Lamp)),
                   .benches = job_calloc(job, job_workers(job), sizeof(Workbench))};
    if (!frame.lamps || !frame.benches)
        return false;
    for (size_t i = 0; i < shot->light_count; i++)
        frame.lamps[i] = lamp_for(world, &shot->lights[i]);
    sample_pattern_fill(&frame.samples, shot->samples);
    sample_pattern_fill(&frame.edge_samples, shot->edge_samples);
    job->progress.total =
        (size_t)parts_of(shot->width, TILE_SIDE) * parts_of(shot->height, TILE_SIDE);
    if (shot->has_studio && !measure_soft_shadows(&frame, kernel))
        return false;
    PngWriter *writer = png_writer_begin(
        job, (PngFormat){shot->width, shot->height, shot->transparent, shot->gamma == 0, small});
    return writer && draw_bands(&frame, kernel, writer) && png_writer_end(writer, png);
}
