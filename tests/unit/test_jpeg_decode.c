#include "images.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

typedef struct {
    size_t width, height;
    J_COLOR_SPACE space; /* in the file */
    int across, down;    /* the first channel's sampling factors, unless 0 */
    bool progressive, rippled, arithmetic;
    int scans, restart_rows;
} Recipe;

/* Ramps, which JPEG keeps well, or ripples, which show a row that is out of place. */
static uint8_t level(const Recipe *recipe, size_t x, size_t y, int channel) {
    size_t ripple = recipe->rippled && channel == 2 ? y % 16 * 3 : 0;
    return 40 + 30 * channel + ripple +
           50 * (channel ? y : x) / (channel ? recipe->height : recipe->width);
}

/* For grey: the mean of each block, then each other coefficient in two steps. */
static void script_scans(j_compress_ptr jpeg, jpeg_scan_info *scans, int count) {
    scans[0] = (jpeg_scan_info){.comps_in_scan = 1};
    for (int i = 1; i < count; i++)
        scans[i] = (jpeg_scan_info){1, {0}, (i + 1) / 2, (i + 1) / 2, .Ah = !(i % 2), .Al = i % 2};
    jpeg->scan_info = scans;
    jpeg->num_scans = count;
}

static Bytes encoded(Job *job, Recipe recipe) {
    bool inks = recipe.space == JCS_CMYK || recipe.space == JCS_YCCK;
    size_t channels = inks ? 4 : recipe.space == JCS_GRAYSCALE ? 1 : 3;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_scan_info scans[2 * DCTSIZE2];
    unsigned long size = 4096 + recipe.width * recipe.height;
    unsigned char *data = job_alloc(job, size, 1);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = recipe.width;
    jpeg.image_height = recipe.height;
    jpeg.input_components = (int)channels;
    jpeg.in_color_space = inks ? JCS_CMYK : channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, recipe.space);
    jpeg_set_quality(&jpeg, recipe.rippled ? 75 : 98, TRUE);
    jpeg.arith_code = recipe.arithmetic;
    jpeg.restart_in_rows = recipe.restart_rows;
    if (recipe.across) {
        jpeg.comp_info[0].h_samp_factor = recipe.across;
        jpeg.comp_info[0].v_samp_factor = recipe.down;
    }
    if (recipe.progressive)
        jpeg_simple_progression(&jpeg);
    if (recipe.scans)
        script_scans(&jpeg, scans, recipe.scans);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t *row = job_alloc(job, recipe.width, channels);
    for (size_t y = 0; y < recipe.height; y++) {
        for (size_t i = 0; i < recipe.width * channels; i++)
            row[i] = level(&recipe, i / channels, y, (int)(i % channels));
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (Bytes){(const char *)data, size};
}

static void every_colour_space_decodes(void **state) {
    static const J_COLOR_SPACE SPACES[] = {JCS_GRAYSCALE, JCS_YCbCr, JCS_RGB, JCS_CMYK, JCS_YCCK};
    for (size_t i = 0; i < 2 * COUNT_OF(SPACES); i++) {
        Recipe recipe = {.width = 67, .height = 45, .space = SPACES[i / 2], .progressive = i % 2};
        Image image = decoded(*state, encoded(*state, recipe));
        assert_true(image.width == 67 && image.height == 45 && !image.has_alpha);
        for (size_t at = 0; at < 67 * 45 * 3; at++) {
            size_t x = at / 3 % 67, y = at / 3 / 67;
            double expected = level(&recipe, x, y, i < 2 ? 0 : (int)(at % 3));
            if (recipe.space == JCS_CMYK || recipe.space == JCS_YCCK)
                expected *= level(&recipe, x, y, 3) / 255.0;
            assert_near(channel_at(&image, at / 3, (int)(at % 3)) / 257.0, expected, 3);
            assert_int_equal(channel_at(&image, at / 3, 3), 65535);
        }
    }
}

