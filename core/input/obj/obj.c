/* Wavefront OBJ: a survey, then the geometry, each on all workers. */
#include "input/obj/obj.h"
#include "input/asset/points.h"
#include "input/asset/up_axis.h"
#include "input/obj/obj_geometry.h"
#include "input/text/number.h"
#include "input/text/text.h"

enum { SNIFFED_DIRECTIVES = 1000, HEADER_BYTES = 512 };

typedef struct {
    Chunks chunks;
    ObjSurvey survey;
    MeshBuilder *builder;
    Float3 *colors;    /* optional, one a vertex, as written */
    float color_scale; /* from those numbers to 0..255 */
    const char *text_end;
    ObjReader *readers; /* one a chunk */
} ObjFile;

/* An optional array, which is NULL unless it is wanted. A failure shows in the job. */
static void *alloc_if(Job *job, bool wanted, size_t count, size_t size) {
    return wanted ? job_alloc(job, count, size) : NULL;
}

static bool reserve(ObjFile *obj, const MtlReferences *references) {
    const ObjSurvey *survey = &obj->survey;
    MeshBuilder *builder = obj->builder;
    Job *job = builder->job;
    Mesh *mesh = &builder->mesh;
    size_t triangles = survey->totals.triangles, vertices = survey->totals.of[OBJ_VERTEX];
    size_t uvs = survey->totals.of[OBJ_UV], normals = survey->totals.of[OBJ_NORMAL];
    if (!builder_reserve(builder, vertices, triangles))
        return false;
    mesh->uvs = alloc_if(job, uvs, uvs, sizeof(Uv));
    mesh->uv_corners = alloc_if(job, uvs, triangles, sizeof(Corners));
    mesh->normals = alloc_if(job, normals, normals, sizeof(Float3));
    mesh->normal_corners = alloc_if(job, normals, triangles, sizeof(Corners));
    mesh->materials = alloc_if(job, references->materials.count, triangles, sizeof(uint32_t));
    mesh->colors = alloc_if(job, survey->has_colors, vertices, sizeof(uint32_t));
    obj->colors = alloc_if(job, survey->has_colors, vertices, sizeof(Float3));
    builder->smoothing_groups = alloc_if(job, survey->mixes_groups, triangles, sizeof(uint32_t));
    builder->continues_fan = survey->has_polygons ? job_calloc(job, triangles, sizeof(bool)) : NULL;
    builder->normal_count = normals;
    builder->smoothing = survey->group;
    obj->readers = job_alloc(job, obj->chunks.list.count, sizeof(ObjReader));
    return job_continues(job);
}

static void fill(uint32_t *values, size_t begin, size_t end, uint32_t value) {
    for (size_t i = begin; values && i < end; i++)
        values[i] = value;
}

static bool read_chunk(void *context, size_t index, Lexer *lexer) {
    ObjFile *obj = context;
    const ObjChunk *chunk = &obj->survey.chunks[index];
    for (size_t i = 0; i + 1 < chunk->runs.count; i++) {
        const ObjRun *run = &chunk->runs.items[i];
        size_t begin = chunk->before.triangles + run[0].first_triangle;
        size_t end = chunk->before.triangles + run[1].first_triangle;
        fill(obj->builder->mesh.materials, begin, end, run->material);
        fill(obj->builder->smoothing_groups, begin, end, run->group);
    }
    ObjReader reader = {.builder = obj->builder,
                        .colors = obj->colors,
                        .text_end = obj->text_end,
                        .totals = obj->survey.totals,
                        .so_far = chunk->before};
    bool read = obj_read_geometry(&reader, lexer);
    obj->readers[index] = reader;
    return read;
}

static ObjReader sum_readers(const ObjFile *obj) {
    ObjReader all = {0};
    for (size_t i = 0; i < obj->chunks.list.count; i++) {
        const ObjReader *reader = &obj->readers[i];
        all.faces += reader->faces;
        for (int attribute = 0; attribute < OBJ_ATTRIBUTES; attribute++)
            all.faces_with[attribute] += reader->faces_with[attribute];
        all.has_bad_normals |= reader->has_bad_normals;
        all.has_byte_colors |= reader->has_byte_colors;
        all.bad_uv_line = all.bad_uv_line ? all.bad_uv_line : reader->bad_uv_line;
        all.bad_index_line = all.bad_index_line ? all.bad_index_line : reader->bad_index_line;
    }
    return all;
}

static void drop_unused_attributes(MeshBuilder *builder, const ObjReader *all) {
    Mesh *mesh = &builder->mesh;
    if (!all->faces_with[OBJ_UV]) {
        job_free(builder->job, mesh->uvs);
        job_free(builder->job, mesh->uv_corners);
        mesh->uvs = NULL;
        mesh->uv_corners = NULL;
    }
    bool orients_points = !all->faces && builder->normal_count == builder->vertex_count;
    if (!all->faces_with[OBJ_NORMAL] && !orients_points) {
        job_free(builder->job, mesh->normals);
        job_free(builder->job, mesh->normal_corners);
        mesh->normals = NULL;
        mesh->normal_corners = NULL;
        builder->normal_count = 0;
    }
}

