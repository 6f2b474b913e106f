#include "diff/appearance.h"

#include "base/hash.h"
#include "image/srgb.h"

/* Of 255: above the noise of a JPEG that was saved again. */
static const float LEVEL_TOLERANCE = 20, FACTOR_STEPS = 512, UV_STEPS = 4096;

static bool has_colors(const Scene *scene) {
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (scene->meshes.items[i].colors)
            return true;
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        Color c = material->color;
        if (material->textured ||
            fmaxf(fabsf(c.r - c.g), fabsf(c.g - c.b)) > (material->name ? 0.02 : 0.2))
            return true;
    }
    return false;
}

Scrutiny scrutiny_for(const Scene *before, const Scene *after) {
    if (before->model.format == after->model.format)
        return COMPARE_ALL;
    return has_colors(before) && has_colors(after) ? COMPARE_COLORS : COMPARE_NOTHING;
}

/* The steps are offset, so that no round number lies on one. */
static uint64_t hash_floats(uint64_t hash, const void *floats, size_t size, float steps) {
    for (size_t at = 0; at + sizeof(float) <= size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        hash = hash_mix(hash + 1, (uint64_t)llrintf(fminf(value * steps + 0.37f, 1e15f)));
    }
    return hash;
}

/* The fields from one up to another, which are all floats. */
#define HASH_FIELDS(hash, record, first, end)                                                      \
    hash_floats(hash, &(record)->first,                                                            \
                (size_t)((const char *)&(record)->end - (const char *)&(record)->first),           \
                FACTOR_STEPS)

static uint64_t hash_factors(const Material *m) {
    uint64_t hash = HASH_FIELDS(m->alpha_mode + 4U * m->unlit, m, color, alpha_mode);
    return m->model == REFLECTION_PHONG ? HASH_FIELDS(hash, &m->phong, ambient, ambient_is_color)
                                        : HASH_FIELDS(hash, &m->pbr, metallic, volume);
}

static uint64_t hash_image(const Image *image) {
    uint64_t hash = image->width;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        hash = hash_mix(hash + 1, image->texels[i]);
    return hash;
}

static uint64_t hash_maps(uint64_t hash, const Material *material, const uint64_t *images) {
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++) {
        const Texture *map = material_texture(material, slot);
        if (map)
            hash = hash_floats(hash_mix(hash + slot, images[map->image] + map->channel),
                               map->transform, sizeof map->transform, UV_STEPS);
    }
    return hash;
}

bool appearance_begin(Job *job, const Soup *soup, Scrutiny scrutiny, Appearance *appearance) {
    const Scene *scene = soup->scene;
    uint64_t *images = job_alloc(job, scene->images.count, sizeof *images);
    *appearance =
        (Appearance){soup, scrutiny, job_alloc(job, scene->materials.count, sizeof(MaterialHash))};
    for (size_t i = 0; i < scene->images.count && job_continues(job); i++)
        images[i] = hash_image(&scene->images.items[i].image);
    for (size_t i = 0; i < scene->materials.count && job_continues(job); i++) {
        const Material *material = &scene->materials.items[i];
        uint64_t factors = scrutiny == COMPARE_ALL ? hash_factors(material) : 0;
        uint64_t color = hash_floats(factors, &material->color, sizeof(Color), FACTOR_STEPS);
        appearance->hashes[i] = (MaterialHash){factors, hash_maps(color, material, images)};
    }
    job_free(job, images);
    return job_continues(job);
}

/* What a face is covered with. Each array is NULL, or else indexed by the corners beside it. */
typedef struct {
    const Scene *scene;
    uint32_t index;
    const Material *material;
    const Uv *uvs[2];
    const uint32_t *colors;
    Corners uv_corners, color_corners;
} Covering;

static Covering covering_of(Swatch swatch) {
    const Scene *scene = swatch.appearance->soup->scene;
    FaceSource source = swatch.appearance->soup->sources[swatch.face];
    const Shape *shape = &scene->shapes.items[source.shape];
    const Mesh *mesh =
        shape->kind == SHAPE_MESH && !shape->recolored ? &scene->meshes.items[shape->mesh] : NULL;
    uint32_t own = mesh && mesh->materials ? mesh->materials[source.triangle] : NO_INDEX;
    Covering covering = {scene, .index = own == NO_INDEX ? shape->material : own};
    covering.material = &scene->materials.items[covering.index];
    if (mesh && mesh->uvs && covering.material->textured &&
        mesh->uv_corners[source.triangle].at[0] != NO_INDEX) {
        covering.uvs[0] = mesh->uvs;
        covering.uvs[1] = mesh->second_uvs ? mesh->second_uvs : mesh->uvs;
        covering.uv_corners = mesh->uv_corners[source.triangle];
    }
    if (mesh && mesh->colors && covering.material->vertex_colors != VERTEX_COLORS_IGNORE) {
        covering.color_corners =
            (mesh->color_corners ? mesh->color_corners : mesh->triangles)[source.triangle];
        uint32_t first = covering.color_corners.at[0];
        covering.colors = first != NO_INDEX && mesh->colors[first] ? mesh->colors : NULL;
    }
    return covering;
}

