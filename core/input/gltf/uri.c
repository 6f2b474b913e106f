#include "input/gltf/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "base/base64.h"
#include "input/gltf/container.h"
#include "input/gltf/json.h"

/* A percent sign that starts no escape stands for itself. */
static bool percent_decode(Job *job, Bytes text, Bytes *decoded) {
    char *bytes = job_alloc(job, text.size, 1);
    size_t size = 0;
    for (size_t i = 0; bytes && i < text.size; i++) {
        const char *at = text.data + i;
        bool is_escape =
            *at == '%' && i + 2 < text.size && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        bytes[size++] = is_escape ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        i += is_escape ? 2 : 0;
    }
    *decoded = (Bytes){bytes, size};
    return bytes;
}

static bool decode_data(Gltf *gltf, const cJSON *json, Bytes uri, Bytes *content) {
    static const char MARK[] = ";base64,";
    const char *comma = memchr(uri.data, ',', uri.size);
    if (!comma)
        return gltf_fail(gltf, json, "is a data URI without a comma before its data");
    size_t header = (size_t)(comma + 1 - uri.data), mark = strlen(MARK);
    Bytes data = {comma + 1, uri.size - header};
    if (header < mark || strncasecmp(data.data - mark, MARK, mark) != 0)
        return percent_decode(gltf->job, data, content);
    return base64_decode(gltf->job, data, content) &&
           (content->data || gltf_fail(gltf, json, "holds damaged base64"));
}

/* Some exporters write a file's name as it is, even with what looks like an escape. */
static bool decode_name(Gltf *gltf, Bytes uri, Bytes *name) {
    FileSet *fileset = gltf->import->fileset;
    uint32_t decoded = NO_INDEX, literal = NO_INDEX;
    if (!percent_decode(gltf->job, uri, name) ||
        (name->size < uri.size &&
         !(fileset_find_exactly(fileset, gltf_place(gltf), *name, &decoded) &&
           fileset_find_exactly(fileset, gltf_place(gltf), uri, &literal))))
        return false;
    if (decoded == NO_INDEX && literal != NO_INDEX)
        *name = (Bytes){job_string(gltf->job, uri), uri.size};
    return name->data;
}

bool gltf_resolve_uri(Gltf *gltf, const cJSON *owner, UriContent *resource) {
    const char *text = gltf_string(gltf, owner, "uri");
    *resource = (UriContent){0};
    if (!text || !*text)
        return gltf_fail(gltf, owner, "lacks 'uri'");
    Bytes uri = gltf_full_uri(gltf, text);
    return strncasecmp(text, "data:", 5) == 0
               ? decode_data(gltf, gltf_member(gltf, owner, "uri"), uri, &resource->content)
               : decode_name(gltf, uri, &resource->name);
}
