#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "worker/loader.h"

enum { MEMORY_ALLOWED = 256 << 20, LARGEST_PICTURE = 18 };

size_t pictures_made;

static const char *const STANDARD_FILES[][2] = {
    {"scene.scn", "light 4 6 5 1 1 1\nmtllib scene.mtl\nusemtl a\nsphere -1 0 0 1\nplane\n"
                  "translate 0 0 -2\nusemtl b\ncube\ntranslate 1 0 0\ncone\nobj model.obj\n"},
    {"scene.mtl", "newmtl a\nKd 1 1 1\nKs .3\nNs 1\nmap_Kd color.ppm\nmap_Ns grey.pgm\n"
                  "bump color.ppm\nnewmtl b\nillum 7\nKs .1\nNs 9\nTf 1\nNi 1.5\n"
                  "map_d color.ppm\nnorm color.ppm\n"},
    {"model.obj", "mtllib scene.mtl\nv 0 0 2\nv 1 0 2\nv 1 1 2\nv 0 1 2.2\nvt 0 0\nvt 3 0\nvt 1 2\n"
                  "usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/1 3/3 4/2\n"},
    {"parts.inc", "define b\ncone\nend\nuse b\n"},
    {"model.stl", ""},
    {"model.ply", ""},
    {"model.off", ""},
    {"color.ppm", "P3 2 2 255 255 0 0 0 255 0 128 128 255 9 9 9"},
    {"grey.pgm", "P2 3 1 9 0 4 9"},
};

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "expected %s\n", what);
    abort();
}

static size_t pick(size_t *dice, size_t choices) {
    size_t choice = *dice % choices;
    *dice /= choices;
    return choice;
}

void trial_begin(Trial *trial, size_t size) {
    static const char *const kernels[] = {"baseline", "neon", "avx2", "avx512"};
    size_t dice = size * 2654435761U >> 8;
    *trial = (Trial){.budget = {.limit = MEMORY_ALLOWED}};
    job_begin(&trial->job, &trial->budget, NULL, DEFAULT_LIMITS);
    trial->job.load_library = loader_load;
    const Kernel *kernel = kernel_choose(kernels[pick(&dice, COUNT_OF(kernels))]);
    trial->kernel = kernel ? kernel : kernel_choose(NULL);
    trial->options.size = 1 + pick(&dice, LARGEST_PICTURE);
    trial->options.samples = pick(&dice, 3);
    trial->options.filter = (Filter)pick(&dice, FILTER_BICUBIC + 1);
    trial->options.look = (Look)pick(&dice, LOOK_PHOTO + 1);
    trial->options.missing = pick(&dice, 2) ? MISSING_SKIP : MISSING_FAIL;
}

void trial_finish(Trial *trial, const FileSource *source) {
    Job *job = &trial->job;
    Bytes png;
    if (trial->options.size > LARGEST_PICTURE || !trial->options.size)
        trial->options.size = LARGEST_PICTURE;
    if (source && raypost_render(job, trial->kernel, source, &trial->options, &png)) {
        require(!job->failed && png.size > 8 && memcmp(png.data, "\x89PNG", 4) == 0, "a PNG");
        pictures_made++;
    } else {
        require(job->failed && job->problem.fault && *job->problem.detail, "a stated failure");
    }
    require(job_charges_outstanding(job) == 0, "the libraries' memory back");
    job_end(job);
}

void fuzz_file(const char *main_file, const char *name, const uint8_t *data, size_t size) {
    SourceFile files[COUNT_OF(STANDARD_FILES)];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = STANDARD_FILES[i][0], *text = STANDARD_FILES[i][1];
        Bytes content = strcmp(path, name) == 0 ? (Bytes){(const char *)data, size}
                                                : (Bytes){text, strlen(text)};
        files[i] = (SourceFile){path, ROLE_FILE, content};
    }
    Trial trial;
    trial_begin(&trial, size);
    snprintf(trial.options.main, sizeof trial.options.main, "%s", main_file);
    trial_finish(&trial, &(FileSource){.files = files, .count = COUNT_OF(files)});
}

void fuzz_image(const uint8_t *data, size_t size) {
    Trial trial;
    trial_begin(&trial, size);
    ImageRequest request = {
        .file = {(const char *)data, size}, .enough_side = 1 + size / 2 % 16, .srgb = size % 2};
    if (images_decode(&trial.job, &request, 1)) {
        require(!request.flaw.fault == (request.image.texels != NULL), "an image or a flaw");
        job_free(&trial.job, request.image.texels);
        job_free(&trial.job, request.image.low_bytes);
        require(trial.budget.used == 0, "no scratch memory kept");
    }
    job_end(&trial.job);
    fuzz_file("model.obj", "color.ppm", data, size);
}
