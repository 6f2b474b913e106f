/* `paint`: a shape gets copies of its finished materials, in another colour. */
#pragma once

#include "scene/scene.h"

typedef struct {
    uint32_t shape; /* an index in the scene */
    Color color;
} PaintedShape;

bool paint_shapes(Job *job, Scene *scene, const PaintedShape *shapes, size_t count);
