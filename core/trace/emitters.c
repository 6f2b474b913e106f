#include "trace/emitters.h"

#include "trace/kernel.h"
#include "trace/space.h"

enum {
    PLAIN_PROBES = 4 * LIGHT_TABLE_SIZE,
    TEXTURED_PROBES = 16 * LIGHT_TABLE_SIZE, /* since little of a texture may glow */
    PROBES_A_TASK = 1024,
    /* Copies of meshes can have any number. Past this, scattered rays alone find them. */
    MAX_WALKED_TRIANGLES = 1 << 25,
};

/* A surface is sampled where it outshines the light from all around so many times. */
static const float EMITTER_THRESHOLD = 3;

/* A triangle, or one face of a solid. */
typedef struct {
    const Shape *shape;
    Affine place; /* from its own space to the world's */
    uint32_t object, part;
} Patch;

/* A point of a patch, which spans the unit square. */
typedef struct {
    Vec3 point, along_a, along_b;
} PatchPoint;

/* Goes over the patches twice: to sum their power, and then to place probes by it. */
typedef struct {
    Render *render;
    float *glows; /* for each material, the luminance of its emission if that counts */
    bool *glowing_meshes;
    double sum, share; /* of the power so far, and of one probe */
    EmitterProbe *probes;
    uint32_t count, placed;
} EmitterSurvey;

static PatchPoint on_triangle(const Vec3 corners[3], double a, double b) {
    Vec3 ab = vec3_sub(corners[1], corners[0]), ac = vec3_sub(corners[2], corners[0]);
    double root = sqrt(a);
    Vec3 across = vec3_add(vec3_scale(ab, 1 - b), vec3_scale(ac, b));
    return (PatchPoint){vec3_add(corners[0], vec3_scale(across, root)), vec3_scale(ab, 0.5), ac};
}

static PatchPoint on_mesh(const Mesh *mesh, uint32_t triangle, double a, double b) {
    Vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_add(
            mesh->origin, vec3_from_floats(mesh->positions[mesh->triangles[triangle].at[i]].at));
    return on_triangle(corners, a, b);
}

/* The square within 1 of an axis, at this height along it. */
static PatchPoint on_square(uint32_t axis, double height, double a, double b) {
    PatchPoint on = {0};
    on.point.at[axis] = height;
    on.point.at[(axis + 1) % 3] = 2 * a - 1;
    on.point.at[(axis + 2) % 3] = 2 * b - 1;
    on.along_a.at[(axis + 1) % 3] = on.along_b.at[(axis + 2) % 3] = 2;
    return on;
}

/* On a surface of revolution about z, where the radius and the height change at these rates. */
static PatchPoint on_ring(double turn, double radius, double z, double widening, double rise) {
    double x = cos(2 * M_PI * turn), y = sin(2 * M_PI * turn);
    return (PatchPoint){vec3(x * radius, y * radius, z),
                        vec3_scale(vec3(-y, x, 0), 2 * M_PI * radius),
                        vec3(x * widening, y * widening, rise)};
}

/* Its parts are the wall and the two caps. */
static PatchPoint on_cylinder(double taper, uint32_t part, double a, double b) {
    double rim = part == 1 ? 1 : taper;
    return part == 0 ? on_ring(a, 1 + (taper - 1) * b, b, taper - 1, 1)
                     : on_ring(a, rim * sqrt(b), part - 1, rim / (2 * sqrt(b)), 0);
}

/* a and b lie strictly between 0 and 1. */
static PatchPoint on_patch(const Scene *scene, const Patch *patch, double a, double b) {
    const Shape *shape = patch->shape;
    double z = 2 * b - 1;
    switch (shape->kind) {
    case SHAPE_MESH:
        return on_mesh(&scene->meshes.items[shape->mesh], patch->part, a, b);
    case SHAPE_TRIANGLE:
        return on_triangle(scene->triangles.items[shape->triangle].corners, a, b);
    case SHAPE_SPHERE:
        return on_ring(a, sqrt(1 - z * z), z, -2 * z / sqrt(1 - z * z), 2);
    case SHAPE_CYLINDER:
        return on_cylinder(shape->taper, patch->part, a, b);
    case SHAPE_CUBE:
        return on_square(patch->part / 2, patch->part % 2 ? 1 : -1, a, b);
    default:
        return on_square(2, 0, a, b);
    }
}

