#include "trace/photo_tile.h"

enum { LEAST_SAMPLES = 16, MOST_DENOISED_SAMPLES = 256, MOST_RAW_SAMPLES = 1024 };

/* The picture's squared error is least if each pixel's samples are in proportion to the standard
 * deviation of one. These are the factors, for a deviation as a share of white on the screen. */
static const float DENOISED_EFFORT = 320, RAW_EFFORT = 3000;

/* Added to the modulation, so that black has a quotient too. */
static const float LEAST_MODULATION = 0.02f;

uint32_t photo_most_samples(const PhotoPlan *plan) {
    return plan->samples    ? plan->samples
           : plan->denoised ? MOST_DENOISED_SAMPLES
                            : MOST_RAW_SAMPLES;
}

void photo_tile_begin(const View *view, uint32_t x, uint32_t y, PhotoTile *tile) {
    memset(tile, 0, sizeof *tile);
    tile->x = x;
    tile->y = y;
    tile->width = view->width - x < TILE_SIDE ? view->width - x : TILE_SIDE;
    tile->height = view->height - y < TILE_SIDE ? view->height - y : TILE_SIDE;
    for (uint32_t n = 0; n < TILE_AREA; n++) {
        uint32_t column = morton_coordinate(n), row = morton_coordinate(n >> 1);
        if (column < tile->width && row < tile->height)
            tile->listed[tile->count++] = (uint8_t)(row * TILE_SIDE + column);
    }
}

/* Sobol's points are spread best in runs that start at a multiple of their length. */
uint32_t photo_tile_batch(const Photo *photo, const PhotoTile *tile) {
    uint32_t batch = PATHS_A_TASK / TILE_AREA, left = photo->most_samples - tile->samples;
    while (2 * batch * tile->count <= PATHS_A_TASK && 4 * batch <= tile->samples &&
           tile->samples % (2 * batch) == 0)
        batch *= 2;
    return batch < left ? batch : left;
}

/* Of a pixel's mean, from the sum of its samples squared, and that of its groups' squares. */
static float variance_of(const PixelSums *pixel, float squared_sum, float squares) {
    float count = (float)pixel->count, groups = count / SAMPLE_GROUP;
    if (pixel->count < 2 * SAMPLE_GROUP)
        return squared_sum / (count * count * count);
    float excess = squares - squared_sum / groups;
    return excess > 0 ? excess * groups / ((groups - 1) * count * count) : 0;
}

static float noisy_variance(const PixelSums *pixel, int channel) {
    float sum = pixel->of[AOV_NOISY + channel];
    return variance_of(pixel, sum * sum, pixel->squares[channel]);
}

/* A level shows about as its square root does, and hardly changes above 1. */
static float shown_variance(const PixelSums *pixel, float exposure) {
    float variance = 0, level = 0;
    for (int channel = 0; channel < 3; channel++) {
        variance += noisy_variance(pixel, channel) / 3;
        level += (pixel->of[AOV_NOISY + channel] + pixel->of[AOV_CLEAN + channel]) / 3;
    }
    level *= exposure / (float)pixel->count;
    return variance * exposure * exposure / (4 * (level + 0.01f) * (1 + level * level)) +
           noisy_variance(pixel, 3) / 8;
}

/* One pixel's samples can all miss what its neighbours' found. */
static float variance_around(const PhotoTile *tile, const float *variances, uint32_t place) {
    uint32_t column = place % TILE_SIDE, row = place / TILE_SIDE, count = 0;
    float sum = 0;
    for (uint32_t y = row - (row > 0); y <= row + 1 && y < tile->height; y++)
        for (uint32_t x = column - (column > 0); x <= column + 1 && x < tile->width; x++, count++)
            sum += variances[y * TILE_SIDE + x];
    return sum / (float)count;
}

/* Only at powers of two, and halfway between them. */
static bool is_time_to_review(uint32_t samples) {
    uint32_t odd = samples >> __builtin_ctz(samples);
    return samples >= LEAST_SAMPLES && odd <= 3;
}

void photo_tile_review(const Photo *photo, PhotoTile *tile) {
    const View *view = photo->render->view;
    if (tile->samples == photo->most_samples)
        tile->count = 0;
    if (!tile->count || view->photo.samples || !is_time_to_review(tile->samples))
        return;
    float variances[TILE_AREA]; /* of one sample */
    for (uint32_t i = 0; i < TILE_AREA; i++) {
        const PixelSums *pixel = &tile->pixels[i];
        variances[i] =
            pixel->count ? shown_variance(pixel, view->exposure) * (float)pixel->count : 0;
    }
    float met = (float)tile->samples / (view->photo.denoised ? DENOISED_EFFORT : RAW_EFFORT);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tile->count; i++)
        if (variance_around(tile, variances, tile->listed[i]) > met * met)
            tile->listed[kept++] = tile->listed[i];
    tile->count = kept;
}

static void resolve_pixel(const PixelSums *pixel, bool on_floor, float planes[PLANE_FILTERED]) {
    float share = 1 / (float)pixel->count, guides_squared = 0;
    float undimmed = pixel->of[AOV_DIMMING] > 0 ? share / pixel->of[AOV_DIMMING] : share;
    for (int i = 0; i < 4; i++) {
        float modulation = pixel->of[AOV_MODULATION + i] * share + LEAST_MODULATION;
        bool none = pixel->of[AOV_MODULATION + i] == 0 && pixel->of[AOV_NOISY + i] == 0;
        planes[PLANE_MODULATION + i] = none ? 0 : modulation;
        planes[PLANE_CLEAN + i] = pixel->of[AOV_CLEAN + i] * (i < 3 ? undimmed : share);
        planes[PLANE_SIGNAL + i] = pixel->of[AOV_NOISY + i] * share / modulation;
        planes[PLANE_SIGNAL + SIGNAL_VARIANCE + i / 3] +=
            noisy_variance(pixel, i) / (modulation * modulation);
    }
    for (int i = 0; i < GUIDES; i++) {
        planes[PLANE_GUIDES + i] = pixel->of[AOV_GUIDES + i] * share;
        guides_squared += pixel->of[AOV_GUIDES + i] * pixel->of[AOV_GUIDES + i];
    }
    /* Samples that agree may all have missed a faint shadow. */
    if (on_floor && planes[PLANE_MODULATION + 3] > 0.5f)
        planes[PLANE_SIGNAL + SIGNAL_VARIANCE + 1] += share * share / 4;
    if (pixel->count >= 2 * SAMPLE_GROUP)
        planes[PLANE_GUIDE_VARIANCE] = variance_of(pixel, guides_squared, pixel->guide_squares);
    planes[PLANE_LIT] = pixel->of[AOV_LIT];
}

static bool may_show_floor(const View *view, uint32_t x, uint32_t y) {
    return view->floor.used && x >= FLOOR_MARGIN && x + FLOOR_MARGIN < view->width &&
           y >= FLOOR_MARGIN && y + FLOOR_MARGIN < view->height;
}

void photo_tile_resolve(const Photo *photo, const PhotoTile *tile) {
    for (uint32_t row = 0; row < tile->height; row++) {
        float *first = window_row(&photo->window, tile->y + row) + tile->x;
        for (uint32_t column = 0; column < tile->width; column++) {
            float planes[PLANE_FILTERED] = {0};
            resolve_pixel(&tile->pixels[row * TILE_SIDE + column],
                          may_show_floor(photo->render->view, tile->x + column, tile->y + row),
                          planes);
            for (size_t plane = 0; plane < PLANE_FILTERED; plane++)
                first[plane * photo->window.stride + column] = planes[plane];
        }
    }
}
