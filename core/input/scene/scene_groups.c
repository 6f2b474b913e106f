/* `group`, `define`, `end` and `use`. A use is one node, however much it stands for. */
#include "input/scene/scene_reader.h"

#include "base/spelling.h"

static bool fail_too_deep(const SceneReader *reader) {
    return lexer_refuse(&reader->lexer, FAULT_LIMIT,
                        "groups and uses lie more than %d deep in one another; nest fewer",
                        MAX_GROUP_DEPTH);
}

static bool open_group(SceneReader *reader, uint32_t name) {
    SceneGraph *graph = reader->graph;
    OpenGroup group = {
        lexer_place(&reader->lexer), name, graph->roots.count, graph->totals, reader->material,
        reader->idle_usemtl};
    if (reader->open_groups.count == MAX_GROUP_DEPTH)
        return fail_too_deep(reader);
    graph->totals = totals_of_nothing();
    reader->material = NO_INDEX; /* each copy hands its own down */
    reader->idle_usemtl.line = 0;
    return list_push(reader->job, &reader->open_groups, group);
}

bool scene_group(SceneReader *reader) {
    return open_group(reader, NO_INDEX);
}

static bool read_name(SceneReader *reader, Bytes *name) {
    *name = (Bytes){0};
    return (lexer_at_end(&reader->lexer) || lexer_name(&reader->lexer, name)) &&
           reader_check_name(reader, *name);
}

/* A file that is included again defines its names again, and that changes nothing. */
bool scene_define(SceneReader *reader) {
    Place here = lexer_place(&reader->lexer);
    Bytes name;
    uint32_t index =
        read_name(reader, &name) ? names_add(reader->job, &reader->group_names, name) : NO_INDEX;
    if (index == NO_INDEX ||
        (index == reader->named_groups.count &&
         !list_push(reader->job, &reader->named_groups, (NamedGroup){here, NO_INDEX})))
        return false;
    Place first = reader->named_groups.items[index].place;
    if (first.file != here.file || first.line != here.line)
        return lexer_fail(&reader->lexer, "'%.*s' is defined already, at %s:%zu; rename one",
                          QUOTE(name), first.file, first.line);
    return open_group(reader, index);
}

static void open_copy(SceneReader *reader, uint32_t group) {
    reader_open_node(reader, NODE_GROUP, reader->graph->groups.items[group].totals);
    reader->open.node.target = group;
}

/* Moves the group's nodes from the roots to the members. */
static bool store_group(SceneReader *reader, size_t first_node) {
    SceneGraph *graph = reader->graph;
    Group group = {graph->members.count, graph->roots.count - first_node, graph->totals};
    if (++group.totals.depth > MAX_GROUP_DEPTH)
        return fail_too_deep(reader);
    if (!list_reserve(reader->job, &graph->members, group.count))
        return false;
    for (size_t i = first_node; i < graph->roots.count; i++)
        graph->members.items[graph->members.count++] = graph->roots.items[i];
    graph->roots.count = first_node;
    return list_push(reader->job, &graph->groups, group);
}

bool scene_end(SceneReader *reader) {
    if (reader->open_groups.count == reader->outer_groups)
        return lexer_fail(&reader->lexer,
                          "'end' has nothing to end: expected 'group' or 'define NAME' above it, "
                          "in the same file");
    OpenGroup ended = reader->open_groups.items[--reader->open_groups.count];
    uint32_t group = (uint32_t)reader->graph->groups.count;
    if (!reader_warn_of_idle_usemtl(reader) || !store_group(reader, ended.first_node))
        return false;
    reader->graph->totals = ended.totals;
    reader->material = ended.material;
    reader->idle_usemtl = ended.idle_usemtl;
    if (ended.name == NO_INDEX)
        open_copy(reader, group);
    else
        reader->named_groups.items[ended.name].group = group;
    return true;
}

static bool fail_undefined(const SceneReader *reader, Bytes name) {
    enum { MOST_NAMES_COMPARED = 10000 };
    Guess guess = {.typed = name};
    for (size_t i = 0; i < reader->named_groups.count && i < MOST_NAMES_COMPARED; i++)
        guess_offer(&guess, reader->group_names.names.items[i]);
    if (guess.nearest.data)
        return lexer_fail(&reader->lexer, "'%.*s' is not defined; did you mean '%.*s'?",
                          QUOTE(name), QUOTE(guess.nearest));
    return lexer_fail(&reader->lexer, "'%.*s' is not defined: expected 'define %.*s' above its use",
                      QUOTE(name), QUOTE(name));
}

bool scene_use(SceneReader *reader) {
    Bytes name;
    if (!read_name(reader, &name))
        return false;
    uint32_t index = names_find(&reader->group_names, name);
    if (index == NO_INDEX) {
        reader_open_node(reader, NODE_GROUP, totals_of_nothing());
        return reader->graph->lacks_file || fail_undefined(reader, name);
    }
    uint32_t group = reader->named_groups.items[index].group;
    if (group == NO_INDEX)
        return lexer_fail(&reader->lexer,
                          "'%.*s' is used inside its own definition: expected 'end' before this",
                          QUOTE(name));
    open_copy(reader, group);
    return true;
}

bool reader_check_groups_ended(SceneReader *reader) {
    if (reader->open_groups.count == reader->outer_groups)
        return true;
    const OpenGroup *last = &reader->open_groups.items[reader->open_groups.count - 1];
    return job_fail(reader->job, FAULT_CONTENT, last->place,
                    "this '%s' never ends: expected 'end' below it, in the same file",
                    last->name == NO_INDEX ? "group" : "define");
}
