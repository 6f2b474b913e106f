#include "input/material/binding.h"

#include "base/spelling.h"
#include "input/text/lexer.h"

enum { MOST_NAMES_COMPARED = 10000 };

/* What is worked out once for each model. */
typedef struct {
    bool bound;
    bool needs_own;      /* some face takes the shape's material */
    uint32_t any;        /* a material that its faces use, unless all take the shape's */
    bool has_implied;    /* `implied` has been looked for */
    Definition *implied; /* what its files suggest for faces that name nothing */
    bool told_unmapped;
} ModelState;

typedef struct {
    Binding *binding;
    Libraries *libraries;
    Palette palette;
    Definition **named; /* for each of the scene's material names; NULL if its library is missing */
    ModelState *models;
} Binder;

static void make_literal(const Shelf *shelf) {
    for (size_t i = 0; i < shelf->found.count; i++)
        shelf->found.items[i]->literal = true;
}

static bool read_libraries(Binding *binding) {
    Libraries *libraries = &binding->libraries;
    if (!libraries_read(libraries, libraries->main_file, &binding->names.libraries,
                        &binding->shelf))
        return false;
    for (size_t i = 0; i < binding->models.count; i++) {
        LoadedModel *loaded = &binding->models.items[i];
        if (!libraries_read(libraries, loaded->path, &loaded->model.libraries, &loaded->shelf))
            return false;
    }
    /* Other spares wait until a name needs them, but this one was sent to be read. */
    if ((libraries->fileset->has_mtl_field && !libraries_read_spares(libraries)) ||
        !libraries_replace_absent(libraries, &binding->shelf, true))
        return false;
    make_literal(&binding->shelf);
    if (binding->shelf.takes_spares || !binding->models.count)
        make_literal(&libraries->spares);
    return true;
}

static bool fail_unknown_material(const Binding *binding, Mention wanted) {
    const NameTable *known = &binding->libraries.names;
    Place place = {binding->libraries.main_file, wanted.line};
    Guess guess = {.typed = wanted.name};
    Listing listing = {0};
    for (size_t i = 0; i < known->names.count && i < MOST_NAMES_COMPARED; i++) {
        guess_offer(&guess, known->names.items[i]);
        listing_add(&listing, "'%.*s'", QUOTE(known->names.items[i]));
    }
    if (guess.nearest.data)
        return job_fail(binding->job, FAULT_CONTENT, place,
                        "unknown material '%.*s'; did you mean '%.*s'?", QUOTE(wanted.name),
                        QUOTE(guess.nearest));
    if (listing.count)
        return job_fail(binding->job, FAULT_CONTENT, place,
                        "unknown material '%.*s': expected one of %s", QUOTE(wanted.name),
                        listing.text);
    return job_fail(
        binding->job, FAULT_CONTENT, place, "unknown material '%.*s': %s", QUOTE(wanted.name),
        binding->libraries.all.count ? "the MTL file has no 'newmtl' line at all; define it there"
                                     : "expected an MTL file that defines it, named by 'mtllib'");
}

static bool resolve_scene_names(Binder *binder) {
    Binding *binding = binder->binding;
    const MentionList *names = &binding->names.materials;
    /* A name that a missing file might have defined is no second mistake. */
    bool excused =
        binding->lacks_model || (binding->shelf.absent.count && !binding->shelf.takes_spares);
    for (size_t i = 0; i < names->count; i++) {
        Definition **definition = &binder->named[i];
        if (!job_continues(binding->job) ||
            !libraries_find(binder->libraries, names->items[i].name, definition))
            return false;
        if (!*definition && !excused)
            return fail_unknown_material(binding, names->items[i]);
        if (*definition && (*definition)->library->spare)
            (*definition)->library->literal = true;
    }
    return true;
}

/* The first read wins, but among the scene's libraries and the model's own: another model's
 * `Material.001` has nothing to do with this one's. */