/* In the world. It is as long as the patch would be large if it were all like this point. */
static Vec3 normal_at(const Patch *patch, const PatchPoint *on) {
    return vec3_cross(affine_direction(&patch->place, on->along_a),
                      affine_direction(&patch->place, on->along_b));
}

/* Exact for a flat patch, and otherwise near enough to share out the probes. */
static double rough_area(const Scene *scene, const Patch *patch) {
    int count = patch->shape->kind == SHAPE_SPHERE || patch->shape->kind == SHAPE_CYLINDER ? 5 : 1;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        PatchPoint on = on_patch(scene, patch, (i * 2 % count + 0.5) / count, (i + 0.5) / count);
        sum += vec3_length(normal_at(patch, &on));
    }
    return sum / count;
}

/* `along` is from 0 to 1 on Morton's curve, and `share` is how much of the patch it stands for. */
static EmitterProbe probe_at(const Scene *scene, const Patch *patch, double along, double share) {
    uint32_t n = (uint32_t)(fmin(along, 1) * (0x1p24 - 1));
    PatchPoint on = on_patch(scene, patch, (morton_coordinate(n) + 0.5) * 0x1p-12,
                             (morton_coordinate(n >> 1) + 0.5) * 0x1p-12);
    Vec3 normal = normal_at(patch, &on);
    double area = vec3_length(normal);
    return (EmitterProbe){{.place = float3(affine_point(&patch->place, on.point)),
                           .normal = float3(area > 0 ? vec3_unit(normal) : vec3(0, 0, 1))},
                          (float)(area * share),
                          patch->object,
                          patch->shape->kind == SHAPE_MESH ? patch->part : NO_INDEX};
}

static void survey_patch(EmitterSurvey *survey, const Patch *patch, float glow) {
    const Scene *scene = survey->render->world->scene;
    double before = survey->sum, power = glow * rough_area(scene, patch);
    survey->sum += power;
    for (; survey->probes && survey->placed < survey->count; survey->placed++) {
        double next = (survey->placed + jitter(~survey->placed)) * survey->share;
        if (next >= survey->sum)
            break;
        survey->probes[survey->placed] =
            probe_at(scene, patch, (next - before) / power, survey->share / power);
    }
}

/* How many patches of the shape may glow. */
static uint32_t parts_to_survey(const EmitterSurvey *survey, const Shape *shape) {
    bool glows = survey->glows[shape->material] > 0;
    if (shape->kind == SHAPE_MESH)
        return glows || survey->glowing_meshes[shape->mesh]
                   ? survey->render->world->scene->meshes.items[shape->mesh].triangle_count
                   : 0;
    if (!glows || shape->kind == SHAPE_PLANE)
        return 0;
    return shape->kind == SHAPE_CUBE ? 6 : shape->kind == SHAPE_CYLINDER ? 3 : 1;
}

static bool survey_shapes(EmitterSurvey *survey) {
    const World *world = survey->render->world;
    Job *job = survey->render->job;
    survey->sum = 0;
    for (uint32_t i = 0; i < world->scene->shapes.count && !job->failed; i++) {
        const Shape *shape = &world->scene->shapes.items[i];
        uint32_t parts = parts_to_survey(survey, shape);
        if (parts == 0)
            continue;
        Patch patch = {shape, space_of_world(world, &shape->to_world), i, 0};
        for (; patch.part < parts && !job->failed; patch.part++) {
            float glow = survey->glows[object_material(&world->objects[i], patch.part)];
            if (glow > 0)
                survey_patch(survey, &patch, glow);
        }
    }
    return job_continues(job);
}

