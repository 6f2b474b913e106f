#include "input/gltf/buffer.h"

#include <stdio.h>

#include "input/gltf/json.h"
#include "input/gltf/meshopt.h"
#include "input/gltf/uri.h"

static bool load_buffer(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    Bytes *bytes = result;
    UriContent resource = {.content = gltf->binary_chunk};
    bool is_chunk = index == 0 && resource.content.data && !gltf_member(gltf, json, "uri");
    if (!is_chunk && !gltf_resolve_uri(gltf, json, &resource))
        return false;
    *bytes = resource.content;
    char field[32];
    snprintf(field, sizeof field, "buffers[%u].uri", index);
    if (resource.name.data &&
        !import_side_file(gltf->import, gltf_place(gltf), field, resource.name, bytes))
        return false;
    uint32_t length = gltf_integer(gltf, json, "byteLength", 0);
    return !bytes->data || length <= bytes->size ||
           gltf_fail(gltf, json, "has a byteLength of %u, but its data is cut off after %zu bytes",
                     length, bytes->size);
}

/* The part of a buffer that an object's `buffer`, `byteOffset` and `byteLength` give. */
static bool read_slice(Gltf *gltf, const cJSON *json, Bytes *slice) {
    uint32_t index = gltf_index(gltf, json, "buffer", BUFFERS);
    size_t offset = gltf_integer(gltf, json, "byteOffset", 0);
    size_t length = gltf_integer(gltf, json, "byteLength", 0);
    if (!gltf_require(gltf, json, "buffer") || !gltf_require(gltf, json, "byteLength"))
        return false;
    const Bytes *buffer = gltf_load(gltf, BUFFERS, index, sizeof *buffer, load_buffer);
    if (!buffer || !buffer->data)
        return buffer;
    if (offset + length > buffer->size)
        return gltf_fail(gltf, json, "ends at byte %zu, past the %zu bytes of buffers[%u]",
                         offset + length, buffer->size, index);
    *slice = (Bytes){buffer->data + offset, length};
    return true;
}

static bool load_view(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    BufferView *view = result;
    const cJSON *compression = gltf_extension(gltf, json, "EXT_meshopt_compression");
    (void)index;
    view->stride = gltf_integer(gltf, json, "byteStride", 0);
    return read_slice(gltf, compression ? compression : json, &view->bytes) &&
           (!compression || !view->bytes.data ||
            gltf_meshopt_decode(gltf, compression, &view->bytes));
}

const BufferView *gltf_buffer_view(Gltf *gltf, const cJSON *parent) {
    if (!gltf_require(gltf, parent, "bufferView"))
        return NULL;
    return gltf_load(gltf, BUFFER_VIEWS, gltf_index(gltf, parent, "bufferView", BUFFER_VIEWS),
                     sizeof(BufferView), load_view);
}
