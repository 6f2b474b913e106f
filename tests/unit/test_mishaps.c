/* Whatever goes wrong on the way from files to a PNG ends in a clear error, and leaks nothing. */
#include "uploads.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "raypost.h"

enum { SCENE, MTL, OBJ, STL, PPM, PNG, JPEG, FILE_COUNT };

static const char SCENE_TEXT[] = "lookat 0 2 6 0 0 0\nlight 4 6 5 1 1 1\nmtllib a.mtl\n"
                                 "usemtl glass\nsphere 0 1 0 1\nmodel a.stl\nscale 2 1 1\n#\n"
                                 "usemtl wood\nplane\nrotate -90 1 0 0\ncone\ncolor 1 0 0\n"
                                 "triangle 0 0 1 1 0 1 0 1 1\nmodel a.obj\ntranslate -1 0 2\n";
static const char MTL_TEXT[] =
    "newmtl glass\nKs .1\nNs 90\nTf 1 1 1\nNi 1.5\nnorm a.ppm\n"
    "newmtl wood\nKd .5 .4 .3\nKe 1 1 1\nmap_Kd -s 2 2 a.jpg\nbump a.jpg -bm 2\n"
    "newmtl leaf\nillum 2\nd .9\nmap_Kd a.png\nmap_Ks gone.png\nPr 1\n";
static const char OBJ_TEXT[] = "mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 1 .5 0\nv 1 2 1 1 0 0\n"
                               "vt 0 0\nvt 1 1\nvn 0 0 1\nusemtl leaf\nf 1/1 2/2 3/1 4/2\n"
                               "usemtl wood\ns 1\nf -1//1 -2//1 -4//1\n";

static Bytes small_jpeg(void) {
    static unsigned char buffer[1024];
    unsigned char *data = buffer, pixels[] = {0, 80, 160, 240}, *row = pixels;
    unsigned long size = sizeof buffer;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = sizeof pixels;
    jpeg.image_height = jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg.optimize_coding = TRUE;
    jpeg_start_compress(&jpeg, TRUE);
    jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (Bytes){(const char *)data, size};
}

static FileSource samples(SourceFile files[FILE_COUNT]) {
    files[SCENE] = TEXT("a.scn", SCENE_TEXT);
    files[MTL] = TEXT("a.mtl", MTL_TEXT);
    files[OBJ] = TEXT("a.obj", OBJ_TEXT);
    files[STL] = TEXT("a.stl", TRIANGLE_STL);
    files[PPM] = TEXT("a.ppm", "P3 2 1 255 128 128 255 160 128 240\n");
    files[PNG] = (SourceFile){"a.png", ROLE_FILE, plain_png(200, 128)};
    files[JPEG] = (SourceFile){"a.jpg", ROLE_FILE, small_jpeg()};
    return (FileSource){.files = files, .count = FILE_COUNT};
}

static const Options WAYS[] = {
    {.size = 6, .look = LOOK_CLASSIC, .missing = MISSING_SKIP},
    {.size = 6, .look = LOOK_STUDIO},
    {.size = 6, .main = "a.obj", .compression = COMPRESSION_SMALL},
    {.size = 6, .look = LOOK_PHOTO, .samples = 12},
};

/* A photo reads its files as the studio does. */
enum { WAYS_OF_READING = COUNT_OF(WAYS) - 1 };

/* Returns the fault, if any. job_restart finds any leak. */
static Fault render(Job *job, const FileSource *source, const Options *options) {
    const Kernel *kernel = kernel_choose(NULL);
    DiffResult result;
    bool done = *options->against
                    ? raypost_diff(job, kernel, NULL, source, options, DRAW_ALWAYS, &result)
                    : raypost_render(job, kernel, source, options, &result.picture);
    Fault fault = job->problem.fault;
    assert_int_equal(done, fault == FAULT_NONE);
    if (done && options->format)
        assert_true(picture_is_ours(result.picture));
    else if (done)
        assert_memory_equal(result.picture.data + result.picture.size - 8, "IEND", 4);
    else
        assert_true(job->problem.detail[0]);
    return fault;
}

static void fail_each(Job *job, const FileSource *source, const Options *options, Fault expected) {
    for (size_t step = 1;; step++) {
        job_restart(job);
        *(expected == FAULT_BUSY ? &job->failing_allocation : &job->failing_checkpoint) = step;
        Fault fault = render(job, source, options);
        if (job->allocations + job->checkpoints < step) {
            assert_int_equal(fault, FAULT_NONE);
            assert_true(step > 20);
            return;
        }
        assert_int_equal(fault, expected);
    }
}

