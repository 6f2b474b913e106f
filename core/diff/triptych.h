/* The picture of a difference: before, after and the change, side by side above their captions. */
#pragma once

#include "diff/compare.h"
#include "sheet/sheet.h"
#include "trace/world.h"

/* The change is drawn twice: on the muted model, and alone, to shine through what covers it. */
typedef enum { LAYER_BEFORE, LAYER_AFTER, LAYER_CHANGE, LAYER_XRAY, LAYERS } Layer;

typedef struct {
    const Comparison *comparison;
    Scene scenes[LAYERS];
    World worlds[LAYERS];
    View *views; /* LAYERS of them for each of the sheet's cells */
    Sheet sheet;
} Triptych;

/* The scenes are prepared and aligned, and all three must outlast the triptych. */
bool triptych_plan(Job *job, const Scene *before, const Scene *after, const Comparison *comparison,
                   const Options *options, Triptych *triptych);
bool triptych_build(Job *job, const Kernel *kernel, Triptych *triptych);
bool triptych_draw(Job *job, Triptych *triptych, Bytes *picture);
