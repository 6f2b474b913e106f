#include "input/scene/parts.h"

#include "input/scene/scene_file.h"

typedef struct {
    FileSet *fileset;
    NameTable seen; /* paths; the scene's is the first */
    FileList scenes;
    bool is_circular;
} PartSearch;

static bool add_files(PartSearch *search, const ReferenceList *names, FileList *files) {
    FileSet *fileset = search->fileset;
    for (size_t i = 0; i < names->count; i++) {
        uint32_t file;
        if (!job_continues(fileset->job) ||
            !fileset_find(fileset, reference_place(names->items[i]), names->items[i].name, &file))
            return false;
        if (file == NO_INDEX)
            continue;
        size_t known = search->seen.names.count;
        uint32_t index =
            names_add(fileset->job, &search->seen, bytes_of(fileset_path(fileset, file)));
        search->is_circular |= index == 0;
        if (index == NO_INDEX || (index == known && !list_push(fileset->job, files, file)))
            return false;
    }
    return true;
}

static bool search_file(PartSearch *search, uint32_t file, bool with_models, FileList *parts) {
    FileSet *fileset = search->fileset;
    ReferenceList includes = {0}, models = {0};
    Bytes text;
    bool done = fileset_read_text(fileset, file, &text) &&
                scene_file_parts(fileset->job, fileset_path(fileset, file), text, &includes,
                                 with_models ? &models : NULL) &&
                add_files(search, &models, parts) && add_files(search, &includes, &search->scenes);
    job_free(fileset->job, includes.items);
    job_free(fileset->job, models.items);
    return done;
}

bool scene_find_parts(FileSet *fileset, uint32_t scene, bool with_models, FileList *parts) {
    Job *job = fileset->job;
    PartSearch search = {.fileset = fileset};
    bool done = names_add(job, &search.seen, bytes_of(fileset_path(fileset, scene))) != NO_INDEX &&
                list_push(job, &search.scenes, scene);
    for (size_t i = 0; done && i < search.scenes.count; i++)
        done = search_file(&search, search.scenes.items[i], with_models, parts);
    for (size_t i = 1; done && !search.is_circular && i < search.scenes.count; i++)
        done = list_push(job, parts, search.scenes.items[i]);
    names_free(job, &search.seen);
    job_free(job, search.scenes.items);
    return done;
}