static void fail_each_way(Job *job, Fault expected) {
    SourceFile files[FILE_COUNT];
    FileSource source = samples(files);
    for (size_t way = 0; way < COUNT_OF(WAYS); way++)
        fail_each(job, &source, &WAYS[way], expected);
    for (Packing packing = PACK_ZIP; packing <= PACK_TAR_GZ; packing++)
        fail_each(job, UPLOAD((SourceFile){"", ROLE_FILE, packed(packing, &source, NULL)}), WAYS,
                  expected);
}

static void each_allocation_may_fail(void **state) {
    fail_each_way(*state, FAULT_BUSY);
}

static void each_checkpoint_may_cancel(void **state) {
    fail_each_way(*state, FAULT_CANCELLED);
}

/* Each cut gets a block of its own size, so that a sanitizer sees any read past it. */
static void cut_everywhere(Job *job, const FileSource *source, SourceFile *file, size_t ways) {
    Bytes whole = file->content;
    size_t refusals = 0;
    for (size_t size = 0; size <= whole.size; size++) {
        char *copy = malloc(size + !size);
        assert_non_null(copy);
        file->content = (Bytes){memcpy(copy, whole.data, size), size};
        for (size_t way = 0; way < ways; way++) {
            job_restart(job);
            Fault fault = render(job, source, &WAYS[way]);
            assert_true(fault == FAULT_NONE || size < whole.size);
            assert_true(fault == FAULT_NONE ||
                        (fault >= FAULT_UNSUPPORTED && fault <= FAULT_AMBIGUOUS));
            refusals += fault != FAULT_NONE;
        }
        free(copy);
    }
    assert_true(refusals > 0);
    file->content = whole;
}

static void each_file_may_be_cut_anywhere(void **state) {
    SourceFile files[FILE_COUNT];
    FileSource source = samples(files);
    for (size_t i = 0; i < FILE_COUNT; i++)
        cut_everywhere(*state, &source, &files[i], WAYS_OF_READING);
}

static void each_archive_may_be_cut_anywhere(void **state) {
    static const Packing PACKINGS[] = {PACK_ZIP, PACK_TAR_GZ};
    SourceFile files[FILE_COUNT];
    FileSource source = samples(files);
    for (size_t i = 0; i < COUNT_OF(PACKINGS); i++) {
        SourceFile archive = {"", ROLE_FILE, packed(PACKINGS[i], &source, NULL)};
        cut_everywhere(*state, &(FileSource){.files = &archive, .count = 1}, &archive,
                       WAYS_OF_READING);
    }
}

static void a_gltf_survives_each_mishap(void **state) {
    static const char *const SEEDS[] = {"materials", "posed", "points", "draco", "meshopt"};
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        SourceFile file = {"a.gltf", ROLE_FILE, fuzz_seed("gltf", SEEDS[i])};
        FileSource source = {.files = &file, .count = 1};
        fail_each(*state, &source, &WAYS[1], FAULT_BUSY);
        fail_each(*state, &source, &WAYS[1], FAULT_CANCELLED);
        cut_everywhere(*state, &source, &file, 1);
    }
}

static void each_format_and_sheet_survives_each_mishap(void **state) {
    static const Options PICTURES[] = {
        {.size = 6, .views.count = 5},
        {.size = 6, .views.count = 2, .animate = {true, 1}},
        {.size = 6, .views.count = 2, .format = FORMAT_JPEG},
        {.size = 6, .views.count = 2, .animate = {true, 1}, .format = FORMAT_WEBP},
    };
    const FileSource *source = UPLOAD(TEXT("a.stl", TRIANGLE_STL));
    for (size_t i = 0; i < COUNT_OF(PICTURES); i++) {
        fail_each(*state, source, &PICTURES[i], FAULT_BUSY);
        fail_each(*state, source, &PICTURES[i], FAULT_CANCELLED);
    }
}

static void a_difference_survives_each_mishap(void **state) {
    static const Options OPTIONS = {.size = 12, .against = "old.obj"};
    const FileSource *source =
        UPLOAD(TEXT("old.obj", "v 0 0 0\nv 2 0 0\nv 0 .5 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n"),
               TEXT("new.obj", MAPPED_OBJ), TEXT("new.ppm", RED_PPM));
    fail_each(*state, source, &OPTIONS, FAULT_BUSY);
    fail_each(*state, source, &OPTIONS, FAULT_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(each_allocation_may_fail),
        JOB_TEST(each_checkpoint_may_cancel),
        JOB_TEST(each_file_may_be_cut_anywhere),
        JOB_TEST(each_archive_may_be_cut_anywhere),
        JOB_TEST(a_gltf_survives_each_mishap),
        JOB_TEST(each_format_and_sheet_survives_each_mishap),
        JOB_TEST(a_difference_survives_each_mishap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
