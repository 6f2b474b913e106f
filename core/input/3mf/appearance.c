#include "input/3mf/appearance.h"

#include <stdio.h>

#include "input/3mf/hex.h"
#include "input/mtl/described.h"

#define WHITE UINT32_MAX

/* What a material is made from, and known by. */
typedef struct {
    uint32_t color;   /* or, with a texture, what lies under that: 0 if its alpha is ignored */
    uint32_t texture; /* a resource, or NO_INDEX */
    uint32_t multiplies;
} Recipe;

static uint32_t blend(uint32_t below, uint32_t above, bool multiplies) {
    Quad under = texel_levels(below), over = texel_levels(above);
    Quad levels = multiplies ? under * over / 255 : under + (over - under) * (over[3] / 255);
    return vertex_color(levels) | OPAQUE;
}

/* A material has one image and no layers, so this paints the image over the colour, and gives the
 * result as a PPM file. A damaged image stays as it is, to be reported with the others. */
static bool flatten(Job *job, Recipe recipe, const char *name, Bytes *content) {
    enum { HEADER_ROOM = 32 };
    ImageRequest request = {.name = name, .file = *content};
    if (!images_decode(job, &request, 1))
        return false;
    const Image *image = &request.image;
    if (request.flaw.fault)
        return true;
    size_t texels = (size_t)image->width * image->height;
    char *file = job_alloc(job, HEADER_ROOM + 3 * texels, 1);
    if (!file)
        return false;
    char *at = file + snprintf(file, HEADER_ROOM, "P6 %u %u 255\n", image->width, image->height);
    for (size_t i = 0; i < texels; i++) {
        uint32_t texel = blend(recipe.color, image->texels[i], recipe.multiplies);
        for (int channel = 0; channel < 3; channel++)
            *at++ = (char)(texel >> 8 * channel);
    }
    job_free(job, image->texels);
    job_free(job, image->low_bytes);
    *content = (Bytes){file, (size_t)(at - file)};
    return true;
}

static bool describe_texture(ThreeMf *reader, Recipe recipe, Definition *definition) {
    const Resource *resource = &reader->resources.items[recipe.texture];
    const char *name = resource->texture.name;
    MapLine line = map_line_plain(bytes_of(name + (*name == '/')), 0);
    line.texture = resource->texture.sampling;
    if (resource->texture.part != NO_INDEX)
        line.content = package_content(&reader->package, resource->texture.part);
    definition_set_scalar(definition, MTL_D, 1);
    return (!recipe.color || !line.content.data ||
            flatten(reader->job, recipe, name, &line.content)) &&
           definition_set_map(reader->job, definition, TEXTURE_COLOR, line);
}

/* Some writers leave alpha at 0, and nobody prints an invisible part. */
static void describe_color(uint32_t color, Definition *definition) {
    Quad levels = texel_levels(color) / 255;
    definition_set_color(definition, MTL_KD, (Color){levels[0], levels[1], levels[2]});
    definition_set_scalar(definition, MTL_D, levels[3] > 0 ? levels[3] : 1);
}

/* All have the gloss of plastic. */
static bool material_for(ThreeMf *reader, Recipe recipe, uint32_t *material) {
    *material = names_add_copy(reader->job, &reader->material_keys, BYTES_OF_VALUE(recipe));
    if (*material < reader->asset->materials.count)
        return true;
    Definition *definition = definition_new(reader->job, reader->asset->path);
    if (*material == NO_INDEX || !definition)
        return false;
    definition_set_color(definition, MTL_KS, color_grey(0.2F));
    definition_set_scalar(definition, MTL_NS, 16);
    if (recipe.texture == NO_INDEX)
        describe_color(recipe.color, definition);
    else if (!describe_texture(reader, recipe, definition))
        return false;
    return mtl_add_material(reader->import, reader->asset, definition, material);
}

bool threemf_plain_material(ThreeMf *reader, uint32_t color, uint32_t *material) {
    *material = NO_INDEX;
    return !color || material_for(reader, (Recipe){color, NO_INDEX, false}, material);
}

/* Lays one group's properties over those so far. */
static void add_layer(const ThreeMf *reader, const Resource *group, const uint32_t indices[3],
                      bool multiplies, Recipe *recipe, SurfaceProperty *appearance) {
    if (group->kind == RESOURCE_COORDINATES) {
        for (int corner = 0; corner < 3; corner++)
            appearance->uvs[corner] = reader->coordinates.items[group->first + indices[corner]];
        *recipe = (Recipe){appearance->colors[0], group->texture_resource, multiplies};
        appearance->has_uvs = true;
        return;
    }
    bool is_first = !appearance->colors[0], is_base = group->kind == RESOURCE_BASE_MATERIALS;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t color = reader->colors.items[group->first + indices[is_base ? 0 : corner]];
        uint32_t *below = &appearance->colors[corner];
        *below = !is_first ? blend(*below, color, multiplies) : is_base ? color : color | OPAQUE;
    }
    *recipe = (Recipe){is_base ? appearance->colors[0] : WHITE, NO_INDEX, false};
    appearance->has_colors = !is_base;
}

static bool add_layers(ThreeMf *reader, const XmlElement *triangle, const Resource *group,
                       const uint32_t indices[3], Recipe *recipe, SurfaceProperty *appearance) {
    for (size_t layer = 0; layer < group->layers.count; layer++) {
        if (appearance->has_uvs)
            return threemf_skip(reader, xml_place(triangle), "the layers that lie over a texture");
        uint32_t own[3];
        for (int corner = 0; corner < 3; corner++)
            own[corner] = reader->layers.items[group->first + indices[corner]].indices[layer];
        add_layer(reader, &reader->resources.items[group->layers.groups[layer]], own,
                  group->layers.multiplies >> layer & 1, recipe, appearance);
    }
    return true;
}

bool threemf_appearance(ThreeMf *reader, const XmlElement *triangle, const Resource *group,
                        const uint32_t indices[3], SurfaceProperty *appearance) {
    Recipe recipe = {0, NO_INDEX, false};
    *appearance = (SurfaceProperty){.material = NO_INDEX};
    if (group->kind != RESOURCE_LAYERS)
        add_layer(reader, group, indices, false, &recipe, appearance);
    else if (!add_layers(reader, triangle, group, indices, &recipe, appearance))
        return false;
    appearance->has_colors &= !appearance->has_uvs;
    return (!recipe.color && !appearance->has_uvs) ||
           material_for(reader, recipe, &appearance->material);
}
