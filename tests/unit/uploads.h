/* Uploads for the tests of scene_load. */
#pragma once

#include "unit.h"

#include "input/load.h"

#define TEXT(name, text) ((SourceFile){name, ROLE_FILE, text_bytes(text)})
#define FIELD(role, text) ((SourceFile){"", role, text_bytes(text)})
#define UPLOAD(...)                                                                                \
    (&(FileSource){.files = (SourceFile[]){__VA_ARGS__},                                           \
                   .count = COUNT_OF(((SourceFile[]){__VA_ARGS__}))})

#define TRIANGLE_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define MAPPED_OBJ "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
#define TRIANGLE_STL                                                                               \
    "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"          \
    "endloop\nendfacet\nendsolid t\n"
#define RED_PPM "P3 1 1 255 255 0 0\n"

/* Each of these restarts the job, and checks a loaded scene against the contracts in scene/. */
Scene must_load(Job *job, const FileSource *source);
Scene must_load_with(Job *job, const FileSource *source, Options options);
void must_refuse(Job *job, const FileSource *source);

/* This one takes the job as it is. */
bool try_load(Job *job, const FileSource *source, Options options, Scene *scene);

/* Against the contract in material.h. */
void check_material(const Scene *scene, const Material *material);

const Material *material_of(const Scene *scene, size_t shape);

/* The material of one triangle of a shape that is a model. */
const Material *face_material(const Scene *scene, size_t shape, size_t triangle);

#define assert_color(color, red, green, blue)                                                      \
    (assert_near((color).r, red, 1e-6), assert_near((color).g, green, 1e-6),                       \
     assert_near((color).b, blue, 1e-6))

/* The job has exactly one warning, at this line and with these words. */
#define assert_warning(job, line, words) check_warning(job, line, words, __FILE__, __LINE__)
void check_warning(const Job *job, size_t warning_line, const char *words, const char *file,
                   int line);

typedef enum { PACK_ZIP, PACK_TAR, PACK_TAR_GZ } Packing;

/* An archive of the files, in a buffer that the next call reuses. A name that ends in `/` is a
 * folder, and one that ends in `@` a link. `zip_charset` may be NULL for UTF-8. */
Bytes packed(Packing packing, const FileSource *source, const char *zip_charset);

/* A 2x2 RGBA PNG in one colour, likewise in a reused buffer. */
Bytes plain_png(uint8_t level, uint8_t alpha);
Bytes png_with_alphas(uint8_t level, const uint8_t alphas[4]);