static void pack_colors(void *context, size_t begin, size_t end) {
    const ObjFile *obj = context;
    for (size_t v = begin; v < end; v++) {
        const float *rgb = obj->colors[v].at, scale = obj->color_scale;
        Quad levels = {rgb[0] * scale, rgb[1] * scale, rgb[2] * scale, 255};
        obj->builder->mesh.colors[v] = isnan(rgb[0]) ? 0 : vertex_color(levels);
    }
}

static bool conclude(ObjFile *obj) {
    MeshBuilder *builder = obj->builder;
    ObjReader all = sum_readers(obj);
    if (!all.faces && !builder->vertex_count)
        return job_fail(builder->job, FAULT_CONTENT, (Place){builder->file, 0},
                        "the file has no faces and no vertices, so it is empty or is not a "
                        "Wavefront OBJ model; export or download it again");
    if (!all.faces && obj_has_curves(&obj->survey))
        return job_fail(builder->job, FAULT_CONTENT, (Place){builder->file, 0},
                        "the model has no faces ('f' lines); lines and curves aren't drawn, so "
                        "export it as a polygon mesh");
    if (!all.faces && obj->survey.totals.of[OBJ_UV])
        return job_fail(builder->job, FAULT_CONTENT, (Place){builder->file, 0},
                        "the model has map coordinates but no faces ('f' lines): is it cut off?");
    drop_unused_attributes(builder, &all);
    builder->lacks_normals = all.faces_with[OBJ_NORMAL] < all.faces;
    builder->has_bad_normals = all.has_bad_normals;
    obj->color_scale = all.has_byte_colors ? 1 : 255;
    return (!obj->colors ||
            job_parallel_ranges(builder->job, builder->vertex_count, MESH_RUN, pack_colors, obj)) &&
           obj_warn_of_skipped(&obj->chunks, &obj->survey) &&
           (!all.bad_index_line ||
            job_warn(
                builder->job, (Place){builder->file, all.bad_index_line},
                "a 'vt' or 'vn' index is out of range, so such faces are drawn without those")) &&
           (!all.bad_uv_line || job_warn(builder->job, (Place){builder->file, all.bad_uv_line},
                                         "map coordinates that are NaN or infinite count as 0 0"));
}

bool obj_parse(MeshBuilder *builder, Bytes content, MtlReferences *references) {
    Job *job = builder->job;
    ObjFile obj = {.builder = builder};
    Bytes text;
    *references = (MtlReferences){0};
    if (!text_decode(job, builder->file, content, &text))
        return false;
    obj.text_end = text.size ? text.data + text.size : NULL;
    if (!chunks_cut(job, builder->file, text, &obj.chunks) ||
        !obj_survey(&obj.chunks, &obj.survey, references) || !reserve(&obj, references) ||
        !chunks_read(&obj.chunks, read_chunk, &obj) || !conclude(&obj))
        return false;
    job_free(job, obj.readers);
    job_free(job, obj.colors);
    obj_survey_free(&obj.chunks, &obj.survey);
    job_free(job, obj.chunks.list.items);
    text_release(job, content, text);
    return true;
}

/* The comments at the file's top. */
static Bytes header_of(Bytes content, char *buffer, size_t capacity) {
    Bytes start = text_peek(content, buffer, capacity);
    Job idle = {0};
    for (Lexer lexer = lexer_start(&idle, NULL, start); lexer_next(&lexer);)
        if (lexer.keyword.data[0] != '#')
            return (Bytes){start.data, (size_t)(lexer.keyword.data - start.data)};
    return start;
}

bool obj_read(Import *import, Bytes content, Asset *asset) {
    MeshBuilder builder = asset_mesh_builder(import, asset);
    MtlReferences references;
    uint32_t mesh;
    char buffer[HEADER_BYTES];
    asset->exporter = find_z_up_exporter(header_of(content, buffer, sizeof buffer));
    if (!obj_parse(&builder, content, &references))
        return false;
    if (!builder.mesh.triangle_count)
        return asset_show_vertices(import, asset, &builder);
    return asset_add_mesh(import, asset, &builder, &mesh) &&
           asset_add_instance(import, asset, mesh, NO_INDEX, affine_identity()) &&
           mtl_open_model(import, asset, &references);
}

bool looks_like_obj(Bytes content) {
    if (file_type_by_signature(content).kind != FILE_OTHER) /* such as a tar that holds one */
        return false;
    char buffer[TEXT_PEEK_BYTES];
    Job idle = {0};
    Lexer lexer = lexer_start(&idle, NULL, text_peek(content, buffer, sizeof buffer));
    for (int i = 0; i < SNIFFED_DIRECTIVES && lexer_next(&lexer); i++) {
        Bytes word;
        if (obj_keyword(lexer.keyword) < OBJ_FACE && lexer_word(&lexer, &word) &&
            number_scan(word.data, word.data + word.size, &(double){0}) &&
            lexer_count_words(&lexer) > 0)
            return true;
    }
    return false;
}
