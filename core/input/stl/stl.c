/* Tells the two forms of STL apart. */
#include "input/stl/stl.h"

#include <endian.h>
#include <string.h>

#include "input/mtl/binding.h"
#include "input/stl/stl_forms.h"
#include "input/text/lexer.h"
#include "input/text/text.h"

static size_t facets_declared(Bytes content) {
    uint32_t count;
    memcpy(&count, content.data + STL_HEADER_BYTES - sizeof count, sizeof count);
    return le32toh(count);
}

static bool has_binary_size(Bytes content) {
    return content.size >= STL_HEADER_BYTES &&
           content.size == STL_HEADER_BYTES + STL_FACET_BYTES * facets_declared(content);
}

/* Binary files may start with `solid` too, but then NUL bytes soon follow, and no `facet` does. */
static bool is_text(Bytes content) {
    char buffer[TEXT_PEEK_BYTES];
    Bytes start = text_peek(content, buffer, sizeof buffer);
    Job idle = {0};
    Lexer lexer = lexer_start(&idle, NULL, start);
    if (!lexer_next(&lexer))
        return false;
    if (word_starts_with(lexer.keyword, "solid")) {
        if (!memchr(start.data, '\0', start.size < 256 ? start.size : 256))
            return true;
        lexer_next(&lexer);
    }
    return word_is(lexer.keyword, "facet");
}

bool looks_like_stl(Bytes content) {
    return has_binary_size(content) || is_text(content);
}

/* Some writers leave the count at 0, and some pad the file's end. */
static bool read_binary(MeshBuilder *builder, Bytes content) {
    Place place = {builder->file, 0};
    if (content.size < STL_HEADER_BYTES)
        return job_fail(builder->job, FAULT_CONTENT, place,
                        "this is not STL: it doesn't start with 'solid', and %zu bytes are too few "
                        "for binary STL; is it empty or cut off?",
                        content.size);
    size_t declared = facets_declared(content), size = content.size - STL_HEADER_BYTES;
    size_t present = size / STL_FACET_BYTES;
    if (declared > present)
        return job_fail(builder->job, FAULT_CONTENT, place,
                        "the header declares %zu triangles, but the file holds %zu: it is cut off, "
                        "or is not STL",
                        declared, present);
    size_t count = size % STL_FACET_BYTES == 0 ? present : declared;
    if (declared < present &&
        !job_warn(builder->job, place,
                  "the header declares %zu triangles, and the file has room for %zu; read %zu",
                  declared, present, count))
        return false;
    return stl_read_binary(builder, content.data + STL_HEADER_BYTES, count) &&
           stl_read_colors(builder, content.data);
}

bool stl_parse(MeshBuilder *builder, Bytes content) {
    bool text = !has_binary_size(content) && is_text(content);
    builder->smoothing = SMOOTH_TO_CREASE;
    return (text ? stl_read_text : read_binary)(builder, content) &&
           (builder->mesh.triangle_count ||
            job_fail(builder->job, FAULT_CONTENT, (Place){builder->file, 0},
                     "the model has no faces%s",
                     text ? ": expected 'vertex x y z' lines, three for each facet" : ""));
}

/* STL names no material, but it takes the only one of an MTL file that is sent along. */
bool stl_read(Import *import, Bytes content, Asset *asset) {
    MeshBuilder builder = asset_mesh_builder(import, asset);
    uint32_t mesh;
    asset->up = UP_Z;
    return stl_parse(&builder, content) && asset_add_mesh(import, asset, &builder, &mesh) &&
           asset_add_instance(import, asset, mesh, NO_INDEX, affine_identity()) &&
           mtl_open_model(import, asset, &(MtlReferences){0});
}