uint64_t swatch_hash(Swatch swatch) {
    if (swatch.appearance->scrutiny == COMPARE_NOTHING)
        return 0;
    Covering covering = covering_of(swatch);
    uint64_t hash = swatch.appearance->hashes[covering.index].whole;
    for (int i = 0; i < 3; i++) {
        if (covering.uvs[0])
            hash +=
                hash_floats(0, &covering.uvs[0][covering.uv_corners.at[i]], sizeof(Uv), UV_STEPS);
        if (covering.colors)
            hash += hash_mix(1, covering.colors[covering.color_corners.at[i]]);
    }
    return hash;
}

/* Without UVs a map can't be compared point by point, so it counts as a factor. */
static uint64_t factors_of(Swatch swatch) {
    Covering covering = covering_of(swatch);
    MaterialHash hash = swatch.appearance->hashes[covering.index];
    return covering.material->textured && !covering.uvs[0] ? hash.whole : hash.factors;
}

bool swatches_share_factors(Swatch a, Swatch b) {
    return a.appearance->scrutiny != COMPARE_ALL || factors_of(a) == factors_of(b);
}

bool swatch_varies(Swatch swatch) {
    Covering covering = covering_of(swatch);
    return swatch.appearance->scrutiny != COMPARE_NOTHING && (covering.uvs[0] || covering.colors);
}

static Vec3 barycentric(Swatch swatch, Vec3 point) {
    const Face *face = &swatch.appearance->soup->faces[swatch.face];
    Vec3 normal = face_normal(face), weights;
    for (int i = 0; i < 3; i++)
        weights.at[i] =
            vec3_dot(normal, vec3_cross(vec3_sub(face_corner(face, (i + 1) % 3), point),
                                        vec3_sub(face_corner(face, (i + 2) % 3), point)));
    return vec3_scale(weights, 1 / vec3_dot(normal, normal));
}

static Quad levels_of(uint32_t texel) {
    return (Quad){texel & 255, texel >> 8 & 255, texel >> 16 & 255, texel >> 24};
}

static size_t wrapped(double at, uint32_t size, Wrap wrap) {
    if (wrap == WRAP_MIRROR)
        at = fabs(at - 2 * round(at / 2));
    else if (wrap != WRAP_CLAMP)
        at -= floor(at);
    return (size_t)fmin(fmax(at * size, 0), size - 1);
}

/* White where there is no map. */
static Quad map_at(const Covering *covering, TextureSlot slot, Vec3 weights) {
    const Texture *map = material_texture(covering->material, slot);
    if (!map || !covering->uvs[0])
        return quad_all(255);
    double at[2] = {0};
    for (int i = 0; i < 3; i++) {
        Uv uv = covering->uvs[map->uv_set][covering->uv_corners.at[i]];
        for (int axis = 0; axis < 2; axis++)
            at[axis] += weights.at[i] * (map->transform[axis][0] * uv.u +
                                         map->transform[axis][1] * uv.v + map->transform[axis][2]);
    }
    const Image *image = &covering->scene->images.items[map->image].image;
    return levels_of(image->texels[wrapped(1 - at[1], image->height, map->wrap[1]) * image->width +
                                   wrapped(at[0], image->width, map->wrap[0])]);
}

/* The map times the vertex colours. */
static Quad color_at(const Covering *covering, Vec3 weights) {
    Quad tint = quad_all(covering->colors ? 0 : 255);
    for (int i = 0; covering->colors && i < 3; i++)
        tint += levels_of(covering->colors[covering->color_corners.at[i]]) * (float)weights.at[i];
    return map_at(covering, TEXTURE_COLOR, weights) * tint / 255;
}

static Quad factor_of(const Covering *covering, bool encoded) {
    bool replaced = covering->colors && covering->material->vertex_colors == VERTEX_COLORS_REPLACE;
    Color c = replaced ? color_grey(1) : covering->material->color;
    return encoded ? (Quad){srgb_encode(c.r), srgb_encode(c.g), srgb_encode(c.b), 0}
                   : (Quad){c.r, c.g, c.b, 0};
}

static bool are_close(Quad a, Quad b) {
    QuadBits far = quad_max(a - b, b - a) > LEVEL_TOLERANCE;
    return !(far[0] | far[1] | far[2] | far[3]);
}

bool swatches_agree_at(Swatch a, Swatch b, Vec3 point) {
    Scrutiny scrutiny = a.appearance->scrutiny;
    if (scrutiny == COMPARE_NOTHING)
        return true;
    Covering first = covering_of(a), second = covering_of(b);
    Vec3 on_first = barycentric(a, point), on_second = barycentric(b, point);
    Quad x = color_at(&first, on_first), y = color_at(&second, on_second);
    if (scrutiny ==
        COMPARE_COLORS) /* converters copy a colour's numbers, whatever their encoding */
        return are_close(x * factor_of(&first, true), y * factor_of(&second, true)) ||
               are_close(x * factor_of(&first, true), y * factor_of(&second, false)) ||
               are_close(x * factor_of(&first, false), y * factor_of(&second, true));
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++)
        if (!are_close(map_at(&first, slot, on_first), map_at(&second, slot, on_second)))
            return false;
    return are_close(x, y);
}
