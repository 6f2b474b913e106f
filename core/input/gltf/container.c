#include "input/gltf/container.h"

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_text.h"
#include "input/gltf/gltf.h"
#include "input/text/text.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, LONG_URI_BYTES = 256 };

/* cJSON would copy megabytes of base64 byte by byte, so it gets this and a number instead. */
#define STAND_IN "data:#"

static bool is_glb(Bytes content) {
    return content.size >= 4 && memcmp(content.data, "glTF", 4) == 0;
}

static Bytes skip_space(Bytes text) {
    while (text.size && (uint8_t)*text.data <= ' ')
        text = (Bytes){text.data + 1, text.size - 1};
    return text;
}

static bool has_member(Bytes text, const char *key) {
    const char *end = text.data + text.size, *at = text.data;
    while ((at = memmem(at, (size_t)(end - at), key, strlen(key)))) {
        at += strlen(key);
        Bytes rest = skip_space((Bytes){at, (size_t)(end - at)});
        if (rest.size && *rest.data == ':')
            return true;
    }
    return false;
}

/* Some writers sort the members and some put `asset` last, so any of glTF's own will do. */
bool looks_like_gltf(Bytes content) {
    static const char *const MEMBERS[] = {"\"asset\"",   "\"accessors\"", "\"bufferViews\"",
                                          "\"buffers\"", "\"scenes\"",    "\"nodes\"",
                                          "\"meshes\""};
    char buffer[TEXT_PEEK_BYTES];
    if (is_glb(content))
        return true;
    Bytes start = skip_space(text_peek(content, buffer, sizeof buffer));
    for (size_t i = 0; i < COUNT_OF(MEMBERS) && start.size && *start.data == '{'; i++)
        if (has_member(start, MEMBERS[i]))
            return true;
    return false;
}

static size_t word_at(Bytes content, size_t offset) {
    uint32_t word;
    memcpy(&word, content.data + offset, sizeof word);
    return le32toh(word);
}

/* Steps over the chunk at `*offset`. `data` stays as it is unless the chunk has this type. */
static bool read_chunk(const Gltf *gltf, Bytes glb, size_t *offset, const char type[4],
                       Bytes *data) {
    size_t header = *offset, start = header + CHUNK_HEADER_BYTES;
    if (start > glb.size || word_at(glb, header) > glb.size - start)
        return job_fail(gltf->job, FAULT_CONTENT, gltf_place(gltf),
                        "the chunk at offset %zu runs past the end of the file, at %zu; the file "
                        "is cut off or damaged",
                        header, glb.size);
    *offset = start + word_at(glb, header);
    if (memcmp(glb.data + header + 4, type, 4) == 0)
        *data = (Bytes){glb.data + start, *offset - start};
    return true;
}

static bool split_glb(Gltf *gltf, Bytes glb, Bytes *json) {
    size_t offset = GLB_HEADER_BYTES;
    *json = bytes_of("");
    if (glb.size >= offset && word_at(glb, 4) != 2)
        return job_fail(gltf->job, FAULT_UNSUPPORTED, gltf_place(gltf),
                        "this is version %zu of GLB; export it as glTF 2.0", word_at(glb, 4));
    if (!read_chunk(gltf, glb, &offset, "JSON", json))
        return false;
    if (!json->size)
        return job_fail(gltf->job, FAULT_CONTENT, gltf_place(gltf),
                        "the chunk at offset %d must be the JSON", GLB_HEADER_BYTES);
    return offset >= word_at(glb, 8) || read_chunk(gltf, glb, &offset, "BIN", &gltf->binary_chunk);
}

static bool is_long_data_uri(Bytes string) {
    return string.size >= LONG_URI_BYTES && memcmp(string.data, "data:", 5) == 0 &&
           !memchr(string.data, '\\', string.size);
}

static bool note_data_uri(void *context, Bytes string) {
    Gltf *gltf = context;
    return !is_long_data_uri(string) || list_push(gltf->job, &gltf->data_uris, string);
}

/* A copy of the text, with stand-ins for its long data URIs. */
static bool shorten(const Gltf *gltf, Bytes text, Bytes *shortened) {
    enum { STAND_IN_BYTES = 32 };
    size_t room = text.size;
    for (size_t i = 0; i < gltf->data_uris.count; i++)
        room -= gltf->data_uris.items[i].size - STAND_IN_BYTES;
    char *copy = job_alloc(gltf->job, room, 1), *end = copy;
    if (!copy)
        return false;
    const char *rest = text.data;
    for (size_t i = 0; i < gltf->data_uris.count; i++) {
        Bytes uri = gltf->data_uris.items[i];
        end = mempcpy(end, rest, (size_t)(uri.data - rest));
        end += snprintf(end, STAND_IN_BYTES, STAND_IN "%zu", i);
        rest = uri.data + uri.size;
    }
    end = mempcpy(end, rest, (size_t)(text.data + text.size - rest));
    *shortened = (Bytes){copy, (size_t)(end - copy)};
    return true;
}

Bytes gltf_full_uri(const Gltf *gltf, const char *uri) {
    size_t index = strncmp(uri, STAND_IN, strlen(STAND_IN)) == 0
                       ? strtoul(uri + strlen(STAND_IN), NULL, 10)
                       : SIZE_MAX;
    return index < gltf->data_uris.count ? gltf->data_uris.items[index] : bytes_of(uri);
}

static bool fail_syntax(const Gltf *gltf, Bytes text, const char *at) {
    Place place = {gltf->asset->path, 1};
    for (const char *c = text.data; c < at; c++)
        place.line += *c == '\n';
    size_t rest = (size_t)(text.data + text.size - at), shown = 0;
    while (shown < rest && shown < 30 && (uint8_t)at[shown] >= ' ')
        shown++;
    if (rest <= 1)
        return job_fail(gltf->job, FAULT_CONTENT, place,
                        "the JSON ends too soon; the file is empty or cut off");
    return job_fail(gltf->job, FAULT_CONTENT, place, "the JSON is malformed or cut off near '%.*s'",
                    (int)shown, at);
}

static bool parse(Gltf *gltf, Bytes text) {
    Job *job = gltf->job;
    Bytes shortened = text;
    size_t values;
    if (!json_text_survey(job, text, note_data_uri, gltf, &values) ||
        (gltf->data_uris.count && !shorten(gltf, text, &shortened)) ||
        !job_charge(job, json_text_cost(shortened, values)))
        return false;
    gltf->json_bytes = json_text_cost(shortened, values);
    const char *end = shortened.data;
    gltf->root = cJSON_ParseWithLengthOpts(shortened.data, shortened.size, &end, false);
    if (!gltf->root)
        return fail_syntax(gltf, shortened, end);
    if (gltf->data_uris.count)
        job_free(job, shortened.data);
    return true;
}

bool gltf_open(Gltf *gltf, Bytes content) {
    Bytes text;
    return (is_glb(content) ? split_glb(gltf, content, &text)
                            : text_decode(gltf->job, gltf->asset->path, content, &text)) &&
           parse(gltf, text);
}

void gltf_close(Gltf *gltf) {
    cJSON_Delete(gltf->root);
    job_refund(gltf->job, gltf->json_bytes);
    job_free(gltf->job, gltf->renumbered.items);
}
