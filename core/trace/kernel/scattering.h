/* What both reflection models answer with. */
#pragma once

#include "trace/kernel/vec.h"

/* pi f cos(theta), so that white matte is 1 when it faces the light. It comes in two parts, since
 * the course gives a light a colour for each. */
typedef struct {
    Rgb diffuse, specular;
} Reflectance;

typedef enum { SIDE_REFLECTION, SIDE_TRANSMISSION } Side;

typedef struct {
    Mask lanes; /* that have one */
    Vec direction;
    Rgb weight; /* f cos(theta) / pdf */
    Lanes pdf;  /* 0 if no light's sample could have given this direction */
} BsdfSample;
