/* One pass finds where each run of records starts and counts the triangles. Then all workers read
 * the runs straight to their places. */
#include "input/ply/body.h"

#include "input/asset/points.h"
#include "input/ply/records.h"

typedef struct {
    PlyWalk start;
    size_t count;
    size_t first_triangle;

    PlyWalk end;      /* once it is read; it may have a flaw */
    double brightest; /* of its colours' values */
} Run;

typedef struct {
    PlyLayout *layout;
    MeshBuilder builder;
    LIST(Run) runs;
    size_t vertex_count, triangle_count;
    uint32_t vertex_roles, face_roles;
    bool has_polygons, has_edges;
    uint32_t *vertex_colors, *face_colors; /* optional; the second has one a triangle */
} Body;

/* Counts a strip's triangles, and stores them if there is a place. A negative index starts anew. */
static bool read_strip(PlyWalk *walk, PlyList list, size_t vertices, Corners *out, size_t *count) {
    uint32_t a = 0, b = 0;
    for (size_t i = 0, length = 0; i < list.count; i++) {
        double index;
        if (!ply_item(walk, &list, &index))
            return false;
        if (index < 0 || index == UINT32_MAX) {
            length = 0;
            continue;
        }
        if (!(index < (double)vertices))
            return ply_flawed(walk, PLY_BAD_INDEX, list.items, index);
        uint32_t c = (uint32_t)index;
        if (++length >= 3 && a != b && b != c && c != a) {
            if (out)
                out[*count] = length % 2 ? (Corners){{a, b, c}} : (Corners){{b, a, c}};
            ++*count;
        }
        a = b, b = c;
    }
    return true;
}

static bool count_triangles(Body *body, PlyWalk *walk, size_t records) {
    for (PlyRecord record; records--;) {
        const char *start = walk->next;
        if (!ply_skim_record(walk, &record))
            return false;
        size_t corners = record.indices.count;
        if (walk->element->kind == PLY_STRIPS) {
            if (!read_strip(walk, record.indices, body->vertex_count, NULL, &body->triangle_count))
                return false;
        } else if (corners > MAX_POLYGON_CORNERS) {
            return fail_polygon_corners(&body->builder, corners);
        } else if (corners >= 3) {
            size_t alike = ply_skip_alike(walk, start, record.indices, records);
            records -= alike;
            body->triangle_count += (1 + alike) * (corners - 2);
            body->has_polygons |= corners > 3;
        }
    }
    return true;
}

static bool survey_element(Body *body, PlyWalk *walk) {
    Job *job = body->builder.job;
    const PlyElement *element = walk->element;
    bool has_faces = element->kind == PLY_FACES || element->kind == PLY_STRIPS;
    while (walk->record < element->count && element->properties.count) {
        size_t left = element->count - walk->record;
        Run run = {*walk, left < MESH_RUN ? left : MESH_RUN,
                   .first_triangle = body->triangle_count};
        if (!job_continues(job) || (element->kind < PLY_EDGES && !list_push(job, &body->runs, run)))
            return false;
        if (!(has_faces ? count_triangles(body, walk, run.count)
                        : ply_skip_records(walk, run.count)))
            return walk->flaw != PLY_SOUND && ply_fail(job, walk, body->vertex_count);
        body->face_roles |= has_faces ? element->roles : 0;
    }
    return true;
}

/* What follows the last element that is drawn isn't looked at. */
static bool survey(Body *body) {
    const PlyElement *elements = body->layout->elements.items;
    size_t needed = 0;
    for (size_t i = 0; i < body->layout->elements.count; i++) {
        needed = elements[i].kind < PLY_EDGES && elements[i].count ? i + 1 : needed;
        body->has_edges |= elements[i].kind == PLY_EDGES && elements[i].count;
        if (elements[i].kind == PLY_VERTICES) {
            body->vertex_count = elements[i].count;
            body->vertex_roles = elements[i].roles;
        }
    }
    PlyWalk walk = ply_walk_start(body->layout);
    for (size_t i = 0; i < needed; i++) {
        walk.element = &elements[i];
        walk.record = 0;
        if (!survey_element(body, &walk))
            return false;
    }
    return true;
}

/* An optional array. A failure shows in the job. */
static void *alloc_if(Job *job, bool wanted, size_t count, size_t size) {
    return wanted ? job_alloc(job, count, size) : NULL;
}

