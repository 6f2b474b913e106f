/* Tells the two forms of STL apart. */
#include "input/model/stl.h"

#include <endian.h>
#include <string.h>

#include "input/model/model.h"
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
static bool read_binary(Draft *draft, Bytes content, size_t room) {
    Place place = {draft->file, 0};
    if (content.size < STL_HEADER_BYTES)
        return job_fail(draft->job, FAULT_CONTENT, place,
                        "this is not STL: it doesn't start with 'solid', and %zu bytes are too few "
                        "for binary STL; is it empty or cut off?",
                        content.size);
    size_t declared = facets_declared(content), size = content.size - STL_HEADER_BYTES;
    size_t present = size / STL_FACET_BYTES;
    if (declared > present)
        return job_fail(draft->job, FAULT_CONTENT, place,
                        "the header declares %zu triangles, but the file holds %zu: it is cut off, "
                        "or is not STL",
                        declared, present);
    size_t count = size % STL_FACET_BYTES == 0 ? present : declared;
    if (declared < present &&
        !job_warn(draft->job, place,
                  "the header declares %zu triangles, and the file has room for %zu; read %zu",
                  declared, present, count))
        return false;
    return stl_read_binary(draft, content.data + STL_HEADER_BYTES, count, room);
}

bool stl_read(Job *job, const char *file, Bytes content, size_t room, Model *model) {
    *model = (Model){.has_bare_faces = true};
    Draft draft = {job, file, &model->mesh, .lacks_normals = true, .group = SMOOTH_TO_CREASE};
    bool text = !has_binary_size(content) && is_text(content);
    if (!(text ? stl_read_text : read_binary)(&draft, content, room))
        return false;
    if (model->mesh.triangle_count == 0)
        return job_fail(job, FAULT_CONTENT, (Place){file, 0}, "the model has no faces%s",
                        text ? ": expected 'vertex x y z' lines, three for each facet" : "");
    return draft_finish(&draft);
}
