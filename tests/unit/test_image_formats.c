/* The fuzzer's seeds hold one picture in many formats: red rises by 20 a column and green by 50 a
 * row, and blue is 200. A name that starts with `grey` has only the red; with `alpha`, alpha falls
 * by 20 a column; and with `light` in it, the levels are 64ths of linear light. */
#include "images.h"

#include <glob.h>
#include <stdio.h>

#include "../fuzz/tinyexr_leaks.h"
#include "image/formats.h"
#include "image/rgbe.h"

#define SEEDS "tests/fuzz/seeds/image/"

enum { WIDTH = 12, HEIGHT = 6, MOST_BYTES = 4096 };

static Bytes read_seed(Job *job, const char *path) {
    char *data = job_alloc(job, MOST_BYTES, 1);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    Bytes content = {data, fread(data, 1, MOST_BYTES, file)};
    fclose(file);
    return content;
}

static void for_each_seed(Job *job, void (*check)(Job *job, const char *name, Bytes file)) {
    glob_t paths;
    assert_int_equal(glob(SEEDS "*.*", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        check(job, paths.gl_pathv[i] + strlen(SEEDS), read_seed(job, paths.gl_pathv[i]));
    globfree(&paths);
}

static double expected_level(const char *name, double x, double y, int channel) {
    if (channel == 3)
        return strstr(name, "alpha") ? 255 - 20 * x : 255;
    return channel == 0 || strstr(name, "grey") ? 20 * x : channel == 1 ? 50 * y : 200;
}

static void check_picture(const char *name, const Image *image, double tolerance) {
    size_t box = WIDTH / image->width;
    double middle = (double)(box - 1) / 2;
    assert_true(image->full_width == WIDTH && image->full_height == HEIGHT);
    assert_int_equal(image->has_alpha, strstr(name, "alpha") != NULL);
    assert_int_equal(image->rgbe, strstr(name, "light") != NULL);
    assert_int_equal(image->low_bytes != NULL, strstr(name, "deep") != NULL);
    for (size_t at = 0; at < (size_t)image->width * image->height; at++) {
        size_t x = at % image->width * box, y = at / image->width * box;
        for (int channel = 0; channel < 4 - image->rgbe; channel++) {
            double level = image->rgbe ? 64 * rgbe_unpack(image->texels[at])[channel]
                                       : channel_at(image, at, channel) / 257.0;
            double expected = expected_level(name, (double)x + middle, (double)y + middle, channel);
            if (fabs(level - expected) > (strstr(name, "lossy") ? 32 : tolerance))
                fail_msg("%s: texel %zu, channel %d is %g", name, at, channel, level);
        }
    }
}

static void check_both_sizes(Job *job, const char *name, Bytes file) {
    Image whole = decoded(job, file), half = reduced(job, file, WIDTH / 2, false);
    assert_true(whole.width == WIDTH && half.width == WIDTH / 2 && half.height == HEIGHT / 2);
    check_picture(name, &whole, 0);
    check_picture(name, &half, 0.5);
}

static void every_format_gives_the_same_picture(void **state) {
    for_each_seed(*state, check_both_sizes);
}

/* What may follow the pixels: a TGA's footer, a GIF's end codes, a TIFF's directory. */
static void check_mishaps(Job *job, const char *name, Bytes file) {
    size_t spare = strstr(name, ".tga")    ? 26
                   : strstr(name, ".gif")  ? 4
                   : strstr(name, ".tif")  ? file.size / 2
                   : strstr(name, ".webp") ? 4
                                           : 0;
    assert_survives_mishaps(job, file, spare);
}

static void a_cut_file_is_a_flaw_in_every_format(void **state) {
    for_each_seed(*state, check_mishaps);
}

static void an_unsupported_compression_is_not_called_damage(void **state) {
    static const char ATTRIBUTE[] = "compression\0compression\0\1\0\0";
    enum { DWAA = 8 };
    Bytes file = read_seed(*state, SEEDS "rgb-light.exr");
    ((char *)memmem(file.data, file.size, ATTRIBUTE, sizeof ATTRIBUTE))[sizeof ATTRIBUTE] = DWAA;
    assert_flaw(*state, file, FAULT_UNSUPPORTED, 0, "ZIP or PIZ");
}

static void no_limit_lets_a_texels_index_overflow(void **state) {
    Job *job = *state;
    job->limits.max_texture_side = 65536;
    Bytes file = text_bytes("#?RADIANCE\n\n-Y 32768 +X 65536\n");
    assert_false(image_decode(job, "map", file, &(Image){0}, &(Problem){0}));
    assert_problem(job, FAULT_LIMIT, 0, "2147483647 pixels at most");
}

static void text_is_not_taken_for_an_image(void **state) {
    (void)state;
    assert_null(image_format(text_bytes("BMW 3 series, exported for the web\nv 0 0 0\n")));
    assert_null(image_format(text_bytes("P1ece\n")));
    assert_null(image_format_guess(text_bytes("<!DOCTYPE html><html><body>Not found")));
}

/* A checker of black and white, as a PGM. */
static Bytes checker(Job *job, size_t width, size_t height) {
    char *data = job_alloc(job, 32 + width * height, 1);
    size_t size = (size_t)sprintf(data, "P5 %zu %zu 255\n", width, height);
    for (size_t i = 0; i < width * height; i++)
        data[size++] = (char)((i % width + i / width) % 2 * 255);
    return (Bytes){data, size};
}

static void a_reduction_stops_at_the_side_that_is_enough(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 200; round++) {
        uint32_t width = 1 + random_next(&seed) % 99, height = 1 + random_next(&seed) % 99;
        uint32_t enough = 1 + random_next(&seed) % 60, side = width > height ? width : height;
        Image image = reduced(*state, checker(*state, width, height), enough, round % 2);
        uint32_t result = image.width > image.height ? image.width : image.height;
        assert_in_range(result, enough < side ? enough : side, 2 * enough - 1);
        assert_true(image.height && image.full_width == width && image.full_height == height);
        for (size_t i = 0; i < (size_t)image.width * image.height; i++)
            assert_int_equal(image.texels[i] >> 24, 255);
    }
}

static void colors_are_averaged_in_linear_light(void **state) {
    Bytes file = checker(*state, 16, 16);
    assert_int_equal(reduced(*state, file, 4, true).texels[5], 0xffbcbcbc);
    assert_int_equal(reduced(*state, file, 4, false).texels[5], 0xff808080);
    for (int level = 0; level < 256; level++) {
        memset((char *)file.data + file.size - 256, level, 256);
        assert_int_equal(reduced(*state, file, 4, true).texels[0] & 255, level);
    }
}

static void the_color_of_holes_does_not_bleed(void **state) {
    static const char RED_AND_CLEAR_GREEN[] = "\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x08"
                                              "\0\0\xff\xff\0\xff\0\0";
    Bytes file = {RED_AND_CLEAR_GREEN, sizeof RED_AND_CLEAR_GREEN - 1};
    uint32_t texel = reduced(*state, file, 1, true).texels[0];
    assert_true((texel & 255) >= 254 && (texel >> 8 & 255) < 16 && texel >> 24 == 128);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(every_format_gives_the_same_picture),
        JOB_TEST(a_cut_file_is_a_flaw_in_every_format),
        JOB_TEST(an_unsupported_compression_is_not_called_damage),
        JOB_TEST(no_limit_lets_a_texels_index_overflow),
        JOB_TEST(text_is_not_taken_for_an_image),
        JOB_TEST(a_reduction_stops_at_the_side_that_is_enough),
        JOB_TEST(colors_are_averaged_in_linear_light),
        JOB_TEST(the_color_of_holes_does_not_bleed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
