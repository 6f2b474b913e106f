/* Materials that other formats give in MTL's terms. A reader fills in a definition and hands it to
 * mtl_add_material, so that one set of rules makes all formats look alike. */
#pragma once

#include "input/mtl/map_line.h"
#include "input/mtl/rules.h"

/* An empty one, in a library of its own that stands for this file. NULL on failure. */
Definition *definition_new(Job *job, const char *file);

/* The names in the line must last as long as the job. */
bool definition_set_map(Job *job, Definition *definition, TextureSlot slot, MapLine line);

static inline void definition_set_color(Definition *definition, MtlColor which, Color color) {
    definition->colors[which] = color;
    definition->has_color[which] = true;
}

static inline void definition_set_scalar(Definition *definition, MtlScalar which, float value) {
    definition->scalars[which] = value;
    definition->has_scalar[which] = true;
}
