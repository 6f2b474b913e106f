/* From MTL definitions to surface records, by the literal rules or by the exporter rules. */
#pragma once

#include "input/material/mtl.h"
#include "scene/scene.h"

/* For a shape before any `usemtl`, in the classic look. */
Material material_white(void);

/* For a model without a material. */
Material material_clay(void);

typedef enum {
    NEED_NONE,     /* the map can't change the picture */
    NEED_OPTIONAL, /* the picture is still fair without it */
    NEED_REQUIRED,
} MapNeed;

MapNeed material_map_need(const Definition *definition, TextureSlot role);

/* `textures` holds each map's index in the scene's textures, or NO_INDEX if it isn't there. The
 * name is left to the caller. */
bool material_from_definition(Job *job, const Definition *definition,
                              const uint32_t images[TEXTURE_SLOTS], const Scene *scene,
                              Material *material);

/* Warns of what the literal rules draw otherwise than a newcomer expects. `definition` is NULL for
 * the default white. */
bool material_warn(Job *job, const Scene *scene, const Definition *definition,
                   const Material *material, bool on_curved_shape);
