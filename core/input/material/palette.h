/* The materials that drawn surfaces use. Only these enter the scene, and only their maps are read.
 * Each call hands out the index in Scene.materials; the records are filled in at the end. */
#pragma once

#include "input/material/textures.h"

typedef struct {
    const Definition *definition;
    bool on_curved_shape;
    uint32_t requests[TEXTURE_SLOTS];
} PaletteEntry;

typedef struct {
    Job *job;
    Scene *scene;
    Textures textures;
    LIST(PaletteEntry) entries; /* numbered from `first` in the scene */
    uint32_t first, white, clay;
} Palette;

Palette palette_start(FileSet *fileset, MissingFiles *missing, Scene *scene);

bool palette_use(Palette *palette, Definition *definition, bool on_curved_shape, uint32_t *index);
bool palette_use_white(Palette *palette, uint32_t *index);
bool palette_use_clay(Palette *palette, uint32_t *index);

/* Decodes the maps, fills in the scene's materials, and warns of surprises. */
bool palette_finish(Palette *palette);
