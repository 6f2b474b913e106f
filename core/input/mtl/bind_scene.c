#include "input/mtl/binding.h"

#include "base/spelling.h"
#include "input/mtl/mtllib.h"
#include "input/mtl/rules.h"
#include "input/mtl/spares.h"
#include "input/text/lexer.h"

enum { MOST_NAMES_COMPARED = 10000 };

static void make_literal(const LibraryList *list) {
    for (size_t i = 0; i < list->found.count; i++)
        list->found.items[i].library->literal = true;
}

bool mtl_read_own(Import *import, Lexer *lexer, Library **library) {
    LibrarySet *set = library_set(import);
    if (!set || !(*library || (*library = job_calloc(import->job, 1, sizeof(Library)))))
        return false;
    (*library)->file = lexer->file;
    return mtl_read_embedded(lexer, *library, &set->skipped_keywords);
}

bool mtl_open_scene(Import *import, const OwnLibraries *own, const MtlReferences *references) {
    LibrarySet *set = library_set(import);
    for (size_t i = 0; set && i < own->count; i++)
        if (own->items[i] && !library_list_adopt(set, &set->scene, own->items[i]))
            return false;
    return set && mtllib_read(set, &references->libraries, &set->scene);
}

static bool fail_unknown(const LibrarySet *set, Reference wanted) {
    Job *job = set->import->job;
    Place place = reference_place(wanted);
    Guess guess = {.typed = wanted.name};
    Listing listing = {0};
    for (size_t i = 0; i < set->names.names.count && i < MOST_NAMES_COMPARED; i++) {
        guess_offer(&guess, set->names.names.items[i]);
        listing_add(&listing, "'%.*s'", QUOTE(set->names.names.items[i]));
    }
    if (guess.nearest.data)
        return job_fail(job, FAULT_CONTENT, place, "unknown material '%.*s'; did you mean '%.*s'?",
                        QUOTE(wanted.name), QUOTE(guess.nearest));
    if (listing.count)
        return job_fail(job, FAULT_CONTENT, place, "unknown material '%.*s': expected one of %s",
                        QUOTE(wanted.name), listing.text);
    return job_fail(job, FAULT_CONTENT, place, "unknown material '%.*s': %s", QUOTE(wanted.name),
                    set->all.count
                        ? "the MTL file has no 'newmtl' line at all; define it there"
                        : "expected 'newmtl' for it, here or in an MTL file named by 'mtllib'");
}

/* The first definition in any library, spares last. */
static bool bind_name(LibrarySet *set, Reference name, bool excused, Asset *own) {
    uint32_t index;
    if (!library_set_find(set, name.name) && !spares_read(set))
        return false;
    const Definition *definition = library_set_find(set, name.name);
    if (!definition)
        return excused ? asset_add_clay(set->import, own, &index) : fail_unknown(set, name);
    if (library_list_entry(&set->spares, definition->library))
        definition->library->literal = true;
    return mtl_add_material(set->import, own, definition, &index);
}

static bool raise_deferred_errors(const LibrarySet *set) {
    for (size_t i = 0; i < set->all.count; i++) {
        const Library *library = set->all.items[i];
        if (library->literal && library->deferred_error.text)
            return job_fail(set->import->job, FAULT_CONTENT, library->deferred_error.place, "%s",
                            library->deferred_error.text);
    }
    return true;
}

bool mtl_bind_scene(Import *import, const MtlReferences *references, bool has_models,
                    bool lacks_file, Asset *own) {
    LibrarySet *set = import->libraries;
    /* Other spares wait until a name needs them, but the `mtl` field was sent to be read. */
    if ((import->fileset->has_mtl_field && !spares_read(set)) ||
        !spares_replace_absent(set, &set->scene, true))
        return false;
    make_literal(&set->scene);
    if (set->scene.takes_spares || !has_models)
        make_literal(&set->spares);
    if (!raise_deferred_errors(set))
        return false;

    bool excused = lacks_file || (set->scene.absent.count && !set->scene.takes_spares);
    for (size_t i = 0; i < references->materials.count; i++)
        if (!job_continues(import->job) ||
            !bind_name(set, references->materials.items[i], excused, own))
            return false;
    return raise_deferred_errors(set);
}