static bool reserve(Body *body) {
    MeshBuilder *builder = &body->builder;
    Mesh *mesh = &builder->mesh;
    Job *job = builder->job;
    size_t vertices = body->vertex_count, triangles = body->triangle_count;
    uint32_t of_vertices = body->vertex_roles, of_faces = triangles ? body->face_roles : 0;
    bool corner_uvs = ply_has(of_faces, PLY_CORNER_UVS, PLY_CORNER_UVS);
    if (!builder_reserve(builder, vertices, triangles))
        return false;
    mesh->normals = alloc_if(job, ply_has(of_vertices, PLY_NX, PLY_NZ), vertices, sizeof(Float3));
    mesh->uvs = alloc_if(job, corner_uvs || (triangles && ply_has(of_vertices, PLY_U, PLY_V)),
                         corner_uvs ? 3 * triangles : vertices, sizeof(Uv));
    mesh->uv_corners = alloc_if(job, corner_uvs, triangles, sizeof(Corners));
    mesh->materials = alloc_if(job, mesh->uvs && body->layout->textures.count, triangles, 4);
    body->vertex_colors = alloc_if(job, ply_has(of_vertices, PLY_RED, PLY_BLUE), vertices, 4);
    body->face_colors = alloc_if(job, ply_has(of_faces, PLY_RED, PLY_BLUE), triangles, 4);
    builder->continues_fan = body->has_polygons ? job_calloc(job, triangles, sizeof(bool)) : NULL;
    return job_continues(job);
}

/* Alpha is left out: scanners fill it with anything. */
static uint32_t color_of(Run *run, const PlyRecord *record) {
    const PlyElement *element = run->start.element;
    const double *rgb = &record->values[PLY_RED];
    if (isnan(rgb[0] + rgb[1] + rgb[2]))
        return 0;
    Quad levels = {0, 0, 0, 255};
    double scale = 255 / (element->white - element->black);
    for (int channel = 0; channel < 3; channel++) {
        run->brightest = rgb[channel] > run->brightest ? rgb[channel] : run->brightest;
        levels[channel] = (float)((rgb[channel] - element->black) * scale);
    }
    return vertex_color(levels);
}

static void store_vertex(const Body *body, Run *run, const PlyRecord *record, size_t vertex) {
    const Mesh *mesh = &body->builder.mesh;
    const double *values = record->values;
    body->builder.vertices[vertex] = vec3(values[PLY_X], values[PLY_Y], values[PLY_Z]);
    if (mesh->normals)
        mesh->normals[vertex] = float3(vec3(values[PLY_NX], values[PLY_NY], values[PLY_NZ]));
    if (mesh->uvs && !mesh->uv_corners)
        mesh->uvs[vertex] = (Uv){(float)values[PLY_U], (float)values[PLY_V]};
    if (body->vertex_colors)
        body->vertex_colors[vertex] = color_of(run, record);
}

/* As a fan. */
static bool store_polygon(const Body *body, PlyWalk *walk, PlyList list, size_t *triangle) {
    const MeshBuilder *builder = &body->builder;
    uint32_t first = 0, previous = 0;
    for (size_t i = 0; i < list.count; i++) {
        double index;
        if (!ply_item(walk, &list, &index))
            return false;
        if (!(index >= 0 && index < builder->vertex_count))
            return ply_flawed(walk, PLY_BAD_INDEX, list.items, index);
        if (i > 2)
            builder->continues_fan[*triangle] = true;
        if (i >= 2)
            builder->mesh.triangles[(*triangle)++] = (Corners){{first, previous, (uint32_t)index}};
        previous = (uint32_t)index;
        first = i ? first : previous;
    }
    return true;
}

/* Each triangle has room for three, so a polygon's corners fit in the room of its triangles. */
static bool store_corner_uvs(const Mesh *mesh, PlyWalk *walk, PlyList list, uint32_t begin,
                             uint32_t end) {
    uint32_t corners = end - begin + 2, first = 3 * begin;
    bool mapped = walk->element->kind == PLY_FACES && list.count >= 2 * (size_t)corners;
    for (uint32_t i = 0; mapped && i < corners; i++) {
        double u, v;
        if (!ply_item(walk, &list, &u) || !ply_item(walk, &list, &v))
            return false;
        Uv uv = {(float)u, (float)v};
        mesh->uvs[first + i] = isfinite(uv.u) && isfinite(uv.v) ? uv : (Uv){0, 0};
    }
    for (uint32_t t = begin, corner = first + 1; t < end; t++, corner++)
        mesh->uv_corners[t] = mapped ? (Corners){{first, corner, corner + 1}}
                                     : (Corners){{NO_INDEX, NO_INDEX, NO_INDEX}};
    return true;
}

