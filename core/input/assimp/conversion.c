#include "input/assimp/conversion.h"

#include <assimp/commonMetaData.h>
#include <assimp/config.h>

static const struct {
    const char *name;
    int value;
} SETTINGS[] = {
    {AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true},
    {AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true},
    {AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false},
    {AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false},
    {AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false},
};

const void *assimp_metadata(const struct aiMetadata *metadata, const char *key,
                            aiMetadataType type) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (metadata->mValues[i].mType == type &&
            bytes_equal(assimp_text(&metadata->mKeys[i]), bytes_of(key)))
            return metadata->mValues[i].mData;
    return NULL;
}

static bool fail_import(Conversion *conversion) {
    const char *reason = conversion->assimp->aiGetErrorString();
    if (conversion->dialect->diagnose)
        conversion->dialect->diagnose(conversion);
    if (!*reason || strstr(reason, "___magic___")) /* its name for a file in memory */
        reason = "its start is not that of this format";
    return job_fail(conversion->import->job, FAULT_CONTENT, (Place){conversion->asset->path, 0},
                    "this %s file is damaged, or of a kind that raypost doesn't read (%.400s); "
                    "export it again, or as glTF",
                    conversion->asset->format->name, reason);
}

static bool import_scene(Conversion *conversion) {
    const AssimpLibrary *assimp = conversion->assimp;
    Bytes content = conversion->content;
    if (!content.size || content.size > UINT32_MAX)
        return job_fail(conversion->import->job, FAULT_CONTENT, (Place){conversion->asset->path, 0},
                        "the file is %s", content.size ? "larger than 4 GiB; split it" : "empty");
    struct aiPropertyStore *store = assimp->aiCreatePropertyStore();
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        assimp->aiSetImportPropertyInteger(store, SETTINGS[i].name, SETTINGS[i].value);
    conversion->scene = assimp->aiImportFileFromMemoryWithProperties(
        content.data, (unsigned)content.size, 0, conversion->dialect->extension, store);
    assimp->aiReleasePropertyStore(store);
    return conversion->scene || fail_import(conversion);
}

static bool name_exporter(Conversion *conversion) {
    const struct aiString *name =
        assimp_metadata(conversion->scene->mMetaData, AI_METADATA_SOURCE_GENERATOR, AI_AISTRING);
    Asset *asset = conversion->asset;
    if (!name || !assimp_text(name).size)
        return true;
    asset->exporter = job_string(conversion->import->job, assimp_text(name));
    conversion->from_blender = asset->exporter && strstr(asset->exporter, "Blender");
    return asset->exporter != NULL;
}

/* A model on its own keeps the file's coordinates if it can, so that `up` and the dimensions mean
 * the file's axes. In a scene it is turned to stand as the others do. */
static void stand_upright(Conversion *conversion) {
    const Import *import = conversion->import;
    const Affine *upright = &conversion->upright;
    bool has_z_up = upright->rows[0].x == 1 && upright->rows[1].z == 1;
    bool keeps_axes = import->options->up != UP_AUTO || (import->lone_model && has_z_up);
    conversion->asset->up = keeps_axes && has_z_up ? UP_Z : UP_Y;
    if (!keeps_axes)
        conversion->root = affine_compose(upright, &conversion->root);
}

static bool convert_scene(Conversion *conversion) {
    if (!conversion->scene->mRootNode)
        return true;
    conversion->root = assimp_affine(&conversion->scene->mRootNode->mTransformation);
    conversion->upright = affine_identity();
    conversion->dialect->orient(conversion);
    stand_upright(conversion);
    return name_exporter(conversion) && assimp_convert_materials(conversion) &&
           assimp_convert_nodes(conversion);
}

bool assimp_convert(Conversion *conversion) {
    if (!(conversion->assimp = assimp_library(conversion->import->job)) ||
        !import_scene(conversion))
        return false;
    bool converted = convert_scene(conversion);
    conversion->assimp->aiReleaseImport(conversion->scene);
    return converted;
}
