#include "diff/triptych.h"

#include "diff/caption.h"
#include "image/srgb.h"
#include "scene/prepare.h"
#include "scene/viewpoints.h"
#include "trace/render.h"

enum { PANELS = 3, CAPTIONS_A_PANEL = 12 /* their height, against its width */ };

static const float XRAY_OPACITY = 0.3f, HIDDEN_XRAY_OPACITY = 0.7f;

/* Some of a patch's colour is its own light, so that it shows in a groove too. The red leans to
 * magenta and is darker than the green, for eyes that confuse the two. */
static const float GLOW = 0.25f;
static const uint8_t PAINTS[PATCH_KINDS][3] = {
    [PATCH_KEPT] = {190, 195, 203},           [PATCH_ADDED] = {40, 200, 100},
    [PATCH_REMOVED] = {228, 48, 66},          [PATCH_RECOLORED] = {255, 180, 20},
    [PATCH_SLIGHTLY_ADDED] = {160, 208, 182}, [PATCH_SLIGHTLY_REMOVED] = {220, 172, 180},
};

static const Label BEFORE = {"BEFORE", {87, 96, 106}}, AFTER = {"AFTER", {87, 96, 106}},
                   UNCHANGED = {"UNCHANGED", {87, 96, 106}}, HIDDEN = {"HIDDEN", {87, 96, 106}};
static const Label LEGEND[PATCH_KINDS] = {[PATCH_ADDED] = {"ADDED", {26, 147, 72}},
                                          [PATCH_REMOVED] = {"REMOVED", {207, 34, 52}},
                                          [PATCH_RECOLORED] = {"MATERIAL", {196, 126, 0}}};

static Material material_for(PatchKind kind) {
    const uint8_t *rgb = PAINTS[kind];
    Color color = {srgb_decode((float)rgb[0] / 255), srgb_decode((float)rgb[1] / 255),
                   srgb_decode((float)rgb[2] / 255)};
    Material material = material_metallic_roughness();
    float glow = kind == PATCH_KEPT || kind >= PATCH_SLIGHTLY_ADDED ? 0 : GLOW;
    material.color = color_scale(color, 1 - glow);
    material.emission = color_scale(color, glow);
    material.pbr.roughness = 0.6f;
    return material;
}

static bool add_patches(Job *job, const Comparison *comparison, PatchKind kind, Scene *scene) {
    const Faces *faces = &comparison->patches.of[kind];
    uint32_t count = (uint32_t)faces->count, index = (uint32_t)scene->meshes.count;
    Mesh mesh = {.bounds = bounds_empty(),
                 .positions = (Float3 *)faces->items,
                 .position_count = 3 * count,
                 .triangles = job_alloc(job, count, sizeof(Corners)),
                 .triangle_count = count};
    if (!mesh.triangles || !count)
        return mesh.triangles;
    Box box = EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++) {
        mesh.triangles[i] = (Corners){{3 * i, 3 * i + 1, 3 * i + 2}};
        box = box_join(box, box_of_face(&faces->items[i]));
    }
    mesh.bounds = (Bounds){vec3(box.low[0], box.low[1], box.low[2]),
                           vec3(box.high[0], box.high[1], box.high[2])};
    Shape shape = {SHAPE_MESH, index,
                   .to_world =
                       affine_scaling(vec3(comparison->size, comparison->size, comparison->size)),
                   .mesh = index};
    shape.to_world.shift = comparison->origin;
    return list_push(job, &scene->meshes, mesh) && list_push(job, &scene->shapes, shape) &&
           list_push(job, &scene->materials, material_for(kind));
}

/* An ordinary scene of the patches of this kind and those after it. */
static bool make_scene(Job *job, const Comparison *comparison, PatchKind first, UpAxis up,
                       Scene *scene) {
    *scene = scene_empty();
    scene->studio = true;
    scene->up = up;
    for (PatchKind kind = first; kind < PATCH_KINDS; kind++)
        if (!add_patches(job, comparison, kind, scene))
            return false;
    return scene_prepare(job, scene, &(Options){0});
}

static uint32_t caption_height(const View *view) {
    return view->width / CAPTIONS_A_PANEL;
}

/* A scene's own background would make the panels differ, so only the options give one. */
static bool plan_views(Job *job, const Viewpoints *viewpoints, Options options,
                       Triptych *triptych) {
    const Scene *scenes[LAYERS];
    for (Layer layer = 0; layer < LAYERS; layer++)
        scenes[layer] = &triptych->scenes[layer];
    if (options.background.kind == BACKGROUND_AUTO)
        options.background.kind = BACKGROUND_TRANSPARENT;
    triptych->views = job_alloc(job, viewpoints->count, LAYERS * sizeof(View));
    if (!triptych->views ||
        !viewpoints_plan(job, viewpoints, scenes, LAYERS, &options, triptych->views))
        return false;
    for (size_t i = 0; i < viewpoints->count; i++) {
        View *xray = &triptych->views[i * LAYERS + LAYER_XRAY];
        xray->has_backdrop = xray->transparent = true;
        xray->shows_environment = xray->floor.used = false;
    }
    return true;
}

