/* The table of points on the surfaces that glow. */
#pragma once

#include "trace/light_table.h"
#include "trace/render.h"

/* A point that may enter the table. A short ray at it finds what it really emits, after textures,
 * holes and other surfaces in the same plane. */
typedef struct {
    LightPoint point;
    float area; /* that it stands for */
    uint32_t object;
    uint32_t primitive; /* NO_INDEX but in a mesh */
} EmitterProbe;

/* Planes are endless, and unlit colours no brighter than white, so neither is in it. */
bool light_table_of_emitters(Render *render, LightTable *table);
