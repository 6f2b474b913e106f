#include "trace/occlusion.h"

#include "trace/kernel.h"
#include "trace/tiling.h"

_Static_assert(OCCLUSION_RAYS *OCCLUSION_PATTERNS == BRIGHT_DIRECTIONS, "each ray has its own");

/* How far near things are, as a share of the subject's size. */
static const double NEAR = 0.25;

static const double GOLDEN = 0.6180339887498949;

/* The share of a turn between neighbouring points of the spiral. */
static const double CELL_TURN = 0.146;

static void set_direction(float directions[3][OCCLUSION_RAYS], int ray, Vec3 direction) {
    for (int axis = 0; axis < 3; axis++)
        directions[axis][ray] = (float)direction.at[axis];
}

/* Each ray of a pattern has a cell of a sunflower spiral to itself, and a sixteenth of the bright
 * part. The pattern's number moves it within those: by thirds for its two low ternary digits, and
 * by ninths for the others. Short rays differ in length, so that an occluder fades with distance.
 */
static void fill_pattern(const Render *render, int number, OcclusionPattern *pattern) {
    const Vec3 *rows = render->view->lighting.to_environment;
    Affine to_environment = {.rows = {rows[0], rows[1], rows[2]}};
    double near = NEAR * render->view->floor.size * render->world->scale;
    int digits[] = {number % 3, number / 3 % 3, number / 9 % 3, number / 27};
    for (int ray = 0; ray < OCCLUSION_RAYS; ray++) {
        int a = (digits[0] + ray) % 3, b = (digits[1] + ray / 3) % 3;
        int c = (digits[2] + a + ray / 2) % 3, d = (digits[3] + b + ray / 5) % 3;
        int stratum = ray * OCCLUSION_PATTERNS + (a * 3 + b) * 9 + c * 3 + d;
        double area = (stratum + 0.5) / BRIGHT_DIRECTIONS;
        double turn = ray * GOLDEN + (b * 3 + (a + b) % 3 + (d * 3 + c) / 9.0) / 9 * CELL_TURN;
        double x = sqrt(area) * cos(2 * M_PI * turn), y = sqrt(area) * sin(2 * M_PI * turn);
        double share = fmod(ray * (M_SQRT2 - 1) + ((a + b) % 3 * 3 + a + (c + d * 3) / 9.0) / 9, 1);
        set_direction(pattern->cosine, ray, vec3(x, y, sqrt(1 - area)));
        pattern->t_max[ray] = (float)(near * (0.15 + 0.85 * share));
        Vec3 bright = vec3_from_floats(render->world->environment->bright_directions[stratum].at);
        set_direction(pattern->bright, ray, affine_transposed(&to_environment, bright));
    }
}

/* Larger pictures get more records, but not in proportion: soft shadows have little detail. */
static bool lay_out(Job *job, const View *view, OcclusionCache *cache) {
    cache->spacing = (uint32_t)ceil(sqrt(fmax(view->width, view->height) / 64));
    cache->columns = parts_of(view->width, cache->spacing);
    cache->rows = parts_of(view->height, cache->spacing);
    cache->stride = parts_of(cache->columns, TILE_SIDE) * TILE_SIDE + OCCLUSION_BORDER;
    size_t field_size =
        (cache->rows + 2 * OCCLUSION_BORDER_ROWS) * cache->stride + OCCLUSION_BORDER;
    float *memory = job_calloc(job, RECORD_FIELDS * field_size, sizeof *memory);
    cache->patterns = job_alloc(job, OCCLUSION_PATTERNS, sizeof(OcclusionPattern));
    if (!memory || !cache->patterns)
        return false;
    for (int field = 0; field < RECORD_FIELDS; field++)
        cache->fields[field] = memory + field * field_size;
    return true;
}

static float bright_share_of(const Render *render) {
    const Environment *environment = render->world->environment;
    float bright = color_luminance(environment->irradiance[PART_BRIGHT][0]);
    float dim = color_luminance(environment->irradiance[PART_DIM][0]);
    return render->view->lighting.by_environment && bright > 0 ? bright / (bright + dim) : 0;
}

bool occlusion_measure(Render *render) {
    OcclusionCache *cache = &render->occlusion;
    const Kernel *kernel = render->world->kernel;
    if (!lay_out(render->job, render->view, cache))
        return false;
    cache->bright_share = bright_share_of(render);
    for (int number = 0; number < OCCLUSION_PATTERNS; number++)
        fill_pattern(render, number, &cache->patterns[number]);
    render->job->progress.total +=
        (1 + OCCLUSION_SMOOTHINGS) * tile_count(cache->columns, cache->rows);
    Tiling slow = {cache->columns, 0, cache->rows, 1}, quick = {cache->columns, 0, cache->rows, 16};
    bool going = for_each_tile(render, slow, kernel->occlusion_trace);
    for (; going && cache->smoothings < OCCLUSION_SMOOTHINGS; cache->smoothings++)
        going = for_each_tile(render, quick, kernel->occlusion_smooth);
    return going;
}