/* Returns how many probes the materials call for. */
static uint32_t find_glows(EmitterSurvey *survey, float threshold) {
    const Scene *scene = survey->render->world->scene;
    uint32_t probes = 0;
    for (size_t i = 0; i < scene->materials.count; i++) {
        const Material *material = &scene->materials.items[i];
        const Texture *texture = material_texture(material, TEXTURE_EMISSION);
        float glow = material->unlit ? 0 : color_luminance(material->emission);
        bool unbounded = texture && scene->images.items[texture->image].image.rgbe;
        survey->glows[i] = glow > threshold || unbounded ? glow : 0;
        if (survey->glows[i] > 0 && probes < TEXTURED_PROBES)
            probes = texture ? TEXTURED_PROBES : PLAIN_PROBES;
    }
    return probes;
}

/* Returns how many patches there are to go over. */
static size_t find_glowing_meshes(EmitterSurvey *survey) {
    const Scene *scene = survey->render->world->scene;
    for (size_t i = 0; i < scene->meshes.count && !survey->render->job->failed; i++) {
        const Mesh *mesh = &scene->meshes.items[i];
        for (uint32_t n = 0; mesh->materials && n < mesh->triangle_count; n++)
            survey->glowing_meshes[i] |=
                mesh->materials[n] != NO_INDEX && survey->glows[mesh->materials[n]] > 0;
    }
    size_t patches = 0;
    for (size_t i = 0; i < scene->shapes.count; i++)
        patches += parts_to_survey(survey, &scene->shapes.items[i]);
    return patches;
}

static void probe_range(void *context, size_t begin, size_t end) {
    const EmitterSurvey *survey = context;
    survey->render->world->kernel->probe_emitters(survey->render, survey->probes + begin,
                                                  end - begin);
}

static bool tabulate(const EmitterSurvey *survey, float threshold, LightTable *table) {
    Job *job = survey->render->job;
    float *weights = job_alloc(job, survey->placed, sizeof *weights);
    if (!weights)
        return false;
    for (uint32_t i = 0; i < survey->placed; i++) {
        const EmitterProbe *probe = &survey->probes[i];
        weights[i] = fmaxf(color_luminance(probe->point.radiance) - threshold, 0) * probe->area;
    }
    uint32_t chosen[LIGHT_TABLE_SIZE];
    double total = light_table_deal(weights, survey->placed, chosen);
    job_free(job, weights);
    if (!(total > 1e-30 && total < 1e30))
        return true;
    *table = (LightTable){job_alloc(job, LIGHT_TABLE_SIZE, sizeof(LightPoint)), threshold,
                          .scale = (float)(1 / total)};
    for (size_t i = 0; table->points && i < LIGHT_TABLE_SIZE; i++)
        table->points[i] = survey->probes[chosen[i]].point;
    return table->points != NULL;
}

static bool place_and_tabulate(EmitterSurvey *survey, float threshold, LightTable *table) {
    Job *job = survey->render->job;
    if (!survey_shapes(survey))
        return false;
    survey->share = survey->sum / survey->count;
    survey->probes = job_alloc(job, survey->count, sizeof *survey->probes);
    return survey->probes && survey_shapes(survey) &&
           job_parallel_ranges(job, survey->placed, PROBES_A_TASK, probe_range, survey) &&
           tabulate(survey, threshold, table);
}

bool light_table_of_emitters(Render *render, LightTable *table) {
    Job *job = render->job;
    const Scene *scene = render->world->scene;
    float threshold = EMITTER_THRESHOLD * light_around(render->world, &render->view->lighting);
    EmitterSurvey survey = {render, .glows = job_alloc(job, scene->materials.count, sizeof(float)),
                            .glowing_meshes = job_calloc(job, scene->meshes.count, sizeof(bool))};
    if (!survey.glows || !survey.glowing_meshes)
        return false;
    survey.count = find_glows(&survey, threshold);
    bool done = !survey.count || find_glowing_meshes(&survey) > MAX_WALKED_TRIANGLES ||
                place_and_tabulate(&survey, threshold, table);
    job_free(job, survey.probes);
    job_free(job, survey.glowing_meshes);
    job_free(job, survey.glows);
    return done;
}
