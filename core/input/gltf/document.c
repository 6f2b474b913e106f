#include "input/gltf/document.h"

#include "input/gltf/json.h"

enum { STEPS_PER_PRIMITIVE = 16 };

static const struct {
    const char *name, *extension;
} TABLES[TABLE_COUNT] = {
    [ACCESSORS] = {"accessors", NULL},
    [BUFFERS] = {"buffers", NULL},
    [BUFFER_VIEWS] = {"bufferViews", NULL},
    [CAMERAS] = {"cameras", NULL},
    [IMAGES] = {"images", NULL},
    [MATERIALS] = {"materials", NULL},
    [MESHES] = {"meshes", NULL},
    [NODES] = {"nodes", NULL},
    [SAMPLERS] = {"samplers", NULL},
    [SCENES] = {"scenes", NULL},
    [SKINS] = {"skins", NULL},
    [TEXTURES] = {"textures", NULL},
    [LIGHTS] = {"lights", "KHR_lights_punctual"},
    [VARIANTS] = {"variants", "KHR_materials_variants"},
};

static bool index_table(Gltf *gltf, const cJSON *array, Table *table) {
    size_t count = (size_t)cJSON_GetArraySize(array);
    if (!count)
        return true;
    if (!(table->objects = job_alloc(gltf->job, count, sizeof(void *))) ||
        !(table->loaded = job_calloc(gltf->job, count, sizeof(void *))))
        return false;
    for (const cJSON *item = array->child; item; item = item->next) {
        if (!cJSON_IsObject(item))
            return gltf_fail(gltf, item, "must be an object");
        table->objects[table->count++] = item;
    }
    return true;
}

bool gltf_index_tables(Gltf *gltf) {
    for (TableName i = 0; i < TABLE_COUNT; i++) {
        const char *extension = TABLES[i].extension;
        const cJSON *owner = extension ? gltf_extension(gltf, gltf->root, extension) : gltf->root;
        gltf->tables[i].name = TABLES[i].name;
        if (!index_table(gltf, gltf_array(gltf, owner, TABLES[i].name), &gltf->tables[i]))
            return false;
    }
    return job_continues(gltf->job);
}

void *gltf_load(Gltf *gltf, TableName table, uint32_t index, size_t size, Loader *load) {
    if (index == NO_INDEX)
        return NULL;
    void **loaded = &gltf->tables[table].loaded[index];
    if (!*loaded) {
        void *result = job_calloc(gltf->job, 1, size);
        if (result && load(gltf, gltf->tables[table].objects[index], index, result) &&
            job_continues(gltf->job))
            *loaded = result;
    }
    return *loaded;
}

bool gltf_spend(Gltf *gltf, size_t steps) {
    Job *job = gltf->job;
    gltf->work += steps;
    if (gltf->work / STEPS_PER_PRIMITIVE <= job->limits.max_primitives)
        return job_continues(job);
    return job_fail_limit(job, LIMIT_PRIMITIVES, gltf_place(gltf),
                          "the model's morph targets, skins and copies are more work than the "
                          "limit of %zu primitives allows; use fewer",
                          job->limits.max_primitives);
}
