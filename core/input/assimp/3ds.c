#include "input/assimp/formats.h"

#include "input/assimp/conversion.h"

enum {
    MAIN = 0x4d4d,
    EDITOR = 0x3d3d,
    OBJECT = 0x4000,
    MESH = 0x4100,
    FACES = 0x4120,
    SMOOTHING = 0x4150,
    CHUNK_HEADER_BYTES = 6,
    FACE_BYTES = 8,
};

/* The main chunk, and within it the version's or the editor's. A TIFF starts with "MM" too. */
bool looks_like_3ds(Bytes content) {
    const char *bytes = content.data;
    return content.size >= 16 && memcmp(bytes, "MM", 2) == 0 &&
           (memcmp(bytes + 6, "\2\0\12\0\0\0", 6) == 0 ||
            (memcmp(bytes + 6, "==", 2) == 0 && memchr(bytes + 8, 0, 8)));
}

static size_t number_at(Bytes file, size_t offset, size_t size) {
    size_t value = 0;
    while (size--)
        value = value << 8 | (offset + size < file.size ? (uint8_t)file.data[offset + size] : 0);
    return value;
}

typedef struct {
    bool has_smoothing; /* some face is in a group */
    size_t overrun; /* the start of the last chunk that the file's end cuts short; or SIZE_MAX */
} ChunkSurvey;

/* A chunk's children follow its own data, so they can be met in one walk from start to end. */
static ChunkSurvey survey_chunks(Bytes file) {
    ChunkSurvey survey = {false, SIZE_MAX};
    for (size_t at = 0; at + CHUNK_HEADER_BYTES <= file.size;) {
        size_t id = number_at(file, at, 2), size = number_at(file, at + 2, 4);
        size_t data = at + CHUNK_HEADER_BYTES, end = size > file.size - at ? file.size : at + size;
        survey.overrun = end < at + size ? at : survey.overrun;
        for (size_t i = data; id == SMOOTHING && i < end; i++)
            survey.has_smoothing |= file.data[i] != 0;
        if (id == OBJECT)
            at = data + strnlen(file.data + data, file.size - data) + 1;
        else if (id == FACES)
            at = data + 2 + FACE_BYTES * number_at(file, data, 2);
        else
            at = id == MAIN || id == EDITOR || id == MESH || end < data ? data : end;
    }
    return survey;
}

/* assimp names no offset. */
static void diagnose_3ds(Conversion *conversion) {
    size_t overrun = survey_chunks(conversion->content).overrun;
    if (overrun != SIZE_MAX && looks_like_3ds(conversion->content))
        job_fail(conversion->import->job, FAULT_CONTENT, (Place){conversion->asset->path, 0},
                 "the chunk at byte %zu reaches past the file's end: is it cut off?", overrun);
}

/* The format has z up, and assimp has turned it. */
static void orient_3ds(Conversion *conversion) {
    conversion->upright = from_z_up();
    Affine back = affine_inverse(&conversion->upright);
    conversion->root = affine_compose(&back, &conversion->root);
}

/* Without smoothing groups, assimp would round every edge. */
bool threeds_read(Import *import, Bytes content, Asset *asset) {
    Dialect dialect = {"3ds", orient_3ds, diagnose_3ds,
                       .normals_are_made_up = !survey_chunks(content).has_smoothing};
    return assimp_convert(&(Conversion){import, asset, &dialect, content, .package = NULL});
}
