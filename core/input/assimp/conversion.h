/* From assimp's scene to an asset. */
#pragma once

#include "input/asset/asset.h"
#include "input/files/package.h"
#include "libraries/assimp.h"

typedef struct Conversion Conversion;

/* How a format differs from the others, as assimp hands it over. */
typedef struct {
    const char *extension;

    /* Sets the asset's unit and the conversion's maps. */
    void (*orient)(Conversion *conversion);

    /* Says more of a file that assimp refused, by failing the job. Optional. */
    void (*diagnose)(Conversion *conversion);

    bool skins_need_posing; /* the vertices are not yet in the rest pose */
    bool normals_are_made_up;
} Dialect;

struct Conversion {
    Import *import;
    Asset *asset;
    const Dialect *dialect;
    Bytes content;
    Bytes original;   /* if the content was tidied for assimp */
    Package *package; /* that holds the images; or NULL */

    const AssimpLibrary *assimp;
    const struct aiScene *scene;
    Affine root;    /* stands in for the root node's transform */
    Affine upright; /* from the file's axes to ours, with y up */
    bool from_blender;

    Bytes *embedded; /* one for each of the scene's textures, once it is copied */
    NameTable embedded_names;
    LIST(uint32_t) embedded_by_name;
    uint32_t *materials; /* one for each of the scene's: the asset's index, or NO_INDEX */
};

/* Of the fields, only those before `assimp` need be set. */
bool assimp_convert(Conversion *conversion);

/* The steps of that. */
bool assimp_convert_materials(Conversion *conversion);
bool assimp_convert_nodes(Conversion *conversion);

/* NULL unless there is such an entry of that type. */
const void *assimp_metadata(const struct aiMetadata *metadata, const char *key,
                            aiMetadataType type);

static inline Bytes assimp_text(const struct aiString *string) {
    return (Bytes){string->data, strnlen(string->data, sizeof string->data)};
}

static inline Affine assimp_affine(const struct aiMatrix4x4 *m) {
    return (Affine){
        {vec3(m->a1, m->a2, m->a3), vec3(m->b1, m->b2, m->b3), vec3(m->c1, m->c2, m->c3)},
        vec3(m->a4, m->b4, m->c4)};
}

/* For the formats. */
enum { SNIFFED_BYTES = 4096 };

static inline const char *find_text(Bytes text, const char *wanted) {
    return text.size ? memmem(text.data, text.size, wanted, strlen(wanted)) : NULL;
}

static inline Affine from_z_up(void) {
    return affine_rotation(-90, vec3(1, 0, 0));
}