static bool store_face(const Body *body, Run *run, const PlyRecord *record, size_t *end) {
    const Mesh *mesh = &body->builder.mesh;
    PlyWalk *walk = &run->end;
    size_t begin = *end;
    if (!(walk->element->kind == PLY_STRIPS
              ? read_strip(walk, record->indices, body->vertex_count, mesh->triangles, end)
              : store_polygon(body, walk, record->indices, end)))
        return false;
    for (size_t t = begin; body->face_colors && t < *end; t++)
        body->face_colors[t] = color_of(run, record);
    double texture = record->values[PLY_TEXTURE];
    for (size_t t = begin; mesh->materials && t < *end; t++)
        mesh->materials[t] = texture >= 0 && texture < (double)body->layout->textures.count
                                 ? (uint32_t)texture
                                 : NO_INDEX;
    return !mesh->uv_corners || begin == *end ||
           store_corner_uvs(mesh, walk, record->corner_uvs, begin, *end);
}

static void read_run(void *context, size_t index, size_t worker) {
    (void)worker;
    const Body *body = context;
    Run run = body->runs.items[index];
    PlyRecord record = {.values[PLY_RED] = NAN};
    size_t triangle = run.first_triangle;
    run.end = run.start;
    for (size_t i = 0; i < run.count && ply_read_record(&run.end, &record); i++) {
        if (run.start.element->kind == PLY_VERTICES)
            store_vertex(body, &run, &record, run.start.record + i);
        else if (!store_face(body, &run, &record, &triangle))
            break;
    }
    body->runs.items[index] = run;
}

static bool read_runs(Body *body) {
    if (!job_parallel(body->builder.job, body->runs.count, read_run, body))
        return false;
    for (size_t i = 0; i < body->runs.count; i++)
        if (body->runs.items[i].end.flaw != PLY_SOUND)
            return ply_fail(body->builder.job, &body->runs.items[i].end, body->vertex_count);
    return true;
}

/* A type doesn't tell the range: floats may run to 255, and integers to 65535. Returns whether the
 * colours must be read again. */
static bool widen_color_ranges(const Body *body) {
    PlyElement *elements = body->layout->elements.items;
    bool widened = false;
    for (size_t i = 0; i < body->runs.count; i++) {
        const Run *run = &body->runs.items[i];
        PlyElement *element = &elements[run->start.element - elements];
        if (element->black == 0 && run->brightest > 2 * element->white) {
            element->white = run->brightest > 2 * 255 ? 65535 : 255;
            widened = true;
        }
    }
    return widened;
}

static bool varies(const uint32_t *colors, size_t count) {
    return colors && count && memcmp(colors, colors + 1, (count - 1) * sizeof *colors) != 0;
}

/* Where vertices and faces both have colours, one of the two is usually a constant default. */
static bool choose_colors(Body *body) {
    Job *job = body->builder.job;
    Mesh *mesh = &body->builder.mesh;
    uint32_t *faces = body->face_colors, *vertices = body->vertex_colors;
    bool by_face = faces && !varies(vertices, body->vertex_count) &&
                   (varies(faces, body->triangle_count) || (faces[0] && !vertices));
    job_free(job, by_face ? vertices : faces);
    mesh->colors = by_face ? faces : vertices;
    return !by_face || builder_color_by_triangle(&body->builder);
}

static bool warn_of_skipped(const Body *body) {
    Job *job = body->builder.job;
    Place place = {body->layout->file, 0};
    if (!body->triangle_count)
        return !body->has_edges ||
               job_warn(job, place, "skipped the edges: only their vertices are drawn, as dots");
    return !body->layout->textures.count || body->builder.mesh.uvs || body->builder.mesh.colors ||
           job_warn(job, place,
                    "the model has no map coordinates, so its TextureFile is skipped; export it "
                    "with UVs");
}

bool ply_read_body(Import *import, PlyLayout *layout, Asset *asset) {
    Body body = {layout, .builder = asset_mesh_builder(import, asset)};
    body.builder.smoothing = SMOOTH_TO_CREASE;
    if (!survey(&body) || !reserve(&body) || !read_runs(&body) ||
        (widen_color_ranges(&body) && !read_runs(&body)) || !choose_colors(&body) ||
        !warn_of_skipped(&body))
        return false;
    job_free(import->job, body.runs.items);
    if (!body.triangle_count)
        return asset_show_vertices(import, asset, &body.builder);
    uint32_t mesh;
    return asset_add_mesh(import, asset, &body.builder, &mesh) &&
           asset_add_instance(import, asset, mesh, NO_INDEX, affine_identity());
}
