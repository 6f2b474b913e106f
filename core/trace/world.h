/* A scene made ready for rays: in floats, moved so that the origin lies by what matters, and
 * scaled by a power of two to a size near 1. It serves any number of views. */
#pragma once

#include "scene/scene.h"
#include "trace/bvh.h"
#include "trace/environment.h"

typedef struct Kernel Kernel;

typedef enum {
    GEOMETRY_TRIANGLE,
    GEOMETRY_INSTANCE, /* of a mesh with a tree of its own */
    GEOMETRY_SPHERE,   /* a sphere that is still round */
    GEOMETRY_ELLIPSOID,
    GEOMETRY_CYLINDER,
    GEOMETRY_CUBE,
    GEOMETRY_SQUARE,
    GEOMETRY_PLANE,
} Geometry;

enum { MAX_OBJECTS = 1 << 28 };

/* A placed shape. Its own space is to_local * (p - anchor), but for a ball, whose anchor is the
 * point of its surface nearest the origin: that keeps a planet-sized floor precise. */
typedef struct {
    _Alignas(64) Float3 anchor;
    union {
        Float3 radius; /* a ball's, from its centre to the anchor */
        float taper;
    };
    Float3 to_local[3];
    uint8_t geometry;
    uint8_t flags;  /* of its own material */
    bool recolored; /* its material overrides the mesh's */
    bool mirrored;  /* its triangles wind the other way in the world */
    bool turned;    /* its normals differ from those in its own space */
    Float3 to_world[3];
    uint32_t material, material_offset; /* as in Shape */
    const Mesh *mesh;
    const Triangle *triangle; /* a lone one */
    const BvhNode *tree;      /* an instance's, in its own space */
} Object;

enum { MAX_MIP_LEVELS = 24 };

/* An image, and copies of it at half the size each. */
typedef struct {
    Image levels[MAX_MIP_LEVELS];
    uint32_t level_count;
    bool srgb;    /* its texels are decoded to linear light before they are blended */
    bool cut_out; /* its alpha cuts holes, so the colour in them must not show */
} Mipmap;

typedef struct {
    const Scene *scene;
    const Kernel *kernel;
    Vec3 origin; /* a scene's point p lies at (p - origin) * scale */
    double scale;
    bool outgrows_cache; /* so nodes and leaves are worth fetching ahead */
    uint32_t flags;      /* of all its materials together */
    bool has_vertex_colors;
    bool physical;       /* as the scene is */
    Object *objects;     /* one for each of the scene's shapes */
    const BvhNode *tree; /* of all but the planes */
    LIST(uint32_t) planes;
    Mipmap **mipmaps; /* by mipmap_index */
    const Environment *environment;
    Mipmap prefiltered; /* its levels */
    Mipmap panorama;    /* the image that it was made from */
} World;

/* `rays` is about how many camera rays will come, in all views together. It changes no hit. */
bool world_build(Job *job, const Kernel *kernel, const Scene *scene, double rays, World *world);

static inline Vec3 world_point(const World *world, Vec3 point) {
    return vec3_scale(vec3_sub(point, world->origin), world->scale);
}

static inline uint32_t surface_flags(const World *world, uint32_t material) {
    const Material *own = &world->scene->materials.items[material];
    return (material_is_opaque(own) ? 0 : SURFACE_NON_OPAQUE) |
           (own->single_sided ? SURFACE_SINGLE_SIDED : 0);
}

static inline uint32_t object_material(const Object *object, uint32_t triangle) {
    if (!object->mesh || !object->mesh->materials || object->recolored)
        return object->material;
    uint32_t own = object->mesh->materials[triangle];
    return own == NO_INDEX ? object->material : own + object->material_offset;
}

/* A mesh to be put in a tree. */
typedef struct {
    const World *world;
    uint32_t object;       /* gives the mesh and its materials */
    Float3 turn[3], shift; /* from the mesh's positions to the tree's space */
    uint32_t leaf_size;
} MeshPlacement;