static void bands_give_the_same_texels_as_one_thread(void **state) {
    static const int SAMPLINGS[][2] = {{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 2}, {1, 3}, {1, 4}};
    Job *job = *state;
    Pool *pool = job->pool;
    for (int i = 0; i < (int)COUNT_OF(SAMPLINGS); i++) {
        Recipe recipe = {1001,
                         1600 + i,
                         JCS_YCbCr,
                         SAMPLINGS[i][0],
                         SAMPLINGS[i][1],
                         .rippled = true,
                         .restart_rows = i % 2};
        Bytes file = encoded(job, recipe);
        Image banded = decoded(job, file);
        job->pool = NULL;
        Image whole = decoded(job, file);
        job->pool = pool;
        assert_int_equal(memcmp(banded.texels, whole.texels, 4 * recipe.width * recipe.height), 0);
        assert_flaw(job, (Bytes){file.data, file.size / (2 + i)}, FAULT_CONTENT, 0, "cut off");
        job_restart(job);
    }
}

static void a_cut_file_is_a_flaw_and_not_a_grey_picture(void **state) {
    Recipe recipe = {.width = 40, .height = 40, .space = JCS_YCbCr};
    Bytes file = encoded(*state, recipe);
    assert_survives_mishaps(*state, file, 2);
    decoded(*state, (Bytes){file.data, file.size - 2}); /* only the end marker is gone */
    recipe.progressive = true;
    assert_survives_mishaps(*state, encoded(*state, recipe), 1);
}

static void a_hundred_scans_are_the_most(void **state) {
    Job *job = *state;
    Recipe recipe = {.width = 64, .height = 64, .space = JCS_GRAYSCALE, .scans = 100};
    decoded(job, encoded(job, recipe));
    recipe.scans++;
    assert_false(image_decode(job, "map", encoded(job, recipe), &(Image){0}, &(Problem){0}));
    assert_problem(job, FAULT_LIMIT, 0, "100 scans");
}

static void the_coefficients_count_against_the_budget(void **state) {
    Job *job = *state;
    Recipe recipe = {1000, 1000, JCS_RGB, .progressive = true};
    Bytes file = encoded(job, recipe);
    job->budget->limit = job->bytes_held + 1000 * 1000 * (4 + 3 * sizeof(JCOEF)) - 1;
    assert_false(image_decode(job, "map", file, &(Image){0}, &(Problem){0}));
    assert_limit(job, LIMIT_MEMORY, 0);
}

static void arithmetic_coding_may_pack_a_plain_picture_into_very_little(void **state) {
    Recipe recipe = {.width = 4000, .height = 500, .space = JCS_GRAYSCALE, .arithmetic = true};
    Bytes file = encoded(*state, recipe);
    assert_true(file.size < recipe.width * recipe.height / (8 * DCTSIZE2));
    assert_int_equal(decoded(*state, file).width, recipe.width);
}

static void a_reduced_image_is_near_the_mean_of_the_whole(void **state) {
    for (size_t round = 0; round < 16; round++) {
        Recipe recipe = {256, 128, JCS_YCbCr, .progressive = round & 1,
                         .restart_rows = round & 2 ? 1 : 0};
        size_t box = 2 << round / 4;
        Bytes file = encoded(*state, recipe);
        Image image = reduced(*state, file, recipe.width / box, false);
        assert_true(image.width == recipe.width / box && image.full_width == recipe.width);
        for (size_t at = 0; at < (size_t)image.width * image.height * 3; at++) {
            size_t x = at / 3 % image.width * box + box / 2,
                   y = at / 3 / image.width * box + box / 2;
            assert_near(channel_at(&image, at / 3, (int)(at % 3)) / 257.0,
                        level(&recipe, x, y, (int)(at % 3)), 4);
        }
        ImageRequest cut = {.file = {file.data, file.size - 9}, .enough_side = image.width};
        assert_true(images_decode(*state, &cut, 1) && cut.flaw.fault == FAULT_CONTENT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(every_colour_space_decodes),
        JOB_TEST(bands_give_the_same_texels_as_one_thread),
        JOB_TEST(a_cut_file_is_a_flaw_and_not_a_grey_picture),
        JOB_TEST(arithmetic_coding_may_pack_a_plain_picture_into_very_little),
        JOB_TEST(a_reduced_image_is_near_the_mean_of_the_whole),
        JOB_TEST(a_hundred_scans_are_the_most),
        JOB_TEST(the_coefficients_count_against_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
