#include "input/scene/paint.h"

#include "base/hash.h"

enum { RECENT_COPIES = 1024 };

typedef struct {
    uint32_t first, count;
} MaterialRange;

/* Some of the scene's materials in one colour, which will be numbered from `index`. */
typedef struct {
    MaterialRange of;
    Color color;
    uint32_t index;
} PaintedCopy;

typedef struct {
    Job *job;
    Scene *scene;
    MaterialRange *of_faces; /* for each mesh; empty until a shape asks */
    LIST(PaintedCopy) copies;
    size_t material_count;             /* with all those copies */
    PaintedCopy recent[RECENT_COPIES]; /* by hash, so that a palette's colours are made once */
} Painter;

/* Glass shows its colour in what passes. Ka stays as much dimmer than Kd as it was. */
static void paint_phong(Material *material, Color color) {
    float ka = color_luminance(material->phong.ambient), kd = color_luminance(material->color);
    if (material_transmits(material)) {
        material->phong.transmission = color_is_black(color) ? color_grey(1e-6) : color;
        return;
    }
    material->phong.ambient = color_scale(color, ka > 0 && ka < kd ? ka / kd : 1);
    material->color = color;
}

static Material painted(Material material, Color color) {
    material.name = NULL;
    material.vertex_colors = VERTEX_COLORS_IGNORE;
    if (material.model == REFLECTION_PHONG)
        paint_phong(&material, color);
    else
        material.color = (Color){fminf(color.r, 1), fminf(color.g, 1), fminf(color.b, 1)};
    return material;
}

static MaterialRange range_of_faces(const Mesh *mesh) {
    uint32_t least = NO_INDEX, greatest = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        uint32_t own = mesh->materials[t];
        least = own < least ? own : least;
        greatest = own != NO_INDEX && own > greatest ? own : greatest;
    }
    return (MaterialRange){least, greatest - least + 1};
}

/* Moves `first` to where the copy will be. */
static bool plan_copy(Painter *painter, MaterialRange *range, Color color) {
    PaintedCopy wanted = {*range, color, (uint32_t)painter->material_count};
    uint64_t hash =
        hash_mix(range->first, (uint64_t)(color.r * 1e6 + color.g * 1e4 + color.b * 300));
    PaintedCopy *known = &painter->recent[hash % RECENT_COPIES];
    if (known->of.first != range->first || known->of.count != range->count ||
        known->color.r != color.r || known->color.g != color.g || known->color.b != color.b) {
        *known = wanted;
        painter->material_count += range->count;
        if (!list_push(painter->job, &painter->copies, wanted))
            return false;
    }
    range->first = known->index;
    return true;
}

static bool plan_shape(Painter *painter, Shape *shape, Color color) {
    MaterialRange own = {shape->material, 1};
    if (!job_continues(painter->job) || !plan_copy(painter, &own, color))
        return false;
    shape->material = own.first;
    if (shape->kind != SHAPE_MESH || !painter->scene->meshes.items[shape->mesh].materials)
        return true;
    MaterialRange *faces = &painter->of_faces[shape->mesh];
    if (!faces->count)
        *faces = range_of_faces(&painter->scene->meshes.items[shape->mesh]);
    MaterialRange copy = *faces;
    bool planned = plan_copy(painter, &copy, color);
    shape->material_offset = copy.first - faces->first;
    return planned;
}

static bool make_copies(Painter *painter) {
    Job *job = painter->job;
    Scene *scene = painter->scene;
    if (painter->material_count - scene->materials.count > job->limits.max_primitives)
        return job_fail_limit(job, LIMIT_PRIMITIVES, (Place){scene->main_file, 0},
                              "painting makes more than %zu materials; use fewer colours",
                              job->limits.max_primitives);
    if (!list_reserve(job, &scene->materials, painter->material_count - scene->materials.count))
        return false;
    for (size_t i = 0; i < painter->copies.count && job_continues(job); i++) {
        const PaintedCopy *copy = &painter->copies.items[i];
        for (uint32_t m = 0; m < copy->of.count; m++)
            scene->materials.items[scene->materials.count++] =
                painted(scene->materials.items[copy->of.first + m], copy->color);
    }
    return job_continues(job);
}

bool paint_shapes(Job *job, Scene *scene, const PaintedShape *shapes, size_t count) {
    if (!count)
        return true;
    Painter painter = {job, scene, job_calloc(job, scene->meshes.count, sizeof(MaterialRange)),
                       .material_count = scene->materials.count};
    bool done = painter.of_faces != NULL;
    for (size_t i = 0; done && i < count; i++)
        done = plan_shape(&painter, &scene->shapes.items[shapes[i].shape], shapes[i].color);
    done = done && make_copies(&painter);
    job_free(job, painter.copies.items);
    job_free(job, painter.of_faces);
    return done;
}
