#include "images.h"

#include <stdio.h>
#include <stdlib.h>

#define BYTES(text) ((Bytes){text, sizeof(text) - 1})

static void every_spelling_gives_the_same_texels(void **state) {
    const Bytes files[] = {
        BYTES("P3 2 1 255 10 20 30 0 255 35"),
        BYTES("P3\r\n# made on Windows\r\n2 1\r\n255\r\n10 20 30\r\n0 255 35\r\n\x1a"),
        BYTES("P3#a\r2#b\r1\r255#c 1 2 3\r010\t20#d\r30 0 255 35\r"),
        BYTES("\xef\xbb\xbfP3 2 1 51 2 4 6 0 51 7\n"),
        BYTES("P6 2 1 255\n\n\x14\x1e\0\xff#"),
        BYTES("P6\r\n2 1\r\n255\r\n\n\x14\x1e\0\xff#\r\n"),
        BYTES("P6\r2 1\r255\r\n\x14\x1e\0\xff#"),
        BYTES("P6\n2 1\n255# last\n\n\x14\x1e\0\xff#P6 a second picture"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Image image = decoded(*state, files[i]);
        assert_true(image.width == 2 && image.height == 1 && !image.has_alpha && !image.low_bytes);
        assert_int_equal(image.texels[0], 0xff1e140a);
        assert_int_equal(image.texels[1], 0xff23ff00);
    }
}

static void check_random_file(Job *job, uint64_t *seed, char kind, uint32_t maxval, size_t width) {
    static const char *const GAPS[] = {" ", " ", " ", "\n", "\r\n", " \t ", "# 1 2 # 3\n"};
    size_t height = 1 + width / 2, channels = kind == '3' || kind == '6' ? 3 : 1, size;
    uint64_t replay = *seed;
    char *text;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "P%c\n%zu %zu\n%u\n", kind, width, height, maxval);
    for (size_t i = 0; i < width * height * channels; i++) {
        uint32_t random = random_next(seed), sample = random % (maxval + 1);
        if (kind < '5')
            fprintf(file, "%u%s", sample, GAPS[(random >> 16) % COUNT_OF(GAPS)]);
        else if (maxval > 255)
            fprintf(file, "%c%c", sample >> 8, sample & 255);
        else
            fputc((int)sample, file);
    }
    fclose(file);

    Image image = decoded(job, (Bytes){text, size});
    free(text);
    for (size_t i = 0; i < width * height * channels; i++) {
        double level = random_next(&replay) % (maxval + 1) * 65535.0 / maxval;
        assert_near(channel_at(&image, i / channels, (int)(i % channels)), level, 0.5);
        assert_int_equal(channel_at(&image, i / channels, 3), 65535);
    }
    assert_true(channels == 3 || image_is_grey(&image));
}

static void random_files_keep_every_level(void **state) {
    static const uint32_t MAXVALS[] = {1, 15, 100, 255, 256, 1023, 65535};
    uint64_t seed = 1;
    for (const char *kind = "2356"; *kind; kind++) {
        for (size_t i = 0; i < COUNT_OF(MAXVALS); i++)
            check_random_file(*state, &seed, *kind, MAXVALS[i], 1 + random_next(&seed) % 40);
        check_random_file(*state, &seed, *kind, 255, 401); /* many chunks */
        check_random_file(*state, &seed, *kind, 4095, 401);
    }
}

