#include "input/scene/assemble.h"

#include "input/asset/read.h"
#include "input/asset/up_axis.h"
#include "input/scene/expand.h"
#include "input/scene/paint.h"
#include "input/scene/transforms.h"
#include "input/text/lexer.h"

enum { NOT_READ = NO_INDEX - 1 };

typedef struct {
    Prototype prototype;
    bool shows_materials; /* some copy is not recolored */
    bool needs_default;   /* and comes before any `usemtl` */
    bool is_measured;     /* for `fit` */
    Affine to_unit_height;
} SceneModel;

typedef struct {
    Placer *placer;
    Import *import;
    SceneGraph graph;
    NameTable paths;
    LIST(SceneModel) models; /* numbered as `paths` */
    uint32_t
        *model_named;   /* for each name: an index in `models`, NOT_READ, or NO_INDEX if missing */
    size_t shape_count; /* with each instance of each model */
    LIST(PaintedShape) painted;
} SceneAssembly;

static bool read_model(SceneAssembly *assembly, Reference name, uint32_t *index) {
    Import *import = assembly->import;
    uint32_t file;
    *index = NO_INDEX;
    if (!job_continues(import->job) ||
        !fileset_find(import->fileset, reference_place(name), name.name, &file))
        return false;
    if (file == NO_INDEX) {
        assembly->graph.lacks_file = true;
        return missing_add(import->missing, reference_place(name), name.name, NULL, true);
    }
    *index =
        names_add(import->job, &assembly->paths, bytes_of(fileset_path(import->fileset, file)));
    SceneModel model = {0};
    return *index < assembly->models.count ||
           (*index != NO_INDEX && asset_read(import, file, name.order, &model.prototype.asset) &&
            list_push(import->job, &assembly->models, model));
}

static bool is_model(const Node *node) {
    return node->kind == NODE_SHAPE && node->shape.kind == SHAPE_MESH;
}

/* Reads a model for its first copy, notes what each asks of it, and refuses too many. */
static bool survey_node(void *context, const Node *node) {
    SceneAssembly *assembly = context;
    if (!is_model(node))
        return true;
    Reference name = assembly->graph.models.items[node->shape.mesh];
    uint32_t *index = &assembly->model_named[node->shape.mesh];
    if (*index == NOT_READ && !read_model(assembly, name, index))
        return false;
    if (*index == NO_INDEX)
        return true;
    SceneModel *model = &assembly->models.items[*index];
    model->shows_materials |= !node->shape.recolored;
    model->needs_default |= !node->shape.recolored && node->shape.material == NO_INDEX;
    assembly->shape_count += model->prototype.asset.instances.count - 1;
    return assembly->shape_count <= assembly->import->job->limits.max_primitives ||
           fail_primitives(assembly->import->job, reference_place(name));
}

static bool read_models(SceneAssembly *assembly) {
    Job *job = assembly->import->job;
    size_t count = assembly->graph.models.count;
    if (!(assembly->model_named = job_alloc(job, count, sizeof(uint32_t))))
        return false;
    for (size_t i = 0; i < count; i++)
        assembly->model_named[i] = NOT_READ;
    return !count || graph_expand(job, &assembly->graph, survey_node, assembly);
}

static bool bind_materials(SceneAssembly *assembly) {
    if (!mtl_bind_scene(assembly->import, &assembly->graph.mtl, assembly->models.count,
                        assembly->graph.lacks_file, &assembly->placer->own))
        return false;
    for (size_t i = 0; i < assembly->models.count; i++) {
        SceneModel *model = &assembly->models.items[i];
        Asset *asset = &model->prototype.asset;
        if (model->shows_materials && !asset_bind(assembly->import, asset, model->needs_default))
            return false;
    }
    return true;
}

static bool measure_model(Job *job, SceneModel *model, Place place) {
    const Asset *asset = &model->prototype.asset;
    Bounds bounds;
    UpAxis up;
    if (!asset_up_axis(job, asset, &up) || !asset_bounds(job, asset, upright_axes(up), &bounds))
        return false;
    double height = bounds_size(bounds).y;
    if (height <= 1e-9 * vec3_length(bounds_size(bounds)))
        return job_fail(job, FAULT_CONTENT, place,
                        "'%s' is flat, so it has no height to fit; size it with 'scale'",
                        asset->path);
    Vec3 foot = vec3(bounds_center(bounds).x, bounds.low.y, bounds_center(bounds).z);
    Affine upright = upright_axes(up),
           scaling = affine_scaling(vec3(1 / height, 1 / height, 1 / height));
    upright.shift = vec3_scale(foot, -1);
    model->to_unit_height = affine_compose(&scaling, &upright);
    model->is_measured = true;
    return true;
}

