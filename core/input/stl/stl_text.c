/* ASCII STL: one pass counts the vertices, and a second reads them. */
#include "input/stl/stl_forms.h"

#include "input/text/chunks.h"
#include "input/text/text.h"

typedef enum { VERTEX, INSIDE_FACET, END_FACET, SOLID, END_SOLID, NOTHING, UNKNOWN } StlKeyword;

typedef struct {
    size_t vertices, vertices_before;
    StlKeyword last;
    size_t last_line;
} StlChunk;

typedef struct {
    MeshBuilder *builder;
    StlChunk *chunks;
} StlText;

static StlKeyword stl_keyword(Bytes word) {
    if (word_is(word, "vertex"))
        return VERTEX;
    if (word_is(word, "facet") || word_is(word, "outer") || word_is(word, "endloop"))
        return INSIDE_FACET;
    if (word_is(word, "endfacet"))
        return END_FACET;
    if (word_starts_with(word, "solid") || word_is(word, "color"))
        return SOLID;
    if (word_starts_with(word, "endsolid"))
        return END_SOLID;
    return word_is(word, "#") ? NOTHING : UNKNOWN;
}

/* Some write `end loop`, or just `end` for the solid. Inside a facet, that is a word cut short. */
static StlKeyword after_end(Lexer *lexer, StlKeyword last) {
    Bytes word;
    if (lexer_word(lexer, &word) && word_is(word, "facet"))
        return END_FACET;
    return last == VERTEX || last == INSIDE_FACET ? INSIDE_FACET : END_SOLID;
}

static bool count_vertices(void *context, size_t index, Lexer *lexer) {
    size_t count = 0;
    while (lexer_next(lexer))
        count += word_is(lexer->keyword, "vertex");
    ((StlText *)context)->chunks[index] = (StlChunk){.vertices = count, .last = NOTHING};
    return true;
}

static bool read_chunk(void *context, size_t index, Lexer *lexer) {
    const StlText *stl = context;
    StlChunk chunk = stl->chunks[index];
    size_t vertex = chunk.vertices_before;
    lexer->decimal_commas = true;
    while (lexer_next(lexer)) {
        StlKeyword keyword = word_is(lexer->keyword, "end") ? after_end(lexer, chunk.last)
                                                            : stl_keyword(lexer->keyword);
        if (keyword == NOTHING)
            continue;
        if (keyword == UNKNOWN)
            return lexer_fail(lexer, "'%.*s' is not a keyword of STL%s", QUOTE(lexer->keyword),
                              lexer_cut_off_hint(lexer));
        if (keyword == VERTEX ? chunk.last == VERTEX && vertex % 3 == 0 : vertex % 3 != 0)
            return lexer_fail(lexer, "a facet must have three vertices");
        if (keyword == VERTEX) {
            if (!lexer_numbers(lexer, stl->builder->vertices[vertex].at, 3, 3, NULL, "x y z"))
                return false;
            if (++vertex % 3 == 0)
                stl->builder->mesh.triangles[vertex / 3 - 1] =
                    (Corners){{vertex - 3, vertex - 2, vertex - 1}};
        }
        chunk.last = keyword;
        chunk.last_line = lexer->line;
    }
    stl->chunks[index] = chunk;
    return true;
}

static bool check_end(const StlText *stl, size_t chunk_count) {
    while (chunk_count > 1 && stl->chunks[chunk_count - 1].last == NOTHING)
        chunk_count--;
    const StlChunk *chunk = &stl->chunks[chunk_count - 1];
    Job *job = stl->builder->job;
    Place place = {stl->builder->file, chunk->last_line};
    if (chunk->last == VERTEX || chunk->last == INSIDE_FACET)
        return job_fail(job, FAULT_CONTENT, place, "the file ends inside a facet: is it cut off?");
    return chunk->last == END_SOLID ||
           job_warn(job, place, "the file ends without 'endsolid': it may be cut off");
}

bool stl_read_text(MeshBuilder *builder, Bytes content) {
    Job *job = builder->job;
    StlText stl = {.builder = builder};
    Bytes text;
    Chunks chunks;
    if (!text_decode(job, builder->file, content, &text) ||
        !chunks_cut(job, builder->file, text, &chunks) ||
        !(stl.chunks = job_alloc(job, chunks.list.count, sizeof(StlChunk))) ||
        !chunks_read(&chunks, count_vertices, &stl))
        return false;
    size_t vertices = 0;
    for (size_t i = 0; i < chunks.list.count; i++) {
        stl.chunks[i].vertices_before = vertices;
        vertices += stl.chunks[i].vertices;
    }
    if (!builder_reserve(builder, vertices, vertices / 3) ||
        !chunks_read(&chunks, read_chunk, &stl) || !check_end(&stl, chunks.list.count))
        return false;
    job_free(job, stl.chunks);
    job_free(job, chunks.list.items);
    text_release(job, content, text);
    return true;
}
