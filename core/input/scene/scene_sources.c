/* The files that make up a scene: `include`, and the materials that each defines. */
#include "input/scene/scene_reader.h"

#include "input/asset/read.h"
#include "input/files/path.h"

/* A few small files that include one another often would take for ever to read. So there is a limit
 * on the text that is read again, in which no file counts for less than the cost of finding it. */
enum { MAX_REPEATED_MB = 16, LEAST_REPEAT_BYTES = 256 };

static bool add_source(SceneReader *reader, uint32_t file) {
    FileSet *fileset = reader->import->fileset;
    SceneSource source = {0};
    fileset->files.items[file].used = true;
    return fileset_read_text(fileset, file, &source.text) &&
           list_push(reader->job, &reader->sources, source) &&
           list_push(reader->job, &reader->graph->own_libraries, NULL);
}

static bool check_repeat(SceneReader *reader, const char *path, const SceneSource *source) {
    if (source->is_open)
        return lexer_fail(&reader->lexer,
                          "'%s' is being read already, so it would include itself without end; "
                          "remove one 'include' of this circle",
                          path);
    reader->repeated_bytes +=
        source->text.size > LEAST_REPEAT_BYTES ? source->text.size : LEAST_REPEAT_BYTES;
    return reader->repeated_bytes <= (size_t)MAX_REPEATED_MB << 20 ||
           lexer_refuse(&reader->lexer, FAULT_LIMIT,
                        "files that are included again come to more than %d MB; include '%s' "
                        "once, between 'define NAME' and 'end', and 'use' that",
                        MAX_REPEATED_MB, path);
}

static bool read_source(SceneReader *reader, const char *path, uint32_t source) {
    Lexer outer_lexer = reader->lexer;
    uint32_t outer_source = reader->source;
    size_t outer_groups = reader->outer_groups;
    reader->lexer = lexer_start(reader->job, path, reader->sources.items[source].text);
    reader->source = source;
    reader->outer_groups = reader->open_groups.count;
    reader->sources.items[source].is_open = true;
    if (!reader_directives(reader) || !reader_close_node(reader) ||
        !reader_check_groups_ended(reader))
        return false;
    reader->sources.items[source].is_open = false;
    reader->outer_groups = outer_groups;
    reader->source = outer_source;
    if (reader->include_depth)
        reader->lexer = outer_lexer;
    return true;
}

bool reader_read_file(SceneReader *reader, uint32_t file) {
    const char *path = fileset_path(reader->import->fileset, file);
    uint32_t source = names_add(reader->job, &reader->paths, bytes_of(path));
    return source != NO_INDEX &&
           (source == reader->sources.count
                ? add_source(reader, file)
                : check_repeat(reader, path, &reader->sources.items[source])) &&
           read_source(reader, path, source);
}

static bool check_includable(const SceneReader *reader, uint32_t file) {
    FileSet *fileset = reader->import->fileset;
    const char *path = fileset_path(fileset, file);
    FileKind kind = fileset->files.items[file].kind;
    Bytes content;
    if (kind == FILE_MODEL || kind == FILE_MTL)
        return lexer_fail(&reader->lexer, "'%s' is not a scene: expected '%s' for it", path,
                          kind == FILE_MODEL ? "model" : "mtllib");
    return names_find(&reader->paths, bytes_of(path)) != NO_INDEX ||
           (fileset_read(fileset, file, &content) && check_renderable(reader->job, path, content));
}

bool scene_include(SceneReader *reader) {
    Place here = lexer_place(&reader->lexer);
    Bytes name;
    uint32_t file;
    if (!lexer_name(&reader->lexer, &name) ||
        !reader_check_name(reader, name = path_in_line(name)) ||
        !fileset_find(reader->import->fileset, here, name, &file))
        return false;
    if (file == NO_INDEX) {
        reader->graph->lacks_file = true;
        return missing_add(reader->import->missing, here, name, NULL, true);
    }
    if (++reader->include_depth > MAX_INCLUDE_DEPTH)
        return lexer_refuse(&reader->lexer, FAULT_LIMIT,
                            "files include one another more than %d deep; nest fewer",
                            MAX_INCLUDE_DEPTH);
    bool done = check_includable(reader, file) && reader_read_file(reader, file);
    reader->include_depth--;
    return done;
}

bool scene_newmtl(SceneReader *reader) {
    return mtl_read_own(reader->import, &reader->lexer,
                        &reader->graph->own_libraries.items[reader->source]);
}
