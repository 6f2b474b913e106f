#include "input/gltf/extensions.h"

#include "input/gltf/json.h"

static const char *const KNOWN[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    NULL,
};

/* A model can do without these, at the cost of its textures. */
static const char *const IMAGE_EXTENSIONS[] = {"KHR_texture_basisu", "EXT_texture_avif",
                                               "EXT_texture_astc", "MSFT_texture_dds", NULL};

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static bool check_required(const Gltf *gltf, const char *name, size_t position) {
    bool is_for_images = is_among(name, IMAGE_EXTENSIONS);
    if (is_among(name, KNOWN) || (is_for_images && gltf->import->missing->skip))
        return true;
    Problem problem;
    problem_format(&problem, FAULT_UNSUPPORTED, gltf_place(gltf),
                   "extensionsRequired[%zu] is %.80s, which raypost doesn't read; export the model "
                   "%s",
                   position, name,
                   is_for_images ? "with PNG, JPEG or WebP textures" : "without it");
    if (is_for_images)
        problem_suggest(&problem, "missing", "skip");
    return job_fail_with(gltf->job, &problem);
}

bool gltf_check_required_extensions(const Gltf *gltf) {
    const cJSON *required = gltf_array(gltf, gltf->root, "extensionsRequired"), *item;
    size_t position = 0;
    cJSON_ArrayForEach(item, required) {
        if (!cJSON_IsString(item))
            return gltf_fail(gltf, item, "must be a string");
        if (!check_required(gltf, item->valuestring, position++))
            return false;
    }
    return true;
}

/* Vendors' extensions mostly carry data for their own programs, but Khronos' change the look. */
bool gltf_warn_of_material_extensions(Gltf *gltf, const cJSON *material) {
    static const char PREFIX[] = "KHR_materials_";
    const cJSON *extensions = gltf_object(gltf, material, "extensions"), *item;
    cJSON_ArrayForEach(item, extensions) {
        if (strncmp(item->string, PREFIX, strlen(PREFIX)) == 0 && item->child &&
            !is_among(item->string, KNOWN))
            return gltf_warn(gltf, OMITTED_EXTENSION, item,
                             "is left out, since raypost doesn't draw this extension");
    }
    return true;
}
