#include "images.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum { WIDTH = 13, HEIGHT = 9, TEXELS = WIDTH * HEIGHT, IHDR_AT = 12 };

typedef struct {
    int type, depth;
    bool interlaced, keyed; /* a tRNS chunk makes the first texel's colour transparent */
    size_t channels;
    uint16_t samples[TEXELS][4];
    png_color palette[256];
} Sample;

static Sample random_sample(uint64_t *seed, int type, int depth, bool interlaced, bool keyed) {
    Sample sample = {.type = type, .depth = depth, .interlaced = interlaced, .keyed = keyed};
    bool rgb = type == PNG_COLOR_TYPE_RGB || type == PNG_COLOR_TYPE_RGBA;
    sample.channels = (rgb ? 3 : 1) + !!(type & PNG_COLOR_MASK_ALPHA);
    for (size_t i = sample.channels; i < TEXELS * sample.channels; i++)
        sample.samples[i / sample.channels][i % sample.channels] =
            random_next(seed) >> (32 - depth);
    for (size_t i = 0; i < COUNT_OF(sample.palette); i++)
        sample.palette[i] = (png_color){random_next(seed), random_next(seed), random_next(seed)};
    return sample;
}

static Bytes encoded(Job *job, const Sample *sample) {
    uint8_t raster[HEIGHT][WIDTH * 8], *rows[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++) {
        uint8_t *out = rows[y] = raster[y];
        for (size_t i = 0; i < WIDTH * sample->channels; i++) {
            uint16_t value =
                sample->samples[y * WIDTH + i / sample->channels][i % sample->channels];
            if (sample->depth == 16)
                *out++ = value >> 8;
            *out++ = value & 255;
        }
    }
    char *data = job_alloc(job, 4096, 1);
    FILE *file = fmemopen(data, 4096, "w");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, sample->depth, sample->type, sample->interlaced, 0, 0);
    png_set_gAMA(png, info, 1); /* which must change nothing */
    if (sample->type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, sample->palette, 1 << sample->depth);
    if (sample->keyed)
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    Bytes bytes = {data, (size_t)ftell(file)};
    fclose(file);
    return bytes;
}

static uint32_t expected_channel(const Sample *sample, size_t texel, int channel) {
    const uint16_t *values = sample->samples[texel];
    uint32_t step = 65535 / ((1U << sample->depth) - 1);
    if (channel == 3 && sample->type & PNG_COLOR_MASK_ALPHA)
        return values[sample->channels - 1] * step;
    if (channel == 3)
        return sample->keyed && !(values[0] | values[1] | values[2]) ? 0 : 65535;
    if (sample->type == PNG_COLOR_TYPE_PALETTE)
        return ((const uint8_t *)&sample->palette[values[0]])[channel] * 257;
    return values[sample->channels < 3 ? 0 : channel] * step;
}

static void every_colour_type_and_depth_decodes_exactly(void **state) {
    static const struct {
        int type, least_depth, most_depth;
    } TYPES[] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                 {PNG_COLOR_TYPE_PALETTE, 1, 8},
                 {PNG_COLOR_TYPE_RGB, 8, 16},
                 {PNG_COLOR_TYPE_GA, 8, 16},
                 {PNG_COLOR_TYPE_RGBA, 8, 16}};
    uint64_t seed = 2;
    for (size_t i = 0; i < 4 * COUNT_OF(TYPES); i++) {
        int type = TYPES[i / 4].type;
        bool alpha = type & PNG_COLOR_MASK_ALPHA, keyed = i & 2 && !alpha;
        for (int depth = TYPES[i / 4].least_depth; depth <= TYPES[i / 4].most_depth; depth *= 2) {
            Sample sample = random_sample(&seed, type, depth, i & 1, keyed);
            Image image = decoded(*state, encoded(*state, &sample));
            assert_true(image.width == WIDTH && image.height == HEIGHT);
            assert_int_equal(image.has_alpha, alpha || keyed);
            for (int at = 0; at < 4 * TEXELS; at++)
                assert_int_equal(channel_at(&image, at / 4, at % 4),
                                 expected_channel(&sample, at / 4, at % 4));
        }
    }
}

static void an_opaque_alpha_channel_counts_as_none(void **state) {
    Sample sample = random_sample(&(uint64_t){3}, PNG_COLOR_TYPE_RGBA, 8, true, false);
    for (size_t i = 0; i < TEXELS; i++)
        sample.samples[i][3] = 255;
    assert_false(decoded(*state, encoded(*state, &sample)).has_alpha);
    sample.samples[TEXELS - 1][3] = 254;
    assert_true(decoded(*state, encoded(*state, &sample)).has_alpha);
}

