#include "trace/film.h"

enum { PIXELS_A_BAND = 1 << 20 };

static uint32_t rows_from(const View *view, uint32_t first) {
    uint32_t most = parts_of(PIXELS_A_BAND / view->width + 1, TILE_SIDE) * TILE_SIDE;
    return view->height - first < most ? view->height - first : most;
}

bool film_begin(Job *job, const View *view, Film *film) {
    *film = (Film){.view = view,
                   .stride = (size_t)view->width * (view->transparent ? 4 : 3),
                   .rows = rows_from(view, 0)};
    film->pixels = job_alloc(job, film->rows, film->stride);
    return film->pixels != NULL;
}

bool film_advance(Job *job, Film *film, BandSink sink) {
    if (!sink.add(sink.context, film->pixels, film->stride, film->rows))
        return false;
    film->first_row += film->rows;
    film->rows = rows_from(film->view, film->first_row);
    if (film->rows == 0)
        job_free(job, film->pixels);
    return true;
}
