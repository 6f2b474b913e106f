/* The project settings of PrusaSlicer, Bambu Studio and OrcaSlicer: which filament prints what, and
 * which meshes are mere aids, such as modifiers. */
#pragma once

#include "input/files/package.h"

/* A part of an object: a component with this id, or else a range of its triangles. */
typedef struct {
    uint32_t id, first_triangle, last_triangle;
    uint32_t filament; /* from 1; 0 leaves it to the object */
    enum { VOLUME_PRINTED, VOLUME_AID, VOLUME_NEGATIVE } role;
} SlicerVolume;

typedef struct {
    uint32_t id, filament;
    size_t first_volume, volume_count;
} SlicerObject;

typedef struct {
    Job *job;
    LIST(uint32_t) filaments; /* sRGB texels; 0 for one without a colour */
    LIST(SlicerObject) objects;
    LIST(SlicerVolume) volumes;
    NameTable object_ids; /* numbered as the objects */
} Slicer;

bool slicer_read(Package *package, Slicer *slicer);

/* These give NULL if there are no settings for it. */
const SlicerObject *slicer_object(const Slicer *slicer, uint32_t id);

/* Volumes are listed as the components are, so `position` says which to look at. */
const SlicerVolume *slicer_component(const Slicer *slicer, const SlicerObject *object,
                                     size_t position, uint32_t id);

/* The triangles must come in order; `next` starts at 0. */
const SlicerVolume *slicer_range(const Slicer *slicer, const SlicerObject *object, size_t triangle,
                                 size_t *next);

/* 0 if it has none. */
static inline uint32_t slicer_color(const Slicer *slicer, uint32_t filament) {
    return filament && filament <= slicer->filaments.count ? slicer->filaments.items[filament - 1]
                                                           : 0;
}