/* Large enough for rows to straddle the blocks that are inflated. */
static void each_filter_is_undone(void **state) {
    enum { SIDE = 160, ROOM = 1 << 18 };
    static uint8_t raster[SIDE][SIDE * 4];
    static char data[ROOM];
    uint64_t seed = 4;
    for (size_t trial = 0; trial < 10; trial++) {
        size_t channels = 3 + trial % 2;
        FILE *file = fmemopen(data, ROOM, "w");
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
        png_infop info = png_create_info_struct(png);
        png_init_io(png, file);
        png_set_IHDR(png, info, SIDE, SIDE, 8,
                     channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, 0, 0, 0);
        png_set_filter(png, 0, PNG_FILTER_NONE << trial / 2);
        png_write_info(png, info);
        for (size_t y = 0; y < SIDE; y++) {
            for (size_t i = 0; i < SIDE * channels; i++)
                raster[y][i] = (uint8_t)(random_next(&seed) >> (y < SIDE / 2 ? 24 : 29));
            png_write_row(png, raster[y]);
        }
        png_write_end(png, info);
        png_destroy_write_struct(&png, &info);
        Bytes bytes = {data, (size_t)ftell(file)};
        fclose(file);
        Image image = decoded(*state, bytes);
        for (size_t y = 0; y < SIDE; y++)
            for (size_t x = 0; x < SIDE; x++)
                assert_memory_equal(&image.texels[y * SIDE + x], &raster[y][x * channels],
                                    channels);
    }
}

/* Its rows fill the blocks that libpng is fed exactly, which is the awkward case. */
static void image_data_may_be_packed_and_chunked_in_any_way(void **state) {
    enum { COLUMNS = 254, ROWS = 2 * 257, ROOM = 1 << 20 };
    static uint8_t raster[ROWS][COLUMNS];
    uint64_t seed = 9;
    for (int turn = 0; turn < 20; turn++) {
        char *data = job_alloc(*state, ROOM, 1);
        FILE *file = fmemopen(data, ROOM, "w");
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
        png_infop info = png_create_info_struct(png);
        png_init_io(png, file);
        png_set_compression_level(png, turn % 10);
        png_set_compression_buffer_size(png, 6 + random_next(&seed) % (1U << turn));
        png_set_IHDR(png, info, COLUMNS, ROWS - turn % 2, 8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
        png_write_info(png, info);
        for (int y = 0; y < ROWS - turn % 2; y++) {
            for (size_t x = 0; x < COLUMNS; x++)
                raster[y][x] = random_next(&seed) % 9 ? x / 16 : random_next(&seed);
            png_write_row(png, raster[y]);
        }
        png_destroy_write_struct(&png, &info);
        Bytes bytes = {data, (size_t)ftell(file)};
        fclose(file);
        Image image = decoded(*state, bytes);
        for (size_t i = 0; i < (size_t)COLUMNS * image.height; i++)
            assert_int_equal(image.texels[i] & 255, raster[i / COLUMNS][i % COLUMNS]);
    }
}

static void a_reduced_image_is_never_held_whole(void **state) {
    enum { SIDE = 1024 };
    Job *job = *state;
    png_image header = {.version = PNG_IMAGE_VERSION, .width = SIDE, .height = SIDE};
    png_alloc_size_t size = 1 << 16;
    char *data = job_alloc(job, size, 1), *levels = job_alloc(job, SIDE, SIDE);
    for (size_t y = 0; y < SIDE; y++)
        memset(levels + y * SIDE, (int)(y / 8), SIDE);
    assert_true(png_image_write_to_memory(&header, data, &size, 0, levels, 0, NULL));
    job->budget->limit = job->bytes_held + SIDE * SIDE / 2;
    Image image = reduced(job, (Bytes){data, size}, SIDE / 8, true);
    for (size_t i = 0; i < SIDE / 8 * SIDE / 8; i++)
        assert_int_equal(image.texels[i], 0xff000000 | i / (SIDE / 8) * 0x010101);
}

static void claim_side(Bytes file, uint32_t side) {
    uint8_t *chunk = (uint8_t *)file.data + IHDR_AT;
    png_save_uint_32(chunk + 4, side);
    png_save_uint_32(chunk + 8, side);
    png_save_uint_32(chunk + 17, crc32(0, chunk, 17));
}

static void false_headers_are_refused_before_memory_is_taken(void **state) {
    Job *job = *state;
    Sample sample = random_sample(&(uint64_t){4}, PNG_COLOR_TYPE_RGB, 8, false, false);
    Bytes file = encoded(job, &sample);
    job->budget->limit = 1 << 20;
    claim_side(file, 16000);
    assert_flaw(job, file, FAULT_CONTENT, 0, "can't hold 16000x16000");
    claim_side(file, 2000000);
    assert_false(image_decode(job, "map", file, &(Image){0}, &(Problem){0}));
    assert_limit(job, LIMIT_TEXTURE_SIDE, 0);
}

static void damage_is_a_flaw(void **state) {
    Sample sample = random_sample(&(uint64_t){5}, PNG_COLOR_TYPE_GA, 16, true, false);
    Bytes file = encoded(*state, &sample);
    assert_survives_mishaps(*state, file, 12); /* IEND */
    ((char *)file.data)[file.size - 100] ^= 1;
    assert_flaw(*state, file, FAULT_CONTENT, 0, "the PNG is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(every_colour_type_and_depth_decodes_exactly),
        JOB_TEST(an_opaque_alpha_channel_counts_as_none),
        JOB_TEST(each_filter_is_undone),
        JOB_TEST(image_data_may_be_packed_and_chunked_in_any_way),
        JOB_TEST(a_reduced_image_is_never_held_whole),
        JOB_TEST(false_headers_are_refused_before_memory_is_taken),
        JOB_TEST(damage_is_a_flaw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
