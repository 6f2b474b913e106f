/* Where each input's picture goes. */
#include "catalog/catalog.h"
#include "catalog/paths.h"

static const char *extension_for(Catalog *catalog, const Input *input) {
    const OptionInfo *option = option_find(bytes_of("format"));
    const char *text = catalog_option(catalog, input, (size_t)(option - OPTION_TABLE));
    Options options;
    options.format = FORMAT_AUTO;
    if (text)
        options_set(catalog->arena, &options, bytes_of(option->name), bytes_of(text));
    return picture_format_info(options.format)->extension;
}

/* The input's own path, with the picture's extension after its own or in place of it. */
static const char *mirrored(Catalog *catalog, const Input *input, bool keeps_extension) {
    Bytes stem = (keeps_extension ? path_without_gz : path_stem)(input->key);
    return text_printed(catalog->arena, "%.*s%s", (int)stem.size, stem.data,
                        extension_for(catalog, input));
}

/* Scenes come first, then OBJ and STL, and the other models. NULL after the last. */
static const char *extension_of_rank(size_t rank) {
    static const char *const FIRST[] = {".scn", ".scene", ".obj", ".stl"};
    if (rank < COUNT_OF(FIRST))
        return FIRST[rank];
    rank -= COUNT_OF(FIRST);
    for (const ModelFormat *format = MODEL_FORMATS; format->name; format++)
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (!rank--)
                return *extension;
    return NULL;
}

static size_t rank_of(const Input *input) {
    size_t rank = 0;
    while (extension_of_rank(rank) && !path_has_extension(input->path, extension_of_rank(rank)))
        rank++;
    return rank;
}

/* Under --root, a file that is named gets the picture that it would get in the whole folder. */
static size_t best_rank_beside(Catalog *catalog, const Input *input) {
    size_t own = rank_of(input), rank = 0;
    if (!input->named || !catalog->options->root || !extension_of_rank(own))
        return own;
    Bytes stem = path_stem(input->path);
    for (; rank < own; rank++) {
        const char *twin = text_printed(catalog->arena, "%.*s%s", (int)stem.size, stem.data,
                                        extension_of_rank(rank));
        if (twin && volume_type_at(input->volume, catalog->arena, twin) == NODE_FILE)
            break;
    }
    return rank;
}

/* Of link.obj and link.fbx, the first in rank gets link.png, and the other link.fbx.png. */
static bool name_twins_apart(Catalog *catalog) {
    Job *arena = catalog->arena;
    Input *inputs = catalog->inputs.items, *end = inputs + catalog->inputs.count;
    NameTable plain = {0};
    LIST(size_t) best = {0};
    for (Input *input = inputs; input < end; input++) {
        if (input->obstacle)
            continue;
        input->picture = mirrored(catalog, input, false);
        uint32_t name =
            input->picture ? names_add(arena, &plain, bytes_of(input->picture)) : NO_INDEX;
        if (name == NO_INDEX || (name >= best.count && !list_push(arena, &best, SIZE_MAX)))
            return false;
        size_t rank = best_rank_beside(catalog, input);
        best.items[name] = rank < best.items[name] ? rank : best.items[name];
    }
    for (Input *input = inputs; best.count && input < end; input++)
        if (!input->obstacle &&
            rank_of(input) > best.items[names_find(&plain, bytes_of(input->picture))])
            input->picture = mirrored(catalog, input, true);
    return job_continues(arena);
}

/* Returns the number of the input's place among the outputs. */
static uint32_t claim_place(Catalog *catalog, Input *input) {
    Job *arena = catalog->arena;
    const CatalogOptions *options = catalog->options;
    const char *folder = options->out_dir ? options->out_dir : "";
    input->output = options->output ? options->output : path_join(arena, folder, input->picture);
    input->real_output =
        input->output && catalog->front->has_disk ? real_path(arena, input->output) : input->output;
    return input->real_output
               ? names_add(arena, &catalog->workspace.outputs, bytes_of(input->real_output))
               : NO_INDEX;
}

static void note_clash(const Catalog *catalog, Input *input, const Input *other) {
    if (!input->obstacle)
        input->obstacle =
            text_printed(catalog->arena, "%s would also be the picture of %s; rename one%s",
                         input->output, other->path, catalog->front->has_disk ? ", or use -o" : "");
}

bool catalog_name_pictures(Catalog *catalog) {
    Job *arena = catalog->arena;
    NameTable *outputs = &catalog->workspace.outputs;
    Input *inputs = catalog->inputs.items;
    if (!name_twins_apart(catalog))
        return false;
    size_t kept = 0, *claimants = job_alloc(arena, catalog->inputs.count, sizeof *claimants);
    for (size_t i = 0; i < catalog->inputs.count && job_continues(arena); i++) {
        Input *input = memmove(&inputs[kept++], &inputs[i], sizeof *input);
        size_t known = outputs->names.count;
        uint32_t index = input->obstacle ? NO_INDEX : claim_place(catalog, input);
        if (index == NO_INDEX)
            continue;
        if (index == known)
            claimants[index] = kept - 1;
        Input *first = &inputs[claimants[index]];
        if (first != input && first->volume == input->volume && !strcmp(first->name, input->name)) {
            kept--; /* named twice */
        } else if (first != input) {
            note_clash(catalog, first, input);
            note_clash(catalog, input, first);
        }
    }
    catalog->inputs.count = kept;
    catalog->workspace.readers =
        job_calloc(arena, outputs->names.count, sizeof *catalog->workspace.readers);
    return job_continues(arena);
}
