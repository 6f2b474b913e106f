#include "input/gltf/texture.h"

#include <stdio.h>

#include "input/gltf/buffer.h"
#include "input/gltf/json.h"
#include "input/gltf/uri.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648, REPEAT = 10497 };

static Bytes embedded_name(const Gltf *gltf, const cJSON *json, uint32_t index) {
    char path[32];
    snprintf(path, sizeof path, "images[%u]", index);
    const char *name = gltf_name(gltf, json, "name");
    name = name ? name : job_string(gltf->job, bytes_of(path));
    return bytes_of(name ? name : "");
}

/* The result is its index in the asset, or NO_INDEX if its buffer is missing. */
static bool load_image(Gltf *gltf, const cJSON *json, uint32_t index, void *result) {
    UriContent resource = {0};
    *(uint32_t *)result = NO_INDEX;
    if (gltf_member(gltf, json, "bufferView")) {
        const BufferView *view = gltf_buffer_view(gltf, json);
        if (!view || !view->bytes.data)
            return view;
        resource.content = view->bytes;
    } else if (!gltf_resolve_uri(gltf, json, &resource)) {
        return false;
    }
    ImageSource source = {
        .name = resource.name, .named_at = gltf_place(gltf), .content = resource.content};
    if (source.content.data)
        source.name = embedded_name(gltf, json, index);
    return asset_add_image(gltf->import, gltf->asset, source, result);
}

/* The fallback is quicker to decode than the WebP, but may be a mere placeholder. */
static uint32_t image_of(Gltf *gltf, const cJSON *texture) {
    const cJSON *webp = gltf_extension(gltf, texture, "EXT_texture_webp");
    uint32_t index = gltf_index(gltf, webp ? webp : texture, "source", IMAGES);
    if (index == NO_INDEX)
        gltf_warn(gltf, OMITTED_TEXTURE, texture,
                  "has no image that raypost reads, so it is left out; export the textures as PNG, "
                  "JPEG or WebP");
    const uint32_t *image = gltf_load(gltf, IMAGES, index, sizeof *image, load_image);
    return image ? *image : NO_INDEX;
}

static Wrap wrap_of(const Gltf *gltf, const cJSON *sampler, const char *key) {
    uint32_t mode = gltf_integer(gltf, sampler, key, REPEAT);
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static void read_sampler(const Gltf *gltf, const cJSON *sampler, Texture *texture) {
    texture->wrap[0] = wrap_of(gltf, sampler, "wrapS");
    texture->wrap[1] = wrap_of(gltf, sampler, "wrapT");
    texture->nearest = gltf_integer(gltf, sampler, "magFilter", 0) == NEAREST;
}

/* KHR_texture_transform. glTF's v runs down the image, so it is flipped before and after. */
static void read_transform(const Gltf *gltf, const cJSON *json, Texture *texture) {
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(gltf, json, "rotation", 0);
    gltf_numbers(gltf, json, "offset", 2, offset);
    gltf_numbers(gltf, json, "scale", 2, scale);
    float uu = (float)(cos(angle) * scale[0]), uv = (float)(sin(angle) * scale[1]);
    float vu = (float)(-sin(angle) * scale[0]), vv = (float)(cos(angle) * scale[1]);
    float rows[2][3] = {{uu, -uv, uv + (float)offset[0]}, {-vu, vv, 1 - vv - (float)offset[1]}};
    if (isfinite(rows[0][2]) && isfinite(rows[1][2]))
        memcpy(texture->transform, rows, sizeof rows);
    else
        gltf_fail(gltf, json, "has numbers that are too large");
}

/* Which of the mesh's two sets of UVs is to hold TEXCOORD_n. */
static uint8_t claim_uv_set(Gltf *gltf, GltfMaterial *material, const cJSON *info, uint32_t n) {
    for (uint8_t set = 0; set < material->uv_set_count; set++)
        if (material->uv_sets[set] == n)
            return set;
    if (material->uv_set_count < COUNT_OF(material->uv_sets)) {
        material->uv_sets[material->uv_set_count] = n;
        return material->uv_set_count++;
    }
    gltf_warn(gltf, OMITTED_UV_SET, info,
              "uses a third set of UVs, and is drawn with the first; give a material at most two");
    return 0;
}

void gltf_read_texture(Gltf *gltf, GltfMaterial *material, const cJSON *parent, const char *key,
                       TextureSlot slot, Channel channel) {
    const cJSON *info = gltf_object(gltf, parent, key);
    if (!info || !gltf_require(gltf, info, "index"))
        return;
    const cJSON *json = gltf_follow(gltf, info, "index", TEXTURES);
    const cJSON *sampler = gltf_follow(gltf, json, "sampler", SAMPLERS);
    const cJSON *transform = gltf_extension(gltf, info, "KHR_texture_transform");
    Texture texture = texture_plain(json ? image_of(gltf, json) : NO_INDEX);
    if (texture.image == NO_INDEX)
        return;
    uint32_t n = gltf_integer(gltf, transform, "texCoord", gltf_integer(gltf, info, "texCoord", 0));
    texture.uv_set = claim_uv_set(gltf, material, info, n);
    texture.channel = channel;
    read_sampler(gltf, sampler, &texture);
    material->names_filter |= gltf_member(gltf, sampler, "magFilter") != NULL;
    read_transform(gltf, transform, &texture);
    material_set_texture(gltf->job, &material->record, slot, texture);
}
