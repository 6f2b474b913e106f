#include "input/3mf/meshes.h"

#include "input/3mf/appearance.h"
#include "input/3mf/hex.h"

enum { MAX_PAINT_DEPTH = 32 };

/* Fills a list with NO_INDEX up to `wanted` items. */
#define list_pad(job, list, wanted)                                                                \
    ((list)->count == (wanted) || (list_reserve(job, list, (wanted) - (list)->count) &&            \
                                   (memset((list)->items + (list)->count, 0xff,                    \
                                           ((wanted) - (list)->count) * sizeof *(list)->items),    \
                                    (list)->count = (wanted), true)))

bool threemf_open_object(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    PendingMesh *mesh = &reader->mesh;
    Resource object = {RESOURCE_OBJECT, .first = reader->components.count,
                       .object = {NO_INDEX, .is_aid = xml_says(element, "type", "other")}};
    *mesh = (PendingMesh){.group = NO_INDEX};
    if (!threemf_add_resource(reader, element, object))
        return false;
    if (reader->part == reader->root)
        mesh->settings = slicer_object(&reader->slicer, threemf_current(reader)->key.id);
    return xml_optional_index(element, "pid", &mesh->group) &&
           xml_optional_index(element, "pindex", &mesh->index);
}

bool threemf_read_vertex(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    Vec3 point;
    reader->mesh.stated_vertices++;
    return xml_number(element, "x", &point.x) && xml_number(element, "y", &point.y) &&
           xml_number(element, "z", &point.z) &&
           list_push(reader->job, &reader->mesh.vertices, point);
}

static Corners three_from(size_t first) {
    return (Corners){{first, first + 1, first + 2}};
}

static bool add_triangle(ThreeMf *reader, Corners triangle, const SurfaceProperty *appearance) {
    Job *job = reader->job;
    PendingMesh *mesh = &reader->mesh;
    size_t before = mesh->triangles.count;
    if (before + reader->import->triangle_count >= job->limits.max_primitives)
        return fail_primitives(job, (Place){reader->asset->path, 0});
    if (appearance->material != NO_INDEX &&
        !(list_pad(job, &mesh->materials, before) &&
          list_push(job, &mesh->materials, appearance->material)))
        return false;
    if (appearance->has_colors &&
        !(list_pad(job, &mesh->color_corners, before) &&
          list_push(job, &mesh->color_corners, three_from(mesh->colors.count))))
        return false;
    if (appearance->has_uvs && !(list_pad(job, &mesh->uv_corners, before) &&
                                 list_push(job, &mesh->uv_corners, three_from(mesh->uvs.count))))
        return false;
    for (int corner = 0; corner < 3; corner++)
        if ((appearance->has_colors &&
             !list_push(job, &mesh->colors, appearance->colors[corner])) ||
            (appearance->has_uvs && !list_push(job, &mesh->uvs, appearance->uvs[corner])))
            return false;
    return list_push(job, &mesh->triangles, triangle);
}

/* A slicer's paint on one triangle: a tree in hexadecimal digits, read from the last. A digit's
 * low two bits say how many sides are halved, and the others which corner to start from. In a leaf
 * they are the filament instead: 0 for none, and 3 for more digits to add. */
typedef struct {
    ThreeMf *reader;
    const XmlElement *element;
    const char *attribute;
    Bytes digits;
    uint32_t unpainted; /* a material */
} Paint;

static int take_digit(Paint *paint) {
    return paint->digits.size ? hex_digit(paint->digits.data[--paint->digits.size]) : -1;
}

static bool refuse_paint(const Paint *paint) {
    return xml_refuse(paint->element, paint->attribute, "a slicer's code for paint");
}

static bool paint_leaf(Paint *paint, Corners triangle, uint32_t filament) {
    for (int digit = 15; filament >= 3 && digit == 15; filament += (uint32_t)digit)
        if ((digit = take_digit(paint)) < 0)
            return refuse_paint(paint);
    uint32_t color = slicer_color(&paint->reader->slicer, filament);
    SurfaceProperty appearance = {.material = paint->unpainted};
    return (!color || threemf_plain_material(paint->reader, color, &appearance.material)) &&
           add_triangle(paint->reader, triangle, &appearance);
}

static bool paint_triangle(Paint *paint, Corners triangle, int depth) {
    /* In the order of their digits. 3, 4 and 5 are the middles of the sides from 0, 1 and 2. */
    static const Corners PIECES[3][4] = {{{{4, 2, 0}}, {{0, 1, 4}}},
                                         {{{1, 2, 5}}, {{3, 1, 5}}, {{0, 3, 5}}},
                                         {{{3, 4, 5}}, {{4, 2, 5}}, {{3, 1, 4}}, {{0, 3, 5}}}};
    PendingMesh *mesh = &paint->reader->mesh;
    int digit = take_digit(paint), halved = digit & 3;
    if (digit < 0 || depth > MAX_PAINT_DEPTH)
        return refuse_paint(paint);
    if (!halved)
        return paint_leaf(paint, triangle, (uint32_t)digit >> 2);
    uint32_t points[6];
    for (int i = 0; i < 3; i++)
        points[i] = triangle.at[(i + (digit >> 2)) % 3];
    for (int i = 0; i < 3; i++) {
        Vec3 sum =
            vec3_add(mesh->vertices.items[points[i]], mesh->vertices.items[points[(i + 1) % 3]]);
        points[3 + i] = (uint32_t)mesh->vertices.count;
        if (!list_push(paint->reader->job, &mesh->vertices, vec3_scale(sum, 0.5)))
            return false;
    }
    for (int piece = 0; piece <= halved; piece++)
        if (!paint_triangle(paint, corners_through(points, PIECES[halved - 1][piece]), depth + 1))
            return false;
    return true;
}

