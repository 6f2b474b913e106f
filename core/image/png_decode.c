#include "image/png_feed.h"
#include "image/png_glue.h"
#include "image/png_unfilter.h"
#include "image/row_sink.h"

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    Job *job;
    ImageRequest *request;
    png_structp png;
    png_infop info;
    uint8_t *raw; /* a filtered or 16-bit row, or all the rows of an interlaced file */
    RowSink sink;
} PngReader;

static void on_error(png_structp png, png_const_charp message) {
    PngReader *reader = png_get_error_ptr(png);
    image_refuse(reader->request, FAULT_CONTENT, 0, "the PNG is damaged: %s", message);
    png_longjmp(png, 1);
}

/* Has libpng turn every colour type into RGBA, 8 or 16 bits a channel. */
static void ask_for_rgba(png_structp png) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_filler(png, 0xffff, PNG_FILLER_AFTER);
}

static void split_deep_row(const uint8_t *row, size_t width, uint32_t *high, uint32_t *low) {
    for (size_t i = 0; i < 4 * width; i++) {
        ((uint8_t *)high)[i] = row[2 * i];
        ((uint8_t *)low)[i] = row[2 * i + 1];
    }
}

/* Each pass of an interlaced file adds to all the rows, so they are held until the last. */
static bool read_rows(PngReader *reader, int passes, bool deep) {
    RowSink *sink = &reader->sink;
    size_t row_bytes = png_get_rowbytes(reader->png, reader->info);
    size_t stride = passes > 1 ? row_bytes : 0;
    if ((deep || stride) &&
        !(reader->raw = job_alloc(reader->job, stride ? sink->height : 1, row_bytes)))
        return false;
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < sink->height; y++) {
            uint8_t *row = reader->raw ? reader->raw + y * stride : (uint8_t *)sink->row;
            png_read_row(reader->png, row, NULL);
            if (pass < passes - 1)
                continue;
            if (deep)
                split_deep_row(row, sink->width, sink->row, sink->low_row);
            else if (stride)
                memcpy(sink->row, row, row_bytes);
            if (!row_sink_advance(sink))
                return false;
        }
    }
    return true;
}

static bool is_plain_color(png_structp png, png_infop info) {
    return png_get_bit_depth(png, info) == 8 && png_get_channels(png, info) >= 3 &&
           png_get_interlace_type(png, info) == PNG_INTERLACE_NONE &&
           !png_get_valid(png, info, PNG_INFO_tRNS);
}

static bool read_plain_rows(PngReader *reader) {
    RowSink *sink = &reader->sink;
    size_t channels = png_get_channels(reader->png, reader->info),
           size = 1 + channels * sink->width;
    if (!(reader->raw = job_calloc(reader->job, size + 1, 1)))
        return false;
    const uint32_t *above = memset(sink->row, 0, sink->width * sizeof *sink->row);
    for (size_t y = 0; y < sink->height; y++) {
        png_feed_read_rows(reader->png, reader->raw, size);
        if (!png_unfilter(reader->raw, sink->width, channels, above, sink->row))
            png_error(reader->png, "a row has an unknown filter");
        above = sink->row;
        if (!row_sink_advance(sink))
            return false;
    }
    return true;
}

static bool read_image(PngReader *reader) {
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but tRNS */
    png_read_info(png, info);

    size_t width = png_get_image_width(png, info), depth = png_get_bit_depth(png, info);
    double most_bits = 8.0 * BEST_DEFLATE_RATIO * (double)reader->request->file.size;
    double most_pixels = most_bits / (double)(depth * png_get_channels(png, info));
    if (!image_accept_size(reader->job, reader->request, width, png_get_image_height(png, info),
                           most_pixels) ||
        !row_sink_begin(&reader->sink, reader->job, reader->request, depth == 16))
        return false;
    if (is_plain_color(png, info))
        return read_plain_rows(reader);
    ask_for_rgba(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return read_rows(reader, passes, depth == 16);
}

static bool try_reading(PngReader *reader) {
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    return read_image(reader);
}

bool png_decode(Job *job, ImageRequest *request) {
    PngReader reader = {.job = job, .request = request};
    reader.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, on_error,
                                          glue_ignore_warning, job, glue_allocate, glue_free);
    reader.info = png_create_info_struct(reader.png);
    PngFeed *feed = reader.info ? png_feed_begin(job, reader.png, request->file) : NULL;
    bool decoded = feed && try_reading(&reader);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    job_free(job, reader.raw);
    job_free(job, feed);
    row_sink_end(&reader.sink);
    return decoded;
}
