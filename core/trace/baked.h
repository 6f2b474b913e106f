/* Tables that the program in bake/ works out when raypost is built, so that no picture pays for
 * them. */
#pragma once

#include "trace/environment.h"

enum { ALBEDO_STEPS = 32 };

/* Directional albedos, by roughness and then by the square root of the view's cosine, each in even
 * steps from 0 to 1. A word holds two numbers from 0 to 1 in 16 bits each. */
typedef struct {
    uint32_t ggx[ALBEDO_STEPS][ALBEDO_STEPS];   /* under Schlick's term: what F0 and F90 multiply */
    uint32_t ggx_mean[ALBEDO_STEPS];            /* the same over all views, weighted by cosine */
    uint32_t sheen[ALBEDO_STEPS][ALBEDO_STEPS]; /* the albedo up to 1, and 1 over any excess */
} AlbedoTables;

typedef struct {
    AlbedoTables albedo;
    Environment studio; /* x is to the camera's right, y above it and z behind it */
} Baked;

extern const Baked BAKED;
