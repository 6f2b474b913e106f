/* Draws one tile, and in the studio chooses how many samples each of its pixels takes. */
#include "trace/kernel/tile.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/pixel_samples.h"

/* Contrast is measured in the square roots of light, which is about how it looks. */
static const float FAINT_CONTRAST = 0.0045f, CLEAR_CONTRAST = 0.1f, STRONG_CONTRAST = 0.22f;

/* sqrt(high) - sqrt(low) > contrast, without the roots. */
INLINE bool is_uneven(Quad low, Quad high, float contrast) {
    Quad gap = high - low;
    Quad excess = gap * gap - 2 * contrast * contrast * (high + low);
    return (excess[0] > 0) | (excess[1] > 0) | (excess[2] > 0) | (excess[3] > 0);
}

/* Marks the square of pixels that reaches `margin` past the 2 x 2 at (x, y). Rows are bits. */
INLINE void mark_around(uint32_t rows[TILE_SIDE], int x, int y, int margin) {
    uint32_t columns = ((4U << 2 * margin) - 1) << x >> margin;
    for (int row = y > margin ? y - margin : 0; row < y + 2 + margin && row < TILE_SIDE; row++)
        rows[row] |= columns;
}

/* One sample is enough where a pixel's neighbours agree with it. A clear difference may be a wire,
 * which then lies hidden in the next three pixels too. The outline shows most of all. */
static void mark_uneven_places(const Tile *tile, uint32_t marked[TILE_SIDE],
                               uint32_t outline[TILE_SIDE]) {
    const Quad linear_alpha = {0, 0, 0, 1}; /* it shows as it is, not by its root */
    int width = (int)tile->pixels.width, height = (int)tile->pixels.height;
    for (int y = 0; y < height; y++) {
        int below = y + 1 < height ? TILE_SIDE : 0;
        for (int x = 0; x < width; x++) {
            const PixelSum *at = &tile->sums[y * TILE_SIDE + x];
            int right = x + 1 < width;
            Quad a = at->sum, b = at[right].sum, c = at[below].sum, d = at[below + right].sum;
            Quad low = quad_min(quad_min(a, b), quad_min(c, d)) + linear_alpha;
            Quad high = quad_max(quad_max(a, b), quad_max(c, d)) + linear_alpha;
            if (trait_of(at, TRAIT_NEEDS) > 0 || is_uneven(low, high, FAINT_CONTRAST))
                mark_around(marked, x, y, is_uneven(low, high, CLEAR_CONTRAST) ? 2 : 0);
            if (high[3] - low[3] > 0.9f)
                mark_around(outline, x, y, 0);
        }
    }
}

/* By its samples so far. An edge shows less within one face's texture or glass. */
INLINE uint32_t samples_wanted(const PixelSum *sum) {
    if (trait_of(sum, TRAIT_NEEDS) > 0)
        return (uint32_t)trait_of(sum, TRAIT_NEEDS);
    bool busy = trait_of(sum, TRAIT_PLAIN) == 0 &&
                trait_of(sum, TRAIT_FORM) + trait_of(sum, TRAIT_MINUS_FORM) < 1;
    if (is_uneven(sum->low, sum->high, STRONG_CONTRAST))
        return busy ? EDGE_SAMPLES / 2 : EDGE_SAMPLES;
    return !busy && is_uneven(sum->low, sum->high, CLEAR_CONTRAST) ? EDGE_SAMPLES / 2 : 0;
}

INLINE bool is_marked(const uint32_t rows[TILE_SIDE], int32_t place) {
    return rows[place / TILE_SIDE] >> place % TILE_SIDE & 1;
}

/* Each round adds to the samples of the pixels that want more. */
static void sample_adaptively(Tile *tile) {
    static const uint32_t totals[] = {1, 4, EDGE_SAMPLES / 2, EDGE_SAMPLES, FROSTED_SAMPLES};
    FilmTile *pixels = &tile->pixels;
    uint32_t marked[TILE_SIDE] = {0}, outline[TILE_SIDE] = {0};
    tile_add_samples(tile, 0, 1);
    mark_uneven_places(tile, marked, outline);
    for (size_t round = 1; round < COUNT_OF(totals); round++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < pixels->count; i++) {
            int32_t place = pixels->places[kept] = pixels->places[i];
            kept += round == 1 ? is_marked(marked, place)
                               : samples_wanted(&tile->sums[place]) >= totals[round] ||
                                     (is_marked(outline, place) && totals[round] <= EDGE_SAMPLES);
        }
        pixels->count = kept;
        tile_add_samples(tile, totals[round - 1], totals[round]);
    }
    film_tile_list_all(pixels);
}

static bool is_empty(const Render *render, uint32_t x, uint32_t y) {
    Ray corners =
        camera_line(&render->camera, to_floats((lane_numbers() & 1) * TILE_SIDE + (int32_t)x),
                    to_floats((lane_numbers() >> 1 & 1) * TILE_SIDE + (int32_t)y));
    return !render->view->shows_environment && !trace_may_hit(render->world, &corners) &&
           (!render->view->floor.used || occlusion_is_open(&render->occlusion, x, y));
}

void render_tile(Render *render, uint32_t x, uint32_t y, size_t worker) {
    Tile tile;
    tile.integrator = integrator_for(render, worker);
    if (!tile.integrator)
        return;
    film_tile_begin(&render->film, x, y, &tile.pixels);
    if (is_empty(render, x, y)) {
        film_clear(&render->film, &tile.pixels);
        return;
    }
    film_tile_list_all(&tile.pixels);
    if (render->view->adaptive)
        sample_adaptively(&tile);
    else if (render->keeps_highlights)
        tile_add_samples(&tile, 0, render->view->samples);
    if (render->keeps_highlights)
        tile_take_means(&tile);
    else
        tile_sample_plainly(&tile);
    film_develop(&render->film, &tile.pixels, render->keeps_highlights);
}