static bool find_for_model(Binder *binder, const LoadedModel *loaded, Bytes name,
                           Definition **definition) {
    Definition *own = libraries_find_on(binder->libraries, &loaded->shelf, name);
    if (!libraries_find(binder->libraries, name, definition))
        return false;
    const Library *first = own ? (*definition)->library : NULL;
    if (first && !(first->literal && !first->spare && first->line < loaded->line))
        *definition = own;
    return true;
}

/* Then a model's `usemtl` lines say nothing, and need no warning of their own. */
static bool has_no_library(const Binder *binder, const Shelf *shelf) {
    return !shelf->found.count && !binder->libraries->spares.found.count &&
           (shelf->absent.count || !binder->binding->shelf.found.count);
}

static bool warn_if_unmapped(Binder *binder, const LoadedModel *loaded,
                             const Definition *definition) {
    ModelState *state = &binder->models[loaded - binder->binding->models.items];
    const MapLine *map = definition ? definition_map(definition, TEXTURE_COLOR) : NULL;
    if (!map || loaded->model.mesh.uvs || state->told_unmapped)
        return true;
    state->told_unmapped = true;
    return job_warn(binder->binding->job, (Place){loaded->path, 0},
                    "the model has no map coordinates, so '%.*s' gives it only one colour; export "
                    "it as OBJ with UVs ('vt' lines)",
                    QUOTE(map->file));
}

/* `index` becomes NO_INDEX where the faces take the shape's material. */
static bool use_for_faces(Binder *binder, const LoadedModel *loaded, Mention name,
                          uint32_t *index) {
    Definition *definition;
    if (!job_continues(binder->binding->job) ||
        !find_for_model(binder, loaded, name.name, &definition))
        return false;
    if (definition)
        return warn_if_unmapped(binder, loaded, definition) &&
               palette_use(&binder->palette, definition, true, index);
    *index = NO_INDEX;
    return has_no_library(binder, &loaded->shelf) ||
           (palette_use_clay(&binder->palette, index) &&
            job_warn(binder->binding->job, (Place){loaded->path, name.line},
                     name.name.size ? "no library defines the material '%.*s', so its faces are "
                                      "clay; add it with 'newmtl', or correct the name"
                                    : "'usemtl' names no material%.*s, so its faces are clay; "
                                      "name one, or remove the line",
                     QUOTE(name.name)));
}

static void renumber_faces(Job *job, Mesh *mesh, const uint32_t *indices, size_t count) {
    bool all_own = true, unchanged = true;
    for (size_t i = 0; i < count; i++) {
        all_own &= indices[i] == NO_INDEX;
        unchanged &= indices[i] == i;
    }
    if (all_own) {
        job_free(job, mesh->materials);
        mesh->materials = NULL;
    } else if (!unchanged) {
        for (uint32_t *face = mesh->materials; face < mesh->materials + mesh->triangle_count;
             face++)
            *face = *face == NO_INDEX ? NO_INDEX : indices[*face];
    }
}

static bool bind_faces(Binder *binder, uint32_t mesh) {
    Job *job = binder->binding->job;
    LoadedModel *loaded = &binder->binding->models.items[mesh];
    ModelState *state = &binder->models[mesh];
    const MentionList *names = &loaded->model.materials;
    uint32_t *indices = job_alloc(job, names->count, sizeof *indices);
    if (!indices ||
        !libraries_replace_absent(binder->libraries, &loaded->shelf, loaded->shelf.found.count))
        return false;
    shelf_select(&loaded->shelf);
    state->bound = true;
    state->needs_own = loaded->model.has_bare_faces || !names->count;
    for (size_t i = 0; i < names->count; i++) {
        if (!use_for_faces(binder, loaded, names->items[i], &indices[i]))
            return false;
        state->needs_own |= indices[i] == NO_INDEX;
        state->any = indices[i];
    }
    if (names->count == 1 && !state->needs_own) /* the shape can carry it for them all */
        indices[0] = NO_INDEX;
    renumber_faces(job, &binder->binding->scene->meshes.items[mesh], indices, names->count);
    job_free(job, indices);
    return true;
}

