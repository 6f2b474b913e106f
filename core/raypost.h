/* The tracer as a library: a file source and options in, a picture out. Its public headers are this
 * one, those that it includes, and those in base/. */
#pragma once

#include "base/list.h"
#include "base/pool.h"
#include "base/vector.h"
#include "diff/difference.h"
#include "image/formats.h"
#include "image/picture_format.h"
#include "input/collection.h"
#include "input/files/file_kind.h"
#include "input/files/model_format.h"
#include "input/files/pack.h"
#include "input/files/path.h"
#include "input/files/path_index.h"
#include "input/files/source.h"
#include "input/load.h"
#include "libraries/library.h"
#include "scene/options.h"
#include "trace/kernel_choice.h"

#define RAYPOST_VERSION "0.2.0"

/* What a request holds, found without rendering it. */
typedef struct {
    const char *main_file;
    bool studio, photo;
    UpAxis up;
    uint32_t width, height; /* of the whole picture */
    size_t shapes, triangles, lights;
    Bounds bounds; /* of the finite shapes; empty if there are none */
    NameList materials, textures, unused_files;
    ModelInfo model;
} Report;

/* Results, warnings and timings stay in the job until it ends. */
bool raypost_render(Job *job, const Kernel *kernel, const FileSource *source,
                    const Options *options, Bytes *picture);
bool raypost_inspect(Job *job, const FileSource *source, const Options *options, Report *report);

/* Both at once, reading the files only once. The report may be NULL. */
bool raypost_inspect_and_render(Job *job, const Kernel *kernel, const FileSource *source,
                                const Options *options, Report *report, Bytes *picture);

typedef enum { DRAW_NEVER, DRAW_IF_CHANGED, DRAW_ALWAYS } DrawWhen;

typedef struct {
    Report report; /* of the later model */
    Difference difference;
    Bytes picture; /* empty unless it was drawn */
} DiffResult;

/* Compares the main files of two sources. If `earlier` is NULL, the option `against` names the
 * earlier model among the later one's files. */
bool raypost_diff(Job *job, const Kernel *kernel, const FileSource *earlier,
                  const FileSource *later, const Options *options, DrawWhen when,
                  DiffResult *result);
