/* The tracer as a library: a file source and options in, a PNG out. */
#pragma once

#include "base/list.h"
#include "base/pool.h"
#include "base/vector.h"
#include "input/load.h"

#define RAYPOST_VERSION "0.1.0"

/* The tracer as compiled for one instruction set. All kernels draw the same scene alike. */
typedef struct Kernel Kernel;

/* The kernel named avx512, avx2 or baseline, or for NULL the fastest that this CPU runs. The
 * result is NULL if there is no such kernel or the CPU can't run it. */
const Kernel *kernel_choose(const char *name);
const char *kernel_name(const Kernel *kernel);

/* What a request holds, found without rendering it. */
typedef struct {
    const char *main_file;
    bool studio, z_up;
    uint32_t width, height;
    size_t shapes, triangles, lights;
    Bounds bounds; /* of the finite shapes; empty if there are none */
    NameList materials, textures, unused_files;
} Report;

/* Results, warnings and timings stay in the job until it ends. */
bool raypost_render(Job *job, const Kernel *kernel, const FileSource *source,
                    const Options *options, Bytes *png);
bool raypost_inspect(Job *job, const FileSource *source, const Options *options, Report *report);

/* Both at once, reading the files only once. The report may be NULL. */
bool raypost_inspect_and_render(Job *job, const Kernel *kernel, const FileSource *source,
                                const Options *options, Report *report, Bytes *png);