/* The other file, if there are only two and it is an image. */
static bool find_only_image(Binder *binder, Definition **definition) {
    FileSet *fileset = binder->libraries->fileset;
    const PathIndex *path_index = fileset_index(fileset, REACH_FOLDER);
    for (size_t i = 0; path_index && path_index->count == 2 && i < 2; i++) {
        const PathEntry *entry = &path_index->items[i];
        uint32_t file = names_find(&fileset->paths, entry->path);
        if (entry->kind == FILE_IMAGE ||
            (file != NO_INDEX && !fileset->files.items[file].used &&
             file_type_by_signature(fileset->files.items[file].content).kind == FILE_IMAGE)) {
            Library *library = mtl_for_image(fileset->job, entry->path.data);
            *definition = library ? library->definitions.items : NULL;
            return library != NULL;
        }
    }
    return path_index != NULL;
}

static bool find_implied(Binder *binder, const LoadedModel *loaded, Definition **definition) {
    Libraries *libraries = binder->libraries;
    if (!loaded->shelf.found.count && !libraries_read_spares(libraries))
        return false;
    const Shelf *shelf = loaded->shelf.found.count ? &loaded->shelf : &libraries->spares;
    Definition *only = loaded->model.materials.count ? NULL : shelf_only_definition(shelf);
    *definition = only && (loaded->model.libraries.count || !only->library->literal) ? only : NULL;
    return shelf->found.count || !binder->binding->lone_model || !loaded->model.mesh.uvs ||
           find_only_image(binder, definition);
}

static bool bind_shape(Binder *binder, Shape *shape) {
    Binding *binding = binder->binding;
    Definition *definition = shape->material == NO_INDEX ? NULL : binder->named[shape->material];
    bool clay = binding->scene->studio || binding->lone_model || shape->material != NO_INDEX;
    if (shape->kind == SHAPE_MESH) {
        const LoadedModel *loaded = &binding->models.items[shape->mesh];
        ModelState *state = &binder->models[shape->mesh];
        if (!state->bound && !bind_faces(binder, shape->mesh))
            return false;
        if (!state->needs_own) {
            shape->material = state->any;
            return true;
        }
        if (!definition && !state->has_implied && !find_implied(binder, loaded, &state->implied))
            return false;
        state->has_implied |= !definition;
        definition = definition ? definition : state->implied;
        if (!warn_if_unmapped(binder, loaded, definition))
            return false;
        clay |= loaded->model.materials.count || loaded->model.libraries.count;
    }
    bool flat =
        shape->kind == SHAPE_PLANE || shape->kind == SHAPE_SQUARE || shape->kind == SHAPE_TRIANGLE;
    return definition ? palette_use(&binder->palette, definition, !flat, &shape->material)
           : clay     ? palette_use_clay(&binder->palette, &shape->material)
                      : palette_use_white(&binder->palette, &shape->material);
}

static bool bind_shapes(Binder *binder) {
    Job *job = binder->binding->job;
    Scene *scene = binder->binding->scene;
    for (size_t i = 0; i < scene->shapes.count; i++)
        if (!job_continues(job) ||
            (!scene->shapes.items[i].recolored && !bind_shape(binder, &scene->shapes.items[i])))
            return false;
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (!binder->models[i].bound) /* every copy is recolored */
            renumber_faces(job, &scene->meshes.items[i], NULL, 0);
    return true;
}

bool bind_materials(Binding *binding) {
    Job *job = binding->job;
    Libraries *libraries = &binding->libraries;
    Binder binder = {binding, libraries,
                     palette_start(libraries->fileset, libraries->missing, binding->scene),
                     job_alloc(job, binding->names.materials.count, sizeof *binder.named),
                     job_calloc(job, binding->models.count, sizeof *binder.models)};
    return binder.named && binder.models && read_libraries(binding) && libraries_check(libraries) &&
           resolve_scene_names(&binder) && bind_shapes(&binder) && libraries_check(libraries) &&
           palette_finish(&binder.palette);
}
