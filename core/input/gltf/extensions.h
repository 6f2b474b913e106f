/* What happens to the extensions that raypost doesn't know. */
#pragma once

#include "input/gltf/document.h"

bool gltf_check_required_extensions(const Gltf *gltf);
bool gltf_warn_of_material_extensions(Gltf *gltf, const cJSON *material);
