/* After its header, an OFF file has the body of a PLY file in text. */
#include "input/off/off.h"

#include "input/ply/body.h"
#include "input/text/lexer.h"
#include "input/text/number.h"
#include "input/text/text.h"

/* What the keyword, [ST][C][N][4][n]OFF, says of the vertices. */
typedef struct {
    bool colors, normals, other_dimension;
} OffKeyword;

static bool take_prefix(Bytes *word, const char *prefix) {
    size_t size = strlen(prefix);
    if (word->size < size || memcmp(word->data, prefix, size) != 0)
        return false;
    *word = (Bytes){word->data + size, word->size - size};
    return true;
}

/* Leaves the lexer after the keyword. Some writers put no space between it and the counts. */
static bool read_keyword(Lexer *lexer, OffKeyword *keyword) {
    do
        if (!lexer_next(lexer))
            return false;
    while (word_is(lexer->keyword, "#"));
    Bytes word = lexer->keyword;
    take_prefix(&word, "ST");
    keyword->colors = take_prefix(&word, "C");
    keyword->normals = take_prefix(&word, "N");
    keyword->colors |= take_prefix(&word, "C");
    keyword->other_dimension = take_prefix(&word, "4");
    keyword->other_dimension |= take_prefix(&word, "n");
    if (!take_prefix(&word, "OFF") || (word.size && !is_digit(*word.data))) {
        *keyword = (OffKeyword){0};
        lexer->at = lexer->keyword.data;
        return false;
    }
    lexer->at = word.data;
    return true;
}

bool looks_like_off(Bytes content) {
    char buffer[TEXT_PEEK_BYTES];
    Job idle = {0};
    Lexer lexer = lexer_start(&idle, NULL, text_peek(content, buffer, sizeof buffer));
    return read_keyword(&lexer, &(OffKeyword){0});
}

static bool read_count(Lexer *lexer, size_t *count) {
    while (lexer_at_end(lexer) && lexer_next(lexer))
        if (!word_is(lexer->keyword, "#"))
            lexer->at = lexer->keyword.data;
    double value;
    if (!lexer_try_number(lexer, &value) || value < 0 || value > MAX_MAGNITUDE)
        return lexer_fail(lexer, "expected 'OFF' and the numbers of vertices and faces, as text; "
                                 "export the model again, or as PLY");
    *count = (size_t)value;
    return true;
}

static bool add_values(Job *job, PlyElement *element, PlyRole first, PlyRole last) {
    for (PlyRole role = first; role <= last; role++) {
        PlyProperty property = {role, PLY_FLOAT64, .optional = first != PLY_X};
        if (!ply_add_property(job, element, property))
            return false;
    }
    return true;
}

static bool describe_vertices(Job *job, PlyElement *vertices, OffKeyword keyword) {
    return add_values(job, vertices, PLY_X, PLY_Z) &&
           (!keyword.normals || add_values(job, vertices, PLY_NX, PLY_NZ)) &&
           (!keyword.colors || add_values(job, vertices, PLY_RED, PLY_BLUE));
}

static bool read_header(Job *job, PlyLayout *layout) {
    Bytes text = layout->content;
    Lexer lexer = lexer_start(job, layout->file, text);
    PlyElement vertices = {bytes_of("vertex"), PLY_VERTICES, .white = 1};
    PlyElement faces = {bytes_of("face"), PLY_FACES, .white = 1};
    OffKeyword keyword = {0};
    read_keyword(&lexer, &keyword); /* the format lets it be left out */
    if (keyword.other_dimension)
        return lexer_refuse(&lexer, FAULT_UNSUPPORTED,
                            "raypost doesn't read 4OFF or nOFF; export plain OFF, in three "
                            "dimensions");
    if (!read_count(&lexer, &vertices.count) || !read_count(&lexer, &faces.count))
        return false;
    const char *end = memchr(lexer.at, layout->line_end, (size_t)(lexer.end - lexer.at));
    layout->body_offset = end ? (size_t)(end + 1 - text.data) : text.size;
    layout->body_line = lexer.line + 1;
    return describe_vertices(job, &vertices, keyword) &&
           ply_add_property(job, &faces, (PlyProperty){PLY_INDICES, PLY_INT32, PLY_INT32, false}) &&
           add_values(job, &faces, PLY_RED, PLY_BLUE) &&
           list_push(job, &layout->elements, vertices) && list_push(job, &layout->elements, faces);
}

bool off_read(Import *import, Bytes content, Asset *asset) {
    Job *job = import->job;
    PlyLayout layout = {asset->path, .encoding = PLY_TEXT};
    if (!text_decode(job, asset->path, content, &layout.content))
        return false;
    layout.line_end = ply_line_end(layout.content);
    if (!read_header(job, &layout) || !ply_read_body(import, &layout, asset))
        return false;
    text_release(job, content, layout.content);
    return true;
}
