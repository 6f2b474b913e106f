#include "input/mtl/described.h"

Definition *definition_new(Job *job, const char *file) {
    struct {
        Definition definition;
        Library library;
    } *both = job_calloc(job, 1, sizeof *both);
    if (!both)
        return NULL;
    both->library.file = file;
    both->definition.library = &both->library;
    memset(both->definition.maps, 0xff, sizeof both->definition.maps);
    return &both->definition;
}

bool definition_set_map(Job *job, Definition *definition, TextureSlot slot, MapLine line) {
    definition->maps[slot] = (uint32_t)definition->library->maps.count;
    return list_push(job, &definition->library->maps, line);
}
