#include "input/gltf/gltf.h"

#include "input/gltf/cameras.h"
#include "input/gltf/container.h"
#include "input/gltf/extensions.h"
#include "input/gltf/geometry.h"
#include "input/gltf/json.h"
#include "input/gltf/lights.h"
#include "input/gltf/material.h"
#include "input/gltf/variants.h"

static bool read_header(Gltf *gltf) {
    const cJSON *header = gltf_object(gltf, gltf->root, "asset");
    const cJSON *version = gltf_member(gltf, header, "version");
    if (!header)
        return gltf_fail(gltf, gltf->root, "lacks 'asset', so this is not a glTF model");
    if (!cJSON_IsString(version) || strncmp(version->valuestring, "2.", 2) != 0)
        return job_fail(gltf->job, FAULT_UNSUPPORTED, gltf_place(gltf),
                        "asset.version isn't \"2.0\"; export the model as glTF 2.0");
    gltf->asset->exporter = gltf_name(gltf, header, "generator");
    gltf->asset->up = UP_Y;
    gltf->asset->unit = 1;
    return gltf_check_required_extensions(gltf);
}

static bool read_scene(Gltf *gltf) {
    GltfNode *nodes = gltf_flatten_nodes(gltf);
    bool done = nodes && gltf_read_geometry(gltf, nodes) && gltf_read_cameras(gltf, nodes) &&
                gltf_read_lights(gltf, nodes);
    job_free(gltf->job, nodes);
    return done;
}

bool gltf_read(Import *import, Bytes content, Asset *asset) {
    Gltf gltf = {.job = import->job, .import = import, .asset = asset};
    bool done = gltf_open(&gltf, content) && read_header(&gltf) && gltf_index_tables(&gltf) &&
                gltf_read_variants(&gltf) && gltf_add_default_material(&gltf) && read_scene(&gltf);
    gltf_close(&gltf);
    return done;
}
