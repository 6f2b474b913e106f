#include "sheet/sheet.h"

#include "base/memory.h"
#include "image/srgb.h"

enum { DEFAULT_QUALITY = 90 };

bool sheet_foresee(Job *job, const Options *options) {
    if (options->animate.given && !picture_format_info(options->format)->animates)
        return job_fail(job, FAULT_OPTION, NOWHERE,
                        "a JPEG can't be animated; choose the format png or webp");
    return encoder_foresee(job, options->format);
}

/* A full grid if one is at most four times as wide as high, or else the squarest. */
static uint32_t columns_for(uint32_t cells) {
    uint32_t least = (uint32_t)ceil(sqrt(cells));
    for (uint32_t columns = least; columns * columns <= 4 * cells; columns++)
        if (cells % columns == 0)
            return columns;
    return least;
}

static uint8_t encode(const View *view, float linear) {
    linear = fminf(linear, 1);
    return (uint8_t)lround(255 *
                           (view->gamma ? pow(linear, 1 / view->gamma) : srgb_encode(linear)));
}

static bool check_size(Job *job, const Options *options, double width, double height,
                       uint32_t frames) {
    double side = (double)job->limits.max_side;
    const PictureFormatInfo *format = picture_format_info(options->format);
    if (fmax(width, height) > side)
        return job_fail_limit(job, LIMIT_SIDE, NOWHERE,
                              "a sheet of %.0f x %.0f pixels is past the limit of %.0f a side; ask "
                              "for a smaller size or fewer views",
                              width, height, side);
    if (width * height * frames > side * side)
        return job_fail_limit(job, LIMIT_SIDE, NOWHERE,
                              "%u frames of %.0f x %.0f hold more pixels than the largest picture, "
                              "of %.0f a side; ask for a smaller size or fewer views",
                              frames, width, height, side);
    return fmax(width, height) <= format->max_side ||
           job_fail(job, FAULT_OPTION, NOWHERE,
                    "the format %s holds %u pixels a side, not %.0f x %.0f; ask for a smaller "
                    "size, or for png",
                    format->name, format->max_side, width, height);
}

bool sheet_plan(Job *job, const Options *options, const View *view, uint32_t cells, Sheet *sheet) {
    uint32_t frames = options->animate.given ? cells : 0;
    uint32_t columns = frames ? 1 : options->columns ? options->columns : columns_for(cells);
    columns = columns < cells ? columns : cells;
    uint32_t rows = frames || columns == cells ? 1 : parts_of(cells, columns);
    Color blank = view->transparent ? color_grey(0) : view->background;
    *sheet = (Sheet){cells,
                     columns,
                     view->width,
                     view->height,
                     .blank = {encode(view, blank.r), encode(view, blank.g), encode(view, blank.b)},
                     .encoding = {.width = view->width * columns,
                                  .height = view->height * rows,
                                  .alpha = view->transparent,
                                  .srgb = view->gamma == 0,
                                  .small = options->compression == COMPRESSION_SMALL,
                                  .format = options->format,
                                  .quality = options->quality ? options->quality : DEFAULT_QUALITY,
                                  .frames = frames,
                                  .seconds = options->animate.value}};
    return check_size(job, options, (double)view->width * columns, (double)view->height * rows,
                      frames);
}

/* Takes the bands of one row of cells after another. */
typedef struct {
    const Sheet *sheet;
    Encoder *encoder;
    uint8_t *pixels; /* of the row; NULL for a single column, whose bands pass straight through */
    size_t pixel_size, stride;
    uint32_t column, y; /* where the next band goes */
} Collator;

static uint8_t *place_of(const Collator *collator, size_t column, size_t y) {
    return collator->pixels + y * collator->stride +
           column * collator->sheet->cell_width * collator->pixel_size;
}

static bool add_band(void *context, const uint8_t *pixels, size_t stride, uint32_t rows) {
    Collator *collator = context;
    if (!collator->pixels)
        return collator->encoder->add(collator->encoder, pixels, stride, rows);
    for (size_t y = 0; y < rows; y++)
        memcpy(place_of(collator, collator->column, collator->y++), pixels + y * stride,
               collator->sheet->cell_width * collator->pixel_size);
    return true;
}

static bool end_row(const Collator *collator) {
    const Sheet *sheet = collator->sheet;
    for (size_t y = 0; y < sheet->cell_height; y++)
        for (uint8_t *pixel = place_of(collator, collator->column + 1, y);
             pixel < place_of(collator, sheet->columns, y); pixel += collator->pixel_size)
            memcpy(pixel, sheet->blank, collator->pixel_size);
    return collator->encoder->add(collator->encoder, collator->pixels, collator->stride,
                                  sheet->cell_height);
}

/* A cell adds its own steps to the total, and those after it are expected to take as many. */
static bool paint_cells(Job *job, Collator *collator, CellPainter *paint, void *context) {
    const Sheet *sheet = collator->sheet;
    size_t steps =
        (size_t)parts_of(sheet->cell_width, TILE_SIDE) * parts_of(sheet->cell_height, TILE_SIDE);
    for (uint32_t cell = 0; cell < sheet->cells; cell++) {
        size_t done = job->progress.done, left = sheet->cells - cell - 1;
        job->progress.total = done + left * steps;
        collator->column = cell % sheet->columns;
        collator->y = 0;
        bool ends_row = collator->pixels && (collator->column + 1 == sheet->columns || !left);
        if (!paint(job, context, cell, (BandSink){add_band, collator}) ||
            (ends_row && !end_row(collator)))
            return false;
        steps = job->progress.done - done;
    }
    return true;
}

bool sheet_draw(Job *job, const Sheet *sheet, CellPainter *paint, void *context, Bytes *file) {
    size_t pixel_size = sheet->encoding.alpha ? 4 : 3;
    Collator collator = {sheet, .pixel_size = pixel_size,
                         .stride = pixel_size * sheet->encoding.width};
    if (sheet->columns > 1 &&
        !(collator.pixels = job_alloc(job, sheet->cell_height, collator.stride)))
        return false;
    collator.encoder = encoder_begin(job, sheet->encoding);
    if (!collator.encoder)
        return false;
    bool painted = paint_cells(job, &collator, paint, context);
    job_free(job, collator.pixels);
    return collator.encoder->end(collator.encoder, file) && painted;
}