/* What a triangle leaves out is its first corner's, or else its object's. */
static bool read_properties(ThreeMf *reader, const XmlElement *element,
                            SurfaceProperty *appearance) {
    const PendingMesh *mesh = &reader->mesh;
    ResourceKey key = {reader->part, mesh->group};
    uint32_t indices[3] = {NO_INDEX};
    if (!xml_optional_index(element, "p1", &indices[0]) ||
        (indices[0] != NO_INDEX && !xml_optional_index(element, "pid", &key.id)))
        return false;
    if (key.id == NO_INDEX)
        return true;
    indices[1] = indices[2] = indices[0] = indices[0] == NO_INDEX ? mesh->index : indices[0];
    if (!xml_optional_index(element, "p2", &indices[1]) ||
        !xml_optional_index(element, "p3", &indices[2]))
        return false;
    const Resource *group = threemf_find(reader, key);
    if (!group || group->kind < RESOURCE_BASE_MATERIALS || indices[0] >= group->count ||
        indices[1] >= group->count || indices[2] >= group->count)
        return threemf_skip(reader, xml_place(element),
                            "the colours of triangles whose pid or index names no property");
    return threemf_appearance(reader, element, group, indices, appearance);
}

static bool read_corners(const PendingMesh *mesh, const XmlElement *element, Corners *triangle) {
    static const char *const NAMES[] = {"v1", "v2", "v3"};
    if (!xml_index(element, "v1", &triangle->at[0]) ||
        !xml_index(element, "v2", &triangle->at[1]) || !xml_index(element, "v3", &triangle->at[2]))
        return false;
    for (int corner = 0; corner < 3; corner++)
        if (triangle->at[corner] >= mesh->stated_vertices)
            return xml_refuse(element, NAMES[corner], "the index of one of the mesh's vertices");
    return true;
}

static bool add_painted(ThreeMf *reader, const XmlElement *element, Corners triangle,
                        const SurfaceProperty *appearance) {
    const char *attribute =
        xml_attribute(element, "paint_color").size ? "paint_color" : "mmu_segmentation";
    Paint paint = {reader, element, attribute, xml_attribute(element, attribute),
                   appearance->material};
    return paint.digits.size ? paint_triangle(&paint, triangle, 0)
                             : add_triangle(reader, triangle, appearance);
}

bool threemf_read_triangle(void *context, const XmlElement *element) {
    ThreeMf *reader = context;
    PendingMesh *mesh = &reader->mesh;
    const Slicer *slicer = &reader->slicer;
    const SlicerVolume *volume =
        slicer_range(slicer, mesh->settings, mesh->stated_triangles++, &mesh->volume);
    bool has_more = element->attribute_count > 3;
    SurfaceProperty appearance = {.material = NO_INDEX};
    Corners triangle;
    if (volume && volume->role != VOLUME_PRINTED)
        return threemf_skip_volume(reader, volume);
    if (!read_corners(mesh, element, &triangle) ||
        (volume && !threemf_plain_material(reader, slicer_color(slicer, volume->filament),
                                           &appearance.material)) ||
        ((has_more || mesh->group != NO_INDEX) && !read_properties(reader, element, &appearance)))
        return false;
    return has_more && slicer->filaments.count ? add_painted(reader, element, triangle, &appearance)
                                               : add_triangle(reader, triangle, &appearance);
}

bool threemf_close_object(void *context, Bytes text) {
    (void)text;
    ThreeMf *reader = context;
    Job *job = reader->job;
    PendingMesh *pending = &reader->mesh;
    size_t count = pending->triangles.count;
    if (!count)
        return true;
    if ((pending->materials.count && !list_pad(job, &pending->materials, count)) ||
        (pending->colors.count && !list_pad(job, &pending->color_corners, count)) ||
        (pending->uvs.count && !list_pad(job, &pending->uv_corners, count)))
        return false;
    MeshBuilder builder = asset_mesh_builder(reader->import, reader->asset);
    builder.smoothing = SMOOTH_TO_CREASE;
    builder.mesh = (Mesh){.materials = pending->materials.items,
                          .colors = pending->colors.items,
                          .color_corners = pending->color_corners.items,
                          .uvs = pending->uvs.items,
                          .uv_corners = pending->uv_corners.items};
    return builder_adopt(&builder, pending->vertices.items, pending->vertices.count,
                         pending->triangles.items, count) &&
           asset_add_mesh(reader->import, reader->asset, &builder,
                          &threemf_current(reader)->object.mesh);
}
