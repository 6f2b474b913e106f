/* What the fuzz targets share: each takes its input all the way to a tiny picture. */
#pragma once

#include "raypost.h"

/* Each fuzz_*.c defines it. libFuzzer calls it, and so does replay.c. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    Job job;
    Budget budget;
    Options options;
    const Kernel *kernel;
} Trial;

/* The input's size picks the kernel and the options. */
void trial_begin(Trial *trial, size_t size);

/* Renders, unless `source` is NULL. It aborts unless the result is a PNG or a stated failure. */
void trial_finish(Trial *trial, const FileSource *source);

/* Renders `main_file` among a standard set of files, of which the input replaces the one named
 * `name`. */
void fuzz_file(const char *main_file, const char *name, const uint8_t *data, size_t size);

/* Decodes the input at a reduced size, and renders it as a texture. */
void fuzz_image(const uint8_t *data, size_t size);

/* How many trials so far have given a picture. */
extern size_t pictures_made;
