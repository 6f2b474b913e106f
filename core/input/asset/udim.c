#include "input/asset/udim.h"

#include <stdio.h>

#include "input/text/lexer.h"

#define TOKEN "<UDIM>"

enum { FIRST_TILE = 1001, TILES_ACROSS = 10, TILES_UP = 100 };

typedef struct {
    const Import *import;
    Asset *asset;
    bool *is_tiled;   /* for each of the materials that the asset had */
    NameTable copies; /* of a material and a tile; numbered as the materials after those */
    size_t first_copy;
} UdimTiling;

static const char *find_token(const ImageSource *image) {
    for (size_t i = 0; !image->content.data && i < image->name.size; i++)
        if (image->name.data[i] == '<' &&
            word_starts_with((Bytes){image->name.data + i, image->name.size - i}, TOKEN))
            return image->name.data + i;
    return NULL;
}

static bool has_tiles(const Asset *asset, const Material *material) {
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++)
        if (material_texture(material, slot) &&
            find_token(&asset->images.items[material->textures[slot].image]))
            return true;
    return false;
}

static bool move_to_tile(const UdimTiling *tiling, Texture *texture, uint32_t tile) {
    ImageSource image = tiling->asset->images.items[texture->image];
    const char *token = find_token(&image);
    if (!token)
        return true;
    char *name = job_alloc(tiling->import->job, image.name.size, 1);
    if (!name)
        return false;
    int before = (int)(token - image.name.data),
        after = (int)(image.name.size - strlen(TOKEN)) - before;
    snprintf(name, image.name.size, "%.*s%u%.*s", before, image.name.data, FIRST_TILE + tile, after,
             token + strlen(TOKEN));
    image.name = bytes_of(name);
    uint32_t column = tile % TILES_ACROSS, row = tile / TILES_ACROSS;
    texture->transform[0][2] -= (float)column;
    texture->transform[1][2] -= (float)row;
    texture->wrap[0] = texture->wrap[1] = WRAP_CLAMP;
    return asset_add_image(tiling->import, tiling->asset, image, &texture->image);
}

/* Replaces `index` by that of the material's copy for this tile. */
static bool use_tile(UdimTiling *tiling, uint32_t tile, uint32_t *index) {
    Job *job = tiling->import->job;
    uint32_t key[] = {*index, tile},
             number = names_add_copy(job, &tiling->copies, BYTES_OF_VALUE(key));
    *index = (uint32_t)tiling->first_copy + number;
    if (number == NO_INDEX || *index < tiling->asset->materials.count)
        return number != NO_INDEX;
    AssetMaterial copy = tiling->asset->materials.items[key[0]];
    const Texture *shared = copy.material.textures;
    if (!(copy.material.textures = job_alloc(job, TEXTURE_SLOTS, sizeof *shared)))
        return false;
    memcpy(copy.material.textures, shared, TEXTURE_SLOTS * sizeof *shared);
    copy.tile = FIRST_TILE + tile;
    for (TextureSlot slot = 0; slot < TEXTURE_SLOTS; slot++)
        if (material_texture(&copy.material, slot) &&
            !move_to_tile(tiling, &copy.material.textures[slot], tile))
            return false;
    return asset_add_material(tiling->import, tiling->asset, copy, index);
}

static uint32_t tile_of(const Mesh *mesh, uint32_t triangle) {
    if (!mesh->uvs || mesh->uv_corners[triangle].at[0] == NO_INDEX)
        return 0;
    double u = 0, v = 0;
    for (int corner = 0; corner < 3; corner++) {
        u += mesh->uvs[mesh->uv_corners[triangle].at[corner]].u / 3.0;
        v += mesh->uvs[mesh->uv_corners[triangle].at[corner]].v / 3.0;
    }
    return (uint32_t)fmin(fmax(ceil(u) - 1, 0), TILES_ACROSS - 1) +
           (uint32_t)fmin(fmax(ceil(v) - 1, 0), TILES_UP - 1) * TILES_ACROSS;
}

static bool is_tiled(const UdimTiling *tiling, uint32_t material) {
    return material < tiling->first_copy && tiling->is_tiled[material];
}

/* `bare` is the material of the faces that have none. */
static bool split_mesh(UdimTiling *tiling, Mesh *mesh, uint32_t bare) {
    Job *job = tiling->import->job;
    if (!mesh->materials && is_tiled(tiling, bare)) {
        if (!(mesh->materials = job_alloc(job, mesh->triangle_count, sizeof(uint32_t))))
            return false;
        memset(mesh->materials, 0xff, mesh->triangle_count * sizeof(uint32_t));
    }
    for (uint32_t t = 0; mesh->materials && t < mesh->triangle_count; t++) {
        uint32_t material = mesh->materials[t] == NO_INDEX ? bare : mesh->materials[t];
        if (!is_tiled(tiling, material))
            continue;
        if (!job_continues(job) || !use_tile(tiling, tile_of(mesh, t), &material))
            return false;
        mesh->materials[t] = material;
    }
    return true;
}

/* A mesh goes by its first instance. */
static bool split_meshes(UdimTiling *tiling) {
    Asset *asset = tiling->asset;
    bool *seen = job_calloc(tiling->import->job, asset->meshes.count, sizeof *seen), done = seen;
    for (size_t i = 0; done && i < asset->instances.count; i++) {
        const AssetInstance *instance = &asset->instances.items[i];
        uint32_t bare =
            instance->material == NO_INDEX ? asset->default_material : instance->material;
        done =
            seen[instance->mesh] || split_mesh(tiling, &asset->meshes.items[instance->mesh], bare);
        seen[instance->mesh] = true;
    }
    job_free(tiling->import->job, seen);
    return done;
}

bool asset_split_udim(const Import *import, Asset *asset) {
    UdimTiling tiling = {import, asset,
                         job_alloc(import->job, asset->materials.count, sizeof(bool)),
                         .first_copy = asset->materials.count};
    bool any = false;
    for (size_t i = 0; tiling.is_tiled && i < asset->materials.count; i++)
        any |= tiling.is_tiled[i] = has_tiles(asset, &asset->materials.items[i].material);
    bool done = tiling.is_tiled && (!any || split_meshes(&tiling));
    job_free(import->job, tiling.is_tiled);
    return done;
}