bool triptych_plan(Job *job, const Scene *before, const Scene *after, const Comparison *comparison,
                   const Options *options, Triptych *triptych) {
    *triptych = (Triptych){comparison, .scenes = {*before, *after}};
    bool aimed = options->azimuth.given || options->elevation.given;
    Viewpoints viewpoints =
        viewpoints_choose(options, aimed ? angles_choose(after, options) : comparison->survey.best);
    if (!make_scene(job, comparison, PATCH_KEPT, after->up, &triptych->scenes[LAYER_CHANGE]) ||
        !make_scene(job, comparison, PATCH_ADDED, after->up, &triptych->scenes[LAYER_XRAY]) ||
        !plan_views(job, &viewpoints, *options, triptych))
        return false;
    View cell = *triptych->views;
    cell.height += caption_height(&cell);
    cell.width *= PANELS;
    Options stacked = *options;
    stacked.columns = options->columns ? options->columns : 1;
    return sheet_plan(job, &stacked, &cell, viewpoints.count, &triptych->sheet);
}

bool triptych_build(Job *job, const Kernel *kernel, Triptych *triptych) {
    for (Layer layer = 0; layer < LAYERS; layer++) {
        const Scene *scene = &triptych->scenes[layer];
        double rays = view_rays(scene, &triptych->views[layer]) * triptych->sheet.cells;
        if (!world_build(job, kernel, scene, rays, &triptych->worlds[layer]))
            return false;
    }
    return true;
}

/* The part of a cell that a layer's next rows go to. */
typedef struct {
    Canvas canvas;
    float opacity;
} Panel;

static bool copy_rows(void *context, const uint8_t *pixels, size_t stride, uint32_t rows) {
    Canvas *canvas = &((Panel *)context)->canvas;
    for (size_t y = 0; y < rows; y++, canvas->pixels += canvas->stride)
        memcpy(canvas->pixels, pixels + y * stride, canvas->width * canvas->pixel_size);
    return true;
}

static bool blend_rows(void *context, const uint8_t *pixels, size_t stride, uint32_t rows) {
    Panel *panel = context;
    for (size_t y = 0; y < rows;
         y++, pixels += stride, panel->canvas.pixels += panel->canvas.stride)
        for (size_t x = 0; x < panel->canvas.width; x++)
            canvas_blend(&panel->canvas, x, 0, pixels + 4 * x,
                         panel->opacity * (float)pixels[4 * x + 3] / 255);
    return true;
}

static double hidden_share(const Survey *survey) {
    const double *areas = survey->areas;
    return survey->hidden_area ? survey->hidden_area / (areas[PATCH_ADDED] + areas[PATCH_REMOVED] +
                                                        areas[PATCH_RECOLORED])
                               : 0;
}

static void draw_caption(const Triptych *triptych, Layer layer, const Canvas *canvas) {
    for (size_t y = 0; y < canvas->height; y++)
        for (size_t x = 0; x < canvas->width; x++)
            memcpy(canvas->pixels + y * canvas->stride + x * canvas->pixel_size,
                   triptych->sheet.blank, canvas->pixel_size);
    const Survey *survey = &triptych->comparison->survey;
    Label labels[PATCH_KINDS] = {layer == LAYER_BEFORE  ? BEFORE
                                 : layer == LAYER_AFTER ? AFTER
                                                        : UNCHANGED};
    size_t count = 0;
    for (PatchKind kind = PATCH_ADDED; layer == LAYER_CHANGE && kind <= PATCH_RECOLORED; kind++)
        if (survey->areas[kind] > 0)
            labels[count++] = LEGEND[kind];
    if (count && hidden_share(survey) > 0.5)
        labels[count++] = HIDDEN;
    if (canvas->height)
        caption_draw(canvas, labels, count ? count : 1);
}

static bool draw_layer(Job *job, const Triptych *triptych, Layer layer, const View *view,
                       Canvas cell) {
    bool xray = layer == LAYER_XRAY;
    float hidden = (float)hidden_share(&triptych->comparison->survey);
    Panel panel = {cell, XRAY_OPACITY + (HIDDEN_XRAY_OPACITY - XRAY_OPACITY) * hidden};
    panel.canvas.pixels += (size_t)(xray ? LAYER_CHANGE : layer) * view->width * cell.pixel_size;
    panel.canvas.width = view->width;
    panel.canvas.height = caption_height(view);
    if (!render_view(job, &triptych->worlds[layer], view,
                     (BandSink){xray ? blend_rows : copy_rows, &panel}))
        return false;
    if (!xray)
        draw_caption(triptych, layer, &panel.canvas);
    return true;
}

static bool draw_cell(Job *job, void *context, uint32_t index, BandSink sink) {
    const Triptych *triptych = context;
    const Sheet *sheet = &triptych->sheet;
    size_t pixel_size = sheet->encoding.alpha ? 4 : 3, stride = sheet->cell_width * pixel_size;
    Canvas cell = {job_alloc(job, sheet->cell_height, stride), sheet->cell_width,
                   sheet->cell_height, pixel_size, stride};
    bool going = cell.pixels;
    for (Layer layer = 0; going && layer < LAYERS; layer++)
        going = draw_layer(job, triptych, layer, &triptych->views[index * LAYERS + layer], cell);
    going = going && sink.add(sink.context, cell.pixels, stride, cell.height);
    job_free(job, cell.pixels);
    return going;
}

bool triptych_draw(Job *job, Triptych *triptych, Bytes *picture) {
    return sheet_draw(job, &triptych->sheet, draw_cell, triptych, picture);
}
