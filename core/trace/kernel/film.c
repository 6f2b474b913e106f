#include "trace/kernel/film.h"

INLINE uint8_t *top_left(const Film *film, const FilmTile *tile, size_t pixel_size) {
    return film->pixels + (tile->y - film->first_row) * film->stride + tile->x * pixel_size;
}

/* The rows were last read by whichever core compressed them. Asking for them, and for the next
 * tile's, before tracing hides the wait. */
void film_tile_begin(const Film *film, uint32_t x, uint32_t y, FilmTile *tile) {
    const View *view = film->view;
    tile->count = 0;
    tile->x = x;
    tile->y = y;
    tile->width = view->width - x < TILE_SIDE ? view->width - x : TILE_SIDE;
    tile->height = view->height - y < TILE_SIDE ? view->height - y : TILE_SIDE;
    const uint8_t *row = top_left(film, tile, view->transparent ? 4 : 3);
    for (uint32_t i = 0; i < tile->height; i++, row += film->stride) {
        __builtin_prefetch(row, 1);
        __builtin_prefetch(row + 64, 1);
    }
}

void film_tile_list_all(FilmTile *tile) {
    uint32_t count = 0;
    for (int32_t first = 0; first < TILE_AREA; first += LANES) {
        Ints column = morton_x(lane_numbers() + first), row = morton_y(lane_numbers() + first);
        Mask inside = less_int(column, splat_int((int32_t)tile->width)) &
                      less_int(row, splat_int((int32_t)tile->height));
        store(tile->places + count, permute((Lanes)(row * TILE_SIDE + column), set_lanes(inside)));
        count += count_lanes(inside);
    }
    store(tile->places + count, ZERO);
    tile->count = count;
}

INLINE Rgba unpremultiplied(const View *view, Rgba light) {
    if (view->has_backdrop)
        light.rgb = vec_scale(light.rgb, 1 / max(light.alpha, splat(1e-6f)));
    return light;
}

INLINE Rgb with_highlights(const View *view, const FilmTile *tile, uint32_t first, Rgb rgb) {
    rgb = vec_scale(rgb, 1 / max(load(tile->dimming + first), splat(1e-6f)));
    return view->tone_mapped
               ? vec_pick(positive(load(tile->lit + first)), tone_map_neutral(rgb), rgb)
               : rgb;
}

/* An uncovered pixel is laid over the background as a browser would lay the transparent PNG. */
INLINE Ints developed(const View *view, Rgba light) {
    float gamma = (float)view->gamma;
    Rgb rgb = encoded(light.rgb, gamma);
    if (view->has_backdrop && !view->transparent)
        rgb = vec_mix(encoded(rgb_splat(view->background), gamma), rgb, light.alpha);
    return texel_of((Rgba){vec_scale(rgb, splat(255)), saturate(light.alpha) * 255});
}

INLINE void write_listed(const Film *film, const FilmTile *tile, const uint32_t *texels,
                         size_t pixel_size) {
    uint8_t *corner = top_left(film, tile, pixel_size);
    size_t stride = film->stride, count = tile->count;
    for (size_t i = 0; i < count; i++) {
        size_t place = (size_t)tile->places[i];
        memcpy(corner + place / TILE_SIDE * stride + place % TILE_SIDE * pixel_size, &texels[i],
               pixel_size);
    }
}

void film_develop(const Film *film, const FilmTile *tile, bool highlights) {
    uint32_t texels[TILE_AREA];
    for (uint32_t i = 0; i < tile->count; i += LANES) {
        Rgba light = unpremultiplied(film->view, tile->light[i / LANES]);
        if (highlights)
            light.rgb = with_highlights(film->view, tile, i, light.rgb);
        store(texels + i, (Lanes)developed(film->view, light));
    }
    if (film->view->transparent)
        write_listed(film, tile, texels, 4);
    else
        write_listed(film, tile, texels, 3);
}

void film_clear(const Film *film, const FilmTile *tile) {
    const View *view = film->view;
    Rgba nothing = view->has_backdrop ? (Rgba){0} : (Rgba){rgb_splat(view->background), ONE};
    int32_t texel = developed(view, nothing)[0];
    size_t pixel_size = view->transparent ? 4 : 3;
    uint8_t row[4 * TILE_SIDE];
    for (size_t x = 0; x < TILE_SIDE; x++)
        memcpy(row + x * pixel_size, &texel, sizeof texel);
    for (size_t y = 0; y < tile->height; y++)
        memcpy(top_left(film, tile, pixel_size) + y * film->stride, row, tile->width * pixel_size);
}
