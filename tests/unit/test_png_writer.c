#include "unit.h"

#include <malloc.h>
#include <png.h>
#include <stdlib.h>

#include "image/encoder.h"

typedef enum { FLAT, GRADIENT, NOISE, FLAT_THEN_NOISE, PATTERN_COUNT } Pattern;

typedef struct {
    Encoding format;
    size_t row_size, stride;
    uint32_t band_rows;
    uint8_t *pixels;
} Canvas;

static Canvas painted(Encoding format, Pattern pattern, uint64_t *seed) {
    Canvas canvas = {.format = format, .row_size = (format.alpha ? 4 : 3) * (size_t)format.width};
    canvas.stride = canvas.row_size + random_next(seed) % 9;
    canvas.band_rows = 1 + random_next(seed) % (2 * format.height);
    canvas.pixels = malloc(canvas.stride * format.height);
    for (size_t i = 0; i < canvas.stride * format.height; i++) {
        size_t x = i % canvas.stride, y = i / canvas.stride;
        bool noisy = pattern == NOISE || (pattern == FLAT_THEN_NOISE && y + 3 > format.height);
        canvas.pixels[i] = noisy                 ? random_next(seed)
                           : pattern == GRADIENT ? (x * x + y * y) >> 10
                                                 : 0;
    }
    return canvas;
}

static bool write_canvas(Job *job, const Canvas *canvas, Bytes *png) {
    Encoder *writer = png_writer_begin(job, canvas->format);
    bool going = writer;
    for (uint32_t y = 0; going && y < canvas->format.height; y += canvas->band_rows) {
        uint32_t left = canvas->format.height - y;
        going = writer->add(writer, canvas->pixels + y * canvas->stride, canvas->stride,
                            left < canvas->band_rows ? left : canvas->band_rows);
    }
    return going && writer->end(writer, png);
}

/* libpng checks the CRCs and the zlib checksum on the way. */
static void assert_holds(Bytes png, const Canvas *canvas) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, png.data, png.size));
    assert_int_equal(image.format, canvas->format.alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB);
    assert_true(image.width == canvas->format.width && image.height == canvas->format.height);
    uint8_t *pixels = test_malloc(canvas->row_size * image.height);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_int_equal(image.warning_or_error, 0);
    for (size_t y = 0; y < image.height; y++)
        assert_memory_equal(pixels + y * canvas->row_size, canvas->pixels + y * canvas->stride,
                            canvas->row_size);
    test_free(pixels);
}

static void random_pictures_come_back_alike_with_any_workers(void **state) {
    static const uint32_t SIZES[][2] = {{1, 1}, {5, 3}, {1, 900}, {40000, 3}, {333, 260}};
    Job *job = *state;
    Pool *pool = job->pool;
    uint64_t seed = 6;
    for (size_t i = 0; i < COUNT_OF(SIZES) * 4 * PATTERN_COUNT; i++) {
        const uint32_t *size = SIZES[i / 4 / PATTERN_COUNT];
        Encoding format = {size[0], size[1], .alpha = i & 1, .small = i & 2, .srgb = i % 3};
        Canvas canvas = painted(format, i / 4 % PATTERN_COUNT, &seed);
        Bytes shared = {"", 0}, alone = shared;
        assert_true(write_canvas(job, &canvas, &shared));
        job->pool = NULL;
        assert_true(write_canvas(job, &canvas, &alone));
        job->pool = pool;
        assert_holds(shared, &canvas);
        assert_int_equal(shared.size, alone.size);
        assert_memory_equal(shared.data, alone.data, shared.size);
        assert_int_equal(memmem(shared.data, 48, "sRGB", 4) != NULL, format.srgb);
        assert_true(picture_is_ours(shared));
        assert_false(picture_is_ours((Bytes){shared.data, 40}));
        free(canvas.pixels);
        job_restart(job);
    }
}

/* Leaves this number all over the memory that the next large allocations will get. */
static void soil_heap(uint16_t number) {
    enum { COUNT = 1 << 20 };
    mallopt(M_MMAP_THRESHOLD, 8 * COUNT);
    mallopt(M_TRIM_THRESHOLD, 8 * COUNT);
    volatile uint16_t *block = malloc(COUNT * sizeof *block);
    for (size_t i = 0; i < COUNT; i++)
        block[i] = number;
    free((void *)block);
}

static void bytes_do_not_depend_on_what_the_memory_held(void **state) {
    Canvas canvas = painted((Encoding){.width = 200, .height = 100}, GRADIENT, &(uint64_t){9});
    Bytes pngs[2] = {{"", 0}, {"", 0}};
    for (size_t i = 0; i < COUNT_OF(pngs); i++) {
        soil_heap(3 * i);
        assert_true(write_canvas(*state, &canvas, &pngs[i]));
    }
    assert_int_equal(pngs[0].size, pngs[1].size);
    assert_memory_equal(pngs[0].data, pngs[1].data, pngs[0].size);
    free(canvas.pixels);
}

static void small_is_smaller(void **state) {
    Canvas canvas = painted((Encoding){.width = 400, .height = 300}, GRADIENT, &(uint64_t){7});
    Bytes fast = {0}, small = {0};
    assert_true(write_canvas(*state, &canvas, &fast));
    canvas.format.small = true;
    assert_true(write_canvas(*state, &canvas, &small));
    assert_true(small.size < fast.size && fast.size < 400 * 300 * 3 / 2);
    free(canvas.pixels);
}

static void each_allocation_may_fail(void **state) {
    Job *job = *state;
    for (int small = 0; small < 2; small++) {
        Canvas canvas = painted((Encoding){300, 200, .small = small}, FLAT, &(uint64_t){8});
        Bytes png;
        size_t turn = 1;
        for (; job->failing_allocation = turn, !write_canvas(job, &canvas, &png); turn++) {
            assert_problem(job, FAULT_BUSY, 0, "memory");
            job_restart(job);
        }
        assert_true(turn > 5 && !job->failed);
        assert_holds(png, &canvas);
        free(canvas.pixels);
        job_restart(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(bytes_do_not_depend_on_what_the_memory_held),
        JOB_TEST(random_pictures_come_back_alike_with_any_workers),
        JOB_TEST(small_is_smaller),
        JOB_TEST(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
