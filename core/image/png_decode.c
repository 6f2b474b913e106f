#include "image/decoder.h"
#include "image/png_feed.h"
#include "image/png_glue.h"

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    Job *job;
    ImageRequest *request;
    png_structp png;
    png_infop info;
    uint8_t *deep_row; /* a row of 16-bit channels */
} Reader;

static void on_error(png_structp png, png_const_charp message) {
    Reader *reader = png_get_error_ptr(png);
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

static void join_deep_row(uint8_t *row, size_t width, const uint32_t *high, const uint32_t *low) {
    for (size_t i = 0; i < 4 * width; i++) {
        row[2 * i] = ((const uint8_t *)high)[i];
        row[2 * i + 1] = ((const uint8_t *)low)[i];
    }
}

/* A later pass of an interlaced file adds to what the row holds. */
static void read_row(Reader *reader, size_t y, int pass) {
    const Image *image = &reader->request->image;
    uint32_t *high = image->texels + y * image->width;
    if (!image->low_bytes) {
        png_read_row(reader->png, (png_bytep)high, NULL);
        return;
    }
    uint32_t *low = image->low_bytes + y * image->width;
    if (pass > 0)
        join_deep_row(reader->deep_row, image->width, high, low);
    png_read_row(reader->png, reader->deep_row, NULL);
    split_deep_row(reader->deep_row, image->width, high, low);
}

static bool is_opaque(const uint32_t *texels, size_t count) {
    uint32_t common = OPAQUE;
    for (size_t i = 0; i < count; i++)
        common &= texels[i];
    return common == OPAQUE;
}

static bool read_rows(Reader *reader, int passes, bool may_have_alpha) {
    Image *image = &reader->request->image;
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < image->height; y++) {
            if (!job_continues(reader->job))
                return false;
            read_row(reader, y, pass);
            if (may_have_alpha && pass == passes - 1 && !image->has_alpha)
                image->has_alpha = !is_opaque(image->texels + y * image->width, image->width);
        }
    }
    return true;
}

static bool read_image(Reader *reader) {
    png_structp png = reader->png;
    png_infop info = reader->info;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but tRNS */
    png_read_info(png, info);

    size_t width = png_get_image_width(png, info), depth = png_get_bit_depth(png, info);
    double most_bits = 8.0 * BEST_DEFLATE_RATIO * (double)reader->request->file.size;
    double most_pixels = most_bits / (double)(depth * png_get_channels(png, info));
    bool may_have_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) ||
                          png_get_valid(png, info, PNG_INFO_tRNS);
    if (!image_allocate(reader->job, reader->request, width, png_get_image_height(png, info),
                        most_pixels, depth == 16))
        return false;
    if (depth == 16 && !(reader->deep_row = job_calloc(reader->job, width, 8)))
        return false;
    ask_for_rgba(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    return read_rows(reader, passes, may_have_alpha);
}

static bool try_reading(Reader *reader) {
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    return read_image(reader);
}

bool png_decode(Job *job, ImageRequest *request) {
    Reader reader = {.job = job, .request = request};
    reader.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, on_error,
                                          glue_ignore_warning, job, glue_allocate, glue_free);
    reader.info = png_create_info_struct(reader.png);
    PngFeed *feed = reader.info ? png_feed_begin(job, reader.png, request->file) : NULL;
    bool decoded = feed && try_reading(&reader);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    job_free(job, reader.deep_row);
    job_free(job, feed);
    return decoded;
}
