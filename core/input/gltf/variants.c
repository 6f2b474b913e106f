#include "input/gltf/variants.h"

#include "input/asset/choices.h"
#include "input/gltf/json.h"

bool gltf_read_variants(Gltf *gltf) {
    const Table *variants = &gltf->tables[VARIANTS];
    for (uint32_t i = 0; i < variants->count; i++) {
        const char *name = gltf_name(gltf, variants->objects[i], "name");
        if (!list_push(gltf->job, &gltf->asset->variants, name ? name : ""))
            return false;
    }
    gltf->variant = chosen_variant(gltf->import, gltf->asset);
    return job_continues(gltf->job);
}

static bool lists_chosen_variant(const Gltf *gltf, const cJSON *mapping) {
    const cJSON *variants = gltf_array(gltf, mapping, "variants"), *item;
    cJSON_ArrayForEach(item, variants) {
        if (gltf_as_index(gltf, item, VARIANTS) == gltf->variant)
            return true;
    }
    return false;
}

uint32_t gltf_primitive_material(const Gltf *gltf, const cJSON *primitive) {
    const cJSON *extension = gltf->variant == NO_INDEX
                                 ? NULL
                                 : gltf_extension(gltf, primitive, "KHR_materials_variants");
    const cJSON *mappings = gltf_array(gltf, extension, "mappings"), *mapping;
    cJSON_ArrayForEach(mapping, mappings) {
        if (lists_chosen_variant(gltf, mapping))
            return gltf_index(gltf, mapping, "material", MATERIALS);
    }
    return gltf_index(gltf, primitive, "material", MATERIALS);
}
