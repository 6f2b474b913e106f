/* The surface record: what the one shader reads, whichever rules turned MTL text into it. */
#pragma once

#include "image/image.h"

typedef struct {
    float r, g, b;
} Color;

static inline Color color_grey(float level) {
    return (Color){level, level, level};
}

static inline bool color_is_black(Color color) {
    return color.r == 0 && color.g == 0 && color.b == 0;
}

/* One decoded file, shared by all the maps that name it. */
typedef struct {
    const char *name;
    Image image;
} Texture;

typedef enum {
    MAP_KA,
    MAP_KD,
    MAP_KS,
    MAP_KE,
    MAP_NS,      /* Ns is multiplied by red, 0 to 1 */
    MAP_OPACITY, /* opacity is multiplied by alpha or, if the image has none, by luminance */
    MAP_RELIEF,
    MAP_COUNT
} MapRole;

typedef struct {
    bool used;
    bool clamp;                /* clamp on both axes, whatever the shape's own rule */
    uint32_t texture;          /* index in Scene.textures */
    float scale[2], offset[2]; /* the look-up is at (u, v) * scale + offset */
} Map;

typedef enum {
    RELIEF_OBJECT_NORMALS,  /* replaces the normal, in the shape's own space */
    RELIEF_TANGENT_NORMALS, /* red along +u, green along +v */
    RELIEF_HEIGHTS,         /* by luminance */
} Relief;

/* Colours and Ns are finite and not negative. */
typedef struct {
    const char *name; /* NULL for those that no library defines */
    Color ka, kd, ks, ke;
    Color tf; /* black is opaque */
    float ns;
    float ni;      /* above 0 */
    float opacity; /* below 1, the rest passes unbent */
    Map maps[MAP_COUNT];
    Relief relief;
    float relief_strength;

    /* On a mesh with vertex colours, Ka and Kd are this times the vertex colour, unless the
     * material has a Kd map. */
    Color paint;

    bool ambient_on_kd; /* Ka is ignored: Kd, after its map, stands in for it */
    bool highlight;     /* lights show in Ks */
    bool reflects;      /* Ir is traced */
    bool unlit;         /* from `color`: neither vertex colours nor the studio alter its Ke */
} Material;