static bool fit_copy(Job *job, SceneModel *model, const Node *node, Affine *to_world) {
    if (!model->is_measured && !measure_model(job, model, node->place))
        return false;
    Affine scaling = affine_scaling(vec3(node->fit, node->fit, node->fit));
    Affine fitting = affine_compose(&scaling, &model->to_unit_height);
    if (!compose_soundly(job, node->place, to_world, &fitting, to_world))
        return false;
    return fabs(affine_determinant(to_world)) >= pow(MAX_MAGNITUDE, -3) ||
           job_fail(job, FAULT_CONTENT, node->place,
                    "this makes the model too small: expected a scale of %g or more",
                    1 / MAX_MAGNITUDE);
}

static bool place_model(SceneAssembly *assembly, const Node *node, Shape *copy) {
    uint32_t index = assembly->model_named[copy->mesh];
    if (index == NO_INDEX || !assembly->models.items[index].prototype.asset.instances.count)
        return true;
    SceneModel *model = &assembly->models.items[index];
    return (node->fit == 0 || fit_copy(assembly->import->job, model, node, &copy->to_world)) &&
           place_copy(assembly->placer, &model->prototype, copy, node->place);
}

/* No two shapes of a scene share a triangle. */
static bool place_primitive(SceneAssembly *assembly, Shape *shape) {
    Scene *scene = assembly->placer->scene;
    if (shape->kind == SHAPE_TRIANGLE) {
        if (!list_push(assembly->import->job, &scene->triangles,
                       assembly->graph.triangles.items[shape->triangle]))
            return false;
        shape->triangle = (uint32_t)scene->triangles.count - 1;
    }
    return place_shape(assembly->placer, *shape);
}

static bool place_node(void *context, const Node *node) {
    SceneAssembly *assembly = context;
    Placer *placer = assembly->placer;
    Shape shape = node->shape;
    if (node->kind == NODE_LIGHT)
        return place_light(placer, assembly->graph.lights.items[node->target], &shape.to_world,
                           node->place);
    size_t first = placer->scene->shapes.count;
    shape.material = shape.recolored ? node->color_material : shape.material;
    placer->materials.painting = node->painted;
    if (!(is_model(node) ? place_model(assembly, node, &shape) : place_primitive(assembly, &shape)))
        return false;
    for (size_t i = first; node->painted && i < placer->scene->shapes.count; i++)
        if (!list_push(assembly->import->job, &assembly->painted,
                       (PaintedShape){(uint32_t)i, node->paint}))
            return false;
    return true;
}

static bool place_nodes(SceneAssembly *assembly) {
    Job *job = assembly->import->job;
    SceneGraph *graph = &assembly->graph;
    bool done = list_reserve(job, &assembly->placer->scene->shapes, assembly->shape_count) &&
                graph_expand(job, graph, place_node, assembly);
    job_free(job, graph->roots.items);
    job_free(job, graph->members.items);
    job_free(job, graph->triangles.items);
    return done;
}

/* The option's image replaces the scene's own, together with its strength and turn. */
static bool place_own_environment(SceneAssembly *assembly) {
    const SceneGraph *graph = &assembly->graph;
    ImageSource image = {.name = graph->environment.name,
                         .named_at = reference_place(graph->environment)};
    return !graph->environment.line || *assembly->import->options->environment ||
           place_environment(assembly->placer, image, graph->environment_strength,
                             graph->environment_degrees);
}

bool scene_assemble(Placer *placer, uint32_t file) {
    Import *import = placer->import;
    Scene *scene = placer->scene;
    SceneAssembly assembly = {.placer = placer, .import = import};
    if (!scene_file_read(import, file, scene, &assembly.graph))
        return false;
    if (import->options->look != LOOK_AUTO) {
        scene->studio = import->options->look != LOOK_CLASSIC;
        scene->photo = import->options->look == LOOK_PHOTO;
    }
    assembly.shape_count = assembly.graph.totals.shapes;
    if (!mtl_open_scene(import, &assembly.graph.own_libraries, &assembly.graph.mtl) ||
        !read_models(&assembly) || !bind_materials(&assembly) || !place_nodes(&assembly) ||
        !place_own_environment(&assembly) || !placer_finish(placer) ||
        !missing_check(import->missing) ||
        !paint_shapes(import->job, scene, assembly.painted.items, assembly.painted.count))
        return false;
    job_free(import->job, assembly.painted.items);
    return scene->shapes.count || !assembly.graph.lacks_file ||
           job_fail(import->job, FAULT_CONTENT, (Place){scene->main_file, 0},
                    "nothing is left to draw without the missing files; add them");
}