static void flaws_give_their_line(void **state) {
    Job *job = *state;
    assert_flaw(job, BYTES("P3\n2 x\n"), FAULT_CONTENT, 2, "the height must be");
    assert_flaw(job, BYTES("P3\n0 1\n255\n"), FAULT_CONTENT, 2, "the width must be");
    assert_flaw(job, BYTES("P3\n1 1"), FAULT_CONTENT, 2, "cut off before the maxval");
    assert_flaw(job, BYTES("P2\r1 1\r65536\r0"), FAULT_CONTENT, 3, "from 1 to 65535");
    assert_flaw(job, BYTES("P2\r\n2 1\r\n9\r\n1\r\n10\r\n"), FAULT_CONTENT, 5,
                "0 to 9, not \"10\"");
    assert_flaw(job, BYTES("P2 2 1 9\n0.5 1"), FAULT_CONTENT, 2, "not \"0.5\"");
    assert_flaw(job, BYTES("P2 2 1 9\n1 -1"), FAULT_CONTENT, 2, "not \"-1\"");
    assert_flaw(job, BYTES("P2 1 1 9\n4294967297"), FAULT_CONTENT, 2, "4294967297");
    assert_flaw(job, BYTES("P3 1 1 9\n1 2\n"), FAULT_CONTENT, 2, "after 2 of its 3 samples");
    assert_flaw(job, BYTES("P5 1 1 9\n\x0a"), FAULT_CONTENT, 0, "above the maxval");
    assert_flaw(job, BYTES("P6 16000 16000 255\nabc"), FAULT_CONTENT, 0, "cut off");
}

static void the_first_flaw_of_a_long_file_is_reported(void **state) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs("P2 1000 300 255\n", file);
    for (size_t line = 2; line < 300002; line++)
        fputs(line == 150000 || line == 250000 ? "x\n" : "7\n", file);
    fclose(file);
    assert_flaw(*state, (Bytes){text, size}, FAULT_CONTENT, 150000, "not \"x\"");
    free(text);
}

static void the_side_limit_names_its_flag(void **state) {
    Job *job = *state;
    Image image;
    Problem flaw;
    job->limits.max_texture_side = 2;
    decoded(job, BYTES("P2 2 1 1 0 1"));
    assert_false(image_decode(job, "map", BYTES("P2 1 3 1 0 1 0"), &image, &flaw));
    assert_limit(job, LIMIT_TEXTURE_SIDE, 0);
}

static void mishaps_end_cleanly(void **state) {
    assert_survives_mishaps(*state, BYTES("P3\n# a\n3 1\n300\n1 2 3 40 50 60 # b\n70 80 9"), 0);
    assert_survives_mishaps(*state, BYTES("P5\r\n2 1\r\n65535\nabcd"), 0);
}

static void foreign_formats_are_named(void **state) {
    Job *job = *state;
    assert_flaw(job, BYTES("DDS |\0\0\0"), FAULT_UNSUPPORTED, 0, "DDS images are not supported");
    assert_flaw(job, BYTES("\0\0\0 ftypavif"), FAULT_UNSUPPORTED, 0, "AVIF");
    assert_flaw(job, BYTES("<html>"), FAULT_UNSUPPORTED, 0, "save it as PNG");
    assert_flaw(job, BYTES("version https://git-lfs.github.com/spec/v1"), FAULT_CONTENT, 0, "LFS");
    assert_flaw(job, BYTES(""), FAULT_CONTENT, 0, "empty");
}

static void a_batch_keeps_good_and_bad_files_apart(void **state) {
    ImageRequest orders[] = {{.name = "wood", .file = BYTES("qoif")},
                             {.name = "good", .file = BYTES("P3 2 1 255 255 0 51 255 0 153")},
                             {.name = "cut", .file = BYTES("\x89PNG\r\n")}};
    assert_true(images_decode(*state, orders, COUNT_OF(orders)));
    assert_non_null(strstr(orders[0].flaw.detail, "QOI"));
    assert_int_equal(orders[1].flaw.fault, FAULT_NONE);
    assert_int_equal(orders[2].flaw.fault, FAULT_CONTENT);

    float mean[3];
    image_mean(&orders[1].image, mean);
    assert_near(mean[0], 1, 1e-6);
    assert_near(mean[1], 0, 1e-6);
    assert_near(mean[2], 0.4, 1e-6);
    assert_false(image_is_grey(&orders[1].image));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(every_spelling_gives_the_same_texels),
        JOB_TEST(random_files_keep_every_level),
        JOB_TEST(flaws_give_their_line),
        JOB_TEST(the_first_flaw_of_a_long_file_is_reported),
        JOB_TEST(the_side_limit_names_its_flag),
        JOB_TEST(mishaps_end_cleanly),
        JOB_TEST(foreign_formats_are_named),
        JOB_TEST(a_batch_keeps_good_and_bad_files_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
